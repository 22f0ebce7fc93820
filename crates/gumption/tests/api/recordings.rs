//! Recordings, kept inputs and the search for hidden state.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use gumption::inspect::Dial;
use gumption::{Difference, ErrorKind, MemorySource, ReplayStep, Replayer, Scripts, Value, World};

use crate::samples::fresh_samples;
use crate::saves::{brain, reseal};

/// The first difference, if any, and the world at the end.
fn replay(mut replayer: Replayer) -> (Option<Difference>, World) {
    let mut world = World::new(0);
    loop {
        match replayer.step(&mut world).unwrap() {
            ReplayStep::Matched => {}
            ReplayStep::Differs(difference) => return (Some(*difference), world),
            _ => return (None, world),
        }
    }
}

/// Gives the count of its calls, and fails on every third.
fn register_counter(world: &mut World) -> Arc<AtomicU32> {
    let calls = Arc::new(AtomicU32::new(0));
    let counted = calls.clone();
    world.register("next", move |_| match counted.fetch_add(1, Ordering::Relaxed) + 1 {
        count if count % 3 == 0 => Err("busy".into()),
        count => Ok(count.into()),
    });
    calls
}

#[test]
fn a_replay_needs_neither_the_game_s_functions_nor_its_files() {
    let asker = brain(
        "name = 'asker', memory = { got = 0, told = 0, heat = 0 }, run = function(self) self.got += host.next() end,
         on = { poke = function(self, data) self.told += data + host.next() end }",
    );
    let chooser = brain(
        "name = 'chooser', run = ai.utility {
           { name = 'a', considerations = { { input = function() return 0.5 end } }, run = ai.wait() },
           { name = 'b', weight = 0.4, run = ai.wait() } }",
    );
    let (mut world, mut elsewhere) = (World::new(3), World::new(4));
    register_counter(&mut world);
    world.start_recording();
    let agents = [&asker, &asker, &chooser].map(|brain| world.spawn(brain).unwrap());
    let visitor = elsewhere.spawn(&asker).unwrap();
    for tick in 0..8 {
        let heat = [world.random(), f64::from(tick)];
        match tick {
            0..3 => world.write_column(&asker, &asker.key("heat").unwrap(), &heat).unwrap(),
            3 => drop(world.ask(agents[0], "poke", 1).unwrap()),
            4 => world.broadcast("poke", 2).unwrap(),
            5 => _ = world.load_agent(&elsewhere.save_agent(visitor).unwrap()).unwrap(),
            6 => world.set_brain(agents[1], &chooser).unwrap(),
            _ => {
                let range = [0, 4].into_iter().collect::<gumption::Table>().into();
                let tuned = chooser.behaviour("utility#1/a").unwrap().tuned(Dial::Range(0), &range).unwrap();
                world.reload(&tuned).unwrap();
            }
        }
        world.tick(0.1).unwrap();
    }
    assert_eq!(&*world.active(agents[2]).unwrap()[0], "b");
    let (difference, replayed) = replay(Replayer::new(&world.recording().unwrap()).unwrap());
    assert_eq!((difference, replayed.hash(), replayed.ticks()), (None, world.hash(), 8));
}

/// The recording holds only checksums, and a few hundred bytes of them a tick.
#[test]
fn a_replay_names_the_tick_the_agent_and_the_key_among_thousands() {
    let source = |edit: &str| {
        let step = format!("function(self) self.age += 1; if self.age == 3 then {edit} end end");
        let text =
            format!("return ai.brain {{ name = 'ant', memory = {{ age = 0, id = 0, load = 0 }}, run = {step} }}");
        MemorySource::new().with("ant.lua", text)
    };
    let (ant, mut world) = (Scripts::new(source("")).brain("ant.lua").unwrap(), World::new(0));
    let agents: Vec<_> =
        (0..2000).map(|id| world.spawn_with(&ant, &gumption::Table::new().with("id", id)).unwrap()).collect();
    world.start_recording();
    let start = world.recording().unwrap().len();
    (0..4).for_each(|_| world.tick(0.1).unwrap());
    let recording = world.recording().unwrap();
    assert!(recording.len() - start < 4 * 900, "{}", recording.len() - start);

    let found = |edit: &str| replay(Replayer::new(&recording).unwrap().with_source(source(edit))).0.unwrap();
    let few = found("if self.id == 1234 or self.id == 1700 then self.load = 5 end");
    assert_eq!(few.to_string(), format!("tick 3, agent {} (ant), key `load`: it differs, and is 5 here", agents[1234]));
    let all = found("self.load = 5");
    assert_eq!((all.tick, all.agent.is_some(), &*all.what, all.is_first), (3, true, "key `load`", false));
    assert!(all.to_string().ends_with("the checksums cannot tell which agent differs first"), "{all}");
    for step in [3, 40, 150, 300, 700] {
        let some = found(&format!("if self.id % {step} == 2 then self.load = 5 end"));
        assert!(!some.is_first || some.agent == Some(agents[2]), "{some}");
    }
}

