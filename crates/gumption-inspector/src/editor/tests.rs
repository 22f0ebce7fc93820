//! Seeded edits of every scene's brains, beside a model of what each should do.

use std::fs;
use std::path::Path;

use gumption::Scripts;
use gumption::inspect::editing::{Definition, FieldType};

use super::*;
use crate::source::Step;

struct Dice(u64);

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn among<'a, T>(&mut self, all: &'a [T]) -> Option<&'a T> {
        all.get(self.below(all.len().max(1)))
    }
}

fn field(name: &str) -> Step {
    Step::Field(name.into())
}

fn addresses<'d>(part: &'d Definition, at: Address, all: &mut Vec<(Address, &'d Definition)>) {
    let items = part.items.iter().enumerate().map(|(index, item)| (Step::Item(index), item));
    for (step, inner) in items.chain(part.fields.iter().map(|(name, inner)| (field(name), inner))) {
        addresses(inner, [at.clone(), vec![step]].concat(), all);
    }
    all.push((at, part));
}

/// A value without where it is written.
fn meaning(part: &Definition) -> String {
    let items = Vec::from_iter(part.items.iter().map(meaning));
    // What a script runs is kept under keys that tell where the script is.
    let fields = Vec::from_iter(
        part.fields
            .iter()
            .filter(|(name, _)| !name.starts_with('('))
            .map(|(name, inner)| format!("{name}={}", meaning(inner))),
    );
    format!(
        "{}{}{}[{}]{{{}}}",
        part.constructor.as_deref().unwrap_or(""),
        if part.is_function { "f" } else { "" },
        part.value.clone().unwrap_or_default(),
        items.join(","),
        fields.join(",")
    )
}

fn project(files: impl Iterator<Item = (String, String)>) -> (tempfile::TempDir, Editor) {
    let folder = tempfile::tempdir().unwrap();
    files.for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut editor = Editor::new(Some(folder.path().into()));
    let scene = Scripts::new(Folder::new(folder.path())).scene("scene.lua").unwrap();
    editor.refresh(GameCode::of(&World::new(0), Some(&scene)));
    (folder, editor)
}

fn texts(folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let mut texts = Vec::from_iter(
        paths.map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read_to_string(&path).unwrap())),
    );
    texts.sort();
    texts
}

fn edit(editor: &mut Editor, brain: &str, edits: Vec<SourceEdit>) -> Option<EditOutcome> {
    let request =
        EditRequest { brain: brain.into(), outside: editor.outside, edits, label: String::new(), is_trial: false };
    editor.edit(&request).ok().filter(|outcome| outcome.is_done)
}

fn put(at: Address, text: &str, with: Option<Address>, inserts: bool) -> SourceEdit {
    SourceEdit::Put { at, text: text.into(), with, inserts, name: None, keeps: Vec::new() }
}

/// An edit, and what its address must mean afterwards, if it has one.
fn random_edit(dice: &mut Dice, root: &Definition, round: usize) -> Option<(SourceEdit, Option<String>)> {
    let mut all = Vec::new();
    addresses(root, Vec::new(), &mut all);
    let mut choose = |wanted: &dyn Fn(&Address, &Definition) -> bool| {
        dice.among(&Vec::from_iter(all.iter().filter(|(at, part)| !at.is_empty() && wanted(at, part))))
            .map(|one| (*one).clone())
    };
    let listed = |at: &Address, part: &Definition| part.behaviour.is_some() && matches!(at.last(), Some(Step::Item(_)));
    let below = |at: Address, name| [at, vec![field(name)]].concat();
    Some(match round % 7 {
        0 => (put(choose(&listed)?.0, "ai.wait(7)", None, true), Some("waitnil[7[]{}]{}".into())),
        1 => (put(below(choose(&listed)?.0, "timeout"), "9", None, false), Some("9[]{}".into())),
        2 => {
            let (at, part) = choose(&|_, part| part.behaviour.is_some())?;
            (
                put(at.clone(), "ai.sequence {\n\t$,\n}", Some(at), false),
                Some(format!("sequencenil[{}]{{}}", meaning(part))),
            )
        }
        3 => {
            let ((from, part), (to, _)) = (choose(&listed)?, choose(&listed)?);
            (SourceEdit::Move { from, to }, Some(meaning(part)))
        }
        4 => (SourceEdit::Remove { at: choose(&listed)?.0 }, None),
        5 => {
            let is_named = |at: &Address, part: &Definition| {
                matches!(part.holds, Some(FieldType::Declaration)) || at.iter().nth_back(1) == Some(&field("states"))
            };
            (SourceEdit::Rename { at: choose(&is_named)?.0, to: format!("renamed_{round}") }, None)
        }
        _ => (
            put(choose(&|_, part| matches!(part.holds, Some(FieldType::Amount)))?.0, "2.5", None, false),
            Some("2.5[]{}".into()),
        ),
    })
}

