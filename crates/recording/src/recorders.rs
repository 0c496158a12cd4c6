//! The recorders of `js/calls/` in a page's documents and workers: puts them in, and gives them their orders.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tabscope_cdp::page::{AddScriptToEvaluateOnNewDocument, RemoveScriptToEvaluateOnNewDocument};
use tabscope_cdp::runtime::{AddBinding, Evaluate, Evaluated};
use tabscope_cdp::{Pending, Session};
use tabscope_injected as js;
use tabscope_page::{Page, workers, world};
use tabscope_source::RECORDER;
use tokio::time::timeout;

use crate::state::state;

pub(crate) const BINDING: &str = "tabscopeCalls";
/// A document or a worker that is busy for longer is not waited for.
const COLLECT_TIMEOUT: Duration = Duration::from_secs(2);
const WORKER_TIMEOUT: Duration = Duration::from_millis(300);

/// A constant of the global scope is no property of the window, so the app cannot come across it.
fn installer() -> String {
    js::named(&format!("const {RECORDER} = {};", js::calls::install_recorder(BINDING).expression()), "calls")
}

fn add_binding(session: &Session) {
    session.call(AddBinding { name: BINDING.into(), execution_context_name: None }).ignore();
}

/// For each new document of the session. The commands are sent at once, whether or not this is awaited.
pub(crate) fn install(page: &Arc<Page>, session: &Session) -> impl Future<Output = ()> + use<> {
    add_binding(session);
    let run_immediately = std::mem::take(&mut state(page).lock().has_early_document);
    let added =
        session.call(AddScriptToEvaluateOnNewDocument { source: installer(), world_name: None, run_immediately });
    let (state, session) = (state(page), session.clone());
    state.lock().installed.push((session.clone(), None));
    async move {
        let identifier = added.await.ok().map(|it| it.identifier);
        state
            .lock()
            .installed
            .iter_mut()
            .filter(|(of, _)| *of == session)
            .for_each(|(_, id)| id.clone_from(&identifier));
    }
}

/// The worker must not have run yet.
pub(crate) fn install_in_worker(session: &Session) {
    add_binding(session);
    session.call(Evaluate { silent: true, ..Evaluate::new(installer()) }).ignore();
}

pub(crate) fn uninstall(page: &Page) {
    for (session, identifier) in std::mem::take(&mut state(page).lock().installed) {
        identifier
            .into_iter()
            .for_each(|identifier| session.call(RemoveScriptToEvaluateOnNewDocument { identifier }).ignore());
    }
}

/// Gives the answers of the documents, and those of the workers.
fn order(page: &Page, call: &js::Call) -> [Vec<Pending<Evaluated>>; 2] {
    let command = |context_id| Evaluate { context_id, silent: true, ..Evaluate::new(call.expression()) };
    let frames = page
        .frames()
        .into_iter()
        .filter_map(|frame| Some(frame.session.call(command(Some(world::own_context(page, &frame)?)))));
    [frames.collect(), workers::dedicated(page).iter().map(|worker| worker.call(command(None))).collect()]
}

pub(crate) fn begin_phase(page: &Page, action: u32, is_idle: bool) {
    order(page, &js::calls::begin_phase(BINDING, action, is_idle)).into_iter().flatten().for_each(Pending::ignore);
}

/// Lets the recorders note as much again as they may in one phase.
pub(crate) fn renew(page: &Page) {
    let action = state(page).lock().action;
    begin_phase(page, action, true);
}

/// Has the recorders send their notes. Gives whether all of them have.
pub async fn collect(page: &Page) -> bool {
    if page.dialog().is_some() || page.has_crashed() {
        return false;
    }
    let [frames, workers] = order(page, &js::calls::send_notes(BINDING));
    let (frames, workers) = (
        timeout(page.stretch(COLLECT_TIMEOUT), join_all(frames)),
        timeout(page.stretch(WORKER_TIMEOUT), join_all(workers)),
    );
    let (frames, workers) = tokio::join!(frames, workers);
    frames.is_ok() && workers.is_ok()
}
