//! Where a pick's candidates come from.

use std::ops::Range;

use glam::DVec2;

use crate::base::diagnostic::Diagnostic;
use crate::base::digest::is_same;
use crate::base::value::{Type, Value, Vector};
use crate::expr::{Env, Expr};
use crate::runtime::brain::{NodeId, Reading, Tags};
use crate::runtime::spatial::{Ground, Plane, TOUCHING, is_finite};
use crate::runtime::state::TablePath;
use crate::runtime::update::AgentContext;

pub(super) const MOST_POINTS_ACROSS: f64 = 500.0;

pub(super) enum CandidateSource {
    /// The points whose coordinates are multiples of the spacing, so that they stay put as the disc moves.
    Points {
        disc: Box<Region>,
        spacing: f64,
    },
    Bodies(Box<Region>, Tags),
    List(Reading),
}

pub(super) struct Region {
    pub around: Reading,
    pub radius: Option<Reading>,
    pub inner: Option<Reading>,
}

/// A [`Region`] as it was when a search began.
#[derive(Clone, Copy, Default)]
pub(super) struct Ring {
    pub centre: Vector,
    pub inner: f64,
    pub outer: f64,
}

pub(super) struct Contender {
    pub place: Value,
    pub position: Option<Vector>,
    /// Of two with one score, the lesser wins.
    pub order: f64,
}

impl Region {
    pub fn too_wide(radius: f64, spacing: f64) -> String {
        format!(
            "a `radius` of {radius} with a `spacing` of {spacing} is over {MOST_POINTS_ACROSS} points across; raise `spacing`"
        )
    }
}

impl CandidateSource {
    pub fn readings(&self) -> Vec<&Reading> {
        match self {
            Self::Points { disc, .. } | Self::Bodies(disc, _) => {
                disc.radius.iter().chain(&disc.inner).chain([&disc.around]).collect()
            }
            Self::List(list) => vec![list],
        }
    }

