//! Prints the public items in a file of rustdoc's JSON, one a line.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

/// Traits that the compiler implements by itself, and that any private field may change.
const UNPROMISED: [&str; 6] = ["Freeze", "UnsafeUnpin", "Unpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"];

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: gumption-surface CRATE.json")?;
    let own = Path::new(&file).file_stem().and_then(|stem| stem.to_str()).ok_or("the file has no name")?;
    let api = public_api::Builder::from_rustdoc_json(&file).omit_blanket_impls(true).build()?;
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
    let mut lines = Vec::from_iter(lines);
    lines.sort_by_cached_key(|line| subject(line, own).to_owned());
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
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
        first_type.filter(|_| ![own, ""].contains(&parts[0])).map_or(word.into(), |at| parts[at..].join("::"))
    };
    line.split_inclusive(|letter| !is_in_path(letter)).map(shorten).collect()
}
