//! What a page's recorders have sent, by action. The oldest part goes when it has grown too large.

use std::collections::HashMap;

use tabscope_model::{ActionKind, CallFrame, Untrusted};

use crate::stream::{Entry, decode};

const MAX_BYTES: usize = 64 << 20;
const MAX_ACTIONS: usize = 1000;
const MAX_REALMS: usize = 1000;

#[derive(Clone)]
pub struct Action {
    /// From 1.
    pub number: u32,
    pub kind: ActionKind,
    pub label: Untrusted,
    /// Its document had a recorder when it ended.
    pub is_recorded: bool,
    /// A document was loaded in it.
    pub has_loaded: bool,
    /// A password or a code was typed in it.
    pub has_secret_input: bool,
    /// Some of its notes had to go, or could not be read.
    pub has_lost_notes: bool,
}

/// A request of the page's, for which a server has recorded calls.
#[derive(Clone, Default)]
pub struct SentRequest {
    pub reqid: u32,
    /// Such as `GET /api/cart`.
    pub label: Untrusted,
    /// Milliseconds since 1970.
    pub time: f64,
    /// The page's code that sent it, if any did.
    pub stack: Vec<CallFrame>,
    /// It is for a script, a picture or the like, and not for a document or data.
    pub is_for_asset: bool,
}

/// The notes of one recorder, from an action or from the time after it.
pub(crate) struct Phase {
    /// A document with its frames of the same origin, a worker, or a server's work for one request.
    pub realm: u32,
    /// That request.
    pub request: Option<Box<SentRequest>>,
    pub action: u32,
    pub is_idle: bool,
    pub entries: Vec<Entry>,
    bytes: usize,
}

/// How many runs of functions and loops an action had beyond those that were kept.
#[derive(Clone, Copy, Default)]
pub struct Left {
    /// They were like earlier ones.
    pub folded: u64,
    /// They came too late to be looked at.
    pub counted: u64,
}

#[derive(Default)]
pub struct Record {
    actions: Vec<Action>,
    /// By action, and otherwise as they came.
    pub(crate) phases: Vec<Phase>,
    /// By the name that it gives itself: its number, and the phase that it is in.
    realms: HashMap<String, (u32, u32, bool)>,
    last_realm: u32,
    bytes: usize,
}

impl Record {
    pub fn begin_action(&mut self, kind: ActionKind, label: Untrusted) -> u32 {
        let number = self.actions.last().map_or(1, |last| last.number + 1);
        self.actions.push(Action {
            number,
            kind,
            label,
            is_recorded: true,
            has_loaded: false,
            has_secret_input: false,
            has_lost_notes: false,
        });
        if self.actions.len() > MAX_ACTIONS {
            self.actions.remove(0);
        }
        number
    }

    /// The oldest first.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn action(&self, number: u32) -> Option<&Action> {
        self.actions.iter().rfind(|it| it.number == number)
    }

    pub fn last_action_mut(&mut self) -> Option<&mut Action> {
        self.actions.last_mut()
    }

    /// The last action, but for a script or a setting that ran none of the app's code.
    pub fn latest_of_interest(&self) -> Option<&Action> {
        let has_run = |it: &Action| {
            self.phases.iter().any(|phase| phase.action == it.number && !phase.is_idle && phase.has_calls())
        };
        self.actions.iter().rfind(|it| it.kind != ActionKind::Other || has_run(it)).or(self.actions.last())
    }

    pub(crate) fn realm_named(&self, name: &str) -> Option<u32> {
        self.realms.get(name).map(|(realm, ..)| *realm)
    }

    /// Takes in what a recorder has sent. One that is new began in the action `now`.
    pub fn add(&mut self, chunk: &str, now: u32) {
        let Some((name, json)) = chunk.split_once(' ') else { return };
        let (realm, mut action, mut is_idle) = self.realms.get(name).copied().unwrap_or_else(|| self.new_realm(now));
        let (entries, is_whole) = decode(json);
        let mut at = self.phases.iter().rposition(|it| (it.realm, it.action, it.is_idle) == (realm, action, is_idle));
        for entry in entries {
            if let Entry::Phase { action: next, is_idle: is_over } = entry {
                (action, is_idle, at) = (next, is_over, None);
                continue;
            }
            let index = *at.get_or_insert_with(|| self.new_phase(realm, (action, is_idle), None));
            self.push(index, entry);
        }
        self.realms.insert(name.into(), (realm, action, is_idle));
        if !is_whole {
            self.note_loss(action);
        }
        self.shrink();
    }

    /// Takes in what a server has noted for a request that was sent in an action, or after it. `own_site` gives the
    /// catalog's number for one of the server's sites. Notes that cannot be read, such as empty ones, count as lost.
    pub fn add_from_server(
        &mut self,
        request: &SentRequest,
        (action, is_idle): (u32, bool),
        json: &str,
        mut own_site: impl FnMut(u32) -> Option<u32>,
    ) {
        let (entries, mut is_whole) = decode(json);
        let known = self.phases.iter().rposition(|it| it.request.as_ref().is_some_and(|it| it.reqid == request.reqid));
        let index = known.unwrap_or_else(|| {
            self.last_realm += 1;
            self.new_phase(self.last_realm, (action, is_idle), Some(request.clone().into()))
        });
        for mut entry in entries {
            match entry.site_mut().map(|site| own_site(*site).map(|own| *site = own)) {
                Some(None) => is_whole = false,
                _ => self.push(index, entry),
            }
        }
        if !is_whole {
            self.note_loss(action);
        }
        self.shrink();
    }

    /// Gives its index.
    fn new_phase(&mut self, realm: u32, (action, is_idle): (u32, bool), request: Option<Box<SentRequest>>) -> usize {
        let index = self.phases.partition_point(|it| (it.action, it.is_idle) <= (action, is_idle));
        self.phases.insert(index, Phase { realm, request, action, is_idle, entries: Vec::new(), bytes: 0 });
        index
    }

    fn push(&mut self, phase: usize, entry: Entry) {
        let bytes = size_of::<Entry>() + if let Entry::Value { value, .. } = &entry { value.heap_size() } else { 16 };
        self.phases[phase].entries.push(entry);
        self.phases[phase].bytes += bytes;
        self.bytes += bytes;
    }

    fn new_realm(&mut self, now: u32) -> (u32, u32, bool) {
        self.last_realm += 1;
        if self.realms.len() >= MAX_REALMS {
            let mut numbers: Vec<_> = self.realms.values().map(|(realm, ..)| *realm).collect();
            let oldest_kept = *numbers.select_nth_unstable(MAX_REALMS / 2).1;
            self.realms.retain(|_, (realm, ..)| *realm >= oldest_kept);
        }
        (self.last_realm, now, false)
    }

    fn note_loss(&mut self, action: u32) {
        self.actions.iter_mut().filter(|it| it.number == action).for_each(|it| it.has_lost_notes = true);
    }

    /// The last load goes late, as values are traced back to it.
    fn shrink(&mut self) {
        let load = self.last_load(u32::MAX);
        while self.bytes > MAX_BYTES && !self.phases.is_empty() {
            let older = &self.phases[..self.phases.len() / 2];
            let dropped = self.phases.remove(older.iter().position(|it| it.action != load).unwrap_or(0));
            self.bytes -= dropped.bytes;
            self.note_loss(dropped.action);
        }
    }

    /// The action in which the document of this one was loaded.
    pub fn last_load(&self, action: u32) -> u32 {
        self.actions.iter().rfind(|it| it.has_loaded && it.number <= action).map_or(0, |it| it.number)
    }
}

impl Phase {
    fn has_calls(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Root(_)))
    }
}
