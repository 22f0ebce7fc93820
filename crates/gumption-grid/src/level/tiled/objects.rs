//! Tiled's objects, as shapes and as spawn points.

use super::classes::{ClassRole, Classes};
use super::layers::Placed;
use super::library::{TileRef, TiledLibrary};
use super::model::{Pixel, Template, Tile, TiledObject};
use super::picture::Picture;
use super::projection::Projection;
use super::properties::Properties;
use crate::Cell;
use crate::level::geometry::{Affine, Outline, Point2, bounds, middle, snap};
use crate::level::{LevelError, Spawn};
use std::rc::Rc;

enum ObjectShape<'a> {
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(&'a [Pixel]),
    Polyline(&'a [Pixel]),
    Point,
    Text,
}

impl<'a> ObjectShape<'a> {
    /// A rectangle has no mark, so it gives none.
    fn of(object: &'a TiledObject) -> Option<Self> {
        let marks = [
            object.polygon.as_deref().map(Self::Polygon),
            object.polyline.as_deref().map(Self::Polyline),
            object.ellipse.then_some(Self::Ellipse),
            object.capsule.then_some(Self::Capsule),
            object.point.then_some(Self::Point),
            object.text.map(|_| Self::Text),
        ];
        marks.into_iter().flatten().next()
    }

    fn corners(&self) -> Vec<Point2> {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points.iter().map(|point| [point.x, point.y]).collect(),
            _ => Vec::new(),
        }
    }
}

/// An object, with the template and the tile from which it takes what it lacks.
pub struct ObjectInstance<'a> {
    own: &'a TiledObject,
    template: Option<Rc<Template>>,
    pub tile: Option<TileRef>,
}

impl<'a> ObjectInstance<'a> {
    pub fn new(own: &'a TiledObject, library: &mut TiledLibrary<'_>) -> Result<Self, LevelError> {
        let name = own.template.as_ref().map(|name| library.map_file.resolve(name));
        let template = name.map(|name| library.template(&name)).transpose()?;
        let tile = match (own.gid, &template) {
            (Some(number), _) => library.tile(number.0)?,
            (None, Some(template)) => library.tile_of(template)?,
            (None, None) => None,
        };
        Ok(Self { own, template, tile })
    }

    pub fn shape_of_tile(own: &'a TiledObject, template: Option<Rc<Template>>) -> Self {
        Self { own, template, tile: None }
    }

    pub fn without_tile(&self) -> Self {
        Self { own: self.own, template: self.template.clone(), tile: None }
    }

    /// The object, then its template's.
    fn sources(&self) -> impl DoubleEndedIterator<Item = &TiledObject> {
        [self.own].into_iter().chain(self.template.as_ref().map(|template| &template.object))
    }

    pub fn tile_data(&self) -> Option<&Tile> {
        self.tile.as_ref()?.data()
    }

    pub fn class(&self) -> &str {
        let named = self.sources().flat_map(|object| [&object.kind, &object.class]).flatten().map(String::as_str);
        named.chain(self.tile_data().map(Tile::class)).find(|class| !class.is_empty()).unwrap_or_default()
    }

