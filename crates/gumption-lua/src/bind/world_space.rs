//! Grids, meshes, bodies and senses, as scripts see them. A place is a vector, or an agent that has a `position`.

mod grid;
mod ground;
mod mesh;

use gumption_grid::{Cell, Grid};
use smallvec::{SmallVec, smallvec};

pub(crate) use ground::SceneGround;

use super::handle::Handle;
use super::methods::Method;
use super::natives::Methods;
use crate::vm::{Item, Lua, Returns, Role, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Agent, Table, Text, Vector};
use gumption_core::runtime::spatial::{Ground, Plane};
use gumption_core::runtime::state::State;
use gumption_core::spatial::{self, Edit, Sightline};

/// Functions under `ai`.
pub(crate) const FUNCTIONS: Methods =
    &[("grid", grid::define), ("navmesh", mesh::define), ("cell", cell), ("has_tag", has_tag)];

/// Of both `self` and `world`.
pub(crate) const METHODS: &[Method] = &[
    ("is_on_grid", &["place"], is_on_grid),
    ("is_wall", &["place"], is_wall),
    ("cost", &["place"], cost),
    ("area", &["place"], area),
    ("locate", &["place"], locate),
    ("bodies_at", &["place", "tags"], bodies_at),
    ("influence", &["name", "place"], influence),
    ("free_slots", &["agent", "slot"], free_slots),
    ("slot_holders", &["agent", "slot"], slot_holders),
];

/// `self` stands in for the first argument that `world` takes.
pub(crate) const AGENT_METHODS: &[Method] = &[
    ("nearby", &["radius", "tags"], nearby),
    ("nearest", &["radius", "tags"], nearest),
    ("path", &["count"], path),
    ("can_reach", &["place", "other_place"], can_reach),
    ("line_of_sight", &["place", "other_place"], line_of_sight),
    ("path_length", &["place", "other_place"], path_length),
    ("noise", &["loudness", "name"], noise),
    ("broadcast_within", &["radius", "name", "data"], broadcast_within),
];

pub(crate) const WORLD_METHODS: &[Method] = &[
    ("nearby", &["place", "radius", "tags"], nearby),
    ("nearest", &["place", "radius", "tags"], nearest),
    ("path", &["agent", "count"], path),
    ("can_reach", &["from", "to"], can_reach),
    ("line_of_sight", &["from", "to"], line_of_sight),
    ("path_length", &["from", "to"], path_length),
    ("noise", &["place", "loudness", "name"], noise),
    ("broadcast_within", &["place", "radius", "name", "data"], broadcast_within),
    ("claimant", &["agent"], claimant),
    ("set_grid", &["grid"], set_grid),
    ("set_up", &["axis"], |lua| edit(lua, Edit::Up(ground::up(lua, 2, "the axis")?))),
    ("set_area", &["name", "changes"], set_area),
    ("set_wall", &["place", "wall"], set_wall),
    ("set_cost", &["place", "cost"], set_cost),
    ("set_game_movement", &["by_game"], |lua| edit(lua, Edit::GameMoves(lua.boolean(2, "the argument")?))),
];

/// Lends the whole state, whichever kind of code is running.
fn with_state<T>(lua: Lua<'_>, borrow: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
    if lua.role() != Role::Callback {
        return lua.world(|world| borrow(&mut world.state));
    }
    lua.with_agent(|cx| {
        cx.with_state(borrow).unwrap_or_else(|| Err(Error::invalid("this brain may only touch its own memory")))
    })
}

/// As the body of the agent in this slot finds it, if there is one.
#[inline]
fn with_ground<T>(lua: Lua<'_>, slot: Option<Slot>, read: impl FnOnce(Ground<'_>) -> T) -> Result<T> {
    let agent = slot.and_then(|slot| agent_in(lua, slot));
    lua.view(|state| {
        agent.and_then(|agent| state.ground_for(agent)).map_or_else(|| state.space.expect_ground(), Ok).map(read)
    })
}

