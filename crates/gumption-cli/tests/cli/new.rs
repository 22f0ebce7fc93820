//! `gumption new`.

mod surface;

use crate::project::Project;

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
fn the_language_server_accepts_the_project_and_finds_a_slip() {
    let project = Project::with(&[("yard/slip.lua", "return ai.sequnce { ai.wait(1) }")]);
    project.run("new yard").expect(0, &[]);
    let mut server = std::process::Command::new("lua-language-server");
    server.arg("--check").arg(project.path("yard"));
    server.args(["log", "meta"].map(|kind| format!("--{kind}path={}", project.path(kind).display())));
    let Ok(output) = server.output() else { return eprintln!("skipped: lua-language-server is not on the PATH") };
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("sequnce") && said.contains(" 1 problem"), "{said}");
}
