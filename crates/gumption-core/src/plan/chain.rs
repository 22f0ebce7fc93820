//! The part of a domain that matters to one condition, found by working back from it, and the layout of its states.
//!
//! A state is one bit for each fact, then a slot for each variable whose value the bits cannot stand in for. Booleans,
//! and strings or numbers that are only ever set to constants and compared with them, need no slot.

use std::collections::{BTreeMap, BTreeSet};

use super::bits::{put, words_for};
use super::change::{Dependency, VariableChange};
use super::domain::Domain;
use crate::base::value::{Type, Value};
use crate::expr::{Compare, Expr, Op};

pub(super) struct Chain {
    /// The domain's fact behind each bit.
    pub facts: Vec<usize>,
    pub shape: ChainLayout,
    pub slots: Vec<PackedField>,
    /// The condition, as facts of the domain and as bits.
    pub wanted_facts: Vec<usize>,
    pub wanted: Vec<u64>,
    /// In the order of their tasks, which breaks ties.
    pub moves: Vec<Move>,
    /// For each bit, the moves that can turn it on.
    pub providers: Vec<Vec<usize>>,
    /// For each bit, how it is counted towards, if it is.
    pub counts: Vec<Option<Count>>,
}

/// The sizes of a chain's states. Most fit one word, and code that is inlined for that shape has no loops over words.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ChainLayout {
    /// The words of bits.
    pub words: usize,
    /// All the words.
    pub width: usize,
}

impl ChainLayout {
    pub const ONE_WORD: Self = Self { words: 1, width: 1 };
}

#[derive(Clone, Copy)]
pub(super) struct PackedField {
    pub variable: usize,
    pub ty: Type,
    /// Its first word in a state.
    pub at: usize,
}

