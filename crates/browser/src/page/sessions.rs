//! The CDP sessions behind one page, and how each is configured before it runs.

use std::sync::Arc;
use std::time::Duration;

use tabscope_model::{Event, SessionId};

use super::guards::GuardCommands;
use super::{Page, State};
use crate::cdp::{Session, audits, emulation, inspector, log, network, page, runtime, target};
use crate::{Error, Result, TargetInfo};

/// How much of a page's response bodies the browser keeps for us.
const BODY_BUFFER: u64 = 256 << 20;
const BACKLOG_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Sessions {
    main: Option<Session>,
    attaching: bool,
    /// The main session has taken its configuration, and so has sent all that it had logged before.
    configured: bool,
    /// The main session has yet to answer the commands that guards rely on.
    pub(super) is_checking: bool,
    /// Frames in other processes.
    frames: Vec<Session>,
    workers: Vec<Session>,
}

impl Sessions {
    pub fn is_main(&self, session: &Session) -> bool {
        self.main.as_ref() == Some(session)
    }

    pub fn has(&self, session: &Session) -> bool {
        self.is_main(session) || self.frames.contains(session) || self.workers.contains(session)
    }
}

impl Page {
    /// Attaches to a tab that was already open, at its first use. Sessions and frames exist from here on.
    pub async fn attach(&self) -> Result<()> {
        let was_attached = self.is_attached();
        if !was_attached {
            // Its user may have gone back to a cached page since it was listed.
            self.browser.settings.policy.check_shown(&self.address())?;
        }
        let first = self
            .update(|state| state.sessions.main.is_none() && !std::mem::replace(&mut state.sessions.attaching, true));
        if first {
            let attach = target::AttachToTarget { target_id: self.target_id.clone(), flatten: true };
            let attached = self.browser.session().call(attach).await;
            attached.inspect_err(|_| self.update(|state| state.sessions.attaching = false))?;
        }
        self.until(|state| state.ended.clone().map(Err).or(state.sessions.main.as_ref().map(|_| Ok(())))).await?;
        if was_attached && self.state.lock().was_open_before { Ok(()) } else { self.guarded_or_silent().await }
    }

    /// Lets the backlog of a tab that was just attached arrive. Later events come as they happen.
    pub async fn catch_up(&self) {
        let is_over = |state: &State| state.sessions.configured || state.dialogs.open.is_some() || state.crashed;
        self.holds_within(BACKLOG_TIMEOUT, is_over).await;
    }

    pub(crate) fn is_attached(&self) -> bool {
        self.state.lock().sessions.main.is_some()
    }

    /// The session of the main frame.
    pub fn session(&self) -> Result<Session> {
        self.state.lock().sessions.main.clone().ok_or(Error::Closed)
    }

    pub(crate) fn session_by_id(&self, id: &SessionId) -> Session {
        self.browser.session().connection().session(&id.0)
    }

    /// The main session, then one for each frame in another process.
    pub fn frame_sessions(&self) -> Vec<Session> {
        let sessions = &self.state.lock().sessions;
        sessions.main.iter().chain(&sessions.frames).cloned().collect()
    }

    pub(crate) fn dedicated_workers(&self) -> Vec<Session> {
        self.state.lock().sessions.workers.clone()
    }

    /// The sessions of the page's dedicated workers, and of the service and shared workers of its origin.
    pub fn worker_sessions(&self) -> Vec<Session> {
        let shared = self.browser.pages().into_iter().filter(|worker| worker.is_worker && self.is_served_by(worker));
        let shared: Vec<_> = shared.filter_map(|worker| worker.session().ok()).collect();
        [self.dedicated_workers(), shared].concat()
    }

    /// Whether one of this page's frames has the origin of the service or shared `worker`.
    pub(crate) fn is_served_by(&self, worker: &Page) -> bool {
        let origin = |url: &str| url::Url::parse(url).ok().map(|url| url.origin());
        let wanted = origin(&worker.address());
        !self.is_worker
            && self.context_id == worker.context_id
            && wanted.is_some()
            && self.frames().iter().any(|frame| origin(&frame.url) == wanted)
    }

