//! `scripted`: the tree of `tree`, whose running action is a Lua function with three reads and three writes.

use gumption::Key;
use gumption_luau::Pinned;

use crate::game::{self, Game};
use crate::plain_luau::PlainLuau;
use crate::race::{self, Contender, DT};
use crate::waves::{KEYS, Waves};
use crate::{Row, text, tree};

pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let agents = race::agents(quick);
    let game = Game::new(game::load("scripted")?, agents)?;
    let ours = Ours { left: game.brain.key("left").map_err(text)?, game };
    let program = format!("return (function()\n{}end)()({agents})", include_str!("plain_tree.luau"));
    let (luau, [tables, tick]) = PlainLuau::new(&program)?;
    let peer = Peer { luau, agents: tables, tick, ticks: 0 };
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

struct Peer {
    luau: PlainLuau,
    agents: Pinned,
    tick: Pinned,
    ticks: u64,
}

impl Contender for Peer {
    fn write(&mut self, waves: &Waves) {
        let written = self.luau.run(|lua| {
            let agents = lua.fetch(self.agents);
            for (index, inputs) in (1..).zip(waves.rows()) {
                let agent = lua.get_item(agents, index);
                for (key, input) in KEYS.iter().zip(inputs) {
                    lua.push_number(input.into());
                    lua.set_field(agent, key);
                }
                lua.truncate(agents);
            }
        });
        written.expect("plain tables");
    }

    fn tick(&mut self, _: &Waves) {
        self.ticks += 1;
        self.luau.call(self.tick, DT).expect("a tree without errors");
    }

    fn decisions(&mut self) -> Vec<u32> {
        let decisions = self.luau.run(|lua| {
            let agents = lua.fetch(self.agents);
            let left = |index| lua.number_at(lua.get_field(lua.get_item(agents, index), "left")).expect("a number");
            (1..=lua.length(agents) as i32).map(|index| ends_at(self.ticks, left(index))).collect()
        });
        decisions.expect("plain tables")
    }
}
