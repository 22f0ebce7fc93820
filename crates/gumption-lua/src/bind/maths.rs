//! The maths that must give the same bits on every platform and every run.

use super::natives::add;
use crate::vm::{Lua, Returns, Role, Slot};
use gumption_core::base::error::Error;

pub(crate) fn install(lua: Lua<'_>, globals: Slot) {
    let math = lua.get_field(globals, "math");
    add(lua, math, &[("random", random), ("randomseed", |_| Err(Error::invalid("the seed belongs to the world")))]);
    add(lua, lua.get_field(globals, "vector"), &[("angle", angle)]);
}

fn angle(lua: Lua<'_>) -> Returns {
    let (a, b) = (lua.vector(1, "the first argument")?, lua.vector(2, "the second argument")?);
    lua.give(gumption_core::expr::angle(a, b, lua.optional(3, "the axis", Lua::vector)?))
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
