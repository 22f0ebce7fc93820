//! Luau as it comes, to compare with.

use gumption_luau::{Budget, Context, Fault, Stack, State, compile};

struct Plain;

impl Context for Plain {
    type Lua<'a> = Stack<'a>;
    type Error = String;

    fn wrap<'a>(&'a self, stack: Stack<'a>) -> Stack<'a> {
        stack
    }

    fn explain(&self, fault: Fault) -> String {
        format!("{fault:?}")
    }

    fn describe(_: Stack<'_>, error: String) -> String {
        error
    }
}

/// The lines of the string that a program returns.
pub fn lines_of(text: &str) -> Vec<String> {
    let (luau, code) = (State::plain(Plain), compile(text, true).unwrap());
    let result =
        luau.lock().call(&Budget::UNLIMITED, |lua| Ok(lua.display(lua.call(lua.load("plain", &code).unwrap()))));
    result.0.unwrap_or_else(|error| panic!("{error} in\n{text}")).lines().map(String::from).collect()
}
