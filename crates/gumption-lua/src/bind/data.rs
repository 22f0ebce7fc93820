//! Copies plain data into and out of Lua.

use super::handle::Handle;
use crate::vm::{Item, Lua, Role, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::limits::Limits;
use gumption_core::base::value::{Table, Value};
pub(crate) use gumption_luau::BYTES_PER_STEP;

/// The value, unless it is a string, a table or no data at all.
#[inline(always)]
pub(crate) fn scalar(item: Item) -> Option<Value> {
    Some(match item {
        Item::Nil => Value::Nil,
        Item::Boolean(flag) => Value::Boolean(flag),
        Item::Number(number) => Value::Number(number),
        Item::Vector(vector) => Value::Vector(vector),
        Item::Handle(Handle::Agent(agent)) => Value::Agent(agent),
        _ => return None,
    })
}

pub(crate) fn read(lua: Lua<'_>, slot: Slot) -> Result<Value> {
    if let Some(value) = scalar(lua.item(slot)) {
        return Ok(value);
    }
    let bounds = |limits: &Limits| Ok((limits.deepest_data(), limits.data_size));
    let (depth_limit, size_limit) = match lua.role() {
        Role::Callback => lua.with_agent(|cx| bounds(cx.limits())),
        Role::Test | Role::Scene => lua.world(|world| bounds(world.limits())),
        Role::Load | Role::Export => bounds(&lua.store().limits),
    }?;
    let mut reader = Reader { lua, depth_limit, size_limit, size: 0, around: Vec::new() };
    let value = reader.read(slot);
    lua.charge(reader.size / Limits::ENTRY_SIZE)?;
    value
}

struct Reader<'a> {
    lua: Lua<'a>,
    depth_limit: u32,
    size_limit: usize,
    size: usize,
    /// The tables that are being read.
    around: Vec<usize>,
}

impl Reader<'_> {
    fn read(&mut self, slot: Slot) -> Result<Value> {
        match self.lua.item(slot) {
            Item::String => {
                self.grow(self.lua.length(slot))?;
                self.lua.string(slot).map(Value::String).ok_or_else(|| Error::invalid("a string must be UTF-8 text"))
            }
            Item::Table => self.table(slot).map(Value::Table),
            item => scalar(item).ok_or_else(|| {
                let plain = "numbers, booleans, strings, vectors, agents and tables of them";
                Error::invalid(format!("{} is not plain data ({plain})", item.noun()))
            }),
        }
    }

    fn table(&mut self, slot: Slot) -> Result<Table> {
        let (lua, identity) = (self.lua, self.lua.identity(slot));
        if self.around.contains(&identity) {
            return Err(Error::invalid("a table that contains itself is not plain data"));
        }
        if self.around.len() >= self.depth_limit as usize {
            return Err(Limits::reached("tables are nested too deeply", self.depth_limit, "data_depth"));
        }
        self.around.push(identity);
        let (mut items, mut others) = (Vec::new(), Vec::new());
        lua.for_each(slot, |key, value| {
            self.grow(Limits::ENTRY_SIZE)?;
            match lua.item(key) {
                Item::Number(index) if index == (items.len() + 1) as f64 => items.push(self.read(value)?),
                Item::Number(_) | Item::Boolean(_) | Item::String | Item::Handle(Handle::Agent(_)) => {
                    others.push((self.read(key)?, self.read(value)?));
                }
                item => {
                    let wanted = "a number, boolean, string or agent";
                    return Err(Error::invalid(format!("a key in plain data must be {wanted}, not {}", item.noun())));
                }
            }
            Ok(())
        })?;
        self.around.pop();
        if others.is_empty() {
            return Ok(items.into_iter().collect());
        }
        others.extend(items.into_iter().enumerate().map(|(at, item)| (Value::Number((at + 1) as f64), item)));
        Ok(Table::from_entries(others))
    }

    fn grow(&mut self, bytes: usize) -> Result<()> {
        self.size += bytes;
        if self.size > self.size_limit {
            return Err(Limits::reached("the value is too large", self.size_limit, "data_size"));
        }
        Ok(())
    }
}

/// Pushes a copy. Equal tables are built alike, so they iterate alike.
#[inline(always)]
pub(crate) fn push(lua: Lua<'_>, value: &Value) -> Result<()> {
    if let Value::Number(number) = value {
        lua.push_number(*number);
        return Ok(());
    }
    push_within(lua, value, false, 0)
}

pub(crate) fn push_frozen(lua: Lua<'_>, value: &Value) -> Result<()> {
    push_within(lua, value, true, 0)
}

fn push_within(lua: Lua<'_>, value: &Value, frozen: bool, depth: u32) -> Result<()> {
    match value {
        Value::Boolean(flag) => lua.push_boolean(*flag),
        Value::Number(number) => lua.push_number(*number),
        Value::Vector(vector) => lua.push_vector(*vector),
        Value::Agent(agent) => lua.push_handle(Handle::Agent(*agent)),
        Value::String(text) => {
            lua.charge(text.len() / BYTES_PER_STEP)?;
            lua.push_string(text);
        }
        Value::Table(_) if depth >= Limits::DEEPEST_DATA => return Err(Error::invalid("tables are nested too deeply")),
        Value::Table(table) => {
            lua.charge(table.items().len() + table.fields().len())?;
            let copy = lua.new_table(table.items().len(), table.fields().len());
            for (index, item) in (1..).zip(table.items()) {
                push_within(lua, item, frozen, depth + 1)?;
                lua.set_item(copy, index);
            }
            for (key, field) in table.fields() {
                push_within(lua, key, frozen, depth + 1)?;
                push_within(lua, field, frozen, depth + 1)?;
                lua.set(copy);
            }
            if frozen {
                lua.freeze(copy);
            }
        }
        _ => lua.push_nil(),
    }
    Ok(())
}
