//! A map's layers, out of their groups, and the choice of those that hold walls.

use super::model::{Data, TiledLayer, TiledMap};
use crate::level::geometry::Point2;
use crate::level::{LevelOptions, list};

/// A layer, with what it takes from the groups around it.
pub struct Placed<'a> {
    pub layer: &'a TiledLayer,
    /// The outermost first.
    groups: Vec<&'a TiledLayer>,
    /// In pixels of the screen.
    pub offset: Point2,
}

/// A rectangle of a tile layer.
pub struct TileBlock<'a> {
    pub corner: [i64; 2],
    pub size: (u32, u32),
    pub data: &'a Data,
}

impl<'a> Placed<'a> {
    /// Its groups from the outermost, then itself.
    pub fn lineage(&self) -> impl DoubleEndedIterator<Item = &'a TiledLayer> {
        self.groups.iter().copied().chain([self.layer])
    }

    fn path(&self) -> String {
        self.lineage().map(|layer| &layer.name[..]).collect::<Vec<_>>().join("/")
    }

    fn is_named(&self, name: &str) -> bool {
        let within = self.groups.iter().try_fold(name, |rest, group| rest.strip_prefix(&group.name)?.strip_prefix('/'));
        self.layer.name == name || within == Some(&self.layer.name)
    }

    fn is_in_group(&self, name: &str) -> bool {
        let mut rest = Some(name);
        self.groups.iter().any(|group| {
            let after = rest.and_then(|rest| rest.strip_prefix(&group.name));
            rest = after.and_then(|after| after.strip_prefix('/'));
            group.name == name || after == Some("")
        })
    }

    pub fn has_tiles(&self) -> bool {
        self.layer.kind == "tilelayer"
    }

    fn has_objects(&self) -> bool {
        self.layer.kind == "objectgroup"
    }

    pub fn blocks(&self, map: &TiledMap) -> Vec<TileBlock<'a>> {
        let layer = self.layer;
        if map.infinite {
            let chunks = layer.chunks.iter();
            return Vec::from_iter(chunks.map(|chunk| TileBlock {
                corner: [chunk.x.into(), chunk.y.into()],
                size: (chunk.width, chunk.height),
                data: &chunk.data,
            }));
        }
        let size =
            if layer.width == 0 || layer.height == 0 { (map.width, map.height) } else { (layer.width, layer.height) };
        Vec::from_iter(self.has_tiles().then_some(TileBlock { corner: [0; 2], size, data: &layer.data }))
    }
}

pub fn flatten(map: &TiledMap) -> Vec<Placed<'_>> {
    fn add<'a>(layers: &'a [TiledLayer], groups: &[&'a TiledLayer], offset: Point2, all: &mut Vec<Placed<'a>>) {
        for layer in layers {
            let offset = [offset[0] + layer.offsetx, offset[1] + layer.offsety];
            all.push(Placed { layer, groups: groups.to_vec(), offset });
            add(&layer.layers, &[groups, &[layer]].concat(), offset, all);
        }
    }
    let mut all = Vec::new();
    add(&map.layers, &[], [0.0; 2], &mut all);
    all
}

/// The layers in which to look for walls.
pub fn choose<'a, 'b>(layers: &'b [Placed<'a>], options: &LevelOptions) -> Result<Vec<&'b Placed<'a>>, String> {
    let such = |test: &dyn Fn(&Placed<'_>) -> bool| {
        Vec::from_iter(layers.iter().filter(|placed| (placed.has_tiles() || placed.has_objects()) && test(placed)))
    };
    let (tile_layers, object_layers) = (such(&|placed| placed.has_tiles()), such(&|placed| placed.has_objects()));
    let cause = match &options.layer {
        Some(name) => {
            // A group often has the name of one of its layers, and then it is the layer that is meant.
            let tries = [such(&|placed| placed.is_named(name)), such(&|placed| placed.is_in_group(name))];
            match tries.into_iter().find(|chosen| !chosen.is_empty()) {
                Some(chosen) => return Ok(chosen),
                None => format!("there is no layer {name:?}"),
            }
        }
        None if options.property.is_some() || options.shapes => return Ok(such(&|_| true)),
        None if tile_layers.len() <= 1 => return Ok(tile_layers),
        None => {
            "say what the walls are: a `layer`, whatever has a `property`, or the collision `shapes` of tiles".into()
        }
    };
    let [tiles, objects] = [tile_layers, object_layers].map(|layers| list(layers.into_iter().map(Placed::path)));
    Err(format!("{cause}; tile layers: {tiles}; object layers: {objects}"))
}
