//! Loading scripts: sources, `require`, places, exports, tests and scenes.

use gumption::{Error, ErrorKind, Folder, MemorySource, Scripts, Source, Table, Value, World};

fn project(files: &[(&str, &str)]) -> Scripts {
    Scripts::new(files.iter().fold(MemorySource::new(), |source, (path, text)| source.with(path, *text)))
}

fn mistake(text: &str) -> Error {
    project(&[("main.lua", text)]).load_all("main.lua").unwrap_err()
}

/// The line and the exact text that the first mistake points at.
fn pointed_at(error: &Error) -> (u32, &str) {
    let place = error.diagnostics()[0].place().unwrap_or_else(|| panic!("no place: {error}"));
    (place.line(), &place.source()[place.span()])
}

#[test]
fn mistakes_point_at_the_value() {
    let cases = [
        ("return ai.brain { name = 'a',\n run = { timeout = 'soon' } }", (2, "'soon'")),
        ("return ai.brain { name = 'é', run = ai.sequence {\n ai.wait(1),\n ai.wait(true) } }", (3, "true")),
        ("local t = {}\nreturn ai.brain { name = 'a', run = ai.sequence { t.a, ai.wait() } }", (2, "t.a")),
        ("local t = {}\nreturn ai.brain { name = 'a', run = ai.sequence { ai.wait(), t['b'] } }", (2, "t['b']")),
        ("\u{FEFF}return ai.brain {\r\n name = 'a',\r\n ['every'] = false,\r\n}", (3, "false")),
        (
            "local wait = ai.wait\nlocal w = wait(true)\nreturn ai.brain { name = 'a', run = w }",
            (2, "local w = wait(true)"),
        ),
        ("return ai.scene { name = 'a',\n on_strat = print }", (2, "print")),
        ("return ai.scene { name = 'a', tools = {\n { name = 'b', use = 3 } } }", (2, "3")),
        ("local x = 1\nlocal y = = 2", (2, "local y = = 2")),
        ("local x\n\nx.y = 1", (3, "x.y = 1")),
    ];
    for (text, wanted) in cases {
        assert_eq!(pointed_at(&mistake(text)), wanted, "{text}");
    }
}

#[test]
fn a_value_that_was_replaced_has_no_exact_place() {
    let error = mistake("local t = { timeout = 1 }\nt.timeout = 'soon'\nreturn ai.brain { name = 'a', run = t }");
    assert_eq!(pointed_at(&error), (1, "local t = { timeout = 1 }"));
}

#[test]
fn all_mistakes_of_a_brain_survive_a_require() {
    let bad = "return ai.brain { name = 'a', evry = 1,\n on_entr = print }";
    let error = project(&[("main.lua", "require('./bad')"), ("bad.lua", bad)]).load_all("main.lua").unwrap_err();
    let places: Vec<String> = error.diagnostics().iter().map(|one| one.place().unwrap().to_string()).collect();
    assert_eq!(places, ["bad.lua:1", "bad.lua:2"]);
}

#[test]
fn require_is_relative_and_runs_each_file_once() {
    let scripts = project(&[
        ("ai/main.lua", "print(require('./a') == require('../lib').a)"),
        ("ai/a.luau", "print('a') return {}"),
        ("lib/init.lua", "return { a = require('../ai/a.luau') }"),
    ]);
    scripts.load_all("ai/main.lua").unwrap();
    assert_eq!(scripts.drain_printed(), ["a", "true"]);
    assert!(["ai/a.lua", "ai/a.luau", "lib/init.lua"].iter().all(|path| scripts.files().contains(&path.to_string())));
}

#[test]
fn a_require_that_cannot_work_says_why() {
    let cycle = project(&[("a.lua", "require('./b')"), ("b.lua", "require('./a')")]).load_all("a.lua").unwrap_err();
    assert!(cycle.to_string().contains("a.lua -> b.lua -> a.lua"), "{cycle}");
    for (path, cause) in [("./gone", "no `gone.lua`"), ("../up", "outside"), ("plain", "`./plain`")] {
        let error = mistake(&format!("\nrequire('{path}')"));
        assert!(error.to_string().contains(cause) && pointed_at(&error).0 == 2, "{error}");
    }
}

#[test]
fn a_script_may_be_utf16() {
    let text = "\u{FEFF}return ai.brain {\r\n name = 'café', run = ai.wait() }";
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
        assert_eq!(Scripts::new(MemorySource::new().with("a.lua", bytes)).brain("a.lua").unwrap().name(), "café");
    }
}

