//! Which keys a brain has, and the column that holds each.

use crate::base::diagnostic::Place;
use crate::base::error::{Error, Result};
use crate::base::value::{Text, Type, Value};

/// Where a key is kept. Strings and tables share one range of indices, and every other type has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub ty: Type,
    pub index: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meter {
    pub rate: f64,
    pub min: f64,
    pub max: f64,
}

impl Meter {
    /// NaN becomes the minimum, so that a meter can never be stuck outside its range.
    #[inline(always)]
    pub fn clamp(&self, number: f64) -> f64 {
        let at_least = if number > self.min { number } else { self.min };
        if at_least < self.max { at_least } else { self.max }
    }
}

/// A key of `memory`, `config`, `world` or `data`.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Text,
    pub ty: Type,
    pub default: Value,
    pub meter: Option<Meter>,
    pub place: Option<Place>,
}

impl Declaration {
    pub fn new(name: impl Into<Text>, default: Value) -> Self {
        Self { name: name.into(), ty: default.type_of().unwrap_or(Type::Agent), default, meter: None, place: None }
    }

    /// The value as this key would hold it, or why it cannot.
    pub fn accept(&self, value: Value) -> Result<Value> {
        match (value, &self.meter) {
            (Value::Number(number), Some(meter)) => Ok(meter.clamp(number).into()),
            (value, _) if value.type_of().unwrap_or(Type::Agent) == self.ty => Ok(value),
            (value, _) => Err(self.mismatch(value.noun())),
        }
    }

    /// Says that this has another type than an earlier declaration of the same key.
    pub fn disagreement(&self, earlier: &Self) -> String {
        let there = earlier.place.as_ref().map_or("elsewhere".into(), |place| format!("at {place}"));
        format!("`{}` is {} here but {} {there}", self.name, self.ty.noun(), earlier.ty.noun())
    }

    pub fn mismatch(&self, given: &str) -> Error {
        let name = self.name.rsplit(':').next().unwrap_or("");
        Error::invalid(format!("`{name}` holds {}, not {given}", self.ty.noun()))
    }
}

/// A declared key and its column.
#[derive(Clone, Debug)]
pub struct Field {
    pub declared: Declaration,
    pub column: Column,
}

#[derive(Clone, Default)]
pub struct Layout {
    /// The keys of `memory`. [`Layout::sort`] puts them in the order of their names.
    pub keys: Vec<Field>,
    /// Behaviours' `data` and the runtime's own notes, named `path:what` so that they survive a reload.
    pub hidden: Vec<Field>,
    /// For each number column, its meter.
    pub meters: Vec<Option<Meter>>,
    /// The positions in `keys`, in the order of the names.
    by_name: Vec<u16>,
    /// For each column of each storage class, whether it is hidden, and its position among its like.
    owners: [Vec<(bool, u16)>; 5],
}

impl Layout {
    pub const MOST_COLUMNS: usize = 20_000;

    pub fn width(&self, ty: Type) -> usize {
        self.owners[storage_class(ty)].len()
    }

    /// Every column of a type other than strings and tables.
    pub fn columns(&self, ty: Type) -> impl Iterator<Item = Column> + use<> {
        (0..self.width(ty) as u16).map(move |index| Column { ty, index })
    }

    /// Gives the key a column, or `None` when the brain has too many.
    pub fn add(&mut self, declared: Declaration, hidden: bool) -> Option<Column> {
        if self.keys.len() + self.hidden.len() >= Self::MOST_COLUMNS {
            return None;
        }
        let column = Column { ty: declared.ty, index: self.width(declared.ty) as u16 };
        if column.ty == Type::Number {
            self.meters.push(declared.meter);
        }
        if !hidden {
            let (Ok(at) | Err(at)) = self.search(&declared.name);
            self.by_name.insert(at, self.keys.len() as u16);
        }
        let fields = if hidden { &mut self.hidden } else { &mut self.keys };
        self.owners[storage_class(column.ty)].push((hidden, fields.len() as u16));
        fields.push(Field { declared, column });
        Some(column)
    }

    /// Sorts the keys, once all have been added. Their columns stay.
    pub fn sort(&mut self) {
        self.keys.sort_by(|a, b| a.declared.name.cmp(&b.declared.name));
        for (position, Field { column, .. }) in (0..).zip(&self.keys) {
            self.by_name[usize::from(position)] = position;
            self.owners[storage_class(column.ty)][usize::from(column.index)] = (false, position);
        }
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.by_name.binary_search_by(|at| (*self.keys[usize::from(*at)].declared.name).cmp(name))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        Some(self.by_name[self.search(name).ok()?].into())
    }

    pub fn find(&self, name: &str) -> Option<Column> {
        Some(self.keys[self.position(name)?].column)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|key| &*key.declared.name)
    }

    /// The key with this name, or an error that offers the nearest.
    pub fn field(&self, name: &str) -> Result<&Field> {
        self.position(name).map(|at| &self.keys[at]).ok_or_else(|| Error::unknown("key", name, self.names()))
    }

    /// Every column, hidden ones last.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.keys.iter().chain(&self.hidden)
    }

    pub fn field_of(&self, column: Column) -> Option<&Field> {
        let (hidden, position) = *self.owners[storage_class(column.ty)].get(usize::from(column.index))?;
        Some(&(if hidden { &self.hidden } else { &self.keys })[usize::from(position)])
    }

    /// Whether the column is a key of `memory`.
    pub fn is_key(&self, column: Column) -> bool {
        self.owners[storage_class(column.ty)].get(usize::from(column.index)).is_some_and(|(hidden, _)| !hidden)
    }

    pub fn meter(&self, column: Column) -> Option<&Meter> {
        if column.ty == Type::Number { self.meters[usize::from(column.index)].as_ref() } else { None }
    }
}

fn storage_class(ty: Type) -> usize {
    match ty {
        Type::Number => 0,
        Type::Boolean => 1,
        Type::Vector => 2,
        Type::Agent => 3,
        Type::String | Type::Table => 4,
    }
}
