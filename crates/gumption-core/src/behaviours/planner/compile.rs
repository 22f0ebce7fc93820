//! Reads a planner's goals and tasks.

use std::collections::HashMap;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::{Member, Planner};
use crate::base::diagnostic::Place;
use crate::base::memory::Column;
use crate::base::value::{Text, Value};
use crate::behaviours::each::{AS, EACH};
use crate::behaviours::option_picker::{EVERY, INERTIA, WEIGHT};
use crate::behaviours::option_picker::{OptionPicker, WrittenOption};
use crate::behaviours::score_set::CONSIDERATIONS;
use crate::compile::BACKOFF;
use crate::compile::schema::{Field, FieldType as T, Kind, TableSchema, field, table};
use crate::compile::{Builder, NodeRole, Spec};
use crate::expr::{Assignment, Expr, Formula, Target, Use};
use crate::plan::{Domain, Method, MethodPart, Task};
use crate::runtime::brain::{Def, Entry, NodeId, Reading};
use crate::runtime::update::{NodeLogic, Nothing};

const POST: Field = field("post", T::Assignments, "Assignments that are applied when it succeeds.");
const EXPECT: Field = field("expect", T::Assignments, "Assignments that planning assumes, and the game makes true.");
const METHOD: TableSchema = table("Method", "a method", &[field("pre", T::Condition, "When this way applies.")])
    .with_items(&T::Either(&[T::Name, T::Any]))
    .like(r#"{ ai.achieve("true") }"#);
const METHODS: Field = field(
    "methods",
    T::List(&T::Table(&METHOD)),
    "Ways to do it, tried in order. Each lists tasks, or `ai.achieve(condition)`.",
);
const TASK: TableSchema = table(
    "Task",
    "a task of `ai.planner`",
    &[
        field("pre", T::Condition, "What must hold before it."),
        POST,
        EXPECT,
        field("cost", T::Amount, "The planner finds the cheapest chain.").or(1.0),
        METHODS,
    ],
)
.like(r#"{ name = "task" }"#);
const GOAL: TableSchema = table(
    "Goal",
    "a goal of `ai.planner`",
    &[
        field("pre", T::Condition, "What the plan must make true."),
        POST,
        EXPECT,
        METHODS,
        WEIGHT,
        CONSIDERATIONS,
        EACH,
        AS,
    ],
)
.like(r#"{ name = "goal" }"#);

pub(crate) const KINDS: &[Kind] = &[
    Kind::new(
        "planner",
        "Takes the best goal that has a plan, and runs the cheapest chain of tasks to it.",
        "ai.planner {\n  goals = {\n    { name = \"goal\", run = $ },\n  },\n}",
        &[
            field("goals", T::List(&T::Behaviour(&GOAL)), "What it may want."),
            field("tasks", T::List(&T::Behaviour(&TASK)), "What it can do."),
            field("budget", T::Number, "Expansions of the search in one update.").or(1000.0),
            field("limit", T::Number, "Expansions after which a search gives up.").or(100_000.0),
            INERTIA,
            EVERY,
            BACKOFF,
        ],
    )
    .compiled_by(compile),
    Kind::new(
        "achieve",
        "In a method: the cheapest chain of tasks that makes the condition true.",
        r#"ai.achieve("true")"#,
        &[field("condition", T::Condition, "What to make true.")],
    )
    .positional(),
];

/// A task or goal whose methods do not yet know which tasks they name.
struct Draft {
    task: Task,
    member: Member,
    /// Each use of a task's name: the method, the part, and the name with its place.
    uses: Vec<(usize, usize, Text, Option<Place>)>,
}

/// Notes every text that shapes a search.
struct PlannerReader(Xxh3);

impl PlannerReader {
    fn note(&mut self, what: &str, text: &str) {
        [what, "=", text, "\n"].iter().for_each(|piece| self.0.update(piece.as_bytes()));
    }

    /// The entry, unless it is a function.
    fn imaginable(&mut self, builder: &mut Builder, entry: Option<Entry>, what: &str) -> Option<Entry> {
        let entry = entry?;
        if let Def::Function(_) = entry.value {
            let reason = "the planner works it out on imagined memory, so write an expression in quotes";
            builder.error(entry.place, format!("{what} cannot be a function: {reason}"));
            return None;
        }
        self.note(what, &entry.plain().map(Value::to_string).unwrap_or_default());
        Some(entry)
    }

    fn condition(&mut self, builder: &mut Builder, entry: Option<Entry>, what: &str) -> Option<Reading> {
        let entry = self.imaginable(builder, entry, what)?;
        Some(builder.reading(&entry, what, Use::Condition))
    }

    fn effects(
        &mut self,
        builder: &mut Builder,
        spec: &mut Spec,
        field: &'static str,
    ) -> (Vec<Assignment>, Option<Place>) {
        let what = format!("`{field}`");
        let Some(entry) = self.imaginable(builder, spec.get(field), &what) else { return Default::default() };
        let assignments = builder.assignments(&entry, &what);
        let is_memory = |column: Column| builder.layout.is_key(column);
        if !assignments.iter().all(|one| matches!(one.target, Target::Own(column) if is_memory(column))) {
            let message =
                format!("{what} writes the agent's own memory only, not `world` or `data`; use `ai.set` in the body");
            builder.error(entry.place, message);
            return Default::default();
        }
        (assignments, entry.place)
    }

    fn cost(&mut self, builder: &mut Builder, spec: &mut Spec) -> Expr {
        let Some(entry) = self.imaginable(builder, spec.get("cost"), "`cost`") else { return Expr::constant(1) };
        let cost = builder.as_amount(&entry, "`cost`").formula.expr;
        if cost.draws_random() {
            builder.error(entry.place, "`cost` cannot draw a random number; draw one into memory, and read that");
        }
        cost
    }

    fn method(&mut self, builder: &mut Builder, entry: &Entry, draft: &mut Draft) -> Option<()> {
        if let Some(Value::String(name)) = entry.plain() {
            let message = format!(
                "each method is a list of its own, as in `methods = {{ {{ {name:?} }} }}`; are braces missing?"
            );
            builder.error(entry.place.clone(), message);
            return None;
        }
        let mut spec = Spec::of(builder.as_table(entry, "a method")?, &METHOD);
        self.note("method", "");
        let pre = self.condition(builder, spec.get("pre"), "`pre`").map(|pre| pre.formula);
        let mut parts = Vec::new();
        for item in spec.items() {
            match &item.value {
                Def::Plain(Value::String(name)) => {
                    self.note("task", name);
                    draft.uses.push((draft.task.methods.len(), parts.len(), name.clone(), item.place));
                    parts.push(MethodPart::Task(0));
                }
                Def::Table(table) if table.kind.as_deref() == Some("achieve") => {
                    let argument = builder.argument(&mut Spec::new(table.clone()), "a condition");
                    let condition = self.condition(builder, argument, "the condition of `ai.achieve`");
                    parts.extend(condition.map(|condition| MethodPart::Achieve(condition.formula)));
                }
                _ => builder.mismatch(&item, "a step of a method", "a task's name or `ai.achieve(...)`").unwrap_or(()),
            }
        }
        builder.close(spec);
        draft.task.methods.push(Method { pre, parts });
        Some(())
    }

    fn draft(&mut self, builder: &mut Builder, spec: &mut Spec, is_goal: bool) -> Draft {
        let (id, node) = (builder.id(), builder.node());
        let has_body = node.kind != "behaviour" || spec.table.get("run").is_some() || node.on_update.is_some();
        let (tag, acts, is_named) = (node.tag, has_body || node.on_enter.is_some(), node.name.is_some());
        self.note(if is_goal { "goal" } else { "task" }, &tag.to_string());
        if !is_goal && !is_named {
            builder.error(spec.place(), "a task needs a `name`, by which plans and methods know it");
        }
        let pre = self.condition(builder, spec.get("pre"), "`pre`");
        let (expected, (post, post_place)) =
            (self.effects(builder, spec, "expect").0, self.effects(builder, spec, "post"));
        let cost = if is_goal { Expr::constant(0) } else { self.cost(builder, spec) };
        let effects = [expected, post.clone()].concat();
        let task = Task { pre: pre.as_ref().map(|pre| pre.formula.clone()), effects, cost, methods: Vec::new(), acts };
        let mut draft = Draft { task, member: Member { node: id, tag, post, post_place, met: None }, uses: Vec::new() };

        let written = spec.get("methods");
        let methods = written.as_ref().map(|entry| builder.as_list(entry, "`methods`"));
        if let Some(entry) = written.filter(|_| methods.as_ref().is_some_and(Vec::is_empty)) {
            builder.error(entry.place, "`methods` needs at least one method");
        }
        for entry in methods.iter().flatten() {
            self.method(builder, entry, &mut draft);
        }
        if is_goal && !acts && methods.is_none() {
            let always = Entry { value: Def::Plain(true.into()), place: None };
            let met = pre.unwrap_or_else(|| builder.reading(&always, "`pre`", Use::Condition));
            draft.member.met = Some(builder.watched(met));
        }
        draft
    }
}

/// Ties each name in a method to its task. Returns false if one has none.
fn link(builder: &mut Builder, drafts: &mut [Draft], first_goal: usize) -> bool {
    let name = |draft: &Draft| builder.nodes[draft.member.node.index()].key.clone();
    let names: Vec<Text> = drafts.iter().map(name).collect();
    let indices: HashMap<&Text, usize> = names.iter().zip(0..).collect();
    let mut is_linked = true;
    for draft in drafts {
        for (method, part, name, place) in std::mem::take(&mut draft.uses) {
            let mistake = match indices.get(&name) {
                Some(&task) if task < first_goal => {
                    draft.task.methods[method].parts[part] = MethodPart::Task(task);
                    continue;
                }
                Some(_) => format!("`{name}` is a goal, and a method can only name tasks"),
                None => builder.unknown("task", &name, names[..first_goal].iter().map(|name| &**name)),
            };
            builder.error(place, mistake);
            is_linked = false;
        }
    }
    is_linked
}

/// Reports the mistakes that only the whole domain shows.
fn examine(builder: &mut Builder, domain: &Domain, members: &[Member]) {
    let about = |builder: &Builder, id: NodeId| {
        let node = &builder.nodes[id.index()];
        (node.label().to_owned(), node.place.clone())
    };
    for task in domain.endless() {
        let (name, place) = about(builder, members[task].node);
        let advice = "each of its methods leads to it again or to another such task; add a method that stops";
        builder.error(place, format!("`{name}` can never end: {advice}"));
    }
    for (goal, member) in members.iter().enumerate().skip(domain.first_goal) {
        // A planner without tasks is only asking whether such a goal is met.
        let is_only_asked = member.met.is_some() && domain.first_goal == 0;
        let is_open_question = |pre: &&Formula| pre.expr.as_constant().is_none_or(|always| !always.is_truthy());
        if let Some(pre) = domain.tasks[goal].pre.as_ref().filter(is_open_question)
            && !is_only_asked
            && !domain.has_help(goal)
        {
            let (name, text) = (about(builder, member.node).0, &pre.text);
            let advice = "give a task a `post` or `expect` for it, or make it `start` if only the game decides it";
            builder
                .warn(pre.place.clone(), format!("no task can meet the goal `{name}`, which needs `{text}`; {advice}"));
        }
    }
}

fn count(builder: &mut Builder, spec: &mut Spec, field: &'static str) -> u32 {
    builder.number(spec, field, 1.0..=f64::from(u32::MAX)).unwrap_or_default() as u32
}

pub fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    builder.traits.plans = true;
    let mut reader = PlannerReader(Xxh3::new());
    let (goal_entries, task_entries) = (builder.list(spec, "goals"), builder.list(spec, "tasks"));
    if goal_entries.is_empty() {
        builder.error(spec.place(), "`ai.planner` has no goals to choose from: give it `goals = { ... }`");
    }
    let (mut goals, mut candidates, mut drafts) = (Vec::new(), Vec::new(), Vec::new());
    for entry in &goal_entries {
        let read = |builder: &mut Builder, goal: &mut Spec| {
            (WrittenOption::read(builder, goal), reader.draft(builder, goal, true))
        };
        if let Some((id, (as_option, draft))) =
            builder.child(entry, &NodeRole { schema: Some(&GOAL), backs_off: true, ..NodeRole::default() }, read)
        {
            candidates.push((id, as_option));
            goals.push(draft);
        }
    }
    for entry in &task_entries {
        let read = |builder: &mut Builder, task: &mut Spec| reader.draft(builder, task, false);
        drafts.extend(
            builder
                .child(entry, &NodeRole { schema: Some(&TASK), backs_off: true, ..NodeRole::default() }, read)
                .map(|(_, draft)| draft),
        );
    }
    let first_goal = drafts.len();
    drafts.append(&mut goals);
    let picker = OptionPicker::new(builder, spec, candidates);
    let (budget, limit) = (count(builder, spec, "budget"), count(builder, spec, "limit"));
    if !link(builder, &mut drafts, first_goal) {
        return Nothing::after_mistake();
    }

    let (tasks, members): (Vec<Task>, Vec<Member>) = drafts.into_iter().map(|draft| (draft.task, draft.member)).unzip();
    let domain =
        Domain::new(tasks, first_goal, |column| builder.layout.meter(column).map(|meter| (meter.min, meter.max)));
    examine(builder, &domain, &members);
    let mut by_tag: Vec<(u64, usize)> = members.iter().map(|member| member.tag).zip(0..).collect();
    by_tag.sort_unstable();
    let has_wrappers = members[..first_goal].iter().zip(&domain.tasks).any(|(member, task)| {
        let node = &builder.nodes[member.node.index()];
        task.is_compound() && (node.when.is_some() || node.commit)
    });
    let (domain, fingerprint) = (Arc::new(domain), reader.0.digest());
    Box::new(Planner { domain, members, by_tag, picker, budget, limit, has_wrappers, fingerprint })
}
