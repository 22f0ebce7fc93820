use super::{layer, level, options, plain, read, walls};
use gumption_grid::{Cell, Property};

pub const PROJECT: &str = r#"{ "defs": { "layers": [{ "identifier": "Walls",
  "intGridValues": [{ "value": 1, "identifier": "rock" }, { "value": 2, "identifier": null }] }] },
 "levels": [{ "identifier": "Hall", "layerInstances": [
  { "__identifier": "Things", "__type": "Entities", "__cWid": 6, "__cHei": 4, "__gridSize": 8, "entityInstances": [
   { "__identifier": "Guard", "iid": "g1", "px": [40, 32], "__pivot": [0.5, 1], "width": 16, "height": 16,
    "fieldInstances": [{ "__identifier": "route", "__value": [{ "cx": 5, "cy": 0 }] },
     { "__identifier": "key", "__value": null }, { "__identifier": "door", "__value": { "entityIid": "d1" } }] }] },
  { "__identifier": "Walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 2, "__gridSize": 16,
   "intGridCsv": [0, 1, 0, 2, 0, 0] }] }],
 "worlds": [{ "levels": [{ "identifier": "Cellar", "externalRelPath": "game/Cellar.ldtkl", "layerInstances": null }] }] }"#;
pub const CELLAR: &str = r#"{ "identifier": "Cellar", "layerInstances": [
 { "__identifier": "Walls", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 16, "intGridCsv": [1, 0] }] }"#;
pub const FILES: [(&str, &str); 2] = [("a/game.ldtk", PROJECT), ("a/game/Cellar.ldtkl", CELLAR)];

fn with_value(value: &str) -> String {
    walls(&FILES, &options(|options| options.values = vec![value.into()]))
}

#[test]
fn walls_come_from_one_level_and_chosen_values() {
    assert_eq!(walls(&FILES, &plain()), ".#./#..");
    assert_eq!(walls(&FILES, &level("Cellar")), "#.");
    assert_eq!([with_value("rock"), with_value("2"), with_value("0")], [".#./...", ".../#..", "#.#/.##"]);
}

#[test]
fn entities_become_spawn_points_in_the_cells_of_the_walls() {
    let guard = &read(&FILES, &plain()).unwrap().spawns[0];
    assert_eq!((&*guard.id, &*guard.class, guard.cell, guard.size), ("g1", "Guard", Cell::new(2, 1), [1.0, 1.0]));
    let (door, route) = (Property::String("d1".into()), Property::List(vec![Property::Cell(Cell::new(2, 0))]));
    assert_eq!(guard.properties, [("door".into(), door), ("route".into(), route)].into());
}

#[test]
fn entities_are_walls_in_a_layer_that_is_named() {
    assert_eq!(walls(&FILES, &layer("Things")), "....../....../....##/....##");
    let only_entities = PROJECT.replace(r#""__type": "IntGrid""#, r#""__type": "Tiles""#);
    assert_eq!(walls(&[("a.ldtk", &only_entities)], &plain()), "....../....../....../......");
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    assert_eq!(walls(&FILES, &level("Attic")), r#"a/game.ldtk: there is no level "Attic"; levels: "Hall", "Cellar""#);
    assert!(walls(&FILES, &layer("Sky")).ends_with(r#"IntGrid layers: "Walls"; entity layers: "Things""#));
    assert!(with_value("lava").ends_with(r#"has no value "lava"; values: "rock", "2""#));
}

#[test]
fn a_bad_level_names_its_own_file() {
    let error = |cellar: &str| walls(&[FILES[0], (FILES[1].0, cellar)], &level("Cellar"));
    let short = error(&CELLAR.replace("[1, 0]", "[1]"));
    assert_eq!(short, r#"a/game/Cellar.ldtkl: layer "Walls" of "Cellar": intGridCsv has 1 values for 2 × 1 cells"#);
    assert!(error(&CELLAR.replace(": 2,", ": 2.5,")).starts_with("a/game/Cellar.ldtkl:2: invalid value"));
    assert!(walls(&FILES[..1], &level("Cellar")).contains(r#"its level "a/game/Cellar.ldtkl" cannot be read"#));
}
