//! Tiled's XML formats: maps, tilesets, templates and object types.

use super::model::{
    Chunk, Class, Data, Pixel, ShapeGrid, Shapes, Template, Tile, TiledLayer, TiledMap, TiledObject, Tileset,
};
use super::properties::{Properties, TiledValue};
use crate::level::file::{LevelError, LevelFile};
use crate::level::number::{Whole, parse_whole};
use crate::level::{Property, excerpt, format};
use roxmltree::{Document, Node, ParsingOptions};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::fmt::Display;

/// Groups and class properties are read by recursion.
const DEEPEST: usize = 64;

#[derive(Clone, Copy)]
pub struct XmlElement<'a> {
    node: Node<'a, 'a>,
    file: &'a LevelFile,
    /// Blank bytes cut from the start of the file, which XML forbids and editors leave.
    skipped: usize,
    depth: usize,
}

type ReadElement<T> = fn(XmlElement<'_>) -> Result<T, LevelError>;

/// Reads a file that is either XML with the root element `root`, or JSON.
pub fn parse_or_json<T: DeserializeOwned>(file: &LevelFile, root: &str, read: ReadElement<T>) -> Result<T, LevelError> {
    if !file.starts_with('<') {
        return file.json();
    }
    let text = file.text.trim_start();
    let skipped = file.text.len() - text.len();
    if let Some(at) = file.text.find("<!ENTITY") {
        return Err(file.error_at(Some(at), "XML entities are not allowed"));
    }
    // Old maps name a DTD, which is never fetched.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let cause = format!("this is not well-formed XML: {error}");
        match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                file.error_at(Some(file.text.trim_end().len()), cause)
            }
            _ => file.error_on(file.text[..skipped].matches('\n').count() + error.pos().row as usize, cause),
        }
    })?;
    let element = XmlElement { node: document.root_element(), file, skipped, depth: 0 };
    match (root, element.name()) {
        (_, found) if found == root => read(element),
        ("map", "tileset") => Err(file.error(format::TILESET)),
        ("map", "template") => Err(file.error(format::TEMPLATE)),
        (_, found) => Err(element.error(format!("expected a Tiled <{root}>, but found <{found}>"))),
    }
}

/// A number as an attribute holds it.
trait Number: Sized {
    fn parse(text: &str) -> Option<Self>;
}

impl Number for f64 {
    fn parse(text: &str) -> Option<Self> {
        text.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }
}

impl<T: TryFrom<i64>> Number for Whole<T> {
    fn parse(text: &str) -> Option<Self> {
        parse_whole(text).map(Self)
    }
}

impl<'a> XmlElement<'a> {
    fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    fn at(self) -> Option<usize> {
        Some(self.skipped + self.node.range().start)
    }

    fn error(self, cause: impl Display) -> LevelError {
        self.file.error_at(self.at(), cause)
    }

    fn check_depth(self) -> Result<(), LevelError> {
        if self.depth > DEEPEST { Err(self.error(format!("elements are nested over {DEEPEST} deep"))) } else { Ok(()) }
    }

    fn children(self, names: &[&str]) -> impl Iterator<Item = Self> {
        let children = self.node.children().map(move |node| Self { node, depth: self.depth + 1, ..self });
        children.filter(|child| names.contains(&child.name()))
    }

    fn child(self, name: &str) -> Option<Self> {
        self.children(&[name]).next()
    }

    fn all<T>(self, names: &[&str], read: ReadElement<T>) -> Result<Vec<T>, LevelError> {
        self.children(names).map(read).collect()
    }

    fn text(self, attribute: &str) -> Option<String> {
        self.node.attribute(attribute).map(String::from)
    }

    fn parse<T: Number>(self, what: &str, text: &str) -> Result<T, LevelError> {
        T::parse(text)
            .ok_or_else(|| self.error(format!("<{}> cannot have {} as its {what}", self.name(), excerpt(text))))
    }

    fn number<T: Number>(self, attribute: &str) -> Result<Option<T>, LevelError> {
        self.node.attribute(attribute).map(|text| self.parse(attribute, text)).transpose()
    }

