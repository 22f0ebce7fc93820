//! Where each table was written.

use std::ops::Range;

use super::files::SiteInFile;
use super::site::Site;
use crate::vm::{Item, Lua, Pinned, Returns, Role, Slot};
use gumption_core::base::diagnostic::Place;

pub(crate) fn install(lua: Lua<'_>) {
    lua.store().origins.set(weak_table(lua, "k"));
}

/// A table that does not keep its keys (`k`) or its values (`v`) alive.
pub(crate) fn weak_table(lua: Lua<'_>, mode: &str) -> Pinned {
    let (table, weak) = (lua.new_table(0, 0), lua.new_table(0, 1));
    lua.push_string(mode);
    lua.set_field(weak, "__mode");
    lua.set_metatable(table);
    lua.pin(table)
}

/// Code that runs every tick does not pay for places.
pub(crate) fn is_noting(lua: Lua<'_>) -> bool {
    matches!(lua.role(), Role::Load | Role::Test)
}

/// Pops what is known about the table: a [`Place`], or twice its site's number, plus one if it ends in a hole.
fn remember(lua: Lua<'_>, table: Slot) {
    let (origin, origins) = (lua.top(), lua.fetch(lua.store().origins.get()));
    lua.push_copy(table);
    lua.push_copy(origin);
    lua.set(origins);
    lua.truncate(origin - 1);
}

fn recall(lua: Lua<'_>, table: Slot) -> Slot {
    let origins = lua.fetch(lua.store().origins.get());
    lua.push_copy(table);
    lua.get(origins);
    lua.keep_top_at(origins);
    origins
}

/// What rewritten code calls with a site's number and the table made there. Returns the table.
pub(crate) fn note(lua: Lua<'_>) -> Returns {
    if let (true, Item::Number(number), Item::Table) = (is_noting(lua), lua.item(1), lua.item(2)) {
        let site = lua.store().files.site(number as usize);
        let last = site.and_then(|(_, site)| site.ends_in_lookup.then_some(site.items.len() as i32));
        let ends_in_hole = last.is_some_and(|last| lua.item(lua.get_item(2, last)) == Item::Nil);
        lua.push_number(number * 2.0 + f64::from(ends_in_hole));
        remember(lua, 2);
    }
    lua.push_copy(2);
    Ok(1)
}

/// Gives what a constructor made the origin of the table that it was given, or else the calling line.
pub(crate) fn inherit(lua: Lua<'_>, made: Slot, given: Option<Slot>) {
    if !is_noting(lua) {
        return;
    }
    let top = lua.top();
    if given.is_some_and(|given| lua.item(recall(lua, given)) != Item::Nil) {
        remember(lua, made);
    } else if let Some(place) = lua.caller() {
        lua.push_object(place, 0);
        remember(lua, made);
    }
    lua.truncate(top);
}

pub(crate) struct Origin {
    /// The table's own place.
    pub place: Option<Place>,
    site: Option<SiteInFile>,
    ends_in_hole: bool,
}

impl Origin {
    /// `around` is the place of whatever holds the table.
    pub fn of(lua: Lua<'_>, table: Slot, around: Option<&Place>) -> Self {
        let origin = recall(lua, table);
        let (item, line) = (lua.item(origin), lua.object::<Place>(origin));
        lua.pop(1);
        let code = if let Item::Number(code) = item { Some(code as usize) } else { None };
        let site = code.and_then(|code| lua.store().files.site(code / 2));
        let place =
            site.as_ref().map(|(file, site)| file.place(&site.span)).or(line).or_else(|| around.map(Place::whole_line));
        Self { place, site, ends_in_hole: code.is_some_and(|code| code % 2 == 1) }
    }

    /// How many items the table has at least, counting a nil at its end.
    pub fn least_items(&self) -> usize {
        self.site.as_ref().filter(|_| self.ends_in_hole).map_or(0, |(_, site)| site.items.len())
    }

    /// The place of the item at this index, counted from 0, whose value is in the slot.
    pub fn item(&self, lua: Lua<'_>, index: usize, value: Slot) -> Option<Place> {
        self.part(lua, value, |site| site.items.get(index))
    }

    pub fn field(&self, lua: Lua<'_>, name: &str, value: Slot) -> Option<Place> {
        self.part(lua, value, |site| site.fields.get(name))
    }

    /// A value that was put in later gets only a line, so that no editor rewrites the wrong literal.
    fn part(&self, lua: Lua<'_>, value: Slot, find: impl FnOnce(&Site) -> Option<&Range<u32>>) -> Option<Place> {
        let written = self.site.as_ref().and_then(|(file, site)| Some((file, find(site)?)));
        match written {
            Some((file, span)) if could_give(lua, file.text(span), value) => Some(file.place(span)),
            Some((file, span)) => Some(file.place(span).whole_line()),
            None => self.place.as_ref().map(Place::whole_line),
        }
    }
}

/// False if the text is a simple literal of some other value.
fn could_give(lua: Lua<'_>, text: &str, value: Slot) -> bool {
    let is_simple = |inner: &&str| !inner.contains(['"', '\'', '\\']);
    let quoted = text.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\''])).filter(is_simple);
    match (text.parse::<bool>(), text.parse::<f64>(), quoted) {
        (Ok(flag), _, _) => lua.item(value) == Item::Boolean(flag),
        (_, Ok(number), _) if number.is_finite() => lua.item(value) == Item::Number(number),
        (_, _, Some(inner)) => lua.string::<String>(value).as_deref() == Some(inner),
        _ => true,
    }
}
