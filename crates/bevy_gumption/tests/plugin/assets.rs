//! Brains in real files, which Bevy watches.

use tempfile::TempDir;

use crate::game::*;

const COUNTER: &str = "
    local step = require('../shared/step')
    return ai.brain { name = 'counter', memory = { ticks = 0, step = 0 },
      on_update = function(self) self.ticks += 1 self.step = step.size end }";

struct Project(TempDir);

impl Project {
    fn start(files: &[(&str, &str)]) -> (Self, App) {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        let file_path = project.0.path().canonicalize().unwrap().to_str().unwrap().into();
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..Default::default() };
        (project, game_with(GumptionPlugin::default(), assets))
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
}

fn spawn(app: &mut App, path: &'static str) -> (Entity, Handle<BrainAsset>) {
    let brain = app.world().resource::<AssetServer>().load(path);
    (app.spawn(Mind::new(brain.clone())), brain)
}

fn until_step(app: &mut App, entity: Entity, size: i32) {
    let has_step = |app: &App| app.gumption().agent(entity).is_some() && app.value(entity, "step") == size.into();
    app.until(&format!("the step is {size}"), has_step);
}

#[test]
fn edits_reach_running_agents_and_a_broken_one_changes_nothing() {
    let (project, mut app) =
        Project::start(&[("ai/counter.lua", COUNTER), ("shared/step.luau", "return { size = 1 }")]);
    let (entity, _) = spawn(&mut app, "ai/counter.lua");
    until_step(&mut app, entity, 1);
    let age = |app: &App| app.gumption().ticks() as f64 - app.value(entity, "ticks").as_number().unwrap();
    let born = age(&app);

    project.write("shared/step.luau", "return { size = 2 }");
    until_step(&mut app, entity, 2);
    project.write("ai/counter.lua", &COUNTER.replace("step.size", "step.size * 10"));
    until_step(&mut app, entity, 20);

    project.write("shared/step.luau", "\nreturn { size = = 'oops' }");
    app.until("the mistake is logged", |_| !log::with("'oops'").is_empty());
    assert!(log::with("'oops'")[0].contains("shared/step.luau:2"));
    app.update();
    assert_eq!(app.value(entity, "step"), 20.into());

    project.write("shared/step.luau", "return { size = 3 }");
    until_step(&mut app, entity, 30);
    assert_eq!(age(&app), born, "the agent kept its memory and missed no tick");

    project.write("ai/counter.lua", &COUNTER.replace("'counter'", "'renamed'"));
    until_step(&mut app, entity, 3);
}

#[test]
fn a_brain_that_never_loaded_is_tried_again_when_a_required_file_appears_or_is_mended() {
    let (project, mut app) = Project::start(&[("ai/counter.lua", COUNTER), ("shared/other.lua", "")]);
    let (entity, brain) = spawn(&mut app, "ai/counter.lua");
    app.until("the load fails", |app| app.world().resource::<AssetServer>().load_state(&brain).is_failed());
    app.update();
    project.write("shared/step.lua", "error('unfinished business')");
    app.until("the new file is tried", |_| !log::with("unfinished business").is_empty());
    project.write("shared/step.lua", "return { size = 4 }");
    until_step(&mut app, entity, 4);
}

#[test]
fn a_brain_that_is_both_required_and_loaded_exists_once() {
    let nest = "local rat = require('./rat')
        return ai.brain { name = 'nest', on_enter = function(self) self:spawn(rat) end }";
    let rat = "return ai.brain { name = 'rat', memory = { step = 0 }, on_update = function(self) self.step = 1 end }";
    let (project, mut app) = Project::start(&[("nest.lua", nest), ("rat.lua", rat)]);
    spawn(&mut app, "nest.lua");
    app.until("the nest has bred", |app| app.gumption().agent_count() == 2);
    let bred = app.gumption().entity(app.gumption().agents().last().unwrap()).unwrap();
    project.write("rat.lua", &rat.replace("step = 1", "step = 2"));
    until_step(&mut app, bred, 2);
    let (entity, brain) = spawn(&mut app, "rat.lua");
    until_step(&mut app, entity, 2);
    let gumption = app.gumption();
    assert_eq!((gumption.brains().count(), gumption.agents_of(gumption.brain_from(&brain).unwrap()).count()), (2, 2));
}

#[test]
fn an_entity_that_is_despawned_while_its_brain_loads_leaves_no_agent() {
    let (_project, mut app) = Project::start(&[("idler.lua", "return ai.brain { name = 'idler' }")]);
    let (entity, brain) = spawn(&mut app, "idler.lua");
    app.world_mut().despawn(entity);
    app.until("the brain has loaded", |app| app.gumption().brain_from(&brain).is_some());
    assert_eq!(app.gumption().agent_count(), 0);
}

#[test]
fn a_second_brain_of_one_name_is_refused() {
    let twin = "return ai.brain { name = 'twin' }";
    let (_project, mut app) = Project::start(&[("castor.lua", twin), ("pollux.lua", twin)]);
    spawn(&mut app, "castor.lua");
    spawn(&mut app, "pollux.lua");
    app.until("the clash is logged", |_| !log::with("also has a brain named `twin`").is_empty());
    assert_eq!(app.gumption().agent_count(), 1);
}
