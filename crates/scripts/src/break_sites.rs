//! Loads the scripts that may hold a line that a caller names.

use std::sync::Arc;

use futures::future::join_all;
use tabscope_cdp::debugger::ScriptParsed;
use tabscope_debugger::{BreakSite, Debugger, LoadedScript};
use tabscope_source::{FileLine, LineError, Location, is_library};
use tokio::time::timeout;

use crate::scripts::{Sources, TIMEOUT};

impl Sources<'_> {
    /// The sites for a line in these scripts. Empty if none of them holds the file. Needs the debugger on.
    pub async fn break_sites(
        self,
        debugger: &Debugger,
        scripts: &[Arc<ScriptParsed>],
        wanted: &FileLine,
    ) -> Result<Vec<BreakSite>, LineError> {
        let may_hold =
            |it: &&Arc<ScriptParsed>| !is_library(&it.url) || is_library(&wanted.file) || wanted.names(&it.url);
        let load = async |parsed: &Arc<ScriptParsed>| {
            let script = timeout(TIMEOUT * 2, self.load(debugger, parsed)).await.ok()?;
            Some(LoadedScript { parsed: parsed.clone(), script })
        };
        let loading: Vec<_> = scripts.iter().filter(may_hold).map(load).collect();
        let loaded: Vec<_> = join_all(loading).await.into_iter().flatten().collect();
        debugger.break_sites(&loaded, wanted).await
    }

    pub(crate) fn location_of(self, site: &BreakSite) -> Location {
        tabscope_source::locate(&site.frame(), Some(&site.loaded.script), &self.origin())
    }
}
