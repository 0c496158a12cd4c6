//! One module for each family of tools, and the one list of them. Nothing else in the crate imports a family.

pub mod audit;
pub mod calls;
pub mod console;
pub mod emulation;
pub mod explain;
pub mod guide;
pub mod input;
pub mod layout;
pub mod logpoints;
pub mod memory;
pub mod mocks;
pub mod navigation;
pub mod network;
mod page_list;
pub mod pages;
pub mod performance;
pub mod platform;
pub mod screenshot;
pub mod script;
mod server_output;
pub mod slim;
pub mod snapshot;
pub mod steps;
pub mod storage;
pub mod styles;
pub mod wait;

use std::sync::LazyLock;

use crate::context::Registry;
use crate::prelude::*;

type Family = (fn() -> Vec<Tool>, &'static [&'static Flag]);

static FAMILIES: &[Family] = &[
    (pages::tools, &[]),
    (navigation::tools, &[]),
    (wait::tools, &[]),
    (snapshot::tools, &[]),
    (input::tools, input::FLAGS),
    (steps::tools, &[]),
    (script::tools, &[]),
    (screenshot::tools, screenshot::FLAGS),
    (calls::tools, &[]),
    (explain::tools, &[]),
    (console::tools, &[]),
    (logpoints::tools, &[]),
    (network::tools, &[]),
    (mocks::tools, mocks::FLAGS),
    (styles::tools, &[]),
    (layout::tools, &[]),
    (storage::tools, &[]),
    (emulation::tools, &[]),
    (performance::tools, performance::FLAGS),
    (audit::tools, audit::FLAGS),
    (memory::tools, memory::FLAGS),
    (platform::tools, platform::FLAGS),
    (guide::tools, guide::FLAGS),
    (slim::tools, &[]),
];

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry {
    tools: LazyLock::new(|| FAMILIES.iter().flat_map(|(tools, _)| tools()).collect()),
    family_flags: FAMILIES.iter().flat_map(|(_, flags)| *flags).copied().collect(),
    family_browser_flags: platform::BROWSER_FLAGS,
    adjust_settings: platform::adjust,
});

pub fn is_guide_tool(name: &str) -> bool {
    REGISTRY.tools.iter().any(|tool| tool.name == name && tool.category.title == guide::GUIDE.title)
}
