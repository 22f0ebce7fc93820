//! Turns a function's syntax into operations. Wherever a method here gives `None`, the function gives up.

use std::sync::Arc;

use full_moon::ast::luau::IfExpression;
use full_moon::ast::{
    Block, Call, Expression, FunctionArgs, FunctionBody, FunctionCall, If, Index, LastStmt, LocalAssignment, Parameter,
    Prefix, Stmt, Suffix, UnOp, Var,
};
use full_moon::tokenizer::{TokenReference, TokenType};

use super::op::{ARGUMENT, LONGEST_TEXT, Op, Operands, Outer, Program, REGISTERS, Register, Scalar};
use crate::load::syntax::{is_square, name_of};
use gumption_core::base::value::Text;

/// In a longer function, entering Luau is the smaller part of the cost.
const MOST_OPS: usize = 400;
const PARTS_OF_SELF: [&str; 3] = ["config", "world", "data"];

#[derive(Default)]
pub(crate) struct Sketch {
    pub(super) program: Program,
    /// The names that it uses and does not declare. The sketch holds only if nothing assigns to them.
    pub outer_names: Vec<String>,
}

impl Sketch {
    /// For a function whose first parameter is `self`. Gives `None` if it would always give up.
    pub fn of(body: &FunctionBody) -> Option<Self> {
        let mut pen = Pen { free: ARGUMENT + 1, ..Pen::default() };
        for (nth, parameter) in body.parameters().iter().skip(1).enumerate() {
            let Parameter::Name(name) = parameter else { break };
            // Registers begin as nil.
            let register = if nth == 0 { ARGUMENT } else { pen.reserve()? };
            pen.locals.push(Local { name: name_of(name)?, register, varies: true });
        }
        pen.block(body.block());
        pen.or_give_up(|pen| pen.finish(None));
        let program = &pen.sketch.program;
        (program.ops.len() <= MOST_OPS && program.can_return()).then_some(pen.sketch)
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.program.ops)
    }
}

struct Local<'a> {
    name: &'a str,
    register: Register,
    /// Luau's compiler cannot know its value.
    varies: bool,
}

#[derive(Default)]
struct Pen<'a> {
    sketch: Sketch,
    locals: Vec<Local<'a>>,
    /// The first register that is not in use.
    free: Register,
}

/// `name.a.b` as the name and the fields.
type Path<'a> = (&'a str, Vec<&'a str>);

fn path<'a>(prefix: &'a Prefix, suffixes: impl Iterator<Item = &'a Suffix>) -> Option<Path<'a>> {
    let Prefix::Name(root) = prefix else { return None };
    let field = |suffix: &'a Suffix| match suffix {
        Suffix::Index(Index::Dot { name, .. }) => name_of(name).filter(|name| name.len() <= LONGEST_TEXT),
        _ => None,
    };
    Some((name_of(root)?, suffixes.map(field).collect::<Option<_>>()?))
}

fn path_of(variable: &Var) -> Option<Path<'_>> {
    match variable {
        Var::Name(name) => Some((name_of(name)?, Vec::new())),
        Var::Expression(chain) => path(chain.prefix(), chain.suffixes()),
        _ => None,
    }
}

fn key(name: &str) -> Option<Text> {
    (!PARTS_OF_SELF.contains(&name)).then(|| name.into())
}

fn spelling(token: &TokenReference) -> String {
    token.token().to_string()
}

fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

impl<'a> Pen<'a> {
    fn emit(&mut self, op: Op) -> Option<()> {
        self.sketch.program.ops.push(op);
        (self.sketch.program.ops.len() <= MOST_OPS).then_some(())
    }

    /// Gives up where `draw` fails, and frees its registers and locals.
    fn or_give_up(&mut self, draw: impl FnOnce(&mut Self) -> Option<()>) {
        let (free, locals) = (self.free, self.locals.len());
        if draw(self).is_none() {
            self.emit(Op::GiveUp);
        }
        self.free = free;
        self.locals.truncate(locals);
    }

