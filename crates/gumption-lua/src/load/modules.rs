//! `require`, and running each file once.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{compile, freeze};
use crate::vm::{Lua, Pinned, Returns, Role, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::file_names::is_script;
use gumption_core::base::source::{resolve, unreadable};

const ENDINGS: [&str; 4] = [".lua", ".luau", "/init.lua", "/init.luau"];
const LONGEST_CHAIN: usize = 64;
const STEPS_PER_READ: usize = 1_000;

#[derive(Default)]
pub(crate) struct Modules {
    /// What each file returned.
    results: RefCell<BTreeMap<String, Pinned>>,
    /// The files that are running, outermost first.
    loading: RefCell<Vec<String>>,
}

impl Modules {
    pub fn innermost(&self) -> Option<String> {
        self.loading.borrow().last().cloned()
    }
}

/// Pushes what the file returns, running it if this is its first use.
pub(crate) fn push_file(lua: Lua<'_>, path: &str) -> Result<Slot> {
    let path = resolve("", path)?;
    push_if_present(lua, &path)?.ok_or_else(|| unreadable(&path, &"there is no such file"))
}

fn push_if_present(lua: Lua<'_>, path: &str) -> Result<Option<Slot>> {
    let modules = &lua.store().modules;
    if let Some(result) = modules.results.borrow().get(path) {
        return Ok(Some(lua.fetch(*result)));
    }
    let chain = modules.loading.borrow().clone();
    if let Some(start) = chain.iter().position(|loading| loading == path) {
        return Err(Error::invalid(format!("files require each other: {} -> {path}", chain[start..].join(" -> "))));
    }
    if chain.len() >= LONGEST_CHAIN {
        return Err(Error::invalid(format!("`require` is nested more than {LONGEST_CHAIN} deep")));
    }
    lua.retain(path.len())?;
    lua.charge(STEPS_PER_READ)?;
    let Some(bytes) = lua.store().read(path)? else { return Ok(None) };
    lua.store().brains.keep_group(lua.store().brains.open_group());
    let (result, pinned) = run(lua, path, &bytes)?;
    modules.results.borrow_mut().insert(path.into(), pinned);
    Ok(Some(result))
}

/// Runs text as the file at `path`, and pushes what it returns.
pub(crate) fn run(lua: Lua<'_>, path: &str, bytes: &[u8]) -> Result<(Slot, Pinned)> {
    /// Ends the load also when a Lua error passes.
    struct Loading<'a>(Lua<'a>, u64);
    impl Drop for Loading<'_> {
        fn drop(&mut self) {
            self.0.store().modules.loading.borrow_mut().pop();
            self.0.store().stream.set(self.1);
        }
    }
    lua.store().modules.loading.borrow_mut().push(path.into());
    lua.store().tests.forget(path);
    // Each file draws the same numbers whatever was loaded before it.
    let _loading = Loading(lua, lua.store().stream.replace(0));
    let result = lua.call(compile::push_function(lua, path, bytes)?);
    Ok((result, freeze::later(lua, result)))
}

/// The path that was probably meant by a dotted module name, or by one with backslashes.
fn respell(name: &str) -> String {
    let is_dotted = !is_script(name) && !name.contains(['/', '\\']);
    let path = name.replace(if is_dotted { '.' } else { '\\' }, "/");
    if path.starts_with("./") || path.starts_with("../") { path } else { format!("./{}", path.trim_start_matches('/')) }
}

pub(crate) fn require(lua: Lua<'_>) -> Returns {
    let name = lua.text(1, "the path")?;
    if !matches!(lua.role(), Role::Load | Role::Test) {
        return Err(Error::invalid("`require` works only while a file loads; move it to the top of the file"));
    }
    if !name.starts_with("./") && !name.starts_with("../") {
        return Err(Error::invalid(format!("a required path begins with `./` or `../`, as in `{}`", respell(&name))));
    }
    let path = resolve(lua.caller().as_ref().map_or("", |place| place.file()), &name)?;
    let endings: &[&str] = if is_script(&path) { &[""] } else { &ENDINGS };
    for ending in endings {
        if push_if_present(lua, format!("{path}{ending}").trim_start_matches('/'))?.is_some() {
            return Ok(1);
        }
    }
    Err(unreadable(&name, &format_args!("there is no `{path}{}`", endings[0])))
}
