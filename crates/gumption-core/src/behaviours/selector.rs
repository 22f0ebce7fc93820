//! `ai.selector`: the first child that does not fail, until an earlier one's trigger opens.

use crate::compile::schema::Kind;
use crate::compile::{BACKOFF, CHILD};
use crate::compile::{Builder, NodeRole, Spec};
use crate::runtime::brain::NodeId;
use crate::runtime::update::{AgentContext, Because, NodeLogic, Status, TriggerPart};

pub(super) const KINDS: &[Kind] = &[Kind::new(
    "selector",
    "Tries its children in order until one does not fail. An earlier one takes over when its trigger opens.",
    "ai.selector {\n  $,\n}",
    &[BACKOFF],
)
.with_items(&CHILD)
.compiled_by(compile)];

struct Branch {
    id: NodeId,
    /// Empty for a child that never takes over.
    trigger: Vec<TriggerPart>,
}

impl Branch {
    #[inline]
    fn is_triggered(&self, cx: &mut AgentContext<'_>) -> bool {
        let open = !self.trigger.is_empty()
            && self.trigger.iter().all(|part| match part {
                TriggerPart::Gate(id) => cx.gate_is_open(*id),
                TriggerPart::Check(condition) => cx.holds(condition),
            });
        if !open {
            cx.clear_backoff(self.id, None);
        }
        open
    }
}

struct Selector {
    branches: Vec<Branch>,
    backoff: f64,
}

impl NodeLogic for Selector {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let (mut first, mut taken_over) = (0, false);
        if let Some(running) = cx.running_child(id) {
            let free = !cx.is_committed(running);
            while self.branches[first].id != running {
                let branch = &self.branches[first];
                if free
                    && branch.is_triggered(cx)
                    && !cx.is_backed_off(branch.id, None)
                    && cx.may_enter(branch.id)
                    && cx.may_take_over(branch.id)
                {
                    cx.because(|cx| cx.taking_over(branch.id));
                    cx.interrupt(running);
                    taken_over = true;
                    break;
                }
                first += 1;
            }
        }
        for branch in &self.branches[first..] {
            match if std::mem::take(&mut taken_over) { cx.start(branch.id) } else { cx.run(branch.id) } {
                Status::Running => return Status::Running,
                Status::Success => {
                    cx.clear_backoff(branch.id, None);
                    return Status::Success;
                }
                Status::Failure if branch.is_triggered(cx) && !cx.waits_to_move(branch.id) => {
                    cx.back_off(branch.id, None, self.backoff)
                }
                Status::Failure | Status::Closed => cx.clear_backoff(branch.id, None),
            }
        }
        Status::Failure
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        let running = cx.running_child(id);
        if let Some(earlier) = running.filter(|running| *running < child) {
            return Some(cx.about(earlier, "comes earlier and has not failed"));
        }
        let branch = self.branches.iter().find(|branch| branch.id == child)?;
        if let Some(running) = running.filter(|_| branch.trigger.is_empty()) {
            return Some(cx.about(running, "is running, and without a gate or a leading check this never takes over"));
        }
        let closed = branch.trigger.iter().find_map(|part| match part {
            TriggerPart::Gate(id) => cx.why_closed(*id),
            TriggerPart::Check(check) => (!cx.holds(check)).then(|| cx.describe("its leading check fails: ", check)),
        });
        closed.or_else(|| cx.why_ineligible(child, None)).or_else(|| cx.why_committed(running?))
    }
}

impl AgentContext<'_> {
    /// Says that this behaviour takes over, with the condition that let it.
    pub(super) fn taking_over(&mut self, id: NodeId) -> Because {
        let node = self.brain.node(id);
        match node.start.as_ref().or(node.when.as_ref()) {
            Some(condition) => self.describe(&format!("`{}` takes over: ", node.label()), condition),
            None => self.about(id, "takes over"),
        }
    }
}

pub fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let children = builder.children(spec, &NodeRole { backs_off: true, ..NodeRole::default() }, |_, _| ());
    let branch = |(id, ())| {
        let mut trigger = Vec::new();
        builder.tree().trigger(id, &mut trigger);
        Branch { id, trigger }
    };
    Box::new(Selector { branches: children.into_iter().map(branch).collect(), backoff: builder.backoff(spec) })
}
