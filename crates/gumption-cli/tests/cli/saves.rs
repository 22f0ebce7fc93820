//! `--save`, `--load`, `--record`, `--verify` and `gumption replay`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use gumption::{Folder, Scripts, World};

use crate::project::{Project, in_repository};

#[allow(dead_code)]
#[path = "../../../gumption/tests/api/random_brains.rs"]
mod random_brains;

const SCENE: &str = r#"
local rules = require("./rules")
local smith = ai.brain { name = "smith", config = { rate = 1 }, memory = { nails = 0 }, run = ai.sequence {
  ai.act("hammer"),
  function(self) self.nails += rules.batch(self) * self.config.rate; self:emit("done") end,
} }
return ai.scene {
  name = "forge",
  brains = { smith },
  memory = { heard = 0 },
  on_start = function(world) world:spawn(smith); world:spawn(smith, { nails = 4 }) end,
  on_update = function(world)
    for _, command in world:commands() do
      if command.kind == "start" then world:finish(command.ticket) else world.memory.heard += 1 end
    end
  end,
  report = function(world) return { heard = world.memory.heard, nails = world:agents()[1].nails } end,
}"#;

fn forge() -> Project {
    Project::with(&[("scene.lua", SCENE), ("rules.lua", "return { batch = function() return 1 end }")])
}

/// The ticks of 0.25 s that each built-in scene is run for.
const TICKS: u32 = 160;
/// One village, which a quick test can afford to run until its settlers have finished some work.
const SETTLERS: u32 = 40;

fn built_in() -> Vec<String> {
    let folders = std::fs::read_dir(in_repository("scenes")).unwrap().map(|entry| entry.unwrap().path());
    let names = folders.filter(|folder| folder.join("scene.lua").is_file());
    let names: Vec<_> = names.map(|folder| folder.file_name().unwrap().to_str().unwrap().to_owned()).collect();
    assert!(names.iter().any(|name| name == "colony"));
    names
}

fn ending(project: &Project, arguments: &str) -> serde_json::Value {
    project.run(&format!("run {arguments} --dt 0.25 --json")).expect(0, &[]).json().remove(0)
}

/// Only thousands of moves are reviewed on several threads.
#[test]
fn the_whole_colony_ends_the_same_on_two_threads() {
    let [one, two] = [1, 2].map(|threads| ending(&forge(), &format!("colony --ticks 6 --threads {threads}")));
    assert_eq!(one["hash"], two["hash"]);
}

#[test]
fn every_scene_ends_the_same_after_a_save_and_a_load_in_a_new_process() {
    let project = forge();
    for (scene, ticks) in built_in().into_iter().map(|name| (name, TICKS)).chain([("scene.lua".into(), 11)]) {
        // Only the start is told the size, so the save must carry it.
        let size = if scene == "colony" { format!(" --set settler.population={SETTLERS}") } else { String::new() };
        let whole = ending(&project, &format!("{scene}{size} --seed 3 --ticks {ticks} --record run.rec"));
        let [first, second] = [ticks / 3, ticks / 4];
        let midway = ending(&project, &format!("{scene}{size} --seed 3 --ticks {first} --save slot.sav"));
        if scene == "colony" {
            // Work that was under way at the save is finished after the load.
            let made = |ending: &serde_json::Value, good: &str| ending["report"]["made"][good].as_u64().unwrap();
            assert!(
                ["chairs", "swords", "food"].iter().all(|good| made(&whole, good) > made(&midway, good)),
                "{whole}"
            );
        }
        ending(&project, &format!("{scene} --load slot.sav --ticks {second} --save slot.sav --verify"));
        assert_eq!(
            ending(&project, &format!("{scene} --load slot.sav --ticks {}", ticks - first - second)),
            whole,
            "{scene}"
        );
        let replayed = project.run("replay run.rec --json --threads 2").expect(0, &[]).json().remove(0);
        assert_eq!((&replayed["ticks"], &replayed["hash"]), (&whole["ticks"], &whole["hash"]), "{scene}");
    }
}

