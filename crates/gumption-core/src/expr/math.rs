//! The `math` library, computed the same way on every platform.

/// A function of one to five numbers. Absent arguments are not in the slice.
pub struct MathFunction {
    pub name: &'static str,
    pub least: usize,
    pub most: usize,
    pub apply: fn(&[f64]) -> f64,
}

impl MathFunction {
    pub const MOST_ARGUMENTS: usize = 5;

    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    pub fn all() -> &'static [Self] {
        &FUNCTIONS
    }
}

const fn taking(count: usize, name: &'static str, apply: fn(&[f64]) -> f64) -> MathFunction {
    MathFunction { name, least: count, most: count, apply }
}

const RADIANS_PER_DEGREE: f64 = std::f64::consts::PI / 180.0;

static FUNCTIONS: [MathFunction; 26] = [
    taking(1, "abs", |x| x[0].abs()),
    taking(1, "acos", |x| libm::acos(x[0])),
    taking(1, "asin", |x| libm::asin(x[0])),
    taking(1, "atan", |x| libm::atan(x[0])),
    taking(2, "atan2", |x| libm::atan2(x[0], x[1])),
    taking(1, "ceil", |x| x[0].ceil()),
    taking(1, "cos", |x| libm::cos(x[0])),
    taking(1, "cosh", |x| libm::cosh(x[0])),
    taking(1, "deg", |x| x[0] / RADIANS_PER_DEGREE),
    taking(1, "exp", |x| libm::exp(x[0])),
    taking(1, "floor", |x| x[0].floor()),
    taking(2, "fmod", |x| libm::fmod(x[0], x[1])),
    taking(2, "ldexp", |x| if x[1].is_nan() { f64::NAN } else { libm::ldexp(x[0], x[1] as i32) }),
    taking(3, "lerp", |x| if x[2] == 1.0 { x[1] } else { x[0] + (x[1] - x[0]) * x[2] }),
    MathFunction { name: "log", least: 1, most: 2, apply: log },
    taking(1, "log10", |x| libm::log10(x[0])),
    taking(5, "map", |x| x[3] + (x[0] - x[1]) * (x[4] - x[3]) / (x[2] - x[1])),
    taking(2, "pow", |x| power(x[0], x[1])),
    taking(1, "rad", |x| x[0] * RADIANS_PER_DEGREE),
    taking(1, "round", |x| x[0].round()),
    taking(1, "sign", |x| f64::from(i8::from(x[0] > 0.0) - i8::from(x[0] < 0.0))),
    taking(1, "sin", |x| libm::sin(x[0])),
    taking(1, "sinh", |x| libm::sinh(x[0])),
    taking(1, "sqrt", |x| x[0].sqrt()),
    taking(1, "tan", |x| libm::tan(x[0])),
    taking(1, "tanh", |x| libm::tanh(x[0])),
];

/// `math.clamp` in a lowered function. It gives NaN where Luau would refuse the bounds.
pub(super) static STRICT_CLAMP: MathFunction =
    taking(3, "clamp", |x| if x[1] <= x[2] { x[0].clamp(x[1], x[2]) } else { f64::NAN });

/// Luau works out three exponents in a quicker way, which may round otherwise.
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.5 => base.sqrt(),
        2.0 => base * base,
        3.0 => base * base * base,
        _ => libm::pow(base, exponent),
    }
}

fn log(x: &[f64]) -> f64 {
    match x.get(1) {
        None => libm::log(x[0]),
        Some(2.0) => libm::log2(x[0]),
        Some(10.0) => libm::log10(x[0]),
        Some(base) => libm::log(x[0]) / libm::log(*base),
    }
}
