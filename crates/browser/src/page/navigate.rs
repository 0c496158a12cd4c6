//! Going somewhere, and leaving for good.

use std::time::Duration;

use futures::FutureExt;
use tabscope_model::{ActionKind, Event, Untrusted};
use tokio::time::{Instant, timeout_at};

use super::{DialogAnswer, Observed, OnDrop, Page, State};
use crate::cdp::page::{self, NavigationStart};
use crate::cdp::{runtime, target};
use crate::{Error, Feature, Result};

const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(10);
/// A parsed page is usable; one slow image should not cost the whole time-out.
const LOAD_TIMEOUT: Duration = Duration::from_secs(3);
/// A page that is silent for this long is taken to be stuck in a script.
const HANG: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Committed,
    Parsed,
    #[default]
    Loaded,
}

/// Where the main frame is in loading.
#[derive(Default)]
pub(crate) struct Load {
    /// The URL of a navigation that has not committed yet. Until it does, the page answers no evaluation.
    pub requested: Option<String>,
    pub stage: Stage,
    pub is_error_page: bool,
    pub posting: super::posted::Posting,
    /// The caller has navigated the page at some time.
    pub was_by_caller: bool,
    /// When the document was requested, in seconds since 1970.
    pub start_wall_time: f64,
    starts: u64,
    /// Navigations that arrived, within the document too.
    pub arrivals: u64,
    /// The reqid of the document.
    pub request: Option<u32>,
}

impl Load {
    pub fn request(&mut self, url: String) {
        // Other schemes go to other programs or run in place, and may never report an end.
        let loads = |url: &String| ["http", "file:", "about:", "blob:", "data:"].iter().any(|it| url.starts_with(it));
        self.requested = Some(url).filter(loads).or(self.requested.take());
    }

    pub fn start(&mut self, url: String) {
        (self.requested, self.starts) = (Some(url), self.starts + 1);
    }

    pub fn commit(&mut self, stage: Stage, request: Option<u32>) {
        (self.requested, self.stage, self.request, self.arrivals) = (None, stage, request, self.arrivals + 1);
    }

    pub fn move_within_document(&mut self, url: &str) {
        // A page may call pushState while a real navigation is under way.
        if self.requested.take_if(|requested| requested == url).is_some() {
            self.arrivals += 1;
        }
    }

    pub fn is_busy(&self) -> bool {
        self.requested.is_some() || self.stage < Stage::Loaded
    }
}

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

impl Page {
    pub fn navigation_timeout(&self) -> Duration {
        self.stretch(NAVIGATION_TIMEOUT)
    }

    /// The URL of a navigation that has begun and not committed.
    pub fn pending_navigation(&self) -> Option<Untrusted> {
        self.state.lock().load.requested.as_ref().map(Untrusted::from)
    }

    /// Navigates, and waits for the page to load and for what it then starts.
    pub async fn navigate(&self, navigation: Navigation) -> Result<Arrival> {
        let session = self.session()?;
        let command = self.command_for(&navigation.to).await?;
        if navigation.init_script.is_some() {
            self.require_scripts_allowed("initScript")?;
        }
        self.outlast_excused().await;
        self.make_responsive().await?;
        let leave = if navigation.leave_anyway { DialogAnswer::Accept(None) } else { DialogAnswer::Dismiss };
        let _answers = self.answer_dialogs(Some(leave), None);
        self.accept_session_entries().await?;
        let mut script = None;
        if let Some(source) = &navigation.init_script {
            let add = page::AddScriptToEvaluateOnNewDocument { source: source.clone(), ..Default::default() };
            script =
                Some(page::RemoveScriptToEvaluateOnNewDocument { identifier: session.call(add).await?.identifier });
        }
        let _clean_up = OnDrop(|| {
            script.take().into_iter().for_each(|remove| session.call(remove).ignore());
        });

        let running = self.begin_action(ActionKind::Navigation, "an earlier navigation".into());
        self.update(|state| state.load.was_by_caller = true);
        self.journal(Event::Input);
        let time_limit = navigation.timeout.unwrap_or(self.navigation_timeout());
        let deadline = Instant::now() + time_limit;
        // Left pending by a time-out or a cancelled call, a navigation would stall every later call on the page.
        let stop = OnDrop(|| {
            if self.update(|state| state.load.requested.take()).is_some() {
                session.call(page::StopLoading {}).ignore();
            }
        });
        let outcome = timeout_at(deadline, self.commit(command)).await;
        if outcome.is_ok() {
            stop.cancel();
        } else {
            drop(stop);
        }
        if matches!(outcome, Ok(Err(Error::Stayed))) {
            // Until the page has taken the answer, another attempt to leave would count as this one.
            self.responds(self.stretch(HANG)).await;
        }
        let timed_out = || {
            Error::Navigation(format!("timed out after {} ms with no answer from the server", time_limit.as_millis()))
        };
        if outcome.map_err(|_| timed_out())?? {
            self.update(|state| state.activity.expects_download = true);
            running.settle(true, &mut Observed::default()).await;
            return Ok(Arrival::Download);
        }
        self.finish_loading(deadline, navigation.timeout.is_some()).await;
        if !self.state.lock().load.is_busy() {
            self.await_hydration().await;
            running.settle(true, &mut Observed::default()).await;
        }
        let state = self.state.lock();
        let request = state.load.request.and_then(|id| state.record.network().get(id));
        let status = request.as_ref().and_then(|request| request.status());
        if state.load.is_error_page && status.is_none_or(|status| status < 400) {
            let failure = request.and_then(|request| request.failure.clone());
            return Err(navigation_failure(&failure.map_or("the page failed to load".into(), |it| it.error)));
        }
        Ok(Arrival::Page { url: (&state.info.url).into(), status, loaded: !state.load.is_busy() })
    }

