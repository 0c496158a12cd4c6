//! One audit, from starting the child process to putting the page back as it was.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabscope_cdp::emulation::ClearDeviceMetricsOverride;
use tabscope_cdp::page::{JavascriptDialogOpening, Navigate};
use tabscope_chrome::OnDrop;
use tabscope_model::{Reveal, Untrusted};
use tabscope_page::{DialogAnswer, Page, action, dialog, emulation, snapshot};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::relay::{Command, Relay};
use crate::{Error, Lighthouse, Report, Result, process};

const TIMEOUT: Duration = Duration::from_secs(180);
const RESTORE_TIMEOUT: Duration = Duration::from_secs(5);

// Doc comments on these two would become part of the tool's schema.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    // Loads the page again.
    #[default]
    Navigation,
    // Takes the page as it is.
    Snapshot,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    #[default]
    Desktop,
    Mobile,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Navigation => "navigation",
            Self::Snapshot => "snapshot",
        }
    }
}

impl Device {
    pub fn name(self) -> &'static str {
        match self {
            Self::Desktop => "desktop",
            Self::Mobile => "mobile",
        }
    }
}

/// A line of the runner's output.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    Command(Command),
    Status(String),
    Report(Box<Report>),
    Failure(Untrusted),
}

impl Lighthouse {
    /// `progress` is told each stage. Dropping the future ends Lighthouse and restores the page.
    pub async fn audit(
        &self,
        page: &Arc<Page>,
        mode: Mode,
        device: Device,
        progress: impl Fn(String),
    ) -> Result<Report> {
        let url = page.url().reveal().into_owned();
        let keeps_size = mode == Mode::Snapshot && device == Device::Desktop && page.emulation().viewport.is_none();
        let job = json!({"url": url, "mode": mode, "device": device, "keepsSize": keeps_size});
        let _measuring = action::begin_measuring(page);
        let _answers = dialog::answer_all(page, Some(DialogAnswer::Dismiss), Some(DialogAnswer::Dismiss));
        let stayed = Arc::new(Notify::new());
        let tell = stayed.clone();
        let _watch = page.listen(move |_, event| {
            if event.parse::<JavascriptDialogOpening>().is_some_and(|dialog| dialog.kind == "beforeunload") {
                tell.notify_one();
            }
        });
        let if_cancelled = OnDrop(|| {
            // The page's next call waits for this.
            let (page, url, turn) = (page.clone(), url.clone(), page.lane().join());
            tokio::spawn(async move {
                restore(&page, &url).await;
                drop(turn);
            });
        });
        let time_limit = page.stretch(TIMEOUT);
        let outcome = tokio::select! {
            outcome = timeout(time_limit, self.converse(page, job, progress)) => outcome.unwrap_or(Err(Error::TimedOut(time_limit))),
            () = stayed.notified() => Err(tabscope_page::Error::Stayed.into()),
        };
        restore(page, &url).await;
        if_cancelled.cancel();
        let (mut report, session) = (outcome?, page.session()?);
        for node in report.failed.iter_mut().flat_map(|audit| &mut audit.nodes) {
            if let Some(id) = node.backend_node_id {
                node.uid = snapshot::uid_for_node(page, &session, id).await.ok();
            }
        }
        Ok(report)
    }

    async fn converse(&self, page: &Page, mut job: Value, progress: impl Fn(String)) -> Result<Report> {
        let (relay, mut messages) = Relay::open(page).await?;
        job["sessionId"] = relay.session_id().into();
        job["isGuarded"] = page.chrome().policy().has_patterns().into();
        let mut command = process::command(&self.node);
        command.arg(&self.runner).stdin(Stdio::piped());
        let mut child = command.spawn().map_err(|error| process::cannot_start(&self.node, error))?;
        let (Some(mut input), Some(output), Some(mut log)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(Error::NoPipes);
        };
        // The job goes this way too, since every user of the machine can read a command line.
        tokio::spawn(async move {
            let mut next = Some(job.to_string());
            while let Some(message) = next {
                input.write_all((message + "\n").as_bytes()).await?;
                next = messages.recv().await;
            }
            std::io::Result::Ok(())
        });
        let last_words = tokio::spawn(async move {
            let mut said = Vec::new();
            let _ = log.read_to_end(&mut said).await;
            String::from_utf8_lossy(&said).into_owned()
        });
        let mut lines = BufReader::new(output).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            match serde_json::from_str(&line) {
                Ok(Message::Command(command)) => relay.carry(command),
                Ok(Message::Status(status)) => progress(status),
                Ok(Message::Report(report)) => return Ok(*report),
                Ok(Message::Failure(why)) => return Err(Error::Failed(why)),
                Err(error) => return Err(Error::UnexpectedAnswer(error.to_string())),
            }
        }
        let said = last_words.await.unwrap_or_default();
        let cause = said.lines().find(|line| line.contains("Error")).unwrap_or(said.trim());
        Err(Error::Ended { said: cause.into(), folder: self.folder.clone() })
    }
}

/// Undoes Lighthouse's emulation, and its visit to a blank page if it got no further.
async fn restore(page: &Page, url: &str) {
    let work = async {
        let session = page.session()?;
        // Chrome ignores a size that this session has already asked for.
        session.call(ClearDeviceMetricsOverride {}).ignore();
        emulation::emulate(page, page.emulation()).await?;
        if page.url() == "about:blank" && page.pending_navigation().is_none() {
            session.call(Navigate { url: url.into(), frame_id: None }).await?;
        }
        Ok::<_, Error>(())
    };
    let _ = timeout(RESTORE_TIMEOUT, work).await;
}
