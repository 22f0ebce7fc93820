use super::{layer, plain, property, read, tmx, walls};
use crate::allocation::measure;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use gumption_grid::{Cell, Property};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::io::Read;

pub const TMX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="../sets/stone.tsx"/>
 <layer name="Floor"><data><tile gid="1"/><tile/><tile/><tile/><tile/><tile gid="2"/></data></layer>
 <group name="Inner">
  <layer name="Walls"><data encoding="csv">
0,2147483650,0,
1,0,2147483648
</data></layer>
  <objectgroup name="Things" offsetx="16">
   <object id="1" name="Ann &amp; Bo" class="guard" x="0" y="16" width="16" height="16">
    <properties><property name="health" type="int" value="7"/></properties>
   </object>
   <object id="2" template="crate.tx" x="16" y="16"/>
   <object id="3" x="8" y="8" rotation="90"><polyline points="0,0 16,0"/></object>
  </objectgroup>
 </group>
</map>"#;
pub const TILESET: &str = r#"<tileset><image source="missing.png"/>
 <tile id="0"><properties><property name="solid" type="bool" value="false"/></properties></tile>
 <tile id="1" type="box"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>"#;
pub const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="../sets/stone.tsx"/>
 <object name="Crate" gid="2" width="16" height="16"/></template>"#;
pub const JSON: &str = r#"{ "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
 "tilesets": [{ "firstgid": 1, "tiles": [{ "id": 1, "properties": [{ "name": "solid", "value": true }] }] }],
 "layers": [
  { "name": "Walls", "type": "tilelayer", "data": [0, 1073741826, 0, 1, 0, 0] },
  { "name": "Things", "type": "objectgroup", "objects": [{ "id": 1, "gid": 2, "x": 32, "y": 32, "width": 16,
    "height": 16, "type": "guard", "properties": [{ "name": "kit", "value": { "keys": 2 } }] }] }] }"#;
pub const INFINITE: &str = r#"<map width="1" height="1" tilewidth="8" tileheight="8" infinite="1">
 <layer name="Walls"><data encoding="csv">
  <chunk x="-2" y="0" width="2" height="1">1,0</chunk><chunk x="0" y="1" width="2" height="1">0,1</chunk>
 </data></layer><objectgroup><object x="4" y="4"/></objectgroup></map>"#;

pub fn project(map: &str) -> [(&str, &str); 3] {
    [("maps/a.tmx", map), ("sets/stone.tsx", TILESET), ("maps/crate.tx", TEMPLATE)]
}

/// A map of 3 × 2 whose one layer holds these bytes.
pub fn packed(bytes: &[u8], compression: &str) -> String {
    let mut data = Vec::new();
    match compression {
        "zlib" => drop(ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut data)),
        "gzip" => drop(GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut data)),
        "zstd" => data = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => data.extend(bytes),
    }
    format!(
        "<map width='3' height='2' tilewidth='8' tileheight='8'>\n<layer name='Walls'>\
         <data encoding='base64' compression='{compression}'>\n {}\n</data></layer></map>",
        BASE64_STANDARD.encode(data)
    )
}

