//! Bodies and senses through the Rust API. Their everyday behaviour is tested from Lua.

mod allocation;
mod budgets;
mod properties;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gumption::grid::{Cell, Grid, Moves};
use gumption::{Agent, Brain, MemorySource, Scripts, Table, Tickets, Value, Vector, World};

const DT: f64 = 1.0 / 16.0;

fn brain(fields: &str) -> Brain {
    let text = format!("return ai.brain {{ {fields} }}");
    Scripts::new(MemorySource::new()).brain_from_text("brain.lua", &text).unwrap()
}

fn food() -> Brain {
    brain("name = 'food', body = { tags = 'food' }")
}

fn walker() -> Brain {
    brain(
        "name = 'walker', body = { speed = 4 }, memory = { goal = vector.zero },
         run = ai.sequence { ai.move_to('goal'), ai.wait() }",
    )
}

fn seeker() -> Brain {
    brain(
        "name = 'seeker', body = { speed = 4 }, memory = { meal = ai.agent },
         run = ai.sequence { ai.seek { tags = 'food', as = 'meal' }, ai.wait() }",
    )
}

fn watcher() -> Brain {
    brain(
        "name = 'watcher', memory = { seen = ai.agent, sure = 0, heard = 0 },
         body = { sight = { tags = 'food', range = 9, angle = 2, every = 0, as = 'seen', certainty = 'sure' },
                  hearing = { certainty = 'heard' } }",
    )
}

fn at(x: i32, y: i32) -> Vector {
    Vector::new(x as f32, y as f32, 0.0)
}

fn world_on(grid: Grid) -> World {
    let mut world = World::new(1);
    world.set_grid(grid);
    world
}

fn place(world: &mut World, brain: &Brain, position: Vector) -> Agent {
    world.spawn_with(brain, &Table::new().with("position", position)).unwrap()
}

fn send_off(world: &mut World, brain: &Brain, from: Vector, to: Vector) -> Agent {
    world.spawn_with(brain, &Table::new().with("position", from).with("goal", to)).unwrap()
}

fn position(world: &World, agent: Agent) -> Vector {
    world.value(agent, "position").unwrap().as_vector().unwrap()
}

fn run(world: &mut World, ticks: usize) {
    (0..ticks).for_each(|_| world.tick(DT).unwrap());
    assert_eq!(world.drain_errors().next(), None);
}

#[test]
fn a_brain_sleeps_while_its_body_walks() {
    let mut world = world_on(Grid::new(64, 64, Moves::Eight).unwrap());
    place(&mut world, &food(), at(63, 63));
    let agents = [send_off(&mut world, &walker(), at(0, 0), at(63, 63)), place(&mut world, &seeker(), at(0, 0))];
    run(&mut world, 4);
    world.start_profile(|| 0.0);
    run(&mut world, 300);
    assert_eq!(world.finish_profile().iter().map(|profile| profile.walks).collect::<Vec<_>>(), [0, 0, 0]);
    assert!(agents.iter().all(|agent| position(&world, *agent).x > 50.0));
}

#[test]
fn changes_that_cannot_matter_cause_no_search() {
    let (mut world, food) = (world_on(Grid::new(64, 64, Moves::Four).unwrap()), food());
    world.set_wall(Cell::new(40, 40), true).unwrap();
    place(&mut world, &food, at(9, 9));
    let agents = [send_off(&mut world, &walker(), at(0, 0), at(9, 9)), place(&mut world, &seeker(), at(0, 0))];
    run(&mut world, 1);
    // A new path would be a new allocation, made while the old one still stood.
    let paths = |world: &World| agents.map(|agent| world.path(agent).as_ptr());
    let before = paths(&world);
    world.set_wall(Cell::new(40, 40), false).unwrap();
    world.set_wall(Cell::new(12, 12), true).unwrap();
    place(&mut world, &food, at(30, 0));
    world.tick(0.0).unwrap();
    assert_eq!(paths(&world), before);
    place(&mut world, &food, at(3, 3));
    world.tick(0.0).unwrap();
    assert!(paths(&world)[0] == before[0] && paths(&world)[1] != before[1]);
}

