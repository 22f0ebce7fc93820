//! The reload rules: how rows of one schema go on in a brain of another.

use std::collections::{BTreeMap, BTreeSet};

use super::schema::action;
use super::{BrainChanges, Restart};
use crate::base::command::{Command, CommandKind};
use crate::base::memory::Column;
use crate::base::simd::set_lane;
use crate::base::value::{Agent, Type, Value};
use crate::format::{Row, RunningNode, SavedBackoff, SavedIncident, SavedSchedule, Schema};
use crate::runtime::brain::{Brain, Holds, NodeId, PendingCommand, ROOT};
use crate::runtime::state::{Address, Backoff, Counters, Incident, Pace, State};
use crate::runtime::update::STATE_FAULTED;

pub(crate) struct Mapping {
    pub from: Schema,
    pub to: Brain,
    /// For each old column, the new one's place among the layout's fields.
    columns: Vec<Option<usize>>,
    /// For each old node, the new one.
    nodes: Vec<Option<Match>>,
    /// The code may have changed, so a state that failed by a script error gets another try.
    is_edited: bool,
}

#[derive(Clone, Copy)]
struct Match {
    id: NodeId,
    /// Why its body cannot go on, if it cannot.
    altered: Option<Cause>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    Gone,
    OtherKind,
    OtherAction,
    OtherCode,
    Faulted,
}

/// A place where an agent starts afresh. Nodes are those of the old schema.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cut {
    /// Its body begins again. If it is a state that has faulted, it exits and is entered again.
    pub node: u16,
    pub culprit: u16,
    pub cause: Cause,
}

/// How many agents were carried over, and where they were cut.
#[derive(Default)]
pub(crate) struct ChangeCounts {
    agents: usize,
    kept: usize,
    cuts: BTreeMap<(u16, Cause), usize>,
}

impl ChangeCounts {
    pub fn count(&mut self, cuts: &[Cut]) {
        self.agents += 1;
        self.kept += usize::from(cuts.is_empty());
        cuts.iter().for_each(|cut| *self.cuts.entry((cut.culprit, cut.cause)).or_default() += 1);
    }
}

impl Mapping {
    pub fn new(from: Schema, to: &Brain, is_edited: bool) -> Self {
        let brain = &*to.compiled;
        let by_path: BTreeMap<&str, NodeId> = brain.ids().map(|id| (&*brain.node(id).path, id)).collect();
        let mut nodes: Vec<Option<Match>> = Vec::with_capacity(from.nodes.len());
        // The arguments of another action must not outlive it.
        let mut void: Vec<Column> = Vec::new();
        for old in &from.nodes {
            let parent = nodes.get(usize::from(old.parent)).map(|parent| parent.map(|found| found.id));
            let fits =
                |id: &NodeId| parent.map_or(*id == ROOT, |parent| *id != ROOT && parent == brain.node(*id).parent);
            nodes.push(by_path.get(&*old.path).copied().filter(fits).map(|id| {
                let new = brain.node(id);
                // A script answers for its own actions, by its code.
                let other_action = (action(new) != old.action && new.kind != "script").then_some(Cause::OtherAction);
                void.extend(other_action.and(new.pending.as_ref()).and_then(|pending| pending.computed_args));
                Match { id, altered: (*old.kind != *new.kind).then_some(Cause::OtherKind).or(other_action) }
            }));
        }
        let fields = brain.layout.fields().enumerate().filter(|(_, field)| !void.contains(&field.column));
        let by_name: BTreeMap<&str, _> =
            fields.map(|(at, field)| (&*field.declared.name, (at, field.column.ty))).collect();
        let column =
            |(name, ty): &(crate::base::value::Text, _)| Some(by_name.get(&**name).filter(|new| new.1 == *ty)?.0);
        Self { columns: from.columns.iter().map(column).collect(), nodes, from, to: to.clone(), is_edited }
    }

