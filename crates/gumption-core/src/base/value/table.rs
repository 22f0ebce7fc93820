//! Tables of plain data.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::shared_list::{Element, SharedList};
use super::{Text, Value};
use crate::base::digest::{mix, of_value, of_words, then};

/// A Lua table of plain data: a list from index 1, and fields in a fixed order. Clones share all that neither changes.
#[derive(Clone, Default)]
pub struct Table(Arc<Entries>);

#[derive(Default)]
struct Entries {
    /// It may have nils, but does not end in one.
    items: SharedList<Value>,
    /// Sorted by key, so that equal tables are equal however they were built. None would continue the list.
    fields: SharedList<(Value, Value)>,
    holes: usize,
    size: usize,
    marks: Option<Box<TableMarks>>,
    /// A long list in one piece, once [`Table::items`] has asked for it.
    flat: OnceLock<Box<[Value]>>,
}

impl Clone for Entries {
    fn clone(&self) -> Self {
        let (items, fields, marks) = (self.items.clone(), self.fields.clone(), self.marks.clone());
        Self { items, fields, marks, flat: OnceLock::new(), ..*self }
    }
}

/// What scripts can tell of a table besides its entries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableMarks {
    /// The name of its metatable, which is a constant of the scripts.
    pub class: Option<Text>,
    pub identity: Option<Identity>,
    pub is_frozen: bool,
}

/// What makes tables in different places one table to a script.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Identity {
    /// It is the scripts' constant of this name, until it is written.
    Constant(Text),
    /// Each place that holds it has an equal copy with this number.
    Aliased(u64),
}

/// How deep the tables in a value go, above two bits for the kinds of identity among them.
#[derive(Clone, Copy)]
pub struct Nesting(pub(super) u32);

impl Nesting {
    const CONSTANT: u32 = 1;
    const ALIASED: u32 = 2;

    pub(super) fn join(self, other: Self) -> Self {
        Self(self.0.max(other.0) | (self.0 | other.0) & 3)
    }

    pub fn depth(self) -> u32 {
        self.0 >> 2
    }

    pub fn has_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    pub fn has_aliased(self) -> bool {
        self.0 & Self::ALIASED != 0
    }
}

impl Element for Value {
    fn digest(&self) -> u64 {
        mix(of_value(self))
    }

    fn nesting(&self) -> Nesting {
        self.as_table().map_or(Nesting(0), Table::nesting)
    }
}

impl Element for (Value, Value) {
    fn digest(&self) -> u64 {
        mix(then(of_value(&self.0), of_value(&self.1)))
    }

    fn nesting(&self) -> Nesting {
        self.0.nesting().join(self.1.nesting())
    }
}

impl Value {
    /// What it counts towards `Limits::data_size`.
    #[doc(hidden)]
    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Self::String(text) => text.len(),
            Self::Table(table) => table.0.size,
            _ => 0,
        }
    }

    /// The same as an entry of a table. Nil is no entry.
    #[inline]
    fn size_as_entry(&self) -> usize {
        // Asking now keeps each later question from going down more than one level, however deep the tables are.
        self.nesting();
        if matches!(self, Self::Nil) { 0 } else { self.size().saturating_add(Table::ENTRY_SIZE) }
    }
}

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has neither items nor fields.
    pub fn is_empty(&self) -> bool {
        self.0.items.len() + self.0.fields.len() == 0
    }

    /// The length of the list part, which is what `#` gives.
    #[inline]
    pub fn length(&self) -> usize {
        self.0.items.len()
    }

    /// The list part: the values at 1, 2, 3 and so on. A hole in it is nil.
    pub fn items(&self) -> &[Value] {
        let first = self.0.items.run(0);
        if first.len() == self.length() { first } else { self.0.flat.get_or_init(|| self.list().cloned().collect()) }
    }

    /// The same as [`Table::items`], without first copying a long list into one piece.
    pub fn list(&self) -> impl ExactSizeIterator<Item = &Value> + Clone {
        self.0.items.iter()
    }

    /// Every other key with its value, sorted by key.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&Value, &Value)> {
        self.0.fields.iter().map(|(key, value)| (key, value))
    }

    /// Every key with its value, in the order that scripts see them.
    pub fn entries(&self) -> impl Iterator<Item = (Value, &Value)> {
        let items = (1u32..).map(Value::from).zip(self.list()).filter(|(_, item)| !matches!(item, Value::Nil));
        items.chain(self.fields().map(|(key, value)| (key.clone(), value)))
    }

    /// The field with this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        Some(self.field(name.as_bytes())?.1)
    }

    /// The item or field under any key.
    #[inline]
    pub fn lookup(&self, key: &Value) -> Option<&Value> {
        match key.as_position().and_then(|index| self.0.items.get(index)) {
            Some(Value::Nil) => None,
            Some(item) => Some(item),
            None => key.is_key().then(|| self.0.find(key).1)?,
        }
    }

    /// Appends to the list part. Nil is left out, as in Lua.
    pub fn push(&mut self, item: impl Into<Value>) {
        self.insert((self.length() + 1) as f64, item);
    }

    /// Sets a key, or removes it when the value is nil. Returns false, changing nothing, unless the key is a boolean,
    /// a string, an agent, or a number or vector without NaN.
    pub fn insert(&mut self, key: impl Into<Value>, value: impl Into<Value>) -> bool {
        let key = key.into();
        key.is_key().then(|| self.set(&key, value.into())).is_some()
    }

    /// The table with one more field, for building one in an expression.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.insert(name, value);
        self
    }

    /// Builds a table from entries in any order. Those that [`Table::insert`] would refuse are left out, and of two
    /// with one key the later wins.
    pub fn from_entries(entries: Vec<(Value, Value)>) -> Self {
        Self::from_parts(Vec::new(), entries)
    }
}

