//! Compiles a definition into a flat list of nodes, collecting every mistake on the way.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::inherit::Resolved;
use super::node::{Holds, NamedSlot};
use super::readings::Since;
use super::{Brain, Compiled, Def, DefTable, Entry, Node, NodeId, Reading, Slot, Spec, Traits};
use crate::decide::{self, Contest};
use crate::diagnostic::{Diagnostic, Place, unknown};
use crate::error::{Error, Result};
use crate::memory::{Column, Declaration, Layout};
use crate::space::BodySpec;
use crate::value::{Table, Text, Type, Value};

const MOST_NODES: usize = 20_000;
const DEEPEST: usize = 64;
const LONGEST_NAME: usize = 200;
const MOST_ERRORS: usize = 100;

/// A field of the behaviour at `path` that a tool has changed.
#[derive(Clone)]
pub(crate) struct Patch {
    pub path: Text,
    pub field: Text,
    pub entry: Entry,
}

/// What a chooser makes of a child.
#[derive(Clone, Default)]
pub(crate) struct Role {
    /// The chooser's own fields on the child, which a replacement keeps.
    pub fields: &'static [&'static str],
    /// Without a body it goes on running, where others succeed at once.
    pub stays: bool,
    /// Makes it a state with this name.
    pub state: Option<Text>,
}

/// A node that is being compiled.
struct Frame {
    id: NodeId,
    /// The first slot of its next child.
    base: u32,
    /// One past the last slot that it or a descendant has.
    high: u32,
    concurrent: bool,
    /// The name that it is the replacement for. Inside it, that name means the original again.
    replaces: Option<Text>,
    replacements: Vec<(Text, Entry)>,
    keys: BTreeSet<Text>,
}

#[derive(Default)]
pub(crate) struct Builder {
    pub nodes: Vec<Node>,
    pub layout: Layout,
    pub config: Vec<Declaration>,
    pub shared: Vec<Declaration>,
    pub body: Option<BodySpec>,
    pub listens: BTreeSet<Text>,
    pub contests: Vec<Arc<Contest>>,
    pub traits: Traits,
    pub(super) conditions: Vec<Reading>,
    pub(super) watch_count: usize,
    pub(super) runs: Option<Column>,
    pub(super) sinces: Vec<Since>,
    pub(super) errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    frames: Vec<Frame>,
    slot_count: u32,
    replaced: BTreeSet<Text>,
    patches: Vec<Patch>,
    every: f64,
    look: Table,
    gave_up: bool,
}

/// Checks and compiles the table that was given to `ai.brain`.
pub(crate) fn compile(table: Arc<DefTable>) -> Result<Brain> {
    compile_patched(table, Vec::new())
}

pub(crate) fn compile_patched(table: Arc<DefTable>, patches: Vec<Patch>) -> Result<Brain> {
    build(&table, patches).finish(table)
}

/// What could be built in spite of its mistakes, and those. Such a brain is for looking at, and must never run.
pub(crate) fn compile_leniently(table: Arc<DefTable>) -> (Option<Brain>, Vec<Diagnostic>) {
    let mut builder = build(&table, Vec::new());
    let mistakes = std::mem::take(&mut builder.errors);
    let is_built = !builder.gave_up && !builder.nodes.is_empty();
    (is_built.then(|| builder.finish(table).ok()).flatten(), mistakes)
}

fn build(table: &Arc<DefTable>, patches: Vec<Patch>) -> Builder {
    let mut builder = Builder { patches: patches.clone(), ..Builder::default() };
    builder.root(table);
    if !builder.errors.is_empty() {
        // An expression may use a key that only a later behaviour declares, so go again with all of them known.
        let Builder { layout, config, shared, .. } = builder;
        builder = Builder { patches, config, shared, ..Builder::default() };
        for key in layout.keys {
            builder.add_column(key.declared, false);
        }
        builder.root(table);
    }
    builder
}

impl Builder {
    pub fn error(&mut self, place: Option<Place>, message: impl Into<String>) {
        let error = Diagnostic::error(message, place.or_else(|| self.open_nodes().find_map(|node| node.place.clone())));
        if !self.gave_up && !self.errors.contains(&error) {
            self.errors.push(error);
            self.gave_up = self.errors.len() >= MOST_ERRORS;
        }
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
        self.frames.last().map_or(super::ROOT, |frame| frame.id)
    }