#[test]
fn files_that_are_not_text_are_refused() {
    for (bytes, cause) in [
        (&b"\xFF\xFEr\0e"[..], "a.lua:1: this is not UTF-16"),
        (b"r\0e\0", "a.lua:1: this is not UTF-8"),
        (b"\n-- caf\xE9", "a.lua:2: this is not UTF-8"),
    ] {
        let error = Scripts::new(MemorySource::new().with("a.lua", bytes)).brain("a.lua").unwrap_err();
        assert!(error.kind() == ErrorKind::File && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_folder_finds_its_project_and_keeps_to_it() {
    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("game");
    std::fs::create_dir_all(root.join("ai")).unwrap();
    std::fs::write(outer.path().join("beside.lua"), "").unwrap();
    std::fs::write(root.join("ai/a.lua"), "").unwrap();
    assert_eq!(Folder::project_of(root.join("ai/a.lua")).unwrap().1, "a.lua");
    std::fs::write(root.join("gumption.toml"), "").unwrap();
    let (folder, path) = Folder::project_of(root.join("ai/a.lua")).unwrap();
    assert!(path == "ai/a.lua" && folder.read(&path).is_ok());
    assert!(folder.read("../beside.lua").is_err());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path().join("beside.lua"), root.join("link.lua")).unwrap();
        assert!(folder.read("link.lua").unwrap_err().to_string().contains("outside"));
    }
}

#[test]
fn an_edit_is_seen_afresh_and_old_brains_keep_running() {
    let saying =
        |word| format!("return ai.brain {{ name = '{word}', on_enter = function(self) self:log('{word}') end }}");
    let source = MemorySource::new().with("a.lua", saying("old"));
    let scripts = Scripts::new(source.clone());
    let old = scripts.brain("a.lua").unwrap();
    source.insert("a.lua", saying("new"));
    assert_eq!(scripts.brain("a.lua").unwrap(), old);
    let new = scripts.afresh().brain("a.lua").unwrap();
    drop(scripts);
    let mut world = World::new(0);
    for brain in [old, new] {
        world.spawn(&brain).unwrap();
    }
    let world = std::thread::spawn(move || world.tick(0.1).map(|()| world));
    let lines: Vec<String> = world.join().unwrap().unwrap().drain_logs().map(|line| line.text.to_string()).collect();
    assert_eq!(lines, ["old", "new"]);
}

#[test]
fn the_state_is_freed_with_its_last_brain() {
    let source = std::sync::Arc::new(MemorySource::new());
    let text = "local child = ai.brain { name = 'child', on_enter = function() end }
        return ai.brain { name = 'a', extends = child, on_update = function(self) self:spawn(child) end }";
    let mut world = World::new(0);
    world.spawn(&Scripts::new(source.clone()).brain_from_text("a.lua", text).unwrap()).unwrap();
    world.tick(0.1).unwrap();
    assert_eq!((world.agent_count(), std::sync::Arc::strong_count(&source)), (2, 2));
    drop(world);
    assert_eq!(std::sync::Arc::strong_count(&source), 1);
}

#[test]
fn a_file_exports_brains_and_functions() {
    let text = "local hidden = ai.brain { name = 'hidden' }
        return { z = ai.brain { name = 'z' }, a = ai.brain { name = 'a' }, sum = function(t, n) return { t.x + n } end }";
    let scripts = project(&[("a.lua", text)]);
    let names = |brains: Vec<gumption::Brain>| brains.iter().map(|brain| brain.name().to_owned()).collect::<Vec<_>>();
    assert_eq!(names(scripts.brains("a.lua").unwrap()), ["z", "a"]);
    assert_eq!(names(scripts.load_all("a.lua").unwrap()), ["hidden", "z", "a"]);
    let sum = scripts.call("a.lua", "sum", &[Table::new().with("x", 1).into(), 2.into()]);
    assert_eq!(sum.unwrap(), Table::from_iter([3]).into());
    assert!(scripts.call("a.lua", "sun", &[]).unwrap_err().to_string().contains("did you mean `sum`"));
    assert_eq!(pointed_at(&scripts.call("a.lua", "sum", &[]).unwrap_err()).0, 2);
    assert!(scripts.brain("a.lua").unwrap_err().to_string().contains("returns a table"));
}

#[test]
fn each_test_gets_its_own_outcome() {
    let text = "test('passes', function() end)
        test('differs', function() expect({ 1 }, { 2 }) end)
        test('errs', function(world) world:spawn(ai.brain { name = 'a', on_enter = function() error('oops') end })
          world:tick(1) end)";
    let scripts = project(&[("a_test.lua", text), ("broken_test.lua", "test(")]);
    let outcomes = scripts.run_tests("a_test.lua");
    assert!(outcomes.len() == 3 && outcomes[0].failure().is_none());
    for (outcome, line, text) in [(&outcomes[1], 2, "expected { 2 }, got { 1 }"), (&outcomes[2], 3, "oops")] {
        let failure = outcome.failure().unwrap();
        assert!(pointed_at(failure).0 == line && failure.to_string().contains(text), "{failure}");
    }
    assert_eq!(scripts.run_tests_with("a_test.lua", |name| (name == "errs").then(|| World::new(1))).len(), 1);
    assert!(scripts.run_tests("broken_test.lua")[0].failure().is_some());
}

#[test]
fn a_scene_runs_in_a_world_and_its_commands_do_not_pile_up() {
    let text = "local noisy = ai.brain { name = 'noisy', on_update = function(self) self:emit('noise') end }
        return ai.scene { name = 'demo', brains = { noisy }, memory = { column = 0 },
          on_start = function(world) world:spawn(noisy) end,
          tools = { { name = 'mark', use = function(world, cell) world.memory.column = cell.x end },
            { name = 'fail', use = function() error('oops') end } },
          report = function(world) return world.memory.column end }";
    let (scene, mut world) = (project(&[("a.lua", text)]).scene("a.lua").unwrap(), World::new(0));
    scene.start(&mut world).unwrap();
    (0..10).for_each(|_| scene.tick(&mut world, 0.1).unwrap());
    assert_eq!(world.drain_commands().count(), 1);
    scene.use_tool(&mut world, "mark", 4, 5).unwrap();
    scene.use_tool(&mut world, "fail", 0, 0).unwrap();
    assert_eq!((scene.report(&mut world), world.drain_errors().count()), (Value::Number(4.0), 1));
    assert_eq!(scene.use_tool(&mut world, "mrak", 0, 0).unwrap_err().kind(), ErrorKind::UnknownName);
}

#[test]
fn a_condition_may_log_but_asking_why_leaves_no_lines() {
    let text = "return ai.brain { name = 'a', run = ai.selector {
      { name = 'shy', when = function(self) self:log('asked') end, run = ai.wait() }, ai.wait() } }";
    let mut world = gumption::World::new(0);
    let agent = world.spawn(&Scripts::new(MemorySource::new()).brain_from_text("a.lua", text).unwrap()).unwrap();
    world.tick(0.1).unwrap();
    assert_eq!(world.drain_errors().next(), None);
    assert_eq!(world.drain_logs().next().map(|line| line.text), Some("asked".into()));
    world.why(agent, "shy").unwrap();
    assert_eq!(world.drain_logs().count(), 0);
}

