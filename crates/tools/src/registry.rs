//! Which tools and flags there are, and which of them a caller may use. The families fill it in.

use std::sync::{Arc, LazyLock};

use tabscope_chrome::Settings;
use tabscope_reply::{clip, quoted};
use tabscope_workspace::Host;

use crate::failure::{Failure, Result};
use crate::options::browser::{SECRETS, STORAGE_STATE};
use crate::options::switches::PAGE_ID_ROUTING;
use crate::options::{self, Flag};
use crate::sign_in::secrets::SecretsFile;
use crate::sign_in::state_file;
use crate::tool::Tool;
use crate::{Options, ToolInfo, files};

/// `C` is the context that the tools run in.
pub struct Registry<C> {
    pub tools: LazyLock<Vec<Tool<C>>>,
    pub family_flags: Vec<&'static Flag>,
    /// Those of the families that shape the browser.
    pub family_browser_flags: &'static [&'static Flag],
    pub adjust_settings: fn(&Options, &mut Settings) -> Result<(), String>,
}

impl<C: 'static> Registry<C> {
    /// Every tool, whatever the switches. Modes may use a name again.
    pub fn catalogue(&self) -> Vec<ToolInfo> {
        self.tools.iter().map(|tool| tool.info(None)).collect()
    }

    pub fn flags(&self) -> Vec<&'static Flag> {
        let single = [&PAGE_ID_ROUTING, &files::ROOT, &files::UNRESTRICTED, &SECRETS];
        let common = [options::browser::FLAGS, options::switches::FLAGS, &single, options::replies::FLAGS];
        common.into_iter().chain([&self.family_flags[..]]).flatten().copied().collect()
    }

    pub fn browser_flags(&self) -> impl Iterator<Item = &'static Flag> {
        options::browser::FLAGS.iter().chain(self.family_browser_flags).copied()
    }

    /// Starts nothing. This is also the last check of the options.
    pub fn host(&self, options: &Options) -> Result<Arc<Host>, String> {
        SecretsFile::read(options)?;
        let mut settings = options::browser::settings(options)?;
        (self.adjust_settings)(options, &mut settings)?;
        let saved_state = options.text(&STORAGE_STATE).map(|path| state_file::reader(path.into())).transpose()?;
        Ok(Host::new(settings, saved_state))
    }

    /// The switch, if one is on, that replaces the usual tools by a few of its own.
    pub fn mode(&self, options: &Options) -> Option<&'static str> {
        self.tools.iter().filter_map(|tool| tool.mode).find(|mode| options.on(mode)).map(|mode| mode.name)
    }

    pub fn offered(&'static self, options: &Options) -> impl Iterator<Item = &'static Tool<C>> {
        let mode = self.mode(options);
        self.tools
            .iter()
            .filter(move |tool| tool.mode.map(|it| it.name) == mode && tool.switches().all(|switch| options.on(switch)))
    }

    /// `all_categories` lets through what is merely off by default.
    pub fn find(&'static self, name: &str, options: &Options, all_categories: bool) -> Result<&'static Tool<C>> {
        let mode = self.mode(options);
        let in_mode = |tool: &&Tool<C>| tool.mode.map(|it| it.name) == mode;
        let named = || self.tools.iter().filter(|tool| tool.name == name);
        let Some(tool) = named().find(in_mode).or_else(|| named().next()) else {
            let guess = crate::nearest(name, self.offered(options).map(|tool| tool.name))
                .map(|it| format!("Did you mean {it}?"));
            return Err(Failure::new(format!("There is no tool {}.", quoted(&clip(name, 60))))
                .next(guess.unwrap_or("List the tools.".into())));
        };
        // What shapes the browser cannot be had without its switch.
        let is_waived = |switch: &Flag| {
            all_categories
                && tool.mode.is_none()
                && !options.given().contains_key(switch.name)
                && self.browser_flags().all(|it| it.name != switch.name)
        };
        let way_in = match (tool.switches().find(|switch| !options.on(switch) && !is_waived(switch)), mode) {
            (Some(switch), _) => format!("with --{}", switch.name),
            (None, Some(mode)) if !in_mode(&tool) => format!("without --{mode}"),
            (None, _) => return Ok(tool),
        };
        Err(Failure::new(format!("The tool {name} is switched off."))
            .next(format!("Start the server {way_in} to use it.")))
    }
}
