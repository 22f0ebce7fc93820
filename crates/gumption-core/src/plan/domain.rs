//! Compiles tasks into facts and effects over numbered values.
//!
//! The first values are the variables: keys that some task writes. The rest are inputs: the largest parts of
//! expressions that read no variable, and so are evaluated once a search. A compiled expression reads either kind
//! as `Op::Config(index)`.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::chain::Chain;
use super::change::Dependency;
use super::{MethodPart, Task};
use crate::base::memory::Column;
use crate::base::value::Value;
use crate::expr::{Expr, Formula, Op, Target};

pub struct Domain {
    /// The tasks, then the goals.
    pub tasks: Vec<Task>,
    pub first_goal: usize,
    pub(super) variables: Vec<PlanVariable>,
    pub(super) inputs: Vec<StartValue>,
    pub(super) facts: Vec<Fact>,
    /// The compiled form of each of `tasks`.
    pub(super) rules: Vec<TaskRule>,
    pub(super) chains: Vec<Chain>,
    pub(super) goals: Vec<Goal>,
}

pub(super) struct PlanVariable {
    pub column: Column,
    /// A meter's least and greatest value.
    pub bounds: Option<(f64, f64)>,
}

pub(super) struct StartValue {
    pub expr: Expr,
    /// The first task that has it.
    pub task: usize,
}

/// One of the parts that `and` joins in a condition.
pub(super) struct Fact {
    pub test: Expr,
    pub source: Formula,
}

pub(super) struct TaskRule {
    pub pre: Vec<usize>,
    pub effects: Vec<Effect>,
    pub cost: Expr,
    pub methods: Vec<CompiledMethod>,
}

pub(super) struct Effect {
    pub variable: usize,
    pub value: Expr,
}

/// A compiled method.
pub(super) struct CompiledMethod {
    pub pre: Vec<usize>,
    pub pieces: Vec<CompiledPart>,
}

#[derive(Clone, Copy)]
pub(super) enum CompiledPart {
    Task(usize),
    Chain(usize),
}

pub(super) struct Goal {
    /// The chain to its `pre`.
    pub chain: usize,
    /// The tasks that a plan for it may use.
    pub tasks: Vec<usize>,
    /// The values that a search for it may read.
    pub values: Vec<usize>,
    /// Whether no method can be part of its plan.
    pub is_flat: bool,
}

impl PlanVariable {
    pub fn clamp(&self, value: Value) -> Value {
        match (self.bounds, value) {
            (Some((least, most)), Value::Number(number)) => number.max(least).min(most).into(),
            (_, value) => value,
        }
    }
}

impl Domain {
    /// `tasks` holds the goals too, from `first_goal` on. `bounds` gives the range of a meter.
    pub fn new(tasks: Vec<Task>, first_goal: usize, bounds: impl Fn(Column) -> Option<(f64, f64)>) -> Self {
        let mut lowering = Lowering::default();
        for effect in tasks.iter().flat_map(|task| &task.effects) {
            if let Target::Own(column) = effect.target
                && lowering.variable(column).is_none()
            {
                lowering.values.insert(spelling(&Expr::own(column)), lowering.variables.len());
                lowering.variables.push(PlanVariable { column, bounds: bounds(column) });
            }
        }
        let rules: Vec<TaskRule> = tasks.iter().enumerate().map(|(index, task)| lowering.rule(index, task)).collect();
        let goal_chains: Vec<usize> = rules[first_goal..].iter().map(|goal| lowering.chain(goal.pre.clone())).collect();
        let Lowering { variables, inputs, facts, wanted, .. } = lowering;
        let mut domain = Self { tasks, first_goal, variables, inputs, facts, rules, chains: vec![], goals: vec![] };
        let influence = Dependency::new(&domain);
        domain.chains = wanted.iter().map(|facts| Chain::new(&domain, &influence, facts)).collect();
        domain.goals = (first_goal..).zip(goal_chains).map(|(goal, chain)| domain.survey(goal, chain)).collect();
        domain
    }

