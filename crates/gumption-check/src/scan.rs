//! Reads a file's text into [`FileFacts`], following Lua's scopes.

mod flows;
mod syntax;

use std::collections::HashMap;

use full_moon::ast::luau::{ConstAssignment, ConstFunction, ElseIfExpression, IfConditionBinding, IfExpression};
use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{
    Assignment, Block, Call, CompoundAssignment, ElseIf, Expression, Field, FunctionArgs, FunctionBody, FunctionCall,
    FunctionDeclaration, GenericFor, If, Index, LocalAssignment, LocalFunction, NumericFor, Parameter, Prefix, Repeat,
    Return, Suffix, Var,
};
use full_moon::tokenizer::{Token, TokenReference};
use full_moon::visitors::Visitor;

use self::syntax::{address, bare, is_conditional, keys_of, literal_type, strings, word};
use crate::facts::{Action, Argument, FileFacts, FunctionFacts, Holder, LocalFacts, Mention, TOP, Word, words_at};
use crate::finding::Allowance;
use crate::{Globals, Sandbox};
use gumption_core::base::value::Type;

/// `None` if the text cannot be parsed, which loading it reports.
pub(super) fn scan(sandbox: &dyn Sandbox, path: &str, text: &str, globals: &Globals) -> Option<FileFacts> {
    let mut facts = None;
    sandbox.if_valid(text, &mut || {
        let Ok(ast) = crate::parse(text) else { return };
        let mut scanner = Scanner { facts: FileFacts::new(path, text), globals, state: ScanState::default() };
        scanner.visit_ast(&ast);
        facts = Some(scanner.facts);
    });
    facts
}

struct Scanner<'a> {
    facts: FileFacts,
    globals: &'a Globals,
    state: ScanState,
}

/// A node often says something about one further down, which is noted here under that one's address.
#[derive(Default)]
struct ScanState {
    function: usize,
    visible: Vec<usize>,
    /// How many variables were visible when each open block began.
    blocks: Vec<usize>,
    /// How many conditions surround this point, in this function and in each one around it.
    conditions: u32,
    outer_conditions: Vec<u32>,
    /// The variables that a block begins with.
    opening: HashMap<usize, Vec<usize>>,
    /// The blocks of `repeat`, whose locals last until after `until`.
    lingering: Vec<usize>,
    heads: HashMap<usize, Head>,
    writes: HashMap<usize, Option<Type>>,
    /// The index that each function body got.
    numbered: HashMap<usize, usize>,
}

/// What is known of a function before its body is reached.
#[derive(Default)]
struct Head {
    name: Option<String>,
    is_statement: bool,
    is_method: bool,
    is_test: bool,
}

