//! Parses expressions and assignments, resolving names as it goes.

use std::ops::Range;

use super::lex::{Token, tokens};
use super::lower::{FunctionNames, OuterValue, RUNNING};
use super::typing::Checker;
use super::{Arithmetic, Assignment, Compare, Expr, Fault, Mistake, Op, Target, Use};
use crate::base::value::{Type, Value, Vector};

/// The names that an expression can see.
pub(crate) trait Scope {
    fn memory(&mut self, key: &str) -> Result<Expr, Mistake>;
    /// `config.key`, `world.key` or `data.key`.
    fn member(&mut self, group: &str, key: &str) -> Result<Expr, Mistake>;
    /// `time_since(name)`, `runs_since(name)` or `running(name)`.
    fn about_behaviour(&mut self, function: &str, name: &str) -> Expr;
    /// `held_for(condition)`, with the condition's text.
    fn held_for(&mut self, condition: Expr, text: &str) -> Expr;
}

/// Bounds the recursion of the parser and of everything that later updates the tree.
const DEEPEST: usize = 100;
const UNARY_PRECEDENCE: u8 = 7;

pub(crate) fn parse_expression(text: &str, used: Use, scope: &mut dyn Scope) -> Result<Expr, Fault> {
    Parser::new(text, 0, scope, None)?.run(|parser| {
        let expr = parser.expression(0)?;
        match parser.peek() {
            Token::End => parser.checker.fit(&expr, used).map(|()| expr),
            Token::Symbol("=") => Err("write `==` to compare; `=` assigns".into()),
            _ => Err(parser.unexpected("an operator")),
        }
    })
}

pub(crate) fn parse_assignments(text: &str, scope: &mut dyn Scope) -> Result<Vec<Assignment>, Fault> {
    Parser::new(text, 0, scope, None)?.run(|parser| {
        let mut assignments = Vec::new();
        while *parser.peek() != Token::End {
            if !parser.eat(";") {
                let (target, value) = parser.assignment()?;
                match target.op {
                    Op::Own(column) => assignments.push(Assignment { target: Target::Own(column), value }),
                    Op::Shared(index) => assignments.push(Assignment { target: Target::Shared(index), value }),
                    _ => return Err(parser.cannot_assign(&target)),
                }
            }
        }
        Ok(assignments)
    })
}

enum Binary {
    Or,
    And,
    Compare(Compare),
    Arithmetic(Arithmetic),
}

/// The operator with its left and right binding power.
fn binary(symbol: &str) -> Option<(Binary, u8, u8)> {
    let compare = |op| (Binary::Compare(op), 3, 3);
    let arithmetic = |op, power| (Binary::Arithmetic(op), power, power);
    Some(match symbol {
        "or" => (Binary::Or, 1, 1),
        "and" => (Binary::And, 2, 2),
        "==" => compare(Compare::Equal),
        "~=" => compare(Compare::NotEqual),
        "<" => compare(Compare::Less),
        "<=" => compare(Compare::LessOrEqual),
        ">" => compare(Compare::Greater),
        ">=" => compare(Compare::GreaterOrEqual),
        "+" => arithmetic(Arithmetic::Add, 5),
        "-" => arithmetic(Arithmetic::Subtract, 5),
        "*" => arithmetic(Arithmetic::Multiply, 6),
        "/" => arithmetic(Arithmetic::Divide, 6),
        "//" => arithmetic(Arithmetic::FloorDivide, 6),
        "%" => arithmetic(Arithmetic::Modulo, 6),
        "^" => (Binary::Arithmetic(Arithmetic::Power), 9, 8),
        _ => return None,
    })
}

pub(super) struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    depth: usize,
    checker: Checker<'a>,
    scope: &'a mut dyn Scope,
    /// Set if the text is part of a function, where a key is written `self.key`.
    function: Option<&'a FunctionNames<'a>>,
}

impl<'a> Parser<'a> {
    /// For the text from the byte `from` on.
    pub fn new(
        text: &'a str,
        from: usize,
        scope: &'a mut dyn Scope,
        function: Option<&'a FunctionNames<'a>>,
    ) -> Result<Self, Fault> {
        let checker = Checker { text, blamed: None.into(), is_strict: function.is_some() };
        Ok(Self { tokens: tokens(text, from)?, next: 0, depth: 0, checker, scope, function })
    }

    /// What `parse` makes of the text, unless it finds a mistake or leaves some.
    pub fn all<T>(mut self, parse: impl FnOnce(&mut Self) -> Result<T, Mistake>) -> Option<T> {
        parse(&mut self).ok().filter(|_| *self.peek() == Token::End)
    }

