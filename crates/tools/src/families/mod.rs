//! The registry: one module for each family of tools, and the one list of them.

pub mod audit;
pub mod console;
pub mod emulation;
pub mod guide;
pub mod input;
pub mod logpoints;
pub mod memory;
pub mod mocks;
pub mod navigation;
pub mod network;
pub mod pages;
pub mod performance;
pub mod platform;
pub mod screenshot;
pub mod script;
pub mod slim;
pub mod snapshot;
pub mod steps;
pub mod storage;
pub mod styles;

use std::sync::LazyLock;

use tabscope_browser::Settings;

use crate::prelude::*;
use crate::{Options, ToolInfo, files, options, routing};

type Family = (fn() -> Vec<Tool>, &'static [&'static Flag]);

static FAMILIES: &[Family] = &[
    (pages::tools, &[]),
    (navigation::tools, &[]),
    (snapshot::tools, &[]),
    (input::tools, input::FLAGS),
    (steps::tools, &[]),
    (script::tools, &[]),
    (screenshot::tools, screenshot::FLAGS),
    (console::tools, &[]),
    (logpoints::tools, &[]),
    (network::tools, &[]),
    (mocks::tools, mocks::FLAGS),
    (styles::tools, &[]),
    (storage::tools, &[]),
    (emulation::tools, &[]),
    (performance::tools, performance::FLAGS),
    (audit::tools, audit::FLAGS),
    (memory::tools, memory::FLAGS),
    (platform::tools, platform::FLAGS),
    (guide::tools, guide::FLAGS),
    (slim::tools, &[]),
];

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| FAMILIES.iter().flat_map(|(tools, _)| tools()).collect());

/// Every tool, whatever the switches. Modes may use a name again.
pub fn catalogue() -> Vec<ToolInfo> {
    TOOLS.iter().map(|tool| tool.info(None)).collect()
}

pub fn flags() -> Vec<&'static Flag> {
    let single = [&routing::PAGE_ID_ROUTING, &files::ROOT, &files::UNRESTRICTED];
    let common = [options::browser::FLAGS, options::switches::FLAGS, &single, options::replies::FLAGS];
    common.into_iter().chain(FAMILIES.iter().map(|(_, flags)| *flags)).flatten().copied().collect()
}

pub(crate) fn browser_flags() -> impl Iterator<Item = &'static Flag> {
    options::browser::FLAGS.iter().chain(platform::BROWSER_FLAGS).copied()
}

/// Also the last check of the options.
pub(crate) fn settings(options: &Options) -> Result<Settings, String> {
    let mut settings = options::browser::settings(options)?;
    platform::adjust(options, &mut settings)?;
    Ok(settings)
}

/// The switch, if one is on, that replaces the usual tools by a few of its own.
pub(crate) fn mode(options: &Options) -> Option<&'static str> {
    TOOLS.iter().filter_map(|tool| tool.mode).find(|mode| options.on(mode)).map(|mode| mode.name)
}

pub(crate) fn offered(options: &Options) -> impl Iterator<Item = &'static Tool> {
    let mode = mode(options);
    TOOLS
        .iter()
        .filter(move |tool| tool.mode.map(|it| it.name) == mode && tool.switches().all(|switch| options.on(switch)))
}

/// `all_categories` lets through what is merely off by default.
pub(crate) fn find(name: &str, options: &Options, all_categories: bool) -> Result<&'static Tool> {
    let mode = mode(options);
    let in_mode = |tool: &&Tool| tool.mode.map(|it| it.name) == mode;
    let named = || TOOLS.iter().filter(|tool| tool.name == name);
    let Some(tool) = named().find(in_mode).or_else(|| named().next()) else {
        let guess =
            crate::nearest(name, offered(options).map(|tool| tool.name)).map(|it| format!("Did you mean {it}?"));
        return Err(Failure::new(format!("There is no tool {}.", quoted(&clip(name, 60))))
            .next(guess.unwrap_or("List the tools.".into())));
    };
    // What shapes the browser cannot be had without its switch.
    let is_waived = |switch: &Flag| {
        all_categories
            && tool.mode.is_none()
            && !options.given().contains_key(switch.name)
            && browser_flags().all(|it| it.name != switch.name)
    };
    let way_in = match (tool.switches().find(|switch| !options.on(switch) && !is_waived(switch)), mode) {
        (Some(switch), _) => format!("with --{}", switch.name),
        (None, Some(mode)) if !in_mode(&tool) => format!("without --{mode}"),
        (None, _) => return Ok(tool),
    };
    Err(Failure::new(format!("The tool {name} is switched off.")).next(format!("Start the server {way_in} to use it.")))
}
