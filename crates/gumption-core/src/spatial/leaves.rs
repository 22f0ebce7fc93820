//! Reads the arguments of the leaves that are about one place.

use super::aim::{Aim, own_place};
use super::manner::Manner;
use crate::base::value::{Table, Vector};
use crate::compile::{Builder, Spec};
use crate::expr::{Expr, Use};
use crate::runtime::update::{NodeLogic, Nothing};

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
    let mut options =
        Spec::new(options.and_then(|options| builder.as_table(&options, "the options")).unwrap_or_default());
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
