//! The values that an editor may change: what they are, where they are written, and a brain with others.

use std::sync::Arc;

use super::Inspection;
use super::outline::{Behaviour, data};
use crate::base::diagnostic::Place;
use crate::base::error::{Error, Result};
use crate::base::value::{Agent, Table, Value};
use crate::behaviours::OptionPicker;
use crate::behaviours::language::compile_patched;
use crate::runtime::brain::{Brain, Def, DefTable, Entry, Patch};
use crate::runtime::update::AgentContext;
use crate::world::World;

/// One value of an option, a goal or a pick. The numbers count its considerations from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dial {
    /// Its `weight`.
    Weight,
    /// A consideration's `range`: a list of two numbers.
    Range(usize),
    /// A consideration's `curve`: a table of its parameters or points, with a `kind` such as `curve.bell`.
    Curve(usize),
}

impl Dial {
    /// The name of the field that holds it.
    pub fn field(self) -> &'static str {
        match self {
            Self::Weight => "weight",
            Self::Range(_) => "range",
            Self::Curve(_) => "curve",
        }
    }

    fn default_value(self) -> Value {
        match self {
            Self::Weight => 1.into(),
            Self::Range(_) => Table::from_iter([0, 1]).into(),
            Self::Curve(_) => Table::new().with("kind", "curve.linear").into(),
        }
    }
}

/// A value in a brain's definition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The value, or the default if none is written.
    pub value: Value,
    /// The expression that gives it, if there is one.
    pub place: Option<Place>,
    /// The table that it would be written in.
    pub table: Option<Place>,
}

/// What one consideration of an option looks at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Consideration {
    /// Its `name`.
    pub name: Option<Arc<str>>,
    /// Its `input` as written, or `function`.
    pub input: Arc<str>,
}

/// How an option or a goal scores for one agent, without inertia and for its best target.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// Its [`Behaviour::index`].
    pub behaviour: usize,
    /// Its weight times each factor.
    pub total: f64,
    /// False if a closed gate, a backoff or the lack of a target keeps it from starting, whatever it scores.
    pub eligible: bool,
    /// One for each consideration. Empty if the option has no target.
    pub factors: Vec<Factor>,
}

/// What one consideration contributes to a [`Score`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Factor {
    /// Its input, before `range` maps it.
    pub input: f64,
    /// What its curve gives for that, from 0 to 1.
    pub output: f64,
}

impl Brain {
    /// Each `config` key as it is declared.
    pub fn config(&self) -> impl Iterator<Item = (&str, Setting)> {
        let setting =
            |value: &Value, place: &Option<Place>| Setting { value: value.clone(), place: place.clone(), table: None };
        self.compiled.config.iter().map(move |declared| (&*declared.name, setting(&declared.default, &declared.place)))
    }
}

impl<'a> Behaviour<'a> {
    /// Its considerations, if it is an option, a goal or an `ai.pick`.
    pub fn considerations(self) -> Vec<Consideration> {
        let all = self.brain.compiled.considerations(self.id).iter();
        all.map(|each| Consideration { name: each.name.clone(), input: each.input.formula.text.clone() }).collect()
    }

    /// The value that a dial has, or `None` if this behaviour has no such dial.
    pub fn setting(self, dial: Dial) -> Option<Setting> {
        let table = self.table_of(dial)?;
        let entry = table.get(dial.field());
        Some(Setting {
            value: entry.map_or_else(|| dial.default_value(), |entry| data(&entry.value)),
            place: entry.and_then(|entry| entry.place.clone()),
            table: table.place.clone(),
        })
    }

