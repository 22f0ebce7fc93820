//! The frames of a waiting script, and how its locals go into them and come back.

use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, Value};
use gumption_core::runtime::brain::{LocalName, WaitSite};
use gumption_core::runtime::state::TableRoot;

use crate::bind::data;
use crate::bind::handle::Handle;
use crate::bind::tables::kept;
use crate::vm::{Item, Lua, Slot};

/// A stash that has been taken out while its script runs.
pub(super) struct Frames {
    pub words: Vec<u64>,
    /// A table here only says where to find the local: an empty one in `tables`, and any other by [`as_table`].
    pub values: Vec<Value>,
    pub tables: TableRoot,
}

fn is_in_tables(value: &Value) -> bool {
    value.as_table().is_some_and(Table::is_empty)
}

/// Names a handle that is no data, in words that outlast a save.
fn as_table(lua: Lua<'_>, handle: Handle) -> Option<Table> {
    let name = |index| Value::from(lua.store().brain(index).name());
    let (what, whose) = match handle {
        Handle::AgentConfig(agent) => ("config", agent.into()),
        Handle::BrainConfig(index) => ("config", name(index)),
        Handle::Brain(index) => ("brain", name(index)),
        Handle::Shared => ("world", true.into()),
        Handle::Data => ("data", true.into()),
        _ => return None,
    };
    Some(Table::new().with(what, whose))
}

fn as_handle(lua: Lua<'_>, table: &Table) -> Option<Handle> {
    let brain = |name: &Value| {
        let mut namesakes = lua.store().brains.namesakes(name.as_str()?).into_iter();
        namesakes.rfind(|index| lua.store().held_brain(*index).is_some())
    };
    let (what, whose) = table.fields().next()?;
    match (what.as_str()?, whose.as_agent()) {
        ("config", Some(agent)) => Some(Handle::AgentConfig(agent)),
        ("config", None) => brain(whose).map(Handle::BrainConfig),
        ("brain", _) => brain(whose).map(Handle::Brain),
        ("world", _) => Some(Handle::Shared),
        _ => Some(Handle::Data),
    }
}

impl Frames {
    /// Pushes the values from this index on.
    #[inline]
    pub fn push_from(&self, lua: Lua<'_>, first: usize) -> Result<()> {
        for (position, value) in (first as u32 + 1..).zip(&self.values[first..]) {
            match value {
                Value::Table(table) if table.is_empty() => kept::push(lua, self.tables, position)?,
                Value::Table(table) => {
                    as_handle(lua, table).map_or_else(|| lua.push_nil(), |handle| lua.push_handle(handle))
                }
                plain => data::push(lua, plain)?,
            }
        }
        Ok(())
    }

    /// Replaces the values from this index on by the locals of a wait, which begin at a slot.
    #[inline]
    pub fn keep(&mut self, lua: Lua<'_>, first: usize, site: &WaitSite, slot: Slot) -> Result<()> {
        for ((index, local), slot) in (first..).zip(&site.locals).zip(slot..) {
            let value = match data::scalar(lua.item(slot)) {
                Some(scalar) => scalar,
                None => self.keep_other(lua, index, local, slot).map_err(|error| blame(&error, local))?,
            };
            match self.values.get_mut(index) {
                Some(old) if is_in_tables(old) && !is_in_tables(&value) => {
                    *old = value;
                    kept::remove(lua, self.tables, index as u32 + 1)?;
                }
                Some(old) => *old = value,
                None => self.values.push(value),
            }
        }
        self.truncate(lua, first + site.locals.len())
    }

    fn keep_other(&self, lua: Lua<'_>, index: usize, local: &LocalName, slot: Slot) -> Result<Value> {
        let old = self.values.get(index);
        match lua.item(slot) {
            Item::String
                if old
                    .and_then(Value::as_str)
                    .is_some_and(|old| lua.bytes(slot, |new| new == old.as_bytes()) == Some(true)) =>
            {
                Ok(old.cloned().unwrap_or_default())
            }
            Item::String if local.is_needed => lua.value(slot),
            Item::String => Ok(lua.value(slot).unwrap_or_default()),
            _ if !local.is_needed => Ok(Value::Nil),
            Item::Table | Item::View(_) => {
                kept::keep(lua, self.tables, index as u32 + 1, slot)?;
                Ok(old.filter(|old| is_in_tables(old)).cloned().unwrap_or_else(|| Table::new().into()))
            }
            Item::Function => Err(Error::invalid(
                "a function cannot be saved; declare it with `local function` and do not assign to it, or name it again after the wait",
            )),
            Item::Handle(handle) => as_table(lua, handle).map_or_else(|| lua.value(slot), |table| Ok(table.into())),
            _ => lua.value(slot),
        }
    }

    #[inline]
    pub fn truncate(&mut self, lua: Lua<'_>, length: usize) -> Result<()> {
        while self.values.len() > length {
            if self.values.pop().is_some_and(|old| is_in_tables(&old)) {
                kept::remove(lua, self.tables, self.values.len() as u32 + 1)?;
            }
        }
        Ok(())
    }
}

#[cold]
fn blame(error: &Error, local: &LocalName) -> Error {
    let what = local
        .name
        .as_ref()
        .map_or("a value that the line or the loop around it needs".into(), |name| format!("`{name}`"));
    Error::new(error.kind(), format!("cannot keep {what} over this wait: {error}"))
}
