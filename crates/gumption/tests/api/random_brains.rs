//! Seeded random brains of every chooser, and a seeded game to play them.

use gumption::{Agent, Brain, Command, CommandKind, MemorySource, Scripts, Table, Ticket, World};

#[derive(Clone)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}

/// The text of a brain. One seed in three gives one with Lua functions, and one in three one that writes `world`.
pub fn source(seed: u64) -> String {
    let mut author =
        Author { dice: Dice::new(seed), names: 0, scripted: seed % 3 == 1, social: !seed.is_multiple_of(3) };
    let every = author.sometimes(5, "every = 0.3,");
    let meter = if author.dice.one_in(3) { "ai.meter { rate = 0.5, min = 0, max = 4 }" } else { "0" };
    format!(
        r#"return ai.brain {{ name = "random", {every} config = {{ limit = 2 }}, world = {{ level = 0 }}, data = {{ n = 0 }},
  memory = {{ a = 0, b = 1, c = {meter}, p = false, q = true, mood = "calm", friend = ai.agent, friends = {{}} }},
  run = {} }}"#,
        author.chooser([0, 1, 1, 2, 3][seed as usize % 5], String::new())
    )
}

pub fn brain(seed: u64) -> Brain {
    let source = source(seed);
    let loaded = Scripts::new(MemorySource::new()).brain_from_text("random.lua", &source);
    loaded.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{source}"))
}

struct Author {
    dice: Dice,
    names: usize,
    scripted: bool,
    social: bool,
}

impl Author {
    fn sometimes(&mut self, odds: usize, text: &str) -> String {
        if self.dice.one_in(odds) { text.into() } else { String::new() }
    }

