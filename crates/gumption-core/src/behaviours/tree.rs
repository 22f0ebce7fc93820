//! The plain nodes of a behaviour tree.

use super::leaves::Check;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::compile::CHILD;
use crate::compile::schema::{Field, FieldType as T, Kind, TableSchema, field, table};
use crate::compile::{Builder, NodeRole, Spec};
use crate::expr::{Env, Expr, Use};
use crate::runtime::brain::{Def, LeadingMove, NodeId, Reading, Slot};
use crate::runtime::update::{AgentContext, Because, NodeLogic, Nothing, Status, Tree, TriggerPart};

const CHANCE: TableSchema =
    table("Chance", "a child of `ai.random`", &[field("weight", T::Amount, "Its share of the draws.").or(1.0)]);
const NODE: Field = field("node", CHILD, "The child, unless it is listed.");
const ONLY_CHILD: &[Field] = &[field("node", CHILD, "The child.")];

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "sequence",
        "Runs its children in order until one fails.",
        "ai.sequence {\n  $,\n}",
        &[field("history", T::Flag, "It goes on at the child that it was interrupted in.")],
    )
    .with_items(&CHILD)
    .compiled_by(sequence),
    Kind::new(
        "parallel",
        "Runs its children side by side.",
        "ai.parallel {\n  $,\n}",
        &[field(
            "need",
            T::Either(&[T::Choice(&["all", "any", "first"]), T::Number]),
            "Which or how many children must succeed; by default all.",
        )],
    )
    .with_items(&CHILD)
    .compiled_by(parallel),
    Kind::new(
        "loop",
        "Repeats its child while that succeeds.",
        "ai.loop {\n  $,\n}",
        &[field("times", T::Amount, "How often; by default for ever."), NODE],
    )
    .with_items(&CHILD)
    .compiled_by(repeat),
    Kind::new(
        "retry",
        "Repeats its child while that fails.",
        "ai.retry {\n  $,\n}",
        &[
            field("attempts", T::Amount, "How often; by default for ever."),
            field(
                "recover",
                T::Either(&[CHILD, T::List(&CHILD)]),
                "Runs between attempts; of a list, the next each time. Its failure ends them.",
            ),
            NODE,
        ],
    )
    .with_items(&CHILD)
    .compiled_by(retry),
    Kind::new("random", "Runs one child, drawn by `weight`.", "ai.random {\n  $,\n}", &[])
        .with_items(&T::Behaviour(&CHANCE))
        .compiled_by(random),
    Kind::new("round_robin", "Runs the next child on each entry.", "ai.round_robin {\n  $,\n}", &[])
        .with_items(&CHILD)
        .compiled_by(round_robin),
    Kind::new("invert", "Swaps its child's success and failure.", "ai.invert($)", ONLY_CHILD)
        .positional()
        .compiled_by(invert),
    Kind::new("optional", "Runs its child, and never fails.", "ai.optional($)", ONLY_CHILD)
        .positional()
        .compiled_by(optional),
];

struct Sequence {
    children: Vec<NodeId>,
    /// The tag of the child that was running when it was interrupted, or 0.
    history: Option<Column>,
}

impl Sequence {
    fn resumed_child(&self, cx: &mut AgentContext<'_>) -> Option<NodeId> {
        let history = self.history.filter(|history| cx.own_number(*history) != 0.0)?;
        let tag = cx.own_number(history) as u64;
        cx.store(history, 0.0);
        self.children.iter().copied().find(|child| cx.brain.node(*child).tag == tag)
    }
}