    pub(super) fn goal(&self, task: usize) -> &Goal {
        &self.goals[task - self.first_goal]
    }

    /// The tasks that a plan for the goal may use.
    pub fn tasks_for(&self, goal: usize) -> &[usize] {
        &self.goal(goal).tasks
    }

    /// The variables that a search for the goal may read or write.
    pub(super) fn variables_of(&self, goal: usize) -> &[usize] {
        let values = &self.goal(goal).values;
        &values[..values.partition_point(|&index| index < self.variables.len())]
    }

    /// The variables that a compiled expression reads.
    pub(super) fn variables_in(&self, expr: &Expr) -> Vec<usize> {
        let mut read = BTreeSet::new();
        collect_values(expr, &mut read);
        read.range(..self.variables.len()).copied().collect()
    }

    /// Finds all that a search for the goal can touch.
    fn survey(&self, goal: usize, chain: usize) -> Goal {
        let (mut tasks, mut values) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![CompiledPart::Task(goal), CompiledPart::Chain(chain)];
        while let Some(piece) = pending.pop() {
            let mut facts = Vec::new();
            match piece {
                CompiledPart::Task(task) if !tasks.insert(task) => {}
                CompiledPart::Task(task) => {
                    let rule = &self.rules[task];
                    collect_values(&rule.cost, &mut values);
                    for effect in &rule.effects {
                        values.insert(effect.variable);
                        collect_values(&effect.value, &mut values);
                    }
                    facts.extend(rule.pre.iter().chain(rule.methods.iter().flat_map(|way| &way.pre)));
                    pending.extend(rule.methods.iter().flat_map(|way| &way.pieces));
                }
                CompiledPart::Chain(chain) => {
                    facts.extend(&self.chains[chain].facts);
                    pending.extend(self.chains[chain].moves.iter().map(|found| CompiledPart::Task(found.task)));
                }
            }
            facts.into_iter().for_each(|&fact: &usize| collect_values(&self.facts[fact].test, &mut values));
        }
        let is_flat = !tasks.iter().any(|&task| self.tasks[task].is_compound());
        tasks.remove(&goal);
        Goal { chain, tasks: tasks.into_iter().collect(), values: values.into_iter().collect(), is_flat }
    }
}

fn collect_values(expr: &Expr, values: &mut BTreeSet<usize>) {
    if let Op::Config(index) = expr.op {
        values.insert(index);
    }
    expr.operands().iter().for_each(|operand| collect_values(operand, values));
}

#[derive(Default)]
struct Lowering {
    /// The task that is being compiled.
    task: usize,
    variables: Vec<PlanVariable>,
    inputs: Vec<StartValue>,
    facts: Vec<Fact>,
    /// The facts that each chain must make true.
    wanted: Vec<Vec<usize>>,
    values: HashMap<String, usize>,
    known_facts: HashMap<String, usize>,
    known_chains: HashMap<Vec<usize>, usize>,
}

impl Lowering {
    fn variable(&self, column: Column) -> Option<usize> {
        self.values.get(&spelling(&Expr::own(column))).copied().filter(|&index| index < self.variables.len())
    }

    /// A random number counts as varying so that planning never draws from the agent's stream.
    fn varies(&self, expr: &Expr) -> bool {
        expr.contains(&|part| match part.op {
            Op::Own(column) => self.variable(column).is_some(),
            Op::Random { .. } => true,
            _ => false,
        })
    }

