//! A headless game in which each update is one tick.

use std::time::{Duration, Instant};

use bevy_app::TaskPoolPlugin;
pub use bevy_app::prelude::*;
pub use bevy_asset::prelude::*;
pub use bevy_ecs::prelude::*;
pub use bevy_gumption::gumption::Value;
pub use bevy_gumption::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

pub(crate) use crate::log;

/// What the observers were told, in order.
#[derive(Resource, Default)]
struct Heard(Vec<(Entity, String)>);

pub fn game() -> App {
    game_with(GumptionPlugin::default(), unwatched())
}

pub fn unwatched() -> AssetPlugin {
    AssetPlugin { watch_for_changes_override: Some(false), ..Default::default() }
}

pub fn game_with(plugin: GumptionPlugin, assets: AssetPlugin) -> App {
    log::listen();
    let mut threads = TaskPoolPlugin::default();
    threads.task_pool_options.compute.min_threads = 3;
    let mut app = App::new();
    app.add_plugins((threads, TimePlugin, assets, plugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<Heard>()
        .add_observer(|command: On<AgentCommand>, mut heard: ResMut<Heard>| {
            heard.0.push((command.entity, format!("{} {}", command.kind.as_str(), command.name)));
        })
        .add_observer(|removed: On<AgentRemoved>, mut heard: ResMut<Heard>| {
            heard.0.push((removed.entity, "gone".into()))
        });
    // The clock starts at its first update.
    app.world_mut().run_schedule(First);
    app
}

pub trait Game {
    fn brain(&mut self, name: &str, fields: &str) -> Handle<BrainAsset>;
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn gumption(&self) -> &Gumption;
    fn value(&self, entity: Entity, key: &str) -> Value;
    fn command(&mut self, entity: Entity, give: impl FnOnce(&mut EntityCommands));
    fn heard(&mut self) -> Vec<(Entity, String)>;
    /// Updates once, and gives what was heard of, whatever the entity.
    fn step(&mut self) -> Vec<String>;
    fn until(&mut self, what: &str, holds: impl Fn(&App) -> bool);
}

impl Game for App {
    fn brain(&mut self, name: &str, fields: &str) -> Handle<BrainAsset> {
        let text = format!("return ai.brain {{ name = '{name}', {fields} }}");
        self.world_mut().resource_mut::<Assets<_>>().add(BrainAsset::from_text(&format!("{name}.lua"), &text).unwrap())
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn gumption(&self) -> &Gumption {
        self.world().resource()
    }

    fn value(&self, entity: Entity, key: &str) -> Value {
        self.gumption().value(self.gumption().agent(entity).unwrap(), key).unwrap()
    }

    fn command(&mut self, entity: Entity, give: impl FnOnce(&mut EntityCommands)) {
        give(&mut self.world_mut().commands().entity(entity));
        self.world_mut().flush();
    }

    fn heard(&mut self) -> Vec<(Entity, String)> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard>().0)
    }

    fn step(&mut self) -> Vec<String> {
        self.update();
        self.heard().into_iter().map(|(_, what)| what).collect()
    }

    fn until(&mut self, what: &str, holds: impl Fn(&App) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.update();
        }
    }
}
