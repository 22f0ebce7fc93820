//! Response curves. They use only arithmetic that vector instructions do alike, so one agent and a block agree exactly.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

use crate::brain::{Builder, Def, Entry, Spec};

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

/// `e` to a larger power than this is out of a float's range.
const LARGEST_EXPONENT: f64 = 700.0;
/// A smaller rate bends a curve by less than rounding would disturb it.
const SMALLEST_RATE: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(crate) enum Curve {
    Linear {
        slope: f64,
        offset: f64,
    },
    Quadratic {
        a: f64,
        b: f64,
        c: f64,
    },
    Exponential {
        rate: f64,
        at_one: f64,
    },
    Log {
        rate: f64,
        at_one: f64,
    },
    Logistic {
        steepness: f64,
        midpoint: f64,
    },
    Bell {
        center: f64,
        spread: f64,
    },
    Step {
        at: f64,
    },
    /// Sorted by x.
    Points(Vec<(f64, f64)>),
}

/// Repeats the code for each curve with `$y` as its function, so that a loop in it does not branch on the curve.
macro_rules! per_curve {
    ($curve:expr, $y:ident => $code:expr) => {{
        use std::convert::identity;
        use $crate::decide::curve::{Curve, between_points, exp, ln};
        macro_rules! with {
            ($function:expr) => {{
                let $y = $function;
                $code
            }};
        }
        match *$curve {
            Curve::Linear { slope, offset } => with!(move |x: f64| slope * x + offset),
            Curve::Quadratic { a, b, c } => with!(move |x: f64| (a * x + b) * x + c),
            Curve::Exponential { rate, at_one } => with!(identity(
                #[inline(always)]
                move |x: f64| (exp(rate * x) - 1.0) / at_one
            )),
            Curve::Log { rate, at_one } => with!(identity(
                #[inline(always)]
                move |x: f64| ln(1.0 + rate * x) / at_one
            )),
            Curve::Logistic { steepness, midpoint } => {
                with!(identity(
                    #[inline(always)]
                    move |x: f64| 1.0 / (1.0 + exp(steepness * (midpoint - x)))
                ))
            }
            Curve::Bell { center, spread } => with!(identity(
                #[inline(always)]
                move |x: f64| exp((x - center) * (x - center) * spread)
            )),
            Curve::Step { at } => with!(move |x: f64| if x >= at { 1.0 } else { 0.0 }),
            Curve::Points(ref points) => with!(move |x: f64| between_points(points, x)),
        }
    }};
}
pub(super) use per_curve;

impl Default for Curve {
    fn default() -> Self {
        Self::Linear { slope: 1.0, offset: 0.0 }
    }
}

impl Curve {
    pub(super) fn compile(builder: &mut Builder, entry: &Entry) -> Option<Self> {
        let table = match &entry.value {
            Def::Table(table) if table.kind.as_deref().is_some_and(|kind| CURVES.contains(&kind)) => table,
            _ => {
                return builder.mismatch(entry, "`curve`", "made by `ai.curve`, as in `ai.curve.linear { slope = -1 }`");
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

/// Level before the first point and after the last.
pub(super) fn between_points(points: &[(f64, f64)], x: f64) -> f64 {
    let after = points.partition_point(|point| point.0 <= x);
    match (after.checked_sub(1).map(|before| points[before]), points.get(after).copied()) {
        (Some((x0, y0)), Some((x1, y1))) => y0 + (y1 - y0) * ((x - x0) / (x1 - x0)),
        (before, after) => before.or(after).map_or(0.0, |point| point.1),
    }
}

/// Adding this to a small float leaves the nearest whole number in its low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// `e^x` to within 3 parts in 10^10.
#[inline(always)]
pub(super) fn exp(x: f64) -> f64 {
    let x = if x > -LARGEST_EXPONENT { x } else { -LARGEST_EXPONENT };
    let x = if x < LARGEST_EXPONENT { x } else { LARGEST_EXPONENT };
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2;
    let (r2, r4) = (r * r, (r * r) * (r * r));
    let low = (1.0 + r) + r2 * (1.0 / 2.0 + r * (1.0 / 6.0));
    let high = (1.0 / 24.0 + r * (1.0 / 120.0)) + r2 * (1.0 / 720.0 + r * (1.0 / 5040.0) + r2 * (1.0 / 40320.0));
    f64::from_bits((low + r4 * high).to_bits().wrapping_add(rounded.to_bits() << 52))
}

/// The natural logarithm of a positive, finite `x`, to within 10^-10.
#[inline(always)]
pub(super) fn ln(x: f64) -> f64 {
    // Scaling by √2 first centres the mantissa on 1, where the series is shortest.
    let biased_exponent = (x * SQRT_2).to_bits() >> 52;
    let mantissa = x * f64::from_bits(2046u64.wrapping_sub(biased_exponent) << 52);
    let exponent = f64::from_bits(ROUNDER.to_bits() + biased_exponent) - (ROUNDER + 1023.0);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let q = s * s;
    exponent * LN_2 + 2.0 * s * (1.0 + q * (1.0 / 3.0 + q * (1.0 / 5.0 + q * (1.0 / 7.0 + q * (1.0 / 9.0 + q / 11.0)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomials_are_as_exact_as_they_claim() {
        for step in -7000..=7000 {
            let x = f64::from(step) * 0.0999;
            assert!((exp(x) / libm::exp(x) - 1.0).abs() < 3e-10, "exp({x})");
            assert!((ln(libm::exp(x)) - x).abs() < 1e-10, "ln(exp({x}))");
        }
        assert_eq!((exp(0.0), ln(1.0)), (1.0, 0.0));
    }
}
