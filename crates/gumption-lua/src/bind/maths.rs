//! The maths that must give the same bits on every platform and every run.

use super::natives::add;
use crate::vm::{Lua, Returns, Role, Slot};
use gumption_core::base::error::Error;

/// Those that Luau and expressions both take from `libm`.
pub(crate) const INEXACT: [&str; 14] =
    ["acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "log", "log10", "pow", "sin", "sinh", "tan", "tanh"];

pub(crate) fn install(lua: Lua<'_>, globals: Slot) {
    let math = lua.get_field(globals, "math");
    add(lua, math, &[("random", random), ("randomseed", |_| Err(Error::invalid("the seed belongs to the world")))]);
    add(lua, lua.get_field(globals, "vector"), &[("angle", angle)]);
}

fn angle(lua: Lua<'_>) -> Returns {
    let parts = |vector: gumption_core::base::value::Vector| [vector.x, vector.y, vector.z].map(f64::from);
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let (a, b) = (parts(lua.vector(1, "the first argument")?), parts(lua.vector(2, "the second argument")?));
    let cross = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
    let angle = libm::atan2(dot(cross, cross).sqrt(), dot(a, b));
    let is_clockwise = lua.optional(3, "the axis", Lua::vector)?.is_some_and(|axis| dot(cross, parts(axis)) < 0.0);
    lua.give(if is_clockwise { -angle } else { angle })
}

fn random(lua: Lua<'_>) -> Returns {
    let bound = |slot| lua.number(slot, "a bound of `math.random`").map(f64::trunc);
    let range = match lua.top() {
        0 => None,
        1 => Some((1.0, bound(1)?)),
        _ => Some((bound(1)?, bound(2)?)),
    };
    if let Some((low, high)) = range.filter(|(low, high)| !(0.0..f64::INFINITY).contains(&(high - low))) {
        return Err(Error::invalid(format!("`math.random` has no whole number from {low} to {high}")));
    }
    let fraction = match lua.role() {
        Role::Callback => lua.with_agent(|cx| cx.random())?,
        Role::Test | Role::Scene => lua.world(|world| Ok(world.random()))?,
        Role::Load | Role::Export => {
            let count = lua.store().stream.replace(lua.store().stream.get().wrapping_add(1));
            (xxhash_rust::xxh3::xxh3_64(&count.to_le_bytes()) >> 11) as f64 / (1u64 << 53) as f64
        }
    };
    lua.give(range.map_or(fraction, |(low, high)| (low + (fraction * (high - low + 1.0)).floor()).min(high)))
}
