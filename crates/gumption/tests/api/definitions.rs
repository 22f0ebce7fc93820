//! Mistakes in a brain's tables and expressions.

use gumption::{MemorySource, Scripts, World};

use crate::random_brains::Dice;

fn load(fields: &str) -> gumption::Result<gumption::Brain> {
    let memory = "memory = { n = 0, on = false, s = '', v = vector.create(0, 0), who = ai.agent, all = {} }";
    let text = format!("return ai.brain {{ name = 'm', config = {{ k = 1 }}, {memory},\n{fields} }}");
    Scripts::new(MemorySource::new()).brain_from_text("m.lua", &text)
}

#[track_caller]
fn assert_refused(fields: &str, wanted: &str) {
    let error = load(fields).err().unwrap_or_else(|| panic!("accepted: {fields}"));
    assert!(error.to_string().contains(wanted) && error.to_string().contains("m.lua:2"), "{fields}\n{error}");
}

#[test]
fn a_wrong_table_is_refused_at_its_line() {
    let cases = [
        ("ai.selector {}", "no children"),
        ("ai.utility {}", "no children"),
        ("ai.machine { initial = 'a', states = {} }", "needs `states`"),
        ("ai.machine { states = { a = {} } }", "needs `initial`"),
        ("ai.machine { initial = 'a', states = { a = { when = 'on' } } }", "a state has no `when`"),
        ("ai.machine { initial = 'a', states = { a = { transitions = { to = 'a' } } } }", "are braces missing"),
        ("ai.loop { ai.wait(), ai.wait() }", "too many children"),
        ("ai.parallel { need = 'al', ai.wait() }", "did you mean `all`"),
        ("ai.sequence { { name = 'a' }, { name = 'a' } }", "two siblings"),
        ("ai.sequence { { urgency = 1 } }", "a layer of `ai.layers`"),
        ("ai.layers { { urgency = 1 }, {}, { urgency = 2 } }", "next to each other"),
        ("ai.layers { margin = 0 / 0, {} }", "NaN"),
        ("ai.sequence { ai.wait }", "parentheses missing"),
        ("ai.wait(-1)", "at least 0"),
        ("ai.wait(({}).rest)", "is nil"),
        ("{ ai.wait() }", "takes no list"),
        ("{ memory = { n = 'text' } }", "a string here but a number"),
        ("{ memory = { math = 1 } }", "reserved"),
        ("ai.utility { { each = 'n', as = 'who' } }", "must give a list"),
        ("ai.utility { { considerations = { { input = 'n', range = { 1, 1 } } } } }", "two different numbers"),
        ("ai.utility { { considerations = { { input = 'n', curve = ai.curve.log {} } } } }", "needs `rate`"),
        (
            "ai.sequence { ai.check('time_since(\"a\") > 1'), { run = { name = 'a' } }, { run = { name = 'a' } } }",
            "could mean",
        ),
        (
            "(function() local l = {} for i = 1, 65 do l[i] = 'l' .. i end return ai.actions { lanes = l, {} } end)()",
            "64 lanes",
        ),
        ("(function() local b = {} for _ = 1, 30 do b = ai.sequence { b, b } end return b end)()", "at most 20000"),
    ];
    cases.iter().for_each(|(run, wanted)| assert_refused(&format!("run = {run}"), wanted));
    assert_refused("run = { name = 'walk' }, replace = { wlak = {} }", "did you mean `walk`");
}