fn counting_world() -> World {
    let mut world = World::new(0);
    register_counter(&mut world);
    world.spawn(&brain("name = 'a', memory = { n = 0 }, run = function(self) self.n += host.next() end")).unwrap();
    world
}

/// How many ticks the recording has, and the hash that they lead to.
fn outcome(recording: &[u8]) -> (u64, u64) {
    let replayer = Replayer::new(recording).unwrap();
    let (ticks, (difference, world)) = (replayer.ticks(), replay(replayer));
    assert_eq!(difference, None);
    (ticks, world.hash())
}

#[test]
fn a_file_plays_up_to_its_last_whole_tick_wherever_it_is_cut_off() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), counting_world());
    let path = folder.path().join("run.rec");
    world.start_recording();
    world.tick(0.1).and_then(|()| world.record_to(&path)).unwrap();
    let mut ends = vec![(fs::read(&path).unwrap().len(), world.hash())];
    for _ in 0..3 {
        world.tick(0.1).unwrap();
        ends.push((fs::read(&path).unwrap().len(), world.hash()));
    }
    let mut file = fs::read(&path).unwrap();
    for length in (ends[0].0..file.len()).step_by(11).chain(ends.iter().map(|end| end.0)) {
        let whole = ends.partition_point(|end| end.0 <= length);
        assert_eq!(outcome(&file[..length]), (whole as u64, ends[whole - 1].1));
        assert_eq!(Replayer::new(&file[..length]).unwrap().is_cut_off(), length != ends[whole - 1].0);
    }
    assert_eq!(outcome(&[&file[..], &[0; 99]].concat()), (4, world.hash()));
    file[ends[1].0 + 30] ^= 1;
    assert!(Replayer::new(&file).unwrap_err().to_string().contains("altered"));
    assert!(world.recording().unwrap_err().to_string().contains("run.rec"));
}

#[test]
fn calls_between_ticks_reach_the_file_before_they_pile_up_and_when_the_world_is_dropped() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), counting_world());
    let (path, agent) = (folder.path().join("run.rec"), world.agents().next().unwrap());
    world.record_to(&path).unwrap();
    assert_eq!(world.record_to(folder.path().join("no/run.rec")).unwrap_err().kind(), ErrorKind::File);
    (0..10_000).for_each(|n| world.set_value(agent, "n", n).unwrap());
    let (written, hash) = (fs::read(&path).unwrap().len(), world.hash());
    drop(world);
    let file = fs::read(&path).unwrap();
    assert!(written > file.len() * 3 / 4, "{written} of {}", file.len());
    assert_eq!(outcome(&file), (0, hash));
}

/// A pipe whose reader has left refuses writes, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_is_told_once_and_the_game_goes_on() {
    use std::os::fd::AsRawFd;

    let (mut world, (reader, writer)) = (counting_world(), std::io::pipe().unwrap());
    world.record_to(format!("/dev/fd/{}", writer.as_raw_fd())).unwrap();
    drop(reader);
    (0..3).for_each(|_| world.tick(0.1).unwrap());
    let warnings: Vec<_> = world.drain_warnings().map(|warning| warning.render()).collect();
    assert!(warnings.len() == 1 && warnings[0].contains("the recording has ended early: cannot write"), "{warnings:?}");
    assert_eq!((world.finish_recording().unwrap_err().kind(), world.ticks()), (ErrorKind::File, 3));
}

