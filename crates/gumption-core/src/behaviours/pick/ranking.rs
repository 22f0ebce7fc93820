//! Finds the best of some candidates with few dear tests.
//!
//! Every candidate gets the cheap tests and factors, which give the most that it could score. The dear ones then go to
//! the most promising first, until none is left that could win.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::PlacePicker;
use super::candidates::{CandidateSource, Contender, bounds};
use super::reservations::Reservations;
use super::search::{PickSearch, Ranked};
use crate::base::value::{Agent, Vector};
use crate::behaviours::score_set::CompiledConsideration;
use crate::expr::{Expr, Formula, Op, Question};
use crate::runtime::brain::{NodeId, Reading};
use crate::runtime::update::AgentContext;

/// What a call of a function counts as.
const WORK_A_CALL: usize = 10;

/// The parts of `where`, and the indices of the considerations.
#[derive(Default)]
pub(super) struct Steps {
    cheap_tests: Vec<Expr>,
    cheap_factors: Vec<usize>,
    /// The considerations of a path's length to or from `place`, each with the other end. No path is shorter than the
    /// straight line.
    bounds: Vec<(usize, Expr)>,
    /// The least dear first.
    dear_tests: Vec<Reading>,
    dear_factors: Vec<usize>,
    calls: usize,
}

/// 0 is cheap.
fn dearness(expr: &Expr) -> u8 {
    let own = match expr.op {
        Op::Ask(Question::LineOfSight, _) => 1,
        Op::Ask(Question::PathLength { .. }, _) => 2,
        Op::Call(_) | Op::WatchedCall(..) => 3,
        _ => 0,
    };
    expr.operands().iter().map(dearness).fold(own, u8::max)
}

fn is_place(expr: &Expr) -> bool {
    matches!(expr.op, Op::Local(_))
}

impl Steps {
    pub fn new(condition: Option<&Reading>, considerations: &[CompiledConsideration]) -> Self {
        let mut steps = Self::default();
        if let Some(whole @ Reading { formula, .. }) = condition {
            for part in if let Op::All(parts) = &formula.expr.op { parts } else { std::slice::from_ref(&formula.expr) }
            {
                steps.calls += usize::from(dearness(part) == 3);
                match dearness(part) {
                    0 => steps.cheap_tests.push(part.clone()),
                    _ => steps
                        .dear_tests
                        .push(Reading { formula: Formula { expr: part.clone(), ..formula.clone() }, ..whole.clone() }),
                }
            }
        }
        for (index, input) in considerations.iter().map(|one| &one.input.formula.expr).enumerate() {
            steps.calls += usize::from(dearness(input) == 3);
            if dearness(input) == 0 { &mut steps.cheap_factors } else { &mut steps.dear_factors }.push(index);
            if let Op::Ask(Question::PathLength { .. }, ends) = &input.op
                && let Some(at) = ends.iter().position(is_place)
                && dearness(&ends[1 - at]) == 0
                && !ends[1 - at].contains(&is_place)
            {
                steps.bounds.push((index, ends[1 - at].clone()));
            }
        }
        steps.dear_tests.sort_by_key(|test| dearness(&test.formula.expr));
        steps.dear_factors.sort_by_key(|index| dearness(&considerations[*index].input.formula.expr));
        steps
    }
}

/// What rules a candidate out, besides `where`.
pub(super) enum Exclusion {
    Unreachable,
    Reserved(Agent),
}

impl PlacePicker {
    /// Runs `look` with all that the candidates have in common made ready.
    pub(super) fn among<'w, R>(
        &self,
        cx: &mut AgentContext<'w>,
        id: NodeId,
        candidates: &[Contender],
        look: impl FnOnce(&mut AgentContext<'w>, &Reservations) -> R,
    ) -> R {
        let (region, own) = (bounds(candidates), self.reserve.map_or(0.0, |(radius, _)| radius));
        let reservations = Reservations::near(cx, id, self.key.ty, own, region);
        let outer = (std::mem::replace(&mut cx.node, id), std::mem::replace(&mut cx.read_only, true));
        cx.out.lengths.share(region);
        let result = look(cx, &reservations);
        cx.out.lengths.share(None);
        (cx.node, cx.read_only, cx.candidate) = (outer.0, outer.1, None);
        result
    }

    #[inline]
    pub(super) fn turn_to(cx: &mut AgentContext<'_>, candidate: &Contender) {
        (cx.candidate, cx.out.lengths.candidate) = (Some(candidate.place.clone()), candidate.position);
    }

