//! `ai.scene`: what a script says of a scene, read and checked.

use std::fmt;
use std::sync::Arc;

use crate::bind::handle::Handle;
use crate::bind::world_space;
use crate::load::define::mistake;
use crate::load::origin::Origin;
use crate::load::{define, freeze};
use crate::vm::{Item, Lua, Pinned, Returns, Slot};
use gumption_core::base::diagnostic::{Place, unknown};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::memory::Declaration;
use gumption_core::base::value::{Table, Text};
use gumption_core::behaviours::language;
use gumption_core::compile::look;
use gumption_core::runtime::brain::{Def, DefTable, Entry};

const FIELDS: [&str; 10] =
    ["name", "description", "look", "grid", "brains", "memory", "on_start", "on_update", "tools", "report"];
const TOOL_FIELDS: [&str; 4] = ["name", "description", "look", "use"];

/// Something that the user of a scene can do to a cell.
#[derive(Clone)]
pub struct Tool {
    label: Label,
    pub(crate) action: Hook,
}

#[derive(Clone)]
pub(crate) struct Label {
    pub name: Text,
    pub description: Option<Text>,
    pub look: Table,
}

#[derive(Clone)]
pub(crate) struct Hook {
    pub function: Pinned,
    pub place: Option<Place>,
}

pub(crate) struct SceneDefinition {
    pub label: Label,
    pub grid: Option<world_space::SceneGround>,
    /// Indices into the state's brains.
    pub brains: Vec<u32>,
    pub memory: Vec<Declaration>,
    pub on_start: Option<Hook>,
    pub on_update: Option<Hook>,
    pub report: Option<Hook>,
    pub tools: Vec<Tool>,
}

impl Tool {
    /// Its `name`.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// Its `description`, a hint for the user.
    pub fn description(&self) -> Option<&str> {
        self.label.description.as_deref()
    }

    /// Its `look` table, which tells a viewer how to draw it.
    pub fn look(&self) -> &Table {
        &self.label.look
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tool({:?})", self.name())
    }
}

/// The scene, if the slot holds what `ai.scene` returned.
pub(crate) fn of_slot(lua: Lua<'_>, slot: Slot) -> Option<Arc<SceneDefinition>> {
    (lua.item(slot) == Item::Table).then(|| lua.store().scenes.borrow().get(&lua.identity(slot)).cloned())?
}

/// `ai.scene { ... }`. It returns a frozen copy of its table, so that tests can read the fields.
pub(crate) fn define(lua: Lua<'_>) -> Returns {
    define::expect_defining(lua, "scene")?;
    let fields = Fields::of(lua, 1, lua.caller().as_ref(), &FIELDS)?;
    let brain = |slot, _: Option<&Place>| match lua.item(slot) {
        Item::Handle(Handle::Brain(index)) => Ok(index),
        _ => Err(lua.mismatch(slot, "each of `brains`", "a brain")),
    };
    let tool = |slot, place: Option<&Place>| {
        let fields = Fields::of(lua, slot, place, &TOOL_FIELDS)?;
        let action = fields.hook("use")?.ok_or_else(|| Error::invalid("a tool needs `use`"))?;
        Ok(Tool { label: fields.label(look::of_tool)?, action })
    };
    let tools = fields.list("tools", tool)?;
    let script = SceneDefinition {
        label: fields.label(|look| look::of_scene(look, &tools.iter().map(Tool::name).collect::<Vec<_>>()))?,
        grid: fields.read("grid", |slot| world_space::SceneGround::read(lua, slot, "`grid`"))?,
        brains: fields.list("brains", brain)?,
        memory: fields.read("memory", |slot| declarations(lua, slot))?.unwrap_or_default(),
        on_start: fields.hook("on_start")?,
        on_update: fields.hook("on_update")?,
        report: fields.hook("report")?,
        tools,
    };
    let mut names = std::collections::BTreeSet::new();
    if let Some(again) = script.tools.iter().find(|tool| !names.insert(tool.name())) {
        return Err(mistake(format!("two tools are named `{}`", again.name()), again.action.place.as_ref()));
    }
    let made = lua.clone_table(1);
    lua.freeze(made);
    freeze::later(lua, made);
    lua.store().brains.keep_group(lua.store().brains.open_group());
    lua.store().scenes.borrow_mut().insert(lua.identity(made), Arc::new(script));
    Ok(1)
}

