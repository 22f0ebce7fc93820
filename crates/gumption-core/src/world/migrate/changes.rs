//! What a reload or a load kept, and what it restarted.

use std::fmt;
use std::sync::Arc;

/// What a reload or a load did. `Display` gives a few lines for the user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// One entry for each brain that was matched with new code.
    pub brains: Vec<BrainChanges>,
    /// The `world` keys whose values were lost, because they are gone or have another type.
    pub dropped_shared: Vec<Arc<str>>,
    /// A scene's `grid` was edited, and has taken the place of the world's.
    pub replaced_grid: bool,
}

/// What became of the agents of one brain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrainChanges {
    /// The brain's name.
    pub name: Arc<str>,
    /// How many agents it has.
    pub agents: usize,
    /// How many of them go on exactly where they were.
    pub kept: usize,
    /// Where the others start afresh.
    pub restarts: Vec<Restart>,
    /// The keys of `memory` that begin with their default.
    pub added_keys: Vec<Arc<str>>,
    /// The keys of `memory` whose values were lost. One that changed its type is in both lists.
    pub dropped_keys: Vec<Arc<str>>,
    /// The `config` keys whose value from the game was lost, because the script's default changed.
    pub reset_config: Vec<Arc<str>>,
}

/// A behaviour that was running and could not go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restart {
    /// Its path in the old brain.
    pub path: Arc<str>,
    /// Why, in words that may change between releases.
    pub cause: String,
    /// How many agents were running it.
    pub agents: usize,
}

impl Changes {
    /// Whether nothing was restarted and no value was lost.
    pub fn kept_everything(&self) -> bool {
        !self.replaced_grid && self.dropped_shared.is_empty() && self.brains.iter().all(BrainChanges::kept_everything)
    }
}

impl BrainChanges {
    fn kept_everything(&self) -> bool {
        self.restarts.is_empty() && self.dropped_keys.is_empty() && self.reset_config.is_empty()
    }
}

fn agents(count: usize) -> String {
    if count == 1 { "1 agent".into() } else { format!("{count} agents") }
}

fn list(f: &mut fmt::Formatter<'_>, lead: &str, names: &[Arc<str>]) -> fmt::Result {
    if names.is_empty() { Ok(()) } else { write!(f, "\n  {lead}: `{}`", names.join("`, `")) }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, kept) = self.brains.iter().fold((0, 0), |(all, kept), brain| (all + brain.agents, kept + brain.kept));
        write!(f, "kept {kept} of {} in place", agents(all))?;
        for brain in &self.brains {
            let name = &brain.name;
            for Restart { path, cause, agents: count } in &brain.restarts {
                write!(f, "\n  {name}: {} restarted from `{path}`: {cause}", agents(*count))?;
            }
            list(f, &format!("{name}: new keys"), &brain.added_keys)?;
            list(f, &format!("{name}: dropped keys"), &brain.dropped_keys)?;
            list(f, &format!("{name}: config back at its default"), &brain.reset_config)?;
        }
        if self.replaced_grid {
            f.write_str("\n  the grid was edited, and is as the scene gives it")?;
        }
        list(f, "dropped `world` keys", &self.dropped_shared)
    }
}
