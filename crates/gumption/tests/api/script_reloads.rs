//! What edits, other files and the debugger do to an `ai.script`.

use std::sync::{Arc, Mutex};

use gumption::debug::{Debugger, Resume};
use gumption::{Brain, CommandKind, MemorySource, Scripts, Tickets, World};

const BURST: &str = "return ai.script(function(self, shots)
  for i = 1, shots do
    self:log('shot ' .. i)
    self:act('fire')
  end
end)";
const BOSS: &str = "local burst = require('./burst')
local pattern = ai.script(function(self)
  local round = 7
  self:run(burst, 3)
  self:log('round ' .. round)
  self:wait()
end)
return ai.brain { name = 'boss', run = pattern }";

fn load(boss: &str, burst: &str) -> Brain {
    Scripts::new(MemorySource::new().with("boss.lua", boss).with("burst.lua", burst)).brain("boss.lua").unwrap()
}

/// Finishes each action at once, and gives the log.
fn play(world: &mut World, ticks: usize) -> Vec<String> {
    for _ in 0..ticks {
        let started: Vec<_> = world.drain_commands().filter(|command| command.kind == CommandKind::Start).collect();
        started.iter().for_each(|command| _ = world.finish(command.ticket.unwrap(), true));
        world.tick(0.1).unwrap();
    }
    assert_eq!(world.drain_errors().next().map(|error| error.render()), None);
    world.drain_logs().map(|line| line.text.to_string()).collect()
}

fn at_the_second_shot() -> World {
    let mut world = World::new(1);
    world.spawn(&load(BOSS, BURST)).unwrap();
    assert_eq!(play(&mut world, 2), ["shot 1", "shot 2"]);
    world
}

#[test]
fn a_script_goes_on_wherever_its_code_has_moved() {
    let moved = |text: &str| {
        format!(
            "local other = {{ ai.wait(1) }}\n\n{}",
            text.replace("  self:", "  -- why\n\tself:").replace('\n', "\r\n")
        )
    };
    let mut world = at_the_second_shot();
    assert!(world.reload(&load(&moved(BOSS), &moved(BURST))).unwrap().kept_everything());
    assert_eq!(play(&mut world, 3), ["shot 3", "round 7"]);
}

#[test]
fn a_script_restarts_when_it_or_what_it_is_running_has_changed() {
    for (boss, burst) in [(&*BOSS.replace('7', "8"), BURST), (BOSS, &*BURST.replace("self:act", "i = i self:act"))] {
        for is_saved in [false, true] {
            let (mut world, brain) = (at_the_second_shot(), load(boss, burst));
            world.drain_commands().for_each(drop);
            let changes = if is_saved {
                let save = std::mem::replace(&mut world, World::new(1)).save();
                world.add_brain(&brain).unwrap();
                world.load(&save, Tickets::Keep)
            } else {
                world.reload(&brain)
            };
            assert!(
                changes
                    .unwrap()
                    .to_string()
                    .contains("1 agent restarted from `script#1`: the code of its script changed")
            );
            let cancelled: Vec<_> =
                world.drain_commands().map(|command| (command.kind, command.name.to_string())).collect();
            assert_eq!(cancelled, [(CommandKind::Cancel, "fire".into())]);
            assert_eq!(play(&mut world, 1), ["shot 1"]);
        }
    }
}

#[test]
fn an_edit_to_a_script_that_has_returned_restarts_nothing() {
    let mut world = at_the_second_shot();
    play(&mut world, 3);
    assert!(world.reload(&load(BOSS, "return ai.script(function() end)")).unwrap().kept_everything());
    assert!(play(&mut world, 3).is_empty());
}

#[test]
fn a_saved_agent_takes_its_wait_and_its_locals_to_another_world() {
    let text = "return ai.brain { name = 'a', run = ai.script(function(self)
      local me, friends = self, { self }
      self:wait(0.55)
      self:log(`{me == self} {friends[1] == self} {self:wait_until('held_for(true) > 0.5', 0)}`)
      self:wait()
    end) }";
    let (brain, [mut here, mut there]) = (load(text, ""), [1, 2].map(World::new));
    let agent = here.spawn(&brain).unwrap();
    play(&mut here, 3);
    there.spawn(&load("return ai.brain { name = 'other' }", "")).unwrap();
    there.add_brain(&brain).unwrap();
    there.load_agent(&here.save_agent(agent).unwrap()).unwrap();
    assert!(play(&mut there, 3).is_empty());
    assert_eq!(play(&mut there, 1), ["true true true"]);
}

