//! What expressions ask about an agent's past and its running behaviours. Each answer is kept in a hidden column, so
//! it needs no operation of its own, and sleeping agents can watch it.

use std::collections::BTreeMap;

use super::{Builder, Spec};
use crate::base::diagnostic::Place;
use crate::base::memory::{Column, Declaration};
use crate::base::value::{Table, Text, Type, Value, Vector};
use crate::expr::{Arithmetic, Compare, Expr, Formula, Mistake, Op, Use};
use crate::runtime::brain::{Node, NodeId, Reading, RestartOn, Watch};

/// A question about a behaviour, which may not have been compiled yet.
pub(super) struct HistoryQuestion {
    site: NodeId,
    name: Text,
    column: Column,
    /// The behaviour's list of the columns that answer such a question.
    list: fn(&mut Node) -> &mut Vec<Column>,
    place: Option<Place>,
}

fn arithmetic(op: Arithmetic, a: Expr, b: Expr) -> Expr {
    Expr::new(Op::Arithmetic(op, Box::new([a, b])), Type::Number)
}

fn compare(op: Compare, a: &Expr, b: &Expr) -> Expr {
    Expr::new(Op::Compare(op, Box::new([a.clone(), b.clone()])), Type::Boolean)
}

impl Builder {
    /// The current behaviour's column of this name, and whether it is new.
    fn answer_column(&mut self, name: String, default: Value) -> (Column, bool) {
        let key = (self.id(), name);
        if let Some(known) = self.answer_columns.get(&key) {
            return (*known, false);
        }
        let column = self.hidden(&key.1, default);
        self.answer_columns.insert(key, column);
        (column, true)
    }

    /// `time_since(name)`, `runs_since(name)` or `running(name)`. A stamp starts at minus infinity.
    pub(super) fn about_behaviour(&mut self, function: &str, name: &str, place: &Option<Place>) -> Expr {
        let (default, list): (Value, fn(&mut Node) -> &mut Vec<Column>) = match function {
            "running" => (false.into(), |node| &mut node.running_flags),
            "runs_since" => (f64::NEG_INFINITY.into(), |node| &mut node.run_stamps),
            _ => (f64::NEG_INFINITY.into(), |node| &mut node.exit_stamps),
        };
        let (column, is_new) = self.answer_column(format!("{function}({name})"), default);
        if is_new {
            self.questions.push(HistoryQuestion {
                site: self.id(),
                name: name.into(),
                column,
                list,
                place: place.clone(),
            });
        }
        let present = match function {
            "running" => return Expr::own(column),
            "runs_since" => {
                let runs =
                    self.runs.unwrap_or_else(|| self.add_column(Declaration::new(":runs", Value::Number(0.0)), true));
                Expr::own(*self.runs.insert(runs))
            }
            _ => Expr::new(Op::Now, Type::Number),
        };
        arithmetic(Arithmetic::Subtract, present, Expr::own(column))
    }

    /// The stamp is infinite while the condition does not hold.
    pub(super) fn held_for(&mut self, condition: Expr, text: &str, place: &Option<Place>) -> Expr {
        let (since, is_new) = self.answer_column(format!("held_for({text})"), f64::INFINITY.into());
        if is_new {
            let formula = Formula { expr: condition.clone(), text: text.into(), place: place.clone() };
            let reading = self.watched(Reading { watch: Watch::Never, formula, node: self.id() });
            self.timed_conditions.push((reading, since));
        }
        let passed = arithmetic(Arithmetic::Subtract, Expr::new(Op::Now, Type::Number), Expr::own(since));
        let passed = arithmetic(Arithmetic::Max, passed, Expr::constant(0.0));
        Expr::new(Op::If(Box::new([condition, passed, Expr::constant(0.0)])), Type::Number)
    }

    pub(super) fn restart_on(&mut self, spec: &mut Spec) -> Option<Box<RestartOn>> {
        let (entry, errors) = (spec.get("restart_on")?, self.errors.len());
        let name = self.as_text(&entry, "`restart_on`")?;
        let key = self.reading(&entry, "`restart_on`", Use::Anything);
        let (now, Op::Own(_) | Op::Config(_) | Op::Shared(_), Some(ty)) =
            (&key.formula.expr, &key.formula.expr.op, key.formula.expr.ty)
        else {
            if self.errors.len() == errors {
                self.error(entry.place, format!("`restart_on` must name a key, and `{name}` is not one"));
            }
            return None;
        };
        let default = match ty {
            Type::Number => 0.into(),
            Type::Boolean => false.into(),
            Type::String => "".into(),
            Type::Vector => Vector::default().into(),
            Type::Table => Table::new().into(),
            Type::Agent => Value::Nil,
        };
        let seen = self.hidden(&format!("restart_on({name})"), default);
        let had_agent = (ty == Type::Agent).then(|| self.hidden(&format!("restart_on({name}) set"), false));
        let then = &Expr::own(seen);
        let is_equal = compare(Compare::Equal, now, then);
        let op = match had_agent {
            // An agent that goes leaves nil in both.
            Some(had) => Op::All(vec![
                is_equal,
                compare(Compare::Equal, &compare(Compare::NotEqual, now, &Expr::constant(())), &Expr::own(had)),
            ]),
            None => {
                let are_nan = [now, then].map(|value| compare(Compare::NotEqual, value, value));
                Op::Any(vec![is_equal, Expr::new(Op::All(are_nan.into()), Type::Boolean)])
            }
        };
        let formula = Formula { expr: Expr::new(op, Type::Boolean), ..key.formula.clone() };
        let is_same = self.watched(Reading { formula, ..key.clone() });
        Some(Box::new(RestartOn { key, seen, had_agent, is_same }))
    }

    /// Ties each question to the nearest behaviour of its name.
    pub(super) fn resolve_questions(&mut self) {
        let mut by_name = BTreeMap::<Text, Vec<usize>>::new();
        for (id, node) in self.nodes.iter().enumerate().filter(|_| !self.questions.is_empty()) {
            node.name.iter().for_each(|name| by_name.entry(name.clone()).or_default().push(id));
        }
        for HistoryQuestion { site, name, column, list, place } in std::mem::take(&mut self.questions) {
            match self.nearest_named(site, &name, by_name.get(&name).map_or(&[], Vec::as_slice)) {
                Ok(id) => list(&mut self.nodes[id]).push(column),
                Err(mistake) => self.error(place, mistake),
            }
        }
    }

    /// `namesakes` are the indices of the behaviours of that name, in order.
    fn nearest_named(&self, site: NodeId, name: &str, namesakes: &[usize]) -> Result<usize, Mistake> {
        let lineage = |id| std::iter::successors(Some(id), |id: &NodeId| self.nodes[id.index()].parent);
        for scope in lineage(site) {
            let [first, end] =
                [scope.index(), self.nodes[scope.index()].end].map(|at| namesakes.partition_point(|id| *id < at));
            let named = namesakes[first..end].iter().copied();
            let mut by_depth: Vec<_> = named.map(|id| (lineage(NodeId::new(id)).count(), id)).collect();
            by_depth.sort_unstable();
            match by_depth[..] {
                [] => {}
                [(depth, a), (same, b), ..] if depth == same => {
                    let (a, b) = (&self.nodes[a].path, &self.nodes[b].path);
                    return Err(format!("`{name}` could mean `{a}` or `{b}`; rename one of them"));
                }
                [(_, id), ..] => return Ok(id),
            }
        }
        Err(self.unknown("behaviour", name, self.nodes.iter().filter_map(|node| node.name.as_deref())))
    }
}
