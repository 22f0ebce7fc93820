//! Level files that scripts load.

use gumption::{MemorySource, ReplayStep, Replayer, Scripts, World};

const MAP: &str = r#"<map width="2" height="1" tilewidth="8" tileheight="8"><objectgroup>
 <object type="rock" width="8" height="8"><properties><property name="kit" type="class" propertytype="kit"/></properties></object>
</objectgroup></map>"#;
const PROJECT: &str = r#"{ "propertyTypes": [{ "name": "kit", "members": [{ "name": "keys", "value": 3 }] }] }"#;
const SCRIPT: &str = r#"local keys = ai.grid { file = "maps/a.tmx" }.spawns[1].properties.kit.keys or 0
return ai.brain { name = "a", memory = { keys = 0 }, on_update = function(self) self.keys += keys end }"#;

fn files() -> MemorySource {
    MemorySource::new().with("a.lua", SCRIPT).with("maps/a.tmx", MAP)
}

#[test]
fn a_class_without_a_tiled_project_is_named() {
    let scripts = Scripts::new(files());
    scripts.brain("a.lua").unwrap();
    let printed = scripts.drain_printed().concat();
    assert!(printed.starts_with("warning: maps/a.tmx: no .tiled-project") && printed.contains("\"kit\""), "{printed}");
}

#[test]
fn a_recording_carries_the_tiled_project() {
    let scripts = Scripts::new(files().with("game.tiled-project", PROJECT));
    let mut world = World::new(1);
    world.start_recording();
    let agent = world.spawn(&scripts.brain("a.lua").unwrap()).unwrap();
    world.tick(0.1).unwrap();
    assert!(scripts.drain_printed().is_empty() && scripts.files().contains(&"game.tiled-project".into()));

    let (mut replayer, mut replayed) = (Replayer::new(&world.recording().unwrap()).unwrap(), World::new(0));
    while matches!(replayer.step(&mut replayed).unwrap(), ReplayStep::Matched) {}
    assert_eq!(replayed.value(agent, "keys").unwrap(), 3.into());
}
