//! Tells a file's format by its content, and names those that are easily taken for a level.

use super::file::{LevelError, LevelFile};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

pub enum LevelFormat {
    Tiled,
    Ldtk,
    Letters,
}

pub const TILESET: &str = "this is a Tiled tileset; give a map that uses it";
pub const TEMPLATE: &str = "this is a Tiled template; give a map that uses it";

/// By a key of the outermost JSON object. The first that matches counts.
const BY_KEY: [(&str, Result<LevelFormat, &str>); 11] = [
    ("defs", Ok(LevelFormat::Ldtk)),
    ("layerInstances", Err("this is one level of an LDtk project; give the .ldtk file, and name the level")),
    ("uniqueIdentifer", Err("this is LDtk's simplified export, which is not read; give the .ldtk file")),
    ("ogmoVersion", Err("this is a file of Ogmo Editor, whose formats are not read")),
    ("layers", Ok(LevelFormat::Tiled)),
    ("tilecount", Err(TILESET)),
    ("tiles", Err(TILESET)),
    ("object", Err(TEMPLATE)),
    ("maps", Err("this is a Tiled world; give one of its maps")),
    ("patterns", Err("this is a Tiled world; give one of its maps")),
    ("folders", Err("this is a Tiled project; give one of its maps")),
];

const BY_START: [(&str, &str); 4] = [
    ("return", "this is Lua, such as Tiled exports, which is not read as a map; give the TMX or JSON file"),
    ("version https://git-lfs", "this is a Git LFS pointer; run `git lfs pull` to get the file itself"),
    ("[gd_", "this is a file of Godot, whose formats are not read"),
    ("%YAML", "this is YAML, such as a scene of Unity, which is not read"),
];

pub fn of(file: &LevelFile) -> Result<LevelFormat, LevelError> {
    if file.starts_with('<') {
        return Ok(LevelFormat::Tiled);
    }
    if file.starts_with('{') {
        let keys: BTreeMap<String, IgnoredAny> = file.json()?;
        let unknown = Err("this JSON is neither a Tiled map (no `layers`) nor an LDtk project (no `defs`)");
        let found = BY_KEY.into_iter().find(|(key, _)| keys.contains_key(*key));
        return found.map_or(unknown, |(_, format)| format).map_err(|cause| file.error(cause));
    }
    let text = file.text.trim_start();
    if let Some((_, cause)) = BY_START.iter().find(|(start, _)| text.starts_with(start)) {
        return Err(file.error(cause));
    }
    let first_line = text.lines().next().unwrap_or_default();
    if first_line.contains(',') && first_line.bytes().all(|byte| b"0123456789,- ".contains(&byte)) {
        return Err(
            file.error("this is a layer exported as CSV, which is not read; give the Tiled map or LDtk project")
        );
    }
    Ok(LevelFormat::Letters)
}
