//! The parts of Tiled's files that matter here. The JSON format is read straight into them; `tmx` builds the same.

use super::properties::Properties;
use crate::level::number::{Whole, whole, wholes};
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Deserialize)]
pub struct TiledMap {
    #[serde(deserialize_with = "whole")]
    pub width: u32,
    #[serde(deserialize_with = "whole")]
    pub height: u32,
    #[serde(deserialize_with = "whole")]
    pub tilewidth: u32,
    #[serde(deserialize_with = "whole")]
    pub tileheight: u32,
    pub orientation: Option<String>,
    pub staggeraxis: Option<String>,
    pub staggerindex: Option<String>,
    #[serde(default)]
    pub skewx: f64,
    #[serde(default)]
    pub skewy: f64,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<TiledLayer>,
    /// The byte at which its XML element starts.
    #[serde(skip)]
    pub at: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TiledLayer {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: Properties,
    /// In tiles, or 0 for the map's. Only old versions of Tiled let a layer have a size of its own.
    #[serde(deserialize_with = "whole")]
    pub width: u32,
    #[serde(deserialize_with = "whole")]
    pub height: u32,
    pub offsetx: f64,
    pub offsety: f64,
    pub encoding: Option<String>,
    pub compression: Option<String>,
    pub data: Data,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<TiledObject>,
    pub layers: Vec<TiledLayer>,
    #[serde(skip)]
    pub at: Option<usize>,
}

#[derive(Deserialize)]
pub struct Chunk {
    #[serde(deserialize_with = "whole")]
    pub x: i32,
    #[serde(deserialize_with = "whole")]
    pub y: i32,
    #[serde(deserialize_with = "whole")]
    pub width: u32,
    #[serde(deserialize_with = "whole")]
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
                wholes(de::value::SeqAccessDeserializer::new(tiles)).map(Data::Tiles)
            }
        }
        deserializer.deserialize_any(TilesOrText)
    }
}

/// What it leaves out, its template gives.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TiledObject {
    #[serde(deserialize_with = "whole")]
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
    pub gid: Option<Whole<u32>>,
    pub template: Option<String>,
    pub polygon: Option<Vec<Pixel>>,
    pub polyline: Option<Vec<Pixel>>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub text: Option<IgnoredAny>,
    pub properties: Properties,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: TiledObject,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    #[serde(deserialize_with = "whole")]
    pub firstgid: u32,
    pub source: Option<String>,
    pub tilewidth: Option<f64>,
    pub tileheight: Option<f64>,
    pub tileoffset: Pixel,
    pub objectalignment: Option<String>,
    pub tilerendersize: Option<String>,
    pub fillmode: Option<String>,
    pub grid: Option<ShapeGrid>,
    #[serde(deserialize_with = "tiles_by_id")]
    pub tiles: BTreeMap<u32, Tile>,
    /// Where the properties of tiles were before Tiled 1.2.
    pub tileproperties: BTreeMap<u32, Properties>,
}

/// The grid on which the collision shapes of a tileset were drawn.
#[derive(Deserialize)]
pub struct ShapeGrid {
    pub orientation: Option<String>,
    pub width: f64,
    pub height: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    #[serde(deserialize_with = "whole")]
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    /// The part of its own image that it shows.
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    /// Its collision shapes.
    pub objectgroup: Option<Shapes>,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub struct Shapes {
    #[serde(default)]
    pub objects: Vec<TiledObject>,
}

impl Tile {
    pub fn class(&self) -> &str {
        self.kind.as_deref().or(self.class.as_deref()).unwrap_or_default()
    }

    pub fn shapes(&self) -> &[TiledObject] {
        self.objectgroup.as_ref().map_or(&[], |shapes| &shapes.objects)
    }
}

/// An array since Tiled 1.2, and before that an object keyed by id.
fn tiles_by_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<u32, Tile>, D::Error> {
    let tiles = match Value::deserialize(deserializer)? {
        keyed @ Value::Object(_) => serde_json::from_value(keyed),
        listed => Vec::<Tile>::deserialize(listed).map(|tiles| tiles.into_iter().map(|tile| (tile.id, tile)).collect()),
    };
    tiles.map_err(de::Error::custom)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a Tiled project")]
pub struct TiledProject {
    pub property_types: Vec<Class>,
    /// Where the classes of tiles and objects were before Tiled 1.9.
    pub object_types_file: String,
}

/// An enum reads as a class without members.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Class {
    pub name: String,
    #[serde(alias = "properties")]
    pub members: Option<Properties>,
    pub use_as: Option<Vec<String>>,
}
