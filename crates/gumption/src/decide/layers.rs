//! `ai.layers`: subsumption, where one layer runs and suppresses the rest.

use std::sync::Arc;

use smallvec::SmallVec;

use super::contest::{Bid, Contest};
use crate::brain::NodeId;
use crate::compile::{Builder, Role, Spec};
use crate::expr::{Use, brief};
use crate::walk::{Because, Body, Status, Walk};

struct Layers {
    layers: Vec<NodeId>,
    /// The index of the first layer with an urgency. The contest has a bid for it and each that follows with one.
    first_urgent: usize,
    contest: Arc<Contest>,
    backoff: f64,
}

impl Layers {
    fn bid_of(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.first_urgent).filter(|bid| *bid < self.contest.bids.len())
    }

    /// The layer that should run, which may be the one that does.
    fn choose(&self, walk: &mut Walk<'_>, running: Option<NodeId>, tried: &[NodeId]) -> Option<NodeId> {
        let asks = |walk: &mut Walk<'_>, layer| !tried.contains(&layer) && walk.is_eligible(layer, None);
        for (index, &layer) in self.layers.iter().enumerate() {
            let winner = match self.bid_of(index) {
                Some(0) => self.most_urgent(walk, running, asks),
                Some(_) => None,
                None => (Some(layer) == running || asks(walk, layer)).then_some(layer),
            };
            if winner.is_some() {
                return winner;
            }
        }
        None
    }

    fn most_urgent(
        &self,
        walk: &mut Walk<'_>,
        running: Option<NodeId>,
        asks: impl Fn(&mut Walk<'_>, NodeId) -> bool,
    ) -> Option<NodeId> {
        let urgent = &self.layers[self.first_urgent..][..self.contest.bids.len()];
        let holder = urgent.iter().position(|layer| Some(*layer) == running);
        let mut best = holder.map(|bid| (bid, self.contest.defend(walk, bid)));
        for bid in (0..urgent.len()).filter(|bid| Some(*bid) != holder) {
            if !asks(walk, urgent[bid]) {
                continue;
            }
            let urgency = self.contest.challenge(walk, bid);
            if best.is_none_or(|(_, bar)| urgency > bar) {
                best = Some((bid, urgency));
            }
        }
        best.map(|(bid, _)| urgent[bid])
    }
}

impl Body for Layers {
    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        let mut tried = SmallVec::<[NodeId; 8]>::new();
        let mut running = walk.running_child(id);
        if let Some((layer, status)) = running.and_then(|layer| Some((layer, walk.review(layer)?))) {
            walk.note_ending(layer, None, status, self.backoff);
            tried.extend((status == Status::Failure).then_some(layer));
            running = None;
        }
        loop {
            let committed = running.filter(|layer| walk.is_committed(*layer));
            let Some(layer) = committed.or_else(|| self.choose(walk, running, &tried)) else { break };
            let status = if Some(layer) == running {
                walk.proceed(layer)
            } else {
                if running.is_some() || walk.brain.node(layer).has_gate {
                    walk.because(|walk| walk.taking_over(layer));
                }
                running.inspect(|suppressed| walk.interrupt(*suppressed));
                walk.start(layer)
            };
            walk.note_ending(layer, None, status, self.backoff);
            // A layer with `done` can only have succeeded by it, and then the next takes over at once.
            if status == Status::Running || (status == Status::Success && walk.brain.node(layer).done.is_none()) {
                break;
            }
            tried.push(layer);
            running = None;
        }
        Status::Running
    }

    fn why_not(&self, walk: &mut Walk<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        if let Some(because) = walk.why_ineligible(child, None) {
            return Some(because);
        }
        let running = walk.running_child(id)?;
        let bid = |layer| self.bid_of(self.layers.iter().position(|other| *other == layer)?);
        if let (Some(own), Some(other)) = (bid(child), bid(running)) {
            let (own, other) = (self.contest.challenge(walk, own), self.contest.challenge(walk, other));
            if own <= other + self.contest.margin {
                let [own, other, margin] = [own, other, self.contest.margin].map(|number| brief(&number.into()));
                let rest = format!("suppresses it: its urgency of {own} is not more than {margin} above {other}");
                return Some(walk.about(running, &rest));
            }
        } else if running < child {
            return Some(walk.about(running, "is an earlier layer and suppresses it"));
        }
        walk.why_committed(running)
    }
}

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    let role = Role { fields: &["urgency"], stays: true, state: None };
    let written = builder
        .children(spec, &role, |builder, layer| Some(builder.reading(&layer.get("urgency")?, "`urgency`", Use::Input)));
    let first_urgent = written.iter().position(|(_, urgency)| urgency.is_some()).unwrap_or(0);
    let (layers, urgencies): (Vec<_>, Vec<_>) = written.into_iter().unzip();
    let mut later = urgencies.into_iter().skip(first_urgent);
    let bids = later.by_ref().map_while(|urgency| Some(Bid::new(urgency?, Vec::new()))).collect();
    if let Some(stray) = later.flatten().next() {
        builder.error(stray.formula.place, "layers with an `urgency` must stand next to each other");
    }
    let margin = builder.size(spec, "margin", 0.0);
    let contest = Contest::of_urgencies(builder, bids, margin);
    Box::new(Layers { layers, first_urgent, contest, backoff: builder.backoff(spec) })
}
