//! Properties, and the defaults that a Tiled project gives its classes.

use super::{layer, options, plain, property, read, tmx, walls};
use gumption_grid::{Level, Property};

const MAP: &str = r#"<map width="5" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1">
  <tile id="0" type="rock"/>
  <tile id="1" class="rock"><properties><property name="solid" type="bool" value="false"/></properties></tile>
  <tile id="2" type="grass"/>
 </tileset>
 <layer name="Ground"><data encoding="csv">1,2,3,0,0,0,0,0,0,0</data></layer>
 <group class="barrier"><layer name="Fence"><data encoding="csv">0,0,0,4,2,0,0,0,0,0</data></layer></group>
 <objectgroup>
  <object id="1" type="rock" x="0" y="16" width="16" height="16"/>
  <object id="2" type="rock" gid="3" x="32" y="32"/>
  <object id="3" type="barrier" x="64" y="16" width="16" height="16"/>
  <object id="4" type="guard" x="24" y="24"><properties><property name="health" type="int" value="3"/></properties></object>
 </objectgroup></map>"#;
const PROJECT: &str = r#"{ "folders": ["."], "propertyTypes": [
 { "type": "enum", "name": "rock", "values": ["hard"] },
 { "type": "class", "name": "rock", "useAs": ["tile", "object"], "members": [{ "name": "solid", "type": "bool", "value": true }] },
 { "type": "class", "name": "barrier", "useAs": ["layer"], "members": [{ "name": "solid", "type": "bool", "value": true }] },
 { "type": "class", "name": "guard", "useAs": ["object"], "members": [
  { "name": "health", "type": "int", "value": 10 }, { "name": "speed", "type": "float", "value": 2.5 }] },
 { "type": "class", "name": "gun", "useAs": ["property"], "members": [
  { "name": "range", "type": "int", "value": 1 }, { "name": "shots", "type": "int", "value": 1 }, { "name": "cost", "type": "int", "value": 1 }] },
 { "type": "class", "name": "kit", "useAs": ["property"], "members": [{ "name": "keys", "type": "list", "value": [] },
  { "name": "gun", "type": "class", "propertyType": "gun", "value": { "range": 2 } }] }] }"#;
pub const FILES: [(&str, &str); 2] = [("game/maps/a.tmx", MAP), ("game/game.tiled-project", PROJECT)];
const WALLS: &str = "#..#./#.#..";

fn table<const N: usize>(members: [(&str, Property); N]) -> Property {
    Property::Table(members.map(|(name, value)| (name.into(), value)).into())
}

fn with_properties(properties: &str) -> String {
    tmx(1, 1, &format!("<objectgroup><object><properties>{properties}</properties></object></objectgroup>"))
}