    pub(super) fn exclusion(
        &self,
        cx: &AgentContext<'_>,
        centre: Vector,
        reservations: &Reservations,
        candidate: &Contender,
    ) -> Option<Exclusion> {
        let point = candidate.position.filter(|_| matches!(self.source, CandidateSource::Points { .. }));
        let from = || cx.position_of(cx.agent()).unwrap_or(centre);
        if point.is_some_and(|point| !cx.state().reach_of(cx.agent(), from()).may_reach(point, 0.0)) {
            return Some(Exclusion::Unreachable);
        }
        reservations.against(candidate).map(Exclusion::Reserved)
    }

    /// The product of the cheap factors and the most that the score could be, unless a cheap test fails.
    #[inline]
    fn promise(&self, cx: &mut AgentContext<'_>, at: Option<Vector>, ends: &[(usize, Vector)]) -> Option<(f64, f64)> {
        self.steps.cheap_tests.iter().all(|test| test.truth(cx)).then_some(())?;
        let factors = self.steps.cheap_factors.iter().map(|index| &self.considerations[*index]);
        let product: f64 = factors.map(|one| one.score(one.input.formula.expr.input(cx))).product();
        let bounds =
            ends.iter().filter_map(|(index, end)| Some(self.considerations[*index].best_from(end.distance(at?))));
        Some((product, bounds.fold(product, |all, one| all * one)))
    }

    /// The score with everything evaluated as it is written, unless `where` fails.
    pub(super) fn plain_score(&self, cx: &mut AgentContext<'_>) -> Option<f64> {
        self.condition.as_ref().is_none_or(|condition| cx.holds(condition)).then_some(())?;
        let factors =
            self.steps.cheap_factors.iter().chain(&self.steps.dear_factors).map(|index| &self.considerations[*index]);
        Some(factors.map(|one| one.score(one.read(cx))).product())
    }

    /// Puts the best of these candidates among the search's.
    pub(super) fn rank(
        &self,
        cx: &mut AgentContext<'_>,
        id: NodeId,
        candidates: &[Contender],
        search: &mut PickSearch,
    ) {
        self.among(cx, id, candidates, |cx, reservations| {
            let (faults, mut products) = (cx.faults, Vec::with_capacity(candidates.len()));
            let mut promising = Vec::with_capacity(candidates.len());
            let ends =
                Vec::from_iter(self.steps.bounds.iter().filter_map(|(index, end)| Some((*index, end.position(cx)?))));
            cx.complaint = None;
            let reads_place = !(self.steps.cheap_tests.is_empty() && self.steps.cheap_factors.is_empty());
            for (index, candidate) in candidates.iter().enumerate() {
                if reads_place {
                    Self::turn_to(cx, candidate);
                }
                let promise = self.promise(cx, candidate.position, &ends);
                // A dear test that is written earlier may be there to guard against this error.
                let (product, most) = if cx.complaint.take().is_some() { (None, Some(1.0)) } else { promise.unzip() };
                products.push(product);
                search.failing += usize::from(most.is_none());
                // Neither is negative, so their bits sort as they do.
                promising.extend(most.map(|most| (most.abs().to_bits(), Reverse((candidate.order.to_bits(), index)))));
            }
            let mut promising = BinaryHeap::from(promising);
            while let Some((most, Reverse((_, index)))) = promising.pop().filter(|_| cx.faults == faults) {
                let candidate = &candidates[index];
                let may_win = |score| search.may_win(self.top, score, candidate.order);
                if !may_win(f64::from_bits(most)) || !cx.may_work(id, 1 + self.steps.calls * WORK_A_CALL) {
                    break;
                }
                match self.exclusion(cx, search.ring.centre, reservations, candidate) {
                    Some(Exclusion::Unreachable) => search.unreachable += 1,
                    Some(Exclusion::Reserved(_)) => search.reserved += 1,
                    None => {
                        Self::turn_to(cx, candidate);
                        let score = match products[index] {
                            Some(product) => self.finish_score(cx, product, may_win),
                            None => self.plain_score(cx),
                        };
                        match score {
                            Some(score) => search.enter(
                                self.top,
                                Ranked { place: candidate.place.clone(), score, order: candidate.order },
                            ),
                            None => search.failing += 1,
                        }
                    }
                }
            }
        });
    }

    /// `None` if a dear test fails. A score that cannot win is left unfinished.
    fn finish_score(&self, cx: &mut AgentContext<'_>, mut score: f64, may_win: impl Fn(f64) -> bool) -> Option<f64> {
        self.steps.dear_tests.iter().all(|test| cx.holds(test)).then_some(())?;
        for consideration in self.steps.dear_factors.iter().map(|index| &self.considerations[*index]) {
            if score > 0.0 && may_win(score) {
                score *= consideration.score(consideration.read(cx));
            }
        }
        Some(score)
    }
}