fn edit(lua: Lua<'_>, edit: Edit) -> Returns {
    lua.world(|world| world.edit_space(edit)).map(|()| 0)
}

fn agent_in(lua: Lua<'_>, slot: Slot) -> Option<Agent> {
    if let Item::Handle(Handle::Agent(agent)) = lua.item(slot) { Some(agent) } else { None }
}

/// The slot of the place or agent that a method is about: `self`, or else the first argument of `world`.
fn subject(lua: Lua<'_>) -> Slot {
    if agent_in(lua, 1).is_some() { 1 } else { 2 }
}

/// The slot of the first of two places. `self` is that place unless it is given two.
fn first_of_two(lua: Lua<'_>) -> Slot {
    if lua.top() > 2 { 2 } else { subject(lua) }
}

#[inline]
fn place(lua: Lua<'_>, slot: Slot) -> Result<Vector> {
    match lua.item(slot) {
        Item::Vector(vector) => Ok(vector),
        Item::Handle(Handle::Agent(agent)) => lua.try_agent(|cx| cx.position_of(agent)).map_or_else(
            || {
                with_state(lua, |state| {
                    let nowhere = || Error::invalid(format!("agent {agent} has no `body`, so it is nowhere"));
                    state.locate(agent).and_then(|_| state.position_of(agent).ok_or_else(nowhere))
                })
            },
            Ok,
        ),
        _ => Err(lua.mismatch(slot, "a place", "a vector or an agent")),
    }
}

fn cell_in(lua: Lua<'_>, slot: Slot) -> Result<Cell> {
    let place = place(lua, slot)?;
    lua.view(|state| Ok(state.space.up().cell_of(place)))
}

/// One tag, a list of them, or nil for any body.
#[inline]
fn tags(lua: Lua<'_>, slot: Slot) -> Result<Option<SmallVec<[Text; 2]>>> {
    let wrong = || lua.mismatch(slot, "the tags", "a string or a list of strings");
    match lua.item(slot) {
        Item::Nil => Ok(None),
        Item::String => Ok(Some(smallvec![lua.name(slot, "the tag")?])),
        Item::Table | Item::View(_) => {
            let list = lua.record(slot, "the tags")?;
            let names = list.list().map(|item| item.as_str().map(Text::from));
            names.collect::<Option<_>>().filter(|_| list.fields().len() == 0).map(Some).ok_or_else(wrong)
        }
        _ => Err(wrong()),
    }
}

/// Asks the running agent's context if there is one, which leaves its block in place, and else the state.
macro_rules! search {
    ($lua:ident, |$space:ident| $query:expr) => {
        if $lua.role() == Role::Callback { $lua.with_agent(|$space| $query) } else { with_state($lua, |$space| $query) }
    };
}

fn cell(lua: Lua<'_>) -> Returns {
    // While a file loads there is no world yet.
    let (place, up) = (place(lua, 1)?, lua.view(|state| Ok(state.space.up())).unwrap_or_default());
    lua.give(up.center(up.cell_of(place)))
}

fn has_tag(lua: Lua<'_>) -> Returns {
    let (agent, tag) = (lua.optional(1, "the first argument", Lua::agent)?, lua.name(2, "the tag")?);
    lua.give(lua.view(|state| {
        let instance = agent.and_then(|agent| Some(&state.populations[state.agents.find(agent)?.population].instance));
        Ok(instance
            .is_some_and(|instance| instance.brain.compiled.body.as_ref().is_some_and(|body| body.tags.has(&tag))))
    })?)
}

fn is_on_grid(lua: Lua<'_>) -> Returns {
    let place = place(lua, 2)?;
    lua.give(with_ground(lua, None, |ground| ground.contains(place))?)
}

fn is_wall(lua: Lua<'_>) -> Returns {
    let place = place(lua, 2)?;
    lua.give(with_ground(lua, None, |ground| ground.is_wall(place))?)
}

