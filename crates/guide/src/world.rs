//! The guide's scripts run in an isolated world that only this process knows, where the page cannot reach them.

use std::time::{SystemTime, UNIX_EPOCH};

use tabscope_cdp::page::CreateIsolatedWorld;
use tabscope_cdp::runtime::ExecutionContextCreated;
use tabscope_cdp::{Done, Event, Pending};
use tabscope_injected::guide as js;
use tabscope_page::Page;
use tabscope_page::world::World;

use crate::Result;

/// Chrome announces a new world to every client of a page, and a page cannot make one. So a world with this name,
/// followed by a time, tells all processes to end what they began before then.
const CANCEL: &str = "tabscope-guide-cancel-";

/// Microseconds on a clock that processes share.
pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_micros() as u64)
}

pub(crate) fn announce_cancel(page: &Page, at: u64) -> Result<Pending<Done>> {
    let create = CreateIsolatedWorld { frame_id: page.target_id().into(), world_name: format!("{CANCEL}{at}") };
    Ok(page.session()?.call(create).without_result())
}

/// The time of the cancellation that an event announces, if it is one.
pub(crate) fn announced_cancel(event: Event) -> Option<u64> {
    event.parse::<ExecutionContextCreated>()?.context.name.strip_prefix(CANCEL)?.parse().ok()
}

pub(crate) fn new_world() -> World {
    let name = format!("tabscope_guide_{}_{}", std::process::id(), now());
    World::beside_watcher(name, js::SCRIPT, "guide")
}
