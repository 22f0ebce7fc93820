//! Evaluates an expression down the columns, for a whole block of agents at once.

use super::{Arithmetic, Compare, Env, Expr, Op};
use crate::base::memory::{Column, Memory};
use crate::base::simd::{LANES, Lanes, Simd, has_lane, lanes_of};
use crate::base::value::{Agent, Type, Value, Vector};

/// A block's memory and what all its agents share. Serves only expressions that do not look outside their agent.
pub struct Columns<'a> {
    pub simd: Simd,
    pub memory: &'a Memory,
    pub agents: &'a [Agent],
    pub config: &'a [Value],
    pub shared: &'a dyn Fn(usize) -> Value,
    pub now: f64,
    /// The lanes whose result matters.
    pub wanted: u64,
    /// Set when a part had no vector form, so that only the wanted lanes were computed.
    pub partial: bool,
}

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Same(f64),
    Each(&'a Lanes<f64>),
}

impl<'a> Columns<'a> {
    /// A key against a constant is by far the commonest test, and needs none of the general one's room.
    #[inline(always)]
    pub fn truths(&mut self, expr: &Expr) -> u64 {
        if let Op::Compare(op, pair) = &expr.op
            && let (Op::Own(column), Op::Constant(Value::Number(constant))) = (&pair[0].op, &pair[1].op)
        {
            return compare(self.simd, *op, Operand::Each(self.memory.numbers(*column)), Operand::Same(*constant));
        }
        self.general_truths(expr)
    }

    fn general_truths(&mut self, expr: &Expr) -> u64 {
        match &expr.op {
            Op::Own(column) if column.ty == Type::Boolean => self.memory.flags(*column),
            Op::Own(column) if column.ty == Type::Vector => u64::MAX,
            // Every move to a key watches whether that is still where it set off for.
            Op::Compare(Compare::Equal, pair) if pair.iter().all(|side| self.vectors(side).is_some()) => {
                let [a, b] = pair.each_ref().map(|side| self.vectors(side).expect("both are columns"));
                self.simd.mask(|lane| (a[lane].x == b[lane].x) & (a[lane].y == b[lane].y) & (a[lane].z == b[lane].z))
            }
            Op::Constant(_) | Op::Config(_) | Op::Shared(_) => {
                if expr.truth(&mut self.lane(0)) {
                    u64::MAX
                } else {
                    0
                }
            }
            Op::WatchedCall(_, same) => self.truths(same),
            Op::If(parts) => {
                let mask = self.truths(&parts[0]);
                (mask & self.truths(&parts[1])) | (!mask & self.truths(&parts[2]))
            }
            Op::Not(operand) => !self.truths(operand),
            Op::All(parts) => parts.iter().fold(u64::MAX, |mask, part| mask & self.truths(part)),
            Op::Any(parts) => parts.iter().fold(0, |mask, part| mask | self.truths(part)),
            Op::Compare(op, pair) if pair.iter().all(|side| side.ty == Some(Type::Number)) => {
                let (mut left, mut right) = (None, None);
                compare(self.simd, *op, self.numbers(&pair[0], &mut left), self.numbers(&pair[1], &mut right))
            }
            _ => {
                self.partial = true;
                lanes_of(self.wanted).fold(0, |mask, lane| mask | (u64::from(expr.truth(&mut self.lane(lane))) << lane))
            }
        }
    }

