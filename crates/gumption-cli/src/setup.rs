//! What the command line says about how a scene is run.

use gumption::{Scene, World};

use crate::console::Outcome;
use crate::saves;
use crate::scenes::{self, SetFlag};

/// The step of a tick, as `run` and `sweep` take it.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct TickLength {
    /// Seconds a tick, as a number or a fraction
    #[arg(long, value_name = "S", default_value = "1/60", value_parser = parse_seconds)]
    pub dt: f64,
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    let seconds =
        over.trim().parse::<f64>().ok().zip(under.trim().parse::<f64>().ok()).map(|(over, under)| over / under);
    seconds
        .filter(|seconds| *seconds > 0.0 && *seconds <= 1e6)
        .ok_or("expected seconds above 0, such as 0.1 or 1/30".into())
}

/// The threads of one world, as `run` and `replay` take them.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Threads {
    /// Threads for self-contained brains and searches; the results are the same with any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

impl Threads {
    pub fn give_to(self, world: &mut World) -> Outcome {
        Ok(world.set_threads(self.threads.into())?)
    }
}

/// The flags that a live and a headless run share.
#[derive(Clone, Debug, clap::Args)]
pub struct RunSetup {
    #[command(flatten)]
    pub step: TickLength,
    /// Sets every random stream
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Change a brain's config value; may be repeated
    #[arg(long = "set", value_name = "BRAIN.KEY=VALUE")]
    settings: Vec<SetFlag>,
    #[command(flatten)]
    pub saves: saves::Args,
}

impl RunSetup {
    /// A world in which the scene from the file at `path` has started or been loaded.
    pub fn begin(&self, scene: &Scene, path: &str) -> Outcome<World> {
        let mut world = World::new(self.seed);
        self.threads.give_to(&mut world)?;
        self.saves.begin(&mut world)?;
        if !self.saves.loads() {
            return scenes::start_in(world, scene, &self.settings);
        }
        self.saves.load(&mut world, scene, path)?;
        self.settings.iter().try_for_each(|setting| setting.apply(&mut world).map(drop))?;
        Ok(world)
    }

    /// The scene's own start, which is neither loaded nor recorded.
    pub fn start(&self, scene: &Scene) -> Outcome<World> {
        scenes::start_in(World::new(self.seed), scene, &self.settings)
    }
}
