//! `gumption run --profile`: the table that tells a designer what costs time and what keeps agents awake.

use gumption::inspect::{BehaviourProfile, BrainProfile};

use crate::console::table;

/// How many behaviours of each brain are listed by time. All that keep agents awake are listed too.
const COSTLIEST: usize = 8;

pub fn render(brains: &[BrainProfile], ticks: u64, seconds: f64) -> String {
    let per_tick = |seconds: f64| format!("{:.1}", seconds * 1e6 / ticks.max(1) as f64);
    let mut rows = vec![["", "µs a tick", "updates", "awake", "where"].map(String::from).to_vec()];
    let mut brains: Vec<_> = brains.iter().filter(|brain| brain.agent_ticks > 0).collect();
    brains.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    for brain in &brains {
        let share = |count: u64| format!("{:.1}%", 100.0 * count as f64 / brain.agent_ticks as f64);
        let place = |place: Option<&gumption::Place>| place.map_or(String::new(), ToString::to_string);
        let title = format!("{} (×{})", brain.brain.name(), brain.agent_ticks.div_ceil(ticks.max(1)));
        rows.push(vec![
            title,
            per_tick(brain.seconds),
            brain.walks.to_string(),
            share(brain.walks),
            place(brain.brain.place()),
        ]);
        for behaviour in worth_listing(brain) {
            rows.push(vec![
                format!("  {}", if behaviour.path.is_empty() { "(the brain)" } else { &behaviour.path }),
                per_tick(behaviour.seconds),
                behaviour.updates.to_string(),
                if behaviour.polls == 0 { String::new() } else { share(behaviour.polls) },
                place(behaviour.place.as_ref()),
            ]);
        }
    }
    let rest = seconds - brains.iter().map(|brain| brain.seconds).sum::<f64>();
    rows.push(vec!["the scene, meters, bodies and senses".into(), per_tick(rest.max(0.0))]);
    let legend = "\
For a brain, `awake` is how much of the time its agents were walked. For a behaviour, it is how much of the time that
behaviour kept them awake with a function, a read of another agent or a search. Measuring slows the run.";
    format!("{}\n\n{legend}\n", table(&rows))
}

fn worth_listing(brain: &BrainProfile) -> impl Iterator<Item = &BehaviourProfile> {
    let mut by_time: Vec<_> = brain.behaviours.iter().collect();
    by_time.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let is_listed = |(rank, one): &(usize, &BehaviourProfile)| (*rank < COSTLIEST && one.updates > 0) || one.polls > 0;
    by_time.into_iter().enumerate().filter(is_listed).map(|(_, behaviour)| behaviour)
}
