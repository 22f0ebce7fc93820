//! The plugin and its system sets.

use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Plugin, PreUpdate};
use bevy_asset::{AssetServer, AssetTrackingSystems};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;
use gumption::Limits;
use tracing::error;

use crate::events::{AgentCommand, ScriptFailed};
use crate::resource::Gumption;
use crate::workers::ComputeWorkers;
use crate::{agent_id, deliver, loader, mind};

/// Runs brains. Add it after Bevy's `AssetPlugin`, or it panics; it also needs the `TimePlugin`.
#[derive(Clone, Debug)]
pub struct GumptionPlugin {
    seed: u64,
    schedule: InternedScheduleLabel,
    limits: Limits,
}

impl Default for GumptionPlugin {
    fn default() -> Self {
        Self { seed: 0, schedule: FixedUpdate.intern(), limits: Limits::default() }
    }
}

impl GumptionPlugin {
    /// Seeds every agent's random stream. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Ticks once each time that this schedule runs, by its `Time`. The default is `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Bounds scripts and searches, while they load and while they run. The default is `Limits::default()`.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// The steps of a tick, which run in this order in the plugin's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GumptionSystems {
    /// Components are written to memory. Sense before this.
    ToMemory,
    /// The agents think, and those that scripts spawned get entities. A run condition on it pauses them.
    Tick,
    /// Memory is written to components.
    FromMemory,
    /// Commands, logs and errors are delivered. Act after this.
    Deliver,
}

#[derive(Resource)]
struct TickSchedule(InternedScheduleLabel);

pub(crate) fn schedule_of(app: &App) -> InternedScheduleLabel {
    app.world().get_resource::<TickSchedule>().expect("add `GumptionPlugin` first").0
}

impl Plugin for GumptionPlugin {
    fn build(&self, app: &mut App) {
        use GumptionSystems::{Deliver, FromMemory, Tick, ToMemory};

        assert!(app.world().contains_resource::<AssetServer>(), "add `AssetPlugin` before `GumptionPlugin`");
        let mut world = gumption::World::new(self.seed);
        world.set_limits(self.limits.clone());
        world.set_workers(Arc::new(ComputeWorkers));
        loader::install(app, self.limits.clone());
        app.insert_resource(Gumption::new(world))
            .insert_resource(TickSchedule(self.schedule))
            .add_message::<AgentCommand>()
            .add_message::<ScriptFailed>()
            .add_systems(PreUpdate, mind::take_assets.after(AssetTrackingSystems))
            .configure_sets(self.schedule, (ToMemory, Tick, FromMemory, Deliver).chain())
            .add_systems(self.schedule, (tick, agent_id::track_agents).chain().in_set(Tick))
            .add_systems(self.schedule, (deliver::report, deliver::deliver).chain().in_set(Deliver));
    }
}

fn tick(mut gumption: ResMut<Gumption>, time: Res<Time>) {
    if let Err(error) = gumption.tick(time.delta_secs_f64()) {
        error!("cannot tick: {error}");
    }
}
