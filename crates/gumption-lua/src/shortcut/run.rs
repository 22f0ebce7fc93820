//! Carries out a shortcut's operations, each to the bit as Luau would. `None` means giving up.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::op::{ARGUMENT, Op, Operands, Program, REGISTERS, Register, Scalar};
use gumption_core::base::memory::Column;
use gumption_core::base::value::{Type, Value, Vector};
use gumption_core::expr::MathFunction;
use gumption_core::runtime::update::{AgentContext, Reply};

/// The functions of Luau's `math` that are the same on every platform. One that Luau would refuse gives NaN.
pub(super) static EXACT: [MathFunction; 8] = [
    exact("abs", 1, 1, |x| x[0].abs()),
    exact("ceil", 1, 1, |x| x[0].ceil()),
    exact("floor", 1, 1, |x| x[0].floor()),
    exact("sqrt", 1, 1, |x| x[0].sqrt()),
    exact("sign", 1, 1, |x| f64::from(i8::from(x[0] > 0.0) - i8::from(x[0] < 0.0))),
    exact("min", 1, MathFunction::MOST_ARGUMENTS, |x| x.iter().fold(x[0], |a, &b| if b < a { b } else { a })),
    exact("max", 1, MathFunction::MOST_ARGUMENTS, |x| x.iter().fold(x[0], |a, &b| if b > a { b } else { a })),
    exact("clamp", 3, 3, |x| if x[1] <= x[2] { x[0].clamp(x[1], x[2]) } else { f64::NAN }),
];

const fn exact(name: &'static str, least: usize, most: usize, apply: fn(&[f64]) -> f64) -> MathFunction {
    MathFunction { name, least, most, apply }
}

/// What each write replaced.
struct UndoLog {
    /// The first few writes of number keys, which are the most common and need no `Value`.
    numbers: [(Column, f64); 8],
    count: usize,
    others: SmallVec<[(Column, Value); 8]>,
}

impl UndoLog {
    #[inline(always)]
    fn new() -> Self {
        Self { numbers: [(Column { ty: Type::Number, index: 0 }, 0.0); 8], count: 0, others: SmallVec::new() }
    }

    /// A column that is in both lists got into `numbers` first.
    #[inline(never)]
    fn undo(&mut self, cx: &mut AgentContext<'_>) {
        self.others.drain(..).rev().for_each(|(column, value)| cx.store(column, value));
        self.numbers[..self.count].iter().rev().for_each(|&(column, number)| cx.store(column, number));
    }
}

struct Registers([Scalar; REGISTERS]);

impl Index<Register> for Registers {
    type Output = Scalar;

    #[inline(always)]
    fn index(&self, register: Register) -> &Scalar {
        &self.0[usize::from(register) % REGISTERS]
    }
}

impl IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Scalar {
        &mut self.0[usize::from(register) % REGISTERS]
    }
}

impl Registers {
    #[inline(always)]
    fn number(&self, register: Register) -> Option<f64> {
        if let Scalar::Number(number) = self[register] { Some(number) } else { None }
    }

    #[inline(always)]
    fn is_true(&self, register: Register) -> bool {
        !matches!(self[register], Scalar::Nil | Scalar::Boolean(false))
    }

    #[inline(always)]
    fn of_numbers(&mut self, Operands { to, a, b }: Operands, apply: impl Fn(f64, f64) -> Scalar) -> Option<()> {
        self[to] = apply(self.number(a)?, self.number(b)?);
        Some(())
    }

    /// Vectors go part by part. A number beside a vector is allowed only if the operation `scales`.
    #[inline(always)]
    fn arithmetic(
        &mut self,
        operands: Operands,
        numbers: impl Fn(f64, f64) -> f64,
        parts: fn(f32, f32) -> f32,
        scales: bool,
    ) -> Option<()> {
        self.of_numbers(operands, |a, b| Scalar::Number(numbers(a, b)))
            .or_else(|| self.of_vectors(operands, parts, scales))
    }

    #[inline(never)]
    fn of_vectors(&mut self, Operands { to, a, b }: Operands, apply: fn(f32, f32) -> f32, scales: bool) -> Option<()> {
        let spread = |scalar| match scalar {
            Scalar::Vector(vector) => Some(vector),
            Scalar::Number(number) if scales => Some(Vector { x: number as f32, y: number as f32, z: number as f32 }),
            _ => None,
        };
        let (a, b) = (spread(self[a])?, spread(self[b])?);
        self[to] = Scalar::Vector(Vector { x: apply(a.x, b.x), y: apply(a.y, b.y), z: apply(a.z, b.z) });
        Some(())
    }

    #[inline(never)]
    fn call(&self, function: &MathFunction, first: Register, count: u8) -> Option<f64> {
        let mut numbers = [0.0; MathFunction::MOST_ARGUMENTS];
        let numbers = &mut numbers[..count.into()];
        for (register, number) in (first..).zip(&mut *numbers) {
            *number = self.number(register)?;
        }
        Some((function.apply)(numbers)).filter(|result| !result.is_nan())
    }
}

impl Program {
    #[inline]
    pub fn run(&self, cx: &mut AgentContext<'_>, argument: Option<f64>) -> Option<Reply> {
        let (mut registers, mut journal) = (Registers([Scalar::Nil; REGISTERS]), UndoLog::new());
        registers[ARGUMENT] = argument.map_or(Scalar::Nil, Scalar::Number);
        let result = self.compute(cx, &mut registers, &mut journal);
        let reply = result.and_then(|result| match registers[result] {
            Scalar::Running => Some(Reply::Running),
            Scalar::Pass => Some(Reply::Pass),
            scalar => self.value(scalar).map(Reply::Value),
        });
        if reply.is_none() {
            journal.undo(cx);
        }
        reply
    }