fn in_json(properties: &str) -> String {
    let layer = format!(r#"{{ "type": "objectgroup", "objects": [{{ "properties": [{properties}] }}] }}"#);
    format!(r#"{{ "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [{layer}] }}"#)
}

#[test]
fn tiles_objects_and_layers_are_walls_by_their_class() {
    assert_eq!(walls(&FILES, &property("solid")), WALLS);
    let level = read(&FILES, &property("solid")).unwrap();
    assert_eq!(level.warnings, []);
    let guard = table([("health", Property::Number(3.0)), ("speed", Property::Number(2.5))]);
    assert_eq!(Property::Table(level.spawns[3].properties.clone()), guard);
}

#[test]
fn the_nearest_project_counts() {
    let other = PROJECT.replace("true", "false");
    for (name, expected) in [
        ("game/maps/Near.TILED-PROJECT", "...../....."),
        ("far.tiled-project", WALLS),
        ("game/twin.tiled-project", r#"disagree on the class "barrier"; name one as `project`"#),
    ] {
        let found = walls(&[FILES[0], FILES[1], (name, &other)], &property("solid"));
        assert!(found.ends_with(expected), "{name}: {found}");
    }
    assert_eq!(walls(&[FILES[0], ("../up.tiled-project", PROJECT)], &property("solid")), WALLS);
    assert!(walls(&[FILES[0], (FILES[1].0, "{\n[")], &property("solid")).starts_with("game/game.tiled-project:2:"));
}

#[test]
fn a_project_may_be_named() {
    let named = options(|options| (options.property, options.project) = (Some("solid".into()), Some("p.json".into())));
    assert_eq!(walls(&[FILES[0], ("p.json", PROJECT)], &named), WALLS);
    assert!(walls(&FILES, &named).ends_with(r#"its project "p.json" cannot be read: no such file"#));
}

#[test]
fn an_old_project_keeps_its_classes_in_a_file_of_object_types() {
    let xml = "<objecttypes><objecttype name='rock'><property name='solid' type='bool' default='true'/></objecttype></objecttypes>";
    let json = r#"[{ "name": "rock", "properties": [{ "name": "solid", "type": "bool", "value": true }] }]"#;
    for types in [xml, json] {
        let files = [FILES[0], (FILES[1].0, r#"{ "objectTypesFile": "types" }"#), ("game/types", types)];
        assert_eq!(walls(&files, &property("solid")), "#..../#.#..");
    }
}

#[test]
fn classes_without_a_project_are_named_where_they_could_matter() {
    let warnings = |level: Level| level.warnings.iter().map(ToString::to_string).collect::<String>();
    let warning = warnings(read(&FILES[..1], &property("solid")).unwrap());
    assert!(warning.starts_with("game/maps/a.tmx: no .tiled-project file"), "{warning}");
    assert!(warning.contains(r#"unknown: "barrier", "grass", "rock";"#), "{warning}");
    assert!(walls(&FILES[..1], &property("hard")).contains(r#"unknown: "barrier", "grass", "rock";"#));
    assert_eq!(warnings(read(&FILES[..1], &layer("Fence")).unwrap()), "");
    let map = with_properties("<property name='kit' type='class' propertytype='kit'/>");
    assert!(warnings(read(&[("a.tmx", &map)], &plain()).unwrap()).contains(r#"unknown: "kit";"#));
}

#[test]
fn lists_and_class_values_read_the_same_from_tmx_and_json() {
    let xml = with_properties(
        "<property name='all' type='list'><item type='int' value='10'/><item type='list'><item value='a'/></item>
          <item type='class' propertytype='kit'><properties>
           <property name='keys' type='list'><item type='bool' value='true'/></property>
           <property name='gun' type='class' propertytype='gun'><properties><property name='shots' type='int' value='3.0'/></properties></property>
          </properties></item></property>",
    );
    let json = in_json(
        r#"{ "name": "all", "type": "list", "value": [{ "type": "int", "value": 10 },
          { "type": "list", "value": [{ "type": "string", "value": "a" }] },
          { "type": "class", "propertytype": "kit", "value": { "keys": [{ "type": "bool", "value": true }], "gun": { "shots": 3 } } }] }"#,
    );
    let gun =
        table([("cost", 1.0), ("range", 2.0), ("shots", 3.0)].map(|(name, value)| (name, Property::Number(value))));
    let kit = table([("gun", gun), ("keys", Property::List(vec![Property::Boolean(true)]))]);
    let all = Property::List(vec![Property::Number(10.0), Property::List(vec![Property::String("a".into())]), kit]);
    for map in [xml, json] {
        assert_eq!(read(&[("game/a", &map), FILES[1]], &plain()).unwrap().spawns[0].properties["all"], all);
    }
}

#[test]
fn classes_cannot_multiply_without_bound() {
    let map = with_properties("<property name='p' type='class' propertytype='0'/>");
    let error = |next: fn(u32) -> u32| {
        let member = |name: char, class| {
            format!(r#"{{ "name": "{}", "propertyType": "{class}", "value": {{}} }}"#, name.to_string().repeat(999))
        };
        let class =
            |at| format!(r#"{{ "name": "{at}", "members": [{}, {}] }}"#, member('a', next(at)), member('b', next(at)));
        let project = format!(r#"{{ "propertyTypes": [{}] }}"#, (0..50).map(class).collect::<Vec<_>>().join(","));
        walls(&[("a.tmx", &map), ("a.tiled-project", &project)], &plain())
    };
    assert!(error(|at| at).contains(r#"the class "0" holds itself"#));
    assert!(error(|at| at + 1).ends_with("take more than 256 MB"));
}
