//! Files as tools write them, and files that are no levels.

use super::{layer, ldtk, moving_ai, plain, read, tiled, walls};
use gumption_grid::Level;

/// Writes `.0` after each whole number that stands alone.
fn with_points(text: &str) -> String {
    let mut written = String::new();
    for piece in text.split_inclusive(|letter: char| !letter.is_alphanumeric() && !".-".contains(letter)) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        written +=
            &if word.parse::<i64>().is_ok() { piece.replacen(word, &format!("{word}.0"), 1) } else { piece.into() };
    }
    written
}

#[test]
fn whole_numbers_may_have_a_point() {
    for (text, options) in [
        (tiled::TMX, layer("Walls")),
        (tiled::JSON, plain()),
        (tiled::INFINITE, plain()),
        (ldtk::PROJECT, plain()),
        (moving_ai::MAP, plain()),
    ] {
        let pointed = with_points(text);
        assert!(pointed.contains("2.0"));
        assert_eq!(read(&tiled::project(&pointed), &options), Ok(read(&tiled::project(text), &options).unwrap()));
    }
    let half = tiled::TMX.replace("width=\"3\"", "width=\"3.5\"");
    assert_eq!(walls(&[("a", &half)], &plain()), r#"a:2: <map> cannot have "3.5" as its width"#);
}

#[test]
fn a_byte_order_mark_gives_the_encoding_and_damage_is_refused() {
    let read = |bytes: &[u8]| {
        let level = Level::read("a", &plain(), |_| Ok::<_, String>(bytes.to_vec()));
        level.map_or_else(|error| error.to_string(), |level| level.grid.to_string())
    };
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(read(&utf16(&format!("\u{feff}{}", tiled::JSON), order)), ".#.\n#..\n");
        assert!(
            read(&[utf16("\u{feff}..\n", order), order(0xd800).into()].concat()).starts_with("a:2: this is not UTF-16")
        );
        assert!(read(&utf16("..", order)).starts_with("a:1: this is not UTF-8 text"));
    }
    assert!(read(b"<map>\n caf\xe9").starts_with("a:2: this is not UTF-8 text"));
}

#[test]
fn a_file_that_is_not_read_is_named() {
    for (text, message) in [
        (tiled::TILESET, "this is a Tiled tileset"),
        (tiled::TEMPLATE, "this is a Tiled template"),
        (r#"{ "type": "tileset", "tilecount": 1 }"#, "this is a Tiled tileset"),
        (r#"{ "type": "template", "object": {} }"#, "this is a Tiled template"),
        (r#"{ "type": "world", "maps": [] }"#, "this is a Tiled world"),
        (r#"{ "folders": [] }"#, "this is a Tiled project"),
        ("return {\n version = \"1.10\"", "this is Lua"),
        ("-1,0,3\r\n1,1,1", "this is a layer exported as CSV"),
        (ldtk::CELLAR, "this is one level of an LDtk project"),
        (r#"{ "uniqueIdentifer": "a", "layers": ["a.png"] }"#, "this is LDtk's simplified export"),
        (r#"{ "jsonVersion": "0.7.2", "defs": { "layers": [{}] } }"#, "this project is too old"),
        (r#"{ "ogmoVersion": "3.4.0", "layers": [] }"#, "this is a file of Ogmo Editor"),
        ("[gd_scene format=3]", "this is a file of Godot"),
        ("version https://git-lfs.github.com/spec/v1", "this is a Git LFS pointer"),
    ] {
        let error = walls(&[("a", text)], &plain());
        assert!(error.starts_with(&format!("a: {message}")), "{error}");
    }
    for version in ["0.8.0", "0.10.0", "1.5.3"] {
        let project = ldtk::PROJECT.replacen('{', &format!(r#"{{ "jsonVersion": "{version}","#), 1);
        assert_eq!(walls(&[("a", &project)], &plain()), ".#./#..");
    }
}
