//! Evaluates an expression for one agent.

use super::{Arithmetic, Compare, Expr, MathFunction, Op, Question, VectorFunction};
use crate::base::memory::Column;
use crate::base::value::{Agent, Type, Value, Vector};

/// What an expression can read. The defaults suit a planner's expressions, which read all by [`Env::config`].
pub trait Env {
    fn config(&self, index: usize) -> Value;

    fn own(&self, _column: Column) -> Value {
        Value::Nil
    }

    fn shared(&self, _index: usize) -> Value {
        Value::Nil
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn me(&self) -> Option<Agent> {
        None
    }

    fn own_number(&self, column: Column) -> f64 {
        self.own(column).as_number().unwrap_or(f64::NAN)
    }

    fn own_flag(&self, column: Column) -> bool {
        self.own(column).is_truthy()
    }

    fn local(&self, _index: usize) -> Value {
        Value::Nil
    }

    fn local_number(&self, index: usize) -> f64 {
        self.local(index).as_number().unwrap_or(f64::NAN)
    }

    /// A key of another agent, or nil when that agent is gone.
    fn other(&mut self, _agent: Agent, _key: &str) -> Value {
        Value::Nil
    }

    fn is_alive(&self, _agent: Agent) -> bool {
        true
    }

    /// The next number in 0..1 of the agent's stream.
    fn draw(&mut self) -> f64 {
        0.0
    }

    fn call(&mut self, _function: usize) -> Value {
        Value::Nil
    }

    /// The arguments have the types that the question takes.
    fn answer(&mut self, _question: Question, _arguments: &[Value; 2]) -> Value {
        Value::Nil
    }

    /// Notes a type error that only showed at run time. Evaluation goes on with nil or NaN.
    fn fault(&mut self, _message: String) {}

    /// Notes a nil or a NaN that an expression passes over, but at which a function may raise an error.
    fn tolerate(&mut self) {}
}

impl Expr {
    pub fn truth(&self, env: &mut impl Env) -> bool {
        match &self.op {
            Op::Own(column) if column.ty == Type::Boolean => env.own_flag(*column),
            Op::Not(operand) => !operand.truth(env),
            Op::All(parts) => parts.iter().all(|part| part.truth(env)),
            Op::Any(parts) => parts.iter().any(|part| part.truth(env)),
            Op::Compare(op, pair) if pair[0].ty == Some(Type::Number) && pair[1].ty == Some(Type::Number) => {
                op.apply(&pair[0].number(env), &pair[1].number(env))
            }
            Op::Compare(op, pair) => compare(*op, &pair[0].value(env), &pair[1].value(env), env),
            _ => self.value(env).is_truthy(),
        }
    }

    /// The result as a number, with NaN for nil.
    #[inline]
    pub fn number(&self, env: &mut impl Env) -> f64 {
        match &self.op {
            Op::Constant(Value::Number(number)) => *number,
            Op::Own(column) if column.ty == Type::Number => env.own_number(*column),
            Op::Local(index) if self.ty == Some(Type::Number) => env.local_number(*index),
            _ => self.computed_number(env),
        }
    }

    fn computed_number(&self, env: &mut impl Env) -> f64 {
        match &self.op {
            Op::Arithmetic(op, pair) if self.ty == Some(Type::Number) => {
                op.apply(pair[0].number(env), pair[1].number(env))
            }
            _ => as_number(&self.value(env), env),
        }
    }

    /// The result as a consideration takes it: false is 0 and true is 1.
    pub fn input(&self, env: &mut impl Env) -> f64 {
        if self.ty == Some(Type::Number) {
            return self.number(env);
        }
        match self.value(env) {
            Value::Boolean(flag) => f64::from(flag),
            other => as_number(&other, env),
        }
    }

