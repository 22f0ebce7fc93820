//! Adds a behaviour and its children to the list of nodes, with their names and slots.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::inherit::Resolved;
use super::schema::Compile;
use super::{BEHAVIOUR, Builder, NodeRole, OpenNode, Spec};
use crate::base::diagnostic::{Diagnostic, Place, unknown};
use crate::base::value::Text;
use crate::runtime::brain::{Def, DefTable, Entry, Holds, NamedSlot, Node, NodeId, ROOT, Slot};
use crate::runtime::update::{Nothing, Tree};

const MOST_NODES: usize = 20_000;
const DEEPEST: usize = 64;
const LONGEST_NAME: usize = 200;
const MOST_ERRORS: usize = 100;

impl Builder {
    pub fn error(&mut self, place: Option<Place>, message: impl Into<String>) {
        let error = Diagnostic::error(message, place.or_else(|| self.open_nodes().find_map(|node| node.place.clone())));
        if !self.gave_up && (self.errors.is_empty() || !self.is_first_pass) && !self.errors.contains(&error) {
            self.errors.push(error);
            self.gave_up = self.errors.len() >= MOST_ERRORS;
        }
    }

    /// Says that a name is unknown. Finding the nearest is slow, so that is left out if nobody will read it.
    pub fn unknown<'a>(&self, what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        if self.gave_up || self.is_first_pass { unknown(what, name, []) } else { unknown(what, name, known) }
    }

    pub fn warn(&mut self, place: Option<Place>, message: impl Into<String>) {
        self.warnings.push(Diagnostic::warning(message, place));
    }

    /// Reports a limit and skips the rest of the definition.
    pub(super) fn give_up(&mut self, place: Option<Place>, message: String) {
        self.error(place, message);
        self.gave_up = true;
    }

    /// The behaviour that is being compiled.
    pub fn id(&self) -> NodeId {
        self.frames.last().map_or(ROOT, |frame| frame.id)
    }

    pub fn node(&mut self) -> &mut Node {
        let id = self.id();
        &mut self.nodes[id.index()]
    }

    /// What its chooser makes of the behaviour that is being compiled.
    pub fn role(&self) -> NodeRole {
        self.frames.last().map(|frame| frame.role.clone()).unwrap_or_default()
    }

    /// The behaviours so far. Those that are still open have no body yet.
    pub fn tree(&self) -> Tree<'_> {
        Tree { nodes: &self.nodes, logic: &self.logic }
    }

    /// The behaviour that is being compiled and each one around it.
    pub fn open_nodes(&self) -> impl Iterator<Item = &Node> {
        self.frames.iter().rev().map(|frame| &self.nodes[frame.id.index()])
    }

    /// A word of state for the current behaviour's body.
    pub fn slot(&mut self, name: &str) -> Slot {
        self.add_slot(name, true)
    }

    /// A word of state that lasts from the current behaviour's entry to its exit, even if its body ends before.
    pub fn lasting_slot(&mut self, name: &str) -> Slot {
        self.add_slot(name, false)
    }

    fn add_slot(&mut self, name: &str, of_body: bool) -> Slot {
        let Some(frame) = self.frames.last_mut() else { return Slot(0) };
        let slot = Slot(frame.high);
        frame.high += 1;
        frame.base = frame.high;
        self.slot_count = self.slot_count.max(frame.high);
        self.node().slots.push(NamedSlot { name: name.into(), slot, of_body, holds: Holds::Plain });
        slot
    }

    /// Says that the current behaviour's slot of this name holds a time or an agent.
    pub fn slot_holds(&mut self, name: &str, holds: Holds) {
        if let Some(named) = self.node().slots.iter_mut().rfind(|named| *named.name == *name) {
            named.holds = holds;
        }
    }

    /// Says that the current behaviour's children may run at the same time, and so cannot share slots.
    pub fn concurrent(&mut self) {
        if let Some(frame) = self.frames.last_mut() {
            frame.concurrent = true;
        }
    }

    /// Compiles the table's list of children, of which there must be at least one.
    pub fn children<T>(
        &mut self,
        spec: &mut Spec,
        role: &NodeRole,
        mut read: impl FnMut(&mut Self, &mut Spec) -> T,
    ) -> Vec<(NodeId, T)> {
        let items = spec.items();
        if items.is_empty() {
            self.error(spec.place(), format!("{} has no children to choose from", spec.title()));
        }
        items.iter().filter_map(|item| self.child(item, role, &mut read)).collect()
    }

    pub fn plain_children(&mut self, spec: &mut Spec) -> Vec<NodeId> {
        self.children(spec, &NodeRole::default(), |_, _| ()).into_iter().map(|(id, ())| id).collect()
    }

    pub fn plain_child(&mut self, entry: &Entry) -> Option<NodeId> {
        self.child(entry, &NodeRole::default(), |_, _| ()).map(|(id, ())| id)
    }

    /// Compiles a child of the current behaviour. `read` takes the chooser's own fields from it, in the child's scope.
    pub fn child<T>(
        &mut self,
        entry: &Entry,
        role: &NodeRole,
        read: impl FnOnce(&mut Self, &mut Spec) -> T,
    ) -> Option<(NodeId, T)> {
        let (compile, mut spec, handlers) = self.open(entry, role)?;
        let id = self.id();
        self.declarations(&mut spec);
        if id == ROOT {
            self.brain_fields(&mut spec);
        }
        self.life_cycle(&mut spec, &handlers, role);
        self.logic[id.index()] = compile(self, &mut spec);
        self.node().waits_for_next_tick = self.logic[id.index()].waits_for_next_tick();
        // The `backoff` of a chooser is for its children.
        if role.backs_off && !spec.is_read("backoff") {
            self.node().backoff = self.number(&mut spec, "backoff", 0.0..=f64::MAX);
        }
        let extra = read(self, &mut spec);
        self.close(spec);
        self.node().end = self.nodes.len();
        self.node().summarise();
        let runs_script_first = self.node().on_enter.is_some() || self.node().on_update.is_some();
        let leading = self.logic[id.index()].leading_move(self.tree(), id);
        self.node().leading_move = leading.filter(|leading| !(leading.reads_memory && runs_script_first));
        if let (Some(done), Some(parent)) = (self.frames.pop(), self.frames.last_mut()) {
            parent.high = parent.high.max(done.high);
            if parent.concurrent {
                parent.base = parent.high;
            }
        }
        Some((id, extra))
    }

    /// Adds the node and makes it the current one.
    fn open(&mut self, entry: &Entry, role: &NodeRole) -> Option<(Compile, Spec, Vec<Entry>)> {
        if self.nodes.len() >= MOST_NODES || self.frames.len() >= DEEPEST {
            let message = format!("a brain has at most {MOST_NODES} behaviours, nested at most {DEEPEST} deep");
            self.give_up(entry.place.clone(), message);
        }
        if self.gave_up {
            return None;
        }
        let mut resolved = self.resolve(entry, self.frames.is_empty())?;
        let name =
            role.state.clone().or_else(|| self.as_text(resolved.table.get("name")?, "`name`")).or(role.name.clone());
        let replaces = name.clone().filter(|name| self.replace(name, &mut resolved, role));
        let Resolved { mut table, handlers } = resolved;
        let kind = self.grammar.kind(table.kind.as_deref()).and_then(|kind| Some((kind, kind.compile?)));
        let (kind, compile) = kind.or_else(|| self.mismatch(entry, "this", "a behaviour"))?;
        let (key, path) = self.key_and_path(role.key.as_ref().or(name.as_ref()), kind.name, &table.place);
        for patch in self.patches.iter().filter(|patch| patch.path == path) {
            table.set(&patch.field, patch.entry.clone());
        }

        let (id, parent) = (NodeId::new(self.nodes.len()), self.frames.last().map(|frame| frame.id));
        if parent.is_some() {
            self.node().children.push(id);
        }
        let mut spec = Spec::of(Arc::new(table), &BEHAVIOUR);
        spec.schemas
            .extend([role.schema, self.grammar.brain.filter(|_| id == ROOT), Some(&kind.schema)].into_iter().flatten());
        spec.get("name");
        spec.get("extends");
        spec.get("on");
        let node = Node::new(kind.name, name, key, path, parent);
        self.nodes.push(Node {
            table: spec.table.clone(),
            place: spec.place(),
            written: Some(entry.value.clone()),
            ..node
        });
        self.logic.push(Nothing::after_mistake());
        let base = self.frames.last().map_or(0, |frame| frame.base);
        let (replacements, keys) = (self.map(&mut spec, "replace"), BTreeSet::new());
        self.frames.push(OpenNode {
            id,
            base,
            high: base,
            concurrent: false,
            role: role.clone(),
            replaces,
            replacements,
            keys,
        });
        Some((compile, spec, handlers))
    }

    /// Swaps in the outermost replacement for this name, if there is one.
    fn replace(&mut self, name: &Text, resolved: &mut Resolved, role: &NodeRole) -> bool {
        if self.frames.iter().any(|frame| frame.replaces.as_ref() == Some(name)) {
            return false;
        }
        let offered = self.frames.iter().find_map(|OpenNode { replacements, .. }| {
            replacements.binary_search_by(|(key, _)| key.cmp(name)).ok().map(|at| &replacements[at])
        });
        let Some((_, entry)) = offered.cloned() else { return false };
        self.replaced.insert(name.clone());
        let Some(mut replacement) = self.resolve(&entry, false) else { return false };
        for (field, kept) in
            resolved.table.fields.iter().filter(|(field, _)| role.schema.is_some_and(|own| own.field(field).is_some()))
        {
            if replacement.table.get(field).is_none() {
                replacement.table.set(field, kept.clone());
            }
        }
        *resolved = replacement;
        true
    }

    fn key_and_path(&mut self, name: Option<&Text>, kind: &str, place: &Option<Place>) -> (Text, Text) {
        if name.is_some_and(|name| name.is_empty() || name.len() > LONGEST_NAME) {
            self.give_up(place.clone(), format!("a name has 1 to {LONGEST_NAME} bytes"));
        }
        let Some(frame) = self.frames.last_mut() else { return ("".into(), "".into()) };
        let parent = &self.nodes[frame.id.index()];
        let key = name.cloned().unwrap_or_else(|| format!("{kind}#{}", parent.children.len() + 1).into());
        let step = key.replace('%', "%25").replace('/', "%2F");
        let path = if parent.path.is_empty() { step } else { format!("{}/{step}", parent.path) };
        if !frame.keys.insert(key.clone()) {
            self.error(place.clone(), format!("two siblings are named `{key}`; names must differ among siblings"));
        }
        (key, path.into())
    }

    pub(super) fn root(&mut self, table: &Arc<DefTable>) {
        let entry = Entry { value: Def::Table(table.clone()), place: table.place.clone() };
        self.child(&entry, &NodeRole { stays: true, ..NodeRole::default() }, |_, _| ());
        self.resolve_questions();
        if let Some(look) = self.look.clone() {
            self.check_look(&look, table.get("look").is_none());
        }
        // An inherited replacement may have lost its behaviour to a new `run`, which is no mistake.
        if let Some(Def::Table(own)) = table.get("replace").map(|entry| &entry.value) {
            for (name, entry) in &own.fields {
                if !self.replaced.contains(name) {
                    let names = self.nodes.iter().skip(1).filter_map(|node| node.name.as_deref());
                    self.error(entry.place.clone(), self.unknown("behaviour to replace", name, names));
                }
            }
        }
    }
}
