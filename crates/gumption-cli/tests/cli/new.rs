//! `gumption new`.

mod surface;

use crate::project::{Project, from_windows, in_repository};

#[test]
fn a_new_project_runs_and_tests_and_checks_clean() {
    let project = Project::with(&[]);
    project.run("new games/yard").expect(0, &["created", "gumption run scene.lua"]);
    project.run("check games/yard --strict").expect(0, &["4 files checked: 0 errors, 0 warnings"]);
    project.run("test games/yard").expect(0, &["3 passed, 0 failed"]);
    let ran = project.run("run games/yard/scene.lua --ticks 3600 --json").expect(0, &[]).json();
    assert_eq!((&ran[0]["errors"], ran[0]["report"]["catches"].as_f64()), (&0.into(), Some(1.0)));
    for settings in [".luarc.json", ".vscode/launch.json"] {
        let text = std::fs::read_to_string(project.path("games/yard").join(settings)).unwrap();
        assert!(serde_json::from_str::<serde_json::Value>(&text).unwrap().is_object());
    }
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::with(&[("old/scene.lua", "mine"), ("old/.luarc.json", "mine"), ("file", "mine")]);
    project.run("new old").expect(1, &["scene.lua` exists", "--editor-only"]);
    assert_eq!(std::fs::read_dir(project.path("old")).unwrap().count(), 2);
    project.run("new old --editor-only").expect(0, &["kept", "ai.lua"]);
    project.run("new file").expect(1, &["cannot write"]);
    assert!(project.path("old/types/ai.lua").is_file() && !project.path("old/guard.lua").exists());
    for mine in ["old/scene.lua", "old/.luarc.json", "file"] {
        assert_eq!(std::fs::read_to_string(project.path(mine)).unwrap(), "mine");
    }
}

#[test]
#[ignore = "needs lua-language-server on the PATH"]
fn the_language_server_accepts_the_project_and_finds_a_slip() {
    let project = Project::with(&[("yard/slip.lua", "return ai.sequnce { ai.wait(1) }")]);
    project.run("new yard").expect(0, &[]);
    let mut server = std::process::Command::new("lua-language-server");
    server.arg("--check").arg(project.path("yard"));
    server.args(["log", "meta"].map(|kind| format!("--{kind}path={}", project.path(kind).display())));
    let output = server.output().expect("lua-language-server is on the PATH");
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("sequnce") && said.contains(" 1 problem"), "{said}");
}

#[test]
fn the_tutorials_edits_apply_and_do_what_it_says() {
    let project = Project::with(&[]);
    project.run("new .").expect(0, &[]);
    let read = |path| std::fs::read_to_string(path).unwrap().replace('\r', "");
    let edit = |file: &str, old: &str, new: &str| {
        let text = read(project.path(file));
        assert!(old.is_empty() || text.matches(old).count() == 1, "{file} lacks {old}");
        project.write(file, if old.is_empty() { text + new } else { text.replace(old, new) });
    };
    for block in read(in_repository("docs/tutorial.md")).split("```diff\n").skip(1) {
        let lines = block.lines().take_while(|line| *line != "```");
        let without =
            |sign| lines.clone().filter(move |line| !line.starts_with(sign)).flat_map(|line| [&line[1..], "\n"]);
        let (old, new): (String, String) = (without('+').collect(), without('-').collect());
        edit(if old.is_empty() { "guard_test.lua" } else { "guard.lua" }, &old, &new);
    }
    project.run("check").expect(1, &["did you mean `alarm`?", "guard.lua:14:10", "1 error, 0 warnings"]);
    edit("guard.lua", "alram", "alarm");
    project.run("test").expect(0, &["4 passed, 0 failed"]);
    let runs = project.run("sweep scene.lua --ticks 3600 --set guard.sight=1,6 --json").expect(0, &[]).json();
    assert_eq!([0, 1].map(|run| runs[run]["report"]["catches"].as_f64()), [Some(0.0), Some(1.0)]);
}

#[test]
fn a_project_that_a_windows_editor_has_saved_checks_clean_and_runs_the_same() {
    let project = Project::with(&[]);
    let made = project.run_with(&["new", "mon jeu é"]).expect(0, &[]).out;
    let run =
        |flags: &[&str]| project.run_with(&[&["run", "mon jeu é", "--ticks", "200"], flags].concat()).expect(0, &[]);
    let before = run(&["--record", "run.rec"]).out;
    for file in made.lines().filter_map(|line| line.strip_prefix("created ")) {
        project.write(file, from_windows(&std::fs::read_to_string(project.path(file)).unwrap()));
    }
    project.run("check --strict").expect(0, &[]);
    project.run("test").expect(0, &[" 0 failed"]);
    assert_eq!(run(&["--verify"]).out, before);
    project.run_with(&["replay", "run.rec", "--project", "mon jeu é"]).expect(0, &["200 ticks replayed"]);
}