    pub fn node(&mut self) -> &mut Node {
        let id = self.id();
        &mut self.nodes[id.index()]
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
        self.node().slots.iter_mut().filter(|named| *named.name == *name).for_each(|named| named.holds = holds);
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
        role: &Role,
        mut read: impl FnMut(&mut Self, &mut Spec) -> T,
    ) -> Vec<(NodeId, T)> {
        let items = spec.items();
        if items.is_empty() {
            self.error(spec.place(), format!("{} has no children to choose from", spec.title()));
        }
        items.iter().filter_map(|item| self.child(item, role, &mut read)).collect()
    }

    pub fn plain_children(&mut self, spec: &mut Spec) -> Vec<NodeId> {
        self.children(spec, &Role::default(), |_, _| ()).into_iter().map(|(id, ())| id).collect()
    }

    pub fn plain_child(&mut self, entry: &Entry) -> Option<NodeId> {
        self.child(entry, &Role::default(), |_, _| ()).map(|(id, ())| id)
    }

    /// Compiles a child of the current behaviour. `read` takes the chooser's own fields from it, in the child's scope.
    pub fn child<T>(
        &mut self,
        entry: &Entry,
        role: &Role,
        read: impl FnOnce(&mut Self, &mut Spec) -> T,
    ) -> Option<(NodeId, T)> {
        let (mut spec, handlers) = self.open(entry, role)?;
        let id = self.id();
        self.declarations(&mut spec);
        if id == super::ROOT {
            self.brain_fields(&mut spec);
        }
        self.life_cycle(&mut spec, &handlers, role);
        self.node().body = decide::compile_body(self, &mut spec, role);
        let extra = read(self, &mut spec);
        self.close(spec);
        self.node().end = self.nodes.len();
        self.node().summarise();
        if let (Some(done), Some(parent)) = (self.frames.pop(), self.frames.last_mut()) {
            parent.high = parent.high.max(done.high);
            if parent.concurrent {
                parent.base = parent.high;
            }
        }
        Some((id, extra))
    }

    /// Adds the node and makes it the current one.
    fn open(&mut self, entry: &Entry, role: &Role) -> Option<(Spec, Vec<Entry>)> {
        if self.nodes.len() >= MOST_NODES || self.frames.len() >= DEEPEST {
            let message = format!("a brain has at most {MOST_NODES} behaviours, nested at most {DEEPEST} deep");
            self.give_up(entry.place.clone(), message);
        }
        if self.gave_up {
            return None;
        }
        let mut resolved = self.resolve(entry, self.frames.is_empty())?;
        let name = role.state.clone().or_else(|| self.as_text(resolved.table.get("name")?, "`name`"));
        let replaces = name.clone().filter(|name| self.replace(name, &mut resolved, role));
        let Resolved { mut table, handlers } = resolved;
        let kind = decide::kind_named(table.kind.as_deref()).or_else(|| self.mismatch(entry, "this", "a behaviour"))?;
        let (key, path) = self.key_and_path(name.as_ref(), kind, &table.place);
        for patch in self.patches.iter().filter(|patch| patch.path == path) {
            table.set(&patch.field, patch.entry.clone());
        }

        let (id, parent) = (NodeId::new(self.nodes.len()), self.frames.last().map(|frame| frame.id));
        if parent.is_some() {
            self.node().children.push(id);
        }
        let mut spec = Spec::new(Arc::new(table));
        spec.get("name");
        spec.get("extends");
        spec.get("on");
        let node = Node::new(kind, name, key, path, parent);
        self.nodes.push(Node { table: spec.table.clone(), place: spec.place(), ..node });
        let base = self.frames.last().map_or(0, |frame| frame.base);
        let (replacements, keys) = (self.map(&mut spec, "replace"), BTreeSet::new());
        self.frames.push(Frame { id, base, high: base, concurrent: false, replaces, replacements, keys });
        Some((spec, handlers))
    }

