//! Turns a script's tables into a definition that knows nothing of Lua.

use std::collections::HashMap;
use std::sync::Arc;

use super::origin::Origin;
use crate::bind::handle::Handle;
use crate::bind::{callback, data};
use crate::script;
use crate::vm::{Item, Lua, Role, Slot};
use gumption_core::base::diagnostic::{Diagnostic, Place};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Text, Value};
use gumption_core::runtime::brain::{Brain, Def, DefTable, Entry};

const DEEPEST: usize = 200;
/// How many holes a list may have in all. Without a bound, `{ [1e9] = x }` would fill memory with nils.
const MOST_HOLES: usize = 10_000;
/// About what an entry takes, once it is also compiled.
const BYTES_PER_ENTRY: usize = 128;

pub(crate) fn mistake(message: impl Into<String>, place: Option<&Place>) -> Error {
    Error::script(vec![Diagnostic::error(message, place.cloned())])
}

/// The constructor that made the table, if any.
pub(crate) fn kind_of(lua: Lua<'_>, table: Slot) -> Option<&'static str> {
    let identity = lua.identity(lua.metatable(table)?);
    lua.pop(1);
    lua.store().kinds.borrow().get(&identity).copied()
}

/// Refuses a table that inherits fields in Lua's way, since they would be silently lost.
pub(crate) fn refuse_inheritance(lua: Lua<'_>, table: Slot, place: Option<&Place>) -> Result<()> {
    let top = lua.top();
    let inherits = lua.metatable(table).is_some_and(|meta| lua.item(lua.get_field(meta, "__index")) != Item::Nil);
    lua.truncate(top);
    if inherits { Err(mistake("a definition cannot inherit through `__index`; use `extends`", place)) } else { Ok(()) }
}

/// Checks the call of a constructor that takes one table of fields.
pub(crate) fn expect_fields(lua: Lua<'_>, kind: &str, arguments: i32) -> Result<()> {
    let given = match lua.item(1) {
        Item::Table if arguments > 1 => format!("{arguments} arguments"),
        Item::Table => match kind_of(lua, 1) {
            Some(other) => format!("`ai.{other}` itself"),
            None => return refuse_inheritance(lua, 1, None),
        },
        other => other.noun().into(),
    };
    Err(Error::invalid(format!("`ai.{kind}` takes one table, as in `ai.{kind} {{ ... }}`, not {given}")))
}

/// Definitions last as long as the state, so code that runs every tick may not make them.
pub(crate) fn expect_defining(lua: Lua<'_>, kind: &str) -> Result<()> {
    if lua.role() == Role::Callback {
        return Err(Error::invalid(format!(
            "`ai.{kind}` cannot be called by a behaviour; call it when the file loads"
        )));
    }
    expect_fields(lua, kind, lua.top())
}

/// The definition in a table, as it is now.
pub(crate) fn table(lua: Lua<'_>, slot: Slot) -> Result<Arc<DefTable>> {
    Converter { lua, seen: HashMap::new(), depth: 0, in_defaults: 0 }.table(slot, lua.caller().as_ref())
}

/// The same for a table of keys and their defaults.
pub(crate) fn defaults(lua: Lua<'_>, slot: Slot) -> Result<Arc<DefTable>> {
    Converter { lua, seen: HashMap::new(), depth: 0, in_defaults: 1 }.table(slot, lua.caller().as_ref())
}

/// Whether a default has what only data can: a class, or a key that is neither a name nor in its list.
fn is_only_data(lua: Lua<'_>, table: Slot) -> bool {
    let (top, length) = (lua.top(), lua.length(table) as f64);
    let is_usual = |key| {
        lua.item(key) == Item::String
            || lua.number_at(key).is_some_and(|at| (1.0..=length).contains(&at) && at.fract() == 0.0)
    };
    let has_class = lua.metatable(table).is_some();
    let has_other_keys = lua.for_each(table, |key, _| is_usual(key).then_some(()).ok_or(())).is_err();
    lua.truncate(top);
    (has_class || has_other_keys) && kind_of(lua, table).is_none()
}

struct Converter<'a> {
    lua: Lua<'a>,
    /// Tables and functions by identity. `None` marks a table that is being converted.
    seen: HashMap<usize, Option<Def>>,
    depth: usize,
    /// 1 for a `memory` or the like, and more for what is in it.
    in_defaults: usize,
}

