//! The `vector` library, computed as Luau does: in 32-bit floats, and in the same order.

use crate::base::value::{Type, Value, Vector};

/// A function of one to three vectors. Absent arguments are not in the slice.
pub struct VectorFunction {
    pub name: &'static str,
    pub least: usize,
    pub most: usize,
    pub gives: Type,
    /// Gives nil for bounds that are out of order.
    pub apply: fn(&[Vector]) -> Value,
}

impl VectorFunction {
    pub const MOST_ARGUMENTS: usize = 3;

    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    pub fn all() -> &'static [Self] {
        &FUNCTIONS
    }

    /// Whether this argument is a number, which `apply` gets in each component of a vector.
    pub(super) fn takes_number(&self, argument: usize) -> bool {
        argument == 2 && self.name == "lerp"
    }
}

const fn taking(count: usize, name: &'static str, apply: fn(&[Vector]) -> Value) -> VectorFunction {
    VectorFunction { name, least: count, most: count, gives: Type::Vector, apply }
}

static FUNCTIONS: [VectorFunction; 13] = [
    taking(1, "abs", |v| each(v[0], f32::abs).into()),
    VectorFunction {
        most: 3,
        gives: Type::Number,
        ..taking(2, "angle", |v| angle(v[0], v[1], v.get(2).copied()).into())
    },
    taking(1, "ceil", |v| each(v[0], f32::ceil).into()),
    taking(3, "clamp", |v| clamp(v[0], v[1], v[2]).into()),
    taking(2, "cross", |v| cross(v[0], v[1]).into()),
    VectorFunction { gives: Type::Number, ..taking(2, "dot", |v| dot(v[0], v[1]).into()) },
    taking(1, "floor", |v| each(v[0], f32::floor).into()),
    taking(3, "lerp", |v| v[0].zip(v[1], |a, b| if v[2].x == 1.0 { b } else { a + (b - a) * v[2].x }).into()),
    VectorFunction { gives: Type::Number, ..taking(1, "magnitude", |v| magnitude(v[0]).into()) },
    VectorFunction { most: usize::MAX, ..taking(1, "max", |v| v.iter().fold(v[0], |a, b| a.zip(*b, larger)).into()) },
    VectorFunction { most: usize::MAX, ..taking(1, "min", |v| v.iter().fold(v[0], |a, b| a.zip(*b, smaller)).into()) },
    taking(1, "normalize", |v| each(v[0], |part| part * (1.0 / magnitude(v[0]))).into()),
    taking(1, "sign", |v| each(v[0], |part| f32::from(i8::from(part > 0.0) - i8::from(part < 0.0))).into()),
];

fn each(vector: Vector, apply: impl Fn(f32) -> f32) -> Vector {
    Vector::new(apply(vector.x), apply(vector.y), apply(vector.z))
}

fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

fn smaller(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

fn clamp(vector: Vector, low: Vector, high: Vector) -> Option<Vector> {
    (low.x <= high.x && low.y <= high.y && low.z <= high.z).then(|| vector.zip(low, larger).zip(high, smaller))
}

fn dot(a: Vector, b: Vector) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z
}

fn magnitude(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

fn cross(a: Vector, b: Vector) -> Vector {
    Vector::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

/// `vector.angle`, which scripts call too. It works in 64 bits. An axis gives the angle its sign.
pub fn angle(a: Vector, b: Vector, axis: Option<Vector>) -> f64 {
    let parts = |vector: Vector| [vector.x, vector.y, vector.z].map(f64::from);
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let (a, b) = (parts(a), parts(b));
    let cross = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
    let angle = libm::atan2(dot(cross, cross).sqrt(), dot(a, b));
    if axis.is_some_and(|axis| dot(cross, parts(axis)) < 0.0) { -angle } else { angle }
}
