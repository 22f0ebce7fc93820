//! Loops of few steps that are each a lot of work. Every loop here ends, so only a count of that work can stop it.

use gumption::{Limits, MemorySource, Scripts, Value, World};

const STEPS: u64 = 100_000;
const TWINS: &str = "local s = ('x'):rep(2e5) local a, b = s .. 'a', s .. 'b'";
const NUMERAL: &str = "local s = ('0'):rep(2e5) .. '1'";
const EMPTIED: &str = "local t = table.create(2e5)";
/// Luau hashes a vector by `x * 73856093 ~ y * 19349663 ~ ...` of its bits, so these agree in their low bits.
const COLLIDING: &str = "local function key(i)
    local bits = bit32.lshift(i, 17)
    return vector.create(string.unpack('f', string.pack('I4', bit32.bxor(bits, i))), 0, 0)
  end
  local t, absent = {}, key(2001)
  for i = 1, 2000 do t[key(i)] = i end";

fn brain(at_load: &str, in_callback: &str, passes: u32, body: &str) -> String {
    let values = if body.contains("...") { "table.unpack(t)" } else { "" };
    format!(
        "{at_load}
        return ai.brain {{ name = 'a', memory = {{ n = 0, a = '', b = '' }}, on_update = function(self)
          {in_callback}
          local function run(...) for i = 1, {passes} do self.n = i; {body} end end
          run({values})
        end }}"
    )
}

/// The passes that were begun, and the error.
fn run_in(scripts: &Scripts, text: &str) -> (Value, Option<String>) {
    let (mut world, mut limits) = (World::new(0), Limits::default());
    limits.steps_per_callback = STEPS;
    world.set_limits(limits);
    let agent = world.spawn(&scripts.brain_from_text("a.lua", text).unwrap()).unwrap();
    for key in ["a", "b"] {
        world.set_value(agent, key, "x".repeat(200_000) + key).unwrap();
    }
    world.tick(0.1).unwrap();
    (world.value(agent, "n").unwrap(), world.drain_errors().next().map(|error| error.to_string()))
}

/// It stops in the loop, and at the same pass when the state has been used before.
#[track_caller]
fn assert_stopped(at_load: &str, in_callback: &str, body: &str) {
    let (scripts, text) = (Scripts::new(MemorySource::new()), brain(at_load, in_callback, 10_000, body));
    let (passes, error) = run_in(&scripts, &text);
    let shown = &body[..body.len().min(80)];
    assert!(error.as_ref().is_some_and(|error| error.contains("steps_per_callback")), "{shown}: {error:?}");
    assert!((1.0..10_000.0).contains(&passes.as_number().unwrap()), "{shown}: {passes}");
    assert_eq!(run_in(&scripts, &text).0, passes, "{shown}");
}

#[track_caller]
fn assert_allowed(at_load: &str, passes: u32, body: &str) {
    let outcome = run_in(&Scripts::new(MemorySource::new()), &brain(at_load, "", passes, body));
    assert_eq!(outcome, (passes.into(), None), "{body}");
}

#[test]
fn comparing_long_strings_is_counted_wherever_they_come_from() {
    for comparison in ["a > b", "a >= b", "not (a < b)", "not (a <= b)"] {
        assert_stopped("", TWINS, &format!("if {comparison} then break end"));
    }
    assert_stopped(TWINS, "", "if a > b then break end");
    assert_stopped("", "local a, b = self.a, self.b", "if a > b then break end");
    assert_stopped(&format!("{TWINS} local t = {{ a, b }}"), "", "if t[1] > t[2] then break end");
    assert_stopped("", TWINS, "table.sort({ b, a })");
    assert_stopped("", TWINS, "if i % 4 == 0 and (a > b or a > b or a > b or a > b) then break end");
}

#[test]
fn a_file_that_is_not_rewritten_is_counted_alike() {
    assert_stopped(&format!("{TWINS} --{}", "x".repeat(1 << 20)), "", "if a > b then break end");
}

#[test]
fn reading_a_long_numeral_is_counted() {
    let operators = ["s + i", "i * s", "s - 1", "1 - s", "1 / s", "s // i", "s // 2", "-s", "vector.one * s"];
    let calls = ["math.abs(s)", "bit32.band(1, s)", "vector.create(s, 0, 0)", "('a'):sub(s)", "select(s, 1)"];
    let indirect = ["pcall(math.floor, s)", "ipairs({})({}, s)", "table.create(s)", "utf8.char(s)", "tonumber(s)"];
    for value in operators.into_iter().chain(calls).chain(indirect) {
        assert_stopped(NUMERAL, "", &format!("local _ = {value}"));
    }
    assert_stopped(NUMERAL, "", "for _ = s, 0 do end");
    assert_stopped("local s = '0x' .. ('f'):rep(2e5)", "", "local _ = s + i");
}

#[test]
fn passing_many_values_is_counted() {
    let list = "local t = table.create(5e4, 1) local function pass(...) return ... end";
    for body in ["pass(...)", "local _ = math.max(...)", "pcall(assert, ...)"] {
        assert_stopped(list, "", body);
    }
}

