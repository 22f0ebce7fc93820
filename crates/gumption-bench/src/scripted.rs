//! `scripted`: the tree of `tree`, whose running action is a Lua function with three reads and three writes.

use gumption::Key;
use mlua::{Function, Lua, Table};

use crate::game::{self, Game};
use crate::race::{self, Contender, DT};
use crate::waves::{KEYS, Waves};
use crate::{Row, text, tree};

pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let agents = race::agents(quick);
    let game = Game::new(game::load("scripted")?, agents)?;
    let ours = Ours { left: game.brain.key("left").map_err(text)?, game };
    let peer = PlainLuau::new(agents).map_err(text)?;
    race::race("scripted", quick, &Waves::new(agents, tree::PERIOD), Box::new(ours), vec![("luau", Box::new(peer))])
}

/// An agent's decision shows in how many ticks its action has left.
struct Ours {
    game: Game,
    left: Key<f64>,
}

impl Contender for Ours {
    fn write(&mut self, waves: &Waves) {
        self.game.write(waves);
    }

    fn tick(&mut self, waves: &Waves) {
        self.game.tick(waves);
    }

    fn decisions(&mut self) -> Vec<u32> {
        let column = self.game.world.read_column(&self.game.brain, &self.left).expect("a declared key");
        column.map(|left| ends_at(self.game.world.ticks(), left)).collect()
    }
}

fn ends_at(ticks: u64, left: f64) -> u32 {
    (ticks as f64 + left) as u32
}

struct PlainLuau {
    _lua: Lua,
    agents: Vec<Table>,
    tick: Function,
    ticks: u64,
}

impl PlainLuau {
    fn new(count: usize) -> mlua::Result<Self> {
        let lua = Lua::new();
        lua.set_compiler(mlua::chunk::Compiler::new().set_optimization_level(2));
        lua.sandbox(true)?;
        let (agents, tick) = lua.load(include_str!("plain_tree.luau")).eval::<Function>()?.call(count)?;
        Ok(Self { _lua: lua, agents, tick, ticks: 0 })
    }
}

impl Contender for PlainLuau {
    fn write(&mut self, waves: &Waves) {
        for (agent, inputs) in self.agents.iter().zip(waves.rows()) {
            KEYS.iter().zip(inputs).try_for_each(|(key, input)| agent.raw_set(*key, input)).expect("a plain table");
        }
    }

    fn tick(&mut self, _: &Waves) {
        self.ticks += 1;
        self.tick.call::<()>(DT).expect("a tree without errors");
    }

    fn decisions(&mut self) -> Vec<u32> {
        self.agents.iter().map(|agent| ends_at(self.ticks, agent.raw_get("left").expect("a number"))).collect()
    }
}
