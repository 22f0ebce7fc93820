//! The manual: its Lua examples run, and its links lead somewhere.

use std::path::PathBuf;

use crate::project::{Project, in_repository};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([in_repository("README.md")]);
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_lua_example_loads_passes_its_tests_and_checks_clean() {
    let project = Project::with(&[]);
    for (path, text) in pages() {
        for (index, block) in text.split("\n```lua\n").skip(1).enumerate() {
            let name = format!("{}_{}_test.lua", path.file_stem().unwrap().display(), index + 1);
            project.write(&name, block.split("\n```").next().unwrap());
        }
    }
    project.run("test").expect(0, &["ok ./language_1_test.lua", " 0 failed"]);
    project.run("check .").expect(0, &[]);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words.replace(|c: char| !(c.is_alphanumeric() || " -_".contains(c)), "").replace(' ', "-")
    };
    let mut broken = Vec::new();
    for (path, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        for link in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !target.exists() || !(heading.is_empty() || std::fs::read_to_string(&target).is_ok_and(has_heading)) {
                broken.push(format!("{}: {link}", path.file_name().unwrap().display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