#[test]
fn the_game_can_answer_for_line_of_sight() {
    let mut world = world_on(Grid::from_text(".#...", Moves::Eight).unwrap());
    let guard = place(&mut world, &watcher(), at(0, 0));
    let food = food();
    let (_near, far) = (place(&mut world, &food, at(2, 0)), place(&mut world, &food, at(4, 0)));
    let asked = Arc::new(AtomicUsize::new(0));
    let count = asked.clone();
    world.set_line_of_sight(move |line| {
        count.fetch_add(1, Ordering::Relaxed);
        assert_eq!((line.observer, line.from), (Some(guard), at(0, 0)));
        line.target == Some(far)
    });
    world.noise(at(4, 0), 7.0, "").unwrap();
    run(&mut world, 1);
    assert_eq!((world.value(guard, "seen").unwrap(), world.value(guard, "heard").unwrap()), (far.into(), 0.0.into()));
    assert_eq!(asked.load(Ordering::Relaxed), 3);

    let mut forgetful = World::new(1);
    world.brains().for_each(|brain| forgetful.add_brain(brain).unwrap());
    forgetful.load(&world.save(), Tickets::Keep).unwrap();
    forgetful.tick(DT).unwrap();
    assert!(forgetful.drain_errors().next().unwrap().to_string().contains("set_line_of_sight"));

    world.clear_line_of_sight();
    run(&mut world, 1);
    assert_eq!(world.value(guard, "seen").unwrap(), Value::Nil);
}

#[test]
fn a_viewer_can_read_cones_and_recent_sounds() {
    let mut world = World::new(1);
    let (guard, meal) = (place(&mut world, &watcher(), at(0, 0)), place(&mut world, &food(), at(2, 1)));
    world.noise(at(1, 1), 3.0, "knock").unwrap();
    run(&mut world, 16);
    let cone = world.cones(guard).next().unwrap();
    assert_eq!((cone.range, cone.angle, cone.seen, cone.remembered), (9.0, 2.0, Some(meal), Some(at(2, 1))));
    assert_eq!(world.sounds().map(|sound| (sound.name, sound.loudness)).collect::<Vec<_>>(), [("knock".into(), 3.0)]);
    run(&mut world, 1);
    assert_eq!((world.sounds().count(), world.cones(meal).count()), (0, 0));
}

#[test]
fn a_reload_keeps_a_walk_or_ends_it_with_its_leaf() {
    let mut world = world_on(Grid::new(64, 1, Moves::Four).unwrap());
    let agent = send_off(&mut world, &walker(), at(0, 0), at(63, 0));
    run(&mut world, 4);
    let fields = "name = 'walker', memory = { aaa = vector.zero, goal = vector.zero }";
    let faster = format!("{fields}, body = {{ speed = 8 }}, run = ai.sequence {{ ai.move_to('goal'), ai.wait(1) }}");
    world.reload(&brain(&faster)).unwrap();
    run(&mut world, 4);
    assert_eq!(position(&world, agent), at(3, 0));
    world.reload(&brain(&format!("{fields}, body = {{ tags = 'statue' }}"))).unwrap();
    run(&mut world, 4);
    assert_eq!((position(&world, agent), world.path(agent)), (at(3, 0), &[][..]));
    assert_eq!(world.bodies_at(Cell::new(3, 0), &["statue"]).collect::<Vec<_>>(), [agent]);
}

#[test]
fn a_level_file_is_found_beside_its_script_and_offers_its_objects() {
    let level = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
        <layer name="Walls" width="3" height="2"><data encoding="csv">0,1,0,0,0,0</data></layer>
        <objectgroup name="Things"><object id="7" name="pear" type="food" x="32" y="16" width="16" height="16">
          <properties><property name="ripe" type="bool" value="true"/></properties>
        </object></objectgroup></map>"#;
    let scene = |layer: &str| {
        format!(
            "local grid = ai.grid {{ file = '../levels/yard.tmx', layer = '{layer}', moves = 4 }}
             return ai.scene {{ name = 'yard', grid = grid, report = function() return grid.spawns[1] end }}"
        )
    };
    let source = MemorySource::new().with("levels/yard.tmx", level).with("scenes/good.lua", scene("Walls"));
    let scripts = Scripts::new(source.with("scenes/bad.lua", scene("Wals")));
    let (scene, mut world) = (scripts.scene("scenes/good.lua").unwrap(), World::new(1));
    scene.start(&mut world).unwrap();
    assert_eq!(world.grid(), Some(&Grid::from_text(".#.\n...", Moves::Four).unwrap()));
    let spawn = scene.report(&mut world).as_table().cloned().unwrap();
    let wanted = ["food".into(), at(2, 1).into(), Table::new().with("ripe", true).into()];
    assert_eq!(["class", "cell", "properties"].map(|field| spawn.get(field).cloned().unwrap()), wanted);
    assert!(scripts.files().contains(&"levels/yard.tmx".to_owned()));

    let error = scripts.scene("scenes/bad.lua").unwrap_err().to_string();
    assert!(["levels/yard.tmx", "\"Walls\"", "scenes/bad.lua:1"].iter().all(|part| error.contains(part)), "{error}");
}