    fn seconds(&mut self) -> &'static str {
        self.dice.pick(&["0", "0.1", "0.3", "0.75", "1.5", "'random(0, 1)'", "'a / 4'"])
    }

    fn number(&mut self) -> &'static str {
        let reads_others = self.social && self.dice.one_in(10);
        if reads_others {
            return "friend.a";
        }
        self.dice.pick(&[
            "a",
            "b",
            "c",
            "a",
            "b",
            "a + b",
            "a / b",
            "b * 2 - c",
            "math.max(a, c)",
            "math.abs(a - b)",
            "world.level",
            "config.limit",
            "data.n",
            "(p and a or b)",
            "#friends",
            "time_since('random')",
            "held_for(p or a > 1)",
        ])
    }

    fn test(&mut self) -> String {
        match self.dice.below(10) {
            0 => format!("{} and {}", self.test(), self.test()),
            1 => format!("({} or {})", self.test(), self.test()),
            2..=4 => self
                .dice
                .pick(&["p", "not p", "q", "not q", "mood == 'calm'", "friend", "friend == nil", "running('random')"])
                .into(),
            _ => format!(
                "{} {} {}",
                self.number(),
                self.dice.pick(&["<", "<=", ">", ">=", "~=", "=="]),
                self.dice.below(4)
            ),
        }
    }

    fn condition(&mut self, odds: usize, field: &str) -> String {
        match (self.dice.one_in(odds), self.scripted && self.dice.one_in(6)) {
            (false, _) => String::new(),
            (true, true) => format!("{field} = function(self) return self.a > self.b end, "),
            (true, false) => format!("{field} = \"{}\", ", self.test()),
        }
    }

    /// The fields that a state may have too.
    fn common(&mut self) -> String {
        let mut fields = self.condition(8, "done") + &self.sometimes(12, "commit = true, ");
        fields += &self.sometimes(8, "data = { n = 1 }, ");
        let restart_on =
            format!("restart_on = '{}', ", self.dice.pick(&["a", "mood", "friend", "friends", "world.level"]));
        fields += &self.sometimes(12, &restart_on);
        if self.scripted {
            fields += &self.sometimes(8, "on_enter = function(self) self.b = math.random(0, 3) end, ");
            fields += &self.sometimes(8, "on_exit = function(self, reason) self:emit(reason) end, ");
            fields += &self.sometimes(8, "on = { ping = function(self) self.p = not self.p; return ai.PASS end }, ");
        }
        fields
    }

    fn leaf(&mut self) -> String {
        match self.dice.below(if self.scripted { 11 } else { 7 }) {
            0 if self.dice.one_in(3) => "ai.wait_for('ping')".into(),
            1 if self.dice.one_in(3) => format!("ai.wait_until(\"{}\")", self.test()),
            0 | 1 => format!("ai.wait({})", self.seconds()),
            9 | 10 => self.script(),
            2 => "ai.wait()".into(),
            3 => format!("ai.check(\"{}\")", self.test()),
            4 if self.social && self.dice.one_in(3) => "ai.set('world.level = (world.level + 1) % 4')".into(),
            4 => format!(
                "ai.set(\"{}\")",
                self.dice.pick(&["a = (a + 1) % 4", "p = not p", "c = 0; data.n += 1", "mood = 'cross'"])
            ),
            5 | 6 => {
                self.dice.pick(&["ai.act('walk')", "ai.act('hit', { force = ai.value('a'), clip = 'swing' })"]).into()
            }
            _ => {
                let body = self.dice.pick(&[
                    "return self.q or ai.RUNNING",
                    "return self.p",
                    "if self.friend then self:send(self.friend, 'ping', nil, 0.2) end",
                    "if self.a == 3 then error('three') end",
                ]);
                format!("function(self) {body} end")
            }
        }
    }

    fn script(&mut self) -> String {
        let mut statement = |_| match self.dice.below(7) {
            0 => format!("self:wait({})", self.dice.pick(&["0", "0.05", "0.3", "math.random()"])),
            1 => format!("self.p = self:wait_until(\"{}\", 0.75)", self.test()),
            2 => "self:wait_until(function() return self.a == i end, 0.4)".into(),
            3 => "table.insert(heard, (self:wait_for('ping', 0.5))) self.b = #heard".into(),
            4 => "self:act(if i == 1 then 'walk' else 'hit', { force = i })".into(),
            5 => "if not self:run(child) then return false end".into(),
            _ => "self.a = (self.a + i) % 4".to_owned(),
        };
        let body = (0..3).map(&mut statement).collect::<Vec<_>>().join(" ");
        let script = format!("ai.script(function(self) local heard = {{}} for i = 1, 2 do {body} end end)");
        format!("(function(child) return {script} end)({})", self.leaf())
    }

    /// A behaviour that has these fields of its chooser's.
    fn child(&mut self, depth: usize, fields: String) -> String {
        self.names += 1;
        let mut fields = format!("name = 'n{}', {fields}{}", { self.names }, self.common());
        fields += &(self.condition(3, "when") + &self.condition(6, "start"));
        for field in ["cooldown", "timeout"] {
            let set = format!("{field} = {}, ", self.seconds());
            fields += &self.sometimes(8, &set);
        }
        if self.social {
            fields += &self.sometimes(15, "claim = 'friend', ");
        }
        self.body(depth, fields)
    }

    fn body(&mut self, depth: usize, fields: String) -> String {
        match self.dice.below(if depth == 0 { 3 } else { 6 }) {
            0 if self.dice.one_in(4) => format!("{{ {fields} }}"),
            0..=2 => format!("{{ {fields} run = {} }}", self.leaf()),
            3 if !fields.contains("lanes") => self.chooser(depth - 1, fields),
            _ => format!("{{ {fields} run = {} }}", self.chooser(depth - 1, String::new())),
        }
    }

    fn children(&mut self, depth: usize, mut fields: impl FnMut(&mut Self, usize) -> String) -> String {
        let child = |index| {
            let fields = fields(self, index);
            self.child(depth, fields)
        };
        (0..3).map(child).collect::<Vec<_>>().join(",\n")
    }

    fn scored(&mut self) -> String {
        let curves = [
            "linear { slope = -1, offset = 1 }",
            "quadratic {}",
            "exponential { rate = 2 }",
            "log { rate = 9 }",
            "logistic {}",
            "bell {}",
            "step {}",
            "points { { 0, 0.2 }, { 0.5, 1 }, { 1, 0 } }",
        ];
        let mut one = || {
            let input =
                if self.dice.one_in(8) { self.dice.pick(&["q", "runs_since('random')"]) } else { self.number() };
            format!("{{ input = \"{input}\", range = {{ -1, 3 }}, curve = ai.curve.{} }}", self.dice.pick(&curves))
        };
        let considerations = format!("considerations = {{ {}, {} }}, ", one(), one());
        considerations + &self.sometimes(4, "weight = 'b', ")
    }

    fn chooser(&mut self, depth: usize, fields: String) -> String {
        let backoff = self.dice.pick(&["", "backoff = 0, ", "backoff = 0.2, "]);
        let every = self.sometimes(3, "every = 0.4, ");
        let plain = |author: &mut Self| author.children(depth, |_, _| String::new());
        let (kind, rest) = match self.dice.below(14) {
            0 => ("sequence", format!("ai.check(\"{}\"), {}", self.test(), plain(self))),
            1 if self.dice.one_in(3) => ("sequence", format!("history = true, {}", plain(self))),
            1 => (self.dice.pick(&["sequence", "random", "round_robin"]), plain(self)),
            2 => {
                ("parallel", format!("need = {}, {}", self.dice.pick(&["'all'", "'any'", "'first'", "2"]), plain(self)))
            }
            3 => {
                let (count, wrapper) =
                    (self.sometimes(2, "times = 2, "), self.dice.pick(&["ai.invert", "ai.optional", ""]));
                ("loop", format!("{count}{wrapper}({})", self.child(depth, String::new())))
            }
            4 => {
                let recover =
                    if self.dice.one_in(2) { self.leaf() } else { format!("{{ {}, {} }}", self.leaf(), self.leaf()) };
                ("retry", format!("attempts = 3, recover = {recover}, {}", self.child(depth, String::new())))
            }
            5 | 6 => ("selector", format!("{backoff}{}", plain(self))),
            7 => {
                let first = self.dice.below(4);
                let urgency = |author: &mut Self, index| match index >= first {
                    true => format!("urgency = \"{}\", ", author.number()),
                    false => String::new(),
                };
                ("layers", format!("{backoff}margin = {}, {}", self.dice.below(2), self.children(depth, urgency)))
            }
            8 => {
                let item = |author: &mut Self, _| {
                    format!(
                        "lanes = {{ {} }}, {}",
                        author.dice.pick(&["'x'", "'y'", "'x', 'y'"]),
                        author.condition(4, "blocking")
                    )
                };
                ("actions", format!("{backoff}lanes = {{ 'x', 'y' }}, {}", self.children(depth, item)))
            }
            9 | 10 => {
                let option =
                    |author: &mut Self, _| author.scored() + &author.sometimes(6, "each = 'friends', as = 'friend', ");
                ("utility", format!("{backoff}{every}{}", self.children(depth, option)))
            }
            11 => {
                ("planner", format!("{backoff}{every}budget = {}, {}", self.dice.pick(&[2, 1000]), self.plans(depth)))
            }
            _ => ("machine", self.machine(depth)),
        };
        format!("ai.{kind} {{ {fields}{rest} }}")
    }

    fn plans(&mut self, depth: usize) -> String {
        let pre =
            |author: &mut Self| format!("pre = '{}', ", author.dice.pick(&["p", "not q", "a >= 2", "p and q", "true"]));
        let goals = self.children(0, |author, _| author.scored() + &pre(author));
        let effects =
            ["post = 'p = true'", "post = 'q = not q'", "post = 'a = math.min(a + 1, 3)'", "expect = 'p = true'"];
        let tasks = self.children(depth, |author, _| format!("{}, {}", author.dice.pick(&effects), pre(author)));
        format!("goals = {{ {goals} }}, tasks = {{ {tasks} }}")
    }

    fn transition(&mut self) -> String {
        let to = self.dice.pick(&["'s0'", "'s1'", "'s2'", "'s1'", "'s2'", "ai.PREVIOUS"]);
        let cause = match self.dice.below(6) {
            0 if self.dice.one_in(2) => format!("on = 'ping', delay = {}, ", self.seconds()),
            0 => "on = 'ping', ".into(),
            1 => format!("after = {}, ", self.seconds()),
            2 => format!("result = '{}', ", self.dice.pick(&["success", "failure"])),
            _ => return format!("{{ to = {to}, {} }}", self.condition(1, "when")),
        };
        format!("{{ to = {to}, {cause}{} }}", self.condition(4, "when"))
    }

    fn machine(&mut self, depth: usize) -> String {
        let any = if self.dice.one_in(2) { self.transition() } else { String::new() };
        let history = self.sometimes(3, "history = true, ");
        let state = |index| {
            let mut fields =
                format!("transitions = {{ {}, {} }}, {}", self.transition(), self.transition(), self.common());
            fields += &self.sometimes(8, "final = 'success', ");
            if self.scripted {
                fields += &self.sometimes(4, "on_update = function(self) if self.a == 1 then self:go('s0') end end, ");
            }
            format!("s{index} = {}", self.body(depth, fields))
        };
        format!(
            "{history}initial = 's0', any = {{ {any} }}, states = {{ {} }}",
            (0..3).map(state).collect::<Vec<_>>().join(",\n")
        )
    }
}

