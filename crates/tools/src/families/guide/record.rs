//! `record_steps`: a person shows something, and it becomes steps.

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tabscope_guide::{Guide, Outcome};
use tabscope_interact::recording::{RecordedStep, Recording, UserInput};
use tabscope_page::journal;
use tabscope_reply::{Data, DataFormat, data};
use tokio::time::{sleep, timeout};

use super::common::{GUIDE, MAX_TIP, turn, wording};
use super::replay::ActionWriter;
use super::waits::{DEFAULT_WAIT, waiting};
use crate::families::navigation::time_limit;
use crate::families::steps::file;
use crate::families::steps::stable::Censor;
use crate::prelude::*;
use crate::sections::{fact_lines, unnumbered_change_line};
use crate::step::MAX_STEPS;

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
    let mut writer = ActionWriter::new(Censor::new(&cx));
    let steps: Vec<_> = (1..).zip(&recorded).map(|(number, step)| writer.action_of(number, step).to_step()).collect();
    let path =
        futures::future::OptionFuture::from(destination.as_ref().map(|it| file::write(&cx, it, &steps, false))).await;
    let caused = effects_of(&cx, &page, &recorded).await?;
    // The reply tells them, step by step.
    journal::take_effects(&page, None);
    let ActionWriter { secrets, notes, .. } = writer;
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
        let is_entry = matches!(step.input, UserInput::Fill(_) | UserInput::Type(_));
        let changes = step.changes.iter().filter(|(line, _)| !(is_entry && line.value().is_some()));
        lines.extend(changes.filter_map(|(line, difference)| unnumbered_change_line(line, difference)));
        let more = lines.len().saturating_sub(room);
        lines.truncate(room);
        lines.extend((more > 0).then(|| phrase!("and {more} more")));
        all.extend((!lines.is_empty()).then(|| data!({"step": number, "effects": lines})));
    }
    Ok(all)
}