    fn run<T>(mut self, parse: impl FnOnce(&mut Self) -> Result<T, Mistake>) -> Result<T, Fault> {
        parse(&mut self).map_err(|mistake| {
            let blamed = self.checker.blamed.take().filter(|span| !span.is_empty());
            Fault { mistake, span: blamed.unwrap_or_else(|| self.tokens[self.next.saturating_sub(1)].1.clone()) }
        })
    }

    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn start(&self) -> usize {
        self.tokens[self.next].1.start
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Result<(), Mistake> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Mistake {
        self.checker.blamed.set(Some(self.tokens[self.next].1.clone()));
        match &self.tokens[self.next] {
            (Token::End, _) => format!("expected {wanted} at the end"),
            (_, span) => format!("expected {wanted} before `{}`", &self.checker.text[span.clone()]),
        }
    }

    fn name(&mut self) -> Result<&'a str, Mistake> {
        let &Token::Name(name) = self.peek() else { return Err(self.unexpected("a name")) };
        self.next += 1;
        Ok(name)
    }

    /// Gives the expression the text from `start` to the last token read, and refuses a tree that is too deep.
    fn finish(&self, start: usize, mut expr: Expr) -> Result<Expr, Mistake> {
        fn fits(expr: &Expr, depth: usize) -> bool {
            // Earlier links of a chain were measured when they were added.
            let chain = matches!(expr.op, Op::All(_) | Op::Any(_)) && depth == DEEPEST;
            let unmeasured = if chain { expr.operands().len() - 2 } else { 0 };
            depth > 0 && expr.operands()[unmeasured..].iter().all(|operand| fits(operand, depth - 1))
        }
        expr.span = start..self.tokens[self.next - 1].1.end;
        if fits(&expr, DEEPEST) { Ok(expr) } else { Err(too_deep()) }
    }

    /// The target, as an expression that reads it, and the value.
    pub fn assignment(&mut self) -> Result<(Expr, Expr), Mistake> {
        let start = self.start();
        let current = self.postfix()?;
        if !matches!(current.op, Op::Own(_) | Op::Shared(_) | Op::Local(_)) {
            return Err(self.cannot_assign(&current));
        }
        let combine = match *self.peek() {
            Token::Symbol("=") => None,
            Token::Symbol(symbol) => match symbol.strip_suffix('=').and_then(binary) {
                Some((Binary::Arithmetic(op), ..)) => Some(op),
                _ => return Err(self.unexpected("`=`")),
            },
            _ => return Err(self.unexpected("`=`")),
        };
        self.next += 1;
        let mut value = self.expression(0)?;
        if let Some(op) = combine {
            value = self.finish(start, self.checker.arithmetic(op, current.clone(), value)?)?;
        }
        self.checker.assignable(&current, &value)?;
        Ok((current, value))
    }

    fn cannot_assign(&self, target: &Expr) -> Mistake {
        format!("cannot assign to `{}`: only to a key of memory, `data` or `world`", self.checker.blame(target))
    }

