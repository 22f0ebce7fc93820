//! Prints the public items of a crate, one a line, from rustdoc's JSON for it and for the crates that it re-exports.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;

/// Traits that the compiler implements by itself, and that any private field may change.
const UNPROMISED: [&str; 6] = ["Freeze", "UnsafeUnpin", "Unpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"];

/// The crates whose items `gumption` re-exports, and the modules that it re-exports whole.
const INNER: [&str; 3] = ["gumption_core", "gumption_lua", "gumption_check"];
const MODULES: [&str; 2] = ["inspect", "debug"];

/// The path by which users reach each item of the inner crates, by its name.
type Exports = BTreeMap<String, String>;

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<String> = std::env::args().skip(1).collect();
    let (file, inner_files) = files.split_first().ok_or("usage: gumption-surface CRATE.json [INNER.json...]")?;
    let own = Path::new(file).file_stem().and_then(|stem| stem.to_str()).ok_or("the file has no name")?;
    let outer = items(file)?;
    let inner = inner_files.iter().map(|file| items(file)).collect::<Result<Vec<_>, _>>()?.concat();
    let exports = exports(&outer, &inner, own);
    let mut lines: BTreeSet<String> = outer.iter().map(|line| shorten(line, own, &exports)).collect();
    for line in &inner {
        let line = shorten(line, own, &exports);
        // A foreign type is listed for the exported traits that it implements.
        let is_own_impl = line.starts_with("impl") && line.split(' ').any(|word| word.starts_with(&format!("{own}::")));
        if subject(&line, own).starts_with(&format!("{own}::"))
            || is_own_impl && !INNER.iter().any(|name| line.contains(name))
        {
            lines.remove(&format!("pub use {}", subject(&line, own)));
            lines.insert(line);
        }
    }
    let mut lines = Vec::from_iter(lines);
    lines.sort_by_cached_key(|line| subject(line, own).to_owned());
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn items(file: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let api = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build()?;
    let (mut lines, mut trait_impls) = (Vec::new(), BTreeSet::new());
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
        lines.extend((!is_implied).then_some(line));
    }
    Ok(lines)
}

/// The path of the item that a line is about, which keeps a type's lines together.
fn subject<'a>(line: &'a str, own: &str) -> &'a str {
    let about = line.split_once(" for ").filter(|_| line.starts_with("impl")).map_or(line, |(_, target)| target);
    let path = about.find(own).map_or(about, |start| &about[start..]);
    path.split(|letter| !is_in_path(letter)).next().unwrap_or(path).trim_end_matches(':')
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_:".contains(letter)
}

fn exports(outer: &[String], inner: &[String], own: &str) -> Exports {
    let in_modules = inner.iter().filter_map(|line| match subject(line, own).split("::").collect::<Vec<_>>()[..] {
        [_, module, name] if MODULES.contains(&module) && !line.starts_with("pub mod") => {
            Some((name.to_owned(), format!("{own}::{module}::{name}")))
        }
        _ => None,
    });
    let at_root = outer.iter().filter_map(|line| line.strip_prefix("pub use "));
    in_modules.chain(at_root.filter_map(|path| Some((path.rsplit_once("::")?.1.to_owned(), path.to_owned())))).collect()
}

/// Where another crate keeps a type can change with its version, so only the type's name is listed.
fn shorten(line: &str, own: &str, exports: &Exports) -> String {
    let shorten_path = |word: &str| -> String {
        let parts: Vec<&str> = word.split("::").collect();
        let first_type = parts.iter().position(|part| part.starts_with(char::is_uppercase));
        if own == "gumption" && INNER.contains(&parts[0]) {
            let rest = parts[first_type.unwrap_or(parts.len() - 1)..].join("::");
            let (name, tail) =
                rest.split_at(rest.find(|letter| letter == ':' || !is_in_path(letter)).unwrap_or(rest.len()));
            return exports.get(name).map_or(word.into(), |path| format!("{path}{tail}"));
        }
        first_type.filter(|_| ![own, ""].contains(&parts[0])).map_or(word.into(), |at| parts[at..].join("::"))
    };
    line.split_inclusive(|letter| !is_in_path(letter)).map(shorten_path).collect()
}
