//! The calls that a game makes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gumption::{Agent, Brain, ErrorKind, MemorySource, Scripts, Ticket, Workers, World};

fn brain(fields: &str) -> Brain {
    let text = format!("return ai.brain {{ name = 'subject', {fields} }}");
    Scripts::new(MemorySource::new()).brain_from_text("subject.lua", &text).unwrap()
}

fn crowd(brain: &Brain, count: usize) -> (World, Vec<Agent>) {
    let mut world = World::new(0);
    let agents = (0..count).map(|_| world.spawn(brain).unwrap()).collect();
    (world, agents)
}

#[test]
fn a_column_follows_the_order_of_its_agents_through_removals() {
    let brain = brain("memory = { n = ai.meter { max = 100 } }");
    let (key, (mut world, agents)) = (brain.key::<f64>("n").unwrap(), crowd(&brain, 130));
    world.write_column(&brain, &key, &(0..130).map(f64::from).collect::<Vec<_>>()).unwrap();
    [0, 64, 129].into_iter().for_each(|index| world.remove(agents[index]).unwrap());
    world.tick(0.1).unwrap();
    let pairs: Vec<_> = world.agents_of(&brain).zip(world.read_column(&brain, &key).unwrap()).collect();
    assert_eq!(pairs.len(), 127);
    for (agent, number) in pairs {
        assert_eq!(number, agents.iter().position(|other| *other == agent).unwrap().min(100) as f64);
        assert_eq!(world.get(agent, &key).unwrap(), number);
    }
    assert_eq!(world.write_column(&brain, &key, &[1.0]).unwrap_err().kind(), ErrorKind::InvalidValue);
}

#[test]
fn stale_handles_wrong_types_and_wrong_steps_are_errors() {
    let brain = brain("memory = { n = 0 }, run = ai.act('dig')");
    let (mut world, agents) = crowd(&brain, 1);
    world.tick(0.1).unwrap();
    let ticket = world.drain_commands().next().unwrap().ticket.unwrap();
    world.remove(agents[0]).unwrap();
    world.tick(0.1).unwrap();
    let successor = world.spawn(&brain).unwrap();
    world.tick(0.1).unwrap();

    assert!(!world.finish(ticket, true) && !world.finish(Ticket::from_bits(u64::MAX), true));
    for stale in [agents[0], Agent::from_bits(u64::MAX).unwrap(), Agent::from_bits(1 << 32).unwrap()] {
        assert_eq!(world.value(stale, "n").unwrap_err().kind(), ErrorKind::NoSuchAgent);
    }
    assert_eq!(world.set_value(successor, "n", "text").unwrap_err().to_string(), "`n` holds a number, not a string");
    assert_eq!(brain.key::<bool>("n").unwrap_err().kind(), ErrorKind::InvalidValue);
    assert!([-1.0, f64::NAN, f64::INFINITY].into_iter().all(|dt| world.tick(dt).is_err()));
    assert_eq!(world.ticks(), 3);
}

#[test]
fn an_agent_is_walked_only_when_a_result_changes() {
    let brain = brain("memory = { n = 0 }, run = ai.selector { { when = 'n > 5', run = ai.wait() }, ai.wait(100) }");
    let (mut world, agents) = crowd(&brain, 100);
    (0..3).for_each(|_| world.tick(0.1).unwrap());
    let mut walks_after = |number: i32| {
        world.start_profile(|| 0.0);
        world.set_value(agents[70], "n", number).unwrap();
        (0..20).for_each(|_| world.tick(0.1).unwrap());
        world.finish_profile()[0].walks
    };
    assert_eq!(walks_after(4), 0);
    assert!((1..=2).contains(&walks_after(6)));
}

#[test]
fn a_profile_gives_each_handler_its_calls_and_its_time() {
    let brain = brain(
        "on = { ping = function() host.work(3) end, unused = function() end },
        run = { name = 'inner', on = { ping = function() host.work(2) return ai.PASS end }, run = ai.wait() }",
    );
    let (mut world, agents) = crowd(&brain, 2);
    let clock = std::sync::Arc::new(std::sync::Mutex::new(0.0));
    let worked = clock.clone();
    world.register("work", move |call| {
        *worked.lock().unwrap() += call.arguments[0].as_number().unwrap();
        Ok(().into())
    });
    world.start_profile(move || *clock.lock().unwrap());
    agents.iter().for_each(|agent| world.send(*agent, "ping", ()).unwrap());
    world.tick(0.1).unwrap();
    let profile = world.finish_profile().remove(0);
    let rows: Vec<_> = profile.handlers.iter().map(|one| (&*one.path, &*one.message, one.calls, one.seconds)).collect();
    assert_eq!(rows, [("inner", "ping", 2, 4.0), ("", "ping", 2, 6.0)]);
    assert_eq!((profile.seconds, profile.behaviours.iter().map(|one| one.seconds).sum()), (10.0, 0.0));
}

