//! Turns a lowered function that only reads into one expression, which can be watched and explained.

use super::lower::{Lowered, Statement};
use super::{Expr, MathFunction, Op};
use crate::base::value::Type;

/// Locals and what follows an `if` are copied to each use, so the result could otherwise be huge.
const MOST_PARTS: usize = 200;

/// Each local by whether it holds a number and its index, with its value. The latest value is last.
type Locals = Vec<((bool, usize), Expr)>;

impl Lowered {
    /// The function's result, and whether it is certain that no call is given up.
    pub fn as_expression(&self) -> Option<(Expr, bool)> {
        let mut inliner = Inliner { parts_left: MOST_PARTS, is_total: true };
        let expr = inliner.result(self.body.iter().collect(), Locals::new())?;
        Some((expr, inliner.is_total))
    }
}

struct Inliner {
    parts_left: usize,
    is_total: bool,
}

impl Inliner {
    fn result(&mut self, statements: Vec<&Statement>, mut locals: Locals) -> Option<Expr> {
        for (at, statement) in statements.iter().enumerate() {
            match statement {
                Statement::SetLocal(index, value) => locals.push(((false, *index), self.inline(value, &locals)?)),
                Statement::SetNumberLocal(index, value) => locals.push(((true, *index), self.inline(value, &locals)?)),
                Statement::If(condition, [then, otherwise]) => {
                    let condition = self.inline(condition, &locals)?;
                    let rest = statements[at + 1..].iter().copied();
                    let then = self.result(then.iter().chain(rest.clone()).collect(), locals.clone())?;
                    let otherwise = self.result(otherwise.iter().chain(rest).collect(), locals)?;
                    let ty = then.ty.filter(|_| then.ty == otherwise.ty);
                    return Some(Expr::new(Op::If(Box::new([condition, then, otherwise])), ty));
                }
                Statement::Return(result) => return self.inline(result, &locals),
                Statement::Set(..) | Statement::GiveUp => return None,
            }
        }
        None
    }

    /// A local that is never used counts too, since computing it may raise an error.
    fn inline(&mut self, expr: &Expr, locals: &Locals) -> Option<Expr> {
        // Luau refuses some numbers as arguments of these.
        let may_refuse = |part: &Expr| matches!(part.op, Op::Math(MathFunction { name: "clamp" | "ldexp", .. }, _));
        self.is_total &= !expr.looks_outside() && !expr.may_fault() && !expr.contains(&may_refuse);
        let mut expr = expr.clone();
        self.substitute(&mut expr, locals).map(|()| expr)
    }

    fn substitute(&mut self, expr: &mut Expr, locals: &Locals) -> Option<()> {
        self.parts_left = self.parts_left.checked_sub(1).filter(|_| expr.ty != Some(Type::Table))?;
        if let Op::Local(index) = expr.op {
            let local = (expr.ty == Some(Type::Number), index);
            *expr = locals.iter().rfind(|(known, _)| *known == local)?.1.clone();
        }
        expr.operands_mut().iter_mut().try_for_each(|operand| self.substitute(operand, locals))
    }
}
