//! What a game calls.

use std::fmt;
use std::time::{Duration, Instant};

use gumption::{ReplayStep, Replayer, Scene, World};

use crate::Error;
use crate::options::Options;
use crate::session::{InspectorState, WorldOwner};
use crate::token::random_text;
use crate::transport::Transport;

/// After working for the page, the inspector leaves a running game alone for this many times as long.
const REST_FACTOR: u32 = 4;
/// No further request is begun in one update after this long.
const SHIFT: Duration = Duration::from_millis(2);
/// A page that has not asked for this long is taken to be closed.
const ABSENCE: Duration = Duration::from_secs(120);

/// A local web server that shows one [`World`]. Dropping it stops the server.
///
/// It takes over [`World::watch`], [`World::drain_trace`] and the notices of [`World::inspect_mut`]. Commands, log lines and errors stay
/// the game's to drain.
pub struct Inspector {
    transport: Transport,
    session: InspectorState,
    rests_until: Instant,
    last_asked: Option<Instant>,
}

impl Inspector {
    /// Starts the server on a thread of its own.
    pub fn start(options: Options) -> Result<Self, Error> {
        let transport = Transport::start(&options)?;
        let session = InspectorState::new(options, random_text()?);
        Ok(Self { transport, session, rests_until: Instant::now(), last_asked: None })
    }

    /// The page's address, with the token that it needs.
    pub fn url(&self) -> &str {
        &self.transport.url
    }

    /// Answers the page, and says whether the game should tick: false while the user has paused it or gone back in time.
    ///
    /// Call it before each tick, and go on calling it while it gives false. It never waits for the browser, and until a
    /// page is opened it does nothing.
    #[must_use = "the game should not tick while the page has paused it"]
    pub fn update(&mut self, world: &mut World) -> bool {
        self.update_on(world, WorldOwner::Game)
    }

    /// [`Inspector::update`] for a world that a scene runs. The page then has the scene's tools and report, and the
    /// past is kept from the first tick on.
    #[must_use = "the game should not tick while the page has paused it"]
    pub fn update_scene(&mut self, world: &mut World, scene: &Scene) -> bool {
        self.update_on(world, WorldOwner::Scene(scene))
    }

    /// [`Inspector::update`] for a world that a recording is played into, which the page may look at but not change.
    ///
    /// When it gives true, call [`Inspector::step_recording`] in place of a tick.
    #[must_use = "the recording should not go on while the page has paused it"]
    pub fn update_recording(&mut self, world: &mut World, replayer: &Replayer) -> bool {
        self.update_on(world, WorldOwner::Recording(replayer.scene(), replayer.ticks_left()))
    }

    /// [`Replayer::step`], unless the page has gone back in time: then the world moves one tick towards the present.
    pub fn step_recording(&mut self, world: &mut World, replayer: &mut Replayer) -> gumption::Result<ReplayStep> {
        if self.session.play_past(world) { Ok(ReplayStep::Matched) } else { replayer.step(world) }
    }

    fn update_on(&mut self, world: &mut World, stage: WorldOwner<'_>) -> bool {
        let began = Instant::now();
        let may_work = began >= self.rests_until || self.session.is_paused;
        let mut is_asked = may_work && self.transport.has_request();
        if is_asked {
            self.last_asked = Some(began);
        }
        let is_attended = self.last_asked.is_some_and(|asked| began - asked < ABSENCE);
        if !(is_attended || self.session.is_paused || !matches!(stage, WorldOwner::Game)) {
            self.session.look_away(world);
            return true;
        }
        self.session.observe(world, stage);
        while is_asked {
            self.transport.answer_next(|request| self.session.answer(request, world, stage));
            let now = Instant::now();
            self.rests_until = now + (now - began) * REST_FACTOR;
            is_asked = now - began < SHIFT && self.transport.has_request();
        }
        self.session.remember(world);
        self.session.should_tick(world)
    }

    /// Stops the server and leaves the world at the present, unwatched. Dropping the inspector does only the first.
    pub fn stop(mut self, world: &mut World) {
        self.session.past.present().inspect(|present| world.rewind(present));
        self.session.look_away(world);
    }

    /// How fast the user wants time to pass, where 1 is real time. It is up to the game to follow.
    pub fn speed(&self) -> f64 {
        self.session.speed
    }

    /// Pauses as the page's button does, and shows the reason there.
    pub fn pause(&mut self, reason: &str) {
        self.session.pause_because(reason.into());
    }

    /// Lets the game tick up to this tick, and pauses there.
    pub fn pause_at(&mut self, tick: u64, reason: &str) {
        self.pause(reason);
        self.session.run_to(tick);
    }

    /// Whether it is paused at a tick that is still ahead. A recording should then be played as fast as it can.
    pub fn is_catching_up(&self, world: &World) -> bool {
        self.session.is_running_to(world)
    }

    /// The tuned values that no file has yet. Tell the user of them when the game ends.
    pub fn unsaved(&self) -> Vec<String> {
        self.session.tuner.unsaved()
    }

    /// Gives true once for each press of the Restart button, which [`Options::restartable`] adds. The game then begins
    /// again and calls [`Inspector::reset`].
    pub fn take_restart(&mut self) -> bool {
        self.session.restart.as_mut().is_some_and(|restart| std::mem::take(&mut restart.is_asked))
    }

    /// Warns in the console of an edit that takes a restart, and marks the Restart button until the next reload.
    pub fn advise_restart(&mut self, reason: &str) {
        self.session.notes.warn(reason);
        self.session.restart.iter_mut().for_each(|restart| restart.advice = Some(reason.into()));
    }

    /// Call it when another world has taken the place of the one that was shown, as on a restart or a new level.
    ///
    /// It forgets the past, the histories and the console. The pause, what to pause for and unsaved tuned values stay.
    pub fn reset(&mut self, world: &mut World) {
        self.session.reset(world);
    }

    /// Writes a line of the game's own to the page's console.
    pub fn log(&mut self, text: &str) {
        self.session.notes.log(text, None);
    }

    /// Shows how a reload went: what was kept, or the mistakes, which stay in view until a reload succeeds.
    pub fn show_reload(&mut self, outcome: Result<&dyn fmt::Display, &gumption::Error>) {
        self.session.restart.iter_mut().filter(|_| outcome.is_ok()).for_each(|restart| restart.advice = None);
        self.session.notes.reloaded(outcome.map(ToString::to_string));
    }
}

/// In WebAssembly there is no server, and [`Inspector::url`] is only the query that the page's address needs.
#[cfg(target_family = "wasm")]
impl Inspector {
    /// Takes the body of one of the page's requests. An update answers it.
    pub fn post(&mut self, request: &[u8]) {
        self.transport.requests.push_back(request.into());
    }

    /// The reply to the oldest request, once there is one: JSON, or why it was refused.
    pub fn take_reply(&mut self) -> Option<Result<Vec<u8>, String>> {
        self.transport.replies.pop_front()
    }
}

/// Leaves out the token.
impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("address", &self.url().split('?').next()).finish_non_exhaustive()
    }
}
