//! Reads the arguments of the leaves that are about one place.

use super::aim::{Aim, own_place};
use super::manner::Manner;
use crate::base::value::{Table, Vector};
use crate::compile::schema::{Field, FieldType as T, Kind, TableSchema, field, table};
use crate::compile::{Builder, Spec};
use crate::expr::{Expr, Use};
use crate::runtime::update::{NodeLogic, Nothing};

const WITHIN: Field = field("within", T::Number, "It is enough to come this near; by default 0.");
const PLACE: Field = field("place", T::Place, "A position or an agent.");
const MOVE: TableSchema =
    table("Move", "options", &[WITHIN, field("lead", T::Flag, "It heads for where it will meet an agent that moves.")]);
const FOLLOW: TableSchema = table(
    "Follow",
    "options",
    &[
        field("offset", T::Vector, "Its `x` is ahead of the leader, and its `y` to the side."),
        field("within", T::Number, "It is enough to be this near."),
    ],
);
const FLEE: TableSchema = table("Flee", "options", &[field("distance", T::Number, "How far is far enough.").or(10.0)]);
const NEEDS_GOAL: &[(&str, &str)] = &[("body", "{}"), ("memory.goal", "vector.zero")];
const NEEDS_TARGET: &[(&str, &str)] = &[("body", "{}"), ("memory.target", "ai.agent")];

pub(crate) const KINDS: &[Kind] = &[
    Kind::new(
        "move_to",
        "Walks to a position, or after an agent.",
        r#"ai.move_to("position")"#,
        &[PLACE, field("options", T::Table(&MOVE), "")],
    )
    .positional()
    .needing(&[("body", "{}")])
    .compiled_by(move_by_place),
    Kind::new(
        "seek",
        "Walks to the nearest thing with one of the tags.",
        r#"ai.seek { tags = "food" }"#,
        &[
            field("tags", T::Tags, "What to walk to."),
            field("as", T::Key("ai.agent"), "The key that gets the thing."),
            WITHIN,
        ],
    )
    .needing(&[("body", "{}")])
    .compiled_by(super::seek::seek),
    Kind::new("look_at", "Turns to face a position or an agent.", r#"ai.look_at("goal")"#, &[PLACE])
        .positional()
        .needing(NEEDS_GOAL)
        .compiled_by(look_at),
    Kind::new(
        "follow",
        "Keeps a place beside an agent, for as long as that is there.",
        r#"ai.follow("target")"#,
        &[PLACE, field("options", T::Table(&FOLLOW), "")],
    )
    .positional()
    .needing(NEEDS_TARGET)
    .compiled_by(move_by_place),
    Kind::new(
        "flee",
        "Walks away, and succeeds once it is far enough.",
        r#"ai.flee("target")"#,
        &[PLACE, field("options", T::Table(&FLEE), "")],
    )
    .positional()
    .needing(NEEDS_TARGET)
    .compiled_by(move_by_place),
    Kind::new(
        "wander",
        "Walks from one random spot to another, for ever.",
        "ai.wander {}",
        &[
            field("around", T::Place, "The middle; by default where the body is when this begins."),
            field("radius", T::Number, "How far it strays.").or(5.0),
        ],
    )
    .needing(&[("body", "{}")])
    .compiled_by(wander),
    Kind::new(
        "flock",
        "Goes along with the bodies near it, for ever.",
        r#"ai.flock { tags = "sheep" }"#,
        &[
            field("tags", T::Tags, "Whom to go along with."),
            field("radius", T::Number, "How far it heeds them.").or(4.0),
            field("separate", T::Number, "How strongly it keeps its distance.").or(1.0),
            field("align", T::Number, "How strongly it takes their way.").or(1.0),
            field("cohere", T::Number, "How strongly it makes for their middle.").or(1.0),
        ],
    )
    .needing(&[("body.radius", "0.3")])
    .compiled_by(flock),
    Kind::new(
        "use_up",
        "Makes a sense forget its clue.",
        r#"ai.use_up("noise")"#,
        &[field("key", T::Key("0"), "A key that the sense writes.")],
    )
    .positional()
    .needing(&[("memory.noise", "0"), ("body.hearing.certainty", r#""noise""#)])
    .compiled_by(super::senses::use_up),
];

fn manner(builder: &mut Builder, options: &mut Spec) -> Option<Manner> {
    let (kind, mut given) = (builder.node().kind, Table::new());
    for field in Manner::fields(kind) {
        given.insert(*field, options.get(field).and_then(|entry| builder.as_value(&entry)));
    }
    let place = |field| options.table.get(field).map_or(options.place(), |entry| entry.place.clone());
    Manner::read(kind, &given).map_err(|(field, fault)| builder.error(place(field), fault)).ok()
}

/// `ai.move_to`, `ai.follow` and `ai.flee`, which take a place and then a table of options.
pub(crate) fn move_by_place(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if builder.role().is_steered {
        return Aim::steered(builder, spec);
    }
    let [place, options] = builder.arguments(spec);
    let schema = match builder.node().kind {
        "follow" => &FOLLOW,
        "flee" => &FLEE,
        _ => &MOVE,
    };
    let mut options =
        Spec::of(options.and_then(|options| builder.as_table(&options, "the options")).unwrap_or_default(), schema);
    let manner = manner(builder, &mut options).unwrap_or_default();
    builder.close(options);
    let Some(place) = place else {
        builder.error(spec.place(), format!("{} needs a position or an agent, not nil", spec.title()));
        return Nothing::after_mistake();
    };
    let place = builder.reading(&place, "the place", Use::Place);
    Aim::compile(builder, spec, place, manner, None)
}

pub(crate) fn look_at(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if builder.role().is_steered {
        return Aim::steered(builder, spec);
    }
    let Some(place) = builder.argument(spec, "a position or an agent") else { return Nothing::after_mistake() };
    let place = builder.reading(&place, "the place", Use::Place);
    Aim::compile(builder, spec, place, Manner::default(), None)
}

pub(crate) fn wander(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if builder.role().is_steered {
        return Aim::steered(builder, spec);
    }
    let manner = manner(builder, spec).unwrap_or_default();
    let (place, home) = match spec.get("around") {
        Some(around) => (builder.reading(&around, "`around`", Use::Place), None),
        None => {
            let home = builder.hidden("home", Vector::default());
            (own_place(builder, spec, Expr::own(home)), Some(home))
        }
    };
    Aim::compile(builder, spec, place, manner, home)
}

pub(crate) fn flock(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let manner = (!builder.role().is_steered).then(|| manner(builder, spec).unwrap_or_default());
    let Some(position) = builder.body.as_ref().filter(|body| body.disc.is_some()).map(|body| body.position) else {
        builder
            .error(spec.place(), "`ai.flock` needs a body with a radius, as in `body = { speed = 3, radius = 0.3 }`");
        return Nothing::after_mistake();
    };
    let Some(manner) = manner else { return Aim::steered(builder, spec) };
    let place = own_place(builder, spec, Expr::own(position));
    Aim::compile(builder, spec, place, manner, None)
}
