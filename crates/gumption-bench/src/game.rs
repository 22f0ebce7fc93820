//! Gumption as a contender: a small game that writes inputs, ticks, and carries out the commands.

use std::collections::HashMap;

use gumption::{Agent, Brain, CommandKind, Folder, Key, Scripts, Ticket, World};

use crate::race::{Contender, DT, NOTHING};
use crate::text;
use crate::waves::{KEYS, Waves};

/// More ticks than any action lasts.
const WHEEL: usize = 128;

pub fn load(name: &str) -> Result<Brain, String> {
    Scripts::new(Folder::new(concat!(env!("CARGO_MANIFEST_DIR"), "/brains")))
        .brain(&format!("{name}.lua"))
        .map_err(text)
}

pub struct Game {
    pub world: World,
    pub brain: Brain,
    keys: Vec<Key<f32>>,
    /// The actions that end at each of the coming ticks.
    ending: Vec<Vec<(Ticket, Agent)>>,
    /// While proving, each agent's action. The brains name their actions by number.
    doing: Option<HashMap<Agent, u8>>,
}

impl Game {
    pub fn new(brain: Brain, agents: usize) -> Result<Self, String> {
        let mut world = World::new(1);
        (0..agents).try_for_each(|_| world.spawn(&brain).map(drop)).map_err(text)?;
        let keys = KEYS.iter().map(|key| brain.key(key)).collect::<Result<_, _>>().map_err(text)?;
        Ok(Self { world, brain, keys, ending: vec![Vec::new(); WHEEL], doing: Some(HashMap::new()) })
    }
}

impl Contender for Game {
    fn write(&mut self, waves: &Waves) {
        for (key, column) in self.keys.iter().zip(&waves.columns) {
            self.world.write_column(&self.brain, key, column).expect("one value an agent");
        }
    }

    fn tick(&mut self, _: &Waves) {
        let now = self.world.ticks() as usize;
        for (ticket, agent) in self.ending[now % WHEEL].drain(..) {
            if let (true, Some(doing)) = (self.world.finish(ticket, true), &mut self.doing) {
                doing.remove(&agent);
            }
        }
        self.world.tick(DT).expect("a valid step");
        for command in self.world.drain_commands() {
            let ticks = command.args.as_table().and_then(|args| args.get("ticks")?.as_number());
            if let (Some(ticks), Some(ticket)) = (ticks, command.ticket) {
                self.ending[(now + ticks as usize) % WHEEL].push((ticket, command.agent));
            }
            if let Some(doing) = &mut self.doing {
                let started = command.name.parse().ok().filter(|_| command.kind == CommandKind::Start);
                doing.insert(command.agent, started.unwrap_or(NOTHING));
            }
        }
    }

    fn decisions(&mut self) -> Vec<u32> {
        let doing = |agent| self.doing.as_ref().and_then(|doing| doing.get(&agent).copied()).unwrap_or(NOTHING).into();
        self.world.agents().map(doing).collect()
    }

    fn stop_proving(&mut self) {
        self.doing = None;
    }
}
