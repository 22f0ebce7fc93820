//! An expression that a tool asks of agents.

use super::Inspection;
use crate::base::diagnostic::unknown;
use crate::base::error::{Error, Result};
use crate::base::value::{Agent, Table, Value};
use crate::expr::{Expr, Mistake, Op, Scope, Use, parse_expression};
use crate::runtime::brain::{Brain, Compiled, NodeId};
use crate::world::World;

pub struct Query {
    brain: Brain,
    expr: Expr,
    /// For each `running(name)`, the behaviours of that name.
    running: Vec<Vec<NodeId>>,
}

impl Query {
    /// It sees the `data` keys that the behaviour with this index sees.
    pub fn new(brain: &Brain, behaviour: usize, text: &str) -> Result<Self> {
        let at = NodeId::new(behaviour.min(brain.compiled.nodes.len() - 1));
        let mut scope = QueryScope { brain: &brain.compiled, at, running: Vec::new(), refusal: None };
        let expr = parse_expression(text, Use::Anything, &mut scope).map_err(|fault| Error::invalid(fault.mistake))?;
        match scope.refusal.or(expr.draws_random().then(|| Error::invalid("only the brain can draw a random number"))) {
            Some(refusal) => Err(refusal),
            None => Ok(Self { brain: brain.clone(), expr, running: scope.running }),
        }
    }
}

struct QueryScope<'b> {
    brain: &'b Compiled,
    at: NodeId,
    running: Vec<Vec<NodeId>>,
    refusal: Option<Error>,
}

impl Scope for QueryScope<'_> {
    fn memory(&mut self, key: &str) -> Result<Expr, Mistake> {
        self.brain.layout.find(key).map(Expr::own).ok_or_else(|| unknown("key", key, self.brain.layout.names()))
    }

    fn member(&mut self, group: &str, key: &str) -> Result<Expr, Mistake> {
        let Compiled { config, shared, .. } = self.brain;
        let found = match group {
            "config" => config.position(key).map(|index| Expr::new(Op::Config(index), config[index].ty)),
            "world" => shared.position(key).map(|index| Expr::new(Op::Shared(index), shared[index].ty)),
            _ => {
                self.brain.lineage(self.at).find_map(|id| Some(Expr::own(self.brain.node(id).data_field(key)?.column)))
            }
        };
        found.ok_or_else(|| unknown(&format!("`{group}` key"), key, []))
    }

    /// Whether each runs is handed in as a list.
    fn about_behaviour(&mut self, function: &str, name: &str) -> Expr {
        match self.brain.named(name) {
            Ok(named) if function == "running" => self.running.push(named),
            Ok(_) => self.refusal = Some(Error::invalid(format!("only the brain can ask for `{function}`"))),
            Err(error) => self.refusal = Some(error),
        }
        let pair = [Expr::new(Op::Local(0), None), Expr::constant(self.running.len() as f64)];
        Expr::new(Op::Index(Box::new(pair)), None)
    }

    fn held_for(&mut self, _: Expr, _: &str) -> Expr {
        self.refusal = Some(Error::invalid("only the brain can ask for `held_for`"));
        Expr::constant(0)
    }
}

impl Inspection<&mut World> {
    #[doc(hidden)]
    pub fn evaluate(self, agent: Agent, query: &Query) -> Result<Value> {
        if *self.world.brain_of(agent)? != query.brain {
            return Err(Error::invalid(format!("agent {agent} has another brain")));
        }
        self.world.probe(agent, |cx| {
            let running = query.running.iter().map(|named| named.iter().any(|id| cx.is_running(*id)));
            cx.candidate = (!query.running.is_empty()).then(|| Table::from_iter(running).into());
            let value = query.expr.value(cx);
            cx.complaint.take().map_or(Ok(value), |complaint| Err(Error::invalid(complaint)))
        })
    }
}
