//! The categories of tools, each with its switch.

use super::{Flag, FlagKind};

pub static EXTENSIONS: Category = Category::new(
    "Extensions",
    "categoryExtensions",
    false,
    "Offer the tools for extensions, and list their pages and service workers",
);

pub static PAGE_ID_ROUTING: Flag = Flag::new(
    "pageIdRouting",
    "Tools",
    FlagKind::ON,
    "Calls name their page by pageId; when off, they use the selected page",
);

pub struct Category {
    pub title: &'static str,
    pub switch: Flag,
}

impl Category {
    pub const fn new(title: &'static str, flag: &'static str, default: bool, help: &'static str) -> Self {
        Self { title, switch: Flag::new(flag, "Tools", FlagKind::Switch { default }, help) }
    }
}

pub static INPUT: Category =
    Category::new("Input", "categoryInput", true, "Offer the tools that click, type and scroll");
pub static NAVIGATION: Category =
    Category::new("Navigation", "categoryNavigation", true, "Offer the tools that open, list and navigate pages");
pub static EMULATION: Category = Category::new("Emulation", "categoryEmulation", true, "Offer emulate and resize_page");
pub static PERFORMANCE: Category = Category::new("Performance", "categoryPerformance", true, "Offer the trace tools");
pub static NETWORK: Category = Category::new("Network", "categoryNetwork", true, "Offer the tools that read requests");
pub static DEBUGGING: Category = Category::new(
    "Debugging",
    "categoryDebugging",
    true,
    "Offer snapshots, screenshots, scripts, console, CSS and audits",
);
pub static MEMORY: Category = Category::new("Memory", "categoryMemory", true, "Offer the heap tools");

pub static SLIM: Flag =
    Flag::new("slim", "Tools", FlagKind::OFF, "Offer only navigate, evaluate and screenshot").conflicts(&["guide"]);

pub(crate) static FLAGS: &[&Flag] = &[
    &INPUT.switch,
    &NAVIGATION.switch,
    &EMULATION.switch,
    &PERFORMANCE.switch,
    &NETWORK.switch,
    &DEBUGGING.switch,
    &MEMORY.switch,
    &SLIM,
];