/// The lines that one text has and the other lacks.
fn changed_lines<'t>(from: &'t str, to: &'t str) -> (Vec<&'t str>, Vec<&'t str>) {
    let only_in =
        |a: &'t str, b: &'t str| a.lines().filter(|line| !b.lines().any(|other| other.trim() == line.trim())).collect();
    (only_in(from, to), only_in(to, from))
}

#[test]
fn random_edits_load_mean_what_they_say_touch_little_and_are_undone_to_the_byte() {
    let scenes =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes")).unwrap().map(|entry| entry.unwrap().path());
    let mut scenes = Vec::from_iter(scenes.filter(|path| path.is_dir()));
    scenes.sort();
    for (seed, scene) in scenes.iter().enumerate() {
        let restyle = |text: String| if seed % 2 == 0 { text } else { text.replace('\n', "\r\n") };
        let (folder, mut editor) = project(texts(scene).into_iter().map(|(name, text)| (name, restyle(text))));
        let (first, mut dice, mut steps) = (texts(folder.path()), Dice(seed as u64), Vec::new());
        let rounds = std::env::var("GUMPTION_TEST_SEEDS").map_or(14, |count| count.parse().unwrap());
        for round in 0..rounds {
            let (document, before) = (editor.document().unwrap(), texts(folder.path()));
            let brains = Vec::from_iter(document.brains.iter().filter(|(_, (brain, _))| brain.behaviours().len() > 1));
            let (name, (_, root)) = *dice.among(&brains).unwrap();
            let Some((change, wanted)) = random_edit(&mut dice, root, round) else { continue };
            let (what, is_rename) =
                (format!("{scene:?} {name} {change:?}"), matches!(change, SourceEdit::Rename { .. }));
            let removed = if let SourceEdit::Remove { at } = &change {
                follow(root, at).and_then(|part| part.place.as_ref()).map(text_of)
            } else {
                None
            };
            let Some(outcome) = edit(&mut editor, name, vec![change]) else {
                assert_eq!(texts(folder.path()), before, "{what}");
                continue;
            };
            let loaded = Scripts::new(Folder::new(folder.path())).load_all("scene.lua").unwrap();
            let edited = loaded.iter().rfind(|brain| brain.name() == name).unwrap().definition();
            let found = outcome.address.as_ref().map(|at| meaning(follow(&edited, at).unwrap()));
            // What holds a shared table may hold its own change.
            assert!(
                found == wanted || edited.all().count().abs_diff(root.all().count()) > 2,
                "{what}: {found:?} for {wanted:?}"
            );
            for FileChange { from, to, .. } in &outcome.changes {
                let (gone, new) = changed_lines(from, to);
                let most = 4 + removed.map_or(0, |text| text.lines().count());
                assert!(is_rename || (gone.len() <= most && new.len() <= 6), "{what}: {gone:#?} became {new:#?}");
                assert!(removed.is_some() || from.matches("--").count() == to.matches("--").count(), "{what}");
                assert_eq!(to.matches("\r\n").count(), seed % 2 * to.matches('\n').count(), "{what}");
            }
            steps.push(outcome.changes);
        }
        assert!(steps.len() >= rounds / 3, "{scene:?} took only {} edits", steps.len());
        steps.iter().rev().for_each(|changes| drop(editor.revert(changes).unwrap()));
        assert_eq!(texts(folder.path()), first);
    }
}

