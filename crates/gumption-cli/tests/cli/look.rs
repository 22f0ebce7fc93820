//! Mistakes in the `look` of a brain, a tool or a scene.

use crate::project::{Project, in_repository};

fn brain(look: &str) -> String {
    let rest = "memory = { health = 1, item = '' }, run = { name = 'idle', run = ai.wait() }";
    format!("return ai.brain {{ name = 'a', {rest},\n  look = {{\n    {look} }} }}")
}

#[test]
fn a_mistake_in_a_look_is_an_error_at_its_line() {
    let tool = |look: &str| {
        format!(
            "return ai.scene {{ name = 'a', tools = {{ {{ name = 'dig', use = function() end,\n  look = {{\n    {look} }} }} }} }}"
        )
    };
    for (text, cause) in [
        (brain("colour = 'red'"), "unknown field `colour`; did you mean `color`?"),
        (brain("icon = 'gaurd'"), "unknown icon `gaurd`; did you mean `guard`?"),
        (brain("color = 'grey'"), "did you mean `gray`?"),
        (brain("color = '#f80'"), "six digits"),
        (brain("size = 'big'"), "`size` must be a number"),
        (brain("size = 0"), "from 0.05 to 100"),
        (brain("'guard'"), "only named fields"),
        (brain("label = 'helth'"), "did you mean `health`?"),
        (brain("badge = 'health'"), "a key that holds a string"),
        (brain("bars = 'health'"), "`bars` must be a plain table"),
        (brain("bars = { 'item' }"), "a key that holds a number"),
        (brain("bars = { { min = 0 } }"), "needs `key`"),
        (brain("bars = { { key = 'health', min = 5, max = 5 } }"), "below its `max`"),
        (brain("bars = table.create(9, 'health')"), "at most 8"),
        (brain("when = { running = 'idle' }"), "are braces missing?"),
        (brain("when = { { running = 'idel' } }"), "did you mean `idle`?"),
        (brain("when = { { color = 'red' } }"), "needs a `key`"),
        (brain("when = { { key = 'health', is = 'low' } }"), "`is` must be a number"),
        (tool("size = 2"), "unknown field `size`"),
        (tool("icon = 'spade'"), "unknown icon `spade`"),
        (
            tool("").replace("return ai.scene {", "return ai.scene { look = {\n\n tool = 'dug' },"),
            "did you mean `dig`?",
        ),
    ] {
        Project::with(&[("a.lua", &text)]).run("check").expect(1, &["a.lua:3", cause, "1 error,"]);
    }
}

#[test]
fn an_inherited_look_may_name_a_behaviour_that_is_gone() {
    let derived = "return ai.brain { name = 'b', extends = require('./a'), run = ai.wait() }";
    let base = brain("when = { { running = 'idle', color = '#FF8800' } }");
    Project::with(&[("a.lua", &base), ("b.lua", derived)]).run("check --strict").expect(0, &[]);
}

#[test]
fn the_library_knows_the_same_icons_as_the_page() {
    let between = |file: &str, from: &str, to: &str| {
        let text = std::fs::read_to_string(in_repository(file)).unwrap();
        text.split_once(from).unwrap().1.split_once(to).unwrap().0.to_owned()
    };
    let drawn = between("crates/gumption-inspector/page/icons.js", "const pictures = {", "};");
    let drawn: Vec<_> = drawn.lines().filter_map(|line| Some(line.trim().split_once(": [")?.0)).collect();
    let known = between("crates/gumption-core/src/compile/look.rs", "ICONS: &str = \"", "\"").replace('\\', "");
    assert_eq!(known.split_whitespace().collect::<Vec<_>>(), drawn);
}
