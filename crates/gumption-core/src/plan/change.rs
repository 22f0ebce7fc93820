//! What can be said, before any search, about what each task does to each fact.

use super::domain::{Domain, Effect};
use super::imagine::settle;
use crate::base::value::{Type, Value};
use crate::expr::{Arithmetic, Compare, Env, Expr, Op};

/// What one task does to one variable.
pub(super) enum VariableChange {
    Set(Value),
    Add(f64),
    /// The new value depends on others.
    Computed,
}

/// What one task does to one fact.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub task: usize,
    /// The fact's truth afterwards, if that is always the same.
    pub outcome: Option<bool>,
    /// Whether it can bring the fact closer to holding.
    pub may_help: bool,
}

pub(super) struct Dependency {
    /// By task.
    pub changes: Vec<Vec<(usize, VariableChange)>>,
    /// By variable.
    pub writers: Vec<Vec<usize>>,
    /// By fact.
    pub touches: Vec<Vec<Touch>>,
}

impl Dependency {
    pub fn new(domain: &Domain) -> Self {
        let rules = &domain.rules[..domain.first_goal];
        let changes: Vec<_> = rules.iter().map(|rule| changes_of(domain, &rule.effects)).collect();
        let mut writers = vec![Vec::new(); domain.variables.len()];
        for (task, changes) in changes.iter().enumerate() {
            changes.iter().for_each(|(variable, _)| writers[*variable].push(task));
        }
        let touches = domain.facts.iter().map(|fact| {
            let read = domain.variables_in(&fact.test);
            let mut tasks: Vec<usize> = read.iter().flat_map(|&variable| &writers[variable]).copied().collect();
            tasks.sort_unstable();
            tasks.dedup();
            let touch = |task: usize| {
                let mut after = After { changes: &changes[task] };
                Touch { task, outcome: after.decide(&fact.test), may_help: after.trend(&fact.test).may_rise }
            };
            let mut touches: Vec<Touch> = tasks.into_iter().map(touch).collect();
            // Otherwise even a task that leaves it false may help: `x = 0` before `x += 1` lifts x from -9 to 1.
            if touches.iter().all(|touch| touch.outcome.is_some()) {
                touches.iter_mut().for_each(|touch| touch.may_help = touch.outcome == Some(true));
            }
            touches
        });
        Self { touches: touches.collect(), changes, writers }
    }

    pub fn change(&self, task: usize, variable: usize) -> Option<&VariableChange> {
        After { changes: &self.changes[task] }.change(variable)
    }
}

fn changes_of(domain: &Domain, effects: &[Effect]) -> Vec<(usize, VariableChange)> {
    let mut changes: Vec<(usize, VariableChange)> = Vec::new();
    for Effect { variable, value } in effects {
        if let Some(earlier) = changes.iter_mut().find(|earlier| earlier.0 == *variable) {
            earlier.1 = VariableChange::Computed;
            continue;
        }
        let change = match &value.op {
            Op::Constant(value) => settle(&domain.variables[*variable], value.clone()).map(VariableChange::Set),
            Op::Arithmetic(op, pair) if matches!(pair[0].op, Op::Config(index) if index == *variable) => {
                match (op, finite(&pair[1])) {
                    (Arithmetic::Add, Some(amount)) => Some(VariableChange::Add(amount)),
                    (Arithmetic::Subtract, Some(amount)) => Some(VariableChange::Add(-amount)),
                    _ => None,
                }
            }
            _ => None,
        };
        changes.push((*variable, change.unwrap_or(VariableChange::Computed)));
    }
    changes
}

fn finite(expr: &Expr) -> Option<f64> {
    expr.as_constant()?.as_number().filter(|number| number.is_finite())
}

/// The ways in which a number or a truth can move.
#[derive(Clone, Copy, Default)]
struct Trend {
    may_rise: bool,
    may_fall: bool,
}

impl Trend {
    fn toward(up: bool) -> Self {
        Self { may_rise: up, may_fall: !up }
    }

    fn flipped_if(self, flip: bool) -> Self {
        if flip { Self { may_rise: self.may_fall, may_fall: self.may_rise } } else { self }
    }

    fn or(self, other: Self) -> Self {
        Self { may_rise: self.may_rise || other.may_rise, may_fall: self.may_fall || other.may_fall }
    }
}

/// What is known of the values just after one task.
struct After<'a> {
    changes: &'a [(usize, VariableChange)],
}

impl<'a> After<'a> {
    fn change(&self, variable: usize) -> Option<&'a VariableChange> {
        self.changes.iter().find(|change| change.0 == variable).map(|change| &change.1)
    }

    fn decide(&mut self, test: &Expr) -> Option<bool> {
        let (parts, decisive) = match &test.op {
            Op::Not(operand) => return self.decide(operand).map(|truth| !truth),
            Op::All(parts) => (parts, false),
            Op::Any(parts) => (parts, true),
            _ => {
                let is_unknown = test.contains(&|part| match part.op {
                    Op::Config(index) => !matches!(self.change(index), Some(VariableChange::Set(_))),
                    _ => false,
                });
                return (!is_unknown).then(|| test.truth(self));
            }
        };
        let truths: Vec<Option<bool>> = parts.iter().map(|part| self.decide(part)).collect();
        if truths.contains(&Some(decisive)) { Some(decisive) } else { (!truths.contains(&None)).then_some(!decisive) }
    }

    fn trend(&self, expr: &Expr) -> Trend {
        let operands = expr.operands();
        let together = || operands.iter().fold(Trend::default(), |all, operand| all.or(self.trend(operand)));
        let difference = || self.trend(&operands[0]).or(self.trend(&operands[1]).flipped_if(true));
        let is_numeric = operands.iter().all(|operand| operand.ty == Some(Type::Number));
        match &expr.op {
            Op::Config(index) => match self.change(*index) {
                None => Trend::default(),
                Some(VariableChange::Set(Value::Boolean(flag))) => Trend::toward(*flag),
                Some(VariableChange::Add(amount)) => Trend::toward(*amount > 0.0),
                Some(_) => Trend { may_rise: true, may_fall: true },
            },
            Op::All(_) | Op::Any(_) => together(),
            Op::Not(_) => together().flipped_if(true),
            Op::Compare(Compare::Greater | Compare::GreaterOrEqual, _) if is_numeric => difference(),
            Op::Compare(Compare::Less | Compare::LessOrEqual, _) if is_numeric => difference().flipped_if(true),
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Min | Arithmetic::Max, _) if is_numeric => together(),
            Op::Arithmetic(Arithmetic::Subtract, _) if is_numeric => difference(),
            _ => {
                let any = together();
                any.or(any.flipped_if(true))
            }
        }
    }
}

/// Serves only expressions whose every read is of a variable that the task sets to a constant.
impl Env for After<'_> {
    fn config(&self, index: usize) -> Value {
        if let Some(VariableChange::Set(value)) = self.change(index) { value.clone() } else { Value::Nil }
    }
}
