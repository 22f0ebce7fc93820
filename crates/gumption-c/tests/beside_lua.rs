//! A game that has a Lua of its own links and runs both.

use gumption::{MemorySource, Scripts, Value, World};

#[test]
fn lua_5_4_runs_beside_gumption_and_inside_a_host_function() {
    let version = || mlua::Lua::new().load("return _VERSION").eval::<String>().unwrap();
    let text = "return ai.brain { name = 'a', memory = { version = '' }, on_update = function(self)
        self.version = host.version()
        error('Luau still unwinds')
      end }";
    let mut world = World::new(0);
    world.register("version", move |_| Ok(version().into()));
    let agent = world.spawn(&Scripts::new(MemorySource::new()).brain_from_text("a.lua", text).unwrap()).unwrap();
    world.tick(0.1).unwrap();
    assert_eq!(world.value(agent, "version"), Ok(Value::from("Lua 5.4")));
    assert!(world.drain_errors().next().unwrap().to_string().contains("Luau still unwinds"));
    assert!(mlua::Lua::new().load("error('so does Lua')").exec().unwrap_err().to_string().contains("so does Lua"));
}
