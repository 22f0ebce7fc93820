//! The histories of the agents that are watched, and what to pause for.

use std::collections::{BTreeMap, VecDeque};

use gumption::inspect::{Behaviour, Message};
use gumption::{Agent, TraceEvent, Value, World};
use serde::Serialize;

use crate::request::{PauseCondition, Refusal};
use crate::values::{shortened, shown};

/// In a world no larger than this everyone is watched, so that a history is there when it is first wanted.
const SMALL_WORLD: usize = 128;
const MOST_CHOSEN: usize = 8;
const MOST_STOPS: usize = 32;
/// Of an agent's changes. Unnamed steps are counted apart, since they can come every tick.
const MOST_NAMED: usize = 1000;
const MOST_UNNAMED: usize = 200;

#[derive(Clone, Serialize)]
pub(crate) struct HistoryEntry {
    serial: u64,
    tick: u64,
    time: f64,
    what: &'static str,
    path: String,
    label: String,
    depth: usize,
    named: bool,
    cause: String,
    line: Option<String>,
}

impl HistoryEntry {
    fn of(behaviour: Behaviour<'_>, world: &World, what: &'static str, cause: &str) -> Self {
        let around = std::iter::successors(behaviour.parent(), |each| each.parent());
        Self {
            serial: 0,
            tick: world.ticks(),
            time: world.time(),
            what,
            path: behaviour.path().into(),
            label: shortened(&behaviour.label(), 200),
            depth: around.filter(|each| each.name().is_some()).count(),
            named: behaviour.name().is_some(),
            cause: shortened(cause, 500),
            line: None,
        }
    }
}

#[derive(Default)]
struct History {
    named: VecDeque<HistoryEntry>,
    unnamed: VecDeque<HistoryEntry>,
    /// Its oldest named changes were dropped.
    is_cut: bool,
}

#[derive(Default)]
pub(crate) struct WatchList {
    histories: BTreeMap<Agent, History>,
    /// Those that a page has looked at, the latest last.
    chosen: VecDeque<Agent>,
    /// Each with its key's last value.
    stops: Vec<(PauseCondition, Option<Value>)>,
    serial: u64,
    /// The tick and the population when it was last decided whom to watch.
    reviewed: Option<(u64, usize)>,
}

impl WatchList {
    pub fn choose(&mut self, agent: Agent, world: &mut World) {
        if !self.chosen.contains(&agent) {
            self.chosen.push_back(agent);
            self.chosen.drain(..self.chosen.len().saturating_sub(MOST_CHOSEN));
        }
        if !self.histories.contains_key(&agent) {
            self.begin(agent, world);
        }
    }

    fn begin(&mut self, agent: Agent, world: &mut World) {
        if world.watch(agent, true).is_err() {
            return;
        }
        self.histories.insert(agent, History::default());
        for behaviour in world.inspect().running(agent).into_iter().flatten() {
            self.add(agent, HistoryEntry::of(behaviour, world, "entered", "it was running when the watch began"));
        }
    }

    /// Watches newcomers and lets go of those that nobody wants.
    pub fn review(&mut self, world: &mut World) {
        let now = Some((world.ticks(), world.agent_count()));
        if std::mem::replace(&mut self.reviewed, now) == now {
            return;
        }
        let acting = world.brains().filter(|brain| brain.behaviours().len() > 1);
        let mut everyone: Vec<Agent> = acting.flat_map(|brain| world.agents_of(brain)).take(SMALL_WORLD + 1).collect();
        if everyone.len() > SMALL_WORLD {
            everyone.clear();
        }
        everyone.extend(self.chosen.iter().copied().chain(self.stops.iter().map(|(stop, _)| stop.agent.0)));
        everyone.sort_unstable();
        for (agent, _) in self.histories.extract_if(.., |agent, _| everyone.binary_search(agent).is_err()) {
            drop(world.watch(agent, false));
        }
        for agent in everyone {
            if world.brain_of(agent).is_err() {
                self.note_removal(agent, world);
            } else if self.histories.contains_key(&agent) {
                // A load or a rollback by the game may have dropped the mark.
                drop(world.watch(agent, true));
            } else {
                self.begin(agent, world);
            }
        }
    }

    fn note_removal(&mut self, agent: Agent, world: &World) {
        let last = self.histories.get(&agent).and_then(|history| history.named.back());
        if let Some(last) = last.filter(|last| last.what != "removed").cloned() {
            let (tick, time, [path, label, cause]) = (world.ticks(), world.time(), Default::default());
            self.add(
                agent,
                HistoryEntry { tick, time, what: "removed", path, label, depth: 0, cause, line: None, ..last },
            );
        }
    }

    pub fn is_cut(&self, agent: Agent) -> bool {
        self.histories.get(&agent).is_some_and(|history| history.is_cut)
    }

    /// The reason to pause in a tick that is played a second time, and so is already in the histories.
    pub fn awaited_again(&mut self, world: &mut World) -> Option<String> {
        let reason = world.drain_trace().filter_map(|event| self.awaited(&event)).last();
        self.changed_key(world).or(reason)
    }

