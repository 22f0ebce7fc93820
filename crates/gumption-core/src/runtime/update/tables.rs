//! How a behaviour uses tables of memory as the very tables that they are.

use super::AgentContext;
use crate::base::memory::Column;
use crate::base::value::Value;
use crate::expr::{Expr, Op};
use crate::runtime::state::{TablePath, TableRoot};

/// The brain must be social, since any memory may hold the same table.
impl AgentContext<'_> {
    /// As `table.remove`, with an index from 0.
    pub fn remove_item(&mut self, list: Column, index: usize) {
        let agent = self.agent();
        (self.stays_awake, self.is_unwritten) = (true, false);
        self.with_state(|state| state.remove_item(TableRoot::Agent(agent, list), index, agent));
    }

    /// As `self.key = list[index + 1]`. Gives false, and stores nothing, unless that is a table.
    pub fn store_item(&mut self, key: Column, mut list: TablePath, index: usize) -> bool {
        let agent = self.agent();
        list.1.push(((index + 1) as f64).into());
        let table = self.with_state(|state| state.share_table(&list, TableRoot::Agent(agent, key), agent));
        table.flatten().map(|table| self.store(key, table)).is_some()
    }

    /// Where in memory the expression's table is, if the expression only looks it up.
    pub fn path_of(&mut self, expr: &Expr) -> Option<TablePath> {
        let (outer, key) = match &expr.op {
            Op::Own(column) => return Some((TableRoot::Agent(self.agent(), *column), Vec::new())),
            Op::Shared(index) => return Some((TableRoot::World(self.instance.shared[*index]), Vec::new())),
            Op::If(parts) => {
                let arm = if parts[0].truth(self) { &parts[1] } else { &parts[2] };
                return self.path_of(arm);
            }
            Op::All(parts) => return self.path_of(parts.last()?),
            Op::Any(parts) => return parts.iter().find(|part| part.truth(self)).and_then(|part| self.path_of(part)),
            Op::First(list) => (&**list, 1.into()),
            Op::Index(pair) => (&pair[0], pair[1].value(self)),
            _ => return None,
        };
        if let Value::Agent(agent) = outer.value(self) {
            let population = &self.state().populations[self.state().agents.find(agent)?.population];
            let column = population.compiled().layout.find(key.as_str()?)?;
            return Some((TableRoot::Agent(agent, column), Vec::new()));
        }
        let mut path = self.path_of(outer)?;
        path.1.push(key);
        Some(path)
    }
}