    pub fn expression(&mut self, least_power: u8) -> Result<Expr, Mistake> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(too_deep());
        }
        let start = self.start();
        let mut left = self.unary()?;
        while let Token::Symbol(symbol) = *self.peek()
            && let Some((op, _, right_power)) = binary(symbol).filter(|found| found.1 > least_power)
        {
            self.next += 1;
            let right = self.expression(right_power)?;
            let joined = match op {
                Binary::Or => self.checker.or(left, right),
                Binary::And => self.checker.and(left, right),
                Binary::Compare(op) => self.checker.compare(op, left, right),
                Binary::Arithmetic(op) => self.checker.arithmetic(op, left, right),
            };
            left = self.finish(start, joined?)?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr, Mistake> {
        let start = self.start();
        let expr = match *self.peek() {
            Token::Symbol(symbol @ ("not" | "-" | "#")) => {
                self.next += 1;
                let operand = self.expression(UNARY_PRECEDENCE)?;
                match symbol {
                    "not" => self.checker.not(operand),
                    "#" => self.checker.length(operand),
                    _ => self.checker.arithmetic(Arithmetic::Multiply, operand, Expr::constant(-1)),
                }
            }
            Token::Symbol("if") => self.conditional(),
            _ => return self.postfix(),
        };
        self.finish(start, expr?)
    }

    fn conditional(&mut self) -> Result<Expr, Mistake> {
        let mut branches = Vec::new();
        while self.eat(if branches.is_empty() { "if" } else { "elseif" }) {
            let condition = self.expression(0)?;
            self.expect("then")?;
            branches.push((condition, self.expression(0)?));
        }
        if branches.len() > DEEPEST {
            return Err(too_deep());
        }
        self.expect("else")?;
        let last = self.expression(0)?;
        branches
            .into_iter()
            .try_rfold(last, |otherwise, (condition, then)| self.checker.conditional(condition, then, otherwise))
    }

    fn postfix(&mut self) -> Result<Expr, Mistake> {
        let start = self.start();
        let first = self.primary()?;
        let mut expr = self.finish(start, first)?;
        loop {
            let key = if self.eat(".") {
                Expr::constant(self.name()?)
            } else if self.eat("[") {
                let key = self.expression(0)?;
                self.expect("]")?;
                key
            } else if self.eat(":") {
                return Err("an expression cannot call a method; use a function".into());
            } else {
                return Ok(expr);
            };
            expr = self.finish(start, self.checker.index(expr, key)?)?;
        }
    }

    fn primary(&mut self) -> Result<Expr, Mistake> {
        let value = match self.peek() {
            Token::Number(number) => Value::Number(*number),
            Token::String(text) => text.as_str().into(),
            Token::Symbol("true") => true.into(),
            Token::Symbol("false") => false.into(),
            Token::Symbol("nil") => Value::Nil,
            Token::Symbol("(") => {
                self.next += 1;
                let inner = self.expression(0)?;
                return self.expect(")").map(|()| inner);
            }
            Token::Name(_) => {
                return match self.function {
                    Some(names) => self.named_in_function(names),
                    None => self.named(),
                };
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.next += 1;
        Ok(Expr::constant(value))
    }

    fn named(&mut self) -> Result<Expr, Mistake> {
        let name = self.name()?;
        if matches!(name, "config" | "world" | "data" | "math") {
            self.expect(".")?;
            let key = self.name()?;
            return match (name, key) {
                ("math", "pi") => Ok(Expr::constant(std::f64::consts::PI)),
                ("math", "huge") => Ok(Expr::constant(f64::INFINITY)),
                ("math", _) => self.call(&format!("math.{key}")),
                _ => self.scope.member(name, key),
            };
        }
        let following = |ahead: usize| self.tokens.get(self.next + ahead).map(|(token, _)| token);
        if following(0) == Some(&Token::Symbol("(")) {
            return self.call(name);
        }
        if name == "vector" && following(0) == Some(&Token::Symbol(".")) && following(2) == Some(&Token::Symbol("(")) {
            self.next += 1;
            let function = format!("vector.{}", self.name()?);
            return self.call(&function);
        }
        match self.scope.memory(name) {
            Err(_) if name == "vector" && self.eat(".") => match self.name()? {
                "zero" => Ok(Expr::constant(Vector::default())),
                "one" => Ok(Expr::constant(Vector::new(1.0, 1.0, 1.0))),
                other => self.call(&format!("vector.{other}")),
            },
            Err(_) if name == "self" && self.eat(".") => match *self.peek() {
                Token::Name("self") => Err(self.unexpected("a key")),
                _ => self.named(),
            },
            Err(_) if name == "self" => Ok(Expr::new(Op::Me, Type::Agent)),
            found => found,
        }
    }

    fn named_in_function(&mut self, names: &FunctionNames<'_>) -> Result<Expr, Mistake> {
        let mut path = self.name()?.to_owned();
        if let Some(local) = names.local(&path) {
            if !matches!(local.op, Op::Me) || !self.eat(".") {
                return Ok(local);
            }
            let key = match self.name()? {
                group @ ("config" | "world" | "data") => {
                    let key = self.expect(".").and_then(|()| self.name())?;
                    self.scope.member(group, key)?
                }
                key => self.scope.memory(key)?,
            };
            return if key.ty == Some(Type::Table) { Err("tables are left to the script".into()) } else { Ok(key) };
        }
        loop {
            match names.outer.get(&path) {
                Some(OuterValue::Constant(value)) => return Ok(Expr::constant(value.clone())),
                Some(OuterValue::Running) => return Ok(Expr::new(Op::Constant(RUNNING.into()), Type::Table)),
                Some(OuterValue::Function(function)) => return self.call(function),
                None => path = format!("{path}.{}", self.expect(".").and_then(|()| self.name())?),
            }
        }
    }

    fn call(&mut self, function: &str) -> Result<Expr, Mistake> {
        Checker::known_function(function)?;
        self.expect("(")?;
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            if arguments.len() == DEEPEST {
                return Err(format!("`{function}` has too many arguments"));
            }
            arguments.push(self.expression(0)?);
        }
        match (function, &arguments[..]) {
            ("held_for", [condition]) => {
                self.checker.fit(condition, Use::Condition)?;
                if condition.contains(&|part| matches!(part.op, Op::Local(_))) {
                    return Err("`held_for` cannot be about `place`, which is another for each candidate".into());
                }
                let text = self.checker.text.get(condition.span.clone()).unwrap_or_default();
                Ok(self.scope.held_for(condition.clone(), text))
            }
            ("held_for", _) => Err("`held_for` takes one condition, as in `held_for(not seen)`".into()),
            ("time_since" | "runs_since" | "running", [Expr { op: Op::Constant(Value::String(name)), .. }]) => {
                Ok(self.scope.about_behaviour(function, name))
            }
            ("time_since" | "runs_since" | "running", _) => {
                Err(format!("`{function}` takes the name of a behaviour in quotes"))
            }
            _ => self.checker.call(function, arguments),
        }
    }
}

fn too_deep() -> Mistake {
    format!("the expression is more than {DEEPEST} operations deep")
}
