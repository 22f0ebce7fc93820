use super::{layer, plain, walls};
use crate::allocation::measure;
use gumption_grid::{Cell, Grid, Level, Moves, Scenario};

pub const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.@G\nTS.\n";
pub const SCENARIOS: &str = "version 1\n0\tmy maps/a.map\t3\t2\t2\t0\t1\t1\t2\n0 a.map 3 2 0 0 2 1 0\n";

#[test]
fn untidy_maps_read_like_clean_ones() {
    for text in [
        MAP.into(),
        MAP.trim().into(),
        MAP.replace('\n', "\r"),
        format!("\u{feff}{}\r\n\r\n", MAP.replace('\n', "\r\n")),
        MAP.replace(' ', " \t ").replace('\n', "  \n\n "),
        MAP.replace("height 2\nwidth 3", "Width 3\nHEIGHT 2"),
    ] {
        assert_eq!(walls(&[("a.map", &text)], &plain()), ".#./#..", "{text:?}");
    }
    let utf16: Vec<_> = format!("\u{feff}{MAP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let level = Level::read("a.map", &plain(), |_| Ok::<_, String>(utf16.clone())).unwrap();
    assert_eq!(level.grid.to_string(), ".#.\n#..\n");
}

#[test]
fn a_bad_map_is_refused_at_its_line() {
    for (old, new, message) in [
        ("TS.", "TS", "a.map:6: this row has 2 cells, but the map is 3 wide"),
        ("TS.", "T?.", "a.map:6: unknown letter '?' at x = 1"),
        ("TS.\n", "", "a.map:5: the map ends after 1 of its 2 rows"),
        ("TS.", "TS.\n...", "a.map:7: the map goes on past its height of 2"),
        ("width 3", "width 8193", "a.map:3: width must be a whole number from 1 to 8192, not \"8193\""),
        ("width 3", "width -3", "a.map:3: width must be"),
        ("width 3\n", "", "a.map:3: the header gives no width"),
        ("map\n", "", "a.map:4: expected `type`, `height`, `width` or `map`, but found \".@G\""),
        (MAP, "\n", "a.map: the file is empty"),
        (MAP, "\n// notes\n{}", "a.map:2: no Moving AI, Tiled or LDtk map starts with \"// notes\""),
        (MAP, SCENARIOS, "a.map: this is a list of scenarios, not a map"),
    ] {
        let error = walls(&[("a.map", &MAP.replace(old, new))], &plain());
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(walls(&[("a.map", MAP)], &layer("Walls")), "a.map: `layer` does not apply to a map of letters");
}

#[test]
fn a_header_alone_allocates_no_map() {
    let text = "type octile\nheight 8192\nwidth 8192\nmap\n";
    let (_, bytes) = measure(|| assert!(walls(&[("a.map", text)], &plain()).contains("0 of its 8192 rows")));
    assert!(bytes < 10_000);
}

#[test]
fn scenarios_are_checked_against_their_map() {
    let grid = Grid::new(3, 2, Moves::Eight).unwrap();
    let read = |text: &str| Scenario::read_all("a.scen", text.as_bytes(), &grid).map_err(|error| error.to_string());
    let rows: Vec<_> = read(SCENARIOS).unwrap().iter().map(|row| (row.line, row.from, row.to, row.length)).collect();
    assert_eq!(rows, [(2, Cell::new(2, 0), Cell::new(1, 1), Some(2.0)), (3, Cell::new(0, 0), Cell::new(2, 1), None)]);
    for (row, message) in [
        ("0 a 3 2 0 0 3 1 0", "a.scen:2: the goal 3,1 is off the map, which runs from 0,0 to 2,1"),
        ("0 a 3 2 x 0 2 1 0", "a.scen:2: the start x must be a whole number of cells, not \"x\""),
        ("0 a 4 2 0 0 2 1 0", "a.scen:2: this scenario is for a map of 4 × 2, not 3 × 2"),
        ("0 a 3 2 0 0 2 1", "a.scen:2: a scenario has 9 fields"),
    ] {
        let error = read(&format!("version 1.0\n{row}")).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}
