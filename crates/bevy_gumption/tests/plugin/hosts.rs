//! The inputs that every host plays, given as a Bevy game would give them.

use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_gumption::gumption::Ticket;
use bevy_time::TimeUpdateStrategy;

use crate::game::*;

#[path = "../../../../tests/hosts/reference.rs"]
mod reference;

#[derive(Component)]
struct Post([f32; 3]);

#[derive(Component)]
struct Threat(f64);

#[derive(Component)]
struct Health(f64);

#[derive(Resource, Default)]
struct Started {
    tickets: EntityHashMap<Ticket>,
    effort: f64,
}

fn note_start(command: On<AgentCommand>, mut started: ResMut<Started>) {
    if command.kind == CommandKind::Start {
        started.tickets.insert(command.entity, command.ticket.unwrap());
        started.effort += command.args.as_table().and_then(|args| args.get("effort")?.as_number()).unwrap();
    }
}

#[derive(Resource)]
struct Playing;

#[test]
fn the_shared_inputs_give_the_hash_of_plain_rust() {
    let assets =
        AssetPlugin { file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hosts").into(), ..unwatched() };
    let mut app = game_with(GumptionPlugin::default().with_seed(7).in_schedule(Last), assets);
    app.init_resource::<Started>()
        .add_observer(note_start)
        .configure_sets(Last, GumptionSystems::Tick.run_if(resource_exists::<Playing>))
        .sync_to_memory("post", |post: &Post| post.0)
        .sync_to_memory("threat", |threat: &Threat| threat.0)
        .sync_to_memory("health", |health: &Health| health.0);
    let handle = app.world().resource::<AssetServer>().load("sentry.lua");
    app.until("the brain has loaded", |app| app.gumption().brain_from(&handle).is_some());
    let brain = app.gumption().brain_from(&handle).unwrap().clone();
    app.insert_resource(Playing).world_mut().resource_mut::<Gumption>().register("armour", |call| {
        Ok((call.arguments.first().and_then(Value::as_number).ok_or("expected a number")? / 2.0).into())
    });

    let mut entities = Vec::new();
    for line in include_str!("../../../../tests/hosts/inputs.txt").lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let number = |index: usize| words[index].parse::<f64>().expect(line);
        let entity = || entities[number(1) as usize];
        let world = app.world_mut();
        match words[..] {
            ["spawn"] => entities.push(world.spawn(Mind::new(handle.clone())).id()),
            ["remove", _] => assert!(world.despawn(entity())),
            ["set", _, "health", _] => _ = world.entity_mut(entity()).insert(Health(number(3))),
            ["set", _, "threat", _] => _ = world.entity_mut(entity()).insert(Threat(number(3))),
            ["vector", _, "post", ..] => {
                _ = world.entity_mut(entity()).insert(Post([3, 4, 5].map(|at| number(at) as f32)))
            }
            ["column", "threat", ..] => {
                world.insert_batch(entities.clone().into_iter().zip((2..words.len()).map(number).map(Threat)))
            }
            ["shared", key, _] => world.resource_mut::<Gumption>().set_shared(key, number(2)).unwrap(),
            ["config", key, _] => world.resource_mut::<Gumption>().set_config(&brain, key, number(2)).unwrap(),
            ["send", _, name, _] => app.command(entity(), |entity| _ = entity.send_to_agent(name, number(3))),
            ["broadcast", name, _] => world.resource_mut::<Gumption>().broadcast(name, number(2)).unwrap(),
            ["finish", _, outcome] => {
                let ticket = world.resource::<Started>().tickets[&entity()];
                world.resource_mut::<Gumption>().finish(ticket, outcome != "0");
            }
            ["effort"] => {
                let effort = world.resource::<Started>().effort;
                world.resource_mut::<Gumption>().set_shared("effort", effort).unwrap();
            }
            ["tick", _, _] => {
                let dt = Duration::from_secs_f64(number(1));
                world.resource_mut::<bevy_time::Time<bevy_time::Virtual>>().set_max_delta(dt);
                world.insert_resource(TimeUpdateStrategy::ManualDuration(dt));
                (0..number(2) as usize).for_each(|_| app.update());
            }
            _ => panic!("unknown input: {line}"),
        }
    }
    println!("{:016x}", app.gumption().hash());
    assert_eq!(app.gumption().hash(), reference::play().unwrap().hash());
}