impl NodeLogic for Sequence {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let end = cx.brain.node(id).end;
        let mut next = cx.running_child(id).or_else(|| self.resumed_child(cx)).map_or(id.index() + 1, NodeId::index);
        while next < end {
            let child = NodeId::new(next);
            match cx.run(child) {
                Status::Success => next = cx.brain.node(child).end,
                Status::Closed => {
                    cx.because(|cx| cx.about(child, "could not start or go on"));
                    cx.unmet = Some((child, "could not start or go on"));
                    return Status::Failure;
                }
                status => return status,
            }
        }
        Status::Success
    }

    fn leave(&self, cx: &mut AgentContext<'_>, id: NodeId, reason: ExitReason) {
        if let Some(history) = self.history.filter(|_| reason == ExitReason::Interrupted)
            && let Some(child) = cx.running_child(id)
        {
            cx.store(history, cx.brain.node(child).tag as f64);
        }
    }

    fn leading_move(&self, tree: Tree<'_>, _: NodeId) -> Option<LeadingMove> {
        let first = self.children.iter().find(|child| tree.logic_as::<Check>(**child).is_none())?;
        tree.nodes[first.index()].leading_move.filter(|_| self.history.is_none())
    }

    fn trigger(&self, tree: Tree<'_>, parts: &mut Vec<TriggerPart>) {
        let checks = self.children.iter().map_while(|child| tree.logic_as::<Check>(*child));
        parts.extend(checks.map(|check| TriggerPart::Check(Box::new(check.0.clone()))));
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        let running = cx.running_child(id)?;
        let order = if running < child { "comes first and is still running" } else { "is running: its turn is over" };
        Some(cx.about(running, order))
    }
}

pub(crate) fn sequence(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let history = builder.flag(spec, "history").then(|| builder.hidden("history", 0));
    Box::new(Sequence { children: builder.plain_children(spec), history })
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    All,
    Any,
    First,
    Count(usize),
}

/// What a child's slot holds once it has ended without deciding the outcome. Only a count needs to know how it ended.
const ENDED: u64 = 1;
const FAILED: u64 = 2;

struct Parallel {
    need: Need,
    /// Each child, and the slot that says it has ended.
    children: Vec<(NodeId, Slot)>,
}

impl NodeLogic for Parallel {
    fn leading_move(&self, tree: Tree<'_>, _: NodeId) -> Option<LeadingMove> {
        let mut children = self.children.iter().map(|(child, _)| &tree.nodes[child.index()]).enumerate();
        let (place, leading) = children.find_map(|(place, child)| Some((place, child.leading_move?)))?;
        // An earlier child that is no action or wait could write the place, or end them all first.
        let is_plain =
            |(child, _): &(NodeId, Slot)| matches!(tree.nodes[child.index()].kind, "act" | "wait" | "look_at");
        (matches!(self.need, Need::All | Need::First) && self.children[..place].iter().all(is_plain)).then_some(leading)
    }

    fn update(&self, cx: &mut AgentContext<'_>, _: NodeId) -> Status {
        let mut unfinished = false;
        for &(child, ended) in &self.children {
            if cx.slot(ended) != 0 {
                continue;
            }
            match (cx.run(child), self.need) {
                (Status::Running, _) => unfinished = true,
                (Status::Success, Need::Any | Need::First) => return Status::Success,
                (Status::Failure | Status::Closed, Need::All | Need::First) => return Status::Failure,
                (status, Need::Count(needed)) => {
                    let (how, enough) = if status == Status::Success {
                        (ENDED, needed)
                    } else {
                        (FAILED, self.children.len() + 1 - needed)
                    };
                    cx.set_slot(ended, how);
                    if self.children.iter().filter(|(_, ended)| cx.slot(*ended) == how).count() >= enough {
                        return Status::of(how == ENDED);
                    }
                }
                _ => cx.set_slot(ended, ENDED),
            }
        }
        if unfinished { Status::Running } else { Status::of(self.need == Need::All) }
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, _: NodeId, child: NodeId) -> Option<Because> {
        let ended = self.children.iter().any(|(other, ended)| *other == child && cx.slot(*ended) != 0);
        ended.then(|| cx.about(child, "has ended, and the others are still running"))
    }
}

pub(crate) fn parallel(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let needs = [("all", Need::All), ("any", Need::Any), ("first", Need::First)];
    let most = spec.table.items.len();
    let need = match spec.get("need").and_then(|entry| Some((entry.plain()?.as_number()?, entry.place))) {
        Some((count, _)) if (1.0..=most as f64).contains(&count) && count.fract() == 0.0 => Need::Count(count as usize),
        Some((count, place)) => {
            builder.error(
                place,
                format!("`need` must be a whole number from 1 to {most}, the number of children, not {count}"),
            );
            Need::All
        }
        None => builder.choice(spec, "need", &needs).unwrap_or(Need::All),
    };
    builder.concurrent();
    let children = builder.plain_children(spec);
    let with_slot = |child: NodeId| (child, builder.slot(&format!("ended {}", builder.nodes[child.index()].key)));
    Box::new(Parallel { need, children: children.into_iter().map(with_slot).collect() })
}

