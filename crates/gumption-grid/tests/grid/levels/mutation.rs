//! Damages good files at random. Each result must be a sound level or an error that points into a file that was read.

use super::{by_shapes, classes, layer, ldtk, level, moving_ai, options, plain, property, shapes, tiled};
use crate::properties::Dice;
use gumption_grid::{Grid, Level, Moves, Scenario};
use proptest::test_runner::Config;

fn mutate(text: &str, dice: &mut Dice) -> Vec<u8> {
    const NUMBERS: [&str; 9] =
        ["0", "1", "-1", "77", "8193", "-2147483648", "4294967295", "1e308", "99999999999999999999"];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..=dice.below(2) {
        let at = dice.below(bytes.len() as u32 + 1) as usize;
        let end = bytes.len().min(at + 1 + dice.below(30) as usize);
        match dice.below(8) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            3 => bytes.insert(at, dice.below(256) as u8),
            4 => drop(bytes.splice(at..at, ["é", "\n", "\r", "\u{feff}", "\u{a0}"][dice.below(5) as usize].bytes())),
            // Swapping numbers keeps the syntax whole, so that the damage gets past the parser.
            _ => {
                let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..start + digits, NUMBERS[dice.below(9) as usize].bytes());
            }
        }
    }
    bytes
}

#[test]
fn damaged_levels_read_or_say_where_they_are_damaged() {
    let zlib = tiled::packed(&[1; 24], "zlib");
    let zstd = tiled::packed(&[1; 24], "zstd");
    let staggered = tiled::TMX.replace("orthogonal", "staggered");
    let with_project = options(|options| {
        (options.property, options.project) = (Some("solid".into()), Some(classes::FILES[1].0.into()));
    });
    let samples = [
        (vec![("a.tmx", shapes::EVERY_SHAPE)], by_shapes()),
        (vec![("a.tmx", shapes::EVERY_SHAPE)], layer("Walls")),
        (tiled::project(&staggered).to_vec(), property("solid")),
        (classes::FILES.to_vec(), with_project),
        (vec![("a.tmx", &zstd)], plain()),
        (vec![("a.map", moving_ai::MAP)], plain()),
        (tiled::project(tiled::TMX).to_vec(), layer("Walls")),
        (tiled::project(tiled::TMX).to_vec(), property("solid")),
        (vec![("a.json", tiled::JSON)], property("solid")),
        (vec![("a.tmx", tiled::INFINITE)], plain()),
        (vec![("a.tmx", &zlib)], plain()),
        (ldtk::FILES.to_vec(), plain()),
        (ldtk::FILES.to_vec(), level("Cellar")),
    ];
    let mut dice = Dice::new();
    for (files, options) in samples {
        let mut outcomes = [0, 0];
        for _ in 0..2 * Config::default().cases {
            let (victim, text) = files[dice.below(files.len() as u32) as usize];
            let damaged = mutate(text, &mut dice);
            let bytes = |name: &str| match files.iter().find(|file| file.0 == name) {
                Some(_) if name == victim => Ok(damaged.clone()),
                Some((_, text)) => Ok(text.as_bytes().to_vec()),
                None => Err("no such file"),
            };
            let result = Level::read(files[0].0, &options, bytes);
            outcomes[usize::from(result.is_ok())] += 1;
            match result {
                Ok(level) => assert!(level.spawns.iter().flat_map(|spawn| spawn.position).all(f64::is_finite)),
                Err(error) => {
                    let lines = 1 + bytes(error.file()).unwrap().iter().filter(|byte| b"\r\n".contains(byte)).count();
                    assert!(error.line().is_none_or(|line| (1..=lines).contains(&line)), "{error}");
                }
            }
        }
        assert!(outcomes[0] > 0 && outcomes[1] > 0, "{outcomes:?}");
    }
}

#[test]
fn damaged_scenarios_never_point_off_the_map() {
    let (grid, mut dice) = (Grid::new(3, 2, Moves::Eight).unwrap(), Dice::new());
    for _ in 0..4 * Config::default().cases {
        match Scenario::read_all("a.scen", &mutate(moving_ai::SCENARIOS, &mut dice), &grid) {
            Ok(rows) => assert!(rows.iter().all(|row| grid.contains(row.from) && grid.contains(row.to))),
            Err(error) => assert_eq!(error.file(), "a.scen"),
        }
    }
}
