//! `ai.queue`: carries out the orders in a list, the first one first.

use crate::base::diagnostic::{Diagnostic, unknown};
use crate::base::digest::is_same;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Table, Text, Type, Value};
use crate::compile::CHILD;
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, NodeRole, Spec};
use crate::expr::{Compare, Expr, Formula, Op};
use crate::runtime::brain::{NodeId, Reading};
use crate::runtime::state::TableRoot;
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
    /// A copy of the order that was last begun and has not ended, as the list last had it; or an empty table.
    current: Column,
    /// That order itself, with all that has been written into it.
    entry: Column,
    is_first: Reading,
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

    /// Makes the key and the first entry one table. An order that is taken up again keeps what its behaviour has written
    /// into the key alone, as it does if the order is a constant.
    fn adopt(&self, cx: &mut AgentContext<'_>, order: &Value) {
        let has_own_writes = |key: &Column| {
            let held = cx.own(*key);
            let is_alone = held.as_table().is_some_and(|held| held.marks().identity.is_none());
            !is_same(&held, order) && (is_alone || is_same(&held, &cx.own(self.entry)))
        };
        let key = self.key.filter(|key| !(is_same(order, &cx.own(self.current)) && has_own_writes(key)));
        for key in key.into_iter().chain([self.entry]) {
            cx.store_item(key, (TableRoot::Agent(cx.agent(), self.orders), Vec::new()), 0);
        }
        cx.store(self.current, order.clone().without_aliases());
    }

    /// Where the list has the very table that was last begun. It has not if the game has written the list anew.
    fn index_of_entry(&self, cx: &AgentContext<'_>) -> Option<usize> {
        let [entry, list] = [self.entry, self.orders].map(|column| cx.block.memory.table(column, cx.lane));
        let number = entry?.alias()?;
        list?.list().position(|listed| listed.as_table().and_then(Table::alias) == Some(number))
    }

    /// The order that was last begun, as the list has it.
    fn begun(&self, cx: &AgentContext<'_>) -> Value {
        let entry = cx.own(self.entry);
        let is_listed =
            self.first(cx).is_some_and(|first| is_same(&first, &entry)) || self.index_of_entry(cx).is_some();
        if is_listed { entry } else { cx.own(self.current) }
    }

    /// Updates the behaviour of the order that was last begun, and says whether it still runs. It may change the list.
    fn carry_out(&self, cx: &mut AgentContext<'_>, update: impl FnOnce(&mut AgentContext<'_>) -> Status) -> bool {
        let (was_listed, status) = (self.index_of_entry(cx).is_some(), update(cx));
        if status != Status::Running {
            let (order, list) = (self.begun(cx), cx.block.memory.table(self.orders, cx.lane));
            let index = match was_listed {
                true => self.index_of_entry(cx),
                false => list.and_then(|list| list.list().position(|listed| is_same(listed, &order))),
            };
            index.inspect(|index| cx.remove_item(self.orders, *index));
            self.end(cx, order, status == Status::Success);
        }
        status == Status::Running
    }

    fn forget(&self, cx: &mut AgentContext<'_>) {
        cx.store(self.current, Table::new());
        cx.store(self.entry, Table::new());
    }

    fn end(&self, cx: &mut AgentContext<'_>, order: Value, succeeded: bool) {
        self.forget(cx);
        if !succeeded && (cx.brain.traits.hears_all || cx.brain.listens.contains(FAILED)) {
            let agent = cx.agent();
            cx.out.own_mail.push((agent, FAILED.into(), order.without_aliases()));
        }
    }

    /// Updates the order that runs, unless another has become the first. Says whether it still runs.
    fn go_on(&self, cx: &mut AgentContext<'_>, running: NodeId) -> bool {
        let order = self.begun(cx);
        let is_first =
            self.first(cx).is_some_and(|first| is_same(&first, &order)) && self.kind_of(&order) == Ok(running);
        if !is_first && !cx.is_committed(running) {
            cx.because(|cx| cx.about(running, "is no longer the first order"));
            cx.exit(running, ExitReason::Interrupted);
            return false;
        }
        if !is_same(&order, &cx.own(self.current)) {
            cx.store(self.current, order.without_aliases());
        }
        let runs = self.carry_out(cx, |cx| cx.resume(running));
        if !runs {
            cx.end_pass(true);
        }
        runs
    }
}

impl NodeLogic for Queue {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let mut is_busy = cx.running_child(id).is_some_and(|running| self.go_on(cx, running));
        while !is_busy && cx.may_work(id, 1) {
            let Some(order) = self.first(cx) else {
                self.forget(cx);
                return Status::Success;
            };
            match self.kind_of(&order) {
                Ok(kind) if !cx.may_enter(kind) => is_busy = true,
                Ok(kind) => {
                    cx.because(|cx| cx.about(kind, "is the first order"));
                    self.adopt(cx, &order);
                    is_busy = self.carry_out(cx, |cx| cx.run(kind));
                }
                Err(mistake) => {
                    cx.report(id, Diagnostic::error(mistake, None));
                    cx.remove_item(self.orders, 0);
                    self.end(cx, order, false);
                }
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
    // Other memory may hold the same list.
    builder.traits.social = true;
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
    let entry = builder.hidden("entry", Table::new());
    builder.hidden_tables.push(entry);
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
    Box::new(Queue { orders, key, kinds, current, entry, is_first })
}
