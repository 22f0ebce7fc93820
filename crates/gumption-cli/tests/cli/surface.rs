//! The subcommands, flags and keys that users' scripts rely on.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::project::{Project, in_repository};
use crate::run::DICE;

const LISTING: &str = "tests/cli-surface.txt";

/// Each argument and flag of each subcommand, with its default and its possible values.
fn flags(project: &Project) -> Vec<String> {
    let help = project.run("-h").out;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut found = Vec::new();
    for command in commands.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        found.push(command.to_owned());
        for line in project.run(&format!("{command} -h")).out.lines().map(str::trim) {
            let Some((flag, help)) = line.split_once("  ").filter(|_| line.starts_with(['-', '<', '['])) else {
                continue;
            };
            let tail = ["[default: ", "[possible values: "].iter().find_map(|mark| help.find(mark));
            found.push(format!("{command} {flag} {}", tail.map_or("", |at| &help[at..])).trim().to_owned());
        }
    }
    found.retain(|line| !line.ends_with("--help"));
    found
}

/// The keys of an object and of those in it. What is in `report` and `set` is the user's.
fn keys(lead: &str, object: &Json) -> Vec<String> {
    let fields = object.as_object().into_iter().flatten();
    let with_inner = fields.flat_map(|(key, value)| {
        let inner =
            if ["report", "set"].contains(&&**key) { Vec::new() } else { keys(&format!("{lead}{key}."), value) };
        inner.into_iter().chain([format!("{lead}{key}")])
    });
    with_inner.collect()
}

fn surface() -> BTreeSet<String> {
    let project = Project::with(&[("dice.lua", DICE), ("wrong.lua", "return {")]);
    let mut found = BTreeSet::from_iter(flags(&project));
    let mut add = |call: &str| {
        let lead = format!("{} --json: ", call.split(' ').next().unwrap());
        found.extend(keys(&lead, &project.run(&format!("{call} --json")).json()[0]));
    };
    add("run dice.lua --ticks 2 --record run.rec");
    add("sweep dice.lua --ticks 1 --set player.sides=0");
    add("check wrong.lua");
    let csv = project.run("sweep dice.lua --ticks 1 --set player.sides=2 --csv").out;
    project.write("dice.lua", DICE.replace("+=", "-="));
    add("replay run.rec --project .");
    found.insert(format!("sweep --csv: {}", csv.lines().next().unwrap()));

    let extension = std::fs::read_to_string(in_repository("editors/vscode/package.json")).unwrap();
    let extension: Json = serde_json::from_str(&extension).unwrap();
    for (request, schema) in extension["contributes"]["debuggers"][0]["configurationAttributes"].as_object().unwrap() {
        found.extend(schema["properties"].as_object().unwrap().keys().map(|key| format!("dap {request}: {key}")));
    }
    found
}

#[test]
fn the_command_line_is_as_listed() {
    let surface = surface();
    if std::env::var_os("GUMPTION_BLESS").is_some() {
        std::fs::write(in_repository(LISTING), surface.iter().flat_map(|line| [line, "\n"]).collect::<String>())
            .unwrap();
    }
    let listed = std::fs::read_to_string(in_repository(LISTING)).unwrap().lines().map(String::from).collect();
    let changed: Vec<_> = surface.symmetric_difference(&listed).collect();
    assert!(changed.is_empty(), "users rely on these; if that is meant, run again with GUMPTION_BLESS=1: {changed:#?}");
}
