//! `gumption check`.

use serde_json::json;

use crate::project::{Project, in_repository};

/// Checks files whose faulty lines end in `--! RULE WORD...`. Exactly those lines must be found, with those words.
#[track_caller]
fn finds(files: &[(&str, &str)]) {
    let (project, mut wanted) = (Project::with(&[("gumption.toml", "")]), Vec::new());
    for (name, text) in files {
        project
            .write(name, text.lines().flat_map(|line| [line.split("--!").next().unwrap(), "\n"]).collect::<String>());
        wanted.extend(
            text.lines().zip(1..).filter_map(|(line, number)| Some((*name, number, line.split_once("--! ")?.1))),
        );
    }
    let ran = project.run("check --json --strict").expect(i32::from(!wanted.is_empty()), &[]);
    let mut found = ran.json();
    for (file, line, marks) in wanted {
        let (rule, words) = marks.split_once(' ').unwrap_or((marks, ""));
        let at = found.iter().position(|one| one["file"] == file && one["line"] == line && one["rule"] == rule);
        let finding = found.remove(at.unwrap_or_else(|| panic!("no {rule} at {file}:{line} in:\n{}", ran.out)));
        assert!(words.split(' ').all(|word| finding["message"].as_str().unwrap().contains(word)), "{finding}");
    }
    assert!(found.is_empty(), "false alarms: {found:#?}");
}

#[test]
fn each_sample_mistake_is_caught_at_its_line() {
    let mut count = 0;
    for entry in std::fs::read_dir(in_repository("tests/mistakes")).unwrap().flatten() {
        let (name, text) = (entry.file_name().into_string().unwrap(), std::fs::read_to_string(entry.path()).unwrap());
        let (before, after) = text.split_once("-- mistake: ").unwrap();
        let (words, rest) = after.split_once('\n').unwrap();
        let project = Project::with(&[(&name, &format!("{before}\n{rest}"))]);
        project.run(&format!("check {name}")).expect(1, &[&format!("{name}:{}", before.lines().count())]);
        // Without the excerpt, so that the words must be in the message.
        let found = project.run(&format!("check {name} --json")).json();
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(words.split(' ').all(|word| found[0]["message"].as_str().unwrap().contains(word)), "{found:?}");
        count += 1;
    }
    assert!(count >= 12);
}

#[test]
fn the_scenes_and_the_lua_tests_are_clean() {
    let folders = ["crates/gumption-cli/scenes", "tests/lua"].map(|path| in_repository(path).display().to_string());
    Project::with(&[]).run_with(&["check", "--strict", &folders[0], &folders[1]]).expect(0, &["0 errors, 0 warnings"]);
}

#[test]
fn mistakes_behind_a_faulty_brain_are_found_in_the_same_run() {
    let text = r#"local a = ai.brain { name = "a", memory = { ammo = 0 },
        run = ai.check("amo > 0"), --! load amo ammo
        on_update = function(self) self.ammmo = 1 end } --! unknown-key ammmo ammo
      local b = ai.brain { name = "b", on_entre = print } --! load on_entre on_enter
      return { a, b, nowhere } --! load nowhere"#;
    finds(&[("a.lua", text), ("uses.lua", "return require('./a')"), ("broken.lua", "local = 1 --! load syntax")]);
}

#[test]
fn function_bodies_are_read_against_their_behaviour() {
    let text = r#"local function heal(who, amount) who.helth += amount end --! unknown-key helth health
      local help = require("./help")
      return ai.brain { name = "a", memory = { health = 1, seen = {} }, config = { range = 5 }, world = { alarm = false },
        run = ai.machine { initial = "idle", data = { count = 0 }, states = {
          idle = { data = { own = 0 }, on_update = function(me)
            local config = me.config
            me.data.count = config.range + me.data.own + #me.seen + me.seen.anything
            me.health = config.rnage --! unknown-key rnage range
            me.world.alram = true --! unknown-key alram alarm
            me.config.range = 1 --! read-only range
            me.health = "full" --! wrong-type number string
            me:emitt("x") --! unknown-method emitt `emit`
            me.log("x") --! unknown-key colon
            me:go(me.health > 1 and "hurt" or "idel") --! unknown-state idel idle
            me.health = math.flor(1) --! unknown-global flor floor
            me.health = os.time() --! unknown-global sandbox
            heal(me, 1)
            help.shout(me)
          end },
          hurt = { on_enter = function(self) self.data.own = 1 end, --! unknown-key own
            on_exit = function(self) self:go("idle") end, --! read-only on_exit
            transitions = { { to = "idle", when = function(self) self.health = 2 end } } }, --! read-only condition
        } } }"#;
    let help = "local help = {}\nfunction help.shout(self) self:log(self.nmae) end --! unknown-key nmae\nreturn help";
    finds(&[("a.lua", text), ("help.lua", help)]);
}