    /// Gives the register of the result.
    #[inline(always)]
    fn compute(&self, cx: &mut AgentContext<'_>, r: &mut Registers, journal: &mut UndoLog) -> Option<Register> {
        let mut ops = self.ops.iter();
        loop {
            match *ops.next()? {
                Op::Load { to, value } => r[to] = value,
                Op::LoadSelf { to } => r[to] = Scalar::Agent(cx.agent()),
                Op::Copy { to, from } => r[to] = r[from],
                Op::Negate { to, from } => {
                    r[to] = match r[from] {
                        Scalar::Vector(Vector { x, y, z }) => Scalar::Vector(Vector { x: -x, y: -y, z: -z }),
                        _ => Scalar::Number(-r.number(from)?),
                    }
                }
                Op::Not { to, from } => r[to] = Scalar::Boolean(!r.is_true(from)),
                Op::Square { to, from } => r[to] = r.number(from).map(|x| Scalar::Number(x * x))?,
                Op::Add(operands) => r.arithmetic(operands, |a, b| a + b, |a, b| a + b, false)?,
                Op::Subtract(operands) => r.arithmetic(operands, |a, b| a - b, |a, b| a - b, false)?,
                Op::Multiply(operands) => r.arithmetic(operands, |a, b| a * b, |a, b| a * b, true)?,
                Op::Divide(operands) => r.arithmetic(operands, |a, b| a / b, |a, b| a / b, true)?,
                Op::FloorDivide(operands) => r.of_numbers(operands, |a, b| Scalar::Number((a / b).floor()))?,
                Op::Remainder(operands) => r.of_numbers(operands, |a, b| Scalar::Number(a - (a / b).floor() * b))?,
                Op::Power(operands) => r.of_numbers(operands, |a, b| Scalar::Number(libm::pow(a, b)))?,
                Op::Less(operands) => r.of_numbers(operands, |a, b| Scalar::Boolean(a < b))?,
                Op::AtMost(operands) => r.of_numbers(operands, |a, b| Scalar::Boolean(a <= b))?,
                Op::Equal(Operands { to, a, b }) => match (r[a], r[b]) {
                    (Scalar::OtherText, Scalar::OtherText) => return None,
                    (a, b) => r[to] = Scalar::Boolean(a == b),
                },
                Op::Call { to, first, count, function } => r[to] = Scalar::Number(r.call(function, first, count)?),
                Op::ReadNumber { to, column } => r[to] = Scalar::Number(cx.block.memory.numbers(column)[cx.lane]),
                Op::WriteNumber { from, column } if journal.count < journal.numbers.len() => {
                    let number = r.number(from).filter(|number| !number.is_nan())?;
                    journal.numbers[journal.count] = (column, cx.block.memory.numbers(column)[cx.lane]);
                    cx.try_write_number(column, number).then(|| journal.count += 1)?;
                }
                Op::Read { to, column } => r[to] = self.read(cx, column)?,
                Op::Write { from, column } | Op::WriteNumber { from, column } => {
                    self.write(cx, column, r[from], journal)?
                }
                Op::ReadConfig { to, index } => r[to] = self.scalar(&cx.instance.config[index])?,
                Op::ReadShared { to, ref key } => r[to] = self.read_shared(cx, key)?,
                Op::ReadData { to, ref key } => r[to] = self.read(cx, data_column(cx, key)?)?,
                Op::WriteData { from, ref key } => self.write(cx, data_column(cx, key)?, r[from], journal)?,
                Op::Field { of, ref key } => r[of] = self.field(cx, r[of], key)?,
                Op::Jump { target } => ops = self.ops[target..].iter(),
                Op::JumpIf { test, is, target } => {
                    if r.is_true(test) == is {
                        ops = self.ops[target..].iter();
                    }
                }
                Op::Return { from } => return Some(from),
                _ => return None,
            }
        }
    }

    #[inline(never)]
    fn read(&self, cx: &AgentContext<'_>, column: Column) -> Option<Scalar> {
        self.scalar(&cx.own(column))
    }

    #[inline(never)]
    fn write(&self, cx: &mut AgentContext<'_>, column: Column, scalar: Scalar, journal: &mut UndoLog) -> Option<()> {
        let old = cx.own(column);
        cx.write(column, self.value(scalar)?).ok().map(|()| journal.others.push((column, old)))
    }

    #[inline(never)]
    fn read_shared(&self, cx: &AgentContext<'_>, key: &str) -> Option<Scalar> {
        let shared = &cx.state().shared;
        self.scalar(shared.get(shared.index(key).ok()?))
    }

    #[inline(never)]
    fn field(&self, cx: &AgentContext<'_>, of: Scalar, key: &str) -> Option<Scalar> {
        match (of, key) {
            (Scalar::Vector(Vector { x: part, .. }), "x")
            | (Scalar::Vector(Vector { y: part, .. }), "y")
            | (Scalar::Vector(Vector { z: part, .. }), "z") => Some(Scalar::Number(part.into())),
            (Scalar::Agent(agent), _) => self.scalar(&cx.value_of(agent, key).ok()?),
            _ => None,
        }
    }
}

#[inline(never)]
fn data_column(cx: &AgentContext<'_>, key: &str) -> Option<Column> {
    cx.data_field(key).ok().map(|field| field.column)
}