    pub(crate) fn on_attached(self: &Arc<Self>, session: &Session) {
        let settings = &self.browser.settings;
        let has_window = settings.source.switches().is_some_and(|it| !it.headless);
        self.update(|state| {
            let is_checking = settings.policy.has_patterns();
            state.sessions = Sessions { main: Some(session.clone()), is_checking, ..Sessions::default() };
            state.load.start_wall_time = crate::logs::wall_time();
            state.fixed_size = settings.viewport.filter(|_| !has_window);
            if !self.is_worker {
                state.frames.reset(&self.target_id, session, &state.info.url);
            }
        });
        let guards = self.configure(session, self.is_worker);
        self.intercept_from_start(session);
        let (page, configured) = (self.clone(), session.ping());
        tokio::spawn(async move {
            let _ = configured.await;
            page.update(|state| state.sessions.configured = true);
        });
        self.resume_when_guarded(guards);
        if let Some((width, height)) = settings.viewport.filter(|_| has_window && self.is_tab()) {
            let page = self.clone();
            tokio::spawn(async move { page.resize_window(width, height).await });
        }
    }

    /// `announce` runs while the frame or worker is still paused.
    pub(crate) fn on_child_attached(self: &Arc<Self>, session: &Session, info: &TargetInfo, announce: impl FnOnce()) {
        let is_frame = info.kind == "iframe";
        self.update(|state| {
            if is_frame {
                state.sessions.frames.push(session.clone());
                state.frames.moved(&info.target_id, info.parent_frame_id.as_deref(), session);
                state.frames.get_mut(&info.target_id).into_iter().for_each(|frame| frame.url = info.url.clone());
            } else {
                state.sessions.workers.push(session.clone());
            }
        });
        let guards = self.configure(session, !is_frame);
        if is_frame {
            self.intercept_from_start(session);
        }
        announce();
        self.resume_when_guarded(guards);
    }

    pub(crate) fn on_detached(&self, session: &Session) {
        self.forget_contexts(session);
        self.update(|state| {
            if state.sessions.is_main(session) {
                state.sessions = Sessions::default();
                state.frames = Default::default();
            }
            state.sessions.frames.retain(|other| other != session);
            state.sessions.workers.retain(|other| other != session);
            state.frames.lost(session);
            state.record.apply(self.now(), Event::SessionEnded(super::session_id(session)));
        });
    }

    /// Sent without waiting: a paused target answers some of these only after it is resumed. A target that lacks a
    /// domain, as workers and older browsers do, refuses its command and works without.
    fn configure(self: &Arc<Self>, session: &Session, is_worker: bool) -> GuardCommands {
        let mut guards = GuardCommands::new(self, session);
        let (max_total_buffer_size, max_resource_buffer_size) = (BODY_BUFFER, BODY_BUFFER / 2);
        guards.call(network::Enable { max_total_buffer_size, max_resource_buffer_size, max_post_data_size: 65_536 });
        session.call(network::ConfigureDurableMessages { max_total_buffer_size, max_resource_buffer_size }).ignore();
        if !is_worker {
            guards.call(page::Enable {});
            // A prerendered page would take this one's place as another target.
            if self.state.lock().sessions.is_main(session) {
                guards.call(page::SetPrerenderingAllowed { is_allowed: false });
            }
            // Keeps frames, timers and focus going in a tab that is not in front.
            session.call(emulation::SetFocusEmulationEnabled { enabled: true }).ignore();
            self.learn_frames(session);
        }
        session.call(runtime::Enable {}).ignore();
        if !is_worker {
            super::wrappers::install(session);
            super::passwords::watch_fields(session);
            super::effects::prepare(session);
        }
        match self.browser.settings.policy.guard_script() {
            Some(guard) if is_worker => guards.call(runtime::Evaluate::new(guard)),
            Some(source) => {
                guards.call(page::AddScriptToEvaluateOnNewDocument { source, world_name: None, run_immediately: true })
            }
            None => {}
        }
        self.configure_stacks(session);
        session.call(log::Enable {}).ignore();
        session.call(audits::Enable {}).ignore();
        session.call(inspector::Enable {}).ignore();
        self.emulate_from_start(session, is_worker, &mut guards);
        guards.call(target::SetAutoAttach::paused(&["iframe", "worker"]));
        guards
    }
}
