//! Random worlds, held to plain oracles and to each other.

use gumption::Up;
use gumption::grid::{Query, Search};
use gumption::mesh::{Area, Geometry, Link, MeshOptions, NavMesh};

use super::*;

struct Dice(World);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(World::new(seed))
    }

    fn below(&mut self, bound: i32) -> i32 {
        (self.0.random() * f64::from(bound)) as i32
    }

    fn cell(&mut self, side: i32) -> Cell {
        Cell::new(self.below(side), self.below(side))
    }

    fn spot(&mut self, side: i32) -> Vector {
        at(self.below(side), self.below(side))
    }

    fn grid(&mut self, side: i32) -> Grid {
        let (moves, dearest) = ([Moves::Four, Moves::Eight][self.below(2) as usize], 1 + 8 * self.below(2));
        let mut grid = Grid::from_fn(side as u32, side as u32, moves, |_| self.below(4) == 0).unwrap();
        grid.cells().for_each(|cell| _ = grid.set_cost(cell, 1 + self.below(dearest) as u8).unwrap());
        grid
    }
}

fn cell_of(position: Vector) -> Cell {
    Cell::containing([position.x.into(), position.y.into()])
}

fn cost(grid: &Grid, cells: &[Cell]) -> f64 {
    let step = |pair: &[Cell]| {
        assert!(grid.can_step(pair[0], pair[1]), "{pair:?}");
        f64::from((pair[0].x - pair[1].x).abs() + (pair[0].y - pair[1].y).abs()).sqrt() * f64::from(grid.cost(pair[1]))
    };
    cells.windows(2).map(step).sum()
}

