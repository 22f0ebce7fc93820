//! An expression is refused, or gives the same world with and without vector code. After `!` come assignments.

#![no_main]

use gumption::inspect::Dial;
use gumption::{Brain, MemorySource, Result, Scripts, Table, World};
use gumption_fuzz::{sow, written_seeds};

fn brain(assignments: &str) -> Result<Brain> {
    let escaped: String = assignments.bytes().map(|byte| format!("\\{byte:03}")).collect();
    let text = format!(
        "return ai.brain {{ name = 'b', config = {{ k = 2 }}, world = {{ w = 1 }}, data = {{ d = 1 }},
           memory = {{ a = 0, b = 1, p = true, s = 'x', v = vector.create(1, 2, 0), t = {{ 1 }}, o = ai.agent }},
           run = ai.utility {{ name = 'u', {{ name = 'x', run = ai.sequence {{ ai.set('{escaped}'), ai.wait() }} }},
             {{ name = 'y', weight = 0.5, run = ai.wait() }} }} }}"
    );
    Scripts::new(MemorySource::new()).brain_from_text("b.lua", &text)
}

thread_local! {
    static PLAIN: Brain = brain("a += 1").unwrap();
}

fn hash_after_ticks(brain: &Brain, sleeping: bool) -> u64 {
    let mut world = World::new(0);
    world.set_sleeping(sleeping);
    let first = world.spawn(brain).unwrap();
    let second = world.spawn_with(brain, &Table::new().with("o", first)).unwrap();
    for number in [1.0, 1.0, -0.0, f64::NAN, 1e300] {
        world.set_value(first, "b", number).and_then(|()| world.set_value(second, "a", number)).unwrap();
        world.tick(0.5).unwrap();
    }
    world.hash()
}

libfuzzer_sys::fuzz_target!(init: sow("expression", written_seeds("expression")), |text: &str| {
    // Tuning compiles an expression without starting Lua, which is far faster.
    let compiled = match text.strip_prefix('!') {
        Some(assignments) => brain(assignments),
        None => PLAIN.with(|plain| plain.behaviour("u/x").unwrap().tuned(Dial::Weight, &text.into())),
    };
    match compiled {
        Ok(brain) => assert_eq!(hash_after_ticks(&brain, true), hash_after_ticks(&brain, false)),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
