//! Reads the arguments of the leaves that are about one place.

use gumption_crowd::Flocking;

use super::aim::{Aim, Manner, Wander, own_place};
use super::control::within;
use super::search::FURTHEST_FLIGHT;
use crate::base::value::{Table, Vector};
use crate::compile::{Builder, Spec};
use crate::expr::{Expr, Use};
use crate::runtime::brain::Tags;
use crate::runtime::spatial::{Steering, is_finite};
use crate::runtime::update::{NodeLogic, Nothing};

/// For a leaf that takes a place and then a table of options.
fn with_options(
    builder: &mut Builder,
    spec: &mut Spec,
    read: impl FnOnce(&mut Builder, &mut Spec) -> Manner,
) -> Box<dyn NodeLogic> {
    let [place, options] = builder.arguments(spec);
    let mut options =
        Spec::new(options.and_then(|options| builder.as_table(&options, "the options")).unwrap_or_default());
    let manner = read(builder, &mut options);
    builder.close(options);
    let Some(place) = place else {
        builder.error(spec.place(), format!("{} needs a position or an agent, not nil", spec.title()));
        return Nothing::after_mistake();
    };
    let place = builder.reading(&place, "the place", Use::Place);
    Aim::compile(builder, spec, place, manner)
}

pub(crate) fn move_to(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if builder.role().is_steered {
        return Aim::steered(builder, spec);
    }
    with_options(builder, spec, |builder, options| {
        let ((within, args), leads) = (within(builder, options), builder.flag(options, "lead"));
        let steering = if leads { Steering::Intercept } else { Steering::Arrive };
        Manner { within, steering, args: args.with("lead", leads.then_some(true)), wander: None }
    })
}

pub(crate) fn look_at(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if builder.role().is_steered {
        return Aim::steered(builder, spec);
    }
    let Some(place) = builder.argument(spec, "a position or an agent") else { return Nothing::after_mistake() };
    let place = builder.reading(&place, "the place", Use::Place);
    Aim::compile(builder, spec, place, Manner::default())
}

pub(crate) fn follow(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    with_options(builder, spec, |builder, options| {
        let offset = options.get("offset").and_then(|entry| {
            let offset = entry.plain().and_then(|offset| offset.as_vector()).filter(|offset| is_finite(*offset));
            offset.or_else(|| builder.mismatch(&entry, "`offset`", "a vector of finite numbers"))
        });
        let (within, args) = within(builder, options);
        let steering = Steering::Follow(offset.unwrap_or_default());
        Manner { within, steering, args: args.with("offset", offset), wander: None }
    })
}

pub(crate) fn flee(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    with_options(builder, spec, |builder, options| {
        let distance = builder.number(options, "distance", 0.0..=FURTHEST_FLIGHT).unwrap_or(10.0);
        Manner {
            within: distance,
            steering: Steering::Flee,
            args: Table::new().with("distance", distance),
            wander: None,
        }
    })
}

pub(crate) fn wander(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let radius = builder.size(spec, "radius", 5.0);
    let (place, home) = match spec.get("around") {
        Some(around) => (builder.reading(&around, "`around`", Use::Place), None),
        None => {
            let home = builder.hidden("home", Vector::default());
            (own_place(builder, spec, Expr::own(home)), Some(home))
        }
    };
    let manner = Manner {
        wander: Some(Wander { radius, home }),
        args: Table::new().with("radius", radius),
        ..Manner::default()
    };
    Aim::compile(builder, spec, place, manner)
}

pub(crate) fn flock(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let (tags, radius) = (Tags::wanted(builder, spec), builder.number(spec, "radius", 0.01..=1e6).unwrap_or(4.0));
    let [separate, align, cohere] =
        ["separate", "align", "cohere"].map(|rule| builder.number(spec, rule, 0.0..=1000.0).unwrap_or(1.0));
    let Some(position) = builder.body.as_ref().filter(|body| body.disc.is_some()).map(|body| body.position) else {
        builder
            .error(spec.place(), "`ai.flock` needs a body with a radius, as in `body = { speed = 3, radius = 0.3 }`");
        return Nothing::after_mistake();
    };
    let args = Table::new().with("tags", tags.names().iter().cloned().collect::<Table>()).with("radius", radius);
    let args = args.with("separate", separate).with("align", align).with("cohere", cohere);
    let steering = Steering::Flock(tags, Flocking { radius, separate, align, cohere });
    let place = own_place(builder, spec, Expr::own(position));
    Aim::compile(builder, spec, place, Manner { steering, args, ..Manner::default() })
}