    /// Returns when the new document has committed, or with `true` when the address turns out to be a download.
    async fn commit(&self, command: Command) -> Result<bool> {
        let (starts, arrivals, stays) =
            self.update(|state| (state.load.starts, state.load.arrivals, state.dialogs.stays));

        let (session, release) = (self.session()?, self.browser.release());
        if !release.has(Feature::NavigationStarts) {
            let url = if let Command::Navigate(command) = &command { command.url.clone() } else { self.address() };
            self.update(|state| state.load.start(url));
        }
        let started = match command {
            Command::Navigate(command) => session.call(command).await?,
            Command::Reload(command) => session.call(command).await.map(|_| NavigationStart::default())?,
            Command::History(command) => session.call(command).await.map(|_| NavigationStart::default())?,
        };
        let is_abort = started.error_text.as_deref() == Some("net::ERR_ABORTED");
        let may_be_download = is_abort && !release.has(Feature::DownloadAnswers);
        if started.is_download
            || may_be_download && self.holds_within(HANG, |state| state.activity.expects_download).await
        {
            return Ok(true);
        }
        let is_decided = |state: &State| state.load.arrivals > arrivals || state.dialogs.stays > stays;
        let has_stopped = |state: &State| state.load.starts > starts && state.load.requested.is_none();
        if started.error_text.is_none() {
            // A stop may be that of the earlier document, from a renderer that lags behind.
            let may_stop = started.loader_id.is_none();
            self.until(|state| (is_decided(state) || may_stop && has_stopped(state)).then_some(())).await;
        }
        // An error page commits a moment after the error, and a page from the back/forward cache after loading stops.
        self.holds_within(HANG, |state| is_decided(state) || is_abort && has_stopped(state)).await;
        let state = self.state.lock();
        match started.error_text.as_deref() {
            _ if state.dialogs.stays > stays => Err(Error::Stayed),
            // An error status with an empty body is still the server's answer.
            None | Some("net::ERR_HTTP_RESPONSE_CODE_FAILURE") if state.load.arrivals > arrivals => Ok(false),
            error => {
                // A redirect may have led to an address that a guard rules out.
                let reached = url::Url::parse(&state.info.url).ok().filter(|_| state.load.arrivals > arrivals);
                reached.map(|url| self.browser.settings.policy.check_request(&url)).transpose()?;
                Err(navigation_failure(error.unwrap_or("net::ERR_ABORTED")))
            }
        }
    }

    /// Waits for the load event, following redirects by script, until `deadline` or a dialog.
    pub(super) async fn finish_loading(&self, deadline: Instant, to_the_end: bool) {
        let over = |state: &State| state.dialogs.open.is_some() || state.ended.is_some() || !state.load.is_busy();
        let parsed = |state: &State| state.load.requested.is_none() && state.load.stage >= Stage::Parsed;
        let left = || deadline.saturating_duration_since(Instant::now());
        self.holds_within(left(), |state| over(state) || parsed(state)).await;
        self.holds_within(if to_the_end { left() } else { left().min(self.stretch(LOAD_TIMEOUT)) }, over).await;
    }

