//! Response curves. They use only arithmetic that vector instructions do alike, so one agent and a block agree exactly.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

/// `e` to a larger power than this is out of a float's range.
pub(crate) const LARGEST_EXPONENT: f64 = 700.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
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

/// Clamps to 0..1. NaN stays NaN.
#[inline(always)]
pub(crate) fn unit(x: f64) -> f64 {
    clamp(x, 0.0, 1.0)
}

/// `f64::clamp` without its assertion, in the form that becomes two instructions.
#[inline(always)]
fn clamp(x: f64, least: f64, most: f64) -> f64 {
    let at_least = if x < least { least } else { x };
    if at_least > most { most } else { at_least }
}

impl Default for Curve {
    fn default() -> Self {
        Self::Linear { slope: 1.0, offset: 0.0 }
    }
}

impl Curve {
    /// The clamped output for each input in 0..1, or NaN for NaN. Each curve has its own loop, so that none branches.
    #[inline(always)]
    pub(crate) fn respond<const N: usize>(&self, inputs: &[f64; N], outputs: &mut [f64; N]) {
        macro_rules! each {
            ($x:ident => $y:expr) => {
                for (output, &$x) in outputs.iter_mut().zip(inputs) {
                    *output = unit($y);
                }
            };
        }
        match *self {
            Self::Linear { slope, offset } => each!(x => slope * x + offset),
            Self::Quadratic { a, b, c } => each!(x => (a * x + b) * x + c),
            Self::Exponential { rate, at_one } => each!(x => (exp(rate * x) - 1.0) / at_one),
            Self::Log { rate, at_one } => each!(x => ln(1.0 + rate * x) / at_one),
            Self::Logistic { steepness, midpoint }
                if (steepness * midpoint).abs().max((steepness * (1.0 - midpoint)).abs()) <= GENTLE =>
            {
                // It never leaves 0..1, so it needs no clamp.
                for (output, x) in outputs.iter_mut().zip(inputs) {
                    *output = gentle_logistic(steepness * (x - midpoint));
                }
            }
            Self::Logistic { steepness, midpoint } => each!(x => 1.0 / (1.0 + exp(steepness * (midpoint - x)))),
            Self::Bell { center, spread } => each!(x => exp((x - center) * (x - center) * spread)),
            Self::Step { at } => each!(x => if x.is_nan() { x } else { f64::from(x >= at) }),
            Self::Points(ref points) => each!(x => if x.is_nan() { x } else { between_points(points, x) }),
        }
    }

    /// The output for one input.
    #[inline]
    pub(crate) fn at(&self, input: f64) -> f64 {
        let mut output = [0.0];
        self.respond(&[input], &mut output);
        output[0]
    }

    /// The greatest output between two inputs.
    #[inline]
    pub(crate) fn greatest(&self, a: f64, b: f64) -> f64 {
        let inside = |x: f64| self.at(clamp(x, a.min(b), a.max(b)));
        self.at(a).max(self.at(b)).max(match *self {
            Self::Quadratic { a, b, .. } => inside(-b / (2.0 * a)),
            Self::Bell { center, .. } => inside(center),
            // Two points with one x make a jump, whose first side no input gives exactly.
            Self::Points(ref points) => points
                .iter()
                .filter(|(x, _)| (a.min(b)..=a.max(b)).contains(x))
                .map(|(_, y)| unit(*y))
                .fold(0.0, f64::max),
            _ => 0.0,
        })
    }
}

/// Level before the first point and after the last.
fn between_points(points: &[(f64, f64)], x: f64) -> f64 {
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
pub(crate) fn exp(x: f64) -> f64 {
    let x = clamp(x, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2;
    let (r2, r4) = (r * r, (r * r) * (r * r));
    let low = (1.0 + r) + r2 * (1.0 / 2.0 + r * (1.0 / 6.0));
    let high = (1.0 / 24.0 + r * (1.0 / 120.0)) + r2 * (1.0 / 720.0 + r * (1.0 / 5040.0) + r2 * (1.0 / 40320.0));
    (low + r4 * high) * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

/// How far from 0 [`gentle_logistic`] holds. The default curve goes to 5.
const GENTLE: f64 = 6.0;

/// `1 / (1 + e^-z)` to within 10^-8, from the continued fraction of tanh. It takes half the operations of [`exp`].
#[inline(always)]
fn gentle_logistic(z: f64) -> f64 {
    let (q, q2) = (z * z, (z * z) * (z * z));
    let odd = (q2 + (3_960.0 * q + 2_162_160.0)) * q2 + (302_702_400.0 * q + 8_821_612_800.0);
    let even = (180.0 * q2 + (221_760.0 * q + 60_540_480.0)) * q2 + (4_151_347_200.0 * q + 35_286_451_200.0);
    0.5 + z * odd / even
}

/// The natural logarithm of a positive, finite `x`, to within 10^-10.
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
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
        for z in (-600..=600).map(|step| f64::from(step) * GENTLE / 600.0) {
            assert!((gentle_logistic(z) - 1.0 / (1.0 + libm::exp(-z))).abs() < 1e-8, "logistic({z})");
        }
        assert!(exp(f64::NAN).is_nan() && ln(f64::NAN).is_nan());
        assert_eq!((exp(0.0), ln(1.0)), (1.0, 0.0));
    }
}
