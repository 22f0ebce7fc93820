//! Checks what is left of a plan against the agent as it is now.

use smallvec::SmallVec;

use super::domain::Domain;
use super::imagine::{ASSUMED_DRAW, settle};
use super::{MethodPart, PlanStep, StepKind};
use crate::base::memory::Column;
use crate::base::value::{Agent, Value};
use crate::expr::{Env, Formula};

impl Domain {
    /// The conditions that must hold when the plan comes to the step, or `None` if the domain has no such step.
    fn conditions(&self, step: PlanStep) -> Option<[Option<&Formula>; 2]> {
        let task = self.tasks.get(step.task)?;
        match step.kind {
            StepKind::Run => Some([task.pre.as_ref().filter(|_| !task.is_compound()), None]),
            StepKind::Open { method } => Some([task.pre.as_ref(), task.methods.get(method as usize)?.pre.as_ref()]),
            StepKind::Reached { method, part } => match task.methods.get(method as usize)?.parts.get(part as usize)? {
                MethodPart::Achieve(condition) => Some([Some(condition), None]),
                MethodPart::Task(_) => None,
            },
        }
    }

    /// The first step whose conditions would not hold even if those before it had their effects.
    pub fn first_broken<'a>(&self, steps: &'a [PlanStep], live: &mut impl Env) -> Option<&'a PlanStep> {
        let mut future = PredictedEnv { live, written: SmallVec::new() };
        let mut works = |step: PlanStep| {
            let Some(conditions) = self.conditions(step) else { return false };
            // Nothing comes after the goal, so its own effects do not matter.
            let has_effects = step.kind == StepKind::Run && step.task < self.first_goal;
            conditions.into_iter().flatten().all(|condition| condition.expr.truth(&mut future))
                && (!has_effects || future.run(self, step.task))
        };
        steps.iter().find(|step| !works(**step))
    }
}

/// The agent as it would be after some steps.
struct PredictedEnv<'a, E> {
    live: &'a mut E,
    written: SmallVec<[(Column, Value); 8]>,
}

impl<E: Env> PredictedEnv<'_, E> {
    fn run(&mut self, domain: &Domain, task: usize) -> bool {
        for (effect, compiled) in domain.tasks[task].effects.iter().zip(&domain.rules[task].effects) {
            let variable = &domain.variables[compiled.variable];
            let Some(value) = settle(variable, effect.value.value(self)) else { return false };
            match self.written.iter_mut().find(|written| written.0 == variable.column) {
                Some(written) => written.1 = value,
                None => self.written.push((variable.column, value)),
            }
        }
        true
    }
}

impl<E: Env> Env for PredictedEnv<'_, E> {
    fn own(&self, column: Column) -> Value {
        let written = self.written.iter().find(|written| written.0 == column);
        written.map_or_else(|| self.live.own(column), |written| written.1.clone())
    }

    fn config(&self, index: usize) -> Value {
        self.live.config(index)
    }

    fn shared(&self, index: usize) -> Value {
        self.live.shared(index)
    }

    fn now(&self) -> f64 {
        self.live.now()
    }

    fn me(&self) -> Option<Agent> {
        self.live.me()
    }

    fn other(&mut self, agent: Agent, key: &str) -> Value {
        self.live.other(agent, key)
    }

    fn is_alive(&self, agent: Agent) -> bool {
        self.live.is_alive(agent)
    }

    fn draw(&mut self) -> f64 {
        ASSUMED_DRAW
    }

    fn fault(&mut self, message: String) {
        self.live.fault(message);
    }
}
