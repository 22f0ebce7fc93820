//! A whole world to and from its saved form.

use std::sync::Arc;

use crate::base::command::{Command, Ticket};
use crate::base::digest::of_saved_value;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limits;
use crate::base::value::{Agent, Text};
use crate::format::{
    ConfigOverride, Format, Group, Row, SavedCommand, SavedMessage, SavedQueue, SavedValue, SavedWorld, Schema,
    version1,
};
use crate::runtime::spatial::Map;
use crate::runtime::state::{
    AgentEntry, AgentTable, BrainInstance, Population, QueuedMessage, Recipients, Shared, State,
};
use crate::spatial;
use crate::world::migrate::{BrainChanges, ChangeCounts, Changes, Mapping, sources};

/// No counter in a file may be larger, so that none can overflow.
const LARGEST_COUNT: u64 = 1 << 60;

/// A world that is ready to take the place of the present one.
pub struct Assembled {
    pub state: State,
    /// Those that were waiting, and a `cancel` for each action that the present code has no place for.
    pub commands: Vec<Command>,
    pub changes: Changes,
}

impl ConfigOverride {
    pub fn all(instance: &BrainInstance) -> Vec<Self> {
        let values = instance.brain.compiled.config.iter().zip(&instance.config);
        let all = values.map(|(declared, value)| Self {
            key: declared.name.clone(),
            default: of_saved_value(&declared.default),
            value: SavedValue(value.clone()),
        });
        all.filter(|setting| of_saved_value(&setting.value.0) != setting.default).collect()
    }

    /// Sets those whose default is still the same, and gives the keys of the others.
    pub fn apply(settings: Vec<Self>, instance: &mut BrainInstance) -> Vec<Text> {
        let mut lost = Vec::new();
        for Self { key, default, value } in settings {
            let declared = &instance.brain.compiled.config;
            let found = declared.position(&key).map(|at| (&declared[at], &mut instance.config[at]));
            match found {
                Some((one, held)) if of_saved_value(&one.default) == default && value.0.type_of() == Some(one.ty) => {
                    *held = value.0
                }
                // The value that was tried out has been written into the script.
                Some((one, _)) if one.default == value.0 => {}
                _ => lost.push(key),
            }
        }
        lost
    }
}

impl SavedMessage {
    /// The waiting messages that `wanted` picks, in the order of their sending.
    pub fn all(state: &State, wanted: impl Fn(&QueuedMessage) -> bool) -> Vec<Self> {
        let saved = |QueuedMessage { due, order, to, sender, name, data, weight }| Self {
            due,
            order,
            to: if let Recipients::One(agent) = to { Some(agent) } else { None },
            near: if let Recipients::Several(agents) = to { Some(agents) } else { None },
            sender,
            name,
            data: SavedValue(data),
            weight: weight as u32,
        };
        let mut all: Vec<Self> = state.mail.iter().filter(|message| wanted(message)).cloned().map(saved).collect();
        all.sort_unstable_by_key(|message| message.order);
        all
    }
}

impl SavedWorld {
    pub fn of(state: &State, commands: &[Command]) -> Self {
        let group = |population: &Population| {
            let brain = population.compiled();
            let rows =
                population.blocks.iter().flat_map(|block| (0..block.len()).map(|lane| Row::read(brain, block, lane)));
            Group { schema: Schema::of(brain), config: ConfigOverride::all(&population.instance), rows: rows.collect() }
        };
        let free = |number: &u32| {
            let entry = state.agents.entries[*number as usize];
            (Agent::new(*number, entry.generation), entry.row)
        };
        let command = |command: &Command| SavedCommand {
            kind: command.kind,
            agent: command.agent,
            name: command.name.clone(),
            args: SavedValue(command.args.clone()),
            ticket: command.ticket.map(Ticket::to_bits),
        };
        let queues = state.claims.slots.iter().filter(|(_, group)| group.queue().len() > 0);
        Self {
            seed: state.seed,
            time: state.time,
            ticks: state.ticks,
            draws: state.draws,
            plan_searches: state.searching,
            oldest_pick: state.oldest_pick,
            queues: queues
                .map(|(owner, group)| SavedQueue { owner, slot: group.name.clone(), agents: group.queue().collect() })
                .collect(),
            shared: state
                .shared
                .keys
                .iter()
                .map(|(key, value)| (key.name.clone(), SavedValue(value.clone())))
                .collect(),
            groups: state.populations.iter().map(group).collect(),
            free: state.agents.free.iter().map(free).collect(),
            first_serial: state.agents.first_serial,
            sent: state.mail.sent,
            messages: SavedMessage::all(state, |_| true),
            leaving: state.leaving.clone(),
            becoming: state.becoming.iter().map(|(agent, to)| (*agent, *to as u32)).collect(),
            commands: commands.iter().map(command).collect(),
            scene: state.scene.clone(),
            scene_grid: state.scene_grid,
            space: spatial::saved(&state.space),
        }
    }

