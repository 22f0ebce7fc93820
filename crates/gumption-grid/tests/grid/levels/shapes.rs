//! Walls drawn as Tiled's objects and as the collision shapes of tiles.

use super::{by_shapes, layer, plain, property, read, tile_layer, tmx, walls};
use crate::properties::Dice;
use gumption_grid::Cell;
use proptest::test_runner::Config;

pub const EVERY_SHAPE: &str = r#"<map width="6" height="5" tilewidth="16" tileheight="16">
 <tileset firstgid="1" tilewidth="32" tileheight="16"><tileoffset x="0" y="0"/>
  <tile id="0"><objectgroup><object x="16" y="0" width="16" height="16"><ellipse/></object></objectgroup></tile>
 </tileset>
 <layer name="Ground"><data encoding="csv">1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0</data></layer>
 <objectgroup name="Walls">
  <object x="0" y="0" width="16" height="32"/>
  <object x="32" y="0" width="32" height="16"><capsule/></object>
  <object x="96" y="0" rotation="90"><polygon points="0,0 32,0 32,16 0,16"/></object>
  <object x="8" y="56"><polyline points="0,0 32,0"/></object>
  <object x="64" y="80" gid="1"/>
  <object x="24" y="24"><point/></object>
  <object x="32" y="16" width="32" height="16"><text>Note</text></object>
 </objectgroup></map>"#;
const EVERY_SHAPE_IN_JSON: &str = r#"{ "width": 6, "height": 5, "tilewidth": 16, "tileheight": 16,
 "tilesets": [{ "firstgid": 1, "tilewidth": 32, "tileheight": 16, "tiles": [{ "id": 0,
  "objectgroup": { "objects": [{ "x": 16, "y": 0, "width": 16, "height": 16, "ellipse": true }] } }] }],
 "layers": [{ "name": "Ground", "type": "tilelayer", "data": [1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0] },
 { "name": "Walls", "type": "objectgroup", "objects": [
  { "x": 0, "y": 0, "width": 16, "height": 32 },
  { "x": 32, "y": 0, "width": 32, "height": 16, "capsule": true },
  { "x": 96, "y": 0, "width": 0, "height": 0, "rotation": 90,
    "polygon": [{ "x": 0, "y": 0 }, { "x": 32, "y": 0 }, { "x": 32, "y": 16 }, { "x": 0, "y": 16 }] },
  { "x": 8, "y": 56, "polyline": [{ "x": 0, "y": 0 }, { "x": 32, "y": 0 }] },
  { "x": 64, "y": 80, "width": 0, "height": 0, "gid": 1 },
  { "x": 24, "y": 24, "point": true },
  { "x": 32, "y": 16, "width": 32, "height": 16, "text": { "text": "Note" } }] }] }"#;

fn with_objects(width: u32, height: u32, objects: &str) -> String {
    tmx(width, height, &format!("<objectgroup name='Walls'>{objects}</objectgroup>"))
}

fn drawn(width: u32, height: u32, objects: &str) -> String {
    walls(&[("a.tmx", &with_objects(width, height, objects))], &layer("Walls"))
}

fn tileset(attributes: &str, head: &str, shape: &str) -> String {
    let tile = format!("<tile id='0'><objectgroup>{shape}</objectgroup></tile>");
    format!("<tileset firstgid='1' {attributes}>{head}{tile}</tileset>")
}

#[test]
fn every_shape_reads_the_same_from_tmx_and_json() {
    assert_eq!(walls(&[("a.tmx", EVERY_SHAPE)], &layer("Walls")), "#.##.#/#....#/....../###.../.....#");
    assert_eq!(walls(&[("a.tmx", EVERY_SHAPE)], &by_shapes()), ".#..../....../....../....../.....#");
    for options in [layer("Walls"), by_shapes(), plain()] {
        assert_eq!(read(&[("a.tmj", EVERY_SHAPE_IN_JSON)], &options), read(&[("a.tmx", EVERY_SHAPE)], &options));
    }
}

#[test]
fn a_shape_blocks_the_centres_that_it_covers() {
    assert_eq!(drawn(4, 4, "<object width='64' height='64'><ellipse/></object>"), ".##./####/####/.##.");
    assert_eq!(drawn(3, 3, "<object><polygon points='0,0 48,0 48,48 32,48 32,16 0,16'/></object>"), "###/..#/..#");
    assert_eq!(drawn(3, 3, "<object x='13' y='13' width='22' height='22'/>"), ".../.#./...");
    assert_eq!(drawn(3, 3, "<object x='32' y='0' width='32' height='16' rotation='90'/>"), ".#./.#./...");
    assert_eq!(drawn(3, 1, "<object x='-1e9' y='-1e9' width='1000000016' height='2e9'/>"), "#..");
    // A door as wide as a cell stays open, even between two.
    assert_eq!(drawn(4, 1, "<object width='24' height='16'/><object x='40' width='24' height='16'/>"), "#.##");
}

