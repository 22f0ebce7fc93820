//! `ai.utility`: the option with the best score.

use std::any::Any;

use smallvec::SmallVec;

use super::ballot::{Ballot, Candidacy, Pick};
use crate::brain::NodeId;
use crate::compile::{Builder, Role, Spec};
use crate::walk::{Because, Body, Status, Walk};

struct Utility(Ballot);

impl Utility {
    fn running(&self, walk: &Walk<'_>, id: NodeId) -> Option<Pick> {
        Some(self.0.adopted(walk, self.0.index_of(walk.running_child(id)?)?))
    }

    /// Ends the running option if its target is gone or its own fields say so.
    fn review(&self, walk: &mut Walk<'_>, pick: Pick) -> Option<Status> {
        let option = self.0.options[pick.index];
        if !self.0.has_lost_target(walk, pick) {
            return walk.review(option);
        }
        walk.because(|walk| walk.about(option, "lost its target"));
        walk.interrupt(option);
        Some(Status::Closed)
    }

    /// Scores if it is time, and updates the winner. `None` when no option is left.
    fn choose_and_update(&self, walk: &mut Walk<'_>, running: Option<Pick>, tried: &[Pick]) -> Option<(Pick, Status)> {
        let ballot = &self.0;
        let kept = running.filter(|pick| walk.is_committed(ballot.options[pick.index]) || !ballot.is_due(walk));
        let Some(pick) = kept.or_else(|| ballot.best(walk, running, tried)) else {
            if let Some(vetoed) = running {
                walk.because(|walk| walk.about(ballot.options[vetoed.index], "scores 0, and no other option is left"));
            }
            return None;
        };
        if Some(pick) == running {
            return Some((pick, walk.proceed(ballot.options[pick.index])));
        }
        walk.because(|walk| ballot.winning(walk, pick));
        running.inspect(|beaten| walk.interrupt(ballot.options[beaten.index]));
        ballot.adopt(walk, pick);
        if ballot.every.is_none() {
            ballot.contest.hand_over(walk, pick.index);
        }
        Some((pick, walk.start(ballot.options[pick.index])))
    }
}

impl Body for Utility {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        let mut tried = SmallVec::<[Pick; 4]>::new();
        let mut running = self.running(walk, id);
        let mut reviewed = running.and_then(|pick| Some((pick, self.review(walk, pick)?)));
        while let Some((pick, status)) = reviewed.take().or_else(|| self.choose_and_update(walk, running, &tried)) {
            let option = self.0.options[pick.index];
            walk.note_ending(option, pick.target, status, self.0.backoff);
            if status == Status::Success {
                walk.count_run(option);
            }
            if matches!(status, Status::Running | Status::Success) {
                return status;
            }
            tried.push(pick);
            running = None;
        }
        Status::Failure
    }

    fn why_not(&self, walk: &mut Walk<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        let running = self.running(walk, id);
        self.0.why_not(walk, self.0.index_of(child)?, running).or_else(|| {
            let option = self.0.options[running?.index];
            walk.why_committed(option).or_else(|| Some(walk.about(option, "runs until the scores are next taken")))
        })
    }

    fn ballot(&self) -> Option<&dyn Any> {
        Some(&self.0)
    }
}

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    let candidates = builder.children(spec, &Role { fields: Candidacy::FIELDS, ..Role::default() }, Candidacy::read);
    Box::new(Utility(Ballot::new(builder, spec, candidates)))
}
