use gumption::CommandKind;
use serde_json::json;

use crate::support::{GUARD, Game};

#[test]
fn going_back_shows_each_tick_exactly_with_the_inputs_that_the_game_gave() {
    let mut game = Game::new();
    game.ask(json!({ "ask": "frame" })).unwrap();
    let mut seen = Vec::new();
    for tick in 1..=40 {
        assert!(game.inspector.update(&mut game.world));
        game.world.set_value(game.guard, "fear", tick % 9).unwrap();
        game.world.tick(0.1).unwrap();
        seen.push(game.world.hash());
    }
    for tick in [17, 18, 3, 39, 1, 22, 40] {
        game.ask(json!({ "ask": "seek", "tick": tick })).unwrap();
        assert_eq!(game.world.hash(), seen[tick - 1], "tick {tick}");
        assert!(!game.frame());
    }
}

#[test]
fn going_on_from_the_past_cancels_the_present_action_and_restarts_the_earlier_one() {
    let mut game = Game::new();
    game.ask(json!({ "ask": "frame" })).unwrap();
    assert!(game.frame() && game.frame());
    game.ask(json!({ "ask": "write", "agent": "#1", "key": "fear", "text": "9" })).unwrap();
    assert!(game.frame() && game.frame());
    game.world.drain_commands().for_each(drop);

    game.ask(json!({ "ask": "seek", "tick": 1 })).unwrap();
    assert_eq!(game.world.drain_commands().len(), 0, "a look at the past asks nothing of the game");
    game.ask(json!({ "ask": "pause", "paused": false })).unwrap();
    let commands: Vec<_> = game.world.drain_commands().map(|command| (command.kind, command.name)).collect();
    assert_eq!(commands, [(CommandKind::Cancel, "run".into()), (CommandKind::Start, "stand".into())]);
    assert!(game.frame());
    assert_eq!(game.ask(json!({ "ask": "frame" })).unwrap()["past"]["last"], 2);
}

#[test]
fn the_past_is_bounded() {
    let mut game = Game::new();
    game.inspector =
        gumption_inspector::Inspector::start(gumption_inspector::Options::new().port(0).past(1e9, 50_000)).unwrap();
    game.ask(json!({ "ask": "frame" })).unwrap();
    assert!((0..5000).all(|_| game.frame()));
    let first = game.ask(json!({ "ask": "frame" })).unwrap()["past"]["first"].as_u64().unwrap();
    assert!(first > 3000, "{first}");
    game.ask(json!({ "ask": "seek", "tick": 0 })).unwrap();
    assert!((first..=5000).contains(&game.world.ticks()));
}

#[test]
fn looking_and_supposing_change_nothing() {
    let (mut watched, mut alone) = (Game::new(), Game::new());
    for _ in 0..3 {
        watched.ask(json!({ "ask": "frame", "agent": "#1", "explain": [0, 1, 2, 3, 4, 5, 99] })).unwrap();
        watched.ask(json!({ "ask": "whatIf", "agent": "#1", "values": { "fear": "100" } })).unwrap();
        assert!(watched.frame() && alone.frame());
    }
    assert_eq!(watched.world.hash(), alone.world.hash());
}

#[test]
fn saves_add_up_and_are_undone_in_turn_in_a_game_that_never_reloads() {
    let mut game = Game::new();
    game.ask(json!({ "ask": "config", "brain": "guard", "key": "nerve", "text": "7.5" })).unwrap();
    game.ask(json!({ "ask": "save" })).unwrap();
    let first = GUARD.replace("nerve = 5", "nerve = 7.5");
    assert_eq!(game.source(), first);

    let curve = json!({ "kind": "points", "parameters": {}, "points": [[0, 1], [1, 0.5]] });
    let tune = json!({ "ask": "tune", "brain": "guard", "path": "utility#1/stand", "weight": 3, "curve": curve });
    game.ask(tune).unwrap();
    assert_eq!(game.world.score(game.guard, "stand"), Ok(1.5));
    game.ask(json!({ "ask": "save" })).unwrap();
    let second = first
        .replace(r#""1" }"#, r#""1", curve = ai.curve.points { { 0, 1 }, { 1, 0.5 } } }"#)
        .replace("= \"stand\",\n", "= \"stand\",\n      weight = 3,\n");
    assert_eq!(game.source(), second);

    for text in [&first, &first, GUARD, GUARD] {
        game.ask(json!({ "ask": "undo" })).unwrap();
        assert_eq!(game.source(), text);
    }
    assert_eq!(game.world.score(game.guard, "stand"), Ok(1.0));
    assert_eq!(game.world.config(game.world.brain("guard").unwrap(), "nerve"), Ok(5.into()));
}

#[test]
fn a_save_keeps_what_a_text_editor_has_changed_meanwhile() {
    let mut game = Game::new();
    game.ask(json!({ "ask": "tune", "brain": "guard", "path": "utility#1/flee", "weight": 4 })).unwrap();
    let (file, edited) = (
        game.project.path().join("guard.lua"),
        format!(
            "-- A new first line.
{GUARD}"
        ),
    );
    std::fs::write(&file, edited.replace("weight = 2", "weight = 9")).unwrap();
    assert!(game.ask(json!({ "ask": "save" })).unwrap_err().contains("has changed on disk"));
    std::fs::write(&file, &edited).unwrap();
    game.ask(json!({ "ask": "save" })).unwrap();
    assert_eq!(game.source(), edited.replace("weight = 2", "weight = 4"));
}

#[test]
fn a_cone_on_a_mesh_ends_at_a_closed_gate() {
    let scene = r#"local V = vector.create
      local sight = { tags = "foe", range = 12, angle = 2, as = "foe" }
      local watcher = ai.brain { name = "watcher", memory = { foe = ai.agent }, body = { sight = sight } }
      local areas = { gate = { box = { V(6, -1, 9), V(7, 2, 11) }, open = false } }
      local grid = ai.navmesh { vertices = { V(0, 0, 0), V(20, 0, 0), V(20, 0, 20), V(0, 0, 20) }, faces = { { 1, 2, 3, 4 } }, areas = areas }
      return ai.scene { name = "yard", grid = grid, on_start = function(world) world:spawn(watcher, { position = V(2, 0, 10) }) end }"#;
    let (mut game, source) = (Game::new(), gumption::MemorySource::new().with("yard.lua", scene));
    gumption::Scripts::new(source).scene("yard.lua").unwrap().start(&mut game.world).unwrap();
    let frame = game.ask(json!({ "ask": "frame", "agent": "#2" })).unwrap();
    let reaches = frame["bodies"]["details"][0]["cones"][0]["reaches"].as_array().unwrap();
    // A line that ends in the gate is clear.
    assert_eq!([0, reaches.len() / 2].map(|ray| reaches[ray].as_f64().unwrap().round()), [12.0, 5.0]);
}
