//! Chooses among scored options, for `ai.utility` and for the goals of `ai.planner`.

use std::sync::Arc;

use smallvec::SmallVec;

use super::each::Each;
use super::score_set::{Bid, CompiledConsideration, ScoreSet};
use crate::base::value::{Agent, Value};
use crate::compile::schema::{Field, FieldType as T, field};
use crate::compile::{Builder, Spec};
use crate::expr::{Env, Use, brief, round_keeping};
use crate::runtime::brain::{Def, Entry, Holds, NodeId, Slot};
use crate::runtime::update::{AgentContext, Because, Timer};

pub(super) const WEIGHT: Field = field("weight", T::Amount, "Multiplies its score.").or(1.0);
pub(super) const INERTIA: Field =
    field("inertia", T::Number, "The running option's score is multiplied by 1 plus this.").or(0.1);
pub(super) const EVERY: Field = field("every", T::Number, "Seconds between scorings while an option runs.").or(0.0);

/// An option, with its target if it has `each`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    pub index: usize,
    pub target: Option<Agent>,
}

/// What is read from each option, for [`OptionPicker::new`].
pub struct WrittenOption {
    bid: Bid,
    each: Option<Each>,
}

impl WrittenOption {
    pub fn read(builder: &mut Builder, option: &mut Spec) -> Self {
        let weight = option.get("weight").unwrap_or(Entry { value: Def::Plain(1.into()), place: option.place() });
        let weight = builder.reading(&weight, "`weight`", Use::Input);
        let written = builder.list(option, "considerations");
        let considerations =
            written.iter().filter_map(|entry| CompiledConsideration::compile(builder, entry)).collect();
        let bid = Bid::new(weight, considerations);
        Self { each: Each::compile(builder, option, &bid), bid }
    }
}

/// Scored options, and the chooser's `inertia`, `every` and `backoff`.
pub struct OptionPicker {
    chooser: NodeId,
    pub options: Vec<NodeId>,
    pub scores: Arc<ScoreSet>,
    pub backoff: f64,
    eaches: Vec<Option<Each>>,
    /// The seconds between scorings, and the slot for the time of the next.
    pub(super) every: Option<(f64, Slot)>,
    /// Holds the running option's target.
    target: Option<Slot>,
}

impl OptionPicker {
    pub fn new(builder: &mut Builder, spec: &mut Spec, candidates: Vec<(NodeId, WrittenOption)>) -> Self {
        let (options, (bids, eaches)): (_, (_, Vec<_>)) =
            candidates.into_iter().map(|(id, as_option)| (id, (as_option.bid, as_option.each))).unzip();
        let (inertia, every) = (builder.size(spec, "inertia"), builder.size(spec, "every"));
        let picker = Self {
            chooser: builder.id(),
            options,
            scores: ScoreSet::of_scores(builder, bids, inertia),
            backoff: builder.backoff(spec),
            every: (every > 0.0).then(|| (every, builder.slot("rescore"))),
            target: eaches.iter().any(Option::is_some).then(|| builder.slot("target")),
            eaches,
        };
        builder.slot_holds("rescore", Holds::Time);
        builder.slot_holds("target", Holds::Agent);
        picker
    }

    pub fn index_of(&self, option: NodeId) -> Option<usize> {
        self.options.binary_search(&option).ok()
    }

    /// The option that was last adopted, given its index.
    pub fn adopted(&self, cx: &AgentContext<'_>, index: usize) -> Pick {
        let slot = self.target.filter(|_| self.eaches[index].is_some());
        Pick { index, target: slot.and_then(|slot| Agent::from_bits(cx.slot(slot))) }
    }

    /// Writes the target of an option that is about to start.
    pub fn adopt(&self, cx: &mut AgentContext<'_>, pick: Pick) {
        if let (Some(each), Some(slot)) = (&self.eaches[pick.index], self.target) {
            cx.node = self.chooser;
            cx.store(each.into, pick.target);
            cx.set_slot(slot, pick.target.map_or(0, Agent::to_bits));
        }
    }

    /// Whether the running option's target has been removed. If not, the agent will wake when it is.
    pub fn has_lost_target(&self, cx: &mut AgentContext<'_>, pick: Pick) -> bool {
        let Some(each) = &self.eaches[pick.index] else { return false };
        if !cx.holds(&each.has_target) || cx.own(each.into).as_agent() != pick.target {
            cx.poll(self.options[pick.index]);
        }
        !pick.target.is_some_and(|target| cx.is_alive(target))
    }

    /// Whether it is time to score again while an option runs.
    pub fn is_due(&self, cx: &mut AgentContext<'_>) -> bool {
        self.every.and_then(|(_, slot)| cx.slot_number(slot)).is_none_or(|next| cx.reached(next))
    }

    /// The best option above 0 whose gate is open, that is not backed off and not in `tried`. It may be the running one.
    pub fn best(&self, cx: &mut AgentContext<'_>, running: Option<Pick>, tried: &[Pick]) -> Option<Pick> {
        if let Some((every, slot)) = self.every {
            let next = cx.schedule(Timer::Slot(self.chooser, slot), every);
            cx.set_deadline(slot, next);
            cx.stays_awake |= cx.reached(next);
        }
        // With `every`, a change in the scores must wait for the timer anyway.
        let watches = self.every.is_none() || running.is_none();
        let (mut best, mut own_rival) = ((None, 0.0), None);
        if let Some(pick) = running {
            let score;
            (score, own_rival) = match &self.eaches[pick.index] {
                Some(each) => self.best_targets(cx, each, pick, (0.0, watches), tried),
                None => (self.scores.bid(cx, pick.index), None),
            };
            if score > 0.0 {
                best = (running, score * self.scores.boost);
            }
        }
        for (index, &option) in self.options.iter().enumerate() {
            let (pick, is_running) = (Pick { index, target: None }, running.is_some_and(|pick| pick.index == index));
            if let Some(each) = &self.eaches[index] {
                let rival =
                    if is_running { own_rival } else { self.best_targets(cx, each, pick, (best.1, watches), tried).1 };
                if let Some((target, score)) = rival.filter(|(_, score)| *score > best.1) {
                    best = (Some(Pick { index, target: Some(target) }), score);
                }
                continue;
            }
            let score = if is_running { 0.0 } else { self.scores.bid(cx, index) };
            // One that leads has either won or is held back by something else that is watched.
            if score > best.1 {
                if !tried.contains(&pick) && cx.is_eligible(option, None) {
                    best = (Some(pick), score);
                }
            } else if watches {
                self.scores.watch(cx, index, is_running);
            }
        }
        best.0.filter(|_| cx.work_left >= 0)
    }

