//! The type rules of expressions. Each function builds one checked operation.

use std::cell::Cell;
use std::ops::Range;

use super::math::STRICT_CLAMP;
use super::{Arithmetic, Compare, Expr, MathFunction, Mistake, Op, Question, VectorFunction};
use crate::base::diagnostic::unknown;
use crate::base::value::{Type, Value};

/// What an expression's result is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Condition,
    /// A consideration's input, a weight or an urgency: a number or a boolean, read only.
    Input,
    /// A number such as a duration, which may be random.
    Amount,
    /// A vector or an agent.
    Place,
    Anything,
}

const OTHER_FUNCTIONS: [&str; 16] = [
    "distance",
    "line_of_sight",
    "path_length",
    "influence",
    "free_slots",
    "random",
    "time_since",
    "runs_since",
    "held_for",
    "running",
    "vector",
    "vector.create",
    "math.min",
    "math.max",
    "math.clamp",
    "math.random",
];

/// The name of every function that an expression can call.
pub fn function_names() -> impl Iterator<Item = String> {
    let math = MathFunction::all().iter().map(|function| format!("math.{}", function.name));
    let vector = VectorFunction::all().iter().map(|function| format!("vector.{}", function.name));
    math.chain(vector).chain(OTHER_FUNCTIONS.map(String::from))
}

pub(super) struct Checker<'a> {
    pub text: &'a str,
    /// What a mistake is about, if that is not the last token read.
    pub blamed: Cell<Option<Range<usize>>>,
    /// The text is part of a function, which must be given up wherever Lua would raise an error.
    pub is_strict: bool,
}

fn is_nil(expr: &Expr) -> bool {
    matches!(expr.op, Op::Constant(Value::Nil))
}

fn is_always_true(ty: Option<Type>) -> bool {
    matches!(ty, Some(Type::Number | Type::String | Type::Vector | Type::Table))
}

fn common_type(a: &Expr, b: &Expr) -> Option<Type> {
    a.ty.filter(|_| a.ty == b.ty)
}

