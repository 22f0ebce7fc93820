//! Saves, and the entities of the agents in them.

use bevy_gumption::gumption::Tickets;
use serde_json::json;

use crate::actions::{Walk, walking_game};
use crate::game::*;

const WALKER: &str =
    "memory = { far = 0 }, run = ai.sequence { ai.act('walk', { far = ai.value('far') }), ai.act('rest') }";

fn walker(app: &mut App, far: i32) -> Entity {
    let brain = app.brain("walker", WALKER);
    app.spawn(Mind::new(brain).with("far", far))
}

#[test]
fn a_save_is_restored_onto_the_entities_of_another_run() {
    let mut first = walking_game();
    let [kept, lost, leaving] = [1, 2, 3].map(|far| walker(&mut first, far));
    first.update();
    first.world_mut().despawn(leaving);
    let text = serde_json::to_string(&GumptionSave::new(first.gumption())).unwrap();

    let mut second = walking_game();
    let _brain = second.brain("walker", WALKER);
    second.update();
    let successor = second.spawn(());
    let save: GumptionSave = serde_json::from_str(&text).unwrap();
    save.restore(second.world_mut(), |saved| (saved == kept).then_some(successor)).unwrap();
    assert_eq!(second.gumption().hash(), first.gumption().hash());

    let stand_in = second.gumption().entity(first.gumption().agent(lost).unwrap()).unwrap();
    assert_eq!(second.heard(), [successor, stand_in].map(|entity| (entity, "start walk".into())));
    assert_eq!([successor, stand_in].map(|entity| second.world().get(entity)), [Some(&Walk(1.0)), Some(&Walk(2.0))]);
    second.command(successor, |entity| _ = entity.finish_action::<Walk>(true));
    assert_eq!((second.step(), second.gumption().agent_count()), (vec!["start rest".into()], 2));
}

#[test]
fn the_form_of_a_save_is_kept_and_a_newer_one_is_refused() {
    let mut app = game();
    let entity = walker(&mut app, 1);
    let mut saved = serde_json::to_value(GumptionSave::new(app.gumption())).unwrap();
    let link = json!({ "agent": 1, "entity": entity.to_bits(), "is_owned": false });
    let world = app.gumption().save();
    assert_eq!(saved, json!({ "version": 1, "world": world, "brains": ["walker"], "entities": [link], "leaving": [] }));
    saved["version"] = 2.into();
    assert!(serde_json::from_value::<GumptionSave>(saved).unwrap_err().to_string().contains("has version 2"));
}

#[test]
fn a_quick_load_cancels_the_present_and_starts_the_past() {
    let mut app = walking_game();
    let old = walker(&mut app, 1);
    app.update();
    let save = GumptionSave::new(app.gumption());
    app.command(old, |entity| _ = entity.finish_action::<Walk>(true));
    let young = walker(&mut app, 2);
    app.step();
    save.restore(app.world_mut(), Some).unwrap();
    let wanted = [(old, "cancel rest"), (young, "cancel walk"), (young, "gone"), (old, "start walk")];
    assert_eq!(app.heard(), wanted.map(|(entity, what)| (entity, what.into())));
    assert_eq!([old, young].map(|entity| app.world().get(entity)), [Some(&Walk(1.0)), None]);
    assert!(app.step().is_empty() && app.world().get::<Mind>(young).is_none());
}

#[test]
fn a_save_whose_brain_has_not_loaded_is_refused_and_loses_nothing() {
    let (mut first, mut second) = (game(), game());
    walker(&mut first, 1);
    let brain = second.brain("idler", "");
    let idler = second.spawn(Mind::new(brain));
    let hash = second.gumption().hash();
    let error = GumptionSave::new(first.gumption()).restore(second.world_mut(), Some).unwrap_err();
    assert!(error.to_string().contains("walker"), "{error}");
    assert!(second.gumption().hash() == hash && second.gumption().agent(idler).is_some());
}

#[test]
fn entities_follow_a_rewind_of_the_bare_world() {
    let mut app = game();
    let despawned = walker(&mut app, 1);
    app.update();
    let (agent, snapshot) = (app.gumption().agent(despawned).unwrap(), app.gumption().snapshot());
    let young = walker(&mut app, 2);
    app.world_mut().despawn(despawned);
    app.update();
    app.world_mut().resource_mut::<Gumption>().restore(&snapshot, Tickets::Keep).unwrap();
    app.update();
    let revived = app.gumption().entity(agent).unwrap();
    assert_eq!(app.world().get::<AgentId>(revived).map(|id| **id), Some(agent));
    assert!(app.world().get::<AgentId>(young).is_none());
}

/// The sample holds a walker that is half way, and one that was winding down. Do not write it anew.
#[test]
fn a_save_of_the_first_version_still_opens() {
    let mut app = walking_game();
    let _brain = app.brain("walker", WALKER);
    app.update();
    let successor = app.spawn(());
    let save: GumptionSave = serde_json::from_str(include_str!("../samples/save-1.json")).unwrap();
    save.restore(app.world_mut(), |_| Some(successor)).unwrap();
    assert_eq!((app.heard(), app.gumption().agent_count()), (vec![(successor, "start walk".into())], 2));
    assert_eq!(app.world().get(successor), Some(&Walk(3.0)));
    app.command(successor, |entity| _ = entity.finish_action::<Walk>(true));
    assert_eq!((app.step(), app.gumption().agent_count()), (vec!["start rest".into()], 1));
}

#[test]
fn a_recording_is_on_disk_after_each_frame() {
    use bevy_gumption::gumption::{ReplayStep, Replayer, World};

    let path = std::env::temp_dir().join(format!("bevy-gumption-{}.rec", std::process::id()));
    let mut app = walking_game();
    app.world_mut().resource_mut::<bevy_gumption::Gumption>().record_to(&path).unwrap();
    walker(&mut app, 1);
    (0..3).for_each(|_| app.update());
    let (mut replayer, mut world) = (Replayer::new(&std::fs::read(&path).unwrap()).unwrap(), World::new(0));
    (0..replayer.ticks()).for_each(|_| assert_eq!(replayer.step(&mut world), Ok(ReplayStep::Matched)));
    assert_eq!((world.ticks(), world.agent_count()), (app.gumption().ticks(), 1));
    std::fs::remove_file(path).unwrap();
}
