//! Compiles a brain's `body`, and reads and writes an agent's.

use super::influence::INFLUENCE;
use super::senses::{HEARING, SIGHT};
use crate::base::memory::{Column, Declaration};
use crate::base::value::{Agent, Value, Vector};
use crate::compile::CHILD;
use crate::compile::schema::{FieldType as T, TableSchema, field, table};
use crate::compile::{Builder, Spec};
use crate::expr::{Env, Expr};
use crate::runtime::brain::{
    BodyParameter, BodySpec, Compiled, DiscSpec, Entry, Influence, Links, Reading, Senses, Tags,
};
use crate::runtime::spatial::{Ground, LARGEST_RADIUS};
use crate::runtime::state::{Address, Block, State};

pub(crate) const BODY: TableSchema = table(
    "Body",
    "a body",
    &[
        field("speed", T::Amount, "Cells a second.").or(1.0),
        field(
            "radius",
            T::Number,
            "In cells. With one, it keeps clear of walls and of other such bodies, and has a `velocity`.",
        ),
        field("tags", T::Words, "The words by which others find it."),
        field("sight", T::Either(&[T::Table(&SIGHT), T::List(&T::Table(&SIGHT))]), "It writes what it sees to keys."),
        field(
            "hearing",
            T::Either(&[T::Table(&HEARING), T::List(&T::Table(&HEARING))]),
            "It writes what it hears to keys.",
        ),
        field("turn_rate", T::Number, "Radians a second; by default it turns at once."),
        field("acceleration", T::Number, "Cells a second, each second; by default ten times the speed."),
        field("priority", T::Number, "It gives way to any body with a higher one; by default 0."),
        field("slowed_by_cost", T::Flag, "Its speed is divided by the cost of the cell that it is in."),
        field("influence", T::Map(&T::Table(&INFLUENCE)), "What it spreads around itself, by name."),
        field(
            "links",
            T::Map(&T::Either(&[T::Flag, CHILD])),
            "The named links of a mesh that it takes, and what it does at each.",
        ),
    ],
);

/// Cells a second, for a body that walks and names no speed.
const USUAL_SPEED: f64 = 1.0;

impl BodySpec {
    pub fn compile(builder: &mut Builder, brain: &mut Spec) -> Option<Self> {
        let entry = brain.get("body")?;
        let mut spec = Spec::of(builder.as_table(&entry, "`body`").unwrap_or_default(), &BODY);
        let mut declare = |name: &str, default: Value| {
            builder.declare_key(Declaration { place: entry.place.clone(), ..Declaration::new(name, default) })
        };
        let (position, heading) = (declare("position", Vector::default().into()), declare("heading", 0.0.into()));
        let speed = BodyParameter::compile(builder, &mut spec, "speed");
        let body = Self {
            position,
            heading,
            tags: spec.get("tags").map(|tags| Tags::compile(builder, &tags, "`tags`")).unwrap_or_default(),
            moves: speed.as_ref().is_some_and(|speed| speed.0.as_constant() != Some(&Value::Number(0.0))),
            speed: speed.unwrap_or(BodyParameter::constant(USUAL_SPEED)),
            turn_rate: builder.number(&mut spec, "turn_rate", 0.0..=f64::MAX),
            is_slowed_by_cost: builder.flag(&mut spec, "slowed_by_cost"),
            disc: DiscSpec::compile(builder, &mut spec),
            links: Links::compile(builder, &mut spec),
            senses: Senses::compile(builder, &mut spec),
            influences: Influence::compile(builder, &mut spec),
        };
        builder.close(spec);
        Some(body)
    }

    /// Cells a second, for the body in this row.
    #[inline]
    pub(super) fn speed_at(&self, state: &State, at: Address, position: Vector) -> f64 {
        let ground = self.is_slowed_by_cost.then(|| state.space.ground()).flatten();
        self.speed.read(state, at) / ground.map_or(1.0, |ground| ground.cost(position).into())
    }
}

impl DiscSpec {
    fn compile(builder: &mut Builder, spec: &mut Spec) -> Option<Self> {
        let acceleration = builder.number(spec, "acceleration", 0.001..=1e9);
        let priority = builder.number(spec, "priority", -1000.0..=1000.0);
        let Some(entry) = spec.get("radius") else {
            if acceleration.or(priority).is_some() {
                builder.error(spec.place(), "`acceleration` and `priority` are for a body that has a `radius`");
            }
            return None;
        };
        let radius = builder.as_number(&entry, "`radius`", 0.01..=LARGEST_RADIUS).unwrap_or(LARGEST_RADIUS);
        let velocity = Declaration { place: entry.place, ..Declaration::new("velocity", Vector::default().into()) };
        Some(Self {
            radius: radius as f32,
            acceleration,
            priority: priority.unwrap_or(0.0),
            velocity: builder.declare_key(velocity),
            stepped: builder.hidden("body stepped", Vector::default()),
            intent: builder.hidden("body intent", Vector::default()),
            rank: builder.hidden("body rank", 0.0),
            settled: builder.hidden("body settled", Vector::default()),
        })
    }
}

impl State {
    #[inline]
    pub fn body_at(&self, at: Address) -> Option<&BodySpec> {
        self.populations[at.population].compiled().body.as_ref()
    }