    fn required<T: Number>(self, attribute: &str) -> Result<T, LevelError> {
        self.number(attribute)?.ok_or_else(|| self.error(format!("<{}> has no {attribute}", self.name())))
    }

    fn whole<T: TryFrom<i64>>(self, attribute: &str) -> Result<T, LevelError> {
        self.required(attribute).map(|Whole(number)| number)
    }

    fn whole_or<T: TryFrom<i64>>(self, attribute: &str, default: T) -> Result<T, LevelError> {
        Ok(self.number(attribute)?.map_or(default, |Whole(number)| number))
    }

    fn or_zero(self, attribute: &str) -> Result<f64, LevelError> {
        self.number(attribute).map(Option::unwrap_or_default)
    }
}

const LAYERS: &[&str] = &["layer", "objectgroup", "group"];

pub fn map(element: XmlElement<'_>) -> Result<TiledMap, LevelError> {
    Ok(TiledMap {
        width: element.whole("width")?,
        height: element.whole("height")?,
        tilewidth: element.whole("tilewidth")?,
        tileheight: element.whole("tileheight")?,
        orientation: element.text("orientation"),
        staggeraxis: element.text("staggeraxis"),
        staggerindex: element.text("staggerindex"),
        skewx: element.or_zero("skewx")?,
        skewy: element.or_zero("skewy")?,
        infinite: element.whole_or("infinite", 0)? == 1,
        tilesets: element.all(&["tileset"], tileset)?,
        layers: element.all(LAYERS, layer)?,
        at: element.at(),
    })
}

pub fn tileset(element: XmlElement<'_>) -> Result<Tileset, LevelError> {
    let offset = |offset: XmlElement<'_>| Ok(Pixel { x: offset.or_zero("x")?, y: offset.or_zero("y")? });
    let grid = |grid: XmlElement<'_>| {
        let (width, height) = (grid.required("width")?, grid.required("height")?);
        Ok(ShapeGrid { orientation: grid.text("orientation"), width, height })
    };
    Ok(Tileset {
        firstgid: element.whole_or("firstgid", 1)?,
        source: element.text("source"),
        tilewidth: element.number("tilewidth")?,
        tileheight: element.number("tileheight")?,
        tileoffset: element.child("tileoffset").map(offset).transpose()?.unwrap_or_default(),
        objectalignment: element.text("objectalignment"),
        tilerendersize: element.text("tilerendersize"),
        fillmode: element.text("fillmode"),
        grid: element.child("grid").map(grid).transpose()?,
        tiles: element.all(&["tile"], tile)?.into_iter().map(|tile| (tile.id, tile)).collect(),
        ..Tileset::default()
    })
}

fn tile(element: XmlElement<'_>) -> Result<Tile, LevelError> {
    let of_image = |side| element.child("image").map_or(Ok(None), |image| image.number(side));
    let shapes = |group: XmlElement<'_>| group.all(&["object"], object).map(|objects| Shapes { objects });
    Ok(Tile {
        id: element.whole("id")?,
        kind: element.text("type"),
        class: element.text("class"),
        width: element.number("width")?,
        height: element.number("height")?,
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        objectgroup: element.child("objectgroup").map(shapes).transpose()?,
        properties: properties(element)?,
    })
}

pub fn object_types(element: XmlElement<'_>) -> Result<Vec<Class>, LevelError> {
    element.all(&["objecttype"], |class| {
        let members = named(class.children(&["property"]).filter(|member| member.node.has_attribute("default")))?;
        Ok(Class { name: class.text("name").unwrap_or_default(), members: Some(members), use_as: None })
    })
}

pub fn template(element: XmlElement<'_>) -> Result<Template, LevelError> {
    let inner = element.child("object").ok_or_else(|| element.error("the template has no <object>"))?;
    Ok(Template { tileset: element.child("tileset").map(tileset).transpose()?, object: object(inner)? })
}

