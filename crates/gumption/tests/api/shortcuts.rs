//! Simple functions run without Luau, and nothing but the time shows it.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use gumption::{Limits, MemorySource, Scripts, Value, Vector, World};

use crate::random_brains::Dice;

/// A function that begins with this runs in Luau.
const IN_LUAU: &str = "while false do end";

const HEAD: &str = r#"
local SPEED, NAME, RUNNING, floor = 1.1, "calm", ai.RUNNING, math.floor
local RATES = { walk = 0.25, deep = { up = vector.create(0, 1, 0.1) } }
local calls = 0
local COUNTED = setmetatable({}, { __index = function() calls += 1; return calls end })
local function twice(x) return 2 * x end
local M = {}
"#;

fn world_of(scripts: &Scripts, definition: &str, role: &str) -> World {
    let text = format!(
        r#"{HEAD}{definition}
return ai.brain {{ name = "a", config = {{ pace = 3 }}, world = {{ level = 0.5 }}, data = {{ n = 1 }},
  memory = {{ a = 0, b = -2.5, heat = ai.meter {{ max = 4 }}, p = false, mood = "calm", other = "sad", friend = ai.agent,
    at = vector.create(1, 2, 3), list = {{}}, won = 0, lost = 0 }},
  run = ai.selector {{ ai.sequence {{ {role}, ai.set("won += 1") }}, ai.set("lost += 1") }} }}"#
    );
    let brain = scripts.brain_from_text("a.lua", &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut world = World::new(1);
    let agents = [(); 3].map(|()| world.spawn(&brain).unwrap());
    for (agent, friend, a) in [(agents[0], agents[1], 0.3), (agents[1], agents[1], -7.0)] {
        world.set_value(agent, "friend", friend).unwrap();
        world.set_value(agent, "a", a).unwrap();
    }
    world.set_value(agents[1], "at", Vector { x: 0.1, y: -0.0, z: 1e30 }).unwrap();
    world
}

/// Every agent's memory and every error, tick by tick.
fn history(mut world: World) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..4 {
        world.tick(0.1).unwrap();
        lines.extend(world.agents().map(|agent| format!("{:?}", world.memory(agent).unwrap().collect::<Vec<_>>())));
        lines.extend(world.drain_errors().map(|error| format!("{:?} {}", error.agent, error.diagnostic)));
        lines.extend(world.drain_logs().map(|line| line.text.to_string()));
    }
    lines
}

struct Author(Dice);

impl Author {
    /// Fills each capital after a `$` with a random part: a Number, Condition, Vector, Anything or Statement.
    fn write(&mut self, kind: char, depth: u32) -> String {
        let kind =
            if kind == 'A' || (kind != 'S' && self.0.one_in(60)) { self.0.pick(&['N', 'C', 'V', 'O']) } else { kind };
        let (leaves, branches) = forms(kind);
        let forms = if depth == 0 || self.0.one_in(3) { leaves } else { branches };
        let mut parts = self.0.pick(&forms.split('|').map(str::trim).collect::<Vec<_>>()).split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &self.write(part.chars().next().unwrap(), depth.saturating_sub(1));
            text += &part[1..];
        }
        text
    }
}

/// The forms that end a part soon, and those that go on.
fn forms(kind: char) -> (&'static str, &'static str) {
    match kind {
        'N' => (
            "0 | 1 | 2.5 | 1_0 | 1e308 | 0.1 | x | x | (dt or 1) | self.a | self.a | self.b | self.heat | self.data.n
            | self.config.pace | self.world.level | self.at.y | SPEED | RATES.walk | math.pi | math.huge",
            "$N + $N | $N - $N | $N * $N | $N / $N | $N % $N | $N // $N | ($N) ^ 2 | $N ^ $N | (- $N) | ($N :: any)
            | math.min($N, $N) | math.max($N, $N, $N) | math.clamp($N, -1, $N) | math.abs($N) | floor($N) | math.ceil($N)
            | math.sqrt($N) | math.sign($N) | math.sin($N) | math.atan2($N, $N) | math.log($N) | ($C and $N or $N)
            | (if $C then $N elseif $C then $N else $N) | (if self.friend then self.friend.a else 1)",
        ),
        'C' => (
            "true | false | self.p | self.friend == self | self.friend ~= nil | self.mood == NAME | self.mood ~= 'glad'",
            "$N < $N | $N <= $N | $N > $N | $N >= $N | $N == $N | ($A) ~= ($A) | not ($A) | ($C and $C) | ($C or $C)",
        ),
        'V' => ("self.at | RATES.deep.up", "$V + $V | $V - $V | $V * ($N) | ($N) * $V | $V / ($N) | $V * $V | (- $V)"),
        'O' => (
            "nil | self | self.friend | self.mood | self.other | 'glad' | '12' | RUNNING | ai.PASS | extra | 0x10",
            "self.list | self.missing | self.friend.heat | COUNTED.next | twice(x) | math.random() | self:time() | x.y
            | math.min() | self.config.missing | ai.MISSING | RATES.missing | self.friend.config.pace",
        ),
        _ => (
            "self.a = $N | self.b += $N | self.heat -= $N | self.heat = $N | self.data.n *= $N | x = $N | local x = $N
            | self.p = $C | self.at = $V | self.mood = 'glad' | self.b = self.data.n",
            "self.a = $N | self.b = $N | self.heat += $N | self.a ^= $N | x %= $N | self.at += $V | self.p = $C
            | local x, y = $N, x self.b = y | self.mood = $O | self.friend = $O | self.a = $A
            | if $C then $S $S end | if $C then $S elseif $C then $S else $S end | if $C then $S return $A end
            | if $C then self.a += 1 self.b += 1 self.a *= 2 self.b *= 2 self.heat += 1 $S self.a -= 3 self.b -= 3 $S $S end
            | do $S $S end | if $C then self:log(self.a) end | if $C then self.world.level = $N end
            | if $C then local self = self.friend $S end | if $C then local SPEED, math = 7, RATES $S end",
        ),
    }
}

