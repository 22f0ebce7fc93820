//! `ai.layers`: subsumption, where one layer runs and suppresses the rest.

use std::sync::Arc;

use smallvec::SmallVec;

use super::score_set::{Bid, ScoreSet};
use crate::compile::BACKOFF;
use crate::compile::schema::{FieldType as T, Kind, TableSchema, field, table};
use crate::compile::{Builder, NodeRole, Spec};
use crate::expr::{Use, round_keeping};
use crate::runtime::brain::NodeId;
use crate::runtime::update::{AgentContext, Because, NodeLogic, Status};

const LAYER: TableSchema = table(
    "Layer",
    "a layer of `ai.layers`",
    &[field("urgency", T::Amount, "Between two layers that have one, the greater wins.")],
);

pub(super) const KINDS: &[Kind] = &[Kind::new(
    "layers",
    "One layer runs and suppresses the rest: the earliest, or the most urgent, whose gate is open.",
    "ai.layers {\n  $,\n}",
    &[field("margin", T::Number, "By how much an urgency must exceed the running layer's.").or(0.0), BACKOFF],
)
.with_items(&T::Behaviour(&LAYER))
.compiled_by(compile)];

struct Layers {
    layers: Vec<NodeId>,
    /// The index of the first layer with an urgency. The score set has a bid for it and each that follows with one.
    first_urgent: usize,
    scores: Arc<ScoreSet>,
    backoff: f64,
}

impl Layers {
    fn bid_of(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.first_urgent).filter(|bid| *bid < self.scores.bids.len())
    }

    /// The layer that should run, which may be the one that does.
    fn choose(&self, cx: &mut AgentContext<'_>, running: Option<NodeId>, tried: &[NodeId]) -> Option<NodeId> {
        let asks = |cx: &mut AgentContext<'_>, layer| !tried.contains(&layer) && cx.is_eligible(layer, None);
        for (index, &layer) in self.layers.iter().enumerate() {
            let winner = match self.bid_of(index) {
                Some(0) => self.most_urgent(cx, running, asks),
                Some(_) => None,
                None => (Some(layer) == running || asks(cx, layer)).then_some(layer),
            };
            if winner.is_some() {
                return winner;
            }
        }
        None
    }

    fn most_urgent(
        &self,
        cx: &mut AgentContext<'_>,
        running: Option<NodeId>,
        asks: impl Fn(&mut AgentContext<'_>, NodeId) -> bool,
    ) -> Option<NodeId> {
        let urgent = &self.layers[self.first_urgent..][..self.scores.bids.len()];
        let holder = urgent.iter().position(|layer| Some(*layer) == running);
        let mut best = holder.map(|bid| (bid, self.scores.defend(cx, bid)));
        for bid in (0..urgent.len()).filter(|bid| Some(*bid) != holder) {
            if !asks(cx, urgent[bid]) {
                continue;
            }
            let urgency = self.scores.challenge(cx, bid);
            if best.is_none_or(|(_, bar)| urgency > bar) {
                best = Some((bid, urgency));
            }
        }
        best.map(|(bid, _)| urgent[bid])
    }
}

impl NodeLogic for Layers {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let mut tried = SmallVec::<[NodeId; 8]>::new();
        let mut running = cx.running_child(id);
        if let Some((layer, status)) = running.and_then(|layer| Some((layer, cx.review(layer)?))) {
            cx.note_ending(layer, None, status, self.backoff);
            tried.extend((status == Status::Failure).then_some(layer));
            running = None;
        }
        loop {
            let committed = running.filter(|layer| cx.is_committed(*layer));
            let Some(chosen) = committed.or_else(|| self.choose(cx, running, &tried)) else { break };
            let Some(layer) =
                Some(chosen).filter(|chosen| Some(*chosen) == running || cx.may_enter(*chosen)).or(running)
            else {
                break;
            };
            if running.is_some_and(|running| running != layer) && !cx.may_take_over(layer) {
                tried.push(layer);
                continue;
            }
            let status = if Some(layer) == running {
                let status = cx.proceed(layer);
                cx.end_pass(status == Status::Success);
                status
            } else {
                if running.is_some() || cx.brain.node(layer).has_gate {
                    cx.because(|cx| cx.taking_over(layer));
                }
                running.inspect(|suppressed| cx.interrupt(*suppressed));
                cx.start(layer)
            };
            cx.note_ending(layer, None, status, self.backoff);
            // A layer with `done` can only have succeeded by it, and then the next takes over at once.
            if status == Status::Running || (status == Status::Success && cx.brain.node(layer).done.is_none()) {
                break;
            }
            tried.push(layer);
            running = None;
        }
        Status::Running
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        if let Some(because) = cx.why_ineligible(child, None) {
            return Some(because);
        }
        let running = cx.running_child(id)?;
        let bid = |layer| self.bid_of(self.layers.iter().position(|other| *other == layer)?);
        if let (Some(own), Some(other)) = (bid(child), bid(running)) {
            let (own, other) = (self.scores.challenge(cx, own), self.scores.challenge(cx, other));
            if own <= other + self.scores.margin {
                let [own, other, margin] =
                    round_keeping([own, other, self.scores.margin], |[own, other, margin]| own <= other + margin);
                let rest = format!("suppresses it: its urgency of {own} is not more than {margin} above {other}");
                return Some(cx.about(running, &rest));
            }
        } else if running < child {
            return Some(cx.about(running, "is an earlier layer and suppresses it"));
        }
        cx.why_committed(running)
    }
}

pub fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let role = NodeRole { schema: Some(&LAYER), stays: true, backs_off: true, ..NodeRole::default() };
    let written = builder
        .children(spec, &role, |builder, layer| Some(builder.reading(&layer.get("urgency")?, "`urgency`", Use::Input)));
    let first_urgent = written.iter().position(|(_, urgency)| urgency.is_some()).unwrap_or(0);
    let (layers, urgencies): (Vec<_>, Vec<_>) = written.into_iter().unzip();
    let mut later = urgencies.into_iter().skip(first_urgent);
    let bids = later.by_ref().map_while(|urgency| Some(Bid::new(urgency?, Vec::new()))).collect();
    if let Some(stray) = later.flatten().next() {
        builder.error(stray.formula.place, "layers with an `urgency` must stand next to each other");
    }
    let margin = builder.size(spec, "margin");
    let scores = ScoreSet::of_urgencies(builder, bids, margin);
    Box::new(Layers { layers, first_urgent, scores, backoff: builder.backoff(spec) })
}
