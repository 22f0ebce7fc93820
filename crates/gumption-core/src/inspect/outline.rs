//! A brain's behaviours, as tools see them.

use std::fmt;

use super::Inspection;
use crate::base::diagnostic::Place;
use crate::base::error::Result;
use crate::base::value::{Agent, Table, Value};
use crate::behaviours::language::GRAMMAR;
use crate::behaviours::script::{BEHAVIOURS_FIELD, SCRIPTS_FIELD, ScriptLeaf};
use crate::runtime::brain::{Brain, Def, DefTable, Node, NodeId, ROOT};
use crate::world::World;

/// Fields that have calls of their own, besides those that hold behaviours.
const STRUCTURAL: [&str; 8] =
    ["replace", "memory", "config", "world", "look", "considerations", BEHAVIOURS_FIELD, SCRIPTS_FIELD];
/// Tables may be shared, so a small definition can unfold to any size.
const MOST_VALUES: usize = 10_000;

/// One behaviour of a [`Brain`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Behaviour<'a> {
    pub(super) brain: &'a Brain,
    pub(super) id: NodeId,
}

impl Brain {
    /// The brain itself as a behaviour, from which all the others hang.
    pub fn outline(&self) -> Behaviour<'_> {
        Behaviour { brain: self, id: ROOT }
    }

    /// Every behaviour, depth first, beginning with the brain itself.
    pub fn behaviours(&self) -> impl ExactSizeIterator<Item = Behaviour<'_>> {
        (0..self.compiled.nodes.len()).map(|index| Behaviour { brain: self, id: NodeId::new(index) })
    }

    /// The behaviour with this [`Behaviour::path`].
    pub fn behaviour(&self, path: &str) -> Option<Behaviour<'_>> {
        self.behaviours().find(|behaviour| behaviour.path() == path)
    }

    /// The `min` and `max` of a key that is a meter. One that is not given is infinite.
    pub fn meter_range(&self, key: &str) -> Option<(f64, f64)> {
        self.compiled.layout.field(key).ok()?.declared.meter.map(|meter| (meter.min, meter.max))
    }
}

impl<'a> Inspection<&'a World> {
    /// The agent's running behaviours, depth first, with the brain and the unnamed ones.
    pub fn running(self, agent: Agent) -> Result<impl Iterator<Item = Behaviour<'a>>> {
        let at = self.world.state.locate(agent)?;
        let brain = &self.world.state.populations[at.population].instance.brain;
        Ok(self.world.state.block(at).running(&brain.compiled, at.lane).map(move |id| Behaviour { brain, id }))
    }

    /// The `data` of the agent's running behaviours and the locals of its waiting scripts, outermost first: the
    /// behaviour, a name and its value.
    pub fn data(self, agent: Agent) -> Result<impl Iterator<Item = (Behaviour<'a>, &'a str, Value)>> {
        let at = self.world.state.locate(agent)?;
        let block = self.world.state.block(at);
        Ok(self.running(agent)?.flat_map(move |behaviour| {
            let keys = behaviour.node().data.iter();
            let data = keys.map(move |(key, field)| (&**key, block.memory.get(field.column, at.lane)));
            let script = behaviour.brain.compiled.logic_as::<ScriptLeaf>(behaviour.id);
            let locals = script.into_iter().flat_map(move |script| script.locals(block, at.lane, behaviour.id));
            data.chain(locals).map(move |(name, value)| (behaviour, name, value))
        }))
    }
}

impl<'a> Behaviour<'a> {
    pub(super) fn node(self) -> &'a Node {
        self.brain.compiled.node(self.id)
    }

    /// Its position in [`Brain::behaviours`].
    pub fn index(self) -> usize {
        self.id.index()
    }

    /// The behaviour around it, unless it is the brain.
    pub fn parent(self) -> Option<Self> {
        self.node().parent.map(|id| Self { id, ..self })
    }

    /// The behaviours directly inside it, in order. A machine's states are sorted by name.
    pub fn children(self) -> impl ExactSizeIterator<Item = Self> {
        self.node().children.iter().map(move |&id| Self { id, ..self })
    }

    /// Its `name`, or a state's key.
    pub fn name(self) -> Option<&'a str> {
        self.node().name.as_deref()
    }

    /// The names from below the brain down to it, joined by `/`, with kind and position for the unnamed. A reload
    /// matches behaviours by this.
    pub fn path(self) -> &'a str {
        &self.node().path
    }

    /// The constructor that made it, such as `machine` or `wait`; `behaviour` for a plain table, `step` for a function.
    pub fn kind(self) -> &'a str {
        self.node().kind
    }

    /// Where it is written.
    pub fn place(self) -> Option<&'a Place> {
        self.node().place.as_ref()
    }

    /// Its kind and what it was given, such as `wait 3`, in words that may change between releases.
    pub fn summary(self) -> String {
        let table = &self.node().table;
        let given = table.items.first().filter(|_| self.node().children.is_empty()).or(table.get("tags"));
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match given.filter(|entry| !matches!(entry.value, Def::Function(_))).map(|entry| data(&entry.value)) {
            Some(Value::Table(list)) => {
                format!("{} {}", self.kind(), list.items().iter().map(word).collect::<Vec<_>>().join(", "))
            }
            Some(value) => format!("{} {}", self.kind(), word(&value)),
            None => self.kind().into(),
        }
    }

    /// Its name, or else its summary.
    pub fn label(self) -> String {
        self.name().map_or_else(|| self.summary(), str::to_owned)
    }

    /// Its fields as written, after `extends` and `replace`, without its children and declarations.
    ///
    /// A function is given as the string `function`. A table that `ai` made has the constructor's name under `kind`.
    pub fn fields(self) -> Table {
        let kind = GRAMMAR.kind(Some(self.kind()));
        let holds_children =
            |field: &str| kind.and_then(|kind| kind.schema.field(field)?.holds.child_schema()).is_some();
        let own = self
            .node()
            .table
            .fields
            .iter()
            .filter(|(field, _)| !STRUCTURAL.contains(&&**field) && !holds_children(field));
        Table::from_entries(own.map(|(field, entry)| (field.clone().into(), data(&entry.value))).collect())
    }
}

impl fmt::Debug for Behaviour<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Behaviour({:?} in {:?})", self.path(), self.brain.name())
    }
}

/// A definition as plain data.
pub(super) fn data(def: &Def) -> Value {
    unfold(def, &mut { MOST_VALUES })
}

fn unfold(def: &Def, room: &mut usize) -> Value {
    *room = room.saturating_sub(1);
    match def {
        Def::Plain(value) => value.clone(),
        Def::Function(_) => "function".into(),
        Def::Brain(brain) => brain.name().into(),
        Def::Table(_) if *room == 0 => Value::Nil,
        Def::Table(table) => {
            let DefTable { kind, items, fields, .. } = &**table;
            let mut table: Table = items.iter().map(|item| unfold(&item.value, room)).collect();
            for (field, entry) in fields {
                table.insert(field.clone(), unfold(&entry.value, room));
            }
            kind.iter().fold(table, |table, kind| table.with("kind", kind.clone())).into()
        }
    }
}