    fn awaited(&self, event: &TraceEvent) -> Option<String> {
        let is_awaited =
            |stop: &PauseCondition| stop.agent.0 == event.agent && stop.path.as_deref() == Some(&event.path);
        let name = event.path.rsplit('/').next().unwrap_or_default();
        (event.exit.is_none() && self.stops().any(is_awaited))
            .then(|| format!("Paused: {} entered `{name}`", event.agent))
    }

    pub fn release(&mut self, world: &mut World) {
        std::mem::take(&mut self.histories).into_keys().for_each(|agent| drop(world.watch(agent, false)));
        *self = Self { serial: self.serial, ..Self::default() };
    }

    /// For another world, in which the same handles are likely to mean the same agents.
    pub fn begin_again(&mut self, world: &World) {
        (self.histories, self.reviewed) = (BTreeMap::new(), None);
        self.changed_key(world);
    }

    fn add(&mut self, agent: Agent, change: HistoryEntry) {
        let Some(history) = self.histories.get_mut(&agent) else { return };
        let (kind, most) =
            if change.named { (&mut history.named, MOST_NAMED) } else { (&mut history.unnamed, MOST_UNNAMED) };
        if kind.len() == most {
            kind.pop_front();
            history.is_cut |= change.named;
        }
        self.serial += 1;
        kind.push_back(HistoryEntry { serial: self.serial, ..change });
    }

    pub fn heard(&mut self, message: &Message, world: &World) {
        let Ok(brain) = world.brain_of(message.to) else { return };
        let from = message.sender.map_or("from the game".into(), |sender| format!("from {sender}"));
        let cause = if message.data == Value::Nil { from } else { format!("{from}: `{}`", shown(&message.data)) };
        let change = HistoryEntry::of(brain.outline(), world, "message", &cause);
        self.add(message.to, HistoryEntry { label: shortened(&message.name, 200), time: message.time, ..change });
    }

    /// Takes in the world's trace. Gives the reason to pause, if there is one.
    pub fn collect(&mut self, world: &mut World) -> Option<String> {
        let mut reason = None;
        for event in world.drain_trace().collect::<Vec<_>>() {
            let Ok(brain) = world.brain_of(event.agent) else { continue };
            let what = event.exit.map_or("entered", |reason| reason.as_str());
            let change = match brain.behaviour(&event.path) {
                Some(behaviour) => HistoryEntry::of(behaviour, world, what, &event.cause),
                // A reload has removed it.
                None => {
                    let label = event.path.rsplit('/').next().unwrap_or_default().into();
                    HistoryEntry {
                        path: event.path.to_string(),
                        label,
                        ..HistoryEntry::of(brain.outline(), world, what, &event.cause)
                    }
                }
            };
            reason = self.awaited(&event).or(reason);
            self.add(
                event.agent,
                HistoryEntry {
                    tick: event.tick,
                    time: event.time,
                    line: event.place.map(|place| place.to_string()),
                    ..change
                },
            );
        }
        self.changed_key(world).or(reason)
    }

    /// Notes the present value of each key that has a stop, and says which has changed.
    pub fn changed_key(&mut self, world: &World) -> Option<String> {
        let changes = self.stops.iter_mut().filter_map(|(stop, last)| {
            let (agent, key) = (stop.agent.0, stop.key.as_ref()?);
            let now = world.value(agent, key).ok()?;
            // As text, NaN equals itself.
            let before =
                last.replace(now.clone()).filter(|before| *before != now && before.to_string() != now.to_string())?;
            Some(format!("Paused: `{key}` of {agent} changed from {} to {}", shown(&before), shown(&now)))
        });
        changes.fold(None, |first, next| first.or(Some(next)))
    }

    pub fn stops(&self) -> impl Iterator<Item = &PauseCondition> {
        self.stops.iter().map(|(stop, _)| stop)
    }

    pub fn set_stop(&mut self, stop: PauseCondition, on: bool, world: &World) -> Result<(), Refusal> {
        self.stops.retain(|(other, _)| *other != stop);
        if on && self.stops.len() == MOST_STOPS {
            return Err(format!("there can be at most {MOST_STOPS} things to pause for").into());
        }
        let value = stop.key.as_ref().filter(|_| on).map(|key| world.value(stop.agent.0, key)).transpose()?;
        self.stops.extend(on.then_some((stop, value)));
        Ok(())
    }

    pub fn changes_after(&self, agent: Agent, serial: u64) -> Vec<HistoryEntry> {
        let all =
            self.histories.get(&agent).into_iter().flat_map(|history| history.named.iter().chain(&history.unnamed));
        let mut changes: Vec<HistoryEntry> = all.filter(|change| change.serial > serial).cloned().collect();
        changes.sort_by_key(|change| change.serial);
        changes
    }

    /// Forgets what happened after the world's present tick.
    pub fn forget_future(&mut self, world: &mut World) {
        self.histories.retain(|_, History { named, unnamed, .. }| {
            [&mut *named, unnamed].into_iter().for_each(|kind| kind.retain(|change| change.tick <= world.ticks()));
            !named.is_empty()
        });
        self.reviewed = None;
        self.review(world);
    }
}
