//! The classes of a Tiled project, whose defaults no map repeats.

use super::model::{Class, TiledProject};
use super::properties::{Properties, TiledValue};
use super::tmx;
use crate::level::file::{LevelError, LevelFile, LevelFiles};
use crate::level::spawn::SpawnBudget;
use crate::level::{Property, list};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const EXTENSION: &str = ".tiled-project";
/// How many folders are searched, from the map's own upwards.
const MOST_FOLDERS: usize = 32;
const DEEPEST: usize = 64;

/// What a class may be used as, in the words of a project.
#[derive(Clone, Copy)]
pub enum ClassRole {
    Property,
    Layer,
    Object,
    Tile,
}

const ROLES: [&str; 4] = ["property", "layer", "object", "tile"];

type Defaults = BTreeMap<String, [Option<Rc<Properties>>; ROLES.len()]>;
type Members = BTreeMap<String, Property>;

pub struct Classes<'a> {
    map_file: &'a LevelFile,
    files: &'a LevelFiles<'a>,
    /// By name and role. The project is looked for when the first class is met.
    defaults: Option<Defaults>,
    has_project: bool,
    /// The classes whose defaults would have mattered, when there is no project.
    missed: BTreeSet<String>,
    budget: SpawnBudget,
}

impl<'a> Classes<'a> {
    pub fn new(map_file: &'a LevelFile, files: &'a LevelFiles<'a>, project: Option<&str>) -> Result<Self, LevelError> {
        let defaults = project.map(|name| read(map_file, files, &[name.into()])).transpose()?;
        let has_project = defaults.is_some();
        Ok(Self { map_file, files, defaults, has_project, missed: BTreeSet::new(), budget: SpawnBudget::default() })
    }

    /// The defaults of a class, for the first of some roles that it may take.
    pub fn defaults(&mut self, class: &str, roles: &[ClassRole]) -> Result<Option<Rc<Properties>>, LevelError> {
        if class.is_empty() {
            return Ok(None);
        }
        if self.defaults.is_none() {
            let projects = nearest_projects(self.map_file, self.files);
            self.defaults = Some(read(self.map_file, self.files, &projects)?);
            self.has_project = !projects.is_empty();
        }
        let by_role = self.defaults.as_ref().and_then(|defaults| defaults.get(class));
        Ok(roles.iter().find_map(|&role| by_role?[role as usize].clone()))
    }

    /// The same, where it matters. A class that a project does not define is only a label.
    pub fn needed(&mut self, class: &str, roles: &[ClassRole]) -> Result<Option<Rc<Properties>>, LevelError> {
        let defaults = self.defaults(class, roles)?;
        if !self.has_project && !class.is_empty() && !self.missed.contains(class) {
            self.missed.insert(class.into());
        }
        Ok(defaults)
    }

    pub fn warning(&self) -> Option<String> {
        (!self.missed.is_empty()).then(|| {
            format!(
                "no {EXTENSION} file was found beside or above the map, so the defaults of these classes are \
                 unknown: {}; put it there or name it as `project`",
                list(&self.missed)
            )
        })
    }

    /// Values by name, each with the defaults of its class filled in.
    pub fn complete(&mut self, values: BTreeMap<&String, &TiledValue>) -> Result<Members, LevelError> {
        values.into_iter().map(|(name, value)| Ok((name.clone(), self.value(value, None, 0)?))).collect()
    }

    /// `default` is what the class around the value gives it, if there is one.
    fn value(&mut self, value: &TiledValue, default: Option<Property>, depth: usize) -> Result<Property, LevelError> {
        let weight = if let TiledValue::Plain(plain) = value { plain.weight() } else { size_of::<Property>() };
        self.budget.take(weight).map_err(|cause| self.map_file.error(cause))?;
        match value {
            TiledValue::Plain(plain) => Ok(plain.clone()),
            TiledValue::List(items) => {
                items.iter().map(|item| self.value(item, None, depth + 1)).collect::<Result<_, _>>().map(Property::List)
            }
            TiledValue::Class(class, _) if depth > DEEPEST => {
                Err(self.map_file.error(format!("the class {class:?} holds itself, or is nested over {DEEPEST} deep")))
            }
            TiledValue::Class(class, members) => {
                let (mut table, defaults) = match default {
                    Some(Property::Table(table)) => (table, None),
                    _ => (
                        Members::new(),
                        self.needed(class, &[ClassRole::Property, ClassRole::Object, ClassRole::Tile])?,
                    ),
                };
                for (name, member) in defaults.iter().flat_map(|defaults| &defaults.0).chain(&members.0) {
                    self.budget.take(Property::weight_of_key(name)).map_err(|cause| self.map_file.error(cause))?;
                    let member = self.value(member, table.remove(name), depth + 1)?;
                    table.insert(name.clone(), member);
                }
                Ok(Property::Table(table))
            }
        }
    }
}

/// The projects in the first folder that has any.
fn nearest_projects(map_file: &LevelFile, files: &LevelFiles<'_>) -> Vec<String> {
    let folders = (0..MOST_FOLDERS).map(|up| "../".repeat(up));
    let projects = folders.map_while(|folder| {
        let mut names = files.list(&map_file.resolve(&folder))?;
        names.retain(|name| name.to_ascii_lowercase().ends_with(EXTENSION) && !name.starts_with("._"));
        names.sort();
        names.dedup();
        Some(names.iter().map(|name| map_file.resolve(&format!("{folder}{name}"))).collect::<Vec<_>>())
    });
    projects.into_iter().find(|names| !names.is_empty()).unwrap_or_default()
}

fn read(map_file: &LevelFile, files: &LevelFiles<'_>, projects: &[String]) -> Result<Defaults, LevelError> {
    let mut all = Defaults::new();
    for name in projects {
        let mut own = Defaults::new();
        for class in classes_of(&files.follow(map_file, "project", name)?, files)? {
            let Some(members) = class.members.map(Rc::new) else { continue };
            for (role, slot) in ROLES.iter().zip(own.entry(class.name).or_default()) {
                if class.use_as.as_ref().is_none_or(|uses| uses.iter().any(|used| used == role)) {
                    slot.get_or_insert_with(|| Rc::clone(&members));
                }
            }
        }
        if let Some((class, _)) = own.iter().find(|(class, new)| all.get(*class).is_some_and(|old| old != *new)) {
            let cause = format!("the projects {} disagree on the class {class:?}", list(projects));
            return Err(map_file.error(format!("{cause}; name one as `project`")));
        }
        all.extend(own);
    }
    Ok(all)
}

/// The classes of a project, or of a file of them that Tiled exported.
fn classes_of(file: &LevelFile, files: &LevelFiles<'_>) -> Result<Vec<Class>, LevelError> {
    let exported = |file: &LevelFile| tmx::parse_or_json(file, "objecttypes", tmx::object_types);
    if !file.starts_with('{') {
        return exported(file);
    }
    let TiledProject { mut property_types, object_types_file } = file.json()?;
    if !object_types_file.is_empty() {
        property_types.extend(exported(&files.follow(file, "object types", &file.resolve(&object_types_file))?)?);
    }
    Ok(property_types)
}