    pub fn value(&self, env: &mut impl Env) -> Value {
        match &self.op {
            Op::Constant(value) => value.clone(),
            Op::Own(column) => env.own(*column),
            Op::Config(index) => env.config(*index),
            Op::Shared(index) => env.shared(*index),
            Op::Local(index) if self.ty == Some(Type::Number) => env.local_number(*index).into(),
            Op::Local(index) => env.local(*index),
            Op::Now => env.now().into(),
            Op::Me => env.me().into(),
            Op::Call(function) | Op::WatchedCall(function, _) => env.call(*function),
            Op::Not(_) | Op::Compare(..) => self.truth(env).into(),
            Op::All(parts) => first_where(parts, false, env),
            Op::Any(parts) => first_where(parts, true, env),
            Op::If(parts) => parts[if parts[0].truth(env) { 1 } else { 2 }].value(env),
            Op::Index(pair) => index(&pair[0].value(env), &pair[1].value(env), env),
            Op::Arithmetic(..) if self.ty == Some(Type::Number) => self.computed_number(env).into(),
            Op::Arithmetic(op, pair) => arithmetic(*op, &pair[0].value(env), &pair[1].value(env), env),
            Op::Length(operand) => match operand.value(env) {
                Value::Table(table) => (table.length() as f64).into(),
                Value::String(text) => (text.len() as f64).into(),
                other => wrong(&other, "a list", env).into(),
            },
            Op::Math(function, arguments) => {
                let numbers: [f64; MathFunction::MOST_ARGUMENTS] = numbers(arguments, env);
                let result = (function.apply)(&numbers[..arguments.len()]);
                if result.is_nan() {
                    env.tolerate();
                }
                result.into()
            }
            Op::MakeVector(arguments) => {
                let [x, y, z] = numbers(arguments, env).map(|number| number as f32);
                Vector::new(x, y, z).into()
            }
            Op::Vector(function, arguments) => match vectors(function, arguments, env) {
                Some(vectors) => {
                    let result = (function.apply)(&vectors[..arguments.len()]);
                    if result == Value::Nil {
                        env.fault(format!("the lower bound of `vector.{}` is above the upper one", function.name));
                    }
                    result
                }
                None => (function.gives == Type::Number).then_some(f64::NAN).into(),
            },
            Op::Distance(pair) => match (pair[0].position(env), pair[1].position(env)) {
                (Some(a), Some(b)) => a.distance(b).into(),
                _ => f64::NAN.into(),
            },
            Op::Ask(question, pair) => ask(*question, [pair[0].value(env), pair[1].value(env)], env),
            Op::First(list) => {
                list.value(env).as_table().and_then(|list| list.list().next().cloned()).unwrap_or_default()
            }
            Op::Random { whole, bounds } => {
                let [low, high] = numbers(&bounds[..], env);
                let drawn = env.draw();
                let (first, count) = (low.trunc(), high.trunc() - low.trunc() + 1.0);
                if *whole { first + (drawn * count).floor() } else { low + drawn * (high - low) }.into()
            }
        }
    }

