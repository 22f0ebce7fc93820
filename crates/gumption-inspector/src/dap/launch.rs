//! Runs a scene or a test file under the debugger.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use gumption::debug::Debugger;
use gumption::inspect::{is_test_script, scene_in};
use gumption::{Folder, Scripts, World};
use serde::Deserialize;
use serde_json::json;

use super::lock;
use super::stopped::Editor;
use super::wire::{EditorRequest, Response};

const STACK_SIZE: usize = 8 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LaunchArguments {
    program: PathBuf,
    #[serde(default)]
    cwd: PathBuf,
    /// Only the tests whose name contains this.
    #[serde(default)]
    filter: String,
    /// Run this many ticks at full speed. Without it a scene runs in real time until the editor stops it.
    ticks: Option<u64>,
    dt: Option<f64>,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
}

pub(super) struct Launch {
    /// The file as the editor spells it.
    pub program: PathBuf,
    arguments: LaunchArguments,
    folder: Folder,
    path: String,
    dt: f64,
}

impl Launch {
    pub fn of(request: &EditorRequest) -> Response<Self> {
        let arguments: LaunchArguments = request.arguments()?;
        let named = arguments.cwd.join(&arguments.program);
        let file = if named.is_dir() { scene_in(&named) } else { named };
        let (folder, path) = Folder::project_of(&file).map_err(|error| error.to_string())?;
        let dt = arguments.dt.unwrap_or(1.0 / 60.0);
        if dt <= 0.0 {
            return Err(format!("`dt` must be above 0, not {dt}"));
        }
        Ok(Self { program: std::path::absolute(&file).unwrap_or(file), arguments, folder, path, dt })
    }

    pub fn root(&self) -> PathBuf {
        self.folder.root().into()
    }

    pub fn start(self, editor: Arc<Editor>, debugger: &Debugger) {
        let scripts = Scripts::new(self.folder.clone());
        if !self.arguments.no_debug {
            scripts.set_debugger(debugger);
        }
        if self.arguments.stop_on_entry {
            editor.is_entering.store(true, Ordering::Relaxed);
            debugger.pause();
        }
        let runner = editor.clone();
        let run = move || {
            lock(&runner.launched).replace(scripts.clone());
            let is_test = is_test_script(&self.path);
            let outcome = if is_test { Ok(self.test(&scripts, &runner)) } else { self.play(&scripts, &runner) };
            runner.show_printed();
            lock(&runner.launched).take();
            finish(&runner, outcome.map_err(|error| error.to_string()));
        };
        if let Err(cause) = thread::Builder::new().name("gumption-debuggee".into()).stack_size(STACK_SIZE).spawn(run) {
            finish(&editor, Err(format!("cannot start a thread: {cause}")));
        }
    }

    /// Says whether every test passed.
    fn test(&self, scripts: &Scripts, editor: &Editor) -> bool {
        let is_wanted = |name: &str| editor.output.is_open() && name.contains(&self.arguments.filter);
        let outcomes = scripts.run_tests_with(&self.path, |name| is_wanted(name).then(|| World::new(0)));
        editor.show_printed();
        let failures: Vec<_> =
            outcomes.iter().filter_map(|outcome| Some((outcome.name(), outcome.failure()?))).collect();
        for (name, failure) in &failures {
            editor.output.print("stderr", format_args!("FAILED {name}\n{failure}"));
        }
        editor
            .output
            .print("stdout", format_args!("{} passed, {} failed", outcomes.len() - failures.len(), failures.len()));
        failures.is_empty() && !outcomes.is_empty()
    }

    /// Says whether the scene ran without a script error.
    fn play(&self, scripts: &Scripts, editor: &Editor) -> gumption::Result<bool> {
        let (scene, mut world, mut errors) = (scripts.scene(&self.path)?, World::new(self.arguments.seed), Vec::new());
        let mut show = |world: &mut World| {
            editor.show_printed();
            world
                .drain_logs()
                .for_each(|line| editor.output.print("stdout", format_args!("[{:.2} s] {}", line.time, line.text)));
            for error in world.drain_errors() {
                let text = error.render();
                if error.merge_into(&mut errors) {
                    editor.output.print("stderr", text);
                }
            }
        };
        scene.start(&mut world)?;
        show(&mut world);
        while editor.output.is_open() && self.arguments.ticks.is_none_or(|ticks| world.ticks() < ticks) {
            let began = Instant::now();
            scene.tick(&mut world, self.dt)?;
            show(&mut world);
            if self.arguments.ticks.is_none() {
                thread::sleep(Duration::from_secs_f64(self.dt.min(1.0)).saturating_sub(began.elapsed()));
            }
        }
        let report = scene.report(&mut world);
        show(&mut world);
        report.as_table().inspect(|_| editor.output.print("stdout", format_args!("report: {report}")));
        Ok(errors.is_empty())
    }
}

fn finish(editor: &Editor, succeeded: Response<bool>) {
    let succeeded = succeeded.inspect_err(|why| editor.output.print("stderr", why));
    editor.output.event("exited", json!({ "exitCode": i32::from(succeeded != Ok(true)) }));
    editor.output.event("terminated", json!({}));
}
