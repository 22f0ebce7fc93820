//! Where two worlds differ.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::parts::{PartKind, StatePart, hash_of, visit_parts};
use crate::base::command::Command;
use crate::base::digest::of_value;
use crate::base::value::{Agent, Table, Value};
use crate::runtime::state::{Snapshot, State};
use crate::world::World;

/// One thing that is not the same in two runs. `Display` gives a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The number of the tick after which it was seen.
    pub tick: u64,
    /// Whose it is, unless it is the world's.
    pub agent: Option<Agent>,
    /// The name of that agent's brain.
    pub brain: Option<Arc<str>>,
    /// What differs, such as ``key `hunger` `` or ``behaviour `fight/chase` ``.
    pub what: String,
    /// What it was in the first run, where that is known and can be shown.
    pub expected: Option<Value>,
    /// What it is in the second.
    pub found: Option<Value>,
    /// Whether nothing before it differs. A recording's checksums cannot tell that among many differences.
    pub is_first: bool,
}

impl World {
    /// The first thing in which this world differs from the snapshot, or `None` if their hashes are the same.
    ///
    /// Agents come before the world, and an agent's keys before its behaviours.
    pub fn difference(&self, expected: &Snapshot) -> Option<Difference> {
        let (expected, found) = (&*expected.state, &self.state);
        if hash_of(expected) == hash_of(found) {
            return None;
        }
        let mut pairs: BTreeMap<u64, [Option<StatePart<'_>>; 2]> = BTreeMap::new();
        for (side, state) in [expected, found].into_iter().enumerate() {
            visit_parts(state, false, |one| pairs.entry(one.id).or_default()[side] = Some(one));
        }
        let differing = pairs.into_values().filter(|[a, b]| a.and_then(|a| a.digest) != b.and_then(|b| b.digest));
        let (one, [before, after]) =
            differing.filter_map(|[a, b]| Some((b.or(a)?, [a, b]))).min_by_key(|(one, _)| one.rank())?;
        let show = |own: Option<StatePart<'_>>, state| own.unwrap_or(StatePart { digest: None, ..one }).show(state);
        let described = one.difference(if after.is_some() { found } else { expected });
        Some(Difference { tick: found.ticks, expected: show(before, expected), found: show(after, found), ..described })
    }

    /// The first waiting command that is not as expected.
    pub(crate) fn difference_in_commands(&self, expected: &[Command]) -> Option<Difference> {
        let found = &self.out.commands;
        let gist = |command: &Command| (command.kind, command.agent, command.name.clone(), of_value(&command.args));
        let mut pairs = (0..expected.len().max(found.len())).map(|at| (expected.get(at), found.get(at)));
        let (before, after) = pairs.find(|(before, after)| before.map(gist) != after.map(gist))?;
        let command = before.or(after)?;
        let show =
            |one: &Command| Table::new().with(&one.name, one.args.clone()).with("kind", one.kind.as_str()).into();
        Some(Difference {
            agent: Some(command.agent),
            brain: self.brain_of(command.agent).ok().map(|brain| brain.name().into()),
            expected: before.map(show),
            found: after.map(show),
            ..Difference::in_world(self.ticks(), &format!("command `{}`", command.name))
        })
    }
}

impl Difference {
    #[doc(hidden)]
    pub fn in_world(tick: u64, what: &str) -> Self {
        Self { tick, agent: None, brain: None, what: what.into(), expected: None, found: None, is_first: true }
    }
}

impl<'a> StatePart<'a> {
    /// Sorts the likelier cause before its effects.
    pub(crate) fn rank(&self) -> impl Ord + use<'a> {
        let part = match self.kind {
            PartKind::Key(field) => (0, &*field.declared.name),
            PartKind::Shared(name) => (1, name),
            PartKind::Config(instance, index) => (2, &*instance.brain.compiled.config[index].name),
            PartKind::Behaviour(brain, id) => (3, &*brain.node(id).path),
            PartKind::Other(name) => (4, name),
        };
        (self.agent.map_or(u32::MAX, Agent::index), part)
    }

    /// Says that this part of `state` is not as expected.
    pub(crate) fn difference(&self, state: &State) -> Difference {
        let what = match self.kind {
            PartKind::Key(field) => format!("key `{}`", field.declared.name),
            PartKind::Shared(name) => format!("key `world.{name}`"),
            PartKind::Config(instance, index) => {
                format!("key `config.{}` of `{}`", instance.brain.compiled.config[index].name, instance.brain.name())
            }
            PartKind::Behaviour(brain, id) if id.index() == 0 => format!("behaviour `{}`", brain.name),
            PartKind::Behaviour(brain, id) => format!("behaviour `{}`", brain.node(id).path),
            PartKind::Other(name) => format!("the {name}"),
        };
        let at = self.agent.and_then(|agent| state.agents.find(agent));
        let brain = at.map(|at| state.populations[at.population].instance.brain.name().into());
        Difference { agent: self.agent, brain, found: self.show(state), ..Difference::in_world(state.ticks, &what) }
    }

    fn show(&self, state: &State) -> Option<Value> {
        match self.kind {
            PartKind::Key(field) => {
                let at = self.digest.and(state.agents.find(self.agent?))?;
                Some(state.block(at).memory.get(field.column, at.lane))
            }
            PartKind::Shared(name) => Some(state.shared.get(state.shared.index(name).ok()?).clone()),
            PartKind::Config(instance, index) => self.digest.map(|_| instance.config[index].clone()),
            PartKind::Behaviour(..) => Some(if self.digest.is_some() { "running" } else { "not running" }.into()),
            PartKind::Other(_) => None,
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 200;
        let show = |value: &Value| match value.to_string() {
            text if text.len() > LONGEST => format!("{} ...", &text[..text.floor_char_boundary(LONGEST)]),
            text => text,
        };
        write!(f, "tick {}, ", self.tick)?;
        if let (Some(agent), Some(brain)) = (self.agent, &self.brain) {
            write!(f, "agent {agent} ({brain}), ")?;
        }
        f.write_str(&self.what)?;
        match (self.expected.as_ref().map(show), self.found.as_ref().map(show)) {
            (Some(expected), Some(found)) if expected != found => write!(f, ": expected {expected}, found {found}"),
            (Some(_), Some(_)) => f.write_str(": its inner state differs"),
            (None, Some(found)) => write!(f, ": it differs, and is {found} here"),
            (Some(expected), None) => write!(f, ": expected {expected}, found nothing"),
            (None, None) => f.write_str(": it differs"),
        }?;
        if self.is_first { Ok(()) } else { f.write_str("; the checksums cannot tell which agent differs first") }
    }
}
