//! One table under several names. The game reads each name's own copy, so it sees one that is out of step.

use gumption::{Agent, Limits, MemorySource, Scripts, Table, Tickets, Value, World};

const UNIT: &str = r#"
return ai.brain {
  name = "unit",
  world = { board = {} },
  memory = { orders = {}, same = {}, bag = {}, order = {}, last = {}, row = {} },
  on_enter = function(self)
    self.orders = { { kind = "hold" }, { kind = "hold" } }
    self.same, self.world.board, self.bag, self.last = self.orders, self.orders, { self.orders }, self.orders[2]
  end,
  on = {
    mark = function(self, name) self[name].marks = (self[name].marks or 0) + 1 end,
    fill = function(self, is_first) self.row = if is_first then { self.last } else { 0, self.last } end,
    push = function(self) table.insert(self.row, 1, self.last) end,
    rotate = function(self)
      table.remove(self.row, 1)
      table.insert(self.row, self.last)
    end,
  },
  run = ai.selector {
    ai.queue { from = "orders", as = "order", kinds = { hold = ai.wait(1) } },
    { name = "idle", run = ai.wait() },
  },
}"#;

fn unit() -> (World, Agent) {
    let brain = Scripts::new(MemorySource::new()).brain_from_text("unit.lua", UNIT).unwrap();
    let mut world = World::new(0);
    let agent = world.spawn(&brain).unwrap();
    tick(&mut world, 1);
    (world, agent)
}

fn tick(world: &mut World, count: usize) {
    (0..count).for_each(|_| world.tick(0.25).unwrap());
    assert_eq!(world.drain_errors().count(), 0);
}

fn hold() -> Table {
    Table::new().with("kind", "hold")
}

#[track_caller]
fn expect_orders(world: &World, agent: Agent, orders: &[Table]) {
    let list = Value::from(Table::from_iter(orders.iter().cloned()));
    let [orders, same, bag] = ["orders", "same", "bag"].map(|key| world.value(agent, key).unwrap());
    assert_eq!([&orders, &same, &bag.as_table().unwrap().items()[0], &world.shared("board").unwrap()], [&list; 4]);
}

#[test]
fn an_append_and_the_end_of_an_order_show_under_every_name() {
    let (mut world, agent) = unit();
    tick(&mut world, 4);
    expect_orders(&world, agent, &[hold()]);
    tick(&mut world, 8);
    expect_orders(&world, agent, &[]);

    world.append(agent, "same", hold().with("id", 1)).unwrap();
    world.append_shared("board", hold().with("id", 2)).unwrap();
    expect_orders(&world, agent, &[hold().with("id", 1), hold().with("id", 2)]);
    tick(&mut world, 5);
    expect_orders(&world, agent, &[hold().with("id", 2)]);
}

#[test]
fn the_names_stay_one_table_after_a_load_or_a_restore() {
    let (mut world, agent) = unit();
    let (save, snapshot) = (world.save(), world.snapshot());
    let play = |world: &mut World| {
        world.append(agent, "orders", hold()).unwrap();
        tick(world, 4);
        world.send(agent, "mark", "order").unwrap();
        tick(world, 1);
        expect_orders(world, agent, &[hold().with("marks", 1), hold()]);
        assert_eq!(world.value(agent, "last").unwrap(), hold().with("marks", 1).into());
        world.hash()
    };
    let hash = play(&mut world);
    world.load(&save, Tickets::Keep).unwrap();
    assert_eq!(play(&mut world), hash);
    world.restore(&snapshot, Tickets::Keep).unwrap();
    assert_eq!(play(&mut world), hash);
}

#[test]
fn a_write_of_a_key_replaces_only_that_key() {
    let (mut world, agent) = unit();
    world.set_value(agent, "same", world.value(agent, "orders").unwrap()).unwrap();
    world.append(agent, "same", hold()).unwrap();
    tick(&mut world, 4);
    let lengths = ["orders", "same"].map(|key| world.value(agent, key).unwrap().as_table().unwrap().length());
    assert_eq!(lengths, [1, 3]);
}

#[test]
fn an_append_that_is_too_deep_under_one_name_changes_none() {
    let (mut world, agent) = unit();
    let mut limits = Limits::default();
    limits.data_depth = 3;
    world.set_limits(limits);
    let error = world.append(agent, "orders", hold().with("inner", Table::new())).unwrap_err();
    assert!(error.to_string().contains("nested too deeply"), "{error}");
    expect_orders(&world, agent, &[hold(), hold()]);
}

#[test]
fn a_table_that_a_script_shifts_along_a_list_is_still_found_there() {
    for (is_first, shift) in [(true, "push"), (false, "rotate")] {
        let (mut world, agent) = unit();
        world.send(agent, "fill", is_first).unwrap();
        world.send(agent, shift, ()).unwrap();
        world.send(agent, "mark", "last").unwrap();
        tick(&mut world, 1);
        let marked = hold().with("marks", 1);
        assert_eq!(world.value(agent, "row").unwrap(), Table::from_iter([marked.clone(), marked]).into(), "{shift}");
    }
}
