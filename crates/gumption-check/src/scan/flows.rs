//! Notes where the values that may be functions go.

use full_moon::ast::{Call, Expression, FunctionArgs, FunctionCall, Index, Prefix, Suffix, Var};

use super::Scanner;
use super::syntax::{address, bare, last_name, word};
use crate::facts::{Holder, Producer};

impl Scanner<'_> {
    /// Call it after the value has been visited, so that a function in it has its number.
    pub(super) fn flow(&mut self, to: Option<Holder>, value: &Expression) {
        let flow = to.zip(self.producer(value));
        self.facts.flows.extend(flow);
    }

    pub(super) fn flow_into_call(&mut self, call: &FunctionCall) {
        if let Some(Suffix::Call(Call::AnonymousCall(arguments))) = call.suffixes().last()
            && let FunctionArgs::Parentheses { arguments, .. } = &**arguments
            && let Some(callee) = self.callee(call)
        {
            for (position, value) in arguments.iter().enumerate() {
                self.flow(Some(Holder::Argument(callee.clone().into(), position)), value);
            }
        }
    }

    pub(super) fn producer(&self, value: &Expression) -> Option<Producer> {
        match bare(value) {
            Expression::Function(function) => {
                self.state.numbered.get(&address(function.body())).copied().map(Producer::Function)
            }
            Expression::Var(variable) => self.holder(variable).map(Producer::Read),
            Expression::FunctionCall(call) => self.callee(call).map(Producer::Call),
            _ => None,
        }
    }

    pub(super) fn holder(&self, variable: &Var) -> Option<Holder> {
        let name = word(last_name(variable)?).text;
        if let Var::Name(_) = variable { self.find(&name).map(Holder::Variable) } else { Some(Holder::Field(name)) }
    }

    /// `None` for a function of a library, or one that is computed.
    fn callee(&self, call: &FunctionCall) -> Option<Holder> {
        let Prefix::Name(root) = call.prefix() else { return None };
        let root = self.find(&word(root).text)?;
        match call.suffixes().collect::<Vec<_>>()[..] {
            [.., Suffix::Call(Call::MethodCall(method))] => Some(Holder::Field(word(method.name()).text)),
            [.., Suffix::Index(Index::Dot { name, .. }), _] => Some(Holder::Field(word(name).text)),
            [_] => Some(Holder::Variable(root)),
            _ => None,
        }
    }
}
