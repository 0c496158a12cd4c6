//! The protocol sessions behind one page.

use tabscope_cdp::Session;

#[derive(Default)]
pub(crate) struct Sessions {
    pub main: Option<Session>,
    pub attaching: bool,
    /// The main session has taken its configuration, and so has sent all that it had logged before.
    pub configured: bool,
    /// The main session has yet to answer the commands that guards rely on.
    pub is_checking: bool,
    /// Frames in other processes.
    pub frames: Vec<Session>,
    pub workers: Vec<Session>,
}

impl Sessions {
    pub fn is_main(&self, session: &Session) -> bool {
        self.main.as_ref() == Some(session)
    }

    pub fn has(&self, session: &Session) -> bool {
        self.is_main(session) || self.frames.contains(session) || self.workers.contains(session)
    }
}

pub(crate) struct OwnContext {
    pub session: Session,
    pub id: i64,
    pub frame_id: String,
}
