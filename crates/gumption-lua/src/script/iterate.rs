//! Stands in for the iterator of a `for` that has a wait in it.
//!
//! Its state is plain data: a table, an order and a position. The order is one of the constants here, or else a list of
//! the table's keys, since a table may iterate otherwise once it has been kept.

use gumption_core::base::error::{Error, Result};

use crate::bind::tables::{library, view};
use crate::vm::{Item, Lua, Returns, Slot};

/// The positions up to the first nil.
const IPAIRS: f64 = 1.0;
/// The positions of a list, without its holes.
const LIST: f64 = 2.0;
/// The table has a row for each pass, with its values.
const ROWS: f64 = 3.0;

/// Takes what follows `in`, and gives the state.
pub(crate) fn begin(lua: Lua<'_>) -> Returns {
    lua.truncate(3);
    let (globals, is_table) = (lua.push_globals(), |slot| matches!(lua.item(slot), Item::Table | Item::View(_)));
    let (next, ipairs) = (lua.get_field(globals, "next"), lua.get_field(globals, "ipairs"));
    lua.new_table(0, 0);
    let next_item = lua.call(ipairs);
    let table = match lua.item(1) {
        Item::Table if !has_own_iterator(lua, 1) => 1,
        Item::View(_) => 1,
        Item::Function if lua.same(1, next) && is_table(2) && lua.item(3) == Item::Nil => 2,
        Item::Function if lua.same(1, next_item) && is_table(2) => {
            return give(lua, 2, IPAIRS, lua.number_at(3).unwrap_or(0.0));
        }
        // Luau's own iterators, such as that of `string.gmatch`, change nothing and come to an end.
        Item::Function if lua.definition(1).is_none() => return give(lua, push_rows(lua)?, ROWS, 0.0),
        Item::Function | Item::Table => {
            return Err(Error::invalid(
                "a loop with a wait in it cannot keep an iterator of your own; collect its values in a list first, and go through that",
            ));
        }
        other => return Err(Error::invalid(format!("attempt to iterate over {}", other.noun()))),
    };
    if library::is_list(lua, table)? {
        return give(lua, table, LIST, 0.0);
    }
    let real = view::as_real(lua, table)?;
    lua.push_copy(table);
    let (keys, mut count) = (lua.new_table(0, 0), 0);
    lua.for_each(real, |key, _| {
        count += 1;
        lua.push_copy(key);
        lua.set_item(keys, count);
        lua.charge(1)
    })?;
    lua.push_number(0.0);
    Ok(3)
}

fn has_own_iterator(lua: Lua<'_>, table: Slot) -> bool {
    let has = |metatable, event| lua.item(lua.get_field(metatable, event)) != Item::Nil;
    lua.metatable(table).is_some_and(|metatable| has(metatable, "__iter") || has(metatable, "__call"))
}

fn give(lua: Lua<'_>, table: Slot, order: f64, position: f64) -> Returns {
    lua.push_copy(table);
    lua.push_number(order);
    lua.push_number(position);
    Ok(3)
}

fn push_rows(lua: Lua<'_>) -> Result<Slot> {
    let rows = lua.new_table(0, 0);
    for index in 1.. {
        lua.charge(1)?;
        let row = lua.new_table(0, 0);
        (1..=3).for_each(|slot| lua.push_copy(slot));
        let count = lua.call_for_all(row + 1);
        if lua.item(row + 1) == Item::Nil {
            break;
        }
        lua.push_copy(row + 1);
        lua.replace(3);
        (1..=count).rev().for_each(|position| lua.set_item(row, position));
        lua.set_item(rows, index);
    }
    Ok(rows)
}

/// Takes the state, and gives the next position and the values of that pass, or else nothing.
pub(crate) fn next(lua: Lua<'_>) -> Returns {
    let (order, done) = (lua.number_at(2), lua.number_at(3).unwrap_or(0.0) as i32);
    let length = library::length_of(lua, if order.is_some() { 1 } else { 2 })?;
    for position in
        (done.saturating_add(1)..).take_while(|position| order == Some(IPAIRS) || *position as usize <= length)
    {
        lua.truncate(3);
        lua.push_number(position.into());
        if order == Some(ROWS) {
            let row = library::push_item(lua, 1, position)?;
            lua.push_number(position.into());
            let count = library::length_of(lua, row)? as i32;
            (1..=count).try_for_each(|position| library::push_item(lua, row, position).map(drop))?;
            return Ok(1 + count);
        }
        match order {
            Some(_) => lua.push_number(position.into()),
            None => _ = library::push_item(lua, 2, position)?,
        }
        match lua.item(library::push_entry(lua, 1, 5)?) {
            Item::Nil if order == Some(IPAIRS) => break,
            Item::Nil => lua.charge(1)?,
            _ => return Ok(3),
        }
    }
    Ok(0)
}
