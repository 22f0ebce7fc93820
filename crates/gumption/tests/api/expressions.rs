//! An expression gives the same bits as the same text in Luau, for one agent and down the columns.

use gumption::{MemorySource, Scripts, Value, Vector, World};

use crate::lowering::{Author, IN_LUAU, seeds};
use crate::random_brains::Dice;

const NUMBERS: [f64; 18] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    2.0,
    3.0,
    0.5,
    -2.5,
    10.0,
    0.1,
    0.499_999_999_999_999_94,
    5e-324,
    1e-30,
    3e38,
    -1e308,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

/// `@` stands before each key, and `&` before `distance`.
fn forms(kind: char) -> (&'static str, &'static str) {
    match kind {
        'N' => (
            "@a | @b | @c | @a | @b | @c | @config.pace | @world.level | 0 | 0.5 | 1 | 2 | 3 | 10 | 0.1 | 0x1F | math.pi | math.huge",
            "$N + $N | $N - $N | $N * $N | $N / $N | $N % $N | $N // $N | $N ^ $N | ($N) ^ 2 | ($N) ^ 3 | ($N) ^ 0.5
            | - $N | ($N) | ($C and $N or $N) | (if $C then $N elseif $C then $N else $N) | $N --[[ one ]] + $N
            | math.abs($N) | math.acos($N) | math.asin($N) | math.atan($N) | math.atan2($N, $N) | math.ceil($N)
            | math.clamp($N, $N, $N) | math.clamp($N, -0, 0) | math.cos($N) | math.cosh($N) | math.deg($N) | math.exp($N)
            | math.floor($N) | math.fmod($N, $N) | math.ldexp($N, $N) | math.lerp($N, $N, $N) | math.log($N)
            | math.log($N, $N) | math.log10($N) | math.map($N, $N, $N, $N, $N) | math.max($N) | math.max($N, $N, $N)
            | math.min($N, $N) | math.pow($N, $N) | math.rad($N) | math.round($N) | math.sign($N) | math.sin($N)
            | math.sinh($N) | math.sqrt($N) | math.tan($N) | math.tanh($N)
            | ($V).x | ($V).y | ($V).z | ($V).x | ($V).y | ($V).z | vector.magnitude($V) | vector.dot($V, $V)
            | vector.angle($V, $V) | vector.angle($V, $V, $V) | &distance($V, $V)",
        ),
        'C' => (
            "@p | @a < @b | @v == @w",
            "$N < $N | $N <= $N | $N > $N | $N >= $N | $N == $N | $N ~= $N | $V ~= $V | not ($C) | ($C and $C) | ($C or $C)",
        ),
        _ => (
            "@v | @w | @v | @w | vector.zero | vector.one",
            "$V + $V | $V - $V | $V * $V | $V / $V | $V // $V | $V * ($N) | ($N) * $V | $V / ($N) | ($N) / $V | $V // ($N)
            | ($N) // $V | (- $V) | vector.create($N, $N) | vector.create($N, $N, $N) | vector.abs($V) | vector.ceil($V)
            | vector.clamp($V, $V, $V) | vector.clamp($V, -vector.one, vector.abs($V)) | vector.cross($V, $V)
            | vector.floor($V) | vector.lerp($V, $V, $N) | vector.max($V) | vector.max($V, $V, $V, $V) | vector.min($V, $V)
            | vector.normalize($V) | vector.sign($V)",
        ),
    }
}

fn number(dice: &mut Dice) -> f64 {
    if dice.one_in(2) { dice.pick(&NUMBERS) } else { dice.below(1 << 30) as f64 / 7e7 - 5.0 }
}

/// Luau's result is in `theirs` and the expression's in `ours`. Sleeping agents then compare the two down the columns.
fn check(template: &str, dice: &mut Dice) {
    let (ours, theirs) = (template.replace(['@', '&'], ""), template.replace('@', "self.").replace('&', "ai."));
    let same =
        "(X == theirs and 1 / X == 1 / theirs) or (X ~= X and theirs ~= theirs)".replace('X', &format!("({ours})"));
    let text = format!(
        "return ai.brain {{ name = 'a', config = {{ pace = 0.3 }}, world = {{ level = -7 }},
  memory = {{ a = 0, b = 0, c = 0, p = false, v = vector.zero, w = vector.zero, ours = 0, theirs = 0, step = 0, other = 0 }},
  run = ai.sequence {{
    function(self) {IN_LUAU} self.theirs = {theirs} end,
    ai.set([=[step = 1; ours = {ours}]=]),
    ai.selector {{ {{ when = [=[{same}]=], run = ai.wait() }}, ai.sequence {{ ai.set('step = 2'), ai.wait() }} }},
  }} }}"
    );
    let scripts = Scripts::new(MemorySource::new());
    let brain = scripts.brain_from_text("a.lua", &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut world = World::new(1);
    let agents = [(); 64].map(|()| world.spawn(&brain).unwrap());
    for agent in agents {
        ["a", "b", "c"].iter().for_each(|key| world.set_value(agent, key, number(dice)).unwrap());
        let mut vector = || Vector::new(number(dice) as f32, number(dice) as f32, number(dice) as f32);
        ["v", "w"].iter().for_each(|key| world.set_value(agent, key, vector()).unwrap());
        world.set_value(agent, "p", dice.one_in(2)).unwrap();
    }
    for tick in 0..3 {
        world.set_value(agents[0], "other", tick).unwrap();
        world.tick(0.1).unwrap();
    }
    // Luau refuses only a `clamp` whose bounds are out of order, and NaN as the exponent of `ldexp`.
    for error in world.drain_errors().map(|error| error.render()) {
        assert!(error.contains("greater than or equal") || error.contains("not NaN"), "{error}");
    }
    for agent in agents {
        let [step, ours, theirs] = ["step", "ours", "theirs"].map(|key| world.value(agent, key).unwrap());
        let memory: Vec<_> = world.memory(agent).unwrap().collect();
        let is_same = step == Value::Number(1.0) && ours.to_string() == theirs.to_string();
        assert!(is_same || step == Value::Number(0.0), "{template}\n{memory:?}");
    }
}

#[test]
fn each_operator_and_function_gives_the_bits_that_luau_gives() {
    let mut dice = Dice::new(0);
    for (kind, around) in [('N', "#"), ('C', "if # then 1 else 0"), ('V', "(#).x"), ('V', "(#).y"), ('V', "(#).z")] {
        for form in forms(kind).1.split('|') {
            let filled = form.replace("$V", "@v").replacen("@v", "@w", 1).replace("$C", "@p");
            let filled = filled.replacen("$N", "@a", 1).replacen("$N", "@b", 1).replace("$N", "@c");
            check(&around.replace('#', filled.trim()), &mut dice);
        }
    }
}

#[test]
fn random_expressions_give_the_bits_that_luau_gives() {
    for seed in seeds(150) {
        let mut author = Author { dice: Dice::new(seed), forms, strays: false };
        check(&author.write('N', 4), &mut author.dice);
    }
}