#[test]
fn a_lent_pool_is_used_and_commands_stay_in_order() {
    struct Backwards(AtomicUsize);
    impl Workers for Backwards {
        fn threads(&self) -> usize {
            4
        }

        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            self.0.fetch_add(count, Ordering::Relaxed);
            (0..count).rev().for_each(job);
        }
    }
    let ((mut world, agents), pool) = (crowd(&brain("run = ai.act('go')"), 3000), Arc::new(Backwards(0.into())));
    world.set_workers(pool.clone());
    world.tick(0.1).unwrap();
    assert!(world.drain_commands().map(|command| command.agent).eq(agents));
    assert!(pool.0.load(Ordering::Relaxed) > 1);
}

#[test]
fn flicker_is_warned_of_and_slow_switching_is_not() {
    let brain =
        brain("memory = { on = false }, run = ai.layers { { name = 'flee', when = 'on' }, { name = 'fight' } }");
    let warnings = |dt| {
        let (mut world, agents) = crowd(&brain, 1);
        for tick in 0..45 {
            world.set_value(agents[0], "on", tick % 2 == 0).unwrap();
            world.tick(dt).unwrap();
        }
        world.drain_warnings().map(|warning| warning.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(warnings(1.0), [""; 0]);
    assert!(
        matches!(&warnings(0.02)[..], [one] if one.contains("subject.lua:1: an agent flickers between `flee` and `fight`"))
    );
}

#[test]
fn short_lives_one_after_another_are_no_flicker() {
    let brain = brain("memory = { on = true }, run = ai.layers { { name = 'flee', when = 'on' }, { name = 'fight' } }");
    let (mut world, mut agents) = crowd(&brain, 1);
    for _ in 0..40 {
        world.tick(0.02).unwrap();
        world.set_value(agents[0], "on", false).unwrap();
        world.tick(0.02).unwrap();
        world.remove(agents.remove(0)).unwrap();
        agents.push(world.spawn(&brain).unwrap());
    }
    assert_eq!(world.drain_warnings().next(), None);
}

#[test]
fn limits_are_set_and_listed_by_name() {
    let mut limits = gumption::Limits::default();
    limits.set("call_depth", 7).unwrap();
    assert!(limits.call_depth == 7 && limits.iter().any(|limit| limit == ("call_depth", 7)));
    assert!(limits.set("cal_depth", 1).unwrap_err().to_string().contains("did you mean `call_depth`?"));
    assert_eq!(limits.set("call_depth", 1 << 40).unwrap_err().kind(), gumption::ErrorKind::InvalidValue);
}

#[test]
fn choosers_whose_work_multiplies_when_nested_cannot_stall_a_tick() {
    let planners = "for level = 1, 9 do
        local key = `n{level}`
        memory[key] = 0
        run = ai.planner {
          goals = { { name = 'count', pre = `{key} >= 100`, run = ai.set(`{key} = 0`) } },
          tasks = { { name = 'step', post = `{key} += 1`, run = run } } }
      end";
    let targets = "run = ai.check(false)
      for _ = 1, 50 do run = ai.utility { backoff = 0, { each = 'crowd', as = 'target', extends = run } } end";
    for nest in [planners, targets] {
        let text = format!(
            "local run, memory = ai.check(true), {{ crowd = {{}}, target = ai.agent }}; {nest}
             return ai.brain {{ name = 'glutton', memory = memory, run = run }}"
        );
        let glutton = Scripts::new(MemorySource::new()).brain_from_text("glutton.lua", &text).unwrap();
        let (mut world, mut limits) = (World::new(0), gumption::Limits::default());
        limits.work_per_update = 20_000;
        world.set_limits(limits);
        let counter = crate::saves::brain("name = 'counter', memory = { n = 0 }, run = ai.set('n += 1')");
        let crowd = [&glutton, &counter].map(|brain| world.spawn(brain).unwrap());
        world.set_value(crowd[0], "crowd", gumption::Table::from_iter(crowd)).and_then(|()| world.tick(0.1)).unwrap();
        let errors: Vec<_> = world.drain_errors().collect();
        assert!(errors.len() == 1 && errors[0].to_string().contains("`work_per_update` is 20000"), "{errors:?}");
        assert_eq!(world.value(crowd[1], "n"), Ok(1.into()));
    }
}