    /// Swaps in the outermost replacement for this name, if there is one.
    fn replace(&mut self, name: &Text, resolved: &mut Resolved, role: &Role) -> bool {
        if self.frames.iter().any(|frame| frame.replaces.as_ref() == Some(name)) {
            return false;
        }
        let offered = self.frames.iter().flat_map(|frame| &frame.replacements).find(|(key, _)| key == name);
        let Some((_, entry)) = offered.cloned() else { return false };
        self.replaced.insert(name.clone());
        let Some(mut replacement) = self.resolve(&entry, false) else { return false };
        for (field, kept) in resolved.table.fields.iter().filter(|(field, _)| role.fields.contains(&&**field)) {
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

    fn life_cycle(&mut self, spec: &mut Spec, handlers: &[Entry], role: &Role) {
        if role.state.is_some() {
            for field in ["start", "when", "cooldown", "timeout"] {
                if let Some(entry) = spec.table.get(field) {
                    self.error(
                        entry.place.clone(),
                        format!("a state has no `{field}`: use a transition, or put it on its `run`"),
                    );
                }
            }
            self.node().outcome = Some(self.add_slot("outcome", false));
        }
        self.node().start = self.condition(spec, "start");
        self.node().when = self.condition(spec, "when");
        self.node().done = self.condition(spec, "done");
        self.node().cooldown =
            self.amount(spec, "cooldown").map(|time| (time, self.hidden("cooldown", f64::NEG_INFINITY)));
        self.node().timeout = self.amount(spec, "timeout").map(|time| (time, self.add_slot("timeout", false)));
        self.node().claim = self.key(spec, "claim", Type::Agent).map(|(_, key)| (key, self.add_slot("claim", false)));
        self.slot_holds("timeout", Holds::Time);
        self.slot_holds("claim", Holds::Agent);
        self.traits.social |= self.node().claim.is_some();
        self.node().commit = self.flag(spec, "commit");
        self.node().on_enter = self.function(spec, "on_enter");
        self.node().on_exit = self.function(spec, "on_exit");
        self.node().on_update = self.function(spec, "on_update");
        for table in handlers {
            for (message, entry) in self.as_map(table, "`on`") {
                let handler = self.as_function(&entry, &format!("the handler of `{message}`"));
                self.listens.insert(message.clone());
                self.node().handlers.extend(handler.map(|handler| (message, handler)));
            }
        }
    }

    fn brain_fields(&mut self, spec: &mut Spec) {
        if spec.table.get("name").is_none() {
            self.error(spec.place(), "a brain needs a `name`, by which saves and reloads know it");
        }
        if spec.table.kind.is_some() {
            self.error(spec.place(), format!("a brain is a plain table: put {} under `run`", spec.title()));
        }
        self.every = self.size(spec, "every", 0.0);
        let look = spec.get("look").filter(|look| self.as_table(look, "`look`").is_some());
        if let Some(Value::Table(look)) = look.and_then(|look| self.as_value(&look)) {
            self.look = look;
        }
        self.body = BodySpec::compile(self, spec);
    }

    fn root(&mut self, table: &Arc<DefTable>) {
        let entry = Entry { value: Def::Table(table.clone()), place: table.place.clone() };
        self.child(&entry, &Role { stays: true, ..Role::default() }, |_, _| ());
        self.resolve_sinces();
        // An inherited replacement may have lost its behaviour to a new `run`, which is no mistake.
        if let Some(Def::Table(own)) = table.get("replace").map(|entry| &entry.value) {
            for (name, entry) in &own.fields {
                if !self.replaced.contains(name) {
                    let names = self.nodes.iter().skip(1).filter_map(|node| node.name.as_deref());
                    self.error(entry.place.clone(), unknown("behaviour to replace", name, names));
                }
            }
        }
    }

    fn finish(mut self, table: Arc<DefTable>) -> Result<Brain> {
        if !self.errors.is_empty() {
            self.errors.sort_by_key(|error| error.place().map(|place| (place.file().to_owned(), place.line())));
            return Err(Error::script(self.errors));
        }
        // Stamps were added after their nodes were finished.
        self.nodes.iter_mut().for_each(Node::summarise);
        if !self.traits.social && !self.traits.polls {
            for index in 1..self.nodes.len() {
                let node = &self.nodes[index];
                let parent_is_steady = node.parent.is_some_and(|parent| self.nodes[parent.index()].body.is_steady());
                self.nodes[index].is_steady = parent_is_steady && node.body.is_steady() && !node.commit;
            }
        }
        let bit_words = self.nodes.len().div_ceil(64);
        let mut commits = Vec::new();
        for (index, _) in self.nodes.iter().enumerate().filter(|(_, node)| node.commit) {
            commits.resize(bit_words, 0);
            commits[index / 64] |= 1 << (index % 64);
        }
        let compiled = Compiled {
            name: self.nodes[0].name.clone().unwrap_or_default(),
            table,
            patches: self.patches,
            nodes: self.nodes,
            layout: self.layout,
            config: self.config,
            shared: self.shared,
            look: self.look,
            body: self.body,
            every: self.every,
            listens: self.listens,
            conditions: self.conditions,
            contests: self.contests,
            watch_count: self.watch_count,
            slot_count: self.slot_count as usize,
            stride: self.slot_count as usize + bit_words,
            commits,
            runs: self.runs,
            traits: self.traits,
            warnings: self.warnings,
        };
        Ok(Brain { compiled: Arc::new(compiled), keep_alive: None })
    }
}
