//! A case on this build of Gumption.

use std::hint::black_box;

use gumption::{Folder, Scene, Scripts, Snapshot, World};

use super::{Crowd, FOLDER, Setup, time_ticks};
use crate::race::DT;
use crate::text;

/// What the game does after each tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Nothing,
    Snapshot,
    Hash,
}

pub struct Ours {
    scene: Scene,
    world: World,
    extra: Extra,
    /// Held during the next tick, as a game that rolls back would hold it.
    snapshot: Option<Snapshot>,
}

impl Ours {
    pub(super) fn start(setup: Setup, extra: Extra) -> Result<Self, String> {
        let scene = Scripts::new(Folder::new(FOLDER)).scene(&format!("{}.lua", setup.file)).map_err(text)?;
        let mut world = World::new(1);
        scene.prepare(&mut world).map_err(text)?;
        for (key, count) in [("agents", setup.agents), ("size", setup.size)] {
            world.set_config(&scene.brains()[0], key, count as f64).map_err(text)?;
        }
        scene.start(&mut world).map_err(text)?;
        Ok(Self { scene, world, extra, snapshot: None })
    }

    fn check(&mut self) -> Result<(), String> {
        self.world.drain_errors().next().map_or(Ok(()), |error| Err(error.render()))
    }
}

impl Crowd for Ours {
    fn run(&mut self, ticks: usize) -> Result<f64, String> {
        let seconds = time_ticks(ticks, || {
            self.scene.tick(&mut self.world, DT).map_err(text)?;
            match self.extra {
                Extra::Nothing => {}
                Extra::Snapshot => self.snapshot = Some(self.world.snapshot()),
                Extra::Hash => _ = black_box(self.world.hash()),
            }
            Ok(())
        })?;
        self.check().map(|()| seconds)
    }

    fn sum(&mut self) -> Result<f64, String> {
        let report = self.scene.report(&mut self.world);
        self.check()?;
        report.as_table().and_then(|report| report.get("sum")?.as_number()).ok_or("the report has no `sum`".into())
    }
}
