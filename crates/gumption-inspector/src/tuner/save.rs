//! Writes tuned values into the files, as edits of single literals.

use gumption::Value;
use gumption::inspect::Dial;
use gumption::inspect::editing::Definition;

use super::target::TunedPart;
use super::{TuneTarget, Tuner, literal, merge};
use crate::editor::{Address, Document, Drafts, Editor, follow, is_literal, text_of};
use crate::request::Refusal;
use crate::source::{Draft, FileChange, Step, key_text};

impl Tuner {
    /// Writes every value, or none. Gives the changes, and a sentence for the user.
    pub fn save(&self, editor: &mut Editor) -> Result<(Vec<FileChange>, String), Refusal> {
        if self.unsaved.is_empty() {
            return Ok((Vec::new(), "There is nothing to save.".into()));
        }
        let document = editor.document()?;
        let (mut drafts, mut wanted) = (Drafts::new(&document), Vec::new());
        for tuned in &self.unsaved {
            let ((brain, root), target, mut has_changed) = (document.brain(&tuned.target.brain)?, &tuned.target, false);
            let now = target.value_in(brain).ok_or_else(|| target.gone())?;
            let value = merge(&tuned.saved, &tuned.value, &now, &mut |ours, _| {
                has_changed = true;
                ours.clone()
            });
            let (owner, address) = address_of(target, brain, root).ok_or_else(|| target.gone())?;
            let written = if has_changed {
                Err("it has changed on disk".into())
            } else {
                write(&mut drafts, owner, address, [&now, &value])
            };
            written.map_err(|Refusal(reason)| format!("the {} cannot be saved: {reason}", target.name))?;
            wanted.push((target, value));
        }
        let changes = drafts.changes();
        let saved = editor.try_out(&changes)?;
        if let Some((target, _)) = wanted.iter().find(|(target, value)| {
            saved.brain(&target.brain).ok().and_then(|(brain, _)| target.value_in(brain)).as_ref() != Some(value)
        }) {
            return Err(format!("the {} cannot be saved: code overwrites it, or its line is shared with a value that was tuned differently", target.name).into());
        }
        let others = changed_between(&document, &saved)
            .into_iter()
            .filter(|other| wanted.iter().all(|(target, _)| *target != other));
        let others = others
            .take(6)
            .map(|other| format!("{} ({})", other.name, other.brain))
            .reduce(|all, one| format!("{all}, {one}"));
        editor.write(&changes, saved)?;
        let files = Vec::from_iter(changes.iter().map(|change| change.file.as_str())).join(", ");
        Ok((
            changes,
            format!(
                "Saved to `{files}`.{}",
                others.map(|others| format!(" The same lines also give the {others}.")).unwrap_or_default()
            ),
        ))
    }
}

/// The behaviour that has the value, and the way from there.
fn address_of<'d>(
    target: &TuneTarget,
    brain: &gumption::Brain,
    root: &'d Definition,
) -> Option<(&'d Definition, Address)> {
    let field = |name: &str| Step::Field(name.into());
    if let TunedPart::Config(key) = &target.part {
        let address = vec![field("config"), field(key)];
        return Some((root.all().find(|part| part.behaviour.is_some() && follow(part, &address).is_some())?, address));
    }
    let (behaviour, dial) = target.locate(brain)?;
    let address = match dial {
        Dial::Range(index) | Dial::Curve(index) => {
            vec![field("considerations"), Step::Item(index), field(dial.field())]
        }
        _ => vec![field(dial.field())],
    };
    Some((root.all().find(|part| part.behaviour == Some(behaviour.index()))?, address))
}

fn write(drafts: &mut Drafts<'_>, owner: &Definition, at: Address, [old, new]: [&Value; 2]) -> Result<(), Refusal> {
    let (part, below) = (follow(owner, &at), |step| [at.clone(), vec![step]].concat());
    let tables =
        old.as_table().zip(new.as_table()).filter(|(old, new)| part.is_some() && old.get("kind") == new.get("kind"));
    let has_plain_keys =
        |table: &gumption::Table| table.fields().all(|(key, _)| key.as_str().is_some_and(|name| key_text(key) == name));
    match tables.filter(|(old, new)| has_plain_keys(old) && has_plain_keys(new)) {
        _ if old == new => {}
        Some((old, new)) => {
            for index in (0..new.items().len()).chain((new.items().len()..old.items().len()).rev()) {
                write(
                    drafts,
                    owner,
                    below(Step::Item(index)),
                    [old, new].map(|table| table.items().get(index).unwrap_or(&Value::Nil)),
                )?;
            }
            let added = new.fields().filter(|(key, _)| old.fields().all(|(other, _)| other != *key));
            for name in old.fields().chain(added).filter_map(|(key, _)| key.as_str()) {
                write(
                    drafts,
                    owner,
                    below(Step::Field(name.into())),
                    [old, new].map(|table| table.get(name).unwrap_or(&Value::Nil)),
                )?;
            }
        }
        None => {
            let mut places = part
                .into_iter()
                .flat_map(Definition::all)
                .filter(|inner| inner.origin.is_none())
                .filter_map(|inner| inner.place.as_ref());
            if let Some(place) = places.find(|place| !is_literal(text_of(place))) {
                return Err(Draft::new(place.source()).computed(&place.span()).into());
            }
            match new {
                Value::Nil => drop(drafts.remove(owner, &at)?),
                _ => drop(drafts.put(owner, &at, &literal(new).to_string(), false)?),
            }
        }
    }
    Ok(())
}

fn changed_between(before: &Document, after: &Document) -> Vec<TuneTarget> {
    let mut changed = Vec::new();
    for ((old, _), (new, _)) in before.brains.values().zip(after.brains.values()) {
        let config = old.config().zip(new.config()).filter(|((_, old), (_, new))| old.value != new.value);
        changed.extend(config.map(|((key, _), _)| TuneTarget::config(old, key)));
        for (was, is) in old.behaviours().zip(new.behaviours()) {
            let dials =
                (0..was.considerations().len()).flat_map(|at| [Dial::Range(at), Dial::Curve(at)]).chain([Dial::Weight]);
            let differs =
                |dial: &Dial| was.setting(*dial).map(|one| one.value) != is.setting(*dial).map(|one| one.value);
            changed.extend(dials.filter(differs).filter_map(|dial| TuneTarget::dial(old, was.path(), dial).ok()));
        }
    }
    changed
}