#[test]
fn walls_come_from_a_layer_or_a_property() {
    assert_eq!(walls(&project(TMX), &layer("Walls")), ".#./#..");
    assert_eq!(walls(&project(TMX), &layer("Inner/Walls")), ".#./#..");
    assert_eq!(walls(&project(TMX), &property("solid")), ".#./..#");
    let mut both = property("solid");
    both.layer = Some("Floor".into());
    assert_eq!(walls(&project(TMX), &both), ".../..#");
    both.layer = Some("Things".into());
    assert_eq!(walls(&project(TMX), &both), "..#/...");
    assert_eq!(walls(&project(JSON), &plain()), ".#./#..");
    assert_eq!(walls(&project(JSON), &property("solid")), ".#./...");
    let old = JSON.replace(r#""tiles": ["#, r#""tileproperties": { "0": { "solid": "true" } }, "unused": ["#);
    assert_eq!(walls(&project(&old), &property("solid")), ".../#..");
}

#[test]
fn untidy_files_read_like_clean_ones() {
    for text in [TMX, JSON] {
        let untidy = format!("\u{feff}\r\n {}\r\n\r\n", text.replace('\n', " \r\n").replace("0,2147", "0, 2147"));
        assert_eq!(read(&project(&untidy), &layer("Walls")), Ok(read(&project(text), &layer("Walls")).unwrap()));
    }
}

#[test]
fn base64_reads_plain_or_compressed() {
    let bytes = [0, 0xe000_0005_u32, 0, 1, 0, 0].map(u32::to_le_bytes).concat();
    for compression in ["", "zlib", "gzip", "zstd"] {
        assert_eq!(walls(&project(&packed(&bytes, compression)), &plain()), ".#./#..");
    }
    assert!(walls(&project(&packed(&bytes, "lz4")), &plain()).contains("is not zlib, gzip or zstd"));
    let short = walls(&project(&packed(&bytes[4..], "zlib")), &plain());
    assert_eq!(short, "maps/a.tmx:2: layer \"Walls\": there are 5 tiles for 3 × 2 cells");
}

#[test]
fn what_the_zstd_command_wrote_reads_and_is_checked() {
    let map = |data| packed(b"", "").replace("''>", &format!("'zstd'>{data}"));
    assert_eq!(walls(&project(&map("KLUv/QRYpQAAcAAAAAAFAADgAAAAAAEAAQAbUAICsti+")), &plain()), ".#./#..");
    assert!(
        walls(&project(&map("KLUv/QRYpQAAcAAAAAAFAADgAAAAAAEAAQAbUAICsti/")), &plain())
            .ends_with("its checksum is wrong")
    );
}

#[test]
fn a_decompression_bomb_is_not_inflated() {
    for compression in ["zlib", "zstd"] {
        let bomb = packed(&vec![0; 8 << 20], compression);
        let (_, bytes) = measure(|| assert!(walls(&project(&bomb), &plain()).contains("more than its 6 tiles")));
        assert!(bytes < 1 << 20, "{bytes}");
    }
}

#[test]
fn a_layer_of_an_old_map_may_have_a_size_of_its_own() {
    let map = tmx(3, 2, "<layer width='2' height='3'><data encoding='csv'>0,1, 1,0, 1,1</data></layer>");
    assert_eq!(walls(&project(&map), &plain()), ".#./#..");
}

#[test]
fn objects_become_spawn_points() {
    let level = read(&project(TMX), &layer("Walls")).unwrap();
    let [guard, cargo, route] = &level.spawns[..] else { panic!("{:?}", level.spawns) };
    assert_eq!(
        (&*guard.name, &*guard.class, &*guard.layer, guard.cell),
        ("Ann & Bo", "guard", "Things", Cell::new(1, 1))
    );
    assert_eq!(guard.properties["health"], Property::Number(7.0));
    // A tile object hangs from its bottom left corner, and takes what it lacks from its template and tile.
    assert_eq!((&*cargo.name, &*cargo.class, cargo.position, cargo.size), ("Crate", "box", [2.0, 0.0], [1.0, 1.0]));
    assert_eq!(cargo.properties["solid"], Property::Boolean(true));
    assert_eq!(route.points, [[1.0, 0.0], [1.0, 1.0]]);

    let guard = &read(&project(JSON), &plain()).unwrap().spawns[0];
    assert_eq!((&*guard.class, guard.cell), ("guard", Cell::new(2, 1)));
    let kit = Property::Table([("keys".into(), Property::Number(2.0))].into());
    assert_eq!(guard.properties, [("kit".into(), kit), ("solid".into(), Property::Boolean(true))].into());
}

#[test]
fn an_infinite_map_covers_its_chunks() {
    assert_eq!(walls(&project(INFINITE), &plain()), "#.../...#");
    let level = read(&project(INFINITE), &plain()).unwrap();
    assert_eq!((level.origin, level.spawns[0].cell), (Cell::new(-2, 0), Cell::new(2, 0)));
    assert!(walls(&project(&INFINITE.replace("-2", "-2000000000")), &plain()).contains("from 1 to 8192"));
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    let error = |options| walls(&project(TMX), &options);
    assert_eq!(
        error(layer("walls")),
        r#"maps/a.tmx: there is no layer "walls"; tile layers: "Floor", "Inner/Walls"; object layers: "Inner/Things""#
    );
    assert!(error(plain()).contains(r#"`shapes` of tiles; tile layers: "Floor", "Inner/Walls""#));
    assert!(error(property("hard")).contains(r#"has the property "hard"; properties: "health", "solid""#));
}

#[test]
fn a_bad_map_is_refused_at_its_line() {
    for (text, old, new, message) in [
        (TMX, "1,0,2147483648", "1,0", ":8: layer \"Walls\": this row has 2 tiles, but the layer is 3 wide"),
        (TMX, "0,2147483650", "0,wall", ":7: layer \"Walls\": \"wall\" is not a tile number"),
        (TMX, "width=\"3\"", "width=\"99999\"", ":2: a map of 99999 × 2 cells is not allowed"),
        (TMX, "orthogonal", "hexagonal", ":2: the map is \"hexagonal\""),
        (TMX, "x=\"8\"", "x=\"NaN\"", ":15: <object> cannot have \"NaN\" as its x"),
        (TMX, "</group>", "", ":18: this is not well-formed XML"),
        (TMX, "</map>", "", ":17: this is not well-formed XML"),
        (TMX, "<map ", "<!DOCTYPE map [<!ENTITY a \"b\">]><map ", ":2: XML entities are not allowed"),
        (TMX, "crate.tx", "..\\..\\x.tx", ": its template \"../x.tx\" cannot be read: no such file"),
        (JSON, "[0, 107", "[-1, 107", ":4: invalid value: integer `-1`"),
        (JSON, "1, 0, 0]", "1, 0]", ": layer \"Walls\": there are 5 tiles for 3 × 2 cells"),
        (JSON, "\"layers\"", "\"rooms\"", ": this JSON is neither a Tiled map"),
    ] {
        let error = walls(&project(&text.replace(old, new)), &layer("Walls"));
        assert!(error.starts_with(&format!("maps/a.tmx{message}")), "{error}");
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let xml = TMX.replace("</map>", &format!("{}{}</map>", "<group>".repeat(50_000), "</group>".repeat(50_000)));
    assert!(walls(&project(&xml), &layer("Walls")).contains("nested over 64 deep"));
    let json = format!("{}{}", r#"{"layers":["#.repeat(50_000), "]}".repeat(50_000));
    assert!(walls(&project(&json), &plain()).contains("recursion limit"));
}

#[test]
fn objects_cannot_multiply_a_template_without_bound() {
    let template = TEMPLATE.replace("Crate", &"x".repeat(1 << 20));
    let map = TMX.replace("</objectgroup>", &format!("{}</objectgroup>", "<object template='crate.tx'/>".repeat(9999)));
    let files = [("maps/a.tmx", &map[..]), ("sets/stone.tsx", TILESET), ("maps/crate.tx", &template)];
    assert!(walls(&files, &layer("Walls")).ends_with("take more than 256 MB"));
}