impl Scanner<'_> {
    fn new_variable(&mut self, name: String) -> usize {
        self.facts.variables.push(LocalFacts { name, owner: self.state.function, ..LocalFacts::default() });
        self.facts.variables.len() - 1
    }

    fn declare(&mut self, name: &TokenReference) -> &mut LocalFacts {
        let variable = self.new_variable(word(name).text);
        self.state.visible.push(variable);
        &mut self.facts.variables[variable]
    }

    fn declare_in<'t>(&mut self, block: &Block, names: impl IntoIterator<Item = &'t TokenReference>) {
        let variables = names.into_iter().map(|name| self.new_variable(word(name).text)).collect();
        self.state.opening.insert(address(block), variables);
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.state.visible.iter().rev().copied().find(|variable| self.facts.variables[*variable].name == name)
    }

    fn head(&mut self, body: &FunctionBody) -> &mut Head {
        self.state.heads.entry(address(body)).or_default()
    }

    fn name_function(&mut self, value: &Expression, name: &TokenReference) {
        if let Expression::Function(function) = bare(value) {
            self.head(function.body()).name = Some(word(name).text);
        }
    }

    fn local_function(&mut self, name: &TokenReference, body: &FunctionBody) {
        self.declare(name).function = Some(self.facts.functions.len());
        *self.head(body) = Head { name: Some(word(name).text), is_statement: true, ..Head::default() };
    }

    fn locals(&mut self, names: &Punctuated<TokenReference>, values: &Punctuated<Expression>) {
        let aliases: Vec<_> = values.iter().map(|value| self.alias(value)).collect();
        let mut producers = values.iter().map(|value| self.producer(value)).collect::<Vec<_>>().into_iter();
        let mut values = values.iter().map(bare).zip(aliases);
        for name in names {
            let (value, alias) = values.next().unzip();
            let function = match value {
                Some(Expression::Function(function)) => self.state.numbered.get(&address(function.body())).copied(),
                _ => None,
            };
            if let Some(function) = function {
                self.facts.functions[function].name = Some(word(name).text);
            }
            let holder = Holder::Variable(self.facts.variables.len());
            self.facts.flows.extend(producers.next().flatten().map(|producer| (holder, producer)));
            let variable = self.declare(name);
            (variable.function, variable.alias) = (function, alias.flatten());
            variable.is_table = matches!(value, Some(Expression::TableConstructor(_)));
        }
    }

    /// Recognises `self.config` and its like.
    fn alias(&self, value: &Expression) -> Option<(usize, Word)> {
        let Expression::Var(Var::Expression(chain)) = bare(value) else { return None };
        let (Prefix::Name(root), [Suffix::Index(Index::Dot { name, .. })]) =
            (chain.prefix(), &chain.suffixes().collect::<Vec<_>>()[..])
        else {
            return None;
        };
        let root = self.find(&word(root).text).filter(|root| !self.facts.variables[*root].is_table)?;
        Some((root, word(name))).filter(|(_, key)| matches!(&*key.text, "config" | "world" | "data" | "memory"))
    }

    fn arguments(&self, arguments: &FunctionArgs) -> Vec<Argument> {
        let read = |value: &Expression| match bare(value) {
            Expression::Var(Var::Name(name)) => self.find(&word(name).text).map_or(Argument::Other, Argument::Variable),
            Expression::Symbol(symbol) if matches!(&*word(symbol).text, "nil" | "...") => Argument::Nothing,
            other => strings(other).map_or(Argument::Other, Argument::Words),
        };
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(read).collect(),
            FunctionArgs::String(text) => vec![Argument::Words(vec![word(text)])],
            _ => vec![Argument::Other],
        }
    }

    /// Notes a chain up to its first call. `action` is what happens if it has none.
    fn chain<'s>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'s Suffix>, action: Action) {
        let Prefix::Name(name) = prefix else { return };
        let (mut keys, mut called) = (Vec::new(), None);
        for suffix in suffixes {
            match suffix {
                _ if called.is_some() => break,
                Suffix::Index(Index::Dot { name, .. }) => keys.push(Some(word(name))),
                Suffix::Index(Index::Brackets { expression, .. }) => {
                    keys.push(if let Expression::String(key) = bare(expression) { Some(word(key)) } else { None });
                }
                Suffix::Call(Call::AnonymousCall(arguments)) => called = Some(Action::Call(self.arguments(arguments))),
                Suffix::Call(Call::MethodCall(call)) => {
                    called = Some(Action::Method(word(call.name()), self.arguments(call.args())));
                }
                _ => {}
            }
        }
        self.mention(word(name), keys, called.unwrap_or(action));
    }

    fn mention(&mut self, name: Word, mut keys: Vec<Option<Word>>, action: Action) {
        let (mut variable, function) = (self.find(&name.text), self.state.function);
        let is_assigned = keys.is_empty() && matches!(action, Action::Write(_));
        if let Some(known) = variable.map(|variable| &mut self.facts.variables[variable]) {
            known.is_reassigned |= is_assigned;
            if let Some((root, key)) = known.alias.as_ref().filter(|_| !known.is_reassigned && !keys.is_empty()) {
                variable = Some(*root);
                keys.insert(0, Some(key.clone()));
            }
        }
        // Tests provoke errors on purpose in the functions that they make, and running them shows the other errors.
        if self.facts.functions[function].parent.is_some_and(|outer| self.facts.functions[outer].is_in_test) {
            return;
        }
        if variable.is_none() {
            let locals = self.state.visible.iter().map(|variable| &*self.facts.variables[*variable].name);
            let complaint = self.globals.complaint(&name.text, is_assigned, locals);
            self.facts.strays.extend(complaint.map(|complaint| (name.clone(), complaint)));
            self.facts.has_scene |= name.text == "ai" && keys.iter().flatten().any(|key| key.text == "scene");
        }
        let awaited = match (&action, keys.last()) {
            (Action::Method(name, arguments), None) | (Action::Call(arguments), Some(Some(name)))
                if name.text == "wait_for" =>
            {
                words_at(arguments, 0)
            }
            _ => None,
        };
        self.facts.heard.extend(awaited.into_iter().flatten().map(|name| name.text.clone()));
        let is_conditional = self.state.conditions > 0;
        self.facts.mentions.push(Mention { name, variable, keys, action, function, is_conditional });
    }

    fn close_block(&mut self) {
        let visible = self.state.blocks.pop().unwrap_or(0);
        self.state.visible.truncate(visible);
    }

    fn comment(&mut self, comment: Word) {
        if comment.text.contains("gumption:") {
            let before = self.facts.source.text.get(..comment.span.start as usize).unwrap_or("");
            let stands_alone = before.rsplit('\n').next().is_some_and(|start| start.trim().is_empty());
            let line = comment.line + u32::from(stands_alone);
            self.facts.allowances.extend(Allowance::parse(comment, line));
        }
    }
}

