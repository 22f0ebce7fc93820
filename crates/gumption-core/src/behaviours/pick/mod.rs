//! `ai.pick`: the best of many places or agents.

mod candidates;
mod compile;
mod ranking;
mod reservations;
mod search;
mod survey;

use std::sync::Arc;

use self::candidates::CandidateSource;
pub(crate) use self::compile::KINDS;
use self::ranking::Steps;
use self::search::PickSearch;
use super::score_set::CompiledConsideration;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Table, Value};
use crate::expr::{Env, brief};
use crate::runtime::brain::{LeadingMove, NodeId, Reading, Reservation};
use crate::runtime::update::{AgentContext, Asking, Because, Mark, NodeLogic, Status, Tree};

pub(crate) struct PlacePicker {
    key: Column,
    source: CandidateSource,
    condition: Option<Reading>,
    pub considerations: Vec<CompiledConsideration>,
    steps: Steps,
    top: usize,
    reserve: Option<(f64, Reservation)>,
    /// The seconds between looks while it finds nothing to take over for, and the time of the next.
    every: f64,
    next_look: Column,
    /// Holds a [`PickSearch`] that has had to wait for work.
    paused: Column,
    /// The keys of the agents that it is about. When they are others, such a search is of no use.
    subjects: Vec<Column>,
}

enum PickOutcome {
    /// With its [`order`](search::Ranked).
    Found(Value, f64),
    Nothing,
    Unfinished,
}

const UNFINISHED: &str = "is still looking: the picks of the last tick used up `pick_work_per_tick`";
const NOTHING: &str = "has found nothing to pick, and will look again";

impl PlacePicker {
    fn search(&self, cx: &mut AgentContext<'_>, id: NodeId) -> PickOutcome {
        let (paused, faults) = (PickSearch::resume(self, cx), cx.faults);
        let was_paused = paused.is_some();
        self.drop_paused(cx);
        let Some(mut search) = paused.or_else(|| PickSearch::begin(self, cx, id)) else {
            cx.note_failure(id, "has nothing to look around or among: that is nil, or at no finite position");
            return PickOutcome::Nothing;
        };
        while !search.is_finished && cx.faults == faults {
            if cx.pick_slice(search.began, |cx| search.advance(self, cx, id)).is_none() {
                cx.store(self.paused, search.pause(self, cx));
                return PickOutcome::Unfinished;
            }
        }
        if was_paused && !search.best.is_empty() {
            // The world has moved on since some of these were found.
            self.retain_valid(cx, id, &mut search);
            if search.best.is_empty() && cx.faults == faults {
                cx.poll(id);
                return PickOutcome::Unfinished;
            }
        }
        if cx.faults != faults {
            cx.note_error(id);
            return PickOutcome::Nothing;
        }
        let worthy = search.best.iter().filter(|one| one.score > 0.0).count();
        let choices = if worthy > 0 { worthy } else { search.best.len() };
        let chosen = search.best.get(if choices > 1 { (cx.draw() * choices as f64) as usize } else { 0 });
        if cx.traced {
            let survey = cx.unnoticed(|cx| self.survey_of(cx, id, &search, chosen.map(|chosen| &chosen.place)));
            cx.block.extra_mut(cx.lane).survey = Some(Arc::new(survey));
        }
        chosen.map_or_else(
            || {
                cx.note_incident(id, None, search.excuse());
                PickOutcome::Nothing
            },
            |chosen| PickOutcome::Found(chosen.place.clone(), chosen.order),
        )
    }

    fn drop_paused(&self, cx: &mut AgentContext<'_>) {
        if cx.block.memory.table(self.paused, cx.lane).is_some_and(|paused| !paused.is_empty()) {
            cx.store(self.paused, Table::new());
        }
    }

    /// A time too far ahead comes from before a reload, or from another world's clock.
    fn is_resting(&self, cx: &mut AgentContext<'_>) -> bool {
        let next = cx.own_number(self.next_look);
        next <= cx.now + self.every && !cx.reached(next)
    }
}

impl NodeLogic for PlacePicker {
    fn waits_for_next_tick(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let known =
            cx.picked.take_if(|(picker, ..)| *picker == id).map(|(_, place, order)| PickOutcome::Found(place, order));
        // What it has reserved itself is never in its way, so that can stay until there is another.
        match known.unwrap_or_else(|| self.search(cx, id)) {
            PickOutcome::Found(place, order) => {
                cx.because(|cx| cx.about(id, &format!("chose {}", brief(&place))));
                cx.node = id;
                if let Some((radius, reservation)) = self.reserve {
                    cx.store(reservation.place, place.clone());
                    cx.store(reservation.radius, radius);
                }
                let entry = self.source.entry_in_memory(cx, &place, order as usize);
                if !entry.is_some_and(|(list, index)| cx.store_item(self.key, list, index)) {
                    cx.store(self.key, place.without_aliases());
                }
                Status::Success
            }
            PickOutcome::Nothing => {
                cx.because(|cx| cx.last_failure(id).unwrap_or_default());
                Status::Failure
            }
            PickOutcome::Unfinished => Status::Running,
        }
    }

    fn leading_move(&self, _: Tree<'_>, leaf: NodeId) -> Option<LeadingMove> {
        Some(LeadingMove { leaf, reads_memory: true })
    }

    fn lack(&self, cx: &mut AgentContext<'_>, id: NodeId, asking: Asking) -> Option<&'static str> {
        // An option's other targets still get their look in this update.
        if !(cx.is_supposing && cx.has_mark(id, Mark::FoundNothing)) && self.is_resting(cx) {
            return Some(NOTHING);
        }
        if asking == Asking::WhetherWaiting {
            return (cx.is_probe && PickSearch::resume(self, cx).is_some()).then_some(UNFINISHED);
        }
        match self.search(cx, id) {
            PickOutcome::Found(place, order) => cx.picked = Some((id, place, order)),
            // A planner would not ask again in the next tick.
            PickOutcome::Unfinished => return (asking == Asking::ToTakeOverOrWait).then_some(UNFINISHED),
            PickOutcome::Nothing => {
                if asking == Asking::ToTakeOverOrWait {
                    cx.store(self.next_look, cx.now + self.every);
                    cx.mark(id, Mark::FoundNothing);
                }
                return Some(NOTHING);
            }
        }
        None
    }

    fn leave(&self, cx: &mut AgentContext<'_>, _: NodeId, _: ExitReason) {
        self.drop_paused(cx);
    }

    fn awaited(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Because> {
        Some(Because::new(UNFINISHED, &cx.brain.node(id).place))
    }
}
