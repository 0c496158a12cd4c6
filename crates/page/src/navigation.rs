//! Going somewhere, and leaving for good.

use std::time::Duration;

use futures::FutureExt;
use tabscope_cdp::page::NavigationStart;
use tabscope_cdp::{page, runtime, target};
use tabscope_chrome::{Capability, OnDrop, is_ordinary};
use tabscope_injected as js;
use tabscope_model::{ActionKind, Event, Reveal, Untrusted};
use tokio::time::{Instant, timeout, timeout_at};

use crate::action::Observed;
use crate::state::State;
use crate::{
    DialogAnswer, Error, NavigationError, Page, PageEvent, Result, Waits, action, dialog, journal, loading, logs, world,
};

const HYDRATION_TIMEOUT: Duration = Duration::from_secs(2);
/// A page that is silent for this long is taken to be stuck in a script.
const HANG: Duration = Duration::from_secs(2);

pub enum Destination {
    Url(String),
    Back,
    Forward,
    Reload { ignore_cache: bool },
}

pub struct Navigation {
    pub to: Destination,
    /// Leave even if the page asks to stay.
    pub leave_anyway: bool,
    /// Runs in each new document of this navigation, before the page's own scripts.
    pub init_script: Option<String>,
    pub timeout: Option<Duration>,
}

impl From<Destination> for Navigation {
    fn from(to: Destination) -> Self {
        Self { to, leave_anyway: false, init_script: None, timeout: None }
    }
}

pub enum Arrival {
    /// `loaded` is false if the load event is still to come; `status` is absent without an HTTP response.
    Page { url: Untrusted, status: Option<u16>, loaded: bool },
    /// The address gave a file, so the page stays where it was.
    Download,
}

enum Command {
    Navigate(page::Navigate),
    Reload(page::Reload),
    History(page::NavigateToHistoryEntry),
}

/// Navigates, and waits for the page to load and for what it then starts.
pub async fn navigate(page: &Page, navigation: Navigation) -> Result<Arrival> {
    let session = page.session()?;
    let command = command_for(page, &navigation.to).await?;
    if navigation.init_script.is_some() {
        page.chrome().policy().check_scripts("initScript")?;
    }
    action::outlast_excused(page).await;
    make_responsive(page).await?;
    let leave = if navigation.leave_anyway { DialogAnswer::Accept(None) } else { DialogAnswer::Dismiss };
    let _answers = dialog::answer_all(page, Some(leave), None);
    let waits = Waits::default();
    page.emit(PageEvent::WillNavigate(&waits));
    waits.finish().await?;
    let mut script = None;
    if let Some(source) = &navigation.init_script {
        let add = page::AddScriptToEvaluateOnNewDocument { source: source.clone(), ..Default::default() };
        script = Some(page::RemoveScriptToEvaluateOnNewDocument { identifier: session.call(add).await?.identifier });
    }
    let _clean_up = OnDrop(|| {
        if let Some(remove) = script.take() {
            session.call(remove).ignore();
        }
    });

    let running = action::begin(page, ActionKind::Navigation, "an earlier navigation".into());
    page.update(|state| state.load.was_by_caller = true);
    journal::add(page, Event::Input);
    let time_limit = navigation.timeout.unwrap_or(loading::time_limit(page));
    let deadline = Instant::now() + time_limit;
    // Left pending by a time-out or a cancelled call, a navigation would stall every later call on the page.
    let stop = OnDrop(|| {
        if page.update(|state| state.load.requested.take()).is_some() {
            session.call(page::StopLoading {}).ignore();
        }
    });
    let outcome = timeout_at(deadline, commit(page, command)).await;
    if outcome.is_ok() {
        stop.cancel();
    } else {
        drop(stop);
    }
    if matches!(outcome, Ok(Err(Error::Stayed))) {
        // Until the page has taken the answer, another attempt to leave would count as this one.
        page.responds(page.stretch(HANG)).await;
    }
    if outcome.or(Err(Error::Navigation(NavigationError::TimedOut(time_limit))))?? {
        page.update(|state| state.activity.expects_download = true);
        action::settle(&running, true, &mut Observed::default()).await;
        return Ok(Arrival::Download);
    }
    loading::finish(page, deadline, navigation.timeout.is_some()).await;
    if !page.state.lock().load.is_busy() {
        await_hydration(page).await;
        action::settle(&running, true, &mut Observed::default()).await;
    }
    let state = page.state.lock();
    let request = state.load.request.and_then(|id| state.record.network().get(id));
    let status = request.as_ref().and_then(|request| request.status());
    if state.load.is_error_page && status.is_none_or(|status| status < 400) {
        let failure = request.and_then(|request| request.failure.clone());
        return Err(Error::Navigation(NavigationError::Failed(failure.map(|it| it.error))));
    }
    Ok(Arrival::Page { url: (&state.info.url).into(), status, loaded: !state.load.is_busy() })
}

