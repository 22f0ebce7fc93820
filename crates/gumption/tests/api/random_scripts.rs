//! Random scripts, saved and loaded after every tick, do what Luau's own coroutines do, and in the same ticks.

use gumption::debug::{Debugger, Resume};
use gumption::{MemorySource, Scripts, Tickets, World};

use crate::lowering::seeds;
use crate::plain_luau;
use crate::random_brains::Dice;

const TICKS: usize = 40;
/// Both sides begin with this. Each wait takes a whole number of ticks.
const HEAD: &str = r#"local LIST, MAP, lib = { 3, 1, 2 }, { only = 4 }, {}
function lib.show(self, ...) self:log(table.concat({ self:time(), select('#', ...), ... }, ' ')) return select('#', ...) end
function lib.sum(list) local sum = 0 for _, item in list do sum += item end return sum end
local echo = ai.script(function(self, ...) self:wait(1) return ... end)
local quick = ai.script(function(self, n) return n + 1, 2 end)
local count
count = ai.script(function(self, n) if n > 0 then self:wait(1) return self:run(count, n - 1) + n end return 0 end)
"#;

/// Each mark stands for a random piece: `$N` for a number, `$M` for one or more, `$C` for a condition, `$V` for a local
/// that holds a number, `$T` for a list, `$D` for a digit, `$B` for a block, and `$L` for the block of a loop.
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "self:run(echo, $N)", "self:run(echo, $N)", "(self:run(quick, $N))", "self:run(count, $D)", "($N + $N)", "($N - $N * $N) % 9",
    "-($N)", "(if $C then $N elseif $C then $N else $N)", "($C and $N or $N)", "lib.show(self, $N, $M)", "math.max($N, $M)",
    "lib.sum({ $N, k = $N, [7] = $N, $M })", "#`a{$N}b{$N}`", "(self:run(echo, { n = $N }).n)", "($N :: number)", "#tostring($N):rep(2)",
    "lib.sum(self:run(echo, $T))", "(({ 5, 6 })[$N % 2 // 1 + 1])", "self:run(\necho,\n$N\n)", "twice($N)", "lib['sum']({ $N })",
];
const PLAIN_NUMBERS: &[&str] = &["$V", "$V", "$D", "self.n", "#$T", "$T[1]", "bump()"];
const MANY: &[&str] = &["$N", "self:run(echo, $N, $N)", "self:run(quick, $N)"];
const CONDITIONS: &[&str] = &["$N > $N", "$N % 2 == 0", "not ($C)", "($C or $C)", "($C and $C)"];
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "self:wait(1)", "self:wait(1 + $N % 2 // 1)", "lib.show(self, a, b, c, $M)", "lib.show(self, lib.sum(t), lib.sum(self.bag), $N)",
    "local $V = $N", "local $V, $V = $N, $M", "local $V: number = $N; $B", "$V = $N", "$V, self.n = $N, $M", "$V += $N", "self.n += $N",
    "$T[1] = $N", "$T[$N * 0 + 1] -= $N", "table.insert($T, ($N))", "local t = { $N, $M }", "t = self.bag", "self.bag = t",
    "local function twice(n) return n * 2 + b end", "do $B end", "if $C then $B end", "if $C then $B elseif $C then $B else $B end",
    "for $V = 1, $N % 3 do $L end", "for $V = $N % 2, -1, -0.5 do $L end", "for _, $V in LIST do $L end", "for $V, $V in ipairs({ $N, $N }) do $L end",
    "for _, $V in pairs(MAP) do $L end", "for $V in next, { 8, 9 } do $L end", "for word in ('x yz'):gmatch('%a+') do local a = #word $L end",
    "do local n = 0 while n < 2 and $C do n += 1 $L end end", "do local n = 0 repeat n += 1 local m = n do $L end until m > 1 or $C end",
    "if $C and $C and $C then return $N end", "do local at = self:time() + 2 self:wait_until(function() return self:time() >= at + a * 0 end) end",
    "self:wait_until(function() return bump() % 3 == 0 and self:time() % 2 == 0 or calls > 9 end, 99) self:wait(1)",
    "-- a comment\nlib.show(self, [[two\nlines]] == '' and 1 or 0, $N)",
];
const JUMPS: &[&str] = &[
    "",
    "",
    "if $C then break end",
    "if $C then continue end",
    "if $C then $B elseif $C then continue else break end",
];

