//! A script that stands still, and its call stack.

use std::fmt;

use super::code_of;
use super::variables::{self, Expandable};
use crate::vm::{Lua, Role};
use gumption_core::base::diagnostic::Place;
use gumption_core::runtime::brain::NodeId;

/// Why a script stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// It came to a breakpoint.
    Breakpoint,
    /// A step is done.
    Step,
    /// A pause was asked for.
    Pause,
}

/// What a [`Frame`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameKind {
    /// A Lua function.
    Function,
    /// A behaviour that the running function belongs to, or one around that.
    Behaviour,
    /// Code that is not Lua: the game, one of its host functions, or the runtime.
    Native,
}

/// One entry of a call stack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// What to call it.
    pub name: String,
    /// What it stands for.
    pub kind: FrameKind,
    /// The line that a function has reached, or where a behaviour is defined.
    pub place: Option<Place>,
    pub(super) subject: Subject,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Subject {
    /// The depth of a Lua function on Luau's stack.
    Call(i32),
    Behaviour(NodeId),
    Nothing,
}

/// A script that is about to run a line. Frames are named by their index in [`Stop::frames`].
pub struct Stop<'a> {
    pub(super) lua: Lua<'a>,
    reason: StopReason,
    place: Place,
    pub(super) frames: Vec<Frame>,
    /// What each `Contents` that was handed out stands for.
    pub(super) things: Vec<Expandable>,
}

impl<'a> Stop<'a> {
    pub(super) fn new(lua: Lua<'a>, reason: StopReason, place: Place) -> Self {
        let mut frames = Vec::new();
        for depth in (0..=lua.stack_depth()).rev() {
            if depth == lua.floor() && lua.role() == Role::Callback {
                frames.extend(behaviours(lua));
            }
            frames.extend(call(lua, depth));
        }
        Self { lua, reason, place, frames, things: Vec::new() }
    }

    /// Why it stopped.
    pub fn reason(&self) -> StopReason {
        self.reason
    }

    /// The line that runs next.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The call stack, innermost first: a callback's functions, its behaviours up to the brain, and what called that.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether the line is about `self` although this function has none, so that it only makes the function that has.
    pub(super) fn only_defines_callback(&self) -> bool {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut words = code_of(&self.place.source()[self.place.span()]).split(|letter| !is_in_name(letter));
        let depth = self.lua.stack_depth();
        let has_self = |lua: Lua<'_>| Ok(variables::push_visible(lua, depth).iter().any(|(name, _)| name == "self"));
        self.lua.role() != Role::Callback && words.any(|word| word == "self") && self.lua.aside(has_self) == Ok(false)
    }
}

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        for thing in &self.things {
            if let Expandable::Value(pinned) = thing {
                self.lua.unpin(*pinned);
            }
        }
    }
}

impl fmt::Debug for Stop<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stop({:?} at {})", self.reason, self.place)
    }
}

fn native(name: String) -> Frame {
    Frame { name, kind: FrameKind::Native, place: None, subject: Subject::Nothing }
}

fn call(lua: Lua<'_>, depth: i32) -> Option<Frame> {
    if depth == 0 {
        let clock = lua.view(|state| Ok(format!(", at {:.2} s", state.time)));
        return Some(native(format!("the game{}", clock.unwrap_or_default())));
    }
    let activation = lua.activation(depth)?;
    if let Some(place) = activation.line.and_then(|line| lua.place(line)) {
        let name = activation.name.unwrap_or_else(|| "function".into());
        return Some(Frame { name, kind: FrameKind::Function, place: Some(place), subject: Subject::Call(depth) });
    }
    // The runtime's own functions share a few names, so the calling line has to say which one this is.
    let named_like = |marks: &[&str]| {
        let caller = lua.place(lua.activation(depth - 1)?.line?)?;
        let line = &caller.source()[caller.span()];
        let from = &line[marks.iter().find_map(|mark| line.find(mark))?..];
        Some(from[..from.find(['(', ' ', '"', '{'])?].to_owned())
    };
    Some(native(match activation.name?.as_str() {
        "host" => named_like(&["host."]).unwrap_or("host".into()),
        "?" => named_like(&["world:tick", "world:", "self:", "require"]).unwrap_or("the runtime".into()),
        name => name.into(),
    }))
}

fn behaviours(lua: Lua<'_>) -> Vec<Frame> {
    let frames = lua.with_agent(|cx| {
        let frame = |id| {
            let node = cx.brain.node(id);
            let name = match (node.parent, &node.name) {
                (None, _) => format!("{} (brain of {})", node.label(), cx.agent()),
                (_, Some(name)) => format!("{name} ({})", if node.outcome.is_some() { "state" } else { node.kind }),
                (_, None) => format!("({})", node.kind),
            };
            Frame { name, kind: FrameKind::Behaviour, place: node.place.clone(), subject: Subject::Behaviour(id) }
        };
        Ok(cx.brain.lineage(cx.node).map(frame).collect())
    });
    frames.unwrap_or_default()
}