#[test]
fn the_empty_places_of_a_table_are_counted() {
    let walks = ["for _ in t do end", "for _ in pairs(t) do end", "for _ in next, t do end", "next(t)", "pairs(t)(t)"];
    for body in walks.into_iter().chain(["table.maxn(t)", "table.foreach(t, print)", "print(t)"]) {
        assert_stopped(EMPTIED, "", body);
    }
    assert_stopped("", EMPTIED, "table.clear(t)");
    assert_stopped("local t = {} for i = 1, 1e5 do t[-i] = i end table.clear(t)", "", "for _ in t do end");
    assert_stopped("local t = table.create(2e5) t[1] = 1", "", "next(t, 1)");
}

#[test]
fn rebuilding_a_table_again_and_again_is_counted() {
    let full = "local t = table.create(2e5, 1)";
    assert_stopped("", full, "t[-i] = 1 t[i + 0.5] = 1 t[-i] = nil t[i + 0.5] = nil");
    assert_stopped("", full, "rawset(t, -i, 1) rawset(t, i + 0.5, 1) t[-i] = nil t[i + 0.5] = nil");
}

#[test]
fn keys_that_collide_are_counted() {
    for body in ["local _ = t[absent]", "rawget(t, absent)"] {
        assert_stopped(COLLIDING, "", body);
    }
}

#[test]
fn a_long_line_of_ancestors_is_counted() {
    let heir = "local t = {} for _ = 1, 90 do t = setmetatable({}, { __index = t }) end";
    assert_stopped(heir, "", &"if t.absent or t[1] or t[i] then break end ".repeat(4));
}

#[test]
fn a_long_loop_body_is_counted() {
    assert_stopped("", "local x = 0", &"x += i ".repeat(3000));
    assert_stopped("", "local s = ('x'):rep(self.n + 200) local joined", &"joined = s .. s ".repeat(40));
}

#[test]
fn one_step_is_stopped_half_way() {
    let body = format!("{} self.n = 2", "if a > b then return end ".repeat(5000));
    let (passes, error) =
        run_in(&Scripts::new(MemorySource::new()), &brain(&TWINS.replace("2e5", "4e6"), "", 1, &body));
    assert!(passes.as_number() < Some(2.0) && error.unwrap().contains("steps_per_callback"));
}

#[test]
fn each_attempt_at_a_costly_pattern_is_counted() {
    let subjects = "local open, same, long = ('('):rep(2e4), ('a'):rep(2e4), ('a'):rep(1e4) .. 'b.'";
    let bodies = [
        "open:find('%b()')",
        "open:gmatch('%b()')()",
        "same:match('^(a*)%1b')",
        "('a'):rep(99):gsub('', ('%0'):rep(2e4))",
    ];
    for body in bodies.into_iter().chain(["same:match(long)"]) {
        let (_, error) = run_in(&Scripts::new(MemorySource::new()), &brain(subjects, "", 1, body));
        assert!(error.is_some_and(|error| error.contains("steps_per_callback")), "{body}");
    }
    assert_allowed(
        "",
        1,
        "local found = '' for part in ('(a)'):rep(400):gmatch('%b()') do found = part end assert(found == '(a)')",
    );
}

#[test]
fn other_scans_in_the_libraries_are_counted() {
    let text = "local tail, spaces = 'a' .. ('\\x80'):rep(2e5), (' '):rep(2e5)";
    for body in ["utf8.codes('')(tail, 1)", "string.pack(spaces)", "math.fmod(1e308, 1e-308)"] {
        assert_stopped(text, "", body);
    }
    assert_stopped("local t = {} for i = 1, 1e4 do t[-i] = '' end", "", "table.concat(t, '', -1e4, -1)");
}

#[test]
fn large_data_costs_nothing_while_each_step_is_small() {
    let data = "local map = ('0101'):rep(65536) local list, by_name, by_cell = {}, {}, {}
      for i = 1, 5e4 do list[i] = i by_name['key' .. i] = i by_cell[vector.create(i % 200, i // 200, 0)] = i end";
    assert_allowed(data, 30_000, "local _ = map:sub(i, i) < '1' and map:byte(i)");
    assert_allowed(data, 90_000, "local _ = list[i], by_name['key' .. i], #list, map == 'x', map < 'x'");
    assert_allowed(data, 45_000, "assert(by_cell[vector.create(i % 200, i // 200, 0)] == i)");
    assert_allowed(data, 1, "local sum = 0 for _, value in by_name do sum += value end");
    assert_allowed(data, 1, "local own = {} for i = 1, 3e4 do own[i], own[-i] = i, i end");
}

#[test]
fn addresses_have_no_say_in_where_a_loop_is_stopped() {
    let set = "local set, keys = {}, {} for i = 1, 60 do keys[i] = {} set[keys[i]] = true end";
    assert_stopped("", set, &"if set[keys[i % 60 + 1]] == set[keys[0]] then break end ".repeat(200));
}