    /// The result in each lane, with booleans as 0 and 1. `room` holds it if it is not a column already.
    #[inline]
    pub fn numbers<'r>(&mut self, expr: &Expr, room: &'r mut Option<Lanes<f64>>) -> Operand<'r>
    where
        'a: 'r,
    {
        match &expr.op {
            Op::Own(column) if column.ty == Type::Number => Operand::Each(self.memory.numbers(*column)),
            Op::Constant(Value::Number(number)) => Operand::Same(*number),
            Op::Constant(_) | Op::Config(_) | Op::Shared(_) | Op::Now => Operand::Same(expr.input(&mut self.lane(0))),
            Op::WatchedCall(_, same) => self.numbers(same, room),
            _ => Operand::Each(self.compute(expr, room.insert([0.0; LANES]))),
        }
    }

    fn compute<'r>(&mut self, expr: &Expr, out: &'r mut Lanes<f64>) -> &'r Lanes<f64> {
        let (mut left, mut right) = (None, None);
        match &expr.op {
            Op::Arithmetic(op, pair) => {
                arithmetic(self.simd, *op, self.numbers(&pair[0], &mut left), self.numbers(&pair[1], &mut right), out);
            }
            Op::If(parts) => {
                let mask = self.truths(&parts[0]);
                choose(self.simd, mask, self.numbers(&parts[1], &mut left), self.numbers(&parts[2], &mut right), out);
            }
            _ if expr.ty == Some(Type::Boolean) => {
                choose(self.simd, self.truths(expr), Operand::Same(1.0), Operand::Same(0.0), out);
            }
            _ => {
                self.partial = true;
                lanes_of(self.wanted).for_each(|lane| out[lane] = expr.input(&mut self.lane(lane)));
            }
        }
        out
    }

    fn vectors(&self, expr: &Expr) -> Option<&'a Lanes<Vector>> {
        match expr.op {
            Op::Own(column) if column.ty == Type::Vector => Some(self.memory.vectors(column)),
            _ => None,
        }
    }

    fn lane(&self, lane: usize) -> Lane<'_, 'a> {
        Lane { columns: self, lane }
    }
}

/// Repeats the code for each shape of operand, with `$name` as a function of the lane, so that no lane has to branch.
macro_rules! per_shape {
    ($name:ident => $code:expr) => {
        match $name {
            Operand::Each(numbers) => {
                let $name = move |lane: usize| numbers[lane];
                $code
            }
            Operand::Same(number) => {
                let $name = move |_: usize| number;
                $code
            }
        }
    };
}

#[inline(always)]
fn compare(simd: Simd, op: Compare, a: Operand<'_>, b: Operand<'_>) -> u64 {
    let (a, b) = if matches!(op, Compare::Greater | Compare::GreaterOrEqual) { (b, a) } else { (a, b) };
    match op {
        Compare::Less | Compare::Greater => per_shape!(a => per_shape!(b => simd.mask(move |lane| a(lane) < b(lane)))),
        Compare::LessOrEqual | Compare::GreaterOrEqual => {
            per_shape!(a => per_shape!(b => simd.mask(move |lane| a(lane) <= b(lane))))
        }
        Compare::Equal | Compare::NotEqual => {
            let equal = per_shape!(a => per_shape!(b => simd.mask(move |lane| a(lane) == b(lane))));
            if op == Compare::Equal { equal } else { !equal }
        }
    }
}

fn arithmetic(simd: Simd, op: Arithmetic, a: Operand<'_>, b: Operand<'_>, out: &mut Lanes<f64>) {
    macro_rules! with {
        ($op:expr) => {
            per_shape!(a => per_shape!(b => simd.update(out, move |lane, _| $op.apply(a(lane), b(lane)))))
        };
    }
    match op {
        Arithmetic::Add => with!(Arithmetic::Add),
        Arithmetic::Subtract => with!(Arithmetic::Subtract),
        Arithmetic::Multiply => with!(Arithmetic::Multiply),
        Arithmetic::Divide => with!(Arithmetic::Divide),
        Arithmetic::Min => with!(Arithmetic::Min),
        Arithmetic::Max => with!(Arithmetic::Max),
        Arithmetic::FloorDivide | Arithmetic::Modulo | Arithmetic::Power => with!(op),
    }
}

fn choose(simd: Simd, mask: u64, a: Operand<'_>, b: Operand<'_>, out: &mut Lanes<f64>) {
    per_shape!(a => per_shape!(b => {
        simd.update(out, move |lane, _| if has_lane(mask, lane) { a(lane) } else { b(lane) });
    }));
}

/// One agent of the block, for the parts that have no vector form.
struct Lane<'c, 'a> {
    columns: &'c Columns<'a>,
    lane: usize,
}

impl Env for Lane<'_, '_> {
    fn own(&self, column: Column) -> Value {
        self.columns.memory.get(column, self.lane)
    }

    fn config(&self, index: usize) -> Value {
        self.columns.config[index].clone()
    }

    fn shared(&self, index: usize) -> Value {
        (self.columns.shared)(index)
    }

    fn now(&self) -> f64 {
        self.columns.now
    }

    fn me(&self) -> Option<Agent> {
        self.columns.agents.get(self.lane).copied()
    }
}
