//! Entities and agents begin and end together.

use bevy_gumption::ScriptFailed;
use bevy_gumption::gumption;

use crate::game::*;

#[test]
fn a_mind_makes_an_agent_that_is_mapped_both_ways() {
    let mut app = game();
    let brain = app.brain("idler", "memory = { age = 1 }");
    let entity = app.spawn(Mind::new(brain).with("age", 30));
    let agent = **app.world().get::<AgentId>(entity).unwrap();
    assert_eq!((app.gumption().agent(entity), app.gumption().entity(agent)), (Some(agent), Some(entity)));
    assert_eq!(app.value(entity, "age"), 30.into());
    app.update();
    assert_eq!((app.gumption().ticks(), app.gumption().time()), (1, 1.0 / 64.0));
}

#[test]
fn every_way_of_ending_an_agent_cancels_its_action() {
    let endings: [fn(&mut World, Entity); 4] = [
        |world, entity| assert!(world.despawn(entity)),
        |world, entity| _ = world.entity_mut(entity).remove::<Mind>(),
        |world, entity| _ = world.entity_mut(entity).remove::<AgentId>(),
        |world, entity| {
            let agent = **world.get::<AgentId>(entity).unwrap();
            world.resource_mut::<Gumption>().remove(agent).unwrap();
        },
    ];
    for end in endings {
        let mut app = game();
        let brain = app.brain("digger", "run = ai.act('dig'), on_exit = function(self) self:emit('bye') end");
        let entity = app.spawn(Mind::new(brain));
        let agent = app.gumption().agent(entity).unwrap();
        assert_eq!(app.step(), ["start dig"]);
        end(app.world_mut(), entity);
        app.update();
        assert_eq!(app.heard(), ["cancel dig", "event bye", "gone"].map(|what| (entity, what.into())));
        let gumption = app.gumption();
        assert_eq!((gumption.agent_count(), gumption.agent(entity), gumption.entity(agent)), (0, None, None));
        assert!(app.world().get::<AgentId>(entity).is_none());
    }
}

#[test]
fn commands_are_also_messages_in_order() {
    let mut app = game();
    let brain = app.brain("digger", "run = ai.sequence { function(self) self:emit('hi') end, ai.act('dig') }");
    let entity = app.spawn(Mind::new(brain));
    app.update();
    let messages = app.world_mut().resource_mut::<Messages<AgentCommand>>().drain().collect::<Vec<_>>();
    let seen: Vec<_> = messages.iter().map(|command| (command.entity, command.kind)).collect();
    assert_eq!(seen, [(entity, CommandKind::Event), (entity, CommandKind::Start)]);
}

#[test]
fn a_mind_that_is_removed_and_given_again_is_a_new_agent() {
    let mut app = game();
    let mind = Mind::new(app.brain("digger", "run = ai.act('dig')"));
    let entity = app.spawn(mind.clone());
    app.step();
    app.world_mut().entity_mut(entity).remove::<Mind>().insert(mind);
    assert_eq!(app.step(), ["cancel dig", "start dig", "gone"]);
    assert_eq!(app.world().get::<AgentId>(entity).map(|id| **id), app.gumption().agents().next());
    assert!(app.world().get::<Mind>(entity).is_some());
}

#[test]
fn another_mind_changes_the_brain_and_keeps_the_memory() {
    let mut app = game();
    let calm = app.brain("calm", "memory = { age = 1 }, run = { name = 'sitting', run = ai.act('sit') }");
    let wild = app.brain("wild", "memory = { age = 1 }, run = { name = 'running', run = ai.act('run') }");
    let entity = app.spawn(Mind::new(calm).with("age", 9));
    app.step();
    app.world_mut().entity_mut(entity).insert(Mind::new(wild));
    assert_eq!(app.step(), ["cancel sit", "start run"]);
    assert_eq!(app.value(entity, "age"), 9.into());
}

#[test]
fn a_clone_of_an_entity_is_an_agent_of_its_own() {
    let mut app = game();
    let brain = app.brain("idler", "");
    let first = app.spawn(Mind::new(brain));
    let second = app.world_mut().entity_mut(first).clone_and_spawn();
    app.update();
    assert_eq!(app.gumption().agent_count(), 2);
    assert_ne!(app.world().get::<AgentId>(first).unwrap(), app.world().get::<AgentId>(second).unwrap());
}