    /// As [`OptionPicker::best`], but what would interrupt the running option must have somewhere to go.
    pub fn best_to_take_over(&self, cx: &mut AgentContext<'_>, running: Option<Pick>, tried: &[Pick]) -> Option<Pick> {
        let mut passed = SmallVec::<[Pick; 4]>::new();
        loop {
            let pick = self.best(cx, running, if passed.is_empty() { tried } else { &passed })?;
            let option = self.options[pick.index];
            if running.is_none_or(|running| running == pick)
                || cx.brain.node(option).leading_move.is_none()
                || self.with_target(cx, pick, |cx| cx.may_take_over(option))
            {
                return Some(pick);
            }
            if passed.is_empty() {
                passed.extend_from_slice(tried);
            }
            passed.push(pick);
            cx.stays_awake = true;
        }
    }

    /// The living agents in the option's list, or one `None` for an option without `each`.
    fn targets(&self, cx: &mut AgentContext<'_>, index: usize) -> Vec<Option<Agent>> {
        let Some(each) = &self.eaches[index] else { return vec![None] };
        each.targets(cx).list().filter_map(Value::as_agent).filter(|one| cx.is_alive(*one)).map(Some).collect()
    }

    /// Runs `read` with the pick's target in the option's `as` key.
    pub fn with_target<'w, T>(
        &self,
        cx: &mut AgentContext<'w>,
        pick: Pick,
        read: impl FnOnce(&mut AgentContext<'w>) -> T,
    ) -> T {
        let Some(each) = &self.eaches[pick.index] else { return read(cx) };
        let (held, is_unwritten) = (cx.own(each.into), std::mem::take(&mut cx.is_unwritten));
        cx.block.memory.set(each.into, cx.lane, pick.target.into());
        let was_supposing = std::mem::replace(&mut cx.is_supposing, true);
        let result = read(cx);
        cx.block.memory.set(each.into, cx.lane, held);
        (cx.is_unwritten, cx.is_supposing) = (is_unwritten, was_supposing);
        result
    }

    /// The option's score now, without inertia, for its best target. `None` if its list is empty.
    pub fn score(&self, cx: &mut AgentContext<'_>, index: usize) -> Option<(Pick, f64)> {
        let picks = self.targets(cx, index).into_iter().map(|target| Pick { index, target });
        let scored = picks.map(|pick| (pick, self.with_target(cx, pick, |cx| self.scores.bid(cx, index))));
        scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// Why the option is not chosen over the running one, as far as gates and scores tell.
    pub fn why_not(&self, cx: &mut AgentContext<'_>, index: usize, running: Option<Pick>) -> Option<Because> {
        let option = self.options[index];
        let Some((pick, score)) = self.score(cx, index) else {
            return Some(cx.about(option, "has no living agent in its `each` list"));
        };
        let barred = self.with_target(cx, pick, |cx| {
            cx.why_ineligible(option, pick.target).or_else(|| (score == 0.0).then(|| self.veto(cx, index)))
        });
        barred.or_else(|| {
            let running = running?;
            let held = self.with_target(cx, running, |cx| self.scores.bid(cx, running.index));
            let bar = held * self.scores.boost;
            let [own, held, with_inertia] =
                round_keeping([score, held, bar], |[own, _, shown]| own.total_cmp(&shown) == score.total_cmp(&bar));
            let rest = format!("scores {held} ({with_inertia} with inertia), and this only {own}");
            (score <= bar).then(|| cx.about(self.options[running.index], &rest))
        })
    }

    fn veto(&self, cx: &mut AgentContext<'_>, index: usize) -> Because {
        let bid = &self.scores.bids[index];
        let vetoing = bid.considerations.iter().find_map(|consideration| {
            let input = consideration.read(cx);
            let [shown] = round_keeping([input], |[input]| consideration.score(input) == 0.0);
            let text =
                format!("the consideration `{}` vetoes it: its input of {shown} scores 0", consideration.label());
            (consideration.score(input) == 0.0).then(|| Because::new(text, &consideration.input.formula.place))
        });
        vetoing.unwrap_or_else(|| Because::new("its `weight` is not above 0", &bid.weight.formula.place))
    }

    /// Says that this option won, and by what score.
    pub fn winning(&self, cx: &mut AgentContext<'_>, pick: Pick) -> Because {
        let target = pick.target.map_or(String::new(), |target| format!(" for agent {target}"));
        let mut rest = format!("has the best score{target}");
        // Scoring again must not call scripts, which could reach the game's functions.
        if !self.scores.bids[pick.index].calls_scripts() {
            let score = self.with_target(cx, pick, |cx| self.scores.bid(cx, pick.index));
            rest = format!("{rest}, {}", brief(&score.into()));
        }
        cx.about(self.options[pick.index], &rest)
    }
}