fn layer(element: XmlElement<'_>) -> Result<TiledLayer, LevelError> {
    element.check_depth()?;
    let mut layer = TiledLayer {
        name: element.text("name").unwrap_or_default(),
        kind: if element.name() == "layer" { "tilelayer" } else { element.name() }.into(),
        class: element.text("class").unwrap_or_default(),
        properties: properties(element)?,
        offsetx: element.or_zero("offsetx")?,
        offsety: element.or_zero("offsety")?,
        objects: element.all(&["object"], object)?,
        layers: element.all(LAYERS, self::layer)?,
        at: element.at(),
        ..TiledLayer::default()
    };
    if let Some(tiles) = element.child("data") {
        (layer.width, layer.height) = (element.whole_or("width", 0)?, element.whole_or("height", 0)?);
        (layer.encoding, layer.compression) = (tiles.text("encoding"), tiles.text("compression"));
        (layer.data, layer.chunks) = (data(tiles)?, tiles.all(&["chunk"], chunk)?);
    }
    Ok(layer)
}

fn chunk(element: XmlElement<'_>) -> Result<Chunk, LevelError> {
    let (x, y) = (element.whole("x")?, element.whole("y")?);
    Ok(Chunk { x, y, width: element.whole("width")?, height: element.whole("height")?, data: data(element)? })
}

fn data(element: XmlElement<'_>) -> Result<Data, LevelError> {
    if element.child("tile").is_some() {
        return element.all(&["tile"], |tile| tile.whole_or("gid", 0)).map(Data::Tiles);
    }
    let texts = element.node.children().filter(Node::is_text);
    let at = texts.clone().next().map(|node| element.skipped + node.range().start);
    Ok(Data::Text { text: texts.filter_map(|node| node.text()).collect(), at: at.or(element.at()) })
}

fn object(element: XmlElement<'_>) -> Result<TiledObject, LevelError> {
    Ok(TiledObject {
        id: element.whole_or("id", 0)?,
        name: element.text("name"),
        kind: element.text("type"),
        class: element.text("class"),
        x: element.or_zero("x")?,
        y: element.or_zero("y")?,
        width: element.number("width")?,
        height: element.number("height")?,
        rotation: element.number("rotation")?,
        gid: element.number("gid")?,
        template: element.text("template"),
        polygon: element.child("polygon").map(points).transpose()?,
        polyline: element.child("polyline").map(points).transpose()?,
        ellipse: element.child("ellipse").is_some(),
        capsule: element.child("capsule").is_some(),
        point: element.child("point").is_some(),
        text: element.child("text").map(|_| IgnoredAny),
        properties: properties(element)?,
    })
}

fn points(element: XmlElement<'_>) -> Result<Vec<Pixel>, LevelError> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        Ok(Pixel { x: element.parse("point's x", x)?, y: element.parse("point's y", y)? })
    };
    element.node.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn properties(owner: XmlElement<'_>) -> Result<Properties, LevelError> {
    named(owner.children(&["properties"]).flat_map(|list| list.children(&["property"])))
}

fn named<'a>(properties: impl Iterator<Item = XmlElement<'a>>) -> Result<Properties, LevelError> {
    let named = properties.map(|property| Ok((property.text("name").unwrap_or_default(), value(property)?)));
    named.collect::<Result<_, _>>().map(Properties)
}

fn value(element: XmlElement<'_>) -> Result<TiledValue, LevelError> {
    element.check_depth()?;
    let node = element.node;
    // A string of several lines is the element's text.
    let text = node.attribute("value").or(node.attribute("default")).or(node.text()).unwrap_or_default();
    Ok(match node.attribute("type") {
        Some("bool") => TiledValue::Plain(Property::Boolean(Property::String(text.into()).is_set())),
        Some("int" | "float" | "object") => TiledValue::Plain(Property::Number(element.parse("value", text)?)),
        Some("class") => TiledValue::Class(element.text("propertytype").unwrap_or_default(), properties(element)?),
        Some("list") => TiledValue::List(element.all(&["item"], value)?),
        _ => TiledValue::Plain(Property::String(text.into())),
    })
}
