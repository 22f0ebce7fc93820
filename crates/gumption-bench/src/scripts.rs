//! `scripts`: a script that waits, and one that goes on in every tick, beside Gumption without scripts and beside
//! Luau's own coroutines.

use std::time::Instant;

use gumption::{Brain, Folder, Scripts, World};
use gumption_luau::Pinned;

use crate::figures::bytes_held;
use crate::plain_luau::PlainLuau;
use crate::race::{self, DT};
use crate::{Row, text};

const ROUNDS: usize = 15;

enum ScriptCrowd {
    Ours(Box<World>, Brain),
    Coroutines(PlainLuau, [Pinned; 2]),
}

impl ScriptCrowd {
    fn ours(brain: &Brain, agents: usize) -> Result<Self, String> {
        let mut world = World::new(1);
        (0..agents).try_for_each(|_| world.spawn(brain).map(drop)).map_err(text)?;
        Ok(Self::Ours(world.into(), brain.clone()))
    }

    fn coroutines(agents: usize, seconds: f64) -> Result<Self, String> {
        let program =
            format!("return (function()\n{}end)()({agents}, {seconds})", include_str!("plain_coroutines.luau"));
        PlainLuau::new(&program).map(|(luau, functions)| Self::Coroutines(luau, functions))
    }

    fn tick(&mut self) -> Result<(), String> {
        match self {
            Self::Ours(world, _) => world.tick(DT).map_err(text),
            Self::Coroutines(luau, [tick, _]) => luau.call(*tick, DT).map(drop),
        }
    }

    fn sum(&self) -> Result<f64, String> {
        match self {
            Self::Ours(world, brain) => {
                let key = brain.key::<f64>("x").map_err(text)?;
                Ok(world.read_column(brain, &key).map_err(text)?.sum())
            }
            Self::Coroutines(luau, [_, sum]) => luau.call(*sum, 0.0)?.ok_or("there is no sum".into()),
        }
    }
}

pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let scripts = Scripts::new(Folder::new(concat!(env!("CARGO_MANIFEST_DIR"), "/brains")));
    let (brains, agents) = (scripts.scene("scripts.lua").map_err(text)?.brains(), race::agents(quick));
    let mut rows = Vec::new();
    for (pair, (seconds, ticks)) in brains.chunks(2).zip([(1e6, 10_000), (0.0, 20)]) {
        let (names, ticks) = ([pair[0].name(), pair[1].name(), "coroutines"], if quick { 2 } else { ticks });
        let mut crowds = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let before = bytes_held();
            let mut crowd = pair
                .get(index)
                .map_or_else(|| ScriptCrowd::coroutines(agents, seconds), |brain| ScriptCrowd::ours(brain, agents))?;
            crowd.tick()?;
            eprintln!(
                "scripts/{}: {name} takes {:.0} bytes an agent",
                names[0],
                (bytes_held() - before) / agents as f64
            );
            crowds.push((crowd, f64::INFINITY));
        }
        for _ in 0..ROUNDS {
            for (crowd, best) in &mut crowds {
                let began = Instant::now();
                (0..ticks).try_for_each(|_| crowd.tick())?;
                *best = best.min(began.elapsed().as_secs_f64() * 1e9 / (ticks * agents) as f64);
            }
        }
        for (name, (crowd, best)) in names.iter().zip(&crowds).skip(1) {
            let (ours, theirs) = (crowds[0].0.sum()?, crowd.sum()?);
            if ours != theirs || ours == 0.0 {
                return Err(format!("the results of `{name}` sum to {theirs}, and the script's to {ours}"));
            }
            rows.push(Row {
                workload: format!("scripts/{}", names[0]),
                peer: name.to_string(),
                ours_ns: crowds[0].1,
                peer_ns: *best,
            });
        }
    }
    Ok(rows)
}
