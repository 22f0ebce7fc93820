//! The parts of the sandbox that a Lua test cannot see: loading, changed limits and repeatability.

use gumption::{Limits, MemorySource, Scripts, Value, World};

fn load_with(limits: Limits, text: &str) -> Result<(), String> {
    let scripts = Scripts::with_limits(MemorySource::new().with("a.lua", text), limits);
    scripts.load_all("a.lua").map(drop).map_err(|error| error.to_string())
}

fn assert_refused(limits: &Limits, text: &str, cause: &str) {
    let error = load_with(limits.clone(), text).unwrap_err();
    assert!(error.contains(cause) && error.contains("a.lua"), "{error}");
}

#[test]
fn nothing_leads_out_of_the_sandbox() {
    let withheld = "os io debug coroutine loadstring getfenv setfenv collectgarbage gcinfo newproxy buffer _G";
    for name in withheld.split(' ') {
        assert_refused(&Limits::default(), &format!("return {name}"), &format!("unknown global `{name}`"));
    }
    assert_refused(&Limits::default(), "return pritn", "did you mean `print`");
    assert_refused(&Limits::default(), "count = 1", "cannot set the global `count`");
    assert_refused(&Limits::default(), "print = 1", "readonly");
}

#[test]
fn a_path_in_another_style_is_respelled() {
    for path in ["team.waiter", r".\team\waiter", r"team\waiter", "team/waiter"] {
        assert_refused(&Limits::default(), &format!("require([[{path}]])"), "as in `./team/waiter`");
    }
    assert_refused(&Limits::default(), "require('waiter.lua')", "as in `./waiter.lua`");
}

#[test]
fn a_file_is_not_given_the_helpers_of_its_rewritten_form() {
    assert_eq!(load_with(Limits::default(), "assert(select('#', ...) == 0)"), Ok(()));
}

#[test]
fn loading_is_bounded_too() {
    let mut limits = Limits::default();
    (limits.steps_per_load, limits.lua_memory, limits.call_depth) = (1_000_000, 4 << 20, 20);
    assert_refused(&limits, "while true do pcall(error) end", "steps_per_load");
    assert_refused(&limits, "while true do pcall(require, './gone') end", "steps_per_load");
    assert_refused(&limits, "local t = {} while true do t = { t } end", "lua_memory");
    assert_refused(&limits, "while true do ai.brain { name = 'a' } end", "lua_memory");
    let nested = |depth| format!("local function f(n) return n > 0 and f(n - 1) end f({depth})");
    assert_refused(&limits, &nested(25), "call_depth");
    assert_eq!(load_with(limits, &nested(15)), Ok(()));
}

#[test]
fn deep_nesting_never_overflows_the_stack() {
    let shapes = [("{", "}"), ("(", ")"), ("-(", ")"), ("1 + ", ""), ("'' .. ", ""), ("function() return ", " end")];
    for (open, close) in shapes {
        for depth in [100, 320, 490, 990, 5000] {
            let text = format!("return {}1{}", open.repeat(depth), close.repeat(depth));
            let outcome = load_with(Limits::default(), &text);
            assert!(outcome.as_ref().map_or_else(|error| depth > 100 && error.contains("syntax error"), |()| true));
        }
    }
    let deep = "local t = {} for _ = 1, 1e5 do t = { run = t } end";
    assert_refused(&Limits::default(), &format!("{deep} ai.brain {{ name = 'a', run = t }}"), "nested");
    assert_eq!(load_with(Limits::default(), &format!("{deep} return t")), Ok(()));
}

/// The value of `n` after some ticks of a brain with this `on_update`, and how many errors there were.
fn run(scripts: &Scripts, limits: Limits, body: &str, ticks: usize) -> (Value, usize) {
    let text = format!("return ai.brain {{ name = 'a', memory = {{ n = 0 }}, on_update = function(self) {body} end }}");
    let mut world = World::new(0);
    world.set_limits(limits);
    let agent = world.spawn(&scripts.brain_from_text("a.lua", &text).unwrap()).unwrap();
    (0..ticks).for_each(|_| world.tick(0.1).unwrap());
    (world.value(agent, "n").unwrap(), world.drain_errors().count())
}

#[test]
fn a_runaway_stops_at_the_same_point_on_every_run() {
    let mut limits = Limits::default();
    (limits.steps_per_callback, limits.lua_memory) = (50_000, 8 << 20);
    let scripts = Scripts::with_limits(MemorySource::new(), limits.clone());
    for body in ["while true do self.n += 1 end", "local t while true do t = { t } self.n += 1 end"] {
        let first = run(&scripts.afresh(), limits.clone(), body, 3);
        assert!(first.1 == 1 && (1000.0..=160_000.0).contains(&first.0.as_number().unwrap()), "{first:?}");
        assert_eq!(run(&scripts, limits.clone(), body, 3), first);
    }
}

#[test]
fn garbage_alone_does_not_exhaust_memory() {
    let mut limits = Limits::default();
    limits.lua_memory = 8 << 20;
    let scripts =
        Scripts::with_limits(MemorySource::new().with("big.lua", "return table.create(3e5, 1)"), limits.clone());
    scripts.load_all("big.lua").unwrap();
    let body = "for _ = 1, 50 do table.create(500, 0) end self.n += 1";
    assert_eq!(run(&scripts, limits, body, 200), (200.into(), 0));
}

#[test]
fn a_panic_in_a_host_function_leaves_no_broken_state_in_use() {
    let scripts = Scripts::new(MemorySource::new());
    let text = "return ai.brain { name = 'a', on_update = function() pcall(host.fail) end }";
    let mut world = World::new(0);
    world.register("fail", |_| panic!("the game's own bug"));
    world.spawn(&scripts.brain_from_text("a.lua", text).unwrap()).unwrap();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| world.tick(0.1))).is_err());
    assert!(scripts.brain_from_text("a.lua", text).unwrap_err().to_string().contains("afresh"));
    assert!(scripts.afresh().brain_from_text("a.lua", text).is_ok());
}
