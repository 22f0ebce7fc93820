//! The inspector, served from a Bevy game.

use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use gumption_inspector::{Inspector, Options};
use tracing::{error, info};

use crate::plugin::{GumptionSystems, schedule_of};
use crate::resource::Gumption;

/// Serves the inspector and logs its address. Add it after [`GumptionPlugin`](crate::GumptionPlugin).
///
/// If the server cannot start, that is logged and the game runs without it.
#[derive(Clone, Debug, Default)]
pub struct GumptionInspectorPlugin {
    options: Options,
}

impl GumptionInspectorPlugin {
    /// With these settings. To save tuned values, give [`Options::project`] the assets folder.
    pub fn new(options: Options) -> Self {
        Self { options }
    }
}

/// The running inspector.
#[derive(Resource, Debug)]
pub struct GumptionInspector {
    /// A resource must be `Sync`.
    inspector: Mutex<Inspector>,
    url: String,
    is_paused: bool,
    speed: f64,
}

impl GumptionInspector {
    /// The page's address, with the token that it needs.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether the page holds the agents still. The rest of the game runs on unless it looks at this.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The speed that is set on the page, where 1 is real time. The game may pass it on to `Time<Virtual>`.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Stops the server and removes this resource. The agents go on from the present, even if the page showed the past.
    pub fn stop(world: &mut World) {
        if let Some(served) = world.remove_resource::<Self>() {
            let inspector = served.inspector.into_inner().unwrap_or_else(PoisonError::into_inner);
            inspector.stop(&mut world.resource_mut::<Gumption>());
        }
    }
}

impl Plugin for GumptionInspectorPlugin {
    fn build(&self, app: &mut App) {
        use GumptionSystems::{Tick, ToMemory};

        let schedule = schedule_of(app);
        let inspector = match Inspector::start(self.options.clone()) {
            Ok(inspector) => inspector,
            Err(error) => return error!("{error}"),
        };
        let url = inspector.url().to_owned();
        info!("the inspector is at {url}");
        let is_playing = |inspector: Option<Res<GumptionInspector>>| inspector.is_none_or(|one| !one.is_paused);
        app.insert_resource(GumptionInspector { inspector: Mutex::new(inspector), url, is_paused: false, speed: 1.0 })
            .configure_sets(schedule, (ToMemory, Tick).run_if(is_playing))
            .add_systems(schedule, attend.before(ToMemory).run_if(resource_exists::<GumptionInspector>));
    }
}

fn attend(served: ResMut<GumptionInspector>, mut gumption: ResMut<Gumption>) {
    let served = served.into_inner();
    let inspector = served.inspector.get_mut().unwrap_or_else(PoisonError::into_inner);
    if let Some(outcome) = gumption.library.last_reload.take() {
        inspector.show_reload(outcome.as_ref().map(|changes| changes as &dyn Display));
    }
    served.is_paused = !inspector.update(&mut gumption.world);
    served.speed = inspector.speed();
}