#[test]
fn state_outside_memory_is_found_and_other_locals_are_left_alone() {
    let text = r#"local count, cache, made = 0, {}, 0
      local function bump() count += 1 end --! hidden-state count memory
      local function named() made += 1; return "n" .. made end
      local function counter()
        local calls = 0
        return function(self) calls = calls + 1 end --! hidden-state calls
      end
      return ai.brain { name = named(), run = counter(), on_enter = function(self)
        local sum, list = 0, {}
        local function add(n) sum += n; table.insert(list, n) end
        add(1); bump()
        cache[self] = true --! hidden-state cache read-only
        table.insert(cache, 1) --! hidden-state cache
        repeat local done = true until done
        for i, v in list do sum += i + v end
        self:log(i) --! unknown-global `i`
      end }"#;
    finds(&[("a.lua", text)]);
}

#[test]
fn state_in_a_factorys_closure_is_found_however_a_callback_reaches_it() {
    let text = r#"local util = require("./util")
      local function counter()
        local n = 0
        return function() n += 1; return n end --! hidden-state `n` memory
      end
      local function object()
        local hits, made = 0, {}
        function made:bump() hits += 1 end --! hidden-state hits
        return made
      end
      local function stepper()
        local steps = 0
        local function step() steps += 1 end --! hidden-state steps
        return step
      end
      local function names()
        local last = 0
        return function() last += 1; return "n" .. last end
      end
      local function each(list, visit) for _, item in list do visit(item) end end
      local function patrol(points)
        local at, sum = 1, 0
        each(points, function(point) sum += point end)
        return function(self) at = at % sum + 1 end --! hidden-state `at`
      end
      local next_id, thing, name, tools = counter(), object(), names(), { toggle = util.toggler() }
      return ai.brain { name = name(), run = ai.sequence { util.wrap(stepper()), patrol { 1 }, function(self)
        next_id(); thing:bump(); tools.toggle(); each({ 1 }, print)
        util.fresh()()
      end } }"#;
    let util = r#"local util = {}
      function util.wrap(inner) return function(self) inner() end end
      function util.toggler()
        local on = false
        return function() on = not on end --! hidden-state `on`
      end
      function util.fresh()
        local own = 0
        return function() own += 1 end
      end
      return util"#;
    finds(&[("a.lua", text), ("util.lua", util)]);
}

#[test]
fn an_argument_too_many_is_found_for_each_owner() {
    let text = r#"local function tell(who, ...) who:emit("a", 1, ...); who:remove(who) end --! extra-argument self:remove()
      local Door = { send = function(self, a, b, c, d, e) end }
      Door.knock = function(self) self:send(1, 2, 3, 4, 5) end
      local a = ai.brain { name = "a", body = {}, on_update = function(self)
        self:log(1, 2, 3, 4, 5, 6); self:time(nil); tell(self)
        self:nearby(self.position, 3, "food") --! extra-argument self:nearby(radius, tags)
        return self:line_of_sight(self, self) and self:can_reach(self, self)
      end }
      return ai.scene { name = "s", brains = { a }, on_start = function(world)
        world:nearby(vector.zero, 3, "food")
        world:spawn(a, {}, 5) --! extra-argument world:spawn(brain, memory) got 3
      end }"#;
    finds(&[("a.lua", text)]);
}

#[test]
fn a_behaviour_made_by_a_running_function_is_found() {
    let text = r#"local function pause() return ai.wait(1) end --! late-behaviour ai.wait
      local function rest() return ai.sequence { function(self) self:log(ai.alive(self)) end, ai.wait(1) } end
      local Builder = { idle = function(self) return ai.wait(2) end }
      local unused = { on_enter = function(self) ai.act("wave") end } --! late-behaviour ai.act
      local a = ai.brain { name = "a", run = ai.sequence { rest(), Builder:idle(), function(me)
        pause()
        return ai.selector {} --! late-behaviour ai.selector
      end } }
      return ai.scene { name = "s", on_start = function(world) world:spawn(ai.brain { name = "b", run = ai.wait() }) end }"#;
    finds(&[("a.lua", text)]);
}

