//! Save files, snapshots and agents that move between worlds.

use gumption::{Agent, Brain, CommandKind, ErrorKind, MemorySource, Scripts, Table, Tickets, Value, World};

pub fn brain(fields: &str) -> Brain {
    let text = format!("return ai.brain {{ {fields} }}");
    Scripts::new(MemorySource::new()).brain_from_text("brain.lua", &text).unwrap()
}

/// Gives altered contents the checksum that they need to be read.
pub fn reseal(bytes: &mut [u8]) {
    let (checked, checksum) = bytes.split_at_mut(bytes.len() - 8);
    checksum.copy_from_slice(&xxhash_rust::xxh3::xxh3_64(checked).to_le_bytes());
}

fn commands(world: &mut World) -> Vec<String> {
    world.drain_commands().map(|command| format!("{} {}", command.kind.as_str(), command.name)).collect()
}

fn worker() -> (World, Agent) {
    let mut world = World::new(1);
    let agent = world.spawn(&brain("name = 'worker', memory = { n = 0 }, run = ai.act('dig')")).unwrap();
    world.tick(0.1).unwrap();
    (world, agent)
}

#[test]
fn a_bad_file_is_refused_with_its_reason_and_changes_nothing() {
    let (mut world, agent) = worker();
    let (save, single) = (world.save(), world.save_agent(agent).unwrap());
    world.set_value(agent, "n", 5).unwrap();
    let before = world.save();
    let mut refuse = |bytes: &[u8], reason: &str| {
        let error = world.load(bytes, Tickets::Restart).unwrap_err();
        assert!(error.kind() == ErrorKind::Format && error.to_string().contains(reason), "{error}");
        assert!(world.save() == before);
    };
    refuse(b"", "the save is empty");
    refuse(b"return ai.brain {}", "not a Gumption save");
    refuse(&single, "this is a saved agent, not a save");
    refuse(&[&save[..], b"x"].concat(), "altered");
    (1..save.len()).for_each(|length| refuse(&save[..length], "truncated"));
    for at in 0..save.len() {
        let mut altered = save.clone();
        altered[at] ^= 4;
        refuse(&altered, if (8..16).contains(&at) || at >= 24 { "altered" } else { "save" });
    }
    let mut newer = save.clone();
    newer[12] += 1;
    reseal(&mut newer);
    refuse(&newer, "newer release: it has format 3, and this release reads format 2");
}

#[test]
fn a_save_names_the_brain_that_the_world_lacks() {
    let mut other = World::new(0);
    other.add_brain(&brain("name = 'workers'")).unwrap();
    let error = other.load(&worker().0.save(), Tickets::Restart).unwrap_err();
    assert!(error.kind() == ErrorKind::UnknownName && error.to_string().contains("`workers`?"), "{error}");
}

#[test]
fn a_game_that_keeps_its_tickets_is_told_of_those_that_edited_scripts_drop() {
    let (mut world, agent) = worker();
    world.drain_commands().for_each(drop);
    let mut edited = World::new(0);
    edited
        .add_brain(&brain("name = 'worker', memory = { n = 9, m = 2 }, run = ai.sequence { ai.act('dig') }"))
        .unwrap();
    let changes = edited.load(&world.save(), Tickets::Keep).unwrap();
    assert_eq!((changes.brains[0].kept, &*changes.brains[0].restarts[0].path), (0, "act#1"));
    edited.tick(0.1).unwrap();
    assert_eq!(commands(&mut edited), ["cancel dig", "start dig"]);
    assert_eq!(edited.memory(agent).unwrap().collect::<Vec<_>>(), [("m", 2.into()), ("n", 0.into())]);
}

#[test]
fn a_rollback_forgets_the_order_in_which_later_brains_were_first_used() {
    let [a, b] = ["name = 'a', world = { clock = ai.meter { rate = 1 } }", "name = 'b'"].map(brain);
    let (mut mispredicted, mut steady) = (World::new(0), World::new(0));
    let snapshot = mispredicted.snapshot();
    mispredicted.spawn(&a).unwrap();
    mispredicted.restore(&snapshot, Tickets::Keep).unwrap();
    assert_eq!(mispredicted.brain("a"), Ok(&a));
    for world in [&mut mispredicted, &mut steady] {
        for brain in [&b, &a] {
            world.spawn(brain).and_then(|_| world.tick(1.0)).unwrap();
        }
    }
    assert_eq!(mispredicted.difference(&steady.snapshot()), None);
}