/// What scripts and files need.
#[doc(hidden)]
impl Table {
    /// What each entry counts towards `Limits::data_size`.
    pub const ENTRY_SIZE: usize = 16;

    /// A table of these items, which may have holes, and these other entries.
    pub fn from_parts(mut items: Vec<Value>, mut others: Vec<(Value, Value)>) -> Self {
        while items.pop_if(|last| matches!(last, Value::Nil)).is_some() {}
        let holes = items.iter().filter(|item| matches!(item, Value::Nil)).count();
        let size = items.iter().map(Value::size_as_entry).fold(0, usize::saturating_add);
        let mut entries = Entries { items: items.into(), holes, size, ..Entries::default() };
        others.retain(|(key, _)| key.is_key());
        others.sort_by(|a, b| a.0.key_order(&b.0));
        others.into_iter().for_each(|(key, value)| drop(entries.set(&key, value)));
        Self(Arc::new(entries))
    }

    #[inline]
    pub fn marks(&self) -> &TableMarks {
        self.0.marks.as_deref().unwrap_or(&const { TableMarks { class: None, identity: None, is_frozen: false } })
    }

    pub fn set_marks(&mut self, marks: TableMarks) {
        if marks != *self.marks() {
            Arc::make_mut(&mut self.0).marks = (marks != TableMarks::default()).then(|| Box::new(marks));
        }
    }

    pub fn set_identity(&mut self, identity: Option<Identity>) {
        self.set_marks(TableMarks { identity, ..self.marks().clone() });
    }