fn cost(lua: Lua<'_>) -> Returns {
    let place = place(lua, 2)?;
    lua.give(with_ground(lua, None, |ground| u32::from(ground.cost(place)))?)
}

fn area(lua: Lua<'_>) -> Returns {
    let place = place(lua, 2)?;
    lua.give(with_ground(lua, None, |ground| ground.area(place).map(Text::from))?)
}

fn locate(lua: Lua<'_>) -> Returns {
    let place = place(lua, 2)?;
    lua.give(with_ground(lua, Some(1), |ground| ground.locate(place))?)
}

fn set_grid(lua: Lua<'_>) -> Returns {
    match lua.optional(2, "the argument", SceneGround::read)? {
        Some(ground) => lua.world(|world| ground.set(world)).map(|()| 0),
        None => edit(lua, Edit::Grid(None)),
    }
}

fn set_area(lua: Lua<'_>) -> Returns {
    let (name, changes) = (lua.text(2, "the area's name")?, lua.value(3)?);
    let changes = mesh::Part::new(&changes, "the changes".into(), &["open", "cost"])?;
    edit(lua, Edit::Area { name, is_open: changes.flag("open")?, cost: changes.cost()? })
}

fn set_wall(lua: Lua<'_>) -> Returns {
    let cell = cell_in(lua, 2)?;
    edit(lua, Edit::Wall { cell, is_wall: lua.optional(3, "the second argument", Lua::boolean)?.unwrap_or(true) })
}

fn set_cost(lua: Lua<'_>) -> Returns {
    let (cell, cost) = (cell_in(lua, 2)?, lua.number(3, "the cost")?);
    edit(lua, Edit::Cost { cell, cost: ground::cost(&cost.into(), "a cell's cost")? })
}

fn bodies_at(lua: Lua<'_>) -> Returns {
    let (place, tags) = (place(lua, 2)?, tags(lua, 3)?);
    lua.give(Table::from_iter(with_state(lua, |state| Ok(state.bodies_in(place, tags.as_deref())))?))
}

/// Nearest first. An agent is not near itself.
fn nearby(lua: Lua<'_>) -> Returns {
    let first = subject(lua);
    let (middle, itself) = (place(lua, first)?, agent_in(lua, first));
    let (radius, tags) = (lua.number(first + 1, "the radius")?, tags(lua, first + 2)?);
    let mut agents = SmallVec::<[Agent; 32]>::new();
    search!(lua, |space| {
        let found = space.nearby(middle, radius, tags.as_deref())?;
        agents.extend(found.iter().map(|one| one.id).filter(|agent| Some(*agent) != itself));
        Ok(())
    })?;
    lua.charge(agents.len())?;
    let list = lua.new_table(agents.len(), 0);
    for (index, agent) in (1..).zip(agents) {
        lua.push_handle(Handle::Agent(agent));
        lua.set_item(list, index);
    }
    Ok(1)
}

fn nearest(lua: Lua<'_>) -> Returns {
    let first = subject(lua);
    let (middle, itself) = (place(lua, first)?, agent_in(lua, first));
    let (radius, tags) = (lua.number(first + 1, "the radius")?, tags(lua, first + 2)?);
    lua.give(search!(lua, |space| space.nearest(middle, radius, tags.as_deref(), itself))?)
}

fn path(lua: Lua<'_>) -> Returns {
    let first = subject(lua);
    let agent = lua.agent(first, "the first argument")?;
    let most = lua
        .optional(first + 1, "the number of cells", Lua::count)?
        .map_or(usize::MAX, |most| most.try_into().unwrap_or(usize::MAX));
    lua.give(with_state(lua, |state| Ok(state.waypoints(agent).take(most).collect::<Table>()))?)
}

fn can_reach(lua: Lua<'_>) -> Returns {
    let first = first_of_two(lua);
    let (from, to) = (place(lua, first)?, place(lua, first + 1)?);
    let body = if agent_in(lua, first).is_some() { first } else { 1 };
    lua.give(with_ground(lua, Some(body), |ground| ground.can_reach(from, to))?)
}

