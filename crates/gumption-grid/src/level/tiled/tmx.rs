//! Tiled's XML formats: maps, tilesets and templates.

use super::model::{Chunk, Data, Layer, Map, Object, Point, Properties, Template, Tile, Tileset};
use crate::level::file::{File, LevelError};
use crate::level::{Property, excerpt};
use roxmltree::{Document, Node, ParsingOptions};
use std::fmt::Display;
use std::str::FromStr;

/// Groups and class properties are read by recursion.
const DEEPEST: usize = 64;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a File,
    /// Blank bytes cut from the start of the file, which XML forbids and editors leave.
    skipped: usize,
    depth: usize,
}

type Read<T> = fn(Element<'_>) -> Result<T, LevelError>;

/// Reads a file whose root element must be `root`.
pub fn parse<T>(file: &File, root: &str, read: Read<T>) -> Result<T, LevelError> {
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
    let element = Element { node: document.root_element(), file, skipped, depth: 0 };
    if element.name() != root {
        return Err(element.error(format!("expected a Tiled <{root}>, but found <{}>", element.name())));
    }
    read(element)
}

impl<'a> Element<'a> {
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

    fn all<T>(self, names: &[&str], read: Read<T>) -> Result<Vec<T>, LevelError> {
        self.children(names).map(read).collect()
    }

    fn text(self, attribute: &str) -> Option<String> {
        self.node.attribute(attribute).map(String::from)
    }

    fn parse<T: FromStr>(self, what: &str, text: &str) -> Result<T, LevelError> {
        // Floats would also parse from `inf` and `NaN`.
        let number = text.trim().parse().ok().filter(|_| text.trim().parse().is_ok_and(f64::is_finite));
        number.ok_or_else(|| self.error(format!("<{}> cannot have {} as its {what}", self.name(), excerpt(text))))
    }

    fn number<T: FromStr>(self, attribute: &str) -> Result<Option<T>, LevelError> {
        self.node.attribute(attribute).map(|text| self.parse(attribute, text)).transpose()
    }

    fn required<T: FromStr>(self, attribute: &str) -> Result<T, LevelError> {
        self.number(attribute)?.ok_or_else(|| self.error(format!("<{}> has no {attribute}", self.name())))
    }
}

const LAYERS: &[&str] = &["layer", "objectgroup", "group"];

pub fn map(element: Element<'_>) -> Result<Map, LevelError> {
    Ok(Map {
        width: element.required("width")?,
        height: element.required("height")?,
        tilewidth: element.required("tilewidth")?,
        tileheight: element.required("tileheight")?,
        orientation: element.text("orientation"),
        infinite: element.number("infinite")? == Some(1),
        tilesets: element.all(&["tileset"], tileset)?,
        layers: element.all(LAYERS, layer)?,
        at: element.at(),
    })
}

pub fn tileset(element: Element<'_>) -> Result<Tileset, LevelError> {
    let tile = |tile: Element<'_>| {
        let id = tile.required("id")?;
        Ok((id, Tile { id, kind: tile.text("type"), class: tile.text("class"), properties: properties(tile)? }))
    };
    Ok(Tileset {
        firstgid: element.number("firstgid")?.unwrap_or(1),
        source: element.text("source"),
        objectalignment: element.text("objectalignment"),
        tiles: element.children(&["tile"]).map(tile).collect::<Result<_, _>>()?,
        ..Tileset::default()
    })
}

pub fn template(element: Element<'_>) -> Result<Template, LevelError> {
    let inner = element.child("object").ok_or_else(|| element.error("the template has no <object>"))?;
    Ok(Template { tileset: element.child("tileset").map(tileset).transpose()?, object: object(inner)? })
}

fn layer(element: Element<'_>) -> Result<Layer, LevelError> {
    element.check_depth()?;
    let mut layer = Layer {
        name: element.text("name").unwrap_or_default(),
        kind: if element.name() == "layer" { "tilelayer" } else { element.name() }.into(),
        offsetx: element.number("offsetx")?.unwrap_or_default(),
        offsety: element.number("offsety")?.unwrap_or_default(),
        objects: element.all(&["object"], object)?,
        layers: element.all(LAYERS, self::layer)?,
        at: element.at(),
        ..Layer::default()
    };
    if let Some(tiles) = element.child("data") {
        (layer.encoding, layer.compression) = (tiles.text("encoding"), tiles.text("compression"));
        (layer.data, layer.chunks) = (data(tiles)?, tiles.all(&["chunk"], chunk)?);
    }
    Ok(layer)
}

fn chunk(element: Element<'_>) -> Result<Chunk, LevelError> {
    let (x, y) = (element.required("x")?, element.required("y")?);
    Ok(Chunk { x, y, width: element.required("width")?, height: element.required("height")?, data: data(element)? })
}

fn data(element: Element<'_>) -> Result<Data, LevelError> {
    if element.child("tile").is_some() {
        return element.all(&["tile"], |tile| Ok(tile.number("gid")?.unwrap_or(0))).map(Data::Tiles);
    }
    let texts = element.node.children().filter(Node::is_text);
    let at = texts.clone().next().map(|node| element.skipped + node.range().start);
    Ok(Data::Text { text: texts.filter_map(|node| node.text()).collect(), at: at.or(element.at()) })
}

fn object(element: Element<'_>) -> Result<Object, LevelError> {
    Ok(Object {
        id: element.number("id")?.unwrap_or_default(),
        name: element.text("name"),
        kind: element.text("type"),
        class: element.text("class"),
        x: element.number("x")?.unwrap_or_default(),
        y: element.number("y")?.unwrap_or_default(),
        width: element.number("width")?,
        height: element.number("height")?,
        rotation: element.number("rotation")?,
        gid: element.number("gid")?,
        template: element.text("template"),
        polyline: element.children(&["polyline", "polygon"]).next().map(points).transpose()?,
        properties: properties(element)?,
    })
}

fn points(element: Element<'_>) -> Result<Vec<Point>, LevelError> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        Ok(Point { x: element.parse("point's x", x)?, y: element.parse("point's y", y)? })
    };
    element.node.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn properties(owner: Element<'_>) -> Result<Properties, LevelError> {
    let all = owner.children(&["properties"]).flat_map(|list| list.children(&["property"]));
    let named = all.map(|property| Ok((property.text("name").unwrap_or_default(), value(property)?)));
    named.collect::<Result<_, _>>().map(Properties)
}

fn value(element: Element<'_>) -> Result<Property, LevelError> {
    element.check_depth()?;
    // A string of several lines is the element's text.
    let text = element.node.attribute("value").or(element.node.text()).unwrap_or_default();
    Ok(match element.node.attribute("type") {
        Some("bool") => Property::Boolean(Property::String(text.into()).is_set()),
        Some("int" | "float" | "object") => Property::Number(element.parse("value", text)?),
        Some("class") => Property::Table(properties(element)?.0),
        Some("list") => Property::List(element.all(&["item"], value)?),
        _ => Property::String(text.into()),
    })
}
