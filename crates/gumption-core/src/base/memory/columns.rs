//! The memory of one block of agents.

use super::{Column, Layout};
use crate::base::simd::{LANES, Lanes, Simd, has_lane, set_lane};
use crate::base::value::{Agent, Table, Type, Value, Vector};

#[derive(Clone, Default)]
pub struct Memory {
    numbers: Box<[Lanes<f64>]>,
    /// One bit a lane.
    flags: Box<[u64]>,
    vectors: Box<[Lanes<Vector>]>,
    /// The lanes that have had a vector written since the spatial index last looked.
    pub vectors_written: u64,
    agents: Box<[Lanes<Option<Agent>>]>,
    /// The lanes that have had an agent written since their claims last looked.
    pub agents_written: u64,
    /// Strings and tables.
    values: Box<[Lanes<Value>]>,
}

impl Memory {
    pub fn new(layout: &Layout) -> Self {
        Self {
            numbers: vec![[0.0; LANES]; layout.width(Type::Number)].into(),
            flags: vec![0; layout.width(Type::Boolean)].into(),
            vectors: vec![[Vector::default(); LANES]; layout.width(Type::Vector)].into(),
            vectors_written: u64::MAX,
            agents: vec![[None; LANES]; layout.width(Type::Agent)].into(),
            agents_written: u64::MAX,
            values: vec![[const { Value::Nil }; LANES]; layout.width(Type::Table)].into(),
        }
    }

    #[inline]
    pub fn get(&self, column: Column, lane: usize) -> Value {
        let index = usize::from(column.index);
        match column.ty {
            Type::Number => Value::Number(self.numbers[index][lane]),
            Type::Boolean => Value::Boolean(has_lane(self.flags[index], lane)),
            Type::Vector => Value::Vector(self.vectors[index][lane]),
            Type::Agent => self.agents[index][lane].into(),
            Type::String | Type::Table => self.values[index][lane].clone(),
        }
    }

    /// Stores a value that has the column's type and is already within its meter's range.
    #[inline]
    pub fn set(&mut self, column: Column, lane: usize, value: Value) {
        let index = usize::from(column.index);
        debug_assert_eq!(value.type_of().unwrap_or(Type::Agent), column.ty);
        match value {
            Value::Number(number) => self.numbers[index][lane] = number,
            Value::Boolean(flag) => set_lane(&mut self.flags[index], lane, flag),
            Value::Vector(vector) => self.set_vector(column, lane, vector),
            Value::Nil | Value::Agent(_) => {
                self.agents[index][lane] = value.as_agent();
                self.agents_written |= 1 << lane;
            }
            Value::String(_) | Value::Table(_) => self.values[index][lane] = value,
        }
    }

    #[inline]
    pub fn numbers(&self, column: Column) -> &Lanes<f64> {
        &self.numbers[usize::from(column.index)]
    }

    #[inline]
    pub fn numbers_mut(&mut self, column: Column) -> &mut Lanes<f64> {
        &mut self.numbers[usize::from(column.index)]
    }

    #[inline]
    pub fn flags(&self, column: Column) -> u64 {
        self.flags[usize::from(column.index)]
    }

    #[inline]
    pub fn vectors(&self, column: Column) -> &Lanes<Vector> {
        &self.vectors[usize::from(column.index)]
    }

    #[inline]
    pub fn vector(&self, column: Column, lane: usize) -> Vector {
        self.vectors[usize::from(column.index)][lane]
    }

    #[inline]
    pub fn set_vector(&mut self, column: Column, lane: usize, vector: Vector) {
        self.vectors[usize::from(column.index)][lane] = vector;
        self.vectors_written |= 1 << lane;
    }

    #[inline]
    pub fn agent(&self, column: Column, lane: usize) -> Option<Agent> {
        self.agents[usize::from(column.index)][lane]
    }

    /// A string or table in place.
    pub fn value_mut(&mut self, column: Column, lane: usize) -> &mut Value {
        &mut self.values[usize::from(column.index)][lane]
    }

    /// The table in a column that may be of an earlier layout.
    #[inline]
    pub fn table(&self, column: Column, lane: usize) -> Option<&Table> {
        self.values.get(usize::from(column.index))?[lane].as_table()
    }

    #[inline]
    pub fn table_mut(&mut self, column: Column, lane: usize) -> Option<&mut Table> {
        self.values.get_mut(usize::from(column.index))?[lane].as_table_mut()
    }

    pub fn move_meters(&mut self, layout: &Layout, dt: f64, simd: Simd) {
        for (numbers, meter) in self.numbers.iter_mut().zip(&layout.meters) {
            if let Some(meter) = meter.filter(|meter| meter.rate != 0.0) {
                let step = meter.rate * dt;
                simd.update(numbers, move |_, number| meter.clamp(number + step));
            }
        }
    }

    /// Clears the handles of agents that are gone, and says whether there were any.
    pub fn forget(&mut self, is_gone: impl Fn(Agent) -> bool) -> bool {
        let handles = self.agents.iter_mut().flatten();
        handles.filter_map(|handle| handle.take_if(|agent| is_gone(*agent))).count() > 0
    }
}
