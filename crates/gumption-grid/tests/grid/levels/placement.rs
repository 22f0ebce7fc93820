//! Where Tiled's objects and tiles are, on maps of each orientation.

use super::{layer, plain, read, tile_layer, tmx, walls};
use gumption_grid::{Cell, Spawn};

const SQUARE: &str = "tilewidth='16' tileheight='16'";
const ISOMETRIC: &str = "orientation='isometric' tilewidth='64' tileheight='32'";

fn map(kind: &str, width: u32, height: u32, content: &str) -> String {
    tmx(width, height, content).replacen(SQUARE, kind, 1)
}

fn spawn(kind: &str, tileset: &str, object: &str) -> Spawn {
    let content = format!("<tileset firstgid='1' {tileset}</tileset><objectgroup>{object}</objectgroup>");
    read(&[("a.tmx", &map(kind, 4, 4, &content))], &plain()).unwrap().spawns.remove(0)
}

#[test]
fn polygons_and_polylines_are_at_their_middle() {
    let pond = spawn(SQUARE, ">", "<object><polygon points='32,32 48,32 48,48 32,48'/></object>");
    assert_eq!((pond.cell, pond.position, pond.size), (Cell::new(2, 2), [2.0, 2.0], [1.0, 1.0]));
    let route = spawn(SQUARE, ">", "<object x='8' y='8' rotation='90'><polyline points='0,0 8,0 32,0'/></object>");
    assert_eq!((route.position, route.size), ([0.0, 1.0], [2.0, 0.0]));
    assert_eq!(route.points, [[0.0, 0.0], [0.0, 0.5], [0.0, 2.0]]);
}

#[test]
fn a_point_on_a_corner_is_in_the_cell_after_it_whatever_the_size_of_tiles() {
    for side in 1..100 {
        let kind = format!("tilewidth='{side}' tileheight='{side}'");
        assert_eq!(spawn(&kind, ">", &format!("<object x='{}' y='{side}'/>", 3 * side)).cell, Cell::new(3, 1));
    }
}

#[test]
fn a_tile_object_without_a_size_has_its_tiles() {
    let placed = |tileset: &str| {
        let found = spawn(SQUARE, tileset, "<object gid='1' x='48' y='64'/>");
        (found.position, found.size)
    };
    assert_eq!(placed(&format!("{SQUARE}>")), ([3.0, 3.0], [1.0, 1.0]));
    let own_image = format!("{SQUARE}><tile id='0'><image width='48' height='16'/></tile>");
    assert_eq!(placed(&own_image), ([4.0, 3.0], [3.0, 1.0]));
    assert_eq!(placed(&own_image.replace("id='0'", "id='0' width='32' height='16'")), ([3.5, 3.0], [2.0, 1.0]));
    assert_eq!(placed(&format!("{SQUARE} objectalignment='topright'>")).0, [2.0, 4.0]);
    assert_eq!(placed(&format!("{SQUARE}><tileoffset x='-16' y='16'/>")).0, [2.0, 4.0]);
}

#[test]
fn an_isometric_tile_object_is_on_the_cell_that_it_covers() {
    let flat = "tilewidth='64' tileheight='32'>";
    assert_eq!(spawn(ISOMETRIC, flat, "<object gid='1' x='32' y='32' width='64' height='32'/>").position, [0.0, 0.0]);
    let tree = spawn(ISOMETRIC, "tilewidth='64' tileheight='128'>", "<object gid='1' x='128' y='64'/>");
    assert_eq!((tree.position, tree.size), ([3.0, 1.0], [1.0, 1.0]));
    let centred = format!("objectalignment='center' {flat}");
    assert_eq!(spawn(ISOMETRIC, &centred, "<object gid='1' x='48' y='16'/>").position, [1.0, 0.0]);

    let house = "<tileset firstgid='1' tilewidth='128' tileheight='200'/><objectgroup name='W'><object gid='1' x='96' y='64'/></objectgroup>";
    assert_eq!(walls(&[("a.tmx", &map(ISOMETRIC, 3, 3, house))], &layer("W")), ".##/.##/...");
}

#[test]
fn an_isometric_object_turns_on_the_screen() {
    // On the screen it runs 64 pixels to the right, and then as many down, which are two cells each way.
    let line = spawn(ISOMETRIC, ">", "<object x='16' y='16' rotation='90'><polyline points='0,0 32,-32'/></object>");
    assert_eq!(line.points, [[0.0, 0.0], [2.0, 2.0]]);
}

#[test]
fn an_upright_offset_on_an_isometric_map_is_height() {
    let content = tile_layer("W", "0,0,0,1") + "<objectgroup><object x='48' y='48'/></objectgroup>";
    for (offset, cell) in [("offsety='-32'", Cell::new(1, 1)), ("offsetx='-32' offsety='-16'", Cell::new(0, 1))] {
        let level = read(&[("a.tmx", &map(ISOMETRIC, 2, 2, &format!("<group {offset}>{content}</group>")))], &plain());
        let level = level.unwrap();
        assert_eq!(level.grid.cells().filter(|&cell| level.grid.is_wall(cell)).collect::<Vec<_>>(), [cell]);
        assert_eq!(level.spawns[0].cell, cell);
    }
}

#[test]
fn an_oblique_map_has_the_cells_of_an_orthogonal_one() {
    let oblique = format!("orientation='oblique' skewx='8' {SQUARE}");
    assert_eq!(spawn(&oblique, ">", "<object x='16' y='32' width='16' height='16'/>").position, [1.0, 2.0]);
    assert_eq!(walls(&[("a.tmx", &map(&oblique, 2, 2, &tile_layer("W", "0,1,0,0")))], &plain()), ".#/..");
}

#[test]
fn a_staggered_map_lies_diagonally_in_its_grid() {
    for (axis, index) in [("y", "odd"), ("y", "even"), ("x", "odd"), ("x", "even")] {
        let kind =
            ISOMETRIC.replace("'isometric'", &format!("'staggered' staggeraxis='{axis}' staggerindex='{index}'"));
        let shift = |at: u32| u32::from((at % 2 == 1) == (index == "odd"));
        let middle = |tile: u32| match (axis, tile % 3, tile / 3) {
            ("y", x, y) => (32 + 64 * x + 32 * shift(y), 16 + 16 * y),
            (_, x, y) => (32 + 32 * x, 16 + 32 * y + 16 * shift(x)),
        };
        let points: String = (0..12).map(middle).map(|(x, y)| format!("<object x='{x}' y='{y}'/>")).collect();
        let content = tile_layer("W", "0,0,0,0,1,0,0,0,0,0,0,1") + &format!("<objectgroup>{points}</objectgroup>");
        let level = read(&[("a.tmx", &map(&kind, 3, 4, &content))], &plain()).unwrap();
        assert_eq!(level.grid.cells().filter(|&cell| !level.grid.is_wall(cell)).count(), 10);
        for (tile, spawn) in level.spawns.iter().enumerate() {
            assert!(level.grid.contains(spawn.cell) && spawn.position == spawn.cell.center(), "{kind}: {spawn:?}");
            assert_eq!(level.grid.is_wall(spawn.cell), tile == 4 || tile == 11, "{kind}: {tile}");
        }
        assert_eq!(level.spawns[0].cell, Cell::new(-level.origin.x, -level.origin.y));
    }
}