#[test]
fn good_code_raises_no_alarm() {
    let text = r#"local Queue = {}
      Queue.grow = function(self) self.size = 1 end
      Queue.push = function(self) self:grow() end
      function Queue:pop() return self.items end
      local function step(kind) return function(self) if kind == "a" then self.a += 1 else self.b += 1 end end end
      local base = ai.brain { name = "base", memory = { need = ai.meter { min = 0, max = 100, rate = 1 } },
        run = ai.machine { initial = "idle", states = { idle = {}, extra = {} } } }
      return {
        ai.brain { name = "a", memory = { a = 0 }, run = step("a") },
        ai.brain { name = "b", memory = { b = 0 }, run = step("b") },
        ai.brain { name = "derived", extends = base, on = { poke = function(self, to) self:go(to) end } },
        ai.brain { name = "two", run = ai.sequence { { data = { x = 0 }, run = function(self) self.data.x = 1 end }, { data = { y = 0 }, run = function(self) self.data.y = 1 end } } },
        ai.brain { name = "full", extends = base, run = ai.selector {
          { when = "need >= 100", run = ai.wait() }, ai.act("try"), ai.wait(1) } },
      }"#;
    let test = r#"test("errors on purpose", function(world)
        local seen = 0
        world:spawn(ai.brain { name = "a", on_update = function(self) seen += 1; self.nope = os.time() end })
        world:tik(1) --! unknown-method tik tick
      end)"#;
    finds(&[("a.lua", text), ("a_test.lua", test), ("types.lua", "---@meta\nai = {}")]);
}

#[test]
fn a_shared_function_that_one_brain_cannot_run_gets_a_warning() {
    let text = r#"local function eat(self) self.hunger = 0 end --! unknown-key robot hunger
      return { ai.brain { name = "cat", memory = { hunger = 0 }, run = eat }, ai.brain { name = "robot", run = eat } }"#;
    finds(&[("a.lua", text)]);
}

#[test]
fn parts_that_never_come_into_play_get_warnings() {
    let text = r#"local memory = { need = ai.meter { min = 0, max = 100, rate = 1 }, rich = false }
      local function brain(run) return ai.brain { name = "a", memory = memory, run = run } end
      brain(ai.machine { initial = "a", states = {
        a = { on_update = function(self) self:go("b") end },
        b = { transitions = { { to = "a", when = "need > 100" } } }, --! meter-threshold never 100
        c = { on_enter = function(self) self:go("d") end }, --! unreachable-state `c`
        d = { transitions = { { to = "c", after = 1 } } }, --! unreachable-state `d`
      } })
      brain(ai.layers {
        { name = "exact", start = "need == 50", run = ai.wait(1) }, --! meter-threshold steps
        { name = "always", start = "rich and 0 <= need", run = ai.wait(1) }, --! meter-threshold always
        { name = "potter", run = ai.wait(1) },
        { name = "flee", when = "rich", run = ai.wait() }, --! dead-branch flee potter
      })
      brain(ai.selector {
        ai.sequence { name = "shop", ai.wait(1), ai.check("rich") }, --! dead-branch shop idle leading
        { name = "idle", run = ai.wait() },
      })
      brain(ai.actions { { name = "stand", run = ai.wait() },
        { name = "talk", run = ai.act("talk") } }) --! dead-branch talk stand
      brain(ai.planner { goals = { { name = "retire", pre = "rich" } }, tasks = { { name = "idle" } } }) --! unmet-goal retire"#;
    finds(&[("a.lua", text)]);
}

const CALLER: &str = r#"return ai.brain { name = "caller", on_update = function(self)
    self:broadcast("alarm")
    self:broadcast("alram") --! unheard-message alram alarm
    self.world.calls += 1
  end }"#;
const SCENE: &str = r#"local guard = ai.brain { name = "guard", on = { alarm = function() end } }
  return ai.scene { name = "s", memory = { calls = 0 }, on_start = function(world)
    world:send(world:spawn(guard), "wake") --! unheard-message wake
    world.memory.cals = 1 --! unknown-key cals calls
  end }"#;