    /// `None` if there is nothing to look around.
    pub fn ring(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Ring> {
        let (Self::Points { disc, .. } | Self::Bodies(disc, _)) = self else { return Some(Ring::default()) };
        let centre = cx.evaluate(&disc.around, true, Expr::position)?.filter(|centre| is_finite(*centre))?;
        // Only an update may draw.
        let mut amount = |reading: &Option<Reading>, default| match reading {
            Some(reading) if cx.is_probe && reading.formula.expr.draws_random() => None,
            Some(reading) => cx.amount(reading),
            None => Some(default),
        };
        let ring =
            Ring { centre, inner: amount(&disc.inner, 0.0)?, outer: amount(&disc.radius, f64::INFINITY)?.max(0.0) };
        match self {
            Self::Points { spacing, .. } if 2.0 * ring.outer / spacing > MOST_POINTS_ACROSS => {
                cx.report(id, Diagnostic::error(Region::too_wide(ring.outer, *spacing), None));
                None
            }
            _ => Some(ring),
        }
    }

    /// The list in memory that has this table, and its index there. That may have changed since it was `found_at`.
    pub fn entry_in_memory(
        &self,
        cx: &mut AgentContext<'_>,
        place: &Value,
        found_at: usize,
    ) -> Option<(TablePath, usize)> {
        let (Self::List(reading), Value::Table(_)) = (self, place) else { return None };
        let (path, list) = cx.evaluate(reading, true, |expr, cx| Some((cx.path_of(expr)?, expr.value(cx))))??;
        let (list, is_it) = (list.as_table()?, |entry: &Value| is_same(entry, place));
        let index = list.value_at(found_at).is_some_and(is_it).then_some(found_at);
        Some((path, index.or_else(|| list.list().position(is_it))?))
    }

    /// Adds the candidates whose numbers are in this range, and says whether there are any with greater ones.
    pub fn list(
        &self,
        cx: &mut AgentContext<'_>,
        (id, ty): (NodeId, Type),
        ring: Ring,
        numbers: Range<usize>,
        all: &mut Vec<Contender>,
    ) -> bool {
        let count = match self {
            Self::Points { spacing, .. } => points(cx, ring, *spacing, numbers.clone(), all),
            Self::Bodies(_, tags) => {
                let me = cx.agent();
                let found = cx.nearby(ring.centre, ring.outer, Some(tags)).unwrap_or_default();
                let wanted = found
                    .iter()
                    .take(numbers.end)
                    .skip(numbers.start)
                    .filter(|one| one.id != me && one.distance >= ring.inner);
                all.extend(wanted.map(|one| Contender {
                    place: one.id.into(),
                    position: Some(one.position),
                    order: one.distance,
                }));
                found.len()
            }
            Self::List(reading) => entries(cx, reading, (id, ty), numbers.clone(), all),
        };
        cx.may_work(id, count.min(numbers.end).saturating_sub(numbers.start));
        count > numbers.end
    }
}

/// These give how many numbers there are.
fn points(cx: &AgentContext<'_>, ring: Ring, spacing: f64, numbers: Range<usize>, all: &mut Vec<Contender>) -> usize {
    let (up, ground) = (cx.state().space.up(), cx.state().ground_for(cx.agent()));
    let (centre, height) = (up.planar(ring.centre), up.height(ring.centre));
    let own = cx.position_of(cx.agent()).map_or(centre, |own| up.planar(own));
    let (outer, inner) = (ring.outer + TOUCHING, (ring.inner - TOUCHING).max(0.0));
    let first = ((centre - outer) / spacing).ceil();
    let [across, down] = (((centre + outer) / spacing).floor() - first + 1.0)
        .min(DVec2::splat(MOST_POINTS_ACROSS + 2.0))
        .to_array()
        .map(|count| count as usize);
    for row in (numbers.start / across.max(1)..down).take_while(|row| row * across < numbers.end) {
        for column in numbers.start.saturating_sub(row * across)..across.min(numbers.end - row * across) {
            let point = (first + DVec2::new(column as f64, row as f64)) * spacing;
            if !(inner * inner..=outer * outer).contains(&point.distance_squared(centre)) {
                continue;
            }
            let position = match ground {
                Some(Ground::Mesh(room)) => {
                    room.surface.project(point.extend(height.into())).map(|spot| up.placed(spot.point))
                }
                Some(Ground::Grid(room)) if room.cells.is_wall(gumption_grid::Cell::containing(point.into())) => None,
                _ => Some(up.raised(point, height)),
            };
            all.extend(position.map(|at| Contender { place: at.into(), position, order: point.distance_squared(own) }));
        }
    }
    across * down
}

fn entries(
    cx: &mut AgentContext<'_>,
    reading: &Reading,
    (id, ty): (NodeId, Type),
    numbers: Range<usize>,
    all: &mut Vec<Contender>,
) -> usize {
    let complain =
        |cx: &mut AgentContext<'_>, text| cx.report(id, Diagnostic::error(text, reading.formula.place.clone()));
    let list = match cx.evaluate(reading, true, Expr::value) {
        Some(Value::Table(list)) => list,
        None | Some(Value::Nil) => return 0,
        Some(other) => {
            complain(cx, format!("`among` must give a list, not {}", other.noun()));
            return 0;
        }
    };
    for number in numbers.start..numbers.end.min(list.length()) {
        let Some(place) = list.value_at(number).filter(|place| **place != Value::Nil) else { continue };
        if place.type_of() != Some(ty) {
            complain(cx, format!("entry {} of `among` is {}, and `as` holds {}", number + 1, place.noun(), ty.noun()));
            break;
        }
        if place.as_agent().is_none_or(|agent| cx.is_alive(agent)) {
            all.push(Contender { place: place.clone(), position: position_of(cx, place), order: number as f64 });
        }
    }
    list.length()
}

pub(super) fn position_of(cx: &AgentContext<'_>, place: &Value) -> Option<Vector> {
    place.as_vector().or_else(|| cx.position_of(place.as_agent()?))
}

/// The corners of the box round those that are somewhere.
pub(super) fn bounds(candidates: &[Contender]) -> Option<[Vector; 2]> {
    let corners = candidates.iter().filter_map(|one| one.position).map(|position| [position; 2]);
    corners.reduce(|[low, high], [position, _]| [low.zip(position, f32::min), high.zip(position, f32::max)])
}