fn one_brain(text: &str) -> (tempfile::TempDir, Editor) {
    let scene = "return ai.scene { name = 's', brains = { require('./a') }, on_start = function(world) world:spawn('a', { hp = 1 }).hp += 1 end }";
    project([("a.lua", text), ("scene.lua", scene)].into_iter().map(|(name, text)| (name.into(), text.into())))
}

#[test]
fn every_kind_in_the_palette_loads() {
    for kind in kinds().filter(|kind| kind.compile.is_some()) {
        let (_folder, mut editor) = one_brain("return ai.brain { name = 'a' }");
        let needs = kind.needs.iter().map(|(path, text)| put(path.split('.').map(field).collect(), text, None, false));
        let edits =
            needs.chain([put(vec![field("run")], &kind.schema.example.replace('$', "{}"), None, false)]).collect();
        assert!(edit(&mut editor, "a", edits).is_some(), "{}", kind.name);
    }
}

#[test]
fn a_key_and_a_state_are_renamed_with_their_uses_and_nothing_else() {
    let text = |key: &str, state: &str| {
        format!(
            r#"return ai.brain {{ name = "a", memory = {{ {key} = 1, max_hp = 2, word = "hp" }}, look = {{ bars = {{ "{key}" }} }}, -- hp idle
              run = ai.machine {{ initial = "{state}", states = {{
                {state} = {{ run = ai.set("{key} += max_hp; word = 'hp'"), transitions = {{ {{ to = "hurt", when = "{key}<1" }} }} }},
                hurt = {{ on_update = function(self) if self.{key} > 1 then self:go("{state}") end end,
                  transitions = {{ {{ to = "{state}", when = 'time_since("{state}") > {key}' }} }} }} }} }} }}"#
        )
    };
    let (folder, mut editor) = one_brain(&text("hp", "idle"));
    for (at, to) in [(&["memory", "hp"][..], "health"), (&["run", "states", "idle"], "calm")] {
        edit(&mut editor, "a", vec![SourceEdit::Rename { at: at.iter().copied().map(field).collect(), to: to.into() }])
            .unwrap();
    }
    let [(_, brain), (_, scene)] = &texts(folder.path())[..] else { panic!() };
    assert_eq!(*brain, text("health", "calm"));
    assert!(scene.contains("{ health = 1 }).health += 1"), "{scene}");
}

