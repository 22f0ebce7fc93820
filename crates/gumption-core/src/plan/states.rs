//! The packed states that a search has met, each kept once.

use super::bits::refill;
use super::chain::PackedField;
use crate::base::value::{Agent, Type, Value, Vector};

const VACANT: u32 = u32::MAX;
const FIRST_BUCKETS: usize = 32;

#[derive(Default)]
pub(super) struct States {
    width: usize,
    count: usize,
    words: Vec<u64>,
    /// An open-addressed table of indices, at most half full.
    buckets: Vec<u32>,
    /// Strings and tables, which a slot holds by index. Expressions make no new ones, so there are few.
    pool: Vec<Value>,
}

impl States {
    pub fn reset(&mut self, width: usize) {
        (self.width, self.count) = (width, 0);
        self.words.clear();
        self.pool.clear();
        refill(&mut self.buckets, FIRST_BUCKETS, VACANT);
    }

    /// The first `words` words of a state.
    #[inline(always)]
    pub fn get(&self, index: usize, words: usize) -> &[u64] {
        &self.words[index * self.width..][..words]
    }

    /// The state's index. They count up from 0 in the order in which states are first met.
    #[inline(always)]
    pub fn intern(&mut self, state: &[u64]) -> usize {
        let mut at = self.home(state);
        while self.buckets[at] != VACANT {
            let index = self.buckets[at] as usize;
            if self.get(index, state.len()).iter().zip(state).all(|(a, b)| a == b) {
                return index;
            }
            at = (at + 1) & (self.buckets.len() - 1);
        }
        self.buckets[at] = self.count as u32;
        self.words.extend(state.iter().copied());
        self.count += 1;
        if self.count * 2 > self.buckets.len() {
            self.grow();
        }
        self.count - 1
    }

    #[inline(always)]
    fn home(&self, state: &[u64]) -> usize {
        let mix = |hash: u64, word: &u64| {
            let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
            (product >> 64) as u64 ^ product as u64
        };
        let hash = mix(state.iter().fold(0x243F_6A88_85A3_08D3, mix), &0);
        hash as usize & (self.buckets.len() - 1)
    }

    #[cold]
    fn grow(&mut self) {
        let size = self.buckets.len() * 4;
        refill(&mut self.buckets, size, VACANT);
        for index in 0..self.count {
            let mut at = self.home(self.get(index, self.width));
            while self.buckets[at] != VACANT {
                at = (at + 1) & (size - 1);
            }
            self.buckets[at] = index as u32;
        }
    }

    pub fn pack(&mut self, slot: PackedField, value: &Value, state: &mut [u64]) {
        state[slot.at] = match value {
            Value::Nil => 0,
            Value::Boolean(flag) => u64::from(*flag),
            Value::Number(number) => plain(*number).to_bits(),
            Value::Agent(agent) => agent.to_bits(),
            Value::Vector(vector) if slot.ty == Type::Vector => {
                state[slot.at + 1] = vector.z.to_bits().into();
                u64::from(vector.x.to_bits()) << 32 | u64::from(vector.y.to_bits())
            }
            _ => self.pool.iter().position(|known| is_same(known, value)).unwrap_or_else(|| {
                self.pool.push(value.clone());
                self.pool.len() - 1
            }) as u64,
        };
    }

    pub fn unpack(&self, slot: PackedField, state: &[u64]) -> Value {
        let word = state[slot.at];
        match slot.ty {
            Type::Boolean => (word != 0).into(),
            Type::Number => f64::from_bits(word).into(),
            Type::Agent => Agent::from_bits(word).into(),
            Type::Vector => {
                let [x, y, z] = [word >> 32, word, state[slot.at + 1]].map(|bits| f32::from_bits(bits as u32));
                Vector::new(x, y, z).into()
            }
            Type::String | Type::Table => self.pool.get(word as usize).cloned().unwrap_or_default(),
        }
    }
}

/// Processors differ in the bits of the NaN that they make.
pub(super) fn plain(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number }
}

/// Equality by which a value that holds NaN is still itself.
#[allow(clippy::eq_op)]
pub(super) fn is_same(a: &Value, b: &Value) -> bool {
    a == b || (a != a && a.to_string() == b.to_string())
}
