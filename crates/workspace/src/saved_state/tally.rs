//! How much of a state was saved or loaded, without any value.

use tabscope_model::Untrusted;

use super::format::{Cookie, Stored};

#[derive(Default)]
pub struct Tally {
    pub cookies: usize,
    pub entries: usize,
    pub session_entries: usize,
    pub databases: usize,
    /// Those with entries or databases.
    pub origins: Vec<Untrusted>,
    pub omissions: Vec<Omission>,
}

/// Something that was left out.
#[derive(Clone, Debug, PartialEq)]
pub enum Omission {
    /// By their names.
    ExpiredCookies(Vec<Untrusted>),
    RefusedCookies(Vec<Untrusted>),
    Passkeys(usize),
    NotAnOrigin(Untrusted),
    /// The storage of an origin that the URL guards rule out.
    RuledOut(String),
    /// An origin's private file system.
    Files(String),
    /// `holding` names the kinds of value for which the format has no place.
    Records {
        origin: String,
        holding: Vec<Untrusted>,
    },
}

impl Tally {
    pub(super) fn add(&mut self, stored: &Stored) {
        self.entries += stored.entries.len();
        self.session_entries += stored.session_entries.len();
        self.databases += stored.databases.len();
        self.origins.push((&stored.origin).into());
    }

    pub(super) fn omit_cookies(&mut self, cookies: &[&Cookie], omission: fn(Vec<Untrusted>) -> Omission) {
        if !cookies.is_empty() {
            self.omissions.push(omission(cookies.iter().map(|cookie| (&cookie.name).into()).collect()));
        }
    }
}
