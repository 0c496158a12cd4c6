//! A page's code: finds its scripts, style sheets and maps, and keeps a debugger for each of its sessions.

mod break_sites;
pub mod debuggers;
mod dev_server;
mod events;
mod fetch;
mod fetched;
pub mod hot_update;
pub mod logpoints;
pub mod paths;
mod replaced;
mod scripts;
mod search;
mod sheets;

pub use events::on_event;
pub use scripts::{Sources, locate, locate_outside_libraries, locate_within, scripts_of};
pub use sheets::SheetSources;
