//! `gumption run --profile`: the table that tells a designer what costs time and what keeps agents awake.

use gumption::inspect::{BehaviourProfile, BrainProfile};

use crate::console::table;

/// How many behaviours and handlers of each brain are listed by time. All behaviours that keep agents awake are listed too.
const COSTLIEST: usize = 8;

pub fn render(brains: &[BrainProfile], ticks: u64, seconds: f64) -> String {
    let per_tick = |seconds: f64| format!("{:.1}", seconds * 1e6 / ticks.max(1) as f64);
    let mut rows = vec![["", "µs a tick", "updates", "in Lua", "awake", "where"].map(String::from).to_vec()];
    let mut brains: Vec<_> = brains.iter().filter(|brain| brain.agent_ticks > 0).collect();
    brains.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    for brain in &brains {
        let share = |count: u64| format!("{:.1}%", 100.0 * count as f64 / brain.agent_ticks as f64);
        let place = |place: Option<&gumption::Place>| place.map_or(String::new(), ToString::to_string);
        let count = |count: u64| if count == 0 { String::new() } else { count.to_string() };
        let in_behaviours: u64 = brain.behaviours.iter().map(|behaviour| behaviour.lua_calls).sum();
        let in_handlers: u64 = brain.handlers.iter().map(|handler| handler.calls).sum();
        let title = format!("{} (×{})", brain.brain.name(), brain.agent_ticks.div_ceil(ticks.max(1)));
        rows.push(vec![
            title,
            per_tick(brain.seconds),
            brain.walks.to_string(),
            count(in_behaviours + in_handlers),
            share(brain.walks),
            place(brain.brain.place()),
        ]);
        for behaviour in worth_listing(brain) {
            rows.push(vec![
                format!("  {}", if behaviour.path.is_empty() { "(the brain)" } else { &behaviour.path }),
                per_tick(behaviour.seconds),
                behaviour.updates.to_string(),
                count(behaviour.lua_calls),
                if behaviour.polls == 0 { String::new() } else { share(behaviour.polls) },
                place(behaviour.place.as_ref()),
            ]);
        }
        let mut handlers: Vec<_> = brain.handlers.iter().collect();
        handlers.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        for handler in handlers.into_iter().take(COSTLIEST) {
            let owner = if handler.path.is_empty() { String::new() } else { format!("{} ", handler.path) };
            rows.push(vec![
                format!("  {owner}on {}", handler.message),
                per_tick(handler.seconds),
                handler.calls.to_string(),
                handler.calls.to_string(),
                String::new(),
                place(handler.place.as_ref()),
            ]);
        }
    }
    let rest = seconds - brains.iter().map(|brain| brain.seconds).sum::<f64>();
    rows.push(vec!["the scene, meters, bodies and senses".into(), per_tick(rest.max(0.0))]);
    let legend = "\
For a brain, `awake` is how much of the time its agents were walked. For a behaviour, it is how much of the time that
behaviour kept them awake with a function, a read of another agent or a search. `in Lua` counts the calls of functions
that were not simple enough to run without Lua. A row with `on` is a message's handler. Measuring slows the run.";
    format!("{}\n\n{legend}\n", table(&rows))
}

fn worth_listing(brain: &BrainProfile) -> impl Iterator<Item = &BehaviourProfile> {
    let mut by_time: Vec<_> = brain.behaviours.iter().collect();
    by_time.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let is_listed = |(rank, one): &(usize, &BehaviourProfile)| (*rank < COSTLIEST && one.updates > 0) || one.polls > 0;
    by_time.into_iter().enumerate().filter(is_listed).map(|(_, behaviour)| behaviour)
}
