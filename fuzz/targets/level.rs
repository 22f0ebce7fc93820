//! A map or a list of scenarios is refused or read. After a zero byte comes the file that the map refers to.

#![no_main]

use gumption_fuzz::{sow, written_seeds};
use gumption_grid::{Grid, Level, LevelOptions, Moves, Scenario};

libfuzzer_sys::fuzz_target!(init: sow("level", written_seeds("level")), |bytes: &[u8]| {
    let (map, other) =
        bytes.iter().position(|byte| *byte == 0).map_or((bytes, &[][..]), |at| (&bytes[..at], &bytes[at + 1..]));
    let choices: [fn(&mut LevelOptions); 4] = [
        |_| (),
        |options| options.layer = Some("Walls".into()),
        |options| options.property = Some("solid".into()),
        |options| options.level = Some("Cellar".into()),
    ];
    for choose in choices {
        let mut options = LevelOptions::default();
        choose(&mut options);
        match Level::read("map", &options, |name| Ok::<_, String>(if name == "map" { map } else { other }.to_vec())) {
            Ok(level) => assert!(level.spawns.iter().flat_map(|spawn| spawn.position).all(f64::is_finite)),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
    let grid = Grid::new(3, 2, Moves::Eight).unwrap();
    let scenarios = Scenario::read_all("map.scen", bytes, &grid).unwrap_or_default();
    assert!(scenarios.iter().all(|row| grid.contains(row.from) && grid.contains(row.to)));
});
