//! Chooses among scored options, for `ai.utility` and for the goals of `ai.planner`.

use std::sync::Arc;

use smallvec::SmallVec;

use super::contest::{Bid, Consideration, Contest};
use crate::brain::{Compiled, Def, Entry, Holds, NodeId, Reading, Slot};
use crate::compile::{Builder, Spec};
use crate::expr::{Env, Use, brief};
use crate::memory::Column;
use crate::value::{Agent, Type, Value};
use crate::walk::{Because, Walk};

/// An option, with its target if it has `each`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pick {
    pub index: usize,
    pub target: Option<Agent>,
}

struct Each {
    list: Column,
    into: Column,
    /// Wakes the agent when the target is removed.
    has_target: Reading,
}

/// What is read from each option, for [`Ballot::new`].
pub(super) struct Candidacy {
    bid: Bid,
    each: Option<Each>,
}

impl Candidacy {
    pub const FIELDS: &[&str] = &["weight", "considerations", "each", "as"];

    pub fn read(builder: &mut Builder, option: &mut Spec) -> Self {
        let weight = option.get("weight").unwrap_or(Entry { value: Def::Plain(1.into()), place: option.place() });
        let weight = builder.reading(&weight, "`weight`", Use::Input);
        let written = builder.list(option, "considerations");
        let considerations = written.iter().filter_map(|entry| Consideration::compile(builder, entry)).collect();
        let each = builder.key(option, "each", Type::Table).and_then(|(list, _)| {
            builder.required(option, "as")?;
            let (into, has_target) = builder.key(option, "as", Type::Agent)?;
            Some(Each { list, into, has_target: builder.watched(has_target) })
        });
        Self { bid: Bid::new(weight, considerations), each }
    }
}

/// Scored options, and the chooser's `inertia`, `every` and `backoff`.
pub(crate) struct Ballot {
    pub options: Vec<NodeId>,
    pub contest: Arc<Contest>,
    pub backoff: f64,
    eaches: Vec<Option<Each>>,
    /// The seconds between scorings, and the slot for the time of the next.
    pub(super) every: Option<(f64, Slot)>,
    /// Holds the running option's target.
    target: Option<Slot>,
}

impl Ballot {
    pub(super) fn new(builder: &mut Builder, spec: &mut Spec, candidates: Vec<(NodeId, Candidacy)>) -> Self {
        let (options, (bids, eaches)): (_, (_, Vec<_>)) =
            candidates.into_iter().map(|(id, candidacy)| (id, (candidacy.bid, candidacy.each))).unzip();
        let (inertia, every) = (builder.size(spec, "inertia", 0.1), builder.size(spec, "every", 0.0));
        let ballot = Self {
            options,
            contest: Contest::of_scores(builder, bids, inertia),
            backoff: builder.backoff(spec),
            every: (every > 0.0).then(|| (every, builder.slot("rescore"))),
            target: eaches.iter().any(Option::is_some).then(|| builder.slot("target")),
            eaches,
        };
        builder.slot_holds("rescore", Holds::Time);
        builder.slot_holds("target", Holds::Agent);
        ballot
    }

    pub fn index_of(&self, option: NodeId) -> Option<usize> {
        self.options.binary_search(&option).ok()
    }

    /// The option that was last adopted, given its index.
    pub fn adopted(&self, walk: &Walk<'_>, index: usize) -> Pick {
        let slot = self.target.filter(|_| self.eaches[index].is_some());
        Pick { index, target: slot.and_then(|slot| Agent::from_bits(walk.slot(slot))) }
    }

    /// Writes the target of an option that is about to start.
    pub fn adopt(&self, walk: &mut Walk<'_>, pick: Pick) {
        if let (Some(each), Some(slot)) = (&self.eaches[pick.index], self.target) {
            walk.store(each.into, pick.target);
            walk.set_slot(slot, pick.target.map_or(0, Agent::to_bits));
        }
    }

    /// Whether the running option's target has been removed. If not, the agent will wake when it is.
    pub fn has_lost_target(&self, walk: &mut Walk<'_>, pick: Pick) -> bool {
        let Some(each) = &self.eaches[pick.index] else { return false };
        if !walk.holds(&each.has_target) || walk.own(each.into).as_agent() != pick.target {
            walk.poll(self.options[pick.index]);
        }
        !pick.target.is_some_and(|target| walk.is_alive(target))
    }

    /// Whether it is time to score again while an option runs.
    pub fn is_due(&self, walk: &mut Walk<'_>) -> bool {
        self.every.and_then(|(_, slot)| walk.slot_number(slot)).is_none_or(|next| walk.reached(next))
    }

