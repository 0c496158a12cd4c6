//! The debugger of one V8 target, be it a page, a worker or Node: its scripts, breakpoints, pauses and coverage. Knows
//! nothing of pages.

mod breakpoints;
mod counters;
mod target;

pub use breakpoints::{BreakSite, Breakpoint, LoadedScript};
pub use counters::Counters;
pub use target::{Debugger, Lease, start_of};
