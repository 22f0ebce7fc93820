//! Actions as components.

use crate::game::*;

#[derive(Component, Debug, PartialEq)]
pub struct Walk(pub f32);

pub fn walking_game() -> App {
    let mut app = game();
    app.add_action("walk", |arguments| Ok(Walk(arguments.get("far")?)));
    app
}

fn walker(app: &mut App, run: &str) -> Entity {
    let fields = format!(
        "memory = {{ scared = false, outcome = '' }},
         run = ai.sequence {{ ai.optional {{ run = {run}, on_exit = function(self, why) self.outcome = why end }}, ai.wait() }}"
    );
    let brain = app.brain("walker", &fields);
    let entity = app.spawn(Mind::new(brain));
    app.step();
    entity
}

#[test]
fn finishing_removes_the_component_and_gives_the_outcome() {
    for (succeeded, outcome) in [(true, "success"), (false, "failure")] {
        let mut app = walking_game();
        let entity = walker(&mut app, "ai.act('walk', { far = 3 })");
        assert_eq!(app.world().get(entity), Some(&Walk(3.0)));
        app.command(entity, |entity| _ = entity.finish_action::<Walk>(succeeded));
        app.update();
        assert_eq!((app.world().get::<Walk>(entity), app.value(entity, "outcome")), (None, outcome.into()));
    }
}

#[test]
fn an_action_replaces_the_one_that_it_interrupts() {
    let mut app = walking_game();
    let run = "ai.layers { { when = 'scared', run = ai.act('walk', { far = 9 }) }, ai.act('walk', { far = 3 }) }";
    let entity = walker(&mut app, run);
    let agent = app.gumption().agent(entity).unwrap();
    app.world_mut().resource_mut::<Gumption>().set_value(agent, "scared", true).unwrap();
    assert_eq!(app.step(), ["cancel walk", "start walk"]);
    assert_eq!((app.step().len(), app.world().get(entity)), (0, Some(&Walk(9.0))));
    app.world_mut().entity_mut(entity).remove::<Mind>();
    assert_eq!((app.step().len(), app.world().get::<Walk>(entity)), (2, None));
}

#[test]
fn removing_the_component_fails_the_action_but_a_despawn_cancels_it() {
    let mut app = walking_game();
    let [stopped, despawned] = [(); 2].map(|()| walker(&mut app, "ai.act('walk', { far = 3 })"));
    app.world_mut().entity_mut(stopped).remove::<Walk>();
    app.world_mut().despawn(despawned);
    assert_eq!(app.step(), ["cancel walk", "gone"]);
    assert_eq!(app.value(stopped, "outcome"), "failure".into());
}

#[test]
fn of_two_at_once_the_earlier_fails() {
    let mut app = walking_game();
    let entity = walker(&mut app, "ai.parallel { ai.act('walk', { far = 1 }), ai.act('walk', { far = 2 }) }");
    assert_eq!(app.world().get(entity), Some(&Walk(2.0)));
    app.update();
    assert_eq!((app.world().get::<Walk>(entity), app.value(entity, "outcome")), (None, "failure".into()));
}

#[test]
fn a_wrong_argument_fails_the_action_and_is_logged() {
    let mut app = walking_game();
    let entity = walker(&mut app, "ai.act('walk', { far = 'yonder' })");
    app.update();
    assert_eq!(app.value(entity, "outcome"), "failure".into());
    assert!(log::with("yonder")[0].contains("cannot start `walk`: the argument `far` must be a number"));
}

#[test]
fn the_game_moves_a_body() {
    #[derive(Component)]
    struct Position([f32; 2]);
    #[derive(Component)]
    struct MoveTo([f32; 2]);

    let mut app = game();
    let leap = |mut movers: Query<(Entity, &MoveTo, &mut Position)>, mut commands: Commands| {
        for (entity, goal, mut position) in &mut movers {
            position.0 = goal.0;
            commands.entity(entity).finish_action::<MoveTo>(true);
        }
    };
    app.sync_to_memory("position", |position: &Position| position.0)
        .add_action("move_to", |arguments| Ok(MoveTo(arguments.get("position")?)))
        .add_systems(FixedUpdate, leap.after(GumptionSystems::Deliver));
    let fields = "body = { speed = 1 }, memory = { goal = vector.create(3, 4, 0) },
        run = ai.sequence { ai.move_to('goal'), ai.act('rest') }";
    let brain = app.brain("frog", fields);
    let entity = app.spawn((Mind::new(brain), Position([0.0; 2])));
    assert_eq!([app.step(), app.step()], [["start move_to"], ["start rest"]]);
    assert_eq!(app.value(entity, "position"), app.value(entity, "goal"));
}