#[test]
fn a_shape_that_covers_no_centre_still_blocks() {
    assert_eq!(drawn(3, 2, "<object x='17' width='2' height='32'/>"), ".#./.#.");
    assert_eq!(drawn(3, 2, "<object x='17' y='17' width='2' height='2'/>"), ".../.#.");
    assert_eq!(drawn(3, 2, "<object x='32'><polyline points='0,0 0,32'/></object>"), ".#./.#.");
    assert_eq!(drawn(3, 2, "<object><polyline points='0,0 48,0 48,32 0,32 0,0'/></object>"), ".../...");
    assert_eq!(drawn(3, 2, "<object x='8' y='8'/><object x='24' y='8'><ellipse/></object>"), ".../...");
}

#[test]
fn no_step_leads_through_a_shape() {
    let side = |[a, b]: [[f64; 2]; 2], c: [f64; 2]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    let straddles = |line, ends: [[f64; 2]; 2]| side(line, ends[0]) * side(line, ends[1]) < 0.0;
    let mut dice = Dice::new();
    for _ in 0..4 * Config::default().cases {
        let (kind, spread) = (["polygon", "polyline"][dice.below(2) as usize], 1 << (2 + dice.below(6)));
        let points: Vec<_> =
            (0..3 + dice.below(3)).map(|_| format!("{},{}", dice.below(spread), dice.below(spread))).collect();
        let (x, y, rotation) = (dice.below(128), dice.below(128), 15 * dice.below(24));
        let object = format!(
            "<object x='{x}.1' y='{y}.3' rotation='{rotation}'><{kind} points='{}'/></object>",
            points.join(" ")
        );
        let level = read(&[("a.tmx", &with_objects(8, 8, &object))], &layer("Walls")).unwrap();
        let mut corners = level.spawns[0].points.clone();
        corners.extend((kind == "polygon").then_some(corners[0]));
        for (from, to) in level
            .grid
            .cells()
            .flat_map(|from| [(1, 0), (0, 1), (1, 1), (-1, 1)].map(|(x, y)| (from, Cell::new(from.x + x, from.y + y))))
        {
            let step = [from.center(), to.center()];
            let mut edges = corners.windows(2).map(|edge| [edge[0], edge[1]]);
            let crosses = edges.any(|edge| straddles(edge, step) && straddles(step, edge));
            assert!(!crosses || level.grid.is_wall(from) || !level.grid.can_step(from, to), "{from} to {to}: {object}");
        }
    }
}

#[test]
fn a_template_gives_the_shape() {
    let map = with_objects(4, 3, "<object template='t.tx' x='16' y='0'/><object template='t.tx' y='32' rotation='0'/>");
    let template = "<template><object rotation='90'><polygon points='0,0 32,0 32,16 0,16'/></object></template>";
    assert_eq!(walls(&[("a.tmx", &map), ("t.tx", template)], &layer("Walls")), "#.../#.../##..");

    let map = tmx(2, 1, &format!("<tileset firstgid='1' source='sets/s.tsx'/>{}", tile_layer("L", "0,1")));
    let files = [
        ("a.tmx", &map[..]),
        ("sets/s.tsx", &tileset("", "", "<object template='box.tx'/>")),
        ("sets/box.tx", "<template><object width='16' height='16'/></template>"),
    ];
    assert_eq!(walls(&files, &by_shapes()), ".#");
}

#[test]
fn a_group_holds_walls_of_both_kinds_and_moves_them() {
    let inside = tile_layer("Tiles", "1,0,0,0,0,1")
        + "<objectgroup name='Boxes' offsety='16'><object width='16' height='16'/></objectgroup>";
    let map = tmx(3, 2, &format!("<group name='Map'><group name='Walls' offsetx='17'>{inside}</group></group>"));
    for (name, expected) in [("Walls", ".#./.#."), ("Map/Walls", ".#./.#."), ("Tiles", ".#./..."), ("Boxes", ".../.#.")]
    {
        assert_eq!(walls(&[("a.tmx", &map)], &layer(name)), expected, "{name}");
    }
}

#[test]
fn collision_shapes_follow_the_flips_of_their_tile() {
    let set = tileset("tilewidth='48' tileheight='32'", "", "<object x='16' width='32' height='16'/>");
    const SIDEWAYS: u32 = 1 << 31;
    const UPSIDE_DOWN: u32 = 1 << 30;
    const DIAGONALLY: u32 = 1 << 29;
    for (flags, expected) in [
        (0, ".../.##/..."),
        (SIDEWAYS, ".../##./..."),
        (UPSIDE_DOWN, ".../.../.##"),
        (SIDEWAYS | UPSIDE_DOWN, ".../.../##."),
        (DIAGONALLY, ".../#../#.."),
        (DIAGONALLY | SIDEWAYS, ".../.#./.#."),
        (DIAGONALLY | UPSIDE_DOWN, "#../#../..."),
        (DIAGONALLY | SIDEWAYS | UPSIDE_DOWN, ".#./.#./..."),
    ] {
        let map = tmx(3, 3, &(set.clone() + &tile_layer("L", &format!("0,0,0,0,0,0,{},0,0", flags | 1))));
        assert_eq!(walls(&[("a.tmx", &map)], &by_shapes()), expected, "{flags}");
    }
}