impl Converter<'_> {
    fn entry(&mut self, slot: Slot, place: Option<Place>) -> Result<Entry> {
        let lua = self.lua;
        lua.retain(BYTES_PER_ENTRY)?;
        let value = match lua.item(slot) {
            Item::View(_) => Def::Plain(lua.value(slot).map_err(|error| error.at(place.as_ref()))?),
            Item::Table if self.in_defaults > 1 && is_only_data(lua, slot) => {
                Def::Plain(lua.value(slot).map_err(|error| error.at(place.as_ref()))?)
            }
            Item::Table | Item::Function => self.shared(slot, place.as_ref())?,
            Item::Handle(Handle::Brain(index)) => {
                Def::Brain(Brain { scripts: None, group: None, ..lua.store().brain(index) })
            }
            Item::Handle(Handle::Hole) => Def::Plain(Value::Nil),
            Item::String => {
                lua.retain(lua.length(slot))?;
                Def::Plain(Value::String(lua.text(slot, "a string").map_err(|error| error.at(place.as_ref()))?))
            }
            item => match data::scalar(item) {
                Some(value) => Def::Plain(value),
                None => return Err(mistake(format!("{} cannot be part of a definition", item.noun()), place.as_ref())),
            },
        };
        Ok(Entry { value, place })
    }

    fn shared(&mut self, slot: Slot, place: Option<&Place>) -> Result<Def> {
        let identity = self.lua.identity(slot);
        match self.seen.get(&identity) {
            Some(Some(converted)) => return Ok(converted.clone()),
            Some(None) => return Err(mistake("this table contains itself", place)),
            None => drop(self.seen.insert(identity, None)),
        }
        let converted = match self.lua.item(slot) {
            Item::Function => Def::Function(callback::from_slot(self.lua, slot)),
            _ => Def::Table(self.table(slot, place)?),
        };
        self.seen.insert(identity, Some(converted.clone()));
        Ok(converted)
    }

    fn table(&mut self, slot: Slot, around: Option<&Place>) -> Result<Arc<DefTable>> {
        let lua = self.lua;
        let origin = Origin::of(lua, slot, around);
        let place = origin.place.as_ref();
        if self.depth >= DEEPEST {
            return Err(mistake(format!("tables are nested more than {DEEPEST} deep"), place));
        }
        refuse_inheritance(lua, slot, place)?;
        self.depth += 1;
        let (mut listed, mut fields) = (Vec::new(), Vec::new());
        lua.for_each(slot, |key, value| {
            match lua.item(key) {
                Item::Number(index) if index >= 1.0 && index.fract() == 0.0 => {
                    let index = index as usize - 1;
                    listed.push((index, self.entry(value, origin.item(lua, index, value))?));
                }
                Item::String => {
                    lua.retain(lua.length(key))?;
                    let name: Text = lua.text(key, "a field's name").map_err(|error| error.at(place))?;
                    let outer = self.in_defaults;
                    self.in_defaults +=
                        usize::from(outer > 0 || ["memory", "config", "world", "data"].contains(&&*name));
                    let entry = self.entry(value, origin.field(lua, &name, value))?;
                    self.in_defaults = outer;
                    fields.push((name, entry));
                }
                _ => return Err(mistake("a definition's keys must be names, or positions from 1", place)),
            }
            Ok(())
        })?;
        self.depth -= 1;
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        let items = fill_holes(lua, listed, &origin)?;
        let mut table = DefTable { kind: kind_of(lua, slot).map(Text::from), items, fields, place: origin.place };
        if table.kind.as_deref() == Some("script") {
            self.depth += 1;
            script::define::complete(lua, slot, &mut table, |behaviour, place| self.entry(behaviour, place))?;
            self.depth -= 1;
        }
        Ok(Arc::new(table))
    }
}

fn fill_holes(lua: Lua<'_>, mut listed: Vec<(usize, Entry)>, origin: &Origin) -> Result<Vec<Entry>> {
    listed.sort_by_key(|(index, _)| *index);
    let length = listed.last().map_or(0, |(index, _)| index + 1).max(origin.least_items());
    let holes = length.saturating_sub(listed.len());
    if holes > MOST_HOLES {
        return Err(mistake(format!("this list has more than {MOST_HOLES} holes"), origin.place.as_ref()));
    }
    lua.retain(holes * BYTES_PER_ENTRY)?;
    let (mut listed, nil) = (listed.into_iter().peekable(), lua.top() + 1);
    let hole = |index| Entry { value: Def::Plain(Value::Nil), place: origin.item(lua, index, nil) };
    Ok((0..length)
        .map(|index| listed.next_if(|(at, _)| *at == index).map_or_else(|| hole(index), |item| item.1))
        .collect())
}