    /// The number that its copies in other places have too.
    #[inline]
    pub fn alias(&self) -> Option<u64> {
        if let Some(Identity::Aliased(number)) = self.0.marks.as_ref()?.identity { Some(number) } else { None }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn nesting(&self) -> Nesting {
        let own = match self.marks().identity {
            None => 0,
            Some(Identity::Constant(_)) => Nesting::CONSTANT,
            Some(Identity::Aliased(_)) => Nesting::ALIASED,
        };
        Nesting((self.0.items.nesting().join(self.0.fields.nesting()).0.min(1 << 30) + 4) | own)
    }

    /// Whether an item, or a table in one, has an alias number.
    pub fn has_aliased_items(&self) -> bool {
        self.0.items.nesting().has_aliased()
    }

    /// Whether the two are clones that neither has changed.
    #[inline]
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Tells it from every table that it is not a clone of, while it lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The key and the value of the field with this name.
    #[inline]
    pub fn field(&self, name: &[u8]) -> Option<(&Value, &Value)> {
        self.0.fields.get(self.index_of_name(name)? - self.length()).map(|(key, value)| (key, value))
    }

    /// The entry after this key, or the first after nil. The key need not be there any more.
    #[inline]
    pub fn next(&self, key: &Value) -> Option<(Value, &Value)> {
        let from = if matches!(key, Value::Nil) { Some(0) } else { key.as_position().map(|index| index + 1) };
        for index in from.unwrap_or(usize::MAX)..self.length() {
            if let Some(item) = self.0.items.get(index).filter(|item| !matches!(item, Value::Nil)) {
                return Some((((index + 1) as f64).into(), item));
            }
        }
        let (key, value) = self.0.fields.search(|(other, _)| from != Some(0) && other.key_order(key).is_le()).1?;
        Some((key.clone(), value))
    }

    /// Sets what must be a key, and gives what it held.
    #[inline]
    pub fn set(&mut self, key: &Value, value: Value) -> Value {
        self.entries_mut().set(key, value)
    }

    /// Puts an item before the one at this index, counted from 0.
    pub fn insert_item(&mut self, index: usize, item: Value) {
        let entries = self.entries_mut();
        entries.count(&Value::Nil, &item, 0);
        entries.holes += usize::from(matches!(item, Value::Nil));
        entries.items.insert(index, item);
        entries.absorb_fields();
    }

    /// Takes out the item at this index, counted from 0, and closes the gap.
    pub fn remove_item(&mut self, index: usize) -> Value {
        let entries = self.entries_mut();
        let item = entries.items.remove(index);
        entries.count(&item, &Value::Nil, 0);
        entries.holes -= usize::from(matches!(item, Value::Nil));
        entries.trim();
        item
    }

    /// The table with `change` applied to each table in it that is `wanted`, inner ones first and itself last.
    /// Keys are changed only if `keys` says so.
    pub fn map_tables(&self, wanted: fn(Nesting) -> bool, keys: bool, change: &mut impl FnMut(Self) -> Self) -> Self {
        if !wanted(self.nesting()) {
            return self.clone();
        }
        let mut map = |value: &Value| {
            value.as_table().map_or(value.clone(), |table| table.map_tables(wanted, keys, change).into())
        };
        let items = self.list().map(&mut map).collect();
        let fields =
            self.fields().map(|(key, value)| (if keys { map(key) } else { key.clone() }, map(value))).collect();
        let mut mapped = Self::from_parts(items, fields);
        mapped.set_marks(self.marks().clone());
        change(mapped)
    }

    pub(crate) fn digest(&self) -> u64 {
        let (TableMarks { class, identity, is_frozen }, entries) = (self.marks(), &*self.0);
        // Names and numbers of identities depend on what else the scripts have loaded and run.
        let marks = [class.is_some(), matches!(identity, Some(Identity::Constant(_))), *is_frozen];
        let marks = marks.into_iter().fold(entries.items.len() as u64, |bits, mark| bits << 1 | u64::from(mark));
        of_words([marks, entries.items.digest(), entries.fields.digest()])
    }

    #[inline]
    fn entries_mut(&mut self) -> &mut Entries {
        let entries = Arc::make_mut(&mut self.0);
        entries.flat.take();
        if let Some(marks) = &mut entries.marks {
            marks.identity.take_if(|identity| matches!(identity, Identity::Constant(_)));
        }
        entries
    }
}

/// Entries by their index: the list's come first, holes too, and then the fields. An index holds until a key is added
/// or removed.
#[doc(hidden)]
impl Table {
    #[inline]
    pub fn index_of(&self, key: &Value) -> Option<usize> {
        key.as_position().filter(|index| *index < self.length()).or_else(|| {
            let (at, found) = key.is_key().then(|| self.0.find(key))?;
            found.map(|_| self.length() + at)
        })
    }

    #[inline]
    pub fn index_of_name(&self, name: &[u8]) -> Option<usize> {
        let (at, found) = self.0.fields.search(|(key, _)| key.order_to_name(name).is_lt());
        found?.0.order_to_name(name).is_eq().then(|| self.length() + at)
    }

    #[inline]
    pub fn key_at(&self, index: usize) -> Option<Value> {
        match index.checked_sub(self.length()) {
            None => Some(f64::from(index as u32 + 1).into()),
            Some(at) => Some(self.0.fields.get(at)?.0.clone()),
        }
    }

    #[inline(always)]
    pub fn value_at(&self, index: usize) -> Option<&Value> {
        match index.checked_sub(self.length()) {
            None => self.0.items.get(index),
            Some(at) => Some(&self.0.fields.get(at)?.1),
        }
    }

    /// The entry must be there, and be nil neither before nor after.
    #[inline]
    pub fn change_at(&mut self, index: usize, change: impl FnOnce(&mut Value)) {
        let entries = self.entries_mut();
        let value = match index.checked_sub(entries.items.len()) {
            None => entries.items.get_mut(index),
            Some(at) => &mut entries.fields.get_mut(at).1,
        };
        let old = value.size();
        change(value);
        if entries.size != usize::MAX {
            entries.size = (entries.size - old).saturating_add(value.size());
        }
    }

    #[inline]
    pub fn has_marks(&self) -> bool {
        self.0.marks.is_some()
    }
}

impl Entries {
    /// Where the key is or would be among the fields, and its value.
    #[inline]
    fn find(&self, key: &Value) -> (usize, Option<&Value>) {
        let (at, found) = self.fields.search(|(other, _)| other.key_order(key).is_lt());
        (at, found.filter(|(other, _)| other.key_order(key).is_eq()).map(|(_, value)| value))
    }

