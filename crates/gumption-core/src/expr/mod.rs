//! Expressions: Lua's syntax and meaning, checked once and run without entering Lua.

mod eval;
mod explain;
mod inline;
mod lanes;
mod lex;
mod lower;
mod math;
mod parse;
mod question;
mod typing;
mod vector;

use std::ops::Range;

pub use eval::Env;
pub(crate) use explain::{brief, round_keeping};
pub use lanes::Columns;
pub use lanes::Operand;
pub use lower::{FunctionSource, FunctionSyntax, OuterValue, StatementSyntax};
pub(crate) use lower::{Lowered, RUNNING, Statement};
pub use math::MathFunction;
pub(crate) use parse::{Scope, parse_assignments, parse_expression};
pub use question::Question;
pub use typing::{Use, function_names};
pub use vector::{VectorFunction, angle};

use crate::base::diagnostic::Place;
use crate::base::memory::Column;
use crate::base::value::{Text, Type, Value};

/// A checked expression.
#[derive(Clone)]
pub struct Expr {
    pub op: Op,
    /// `None` when the type is known only at run time.
    pub ty: Option<Type>,
    /// The bytes of the text that it came from.
    pub span: Range<usize>,
}

#[derive(Clone)]
pub enum Op {
    Constant(Value),
    /// A column of the agent's own: memory, a behaviour's data or a hidden stamp.
    Own(Column),
    /// An index into the brain's `config`.
    Config(usize),
    /// An index into the brain's `world` declarations.
    Shared(usize),
    /// A local of a lowered function, where those that hold numbers are counted apart; or the `place` of an `ai.pick`.
    Local(usize),
    Now,
    Me,
    /// A key of another agent, an entry of a table or a component of a vector.
    Index(Box<[Expr; 2]>),
    Length(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    Compare(Compare, Box<[Expr; 2]>),
    /// A chain of `and`.
    All(Vec<Expr>),
    /// A chain of `or`.
    Any(Vec<Expr>),
    If(Box<[Expr; 3]>),
    Math(&'static MathFunction, Vec<Expr>),
    MakeVector(Vec<Expr>),
    Vector(&'static VectorFunction, Vec<Expr>),
    Distance(Box<[Expr; 2]>),
    Ask(Question, Box<[Expr; 2]>),
    /// The first item of a list, or nil.
    First(Box<Expr>),
    /// Between two bounds: whole numbers with both ends included, or any number from the first up to the second.
    Random {
        whole: bool,
        bounds: Box<[Expr; 2]>,
    },
    /// A script function in place of an expression; only ever a whole expression.
    /// Of the brain's function with this index.
    Call(usize),
    /// Like `Call`, with an expression that gives the same result, by which the function is watched.
    WatchedCall(usize, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// An expression with the text and place that explain it to people.
#[derive(Clone)]
pub struct Formula {
    pub expr: Expr,
    pub text: Text,
    pub place: Option<Place>,
}

/// `target = value`. `a += b` is held as `a = a + b`.
#[derive(Clone)]
pub struct Assignment {
    pub target: Target,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Own(Column),
    Shared(usize),
}

/// What is wrong with an expression's text.
pub(crate) type Mistake = String;

/// A mistake, and the bytes of the text that it is about.
#[derive(Debug)]
pub(crate) struct Fault {
    pub mistake: Mistake,
    pub span: Range<usize>,
}

impl Expr {
    pub fn new(op: Op, ty: impl Into<Option<Type>>) -> Self {
        Self { op, ty: ty.into(), span: 0..0 }
    }

    pub fn constant(value: impl Into<Value>) -> Self {
        let value = value.into();
        let ty = value.type_of();
        Self::new(Op::Constant(value), ty)
    }

    pub fn own(column: Column) -> Self {
        Self::new(Op::Own(column), column.ty)
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Op::Constant(value) = &self.op { Some(value) } else { None }
    }

    pub fn operands(&self) -> &[Expr] {
        match &self.op {
            Op::Constant(_) | Op::Own(_) | Op::Config(_) | Op::Shared(_) | Op::Local(_) => &[],
            Op::Now | Op::Me | Op::Call(_) => &[],
            Op::Length(one) | Op::Not(one) | Op::First(one) | Op::WatchedCall(_, one) => std::slice::from_ref(one),
            Op::Index(two) | Op::Arithmetic(_, two) | Op::Compare(_, two) | Op::Distance(two) | Op::Ask(_, two) => {
                &two[..]
            }
            Op::Random { bounds, .. } => &bounds[..],
            Op::If(three) => &three[..],
            Op::All(many) | Op::Any(many) | Op::Math(_, many) | Op::MakeVector(many) | Op::Vector(_, many) => many,
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Expr] {
        match &mut self.op {
            Op::Constant(_) | Op::Own(_) | Op::Config(_) | Op::Shared(_) | Op::Local(_) => &mut [],
            Op::Now | Op::Me | Op::Call(_) => &mut [],
            Op::Length(one) | Op::Not(one) | Op::First(one) | Op::WatchedCall(_, one) => std::slice::from_mut(one),
            Op::Index(two) | Op::Arithmetic(_, two) | Op::Compare(_, two) | Op::Distance(two) | Op::Ask(_, two) => {
                &mut two[..]
            }
            Op::Random { bounds, .. } => &mut bounds[..],
            Op::If(three) => &mut three[..],
            Op::All(many) | Op::Any(many) | Op::Math(_, many) | Op::MakeVector(many) | Op::Vector(_, many) => many,
        }
    }

    /// Whether the two always give the same result. It may say no when they do.
    pub fn is_same(&self, other: &Self) -> bool {
        let same_op = match (&self.op, &other.op) {
            (Op::Constant(Value::Number(a)), Op::Constant(Value::Number(b))) => a.to_bits() == b.to_bits(),
            (Op::Constant(Value::Vector(_)) | Op::Local(_) | Op::Call(_) | Op::Random { .. }, _) => false,
            (Op::Constant(a), Op::Constant(b)) => a == b,
            (Op::Own(a), Op::Own(b)) => a == b,
            (Op::Config(a), Op::Config(b)) | (Op::Shared(a), Op::Shared(b)) => a == b,
            (Op::Arithmetic(a, _), Op::Arithmetic(b, _)) => a == b,
            (Op::Compare(a, _), Op::Compare(b, _)) => a == b,
            (Op::Ask(a, _), Op::Ask(b, _)) => a == b,
            (Op::Math(a, _), Op::Math(b, _)) => a.name == b.name,
            (Op::Vector(a, _), Op::Vector(b, _)) => a.name == b.name,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        let (ours, theirs) = (self.operands(), other.operands());
        same_op && ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.is_same(b))
    }

    /// Whether this or any part of it passes the test.
    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.contains(test))
    }

    /// Whether it may read another agent or call a script, so that no column can announce a change in it.
    pub fn looks_outside(&self) -> bool {
        self.contains(&|part| match &part.op {
            Op::Call(_) | Op::Ask(..) => true,
            Op::Index(pair) => pair[0].ty != Some(Type::Vector),
            Op::Distance(pair) => pair.iter().any(|end| end.ty != Some(Type::Vector)),
            _ => false,
        })
    }

    /// Whether an error could show at run time. Only an agent's own update can report one.
    pub fn may_fault(&self) -> bool {
        self.contains(&|part| match &part.op {
            Op::Not(_) | Op::All(_) | Op::Any(_) | Op::If(_) | Op::WatchedCall(..) => false,
            Op::Compare(op, _) if op.is_equality() => false,
            Op::Vector(VectorFunction { name: "clamp", .. }, _) => true,
            _ => part.operands().iter().any(|operand| operand.ty.is_none()),
        })
    }

    /// Shows this and each part of it.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Expr)) {
        see(self);
        self.operands().iter().for_each(|operand| operand.visit(see));
    }

    pub fn draws_random(&self) -> bool {
        self.contains(&|part| matches!(part.op, Op::Random { .. }))
    }
}

impl Arithmetic {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => (a / b).floor(),
            Self::Modulo => a - (a / b).floor() * b,
            Self::Power => math::power(a, b),
            // Luau's choice when one side is NaN, which `f64::min` and `f64::max` do not make.
            Self::Min => {
                if b < a {
                    b
                } else {
                    a
                }
            }
            Self::Max => {
                if b > a {
                    b
                } else {
                    a
                }
            }
        }
    }
}

impl Compare {
    #[inline(always)]
    pub fn apply<T: PartialOrd + ?Sized>(self, a: &T, b: &T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Greater => a > b,
            Self::GreaterOrEqual => a >= b,
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}
