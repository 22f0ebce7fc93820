//! Reading the arguments of a native function. `what` names the argument in an error, as in "the delay".

use super::data;
use super::handle::Handle;
use crate::vm::{Item, Lua, Returns, Role, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Agent, Table, Text, Value, Vector};
use gumption_core::runtime::brain::Brain;

impl Lua<'_> {
    pub fn mismatch(self, slot: Slot, what: &str, wanted: &str) -> Error {
        Error::invalid(format!("{what} must be {wanted}, not {}", self.item(slot).noun()))
    }

    /// `None` for nil, else what `read` makes of the argument.
    pub fn optional<T>(self, slot: Slot, what: &str, read: fn(Self, Slot, &str) -> Result<T>) -> Result<Option<T>> {
        (self.item(slot) != Item::Nil).then(|| read(self, slot, what)).transpose()
    }

    pub fn number(self, slot: Slot, what: &str) -> Result<f64> {
        if let Item::Number(number) = self.item(slot) { Ok(number) } else { Err(self.mismatch(slot, what, "a number")) }
    }

    /// A whole number from 0.
    pub fn count(self, slot: Slot, what: &str) -> Result<u64> {
        match self.number(slot, what)? {
            number if number >= 0.0 && number.fract() == 0.0 => Ok(number as u64),
            number => Err(Error::invalid(format!("{what} must be a whole number from 0, not {number}"))),
        }
    }

    pub fn boolean(self, slot: Slot, what: &str) -> Result<bool> {
        if let Item::Boolean(flag) = self.item(slot) { Ok(flag) } else { Err(self.mismatch(slot, what, "a boolean")) }
    }

    pub fn vector(self, slot: Slot, what: &str) -> Result<Vector> {
        if let Item::Vector(vector) = self.item(slot) { Ok(vector) } else { Err(self.mismatch(slot, what, "a vector")) }
    }

    pub fn text(self, slot: Slot, what: &str) -> Result<Text> {
        self.charge(self.length(slot) / data::BYTES_PER_STEP)?;
        self.string(slot).ok_or_else(|| match self.item(slot) {
            Item::String => Error::invalid(format!("{what} must be UTF-8 text")),
            _ => self.mismatch(slot, what, "a string"),
        })
    }

    /// A text that is used again and again, such as a message's name, and so is worth keeping.
    #[inline]
    pub fn name(self, slot: Slot, what: &str) -> Result<Text> {
        self.atom(slot).map_or_else(|| self.text(slot, what), |atom| Ok(self.atom_text(atom)))
    }

    #[inline]
    pub fn agent(self, slot: Slot, what: &str) -> Result<Agent> {
        match self.item(slot) {
            Item::Handle(Handle::Agent(agent)) => Ok(agent),
            _ => Err(self.mismatch(slot, what, "an agent")),
        }
    }

    /// A brain, or where there is a world also the name of one that it has.
    pub fn brain(self, slot: Slot, what: &str) -> Result<Brain> {
        match (self.item(slot), self.role()) {
            (Item::Handle(Handle::Brain(index)), _) => Ok(self.store().brain(index)),
            (Item::String, Role::Test | Role::Scene | Role::Callback) => {
                let name = self.text(slot, what)?;
                self.view(|state| {
                    let brains = || state.known().map(|population| &population.instance.brain);
                    let found = brains().find(|brain| brain.name() == &*name).cloned();
                    found.ok_or_else(|| Error::unknown("brain", &name, brains().map(Brain::name)))
                })
            }
            _ => Err(self.mismatch(slot, what, "a brain")),
        }
    }

    /// A copy of any plain data.
    pub fn value(self, slot: Slot) -> Result<Value> {
        data::read(self, slot)
    }

    /// A copy of a table of plain data; an empty one for nil.
    pub fn record(self, slot: Slot, what: &str) -> Result<Table> {
        match self.item(slot) {
            Item::Nil | Item::Table | Item::View(_) => Ok(self.value(slot)?.as_table().cloned().unwrap_or_default()),
            _ => Err(self.mismatch(slot, what, "a table")),
        }
    }

    /// The keys of a table that are strings.
    pub fn names(self, table: Slot) -> Result<Vec<String>> {
        let mut names = Vec::new();
        self.for_each(table, |key, _| {
            names.extend(self.string(key));
            Ok(())
        })?;
        Ok(names)
    }

    /// Returns a copy of the value to the script.
    pub fn give(self, value: impl Into<Value>) -> Returns {
        data::push(self, &value.into())?;
        Ok(1)
    }
}