#[test]
fn a_recording_goes_on_in_the_world_that_takes_its_place() {
    let (mut first, mut second) = (counting_world(), counting_world());
    first.start_recording();
    (0..3).for_each(|_| first.tick(0.1).unwrap());
    second.continue_recording(&mut first);
    first.tick(0.1).and_then(|()| second.tick(0.1)).unwrap();
    assert_eq!(outcome(&second.recording().unwrap()), (4, second.hash()));
    assert!(first.recording().is_err());
}

#[test]
fn a_pause_leaves_no_mark_unless_the_world_has_changed() {
    let mut world = counting_world();
    world.start_recording();
    world.keep_inputs(true);
    let past = world.snapshot();
    world.tick(0.1).and_then(|()| world.tick(0.1)).unwrap();
    let (inputs, present): (Vec<_>, _) = (world.drain_inputs().collect(), world.snapshot());
    let before = world.recording().unwrap();
    let look_back = |world: &mut World| {
        world.inspect_mut().pause_recording(true);
        world.rewind(&past);
        world.apply(&inputs[0]).unwrap();
    };
    look_back(&mut world);
    world.rewind(&present);
    world.inspect_mut().pause_recording(false);
    assert!(world.recording().unwrap() == before);

    // A tool that leaves without ending its pause costs the recording nothing.
    look_back(&mut world);
    world.tick(0.1).unwrap();
    assert_eq!((outcome(&world.recording().unwrap()), world.ticks()), ((3, world.hash()), 2));
}

#[test]
fn a_bad_recording_is_refused_with_its_reason() {
    let [save, _, recording] = fresh_samples();
    let (mut altered, mut newer) = (recording.clone(), recording.clone());
    altered[200] ^= 1;
    newer[12] = 7;
    reseal(&mut newer);
    let cut = &recording[..recording.len() - 1];
    let cases =
        [(&[][..], "is empty"), (cut, "truncated"), (&altered, "altered"), (&newer, "newer"), (&save, "is a save")];
    for (bytes, reason) in cases {
        let error = Replayer::new(bytes).unwrap_err();
        assert!(error.kind() == ErrorKind::Format && error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn kept_inputs_lead_from_a_snapshot_to_the_same_world_without_calling_the_game() {
    let mut world = World::new(0);
    let calls = register_counter(&mut world);
    let agent =
        world.spawn(&brain("name = 'a', memory = { n = 0 }, run = function(self) self.n += host.next() end")).unwrap();
    let snapshot = world.snapshot();
    world.keep_inputs(true);
    world.set_value(agent, "n", 10).and_then(|()| world.tick(0.1)).unwrap();
    assert_eq!(world.verify(|world| world.tick(0.1)), Ok(None));
    let inputs: Vec<_> = world.drain_inputs().collect();
    world.rewind(&snapshot);
    inputs.iter().for_each(|input| world.apply(input).unwrap());
    assert_eq!((world.value(agent, "n"), calls.load(Ordering::Relaxed)), (Ok(Value::Number(13.0)), 2));
}

#[test]
fn verify_finds_a_change_that_is_no_input_whether_it_reaches_memory_or_only_a_command() {
    let cases = [
        ("self.n += 1", "tick 1, agent #1 (a), key `n`: expected 1, found 2"),
        (
            "self:emit('n', self.n + 1); self.n = 0",
            r#"tick 1, agent #1 (a), command `n`: expected { kind = "event", n = 1 }, found { kind = "event", n = 2 }"#,
        ),
    ];
    for (body, report) in cases {
        let mut world = World::new(0);
        let fields = format!("name = 'a', memory = {{ n = 0 }}, run = function(self) {body} end");
        let agent = world.spawn(&brain(&fields)).unwrap();
        let before = world.state.clone();
        world.set_value(agent, "n", 1).unwrap();
        let difference = world.verify(|world| {
            world.state = before;
            world.tick(0.1)
        });
        assert_eq!(difference.unwrap().unwrap().to_string(), report);
    }
}
