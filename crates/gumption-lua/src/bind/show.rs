//! Values as text, for `print`, logs and failed tests.

use super::data::BYTES_PER_STEP;
use crate::vm::{Item, Lua, Returns, Slot};
use gumption_core::base::error::Result;

const LONGEST_SHOWN: usize = 1000;
const MOST_PRINTED_LINES: usize = 10_000;
const LONGEST_PRINTED_LINE: usize = 4_000;

/// The value as it would be written, where that is possible.
pub(crate) fn show(lua: Lua<'_>, slot: Slot) -> String {
    let (top, item) = (lua.top(), lua.item(slot));
    let mut text = lua.value(slot).map_or_else(|_| item.noun().into(), |value| value.to_string());
    lua.truncate(top);
    if text.len() > LONGEST_SHOWN {
        text.replace_range(text.floor_char_boundary(LONGEST_SHOWN).., " ...");
    }
    text
}

/// The arguments from this slot on, as one line. Tables of plain data show their contents.
pub(crate) fn line_of(lua: Lua<'_>, first: Slot) -> Result<String> {
    let mut line = String::new();
    for slot in first..=lua.top() {
        let part =
            if matches!(lua.item(slot), Item::Table | Item::View(_)) { show(lua, slot) } else { lua.display(slot) };
        lua.charge(part.len() / BYTES_PER_STEP)?;
        line.extend([if slot > first { " " } else { "" }, &part]);
    }
    Ok(line)
}

pub(crate) fn print(lua: Lua<'_>) -> Returns {
    print_line(lua, &line_of(lua, 1)?);
    Ok(0)
}

pub(super) fn print_line(lua: Lua<'_>, line: &str) {
    let mut printed = lua.store().printed.borrow_mut();
    if printed.len() == MOST_PRINTED_LINES {
        printed.pop_front();
    }
    printed.push_back(line[..line.floor_char_boundary(LONGEST_PRINTED_LINE)].into());
}
