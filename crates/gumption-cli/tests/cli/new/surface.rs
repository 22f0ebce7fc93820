//! Every name that scripts can use, as the running library shows it: it is listed, and the type definitions have it.
//!
//! The library has no list of its fields. So each word that its sources quote is tried as one, and as a method and a global.

use std::collections::{BTreeMap, BTreeSet};

use gumption::{Limits, MemorySource, Scripts, Table};

use crate::project::{Project, in_repository};

const LISTING: &str = "tests/lua-surface.txt";
const KEYWORDS: &str =
    "and break do else elseif end false for function if in local nil not or repeat return then true until while";

fn texts_under(folder: impl AsRef<std::path::Path>) -> impl Iterator<Item = String> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    files.filter_map(|file| std::fs::read_to_string(file.path()).ok())
}

fn quoted_words() -> BTreeSet<String> {
    let is_word = |word: &&str| {
        word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let words = |text: String| text.split('"').filter(is_word).map(String::from).collect::<Vec<_>>();
    ["crates/gumption-core/src", "crates/gumption-lua/src"]
        .into_iter()
        .map(in_repository)
        .flat_map(texts_under)
        .flat_map(words)
        .filter(|word| !KEYWORDS.split(' ').any(|key| key == word))
        .collect()
}

/// The words that the checker lets pass when each stands, in place of `?`, on a line of its own in a function.
fn accepted(words: &BTreeSet<String>, head: &str, line: &str) -> Vec<String> {
    let lines: Vec<String> = words.iter().map(|word| line.replace('?', word)).collect();
    let source = MemorySource::new().with("a.lua", format!("{head}\n{}\nend }}", lines.join("\n")));
    let findings = Scripts::new(source).check(&["a.lua"], &[]);
    let refused: Vec<u32> = findings
        .iter()
        .filter(|finding| finding.rule() != "misplaced-wait")
        .map(|finding| finding.diagnostic().place().unwrap().line())
        .collect();
    words.iter().zip(2..).filter(|(_, line)| !refused.contains(line)).map(|(word, _)| word.clone()).collect()
}

fn surface() -> BTreeSet<String> {
    let (words, mut limits) = (quoted_words(), Limits::default());
    (limits.steps_per_load, limits.lua_memory) = (1 << 40, 1 << 30);
    let scripts = Scripts::with_limits(MemorySource::new().with("probe.lua", include_str!("probe.lua")), limits);
    let found =
        scripts.call("probe.lua", "surface", &[words.iter().map(String::as_str).collect::<Table>().into()]).unwrap();
    let mut names: BTreeSet<String> =
        found.as_table().unwrap().fields().map(|(name, _)| name.as_str().unwrap().into()).collect();
    let brain = "return ai.brain { name = 'a', on_enter = function(_agent)";
    let scene = "return ai.scene { name = 'a', on_start = function(world)";
    names.extend(accepted(&words, brain, "_agent:?()").iter().map(|method| format!("Agent:{method}")));
    names.extend(accepted(&words, scene, "world:?()").iter().map(|method| format!("World:{method}")));
    names.extend(accepted(&words, brain, "print(?)"));
    // What every behaviour takes is listed once.
    let common: Vec<String> = names.iter().filter_map(|name| Some(name.strip_prefix("Behaviour.")?.into())).collect();
    let is_behaviour = |class: &str| class != "Behaviour" && names.contains(&format!("{class}.on_enter"));
    let is_common = |name: &&String| {
        name.split_once('.').is_some_and(|(class, field)| is_behaviour(class) && common.iter().any(|one| one == field))
    };
    names.iter().filter(|name| !is_common(name)).cloned().collect()
}

/// What the type definitions declare: each function and global, each class's own fields, and each class's parents.
fn definitions() -> (BTreeSet<String>, BTreeMap<String, Vec<String>>) {
    let (mut names, mut parents, mut class) = (BTreeSet::new(), BTreeMap::new(), String::new());
    let project = Project::with(&[]);
    project.run("new . --editor-only").expect(0, &[]);
    for text in texts_under(project.path("types")) {
        for line in text.replace("gumption.vectorlib", "vector").replace("gumption.", "").lines() {
            let words: Vec<&str> = line.split([' ', '(', ',', '?']).filter(|word| !word.is_empty()).collect();
            match words[..] {
                ["---@class", name, ref inherited @ ..] => {
                    class = name.trim_end_matches(':').into();
                    parents.insert(class.clone(), inherited.iter().map(|parent| parent.to_string()).collect());
                }
                ["---@field", name, ..] if !name.starts_with('[') => drop(names.insert(format!("{class}.{name}"))),
                ["function", name, ..] | [name, "=", ..] => drop(names.insert(name.into())),
                _ => {}
            }
        }
    }
    (names, parents)
}

fn is_defined(name: &str, names: &BTreeSet<String>, parents: &BTreeMap<String, Vec<String>>) -> bool {
    let (class, field) = name.split_once('.').unwrap_or_default();
    let mut inherited = parents.get(class).into_iter().flatten();
    names.contains(name) || inherited.any(|parent| is_defined(&format!("{parent}.{field}"), names, parents))
}

#[test]
fn the_lua_surface_is_listed_and_has_type_definitions() {
    let (surface, (defined, parents)) = (surface(), definitions());
    let listing: String = surface.iter().flat_map(|name| [name, "\n"]).collect();
    if std::env::var_os("GUMPTION_BLESS").is_some() {
        std::fs::write(in_repository(LISTING), &listing).unwrap();
    }
    let listed: BTreeSet<String> =
        std::fs::read_to_string(in_repository(LISTING)).unwrap().lines().map(String::from).collect();
    let changed: Vec<_> = surface.symmetric_difference(&listed).collect();
    assert!(
        changed.is_empty(),
        "scripts rely on these names; if that is meant, run again with GUMPTION_BLESS=1: {changed:?}"
    );

    // The language server has Lua's own libraries and globals.
    let is_gumptions = |name: &&String| {
        name.starts_with(char::is_uppercase)
            || ["ai", "vector", "host", "test", "expect"].contains(&name.split('.').next().unwrap())
    };
    let missing: Vec<_> =
        surface.iter().filter(is_gumptions).filter(|name| !is_defined(name, &defined, &parents)).collect();
    assert!(missing.is_empty(), "the folder of types lacks {missing:?}");

    let owner = |name: &str| name.rfind(['.', ':']).map(|end| name[..=end].to_owned());
    let probed: BTreeSet<_> =
        surface.iter().filter(|name| !name.starts_with("vector.")).map(|name| owner(name)).collect();
    // A field of every behaviour is listed once, though a chooser's definition may say more about it.
    let is_common =
        |name: &str| name.split_once('.').is_some_and(|(_, field)| surface.contains(&format!("Behaviour.{field}")));
    let invented: Vec<_> = defined
        .iter()
        .filter(|name| probed.contains(&owner(name)) && !surface.contains(*name) && !is_common(name))
        .collect();
    assert!(invented.is_empty(), "the folder of types has what the library lacks: {invented:?}");
}
