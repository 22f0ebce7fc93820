//! What `ai.grid` and `ai.navmesh` share: reading their fields and files, and handing the result to a world.

use std::sync::Arc;

use gumption_core::base::diagnostic::unknown;
use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::source::resolve;
use gumption_core::base::value::{Table, Value};
use gumption_core::runtime::spatial::Map;
use gumption_core::spatial::Edit;
use gumption_core::world::World;
use gumption_mesh::Up;

use crate::bind::data;
use crate::vm::{Item, Lua, Returns, Slot};

/// Where the table that a script gets keeps the ground itself.
const GROUND: &str = "cells";

/// A grid or a mesh that a script has made.
#[derive(Clone)]
pub(crate) struct SceneGround {
    pub map: Map,
    /// If the script said.
    pub up: Option<Up>,
}

impl SceneGround {
    pub fn read(lua: Lua<'_>, slot: Slot, what: &str) -> Result<Self> {
        let top = lua.top();
        let ground =
            (lua.item(slot) == Item::Table).then(|| lua.object::<Arc<Self>>(lua.get_field(slot, GROUND))).flatten();
        lua.truncate(top);
        ground.map(Arc::unwrap_or_clone).ok_or_else(|| lua.mismatch(slot, what, "made by `ai.grid` or `ai.navmesh`"))
    }

    /// Returns a frozen table of the fields. It counts as so many bytes of the scripts' memory.
    pub fn give(self, lua: Lua<'_>, fields: Table, bytes: usize) -> Returns {
        let made = lua.new_table(0, 5);
        for (name, value) in fields.fields() {
            data::push_frozen(lua, value)?;
            lua.set_field(made, name.as_str().unwrap_or_default());
        }
        lua.push_object(Arc::new(self), bytes);
        lua.set_field(made, GROUND);
        lua.freeze(made);
        Ok(1)
    }

    pub fn set(&self, world: &mut World) -> Result<()> {
        world.edit_space(Some(self.map.clone()).into())?;
        self.up.map_or(Ok(()), |up| world.edit_space(Edit::Up(up)))
    }

    /// Gives a world the ground that its scene starts with.
    pub fn install(&self, world: &mut World) -> Result<()> {
        world.state.scene_grid = self.map.digest();
        self.set(world)
    }

    /// Whether the world's scene gave it this one.
    pub fn is_installed(&self, world: &World) -> bool {
        world.state.has_scene_grid(&self.map) && self.up.is_none_or(|up| up == world.up())
    }
}

pub(super) fn up(lua: Lua<'_>, slot: Slot, what: &str) -> Result<Up> {
    match &*lua.text(slot, what)? {
        "y" | "Y" => Ok(Up::Y),
        "z" | "Z" => Ok(Up::Z),
        other => Err(Error::invalid(format!("{what} must be \"y\" or \"z\", not \"{other}\""))),
    }
}

pub(super) fn cost(value: &Value, what: &str) -> Result<u8> {
    let cost = value.as_number().filter(|cost| (1.0..=255.0).contains(cost) && cost.fract() == 0.0);
    cost.map(|cost| cost as u8)
        .ok_or_else(|| Error::invalid(format!("{what} must be a whole number from 1 to 255, not {value}")))
}

/// The table that a constructor was given.
#[derive(Clone, Copy)]
pub(super) struct GroundFields<'a>(pub Lua<'a>);

impl<'a> GroundFields<'a> {
    /// Checks that the fields are known and belong together, and gives the first field of their form.
    /// Every form takes the `common` ones, and `needs` says what chooses one.
    pub fn form(
        self,
        name: &str,
        forms: &[&[&'static str]],
        common: &[&'static str],
        needs: &str,
    ) -> Result<&'static str> {
        let (lua, mut given) = (self.0, Vec::new());
        lua.for_each(1, |key, _| {
            given.push(
                lua.string::<String>(key)
                    .ok_or_else(|| Error::invalid(format!("`ai.{name}` takes only named fields")))?,
            );
            Ok(())
        })?;
        given.retain(|field| !common.contains(&field.as_str()));
        let known = || forms.iter().chain([&common]).flat_map(|form| form.iter().copied());
        if let Some(field) = given.iter().find(|field| !known().any(|known| known == *field)) {
            return Err(Error::new(ErrorKind::UnknownName, unknown("field", field, known())));
        }
        let form = forms.iter().find(|form| given.iter().any(|field| field == form[0]));
        let form = form.ok_or_else(|| Error::invalid(format!("`ai.{name}` needs {needs}")))?;
        match given.iter().find(|field| !form.contains(&field.as_str())) {
            Some(stray) => Err(Error::invalid(format!("`{stray}` has no meaning for a {name} that has `{}`", form[0]))),
            None => Ok(form[0]),
        }
    }

    pub fn read<T>(self, name: &str, read: fn(Lua<'a>, Slot, &str) -> Result<T>) -> Result<Option<T>> {
        let value = self.0.optional(self.0.get_field(1, name), &format!("`{name}`"), read);
        self.0.pop(1);
        value
    }

    pub fn text(self, name: &str) -> Result<Option<String>> {
        Ok(self.read(name, Lua::text)?.map(|text| text.to_string()))
    }

    /// A field that names a file beside the script.
    pub fn path(self, name: &str) -> Result<Option<String>> {
        let script = self.0.caller();
        self.text(name)?.map(|path| resolve(script.as_ref().map_or("", |place| place.file()), &path)).transpose()
    }

    pub fn read_file(self, name: &str) -> Result<Vec<u8>, String> {
        match resolve("", name).map(|path| self.0.store().read(&path)) {
            Ok(Ok(bytes)) => bytes.ok_or_else(|| "there is no such file".to_owned()),
            Ok(Err(error)) => Err(error.to_string()),
            Err(_) => Err("it is outside the project".to_owned()),
        }
    }
}