fn line_of_sight(lua: Lua<'_>) -> Returns {
    let first = first_of_two(lua);
    let (from, to) = (place(lua, first)?, place(lua, first + 1)?);
    let line = Sightline::new(agent_in(lua, first), from, to, agent_in(lua, first + 1));
    // Tracing a line takes about as long as a step for each few cells.
    lua.charge((from.distance(to) / 4.0).min(f64::from(Grid::MAX_SIDE)) as usize)?;
    lua.give(match lua.role() {
        Role::Callback => lua.with_agent(|cx| cx.is_clear(line)),
        _ => lua.world(|world| spatial::is_clear(&world.state.space, &mut world.out, line)),
    }?)
}

fn path_length(lua: Lua<'_>) -> Returns {
    let first = first_of_two(lua);
    let (ends, body) = ([place(lua, first)?, place(lua, first + 1)?], agent_in(lua, first));
    let (length, work) = match lua.role() {
        Role::Callback => lua.with_agent(|cx| {
            let before = cx.work_left;
            Ok((cx.path_length(body, ends, f64::INFINITY), before.abs_diff(cx.work_left) as usize))
        }),
        _ => lua.world(|world| {
            Ok((world.state.path_length(&mut world.out, body, ends, f64::INFINITY), world.out.lengths.take_work()))
        }),
    }?;
    lua.charge(work)?;
    lua.give(length)
}

fn influence(lua: Lua<'_>) -> Returns {
    // Without a place, `self` stands in for it.
    let slot = if lua.top() < 3 && agent_in(lua, 1).is_some() { 1 } else { 3 };
    let (name, place) = (lua.name(2, "the influence's name")?, place(lua, slot)?);
    lua.give(match lua.role() {
        Role::Callback => lua.with_agent(|cx| cx.influence(&name, place)),
        _ => lua.world(|world| Ok(world.influence(&name, place))),
    }?)
}

fn free_slots(lua: Lua<'_>) -> Returns {
    let (owner, name) = (lua.agent(2, "the first argument")?, lua.name(3, "the slot's name")?);
    lua.give(lua.view(|state| state.free_slots(owner, &name))? as f64)
}

fn slot_holders(lua: Lua<'_>) -> Returns {
    let (owner, name) = (lua.agent(2, "the first argument")?, lua.name(3, "the slot's name")?);
    lua.give(lua.view(|state| {
        state.free_slots(owner, &name)?;
        Ok(state.claims.slots.group(owner, &name).into_iter().flat_map(|group| group.holders()).collect::<Table>())
    })?)
}

fn noise(lua: Lua<'_>) -> Returns {
    let first = subject(lua);
    let (position, loudness) = (place(lua, first)?, lua.number(first + 1, "the loudness")?);
    let name = lua.optional(first + 2, "the noise's name", Lua::text)?.unwrap_or_default();
    let Some(source) = lua.running_agent() else { return edit(lua, Edit::Noise { position, loudness, name }) };
    lua.with_agent(|cx| cx.may_output("make a noise"))?;
    with_state(lua, |state| state.make_noise(Some(source), position, loudness, name)).map(|()| 0)
}

fn broadcast_within(lua: Lua<'_>) -> Returns {
    let first = subject(lua);
    let (around, radius) = (place(lua, first)?, lua.number(first + 1, "the radius")?);
    let (name, data) = (lua.text(first + 2, "the message's name")?, lua.value(first + 3)?);
    let Some(sender) = lua.running_agent() else {
        return edit(lua, Edit::Broadcast { around, radius, name, data: (&data).into() });
    };
    lua.with_agent(|cx| cx.may_output("broadcast"))?;
    with_state(lua, |state| state.broadcast_within((around, radius), Some(sender), &name, &data)).map(|()| 0)
}

fn claimant(lua: Lua<'_>) -> Returns {
    let agent = lua.agent(2, "the argument")?;
    lua.give(lua.world(|world| Ok(world.claimant(agent)))?)
}