impl Checker<'_> {
    pub fn show(&self, expr: &Expr) -> &str {
        &self.text[expr.span.clone()]
    }

    /// The text of the part that a mistake is about.
    pub fn blame(&self, expr: &Expr) -> &str {
        self.blamed.set(Some(expr.span.clone()));
        self.show(expr)
    }

    fn require(&self, expr: &Expr, allowed: &[Type], wanted: &str) -> Result<(), Mistake> {
        match expr.ty {
            Some(ty) if !allowed.contains(&ty) => Err(format!("`{}` is {}, not {wanted}", self.blame(expr), ty.noun())),
            None if is_nil(expr) => Err(format!("nil is not {wanted}")),
            _ => Ok(()),
        }
    }

    fn require_number(&self, expr: &Expr) -> Result<(), Mistake> {
        self.require(expr, &[Type::Number], "a number")
    }

    /// In Lua even 0 and an empty table are true, which is never what the author meant.
    fn require_condition(&self, expr: &Expr) -> Result<(), Mistake> {
        let shown = self.show(expr);
        let instead = match (&expr.op, expr.ty) {
            (_, Some(Type::Number)) => format!("{shown} > 0"),
            (_, Some(Type::Table)) => format!("#{shown} > 0"),
            (_, Some(Type::String)) => format!("{shown} ~= \"\""),
            (_, Some(Type::Vector)) => format!("vector.magnitude({shown}) > 0"),
            (Op::All(parts) | Op::Any(parts), None) => {
                return parts.last().map_or(Ok(()), |last| self.require_condition(last));
            }
            _ => return Ok(()),
        };
        let (shown, noun) = (self.blame(expr), expr.ty.map_or("", Type::noun));
        Err(format!("`{shown}` is {noun}, which as a condition is always true; compare it, as in `{instead}`"))
    }

    pub fn fit(&self, expr: &Expr, used: Use) -> Result<(), Mistake> {
        if matches!(used, Use::Condition | Use::Input) && expr.draws_random() {
            return Err("conditions and inputs only read, so they cannot draw a random number".into());
        }
        match used {
            Use::Condition => self.require_condition(expr),
            Use::Input => self.require(expr, &[Type::Number, Type::Boolean], "a number or a boolean"),
            Use::Amount => self.require_number(expr),
            Use::Place => self.require(expr, &[Type::Vector, Type::Agent], "a position or an agent"),
            Use::Anything => Ok(()),
        }
    }

    pub fn assignable(&self, target: &Expr, value: &Expr) -> Result<(), Mistake> {
        match target.ty {
            Some(Type::Agent) if is_nil(value) => Ok(()),
            Some(ty) => self.require(value, &[ty], &format!("{} like `{}`", ty.noun(), self.show(target))),
            None => Ok(()),
        }
    }

    pub fn and(&self, left: Expr, right: Expr) -> Result<Expr, Mistake> {
        self.require_condition(&left)?;
        let ty = common_type(&left, &right);
        let mut parts = if let Op::All(parts) = left.op { parts } else { vec![left] };
        parts.push(right);
        Ok(Expr::new(Op::All(parts), ty))
    }

    pub fn or(&self, mut left: Expr, right: Expr) -> Result<Expr, Mistake> {
        // `a and x or y` is Lua's usual way to choose, and has the type of `x` and `y`.
        if let Op::All(parts) = &mut left.op
            && let Some(then) = parts.pop_if(|last| is_always_true(last.ty))
        {
            let condition = if parts.len() == 1 { parts.remove(0) } else { Expr { ty: None, ..left } };
            return self.conditional(condition, then, right);
        }
        self.require_condition(&left)?;
        let ty = common_type(&left, &right);
        let mut parts = if let Op::Any(parts) = left.op { parts } else { vec![left] };
        parts.push(right);
        Ok(Expr::new(Op::Any(parts), ty))
    }

    pub fn not(&self, operand: Expr) -> Result<Expr, Mistake> {
        self.require_condition(&operand)?;
        Ok(Expr::new(Op::Not(Box::new(operand)), Type::Boolean))
    }

    pub fn conditional(&self, condition: Expr, then: Expr, otherwise: Expr) -> Result<Expr, Mistake> {
        self.require_condition(&condition)?;
        let ty = common_type(&then, &otherwise);
        Ok(Expr::new(Op::If(Box::new([condition, then, otherwise])), ty))
    }

    pub fn length(&self, operand: Expr) -> Result<Expr, Mistake> {
        self.require(&operand, &[Type::Table, Type::String], "a list or a string")?;
        Ok(Expr::new(Op::Length(Box::new(operand)), Type::Number))
    }

    pub fn compare(&self, op: Compare, mut left: Expr, mut right: Expr) -> Result<Expr, Mistake> {
        for (one, other) in [(&left, &right), (&right, &left)] {
            if !op.is_equality() {
                self.require(one, &[Type::Number, Type::String], "a number")?;
            }
            let never_nil = one.ty.is_some_and(|ty| ty != Type::Agent);
            if (never_nil && is_nil(other)) || (one.ty.is_some() && other.ty.is_some() && one.ty != other.ty) {
                let noun = |expr: &Expr| expr.ty.map_or("nil", Type::noun);
                let (shown, against) = (self.blame(one), self.show(other));
                return Err(format!(
                    "`{shown}` is {} and cannot be compared with `{against}`, {}",
                    noun(one),
                    noun(other)
                ));
            }
        }
        let limit = |other: &Expr| other.as_constant().and_then(Value::as_number).unwrap_or(f64::INFINITY);
        left.limit_search(limit(&right));
        right.limit_search(limit(&left));
        Ok(Expr::new(Op::Compare(op, Box::new([left, right])), Type::Boolean))
    }

    pub fn arithmetic(&self, op: Arithmetic, left: Expr, right: Expr) -> Result<Expr, Mistake> {
        let adds = matches!(op, Arithmetic::Add | Arithmetic::Subtract);
        let scales = matches!(op, Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::FloorDivide);
        for (one, other) in [(&left, &right), (&right, &left)] {
            let may_be_vector = scales || (adds && other.ty != Some(Type::Number));
            self.require(one, if may_be_vector { &[Type::Number, Type::Vector] } else { &[Type::Number] }, "a number")?;
        }
        if let (Some(Value::Number(a)), Some(Value::Number(b))) = (left.as_constant(), right.as_constant()) {
            return Ok(Expr::constant(op.apply(*a, *b)));
        }
        let ty = match (left.ty, right.ty) {
            (Some(Type::Vector), _) | (_, Some(Type::Vector)) => Some(Type::Vector),
            (None, None) if adds => None,
            (None, _) | (_, None) if scales => None,
            _ => Some(Type::Number),
        };
        Ok(Expr::new(Op::Arithmetic(op, Box::new([left, right])), ty))
    }

    pub fn index(&self, base: Expr, key: Expr) -> Result<Expr, Mistake> {
        self.require(&base, &[Type::Agent, Type::Table, Type::Vector], "an agent, a table or a vector")?;
        let name = key.as_constant().and_then(Value::as_str);
        let ty = match (base.ty, name) {
            (Some(Type::Vector), Some("x" | "y" | "z")) => Some(Type::Number),
            (Some(Type::Vector), _) => return Err(unknown("component", name.unwrap_or("[]"), ["x", "y", "z"])),
            _ => None,
        };
        Ok(Expr::new(Op::Index(Box::new([base, key])), ty))
    }

    pub fn known_function(function: &str) -> Result<(), Mistake> {
        let math = function.strip_prefix("math.").and_then(MathFunction::named);
        let vector = function.strip_prefix("vector.").and_then(VectorFunction::named);
        if math.is_some() || vector.is_some() || OTHER_FUNCTIONS.contains(&function) {
            return Ok(());
        }
        let known: Vec<String> = function_names().collect();
        let in_library = |library: &str| known.iter().find(|known| known.strip_prefix(library) == Some(function));
        match in_library("math.").or_else(|| in_library("vector.")) {
            Some(meant) => Err(format!("unknown function `{function}`; did you mean `{meant}`?")),
            None => Err(unknown("function", function, known.iter().map(String::as_str))),
        }
    }

    pub fn call(&self, function: &str, mut arguments: Vec<Expr>) -> Result<Expr, Mistake> {
        let math = function.strip_prefix("math.").and_then(MathFunction::named);
        let vector = function.strip_prefix("vector.").and_then(VectorFunction::named);
        let (least, most) = match (function, math, vector) {
            (_, Some(math), _) => (math.least, math.most),
            (_, _, Some(vector)) => (vector.least, vector.most),
            ("distance", ..) => (2, 2),
            _ if Question::named(function).is_some() => (2, 2),
            ("vector" | "vector.create", ..) => (2, 3),
            ("random" | "math.random", ..) => (0, 2),
            ("math.clamp", ..) => (3, 3),
            _ => (1, usize::MAX),
        };
        if !(least..=most).contains(&arguments.len()) {
            let wanted = match most {
                usize::MAX => format!("at least {least}"),
                _ if least == most => least.to_string(),
                _ => format!("{least} to {most}"),
            };
            return Err(format!("`{function}` takes {wanted} arguments, not {}", arguments.len()));
        }
        if let Some(vector) = vector {
            return self.vector_call(vector, arguments);
        }
        if let Some(question) = Question::named(function) {
            let (takes, gives) = question.signature();
            arguments
                .iter()
                .zip(takes)
                .try_for_each(|(argument, (types, wanted))| self.require(argument, types, wanted))?;
            return Ok(Expr::new(Op::Ask(question, Box::new([arguments.remove(0), arguments.remove(0)])), gives));
        }
        let used = if function == "distance" { Use::Place } else { Use::Amount };
        arguments.iter().try_for_each(|argument| self.fit(argument, used))?;
        if let Some(math) = math {
            return Ok(Expr::new(Op::Math(math, arguments), Type::Number));
        }
        if matches!(function, "vector" | "vector.create") {
            return Ok(Expr::new(Op::MakeVector(arguments), Type::Vector));
        }
        let whole = function == "math.random" && !arguments.is_empty();
        let last = arguments.pop().unwrap_or(Expr::constant(1));
        let mut before = |default: Value| arguments.pop().unwrap_or(Expr::constant(default));
        let op = match function {
            "random" | "math.random" => Op::Random { whole, bounds: Box::new([before(u32::from(whole).into()), last]) },
            "math.clamp" => {
                let (low, value) = (before(Value::Nil), before(Value::Nil));
                let bounds = [low.as_constant(), last.as_constant()].map(|bound| bound.and_then(Value::as_number));
                if self.is_strict && !matches!(bounds, [Some(low), Some(high)] if low <= high) {
                    return Ok(Expr::new(Op::Math(&STRICT_CLAMP, vec![value, low, last]), Type::Number));
                }
                return self.arithmetic(Arithmetic::Min, self.arithmetic(Arithmetic::Max, value, low)?, last);
            }
            "math.min" | "math.max" => {
                let is_min = function == "math.min";
                let (op, beyond) =
                    if is_min { (Arithmetic::Min, f64::INFINITY) } else { (Arithmetic::Max, -f64::INFINITY) };
                // A lone argument must be a number too.
                let partner = arguments.is_empty().then(|| Expr::constant(beyond));
                let mut all = arguments.into_iter().chain([last]).chain(partner);
                let first = all.next().unwrap_or(Expr::constant(0));
                return all.try_fold(first, |so_far, next| self.arithmetic(op, so_far, next));
            }
            _ => Op::Distance(Box::new([before(Value::Nil), last])),
        };
        Ok(Expr::new(op, Type::Number))
    }

    fn vector_call(&self, function: &'static VectorFunction, mut arguments: Vec<Expr>) -> Result<Expr, Mistake> {
        for (at, argument) in arguments.iter().enumerate() {
            let ty = if function.takes_number(at) { Type::Number } else { Type::Vector };
            self.require(argument, &[ty], ty.noun())?;
        }
        let call = |arguments| Expr::new(Op::Vector(function, arguments), function.gives);
        while arguments.len() > VectorFunction::MOST_ARGUMENTS {
            let first_two = call(arguments.drain(..2).collect());
            arguments.insert(0, first_two);
        }
        Ok(call(arguments))
    }
}
