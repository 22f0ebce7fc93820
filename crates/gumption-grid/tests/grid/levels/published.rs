//! Public maps and levels, found through `GUMPTION_TEST_DATA`.

use super::{layer, level, plain, property};
use crate::oracle::{close, walk};
use gumption_grid::{Level, LevelOptions, Query, Scenario, Search};
use std::path::{Path, PathBuf};

fn data(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("GUMPTION_TEST_DATA").expect("GUMPTION_TEST_DATA is not set")).join(folder)
}

fn load(path: &Path, options: &LevelOptions) -> Level {
    Level::read(path.to_str().unwrap(), options, |name| std::fs::read(name)).unwrap()
}

#[test]
#[ignore = "needs GUMPTION_TEST_DATA"]
fn every_scenario_has_its_published_length() {
    let folder = data("maps");
    let (mut search, mut checked) = (Search::new(), 0);
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "scen")) {
        let grid = load(&file.with_extension(""), &plain()).grid;
        for row in Scenario::read_all("scenarios", &std::fs::read(&file).unwrap(), &grid).unwrap() {
            let found = search.find(&grid, Query::new(row.from, row.to)).ok();
            assert_eq!(found.is_some(), row.length.is_some(), "{file:?}: {row:?}");
            if let Some((path, length)) = found.zip(row.length) {
                assert!((path.cost() - length).abs() < 0.006, "{file:?}: {row:?} got {}", path.cost());
                assert!(close(walk(&grid, path.cells()), path.cost()));
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
}

/// The figures come from decoding each file with Python's standard library.
#[test]
#[ignore = "needs GUMPTION_TEST_DATA"]
fn every_level_has_the_right_walls() {
    let folder = data("levels");
    let (top_down, platformer) = ("ldtk/Typical_TopDown_example.ldtk", "ldtk/Typical_2D_platformer_example.ldtk");
    // Size, number of walls, sum of their indices in reading order, number of objects.
    for (file, options, expected) in [
        ("manaworld/maps/007-2.tmx", layer("Collision"), (58, 56, 3037, 4_921_756, 1)),
        ("manaworld/maps/009-1.tmx", layer("Collision"), (117, 75, 7377, 31_926_172, 18)),
        ("arcade/level_1.json", layer("Platforms"), (40, 20, 130, 85_989, 0)),
        ("arcade/map_with_ladders.json", layer("Platforms"), (20, 17, 50, 12_875, 5)),
        ("phaser-tutorial/level.json", property("collides"), (47, 13, 256, 118_802, 9)),
        ("phaser-tutorial/level.tmx", property("collides"), (47, 13, 256, 118_802, 9)),
        (top_down, level("World_Level_0"), (32, 16, 200, 45_593, 8)),
        (top_down, level("World_Level_1"), (16, 16, 90, 10_999, 8)),
        (top_down, level("World_Level_2"), (16, 16, 73, 8209, 5)),
        (platformer, layer("Collisions"), (53, 21, 657, 386_921, 7)),
        (platformer, level("Top"), (42, 22, 719, 333_806, 6)),
        (platformer, level("Bottom"), (29, 16, 400, 94_392, 1)),
        (platformer, level("World_Level_3"), (19, 20, 322, 65_583, 1)),
    ] {
        let Level { grid, spawns, .. } = load(&folder.join(file), &options);
        let walls = || grid.cells().zip(0..).filter(|&(cell, _)| grid.is_wall(cell)).map(|(_, index)| index);
        assert_eq!(
            (grid.width(), grid.height(), walls().count(), walls().sum::<u32>(), spawns.len()),
            expected,
            "{file}"
        );
    }
}
