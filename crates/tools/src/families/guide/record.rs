//! `record_steps`: a person shows something, and it becomes steps.

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use tabscope_guide::{Guide, Outcome};
use tabscope_interact::recording::{Deed, Entry, RecordedStep, Recording};
use tabscope_page::journal;
use tabscope_reply::{Data, DataFormat, data};
use tokio::time::{sleep, timeout};

use super::waits::{DEFAULT_WAIT, waiting};
use super::{GUIDE, MAX_TIP, turn, wording};
use crate::families::navigation::time_limit;
use crate::families::steps::stable::Censor;
use crate::families::steps::{MAX_STEPS, file};
use crate::prelude::*;
use crate::sections::{fact_lines, unnumbered_change_line};

const LIFETIME: Duration = Duration::from_secs(15 * 60);
const FULL_CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// How many lines of effects all steps together may have, and the most and the least for one.
const MAX_EFFECT_LINES: usize = 120;
const LINES_PER_STEP: std::ops::RangeInclusive<usize> = 2..=8;

pub fn tool() -> Tool {
    let about = "Ask the person to show something in the tab and press Done. Gives their steps as run_steps takes them, \
                 and what each caused. After a timeout it is still recording: call it again.";
    waiting(Tool::on_page("record_steps", &GUIDE, about, record_steps)).writes_files()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RecordSteps {
    /// What to ask the person
    tip: Option<String>,
    /// ms, default 45000
    timeout: Option<u64>,
    /// Also save the steps here, for run_steps
    file_path: Option<FilePath>,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Done,
    Closed,
    /// It has as many steps, or has lasted as long, as a recording may.
    Limit,
}

type Finished = Result<(End, Vec<RecordedStep>)>;

/// A recording goes on between calls, until one has told how it ended.
#[derive(Clone)]
struct Session {
    recording: std::sync::Weak<Recording>,
    finished: Shared<BoxFuture<'static, Finished>>,
    task: tokio::task::AbortHandle,
}

#[derive(Default)]
struct OpenSession(Mutex<Option<Session>>);

impl Session {
    async fn start(cx: &Cx, page: &Arc<Page>, tip: String) -> Result<Self> {
        if let Some(turn) = turn(cx, page) {
            turn.reached().await;
        }
        if let Some(dialog) = page.dialog() {
            return Err(tabscope_page::Error::from(dialog).into());
        }
        let (recording, guide) = (Arc::new(Recording::start(page, LIFETIME, MAX_STEPS).await), Guide::of(page));
        let weak = Arc::downgrade(&recording);
        let task = tokio::spawn(async move {
            let full = async {
                while !recording.is_full() {
                    sleep(FULL_CHECK_INTERVAL).await;
                }
            };
            let end = tokio::select! {
                outcome = guide.show_recording(tip, || recording.count()) => {
                    if matches!(outcome?, Outcome::Next) { End::Done } else { End::Closed }
                }
                _ = timeout(LIFETIME, full) => End::Limit,
            };
            Ok((end, recording.steps().await))
        });
        let (abort, lost) = (task.abort_handle(), |_| Ok((End::Closed, Vec::new())));
        Ok(Self {
            recording: weak,
            finished: task.map(move |it| it.unwrap_or_else(lost)).boxed().shared(),
            task: abort,
        })
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct Told(Data);

impl Section for Told {
    fn render(&self, out: &mut Text) {
        out.data(self.0.clone(), DataFormat::Json);
    }
}

async fn record_steps(cx: Cx, page: Arc<Page>, args: RecordSteps) -> Result {
    let tip = wording("tip", args.tip.as_deref(), MAX_TIP)?.unwrap_or("Show what happens, then press Done.".into());
    let destination =
        args.file_path.map(|path| cx.destination(&path.or_extension("json"), FileKind::Data)).transpose()?;
    let open = page.slot::<OpenSession>();
    let earlier = open.0.lock().clone();
    let session = match earlier {
        Some(session) => session,
        None => Session::start(&cx, &page, tip).await?,
    };
    *open.0.lock() = Some(session.clone());
    // Nobody would come for the steps of a call that is cancelled.
    let end_session = tabscope_chrome::OnDrop(|| open.0.lock().take().iter().for_each(|it| it.task.abort()));
    let (status, recorded) =
        match timeout(time_limit(args.timeout).unwrap_or(DEFAULT_WAIT), session.finished.clone()).await {
            Ok(finished) => match finished? {
                (End::Done, steps) => (data!({"done": true}), steps),
                (End::Limit, steps) => (data!({"done": true, "by": "limit"}), steps),
                // A person who closes the tip has thought better of it. A tab that closes or crashes may be the very bug.
                (End::Closed, steps) if page.has_ended() || page.has_crashed() => (data!({"closed": true}), steps),
                (End::Closed, _) => (data!({"closed": true}), Vec::new()),
            },
            Err(_) => {
                end_session.cancel();
                let count = session.recording.upgrade().map_or(0, |recording| recording.count());
                cx.add(Told(data!({"timeout": true, "recording": true, "stepsSoFar": count})));
                return Ok(());
            }
        };
    if recorded.is_empty() {
        cx.add(Told(status));
        return Ok(());
    }
    cx.survey().await;
    let mut writer = StepWriter { censor: Censor::new(&cx), secrets: Vec::new(), notes: Vec::new() };
    let steps: Vec<_> = (1..).zip(&recorded).map(|(number, step)| writer.write(number, step)).collect();
    let path =
        futures::future::OptionFuture::from(destination.as_ref().map(|it| file::write(&cx, it, &steps, false))).await;
    let caused = effects_of(&cx, &page, &recorded).await?;
    // The reply tells them, step by step.
    journal::take_effects(&page, None);
    let StepWriter { secrets, notes, .. } = writer;
    let path = path.transpose();
    let extras = [
        (!secrets.is_empty()).then(|| data!({"secrets": secrets})),
        (!notes.is_empty()).then(|| data!({"notes": notes})),
        path.iter().flatten().next().map(|path| data!({"filePath": path.display().to_string()})),
    ];
    let own = [status, data!({"steps": steps, "caused": caused})];
    cx.add(Told(Data::merge(own.into_iter().chain(extras.into_iter().flatten()))));
    // A person's work is told even if its file could not be written.
    path.map(drop)
}

async fn effects_of(cx: &Cx, page: &Arc<Page>, recorded: &[RecordedStep]) -> Result<Vec<Data>> {
    let room = (MAX_EFFECT_LINES / recorded.len().max(1)).clamp(*LINES_PER_STEP.start(), *LINES_PER_STEP.end());
    let (workspace, mut all) = (cx.workspace().await?, Vec::new());
    for (number, step) in (1..).zip(recorded) {
        let mut lines = fact_lines(workspace, page, step.facts.clone()).await;
        // That a field holds what was typed is no news, and may be a secret.
        let is_entry = matches!(step.deed, Deed::Fill(_) | Deed::Type(_));
        let changes = step.changes.iter().filter(|(line, _)| !(is_entry && line.value().is_some()));
        lines.extend(changes.filter_map(|(line, difference)| unnumbered_change_line(line, difference)));
        let more = lines.len().saturating_sub(room);
        lines.truncate(room);
        lines.extend((more > 0).then(|| phrase!("and {more} more")));
        all.extend((!lines.is_empty()).then(|| data!({"step": number, "effects": lines})));
    }
    Ok(all)
}

struct StepWriter {
    censor: Censor,
    /// The names that a replay needs in `--secrets`.
    secrets: Vec<String>,
    notes: Vec<String>,
}

impl StepWriter {
    fn entry(&mut self, Entry { value, label, is_secret }: &Entry) -> String {
        self.censor.typed.extend(self.censor.open(value).filter(|_| !is_secret));
        self.censor.as_argument(value, label, *is_secret, &mut self.secrets)
    }

    fn write(&mut self, number: usize, RecordedStep { deed, names, other_names, .. }: &RecordedStep) -> Data {
        let [uid, other] = [names, other_names].map(|names| self.censor.best_name(names));
        let open = |text: &Untrusted| self.censor.open(text);
        let (tool, arguments) = match deed {
            Deed::Click { button, modifiers, count, point } => {
                let (button, modifiers) =
                    (Some(button).filter(|it| *it != "left"), Some(modifiers).filter(|it| !it.is_empty()));
                let (count, (x, y)) = (Some(count).filter(|it| **it > 1), point.unzip());
                ("click", json!({"uid": uid, "button": button, "modifiers": modifiers, "count": count, "x": x, "y": y}))
            }
            Deed::Hover => ("hover", json!({"uid": uid})),
            Deed::DragBy { delta: (across, down) } => {
                ("drag", json!({"from_uid": uid, "deltaX": across, "deltaY": down}))
            }
            Deed::DragTo => ("drag", json!({"from_uid": uid, "to_uid": other})),
            Deed::Fill(entry) => ("fill", json!({"uid": uid, "value": self.entry(entry)})),
            Deed::Type(entry) => ("type_text", json!({"text": self.entry(entry)})),
            Deed::Key { key, repeat } => {
                ("press_key", json!({"key": open(key), "repeat": Some(repeat).filter(|it| **it > 1)}))
            }
            Deed::Scroll { delta: (across, down), until } => {
                let until = until.as_ref().and_then(open);
                let delta = |pixels: &i32| {
                    Some(if until.is_some() { *pixels.clamp(&-300, &300) } else { *pixels }).filter(|it| *it != 0)
                };
                ("scroll", json!({"uid": uid, "deltaX": delta(across), "deltaY": delta(down), "untilText": until}))
            }
            Deed::Upload { names } => {
                let names: Vec<_> = names.iter().filter_map(open).collect();
                self.notes.push(format!("Step {number} has the names of its files, and needs their paths."));
                ("upload_file", json!({"uid": uid, "filePaths": names}))
            }
            Deed::Open(url) => (NAVIGATE_PAGE, json!({"url": self.censor.as_url(url, &mut self.secrets)})),
            Deed::Back => (NAVIGATE_PAGE, json!({"type": "back"})),
            Deed::Forward => (NAVIGATE_PAGE, json!({"type": "forward"})),
            Deed::Reload => (NAVIGATE_PAGE, json!({"type": "reload"})),
            Deed::Answer { accepted, text } => {
                let (action, text) =
                    (if *accepted { "accept" } else { "dismiss" }, text.as_ref().map(|it| self.entry(it)));
                (HANDLE_DIALOG, json!({"action": action, "promptText": text}))
            }
            Deed::Await(waited) => {
                ("wait_for", json!({"uid": uid, "state": "enabled", "timeout": (waited.as_secs() * 2 + 5) * 1000}))
            }
        };
        let given = arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let arguments: Map<String, Value> = given.map(|(name, value)| (name.clone(), value.clone())).collect();
        data!({"tool": tool, "arguments": arguments})
    }
}