    /// The best option above 0 whose gate is open, that is not backed off and not in `tried`. It may be the running one.
    pub fn best(&self, walk: &mut Walk<'_>, running: Option<Pick>, tried: &[Pick]) -> Option<Pick> {
        if let Some((every, slot)) = self.every {
            walk.set_deadline(slot, walk.now + every);
            walk.restless |= walk.reached(walk.now + every);
        }
        // With `every`, a change in the scores must wait for the timer anyway.
        let watches = self.every.is_none() || running.is_none();
        let mut best = (None, 0.0);
        if let Some(pick) = running {
            let score = self.with_target(walk, pick, |walk| self.contest.bid(walk, pick.index));
            let listed = pick.target.is_none() || self.targets(walk, pick.index).any(|target| target == pick.target);
            if score > 0.0 && listed {
                best = (running, score * self.contest.boost);
            }
        }
        for (index, &option) in self.options.iter().enumerate() {
            let mut consider = |walk: &mut Walk<'_>, pick: Pick| {
                let score = self.contest.bid(walk, index);
                let leads = score > best.1;
                if leads && !tried.contains(&pick) && walk.is_eligible(option, pick.target) {
                    best = (Some(pick), score);
                }
                leads
            };
            if self.eaches[index].is_none() {
                let is_running = running.is_some_and(|pick| pick.index == index);
                // One that leads has either won or is held back by something else that is watched.
                if (is_running || !consider(walk, Pick { index, target: None })) && watches {
                    self.contest.watch(walk, index, is_running);
                }
                continue;
            }
            let targets = self.targets(walk, index);
            // Each is also looked for among those that were tried.
            if !walk.may_work(option, targets.len() * (1 + tried.len() / 64)) {
                return None;
            }
            for pick in targets.map(|target| Pick { index, target }).filter(|pick| Some(*pick) != running) {
                self.with_target(walk, pick, |walk| consider(walk, pick));
            }
            if watches {
                walk.poll(option);
            }
        }
        best.0
    }

    /// The living agents in the option's list, or one `None` for an option without `each`.
    fn targets(&self, walk: &Walk<'_>, index: usize) -> impl ExactSizeIterator<Item = Option<Agent>> + use<> {
        let mut targets = SmallVec::<[Option<Agent>; 16]>::new();
        match self.eaches[index].as_ref().map(|each| walk.own(each.list)) {
            Some(Value::Table(list)) => {
                targets.extend(
                    list.items().iter().filter_map(Value::as_agent).filter(|one| walk.is_alive(*one)).map(Some),
                );
            }
            _ => targets.push(None),
        }
        targets.into_iter()
    }

    /// Runs `read` with the pick's target in the option's `as` key.
    pub fn with_target<'w, T>(&self, walk: &mut Walk<'w>, pick: Pick, read: impl FnOnce(&mut Walk<'w>) -> T) -> T {
        let Some(each) = &self.eaches[pick.index] else { return read(walk) };
        let (held, pristine) = (walk.own(each.into), std::mem::take(&mut walk.pristine));
        walk.block.memory.set(each.into, walk.lane, pick.target.into());
        let result = read(walk);
        walk.block.memory.set(each.into, walk.lane, held);
        walk.pristine = pristine;
        result
    }

    /// The option's score now, without inertia, for its best target. `None` if its list is empty.
    pub fn score(&self, walk: &mut Walk<'_>, index: usize) -> Option<(Pick, f64)> {
        let picks = self.targets(walk, index).map(|target| Pick { index, target });
        let scored = picks.map(|pick| (pick, self.with_target(walk, pick, |walk| self.contest.bid(walk, index))));
        scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// Why the option is not chosen over the running one, as far as gates and scores tell.
    pub fn why_not(&self, walk: &mut Walk<'_>, index: usize, running: Option<Pick>) -> Option<Because> {
        let option = self.options[index];
        let Some((pick, score)) = self.score(walk, index) else {
            return Some(walk.about(option, "has no living agent in its `each` list"));
        };
        let barred = self.with_target(walk, pick, |walk| {
            walk.why_ineligible(option, pick.target).or_else(|| (score == 0.0).then(|| self.veto(walk, index)))
        });
        barred.or_else(|| {
            let running = running?;
            let held = self.with_target(walk, running, |walk| self.contest.bid(walk, running.index));
            let bar = held * self.contest.boost;
            let [own, held, with_inertia] = [score, held, bar].map(|number| brief(&number.into()));
            let rest = format!("scores {held} ({with_inertia} with inertia), and this only {own}");
            (score <= bar).then(|| walk.about(self.options[running.index], &rest))
        })
    }

    fn veto(&self, walk: &mut Walk<'_>, index: usize) -> Because {
        let bid = &self.contest.bids[index];
        let vetoing = bid.considerations.iter().find_map(|consideration| {
            let input = consideration.read(walk);
            let text = format!(
                "the consideration `{}` vetoes it: its input of {} scores 0",
                consideration.label(),
                brief(&input.into())
            );
            (consideration.score(input) == 0.0).then(|| Because::new(text, &consideration.input.formula.place))
        });
        vetoing.unwrap_or_else(|| Because::new("its `weight` is not above 0", &bid.weight.formula.place))
    }

    /// Says that this option won, and by what score.
    pub fn winning(&self, walk: &mut Walk<'_>, pick: Pick) -> Because {
        let target = pick.target.map_or(String::new(), |target| format!(" for agent {target}"));
        let mut rest = format!("has the best score{target}");
        // Scoring again must not call scripts, which could reach the game's functions.
        if !self.contest.bids[pick.index].calls_scripts() {
            let score = self.with_target(walk, pick, |walk| self.contest.bid(walk, pick.index));
            rest = format!("{rest}, {}", brief(&score.into()));
        }
        walk.about(self.options[pick.index], &rest)
    }
}

impl Compiled {
    /// The ballot of this chooser, if it scores.
    pub fn ballot(&self, chooser: NodeId) -> Option<&Ballot> {
        self.program().bodies[chooser.index()].ballot()?.downcast_ref()
    }

    /// The ballot on which this option or goal stands, and its index there.
    pub fn candidacy(&self, option: NodeId) -> Option<(&Ballot, usize)> {
        let ballot = self.ballot(self.node(option).parent?)?;
        Some((ballot, ballot.index_of(option)?))
    }
}
