//! `gumption path`, run as a user would.

use std::process::{Command, Stdio};
use tempfile::TempDir;

const MAP: &str = "type octile\r\nheight 3\r\nwidth 5\r\nmap\r\n...@.\r\n.@.@.\r\n...@.\r\n";
const TMX: &str = r#"<map width="3" height="2" tilewidth="8" tileheight="8">
 <tileset firstgid="1" source="../stone.tsx"/>
 <layer name="Floor"><data encoding="csv">1,1,1,1,1,1</data></layer>
 <layer name="Walls"><data encoding="csv">0,2,0,0,0,0</data></layer>
 <objectgroup><object name="&lt;Gate&gt;" x="4" y="12"/></objectgroup></map>"#;
const TILESET: &str =
    r#"<tileset><tile id="1"><properties><property name="solid" value="true"/></properties></tile></tileset>"#;
const LDTK: &str = r#"{ "defs": { "layers": [{ "identifier": "W", "intGridValues": [{ "value": 1 }, { "value": 2 }] }] },
 "levels": [{ "identifier": "Empty", "layerInstances": [] }, { "identifier": "Hall", "layerInstances": [
 { "__identifier": "W", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "intGridCsv": [0, 2, 0] }] }] }"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        std::fs::create_dir(folder.0.path().join("maps")).unwrap();
        for (name, text) in [("a.map", MAP), ("maps/a.tmx", TMX), ("stone.tsx", TILESET), ("a.ldtk", LDTK)] {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gumption"));
        command.current_dir(self.0.path()).arg("path").args(arguments.split_whitespace());
        command
    }

    /// What a run that must succeed prints.
    fn output(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn assert_fails(&self, arguments: &str, status: i32, message: &str) {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        assert!(output.stdout.is_empty() && String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn prints_a_length_or_unreachable() {
    let folder = Folder::new();
    folder.write("open.txt", "..\n..");
    assert_eq!(folder.output("open.txt --from 0,0 --to 1,1"), "1.41421\n");
    assert_eq!(folder.output("open.txt --from 0,0 --to 1,1 --moves 4"), "2\n");
    assert_eq!(folder.output("a.map --from 0,0 --to 0,0"), "0\n");
    assert_eq!(folder.output("a.map --from 0,0 --to 1,1"), "unreachable\n");
    assert_eq!(folder.output("a.map --from 0,0 --to 4,1 --partial"), "3 partial 2,1\n");
    folder.write("a.scen", "version 1\n0 a 5 3 0 0 2 2 4\n0 a 5 3 0 0 4 0 0\n\n");
    assert_eq!(folder.output("a.map --scenarios a.scen"), "4\nunreachable\n");
}

#[test]
fn picks_walls_from_editor_files() {
    let folder = Folder::new();
    assert_eq!(folder.output("maps/a.tmx --layer Walls --from 0,0 --to 2,0"), "4\n");
    assert_eq!(folder.output("maps/a.tmx --property solid --from 0,0 --to 2,0"), "4\n");
    assert_eq!(folder.output("a.ldtk --level Hall --from 0,0 --to 2,0"), "unreachable\n");
    assert_eq!(folder.output("a.ldtk --level Hall --values 1 --from 0,0 --to 2,0"), "2\n");
}

#[test]
fn picks_walls_from_objects_and_collision_shapes() {
    let folder = Folder::new();
    let shape = r#"<objectgroup name="Fences"><object x="3" width="2" height="8"/></objectgroup>"#;
    folder.write("stone.tsx", &TILESET.replace("</tile>", &format!("{shape}</tile>")));
    assert_eq!(folder.output("maps/a.tmx --shapes --from 0,0 --to 2,0"), "4\n");
    folder.write("b.tmx", &format!(r#"<map width="1" height="3" tilewidth="8" tileheight="8">{shape}</map>"#));
    assert_eq!(folder.output("b.tmx --layer Fences --from 0,2 --to 0,0"), "unreachable\n");
    let unnamed = folder.command("b.tmx --from 0,2 --to 0,0").output().unwrap();
    assert!(String::from_utf8_lossy(&unnamed.stderr).contains("name their layer with --layer"), "{unnamed:?}");
}

#[test]
fn finds_the_tiled_project_above_the_working_folder() {
    let folder = Folder::new();
    folder.write("stone.tsx", r#"<tileset><tile id="1" type="rock"/></tileset>"#);
    let query = "--property solid --from 0,0 --to 2,0";
    folder.assert_fails(&format!("maps/a.tmx {query}"), 1, r#"the defaults of these classes are unknown: "rock""#);

    let project = r#"{ "propertyTypes": [{ "name": "rock", "members": [{ "name": "solid", "value": true }] }] }"#;
    folder.write("classes.json", project);
    assert_eq!(folder.output(&format!("maps/a.tmx --project classes.json {query}")), "4\n");
    folder.write("game.tiled-project", project);
    let inside = folder.command(&format!("a.tmx {query}")).current_dir(folder.0.path().join("maps")).output().unwrap();
    assert_eq!((&inside.stdout[..], &inside.stderr[..]), (&b"4\n"[..], &b""[..]));
}

#[test]
fn draws_walls_objects_and_the_path() {
    let folder = Folder::new();
    assert_eq!(folder.output("maps/a.tmx --layer Walls --from 0,0 --to 2,0 --svg a.svg"), "4\n");
    for part in [r#"d="M1 0h1v1H1z""#, r#"points="0,0 0,1 1,1 2,1 2,0""#, "&lt;Gate&gt; at 0,1"] {
        assert!(folder.read("a.svg").contains(part), "{part}");
    }
    assert_eq!(folder.output("a.map --svg a.svg"), "");
    assert!(!folder.read("a.svg").contains("polyline"));
}

#[test]
fn bad_files_exit_with_1() {
    let folder = Folder::new();
    folder.write("ragged.map", &MAP.replace(".@.@.", ".@."));
    folder.write("a.scen", "version 1\n0 a 5 3 0 0 2 2 4\n0 a 5 3 0 0 9 0 0");
    folder.assert_fails("ragged.map --from 0,0 --to 1,0", 1, "ragged.map:6: this row has 3 cells");
    folder.assert_fails("none.map --from 0,0 --to 1,0", 1, "none.map: cannot be read");
    folder.assert_fails("a.map --scenarios a.scen", 1, "a.scen:3: the goal 9,0 is off the map");
    folder.assert_fails("a.map --from -1,0 --to 1,0", 1, "--from -1,0 is off the map, which runs from 0,0 to 4,2");
    folder.assert_fails("maps/a.tmx --layer Wall --svg a.svg", 1, r#"tile layers: "Floor", "Walls""#);
    folder.assert_fails("a.map --svg none/a.svg", 1, "cannot be written");
}

#[test]
fn wrong_calls_exit_with_2() {
    let folder = Folder::new();
    folder.assert_fails("a.map", 2, "--scenarios");
    folder.assert_fails("a.map --from 0,0", 2, "--to");
    folder.assert_fails("a.map --from 0 --to 1,1", 2, "such as 3,12");
    folder.assert_fails("a.map --from 0,0 --to 1,1 --moves 6", 2, "4 or 8");
    folder.assert_fails("a.map --from 0,0 --to 1,1 --scenarios a.scen", 2, "cannot be used with");
    folder.assert_fails("a.map --svg ./a.map", 2, "would overwrite the map");
    assert_eq!(folder.read("a.map"), MAP);
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let folder = Folder::new();
    folder.write("a.scen", &"0 a 5 3 0 0 4 0 0\n".repeat(20_000));
    let mut command = folder.command("a.map --scenarios a.scen");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_level_is_baked_into_a_mesh() {
    let folder = Folder::new();
    folder.write("L.OBJ", "v 8 0 4\nv 4 0 4\nv 4 0 8\nv 0 0 8\nv 0 0 0\nv 8 0 0\nf 1 2 3 4 5 6\n");
    folder.write("tests.txt", "s Solo Mesh\r\npf 1 0 1  7 0 1 0x3 0x0\r\npf 1 0 1 40 0 1\r\n");
    assert_eq!(folder.output("L.OBJ --scenarios tests.txt"), "6\nunreachable\n");
    let [narrow, wide] = ["0.1", "1"].map(|radius| {
        let length = folder.output(&format!("L.OBJ --from 6.5,0,2.5 --to 2.5,0,6.5 --svg l.svg --radius {radius}"));
        length.trim().parse::<f64>().unwrap()
    });
    assert!(5.8 < narrow && narrow < wide && folder.read("l.svg").contains("<polyline"), "{narrow} {wide}");
    for (arguments, words) in
        [("L.OBJ --from 1,1 --to 2,2", "three numbers"), ("a.map --radius 1 --svg a.svg", "for meshes")]
    {
        let output = folder.command(arguments).output().unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(words),
            "{output:?}"
        );
    }
}
