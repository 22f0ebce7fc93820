//! Running what the user types while a script is stopped.

use super::stop::{Stop, Subject};
use super::variables::{Variable, describe, push_visible};
use crate::bind::handle::Handle;
use crate::load::syntax::on_deep_stack;
use crate::vm::{self, Bytecode};
use gumption_core::base::error::{Error, ErrorKind, Result};

const CHUNK: &str = "(console)";

impl Stop<'_> {
    /// Runs a Lua expression or statement as if it stood in a frame. It may do what the stopped function may, such as
    /// write `self`, but it cannot assign to a local. A frame that is no function sees only `self` and the globals.
    pub fn evaluate(&mut self, frame: usize, text: &str) -> Result<Variable> {
        let subject = self.frames.get(frame).ok_or_else(|| Error::invalid("there is no such frame"))?.subject;
        let outcome = self.lua.aside(|lua| {
            let mut visible = Vec::new();
            if let Some(agent) = lua.running_agent() {
                lua.push_handle(Handle::Agent(agent));
                visible.push(("self".into(), lua.top()));
            }
            if let Subject::Call(depth) = subject {
                visible.extend(push_visible(lua, depth));
            }
            visible.retain(|(name, _)| text.contains(name));
            let names: Vec<&str> = visible.iter().map(|(name, _)| name.as_str()).collect();
            let function = lua.load(CHUNK, &compile(text, &names)?);
            let function = function.ok_or_else(|| Error::new(ErrorKind::Limit, "the scripts are out of memory"))?;
            visible.iter().for_each(|(_, slot)| lua.push_copy(*slot));
            Ok(describe(lua, text.into(), lua.call(function), &mut self.things))
        });
        // The place in an error would be the stopped line, which is not at fault.
        outcome.map_err(|error| {
            let message = error.diagnostics().first().map_or("", |first| first.message());
            let plain = message.strip_prefix(CHUNK).and_then(|rest| Some(rest.split_once(": ")?.1));
            Error::new(error.kind(), plain.unwrap_or(message))
        })
    }
}

/// A function that takes the named values and runs the text.
fn compile(text: &str, names: &[&str]) -> Result<Bytecode> {
    let head = format!("local {} = ...; ", if names.is_empty() { "_".into() } else { names.join(", ") });
    let attempt = |lead: &str| on_deep_stack(|| vm::compile(&format!("{head}{lead}{text}"), false));
    attempt("return ").or_else(|(_, complaint)| match names.iter().find(|name| assigns(text, name)) {
        Some(name) => Err(Error::invalid(format!("the local `{name}` cannot be changed here, only memory and tables"))),
        None => attempt("").map_err(|_| Error::new(ErrorKind::Script, format!("syntax error: {complaint}"))),
    })
}

/// Whether the statement begins with `name =`, `name +=` or the like.
fn assigns(statement: &str, name: &str) -> bool {
    let rest = statement.trim_start().strip_prefix(name).map(str::trim_start);
    rest.is_some_and(|rest| rest.trim_start_matches(['+', '-', '*', '/', '%', '^', '.']).starts_with('='))
}