    /// Where an agent with these running behaviours cannot go on, depth first. No cut is inside another.
    pub fn cuts(&self, running: &[RunningNode]) -> Vec<Cut> {
        let cut = |RunningNode { node, slots, words, .. }: &RunningNode| {
            let old = &self.from.nodes[usize::from(*node)];
            let is_faulted = self.is_edited && old.slot("outcome").is_some_and(|at| slots[at] == STATE_FAULTED);
            let (at, cause) = match self.nodes[usize::from(*node)] {
                None => (old.parent, Cause::Gone),
                Some(_) if is_faulted => (*node, Cause::Faulted),
                Some(Match { altered: Some(cause), .. }) => (*node, cause),
                Some(found) if !self.to.compiled.logic[found.id.index()].can_go_on(words) => (*node, Cause::OtherCode),
                Some(_) => return None,
            };
            Some(Cut { node: at, culprit: *node, cause })
        };
        let mut cuts: Vec<Cut> = running.iter().filter_map(cut).collect();
        cuts.sort_unstable();
        cuts.dedup_by_key(|cut| cut.node);
        let nodes: BTreeSet<u16> = cuts.iter().map(|cut| cut.node).collect();
        cuts.retain(|cut| !self.from.above(cut.node).any(|above| nodes.contains(&above)));
        cuts
    }

    /// Makes the cuts without running anything, and gives a `cancel` for each open ticket that is lost by them.
    pub fn cut(&self, row: &mut Row, cuts: &[Cut]) -> Vec<Command> {
        let mut cancels = Vec::new();
        if cuts.is_empty() {
            return cancels;
        }
        let (agent, cut_at) = (row.agent, |node: u16| cuts.binary_search_by_key(&node, |cut| cut.node).ok());
        row.running.retain_mut(|running| {
            let (old, found) = (&self.from.nodes[usize::from(running.node)], self.nodes[usize::from(running.node)]);
            let is_inside = self.from.above(running.node).any(|above| cut_at(above).is_some());
            let cut = cut_at(running.node).map(|at| cuts[at]);
            if !is_inside && cut.is_none() {
                return true;
            }
            let ticket = old.slot("ticket").and_then(|at| PendingCommand::open_ticket(agent, running.slots[at]));
            if let (Some((name, _)), Some(_)) = (&old.action, ticket) {
                let column = format!("{}:{}", old.path, PendingCommand::NAME_COLUMN);
                let computed = self.from.columns.iter().position(|(name, _)| **name == column);
                cancels.push(Command {
                    kind: CommandKind::Cancel,
                    agent,
                    name: computed.and_then(|at| row.memory.get(at)?.0.as_str()).map_or(name.clone(), Into::into),
                    args: Value::Nil,
                    ticket,
                });
            }
            let Some(found) = found.filter(|_| !is_inside && cut.is_some_and(|cut| cut.cause != Cause::Faulted)) else {
                return false;
            };
            for named in self.to.compiled.node(found.id).slots.iter().filter(|named| named.of_body) {
                old.slot(&named.name).into_iter().for_each(|at| running.slots[at] = 0);
            }
            (running.words, running.values) = (Vec::new(), Vec::new());
            true
        });
        cuts.iter()
            .filter(|cut| cut.cause == Cause::Faulted)
            .for_each(|cut| self.ask_again(row, cut.node).unwrap_or(()));
        cancels
    }

    /// Has the state's machine enter it at the next tick, unless it has been asked for another.
    fn ask_again(&self, row: &mut Row, state: u16) -> Option<()> {
        let machine = self.from.nodes[usize::from(state)].parent;
        let (at, slot) = (row.position(machine)?, self.from.nodes[usize::from(machine)].slot("asked")?);
        let asked = Some(&mut row.running[at].slots[slot]).filter(|asked| **asked == 0)?;
        *asked = self.to.compiled.node(self.nodes[usize::from(state)]?.id).tag;
        Some(())
    }

