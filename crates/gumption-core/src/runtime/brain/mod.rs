//! Brains as plain data: definitions, and the flat lists of nodes that they are compiled to.

mod body;
mod claim;
mod definition;
mod node;
mod pending_command;
mod program;
mod reading;
mod script_state;
mod tags;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

pub use body::BodyParameter;
pub use body::Hearing;
pub use body::Recall;
pub use body::Senses;
pub use body::Sight;
pub use body::{BodySpec, DiscSpec, Influence, Links};
pub use claim::{Claim, ClaimEnd, KeySource, OfferedSlots, Reservation, SlotClaim};
pub use definition::Def;
pub use definition::DefTable;
pub use definition::Entry;
pub use definition::Patch;
pub use node::Holds;
pub use node::LeadingMove;
pub use node::NamedSlot;
pub use node::Node;
pub use node::NodeId;
pub(crate) use node::ROOT;
pub use node::RestartOn;
pub use node::Slot;
pub use pending_command::PendingCommand;
pub use program::{Code, LocalName, Program, ScriptFrame, WaitKind, WaitSite};
pub use reading::Reading;
pub use reading::Watch;
pub use script_state::{Load, ScriptState};
pub use tags::{TagSet, Tags};

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::error::{Error, Result};
use crate::base::memory::{Column, Declarations, Key, KeyType, Layout};
use crate::base::value::{Table, Text, Type};
use crate::expr::Question;
use crate::runtime::update::{Function, NodeLogic, Watcher};

/// A compiled brain, which any number of agents and worlds can share. Cloning one is cheap.
#[derive(Clone)]
pub struct Brain {
    #[doc(hidden)]
    pub compiled: Arc<Compiled>,
    /// The script state that the brain's functions live in. That state's own copies have none, or it could never be freed.
    #[doc(hidden)]
    pub scripts: Option<Arc<dyn ScriptState>>,
    /// Tells that state that the brain is still held, where it could otherwise free it.
    #[doc(hidden)]
    pub group: Option<Arc<()>>,
}

pub struct Compiled {
    pub name: Text,
    /// As written, for `extends` and for compiling again with other patches.
    pub table: Arc<DefTable>,
    pub patches: Vec<Patch>,
    /// Depth first, so that a behaviour's descendants directly follow it.
    pub nodes: Vec<Node>,
    /// What each node does.
    pub logic: Vec<Box<dyn NodeLogic>>,
    pub watchers: Vec<Arc<dyn Watcher>>,
    /// The functions that stand in place of expressions.
    pub functions: Vec<Function>,
    pub layout: Layout,
    /// The keys of `memory` and `data` that hold tables, and the columns in which scripts keep theirs.
    pub table_columns: Vec<Column>,
    pub config: Declarations,
    pub shared: Declarations,
    pub look: Table,
    pub body: Option<BodySpec>,
    /// Seconds between updates, or 0 for every tick.
    pub every: f64,
    /// The messages that a handler, a transition or a wait names.
    pub listens: BTreeSet<Text>,
    /// The conditions that sleeping agents can watch.
    pub conditions: Vec<Reading>,
    pub watch_count: usize,
    /// Each behaviour with a cooldown, and the column that holds when that is over.
    pub cooldowns: Vec<(NodeId, Column)>,
    /// The condition of each `held_for`, and the column that holds since when it has held.
    pub timed_conditions: Vec<(Reading, Column)>,
    /// The behaviours with a claim.
    pub claimers: Vec<NodeId>,
    pub slots: Vec<Arc<OfferedSlots>>,
    pub reservations: Vec<Reservation>,
    /// The names of slots and influences that it asks other agents for.
    pub asked_names: Vec<(Question, Text, Option<Place>)>,
    /// Some behaviour has a cooldown, or a slot for a time.
    pub has_timers: bool,
    /// An agent's running state is `slot_count` words of slots and then one bit a node, `stride` words in all.
    pub slot_count: usize,
    pub stride: usize,
    /// One bit for each node with `commit`, or empty if there is none.
    pub commits: Vec<u64>,
    /// How many options and plan steps have succeeded, if `runs_since` asks.
    pub runs: Option<Column>,
    pub traits: Traits,
    pub warnings: Vec<Diagnostic>,
}

/// What a brain does that bears on when and where its agents can be updated.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// It calls scripts, reads other agents or writes what they can see, so its agents go one by one.
    pub social: bool,
    /// A watched expression reads `world`.
    pub watches_shared: bool,
    /// A watched expression reads the clock.
    pub watches_clock: bool,
    /// Some condition or bid cannot be watched.
    pub polls: bool,
    pub plans: bool,
    /// A script waits for a message whose name it computes.
    pub hears_all: bool,
}

impl Compiled {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    /// The node and then each one above it.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |id| self.node(*id).parent)
    }

    pub fn claims(&self) -> impl Iterator<Item = (NodeId, &Claim)> {
        self.claimers.iter().filter_map(|id| Some((*id, self.node(*id).claim.as_deref()?)))
    }

    /// Whether the node is `outer` or is inside it.
    #[inline]
    pub fn is_within(&self, id: NodeId, outer: NodeId) -> bool {
        (outer.index()..self.node(outer).end).contains(&id.index())
    }

    /// The behaviours with this name or path, outermost first.
    pub fn named(&self, name: &str) -> Result<Vec<NodeId>> {
        let matches = |id: &NodeId| self.node(*id).name.as_deref() == Some(name) || &*self.node(*id).path == name;
        let mut found: Vec<NodeId> = self.ids().filter(matches).collect();
        // The brain's own name counts only if no behaviour has it.
        found.sort_by_key(|id| (*id == ROOT, self.lineage(*id).count()));
        if found.is_empty() {
            return Err(Error::unknown("behaviour", name, self.nodes.iter().filter_map(|node| node.name.as_deref())));
        }
        Ok(found)
    }
}

impl Brain {
    /// The brain's `name`.
    pub fn name(&self) -> &str {
        &self.compiled.name
    }

    /// Where it is defined.
    pub fn place(&self) -> Option<&Place> {
        self.compiled.table.place.as_ref()
    }

    /// A typed key into its agents' memory.
    pub fn key<T: KeyType>(&self, name: &str) -> Result<Key<T>> {
        Key::new(&self.compiled.layout, name)
    }

    /// The name and type of each key of its memory, sorted by name.
    pub fn keys(&self) -> impl Iterator<Item = (&str, Type)> {
        self.compiled.layout.keys.iter().map(|key| (&*key.declared.name, key.column.ty))
    }

    /// Its `look` table, which tells a viewer how to draw its agents.
    pub fn look(&self) -> &Table {
        &self.compiled.look
    }
}

/// Two brains are equal when they come from the same call of `ai.brain`.
impl PartialEq for Brain {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.compiled, &other.compiled)
    }
}

impl Eq for Brain {}

impl fmt::Debug for Brain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Brain({:?})", self.name())
    }
}
