//! A world in real time, shown by the inspector: `gumption run` without `--ticks`, `gumption edit`, and `gumption replay --inspect`.

pub mod brains;
pub mod recording;
pub mod scene;

use std::net::{IpAddr, Ipv4Addr};

use gumption_inspector::{Inspector, Options};

use crate::console::{Outcome, note, say};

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