#[test]
fn collision_shapes_are_where_their_tile_is_drawn() {
    let in_corner =
        |set: String| walls(&[("a.tmx", &tmx(3, 2, &(set + &tile_layer("L", "0,0,0,1,0,2"))))], &by_shapes());
    let (big, shape) = ("tilewidth='32' tileheight='32'", "<object x='16' width='16' height='16'/>");
    assert_eq!(in_corner(tileset(big, "", shape)), ".#./...");
    assert_eq!(in_corner(tileset(big, "<tileoffset x='16' y='16'/>", shape)), ".../..#");
    assert_eq!(in_corner(tileset(&format!("{big} tilerendersize='grid'"), "", shape)), ".../#..");
    assert_eq!(in_corner(tileset("", "", "<object y='16'><polyline points='0,0 16,0'/></object>")), ".../#..");
    assert_eq!(in_corner(tileset("", "", "")), "a.tmx: no tile has a collision shape");

    let placed = |object| {
        let map = tmx(3, 2, &format!("{}<objectgroup>{object}</objectgroup>", tileset(big, "", shape)));
        walls(&[("a.tmx", &map)], &by_shapes())
    };
    assert_eq!(placed("<object gid='1' y='32' width='64' height='32'/>"), "..#/...");
    assert_eq!(placed("<object gid='2147483649' y='32'/>"), "#../...");
    assert_eq!(placed("<object gid='1' rotation='90'/>"), ".../.#.");
    assert_eq!(placed("<object gid='2' y='32'/><object width='16' height='16'/>"), ".../...");
}

#[test]
fn collision_shapes_may_be_drawn_on_an_isometric_grid() {
    let size = "tilewidth='32' tileheight='48'";
    let flat = tileset(size, "", "<object y='40'><polygon points='0,0 16,-8 32,0 16,8'/></object>");
    let tilted =
        tileset(size, "<grid orientation='isometric' width='32' height='16'/>", "<object width='16' height='16'/>");
    for set in [flat, tilted] {
        let map = tmx(3, 2, &(set + &tile_layer("L", "0,0,0,0,0,1")));
        let map = map.replacen("tilewidth='16'", "orientation='isometric' tilewidth='32'", 1);
        assert_eq!(walls(&[("a.tmx", &map)], &by_shapes()), ".../..#");
    }
}

#[test]
fn a_property_chooses_and_shapes_say_how_much() {
    let solid = "<properties><property name='solid' type='bool' value='true'/></properties>";
    let shape = "<objectgroup><object x='16' width='16' height='16'/></objectgroup>";
    let tiles = format!("<tile id='0'>{solid}{shape}</tile><tile id='1'>{solid}</tile><tile id='2'>{shape}</tile>");
    let set = format!("<tileset firstgid='1' tilewidth='32' tileheight='16'>{tiles}</tileset>");
    let map = tmx(5, 1, &(set + &tile_layer("L", "1,0,2,3,0")));
    let mut both = property("solid");
    both.shapes = true;
    let all = [property("solid"), by_shapes(), both].map(|options| walls(&[("a.tmx", &map)], &options));
    assert_eq!(all, ["#.#..", ".#..#", ".##.."]);
}

#[test]
fn a_map_may_have_only_objects() {
    let map = with_objects(2, 1, "<object x='-32' width='48' height='32'/>");
    assert_eq!(walls(&[("a.tmx", &map)], &plain()), "..");
    assert_eq!(walls(&[("a.tmx", &map)], &layer("Walls")), "#.");
    let infinite = map.replace("<map", "<map infinite='1'");
    assert_eq!(walls(&[("a.tmx", &infinite)], &layer("Walls")), "###./###.");
    assert_eq!(read(&[("a.tmx", &infinite)], &plain()).unwrap().origin, Cell::new(-2, 0));
}

#[test]
fn a_small_file_cannot_ask_for_endless_drawing() {
    let teeth: Vec<_> = (0..2000).map(|x| format!("{x},{}", x % 2 * 131_072)).collect();
    let comb = format!("<object><polygon points='{}'/></object>", teeth.join(" "));
    assert!(drawn(1, 8192, &comb).contains("too much work"));
    let layers = tmx(8192, 8192, &tile_layer("L", "not even read").repeat(17));
    assert!(walls(&[("a.tmx", &layers)], &layer("L")).contains("too much work"));
    assert!(drawn(1, 1, "<object width='1e300' height='1e300'/>").contains("too far away"));
}