    fn rule(&mut self, index: usize, task: &Task) -> TaskRule {
        self.task = index;
        let effects = task.effects.iter().filter_map(|effect| {
            let Target::Own(column) = effect.target else { return None };
            Some(Effect { variable: self.variable(column)?, value: self.lower(&effect.value) })
        });
        let effects = effects.collect();
        let methods = task.methods.iter().map(|method| {
            let pieces = method.parts.iter().map(|part| match part {
                MethodPart::Task(task) => CompiledPart::Task(*task),
                MethodPart::Achieve(condition) => {
                    let facts = self.condition(Some(condition));
                    CompiledPart::Chain(self.chain(facts))
                }
            });
            CompiledMethod { pieces: pieces.collect(), pre: self.condition(method.pre.as_ref()) }
        });
        let methods = methods.collect();
        TaskRule { pre: self.condition(task.pre.as_ref()), effects, cost: self.lower(&task.cost), methods }
    }

    fn chain(&mut self, facts: Vec<usize>) -> usize {
        *self.known_chains.entry(facts).or_insert_with_key(|facts| {
            self.wanted.push(facts.clone());
            self.wanted.len() - 1
        })
    }

    fn condition(&mut self, formula: Option<&Formula>) -> Vec<usize> {
        let Some(formula) = formula else { return Vec::new() };
        let mut parts = Vec::new();
        split(&formula.expr, &mut parts);
        let (mut parts, mut fixed): (Vec<Expr>, Vec<Expr>) = parts.into_iter().partition(|part| self.varies(part));
        // The parts that no task changes stay together, so that one still guards the next.
        if fixed.len() > 1 {
            fixed = vec![Expr::new(Op::All(fixed), None)];
        }
        parts.append(&mut fixed);
        let fact = |expr: Expr| {
            let index = *self.known_facts.entry(spelling(&expr)).or_insert(self.facts.len());
            if index == self.facts.len() {
                let test = self.lower(&expr);
                let source = Formula { expr, text: formula.text.clone(), place: formula.place.clone() };
                self.facts.push(Fact { test, source });
            }
            index
        };
        parts.into_iter().map(fact).collect()
    }

    fn lower(&mut self, expr: &Expr) -> Expr {
        let mut lowered = expr.clone();
        self.lower_in_place(&mut lowered);
        lowered
    }

    fn lower_in_place(&mut self, expr: &mut Expr) {
        if expr.as_constant().is_some() {
            return;
        }
        if expr.operands().is_empty() || !self.varies(expr) {
            let unused = self.variables.len() + self.inputs.len();
            let index = *self.values.entry(spelling(expr)).or_insert(unused);
            if index == unused {
                self.inputs.push(StartValue { expr: expr.clone(), task: self.task });
            }
            expr.op = Op::Config(index);
            return;
        }
        expr.operands_mut().iter_mut().for_each(|operand| self.lower_in_place(operand));
    }
}

fn split(condition: &Expr, parts: &mut Vec<Expr>) {
    match &condition.op {
        Op::All(all) => all.iter().for_each(|part| split(part, parts)),
        _ => parts.push(condition.clone()),
    }
}

/// A text that two expressions share only if they mean the same.
fn spelling(expr: &Expr) -> String {
    fn spell(expr: &Expr, text: &mut String) -> std::fmt::Result {
        write!(text, "{:?}", std::mem::discriminant(&expr.op))?;
        match &expr.op {
            Op::Constant(value) => write!(text, "{value}")?,
            Op::Own(column) => write!(text, "{:?}{}", column.ty, column.index)?,
            Op::Config(index) | Op::Shared(index) => write!(text, "{index}")?,
            Op::Arithmetic(op, _) => write!(text, "{op:?}")?,
            Op::Compare(op, _) => write!(text, "{op:?}")?,
            Op::Ask(question, _) => write!(text, "{question:?}")?,
            Op::Math(function, _) => text.push_str(function.name),
            Op::Vector(function, _) => text.push_str(function.name),
            Op::Random { whole, .. } => write!(text, "{whole}")?,
            _ => {}
        }
        text.push('(');
        expr.operands().iter().try_for_each(|operand| spell(operand, text))?;
        text.write_char(')')
    }
    let mut text = String::new();
    spell(expr, &mut text).map_or_else(|_| String::new(), |()| text)
}