/// A task as it acts on packed states.
pub(super) struct Move {
    pub task: usize,
    pub needs: Box<[u64]>,
    pub sets: Box<[u64]>,
    pub clears: Box<[u64]>,
    /// `sets`, and those of `retests` that it may turn on.
    pub may_set: Box<[u64]>,
    /// The task's effects that write a slot, each by its index.
    pub writes: Vec<(usize, PackedField)>,
    /// The bits that must be worked out from the slots afterwards.
    pub retests: Vec<usize>,
    pub price: Price,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Price {
    Constant(f64),
    PerSearch,
    PerState,
}

/// A fact such as `wood >= 9`, which tasks approach by fixed amounts.
pub(super) struct Count {
    /// The variable's word in a state.
    pub at: usize,
    /// What it is compared with, which no task changes.
    pub bound: Expr,
    pub is_strict: bool,
    /// The largest change towards the bound, with its sign.
    pub stride: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Requirement {
    Fact(usize),
    Task(usize),
    /// The variable must be in the state.
    Variable(usize),
    /// Any change to the variable may matter.
    Writers(usize),
}

fn work_back(domain: &Domain, influence: &Dependency, wanted: &[usize]) -> BTreeSet<Requirement> {
    let mut needs = BTreeSet::new();
    let mut pending: Vec<Requirement> = wanted.iter().map(|&fact| Requirement::Fact(fact)).collect();
    let sources = |task: usize, variable: usize| {
        let is_computed = matches!(influence.change(task, variable), Some(VariableChange::Computed));
        let effects = domain.rules[task].effects.iter().filter(move |one| is_computed && one.variable == variable);
        effects.flat_map(|effect| domain.variables_in(&effect.value)).map(Requirement::Writers)
    };
    while let Some(need) = pending.pop() {
        if !needs.insert(need) {
            continue;
        }
        match need {
            Requirement::Fact(fact) => {
                let touches = &influence.touches[fact];
                pending
                    .extend(touches.iter().filter(|touch| touch.may_help).map(|touch| Requirement::Task(touch.task)));
                if touches.iter().any(|touch| touch.outcome.is_none()) {
                    pending
                        .extend(domain.variables_in(&domain.facts[fact].test).into_iter().map(Requirement::Variable));
                }
            }
            Requirement::Task(task) => {
                pending.extend(domain.rules[task].pre.iter().map(|&fact| Requirement::Fact(fact)));
                pending.extend(domain.variables_in(&domain.rules[task].cost).into_iter().map(Requirement::Writers));
                let written =
                    influence.changes[task].iter().filter(|change| needs.contains(&Requirement::Variable(change.0)));
                pending.extend(written.flat_map(|change| sources(task, change.0)));
            }
            Requirement::Variable(variable) => {
                let writers =
                    influence.writers[variable].iter().filter(|&&task| needs.contains(&Requirement::Task(task)));
                pending.extend(writers.flat_map(|&task| sources(task, variable)));
            }
            Requirement::Writers(variable) => {
                pending.push(Requirement::Variable(variable));
                pending.extend(influence.writers[variable].iter().map(|&task| Requirement::Task(task)));
            }
        }
    }
    needs
}

impl Chain {
    pub fn new(domain: &Domain, influence: &Dependency, wanted: &[usize]) -> Self {
        let (mut facts, mut tasks, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        for need in work_back(domain, influence, wanted) {
            match need {
                Requirement::Fact(fact) => facts.push(fact),
                Requirement::Task(task) => tasks.push(task),
                Requirement::Variable(variable) => variables.push(variable),
                Requirement::Writers(_) => {}
            }
        }
        let words = words_for(facts.len());
        let (mut slots, mut width) = (BTreeMap::new(), words);
        for variable in variables {
            let ty = domain.variables[variable].column.ty;
            slots.insert(variable, PackedField { variable, ty, at: width });
            width += if ty == Type::Vector { 2 } else { 1 };
        }
        let mask = |some: &[usize]| {
            let mut mask = vec![0; words];
            some.iter().flat_map(|fact| facts.binary_search(fact)).for_each(|bit| put(&mut mask, bit, true));
            mask
        };
        let blank_move = |&task: &usize| {
            let rule = &domain.rules[task];
            let effects = rule.effects.iter().enumerate();
            Move {
                task,
                needs: mask(&rule.pre).into(),
                sets: mask(&[]).into(),
                clears: mask(&[]).into(),
                may_set: mask(&[]).into(),
                writes: effects.filter_map(|(index, effect)| Some((index, *slots.get(&effect.variable)?))).collect(),
                retests: Vec::new(),
                price: match rule.cost.as_constant().and_then(Value::as_number) {
                    Some(cost) if cost >= 0.0 => Price::Constant(cost),
                    _ if domain.variables_in(&rule.cost).is_empty() => Price::PerSearch,
                    _ => Price::PerState,
                },
            }
        };
        let mut moves: Vec<Move> = tasks.iter().map(blank_move).collect();
        let mut providers = vec![Vec::new(); facts.len()];
        for (bit, fact) in facts.iter().enumerate() {
            for touch in &influence.touches[*fact] {
                let Ok(index) = tasks.binary_search(&touch.task) else { continue };
                let found = &mut moves[index];
                match touch.outcome {
                    Some(true) => put(&mut found.sets, bit, true),
                    Some(false) => put(&mut found.clears, bit, true),
                    None => found.retests.push(bit),
                }
                if touch.outcome.unwrap_or(touch.may_help) && !domain.rules[touch.task].pre.contains(fact) {
                    put(&mut found.may_set, bit, true);
                    providers[bit].push(index);
                }
            }
        }
        let count = |&fact: &usize| Count::of(domain, influence, &domain.facts[fact].test, &slots, &tasks);
        let (counts, wanted_facts, wanted) = (facts.iter().map(count).collect(), wanted.to_vec(), mask(wanted));
        let shape = ChainLayout { words, width };
        Self { facts, shape, slots: slots.into_values().collect(), wanted_facts, wanted, moves, providers, counts }
    }
}

impl Count {
    fn of(
        domain: &Domain,
        influence: &Dependency,
        test: &Expr,
        slots: &BTreeMap<usize, PackedField>,
        tasks: &[usize],
    ) -> Option<Self> {
        let Op::Compare(op, pair) = &test.op else { return None };
        let Op::Config(variable) = pair[0].op else { return None };
        let slot = slots.get(&variable).filter(|slot| slot.ty == Type::Number)?;
        if op.is_equality() || !domain.variables_in(&pair[1]).is_empty() {
            return None;
        }
        let sign = if matches!(op, Compare::Greater | Compare::GreaterOrEqual) { 1.0 } else { -1.0 };
        let mut largest = 0.0_f64;
        for &task in influence.writers[variable].iter().filter(|task| tasks.binary_search(task).is_ok()) {
            let VariableChange::Add(amount) = influence.change(task, variable)? else { return None };
            largest = largest.max(amount * sign);
        }
        let is_strict = matches!(op, Compare::Greater | Compare::Less);
        (largest > 0.0).then(|| Self { at: slot.at, bound: pair[1].clone(), is_strict, stride: largest * sign })
    }

    /// The fewest moves that can take the state's value to the bound, given that it is not there yet.
    #[inline]
    pub fn moves_left(&self, state: &[u64], bound: f64) -> f64 {
        // Keeps a sum such as 0.1 + 0.2 from counting as more moves than it is.
        const SLACK: f64 = 1e-6;
        let value = f64::from_bits(state[self.at]);
        let exact = (bound - value) / self.stride;
        let is_whole = [value, bound, self.stride].iter().all(|number| number.fract() == 0.0);
        if self.is_strict && is_whole { exact.floor() + 1.0 } else { (exact - SLACK).ceil() }.max(1.0)
    }
}
