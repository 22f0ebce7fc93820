//! Sight and hearing. All that an agent has sensed is in its own columns, so saves and reloads carry it unasked.

mod hearing;
mod recall;
mod schedule;
mod sight;

use hearing::Heard;
pub(crate) use recall::use_up;
pub use sight::Cone;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Result;
use crate::base::value::{Agent, Vector};
use crate::compile::schema::{Field, FieldType as T, TableSchema, field, table};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{Def, Hearing, Senses, Sight};
use crate::runtime::spatial::Space;
use crate::runtime::state::State;
use crate::runtime::update::{AgentContext, Output, Overdue, Reach, TickContext};

const AT: Field = field("at", T::Key("vector.zero"), "The key for where something was last sensed.");
const WHO: Field = field("who", T::Key("ai.agent"), "The key for who that was, until it has faded.");
const CERTAINTY: Field =
    field("certainty", T::Key("0"), "The key for a number that is 1 when it has just sensed, and falls to 0.");
const FADE: Field = field("fade", T::Number, "The seconds that this takes.").or(5.0);

pub(super) const SIGHT: TableSchema = table(
    "Sight",
    "a sight",
    &[
        field("tags", T::Tags, "What it looks for."),
        field("range", T::Amount, "In cells."),
        field("as", T::Key("ai.agent"), "The key for the nearest in sight, or nil."),
        field("angle", T::Amount, "The whole width of the cone in radians; by default all round."),
        field("near", T::Number, "How near it sees all round.").or(0.0),
        field("all", T::Key("{}"), "The key for the list of those in sight, nearest first."),
        field("most", T::Number, "The greatest length of that list.").or(16.0),
        field("every", T::Number, "Seconds between looks.").or(0.1),
        AT,
        WHO,
        CERTAINTY,
        FADE,
    ],
)
.like(r#"{ tags = "enemy", range = 8, as = "seen" }"#);

pub(super) const HEARING: TableSchema = table(
    "Hearing",
    "a hearing",
    &[
        field("names", T::Words, "The sounds that it heeds; by default all. It never hears its own."),
        field("sensitivity", T::Number, "Multiplies how far a sound carries.").or(1.0),
        field("through_walls", T::Number, "Multiplies that for each wall cell in the way.").or(0.5),
        field("what", T::Key(r#""""#), "The key for the sound's name."),
        field("level", T::Key("0"), "The key for its level, from 1 at the source to 0 where it dies away."),
        AT,
        WHO,
        CERTAINTY,
        FADE,
    ],
)
.like(r#"{ at = "heard_at" }"#);

/// The name of the game's function. No script would spell it by accident.
pub(crate) const LINE_OF_SIGHT: &str = "line of sight";

/// A line along which something would be seen or heard. See [`World::set_line_of_sight`](crate::World::set_line_of_sight).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sightline {
    /// Who looks or listens, unless a scene or a test asks.
    pub observer: Option<Agent>,
    /// Where it begins.
    pub from: Vector,
    /// Where it ends.
    pub to: Vector,
    /// The body at its end, if it ends at one.
    pub target: Option<Agent>,
}

impl Sightline {
    #[doc(hidden)]
    pub fn new(observer: Option<Agent>, from: Vector, to: Vector, target: Option<Agent>) -> Self {
        Self { observer, from, to, target }
    }
}

impl Senses {
    pub fn compile(builder: &mut Builder, body: &mut Spec) -> Self {
        Self {
            sights: each(builder, body, "sight", Sight::compile),
            hearings: each(builder, body, "hearing", Hearing::compile),
        }
    }

    fn is_empty(&self) -> bool {
        self.sights.is_empty() && self.hearings.is_empty()
    }
}

/// Compiles one table, or a list of them. Each is given a name for its hidden columns.
fn each<T>(
    builder: &mut Builder,
    body: &mut Spec,
    field: &'static str,
    compile: fn(&mut Builder, &mut Spec, &str) -> T,
) -> Vec<T> {
    let (Some(entry), what) = (body.get(field), format!("`{field}`")) else { return Vec::new() };
    let is_list = matches!(&entry.value, Def::Table(table) if matches!(table.items.first(), Some(first) if first.plain().is_none()));
    let entries = if is_list { builder.as_list(&entry, &what) } else { vec![entry] };
    let one = |(number, entry)| {
        let mut spec = Spec::of(builder.as_table(entry, &what)?, if field == "sight" { &SIGHT } else { &HEARING });
        let sense = compile(builder, &mut spec, &format!("{field} {number}"));
        builder.close(spec);
        Some(sense)
    };
    (1..).zip(&entries).filter_map(one).collect()
}

/// Whether nothing stands in the way: by the game's word if it has taken that over, else by the ground's walls.
pub fn is_clear(space: &Space, out: &mut Output, line: Sightline) -> Result<bool> {
    if space.facts.game_sees {
        let arguments = [line.from.into(), line.to.into(), line.target.into()];
        return Ok(out.host.call(LINE_OF_SIGHT, line.observer, &arguments)?.is_truthy());
    }
    Ok(space.ground().is_none_or(|ground| ground.line_of_sight(line.from, line.to)))
}

fn sees_along(world: &mut TickContext<'_>, line: Sightline) -> bool {
    is_clear(&world.state.space, world.out, line).unwrap_or_else(|_| {
        let message = "this world leaves line of sight to the game, which has not called `set_line_of_sight`";
        world.out.record_error(Diagnostic::error(message, None));
        false
    })
}

pub(super) fn sense(world: &mut TickContext<'_>, dt: f64) {
    let mut any = false;
    for population in &mut world.state.populations {
        let brain = &*population.instance.brain.compiled;
        let Some(senses) = brain.body.as_ref().map(|body| &body.senses).filter(|senses| !senses.is_empty()) else {
            continue;
        };
        any = true;
        for block in &mut population.blocks {
            senses.hearings.iter().for_each(|hearing| hearing.recall.fade(&brain.layout, block, None, dt));
            senses.sights.iter().for_each(|sight| sight.recall.fade(&brain.layout, block, Some(sight.seen), dt));
        }
    }
    if any {
        world.state.index_bodies();
    }
    let value = world.state.limits.sense_work_per_tick;
    let overdue = |problem| Overdue { problem, limit: "sense_work_per_tick", value, place: None };
    let budget = i64::from(value.max(2));
    let Heard { work, is_whole } = hearing::hear(world, budget, dt);
    if !is_whole {
        world.out.note_overdue(overdue("a listener has missed sounds among too many louder ones behind walls"));
    }
    if any && schedule::look(world, (budget - work).max(budget / 2), dt) {
        world.out.note_overdue(overdue("an agent has waited a second to look"));
    }
}

impl AgentContext<'_> {
    /// `self:line_of_sight`.
    pub fn is_clear(&mut self, line: Sightline) -> Result<bool> {
        let state: &State = match &self.reach {
            Reach::Shared(state) => state,
            Reach::Whole(state) => state,
        };
        is_clear(&state.space, self.out, line)
    }
}
