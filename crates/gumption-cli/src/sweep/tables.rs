//! A sweep's rows as a summary or as CSV.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::SweepRow;
use crate::console::table;
use crate::json::{leaves, plain};

/// For each combination of settings, the mean and spread of every number in the reports. True counts as 1.
pub fn summary(rows: &[SweepRow]) -> String {
    let section = |rows: &[SweepRow]| {
        let mut samples = BTreeMap::<String, Vec<f64>>::new();
        for (name, leaf) in rows.iter().filter(|row| row.error.is_none()).flat_map(|row| leaves(&row.report)) {
            if let Some(number) = leaf.as_f64().or(leaf.as_bool().map(f64::from)) {
                samples.entry(name).or_default().push(number);
            }
        }
        let settings = rows[0].set.iter().map(|(name, value)| format!("{name}={}", plain(value)));
        let title = settings.chain([format!("{} runs", rows.len())]).collect::<Vec<_>>().join(", ");
        let mut lines = vec![[&*title, "mean", "std dev", "min", "max"].map(String::from).to_vec()];
        lines.extend(samples.iter().map(|(name, numbers)| {
            std::iter::once(format!("  {name}")).chain(statistics(numbers).map(figure)).collect()
        }));
        let failures =
            rows.iter().filter_map(|row| Some(format!("\n  seed {} failed: {}", row.seed, row.error.as_ref()?)));
        table(&lines) + &failures.collect::<String>()
    };
    rows.chunk_by(|a, b| a.set == b.set).map(section).collect::<Vec<_>>().join("\n\n")
}

fn figure(number: f64) -> String {
    if number.abs() < 1e12 { format!("{number:.3}") } else { format!("{number:.3e}") }
}

/// The mean, the sample's standard deviation, the least and the greatest.
fn statistics(numbers: &[f64]) -> [f64; 4] {
    let count = numbers.len() as f64;
    let mean = numbers.iter().sum::<f64>() / count;
    let variance = numbers.iter().map(|number| (number - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    let extreme = |pick| numbers.iter().copied().reduce(pick).unwrap_or(f64::NAN);
    [mean, variance.sqrt(), extreme(f64::min as fn(f64, f64) -> f64), extreme(f64::max)]
}

pub fn csv(rows: &[SweepRow]) -> String {
    let reports: Vec<BTreeMap<_, _>> = rows.iter().map(|row| leaves(&row.report).into_iter().collect()).collect();
    let names: BTreeSet<&String> = reports.iter().flat_map(BTreeMap::keys).collect();
    let mut header = vec!["seed".to_owned()];
    header.extend(rows.first().into_iter().flat_map(|row| row.set.keys().cloned()));
    header.push("hash".into());
    header.extend(names.iter().map(|name| format!("report.{name}")));
    header.push("error".into());

    let mut lines = vec![header.into_iter().map(Json::String).collect::<Vec<_>>()];
    for (row, report) in rows.iter().zip(&reports) {
        let mut cells = vec![row.seed.into()];
        cells.extend(row.set.values().cloned());
        // Without the prefix, a spreadsheet would turn a hash such as 12e4567890123456 into a number.
        cells.push(row.hash.as_ref().map(|hash| format!("0x{hash}")).into());
        cells.extend(names.iter().map(|name| report.get(*name).cloned().unwrap_or_default()));
        cells.push(row.error.clone().into());
        lines.push(cells);
    }
    lines.iter().map(|cells| cells.iter().map(cell).collect::<Vec<_>>().join(",") + "\n").collect()
}

/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => {
            let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
            let text = format!("{}{text}", if is_formula { "'" } else { "" });
            if text.contains([',', ';', '"', '\t', '\r', '\n']) {
                format!("\"{}\"", text.replace('"', "\"\""))
            } else {
                text
            }
        }
        other => other.to_string(),
    }
}
