//! Prints the public items of a crate, one a line, from rustdoc's JSON for it and for the crates that it re-exports.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

/// Traits that the compiler implements by itself, and that any private field may change.
const UNPROMISED: [&str; 6] = ["Freeze", "UnsafeUnpin", "Unpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"];

/// The crates whose items `gumption` re-exports.
const INNER: [&str; 3] = ["gumption_core", "gumption_lua", "gumption_check"];

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<String> = std::env::args().skip(1).collect();
    let (file, inner_files) = files.split_first().ok_or("usage: gumption-surface CRATE.json [INNER.json...]")?;
    let own = Path::new(file).file_stem().and_then(|stem| stem.to_str()).ok_or("the file has no name")?;
    let mut lines = items(file, own)?;
    let exported: BTreeSet<String> =
        lines.iter().filter_map(|line| line.strip_prefix("pub use ")).map(Into::into).collect();
    for file in inner_files {
        let is_exported = |path: &str| exported.contains(&path.split("::").take(2).collect::<Vec<_>>().join("::"));
        for line in items(file, own)? {
            // A foreign type is listed for the exported traits that it implements.
            if is_exported(subject(&line, own))
                || subject(&line, own).find(own).is_none() && line.split(' ').any(is_exported)
            {
                lines.remove(&format!("pub use {}", subject(&line, own)));
                lines.insert(line);
            }
        }
    }
    let mut lines = Vec::from_iter(lines);
    lines.sort_by_cached_key(|line| subject(line, own).to_owned());
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn items(file: &str, own: &str) -> Result<BTreeSet<String>, Box<dyn Error>> {
    let api = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build()?;
    let (mut lines, mut trait_impls) = (BTreeSet::new(), BTreeSet::new());
    for item in api.items() {
        let line = item.to_string();
        let implemented = line.strip_prefix("impl").map(|rest| rest.split_once(" for ").map(|(name, _)| name));
        // A trait's methods follow from the line that implements it.
        let is_implied = match implemented {
            Some(Some(name)) => {
                trait_impls.insert(item.id().0);
                name.rsplit("::").next().is_some_and(|name| UNPROMISED.contains(&name))
            }
            Some(None) => true,
            None => line.contains(" fn ") && item.parent_id().is_some_and(|parent| trait_impls.contains(&parent.0)),
        };
        lines.extend((!is_implied).then(|| without_foreign_paths(&line, own)));
    }
    Ok(lines)
}

/// The path of the item that a line is about, which keeps a type's lines together.
fn subject<'a>(line: &'a str, own: &str) -> &'a str {
    let about = line.split_once(" for ").filter(|_| line.starts_with("impl")).map_or(line, |(_, target)| target);
    let path = about.find(own).map_or(about, |start| &about[start..]);
    path.split(|letter| !is_in_path(letter)).next().unwrap_or(path)
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_:".contains(letter)
}

/// Where another crate keeps a type can change with its version, so only the type's name is listed.
fn without_foreign_paths(line: &str, own: &str) -> String {
    let shorten = |word: &str| -> String {
        let parts: Vec<&str> = word.split("::").collect();
        let first_type = parts.iter().position(|part| part.starts_with(char::is_uppercase));
        if own == "gumption" && INNER.contains(&parts[0]) {
            let module = parts.get(1).filter(|module| ["inspect", "debug"].contains(module));
            let rest = &parts[first_type.unwrap_or(1 + usize::from(module.is_some()))..];
            return [&own].into_iter().chain(module).chain(rest).copied().collect::<Vec<_>>().join("::");
        }
        first_type.filter(|_| ![own, ""].contains(&parts[0])).map_or(word.into(), |at| parts[at..].join("::"))
    };
    line.split_inclusive(|letter| !is_in_path(letter)).map(shorten).collect()
}
