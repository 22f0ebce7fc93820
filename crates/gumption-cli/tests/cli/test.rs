//! `gumption test`.

use crate::project::{Project, in_repository};

#[test]
fn the_language_tests_pass() {
    Project::with(&[]).run_with(&["test", in_repository("tests/lua").to_str().unwrap()]).expect(0, &[" 0 failed"]);
}

#[test]
fn the_scenes_tests_pass() {
    Project::with(&[]).run_with(&["test", in_repository("scenes").to_str().unwrap()]).expect(0, &[" 0 failed"]);
}

#[test]
fn a_failure_shows_its_line_and_stops_no_other_test() {
    let project = Project::with(&[
        (
            "a_test.lua",
            "test('wrong', function()\n  expect(1 + 1, 3)\nend)\ntest('right', function() expect(2, 2) end)",
        ),
        ("deep/b_test.luau", "test('also right', function() expect('a', 'a') end)"),
        ("broken_test.lua", "test("),
        ("module.lua", "error('not a test')"),
    ]);
    let ran = project.run("test").expect(1, &["a_test.lua:2", "broken_test.lua:1"]);
    assert_eq!(ran.out.lines().last(), Some("2 passed, 2 failed"));
    project.run("test a_test.lua deep --filter right").expect(0, &["2 passed, 0 failed"]);
    project.run("test deep --filter absent").expect(1, &["no test was found"]);
    project.run("test a_tset.lua").expect(1, &["did you mean `a_test.lua`"]);
}

#[test]
fn letter_case_hides_no_file() {
    let project = Project::with(&[
        ("B_TEST.LUA", "local helper = require('./Helper.Luau')\ntest('wrong', function() expect(helper.one, 2) end)"),
        ("Helper.Luau", "return { one = 1, slip = function() return nowhere end }"),
        ("Bad.LUA", "local = 1"),
        ("yard/Scene.LUA", "return ai.scene { name = 'yard' }"),
    ]);
    project.run("test .").expect(1, &["B_TEST.LUA:2", "0 passed, 1 failed"]);
    project.run("check .").expect(1, &["Bad.LUA:1", "4 files checked: 2 errors"]);
    project.run("check B_TEST.LUA").expect(1, &["Helper.Luau:1"]);
    project.run("run yard --ticks 1").expect(0, &[]);
    project.run("check bad.lau").expect(1, &["did you mean `Bad.LUA`"]);
}
