//! Memory and components.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::game::*;

#[derive(Component, Clone, Debug, PartialEq)]
struct Health(f32);

#[derive(Component, Clone, Debug, PartialEq)]
struct Target(Option<Entity>);

fn counter() -> (Arc<AtomicUsize>, Arc<AtomicUsize>) {
    let count = Arc::<AtomicUsize>::default();
    (count.clone(), count)
}

#[test]
fn only_changed_components_are_written() {
    let (mut app, (reads, counted)) = (game(), counter());
    app.sync_to_memory("health", move |health: &Health| {
        counted.fetch_add(1, Relaxed);
        health.0
    });
    let entity = app.spawn(Health(20.0));
    app.update();
    let brain = app.brain("mortal", "memory = { health = 100 }, run = { when = 'health < 50', run = ai.act('flee') }");
    app.world_mut().entity_mut(entity).insert(Mind::new(brain));
    assert_eq!(app.step(), ["start flee"]);
    (0..3).for_each(|_| app.update());
    assert_eq!(reads.load(Relaxed), 1);
    app.world_mut().get_mut::<Health>(entity).unwrap().0 = 80.0;
    assert_eq!((app.step(), reads.load(Relaxed)), (vec!["cancel flee".into()], 2));
}

#[test]
fn a_key_syncs_both_ways_and_changes_its_component_only_when_it_differs() {
    let (mut app, (changes, counted)) = (game(), counter());
    app.sync_to_memory("health", |health: &Health| health.0)
        .sync_from_memory("health", |health: &mut Health, value| health.0 = value)
        .add_systems(Update, move |changed: Query<(), Changed<Health>>| {
            _ = counted.fetch_add(changed.iter().count(), Relaxed)
        });
    let brain = app.brain("mortal", "memory = { health = 100 }, on = { hit = function(self, n) self.health -= n end }");
    let entity = app.spawn((Mind::new(brain), Health(50.0)));
    (0..3).for_each(|_| app.update());
    app.command(entity, |entity| _ = entity.send_to_agent("hit", 8));
    (0..3).for_each(|_| app.update());
    assert_eq!((app.world().get(entity), changes.load(Relaxed)), (Some(&Health(42.0)), 2));
}

#[test]
fn an_entity_becomes_a_handle_even_if_it_is_an_agent_only_later() {
    let mut app = game();
    app.sync_to_memory("target", |target: &Target| target.0);
    let (brain, prey) = (app.brain("hunter", "memory = { target = ai.agent }"), app.spawn(()));
    let hunter = app.spawn((Mind::new(brain.clone()), Target(Some(prey))));
    app.update();
    assert_eq!(app.value(hunter, "target"), Value::Nil);
    app.world_mut().entity_mut(prey).insert(Mind::new(brain));
    app.sync_from_memory("target", |target: &mut Target, entity| target.0 = entity).update();
    assert_eq!(app.value(hunter, "target"), app.gumption().agent(prey).unwrap().into());
    assert_eq!(app.world().get(hunter), Some(&Target(Some(prey))));
    app.world_mut().despawn(prey);
    app.update();
    assert_eq!(app.world().get(hunter), Some(&Target(None)));
}

#[test]
fn a_new_brain_gets_the_keys_that_the_old_one_lacked() {
    let mut app = game();
    app.sync_to_memory("vigour", |health: &Health| health.0);
    let (stone, troll) = (app.brain("stone", ""), app.brain("troll", "memory = { vigour = 0 }"));
    let entity = app.spawn((Mind::new(stone), Health(7.0)));
    app.update();
    app.world_mut().entity_mut(entity).insert(Mind::new(troll));
    (0..2).for_each(|_| app.update());
    assert_eq!((app.value(entity, "vigour"), log::with("vigour")), (7.into(), vec![]));
}

#[test]
fn a_misspelt_key_and_a_wrong_type_are_logged_once() {
    let mut app = game();
    app.sync_to_memory("stamnia", |health: &Health| health.0).sync_to_memory("is_tall", |health: &Health| health.0);
    let brain = app.brain("runner", "memory = { stamina = 0, is_tall = false }");
    for _ in 0..2 {
        app.spawn((Mind::new(brain.clone()), Health(1.0)));
        app.update();
    }
    assert!(matches!(&log::with("stamnia")[..], [line] if line.contains("`stamina`")));
    assert!(matches!(&log::with("is_tall")[..], [line] if line.contains("Health") && line.contains("boolean")));
}