#[test]
fn a_wrong_expression_is_refused_with_advice() {
    let cases = [
        ("n = 1", "`==`"),
        ("on && on", "`and`"),
        ("n > 1 and n", "a number"),
        ("not all", "#all > 0"),
        ("s == 1", "cannot be compared"),
        ("n + s > 1", "a string"),
        ("v.w > 1", "component"),
        ("config.kk > 1", "did you mean `k`"),
        ("floor(n) > 1", "`math.floor`"),
        ("math.clamp(n) > 1", "takes 3"),
        ("math.random() > 0.5", "only read"),
        ("(n > 1", "`)`"),
        ("s == 'open", "not closed"),
    ];
    cases.iter().for_each(|(text, wanted)| assert_refused(&format!("run = ai.check(\"{text}\")"), wanted));
    assert_refused("run = ai.set('config.k = 2')", "cannot assign");
    assert_refused("run = ai.set('n = s')", "a string");
    for (piece, end) in [("(", "on"), ("not ", "on"), ("n + ", "1 > 0"), ("who.", "n"), ("self.", "n"), ("-", "n")] {
        assert_refused(&format!("run = ai.check(string.rep('{piece} ', 5000) .. '{end}')"), "");
    }
    load("run = ai.check(string.rep('on and ', 5000) .. 'on')").unwrap();
}

fn arithmetic(dice: &mut Dice, depth: usize) -> String {
    let mut inner = || arithmetic(dice, depth - 1);
    if depth == 0 {
        return dice.pick(&["a", "b", "a", "b", "2", "0.5", "0x10", "1e-3", "0", "math.pi"]).into();
    }
    let (x, y, z) = (inner(), inner(), inner());
    match dice.below(8) {
        0 => format!("- {x}"),
        1 => format!("({x}) ^ 2"),
        2 => format!("math.{}({x})", dice.pick(&["abs", "floor", "ceil", "round", "sign", "sqrt", "sin", "exp"])),
        3 => format!("math.{}({x}, {y})", dice.pick(&["min", "max", "atan2", "fmod"])),
        4 => format!("({x} {} {y} and {z} or {x})", dice.pick(&["<", "<=", "==", "~="])),
        5 => format!("(if not ({x} > {y}) or a < b then {z} else {y})"),
        _ => format!("{x} {} {y}", dice.pick(&["+", "-", "*", "/", "//", "%"])),
    }
}

#[test]
fn an_expression_means_what_it_means_in_lua() {
    let scripts = Scripts::new(MemorySource::new());
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let (expression, [a, b]) = (arithmetic(&mut dice, 3), [(); 2].map(|()| dice.below(41) as f64 / 4.0 - 5.0));
        let text = format!(
            "return ai.brain {{ name = 'm', memory = {{ a = {a}, b = {b}, ours = 0, luas = 0 }}, run = ai.sequence {{
               ai.set('ours = {expression}'), function(self) local a, b = self.a, self.b; self.luas = {expression} end }} }}"
        );
        let mut world = World::new(0);
        let agent = world.spawn(&scripts.brain_from_text("m.lua", &text).unwrap()).unwrap();
        world.tick(0.1).unwrap();
        let [ours, luas] = ["ours", "luas"].map(|key| world.value(agent, key).unwrap().as_number().unwrap());
        assert!(ours == luas || (ours.is_nan() && luas.is_nan()), "{expression} with {a}, {b}: {ours}, in Lua {luas}");
        assert_eq!(world.drain_errors().count(), 0);
    }
}

#[test]
fn a_mistake_in_an_expression_of_several_lines_is_shown_on_its_own_line() {
    let cases = [
        ("a > 1 and\n  helth > 2\n  and a < 9", 4, "helth"),
        ("a > 1 and\n  a > 2 and\n  a != 3", 5, "!"),
        ("a > 1 and\n  flag +\n  2 > a", 4, "flag"),
        ("a > 1\n\n  a < 3", 5, "a"),
        ("a > 1 and\n  santé", 4, "é"),
    ];
    for (expression, line, marked) in cases {
        let text = format!(
            "return ai.brain {{ name = 'a', memory = {{ a = 0, flag = true }},\nwhen = [[\n{expression}\n]] }}"
        );
        for text in [text.replace('\n', "\r\n"), text] {
            let error = Scripts::new(MemorySource::new().with("a.lua", text)).brain("a.lua").unwrap_err();
            let place = error.diagnostics()[0].place().unwrap();
            assert_eq!((place.line(), &place.source()[place.span()]), (line, marked), "{error}");
        }
    }
}
