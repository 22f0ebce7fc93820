//! `gumption check`: finds mistakes without running the game.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gumption::inspect::is_script;
use gumption::{Finding, Folder, Place, Scripts, Severity};
use gumption_inspector::live::project_scripts;
use serde_json::{Value, json};

use crate::console::{Failure, Outcome, say};
use crate::files;

const EXAMPLES: &str = "\
Errors give the exit status 1. To accept a finding, end its line with `-- gumption: allow RULE`.

Examples:
  gumption check                  every Lua file below this folder
  gumption check guard.lua        one file and what it requires
  gumption check --strict         for CI: warnings fail too
  gumption check --json           one JSON object a finding, for editors";

/// Find mistakes in brains, scenes, modules and tests without running them
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Lua files, or folders to search for them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print each finding as one line of JSON, and nothing else
    #[arg(long)]
    json: bool,
    /// Fail on warnings as well as on errors
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Outcome {
    let mut projects = BTreeMap::<PathBuf, BTreeSet<String>>::new();
    for file in files::lua_files(&args.paths, |file| is_script(file))?.iter().filter(|file| !is_type_definitions(file))
    {
        let (folder, path) = Folder::project_of(file)?;
        projects.entry(folder.root().into()).or_default().insert(path);
    }
    if projects.is_empty() {
        return Err(Failure::Files("no Lua file was found: files are named *.lua or *.luau".into()));
    }
    let (mut errors, mut warnings) = (0, 0);
    for (root, paths) in &projects {
        let neighbours = project_scripts(root);
        let [paths, neighbours] =
            [paths, &neighbours].map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
        for finding in Scripts::new(Folder::new(root)).check(&paths, &neighbours) {
            *(if finding.diagnostic().severity() == Severity::Error { &mut errors } else { &mut warnings }) += 1;
            say(if args.json { as_json(&finding, root).to_string() } else { as_text(&finding, root) });
        }
    }
    if !args.json {
        let files = counted(projects.values().map(BTreeSet::len).sum(), "file");
        say(format_args!("{files} checked: {}, {}", counted(errors, "error"), counted(warnings, "warning")));
    }
    if errors > 0 || (args.strict && warnings > 0) { Err(Failure::Reported) } else { Ok(()) }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such a file is for the editor, and never runs.
fn is_type_definitions(file: &Path) -> bool {
    encoding_rs::UTF_8.decode(&files::start_of(file, 32)).0.starts_with("---@meta")
}

/// The file as a terminal or an editor that was started here can open it.
fn shown_path(place: &Place, root: &Path) -> String {
    let (file, here) = (root.join(place.file()), Path::new(".").canonicalize().unwrap_or_default());
    file.strip_prefix(here).unwrap_or(&file).display().to_string()
}

fn as_text(finding: &Finding, root: &Path) -> String {
    let mut text = finding.diagnostic().render();
    if let Some(place) = finding.diagnostic().place() {
        text = text.replacen(&format!("--> {}", place.file()), &format!("--> {}", shown_path(place, root)), 1);
    }
    text.replacen(':', &format!("[{}]:", finding.rule()), 1) + "\n"
}

fn as_json(finding: &Finding, root: &Path) -> Value {
    let (diagnostic, place) = (finding.diagnostic(), finding.diagnostic().place());
    let (start, end) =
        place.map(|place| (position(place, place.span().start), position(place, place.span().end))).unzip();
    json!({
        "severity": if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
        "rule": finding.rule(),
        "message": diagnostic.message(),
        "file": place.map(|place| shown_path(place, root)),
        "line": place.map(Place::line),
        "column": start.map(|(_, column)| column),
        "end_line": end.map(|(line, _)| line),
        "end_column": end.map(|(_, column)| column),
    })
}

/// The line and the character in it, both from 1.
fn position(place: &Place, byte: usize) -> (usize, usize) {
    let mut lines = place.source()[..byte].split('\n');
    (lines.clone().count(), lines.next_back().map_or(0, |line| line.chars().count()) + 1)
}
