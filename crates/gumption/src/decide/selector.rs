//! `ai.selector`: the first child that does not fail, until an earlier one's trigger opens.

use crate::brain::NodeId;
use crate::compile::{Builder, Spec};
use crate::walk::{Because, Body, Status, TriggerPart, Walk};

struct Branch {
    id: NodeId,
    /// Empty for a child that never takes over.
    trigger: Vec<TriggerPart>,
}

impl Branch {
    #[inline]
    fn is_triggered(&self, walk: &mut Walk<'_>) -> bool {
        let open = !self.trigger.is_empty()
            && self.trigger.iter().all(|part| match part {
                TriggerPart::Gate(id) => walk.gate_is_open(*id),
                TriggerPart::Check(condition) => walk.holds(condition),
            });
        if !open {
            walk.forgive(self.id, None);
        }
        open
    }
}

struct Selector {
    branches: Vec<Branch>,
    backoff: f64,
}

impl Body for Selector {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        let (mut first, mut taken_over) = (0, false);
        if let Some(running) = walk.running_child(id) {
            let free = !walk.is_committed(running);
            while self.branches[first].id != running {
                let branch = &self.branches[first];
                if free && branch.is_triggered(walk) && !walk.is_backed_off(branch.id, None) {
                    walk.because(|walk| walk.taking_over(branch.id));
                    walk.interrupt(running);
                    taken_over = true;
                    break;
                }
                first += 1;
            }
        }
        for branch in &self.branches[first..] {
            match if std::mem::take(&mut taken_over) { walk.start(branch.id) } else { walk.run(branch.id) } {
                Status::Running => return Status::Running,
                Status::Success => {
                    walk.forgive(branch.id, None);
                    return Status::Success;
                }
                Status::Failure if branch.is_triggered(walk) => walk.back_off(branch.id, None, self.backoff),
                Status::Failure | Status::Closed => walk.forgive(branch.id, None),
            }
        }
        Status::Failure
    }

    fn why_not(&self, walk: &mut Walk<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        let running = walk.running_child(id);
        if let Some(earlier) = running.filter(|running| *running < child) {
            return Some(walk.about(earlier, "comes earlier and has not failed"));
        }
        let branch = self.branches.iter().find(|branch| branch.id == child)?;
        if let Some(running) = running.filter(|_| branch.trigger.is_empty()) {
            return Some(
                walk.about(running, "is running, and without a gate or a leading check this never takes over"),
            );
        }
        let closed = branch.trigger.iter().find_map(|part| match part {
            TriggerPart::Gate(id) => walk.why_closed(*id),
            TriggerPart::Check(check) => {
                (!walk.holds(check)).then(|| walk.describe("its leading check fails: ", check))
            }
        });
        closed.or_else(|| walk.why_ineligible(child, None)).or_else(|| walk.why_committed(running?))
    }
}

impl Walk<'_> {
    /// Says that this behaviour takes over, with the condition that let it.
    pub(super) fn taking_over(&mut self, id: NodeId) -> Because {
        let node = self.brain.node(id);
        match node.start.as_ref().or(node.when.as_ref()) {
            Some(condition) => self.describe(&format!("`{}` takes over: ", node.label()), condition),
            None => self.about(id, "takes over"),
        }
    }
}

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    let children = builder.plain_children(spec);
    let branch = |id| {
        let mut trigger = Vec::new();
        builder.tree().trigger(id, &mut trigger);
        Branch { id, trigger }
    };
    Box::new(Selector { branches: children.into_iter().map(branch).collect(), backoff: builder.backoff(spec) })
}
