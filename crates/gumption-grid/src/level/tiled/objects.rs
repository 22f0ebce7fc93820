//! Turns Tiled's objects into spawn points.

use super::Placed;
use super::library::Library;
use super::model::{Map, Object};
use crate::Cell;
use crate::level::{LevelError, Spawn};

pub fn spawn(
    object: &Object,
    layer: &Placed<'_>,
    map: &Map,
    origin: Cell,
    library: &mut Library<'_, '_>,
) -> Result<Spawn, LevelError> {
    let template = object.template.as_ref().map(|name| library.template(name)).transpose()?;
    let base = template.as_ref().map_or(object, |template| &template.object);
    let tile = match (object.gid, &template) {
        (Some(number), _) => library.tile(number)?,
        (None, Some(template)) => library.tile_of(template)?,
        (None, None) => None,
    };
    let tile_data = tile.as_ref().and_then(|(tileset, id)| tileset.tiles.get(id));
    let tile_properties = tile.as_ref().and_then(|(tileset, id)| tileset.properties_of(*id));
    let classes = [&object.kind, &object.class, &base.kind, &base.class];
    let classes = classes.into_iter().chain(tile_data.into_iter().flat_map(|tile| [&tile.kind, &tile.class]));
    let properties = tile_properties.into_iter().chain([&base.properties, &object.properties]);

    let isometric = map.orientation.as_deref() == Some("isometric");
    // On an isometric map both axes are measured in the height of a tile.
    let unit = [if isometric { map.tileheight } else { map.tilewidth }, map.tileheight].map(f64::from);
    let [right, down] = layer.offset;
    let slant = right * unit[1] / f64::from(map.tilewidth);
    let offset = if isometric { [down + slant, down - slant] } else { [right, down] };
    let (sin, cos) = libm::sincos(object.rotation.or(base.rotation).unwrap_or(0.0).to_radians());
    let place = |x: f64, y: f64| {
        let pixels = [object.x + x * cos - y * sin, object.y + x * sin + y * cos];
        [0, 1].map(|axis| (pixels[axis] + offset[axis]) / unit[axis] - 0.5 - origin.center()[axis])
    };

    let size = [object.width.or(base.width), object.height.or(base.height)].map(Option::unwrap_or_default);
    let anchor = match (object.gid.or(base.gid), &tile) {
        (None, _) => [0.0, 0.0],
        // The picture stands upright on its point, so its size says nothing about the ground.
        _ if isometric => [0.5, 0.5],
        (_, tile) => tile_anchor(tile.as_ref().and_then(|(tileset, _)| tileset.objectalignment.as_deref())),
    };
    let position = place((0.5 - anchor[0]) * size[0], (0.5 - anchor[1]) * size[1]);
    let points = object.polyline.as_ref().or(base.polyline.as_ref());
    Ok(Spawn {
        id: object.id.to_string(),
        name: object.name.as_ref().or(base.name.as_ref()).cloned().unwrap_or_default(),
        class: classes.flatten().find(|class| !class.is_empty()).cloned().unwrap_or_default(),
        layer: layer.layer.name.clone(),
        cell: Cell::containing(position),
        position,
        size: [size[0] / unit[0], size[1] / unit[1]],
        points: points.into_iter().flatten().map(|point| place(point.x, point.y)).collect(),
        properties: properties.flat_map(|properties| properties.0.clone()).collect(),
    })
}

/// The point of a tile object that its coordinates give, as a share of its size from the top left.
fn tile_anchor(alignment: Option<&str>) -> [f64; 2] {
    let alignment = alignment.filter(|&alignment| alignment != "unspecified").unwrap_or("bottomleft");
    let along = |low: &str, high: &str| match (alignment.contains(low), alignment.contains(high)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    [along("left", "right"), along("top", "bottom")]
}
