//! `expect(actual, wanted)`.

use crate::bind::show::show;
use crate::bind::tables::view::as_real;
use crate::vm::{Item, Lua, Returns, Slot};
use gumption_core::base::error::{Error, Result};

const TOLERANCE: f64 = 1e-6;
const DEEPEST: usize = 100;

pub(crate) fn expect(lua: Lua<'_>) -> Returns {
    if lua.top() < 2 {
        return Err(Error::invalid("`expect` takes the actual value and the wanted one"));
    }
    let Some(Difference { path, actual, wanted }) = compare(lua, 1, 2, 0)? else { return Ok(0) };
    let mut message = format!("expected {}, got {}", show(lua, 2), show(lua, 1));
    if !path.is_empty() {
        message += &format!("; at {path} expected {wanted}, got {actual}");
    }
    Err(Error::invalid(message))
}

struct Difference {
    path: String,
    actual: String,
    wanted: String,
}

fn is_close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= TOLERANCE || (a.is_nan() && b.is_nan())
}

fn compare(lua: Lua<'_>, actual: Slot, wanted: Slot, depth: usize) -> Result<Option<Difference>> {
    lua.charge(1)?;
    let is_same = match (lua.item(actual), lua.item(wanted)) {
        (Item::Number(a), Item::Number(b)) => is_close(a, b),
        (Item::Vector(a), Item::Vector(b)) => {
            [(a.x, b.x), (a.y, b.y), (a.z, b.z)].into_iter().all(|(a, b)| is_close(a.into(), b.into()))
        }
        (Item::Table | Item::View(_), Item::Table | Item::View(_)) if !lua.same(actual, wanted) => {
            return compare_tables(lua, as_real(lua, actual)?, as_real(lua, wanted)?, depth);
        }
        _ => lua.same(actual, wanted),
    };
    Ok((!is_same).then(|| Difference { path: String::new(), actual: show(lua, actual), wanted: show(lua, wanted) }))
}

fn compare_tables(lua: Lua<'_>, actual: Slot, wanted: Slot, depth: usize) -> Result<Option<Difference>> {
    if depth >= DEEPEST {
        return Err(Error::invalid("`expect` cannot compare tables that contain themselves or nest this deeply"));
    }
    let mut first = None;
    for table in [wanted, actual] {
        lua.for_each(table, |key, _| {
            let [a, b] = [actual, wanted].map(|side| {
                lua.push_copy(key);
                lua.get(side)
            });
            // The second pass looks only for what the first could not see.
            if first.is_none() && (table == wanted || lua.item(b) == Item::Nil) {
                first = compare(lua, a, b, depth + 1)?.map(|inner| {
                    let name = lua.string::<String>(key).filter(|name| gumption_core::base::value::is_name(name));
                    let step = name.map_or_else(|| format!("[{}]", show(lua, key)), |name| format!(".{name}"));
                    Difference { path: step + &inner.path, ..inner }
                });
            }
            Ok(())
        })?;
    }
    Ok(first)
}