    fn table_of(self, dial: Dial) -> Option<&'a DefTable> {
        match dial {
            Dial::Weight => self.brain.compiled.as_option(self.id).map(|_| &*self.node().table),
            Dial::Range(index) | Dial::Curve(index) => as_table(self.written_considerations()?.items.get(index)?),
        }
    }

    fn written_considerations(self) -> Option<&'a DefTable> {
        as_table(self.node().table.get("considerations")?)
    }

    /// A brain like this one but for one value, to give to [`World::reload`]. No script is run.
    pub fn tuned(self, dial: Dial, value: &Value) -> Result<Brain> {
        let missing = || Error::invalid(format!("`{}` has no such `{}` to tune", self.label(), dial.field()));
        let table = self.table_of(dial).ok_or_else(missing)?;
        let entry = definition(value);
        let (field, entry) = match dial {
            Dial::Weight => (dial.field(), entry),
            Dial::Range(index) | Dial::Curve(index) => {
                let (mut list, mut table) = (self.written_considerations().ok_or_else(missing)?.clone(), table.clone());
                table.set(&dial.field().into(), entry);
                list.items[index].value = Def::Table(Arc::new(table));
                ("considerations", Entry { place: list.place.clone(), value: Def::Table(Arc::new(list)) })
            }
        };
        let mut patches = self.brain.compiled.patches.clone();
        patches.retain(|patch| (&*patch.path, &*patch.field) != (self.path(), field));
        patches.push(Patch { path: self.node().path.clone(), field: field.into(), entry });
        let tuned = compile_patched(self.brain.compiled.table.clone(), patches)?;
        Ok(Brain { compiled: tuned.compiled, ..self.brain.clone() })
    }
}

fn as_table(entry: &Entry) -> Option<&DefTable> {
    if let Def::Table(table) = &entry.value { Some(table) } else { None }
}

/// The reverse of [`data`].
fn definition(value: &Value) -> Entry {
    let Some(table) = value.as_table() else { return Entry { value: Def::Plain(value.clone()), place: None } };
    let mut made = DefTable { items: table.items().iter().map(definition).collect(), ..DefTable::default() };
    for (field, value) in table.fields() {
        match (field, value) {
            (Value::String(field), Value::String(kind)) if &**field == "kind" => made.kind = Some(kind.clone()),
            (Value::String(field), _) => made.set(field, definition(value)),
            _ => made.set(&field.to_string().into(), definition(value)),
        }
    }
    Entry { value: Def::Table(Arc::new(made)), place: None }
}

impl Inspection<&mut World> {
    /// The score of each of the agent's options and goals, were its memory as in `supposed`. Nothing is changed.
    pub fn scores(self, agent: Agent, supposed: &Table) -> Result<Vec<Score>> {
        let layout = &self.world.brain_of(agent)?.compiled.layout;
        let check = |(key, value): (&Value, &Value)| {
            let field = layout.field(key.as_str().unwrap_or_default())?;
            Ok((field.column, self.world.state.admit(field.declared.accept(value.clone())?)?))
        };
        let mut values = supposed.fields().map(check).collect::<Result<Vec<_>>>()?;
        self.world.probe(agent, |cx| {
            let mut exchange = |cx: &mut AgentContext<'_>| {
                for (column, value) in &mut values {
                    let held = cx.own(*column);
                    cx.store(*column, std::mem::replace(value, held));
                }
            };
            exchange(cx);
            let brain = cx.brain;
            let pickers = brain.ids().filter_map(|id| brain.picker(id));
            let options = pickers.flat_map(|picker| (0..picker.options.len()).map(move |index| (picker, index)));
            let scores = options.map(|(picker, index)| score(cx, picker, index)).collect();
            exchange(cx);
            Ok(scores)
        })
    }
}

fn score(cx: &mut AgentContext<'_>, picker: &OptionPicker, index: usize) -> Score {
    let behaviour = picker.options[index].index();
    let Some((pick, total)) = picker.score(cx, index) else {
        return Score { behaviour, total: 0.0, eligible: false, factors: Vec::new() };
    };
    let factors = picker.with_target(cx, pick, |cx| {
        let inputs = picker.scores.bids[index].considerations.iter().map(|each| (each, each.read_in_full(cx)));
        inputs.map(|(each, input)| Factor { input, output: each.score(input) }).collect()
    });
    let option = picker.options[index];
    let eligible = cx.is_running(option) || picker.with_target(cx, pick, |cx| cx.is_eligible(option, pick.target));
    Score { behaviour, total, eligible, factors }
}
