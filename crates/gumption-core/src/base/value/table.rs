//! Tables of plain data.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Value;

/// A Lua table of plain data: a list from index 1, and fields in a fixed order. Clones share storage until one changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table(Arc<Entries>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Entries {
    items: Vec<Value>,
    /// Sorted by key, so that equal tables are equal however they were built.
    fields: Vec<(Value, Value)>,
}

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has neither items nor fields.
    pub fn is_empty(&self) -> bool {
        self.0.items.is_empty() && self.0.fields.is_empty()
    }

    /// The list part: the values at 1, 2, 3 and so on.
    pub fn items(&self) -> &[Value] {
        &self.0.items
    }

    /// Every other key with its value, sorted by key.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&Value, &Value)> {
        self.0.fields.iter().map(|(key, value)| (key, value))
    }

    /// The field with this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let order = |key: &Value| match key {
            Value::String(text) => (**text).cmp(name),
            Value::Agent(_) => Ordering::Greater,
            _ => Ordering::Less,
        };
        let found = self.0.fields.binary_search_by(|(key, _)| order(key)).ok()?;
        Some(&self.0.fields[found].1)
    }

    /// The item or field under any key.
    pub fn lookup(&self, key: &Value) -> Option<&Value> {
        match self.item_index(key).and_then(|index| self.0.items.get(index)) {
            Some(item) => Some(item),
            None => Some(&self.0.fields[self.find(key).ok()?].1),
        }
    }

    /// Appends to the list part. Nil is left out, as in Lua.
    pub fn push(&mut self, item: impl Into<Value>) {
        self.insert((self.0.items.len() + 1) as f64, item);
    }

    /// Sets a key, or removes it when the value is nil. Returns false, changing nothing, unless the key is a boolean,
    /// a number other than NaN, a string or an agent.
    pub fn insert(&mut self, key: impl Into<Value>, value: impl Into<Value>) -> bool {
        let (key, value) = (key.into(), value.into());
        if key.key_order(&key).is_none() {
            return false;
        }
        let (index, found) = (self.item_index(&key), self.find(&key));
        let Entries { items, fields } = Arc::make_mut(&mut self.0);
        match (index, found, value) {
            (Some(index), _, Value::Nil) => {
                for (later, item) in items.split_off(index).into_iter().enumerate().skip(1) {
                    self.insert((index + later + 1) as f64, item);
                }
            }
            (Some(index), _, value) if index < items.len() => items[index] = value,
            (Some(_), _, value) => {
                items.push(value);
                self.absorb_fields_that_continue_the_list();
            }
            (None, Ok(at), Value::Nil) => drop(fields.remove(at)),
            (None, Ok(at), value) => fields[at].1 = value,
            (None, Err(_), Value::Nil) => {}
            (None, Err(at), value) => fields.insert(at, (key, value)),
        }
        true
    }

    /// The table with one more field, for building one in an expression.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.insert(name, value);
        self
    }

    /// Builds a table from entries in any order without the quadratic cost of inserting them one by one.
    /// Entries that [`Table::insert`] would refuse are left out, and of two with one key the later wins.
    pub fn from_entries(mut entries: Vec<(Value, Value)>) -> Self {
        entries.retain(|(key, _)| key.key_order(key).is_some());
        entries.sort_by(|a, b| a.0.key_order(&b.0).unwrap_or(Ordering::Equal));
        let mut table = Self::new();
        for (key, value) in entries {
            table.insert(key, value);
        }
        table
    }

    fn absorb_fields_that_continue_the_list(&mut self) {
        while let Ok(at) = self.find(&Value::Number((self.0.items.len() + 1) as f64)) {
            let contents = Arc::make_mut(&mut self.0);
            contents.items.push(contents.fields.remove(at).1);
        }
    }

    /// Where the key falls in the list part, counting the place just past its end.
    fn item_index(&self, key: &Value) -> Option<usize> {
        let number = key.as_number()?;
        let within = number >= 1.0 && number <= (self.0.items.len() + 1) as f64 && number.fract() == 0.0;
        within.then(|| number as usize - 1)
    }

    fn find(&self, key: &Value) -> Result<usize, usize> {
        self.0.fields.binary_search_by(|(other, _)| other.key_order(key).unwrap_or(Ordering::Less))
    }
}

/// Collects a list.
impl<T: Into<Value>> FromIterator<T> for Table {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter().map(Into::into).filter(|item| !matches!(item, Value::Nil)).collect();
        Self(Arc::new(Entries { items, fields: Vec::new() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_the_same_in_whatever_order_it_was_filled() {
        let mut backwards = Table::new().with("z", 1).with("a", 2);
        for index in [3, 2, 1] {
            backwards.insert(index, index * 10);
        }
        assert_eq!(backwards, Table::from_iter([10, 20, 30]).with("a", 2).with("z", 1));
        assert_eq!(Value::from(backwards).to_string(), "{ 10, 20, 30, a = 2, z = 1 }");
    }

    #[test]
    fn a_hole_ends_the_list_and_loses_nothing() {
        let mut table = Table::from_iter([10, 20, 30]);
        table.insert(2, ());
        assert_eq!(Value::from(table.clone()).to_string(), "{ 10, [3] = 30 }");
        assert!(!table.insert(f64::NAN, 1));
    }
}
