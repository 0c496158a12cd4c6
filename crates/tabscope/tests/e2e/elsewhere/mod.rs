//! Browsers other than a new Chrome on this machine: older ones, other makes, and those of a grid.

mod driver;
mod grid;
#[cfg(target_os = "linux")]
mod makes;
mod mock_grid;
// The old builds are for this platform only.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod older;
mod systems;

use serde_json::json;

use crate::core::Tab;
use crate::support::*;
