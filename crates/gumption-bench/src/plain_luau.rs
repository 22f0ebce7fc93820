//! Luau as a game would embed it by itself: Gumption's build, sandboxed so that globals are fast, with nothing counted.

use gumption_luau::{Budget, Context, Fault, Pinned, Stack, State, compile};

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

pub struct PlainLuau(State<Plain>);

impl PlainLuau {
    /// Runs a text and keeps its two results.
    pub fn new(text: &str) -> Result<(Self, [Pinned; 2]), String> {
        let (luau, code) = (Self(State::plain(Plain)), compile(text, true).map_err(|(_, message)| message)?);
        let results = luau.run(|lua| {
            lua.trust_globals();
            let function = lua.load("peer", &code).expect("enough memory");
            lua.call_for_all(function);
            [lua.pin(function), lua.pin(function + 1)]
        })?;
        Ok((luau, results))
    }

    pub fn run<T>(&self, body: impl FnOnce(Stack<'_>) -> T) -> Result<T, String> {
        self.0.lock().call(&Budget::UNLIMITED, |lua| Ok(body(lua))).0
    }

    /// Calls a function with a number, and gives its result if that is one too.
    pub fn call(&self, function: Pinned, number: f64) -> Result<Option<f64>, String> {
        self.run(|lua| {
            let function = lua.fetch(function);
            lua.push_number(number);
            lua.number_at(lua.call(function))
        })
    }
}