/// `ai.loop`, which goes again on success, and `ai.retry`, which goes again on failure.
struct Repeat {
    child: NodeId,
    again_on_success: bool,
    /// The number of passes, and the slot that holds how many are left.
    count: Option<(Reading, Slot)>,
    /// One for each failure. The last serves all further ones.
    recover: Vec<NodeId>,
    /// Counts the failures, if there is more than one way to recover.
    failures: Option<Slot>,
}

impl Repeat {
    fn compile(
        builder: &mut Builder,
        spec: &mut Spec,
        count: &'static str,
        again_on_success: bool,
    ) -> Box<dyn NodeLogic> {
        let count = builder.amount(spec, count).map(|count| (count, builder.slot("left")));
        let child = only_child(builder, spec);
        let recover = if again_on_success { None } else { spec.get("recover") };
        let ways = recover.map_or_else(Vec::new, |recover| match &recover.value {
            Def::Table(list) if list.kind.is_none() && !list.items.is_empty() => builder.as_list(&recover, "`recover`"),
            _ => vec![recover],
        });
        let recover: Vec<_> = ways.iter().filter_map(|way| builder.plain_child(way)).collect();
        let failures = (recover.len() > 1).then(|| builder.slot("failures"));
        child.map_or_else(Nothing::after_mistake, |child| {
            Box::new(Self { child, again_on_success, count, recover, failures })
        })
    }

    fn recovering(&self, cx: &AgentContext<'_>) -> Option<NodeId> {
        self.recover.iter().copied().find(|way| cx.is_running(*way))
    }

    fn recover(cx: &mut AgentContext<'_>, way: Option<NodeId>) -> Status {
        match way.map(|way| cx.run(way)) {
            Some(Status::Failure | Status::Closed) => Status::Failure,
            _ => Status::Running,
        }
    }
}

impl NodeLogic for Repeat {
    fn leading_move(&self, tree: Tree<'_>, _: NodeId) -> Option<LeadingMove> {
        tree.nodes[self.child.index()].leading_move.filter(|_| self.again_on_success)
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        if let way @ Some(_) = self.recovering(cx) {
            let status = Self::recover(cx, way);
            cx.end_pass(status == Status::Running && cx.running_child(id).is_none());
            return status;
        }
        let mut left = f64::INFINITY;
        if let Some((count, slot)) = &self.count {
            let Some(passes) = cx.slot_number(*slot).or_else(|| cx.amount(count)) else { return Status::Failure };
            if cx.slot_number(*slot).is_none() {
                cx.set_slot_number(*slot, passes);
            }
            left = passes;
        }
        if left < 1.0 {
            return Status::of(self.again_on_success);
        }
        let took_time = cx.is_running(self.child);
        if !took_time && !cx.may_enter(self.child) {
            return Status::Running;
        }
        let status = cx.run(self.child);
        if status == Status::Failure {
            cx.note_unmet_within(self.child);
        }
        if status == Status::Running || (status == Status::Success) != self.again_on_success || left < 2.0 {
            return status;
        }
        if let Some((_, slot)) = &self.count {
            cx.set_slot_number(*slot, left - 1.0);
        }
        cx.end_pass(took_time);
        let earlier = self.failures.map_or(0, |slot| cx.slot(slot));
        self.failures.inspect(|slot| cx.set_slot(*slot, earlier.saturating_add(1)));
        Self::recover(cx, self.recover.get(earlier as usize).or(self.recover.last()).copied())
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        if let Some(way) = self.recovering(cx) {
            return Some(cx.about(way, "is recovering before the next attempt"));
        }
        let place = self.recover.iter().position(|way| *way == child).filter(|_| cx.running_child(id).is_some())?;
        let failures = self.failures.map_or(0, |slot| cx.slot(slot) as usize);
        Some(match (place + 1).saturating_sub(failures) {
            0 if place + 1 < self.recover.len() => cx.about(child, "has had its turn"),
            0 | 1 => cx.about(self.child, "has to fail first"),
            more => cx.about(self.child, &format!("has to fail {more} more times")),
        })
    }
}

