//! Why a goal has no plan, for people.

use super::bits::{absorb, has};
use super::chain::Chain;
use super::domain::{CompiledPart, Domain};
use crate::expr::{Env, Formula, Op};

/// What a search ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// No task makes the fact true. `needed_by` is `None` for a fact of the chain's own condition.
    Unprovided {
        fact: usize,
        needed_by: Option<usize>,
    },
    /// The task would make the fact true, but may not be used.
    ProviderClosed {
        fact: usize,
        task: usize,
    },
    /// All the ways to the fact need one another.
    Circular {
        fact: usize,
    },
    /// A method names a task that may not be used.
    Closed {
        task: usize,
    },
    /// A method names a task whose `pre` is false by then.
    Unmet {
        fact: usize,
        task: usize,
    },
    NoMethod {
        task: usize,
    },
}

impl Obstacle {
    /// Traces a wanted fact that is out of reach back to its cause.
    pub(super) fn in_chain(chain: &Chain, reachable: &[u64]) -> Option<Self> {
        let (mut seen, mut lacking) = (reachable.to_vec(), Vec::new());
        absorb(&mut seen, &chain.wanted, |bit| lacking.push((bit, None)));
        let mut unprovided = None;
        let mut next = 0;
        while let Some(&(bit, needed_by)) = lacking.get(next) {
            next += 1;
            let fact = chain.facts[bit];
            if chain.providers[bit].is_empty() {
                unprovided.get_or_insert(Self::Unprovided { fact, needed_by });
            }
            for provider in chain.providers[bit].iter().map(|&index| &chain.moves[index]) {
                if (0..chain.facts.len()).all(|bit| !has(&provider.needs, bit) || has(reachable, bit)) {
                    return Some(Self::ProviderClosed { fact, task: provider.task });
                }
                absorb(&mut seen, &provider.needs, |bit| lacking.push((bit, Some(provider.task))));
            }
        }
        unprovided.or(lacking.first().map(|&(bit, _)| Self::Circular { fact: chain.facts[bit] }))
    }

    /// The task that the plan could not use, if that is the trouble.
    pub fn closed_task(self) -> Option<usize> {
        if let Self::ProviderClosed { task, .. } | Self::Closed { task } = self { Some(task) } else { None }
    }

    pub fn describe(self, domain: &Domain, name: impl Fn(usize) -> String, live: &mut impl Env) -> String {
        let mut shown = |fact: usize| quote(&domain.facts[fact].source, live);
        match self {
            Self::Unprovided { fact, needed_by: None } => format!("no task provides `{}`", shown(fact)),
            Self::Unprovided { fact, needed_by: Some(task) } => {
                format!("no task provides `{}`, which `{}` needs", shown(fact), name(task))
            }
            Self::ProviderClosed { fact, task } => {
                format!("`{}` would provide `{}` but cannot be used", name(task), shown(fact))
            }
            Self::Circular { fact } => format!("the tasks that lead to `{}` all wait for one another", shown(fact)),
            Self::Closed { task } => format!("`{}` cannot be used", name(task)),
            Self::Unmet { fact, task } => format!("`{}` needs `{}`, which would be false", name(task), shown(fact)),
            Self::NoMethod { task } => format!("no method of `{}` applies", name(task)),
        }
    }
}

/// The fact's text. Of parts that were kept together, the one that is false.
fn quote(fact: &Formula, live: &mut impl Env) -> String {
    let parts = if let Op::All(parts) = &fact.expr.op { &parts[..] } else { &[] };
    let part = parts.iter().find(|part| !part.truth(live)).unwrap_or(&fact.expr);
    fact.text.get(part.span.clone()).filter(|text| !text.is_empty()).unwrap_or(&fact.text).to_owned()
}

impl Domain {
    /// Whether some task can bring the goal's `pre` closer.
    pub fn has_help(&self, goal: usize) -> bool {
        !self.chains[self.goal(goal).chain].moves.is_empty()
    }

    /// The compound tasks and goals that no choice of methods ever takes fully apart.
    pub fn endless(&self) -> Vec<usize> {
        let mut ends: Vec<bool> = self.rules.iter().map(|rule| rule.methods.is_empty()).collect();
        loop {
            let piece_ends = |piece: &CompiledPart| !matches!(*piece, CompiledPart::Task(task) if !ends[task]);
            let (ending, endless): (Vec<usize>, Vec<usize>) = (0..ends.len())
                .filter(|&task| !ends[task])
                .partition(|&task| self.rules[task].methods.iter().any(|way| way.pieces.iter().all(piece_ends)));
            if ending.is_empty() {
                return endless;
            }
            ending.into_iter().for_each(|task| ends[task] = true);
        }
    }
}
