//! Turns a file's text into a function.

use std::sync::Arc;

use super::origin;
use super::rewrite::{rewrite, writes};
use super::syntax::on_deep_stack;
use crate::bind::tables::constants;
use crate::lower::{self, Sketch};
use crate::script;
use crate::vm::{self, Lua, Slot};
use gumption_core::base::diagnostic::Diagnostic;
use gumption_core::base::error::{Error, Result};
use gumption_core::base::source::{self, unreadable};

const LARGEST_SCRIPT: usize = 8 << 20;
/// What compiling counts for, beside a step for each byte.
const STEPS_PER_FILE: usize = 10_000;

/// Compiles a file and pushes it as a function.
pub(crate) fn push_function(lua: Lua<'_>, path: &str, bytes: &[u8]) -> Result<Slot> {
    if bytes.len() > LARGEST_SCRIPT {
        return Err(unreadable(path, &format_args!("a script may have at most {LARGEST_SCRIPT} bytes")));
    }
    let (files, text) = (&lua.store().files, &*source::decode(path, bytes)?);
    lua.retain(text.len())?;
    lua.charge(STEPS_PER_FILE + text.len())?;
    let (name, file) = files.add(path, text);
    let (first_site, debuggable) = (files.sites.borrow().len(), files.debuggable.get());
    let sketches = &lua.store().sketches.all;
    let first_sketch = (!debuggable).then(|| sketches.borrow().len());
    let compile = |text: &str| vm::compile(text, !debuggable);
    let compiled = lua.untimed(|| {
        on_deep_stack(|| {
            compile(text)?;
            let rewritten = rewrite(text, first_site, first_sketch)?;
            let advice = if rewritten.scripts.is_empty() {
                ""
            } else {
                "; a script keeps at most about 70 values over a wait, so split it"
            };
            Ok((compile(&rewritten.text).map_err(|(line, message)| (line, message + advice))?, rewritten))
        })
    });
    let (bytecode, rewritten) = compiled.map_err(|(line, message): (u32, String)| {
        let message = stray_letter(text, line, &message).or_else(|| goto(text, line)).unwrap_or(message);
        let place = files.place(&name, line.min(text.lines().count().max(1) as u32));
        Error::script(vec![Diagnostic::error(format!("syntax error: {message}"), place)])
    })?;
    lua.retain(rewritten.sketches.iter().map(Sketch::size).sum())?;
    sketches.borrow_mut().extend(rewritten.sketches.into_iter().map(|sketch| Some(Box::new(sketch))));
    files.sites.borrow_mut().extend(rewritten.sites.into_iter().map(|site| Some((file.clone(), Arc::new(site)))));
    let wrapper = lua.load(&name, &bytecode).ok_or_else(|| unreadable(path, &"the scripts are out of memory"))?;
    lua.push_native(origin::note);
    lua.push_native(lower::offer);
    constants::push_flag(lua);
    lua.push_native(constants::copy_for_write);
    lua.push_native(writes::note_declaration);
    lua.push_native(writes::check_assignment);
    script::define::push_helper(lua, &name, rewritten.scripts);
    lua.push_handle(script::WAITS);
    lua.push_native(script::iterate::begin);
    lua.push_native(script::iterate::next);
    lua.push_native(script::requests::holds);
    let function = lua.call(wrapper);
    crate::debug::loaded(lua, path, text, function);
    Ok(function)
}

/// Explains a letter such as `é` in a name, which Luau reports by its number and by what it had expected instead.
fn stray_letter(text: &str, line: u32, complaint: &str) -> Option<String> {
    let number = complaint.split_once("Unicode character U+")?.1.split(' ').next()?;
    let is_accent = |letter: char| ('\u{300}'..='\u{36f}').contains(&letter);
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_' || is_accent(letter);
    let letter = char::from_u32(u32::from_str_radix(number, 16).ok()?).filter(|letter| is_in_name(*letter))?;
    // What stands in quotes is not at fault.
    let code = text.lines().nth((line as usize).checked_sub(1)?)?.split(['"', '\'']).step_by(2);
    let name = code.flat_map(|part| part.split(|letter| !is_in_name(letter))).find(|word| word.contains(letter));
    Some(format!(
        "`{}` cannot be a name; spell it with a to z, digits and `_` only. Strings and comments may have any letters",
        name.map_or(letter.to_string(), String::from)
    ))
}

/// Explains a `goto` or a label, which other Luas have.
fn goto(text: &str, line: u32) -> Option<String> {
    let code = text.lines().nth((line as usize).checked_sub(1)?)?.split("--").next()?;
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let is_jump =
        |words: &[&str]| words[0].rsplit([';', ')']).next() == Some("goto") && words[1].starts_with(is_in_name);
    let has_jump = |part: &str| part.split_whitespace().collect::<Vec<_>>().windows(2).any(is_jump);
    let label = code.trim().strip_prefix("::").and_then(|rest| rest.split_once("::"));
    // What stands in quotes is not at fault.
    (code.split(['"', '\'']).step_by(2).any(has_jump)
        || label.is_some_and(|(name, _)| name.trim().chars().all(is_in_name)))
    .then(|| {
        "Luau has no `goto` or labels; use `continue` to go on with a loop's next pass, or `break` to leave it".into()
    })
}
