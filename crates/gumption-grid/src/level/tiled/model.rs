//! The parts of Tiled's files that matter here. The JSON format is read straight into them; `tmx` builds the same.

use crate::level::Property;
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Deserialize)]
pub struct Map {
    pub width: u64,
    pub height: u64,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub orientation: Option<String>,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
    /// The byte at which its XML element starts.
    #[serde(skip)]
    pub at: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub encoding: Option<String>,
    pub compression: Option<String>,
    pub data: Data,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    #[serde(skip)]
    pub at: Option<usize>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// Text is decoded only if its layer is asked for.
pub enum Data {
    Tiles(Vec<u32>),
    Text { text: String, at: Option<usize> },
}

impl Default for Data {
    fn default() -> Self {
        Self::Tiles(Vec::new())
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TilesOrText;
        impl<'de> Visitor<'de> for TilesOrText {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an array of tile numbers or a base64 string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text { text: text.into(), at: None })
            }

            fn visit_seq<A: SeqAccess<'de>>(self, tiles: A) -> Result<Data, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(tiles)).map(Data::Tiles)
            }
        }
        deserializer.deserialize_any(TilesOrText)
    }
}

/// What it leaves out, its template gives.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u64,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// What Tiled 1.9 alone calls the type.
    pub class: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub template: Option<String>,
    #[serde(alias = "polygon")]
    pub polyline: Option<Vec<Point>>,
    pub properties: Properties,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub objectalignment: Option<String>,
    #[serde(deserialize_with = "tiles_by_id")]
    pub tiles: BTreeMap<u32, Tile>,
    /// Where the properties of tiles were before Tiled 1.2.
    pub tileproperties: BTreeMap<u32, Properties>,
}

impl Tileset {
    pub fn properties(&self) -> impl Iterator<Item = &Properties> {
        self.tiles.values().map(|tile| &tile.properties).chain(self.tileproperties.values())
    }

    pub fn properties_of(&self, id: u32) -> Option<&Properties> {
        self.tileproperties.get(&id).or_else(|| self.tiles.get(&id).map(|tile| &tile.properties))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub properties: Properties,
}

/// An array since Tiled 1.2, and before that an object keyed by id.
fn tiles_by_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<u32, Tile>, D::Error> {
    let tiles = match Value::deserialize(deserializer)? {
        keyed @ Value::Object(_) => serde_json::from_value(keyed),
        listed => Vec::<Tile>::deserialize(listed).map(|tiles| tiles.into_iter().map(|tile| (tile.id, tile)).collect()),
    };
    tiles.map_err(de::Error::custom)
}

#[derive(Default)]
pub struct Properties(pub BTreeMap<String, Property>);

/// An array since Tiled 1.2, and before that an object keyed by name.
impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Named {
            name: String,
            #[serde(default)]
            value: Value,
        }
        let pairs: Vec<_> = match Value::deserialize(deserializer)? {
            Value::Object(keyed) => keyed.into_iter().collect(),
            listed => {
                let listed = Vec::<Named>::deserialize(listed).map_err(de::Error::custom)?;
                listed.into_iter().map(|Named { name, value }| (name, value)).collect()
            }
        };
        let property = |(name, value)| Some((name, Property::from_json(&value, &|_| None)?));
        Ok(Self(pairs.into_iter().filter_map(property).collect()))
    }
}