/// Checks the scene's memory by compiling it as a brain's `world`.
fn declarations(lua: Lua<'_>, slot: Slot) -> Result<Vec<Declaration>> {
    if lua.item(slot) != Item::Table {
        return Err(lua.mismatch(slot, "`memory`", "a table"));
    }
    let memory = define::defaults(lua, slot)?;
    let mut table = DefTable { place: memory.place.clone(), ..DefTable::default() };
    table.set(&"name".into(), Entry { value: Def::Plain("scene".into()), place: None });
    table.set(&"world".into(), Entry { place: memory.place.clone(), value: Def::Table(memory) });
    Ok(language::compile(Arc::new(table))?.compiled.shared.to_vec())
}

/// A table of known fields, whose mistakes point at the field.
struct Fields<'a> {
    lua: Lua<'a>,
    table: Slot,
    origin: Origin,
}

impl<'a> Fields<'a> {
    fn of(lua: Lua<'a>, table: Slot, around: Option<&Place>, known: &[&str]) -> Result<Self> {
        if lua.item(table) != Item::Table {
            return Err(lua.mismatch(table, "this", "a table"));
        }
        let origin = Origin::of(lua, table, around);
        lua.for_each(table, |key, value| match lua.string::<String>(key) {
            Some(name) if known.contains(&name.as_str()) => Ok(()),
            Some(name) => {
                Err(mistake(unknown("field", &name, known.iter().copied()), origin.field(lua, &name, value).as_ref()))
            }
            None => Err(mistake("this table takes only named fields", origin.place.as_ref())),
        })?;
        Ok(Self { lua, table, origin })
    }

    fn read<T>(&self, name: &str, read: impl FnOnce(Slot) -> Result<T>) -> Result<Option<T>> {
        let slot = self.lua.get_field(self.table, name);
        let place = self.origin.field(self.lua, name, slot);
        let value = (self.lua.item(slot) != Item::Nil).then(|| read(slot).map_err(|error| error.at(place.as_ref())));
        self.lua.truncate(slot - 1);
        value.transpose()
    }

    fn label(&self, check_look: impl FnOnce(&Entry) -> Result<()>) -> Result<Label> {
        let look = |slot| {
            let look = self.lua.record(slot, "`look`")?;
            let table = define::table(self.lua, slot)?;
            check_look(&Entry { place: table.place.clone(), value: Def::Table(table) }).map(|()| look)
        };
        let text = |name| self.read(name, |slot| self.lua.text(slot, &format!("`{name}`")));
        Ok(Label {
            name: text("name")?.ok_or_else(|| mistake("this needs a `name`", self.origin.place.as_ref()))?,
            description: text("description")?,
            look: self.read("look", look)?.unwrap_or_default(),
        })
    }

    fn hook(&self, name: &str) -> Result<Option<Hook>> {
        let lua = self.lua;
        self.read(name, |slot| match lua.item(slot) {
            Item::Function => Ok(Hook { function: freeze::later(lua, slot), place: lua.definition(slot) }),
            _ => Err(lua.mismatch(slot, &format!("`{name}`"), "a function")),
        })
    }

    fn list<T>(&self, name: &str, read: impl Fn(Slot, Option<&Place>) -> Result<T>) -> Result<Vec<T>> {
        let lua = self.lua;
        let list = self.read(name, |list| {
            if lua.item(list) != Item::Table {
                return Err(lua.mismatch(list, &format!("`{name}`"), "a list"));
            }
            let (origin, mut entries) = (Origin::of(lua, list, self.origin.place.as_ref()), 0);
            lua.for_each(list, |key, _| {
                entries += 1;
                lua.number(key, &format!("`{name}` is a list, so each key")).map(drop)
            })?;
            // With a hole, one of the first positions is nil, which `read` refuses.
            let item = |index| {
                lua.truncate(list);
                let slot = lua.get_item(list, index as i32 + 1);
                let place = origin.item(lua, index, slot);
                read(slot, place.as_ref()).map_err(|error| error.at(place.as_ref()))
            };
            (0..origin.least_items().max(entries)).map(item).collect()
        });
        Ok(list?.unwrap_or_default())
    }
}
