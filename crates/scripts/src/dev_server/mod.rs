//! What a development server tells its page through a socket: hot updates, and build errors.

mod news;

use std::sync::Arc;

use news::{News, error_in_answer, modules_in, news_of};
use parking_lot::Mutex;
use tabscope_cdp::Event;
use tabscope_cdp::network::{GetResponseBody, WebSocketFrameReceived};
use tabscope_model::{Fact, Request, Reveal, Untrusted};
use tabscope_page::{Page, journal, logs};

use crate::hot_update::{self, Stage};

const MAX_FILES: usize = 10;

#[derive(Default)]
struct Builds {
    has_rebuilt: bool,
    /// The name that webpack or Rspack gave to its latest build.
    hash: Option<String>,
}

/// Whether a development server has told of a change to the sources.
pub(crate) fn has_rebuilt(page: &Page) -> bool {
    page.slot::<Mutex<Builds>>().lock().has_rebuilt
}

pub(crate) fn on_socket_frame(page: &Page, event: Event) -> Option<()> {
    let frame = event.parse::<WebSocketFrameReceived>()?;
    let news = news_of(&frame.response.payload_data)?;
    // Only its messages tell webpack's socket from an app's own, and one that was open before we came.
    let is_proof = matches!(news, News::Hashed(_)) || matches!(&news, News::Updated(files) if !files.is_empty());
    let socket = logs::request_by_protocol_id(page, &frame.request_id);
    if is_proof || socket.is_some_and(|it| it.is_for_dev_server()) {
        hot_update::note_dev_server(page);
    }
    on_build_news(page, news)
}

/// webpack names the modules of a hot update only in the script that brings them, and Vite tells of a broken server
/// module only in its answer.
pub(crate) fn read_if_from_dev_server(page: &Arc<Page>, request: &Request) -> Option<()> {
    let news_in: fn(&str) -> Option<News> = if request.url().reveal().ends_with(".hot-update.js") {
        |body| Some(News::Updated(modules_in(body)))
    } else if request.kind == "document" && request.response.as_ref()?.status == 500 {
        error_in_answer
    } else {
        return None;
    };
    let body =
        logs::session_of(page, &request.session).call(GetResponseBody { request_id: request.protocol_id.clone() });
    let page = page.clone();
    tokio::spawn(async move { on_build_news(&page, news_in(&body.await.ok()?.body)?) });
    None
}

fn on_build_news(page: &Page, news: News) -> Option<()> {
    let stage = match &news {
        News::Hashed(hash) => {
            // Rsbuild does not announce a build, so a new hash is the first sign of it.
            let earlier = page.slot::<Mutex<Builds>>().lock().hash.replace(hash.clone());
            if earlier.is_none_or(|earlier| earlier == *hash) {
                return None;
            }
            Stage::Building
        }
        News::Building => Stage::Building,
        News::Updated(_) => Stage::Delivering,
        News::Connected | News::Built | News::Broken { .. } => Stage::Idle,
    };
    hot_update::on_dev_server(page, stage);
    let fact = match news {
        News::Connected | News::Hashed(_) | News::Building => return None,
        News::Built => None,
        News::Updated(files) if files.is_empty() => return None,
        News::Updated(files) => Some(Fact::HotUpdate(Untrusted::join(files.iter().take(MAX_FILES), ", "))),
        News::Broken { message, place } => {
            let place = place.map(|place| format!(" at {}", crate::paths::of_file(page, &place))).unwrap_or_default();
            Some(Fact::BuildError([Untrusted::from(message).clip(300), place.into()].into_iter().collect()))
        }
    };
    let error = if let Some(Fact::BuildError(error)) = &fact { Some(error.clone()) } else { None };
    page.slot::<Mutex<Builds>>().lock().has_rebuilt |= fact.is_some();
    let is_told = logs::set_build_error(page, error.clone()).is_some_and(|earlier| Some(earlier) == error);
    if !is_told {
        journal::add_fact(page, fact?);
    }
    None
}
