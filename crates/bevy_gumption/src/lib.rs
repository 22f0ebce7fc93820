//! Gumption's game AI as a Bevy plugin.
//!
//! Add [`GumptionPlugin`], and give an entity a [`Mind`] with a [`BrainAsset`]. [`GumptionAppExt`] ties memory and
//! actions to components, [`AgentCommand`] carries all that agents ask of the game, and the [`Gumption`] resource is
//! the [`gumption::World`] itself.
//!
//! ```
//! use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*, bevy_gumption::prelude::*};
//!
//! #[derive(Component)]
//! struct Health(f32);
//!
//! App::new()
//!     .add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, AssetPlugin::default()))
//!     .add_plugins(GumptionPlugin::default())
//!     .sync_to_memory("health", |health: &Health| health.0)
//!     .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
//!         commands.spawn((Mind::new(assets.load("brains/guard.lua")), Health(100.0)));
//!     })
//!     .run();
//! ```

mod action;
mod agent_id;
mod app;
mod asset;
mod deliver;
mod events;
#[cfg(feature = "inspector")]
mod inspector;
mod library;
mod links;
mod loader;
mod mind;
mod plugin;
mod resource;
mod save;
mod sync;
mod tracker;
mod value;
mod workers;

pub use action::Arguments;
pub use agent_id::AgentId;
pub use app::{GumptionAppExt, GumptionCommandsExt};
pub use asset::BrainAsset;
pub use events::{AgentAdded, AgentCommand, AgentRemoved, ScriptFailed};
pub use gumption;
#[cfg(feature = "inspector")]
pub use gumption_inspector::Options as InspectorOptions;
#[cfg(feature = "inspector")]
pub use inspector::{GumptionInspector, GumptionInspectorPlugin};
pub use mind::Mind;
pub use plugin::{GumptionPlugin, GumptionSystems};
pub use resource::Gumption;
pub use save::GumptionSave;
pub use value::MemoryValue;

/// What most games use.
pub mod prelude {
    pub use gumption::CommandKind;

    pub use crate::{
        AgentAdded, AgentCommand, AgentId, AgentRemoved, BrainAsset, Gumption, GumptionAppExt, GumptionCommandsExt,
        GumptionPlugin, GumptionSave, GumptionSystems, Mind, ScriptFailed,
    };
}

#[cfg(all(doctest, feature = "inspector"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
