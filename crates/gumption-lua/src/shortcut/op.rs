//! The operations of a shortcut, and the values that they work on.

use std::sync::Arc;

use gumption_core::base::memory::Column;
use gumption_core::base::value::{Agent, Text, Value, Vector};
use gumption_core::expr::MathFunction;

/// Longer strings and names count steps in Luau.
pub(super) const LONGEST_TEXT: usize = 32;
pub(super) const REGISTERS: usize = 16;
const MOST_TEXTS: usize = 32;

pub(super) type Register = u8;
/// Holds the argument after `self`.
pub(super) const ARGUMENT: Register = 0;

/// A Lua value that has no metamethods of a script's making. Equality is Lua's, but for two of `OtherText`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Nil,
    Boolean(bool),
    Number(f64),
    Vector(Vector),
    Agent(Agent),
    /// An index into the program's texts.
    Text(u8),
    /// A string that is none of those.
    OtherText,
    Running,
    Pass,
}

/// `name.a.b`, where the name is declared outside the function.
#[derive(Clone)]
pub(super) struct Outer {
    /// An index into the sketch's outer names.
    pub name: usize,
    pub fields: Vec<Text>,
}

#[derive(Clone, Copy)]
pub(super) struct Operands {
    pub to: Register,
    pub a: Register,
    pub b: Register,
}

#[derive(Clone)]
#[repr(u8)]
#[rustfmt::skip]
pub(super) enum Op {
    Load { to: Register, value: Scalar },
    LoadSelf { to: Register },
    Copy { to: Register, from: Register },
    Negate { to: Register, from: Register },
    Not { to: Register, from: Register },
    Square { to: Register, from: Register },
    Add(Operands),
    Subtract(Operands),
    Multiply(Operands),
    Divide(Operands),
    FloorDivide(Operands),
    Remainder(Operands),
    Power(Operands),
    Less(Operands),
    AtMost(Operands),
    Equal(Operands),
    Call { to: Register, first: Register, count: u8, function: &'static MathFunction },

    ReadNumber { to: Register, column: Column },
    WriteNumber { from: Register, column: Column },
    Read { to: Register, column: Column },
    Write { from: Register, column: Column },
    ReadConfig { to: Register, index: usize },
    ReadShared { to: Register, key: Text },
    ReadData { to: Register, key: Text },
    WriteData { from: Register, key: Text },
    /// Replaces an agent or a vector by its field.
    Field { of: Register, key: Text },

    /// Jumps go only forwards.
    Jump { target: usize },
    JumpIf { test: Register, is: bool, target: usize },
    Return { from: Register },
    GiveUp,

    // These stand in a sketch until its names are looked up.
    ReadKey { to: Register, key: Text },
    WriteKey { from: Register, key: Text },
    ReadConfigKey { to: Register, key: Text },
    ReadOuter { to: Register, outer: Arc<Outer> },
    CallOuter { to: Register, first: Register, count: u8, outer: Arc<Outer> },
}

#[derive(Clone, Default)]
pub(super) struct Program {
    pub ops: Vec<Op>,
    /// The strings that it mentions, each once.
    pub texts: Vec<Text>,
}

impl Program {
    pub fn can_return(&self) -> bool {
        let mut is_reached = vec![false; self.ops.len() + 1];
        is_reached[0] = true;
        for (at, op) in self.ops.iter().enumerate() {
            match *op {
                _ if !is_reached[at] => {}
                Op::Return { .. } => return true,
                Op::GiveUp => {}
                Op::Jump { target } => is_reached[target] = true,
                Op::JumpIf { target, .. } => (is_reached[target], is_reached[at + 1]) = (true, true),
                _ => is_reached[at + 1] = true,
            }
        }
        false
    }

    fn known_text(&self, text: &str) -> Option<Scalar> {
        self.texts.iter().position(|known| **known == *text).map(|index| Scalar::Text(index as u8))
    }

    /// Adds the text if it is new.
    pub fn text(&mut self, text: &str) -> Option<Scalar> {
        if self.known_text(text).is_none() && text.len() <= LONGEST_TEXT && self.texts.len() < MOST_TEXTS {
            self.texts.push(text.into());
        }
        self.known_text(text)
    }

    pub fn scalar(&self, value: &Value) -> Option<Scalar> {
        Some(match value {
            Value::Nil => Scalar::Nil,
            Value::Boolean(flag) => Scalar::Boolean(*flag),
            Value::Number(number) => Scalar::Number(*number),
            Value::Vector(vector) => Scalar::Vector(*vector),
            Value::Agent(agent) => Scalar::Agent(*agent),
            Value::String(text) if text.len() <= LONGEST_TEXT => self.known_text(text).unwrap_or(Scalar::OtherText),
            _ => return None,
        })
    }

    /// A NaN is left to Luau, since its bits depend on how it was computed.
    #[inline]
    pub fn value(&self, scalar: Scalar) -> Option<Value> {
        Some(match scalar {
            Scalar::Nil => Value::Nil,
            Scalar::Boolean(flag) => Value::Boolean(flag),
            Scalar::Number(number) if !number.is_nan() => Value::Number(number),
            Scalar::Vector(vector) if !(vector.x + vector.y + vector.z).is_nan() => Value::Vector(vector),
            Scalar::Agent(agent) => Value::Agent(agent),
            Scalar::Text(index) => Value::String(self.texts[usize::from(index)].clone()),
            _ => return None,
        })
    }
}
