//! `gumption run` without `--ticks`: a scene in real time, shown by the inspector and reloaded when its files change.

use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use gumption::{Replayer, Scene, ScriptError, Step, World};
use gumption_inspector::{Inspector, Options};

use crate::console::{Failure, Outcome, note, say};
use crate::run::{self, logged};
use crate::scenes::Origin;
use crate::watch::Watcher;

/// The longest that the page waits for an idle loop.
const NAP: Duration = Duration::from_millis(4);
/// Seconds of real time that a slow scene may fall behind. Beyond that it runs slower, and does not catch up later.
const MOST_BEHIND: f64 = 0.1;

/// The memory in which a recording is kept for scrubbing.
const RECORDING_BYTES: usize = 512 << 20;

/// Where the inspector is served.
#[derive(Debug, clap::Args)]
#[group(id = "live")]
pub struct Args {
    /// The inspector's port; 0 takes any free one [default: 4867, or a free one]
    #[arg(long, help_heading = "Live", value_name = "N")]
    port: Option<u16>,
    /// The address to listen on; any but loopback lets in whoever has the URL
    #[arg(long, help_heading = "Live", value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// Print the inspector's URL without opening a browser
    #[arg(long, help_heading = "Live")]
    no_open: bool,
    /// Wait at the first tick
    #[arg(long, help_heading = "Live")]
    paused: bool,
}

impl Args {
    /// Starts the inspector and tells the user where it is.
    fn open(&self, mut options: Options) -> Outcome<Inspector> {
        if let Some(port) = self.port {
            options = options.port(port);
        }
        if let Ok(token) = std::env::var("GUMPTION_TOKEN") {
            options = options.token(token);
        }
        let mut inspector =
            Inspector::start(options.address(self.listen)).map_err(|error| Failure::Files(error.to_string()))?;
        if self.paused {
            inspector.pause("Paused at the start");
        }
        say(inspector.url());
        note("The inspector is at that address. Press Ctrl+C to stop.");
        if !self.no_open && open::that_detached(inspector.url()).is_err() {
            note("No browser could be opened; open the address yourself.");
        }
        Ok(inspector)
    }
}

/// Keeps game time in step with the clock.
struct Pace {
    /// Seconds of game time that are due.
    owed: f64,
    looked: Instant,
}

impl Pace {
    fn new() -> Self {
        Self { owed: 0.0, looked: Instant::now() }
    }

    /// Whether a tick is due. If not, this sleeps a little.
    fn is_due(&mut self, may_tick: bool, speed: f64) -> bool {
        let passed = std::mem::replace(&mut self.looked, Instant::now()).elapsed().as_secs_f64();
        self.owed = if may_tick { (self.owed + passed * speed).min(MOST_BEHIND * speed) } else { 0.0 };
        if may_tick && self.owed >= 0.0 {
            return true;
        }
        std::thread::sleep(if may_tick { NAP.min(Duration::from_secs_f64(-self.owed / speed)) } else { NAP });
        false
    }

    fn spend(&mut self, seconds: f64) {
        self.owed -= seconds;
    }
}

/// Runs until the process is stopped.
pub fn run(args: &run::Args, origin: &Origin, mut scene: Scene, mut world: World) -> Outcome {
    let root = origin.folder.as_ref().map(|folder| folder.root());
    let mut inspector = args.live.open(root.into_iter().fold(Options::new(), Options::project))?;
    let mut watcher = root.map(|root| Watcher::new(root, scene.scripts().files()));
    let (mut pace, mut reported) = (Pace::new(), Vec::new());
    while !args.saves.is_interrupted() {
        if let Some(watcher) = watcher.as_mut().and_then(|watcher| watcher.poll().then_some(watcher)) {
            let scripts = scene.scripts().afresh();
            match scripts.scene(&origin.path).and_then(|edited| Ok((edited.reload(&mut world)?, edited))) {
                Ok((changes, edited)) => {
                    note(format_args!("Reloaded: {changes}"));
                    inspector.show_reload(Ok(&changes));
                    scene = edited;
                    reported.clear();
                }
                Err(error) => {
                    note(format_args!("{error}\n\nThe old code is still running."));
                    inspector.show_reload(Err(&error));
                }
            }
            watcher.also(scripts.files());
        }
        if pace.is_due(inspector.update_scene(&mut world, &scene), inspector.speed()) {
            scene.tick(&mut world, args.step.dt)?;
            pace.spend(args.step.dt);
        }
        for line in scene.scripts().drain_printed() {
            note(&line);
            inspector.log(&line);
        }
        logged(&scene, &mut world).iter().for_each(note);
        print_new_errors(&mut world, &mut reported);
    }
    inspector.stop(&mut world);
    args.saves.finish(&world)
}

/// Plays a recording until the process is stopped. It hurries to the tick `from`, and pauses there and at a difference.
pub fn replay(args: &Args, mut replayer: Replayer, mut world: World, mut from: Option<u64>) -> Outcome {
    let mut inspector = args.open(Options::new().past(f64::INFINITY, RECORDING_BYTES))?;
    let (mut pace, mut has_differed) = (Pace::new(), false);
    // The first step brings the world into being.
    let mut step = Some(replayer.step(&mut world)?);
    loop {
        match step.take() {
            Some(Step::Differs(difference)) if !std::mem::replace(&mut has_differed, true) => {
                inspector.pause(&format!("Paused: the replay differs at {difference}"));
            }
            Some(Step::Ended) => inspector.pause("The recording ends here"),
            _ if from.take_if(|tick| world.ticks() >= *tick).is_some() => {
                inspector.pause("Paused at the tick that was asked for")
            }
            _ => {}
        }
        let may_tick = inspector.update_recording(&mut world, replayer.scene());
        from = from.filter(|_| may_tick);
        if from.is_some() || pace.is_due(may_tick, inspector.speed()) {
            let before = world.time();
            if !inspector.play_past(&mut world) {
                step = Some(replayer.step(&mut world)?);
            }
            pace.spend(if from.is_some() { 0.0 } else { (world.time() - before).clamp(0.0, 1.0) });
        }
    }
}

/// The terminal gets each place's error once; the page keeps the count.
fn print_new_errors(world: &mut World, reported: &mut Vec<ScriptError>) {
    let errors: Vec<_> = world.drain_errors().collect();
    for error in errors.into_iter().chain(world.drain_warnings()) {
        if error.clone().merge_into(reported) {
            note(format_args!("{}\n", error.render()));
        }
    }
}
