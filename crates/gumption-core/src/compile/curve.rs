//! Reads what `ai.curve` makes.

use super::{Builder, Spec};
use crate::base::curve::{Curve, LARGEST_EXPONENT, exp, ln};
use crate::compile::schema::{Field, FieldType as T, Kind, field};
use crate::runtime::brain::Entry;

const RATE: &[Field] = &[field("rate", T::Number, "How strongly it bends.")];

pub(crate) const KINDS: &[Kind] = &[
    Kind::new(
        "curve.linear",
        "slope * x + offset",
        "ai.curve.linear {}",
        &[
            field("slope", T::Number, "Its rise from 0 to 1.").or(1.0),
            field("offset", T::Number, "Its height at 0.").or(0.0),
        ],
    ),
    Kind::new(
        "curve.quadratic",
        "a * x^2 + b * x + c",
        "ai.curve.quadratic {}",
        &[
            field("a", T::Number, "Multiplies x^2.").or(1.0),
            field("b", T::Number, "Multiplies x.").or(0.0),
            field("c", T::Number, "Its height at 0.").or(0.0),
        ],
    ),
    Kind::new("curve.exponential", "(e^(rate * x) - 1) / (e^rate - 1)", "ai.curve.exponential { rate = 3 }", RATE),
    Kind::new("curve.log", "ln(1 + rate * x) / ln(1 + rate)", "ai.curve.log { rate = 9 }", RATE),
    Kind::new(
        "curve.logistic",
        "An S.",
        "ai.curve.logistic {}",
        &[
            field("steepness", T::Number, "How fast it rises.").or(10.0),
            field("midpoint", T::Number, "Where it passes 0.5.").or(0.5),
        ],
    ),
    Kind::new(
        "curve.bell",
        "A hump.",
        "ai.curve.bell {}",
        &[
            field("center", T::Number, "Where it peaks.").or(0.5),
            field("width", T::Number, "How far it spreads.").or(0.15),
        ],
    ),
    Kind::new(
        "curve.step",
        "0, and then 1.",
        "ai.curve.step {}",
        &[field("at", T::Number, "Where it becomes 1.").or(0.5)],
    ),
    Kind::new(
        "curve.points",
        "Straight lines between points `{ x, y }`.",
        "ai.curve.points { { 0, 0 }, { 1, 1 } }",
        &[],
    )
    .with_items(&T::Any),
];

/// A smaller rate bends a curve by less than rounding would disturb it.
const SMALLEST_RATE: f64 = 1e-6;

impl Curve {
    pub(crate) fn compile(builder: &mut Builder, entry: &Entry) -> Option<Self> {
        let Some((kind, table)) = KINDS.iter().find_map(|kind| Some((kind, entry.of_kind(kind.name)?))) else {
            return builder.mismatch(entry, "`curve`", "made by `ai.curve`, as in `ai.curve.linear { slope = -1 }`");
        };
        let mut spec = Spec::of(table.clone(), &kind.schema);
        let curve = Self::read(builder, &mut spec, kind.name);
        builder.close(spec);
        curve
    }

    fn read(builder: &mut Builder, spec: &mut Spec, kind: &str) -> Option<Self> {
        let mut number = |field| builder.number(spec, field, f64::MIN..=f64::MAX).unwrap_or_default();
        Some(match kind {
            "curve.linear" => Self::Linear { slope: number("slope"), offset: number("offset") },
            "curve.quadratic" => Self::Quadratic { a: number("a"), b: number("b"), c: number("c") },
            "curve.logistic" => Self::Logistic { steepness: number("steepness"), midpoint: number("midpoint") },
            "curve.step" => Self::Step { at: number("at") },
            "curve.bell" => {
                let center = number("center");
                let width = builder.number(spec, "width", 1e-9..=f64::MAX)?;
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