    /// Refuses contents that no world has, and gives their entries. They all point at row 0 until the rows are written.
    fn check(&self) -> Result<AgentTable, &'static str> {
        if !(0.0..f64::from(f32::MAX)).contains(&self.time) || self.ticks.max(self.sent) > LARGEST_COUNT {
            return Err("its clock is out of range");
        }
        let weight: u64 = self.messages.iter().map(|message| u64::from(message.weight)).sum();
        if weight > i32::MAX as u64 || self.messages.iter().any(|message| message.due.is_nan()) {
            return Err("a message is out of range");
        }
        if self.groups.len() > State::MOST_BRAINS
            || self.becoming.iter().any(|(_, to)| *to as usize >= self.groups.len())
        {
            return Err("its list of brains is out of range");
        }
        for Group { schema, rows, .. } in &self.groups {
            schema.check()?;
            rows.iter().try_for_each(|row| row.check(schema))?;
        }
        let living = self.groups.iter().flat_map(|group| &group.rows).map(|row| (row.agent, 0, 0));
        let all = living.chain(self.free.iter().map(|(agent, serial)| (*agent, AgentEntry::EMPTY, *serial)));
        let mut entries = vec![None; all.clone().count().min(AgentTable::MOST_ENTRIES as usize)];
        for (agent, population, row) in all {
            match entries.get_mut(agent.index() as usize) {
                Some(entry @ None) if row.max(self.first_serial) < Ticket::SERIALS => {
                    *entry = Some(AgentEntry { generation: agent.generation(), population, row });
                }
                _ => return Err("its agents' handles are out of range or used twice"),
            }
        }
        Ok(AgentTable {
            entries: entries.into_iter().flatten().collect(),
            free: self.free.iter().map(|(agent, _)| agent.index()).collect(),
            first_serial: self.first_serial % Ticket::SERIALS,
            changes: 0,
        })
    }

    /// Builds the saved world with the brains, the `world` keys and the limits of `present`.
    pub fn assemble(self, present: &State) -> Result<Assembled> {
        let agents = self.check().map_err(|reason| Format::WORLD.damaged(reason))?;
        if let Some((saved, running)) = self.scene.as_ref().zip(present.scene.as_ref()).filter(|(a, b)| a != b) {
            return Err(Error::invalid(format!("the save is from the scene `{saved}`, and this is `{running}`")));
        }
        if agents.len() > present.limits.agents as usize {
            return Err(Limits::reached("the save has too many agents", present.limits.agents, "agents"));
        }
        let mut state =
            State { time: self.time, ticks: self.ticks, draws: self.draws, agents, ..State::new(self.seed) };
        (state.searching, state.scene_grid, state.limits) =
            (self.plan_searches, self.scene_grid, present.limits.clone());
        state.scene = self.scene.or_else(|| present.scene.clone());
        state.dormant = present.known().map(Population::emptied).collect();
        state.shared = Shared::of(present.shared.keys.iter().map(|(key, _)| key.clone()), 0);

        let command = |SavedCommand { kind, agent, name, args, ticket }| Command {
            kind,
            agent,
            name,
            args: args.0,
            ticket: ticket.map(Ticket::from_bits),
        };
        let mut commands: Vec<Command> = self.commands.into_iter().map(command).collect();
        let (mut changes, mut homes) = (Changes::default(), Vec::new());
        for (index, group) in self.groups.into_iter().enumerate() {
            let is_needed = !group.rows.is_empty() || self.becoming.iter().any(|(_, to)| *to as usize == index);
            let Some(brain) = namesake(&state, &group.schema).map(|known| known.instance.brain.clone()) else {
                if is_needed {
                    return Err(unknown_brain(&group.schema.name, present));
                }
                homes.push(0);
                continue;
            };
            let home = state.population_of(&brain)?;
            homes.push(home);
            let reset_config =
                ConfigOverride::apply(group.config, Arc::make_mut(&mut state.populations[home].instance));
            let is_edited = group.schema.sources != sources(&brain.compiled);
            let (mapping, mut counts) = (Mapping::new(group.schema, &brain, is_edited), ChangeCounts::default());
            for mut row in group.rows {
                let cuts = mapping.cuts(&row.running);
                counts.count(&cuts);
                commands.extend(mapping.cut(&mut row, &cuts));
                let at = state.add_row(home, row.agent);
                mapping.write(row, &mut state, at);
            }
            changes.brains.push(BrainChanges { reset_config, ..mapping.report(counts) });
        }

        changes.dropped_shared = state.shared.fill(self.shared.into_iter().map(|(key, value)| (key, value.0)));
        state.shared.forget(|agent| state.agents.find(agent).is_none());
        for SavedQueue { owner, slot, agents } in self.queues {
            for agent in
                agents.into_iter().filter(|agent| [owner, *agent].iter().all(|one| state.agents.find(*one).is_some()))
            {
                state.claims.join_queue(owner, &slot, agent);
            }
        }
        (state.mail.sent, state.oldest_pick) = (self.sent, self.oldest_pick);
        for SavedMessage { due, order, to, near, sender, name, data, weight } in self.messages {
            let to = to.map(Recipients::One).or(near.map(Recipients::Several)).unwrap_or(Recipients::All);
            state.mail.restore(QueuedMessage { due, order, to, sender, name, data: data.0, weight: weight as usize });
        }
        for agent in self.leaving {
            state
                .mark_removed(agent)
                .map_err(|_| Format::WORLD.damaged("it removes an agent that it does not have"))?;
        }
        state.becoming = self.becoming.into_iter().map(|(agent, to)| (agent, homes[to as usize])).collect();
        spatial::loaded(&mut state, self.space).map_err(|reason| Format::WORLD.damaged(reason))?;
        state.renew_constants(state.table_holders().collect::<Vec<_>>());
        state.wake_all();
        Ok(Assembled { state, commands, changes })
    }
}

impl State {
    /// Whether this is the grid that the scene gave, before any edits.
    pub fn has_scene_grid(&self, map: &Map) -> bool {
        map.digest() == self.scene_grid || map.grid().and_then(version1::grid_digest) == Some(self.scene_grid)
    }
}

/// The known brain for a saved one. Among several of its name, an unused one of the same schema is best.
pub(crate) fn namesake<'a>(state: &'a State, schema: &Schema) -> Option<&'a Population> {
    let namesakes = state.dormant.iter().chain(state.populations.iter().rev());
    let mut namesakes = namesakes.filter(|known| known.compiled().name == schema.name);
    let first = namesakes.next()?;
    if namesakes.clone().next().is_none() {
        return Some(first);
    }
    [first].into_iter().chain(namesakes).find(|known| Schema::of(known.compiled()) == *schema).or(Some(first))
}

pub(crate) fn unknown_brain(name: &str, state: &State) -> Error {
    let unknown = Error::unknown("brain", name, state.known().map(|known| known.instance.brain.name()));
    let advice = "list it in the scene's `brains`, or add it to the world before loading";
    Error::new(ErrorKind::UnknownName, format!("the save needs a brain that this world lacks; {advice}: {unknown}"))
}
