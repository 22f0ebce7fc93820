//! A brain's `look` table, which the library has checked, with the defaults filled in.

use gumption::{Agent, Brain, Table, Value, World};
use serde::Serialize;

use crate::values::{shortened, shown};

#[derive(Clone, Serialize)]
pub(super) struct Style {
    icon: Option<String>,
    color: Option<String>,
    size: f64,
    pub hidden: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct Bar {
    pub key: String,
    min: f64,
    max: f64,
    color: Option<String>,
    mark: Option<f64>,
}

#[derive(Clone, Serialize)]
pub(super) struct BrainLook {
    /// The usual one, and then one for each of `when`.
    pub styles: Vec<Style>,
    pub layer: f64,
    pub moves: bool,
    pub bars: Vec<Bar>,
    #[serde(skip)]
    variants: Vec<Variant>,
    #[serde(skip)]
    label: Option<String>,
    #[serde(skip)]
    badge: Option<String>,
}

pub(super) fn text(table: &Table, field: &str) -> Option<String> {
    table.get(field)?.as_str().map(str::to_owned)
}

fn number(table: &Table, field: &str) -> Option<f64> {
    table.get(field)?.as_number()
}

fn list<'a>(table: &'a Table, field: &str) -> &'a [Value] {
    table.get(field).and_then(Value::as_table).map_or(&[], Table::items)
}

impl Style {
    fn changed_by(&self, table: &Table) -> Self {
        Self {
            icon: text(table, "icon").or(self.icon.clone()),
            color: text(table, "color").or(self.color.clone()),
            size: number(table, "size").unwrap_or(self.size),
            hidden: table.get("hidden").and_then(Value::as_bool).unwrap_or(self.hidden),
        }
    }
}

impl Bar {
    fn of(brain: &Brain, written: &Value) -> Option<Self> {
        let table = written.as_table().cloned().unwrap_or_else(|| Table::new().with("key", written.clone()));
        let key = text(&table, "key")?;
        let (min, max) = brain.meter_range(&key).unzip();
        let bound = |field, meter: Option<f64>| number(&table, field).or(meter.filter(|bound| bound.is_finite()));
        let (min, max) = (bound("min", min).unwrap_or(0.0), bound("max", max).unwrap_or(100.0));
        Some(Self { key, min, max, color: text(&table, "color"), mark: number(&table, "mark") })
    }
}

/// The condition of one entry of `when`, prepared for being asked of thousands in each frame.
#[derive(Clone)]
struct Variant {
    key: Option<String>,
    is: Option<Value>,
    /// The indices of the behaviours of that name.
    running: Option<Vec<usize>>,
}

impl Variant {
    fn of(brain: &Brain, table: &Table) -> Self {
        let named = |name: String| {
            brain.behaviours().filter(|each| each.name() == Some(&name)).map(|each| each.index()).collect()
        };
        Self { key: text(table, "key"), is: table.get("is").cloned(), running: text(table, "running").map(named) }
    }

    fn applies(&self, world: &World, agent: Agent) -> bool {
        let is_running = |wanted: &Vec<usize>| {
            world.inspect().running(agent).into_iter().flatten().any(|each| wanted.contains(&each.index()))
        };
        let has_value = |key: &String| match (world.value(agent, key).unwrap_or_default(), &self.is) {
            (value, Some(wanted)) => value == *wanted,
            (value, None) => !matches!(value, Value::Nil | Value::Boolean(false)),
        };
        self.running.as_ref().is_none_or(is_running) && self.key.as_ref().is_none_or(has_value)
    }
}

impl BrainLook {
    pub fn of(brain: &Brain) -> Self {
        let look = brain.look();
        let usual = Style { icon: None, color: None, size: 1.0, hidden: false }.changed_by(look);
        let variants: Vec<Table> = list(look, "when").iter().filter_map(Value::as_table).cloned().collect();
        // Without a body it is the game that moves it, if anything does.
        let moves = if brain.has_body() { brain.moves() } else { brain.behaviours().len() > 1 };
        let moves = look.get("moves").and_then(Value::as_bool).unwrap_or(moves);
        Self {
            styles: std::iter::once(usual.clone())
                .chain(variants.iter().map(|variant| usual.changed_by(variant)))
                .collect(),
            layer: number(look, "layer").unwrap_or(moves.into()),
            moves,
            bars: list(look, "bars").iter().filter_map(|bar| Bar::of(brain, bar)).collect(),
            variants: variants.iter().map(|table| Variant::of(brain, table)).collect(),
            label: text(look, "label"),
            badge: text(look, "badge"),
        }
    }

    pub fn has_details(&self) -> bool {
        self.moves || !self.bars.is_empty() || self.label.is_some() || self.badge.is_some()
    }

    /// The index of the style that the agent has now.
    pub fn style_of(&self, world: &World, agent: Agent) -> usize {
        self.variants.iter().position(|variant| variant.applies(world, agent)).map_or(0, |index| index + 1)
    }

    pub fn label_of(&self, world: &World, agent: Agent) -> Option<String> {
        word(world, agent, self.label.as_deref()?)
    }

    pub fn badge_of(&self, world: &World, agent: Agent) -> Option<String> {
        word(world, agent, self.badge.as_deref()?)
    }
}

fn word(world: &World, agent: Agent, key: &str) -> Option<String> {
    Some(shortened(&shown(&world.value(agent, key).ok()?), 80)).filter(|word| !word.is_empty())
}
