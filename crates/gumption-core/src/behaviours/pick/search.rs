//! One query of a pick, which goes through its candidates a slice at a time, and can be kept in memory in between.

use super::PlacePicker;
use super::candidates::{Contender, Ring, position_of};
use crate::base::value::{Table, Value};
use crate::expr::Env;
use crate::runtime::brain::NodeId;
use crate::runtime::state::SLACK;
use crate::runtime::update::AgentContext;

/// The square round a radius of 10 fits.
const SLICE: usize = 512;

pub(super) struct Ranked {
    pub place: Value,
    pub score: f64,
    pub order: f64,
}

#[derive(Default)]
pub(super) struct PickSearch {
    pub ring: Ring,
    pub began: f64,
    /// The number of the next candidate.
    next: usize,
    pub is_finished: bool,
    /// At most `top`, the best first.
    pub best: Vec<Ranked>,
    /// How many were ruled out, and by what. While there is no best, none has been passed over.
    pub unreachable: usize,
    pub reserved: usize,
    pub failing: usize,
}

impl PickSearch {
    pub fn begin(picker: &PlacePicker, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Self> {
        Some(Self { ring: picker.source.ring(cx, id)?, began: cx.now, ..Self::default() })
    }

    pub fn advance(&mut self, picker: &PlacePicker, cx: &mut AgentContext<'_>, id: NodeId) {
        let (numbers, mut candidates) = (self.next..self.next.saturating_add(SLICE), Vec::with_capacity(SLICE / 2));
        self.next = numbers.end;
        self.is_finished =
            !picker.source.list(cx, (id, picker.key.ty), self.ring, numbers, &mut candidates) || cx.work_left < 0;
        picker.rank(cx, id, &candidates, self);
    }

    #[inline]
    pub fn may_win(&self, top: usize, score: f64, order: f64) -> bool {
        self.best.get(top - 1).is_none_or(|last| (score, -order) > (last.score, -last.order))
    }

    pub fn enter(&mut self, top: usize, new: Ranked) {
        let at = self.best.partition_point(|old| (old.score, -old.order) >= (new.score, -new.order));
        self.best.insert(at, new);
        self.best.truncate(top);
    }

    /// How a sentence about a pick that has found nothing goes on.
    pub fn excuse(&self) -> String {
        let counts = [
            (self.unreachable, "cannot be reached"),
            (self.reserved, "are reserved by others"),
            (self.failing, "fail `where`"),
        ];
        let parts: Vec<String> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
        match self.unreachable + self.reserved + self.failing {
            0 => "had no candidates".into(),
            count => format!("found nothing: of {count} candidates, {}", parts.join(" and ")),
        }
    }

    fn subjects(picker: &PlacePicker, cx: &AgentContext<'_>) -> Value {
        picker
            .subjects
            .iter()
            .map(|key| Some(cx.own(*key)).filter(Value::is_truthy).unwrap_or(false.into()))
            .collect::<Table>()
            .into()
    }

    /// As a list: the subjects, the centre, eight numbers, and three values for each of the best.
    pub fn pause(&self, picker: &PlacePicker, cx: &AgentContext<'_>) -> Table {
        let counts = [self.next, self.unreachable, self.reserved, self.failing].map(|count| count as f64);
        let numbers = [cx.now, self.began, self.ring.inner, self.ring.outer].into_iter().chain(counts).map(Value::from);
        let best =
            self.best.iter().flat_map(|one| [one.place.clone().without_aliases(), one.score.into(), one.order.into()]);
        [Self::subjects(picker, cx), self.ring.centre.into()].into_iter().chain(numbers).chain(best).collect()
    }

    /// The search that the agent's last update paused, if it is still about the same agents.
    pub fn resume(picker: &PlacePicker, cx: &AgentContext<'_>) -> Option<Self> {
        let ([subjects, centre], rest) = cx.block.memory.table(picker.paused, cx.lane)?.items().split_first_chunk()?;
        let (numbers, best) = rest.split_first_chunk::<8>()?;
        let [paused, began, inner, outer, next, unreachable, reserved, failing] =
            numbers.each_ref().map(|one| one.as_number().unwrap_or(0.0));
        if !(cx.now - cx.dt - SLACK..=cx.now).contains(&paused) || *subjects != Self::subjects(picker, cx) {
            return None;
        }
        let ranked = |[place, score, order]: &[Value; 3]| {
            let place = Some(place.clone()).filter(|place| place.type_of() == Some(picker.key.ty))?;
            Some(Ranked { place, score: score.as_number()?, order: order.as_number()? })
        };
        let [next, unreachable, reserved, failing] =
            [next, unreachable, reserved, failing].map(|count| count as u32 as usize);
        let (ring, best) = (
            Ring { centre: centre.as_vector()?, inner, outer },
            best.as_chunks().0.iter().map(ranked).collect::<Option<_>>()?,
        );
        Some(Self { ring, began, next, is_finished: false, best, unreachable, reserved, failing })
    }
}

impl PlacePicker {
    /// Drops those of the best that are gone, or would now be ruled out.
    pub(super) fn retain_valid(&self, cx: &mut AgentContext<'_>, id: NodeId, search: &mut PickSearch) {
        search.best.retain(|one| one.place.as_agent().is_none_or(|agent| cx.is_alive(agent)));
        let contender = |one: &Ranked| Contender {
            place: one.place.clone(),
            position: position_of(cx, &one.place),
            order: one.order,
        };
        let candidates: Vec<Contender> = search.best.iter().map(contender).collect();
        self.among(cx, id, &candidates, |cx, reservations| {
            let mut are_valid = candidates.iter().map(|candidate| {
                Self::turn_to(cx, candidate);
                self.exclusion(cx, search.ring.centre, reservations, candidate).is_none()
                    && self.condition.as_ref().is_none_or(|condition| cx.holds(condition))
            });
            search.best.retain(|_| are_valid.next() == Some(true));
        });
    }
}
