//! Where Tiled draws a tile, and with it the tile's collision shapes.

use super::library::{TileRef, TiledLibrary};
use super::objects::ObjectInstance;
use super::projection::{Projection, isometric};
use crate::level::LevelError;
use crate::level::geometry::{Affine, Outline, Point2};

const FLIPPED_SIDEWAYS: u32 = 1 << 31;
const FLIPPED_UPSIDE_DOWN: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;

/// A tile as it is drawn, on the screen, from its bottom left corner.
pub struct Picture<'a> {
    tile: &'a TileRef,
    image_size: Point2,
    pub size: Point2,
}

impl<'a> Picture<'a> {
    /// At its own size, but for those sides of `size` that are not 0.
    pub fn new(tile: &'a TileRef, size: Point2, projection: &Projection) -> Self {
        let own = tile.data().map(|data| [[data.width, data.height], [data.imagewidth, data.imageheight]]);
        let sizes = own.into_iter().flatten().chain([[tile.tileset.tilewidth, tile.tileset.tileheight]]);
        let side = |axis: usize| sizes.clone().filter_map(|size| size[axis]).find(|side| *side > 0.0);
        let image_size = [0, 1].map(|axis| side(axis).unwrap_or(projection.tile_size[axis]));
        Self {
            tile,
            image_size,
            size: [0, 1].map(|axis| if size[axis] == 0.0 { image_size[axis] } else { size[axis] }),
        }
    }

    pub fn in_tile_layer(tile: &'a TileRef, projection: &Projection) -> Self {
        let fits_grid = tile.tileset.tilerendersize.as_deref() == Some("grid");
        Self::new(tile, if fits_grid { projection.tile_size } else { [0.0; 2] }, projection)
    }

    /// Its bottom left corner, from the point at which an object that shows it is placed.
    pub fn corner(&self, projection: &Projection) -> Point2 {
        let usual = if projection.has_diamonds() && !projection.is_staggered() { "bottom" } else { "bottomleft" };
        let alignment = self.tile.tileset.objectalignment.as_deref().filter(|&name| name != "unspecified");
        let has = |side| alignment.unwrap_or(usual).contains(side);
        let share = |near, far| match (has(near), has(far)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        [-share("left", "right") * self.size[0], share("bottom", "top") * self.size[1]]
    }

    /// From the pixels of the tile's image.
    fn image_to_screen(&self) -> Affine {
        let (tileset, [width, height]) = (&self.tile.tileset, self.size);
        let mut scale = [0, 1].map(|axis| self.size[axis] / self.image_size[axis]);
        if tileset.fillmode.as_deref() == Some("preserve-aspect-fit") {
            scale = [scale[0].min(scale[1]); 2];
        }
        let (turn, centre) = match self.tile.flags & FLIPPED_DIAGONALLY {
            0 => (Affine::IDENTITY, [width / 2.0, -height / 2.0]),
            _ => (Affine::linear([0.0, 1.0], [1.0, 0.0]), [height / 2.0, -width / 2.0]),
        };
        let flip =
            [FLIPPED_SIDEWAYS, FLIPPED_UPSIDE_DOWN].map(|flag| if self.tile.flags & flag == 0 { 1.0 } else { -1.0 });
        let centred = Affine::IDENTITY.then_shift(self.image_size.map(|side| -side / 2.0));
        let drawn = centred.then(Affine::scale(scale)).then(turn).then(Affine::scale(flip)).then_shift(centre);
        drawn.then_shift([tileset.tileoffset.x * scale[0], tileset.tileoffset.y * scale[1]])
    }

    /// The ground that it takes, and the size of that in cells. Among diamonds it stands on one as wide as itself.
    pub fn footprint(&self, projection: &Projection) -> (Outline, Point2) {
        let cells = [0, 1].map(|axis| self.size[axis] / projection.tile_size[axis]);
        if !projection.has_diamonds() {
            return (Outline::rectangle(self.image_size).transformed(self.image_to_screen()), cells);
        }
        let (side, x) = (cells[0].min(cells[1]), self.size[0] / 2.0);
        let [across, up] = projection.tile_size.map(|pixels| pixels * side / 2.0);
        (Outline::polygon([[x, 0.0], [x - across, -up], [x, -2.0 * up], [x + across, -up]]), [side; 2])
    }

    /// Gives each of the tile's collision shapes.
    pub fn for_each_shape(
        &self,
        library: &mut TiledLibrary<'_>,
        mut each: impl FnMut(Outline) -> Result<(), LevelError>,
    ) -> Result<(), LevelError> {
        let grid = self.tile.tileset.grid.as_ref().filter(|grid| grid.orientation.as_deref() == Some("isometric"));
        let to_image = grid.map_or(Affine::IDENTITY, |grid| {
            isometric([grid.width, grid.height]).then_shift([0.0, self.image_size[1] - grid.height])
        });
        let to_screen = self.image_to_screen();
        for shape in self.tile.data().map_or(&[][..], |data| data.shapes()) {
            let template = shape.template.as_ref().map(|name| library.template(name)).transpose()?;
            each(ObjectInstance::shape_of_tile(shape, template).outline(to_image).transformed(to_screen))?;
        }
        Ok(())
    }
}