#[test]
fn random_brains_end_the_same_after_a_save_at_a_random_tick_and_a_load_in_a_new_process() {
    let scene = r#"
local brain = require("./random")
local function pick(list) return list[math.random(#list)] end
return ai.scene { name = "random", brains = { brain },
  on_start = function(world) for _ = 1, 8 do world:spawn(brain) end end,
  on_update = function(world)
    local agents = world:agents()
    pick(agents)[pick { "a", "b", "c" }] = math.random(0, 3)
    pick(agents)[pick { "p", "q" }] = pick { true, false }
    pick(agents).friends = { pick(agents), pick(agents) }
    world:send(pick(agents), "ping", nil, math.random())
    for _, command in world:commands() do
      if command.kind == "start" and math.random() < 0.7 then world:finish(command.ticket, math.random() < 0.7) end
    end
  end,
}"#;
    let (project, mut dice) = (Project::with(&[("scene.lua", scene)]), random_brains::Dice::new(1));
    // Some of the brains raise errors on purpose, so the exit status says nothing.
    let hash = |arguments: String| {
        project.run(&format!("run scene.lua --dt 0.1 --json {arguments}")).json()[0]["hash"].clone()
    };
    for seed in 100..109 {
        project.write("random.lua", random_brains::source(seed));
        let first = dice.below(60);
        let (whole, midway) = (hash("--ticks 60".into()), hash(format!("--ticks {first} --save slot.sav")));
        assert_ne!(midway, whole);
        assert_eq!(hash(format!("--load slot.sav --ticks {} --verify", 60 - first)), whole, "seed {seed}");
    }
}

#[test]
fn reloading_an_unchanged_scene_before_every_tick_changes_no_hash() {
    for name in built_in() {
        let load = || Scripts::new(Folder::new(in_repository("scenes"))).scene(&format!("{name}/scene.lua")).unwrap();
        let (scenes, mut plain, mut reloaded) = ([load(), load()], World::new(2), World::new(2));
        for world in [&mut plain, &mut reloaded] {
            scenes[0].prepare(world).unwrap();
            if let Ok(settler) = world.brain("settler").cloned() {
                world.set_config(&settler, "population", f64::from(SETTLERS)).unwrap();
            }
            scenes[0].start(world).unwrap();
        }
        for scene in scenes.iter().cycle().skip(1).take(TICKS as usize) {
            assert!(scene.reload(&mut reloaded).unwrap().kept_everything());
            scenes[0].tick(&mut plain, 0.25).and_then(|()| scene.tick(&mut reloaded, 0.25)).unwrap();
            assert_eq!(reloaded.difference(&plain.snapshot()), None, "{name}");
        }
    }
}

#[test]
fn a_save_opens_after_an_edit_and_says_what_restarted() {
    let project = forge();
    ending(&project, "scene.lua --ticks 5 --save slot.sav");
    project.write("scene.lua", SCENE.replace("hammer", "file"));
    let ran = project.run("run scene.lua --load slot.sav --ticks 2 --set smith.rate=10 --record run.rec");
    ran.expect(0, &["smith: 2 agents restarted from `sequence#1/act#1`", "ticks 7", "nails = 14"]);
    project.run("replay run.rec").expect(0, &["2 ticks replayed as recorded"]);
}

#[test]
fn a_save_opens_though_the_scene_does_not_list_a_brain_that_it_spawns() {
    let project = forge();
    project.write("scene.lua", SCENE.replace("brains = { smith },", ""));
    ending(&project, "scene.lua --ticks 5 --save slot.sav");
    let whole = ending(&project, "scene.lua --ticks 9");
    assert_eq!(ending(&project, "scene.lua --load slot.sav --ticks 4 --record run.rec"), whole);
    project.run("replay run.rec").expect(0, &["4 ticks replayed as recorded"]);
    project.run("replay run.rec --paused").expect(2, &["--inspect"]);
}

#[test]
fn a_replay_with_edited_scripts_names_the_first_tick_agent_and_key() {
    let project = forge();
    ending(&project, "scene.lua --ticks 20 --record run.rec");
    project.write("rules.lua", "return { batch = function(self) return self.nails == 6 and 2 or 1 end }");
    project.run("replay run.rec").expect(0, &["20 ticks replayed as recorded"]);
    project
        .run("replay run.rec --project .")
        .expect(1, &["tick 4, agent #2 (smith), key `nails`: expected 7, found 8"]);
    project.write("rules.lua", "return {");
    project.run("replay run.rec --project scene.lua").expect(1, &["rules.lua:1", "syntax error"]);
}

#[test]
fn a_run_that_is_killed_leaves_a_recording_of_its_ticks() {
    let project = forge();
    project
        .write("scene.lua", SCENE.replace("on_update = function(world)", "on_update = function(world) print('tick')"));
    let mut command = project.command(&["run", "scene.lua", "--ticks", "100000000", "--record", "run.rec"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.by_ref().filter(|line| line.contains("tick")).take(200).count(), 200);
    child.kill().and_then(|()| child.wait()).unwrap();
    let printed = 200 + lines.count() as u64;
    let replayed = project.run("replay run.rec --json").expect(0, &[]).json().remove(0);
    assert!(replayed["ticks"].as_u64() >= Some(printed), "{printed} ticks ran: {replayed}");
}

#[test]
fn a_run_that_cannot_start_leaves_the_last_recording() {
    let project = forge();
    ending(&project, "scene.lua --ticks 5 --record run.rec");
    project.run("run scene.lua --ticks 1 --load none.sav --record run.rec").expect(1, &["none.sav"]);
    let recording = std::fs::read(project.path("run.rec")).unwrap();
    project.write("run.rec", &recording[..recording.len() - 9]);
    project.run("replay run.rec").expect(0, &["is cut off", "4 ticks replayed as recorded"]);
}

#[test]
fn state_outside_memory_is_an_error() {
    let project = forge();
    project.run("run scene.lua --ticks 9 --verify").expect(0, &[]);
    project.write("rules.lua", "local made = 0\nreturn { batch = function() made += 1; return made end }");
    project.run("run scene.lua --ticks 9").expect(1, &["cannot assign to `made`", "rules.lua:2"]);
}

#[test]
fn a_bad_file_is_named_with_the_reason_and_no_save_is_lost() {
    let project = forge();
    ending(&project, "scene.lua --ticks 5 --save slot.sav --record run.rec");
    let save = std::fs::read(project.path("slot.sav")).unwrap();
    project.write("cut.sav", &save[..40]);
    project.write("empty", "");
    project
        .run("run scene.lua --ticks 1 --load cut.sav --save slot.sav")
        .expect(1, &["`cut.sav`: the save is truncated"]);
    project.run("run scene.lua --ticks 1 --load run.rec").expect(1, &["this is a recording, not a save"]);
    project.run("run scene.lua --ticks 1 --load slot.sv").expect(1, &["did you mean `slot.sav`?"]);
    project.run("run scene.lua --ticks 1 --save no/slot.sav").expect(1, &["there is no such folder"]);
    for files in ["--load slot.sav --record ./slot.sav", "--save new.sav --record ./new.sav"] {
        project.run(&format!("run scene.lua --ticks 1 {files}")).expect(2, &["a file of its own"]);
    }
    project.run("run household --ticks 1 --load slot.sav").expect(1, &["the save is from the scene `forge`"]);
    project.run("replay empty").expect(1, &["`empty`: the recording is empty"]);
    assert_eq!(std::fs::read(project.path("slot.sav")).unwrap(), save);
}
