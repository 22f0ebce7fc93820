//! What changes only with the code: the brains and the scene's tools.

use gumption::inspect::{Behaviour, Dial};
use gumption::{Scene, Tool, Value};
use serde_json::json;

use super::{Viewer, look};
use crate::request::CurveData;
use crate::transport::PageReply;
use crate::values::{as_json, entries, shortened};

impl Viewer {
    pub fn catalog(&self, scene: Option<&Scene>) -> PageReply {
        let (revision, code, looks) = (self.revision, self.code.clone(), self.looks.clone());
        let name = scene.map_or_else(program_name, |scene| scene.name().into());
        let description = scene.and_then(Scene::description).map(str::to_owned);
        let first_tool = scene.and_then(|scene| look::text(scene.look(), "tool"));
        let tools: Vec<_> = scene.map_or(&[][..], Scene::tools).iter().map(tool).collect();
        PageReply::later(move || {
            let brains = code.into_iter().zip(looks).map(|((brain, config), look)| {
                let behaviours: Vec<_> = brain.behaviours().map(behaviour).collect();
                let config = entries(brain.config().map(|(key, _)| key).zip(config));
                json!({ "name": brain.name(), "radius": brain.radius(), "influences": Vec::from_iter(brain.influences()), "look": look, "behaviours": behaviours, "config": config })
            });
            let brains: Vec<_> = brains.collect();
            Ok(
                json!({ "revision": revision, "name": name, "description": description, "brains": brains, "tools": tools, "firstTool": first_tool }),
            )
        })
    }
}

fn program_name() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_stem().map_or("game".into(), |name| name.to_string_lossy().into())
}

fn tool(tool: &Tool) -> serde_json::Value {
    let (name, look) = (tool.name(), tool.look());
    let drag = look.get("drag").and_then(Value::as_bool).unwrap_or(matches!(name, "wall" | "erase"));
    let [icon, color] = ["icon", "color"].map(|field| look::text(look, field));
    json!({ "name": name, "icon": icon, "color": color, "drag": drag, "help": tool.description() })
}

fn behaviour(behaviour: Behaviour<'_>) -> serde_json::Value {
    let value = |dial| behaviour.setting(dial).map(|setting| setting.value).unwrap_or_default();
    let considerations = behaviour.considerations().into_iter().enumerate().map(|(index, each)| {
        let (range, curve) =
            (as_json(&value(Dial::Range(index))), CurveData::of(&value(Dial::Curve(index))).unwrap_or_default());
        json!({ "name": each.name, "input": each.input, "range": range, "curve": curve })
    });
    let fields = behaviour.fields();
    let details: serde_json::Map<_, _> =
        fields.fields().filter_map(|(key, value)| Some((key.as_str()?.into(), as_json(value)))).collect();
    json!({
        "id": behaviour.index(),
        "parent": behaviour.parent().map(Behaviour::index),
        "children": behaviour.children().map(Behaviour::index).collect::<Vec<_>>(),
        "name": behaviour.name(),
        "label": shortened(&behaviour.label(), 200),
        "path": behaviour.path(),
        "kind": behaviour.kind(),
        "details": details,
        "weight": behaviour.setting(Dial::Weight).map(|weight| as_json(&weight.value)),
        "considerations": considerations.collect::<Vec<_>>(),
    })
}
