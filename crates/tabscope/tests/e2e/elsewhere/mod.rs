//! Browsers other than a new Chrome on this machine: older ones, other makes, and those of a grid.

mod driver;
mod endpoints;
// Its processes are ended as a group.
#[cfg(unix)]
mod grid;
#[cfg(target_os = "linux")]
mod makes;
// The old builds are for this platform only.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod older;
#[cfg(unix)]
mod selenium;
mod systems;

use serde_json::json;

use crate::core::Tab;
use crate::support::*;