#[test]
fn reloading_from_fresh_scripts_frees_the_old_ones() {
    /// Each state holds its source, so the token's count is that of the states that are alive.
    struct Counted(MemorySource, #[expect(dead_code)] std::sync::Arc<()>);
    impl gumption::Source for Counted {
        fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
            self.0.read(path)
        }
    }
    let token = std::sync::Arc::new(());
    let load = |edit: u32| {
        let text = format!(
            "local idle = ai.brain {{ name = 'idle', on_enter = function() end }}
            local ant = ai.brain {{ name = 'ant', memory = {{ n = 0 }}, on_update = function(self) self.n = {edit} end }}
            return ai.scene {{ name = 'nest', brains = {{ idle, ant }}, on_start = function(world) world:spawn(ant) end }}"
        );
        Scripts::new(Counted(MemorySource::new().with("a.lua", text), token.clone())).scene("a.lua").unwrap()
    };
    let mut world = World::new(0);
    load(0).start(&mut world).unwrap();
    for edit in 1..=20 {
        let scene = load(edit);
        if edit % 2 == 0 { scene.reload(&mut world) } else { world.reload_all(&scene.brains()) }.unwrap();
        scene.tick(&mut world, 0.1).unwrap();
        assert_eq!(world.value(world.agents().next().unwrap(), "n").unwrap(), edit.into());
        assert_eq!(std::sync::Arc::strong_count(&token) - 1, 1, "after edit {edit}");
    }
    drop(world);
    assert_eq!(std::sync::Arc::strong_count(&token), 1);
}
