//! What an agent is doing, and why it is not doing something else.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use crate::base::diagnostic::Place;
use crate::base::error::{Error, Result};
use crate::base::simd::has_lane;
use crate::base::value::Agent;
use crate::runtime::brain::{NodeId, ROOT};
use crate::runtime::update::{AgentContext, Because};
use crate::world::World;

/// Why a behaviour runs or does not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Why {
    /// Whether it is running.
    pub running: bool,
    /// The explanation with the values in it, in words that may change between releases.
    pub text: String,
    /// The line that the explanation is about.
    pub place: Option<Place>,
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.place.as_ref().map_or(Ok(()), |place| write!(f, " ({place})"))
    }
}

impl World {
    /// The names of the agent's running behaviours below the brain, depth first. Unnamed ones are left out.
    pub fn active(&self, agent: Agent) -> Result<Vec<Arc<str>>> {
        let at = self.state.locate(agent)?;
        let brain = self.state.populations[at.population].compiled();
        Ok(self.state.block(at).running(brain, at.lane).skip(1).filter_map(|id| brain.node(id).name.clone()).collect())
    }

    /// The steps that are left of the plans of the agent's running planners, the running one first.
    pub fn plan(&mut self, agent: Agent) -> Result<Vec<Arc<str>>> {
        self.probe(agent, |cx| {
            let (brain, running): (_, Vec<_>) = (cx.brain, cx.running().collect());
            let steps = running.into_iter().filter_map(|id| cx.logic(id).plan(cx, id)).flatten();
            Ok(steps.map(|step| brain.node(step).label().into()).collect())
        })
    }

    /// The present score of the option or goal with this name or path, without inertia, for its best target.
    pub fn score(&mut self, agent: Agent, name: &str) -> Result<f64> {
        self.probe(agent, |cx| {
            let brain = cx.brain;
            let scored = |id| brain.as_option(id);
            let (picker, index) =
                cx.by_relevance(name)?.into_iter().find_map(scored).ok_or_else(|| {
                    Error::invalid(format!("`{name}` has no score: it is neither an option nor a goal"))
                })?;
            Ok(picker.score(cx, index).map_or(0.0, |(_, score)| score))
        })
    }

    /// Why the behaviour with this name or path is running, or is not.
    pub fn why(&mut self, agent: Agent, name: &str) -> Result<Why> {
        self.probe(agent, |cx| Ok(cx.why(cx.by_relevance(name)?.first().copied().unwrap_or(ROOT))))
    }

    /// An update that only looks. Errors and log lines from the conditions that it evaluates are not the agent's.
    pub(crate) fn probe<R>(
        &mut self,
        agent: Agent,
        look: impl FnOnce(&mut AgentContext<'_>) -> Result<R>,
    ) -> Result<R> {
        let (at, errors) = (self.state.locate(agent)?, self.out.errors.len());
        let (logs, notices) = (self.out.logs.len(), self.out.notices.len());
        let result = self.tick_context().update_agent(at, |cx| {
            cx.is_probe = true;
            look(cx)
        });
        self.out.errors.truncate(errors);
        self.out.logs.truncate(logs);
        self.out.notices.truncate(notices);
        result
    }
}

impl AgentContext<'_> {
    /// The behaviours of this name, those that have most to do with what the agent is doing first.
    fn by_relevance(&self, name: &str) -> Result<Vec<NodeId>> {
        let mut found = self.brain.named(name)?;
        found.sort_by_key(|id| {
            let running_around = self.brain.lineage(*id).filter(|id| self.is_running(*id)).count();
            (*id == ROOT, !self.is_running(*id), Reverse(running_around), self.last_failure(*id).is_none())
        });
        Ok(found)
    }

    pub(crate) fn why(&mut self, id: NodeId) -> Why {
        let running = self.is_running(id);
        let Because { mut text, place } = if running { self.why_running(id) } else { self.why_stopped(id) };
        if let Some(failure) = self.last_failure(id) {
            text = format!("{text}; {}", failure.text);
        }
        Why { running, text, place }
    }

    fn why_stopped(&mut self, id: NodeId) -> Because {
        let (brain, label) = (self.brain, self.label(id));
        let stopped: Vec<_> = brain.lineage(id).take_while(|id| !self.is_running(*id)).collect();
        // A planner fails when no goal has a plan, and then the goal's own trouble says more than the planner's.
        let outermost = stopped.last().copied().filter(|_| self.lacks_plan(id, None).is_none()).unwrap_or(id);
        let Because { text, place } = self.why_not(outermost);
        let mut text = match outermost == id || outermost == ROOT {
            true => format!("`{label}` is not running: {text}"),
            false => format!("`{label}` is inside `{}`, which is not running: {text}", self.label(outermost)),
        };
        // An option's gate is for one target or another, which only its chooser can tell.
        let own_gate = brain.as_option(id).is_none().then(|| self.why_closed(id)).flatten();
        if let Some(closed) = own_gate.filter(|closed| !text.contains(&closed.text)) {
            text = format!("{text}; and `{label}` could not start now: {}", closed.text);
        }
        Because { text, place }
    }

    fn why_running(&mut self, id: NodeId) -> Because {
        let mut because = self.why_it_goes_on(id);
        let inside: Vec<_> = self.running().filter(|inner| self.brain.is_within(*inner, id)).collect();
        for inner in inside {
            let Some(Because { text, place }) = self.logic(inner).awaited(self, inner) else { continue };
            let subject = if inner == id { "it".into() } else { format!("`{}`", self.label(inner)) };
            because = Because { text: format!("{}; {subject} {text}", because.text), place };
        }
        because
    }

    fn why_it_goes_on(&mut self, id: NodeId) -> Because {
        let node = self.brain.node(id);
        match (self.state_result(id), &node.when, &node.done) {
            (Some(won), ..) => {
                self.about(id, &format!("is the current state, and has {}", if won { "succeeded" } else { "failed" }))
            }
            (_, Some(when), _) => self.describe(&format!("`{}` is running: ", node.label()), when),
            (_, _, Some(done)) => self.describe(&format!("`{}` is running until it is done: ", node.label()), done),
            _ => self.about(id, "is running"),
        }
    }

    /// For a behaviour whose parent is running, a goal without a plan, or the brain.
    fn why_not(&mut self, id: NodeId) -> Because {
        let node = self.brain.node(id);
        let otherwise = |text: &str| Because::new(text, &node.place);
        let Some(parent) = node.parent else {
            if has_lane(self.block.fresh, self.lane) {
                return otherwise("the agent has not had its first tick");
            }
            return self.why_closed(id).unwrap_or_else(|| otherwise("the brain begins again at the next update"));
        };
        if self.is_running(parent) && self.state_result(parent).is_some() {
            return self.about(parent, "has run its body, which a state does once per entry");
        }
        let said = self.logic(parent).why_not(self, parent, id);
        said.or_else(|| self.why_ineligible(id, None)).unwrap_or_else(|| {
            otherwise(match self.last_failure(id) {
                Some(_) => "it may be tried again at the next update",
                None => "nothing stands in its way: it has just ended, or its turn comes at the next update",
            })
        })
    }
}