    /// The ground as the agent's body finds it.
    #[inline]
    pub fn ground_for(&self, agent: Agent) -> Option<Ground<'_>> {
        Some(self.space.map.as_ref()?.ground(self.space.facts.up, self.body_of(agent)))
    }

    #[inline]
    pub(super) fn body_of(&self, agent: Agent) -> Option<&BodySpec> {
        self.body_at(self.agents.find(agent)?)
    }

    /// 0 for a body without one.
    #[inline]
    pub(super) fn radius_at(&self, at: Address) -> f32 {
        self.body_at(at).and_then(|body| body.disc.as_ref()).map_or(0.0, |disc| disc.radius)
    }

    pub(super) fn radius_of(&self, agent: Agent) -> f32 {
        self.agents.find(agent).map_or(0.0, |at| self.radius_at(at))
    }

    /// The agent's row and position, if it is there and has a body.
    #[inline]
    pub(super) fn find_body(&self, agent: Agent) -> Option<(Address, Vector)> {
        let at = self.agents.find(agent)?;
        Some((at, self.block(at).memory.vector(self.body_at(at)?.position, at.lane)))
    }

    /// An agent without a body may have a `position` of its own.
    pub fn position_of(&self, agent: Agent) -> Option<Vector> {
        let at = self.agents.find(agent)?;
        self.populations[at.population].compiled().position_in(self.block(at), at.lane)
    }

    /// Writes a number from outside the agent's walk, if that changes it.
    #[inline]
    pub(super) fn update_number(&mut self, at: Address, column: Column, number: f64) {
        let meter = self.populations[at.population].compiled().layout.meter(column);
        let number = meter.map_or(number, |meter| meter.clamp(number));
        let block = self.block_mut(at);
        let held = &mut block.memory.numbers_mut(column)[at.lane];
        if *held != number {
            (*held, block.sleep.dirty) = (number, true);
        }
    }

    /// Writes a value that suits the column from outside the agent's walk, if that changes it.
    pub(super) fn update(&mut self, at: Address, column: Column, value: impl Into<Value>) {
        let (block, value) = (self.block_mut(at), value.into());
        if block.memory.get(column, at.lane) != value {
            block.write(column, at.lane, value);
        }
    }
}

impl Compiled {
    #[inline]
    pub(super) fn position_in(&self, block: &Block, lane: usize) -> Option<Vector> {
        match &self.body {
            Some(body) => Some(block.memory.vector(body.position, lane)),
            None => block.memory.get(self.layout.find("position")?, lane).as_vector(),
        }
    }
}

impl Tags {
    /// One word or a list of them.
    pub(crate) fn compile(builder: &mut Builder, entry: &Entry, what: &str) -> Self {
        if let Some(Value::String(name)) = entry.plain() {
            return Self::from_iter([name.clone()]);
        }
        let items = builder.as_list(entry, what);
        items.iter().filter_map(|item| builder.as_text(item, &format!("each of {what}"))).collect()
    }

    /// A `tags` field that says what to look for.
    pub(crate) fn wanted(builder: &mut Builder, spec: &mut Spec) -> Self {
        let Some(entry) = builder.required(spec, "tags") else { return Self::default() };
        let tags = Self::compile(builder, &entry, "`tags`");
        if matches!(&entry.value, crate::runtime::brain::Def::Table(table) if table.items.is_empty() && table.fields.is_empty())
        {
            builder.error(entry.place, "`tags` is empty, so nothing could ever be found");
        }
        tags
    }
}

impl BodyParameter {
    pub fn constant(number: f64) -> Self {
        Self(Expr::constant(number))
    }

    pub fn compile(builder: &mut Builder, spec: &mut Spec, field: &'static str) -> Option<Self> {
        let reading = builder.amount(spec, field)?;
        Self::of(builder, reading, field)
    }

    pub(super) fn of(builder: &mut Builder, Reading { formula, .. }: Reading, field: &str) -> Option<Self> {
        if formula.expr.looks_outside() || formula.expr.may_fault() || formula.expr.draws_random() {
            let allowed = "a number, or an expression over the agent's own memory, `config` and `world`";
            builder.error(formula.place, format!("`{field}` must be {allowed}"));
        }
        Some(Self(formula.expr))
    }

    /// The number now: at least 0, and finite.
    #[inline]
    pub fn read(&self, state: &State, at: Address) -> f64 {
        let number = self.read_in(state, state.block(at), at);
        if number > 0.0 { number.min(f32::MAX.into()) } else { 0.0 }
    }

    /// The number as it is, for a row of this block.
    #[inline]
    pub(super) fn read_in(&self, state: &State, block: &Block, at: Address) -> f64 {
        let constant = self.0.as_constant().and_then(Value::as_number);
        constant.unwrap_or_else(|| self.0.number(&mut BodyColumns { state, block, at }))
    }
}

struct BodyColumns<'a> {
    state: &'a State,
    block: &'a Block,
    at: Address,
}

impl Env for BodyColumns<'_> {
    fn own(&self, column: Column) -> Value {
        self.block.memory.get(column, self.at.lane)
    }

    fn config(&self, index: usize) -> Value {
        self.state.populations[self.at.population].instance.config[index].clone()
    }

    fn shared(&self, index: usize) -> Value {
        self.state.shared.get(self.state.populations[self.at.population].instance.shared[index]).clone()
    }

    fn now(&self) -> f64 {
        self.state.time
    }

    fn me(&self) -> Option<Agent> {
        Some(self.block.agents[self.at.lane])
    }
}
