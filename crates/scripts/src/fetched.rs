//! Scripts as the network log has them. Switching the debugger on to read one would make the browser announce every
//! script of the page, each with its inline map.

use std::sync::Arc;

use tabscope_cdp::Session;
use tabscope_model::{Request, Reveal, Untrusted};
use tabscope_page::logs;
use tabscope_source::{Position, Script, map_reference};
use url::Url;

use crate::dev_server;
use crate::scripts::Sources;

impl Sources<'_> {
    /// The finished requests for scripts of the present document.
    pub(crate) fn script_requests(self) -> Vec<Arc<Request>> {
        let mut requests = logs::requests(self.page, false).entries;
        requests.retain(|it| it.kind == "script" && it.ended.is_some() && matches!(it.status(), Some(200 | 304)));
        requests
    }

    /// The script at `url`, unless that URL may have stood for other code too. `may_be_old` if the caller may mean
    /// that of an earlier document.
    pub(crate) async fn fetched(self, url: &str, may_be_old: bool) -> Option<Arc<Script>> {
        let mut namesakes = self.script_requests();
        namesakes.retain(|request| request.url() == url);
        let request = namesakes.pop()?;
        let is_same = |other: &Arc<Request>| {
            other.id == request.id
                || other.url() != url
                || version(other).is_some_and(|it| Some(it) == version(&request))
        };
        let rivals = logs::requests(self.page, may_be_old || dev_server::has_rebuilt(self.page)).entries;
        if !rivals.iter().all(is_same) {
            return None;
        }
        let load = async || {
            let session = logs::session_of(self.page, &request.session);
            let text = self.text_of(&session, &request).await.filter(|text| !text.is_empty()).ok_or(())?;
            let headers = request.response.as_ref().map(|response| &response.headers);
            let in_header = headers.and_then(|it| it.get("sourcemap").or_else(|| it.get("x-sourcemap")));
            let reference =
                in_header.map(|it| it.reveal().into_owned()).or_else(|| map_reference(&text).map(String::from));
            let map = self.source_map(&session, url, &reference.unwrap_or_default()).await;
            Ok::<_, ()>(Arc::new(Script::new(Position::START, &text, map)))
        };
        self.cell((request.protocol_id.clone(), url.into())).get_or_try_init(load).await.ok().cloned()
    }

    async fn text_of(self, session: &Session, request: &Request) -> Option<String> {
        if let Some(text) = self.replacement_of(request) {
            return Some(text);
        }
        // The log has no body for a script that the server only confirmed.
        if request.status() == Some(304) {
            let url = Url::parse(&request.url().reveal()).ok()?;
            return String::from_utf8(self.fetch_version(session, &url, &version(request)?).await?).ok();
        }
        Some(logs::response_body(self.page, request).await.ok()?.text()?.reveal().into_owned())
    }
}

/// What tells the versions of a response apart. An answer of 304 may leave that to its request.
fn version(request: &Request) -> Option<Untrusted> {
    let response = request.response.as_ref()?;
    let confirmed = if response.status == 304 { request.headers.get("if-none-match") } else { None };
    Some(response.headers.get("etag").or(confirmed)?.reveal().into())
}