pub(crate) fn repeat(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    Repeat::compile(builder, spec, "times", true)
}

pub(crate) fn retry(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    Repeat::compile(builder, spec, "attempts", false)
}

fn only_child(builder: &mut Builder, spec: &mut Spec) -> Option<NodeId> {
    let mut given = spec.items();
    given.extend(spec.get("node"));
    match &given[..] {
        [child] => return builder.plain_child(child),
        [] => builder.error(spec.place(), format!("{} needs one child, and has none or nil", spec.title())),
        [_, second, ..] => {
            let message = format!("too many children: {} takes one, so put these in `ai.sequence`", spec.title());
            builder.error(second.place.clone(), message);
        }
    }
    None
}

/// `ai.invert` and `ai.optional`: a child's failure becomes success.
struct Lenient {
    child: NodeId,
    on_success: Status,
}

impl Lenient {
    fn compile(builder: &mut Builder, spec: &mut Spec, on_success: Status) -> Box<dyn NodeLogic> {
        only_child(builder, spec).map_or_else(Nothing::after_mistake, |child| Box::new(Self { child, on_success }))
    }
}

impl NodeLogic for Lenient {
    fn update(&self, cx: &mut AgentContext<'_>, _: NodeId) -> Status {
        match cx.run(self.child) {
            Status::Running => Status::Running,
            Status::Success => self.on_success,
            Status::Failure | Status::Closed => Status::Success,
        }
    }
}

pub(crate) fn invert(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    Lenient::compile(builder, spec, Status::Failure)
}

pub(crate) fn optional(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    Lenient::compile(builder, spec, Status::Success)
}

struct Random(Vec<(NodeId, Option<Reading>)>);

impl NodeLogic for Random {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        if let Some(child) = cx.running_child(id) {
            return cx.resume(child);
        }
        // One pass with a draw for each candidate needs no list of them.
        let (mut chosen, mut total) = (None, 0.0);
        for (child, weight) in &self.0 {
            let weight = weight.as_ref().map_or(Some(1.0), |weight| cx.evaluate(weight, true, Expr::input));
            if let Some(weight) = weight.filter(|weight| *weight > 0.0 && cx.gate_is_open(*child)) {
                total += weight;
                if chosen.is_none() || cx.draw() * total <= weight {
                    chosen = Some(*child);
                }
            }
        }
        chosen.map_or(Status::Failure, |child| {
            cx.because(|cx| cx.about(child, "was drawn"));
            cx.start(child)
        })
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        cx.why_closed(child).or_else(|| Some(cx.about(cx.running_child(id)?, "was drawn instead")))
    }
}

pub(crate) fn random(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let role = NodeRole { schema: Some(&CHANCE), ..NodeRole::default() };
    Box::new(Random(
        builder.children(spec, &role, |builder, child| {
            Some(builder.reading(&child.get("weight")?, "`weight`", Use::Input))
        }),
    ))
}

struct RoundRobin {
    children: Vec<NodeId>,
    /// The tag of the child that had the last turn.
    last: Column,
}

impl NodeLogic for RoundRobin {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        if let Some(child) = cx.running_child(id) {
            return cx.resume(child);
        }
        let (brain, last) = (cx.brain, cx.own_number(self.last) as u64);
        let first = self.children.iter().position(|child| brain.node(*child).tag == last).map_or(0, |at| at + 1);
        let (had_turn, waiting) = self.children.split_at(first);
        let Some(&child) = waiting.iter().chain(had_turn).find(|child| cx.gate_is_open(**child)) else {
            return Status::Failure;
        };
        cx.store(self.last, brain.node(child).tag as f64);
        cx.because(|cx| cx.about(child, "has its turn"));
        cx.start(child)
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        cx.why_closed(child).or_else(|| Some(cx.about(cx.running_child(id)?, "has its turn")))
    }
}

pub(crate) fn round_robin(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    Box::new(RoundRobin { last: builder.hidden("last", 0), children: builder.plain_children(spec) })
}
