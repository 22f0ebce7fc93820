use crate::Cell;
use serde_json::Value;
use std::collections::BTreeMap;

/// An object of a Tiled map or an entity of an LDtk level. It may lie off the map or in a wall.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// What other objects' properties call it: Tiled's number or LDtk's `iid`.
    pub id: String,
    /// The object's name, which may be empty, or the entity's identifier.
    pub name: String,
    /// The object's class (its type, in some versions of Tiled), or the entity's identifier.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// The cell that holds `position`.
    pub cell: Cell,
    /// Its middle, in cells, whose centres are whole numbers. For a polygon or polyline, the middle of the box around it.
    /// For a tile that stands on an isometric map, the middle of the ground under it.
    pub position: [f64; 2],
    /// Its width and height in cells, before any rotation.
    pub size: [f64; 2],
    /// The corners of a polygon or polyline, as positions.
    pub points: Vec<[f64; 2]>,
    /// Its custom properties or fields, with those of its template, tile and class. Those without a value are left
    /// out.
    pub properties: BTreeMap<String, Property>,
}

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Boolean(bool),
    /// An integer, a float or the id of a Tiled object.
    Number(f64),
    /// A string, colour, file name, enum value or the `iid` of an LDtk entity.
    String(String),
    /// An LDtk point.
    Cell(Cell),
    /// An array.
    List(Vec<Property>),
    /// A value of a Tiled class, or another with named parts.
    Table(BTreeMap<String, Property>),
}

impl Property {
    /// `special` has the first say on each value, however deep.
    pub(crate) fn from_json(value: &Value, special: &dyn Fn(&Value) -> Option<Self>) -> Option<Self> {
        let inner = |value| Self::from_json(value, special);
        special(value).or_else(|| match value {
            Value::Null => None,
            Value::Bool(value) => Some(Self::Boolean(*value)),
            Value::Number(value) => value.as_f64().map(Self::Number),
            Value::String(value) => Some(Self::String(value.clone())),
            Value::Array(items) => Some(Self::List(items.iter().filter_map(inner).collect())),
            Value::Object(members) => Some(Self::Table(
                members.iter().filter_map(|(key, value)| Some((key.clone(), inner(value)?))).collect(),
            )),
        })
    }

    /// Old versions of Tiled kept every property as a string.
    pub(crate) fn is_set(&self) -> bool {
        match self {
            Self::Boolean(value) => *value,
            Self::Number(value) => *value != 0.0,
            Self::String(value) => !matches!(value.trim().to_ascii_lowercase().as_str(), "" | "0" | "false"),
            _ => true,
        }
    }

    /// Roughly the bytes that a copy takes.
    pub(crate) fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::String(text) => text.len(),
                Self::List(items) => items.iter().map(Self::weight).sum(),
                Self::Table(members) => Self::weight_of_all(members),
                _ => 0,
            }
    }

    pub(crate) fn weight_of_all(members: &BTreeMap<String, Self>) -> usize {
        members.iter().map(|(key, value)| Self::weight_of_key(key) + value.weight()).sum()
    }

    pub(crate) fn weight_of_key(key: &str) -> usize {
        64 + key.len()
    }
}

/// Counts what spawns copy from templates, tiles, classes and layers, by which a small file could ask for gigabytes.
#[derive(Default)]
pub(crate) struct SpawnBudget(usize);

impl SpawnBudget {
    const BYTES: usize = 256 << 20;

    /// Also refuses a spawn whose numbers overflowed.
    pub(crate) fn admit(&mut self, spawn: &Spawn) -> Result<(), String> {
        if !spawn.points.iter().chain([&spawn.position, &spawn.size]).flatten().all(|at| at.is_finite()) {
            return Err(format!("object {} of layer {:?} is too far away to place", spawn.id, spawn.layer));
        }
        let texts = spawn.name.len() + spawn.class.len() + spawn.layer.len();
        let properties = Property::weight_of_all(&spawn.properties);
        self.take(size_of::<Spawn>() + texts + size_of_val(&spawn.points[..]) + properties)
    }

    pub(crate) fn take(&mut self, bytes: usize) -> Result<(), String> {
        self.0 += bytes;
        if self.0 > Self::BYTES {
            return Err(format!("its objects and their properties take more than {} MB", Self::BYTES >> 20));
        }
        Ok(())
    }
}
