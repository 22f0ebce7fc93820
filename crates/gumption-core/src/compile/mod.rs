//! Checks a definition and compiles it to a flat list of nodes, collecting every mistake on the way.

mod claims;
mod common;
mod curve;
mod declare;
mod fields;
mod history;
mod inherit;
pub mod look;
mod nodes;
mod readings;
pub mod schema;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use common::{BACKOFF, BEHAVIOUR, CHILD};
pub(crate) use curve::KINDS as CURVES;
pub(crate) use declare::KINDS as DECLARATION_KINDS;
pub use fields::Spec;
pub use schema::Form;
use schema::{Grammar, TableSchema};

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::error::{Error, Result};
use crate::base::memory::{Column, Declarations, Layout};
use crate::base::value::{Text, Type};
use crate::expr::{Expr, Question};
use crate::runtime::brain::{
    BodySpec, Brain, Compiled, DefTable, Entry, Holds, Node, NodeId, OfferedSlots, Patch, Reading, Reservation, Traits,
};
use crate::runtime::update::{Function, NodeLogic, Watcher};
use history::HistoryQuestion;

/// What a chooser makes of a child.
#[derive(Clone, Default)]
pub struct NodeRole {
    /// The chooser's own fields on the child, which a replacement keeps.
    pub schema: Option<&'static TableSchema>,
    /// Without a body it goes on running, where others succeed at once.
    pub stays: bool,
    /// Its chooser passes over it when it fails, so it may have a `backoff`.
    pub backs_off: bool,
    /// Makes it a state with this name.
    pub state: Option<Text>,
    /// Its name, unless it has one of its own.
    pub name: Option<Text>,
    /// Tells it from its siblings, in place of its name or position.
    pub key: Option<Text>,
    /// It is a move whose arguments its script gives it.
    pub is_steered: bool,
}

/// A node that is being compiled.
struct OpenNode {
    id: NodeId,
    /// The first slot of its next child.
    base: u32,
    /// One past the last slot that it or a descendant has.
    high: u32,
    concurrent: bool,
    role: NodeRole,
    /// The name that it is the replacement for. Inside it, that name means the original again.
    replaces: Option<Text>,
    replacements: Vec<(Text, Entry)>,
    keys: BTreeSet<Text>,
}

#[derive(Default)]
pub struct Builder {
    grammar: Grammar,
    pub nodes: Vec<Node>,
    /// One for each node.
    logic: Vec<Box<dyn NodeLogic>>,
    functions: Vec<Function>,
    lowered_bytes: usize,
    pub layout: Layout,
    pub config: Declarations,
    pub shared: Declarations,
    pub body: Option<BodySpec>,
    pub listens: BTreeSet<Text>,
    pub watchers: Vec<Arc<dyn Watcher>>,
    pub traits: Traits,
    conditions: Vec<Reading>,
    watch_count: usize,
    runs: Option<Column>,
    questions: Vec<HistoryQuestion>,
    answer_columns: BTreeMap<(NodeId, String), Column>,
    timed_conditions: Vec<(Reading, Column)>,
    /// The hidden columns whose tables may be in memory too.
    pub hidden_tables: Vec<Column>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    asked_names: Vec<(Question, Text, Option<Place>)>,
    frames: Vec<OpenNode>,
    slot_count: u32,
    replaced: BTreeSet<Text>,
    patches: Vec<Patch>,
    every: f64,
    look: Option<Entry>,
    slots: Vec<Arc<OfferedSlots>>,
    pub reservations: Vec<Reservation>,
    /// What `place` stands for, while the expressions of an `ai.pick` are read.
    pub candidate: Option<Expr>,
    gave_up: bool,
    /// Any mistake leads to a second pass, so this one need not word them, and goes on however many it meets.
    is_first_pass: bool,
}

/// Checks and compiles the table that was given to `ai.brain`.
pub(crate) fn strictly(grammar: Grammar, table: Arc<DefTable>, patches: Vec<Patch>) -> Result<Brain> {
    build(grammar, &table, patches).finish(table)
}

