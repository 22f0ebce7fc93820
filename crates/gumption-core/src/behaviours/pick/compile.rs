//! Reads an `ai.pick`.

use super::PlacePicker;
use super::candidates::{CandidateSource, MOST_POINTS_ACROSS, Region};
use super::ranking::Steps;
use crate::base::value::{Table, Type, Value, Vector};
use crate::behaviours::score_set::CONSIDERATIONS;
use crate::behaviours::score_set::CompiledConsideration;
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, Spec};
use crate::expr::{Expr, Op, Use};
use crate::runtime::brain::{Def, Entry, Node, NodeId, Reading, Reservation, Tags};
use crate::runtime::update::{NodeLogic, Nothing};

pub(crate) const KINDS: &[Kind] = &[Kind::new(
    "pick",
    "Writes the best of many places or agents to a key.",
    r#"ai.pick { as = "spot", radius = 5 }"#,
    &[
        field("as", T::Key("vector.zero"), "The key that gets the winner."),
        field("around", T::Place, "The middle of the disc; by default the agent."),
        field("radius", T::Amount, "How far from that it looks."),
        field("inner", T::Amount, "Nothing nearer than this counts.").or(0.0),
        field("spacing", T::Number, "The distance between the points.").or(1.0),
        field("tags", T::Tags, "It chooses among the bodies with one of these, and not among points."),
        field("among", T::Expression, "It chooses among the entries of this list."),
        field("where", T::Expression, "What must hold of `place`."),
        CONSIDERATIONS,
        field("top", T::Number, "It draws among so many of the best.").or(1.0),
        field("reserve", T::Number, "Others' picks keep this far from the winner."),
        field("every", T::Number, "Seconds between looks while it finds nothing.").or(0.5),
    ],
)
.needing(&[("body", "{}"), ("memory.spot", "vector.zero")])
.compiled_by(compile)];

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    builder.traits.social = true;
    let source = source(builder, spec);
    let types: &[Type] = match source {
        Some(CandidateSource::Points { .. }) => &[Type::Vector],
        Some(CandidateSource::Bodies(..)) => &[Type::Agent],
        _ => &[Type::Vector, Type::Agent, Type::Table, Type::String, Type::Number],
    };
    let key = builder.required(spec, "as").and_then(|entry| builder.as_key(&entry, "`as`", types)).map(|(key, _)| key);
    builder.candidate = Some(Expr::new(Op::Local(0), key.map(|key| key.ty)));
    let condition = spec.get("where").map(|entry| builder.reading(&entry, "`where`", Use::Condition));
    let written = builder.list(spec, "considerations");
    let considerations: Vec<_> =
        written.iter().filter_map(|entry| CompiledConsideration::compile(builder, entry)).collect();
    builder.candidate = None;
    let top = builder.number(spec, "top", 1.0..=1000.0).unwrap_or_default() as usize;
    let every = builder.size(spec, "every");
    let radius = builder.number(spec, "reserve", 0.001..=1e6);
    let (Some(source), Some(key)) = (source, key) else { return Nothing::after_mistake() };
    let mut subjects = Vec::new();
    for reading in condition.iter().chain(considerations.iter().map(|one| &one.input)).chain(source.readings()) {
        reading.formula.expr.visit(&mut |part| match part.op {
            Op::Own(column) if column.ty == Type::Agent => subjects.push(column),
            _ => {}
        });
    }
    Box::new(PlacePicker {
        steps: Steps::new(condition.as_ref(), &considerations),
        reserve: radius.and_then(|radius| Some((radius, reservation(builder, spec, key.ty)?))),
        next_look: builder.hidden("next look", 0),
        paused: builder.hidden("paused", Table::new()),
        key,
        source,
        condition,
        considerations,
        top,
        every,
        subjects,
    })
}

fn source(builder: &mut Builder, spec: &mut Spec) -> Option<CandidateSource> {
    if let Some(among) = spec.get("among") {
        for field in ["around", "radius", "inner", "spacing", "tags"] {
            if let Some(entry) = spec.get(field) {
                builder.error(
                    entry.place,
                    format!("`{field}` has no meaning beside `among`; narrow the list with `where`"),
                );
            }
        }
        return Some(CandidateSource::List(builder.as_list_reading(&among, "`among`")));
    }
    let tags = spec.get("tags").map(|_| Tags::wanted(builder, spec));
    let around = spec.get("around").or_else(|| {
        let own = Entry { value: Def::Plain("position".into()), place: spec.place() };
        builder.layout.find("position").map(|_| own)
    });
    let around = around
        .or_else(|| builder.required(spec, "around"))
        .map(|entry| builder.reading(&entry, "`around`", Use::Place));
    let (radius, inner) = (builder.amount(spec, "radius"), builder.amount(spec, "inner"));
    let spacing = if tags.is_none() { builder.number(spec, "spacing", 0.01..=1e6)? } else { 0.0 };
    let constant = |reading: &Option<Reading>| reading.as_ref()?.formula.expr.as_constant().and_then(Value::as_number);
    let mistake = match (constant(&inner), constant(&radius)) {
        _ if radius.is_none() && tags.is_none() => {
            "`ai.pick` needs candidates: give it a `radius`, `among` or `tags`".into()
        }
        (Some(inner), Some(radius)) if inner > radius => format!("`inner`, {inner}, is more than `radius`, {radius}"),
        (_, Some(radius)) if tags.is_none() && 2.0 * radius / spacing > MOST_POINTS_ACROSS => {
            Region::too_wide(radius, spacing)
        }
        _ => {
            let disc = Box::new(Region { around: around?, radius, inner });
            return Some(match tags {
                Some(tags) => CandidateSource::Bodies(disc, tags),
                None => CandidateSource::Points { disc, spacing },
            });
        }
    };
    builder.error(spec.place(), mistake);
    None
}

fn reservation(builder: &mut Builder, spec: &Spec, ty: Type) -> Option<Reservation> {
    if !matches!(ty, Type::Vector | Type::Agent) {
        builder.error(spec.place(), format!("`reserve` is for positions and agents, and `as` holds {}", ty.noun()));
        return None;
    }
    let place = builder.hidden("reserved", (ty == Type::Vector).then(Vector::default));
    let reservation = Reservation { place, radius: builder.hidden("reserved radius", 0), holder: holder(builder) };
    builder.nodes[reservation.holder.index()].reserves.push(reservation.radius);
    builder.reservations.push(reservation);
    Some(reservation)
}

/// The nearest behaviour around the pick that does not end along with it.
fn holder(builder: &Builder) -> NodeId {
    let ends_with_child = |node: &Node| match node.kind {
        "sequence" => node.children.len() == node.table.items.len(),
        "behaviour" => node.done.is_none(),
        kind => matches!(kind, "optional" | "invert" | "retry" | "selector" | "random" | "round_robin" | "utility"),
    };
    let above = builder.open_nodes().filter_map(|node| node.parent);
    above.into_iter().find(|id| !ends_with_child(&builder.nodes[id.index()])).unwrap_or_default()
}