/// Returns when the new document has committed, or with `true` when the address turns out to be a download.
async fn commit(page: &Page, command: Command) -> Result<bool> {
    let (starts, arrivals, stays) = page.update(|state| (state.load.starts, state.load.arrivals, state.dialogs.stays));

    let (session, release) = (page.session()?, page.chrome().release());
    if !release.has(Capability::NavigationStarts) {
        let url = if let Command::Navigate(command) = &command { command.url.clone() } else { page.address() };
        page.update(|state| state.load.start(url));
    }
    let entry_id = if let Command::History(command) = &command { Some(command.entry_id) } else { None };
    let started = match command {
        Command::Navigate(command) => session.call(command).await?,
        Command::Reload(command) => session.call(command).await.map(|_| NavigationStart::default())?,
        Command::History(command) => session.call(command).await.map(|_| NavigationStart::default())?,
    };
    let is_abort = started.error_text.as_deref() == Some("net::ERR_ABORTED");
    let may_be_download = is_abort && !release.has(Capability::DownloadAnswers);
    if started.is_download || may_be_download && page.holds_within(HANG, |state| state.activity.expects_download).await
    {
        return Ok(true);
    }
    let is_decided = |state: &State| state.load.arrivals > arrivals || state.dialogs.stays > stays;
    let has_stopped = |state: &State| state.load.starts > starts && state.load.requested.is_none();
    if started.error_text.is_none() {
        // A stop may be that of the earlier document, from a renderer that lags behind.
        let may_stop = started.loader_id.is_none();
        page.until(|state| (is_decided(state) || may_stop && has_stopped(state)).then_some(())).await;
    }
    // An error page commits a moment after the error, and a page from the back/forward cache after loading stops.
    let has_ended = page.holds_within(HANG, |state| is_decided(state) || is_abort && has_stopped(state)).await;
    // A restored page tells of its arrival only once its scripts have run. The browser's history has moved by then.
    if !has_ended && entry_id.is_some() && current_entry(page).await == entry_id {
        page.until(|state| is_decided(state).then_some(())).await;
    }
    let state = page.state.lock();
    match started.error_text.as_deref() {
        _ if state.dialogs.stays > stays => Err(Error::Stayed),
        // An error status with an empty body is still the server's answer.
        None | Some("net::ERR_HTTP_RESPONSE_CODE_FAILURE") if state.load.arrivals > arrivals => Ok(false),
        error => {
            // A redirect may have led to an address that a guard rules out.
            if state.load.arrivals > arrivals
                && let Ok(reached) = url::Url::parse(&state.info.url)
            {
                page.chrome().policy().check_request(&reached)?;
            }
            Err(Error::Navigation(NavigationError::Failed(Some(error.unwrap_or("net::ERR_ABORTED").into()))))
        }
    }
}

async fn current_entry(page: &Page) -> Option<i64> {
    let history = page.session().ok()?.call(page::GetNavigationHistory {}).await.ok()?;
    Some(history.entries.get(history.current_index)?.id)
}

