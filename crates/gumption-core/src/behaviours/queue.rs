//! `ai.queue`: carries out the orders in a list, the first one first.

use crate::base::diagnostic::{Diagnostic, unknown};
use crate::base::digest::of_value;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Table, Text, Type, Value};
use crate::compile::CHILD;
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, NodeRole, Spec};
use crate::expr::{Compare, Expr, Formula, Op};
use crate::runtime::brain::{NodeId, Reading};
use crate::runtime::update::{AgentContext, Because, NodeLogic, Nothing, Status};

pub(super) const KINDS: &[Kind] = &[Kind::new(
    "queue",
    "Carries out the orders in a list, the first one first.",
    "ai.queue {\n  from = \"orders\",\n  kinds = {\n    work = $,\n  },\n}",
    &[
        field("from", T::Key("{}"), "The key with the list of orders."),
        field("as", T::Key("{}"), "The key that gets the order."),
        field("kinds", T::Map(&CHILD), "A behaviour for each `kind` of order."),
    ],
)
.needing(&[("memory.orders", "{}")])
.compiled_by(compile)];

/// The message that tells of an order that has failed.
const FAILED: &str = "order_failed";

struct Queue {
    orders: Column,
    key: Option<Column>,
    /// Sorted by name.
    kinds: Vec<(Text, NodeId)>,
    /// The order that was last begun and has not ended, as the list had it; or an empty table.
    current: Column,
    is_first: Reading,
}

/// As `==`, but a NaN in an order is like itself.
fn is_same(a: &Value, b: &Value) -> bool {
    a == b || of_value(a) == of_value(b)
}

impl Queue {
    fn first(&self, cx: &AgentContext<'_>) -> Option<Value> {
        cx.block.memory.table(self.orders, cx.lane)?.list().next().cloned()
    }

    fn kind_of(&self, order: &Value) -> Result<NodeId, String> {
        let Some(Value::String(kind)) = order.as_table().and_then(|order| order.get("kind")) else {
            return Err(format!("an order is a table with a `kind`, as in `{{ kind = {:?} }}`", self.kinds[0].0));
        };
        let found = self.kinds.binary_search_by(|(name, _)| name.cmp(kind));
        found
            .map(|at| self.kinds[at].1)
            .map_err(|_| unknown("kind of order", kind, self.kinds.iter().map(|(name, _)| &**name)))
    }

    /// An order that is taken up again keeps what its behaviour has written into the key.
    fn adopt(&self, cx: &mut AgentContext<'_>, order: &Value) {
        if !is_same(order, &cx.own(self.current)) {
            let order = order.clone().without_aliases();
            self.key.inspect(|key| cx.store(*key, order.clone()));
            cx.store(self.current, order);
        }
    }

    /// Others may have been put before the order meanwhile.
    fn end(&self, cx: &mut AgentContext<'_>, order: Value, succeeded: bool) {
        if let Value::Table(mut list) = cx.own(self.orders)
            && let Some(at) = { list.list().position(|listed| is_same(listed, &order)) }
        {
            list.remove_item(at);
            cx.store(self.orders, Value::from(list).without_aliases());
        }
        cx.store(self.current, Table::new());
        if !succeeded && (cx.brain.traits.hears_all || cx.brain.listens.contains(FAILED)) {
            let agent = cx.agent();
            cx.out.own_mail.push((agent, FAILED.into(), order.without_aliases()));
        }
    }

    /// Updates the order that runs, unless another has become the first. Gives `None` if it no longer runs.
    fn go_on(&self, cx: &mut AgentContext<'_>, running: NodeId) -> Option<Status> {
        let order = cx.own(self.current);
        if !self.first(cx).is_some_and(|first| is_same(&first, &order)) && !cx.is_committed(running) {
            cx.because(|cx| cx.about(running, "is no longer the first order"));
            cx.exit(running, ExitReason::Interrupted);
            return None;
        }
        let status = cx.resume(running);
        if status != Status::Running {
            self.end(cx, order, status == Status::Success);
            cx.end_pass(true);
        }
        Some(status).filter(|status| *status == Status::Running)
    }
}

impl NodeLogic for Queue {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let mut status = cx.running_child(id).and_then(|running| self.go_on(cx, running));
        while status.is_none() && cx.may_work(id, 1) {
            let Some(order) = self.first(cx) else {
                cx.store(self.current, Table::new());
                return Status::Success;
            };
            let ended = match self.kind_of(&order) {
                Ok(kind) if !cx.may_enter(kind) => Status::Running,
                Ok(kind) => {
                    cx.because(|cx| cx.about(kind, "is the first order"));
                    self.adopt(cx, &order);
                    cx.run(kind)
                }
                Err(mistake) => {
                    cx.report(id, Diagnostic::error(mistake, None));
                    Status::Failure
                }
            };
            match ended {
                Status::Running => status = Some(ended),
                _ => self.end(cx, order, ended == Status::Success),
            }
        }
        if !cx.holds(&self.is_first) {
            cx.poll(id);
        }
        Status::Running
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, _: NodeId, child: NodeId) -> Option<Because> {
        let orders = cx.block.memory.table(self.orders, cx.lane)?;
        let ahead = orders.list().position(|order| self.kind_of(order) == Ok(child));
        let text = match ahead {
            None => "no order in the list is of this kind".into(),
            Some(0) => {
                return cx
                    .why_closed(child)
                    .or_else(|| cx.why_committed(cx.running_child(cx.brain.node(child).parent?)?));
            }
            Some(ahead) => format!("its order is number {} in the list", ahead + 1),
        };
        Some(Because::new(text, &cx.brain.node(child).place))
    }
}

pub(super) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let from = builder.required(spec, "from").and_then(|entry| builder.as_key(&entry, "`from`", &[Type::Table]));
    let key = builder.key(spec, "as", Type::Table).map(|(key, _)| key);
    let written = builder.map(spec, "kinds");
    if written.is_empty() {
        builder.error(spec.place(), "`ai.queue` needs `kinds`, with a behaviour for each kind of order");
    }
    let child = |(name, entry): (Text, _)| {
        let role = NodeRole { name: Some(name.clone()), ..NodeRole::default() };
        Some((name, builder.child(&entry, &role, |_, _| ())?.0))
    };
    let kinds: Vec<_> = written.into_iter().filter_map(child).collect();
    let Some((orders, list)) = from.filter(|_| !kinds.is_empty()) else { return Nothing::after_mistake() };
    if key == Some(orders) {
        builder.error(spec.place(), "`as` must be another key than `from`");
    }
    let current = builder.hidden("current", Table::new());
    let mut compared = |op, pair: [Expr; 2], text: String| {
        let expr = Expr::new(Op::Compare(op, Box::new(pair)), Type::Boolean);
        builder.watched(Reading {
            formula: Formula { expr, text: text.into(), place: list.formula.place.clone() },
            ..list.clone()
        })
    };
    let of_list = |op: fn(Box<Expr>) -> Op, ty: Option<Type>| Expr::new(op(Box::new(Expr::own(orders))), ty);
    let is_first = compared(Compare::Equal, [of_list(Op::First, None), Expr::own(current)], "its first order".into());
    let has_orders = [of_list(Op::Length, Some(Type::Number)), Expr::constant(0)];
    let premise = compared(Compare::Greater, has_orders, format!("`{}` is empty", list.formula.text));
    builder.node().premise = Some(Box::new(premise));
    Box::new(Queue { orders, key, kinds, current, is_first })
}