    /// The vector itself, or an agent's `position`.
    pub fn position(&self, env: &mut impl Env) -> Option<Vector> {
        let place = match self.value(env) {
            Value::Agent(agent) => env.other(agent, "position"),
            other => other,
        };
        place.as_vector().or_else(|| {
            wrong(&place, "a position or an agent", env);
            None
        })
    }
}

fn ask(question: Question, arguments: [Value; 2], env: &mut impl Env) -> Value {
    let (takes, gives) = question.signature();
    let mut pairs = arguments.iter().zip(takes);
    let Some((given, (_, wanted))) =
        pairs.find(|(given, (types, _))| !given.type_of().is_some_and(|ty| types.contains(&ty)))
    else {
        return env.answer(question, &arguments);
    };
    let nan = wrong(given, wanted, env);
    if gives == Type::Boolean { false.into() } else { nan.into() }
}

fn numbers<const N: usize>(arguments: &[Expr], env: &mut impl Env) -> [f64; N] {
    std::array::from_fn(|at| arguments.get(at).map_or(0.0, |argument| argument.number(env)))
}

fn vectors(
    function: &VectorFunction,
    arguments: &[Expr],
    env: &mut impl Env,
) -> Option<[Vector; VectorFunction::MOST_ARGUMENTS]> {
    let mut vectors = [Vector::default(); VectorFunction::MOST_ARGUMENTS];
    for (at, (argument, vector)) in arguments.iter().zip(&mut vectors).enumerate() {
        *vector = match argument.value(env) {
            number if function.takes_number(at) => spread(&as_number(&number, env)),
            Value::Vector(vector) => vector,
            other => {
                wrong(&other, "a vector", env);
                return None;
            }
        };
    }
    Some(vectors)
}

fn spread(number: &f64) -> Vector {
    Vector::new(*number as f32, *number as f32, *number as f32)
}

/// Lua's `and` and `or`: the first part whose truth is `stop`, or else the last.
fn first_where(parts: &[Expr], stop: bool, env: &mut impl Env) -> Value {
    let Some((last, earlier)) = parts.split_last() else { return Value::Nil };
    for part in earlier {
        if let Op::Not(_) | Op::Compare(..) = part.op {
            if part.truth(env) == stop {
                return stop.into();
            }
        } else if let Some(value) = Some(part.value(env)).filter(|value| value.is_truthy() == stop) {
            return value;
        }
    }
    last.value(env)
}

/// Nil is what a read through a missing agent gives, so it is never an error.
fn wrong(value: &Value, wanted: &str, env: &mut impl Env) -> f64 {
    match value {
        Value::Nil => env.tolerate(),
        _ => env.fault(format!("expected {wanted}, found {}", value.noun())),
    }
    f64::NAN
}

fn after_nil<T: Default>(env: &mut impl Env) -> T {
    env.tolerate();
    T::default()
}

fn as_number(value: &Value, env: &mut impl Env) -> f64 {
    value.as_number().unwrap_or_else(|| wrong(value, "a number", env))
}

fn compare(op: Compare, left: &Value, right: &Value, env: &mut impl Env) -> bool {
    match (left, right) {
        _ if op.is_equality() => (left == right) == (op == Compare::Equal),
        (Value::String(a), Value::String(b)) => op.apply(a, b),
        (Value::Nil, _) | (_, Value::Nil) => after_nil(env),
        _ => op.apply(&as_number(left, env), &as_number(right, env)),
    }
}

fn arithmetic(op: Arithmetic, left: &Value, right: &Value, env: &mut impl Env) -> Value {
    let scales = !matches!(op, Arithmetic::Add | Arithmetic::Subtract);
    let (a, b) = match (left, right) {
        (Value::Vector(a), Value::Vector(b)) => (*a, *b),
        (Value::Vector(a), Value::Number(b)) if scales => (*a, spread(b)),
        (Value::Number(a), Value::Vector(b)) if scales => (spread(a), *b),
        (Value::Nil, _) | (_, Value::Nil) => return after_nil(env),
        _ => return op.apply(as_number(left, env), as_number(right, env)).into(),
    };
    a.zip(b, |a, b| op.apply(a.into(), b.into()) as f32).into()
}

fn index(base: &Value, key: &Value, env: &mut impl Env) -> Value {
    match (base, key.as_str()) {
        (Value::Agent(agent), Some(name)) => env.other(*agent, name),
        (Value::Vector(vector), Some("x")) => vector.x.into(),
        (Value::Vector(vector), Some("y")) => vector.y.into(),
        (Value::Vector(vector), Some("z")) => vector.z.into(),
        (Value::Table(table), _) => match table.lookup(key) {
            Some(Value::Agent(agent)) if !env.is_alive(*agent) => Value::Nil,
            found => found.cloned().unwrap_or_default(),
        },
        (Value::Nil, _) => after_nil(env),
        _ => {
            env.fault(format!("{} has no field {key}", base.noun()));
            Value::Nil
        }
    }
}
