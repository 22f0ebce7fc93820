//! Finds the locals that may change, which no lowered function may rely on.

use std::collections::HashSet;

use full_moon::ast::{Assignment, CompoundAssignment, FunctionName, Var};
use full_moon::visitors::Visitor;

use crate::load::syntax::name_of;

/// The names that are given a value anywhere but in their declaration.
#[derive(Default)]
pub(crate) struct Assigned(pub HashSet<String>);

impl Assigned {
    fn add(&mut self, variable: &Var) {
        if let Var::Name(name) = variable {
            self.0.extend(name_of(name).map(String::from));
        }
    }
}

impl Visitor for Assigned {
    fn visit_assignment(&mut self, assignment: &Assignment) {
        assignment.variables().iter().for_each(|variable| self.add(variable));
    }

    fn visit_compound_assignment(&mut self, assignment: &CompoundAssignment) {
        self.add(assignment.lhs());
    }

    fn visit_function_name(&mut self, name: &FunctionName) {
        if name.names().len() == 1 && name.method_name().is_none() {
            self.0.extend(name.names().iter().filter_map(|name| name_of(name)).map(String::from));
        }
    }
}