    /// Keeps `size` true as a value takes another's place, under a key of this size.
    #[inline]
    fn count(&mut self, old: &Value, new: &Value, key: usize) {
        let with_key = |size: usize| if size > 0 { size.saturating_add(key) } else { 0 };
        let (old, new) = (with_key(old.size_as_entry()), with_key(new.size_as_entry()));
        // A size that has overflowed stays too large.
        if self.size != usize::MAX {
            self.size = (self.size - old).saturating_add(new);
        }
    }

    #[inline]
    fn set(&mut self, key: &Value, value: Value) -> Value {
        let is_nil = matches!(value, Value::Nil);
        match key.as_position().filter(|index| *index <= self.items.len()) {
            Some(index) if index < self.items.len() => {
                self.count(&Value::Nil, &value, 0);
                let old = std::mem::replace(self.items.get_mut(index), value);
                self.count(&old, &Value::Nil, 0);
                self.holes = self.holes + usize::from(is_nil) - usize::from(matches!(old, Value::Nil));
                if is_nil {
                    self.trim();
                }
                old
            }
            Some(_) if is_nil => Value::Nil,
            Some(end) => {
                self.count(&Value::Nil, &value, 0);
                self.items.insert(end, value);
                self.absorb_fields();
                Value::Nil
            }
            None => {
                self.count(&Value::Nil, &value, key.size());
                let old = match self.find(key) {
                    (at, Some(_)) if is_nil => self.fields.remove(at).1,
                    (at, Some(_)) => std::mem::replace(&mut self.fields.get_mut(at).1, value),
                    (_, None) if is_nil => Value::Nil,
                    (at, None) => {
                        self.fields.insert(at, (key.clone(), value));
                        Value::Nil
                    }
                };
                self.count(&old, &Value::Nil, key.size());
                old
            }
        }
    }

    #[inline]
    fn absorb_fields(&mut self) {
        while self.fields.get(0).is_some_and(|(key, _)| key.as_position() == Some(self.items.len())) {
            let (_, item) = self.fields.remove(0);
            self.items.insert(self.items.len(), item);
        }
    }

    /// Drops the nils at the end. A list that is mostly holes, as a queue with a moving head is, ends at the first.
    fn trim(&mut self) {
        const FEW_HOLES: usize = 32;
        while self.holes > 0 && matches!(self.items.get(self.items.len() - 1), Some(Value::Nil)) {
            self.items.remove(self.items.len() - 1);
            self.holes -= 1;
        }
        if self.holes > FEW_HOLES.max(self.items.len() / 2) {
            let all = std::mem::take(&mut self.items);
            self.items = all.iter().take_while(|item| !matches!(item, Value::Nil)).cloned().collect::<Vec<_>>().into();
            let later = (1u32..).zip(all.iter()).skip(self.items.len()).filter(|(_, item)| !matches!(item, Value::Nil));
            later.enumerate().for_each(|(at, (key, item))| self.fields.insert(at, (key.into(), item.clone())));
            self.holes = 0;
        }
    }
}

/// Tables are equal when their entries are.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.is_clone_of(other) || (self.size() == other.size() && self.entries().eq(other.entries()))
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.entries()).finish()
    }
}

/// Collects a list.
impl<T: Into<Value>> FromIterator<T> for Table {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::from_parts(
            items.into_iter().map(Into::into).filter(|item| !matches!(item, Value::Nil)).collect(),
            Vec::new(),
        )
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
        let forwards = Table::from_iter([10, 20, 30]).with("a", 2).with("z", 1);
        assert_eq!((&backwards, backwards.digest()), (&forwards, forwards.digest()));
        assert_eq!(Value::from(backwards).to_string(), "{ 10, 20, 30, a = 2, z = 1 }");
    }

    #[test]
    fn a_hole_keeps_the_length_and_loses_nothing() {
        let mut table = Table::from_iter([10, 20, 30]);
        table.insert(2, ());
        assert_eq!(Value::from(table.clone()).to_string(), "{ 10, nil, 30 }");
        table.insert(3, ());
        assert_eq!((table.length(), table.size()), (1, Table::ENTRY_SIZE));
        assert!(!table.insert(f64::NAN, 1));
    }

    #[test]
    fn a_queue_with_a_moving_head_does_not_grow() {
        let mut queue = Table::from_iter(1..=100).with("name", "jobs");
        for head in 1..=10_000 {
            queue.insert(head + 100, head + 100);
            queue.insert(head, ());
        }
        assert_eq!((queue.length(), queue.fields().len()), (0, 101));
        assert_eq!(queue.next(&Value::Nil), Some((10_001.into(), &10_001.into())));
        assert_eq!(queue.size(), 101 * Table::ENTRY_SIZE + "namejobs".len());
    }
}
