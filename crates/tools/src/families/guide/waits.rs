//! The tools that wait for the person. Each reply is one JSON object.

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tabscope_guide::{Guide, Outcome, Until};
use tabscope_reply::{Data, DataFormat, data};

use super::common::{GUIDE, MAX_TIP, turn, wording};
use crate::families::explain::component_of;
use crate::families::navigation::time_limit;
use crate::prelude::*;

/// Under the minute after which common clients give up on a call.
pub const DEFAULT_WAIT: Duration = Duration::from_secs(45);
const DEFAULT_POLL_MS: u64 = 250;
const MAX_REMEMBERED: usize = 50;

pub fn wait_for_action_tool<A, F>(run: fn(Cx, Arc<Page>, A) -> F) -> Tool
where
    A: DeserializeOwned + JsonSchema + 'static,
    F: Future<Output = Result> + Send + 'static,
{
    let about = "Wait until the person clicks the highlighted element or finishes entering its value. \
                 Gives done, closed (stop guiding) or timeout (wait again).";
    waiting(Tool::on_page("wait_for_action", &GUIDE, about, run)).read_only().answered_early_by(answer_for_closed_tab)
}

pub fn monitor_action_tool() -> Tool {
    let about = "Wait, across navigations, until one of the conditions holds. With none, and in its reply, as \
                 wait_for_action.";
    waiting(Tool::on_page("monitor_action", &GUIDE, about, monitor_action))
        .read_only()
        .answered_early_by(answer_for_closed_tab)
}

pub fn pick_element_tool() -> Tool {
    let about = "Ask the person to point at an element; get its uid, role, name, component and source line, and their \
                 note. The app does not get that click.";
    waiting(Tool::on_page("pick_element", &GUIDE, about, pick_element))
}

/// The person may well open a dialog or close the tab, so neither interrupts it.
pub fn waiting(tool: Tool) -> Tool {
    tool.access(Access::Free).deadline(DEFAULT_WAIT.as_secs() + 15).bare()
}

/// The guides that this client has used, the latest last. They outlive their tabs.
#[derive(Default)]
struct Remembered(Mutex<Vec<Guide>>);

pub fn remember(cx: &Cx, guide: &Guide) {
    let remembered = cx.slot::<Remembered>();
    let mut guides = remembered.0.lock();
    guides.retain(|other| other.page().id() != guide.page().id());
    if guides.len() == MAX_REMEMBERED {
        guides.remove(0);
    }
    guides.push(guide.clone());
}

/// A tab that was closed since its highlight has no page to route to, but still has an answer.
fn answer_for_closed_tab(cx: &Cx, arguments: &Map<String, Value>) -> bool {
    let remembered = cx.slot::<Remembered>();
    let mut guides = remembered.0.lock();
    let place = match arguments.get("pageId").or(arguments.get("tabId")) {
        Some(id) => guides.iter().position(|guide| *id == guide.page().id()),
        None => guides.len().checked_sub(1),
    };
    let closed = place.filter(|place| guides[*place].page().has_ended()).map(|place| guides.remove(place));
    let Some(outcome) = closed.and_then(|guide| guide.last_word()) else { return false };
    let has_condition =
        arguments.iter().any(|(name, value)| name.starts_with("until") && *value != false && value != "");
    tell(cx, if has_condition && matches!(outcome, Outcome::Used(_)) { Outcome::Closed } else { outcome });
    true
}

#[derive(Serialize)]
struct Told {
    #[serde(flatten)]
    outcome: Data,
    /// After a time-out, for a program that would draw a lost highlight again.
    #[serde(skip_serializing_if = "Option::is_none")]
    highlighted: Option<bool>,
}

impl Section for Told {
    fn render(&self, out: &mut Text) {
        out.data(self.outcome.clone(), DataFormat::Json);
    }
}

fn tell(cx: &Cx, outcome: Outcome) {
    let is_timeout = matches!(outcome, Outcome::Timeout);
    let highlighted = cx.page().filter(|_| is_timeout).map(|page| Guide::of(&page).is_shown());
    cx.add(Told { outcome: data_of(outcome), highlighted });
}

fn data_of(outcome: Outcome) -> Data {
    match outcome {
        Outcome::Used(event) => data!({"done": true, "by": "action", "event": event}),
        Outcome::Next => data!({"done": true, "by": "next"}),
        Outcome::Url(url) => data!({"done": true, "by": "url", "url": url.clip(1000)}),
        Outcome::Selector => data!({"done": true, "by": "selector"}),
        Outcome::Gone => data!({"done": true, "by": "gone"}),
        Outcome::Picked { uid, role, name, note } => {
            let picked = data!({"done": true, "uid": uid, "role": role, "name": name.clip(300)});
            Data::merge([picked].into_iter().chain(note.map(|note| data!({"note": note}))))
        }
        Outcome::Closed => data!({"closed": true}),
        Outcome::Timeout => data!({"timeout": true}),
    }
}

async fn wait(cx: &Cx, page: &Arc<Page>, until: Until, timeout: Option<u64>) -> Result {
    let guide = Guide::of(page);
    remember(cx, &guide);
    tell(cx, guide.wait(turn(cx, page), &until, time_limit(timeout).unwrap_or(DEFAULT_WAIT)).await?);
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
pub struct WaitForAction {
    /// In place of the highlighted element
    pub uid: Option<String>,
    /// ms, default 45000
    pub timeout: Option<u64>,
}

pub async fn wait_for_action(cx: Cx, page: Arc<Page>, args: WaitForAction) -> Result {
    let element = args.uid.filter(|uid| !uid.is_empty());
    wait(&cx, &page, Until { element, ..Until::default() }, args.timeout).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MonitorAction {
    /// The URL contains this text
    until_url: Option<String>,
    /// This CSS selector matches
    until_selector: Option<String>,
    /// The highlighted element leaves the page
    #[serde(default)]
    until_gone: bool,
    /// How often to try the selector
    poll_ms: Option<u64>,
    /// ms, default 45000
    timeout: Option<u64>,
}

async fn monitor_action(cx: Cx, page: Arc<Page>, args: MonitorAction) -> Result {
    // Some clients send an empty string for an argument that they leave out, and every URL contains that.
    let given = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let poll = Duration::from_millis(args.poll_ms.unwrap_or(DEFAULT_POLL_MS).clamp(20, 10_000));
    let (url, selector) = (given(args.until_url), given(args.until_selector));
    wait(&cx, &page, Until { element: None, url, selector, gone: args.until_gone, poll }, args.timeout).await
}

#[derive(Deserialize, JsonSchema)]
struct PickElement {
    /// What to ask the person
    tip: Option<String>,
    /// ms, default 45000
    timeout: Option<u64>,
}

async fn pick_element(cx: Cx, page: Arc<Page>, args: PickElement) -> Result {
    let tip = wording("tip", args.tip.as_deref(), MAX_TIP)?.unwrap_or("Click the element that you mean.".into());
    let outcome =
        Guide::of(&page).pick(turn(&cx, &page), tip, time_limit(args.timeout).unwrap_or(DEFAULT_WAIT)).await?;
    let Outcome::Picked { uid, .. } = &outcome else {
        tell(&cx, outcome);
        return Ok(());
    };
    let component = component_of(&page, uid).await;
    let source = component.map(|it| data!({"component": it.name, "source": it.position.file_and_line()}));
    cx.add(Told { outcome: Data::merge([data_of(outcome)].into_iter().chain(source)), highlighted: None });
    Ok(())
}
