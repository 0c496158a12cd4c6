//! Records which parts of a document's scripts and style sheets are used.

use std::collections::HashMap;
use std::sync::Arc;

use futures::StreamExt;
use parking_lot::Mutex;
use tabscope_cdp::css::{self, StyleSheetAdded, StyleSheetHeader};
use tabscope_cdp::debugger::ScriptParsed;
use tabscope_cdp::runtime::ExecutionContextsCleared;
use tabscope_cdp::{Session, dom};
use tabscope_chrome::Subscription;
use tabscope_debugger::{Debugger, Lease};
use tabscope_model::Untrusted;
use tabscope_page::{Page, Result};
use tabscope_scripts::debuggers;

use crate::counters::Counters;

const MAX_SHEETS: usize = 2000;
const TEXTS_AT_ONCE: usize = 8;

/// Start it before the document loads: V8 covers the branches only of functions that it compiles later. Dropping it
/// ends the recording.
pub struct CoverageRecorder {
    session: Session,
    counters: Counters,
    sheets: Arc<Mutex<Vec<StyleSheetHeader>>>,
    _listener: Subscription,
    debugger: Debugger,
    /// It lists the scripts, and keeps V8 from taking them out of its cache.
    _enabled: Lease,
}

pub struct Coverage {
    pub files: Vec<CoveredFile>,
    /// Reading an element's styles ends the recording of CSS.
    pub has_styles: bool,
}

pub struct CoveredFile {
    pub url: Untrusted,
    pub map_url: Untrusted,
    pub is_style: bool,
    pub text: Untrusted,
    /// Starts and ends in UTF-16 units, and whether each was used. They may nest.
    pub ranges: Vec<(u32, u32, bool)>,
}

impl CoverageRecorder {
    pub async fn start(page: &Arc<Page>) -> Result<Self> {
        let (session, sheets) = (page.session()?, Arc::<Mutex<Vec<StyleSheetHeader>>>::default());
        let (own, announced) = (session.clone(), sheets.clone());
        let _listener = page.listen(move |session, event| {
            if *session == own && event.is::<ExecutionContextsCleared>() {
                announced.lock().clear();
            } else if *session == own
                && let Some(StyleSheetAdded { header }) = event.parse()
            {
                let mut sheets = announced.lock();
                if sheets.len() < MAX_SHEETS {
                    sheets.push(header);
                }
            }
        });
        let debugger = debuggers::of(page, &session);
        let _enabled = debugger.enable().await;
        let recorder =
            Self { counters: Counters::start(page, false).await?, session, sheets, _listener, debugger, _enabled };
        let session = &recorder.session;
        session.call(dom::GetDocument { depth: 0 }).await?;
        session.call(css::Enable {}).await?;
        session.call(css::StartRuleUsageTracking {}).await?;
        Ok(recorder)
    }

    pub async fn finish(self, page: &Page) -> Result<Coverage> {
        let mut files = self.scripts().await?;
        let styles = self.styles(page).await;
        let has_styles = styles.is_some();
        files.extend(styles.into_iter().flatten());
        Ok(Coverage { files, has_styles })
    }

    async fn scripts(&self) -> Result<Vec<CoveredFile>> {
        let covered = self.counters.take().await?;
        let covered: HashMap<_, _> = covered.into_iter().map(|script| (script.script_id, script.functions)).collect();
        let read = async |script: Arc<ScriptParsed>| {
            let text = self.debugger.text_of(&script).await?;
            let ranges = covered.get(&script.script_id).into_iter().flatten().flat_map(|function| &function.ranges);
            Some(CoveredFile {
                url: (&script.url).into(),
                map_url: (&script.source_map_url).into(),
                is_style: false,
                text: text.into(),
                ranges: ranges.map(|range| (range.start_offset, range.end_offset, range.count > 0)).collect(),
            })
        };
        let mut scripts = self.debugger.scripts();
        // What an evaluated script holds was counted with the script that evaluates it.
        scripts.retain(|script| ["http", "file:"].iter().any(|scheme| script.url.starts_with(scheme)));
        Ok(all(scripts.into_iter().map(read).collect()).await)
    }

    async fn styles(&self, page: &Page) -> Option<Vec<CoveredFile>> {
        let mut used: HashMap<_, Vec<_>> = HashMap::new();
        // Unlike the command that stops the recording, this fails if it is no longer on.
        for rule in self.session.call(css::TakeCoverageDelta {}).await.ok()?.coverage {
            used.entry(rule.style_sheet_id).or_default().push((
                rule.start_offset as u32,
                rule.end_offset as u32,
                rule.used,
            ));
        }
        let read = async |sheet: StyleSheetHeader| {
            let text = self.session.call(css::GetStyleSheetText { style_sheet_id: sheet.style_sheet_id.clone() });
            Some(CoveredFile {
                url: if sheet.source_url.is_empty() { page.url() } else { sheet.source_url.into() },
                map_url: sheet.source_map_url.into(),
                is_style: true,
                text: text.await.ok()?.text.into(),
                ranges: used.get(&sheet.style_sheet_id).cloned().unwrap_or_default(),
            })
        };
        let sheets = std::mem::take(&mut *self.sheets.lock());
        Some(all(sheets.into_iter().map(read).collect()).await)
    }
}

async fn all(reads: Vec<impl Future<Output = Option<CoveredFile>>>) -> Vec<CoveredFile> {
    futures::stream::iter(reads).buffered(TEXTS_AT_ONCE).collect::<Vec<_>>().await.into_iter().flatten().collect()
}

impl Drop for CoverageRecorder {
    fn drop(&mut self) {
        self.session.call(css::StopRuleUsageTracking {}).ignore();
        self.session.call(css::Disable {}).ignore();
        self.session.call(dom::Disable {}).ignore();
    }
}
