//! Finds the scene that the user names, on disk or built in, and applies `--set`.

use std::io;
use std::path::Path;
use std::str::FromStr;

use gumption::inspect::scene_in;
use gumption::{Folder, Scene, Scripts, Source, Value, World};

use crate::console::{Failure, Outcome};
use crate::files;

const SCENE_FILE: &str = "scene.lua";

static SCENES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/$GUMPTION_SCENES");

struct BuiltIn;

impl Source for BuiltIn {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        SCENES.get_file(path).map(|file| file.contents().into()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

fn built_in_names() -> impl Iterator<Item = String> {
    SCENES.dirs().filter(|dir| dir.contains(dir.path().join(SCENE_FILE))).map(|dir| dir.path().display().to_string())
}

/// Where a scene's files are.
#[derive(Clone, Debug)]
pub struct SceneLocation {
    /// The project, or `None` for a built-in scene.
    pub folder: Option<Folder>,
    /// The scene's file within it.
    pub path: String,
}

impl SceneLocation {
    /// A file, a folder with a `scene.lua`, or the name of a built-in scene, in that order.
    pub fn find(name: &str) -> Outcome<Self> {
        let named = Path::new(name);
        if let Some(file) = [named.to_owned(), scene_in(named)].into_iter().find(|file| file.is_file()) {
            let (folder, path) = Folder::project_of(file)?;
            return Ok(Self { folder: Some(folder), path });
        }
        if built_in_names().any(|known| known == name) {
            return Ok(Self { folder: None, path: format!("{name}/{SCENE_FILE}") });
        }
        if name.contains(['.', '/', '\\']) || named.is_dir() {
            return Err(Failure::Files(files::missing(&if named.is_dir() {
                named.join(SCENE_FILE)
            } else {
                named.into()
            })));
        }
        let hint = match files::nearest(name, built_in_names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("built in are {}", built_in_names().collect::<Vec<_>>().join(", ")),
        };
        Err(Failure::Files(format!("there is no file or scene named `{name}`; {hint}")))
    }

    /// New scripts over its files, with nothing loaded.
    pub fn scripts(&self) -> Scripts {
        self.folder.clone().map_or_else(|| Scripts::new(BuiltIn), Scripts::new)
    }

    pub fn load(&self) -> gumption::Result<Scene> {
        self.scripts().scene(&self.path)
    }
}

/// `BRAIN.KEY=VALUE`.
#[derive(Clone, Debug)]
pub struct SetFlag {
    pub brain: String,
    pub key: String,
    pub value: String,
}

impl FromStr for SetFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').and_then(|(name, value)| Some((name.trim().rsplit_once('.')?, value)));
        let ((brain, key), value) = parts.ok_or("expected BRAIN.KEY=VALUE, such as guard.range=8")?;
        Ok(Self { brain: brain.into(), key: key.into(), value: value.into() })
    }
}

impl SetFlag {
    pub fn name(&self) -> String {
        format!("{}.{}", self.brain, self.key)
    }

    /// Sets the `config` key, reading the text as the type that the key has. Gives the value.
    pub fn apply(&self, world: &mut World) -> Outcome<Value> {
        let wrong =
            |cause: &dyn std::fmt::Display| Failure::Call(format!("--set {}={}: {cause}", self.name(), self.value));
        let brain = world.brain(&self.brain).map_err(|error| wrong(&error))?.clone();
        let text = self.value.trim();
        let value = match world.config(&brain, &self.key).map_err(|error| wrong(&error))? {
            Value::Number(_) => {
                text.parse().ok().filter(|number: &f64| !number.is_nan()).map(Value::Number).ok_or("a number")
            }
            Value::Boolean(_) => text.parse().map(Value::Boolean).map_err(|_| "true or false"),
            Value::String(_) => Ok(self.value.as_str().into()),
            _ => Err("a table or a vector, which only the file can set"),
        };
        let value = value.map_err(|wanted| wrong(&format_args!("the key holds {wanted}")))?;
        world.set_config(&brain, &self.key, value.clone()).map_err(|error| wrong(&error))?;
        Ok(value)
    }
}

/// Starts the scene. The settings come before `on_start`, so that it sees them.
pub fn start_in(mut world: World, scene: &Scene, settings: &[SetFlag]) -> Outcome<World> {
    scene.prepare(&mut world)?;
    settings.iter().try_for_each(|setting| setting.apply(&mut world).map(drop))?;
    scene.start(&mut world)?;
    Ok(world)
}
