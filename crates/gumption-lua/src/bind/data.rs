//! Copies plain data into and out of Lua.

use super::handle::Handle;
use super::tables::{self, constants};
use crate::vm::{Item, Lua, Role, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::limits::Limits;
use gumption_core::base::value::{Table, TableMarks, Value};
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
    lua.charge(reader.size / BYTES_PER_STEP)?;
    value
}

/// The real table in this slot, with what `read` makes of each key's value.
pub(crate) fn read_entries(
    lua: Lua<'_>,
    table: Slot,
    mut read: impl FnMut(&Value, Slot) -> Result<Value>,
) -> Result<Table> {
    let (mut items, mut others) = (vec![Value::Nil; lua.length(table)], Vec::new());
    lua.for_each(table, |key, value| {
        let key = tables::key(lua, key)?;
        let value = read(&key, value)?;
        match key.as_position().and_then(|index| items.get_mut(index)) {
            Some(item) => *item = value,
            None => others.push((key, value)),
        }
        Ok::<_, Error>(())
    })?;
    lua.charge(items.len() / 4 + others.len())?;
    Ok(Table::from_parts(items, others))
}

/// A copy in which no table is a constant, or is also somewhere else.
pub(crate) fn without_identities(table: &Table) -> Table {
    table.map_tables(|nesting| nesting.has_aliased() || nesting.has_constant(), false, &mut |mut table| {
        table.set_identity(None);
        table
    })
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
            Item::Table => self.table(slot, slot).map(Value::Table),
            Item::View(payload) => match tables::unchanged(self.lua, payload)? {
                Some(table) => self.grow(table.size()).map(|()| without_identities(&table).into()),
                None => {
                    let table = self.table(tables::view::push_copy(self.lua, slot)?, slot);
                    self.lua.pop(1);
                    table.map(Value::Table)
                }
            },
            item => scalar(item).ok_or_else(|| {
                let plain = "numbers, booleans, strings, vectors, agents and tables of them";
                Error::invalid(format!("{} is not plain data ({plain})", item.noun()))
            }),
        }
    }

    /// `original` is the slot itself, or the view that it is a copy of.
    fn table(&mut self, slot: Slot, original: Slot) -> Result<Table> {
        let (lua, identity) = (self.lua, self.lua.identity(original));
        if self.around.contains(&identity) {
            return Err(Error::invalid("a table that contains itself is not plain data"));
        }
        if self.around.len() >= self.depth_limit as usize {
            return Err(Limits::reached("tables are nested too deeply", self.depth_limit, "data_depth"));
        }
        self.around.push(identity);
        let mut table = read_entries(lua, slot, |key, value| {
            self.grow(Table::ENTRY_SIZE + key.size())?;
            self.read(value)
        })?;
        self.around.pop();
        table.set_marks(TableMarks { class: constants::class_of(lua, slot)?, ..TableMarks::default() });
        Ok(table)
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
            lua.charge(table.length() + table.fields().len())?;
            let copy = lua.new_table(table.length(), table.fields().len());
            for (index, item) in (1..).zip(table.list()) {
                push_within(lua, item, frozen, depth + 1)?;
                lua.set_item(copy, index);
            }
            for (key, field) in table.fields() {
                if !key.as_table().is_some_and(|key| constants::push(lua, key)) {
                    push_within(lua, key, true, depth + 1)?;
                }
                push_within(lua, field, frozen, depth + 1)?;
                lua.set(copy);
            }
            if let Some(class) = &table.marks().class {
                constants::push_class(lua, class)?;
                lua.set_metatable(copy);
            }
            if frozen {
                lua.freeze(copy);
            }
        }
        _ => lua.push_nil(),
    }
    Ok(())
}
