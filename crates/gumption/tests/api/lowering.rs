//! Simple functions run without Luau, and nothing but the time shows it.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use gumption::debug::{Debugger, Resume};
use gumption::{Limits, MemorySource, Scripts, Value, Vector, World};

use crate::random_brains::Dice;

/// A function that begins with this runs in Luau.
pub const IN_LUAU: &str = "while false do end";

const HEAD: &str = r#"
local SPEED, NAME, RUNNING, floor = 1.1, "calm", ai.RUNNING, math.floor
local RATES = { walk = 0.25, deep = { up = vector.create(0, 1, 0.1) } }
local INHERITS = setmetatable({}, { __index = function(_, key) return #key end })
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

/// The hash, every agent's memory and every error, tick by tick.
fn history(world: &mut World) -> Vec<String> {
    let mut lines = Vec::new();
    for tick in 0..6 {
        if tick == 3 {
            let agent = world.agents().next().unwrap();
            world.set_value(agent, "a", 40).unwrap();
            world.set_shared("level", -2).unwrap();
        }
        world.tick(0.1).unwrap();
        lines.push(format!("{:x}", world.hash()));
        lines.extend(world.agents().map(|agent| format!("{:?}", world.memory(agent).unwrap().collect::<Vec<_>>())));
        lines.extend(world.drain_errors().map(|error| format!("{:?} {}", error.agent, error.diagnostic)));
        lines.extend(world.drain_logs().map(|line| line.text.to_string()));
    }
    lines
}

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GUMPTION_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn scripts() -> Scripts {
    Scripts::new(MemorySource::new())
}

fn debugged_scripts() -> Scripts {
    let scripts = scripts();
    scripts.set_debugger(&Debugger::new(|_| Resume::Continue));
    scripts
}

/// How often agents were walked, and how many calls ran in Luau, while `play` ran.
fn walks_and_lua_calls(world: &mut World, play: impl FnOnce(&mut World)) -> (u64, u64) {
    world.start_profile(|| 0.0);
    play(world);
    let profile = world.finish_profile().remove(0);
    (profile.walks, profile.behaviours.iter().map(|behaviour| behaviour.lua_calls).sum())
}

fn ticks(world: &mut World) {
    (0..5).for_each(|_| world.tick(0.1).unwrap());
}

pub struct Author {
    pub dice: Dice,
    pub forms: fn(char) -> (&'static str, &'static str),
    /// Whether a part now and then has the wrong type.
    pub strays: bool,
}

impl Author {
    /// A random Number, Condition, Vector, Anything or Statement.
    pub fn write(&mut self, kind: char, depth: u32) -> String {
        let kind = if kind == 'A' || (self.strays && kind != 'S' && self.dice.one_in(60)) {
            self.dice.pick(&['N', 'C', 'V', 'O'])
        } else {
            kind
        };
        let (leaves, branches) = (self.forms)(kind);
        let forms = if depth == 0 || self.dice.one_in(3) { leaves } else { branches };
        let form = self.dice.pick(&forms.split('|').map(str::trim).collect::<Vec<_>>());
        self.fill(form, depth.saturating_sub(1))
    }

    /// Fills each capital after a `$` with a random part.
    fn fill(&mut self, form: &str, depth: u32) -> String {
        let mut parts = form.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &self.write(part.chars().next().unwrap(), depth);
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
            | math.clamp($N, 0, 1) | vector.magnitude($V) | vector.dot($V, $V) | ai.distance($V, $V) | math.max($A)
            | math.round($N) | math.ldexp($N, $N) | 0 / 0 | #self.mood | $N --[[ or ]] * $N | self.friend.b
            | (if $C then $N elseif $C then $N else $N) | (if self.friend then self.friend.a else 1)",
        ),
        'C' => (
            "true | false | self.p | self.friend == self | self.friend ~= nil | self.mood == NAME | self.mood ~= 'glad'",
            "$N < $N | $N <= $N | $N > $N | $N >= $N | $N == $N | ($A) ~= ($A) | not ($A) | ($C and $C) | ($C or $C)",
        ),
        'V' => ("self.at | RATES.deep.up", "$V + $V | $V - $V | $V * ($N) | ($N) * $V | $V / ($N) | $V * $V | (- $V)
            | vector.normalize($V) | vector.lerp($V, $V, $N) | vector.clamp($V, $V, $V) | vector.create($N, $N) | $V // $V"),
        'O' => (
            "nil | self | self.friend | self.mood | self.other | 'glad' | '12' | RUNNING | ai.PASS | extra | 0x10",
            "self.list | self.missing | self.friend.heat | INHERITS.next | twice(x) | math.random() | self:time() | x.y
            | math.min() | self.config.missing | ai.MISSING | RATES.missing | self.friend.config.pace | self.friend.list
            | self['a'] | self.at.X | self.friend.friend.at | ai.distance(self, self.friend)",
        ),
        _ => (
            "self.a = $N | self.b += $N | self.heat -= $N | self.heat = $N | self.data.n *= $N | x = $N | local x = $N
            | self.p = $C | self.at = $V | self.mood = 'glad' | self.b = self.data.n",
            "self.a = $N | self.b = $N | self.heat += $N | self.a ^= $N | x %= $N | self.at += $V | self.p = $C
            | local x, y = $N, x self.b = y | self.mood = $O | self.friend = $O | self.a = $A
            | if $C then $S $S end | if $C then $S elseif $C then $S else $S end | if $C then $S return $A end
            | if $C then self.a += 1 self.b += 1 self.a *= 2 self.b *= 2 self.heat += 1 $S self.a -= 3 self.b -= 3 $S $S end
            | local y, f = $A, self.friend if y then f = nil y = $A end self.friend = f self.a = y
            | do $S $S end | if $C then self:log(self.a) end | if $C then self.world.level = $N end
            | if $C then local self = self.friend $S end | if $C then local SPEED, math = 7, RATES $S end",
        ),
    }
}

/// Compares a function with itself under the debugger, where nothing is lowered. Gives whether it needed no Luau.
fn compare(definition: &str, role: &str) -> bool {
    let mut lowered = Vec::new();
    let (_, lua_calls) =
        walks_and_lua_calls(&mut world_of(&scripts(), definition, role), |world| lowered = history(world));
    assert_eq!(lowered, history(&mut world_of(&debugged_scripts(), definition, role)), "{role}\n{definition}");
    lua_calls == 0
}

fn define(author: &mut Author, body: &str) -> String {
    let (head, tail) =
        author.dice.pick(&[("function M.f", ""), ("M.f = function", ""), ("local function f", "M.f = f")]);
    let name = author.dice.pick(&["self", "me"]);
    format!("{head}(self, dt, extra) local x = self.b\n{body}\nend {tail}").replace("self", name)
}

#[test]
fn random_functions_do_what_they_do_in_luau() {
    let without_luau = seeds(300).filter(|seed| {
        let mut author = Author { dice: Dice::new(*seed), forms, strays: true };
        let role = author.dice.pick(&["M.f", "M.f", "M.f", "on_update = M.f", "on_enter = M.f", "when = M.f"]);
        let count = if role == "when = M.f" { author.dice.below(2) } else { 1 + author.dice.below(4) };
        let statements: Vec<_> = (0..count).map(|_| author.write('S', 3)).collect();
        let body = format!("{}\nreturn {}", statements.join("\n"), author.write('A', 2));
        compare(&define(&mut author, &body), role)
    });
    assert!(without_luau.count() > seeds(300).count() / 10);
}

#[test]
fn random_conditions_and_inputs_wake_their_agents_when_luau_would_decide_otherwise() {
    const BODIES: [&str; 4] = [
        "return $R",
        "if $C then return $R elseif $C then x = $N end local y = $N return $R",
        "local y = $C if y then return $R end",
        "if $C then local x = $N if $C then return $R end else x += 1 end return $R",
    ];
    const ROLES: [(&str, &str); 3] = [
        ("$C", "when = M.f, ai.wait()"),
        ("$A", "done = M.f, ai.wait()"),
        (
            "$N",
            "ai.utility { { considerations = { { input = M.f, range = { -5, 5 } } }, run = ai.wait() },
                { weight = 0.5, run = ai.sequence { ai.set('won += 10'), ai.wait() } } }",
        ),
    ];
    let without_luau = seeds(300).filter(|seed| {
        let mut author = Author { dice: Dice::new(*seed), forms, strays: true };
        let ((result, role), body) = (author.dice.pick(&ROLES), author.dice.pick(&BODIES));
        let body = author.fill(&body.replace("$R", result), 2);
        compare(&define(&mut author, &body), role)
    });
    assert!(without_luau.count() > seeds(300).count() / 5);
}

#[test]
fn a_simple_condition_or_input_lets_its_agent_sleep() {
    let roles = [
        "when = function(self) return self.a < 20 end, ai.wait()",
        "when = function(it) return it.a < RATES.walk * 80 and it.mood == NAME end, ai.wait()",
        "when = function(self) local most = self.config.pace * 10 + self.data.n
            if self.world.level > 9 then return false elseif self.a < most then return true end end, ai.wait()",
        "when = function(self) return math.clamp(self.a, 0, 50) + vector.dot(self.at, vector.zero) < 20 end, ai.wait()",
        "ai.utility { { considerations = { { input = function(self) return 1 - self.a / 40 end } }, run = ai.wait() } }",
    ];
    for role in roles {
        let mut world = world_of(&scripts(), "", role);
        ticks(&mut world);
        assert_eq!(walks_and_lua_calls(&mut world, ticks), (0, 0), "{role}");
        let agent = world.agents().next().unwrap();
        world.set_value(agent, "a", 40).unwrap();
        world.tick(0.1).unwrap();
        // Once as the pass that took time ends, and once in the pass that follows it.
        assert_eq!(world.value(agent, "lost").unwrap(), 2.into(), "{role}");
    }
}

#[test]
fn under_the_debugger_every_call_runs_in_luau() {
    let (definition, role) = ("function M.f(self) return self.a < 20 end", "when = M.f, ai.wait()");
    let attached_later = scripts();
    let mut worlds = [world_of(&debugged_scripts(), definition, role), world_of(&attached_later, definition, role)];
    worlds.iter_mut().for_each(ticks);
    attached_later.set_debugger(&Debugger::new(|_| Resume::Continue));
    assert_eq!(worlds.map(|mut world| walks_and_lua_calls(&mut world, ticks)), [(15, 15); 2]);
}

#[test]
fn a_table_that_changes_after_the_brain_is_made_gives_its_last_values() {
    let text = "local RULES = { low = 20, gain = 1 }
        local brain = ai.brain { name = 'a', memory = { health = 30, fled = 0 }, run = ai.selector {
          { when = function(self) return self.health < RULES.low end,
            on_enter = function(self) self.fled += RULES.gain end, run = ai.wait() },
          ai.wait() } }
        RULES.low, RULES.gain = 25, 7
        return brain";
    let mut world = World::new(1);
    let agent = world.spawn(&scripts().brain_from_text("a.lua", text).unwrap()).unwrap();
    ticks(&mut world);
    world.set_value(agent, "health", 22).unwrap();
    world.tick(0.1).unwrap();
    assert_eq!(world.value(agent, "fled").unwrap(), 7.into());
}

#[test]
fn outer_locals_that_are_assigned_unknown_globals_and_tight_limits_are_left_to_luau() {
    let assigned = "local rate = 1 function M.f(self) LEAD self.a += rate end rate = 2";
    let unknown = "function M.f(self) LEAD self.a += 1 self.b = missing end";
    let calling = "function M.f(self) LEAD self.a = 1 self.b = math.sin(math.cos(self.a)) end";
    for (definition, steps) in [(assigned, 100_000), (unknown, 100_000), (calling, 0), (calling, 1), (calling, 2)] {
        let [short, long] = ["", IN_LUAU].map(|lead| {
            let mut world = world_of(&scripts(), &definition.replace("LEAD", lead), "M.f");
            let mut limits = Limits::default();
            limits.steps_per_callback = steps;
            world.set_limits(limits);
            history(&mut world)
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
        let scripts = scripts();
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