    async fn command_for(&self, to: &Destination) -> Result<Command> {
        let policy = &self.browser.settings.policy;
        let (step, word) = match to {
            Destination::Url(url) => {
                let url = policy.check_navigation(url)?;
                if self.state.lock().is_private && !crate::policy::is_ordinary(&url) {
                    return Err(Error::Navigation("on a shared server, only web pages may be opened".into()));
                }
                return Ok(Command::Navigate(page::Navigate { url: url.into(), frame_id: None }));
            }
            Destination::Reload { ignore_cache } => {
                return Ok(Command::Reload(page::Reload { ignore_cache: *ignore_cache }));
            }
            Destination::Back => (-1, "earlier"),
            Destination::Forward => (1, "later"),
        };
        let history = self.session()?.call(page::GetNavigationHistory {}).await?;
        let entry = history.current_index.checked_add_signed(step).and_then(|index| history.entries.get(index));
        let entry = entry.ok_or_else(|| Error::Navigation(format!("its history has no {word} entry")))?;
        policy.check_navigation(&entry.url)?;
        Ok(Command::History(page::NavigateToHistoryEntry { entry_id: entry.id }))
    }

    /// Clears what would keep the page from leaving: a dialog, an earlier navigation, a script that never ends.
    async fn make_responsive(&self) -> Result<()> {
        let session = self.session()?;
        self.dismiss_dialog().await?;
        if self.pending_navigation().is_some() {
            session.call(page::StopLoading {}).await?;
        }
        // A new tab has no script to be stuck in. It is slow to start, and would not report a commit until it has.
        let time_limit = if self.is_untouched() { self.navigation_timeout() } else { self.stretch(HANG) };
        if !self.has_crashed() && !self.responds(time_limit).await {
            session.call(runtime::TerminateExecution {}).ignore();
        }
        Ok(())
    }

    /// Closes the tab, unless it asks to stay and `leave_anyway` is false.
    pub async fn close(&self, leave_anyway: bool) -> Result<()> {
        if !leave_anyway && !self.has_crashed() {
            self.attach().await?;
            self.dismiss_dialog().await?;
            let _answers = self.answer_dialogs(Some(DialogAnswer::Dismiss), Some(DialogAnswer::Dismiss));
            let (session, stays) = (self.session()?, self.state.lock().dialogs.stays);
            let is_decided = |state: &State| state.ended.is_some() || state.dialogs.stays > stays;
            // Only this command runs `beforeunload`, and Chrome drops it while an earlier one is being answered.
            // A page that is stuck never gets to answer it.
            for _ in 0..3 {
                let ping = session.ping();
                session.call(page::Close {}).ignore();
                if self.holds_within(self.stretch(HANG), is_decided).await || ping.now_or_never().is_none() {
                    break;
                }
            }
            if self.state.lock().dialogs.stays > stays {
                return Err(Error::Stayed);
            }
        }
        if !self.has_ended() {
            self.browser.session().call(target::CloseTarget { target_id: self.target_id.clone() }).ignore();
        }
        self.ended().await;
        Ok(())
    }
}

fn navigation_failure(code: &str) -> Error {
    let meaning = match code.trim_start_matches("net::ERR_") {
        "CONNECTION_REFUSED" => "nothing listens there; check that the server is running, and its port",
        "NAME_NOT_RESOLVED" => "the host name is unknown; check its spelling",
        "TOO_MANY_REDIRECTS" => "the redirects go round in a loop",
        "FILE_NOT_FOUND" => "there is no such file",
        "UNSAFE_PORT" => "Chrome refuses that port; serve on another",
        "INTERNET_DISCONNECTED" => {
            "the page is offline, or --blockedUrlPattern or --allowedUrlPattern rules the address out"
        }
        "BLOCKED_BY_CLIENT" => {
            "it led to an address that --blockedUrlPattern, --allowedUrlPattern or an extension rules out"
        }
        "INVALID_AUTH_CREDENTIALS" => {
            "the server asks for a user and a password; emulate takes them as httpCredentials"
        }
        "ABORTED" => "the server sent no content, or another navigation took over",
        other if other.starts_with("CERT_") => "the certificate is not trusted; --acceptInsecureCerts accepts it",
        _ => return Error::Navigation(code.to_owned()),
    };
    Error::Navigation(format!("{code} ({meaning})"))
}