#[test]
fn what_is_left_of_a_path_is_the_cheapest_there_is_whatever_has_changed() {
    let (food, walker, seeker, mut search, mut checked) = (food(), walker(), seeker(), Search::new(), 0);
    for seed in 0..30 {
        let (mut dice, side) = (Dice::new(seed), 36);
        let mut world = world_on(dice.grid(side));
        let mut meals: Vec<_> = (0..4).map(|_| place(&mut world, &food, dice.spot(side))).collect();
        let walkers: Vec<_> = (0..3).map(|_| send_off(&mut world, &walker, dice.spot(side), dice.spot(side))).collect();
        let seekers: Vec<_> = (0..3).map(|_| place(&mut world, &seeker, dice.spot(side))).collect();
        for _ in 0..60 {
            for _ in 0..3 {
                match dice.below(20) {
                    0 => meals.push(place(&mut world, &food, dice.spot(side))),
                    1 if meals.len() > 1 => world.remove(meals.remove(0)).unwrap(),
                    2..5 => world.set_cost(dice.cell(side), 1 + dice.below(5) as u8).unwrap(),
                    _ => world.set_wall(dice.cell(side), dice.below(4) == 0).unwrap(),
                }
            }
            run(&mut world, 1);
            let grid = world.grid().unwrap();
            for agent in walkers.iter().chain(&seekers).filter(|agent| world.path(**agent).len() > 1) {
                let goals: Vec<_> = match world.value(*agent, "goal") {
                    Ok(goal) => vec![cell_of(goal.as_vector().unwrap())],
                    Err(_) => meals.iter().map(|meal| cell_of(position(&world, *meal))).collect(),
                };
                let path = world.path(*agent);
                let best = search.find(grid, Query::nearest(path[0], &goals)).unwrap();
                assert!((cost(grid, path) - best.cost()).abs() < 1e-6, "seed {seed}: {path:?} against {best:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 4000, "{checked}");
}

#[test]
fn the_index_finds_what_a_scan_finds() {
    let (mut dice, mut world, food) = (Dice::new(5), World::new(1), food());
    // A third are in one spot, and a third on whole cells, where many are equally near.
    let anywhere = |dice: &mut Dice| match dice.below(3) {
        0 => [3.0, 3.0, 0.0],
        1 => [12, 12, 1].map(|span| dice.below(span) as f32),
        _ => [800, 800, 20].map(|span| (dice.below(span) - span / 2) as f32 / 10.0),
    };
    let spot = |dice: &mut Dice| Some(anywhere(dice)).map(|[x, y, z]| Vector::new(x, y, z)).unwrap();
    let mut all: Vec<_> = (0..1500).map(|_| place(&mut world, &food, spot(&mut dice))).collect();
    let key = food.key::<Vector>("position").unwrap();
    for round in 0..100 {
        for _ in 0..10 {
            let chosen = dice.below(all.len() as i32) as usize;
            match dice.below(3) {
                0 => all.push(place(&mut world, &food, spot(&mut dice))),
                1 => world.remove(all.swap_remove(chosen)).unwrap(),
                _ => world.set(all[chosen], &key, spot(&mut dice)).unwrap(),
            }
        }
        run(&mut world, round % 2);
        if round % 20 == 0 {
            let everywhere: Vec<_> = (0..world.agent_count()).map(|_| spot(&mut dice)).collect();
            world.write_column(&food, &key, &everywhere).unwrap();
        }
        let (around, radius) = (spot(&mut dice), f64::from(dice.below(300)) / 10.0);
        let distance = |agent: &Agent| {
            let other = position(&world, *agent);
            [other.x - around.x, other.y - around.y, other.z - around.z]
                .map(|by| f64::from(by).powi(2))
                .iter()
                .sum::<f64>()
                .sqrt()
        };
        let mut scanned: Vec<_> = all.iter().copied().filter(|agent| distance(agent) <= radius).collect();
        scanned.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.cmp(b)));
        assert_eq!(world.nearby(around, radius, &["food"]).unwrap().collect::<Vec<_>>(), scanned);
        assert_eq!(world.nearest(around, radius, &["food"], None).unwrap(), scanned.first().copied());
        assert_eq!(world.nearest(around, radius, &[], scanned.first().copied()).unwrap(), scanned.get(1).copied());
    }
}

/// Whatever the trees leave out would not have been the answer.
#[test]
fn senses_find_what_a_scan_finds() {
    let guard = brain(
        "name = 'guard', memory = { all = {}, level = 0 }, body = { tags = 'guard', hearing = { level = 'level' },
           sight = { tags = 'guard', range = 9, angle = 1.5, near = 1, every = 0, all = 'all', most = 3 } }",
    );
    let mut dice = Dice::new(3);
    let mut world = world_on(dice.grid(30));
    let guards: Vec<_> = (0..400).map(|_| (dice.spot(30), f64::from(dice.below(60)) / 10.0)).collect();
    let spawn = |&(spot, heading): &(Vector, f64)| {
        let memory = Table::new().with("position", spot).with("heading", heading);
        (world.spawn_with(&guard, &memory).unwrap(), [spot.x, spot.y].map(f64::from), heading)
    };
    let guards: Vec<_> = guards.iter().map(spawn).collect();
    let sounds: Vec<_> = (0..60).map(|_| (dice.spot(30), f64::from(dice.below(120)) / 10.0)).collect();
    sounds.iter().for_each(|(spot, loudness)| world.noise(*spot, *loudness, "").unwrap());
    run(&mut world, 1);
    let grid = world.grid().unwrap();
    for &(agent, from, heading) in &guards {
        let distance = |to: [f64; 2]| ((to[0] - from[0]).powi(2) + (to[1] - from[1]).powi(2)).sqrt();
        let is_seen = |to: [f64; 2]| {
            let ahead = (to[0] - from[0]) * heading.cos() + (to[1] - from[1]) * heading.sin();
            let in_view = distance(to) <= 1.0 || ahead >= distance(to) * 0.75_f64.cos() - 1e-4;
            distance(to) <= 9.0 && in_view && grid.line_of_sight(from, to)
        };
        let mut seen: Vec<_> = guards.iter().filter(|other| other.0 != agent && is_seen(other.1)).collect();
        seen.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        let seen: Table = seen.iter().take(3).map(|other| other.0).collect();
        assert_eq!(world.value(agent, "all").unwrap(), seen.into());
        let levels = sounds.iter().map(|(spot, loudness)| {
            let to = [spot.x, spot.y].map(f64::from);
            1.0 - distance(to) / (loudness * 0.5_f64.powi(grid.walls_between(from, to) as i32))
        });
        assert_eq!(world.value(agent, "level").unwrap(), levels.fold(0.0, f64::max).into());
    }
}

const CROWD: &str = r#"
    local somewhere = "vector.create(random(0, 23), random(0, 23))"
    local function kind(name, fields)
      fields.name = name
      fields.memory = { meal = ai.agent, seen = ai.agent, all = {}, lead = vector.zero, sure = 0, told = 0 }
      return ai.brain(fields)
    end
    return {
      ai.brain { name = "food", body = { tags = "food" } },
      kind("wanderer", {
        body = { speed = 5, turn_rate = 6, tags = "wanderer", hearing = { at = "lead", certainty = "sure", fade = 1 } },
        run = ai.layers {
          { when = "sure > 0", run = ai.sequence { ai.look_at("lead"), ai.move_to("lead"), ai.use_up("sure") } },
          ai.sequence { ai.move_to(somewhere), ai.seek { tags = "food", within = 1 } },
        },
      }),
      kind("diner", {
        every = 0.2,
        body = { speed = 7 },
        run = { claim = "meal", run = ai.sequence { ai.seek { tags = "food", as = "meal" }, ai.wait(0.3), ai.move_to(somewhere) } },
      }),
      kind("napper", {
        body = { speed = 7, sight = { tags = "wanderer", range = 9, as = "seen", at = "lead" } },
        run = ai.selector {
          { start = true, claim = "meal", run = ai.sequence { ai.seek { tags = "food", as = "meal" }, ai.wait(0.5) } },
          ai.utility { { weight = 3, cooldown = 0.4, run = ai.move_to("seen") }, { run = ai.wait(1) } },
        },
      }),
      kind("visitor", {
        body = { speed = 7, tags = "visitor", hearing = { at = "lead" } },
        run = ai.layers { { cooldown = 0.5, run = ai.seek { tags = "visitor" } }, { cooldown = 0.3, run = ai.move_to("lead") }, {} },
      }),
      kind("stalker", {
        body = { speed = 6, sight = { tags = "wanderer", range = 6, angle = 3, as = "seen", all = "all" } },
        on = {
          arrived = function(self) self:noise(5); self.told += #self:nearby(4) end,
          can_move_to = function(_, place) return place.x > 2 end,
        },
        run = ai.selector { { when = "seen ~= nil", run = ai.move_to("seen") }, ai.seek { tags = "wanderer" } },
      }),
    }"#;

/// Those that walk get radii of several sizes, and some that steer join them.
fn crowd_with_radii() -> String {
    let steering = r#"
      kind("bird", { body = { speed = 4, radius = 0.2, tags = "bird" }, run = ai.flock { tags = { "bird", "wanderer" } } }),
      kind("post", { body = { radius = 0.4, tags = "wanderer" } }),
      kind("idler", { body = { speed = 2, radius = 0.45, slowed_by_cost = true } }),
      kind("hunter", {
        body = { speed = 6, radius = 0.7, acceleration = 9, priority = 1, sight = { tags = "wanderer", range = 9, as = "seen" } },
        run = ai.random { ai.move_to("seen", { lead = true }), ai.flee("seen", { distance = 5 }) },
      }),
      kind("pet", {
        body = { speed = 6, sight = { tags = "wanderer", range = 5, as = "seen" } },
        run = ai.selector { ai.follow("seen", { offset = vector.create(-1, 1) }), { timeout = 1, run = ai.wander {} } },
      }),
      kind("stalker","#;
    let sized =
        CROWD.replace("speed = 5,", "speed = 5, radius = 0.3,").replace("speed = 7,", "speed = 7, radius = 0.25,");
    sized.replace(r#"kind("stalker","#, steering)
}

/// The same, with behaviours for ladders, or without.
fn crowd_with_links() -> String {
    let climbs = "links = { ladder = ai.sequence { ai.wait(0.2), ai.look_at('link_end') } },";
    crowd_with_radii()
        .replace("speed = 6,", &format!("speed = 6, {climbs}"))
        .replace("speed = 7,", "speed = 7, links = { ladder = true },")
}

/// Squares of ground with holes between them, and a deck above that only links lead to.
fn mesh(dice: &mut Dice) -> NavMesh {
    let squares = (0..64_u8)
        .filter(|at| at % 8 == 1 || dice.below(6) > 0)
        .map(|at| (f32::from(at % 8) * 3.0, f32::from(at / 8) * 3.0, 3.0, 0.0));
    let corners = |(x, y, side, z): (f32, f32, f32, f32)| {
        [[x, y, z], [x + side, y, z], [x + side, y + side, z], [x, y + side, z]]
    };
    let vertices = Vec::from_iter(squares.chain([(6.0, 6.0, 12.0, 3.0)]).flat_map(corners));
    let (count, mut level) = (vertices.len() as u32, Geometry::new(vertices).unwrap());
    (0..count).step_by(4).for_each(|first| level.add_face(&[0, 1, 2, 3].map(|at| first + at), "").unwrap());
    let mut options = MeshOptions::default();
    (options.up, options.radius) = (Up::Z, 0.3);
    for row in 0..4_u8 {
        let (mut area, y) = (Area::new(row.to_string()), f32::from(row) * 6.0 + 1.0);
        area.bounds = Some([[0.0, y, 0.0], [14.0, y + 1.0, 4.0]]);
        options.areas.push(area);
        let mut link = Link::new([4.5, y + 3.0, 0.0], [7.0, 7.0 + f32::from(row) * 3.0, 3.0]);
        link.name = ["ladder", ""][usize::from(row % 2)].into();
        link.is_one_way = row == 1;
        options.links.push(link);
    }
    NavMesh::bake(&level, &options).unwrap()
}

/// The hash after each tick of a crowd under tight budgets, with `between` called before each.
fn history(seed: u64, brains: &[Brain], mesh: Option<&NavMesh>, mut between: impl FnMut(&mut World)) -> Vec<u64> {
    let (mut dice, side) = (Dice::new(seed), 24);
    let mut world = world_on(dice.grid(side));
    mesh.inspect(|mesh| world.set_mesh((*mesh).clone()));
    let spot = |dice: &mut Dice| Vector { z: mesh.map_or(0.0, |_| 3.0 * dice.below(2) as f32), ..dice.spot(side) };
    let mut limits = world.limits().clone();
    (limits.path_work_per_tick, limits.sense_work_per_tick) = ([150, 600, 50_000][seed as usize % 3], 40);
    limits.pick_work_per_tick = limits.path_work_per_tick * 2;
    world.set_limits(limits);
    let mut all: Vec<_> =
        (0..48).map(|index| place(&mut world, &brains[index % brains.len()], spot(&mut dice))).collect();
    let mut tick = || {
        let chosen = dice.below(48) as usize;
        match dice.below(16) {
            0 => world.remove(std::mem::replace(&mut all[chosen], Agent::from_bits(u64::MAX).unwrap())).unwrap_or(()),
            1 | 2 => all[chosen] = place(&mut world, &brains[chosen % brains.len()], spot(&mut dice)),
            3 => world.set_value(all[chosen], "position", spot(&mut dice)).unwrap_or(()),
            4 => world.noise(dice.spot(side), 9.0, "").unwrap(),
            5 => world.set_brain(all[chosen], &brains[dice.below(brains.len() as i32) as usize]).unwrap_or(()),
            6 if seed % 4 == 3 => world.set_game_movement(dice.below(2) == 0),
            // An edit ends every wait, so half of the worlds have few.
            7.. if seed % 2 == 1 => {}
            _ if mesh.is_some() => world
                .set_area(&dice.below(4).to_string(), Some(dice.below(4) > 0), Some(1 + dice.below(2) as u8))
                .unwrap(),
            _ => world.set_wall(dice.cell(side), dice.below(4) == 0).unwrap(),
        }
        between(&mut world);
        run(&mut world, 1);
        let tickets: Vec<_> = world.drain_commands().filter_map(|command| command.ticket).collect();
        for ticket in tickets.into_iter().step_by(2) {
            world.finish(ticket, true);
        }
        world.hash()
    };
    (0..100).map(|_| tick()).collect()
}

#[test]
fn sleep_threads_saves_snapshots_reloads_and_queries_change_nothing() {
    changes_nothing(CROWD, None);
}

#[test]
fn nor_do_they_for_bodies_with_a_radius() {
    changes_nothing(&crowd_with_radii(), None);
}

#[test]
fn nor_do_they_on_a_mesh() {
    changes_nothing(&crowd_with_links(), Some(&mesh(&mut Dice::new(1))));
}

#[test]
fn nor_do_they_for_picks_slots_job_boards_and_orders() {
    let source = include_str!("../../samples/tactics.lua");
    changes_nothing(source, None);
    changes_nothing(source, Some(&mesh(&mut Dice::new(1))));
}

#[test]
fn a_world_with_y_up_does_what_one_with_z_up_does() {
    let positions = |up: Up| {
        let source = match up {
            Up::Y => {
                crowd_with_radii().replace("random(0, 23), ", "random(0, 23), 0, ").replace("(-1, 1)", "(-1, 0, 1)")
            }
            Up::Z => crowd_with_radii(),
        };
        let brains = Scripts::new(MemorySource::new().with("crowd.lua", source)).brains("crowd.lua").unwrap();
        let (mut dice, swapped) = (Dice::new(2), |Vector { x, y, z }| up.swap([x, y, z]));
        let mut world = world_on(dice.grid(24));
        world.set_up(up).unwrap();
        let spawn = |brain| {
            let [x, y, z] = swapped(dice.spot(24));
            place(&mut world, brain, Vector::new(x, y, z))
        };
        let all = Vec::from_iter(brains.iter().cycle().take(44).map(spawn));
        run(&mut world, 100);
        Vec::from_iter(all.iter().map(|agent| swapped(position(&world, *agent))))
    };
    assert_eq!(positions(Up::Y), positions(Up::Z));
}

#[test]
fn bodies_that_are_apart_stay_apart_and_out_of_walls_on_any_threads() {
    let kinds = [0.2_f32, 0.35, 0.5].map(|radius| {
        let body = format!("speed = {}, radius = {radius}, priority = {}", 1.5 / radius, u8::from(radius > 0.4));
        (brain(&format!("name = 'r{}', body = {{ {body} }}, run = ai.wander {{ radius = 9 }}", radius * 100.0)), radius)
    });
    let last_hash = |threads| {
        let mut dice = Dice::new(8);
        let mut world = world_on(dice.grid(40));
        world.set_threads(threads).unwrap();
        let grid = world.grid().unwrap().clone();
        let open = grid.cells().filter(|cell| !grid.is_wall(*cell)).step_by(2).zip(kinds.iter().cycle());
        let all: Vec<_> =
            open.map(|(cell, (kind, radius))| (place(&mut world, kind, at(cell.x, cell.y)), *radius)).collect();
        for _ in 0..40 {
            world.tick([0.01, 0.05, 0.3][dice.below(3) as usize]).unwrap();
            let discs: Vec<_> = all.iter().map(|(agent, radius)| (position(&world, *agent), radius - 0.004)).collect();
            for (index, (centre, radius)) in discs.iter().enumerate() {
                let overlaps =
                    |(other, theirs): &(Vector, f32)| (other.x - centre.x).hypot(other.y - centre.y) < radius + theirs;
                assert!(!discs[..index].iter().any(overlaps), "{centre:?}");
                let edge = |turn: f32| Vector::new(centre.x + radius * turn.cos(), centre.y + radius * turn.sin(), 0.0);
                assert!((0..12_u8).all(|turn| !grid.is_wall(cell_of(edge(f32::from(turn) * 0.524)))), "{centre:?}");
            }
        }
        world.hash()
    };
    assert_eq!(last_hash(1), last_hash(3));
}

fn changes_nothing(source: &str, mesh: Option<&NavMesh>) {
    let brains = Scripts::new(MemorySource::new().with("crowd.lua", source)).brains("crowd.lua").unwrap();
    for seed in 0..4 {
        let plain = history(seed, &brains, mesh, |_| ());
        let agrees = |what: &str, between: &mut dyn FnMut(&mut World)| {
            let other = history(seed, &brains, mesh, between);
            assert_eq!(plain.iter().zip(&other).position(|(a, b)| a != b), None, "{what} with seed {seed}");
        };
        let once = |change: fn(&mut World)| {
            move |world: &mut World| {
                if world.ticks() == 0 {
                    change(world)
                }
            }
        };
        agrees("no sleep", &mut once(|world| world.set_sleeping(false)));
        agrees("threads", &mut once(|world| world.set_threads(3).unwrap()));
        agrees("saves", &mut |world| {
            // Each load of a mesh bakes it again for the wide bodies.
            if mesh.is_none() || world.ticks() % 5 == 0 {
                world.load(&world.save(), Tickets::Keep).unwrap();
            }
        });
        agrees("snapshots", &mut |world| drop(world.restore(&world.snapshot(), Tickets::Keep).unwrap()));
        agrees("reloads", &mut |world| drop(world.reload_all(&brains).unwrap()));
        agrees("watching", &mut |world| {
            world.agents().collect::<Vec<_>>().into_iter().take(9).for_each(|agent| world.watch(agent, true).unwrap())
        });
        agrees("queries", &mut |world| drop(world.nearby(at(0, 0), 9.0, &[]).unwrap()));
    }
}