#[test]
fn the_rest_of_the_project_counts_as_listeners_even_when_one_file_is_named() {
    finds(&[("caller.lua", CALLER), ("scene.lua", SCENE)]);
    let project = Project::with(&[("gumption.toml", ""), ("brains/caller.lua", CALLER), ("scene.lua", SCENE)]);
    let ran = project.run("check brains/caller.lua");
    ran.expect(0, &["warning[unheard-message]: ", "brains/caller.lua:3:20", "1 file checked: 0 errors, 1 warning"]);
    let expected = json!({
        "severity": "warning", "rule": "unheard-message", "file": "brains/caller.lua",
        "message": "nobody hears the message `alram`; did you mean `alarm`?",
        "line": 3, "column": 20, "end_line": 3, "end_column": 27,
    });
    assert_eq!(project.run("check brains --json --strict").expect(1, &[]).json(), [expected]);
}

#[test]
fn a_comment_accepts_a_finding_but_no_load_error() {
    let text = r#"-- gumption: allow-file unheard-message
      ai.brain { name = "a", on_update = function(self)
        self.a = 1 -- gumption: allow unknown-key (the mod adds it)
        -- gumption: allow
        self.b = 1
        self.c = 1 -- gumption: allow wrong-type, read-only --! unknown-key
        self:broadcast("x") -- gumption: allow unheard-mesage --! unknown-rule unheard-message
      end }
      ai.brain { nmae = "b", name = "b" } -- gumption: allow --! load nmae"#;
    finds(&[("a.lua", text)]);
}

#[test]
fn hostile_or_missing_files_get_clear_errors() {
    let deep = format!("return {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    let project = Project::with(&[("deep.lua", &deep), ("empty/readme.txt", ""), ("self.lua", "require('./self')")]);
    project.write("binary.lua", [0, 159, 146, 150]);
    project.run("check").expect(1, &["deep.lua:1", "require each other", "binary.lua", "3 errors"]);
    project.run("check dep.lua").expect(1, &["did you mean `deep.lua`?"]);
    project.run("check empty").expect(1, &["no Lua file"]);
}

#[test]
fn a_name_with_an_accent_is_explained() {
    finds(&[
        ("key.lua", "return { note = 'déjà', santé = 1 } --! load `santé` digits"),
        ("split.lua", "local sante\u{301} = 1 --! load `sante\u{301}` digits"),
        ("quotes.lua", "return “a” --! load U+201c"),
    ]);
}

#[test]
fn a_file_with_attributes_is_checked() {
    let text = "@[native, deprecated { use = 'x' }] local function fast() end
        return ai.brain { name = 'a', run = function(self) self.n = 1 end } --! unknown-key `n`";
    finds(&[("a.lua", text)]);
}

#[test]
fn a_tag_that_no_body_in_the_scene_has_is_found() {
    let goat = "return ai.brain { name = 'goat', run = ai.sequence {
        ai.seek { tags = { 'food', 'water' } },
        ai.seek { tags = 'fod' }, --! unknown-tag `fod`
      }, body = { sight = { tags = 'wolf', range = 5, as = 'foe' } }, --! unknown-tag `wolf`
      memory = { foe = ai.agent } }";
    let scene = |tag| {
        format!(
            "ai.brain {{ name = 'it', body = {{ tags = '{tag}' }} }}
        return ai.scene {{ name = 'farm', brains = {{ require('./goat') }} }}"
        )
    };
    let alone = "return ai.brain { name = 'cat', body = {}, run = ai.seek { tags = 'mouse' } }";
    finds(&[("goat.lua", goat), ("barn.lua", &scene("food")), ("pond.lua", &scene("water")), ("cat.lua", alone)]);
}

#[test]
fn a_slot_or_an_influence_that_no_brain_in_the_scene_has_is_found() {
    let text = r#"ai.brain { name = 'boss', slots = { attacker = 2 }, body = { influence = { danger = { radius = 3 } } } }
      ai.brain { name = 'thug', body = {}, memory = { foe = ai.agent }, run = ai.utility {
        { claim = { key = 'foe', slot = 'attacker' }, when = 'influence("danger", position) > 0' },
        { claim = { key = 'foe', slot = 'atacker' } }, --! unknown-name `attacker`
        { when = 'influence("fear", position) > 0' }, --! unknown-name `fear`
        { when = 'free_slots(foe, "seat") > 0' }, --! unknown-name `seat`
        { each = { tags = 'prey' }, as = 'foe' }, --! unknown-tag `prey`
        { run = ai.pick { tags = 'hero', as = 'foe' } }, --! unknown-tag `hero`
      } }
      return ai.scene { name = 'alley' }"#;
    finds(&[("a.lua", text)]);
}
