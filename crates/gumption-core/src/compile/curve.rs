//! Reads what `ai.curve` makes.

use super::{Builder, Spec};
use crate::base::curve::{Curve, LARGEST_EXPONENT, exp, ln};
use crate::runtime::brain::{Def, Entry};

pub(crate) const CURVES: [&str; 8] = [
    "curve.linear",
    "curve.quadratic",
    "curve.exponential",
    "curve.log",
    "curve.logistic",
    "curve.bell",
    "curve.step",
    "curve.points",
];

/// A smaller rate bends a curve by less than rounding would disturb it.
const SMALLEST_RATE: f64 = 1e-6;

impl Curve {
    pub(crate) fn compile(builder: &mut Builder, entry: &Entry) -> Option<Self> {
        let table = match &entry.value {
            Def::Table(table) if table.kind.as_deref().is_some_and(|kind| CURVES.contains(&kind)) => table,
            _ => {
                return builder.mismatch(
                    entry,
                    "`curve`",
                    "made by `ai.curve`, as in `ai.curve.linear { slope = -1 }`",
                );
            }
        };
        let mut spec = Spec::new(table.clone());
        let curve = Self::read(builder, &mut spec, table.kind.as_deref().unwrap_or(""));
        builder.close(spec);
        curve
    }

    fn read(builder: &mut Builder, spec: &mut Spec, kind: &str) -> Option<Self> {
        let mut number = |field, default| builder.number(spec, field, f64::MIN..=f64::MAX).unwrap_or(default);
        Some(match kind {
            "curve.linear" => Self::Linear { slope: number("slope", 1.0), offset: number("offset", 0.0) },
            "curve.quadratic" => Self::Quadratic { a: number("a", 1.0), b: number("b", 0.0), c: number("c", 0.0) },
            "curve.logistic" => {
                Self::Logistic { steepness: number("steepness", 10.0), midpoint: number("midpoint", 0.5) }
            }
            "curve.step" => Self::Step { at: number("at", 0.5) },
            "curve.bell" => {
                let center = number("center", 0.5);
                let width = builder.number(spec, "width", 1e-9..=f64::MAX).unwrap_or(0.15);
                Self::Bell { center, spread: -0.5 / (width * width) }
            }
            "curve.points" => Self::Points(points(builder, spec)?),
            _ => {
                let is_log = kind == "curve.log";
                let allowed = if is_log { -0.999_999..=1e300 } else { -LARGEST_EXPONENT..=LARGEST_EXPONENT };
                let rate = builder.required(spec, "rate")?;
                match builder.as_number(&rate, "`rate`", allowed)? {
                    rate if rate.abs() < SMALLEST_RATE => Self::default(),
                    rate if is_log => Self::Log { rate, at_one: ln(1.0 + rate) },
                    rate => Self::Exponential { rate, at_one: exp(rate) - 1.0 },
                }
            }
        })
    }
}

fn points(builder: &mut Builder, spec: &mut Spec) -> Option<Vec<(f64, f64)>> {
    let mut points: Vec<(f64, f64)> = Vec::new();
    for entry in spec.items() {
        let [x, y] = &builder.as_list(&entry, "a point")[..] else {
            builder.error(entry.place, "a point is two numbers, as in `{ 0.5, 0.8 }`");
            return None;
        };
        let mut coordinate = |entry, what| builder.as_number(entry, what, f64::MIN..=f64::MAX);
        let (x, y) = (coordinate(x, "a point's x")?, coordinate(y, "a point's y")?);
        if points.last().is_some_and(|last| x < last.0) {
            builder.error(entry.place, "points must be in order of rising x");
        }
        points.push((x, y));
    }
    if points.is_empty() {
        builder.error(spec.place(), "`ai.curve.points` needs at least one point");
        return None;
    }
    Some(points)
}
