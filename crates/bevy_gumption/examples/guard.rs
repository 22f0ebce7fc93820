//! A guard patrols past a trap until it is hurt enough to go home. No window opens.
//!
//! Run it with `cargo run -p bevy_gumption --example guard`, and edit `assets/brains` while it runs.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_app::{ScheduleRunnerPlugin, TaskPoolPlugin};
use bevy_asset::AssetLoadFailedEvent;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_gumption::gumption::Vector;
use bevy_gumption::prelude::*;
use bevy_time::{Time, TimePlugin};

/// Metres along the wall.
#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Health(f32);

#[derive(Component)]
struct Walk {
    to: f32,
}

const SPEED: f32 = 8.0;
const TRAP: std::ops::Range<f32> = 3.0..5.0;
const DAMAGE_A_SECOND: f32 = 100.0;

fn main() -> AppExit {
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_millis(16));
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), frames))
        .add_plugins(GumptionPlugin::default())
        .sync_to_memory("health", |health: &Health| health.0)
        .add_action("walk", |arguments| Ok(Walk { to: arguments.get::<Vector>("to")?.x }))
        .add_observer(narrate)
        .add_systems(Startup, spawn_guard)
        .add_systems(FixedUpdate, (spring_trap.before(GumptionSystems::ToMemory), walk.after(GumptionSystems::Deliver)))
        .add_systems(Update, give_up)
        .run()
}

fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
    let mind = Mind::new(assets.load("brains/guard.lua")).with("gate", Vector::new(8.0, 0.0, 0.0));
    commands.spawn((mind, Position(0.0), Health(100.0)));
}

fn spring_trap(mut guards: Query<(&Position, &mut Health)>, time: Res<Time>) {
    for (_, mut health) in guards.iter_mut().filter(|(position, _)| TRAP.contains(&position.0)) {
        health.0 -= DAMAGE_A_SECOND * time.delta_secs();
    }
}

fn walk(mut walkers: Query<(Entity, &Walk, &mut Position)>, time: Res<Time>, mut commands: Commands) {
    let step = SPEED * time.delta_secs();
    for (entity, walk, mut position) in &mut walkers {
        let left = walk.to - position.0;
        position.0 += left.clamp(-step, step);
        if left.abs() <= step {
            commands.entity(entity).finish_action::<Walk>(true);
        }
    }
}

fn narrate(
    command: On<AgentCommand>,
    guards: Query<&Health>,
    gumption: Res<Gumption>,
    mut exit: MessageWriter<AppExit>,
) {
    let health = guards.get(command.entity).map_or(0.0, |health| health.0);
    println!(
        "{:4.1} s, health {health:3.0}: {} {} {}",
        gumption.time(),
        command.kind.as_str(),
        command.name,
        command.args
    );
    if *command.name == *"safe" {
        exit.write(AppExit::Success);
    }
}

/// A game with Bevy's `LogPlugin` is shown load errors without this.
fn give_up(
    mut failures: MessageReader<AssetLoadFailedEvent<BrainAsset>>,
    time: Res<Time>,
    mut exit: MessageWriter<AppExit>,
) {
    failures.read().for_each(|failure| eprintln!("{}", failure.error));
    if time.elapsed_secs() > 30.0 {
        eprintln!("the guard never got home");
        exit.write(AppExit::error());
    }
}
