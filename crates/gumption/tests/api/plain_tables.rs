//! Random programs over tables give in memory, through saves and snapshots, what they give on plain Luau.

use gumption::{MemorySource, Scripts, Tickets, World};

use crate::lowering::seeds;
use crate::random_brains::Dice;

const HEAD: &str = include_str!("plain_tables.lua");
const TICKS: usize = 8;
const LOCALS: &[&str] = &["x", "y", "z"];
const ROOTS: &[&str] = &["self.a", "self.b", "self.c", "self.world.d"];
const KEYS: &[&str] = &["'n'", "'k'", "1", "2", "3", "5", "0.5", "true", "vector.create(1, 2)", "ITEMS.sword"];

/// Each mark stands for a random piece: `$T` and `$U` for locals, `$R` for a key of memory, `$K` for a table's key,
/// `$V` for a value and `$N` for a number.
const STATEMENTS: &[&str] = &[
    "$T = pick(self, $N)",
    "$T = {}",
    "$T = { $V, k = $V }",
    "$T = Counter.new()",
    "$T = setmetatable({ n = $N }, Sum)",
    "$T = table.clone($U)",
    "$R = $T",
    "$R = $T",
    "$R = { $V, $V }",
    "do local v = $V; if fits(v, $T) then $T[$K] = v end end",
    "do local v = $V; if fits(v, $R) then $R[$K] = v end end",
    "do local v = $V; if fits(v, $T) then rawset($T, $K, v) end end",
    "do local v = $V; if fits(v, $T) and whole($T) then table.insert($T, v) end end",
    "do local v = $V; if fits(v, $R) and whole($R) then table.insert($R, 1, v) end end",
    "$T[$K] = nil",
    "if whole($T) then table.remove($T) end",
    "if whole($T) then table.remove($T, 1) end",
    "if whole($T) then table.move($T, 1, #$T, 2) end",
    "if whole($T) then $T.n = table.find($T, $V) end",
    "if whole($T) and not table.find($T, false) and #collect($T, {}) == 1 then table.sort($T, function(a, b) return label(a) < label(b) end) end",
    "if $N == 0 then table.clear($T) end",
    "if getmetatable($T) == Counter then $T:bump() end",
    "if not getmetatable($T) then setmetatable($T, Counter) end",
    "for key, value in $T do if type(value) == 'number' then $T[key] += 1 end end",
    "for key, value in pairs($T) do if value == true then $T[key] = nil end end",
    "$T.k = $T == $U",
    "if $N == 0 and $N < 2 then $T.k = $U end",
];

fn statement(dice: &mut Dice) -> String {
    let mut text = dice.pick(STATEMENTS).to_owned();
    while text.contains("$V") {
        let value =
            dice.pick(&["$N", "'word'", "true", "x", "y", "$R", "{}", "{ { $N } }", "ITEMS.sword", "ITEMS.bow"]);
        text = text.replacen("$V", value, 1);
    }
    while text.contains("$N") {
        text = text.replacen("$N", &dice.below(9).to_string(), 1);
    }
    let pieces = [("$T", LOCALS), ("$U", LOCALS), ("$R", ROOTS), ("$K", KEYS)];
    pieces.iter().fold(text, |text, (mark, options)| text.replace(mark, dice.pick(options)))
}

/// Defines `steps`, with a function for each tick.
fn program(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let mut step = |_| {
        let body: Vec<_> = (0..1 + dice.below(10)).map(|_| statement(&mut dice)).collect();
        let [x, y] = [(); 2].map(|()| dice.below(9));
        format!("function(self)\nlocal x, y, z = pick(self, {x}), pick(self, {y}), {{}}\n{}\nend,", body.join("\n"))
    };
    format!("{HEAD}local steps = {{\n{}\n}}\n", (0..TICKS).map(&mut step).collect::<Vec<_>>().join("\n"))
}

/// The state after each step.
fn on_plain_luau(program: &str) -> Vec<String> {
    let text = format!(
        "{program}local self, states = {{ a = {{}}, b = {{ 1, 2 }}, c = Counter.new(), world = {{ d = {{}} }} }}, {{}}
for _, step in steps do step(self); table.insert(states, state(self)) end
return table.concat(states, '\\n')"
    );
    crate::plain_luau::lines_of(&text)
}

/// The same, up to the first error. That may only be the one for a table that contains itself.
fn in_memory(program: &str, seed: u64) -> Vec<String> {
    let text = format!(
        "{program}return ai.brain {{ name = 'subject', world = {{ d = {{}} }},
  memory = {{ a = {{}}, b = {{ 1, 2 }}, c = Counter.new(), at = 0 }},
  on = {{ state = state }}, on_update = function(self) self.at += 1; steps[self.at](self) end }}"
    );
    let load = || Scripts::new(MemorySource::new().with("subject.lua", &*text)).brain("subject.lua").unwrap();
    let (mut dice, mut world, mut states) = (Dice::new(seed), World::new(1), Vec::new());
    let agent = world.spawn(&load()).unwrap();
    for _ in 0..TICKS {
        world.tick(0.1).unwrap();
        if let Some(error) = world.drain_errors().next() {
            assert!(
                error.diagnostic.to_string().contains("cannot contain itself"),
                "seed {seed}: {}",
                error.diagnostic
            );
            break;
        }
        let hash = world.hash();
        match dice.below(6) {
            0 => {
                let save = std::mem::replace(&mut world, World::new(0)).save();
                world.add_brain(&load()).unwrap();
                world.load(&save, Tickets::Keep).unwrap();
            }
            1 => {
                let snapshot = world.snapshot();
                world.tick(0.1).unwrap();
                world.restore(&snapshot, Tickets::Keep).unwrap();
                world.drain_errors().for_each(drop);
            }
            _ => {}
        }
        assert_eq!(world.hash(), hash, "seed {seed}");
        let state = world.ask(agent, "state", ()).unwrap();
        let state = state.unwrap_or_else(|| panic!("seed {seed}: {:?}", world.drain_errors().next()));
        states.push(state.as_str().unwrap().to_owned());
    }
    states
}

#[test]
fn tables_in_memory_act_as_plain_ones() {
    let mut compared = 0;
    for seed in seeds(60) {
        let program = program(seed);
        let (plain, ours) = (on_plain_luau(&program), in_memory(&program, seed));
        for (step, (ours, plain)) in ours.iter().zip(&plain).enumerate() {
            assert_eq!(ours, plain, "seed {seed}, step {} of\n{}", step + 1, &program[HEAD.len()..]);
        }
        compared += ours.len();
    }
    assert!(compared * 4 > seeds(60).count() * TICKS * 3, "errors ended most programs early");
}

#[test]
fn the_comparison_notices_an_assignment_that_copies() {
    let differs = |seed| {
        let program = program(seed);
        let copying = LOCALS.iter().fold(program.clone(), |text, local| {
            text.replace(&format!("self.a = {local}\n"), &format!("self.a = table.clone({local})\n"))
        });
        on_plain_luau(&program).iter().zip(in_memory(&copying, seed)).any(|(plain, ours)| *plain != ours)
    };
    assert!((0..60).any(differs));
}
