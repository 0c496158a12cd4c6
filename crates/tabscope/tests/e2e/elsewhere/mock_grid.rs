//! Selenium Grid as its documentation describes it, with a real browser in each slot.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::*;

const MAX_SESSIONS: usize = 4;

pub struct Grid {
    pub site: Site,
    sessions: Arc<Mutex<BTreeMap<usize, Chrome>>>,
}

fn error(status: u16, code: &str, message: &str) -> Response {
    let message = format!("{message}\nBuild info: version: '4.35.0'\nSystem info: os.name: 'Linux'");
    Response::json(json!({"value": {"error": code, "message": message, "stacktrace": ""}})).status(status)
}

impl Grid {
    /// A request for more browsers than it has slots waits in the queue.
    pub fn with_slots(slots: usize) -> Self {
        let grid = Self { site: Site::start(), sessions: Arc::default() };
        let (sessions, last_id) = (grid.sessions.clone(), AtomicUsize::new(0));
        grid.site.route("/session", move |_| {
            let mut id = 0;
            eventually("a free slot", || {
                let mut sessions = sessions.lock().unwrap();
                if sessions.len() < slots {
                    id = last_id.fetch_add(1, Ordering::Relaxed) + 1;
                    sessions.insert(id, Chrome::start(&[]));
                }
                id != 0
            });
            // As from a container, whose own address is of no use outside.
            let granted = json!({"browserName": "chrome", "se:cdp": format!("ws://127.0.0.1:1/session/{id}/se/cdp")});
            Response::json(json!({"value": {"sessionId": id.to_string(), "capabilities": granted}}))
        });
        for id in 1..=MAX_SESSIONS {
            for path in ["", "/timeouts", "/se/cdp"] {
                let sessions = grid.sessions.clone();
                grid.site.route(&format!("/session/{id}{path}"), move |request| {
                    let mut sessions = sessions.lock().unwrap();
                    match sessions.get(&id) {
                        None => return error(404, "invalid session id", "Unable to find session with ID"),
                        Some(chrome) if path == "/se/cdp" => return relay_to(chrome, request),
                        Some(_) if request.method == "DELETE" => drop(sessions.remove(&id)),
                        Some(_) => {}
                    }
                    Response::json(json!({"value": null}))
                });
            }
        }
        grid
    }

    /// From now on, requests end as those do that have waited for too long.
    pub fn give_up_on_requests(&self) {
        let message = "Could not start a new session. New session request timed out";
        self.site.route("/session", move |_| error(500, "session not created", message));
    }

    pub fn flag(&self) -> String {
        format!("--webdriverUrl={}", self.site.url(""))
    }

    pub fn session_count(&self) -> usize {
        self.sessions.lock().unwrap().len()
    }

    /// Takes the session off the grid's books, and gives its browser.
    pub fn forget(&self, id: usize) -> Chrome {
        self.sessions.lock().unwrap().remove(&id).unwrap()
    }

    pub fn asked_capabilities(&self) -> Value {
        let request: Value = serde_json::from_slice(&self.site.requests()[0].body).unwrap();
        request["capabilities"]["alwaysMatch"].clone()
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        self.sessions.lock().into_iter().for_each(|mut sessions| sessions.clear());
    }
}