#[test]
fn an_agent_that_a_script_spawns_has_an_entity_for_as_long_as_it_lives() {
    let mut app = game();
    app.add_observer(|added: On<AgentAdded>, mut commands: Commands| {
        commands.entity(added.entity).insert(Name::new(added.brain.name().to_owned()));
    });
    let text = "
        local rat = ai.brain { name = 'rat', run = ai.act('gnaw'), on = { die = function(self) self:remove() end } }
        return ai.brain { name = 'nest', on_enter = function(self) self:spawn(rat) self:remove() end }";
    let brain = app.world_mut().resource_mut::<Assets<_>>().add(BrainAsset::from_text("nest.lua", text).unwrap());
    let nest = app.spawn(Mind::new(brain));
    app.update();
    app.update();
    let heard = app.heard();
    let rat = heard[0].0;
    assert_eq!(heard, [(rat, "start gnaw".into()), (nest, "gone".into())]);
    assert_eq!(app.world().get::<Name>(rat).unwrap().as_str(), "rat");
    assert!(!app.world().entity(nest).contains::<Mind>());

    app.command(rat, |rat| _ = rat.send_to_agent("die", ()));
    app.update();
    assert_eq!(app.step(), ["cancel gnaw", "gone"]);
    assert!(app.world().get_entity(rat).is_err());
}

#[test]
fn mistakes_are_logged_once() {
    let mut app = game();
    let brain = app.brain("clumsy", "memory = { height = 1 }, run = function(self) error('tripped') end");
    let misspelt = app.spawn(Mind::new(brain.clone()).with("heigth", 2));
    assert_eq!(app.gumption().agent(misspelt), None);
    assert!(log::with("heigth")[0].contains("`height`"));

    let entity = app.spawn(Mind::new(brain));
    for _ in 0..3 {
        app.update();
        let failed: Vec<_> = app.world_mut().resource_mut::<Messages<ScriptFailed>>().drain().collect();
        assert_eq!(failed.iter().map(|failed| failed.entity).collect::<Vec<_>>(), [Some(entity)]);
    }
    let logged = log::with("tripped");
    assert!(logged.len() == 1 && logged[0].contains("clumsy.lua:1"), "{logged:?}");
}

#[test]
fn what_a_running_script_prints_is_logged_and_so_is_a_flicker() {
    let mut app = game();
    let brain = app.brain(
        "ditherer",
        "memory = { up = false }, run = ai.layers {
           { name = 'rise', when = 'not up', on_enter = function(self) self.up = true print('aloft') end },
           { name = 'sink', when = 'up', on_enter = function(self) self.up = false end } }",
    );
    app.spawn(Mind::new(brain));
    (0..200).for_each(|_| app.update());
    assert!(log::with("INFO aloft").len() > 10);
    assert!(matches!(&log::with("between `rise` and `sink`")[..], [line] if line.starts_with("WARN")));
}

#[test]
fn a_run_condition_pauses_the_agents() {
    let mut app = game();
    app.configure_sets(FixedUpdate, GumptionSystems::Tick.run_if(|| false));
    let brain = app.brain("digger", "run = ai.act('dig')");
    app.spawn(Mind::new(brain));
    assert_eq!((app.step().len(), app.gumption().ticks()), (0, 0));
}

#[test]
fn bevys_threads_give_the_hash_of_one_thread() {
    let mut app = game();
    let handle =
        app.brain("ant", "memory = { n = 0 }, run = ai.sequence { ai.set('n += 1'), ai.wait('random(0, 0.05)') }");
    app.world_mut().spawn_batch(vec![Mind::new(handle.clone()); 5000]);
    app.world_mut().flush();
    let (brain, mut alone) = (app.gumption().brain_from(&handle).unwrap().clone(), gumption::World::new(0));
    (0..5000).for_each(|_| _ = alone.spawn(&brain).unwrap());
    for _ in 0..8 {
        app.update();
        alone.tick(1.0 / 64.0).unwrap();
    }
    assert_eq!(app.gumption().hash(), alone.hash());
}
