//! Which runs a sweep makes, and in what order.

use std::ops::RangeInclusive;
use std::str::FromStr;

use gumption::{Scene, World};
use serde_json::{Map, Value as Json};

use crate::console::{Failure, Outcome};
use crate::json;
use crate::scenes::SetFlag;

const MOST_RUNS: u128 = 10_000_000;

#[derive(Clone, Debug)]
pub struct Seeds(Vec<RangeInclusive<u64>>);

impl FromStr for Seeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            Some(first.trim().parse().ok()?..=last.trim_start_matches('=').trim().parse().ok()?)
                .filter(|range| !range.is_empty())
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges.map(Self).ok_or("expected whole numbers and rising ranges, such as 1..100 or 3,5,10..12".into())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("expected I/N with I from 1 to N, such as 2/8".into())
    }
}

pub struct SweepRun {
    pub seed: u64,
    pub settings: Vec<SetFlag>,
    /// The same settings, as the types that their keys have.
    pub values: Map<String, Json>,
}

pub struct Plan {
    /// For each key, the values to try.
    axes: Vec<Vec<(SetFlag, Json)>>,
    seeds: Seeds,
    shard: Shard,
}

impl Plan {
    /// Tries every value once, so that a mistake in one shows before any run is made.
    pub fn new(scene: &Scene, settings: &[SetFlag], seeds: Seeds, shard: Shard) -> Outcome<Self> {
        let mut world = World::new(0);
        scene.prepare(&mut world)?;
        let mut axes = Vec::new();
        for (index, list) in settings.iter().enumerate() {
            if settings[..index].iter().any(|earlier| earlier.name() == list.name()) {
                return Err(Failure::Call(format!("--set names {} twice; give its values as one list", list.name())));
            }
            let each = list.value.split(',').map(|value| SetFlag { value: value.into(), ..list.clone() });
            let typed = each.map(|setting| Ok((setting.clone(), json::of_value(&setting.apply(&mut world)?))));
            axes.push(typed.collect::<Outcome<Vec<_>>>()?);
        }
        let seed_count: u128 = seeds.0.iter().map(|range| u128::from(range.end() - range.start()) + 1).sum();
        if axes.iter().fold(seed_count, |runs, axis| runs.saturating_mul(axis.len() as u128)) > MOST_RUNS {
            return Err(Failure::Call(format!("a sweep has at most {MOST_RUNS} runs")));
        }
        Ok(Self { axes, seeds, shard })
    }

    /// The first `--set` changes most slowly and the seed fastest. A shard takes every Nth run.
    pub fn runs(&self) -> impl Iterator<Item = SweepRun> + Send {
        let combinations = 0..self.axes.iter().map(Vec::len).product::<usize>();
        let seeds = || self.seeds.0.iter().cloned().flatten();
        let all = combinations.flat_map(move |combination| seeds().map(move |seed| (combination, seed)));
        all.skip(self.shard.number - 1).step_by(self.shard.of).map(|(mut combination, seed)| {
            let mut run = SweepRun { seed, settings: Vec::new(), values: Map::new() };
            for axis in self.axes.iter().rev() {
                let (setting, value) = &axis[combination % axis.len()];
                combination /= axis.len();
                run.values.insert(setting.name(), value.clone());
                run.settings.push(setting.clone());
            }
            run
        })
    }
}