#[test]
fn mistakes_name_the_line_as_it_was_written() {
    let first_error = |body: &str| {
        let text =
            format!("return ai.brain {{ name = 'a', run = ai.script(function(self)\n  self:wait(0)\n{body}\nend) }}");
        let error = match Scripts::new(MemorySource::new().with("a.lua", text)).brain("a.lua") {
            Err(error) => error.diagnostics()[0].clone(),
            Ok(brain) => {
                let mut world = World::new(1);
                world.spawn(&brain).unwrap();
                (0..4).for_each(|_| world.tick(0.1).unwrap());
                world.drain_errors().next().unwrap().diagnostic
            }
        };
        (error.place().unwrap().line(), error.message().to_owned())
    };
    for (body, line, part) in [
        ("for i = 1, 2 do\nself:wait(0)\nlocal n = i + {}\nend", 5, "arithmetic"),
        ("\npcall(function()\nself:wait(1)\nend)", 5, "cannot wait inside another function"),
        ("table.sort({}, function(a, b) return self:wait(1) end)", 3, "make this function an `ai.script`"),
        ("\nself:wait_until(self.ready)", 4, "must be an expression in quotes or a function"),
        ("local f = print\n\nself:wait(0) f()", 5, "cannot keep `f`"),
        ("ai.script(function(self)\nself:wait(1) end)", 3, "cannot make another"),
        ("local self = 1 self:wait(1)", 3, "give this local another name"),
    ] {
        let (found, message) = first_error(body);
        assert!(found == line && message.contains(part), "{found}: {message}");
    }
}

#[test]
fn the_debugger_stops_only_on_lines_that_run_and_shows_the_locals_as_written() {
    let stops = Arc::new(Mutex::new(Vec::new()));
    let seen = stops.clone();
    let debugger = Debugger::new(move |stop| {
        let locals = stop.scopes(0)[0].contents.unwrap();
        let locals = stop.variables(locals).unwrap().into_iter().filter(|one| one.name != "self");
        let mut locals: Vec<_> = locals.map(|one| format!("{}={}", one.name, one.value)).collect();
        locals.sort();
        seen.lock().unwrap().push(format!("{} {}", stop.place(), locals.join(" ")));
        Resume::Continue
    });
    let scripts = Scripts::new(MemorySource::new().with("boss.lua", BOSS).with("burst.lua", BURST));
    scripts.set_debugger(&debugger);
    debugger.set_breakpoints("burst.lua", &[3]);
    debugger.set_breakpoints("boss.lua", &[3, 5]);
    let mut world = World::new(1);
    world.spawn(&scripts.brain("boss.lua").unwrap()).unwrap();
    play(&mut world, 5);
    let shot = |i| format!("burst.lua:3 i={i} shots=3");
    assert_eq!(*stops.lock().unwrap(), ["boss.lua:3 ".into(), shot(1), shot(2), shot(3), "boss.lua:5 round=7".into()]);
}

#[test]
fn the_debugger_shows_the_local_that_hides_the_others() {
    let text = "return ai.brain { name = 'a', run = ai.script(function(self)
      local n = self:time() * 0 + 1
      local n = n + 1
      self:wait(0)
      do local n = n + 1
        self:wait(0)
        self:log(n)
      end
      self:log(n)
    end) }";
    let shown = Arc::new(Mutex::new(Vec::new()));
    let seen = shown.clone();
    let debugger = Debugger::new(move |stop| {
        seen.lock().unwrap().push(stop.evaluate(0, "n").unwrap().value);
        Resume::Continue
    });
    let scripts = Scripts::new(MemorySource::new().with("a.lua", text));
    scripts.set_debugger(&debugger);
    debugger.set_breakpoints("a.lua", &[7, 9]);
    let mut world = World::new(1);
    world.spawn(&scripts.brain("a.lua").unwrap()).unwrap();
    assert_eq!(play(&mut world, 3), ["3", "2"]);
    assert_eq!(*shown.lock().unwrap(), ["3", "2"]);
}

#[test]
fn check_reads_scripts_and_finds_a_wait_outside_one() {
    let text = "local helper = ai.script(function(self) self:wait_for('go') self.typo = 1 end)
return ai.brain { name = 'a', on_enter = function(self) self:send(self, 'go') self:wait(1) end,
  run = ai.script(function(self) self:run(helper) end) }";
    let findings = Scripts::new(MemorySource::new().with("a.lua", text)).check(&["a.lua"], &[]);
    let found: Vec<_> = findings.iter().map(|one| (one.rule(), one.diagnostic().place().unwrap().line())).collect();
    assert_eq!(found, [("unknown-key", 1), ("misplaced-wait", 2)]);
}
