//! How a map's tiles, the pixels of its objects and the screen relate to cells.
//!
//! Tiled rotates objects and draws pictures on the screen, so everything goes by way of it.

use super::model::TiledMap;
use crate::level::excerpt;
use crate::level::geometry::{Affine, Point2, snap};

#[derive(Clone, Copy, PartialEq)]
enum TileLayout {
    /// Orthogonal, or skewed from that.
    Rows,
    Isometric,
    /// Diamonds, with every other row (axis 1) or column (axis 0) shifted.
    Staggered {
        axis: usize,
        shifts_even: bool,
    },
}

pub struct Projection {
    layout: TileLayout,
    pub tile_size: Point2,
    /// From the pixels in which objects are placed to the screen.
    pub pixel_to_screen: Affine,
    pub screen_to_position: Affine,
    /// Where on the screen the picture of tile `0,0` has its bottom left corner.
    pub picture_corner: Point2,
}

/// On an isometric grid, pixels run along the sides of a tile, and each side has as many as the tile is high.
pub fn isometric([width, height]: Point2) -> Affine {
    let slant = width / height / 2.0;
    Affine::linear([slant, 0.5], [-slant, 0.5]).then_shift([width / 2.0, 0.0])
}

impl Projection {
    pub fn of(map: &TiledMap) -> Result<Self, String> {
        if map.tilewidth == 0 || map.tileheight == 0 {
            return Err("the width and height of a tile must be at least 1".into());
        }
        let tile_size @ [width, height] = [map.tilewidth, map.tileheight].map(f64::from);
        let (layout, pixel_to_screen) = match map.orientation.as_deref().unwrap_or("orthogonal") {
            "orthogonal" => (TileLayout::Rows, Affine::IDENTITY),
            "oblique" if map.skewx * map.skewy == width * height => return Err("the skew leaves tiles no area".into()),
            "oblique" => (TileLayout::Rows, Affine::linear([1.0, map.skewy / width], [map.skewx / height, 1.0])),
            "isometric" => (TileLayout::Isometric, isometric(tile_size)),
            "staggered" => {
                let axis = usize::from(map.staggeraxis.as_deref() != Some("x"));
                (
                    TileLayout::Staggered { axis, shifts_even: map.staggerindex.as_deref() == Some("even") },
                    Affine::IDENTITY,
                )
            }
            other => return Err(format!("the map is {}, but only maps of four-sided tiles are read", excerpt(other))),
        };
        let mut shift = [0.0; 2];
        if let TileLayout::Staggered { axis, shifts_even: true } = layout {
            shift[1 - axis] = tile_size[1 - axis] / 2.0;
        }
        let (tile_to_screen, picture_corner) = match layout {
            TileLayout::Rows => (Affine::scale(tile_size).then(pixel_to_screen), pixel_to_screen.apply([0.0, height])),
            _ => {
                (Affine::scale([height; 2]).then(isometric(tile_size)).then_shift(shift), [shift[0], shift[1] + height])
            }
        };
        let screen_to_position = tile_to_screen.inverse().then_shift([-0.5; 2]);
        Ok(Self { layout, tile_size, pixel_to_screen, screen_to_position, picture_corner })
    }

    /// Whether tiles are diamonds, on which pictures stand upright.
    pub fn has_diamonds(&self) -> bool {
        self.layout != TileLayout::Rows
    }

    pub fn is_staggered(&self) -> bool {
        matches!(self.layout, TileLayout::Staggered { .. })
    }

    /// How many of an object's pixels make a cell.
    pub fn pixels_per_cell(&self) -> Point2 {
        if self.layout == TileLayout::Isometric { [self.tile_size[1]; 2] } else { self.tile_size }
    }

    pub fn cell_of(&self, tile: [i64; 2]) -> [i64; 2] {
        let TileLayout::Staggered { axis, shifts_even } = self.layout else { return tile };
        // In halves of a tile on the screen, from tile 0,0.
        let mut halves = tile;
        halves[1 - axis] = 2 * tile[1 - axis] + (tile[axis] & 1) * if shifts_even { -1 } else { 1 };
        [(halves[1] + halves[0]) / 2, (halves[1] - halves[0]) / 2]
    }

    /// From the screen to positions, for a layer with an offset. Among diamonds, one that is upright stands for height.
    pub fn of_layer(&self, offset: Point2) -> Affine {
        let is_height = self.has_diamonds() && offset[0] == 0.0;
        Affine::IDENTITY.then_shift(if is_height { [0.0; 2] } else { offset }).then(self.screen_to_position)
    }

    /// The whole cells by which an offset moves a layer's tiles. Half a cell moves nothing.
    pub fn cells_of_offset(&self, offset: Point2) -> [i64; 2] {
        let moved = self.of_layer(offset).origin;
        let cells = [0, 1].map(|axis| snap(moved[axis] - self.screen_to_position.origin[axis]));
        cells.map(|cells| i64::from((cells.abs() - 0.5).ceil().copysign(cells) as i32))
    }
}
