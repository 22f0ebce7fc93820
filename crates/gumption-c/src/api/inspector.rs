//! The inspector. Its functions exist in every build, so that one header and one binding fit all.

use std::ffi::c_char;

use crate::handles::GumptionWorld;
use crate::pointers::{Out, growing};
use crate::registry::with;
use crate::session::WorldData;
use crate::status::{CallError, GumptionStatus, Result};

/// How to start the inspector. Zero it, set `size`, and then set what you need.
#[repr(C)]
pub struct GumptionInspectorOptions {
    /// `sizeof(GumptionInspectorOptions)`
    pub size: u32,
    /// 0 means 4867, or a free one if that is taken.
    pub port: u32,
    /// The IP address to listen on. Null means loopback, which lets in only this computer. Traffic is not encrypted.
    pub address: *const c_char,
    /// The secret in the page's address: at least 16 letters, digits, `-` or `_`. Null means a new one for each run.
    pub token: *const c_char,
}

/// The size of [`GumptionInspectorOptions`] in the first release.
const LEAST_OPTIONS: usize = 8 + 2 * size_of::<usize>();

/// Starts a web server that shows the world, and lends the page's address. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_start_inspector(
    world: GumptionWorld,
    options: *const GumptionInspectorOptions,
    url: *mut *const c_char,
) -> GumptionStatus {
    with(world, |session| {
        let url = unsafe { Out::new(url, "url") }?;
        let options =
            (!options.is_null()).then(|| unsafe { growing(options, LEAST_OPTIONS, "options") }).transpose()?;
        let address = unsafe { server::start(session, options) }?;
        url.put(session.arenas.renew("start_inspector").text(&address));
        Ok(())
    })
}

/// Answers the page. Call it once a frame before the tick. `speed` is how fast its user wants time to pass: 1 is real
/// time, and at 0 the game should not tick. It never waits, and without an inspector it gives 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_update_inspector(world: GumptionWorld, speed: *mut f64) -> GumptionStatus {
    with(world, |session| {
        unsafe { Out::new(speed, "speed") }?.put(server::update(session).unwrap_or(1.0));
        Ok(())
    })
}

/// Stops the server, if there is one. Destroying the world does so too.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_stop_inspector(world: GumptionWorld) -> GumptionStatus {
    with(world, |session| {
        server::stop(session);
        Ok(())
    })
}

#[cfg(feature = "inspector")]
mod server {
    use gumption_inspector::{Inspector, Options};

    use super::{CallError, GumptionInspectorOptions, Result, WorldData};
    use crate::pointers::optional_text;
    use crate::status::GUMPTION_ERROR_INSPECTOR;

    pub unsafe fn start(session: &mut WorldData, given: Option<GumptionInspectorOptions>) -> Result<String> {
        if session.inspector.is_some() {
            return Err(CallError::invalid("this world's inspector is running already"));
        }
        let mut options = given.map_or(Ok(Options::new()), |given| unsafe { read(&given) })?;
        if let Some(folder) = &session.project.folder {
            options = options.project(folder.root());
        }
        let inspector = Inspector::start(options).map_err(|cause| CallError::new(GUMPTION_ERROR_INSPECTOR, cause))?;
        Ok(session.inspector.insert(inspector).url().into())
    }

    unsafe fn read(given: &GumptionInspectorOptions) -> Result<Options> {
        let mut options = Options::new();
        if given.port != 0 {
            let refuse = |_| CallError::invalid(format!("a port is at most 65535, not {}", given.port));
            options = options.port(given.port.try_into().map_err(refuse)?);
        }
        if let Some(address) = unsafe { optional_text(given.address, "options->address") }? {
            let refuse = |_| CallError::invalid(format!("`{address}` is not an IP address"));
            options = options.address(address.parse().map_err(refuse)?);
        }
        if let Some(token) = unsafe { optional_text(given.token, "options->token") }? {
            options = options.token(token);
        }
        Ok(options)
    }

    pub fn update(WorldData { world, scene, inspector, .. }: &mut WorldData) -> Option<f64> {
        let inspector = inspector.as_mut()?;
        let should_tick = match scene {
            Some((_, scene)) => inspector.update_scene(world, scene),
            None => inspector.update(world),
        };
        Some(if should_tick { inspector.speed() } else { 0.0 })
    }

    pub fn stop(session: &mut WorldData) {
        if let Some(inspector) = session.inspector.take() {
            inspector.stop(&mut session.world);
        }
    }
}

#[cfg(not(feature = "inspector"))]
mod server {
    use super::{CallError, GumptionInspectorOptions, Result, WorldData};

    pub unsafe fn start(_: &mut WorldData, _: Option<GumptionInspectorOptions>) -> Result<String> {
        Err(CallError::new(
            crate::status::GUMPTION_ERROR_UNSUPPORTED,
            "the library was built without the feature `inspector`",
        ))
    }

    pub fn update(_: &mut WorldData) -> Option<f64> {
        None
    }

    pub fn stop(_: &mut WorldData) {}
}