    fn reserve(&mut self) -> Option<Register> {
        let register = Some(self.free).filter(|free| usize::from(*free) < REGISTERS)?;
        self.free += 1;
        Some(register)
    }

    /// Leaves room for a jump, which [`Pen::land`] fills in. Until then it gives up.
    fn leave_gap(&mut self) -> usize {
        self.emit(Op::GiveUp);
        self.sketch.program.ops.len() - 1
    }

    /// Makes the gap a jump to here, perhaps only if a register is true or false.
    fn land(&mut self, gap: usize, condition: Option<(Register, bool)>) {
        let ops = &mut self.sketch.program.ops;
        let target = ops.len();
        ops[gap] = condition.map_or(Op::Jump { target }, |(test, is)| Op::JumpIf { test, is, target });
    }

    fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.locals.iter().rfind(|local| local.name == name)
    }

    fn block(&mut self, block: &'a Block) {
        self.or_give_up(|pen| {
            block.stmts().try_for_each(|statement| pen.statement(statement))?;
            match block.last_stmt() {
                Some(LastStmt::Return(last)) if last.returns().len() <= 1 => pen.finish(last.returns().iter().next()),
                Some(_) => None,
                None => Some(()),
            }
        });
    }

    fn finish(&mut self, result: Option<&'a Expression>) -> Option<()> {
        let from = match result {
            Some(result) => self.operand(result)?,
            None => self.fresh(None)?,
        };
        self.emit(Op::Return { from })
    }

    fn statement(&mut self, statement: &'a Stmt) -> Option<()> {
        let free = self.free;
        match statement {
            Stmt::LocalAssignment(declaration) => return self.declare(declaration),
            Stmt::Assignment(assignment) => {
                let from = self.operand(only(assignment.expressions())?)?;
                self.assign(only(assignment.variables())?, from)?;
            }
            Stmt::CompoundAssignment(assignment) => {
                let to = self.reserve()?;
                self.read(assignment.lhs(), to)?;
                let (operator, b) = (spelling(assignment.compound_operator().token()), self.operand(assignment.rhs())?);
                self.operate(operator.strip_suffix('=')?, Operands { to, a: to, b })?;
                self.assign(assignment.lhs(), to)?;
            }
            Stmt::If(choice) => self.if_statement(choice)?,
            Stmt::Do(inner) => self.block(inner.block()),
            _ => return None,
        }
        self.free = free;
        Some(())
    }

    fn declare(&mut self, declaration: &'a LocalAssignment) -> Option<()> {
        let (mut values, mut declared) = (declaration.expressions().iter(), Vec::new());
        for name in declaration.names() {
            let value = values.next();
            let varies = value.is_some_and(|value| self.varies(value));
            declared.push(Local { name: name_of(name)?, register: self.fresh(value)?, varies });
        }
        self.locals.extend(declared);
        values.next().is_none().then_some(())
    }

    fn assign(&mut self, variable: &'a Var, from: Register) -> Option<()> {
        let (root, fields) = path_of(variable)?;
        self.emit(match (self.local(root), root, &fields[..]) {
            (Some(local), _, []) => Op::Copy { to: local.register, from },
            (None, "self", [name]) => Op::WriteKey { from, key: key(name)? },
            (None, "self", ["data", name]) => Op::WriteData { from, key: (*name).into() },
            _ => return None,
        })
    }

    /// Draws the first arm whose condition holds, or else `otherwise`.
    fn choose<T>(
        &mut self,
        arms: impl Iterator<Item = (bool, &'a Expression, T)>,
        otherwise: Option<T>,
        draw: impl Fn(&mut Self, T),
    ) -> Option<()> {
        let (free, mut exits) = (self.free, Vec::new());
        for (binds_a_name, condition, arm) in arms {
            let test = self.operand(condition).filter(|_| !binds_a_name)?;
            let gap = self.leave_gap();
            self.free = free;
            draw(self, arm);
            exits.push(self.leave_gap());
            self.land(gap, Some((test, false)));
        }
        otherwise.into_iter().for_each(|arm| draw(self, arm));
        exits.into_iter().for_each(|exit| self.land(exit, None));
        Some(())
    }

    fn if_statement(&mut self, choice: &'a If) -> Option<()> {
        let first = (choice.binding().is_some(), choice.condition(), choice.block());
        let others = choice.else_if().into_iter().flatten();
        let others = others.map(|arm| (arm.binding().is_some(), arm.condition(), arm.block()));
        self.choose([first].into_iter().chain(others), choice.else_block(), Self::block)
    }

    fn if_expression(&mut self, choice: &'a IfExpression, to: Register) -> Option<()> {
        let first = (choice.binding().is_some(), choice.condition(), choice.if_expression());
        let others = choice.else_if_expressions().into_iter().flatten();
        let others = others.map(|arm| (arm.binding().is_some(), arm.condition(), arm.expression()));
        self.choose([first].into_iter().chain(others), Some(choice.else_expression()), |pen, arm| pen.put(arm, to))
    }

    /// A register that holds the value, and must not be written.
    fn operand(&mut self, value: &'a Expression) -> Option<Register> {
        if let Expression::Var(Var::Name(name)) = value
            && let Some(local) = self.local(name_of(name)?)
        {
            return Some(local.register);
        }
        self.fresh(Some(value))
    }

    /// A new register that holds the value, or nil.
    fn fresh(&mut self, value: Option<&'a Expression>) -> Option<Register> {
        let to = self.reserve()?;
        match value {
            Some(value) => self.put(value, to),
            None => self.emit(Op::Load { to, value: Scalar::Nil })?,
        }
        Some(to)
    }

    /// `to` must be no local's register.
    fn put(&mut self, value: &'a Expression, to: Register) {
        self.or_give_up(|pen| match value {
            Expression::Parentheses { expression, .. } | Expression::TypeAssertion { expression, .. } => {
                pen.put(expression, to);
                Some(())
            }
            Expression::UnaryOperator { unop, expression } => match (unop, pen.operand(expression)?) {
                (UnOp::Minus(_), from) => pen.emit(Op::Negate { to, from }),
                (UnOp::Not(_), from) => pen.emit(Op::Not { to, from }),
                _ => None,
            },
            Expression::BinaryOperator { lhs, binop, rhs } => pen.binary(lhs, &spelling(binop.token()), rhs, to),
            Expression::IfExpression(choice) => pen.if_expression(choice, to),
            Expression::FunctionCall(call) => pen.call(call, to),
            Expression::Var(variable) => pen.read(variable, to),
            Expression::Number(token) | Expression::String(token) | Expression::Symbol(token) => {
                let value = pen.literal(token)?;
                pen.emit(Op::Load { to, value })
            }
            _ => None,
        });
    }

    fn literal(&mut self, token: &TokenReference) -> Option<Scalar> {
        match (token.token_type(), &*spelling(token)) {
            (TokenType::Number { .. }, digits) => digits.replace('_', "").parse().ok().map(Scalar::Number),
            (TokenType::StringLiteral { literal, .. }, _) if !literal.contains(['\\', '\n', '\r']) => {
                self.sketch.program.text(literal)
            }
            (_, "nil") => Some(Scalar::Nil),
            (_, word) => word.parse().ok().map(Scalar::Boolean),
        }
    }

    fn binary(&mut self, lhs: &'a Expression, operator: &str, rhs: &'a Expression, to: Register) -> Option<()> {
        match operator {
            "and" | "or" => {
                self.put(lhs, to);
                let gap = self.leave_gap();
                self.put(rhs, to);
                self.land(gap, Some((to, operator == "or")));
                Some(())
            }
            // Luau multiplies, unless its compiler knows the base: then it calls `pow`, which may round otherwise.
            "^" if is_square(rhs) => {
                let from = self.operand(lhs).filter(|_| self.varies(lhs))?;
                self.emit(Op::Square { to, from })
            }
            _ => {
                let a = if let Expression::Var(Var::Name(_)) = lhs {
                    self.operand(lhs)?
                } else {
                    self.put(lhs, to);
                    to
                };
                let b = self.operand(rhs)?;
                self.operate(operator, Operands { to, a, b })
            }
        }
    }

    fn operate(&mut self, operator: &str, operands: Operands) -> Option<()> {
        let Operands { to, a, b } = operands;
        self.emit(match operator {
            "+" => Op::Add(operands),
            "-" => Op::Subtract(operands),
            "*" => Op::Multiply(operands),
            "/" => Op::Divide(operands),
            "//" => Op::FloorDivide(operands),
            "%" => Op::Remainder(operands),
            "^" => Op::Power(operands),
            "<" => Op::Less(operands),
            "<=" => Op::AtMost(operands),
            ">" => Op::Less(Operands { to, a: b, b: a }),
            ">=" => Op::AtMost(Operands { to, a: b, b: a }),
            "==" | "~=" => Op::Equal(operands),
            _ => return None,
        })?;
        if operator == "~=" { self.emit(Op::Not { to, from: to }) } else { Some(()) }
    }

    /// Whether it is certain that Luau's compiler cannot know the value.
    fn varies(&self, value: &Expression) -> bool {
        match value {
            Expression::Parentheses { expression, .. } | Expression::UnaryOperator { expression, .. } => {
                self.varies(expression)
            }
            Expression::BinaryOperator { lhs, binop, rhs } => {
                self.varies(lhs) || (!matches!(&*spelling(binop.token()), "and" | "or") && self.varies(rhs))
            }
            Expression::Var(variable) => {
                path_of(variable).is_some_and(|(root, _)| self.local(root).map_or(root == "self", |local| local.varies))
            }
            _ => false,
        }
    }

    fn read(&mut self, variable: &'a Var, to: Register) -> Option<()> {
        let (root, fields) = path_of(variable)?;
        let (op, rest) = match (self.local(root), root, &fields[..]) {
            (Some(local), _, rest) => (Op::Copy { to, from: local.register }, rest),
            (None, "self", ["config", name, rest @ ..]) => (Op::ReadConfigKey { to, key: (*name).into() }, rest),
            (None, "self", ["world", name, rest @ ..]) => (Op::ReadShared { to, key: (*name).into() }, rest),
            (None, "self", ["data", name, rest @ ..]) => (Op::ReadData { to, key: (*name).into() }, rest),
            (None, "self", [name, rest @ ..]) => (Op::ReadKey { to, key: key(name)? }, rest),
            (None, "self", []) => (Op::LoadSelf { to }, &[][..]),
            (None, _, _) => (Op::ReadOuter { to, outer: self.outer(root, &fields) }, &[][..]),
        };
        self.emit(op)?;
        rest.iter().try_for_each(|name| self.emit(Op::Field { of: to, key: key(name)? }))
    }

    fn call(&mut self, call: &'a FunctionCall, to: Register) -> Option<()> {
        let mut suffixes: Vec<_> = call.suffixes().collect();
        let Suffix::Call(Call::AnonymousCall(arguments)) = suffixes.pop()? else { return None };
        let FunctionArgs::Parentheses { arguments, .. } = &**arguments else { return None };
        let callee = path(call.prefix(), suffixes.into_iter());
        let (root, fields) = callee.filter(|(root, _)| *root != "self" && self.local(root).is_none())?;
        let first = self.free;
        arguments.iter().try_for_each(|argument| self.fresh(Some(argument)).map(drop))?;
        let outer = self.outer(root, &fields);
        self.emit(Op::CallOuter { to, first, count: self.free - first, outer })
    }

    fn outer(&mut self, root: &str, fields: &[&str]) -> Arc<Outer> {
        let names = &mut self.sketch.outer_names;
        let name = names.iter().position(|known| known == root).unwrap_or_else(|| {
            names.push(root.into());
            names.len() - 1
        });
        Arc::new(Outer { name, fields: fields.iter().map(|field| (*field).into()).collect() })
    }
}