impl Visitor for Scanner<'_> {
    fn visit_block(&mut self, block: &Block) {
        self.state.blocks.push(self.state.visible.len());
        self.state.visible.extend(self.state.opening.remove(&address(block)).unwrap_or_default());
    }

    fn visit_block_end(&mut self, block: &Block) {
        if self.state.lingering.pop_if(|last| *last == address(block)).is_none() {
            self.close_block();
        }
    }

    fn visit_repeat(&mut self, repeat: &Repeat) {
        self.state.lingering.push(address(repeat.block()));
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.close_block();
    }

    fn visit_numeric_for(&mut self, each: &NumericFor) {
        self.declare_in(each.block(), [each.index_variable()]);
    }

    fn visit_generic_for(&mut self, each: &GenericFor) {
        self.declare_in(each.block(), each.names());
    }

    fn visit_if(&mut self, branch: &If) {
        self.state.conditions += 1;
        self.declare_in(branch.block(), branch.binding().map(IfConditionBinding::name));
    }

    fn visit_if_end(&mut self, _: &If) {
        self.state.conditions -= 1;
    }

    fn visit_else_if(&mut self, branch: &ElseIf) {
        self.declare_in(branch.block(), branch.binding().map(IfConditionBinding::name));
    }

    fn visit_if_expression(&mut self, choice: &IfExpression) {
        choice.binding().map(|binding| self.declare(binding.name()));
    }

    fn visit_else_if_expression(&mut self, choice: &ElseIfExpression) {
        choice.binding().map(|binding| self.declare(binding.name()));
    }

    fn visit_expression(&mut self, expression: &Expression) {
        self.state.conditions += u32::from(is_conditional(expression));
    }

    fn visit_expression_end(&mut self, expression: &Expression) {
        self.state.conditions -= u32::from(is_conditional(expression));
    }

    fn visit_local_assignment_end(&mut self, local: &LocalAssignment) {
        self.locals(local.names(), local.expressions());
    }

    fn visit_const_assignment_end(&mut self, local: &ConstAssignment) {
        self.locals(local.names(), local.expressions());
    }

    fn visit_local_function(&mut self, local: &LocalFunction) {
        self.local_function(local.name(), local.body());
    }

    fn visit_const_function(&mut self, local: &ConstFunction) {
        self.local_function(local.name(), local.body());
    }

    fn visit_function_declaration(&mut self, declaration: &FunctionDeclaration) {
        let method = declaration.name().method_name();
        let mut parts = declaration.name().names().iter().chain(method).map(word);
        let (Some(root), keys) = (parts.next(), parts.map(Some).collect::<Vec<_>>()) else { return };
        let name = Some(keys.iter().flatten().last().unwrap_or(&root).text.clone());
        *self.head(declaration.body()) = Head { name, is_statement: true, is_method: method.is_some(), is_test: false };
        if let Some(declared_before) = self.find(&root.text).filter(|_| keys.is_empty()) {
            self.facts.variables[declared_before].function = Some(self.facts.functions.len());
        }
        self.mention(root, keys, Action::Write(None));
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let (head, outer) = (self.state.heads.remove(&address(body)).unwrap_or_default(), self.state.function);
        self.state.function = self.facts.functions.len();
        self.state.numbered.insert(address(body), self.state.function);
        self.state.outer_conditions.push(std::mem::take(&mut self.state.conditions));
        let written = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(name) => Some(word(name).text),
            _ => None,
        });
        let names = head.is_method.then(|| "self".into()).into_iter().chain(written);
        let parameters: Vec<usize> = names.map(|name| self.new_variable(name)).collect();
        self.state.opening.insert(address(body.block()), parameters.clone());
        self.facts.functions.push(FunctionFacts {
            name: head.name,
            line: word(body.parameters_parentheses().tokens().0).line,
            end: word(body.end_token()).span.end,
            parent: Some(outer),
            parameters,
            is_inline: !head.is_statement,
            is_in_test: head.is_test || self.facts.functions[outer].is_in_test,
        });
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.state.function = self.facts.functions[self.state.function].parent.unwrap_or(TOP);
        self.state.conditions = self.state.outer_conditions.pop().unwrap_or(0);
    }

    fn visit_field(&mut self, field: &Field) {
        let Field::NameKey { key, value, .. } = field else { return };
        self.name_function(value, key);
        match &*word(key).text {
            "on" => {
                let named = strings(value).into_iter().flatten().map(|name| name.text);
                self.facts.heard.extend(named.chain(keys_of(value)));
            }
            "world" => self.facts.shared.extend(keys_of(value)),
            _ => {}
        }
    }

    fn visit_field_end(&mut self, field: &Field) {
        if let Field::NameKey { key, value, .. } = field {
            self.flow(Some(Holder::Field(word(key).text)), value);
        }
    }

    fn visit_return_end(&mut self, results: &Return) {
        results.returns().iter().for_each(|value| self.flow(Some(Holder::Result(self.state.function)), value));
    }

    fn visit_assignment_end(&mut self, assignment: &Assignment) {
        for (target, value) in assignment.variables().iter().zip(assignment.expressions()) {
            self.flow(self.holder(target), value);
        }
    }

    fn visit_function_call_end(&mut self, call: &FunctionCall) {
        self.flow_into_call(call);
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        let mut values = assignment.expressions().iter();
        for target in assignment.variables() {
            let value = values.next();
            self.state.writes.insert(address(target), value.and_then(literal_type));
            value.zip(syntax::last_name(target)).inspect(|(value, name)| self.name_function(value, name));
        }
    }

    fn visit_compound_assignment(&mut self, assignment: &CompoundAssignment) {
        self.state.writes.insert(address(assignment.lhs()), None);
    }

    fn visit_var(&mut self, variable: &Var) {
        let action = self.state.writes.remove(&address(variable)).map_or(Action::Read, Action::Write);
        match variable {
            Var::Name(name) => self.mention(word(name), Vec::new(), action),
            Var::Expression(chain) => self.chain(chain.prefix(), chain.suffixes(), action),
            _ => {}
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.chain(call.prefix(), call.suffixes(), Action::Read);
        self.facts.shared.extend(syntax::scene_memory(call));
        if let Some(body) = syntax::test_body(call).filter(|_| self.find("test").is_none()) {
            (self.head(body).is_test, self.facts.has_tests) = (true, true);
        }
    }

    fn visit_single_line_comment(&mut self, token: &Token) {
        self.comment(syntax::comment(token));
    }
}