fn expand(dice: &mut Dice, pattern: &str, depth: usize) -> String {
    let mut parts = pattern.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (mark, rest) = part.split_at(1);
        let block = |dice: &mut Dice| match depth {
            0..3 => (0..1 + dice.below(3)).map(|_| dice.pick(STATEMENTS)).collect::<Vec<_>>().join("\n") + "\n",
            _ => "self:wait(1)\n".into(),
        };
        let piece = match mark {
            "N" if depth > 4 || dice.below(5) < 3 => dice.pick(PLAIN_NUMBERS).into(),
            "N" => dice.pick(NUMBERS).into(),
            "M" => dice.pick(MANY).into(),
            "C" => dice.pick(if depth > 4 { &CONDITIONS[..2] } else { CONDITIONS }).into(),
            "V" => dice.pick(&["a", "b", "c"]).into(),
            "T" => dice.pick(&["t", "self.bag"]).into(),
            "D" => dice.below(4).to_string(),
            "B" => block(dice),
            _ => format!("{} {}\n{}", block(dice), dice.pick(JUMPS), block(dice)),
        };
        text += &(expand(dice, &piece, depth + 1) + rest);
    }
    text
}

fn program(seed: u64) -> String {
    let body = expand(&mut Dice::new(seed), "$B$B$B", 0);
    format!(
        "{HEAD}local main = ai.script(function(self)\nlocal a, b, c, t, calls = 1, 2, 3, {{ 4 }}, 0
local function bump() calls += 1 return calls end\nlocal twice = function(n) return n * 2 + a end\n{body}end)\n"
    )
}

fn with_coroutines(program: &str) -> Vec<String> {
    plain_luau::lines_of(&format!(
        "local ai, lines, now = {{ script = function(body) return body end }}, {{}}, 0
local self = {{ n = 0, bag = {{ 1 }} }}
function self:time() return now end
function self:log(line) table.insert(lines, line) end
function self:wait(ticks) for _ = 1, ticks do coroutine.yield() end end
function self:wait_until(holds) while not holds() do coroutine.yield() end end
function self:run(script, ...) return script(self, ...) end
{program}local thread = coroutine.create(function() main(self) self:log(`ended {{now}}`) end)
while now < {TICKS} and coroutine.status(thread) ~= 'dead' do now += 1 assert(coroutine.resume(thread)) end
return table.concat(lines, '\\n')"
    ))
}

fn with_saves(program: &str, seed: u64) -> Vec<String> {
    let text = format!(
        "{program}return ai.brain {{ name = 'subject', memory = {{ n = 0, bag = {{ 1 }} }},
  run = ai.sequence {{ main, function(self) self:log(`ended {{self:time()}}`) end, ai.wait() }} }}"
    );
    // The saves go back and forth between two states, of which one is compiled for a debugger.
    let brains = [false, true].map(|is_debugged| {
        let scripts = Scripts::new(MemorySource::new().with("subject.lua", &*text));
        if is_debugged {
            scripts.set_debugger(&Debugger::new(|_| Resume::Continue));
        }
        scripts.brain("subject.lua").unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"))
    });
    let (mut world, mut lines) = (World::new(1), Vec::new());
    world.spawn(&brains[0]).unwrap();
    for tick in 1..=TICKS {
        world.tick(1.0).unwrap();
        assert_eq!(world.drain_errors().next().map(|error| error.render()), None, "seed {seed}:\n{text}");
        lines.extend(world.drain_logs().map(|line| line.text.to_string()));
        let (hash, save) = (world.hash(), std::mem::replace(&mut world, World::new(0)).save());
        world.add_brain(&brains[tick % 2]).unwrap();
        assert!(world.load(&save, Tickets::Keep).unwrap().kept_everything(), "seed {seed}");
        assert_eq!(world.hash(), hash, "seed {seed}");
    }
    lines
}

#[test]
fn scripts_do_what_coroutines_do() {
    let mut compared = 0;
    for seed in seeds(80) {
        let program = program(seed);
        let lines = with_saves(&program, seed);
        assert_eq!(lines, with_coroutines(&program), "seed {seed}:\n{}", &program[HEAD.len()..]);
        compared += lines.len();
    }
    assert!(compared > 2 * seeds(80).count(), "the scripts logged next to nothing");
}

#[test]
fn the_comparison_notices_a_local_that_is_lost() {
    let loses = |seed| {
        with_saves(&program(seed).replace("self:wait(1)\n", "self:wait(1) b = 2\n"), seed)
            != with_coroutines(&program(seed))
    };
    assert!((0..80).any(loses));
}

#[test]
fn lowering_keeps_every_line_where_it_was() {
    for seed in seeds(40) {
        let text = program(seed) + "error('the last line')";
        let error = Scripts::new(MemorySource::new().with("subject.lua", &*text)).brain("subject.lua").unwrap_err();
        let line = error.diagnostics()[0].place().map(|place| place.line() as usize);
        assert_eq!(
            (error.diagnostics()[0].message(), line),
            ("the last line", Some(text.lines().count())),
            "seed {seed}"
        );
    }
}