#[test]
fn a_renaming_reaches_files_that_the_game_does_not_load_and_lists_what_it_cannot_prove() {
    let files = |[key, config, state]: [&str; 3]| {
        let brain = format!(
            r#"return ai.brain {{ name = "a", memory = {{ {key} = 1 }}, config = {{ {config} = 1 }},
              run = ai.machine {{ initial = "{state}", states = {{ {state} = {{}} }} }} }}"#
        );
        let test = format!(
            r#"local a = require("./a")
            local function state(world, agent) return world:active(agent)[1] end
            test("hp, pace and idle", function(world)
              local agent = world:spawn(a, {{ {key} = 2 }})
              world:set_config(a, "{config}", agent.{key} + agent.config.{config})
              expect(world:active(agent), {{ "other", "{state}" }})
              expect(state(world, agent) == "{state}", world:why(agent, "{state}"))
              expect(world:report(), {{ hp = world:report().hp }})
              world:send(agent, "idle")
              print(agent["hp"])
            end)"#
        );
        let scene = format!(
            r#"return ai.scene {{ name = "s", brains = {{ require("./a") }},
              report = function(world) return {{ hp = world:agents()[1].{key} }} end }}"#
        );
        let derived = format!(r#"return ai.brain {{ name = "b", extends = require("./a"), when = "{key} > 0" }}"#);
        let stranger =
            r#"return ai.brain { name = "c", memory = { hp = 1 }, run = { name = "idle", when = "hp > 0" } }"#;
        let helper = "return function(agent)\n  return agent.hp\nend";
        let texts = [brain, test, derived, stranger.into(), helper.into(), scene];
        ["a.lua", "a_test.lua", "b.lua", "c.lua", "helper.lua", "scene.lua"].map(String::from).into_iter().zip(texts)
    };
    let (folder, mut editor) = project(files(["hp", "pace", "idle"]));
    let (mut left, mut steps) = (Vec::new(), Vec::new());
    for (at, to) in [("memory.hp", "health"), ("config.pace", "speed"), ("run.states.idle", "calm")] {
        let rename = SourceEdit::Rename { at: at.split('.').map(field).collect(), to: to.into() };
        let EditOutcome { renamed, changes, .. } = edit(&mut editor, "a", vec![rename]).unwrap();
        left.extend(renamed.unwrap().left.iter().map(|left| format!("{}:{}", left.file, left.line)));
        steps.push(changes);
    }
    assert_eq!(texts(folder.path()), Vec::from_iter(files(["health", "speed", "calm"])));
    assert_eq!(left, ["a_test.lua:10", "helper.lua:2", "a_test.lua:9"]);
    steps.iter().rev().for_each(|changes| drop(editor.revert(changes).unwrap()));
    assert_eq!(texts(folder.path()), Vec::from_iter(files(["hp", "pace", "idle"])));
}

#[test]
fn a_string_from_which_a_function_builds_a_use_is_renamed_and_a_like_one_is_not() {
    let text = |key: &str, state: &str| {
        format!(
            r#"local function need(key, message, next)
              return {{ run = {{ start = key .. " > 1", run = ai.act(message) }}, transitions = {{ {{ to = next, when = `{key} > {{2}}` }} }} }}
            end
            return ai.brain {{ name = "a", memory = {{ {key} = 1 }},
              run = ai.machine {{ initial = "{state}", states = {{ {state} = need("{key}", "hp", "b"), b = need("{key}", "idle", "{state}") }} }} }}"#
        )
    };
    let (folder, mut editor) = one_brain(&text("hp", "idle"));
    for (at, to) in [("memory.hp", "health"), ("run.states.idle", "calm")] {
        let rename = SourceEdit::Rename { at: at.split('.').map(field).collect(), to: to.into() };
        let left = edit(&mut editor, "a", vec![rename]).unwrap().renamed.unwrap().left;
        assert_eq!(Vec::from_iter(left.iter().map(|left| left.line)), [5]);
    }
    assert_eq!(texts(folder.path())[0].1, text("health", "calm"));
}

#[test]
fn text_that_nests_without_end_is_refused() {
    let (_folder, mut editor) = one_brain("return ai.brain { name = 'a' }");
    let deep = "(".repeat(30_000) + "1" + &")".repeat(30_000);
    let edits = [("timeout", &*deep), ("cooldown", "1")].map(|(name, text)| put(vec![field(name)], text, None, false));
    assert!(edit(&mut editor, "a", edits.into()).is_none());
}

#[test]
fn a_function_does_not_move_out_of_sight_of_its_local() {
    let text = "local function part() local n = 1 return ai.sequence { function() print(n) end, {} } end
        return ai.brain { name = 'a', run = ai.sequence { part(), {} } }";
    let (_folder, mut editor) = one_brain(text);
    let [from, to] = [vec![field("run"), Step::Item(0), Step::Item(0)], vec![field("run"), Step::Item(1)]];
    assert!(edit(&mut editor, "a", vec![SourceEdit::Move { from, to }]).is_none());
}
