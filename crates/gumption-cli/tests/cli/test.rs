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
