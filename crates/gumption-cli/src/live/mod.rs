//! A world in real time, shown by the inspector: `gumption run` without `--ticks`, `gumption edit`, and `gumption replay --inspect`.

pub mod brains;
pub mod recording;
pub mod scene;
mod watch;

use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use gumption_inspector::{Inspector, Options};

use crate::console::{Outcome, note, say};

/// The longest that the page waits for an idle loop.
const NAP: Duration = Duration::from_millis(4);
/// Seconds of real time that a slow scene may fall behind. Beyond that it runs slower, and does not catch up later.
const MOST_BEHIND: f64 = 0.1;

/// What the address ends in to open the editor.
pub const EDITOR: &str = "#edit";

/// Where the inspector is served.
#[derive(Debug, clap::Args)]
#[group(id = "live")]
#[command(next_help_heading = "Live")]
pub struct Args {
    /// The inspector's port; 0 takes any free one [default: 4867, or a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on; any but loopback lets in whoever has the URL
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// Print the inspector's URL without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Wait at the first tick
    #[arg(long)]
    paused: bool,
}

impl Args {
    /// Starts the inspector and tells the user where it is. `view` is empty, or [`EDITOR`].
    fn open(&self, mut options: Options, view: &str) -> Outcome<Inspector> {
        if let Some(port) = self.port {
            options = options.port(port);
        }
        if let Some(token) = std::env::var_os("GUMPTION_TOKEN").filter(|token| !token.is_empty()) {
            options = options.token(token.to_string_lossy());
        }
        let mut inspector = Inspector::start(options.address(self.listen))?;
        if self.paused {
            inspector.pause("Paused at the start");
        }
        let url = format!("{}{view}", inspector.url());
        say(&url);
        note("The inspector is at that address. Press Ctrl+C to stop.");
        if !self.no_open && open::that_detached(url).is_err() {
            note("No browser could be opened; open the address yourself.");
        }
        Ok(inspector)
    }
}

/// Names each tuned value that would otherwise be lost without a word.
fn tell_unsaved(inspector: &Inspector) {
    inspector.unsaved().iter().for_each(|value| note(format_args!("Not saved: {value}")));
}

/// Keeps game time in step with the clock.
struct RealTimeClock {
    /// Seconds of game time that are due.
    owed: f64,
    looked: Instant,
}

impl RealTimeClock {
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
