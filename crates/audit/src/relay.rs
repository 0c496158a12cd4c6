//! Carries Lighthouse's commands to one page, and the answers and events back.
//!
//! The other end is the standard input and output of the child process, so no other program can reach the relay, and it
//! ends with the audit.

use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_cdp::{Event, browser, network, page, target};
use tabscope_chrome::{Guest, Policy};
use tabscope_page::Page;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::Result;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    id: u64,
    /// `None` for the page itself.
    session_id: Option<String>,
    method: String,
    params: Value,
}

pub struct Relay {
    guest: Guest,
    policy: Policy,
    to_lighthouse: UnboundedSender<String>,
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Forward,
    /// Answered as if it had been done.
    Skip,
    Refuse(String),
}

impl Relay {
    /// Also gives the messages for Lighthouse, each of them JSON on one line.
    pub async fn open(page: &Page) -> Result<(Self, UnboundedReceiver<String>)> {
        let (to_lighthouse, messages) = unbounded_channel();
        let events = to_lighthouse.clone();
        let guest = page
            .chrome()
            .attach_guest(page.target_id(), move |Event { method, session_id, params }| {
                let (method, session) = (json!(method), json!(session_id));
                let _ = events.send(format!(r#"{{"method":{method},"sessionId":{session},"params":{params}}}"#));
            })
            .await?;
        Ok((Self { guest, policy: page.chrome().policy().clone(), to_lighthouse }, messages))
    }

    pub fn session_id(&self) -> Option<String> {
        self.guest.session(None).map(|session| session.id().to_owned())
    }

    pub fn carry(&self, Command { id, session_id, method, params }: Command) {
        let refusal = move |why: String| json!({"id": id, "error": why}).to_string();
        let out = self.to_lighthouse.clone();
        let _ = match (judge(&self.policy, &method, &params), self.guest.session(session_id.as_deref())) {
            (Verdict::Skip, _) => out.send(json!({"id": id, "result": {}}).to_string()),
            (Verdict::Refuse(why), _) => out.send(refusal(why)),
            (Verdict::Forward, None) => out.send(refusal("Target closed".into())),
            (Verdict::Forward, Some(session)) => {
                let answer = session.relay_foreign(method, params);
                tokio::spawn(async move {
                    out.send(match answer.await {
                        Ok(result) => format!(r#"{{"id":{id},"result":{result}}}"#),
                        // Lighthouse knows these words, and goes on without the frame.
                        Err(tabscope_cdp::Error::Detached) => refusal("Target closed".into()),
                        Err(error) => refusal(error.to_string()),
                    })
                });
                Ok(())
            }
        };
    }
}

fn judge(policy: &Policy, method: &str, params: &Value) -> Verdict {
    let address = params["url"].as_str().unwrap_or_default();
    match method {
        browser::GetVersion::METHOD | target::GetTargetInfo::METHOD | target::SetAutoAttach::METHOD
            if params["targetId"].is_null() =>
        {
            Verdict::Forward
        }
        // The rest of these domains reaches beyond the page, to those of other clients.
        _ if matches!(method.split('.').next(), Some(browser::DOMAIN | target::DOMAIN)) => {
            Verdict::Refuse(format!("{method} reaches beyond the page"))
        }
        // These would replace the network rules that hold the page's throttling and its guards on sockets.
        network::EmulateNetworkConditions::METHOD | network::Disable::METHOD => Verdict::Skip,
        // Lighthouse would accept every dialog, even one that warns of unsaved changes.
        page::HandleJavaScriptDialog::METHOD => Verdict::Skip,
        page::Navigate::METHOD => match policy.check_navigation(address) {
            Ok(_) => Verdict::Forward,
            Err(_) => Verdict::Refuse(format!("the server's guards rule out {address}")),
        },
        // It would follow a redirect to anywhere, so the runner uses the page's `fetch` instead.
        network::LoadNetworkResource::METHOD if policy.has_patterns() => Verdict::Refuse("URL guards are on".into()),
        network::LoadNetworkResource::METHOD if !address.starts_with("http") => {
            Verdict::Refuse("not an http address".into())
        }
        _ => Verdict::Forward,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_command_reaches_another_page() {
        let judged = |method, params| judge(&Policy::default(), method, &params);
        for method in [
            target::GetTargets::METHOD,
            target::AttachToTarget::METHOD,
            target::SetDiscoverTargets::METHOD,
            browser::Close::METHOD,
        ] {
            assert!(matches!(judged(method, json!({})), Verdict::Refuse(_)), "{method}");
        }
        assert!(matches!(judged(target::GetTargetInfo::METHOD, json!({"targetId": "other"})), Verdict::Refuse(_)));
        assert_eq!(judged(target::GetTargetInfo::METHOD, json!({})), Verdict::Forward);
    }
}