/// Writes, sends, finishes tickets, spawns and removes at random, but rarely enough that agents sleep in between.
#[derive(Clone)]
pub struct Player {
    dice: Dice,
    pub open: Vec<Ticket>,
}

impl Player {
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice::new(!seed), open: Vec::new() }
    }

    /// One tick with its inputs. Gives its commands, having checked that each cancel is of an open ticket.
    pub fn step(&mut self, world: &mut World, brain: &Brain) -> Vec<Command> {
        let agents: Vec<Agent> = world.agents().collect();
        for _ in 0..self.dice.below(agents.len() / 3 + 2).min(agents.len()) {
            self.meddle(world, brain, &agents);
        }
        self.open.retain(|ticket| {
            let ends = self.dice.one_in(6);
            assert!(!ends || world.finish(*ticket, !self.dice.one_in(3)), "an open ticket was taken for stale");
            !ends
        });
        world.tick(self.dice.pick(&[0.1, 0.1, 0.25, 0.0])).unwrap();
        self.take_commands(world)
    }

    pub fn take_commands(&mut self, world: &mut World) -> Vec<Command> {
        let commands: Vec<Command> = world.drain_commands().collect();
        for (kind, ticket) in commands.iter().filter_map(|command| Some((command.kind, command.ticket?))) {
            match (kind, self.open.iter().position(|open| *open == ticket)) {
                (CommandKind::Start, None) => self.open.push(ticket),
                (CommandKind::Cancel, Some(at)) => drop(self.open.remove(at)),
                wrong => panic!("{wrong:?} for {ticket:?}"),
            }
        }
        commands
    }

    fn meddle(&mut self, world: &mut World, brain: &Brain, agents: &[Agent]) {
        let dice = &mut self.dice;
        let (agent, other, number) = (dice.pick(agents), dice.pick(agents), dice.below(4) as u32);
        let done = match dice.below(24) {
            0..=9 => world.set_value(agent, dice.pick(&["a", "b", "c"]), number),
            10..=14 => world.set_value(agent, dice.pick(&["p", "q"]), dice.one_in(2)),
            15 => world.set_value(agent, "mood", dice.pick(&["calm", "cross"])),
            16 => world.set_value(agent, "friend", other),
            17 => world.set_value(agent, "friends", Table::from_iter([other, dice.pick(agents)])),
            18 | 19 => world.send_after(agent, "ping", (), f64::from(number) / 8.0),
            20 => world.remove(agent).and_then(|()| world.spawn(brain).map(drop)),
            21 => world.set_every(agent, dice.pick(&[0.0, 0.5])),
            22 => world.set_shared("level", number),
            _ => world.set_config(brain, "limit", number),
        };
        done.unwrap();
    }
}