async fn command_for(page: &Page, to: &Destination) -> Result<Command> {
    let policy = page.chrome().policy();
    let (step, lack) = match to {
        Destination::Url(url) => {
            let url = policy.check_navigation(url)?;
            if page.status().is_private && !is_ordinary(&url) {
                return Err(Error::Navigation(NavigationError::NotAWebPage));
            }
            return Ok(Command::Navigate(page::Navigate { url: url.into(), frame_id: None }));
        }
        Destination::Reload { ignore_cache } => {
            return Ok(Command::Reload(page::Reload { ignore_cache: *ignore_cache }));
        }
        Destination::Back => (-1, NavigationError::NoEarlierEntry),
        Destination::Forward => (1, NavigationError::NoLaterEntry),
    };
    let history = page.session()?.call(page::GetNavigationHistory {}).await?;
    let entry = history.current_index.checked_add_signed(step).and_then(|index| history.entries.get(index));
    let entry = entry.ok_or(Error::Navigation(lack))?;
    policy.check_navigation(&entry.url)?;
    Ok(Command::History(page::NavigateToHistoryEntry { entry_id: entry.id }))
}

/// Clears what would keep the page from leaving: a dialog, an earlier navigation, a script that never ends.
async fn make_responsive(page: &Page) -> Result<()> {
    let session = page.session()?;
    dialog::dismiss(page).await?;
    if page.pending_navigation().is_some() {
        session.call(page::StopLoading {}).await?;
    }
    // A new tab has no script to be stuck in. It is slow to start, and would not report a commit until it has.
    let time_limit = if page.status().is_untouched { loading::time_limit(page) } else { page.stretch(HANG) };
    if !page.has_crashed() && !page.responds(time_limit).await {
        session.call(runtime::TerminateExecution {}).ignore();
    }
    Ok(())
}

/// A development build of Next.js takes over its page well after the load, and only then finds a mismatch.
async fn await_hydration(page: &Page) {
    let hydrates = |url: &str| url.contains("/_next/") && (url.contains("hmr") || url.contains("react-dom"));
    if logs::requests(page, false).entries.iter().any(|request| hydrates(&request.url().reveal()))
        && !action::is_measured(page)
        && let Ok(frame) = page.main_frame()
    {
        let idle = loading::unless_leaving(page, world::call::<()>(page, &frame, js::when_idle()));
        let _ = timeout(page.stretch(HYDRATION_TIMEOUT), idle).await;
    }
}

pub async fn bring_to_front(page: &Page) -> Result<()> {
    page.chrome().session().call(target::ActivateTarget { target_id: page.target_id.clone() }).await?;
    Ok(())
}

/// Closes the tab, unless it asks to stay and `leave_anyway` is false.
pub async fn close(page: &Page, leave_anyway: bool) -> Result<()> {
    if !leave_anyway && !page.has_crashed() {
        page.attach().await?;
        dialog::dismiss(page).await?;
        let _answers = dialog::answer_all(page, Some(DialogAnswer::Dismiss), Some(DialogAnswer::Dismiss));
        let (session, stays) = (page.session()?, page.state.lock().dialogs.stays);
        let is_decided = |state: &State| state.ended.is_some() || state.dialogs.stays > stays;
        // Only this command runs `beforeunload`, and Chrome drops it while an earlier one is being answered.
        // A page that is stuck never gets to answer it.
        for _ in 0..3 {
            let ping = session.ping();
            session.call(page::Close {}).ignore();
            if page.holds_within(page.stretch(HANG), is_decided).await || ping.now_or_never().is_none() {
                break;
            }
        }
        if page.state.lock().dialogs.stays > stays {
            return Err(Error::Stayed);
        }
    }
    if !page.has_ended() {
        page.chrome().close_target(&page.target_id);
    }
    page.ended().await;
    Ok(())
}