    /// Fills a fresh row of the new brain from one that has been cut, and takes its claims.
    pub fn write(&self, row: Row, state: &mut State, at: Address) {
        let (brain, lane) = (&*self.to.compiled, at.lane);
        let State { populations, agents, claims, time, .. } = state;
        let block = &mut populations[at.population].blocks[at.block];
        for (place, value) in self.columns.iter().zip(row.memory) {
            let Some(field) = place.and_then(|place| brain.layout.fields().nth(place)) else { continue };
            if value.0 == Value::Nil && field.column.ty != Type::Agent {
                continue;
            }
            let is_gone = value.0.as_agent().is_some_and(|agent| agents.find(agent).is_none());
            if let Ok(value) = field.declared.accept(if is_gone { Value::Nil } else { value.0 }) {
                block.write(field.column, lane, value);
            }
        }
        for running in row.running {
            let Some(Match { id, .. }) = self.nodes[usize::from(running.node)] else { continue };
            let (old, new) = (&self.from.nodes[usize::from(running.node)], brain.node(id));
            let words = block.words_of_mut(brain, lane);
            set_lane(&mut words[brain.slot_count + id.index() / 64], id.index() % 64, true);
            for named in &new.slots {
                words[named.slot.0 as usize] = old.slot(&named.name).map_or(0, |at| running.slots[at]);
            }
            if let Some(claim) = &new.claim {
                let number = claim.slot.as_ref().map_or(1, |slot| words[slot.number.0 as usize]);
                let held = Agent::from_bits(words[claim.held.0 as usize]).filter(|_| number != 0);
                let taken = held.and_then(|held| claims.take(held, claim.slot_name(), row.agent, Some(number)));
                words[claim.held.0 as usize] = taken.and(held).map_or(0, Agent::to_bits);
                claim.slot.iter().for_each(|slot| words[slot.number.0 as usize] = taken.unwrap_or(0));
            }
            if !(running.words.is_empty() && running.values.is_empty()) {
                let stash = block.extra_mut(lane).stash_mut(id);
                (stash.words, stash.values) =
                    (running.words, running.values.into_iter().map(|value| value.0).collect());
            }
        }
        // What does not run has the default `data`, and that may be new.
        for id in brain.ids().filter(|id| !brain.node(*id).data.is_empty()) {
            if !block.is_running(brain, lane, id) {
                let data = brain.node(id).data.iter();
                data.for_each(|(_, field)| block.write(field.column, lane, field.declared.default.clone()));
            }
        }
        for id in brain.ids() {
            for flag in &brain.node(id).running_flags {
                block.write(*flag, lane, block.is_running(brain, lane, id).into());
            }
        }
        for SavedBackoff { node, target, until, doublings, unplanned } in row.backoffs {
            let Some(Match { id: node, .. }) = self.nodes[usize::from(node)] else { continue };
            let unplanned = unplanned.map(|failure| failure.0);
            block.extra_mut(lane).backoffs.push(Backoff { node, target, until, doublings, unplanned });
        }
        for SavedIncident { node, transition, what, time } in row.incidents {
            let Some(Some(Match { id: node, .. })) = self.nodes.get(usize::from(node)).copied() else { continue };
            // An edit may have given the number to another transition.
            if transition.is_none() || !self.is_edited {
                block.extra_mut(lane).incidents.push(Incident { node, transition, what, time });
            }
        }
        let mut pace =
            row.schedule.map_or_else(Pace::default, |SavedSchedule { every, next, last }| Pace { every, next, last });
        // An `every` that the game gave this agent stands.
        if pace.every == self.from.every && brain.every != self.from.every {
            pace = Pace::starting(brain.every, row.agent, *time);
        }
        block.set_pace(lane, pace);
        block.counters[lane] = Counters { draws: row.draws, serial: row.serial };
        set_lane(&mut block.fresh, lane, row.fresh);
    }

    /// What each of an old node's slots holds in the new brain.
    pub fn holdings(&self, node: u16) -> impl Iterator<Item = (usize, Holds)> {
        let slots = self.nodes[usize::from(node)].into_iter().flat_map(|found| &self.to.compiled.node(found.id).slots);
        slots.filter_map(move |named| Some((self.from.nodes[usize::from(node)].slot(&named.name)?, named.holds)))
    }

    pub fn report(&self, counts: ChangeCounts) -> BrainChanges {
        let keys = &self.to.compiled.layout.keys;
        let kept: BTreeSet<usize> = self.columns.iter().flatten().copied().collect();
        let lost =
            self.from.columns.iter().zip(&self.columns).filter(|((name, _), new)| new.is_none() && !name.contains(':'));
        let added = keys.iter().enumerate().filter(|(at, _)| !kept.contains(at));
        let restart = |((culprit, cause), agents): ((u16, Cause), usize)| Restart {
            path: self.from.nodes[usize::from(culprit)].path.clone(),
            agents,
            cause: match cause {
                Cause::Gone => "it is gone",
                Cause::OtherKind => "it is now of another kind",
                Cause::OtherAction => "its action or its arguments changed",
                Cause::OtherCode => "the code of its script changed",
                Cause::Faulted => "it had failed by a script error",
            }
            .into(),
        };
        BrainChanges {
            name: self.to.compiled.name.clone(),
            agents: counts.agents,
            kept: counts.kept,
            restarts: counts.cuts.into_iter().map(restart).collect(),
            added_keys: added.map(|(_, key)| key.declared.name.clone()).collect(),
            dropped_keys: lost.map(|((name, _), _)| name.clone()).collect(),
            reset_config: Vec::new(),
        }
    }
}