#[test]
fn restore_keeps_reloaded_code_and_rewind_brings_the_old_back() {
    let (mut world, agent) = worker();
    let (snapshot, old, new) = (world.snapshot(), world.brain_of(agent).unwrap().clone(), brain("name = 'worker'"));
    world.reload(&new).unwrap();
    world.restore(&snapshot, Tickets::Restart).unwrap();
    assert_eq!(world.brains().collect::<Vec<_>>(), [&new]);
    world.rewind(&snapshot);
    assert_eq!(world.brains().collect::<Vec<_>>(), [&old]);
}

#[test]
fn the_hash_sees_every_input_but_not_the_payload_of_a_nan() {
    let changes: [fn(&mut World, Agent); 8] = [
        |_, _| (),
        |world, agent| world.set_value(agent, "n", -0.0).unwrap(),
        |world, agent| world.set_value(agent, "n", f64::NAN).unwrap(),
        |world, agent| world.send(agent, "hello", ()).unwrap(),
        |world, agent| world.remove(agent).unwrap(),
        |world, agent| world.set_every(agent, 2.0).unwrap(),
        |world, _| _ = world.random(),
        |world, _| {
            let ticket = world.drain_commands().next().unwrap().ticket.unwrap();
            world.finish(ticket, true);
        },
    ];
    let hash_after = |change: fn(&mut World, Agent)| {
        let (mut world, agent) = worker();
        change(&mut world, agent);
        world.hash()
    };
    assert_eq!(std::collections::BTreeSet::from(changes.map(hash_after)).len(), changes.len());
    assert_eq!(hash_after(|world, agent| world.set_value(agent, "n", -f64::NAN).unwrap()), hash_after(changes[2]));
}

#[test]
fn an_agent_takes_its_timers_mail_and_actions_to_a_world_with_another_clock() {
    let traveller = brain(
        "name = 'traveller', memory = { me = ai.agent, friend = ai.agent, party = {} },
         on = { post = function(self, data) self:emit('post', data) end },
         run = ai.actions { lanes = { 'a', 'b', 'c', 'd' },
           { name = 'nap', lanes = { 'a' }, run = ai.sequence { ai.wait(3), ai.act('wake') } },
           { name = 'sip', lanes = { 'b' }, cooldown = 4, run = function(self) self:emit('sip') end },
           { lanes = { 'c' }, timeout = 5, run = ai.act('hum') },
           { lanes = { 'd' }, run = ai.machine { initial = 'early', states = {
             early = { transitions = { { to = 'late', after = 6 } } }, late = { run = ai.act('hurry') } } } } }",
    );
    let (mut here, mut there) = (World::new(1), World::new(2));
    let [friend, stranger, agent] = [(); 3].map(|()| here.spawn(&traveller).unwrap());
    for (key, value) in [
        ("me", agent.into()),
        ("friend", stranger.into()),
        ("party", Value::from(Table::from_iter([stranger, friend]))),
    ] {
        here.set_value(agent, key, value).unwrap();
    }
    here.send_after(agent, "post", 7, 3.0).and_then(|()| here.tick(1.0)).unwrap();
    here.drain_commands().for_each(drop);
    let local = there.spawn(&brain("name = 'local'")).unwrap();
    there.add_brain(&traveller).and_then(|()| there.tick(500.0)).unwrap();

    let moved =
        there.load_agent_with(&here.save_agent(agent).unwrap(), |old| (old == friend).then_some(local)).unwrap();
    assert_eq!(commands(&mut there), ["start hum"]);
    let memory = ["me", "friend", "party"].map(|key| there.value(moved, key).unwrap());
    assert_eq!(memory, [moved.into(), Value::Nil, Table::from_iter([local]).into()]);
    let story = |world: &mut World, agent: Agent| -> Vec<(u32, CommandKind, String)> {
        let second = |second| {
            world.tick(1.0).unwrap();
            let own = world.drain_commands().filter(|command| command.agent == agent);
            own.map(|command| (second, command.kind, command.name.to_string())).collect::<Vec<_>>()
        };
        (1..8).flat_map(second).collect()
    };
    let expected = story(&mut here, agent);
    assert_eq!(expected.len(), 6, "{expected:?}");
    assert_eq!(story(&mut there, moved), expected);
}