/// What could be built in spite of its mistakes, and those. Such a brain is for looking at, and must never run.
pub(crate) fn leniently(grammar: Grammar, table: Arc<DefTable>) -> (Option<Brain>, Vec<Diagnostic>) {
    let mut builder = build(grammar, &table, Vec::new());
    let mistakes = std::mem::take(&mut builder.errors);
    let is_built = !builder.gave_up && !builder.nodes.is_empty();
    (is_built.then(|| builder.finish(table).ok()).flatten(), mistakes)
}

fn build(grammar: Grammar, table: &Arc<DefTable>, patches: Vec<Patch>) -> Builder {
    let mut builder = Builder { grammar, patches: patches.clone(), is_first_pass: true, ..Builder::default() };
    builder.root(table);
    if !builder.errors.is_empty() {
        // An expression may use a key that only a later behaviour declares, so go again with all of them known.
        let Builder { mut layout, config, shared, .. } = builder;
        layout.sort();
        builder = Builder { grammar, patches, config, shared, ..Builder::default() };
        for key in layout.keys {
            builder.add_column(key.declared, false);
        }
        builder.root(table);
    }
    builder
}

impl Builder {
    fn finish(mut self, table: Arc<DefTable>) -> Result<Brain> {
        if !self.errors.is_empty() {
            self.errors.sort_by_key(|error| error.place().map(|place| (place.file().to_owned(), place.line())));
            return Err(Error::script(self.errors));
        }
        let look = self.look.take().and_then(|look| self.as_value(&look)?.as_table().cloned());
        self.layout.sort();
        // Stamps were added after their nodes were finished.
        self.nodes.iter_mut().for_each(Node::summarise);
        if !self.traits.social && !self.traits.polls {
            for index in 1..self.nodes.len() {
                let node = &self.nodes[index];
                let parent_is_steady = node.parent.is_some_and(|parent| self.logic[parent.index()].is_steady());
                self.nodes[index].is_steady = parent_is_steady && self.logic[index].is_steady() && !node.commit;
            }
        }
        let bit_words = self.nodes.len().div_ceil(64);
        let mut commits = Vec::new();
        for (index, _) in self.nodes.iter().enumerate().filter(|(_, node)| node.commit) {
            commits.resize(bit_words, 0);
            commits[index / 64] |= 1 << (index % 64);
        }
        let data = self.nodes.iter().flat_map(|node| &node.data).map(|(_, field)| field);
        let keys = self.layout.keys.iter().chain(data).map(|field| field.column);
        let table_columns = keys.filter(|column| column.ty == Type::Table).chain(self.hidden_tables).collect();
        let cooldown = |(index, node): (usize, &Node)| Some((NodeId::new(index), node.cooldown.as_ref()?.1));
        let cooldowns: Vec<_> = self.nodes.iter().enumerate().filter_map(cooldown).collect();
        let mut slots = self.nodes.iter().flat_map(|node| &node.slots);
        let has_timers = !cooldowns.is_empty() || slots.any(|named| named.holds == Holds::Time);
        let claimers =
            (0..self.nodes.len()).filter(|index| self.nodes[*index].claim.is_some()).map(NodeId::new).collect();
        let compiled = Compiled {
            table_columns,
            name: self.nodes[0].name.clone().unwrap_or_default(),
            table,
            patches: self.patches,
            nodes: self.nodes,
            logic: self.logic,
            watchers: self.watchers,
            functions: self.functions,
            layout: self.layout,
            config: self.config,
            shared: self.shared,
            look: look.unwrap_or_default(),
            body: self.body,
            every: self.every,
            listens: self.listens,
            conditions: self.conditions,
            watch_count: self.watch_count,
            cooldowns,
            timed_conditions: self.timed_conditions,
            claimers,
            slots: self.slots,
            reservations: self.reservations,
            has_timers,
            slot_count: self.slot_count as usize,
            stride: self.slot_count as usize + bit_words,
            commits,
            runs: self.runs,
            traits: self.traits,
            warnings: self.warnings,
            asked_names: self.asked_names,
        };
        Ok(Brain { compiled: Arc::new(compiled), scripts: None, group: None })
    }
}
