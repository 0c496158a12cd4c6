//! The scripts that V8 compiled. Their text is summed up as it passes, and not kept.

use std::collections::BTreeMap;

use super::legacy;
use super::legacy::Legacy;
use super::tables::{Handler, Texts};
use crate::args;
use crate::args::data;
use crate::coverage::line_lengths;
use crate::event::{Event, Micros, Thread};

const MAP_COMMENT: &str = "//# sourceMappingURL=";

#[derive(Default)]
pub struct Scripts(pub BTreeMap<(Thread, u64), Script>);

#[derive(Default)]
pub struct Script {
    pub ts: Micros,
    pub url: String,
    pub map_url: String,
    /// In UTF-16 units, as source maps count. Empty if the trace lacks the text.
    pub line_lengths: Vec<u32>,
    pub legacy: Legacy,
    /// The pieces so far of a text that V8 split over several events.
    pieces: String,
}

pub fn handler(name: &str) -> Option<Handler<Scripts>> {
    matches!(name, "ScriptCatchup" | "LargeScriptCatchup").then_some(add)
}

fn add(scripts: &mut Scripts, _: &mut Texts, event: &Event<'_>) -> Option<()> {
    let found: args::Script = data(event)?;
    let script = scripts.0.entry((event.thread, found.script_id)).or_default();
    let Some(text) = found.source_text else {
        (script.ts, script.url) = (event.ts, found.url);
        if !found.source_map_url.is_empty() {
            script.map_url = found.source_map_url;
        }
        return Some(());
    };
    script.pieces.push_str(&text);
    if found.split_index.saturating_add(1) >= found.split_count {
        let text = std::mem::take(&mut script.pieces);
        script.line_lengths = line_lengths(&text);
        script.legacy = legacy::scan(&text);
        // V8 leaves a long inline map's URL out of its own event.
        if script.map_url.is_empty()
            && let Some((_, url)) = text.trim_end().rsplit('\n').next()?.rsplit_once(MAP_COMMENT)
            && url.starts_with("data:")
        {
            script.map_url = url.into();
        }
    }
    Some(())
}