#[test]
fn writing_replaces_a_file_whole_and_leaves_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.sav");
    for contents in ["a long first save", "short"] {
        gumption::write_atomically(&path, contents.as_bytes()).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), contents);
    }
    assert_eq!(gumption::write_atomically(folder.path().join("no/slot.sav"), b"").unwrap_err().kind(), ErrorKind::File);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn writing_keeps_permissions_and_symbolic_links() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [plain, slot, link] = ["plain", "slot", "link"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").and_then(|()| symlink("slot", &link)).unwrap();
    gumption::write_atomically(&link, b"first").unwrap();
    assert_eq!(mode(&slot), mode(&plain));
    fs::set_permissions(&slot, fs::Permissions::from_mode(0o640)).unwrap();
    gumption::write_atomically(&link, b"second").unwrap();
    assert_eq!((mode(&slot), fs::read(&slot).unwrap(), link.is_symlink()), (0o640, b"second".to_vec(), true));
}

#[test]
fn a_scene_s_reload_keeps_built_walls_until_its_grid_is_edited() {
    let scene = |width: u32, memory: &str| {
        let text = format!(
            "return ai.scene {{ name = 's', grid = ai.grid {{ width = {width}, height = 2 }}, memory = {memory} }}"
        );
        Scripts::new(MemorySource::new().with("scene.lua", text)).scene("scene.lua").unwrap()
    };
    let (mut world, cell) = (World::new(0), gumption_grid::Cell::new(1, 1));
    scene(3, "{ kept = 0, gone = 0 }").start(&mut world).unwrap();
    world.set_wall(cell, true).and_then(|()| world.set_shared("kept", 4)).unwrap();
    assert_eq!(scene(3, "{ kept = 1, new = 2 }").reload(&mut world).unwrap().dropped_shared, ["gone".into()]);
    assert_eq!(world.shared_memory().collect::<Vec<_>>(), [("kept", 4.into()), ("new", 2.into())]);
    assert!(world.grid().unwrap().is_wall(cell));
    assert!(scene(5, "{}").reload(&mut world).unwrap().replaced_grid);
    assert_eq!(world.grid().map(|grid| (grid.width(), grid.is_wall(cell))), Some((5, false)));
}

#[test]
fn a_save_from_another_scene_is_refused() {
    let world_of = |name: &str| {
        let (text, mut world) = (format!("return ai.scene {{ name = '{name}' }}"), World::new(0));
        Scripts::new(MemorySource::new().with("a.lua", text)).scene("a.lua").unwrap().prepare(&mut world).unwrap();
        world
    };
    let save = world_of("mine").save();
    let error = world_of("farm").load(&save, Tickets::Keep).unwrap_err();
    assert_eq!(error.to_string(), "the save is from the scene `mine`, and this is `farm`");
    assert!(world_of("mine").load(&save, Tickets::Keep).and(World::new(0).load(&save, Tickets::Keep)).is_ok());
}

#[test]
fn whatever_memory_takes_a_save_gives_back() {
    let (mut world, mut limits) = (World::new(0), gumption::Limits::default());
    limits.data_depth = 1000;
    world.set_limits(limits);
    let agent = world.spawn(&brain("name = 'a', memory = { notes = {} }")).unwrap();
    let nested = |depth| (1..depth).fold(Table::new(), |inner, _| Table::from_iter([inner]));
    assert_eq!(world.set_value(agent, "notes", nested(201)).unwrap_err().kind(), ErrorKind::Limit);
    world.set_value(agent, "notes", nested(200)).and_then(|()| world.load(&world.save(), Tickets::Keep)).unwrap();
    assert_eq!(world.value(agent, "notes"), Ok(nested(200).into()));
}