#[test]
fn random_functions_do_what_they_do_in_luau() {
    let seeds = std::env::var("GUMPTION_TEST_SEEDS").map_or(300, |count| count.parse().unwrap());
    let scripts = || Scripts::new(MemorySource::new());
    for seed in 0..seeds {
        let mut author = Author(Dice::new(seed));
        let role = author.0.pick(&["M.f", "M.f", "M.f", "M.f", "on_enter = M.f", "when = M.f"]);
        let count = if role == "when = M.f" { author.0.below(2) } else { 1 + author.0.below(4) };
        let statements: Vec<_> = (0..count).map(|_| author.write('S', 3)).collect();
        let body = format!("local x = self.b\n{}\nreturn {}", statements.join("\n"), author.write('A', 2));
        let (head, tail) =
            author.0.pick(&[("function M.f", ""), ("M.f = function", ""), ("local function f", "M.f = f")]);
        let [short, long] = ["", IN_LUAU].map(|lead| {
            history(world_of(&scripts(), &format!("{head}(self, dt, extra) {lead} {body}\nend {tail}"), role))
        });
        assert_eq!(short, long, "seed {seed}: {role}\n{body}");
    }
}

#[test]
fn outer_values_that_change_and_tight_limits_are_left_to_luau() {
    let changing = "local rate = 1 function M.g() rate += 1 end function M.f(self) LEAD self.a += rate end";
    let calling = "function M.g() end function M.f(self) LEAD self.a = 1 self.b = math.sin(math.cos(self.a)) end";
    for (definition, steps) in [(changing, 100), (calling, 1), (calling, 2), (calling, 3)] {
        let [short, long] = ["", IN_LUAU].map(|lead| {
            let mut world = world_of(&Scripts::new(MemorySource::new()), &definition.replace("LEAD", lead), "M.g, M.f");
            let mut limits = Limits::default();
            limits.steps_per_callback = steps;
            world.set_limits(limits);
            history(world)
        });
        assert_eq!(short, long, "{definition} in {steps} steps");
    }
}

#[test]
fn a_simple_function_does_not_wait_for_the_thread_that_is_in_luau() {
    let body = "(self, dt)
      if self.mood == NAME and self.friend then self.a += floor(self.friend.b * RATES.walk) * self.config.pace end
      if self.a > 1000 then self:log('rare') end
      self.at += RATES.deep.up * dt
      return self.data.n < 0 or ai.RUNNING
    end";
    for (head, tail) in [("function M.f", ""), ("M.f = function", ""), ("local function f", "M.f = f")] {
        let scripts = Scripts::new(MemorySource::new());
        let mut simple = world_of(&scripts, &format!("{head}{body} {tail}"), "M.f");
        simple.tick(0.1).unwrap();
        let simple = Mutex::new(Some(simple));
        let mut busy = world_of(&scripts, "function M.f() host.wait() end", "M.f");
        busy.register("wait", move |_| {
            let Some(mut simple) = simple.lock().unwrap().take() else { return Ok(Value::Nil) };
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || {
                simple.tick(0.1).unwrap();
                sender.send(()).unwrap();
            });
            receiver.recv_timeout(Duration::from_secs(60)).map(|()| Value::Nil).map_err(|error| error.to_string())
        });
        busy.tick(0.1).unwrap();
        assert_eq!(busy.drain_errors().next(), None, "{head}");
    }
}
