//! Plays `inputs.txt` through the Rust API. Every other host must come to the same hash.

use std::collections::BTreeMap;

use gumption::{CommandKind, MemorySource, Result, Scripts, Value, Vector, World};

/// The world after the last input.
pub fn play() -> Result<World> {
    let brain = Scripts::new(MemorySource::new().with("sentry.lua", include_str!("sentry.lua"))).brain("sentry.lua")?;
    let mut world = World::new(7);
    world.add_brain(&brain)?;
    world.register("armour", |call| {
        let damage = call.arguments.first().and_then(Value::as_number).ok_or("expected a number")?;
        Ok((damage / 2.0).into())
    });
    let (mut agents, mut tickets, mut effort) = (Vec::new(), BTreeMap::new(), 0.0);
    for line in include_str!("inputs.txt").lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let number = |index: usize| words[index].parse::<f64>().expect(line);
        let agent = || agents[number(1) as usize];
        match words[0] {
            "spawn" => agents.push(world.spawn(&brain)?),
            "remove" => world.remove(agent())?,
            "set" => world.set_value(agent(), words[2], number(3))?,
            "vector" => {
                let [x, y, z] = [3, 4, 5].map(|index| number(index) as f32);
                world.set_value(agent(), words[2], Vector::new(x, y, z))?;
            }
            "column" => {
                let numbers: Vec<f64> = (2..words.len()).map(number).collect();
                world.write_column(&brain, &brain.key(words[1])?, &numbers)?;
            }
            "shared" => world.set_shared(words[1], number(2))?,
            "config" => world.set_config(&brain, words[1], number(2))?,
            "send" => world.send(agent(), words[2], number(3))?,
            "broadcast" => world.broadcast(words[1], number(2))?,
            "finish" => drop(world.finish(tickets[&agent()], number(2) != 0.0)),
            "effort" => world.set_shared("effort", effort)?,
            "tick" => {
                for _ in 0..number(2) as usize {
                    world.tick(number(1))?;
                    for start in world.drain_commands().filter(|command| command.kind == CommandKind::Start) {
                        tickets.extend(start.ticket.map(|ticket| (start.agent, ticket)));
                        effort += start.args.as_table().and_then(|args| args.get("effort")?.as_number()).expect(line);
                    }
                }
            }
            _ => panic!("unknown input: {line}"),
        }
    }
    assert_eq!(world.drain_errors().map(|error| error.to_string()).collect::<Vec<_>>(), [""; 0]);
    Ok(world)
}
