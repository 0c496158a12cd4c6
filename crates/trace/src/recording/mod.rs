//! What analysis needs of a trace, gathered in one pass over events that may come in any order.

pub(crate) mod activity;
mod collector;
pub(crate) mod frames;
mod legacy;
pub(crate) mod network;
pub(crate) mod page;
pub(crate) mod renders;
pub(crate) mod samples;
pub(crate) mod scripts;
mod source_maps;
pub(crate) mod tables;

use std::sync::Arc;

use crate::event::Micros;
use crate::metadata::Metadata;
use crate::processes::PageProcesses;
use crate::{ComponentSite, args};
pub use source_maps::MapRequest;

/// A trace that has been read and can be analysed.
#[derive(Default)]
pub struct Recording {
    /// Read from a JSON file; for a fresh recording, the caller fills it in.
    pub metadata: Metadata,
    pub(crate) texts: tables::Texts,
    pub(crate) bounds: Option<(Micros, Micros)>,
    pub(crate) page: page::Page,
    pub(crate) processes: PageProcesses,
    pub(crate) activity: activity::Activity,
    pub(crate) network: network::Network,
    pub(crate) frames: frames::Frames,
    pub(crate) renders: renders::Renders,
    /// Shared with the report, which answers questions about them.
    pub(crate) samples: Arc<samples::Samples>,
    pub(crate) scripts: scripts::Scripts,
}

impl Recording {
    pub fn with_metadata(mut self, mut metadata: Metadata) -> Self {
        let components = std::mem::take(&mut metadata.components);
        self.metadata = metadata;
        self.add_components(components);
        self
    }

    /// Keeps the places of the counted components, for analysis and for the saved file.
    pub fn add_components(&mut self, components: Vec<ComponentSite>) {
        for ComponentSite { id, function, url, line, column, .. } in components.iter().cloned() {
            let frame = args::CallFrame {
                function_name: function,
                url,
                line_number: Some(line),
                column_number: Some(column),
                ..Default::default()
            };
            self.renders.sites.insert(id, self.texts.site(&frame, 0));
        }
        self.renders.name_states(&components, &mut self.texts);
        self.metadata.components = components;
    }
}