    pub fn roles(&self) -> &'static [ClassRole] {
        if self.tile.is_some() { &[ClassRole::Object, ClassRole::Tile] } else { &[ClassRole::Object] }
    }

    /// Each overrides those after it, and all override the class.
    pub fn properties(&self) -> impl DoubleEndedIterator<Item = &Properties> {
        self.sources().map(|object| &object.properties).chain(self.tile_data().map(|tile| &tile.properties))
    }

    fn shape(&self) -> ObjectShape<'_> {
        self.sources().find_map(ObjectShape::of).unwrap_or(ObjectShape::Rectangle)
    }

    fn size(&self) -> Point2 {
        let side = |side: fn(&TiledObject) -> Option<f64>| self.sources().find_map(side).unwrap_or_default();
        [side(|object| object.width), side(|object| object.height)]
    }

    /// Whether it is more than a point or a note.
    pub fn has_extent(&self) -> bool {
        match self.shape() {
            ObjectShape::Point | ObjectShape::Text => false,
            ObjectShape::Polygon(_) | ObjectShape::Polyline(_) => true,
            _ => self.tile.is_some() || self.size() != [0.0; 2],
        }
    }

    /// To the screen, from screen pixels that count from the object's own point before it is rotated.
    fn upright(&self, pixel_to_screen: Affine) -> Affine {
        let rotation = self.sources().find_map(|object| object.rotation).unwrap_or_default();
        Affine::rotation(rotation).then_shift(pixel_to_screen.apply([self.own.x, self.own.y]))
    }

    /// The same from the pixels of its shape, which lies on the ground.
    fn flat(&self, pixel_to_screen: Affine) -> Affine {
        let tilt =
            if matches!(self.shape(), ObjectShape::Text) { Affine::IDENTITY } else { pixel_to_screen.without_shift() };
        tilt.then(self.upright(pixel_to_screen))
    }

    /// The shape of an object that shows no tile, on the screen.
    pub fn outline(&self, pixel_to_screen: Affine) -> Outline {
        let (shape, size) = (self.shape(), self.size());
        let radii = size.map(|side| side.abs() / 2.0);
        let outline = match shape {
            ObjectShape::Rectangle => Outline::rectangle(size),
            ObjectShape::Ellipse => Outline::rounded(size, radii),
            ObjectShape::Capsule => Outline::rounded(size, [radii[0].min(radii[1]); 2]),
            ObjectShape::Polygon(_) => Outline::polygon(shape.corners()),
            ObjectShape::Polyline(_) => Outline { points: shape.corners(), is_closed: false },
            // One point, which blocks nothing.
            ObjectShape::Point | ObjectShape::Text => Outline::polygon([[0.0; 2]]),
        };
        outline.transformed(self.flat(pixel_to_screen))
    }

    /// The tile that it shows, and the way from that to the screen.
    pub fn picture(&self, projection: &Projection) -> Option<(Picture<'_>, Affine)> {
        let picture = Picture::new(self.tile.as_ref()?, self.size(), projection);
        let corner = Affine::IDENTITY.then_shift(picture.corner(projection));
        Some((picture, corner.then(self.upright(projection.pixel_to_screen))))
    }

    /// The ground that it takes, on the screen.
    pub fn footprint(&self, projection: &Projection) -> Outline {
        match self.picture(projection) {
            Some((picture, to_screen)) => picture.footprint(projection).0.transformed(to_screen),
            None => self.outline(projection.pixel_to_screen),
        }
    }

    /// Its positions count from the editor's tile `0,0`, and it has no cell yet.
    pub fn spawn(
        &self,
        layer: &Placed<'_>,
        projection: &Projection,
        classes: &mut Classes<'_>,
    ) -> Result<Spawn, LevelError> {
        let corners = self.shape().corners();
        let (to_screen, extent, size) = match self.picture(projection) {
            Some((picture, to_screen)) => {
                let (footprint, size) = picture.footprint(projection);
                (to_screen, bounds(footprint.points).unwrap_or_default(), size)
            }
            None => {
                let [low, high] = bounds(corners.iter().copied()).unwrap_or([[0.0; 2], self.size()]);
                let size = [0, 1].map(|axis| (high[axis] - low[axis]) / projection.pixels_per_cell()[axis]);
                (self.flat(projection.pixel_to_screen), [low, high], size)
            }
        };
        let to_position = to_screen.then(projection.of_layer(layer.offset));
        let place = |point| to_position.apply(point).map(snap);
        let defaults = classes.defaults(self.class(), self.roles())?;
        let properties = defaults.as_deref().into_iter().chain(self.properties().rev());
        Ok(Spawn {
            id: self.own.id.to_string(),
            name: self.sources().find_map(|object| object.name.clone()).unwrap_or_default(),
            class: self.class().into(),
            layer: layer.layer.name.clone(),
            cell: Cell::default(),
            position: place(middle(extent)),
            size,
            points: corners.into_iter().map(place).collect(),
            properties: classes.complete(properties.flat_map(|properties| &properties.0).collect())?,
        })
    }
}
