//! How a plan and a half-done search are written in the planner's stash.
//!
//! The words are a header about the search, then two for each step of the plan, the next step last. The values are
//! what the search started from, then its goal's target. Tasks go by their tags, so that both outlive a reload.

use super::Planner;
use crate::base::value::Value;
use crate::behaviours::option_picker::Pick;
use crate::plan::{PausedSearch, PlanSearch, PlanStep, Start, StepKind};
use crate::runtime::brain::NodeId;
use crate::runtime::update::AgentContext;

/// The tag of the goal that is being searched for, or 0.
const GOAL: usize = 0;
const SPENT: usize = 1;
const FINGERPRINT: usize = 2;
const HEADER: usize = 3;

const RUN: u64 = 0;
/// The `Run` of a compound task, so that a reload cannot turn one kind of task into the other in mid-plan.
const CLOSE: u64 = 1;
const OPEN: u64 = 2;
const REACHED: u64 = 3;

#[derive(Clone, Copy)]
pub(super) struct Notes<'a> {
    planner: &'a Planner,
    words: &'a [u64],
    values: &'a [Value],
}

impl<'a> Notes<'a> {
    #[inline]
    pub fn of(planner: &'a Planner, cx: &'a AgentContext<'_>, id: NodeId) -> Self {
        let (words, values) = cx.stash(id).map_or((&[][..], &[][..]), |stash| (&stash.words, &stash.values));
        Self { planner, words, values }
    }

    fn task(self, tag: u64) -> Option<usize> {
        let by_tag = &self.planner.by_tag;
        Some(by_tag[by_tag.binary_search_by_key(&tag, |entry| entry.0).ok()?].1)
    }

    /// The steps that are left, the next one first. One whose task is gone is `None`.
    #[inline]
    pub fn steps(self) -> impl DoubleEndedIterator<Item = Option<PlanStep>> + ExactSizeIterator + use<'a> {
        self.words.get(HEADER..).unwrap_or_default().as_chunks().0.iter().rev().map(move |&[tag, word]| {
            let task = self.task(tag)?;
            let (method, part) = ((word >> 32) as u32, word as u32 >> 2);
            let kind = match (word & 3, self.planner.domain.tasks[task].is_compound()) {
                (RUN, false) | (CLOSE, true) => StepKind::Run,
                (OPEN, true) => StepKind::Open { method },
                (REACHED, true) => StepKind::Reached { method, part },
                _ => return None,
            };
            Some(PlanStep { task, kind })
        })
    }

    /// The goal of the half-done search, and its expansions so far.
    pub fn search(self) -> Option<(Pick, u32)> {
        let header = self.words.get(..HEADER).filter(|header| header[FINGERPRINT] == self.planner.fingerprint)?;
        let index = self.task(header[GOAL])?.checked_sub(self.planner.domain.first_goal)?;
        Some((Pick { index, target: self.values.last()?.as_agent() }, header[SPENT] as u32))
    }

    pub fn start(self) -> Option<Start> {
        Start::from_values(self.values.split_last()?.1)
    }
}

/// Drops all but the last `count` steps of the plan.
#[inline]
pub(super) fn keep_steps(cx: &mut AgentContext<'_>, id: NodeId, count: usize) {
    if cx.stash(id).is_some_and(|stash| stash.words.len() > HEADER + 2 * count) {
        cx.stash_mut(id).words.truncate(HEADER + 2 * count);
        cx.stays_awake = true;
    }
}

pub(super) fn write_plan(planner: &Planner, cx: &mut AgentContext<'_>, id: NodeId, plan: &[PlanStep]) {
    let words = &mut cx.stash_mut(id).words;
    words.resize(HEADER, 0);
    for step in plan.iter().rev() {
        let word = match step.kind {
            StepKind::Run if planner.domain.tasks[step.task].is_compound() => CLOSE,
            StepKind::Run => RUN,
            StepKind::Open { method } => u64::from(method) << 32 | OPEN,
            StepKind::Reached { method, part } => u64::from(method) << 32 | u64::from(part) << 2 | REACHED,
        };
        words.extend([planner.members[step.task].tag, word]);
    }
}

pub(super) fn write_search(
    planner: &Planner,
    cx: &mut AgentContext<'_>,
    id: NodeId,
    goal: Pick,
    search: Box<PlanSearch>,
) {
    let stash = cx.stash_mut(id);
    stash.words.resize(stash.words.len().max(HEADER), 0);
    stash.words[GOAL] = planner.members[planner.goal_task(goal)].tag;
    stash.words[SPENT] = search.spent().into();
    stash.words[FINGERPRINT] = planner.fingerprint;
    search.start.to_values(&mut stash.values);
    stash.values.push(goal.target.into());
    stash.cache = Some(PausedSearch { domain: planner.domain.clone(), search });
}

/// Forgets the half-done search, if there is one, and gives its cache.
#[inline]
pub(super) fn take_search(cx: &mut AgentContext<'_>, id: NodeId) -> Option<PausedSearch> {
    cx.stash(id)?.words.get(..HEADER).filter(|header| header[GOAL] != 0)?;
    let stash = cx.stash_mut(id);
    stash.words[..HEADER].fill(0);
    stash.values.clear();
    stash.cache.take()
}
