//! Putting a highlight up, and taking it down.

use tabscope_guide::{Guide, Obstacle, Tip};

use super::common::{GUIDE, MAX_LABEL, MAX_TIP, turn, wording};
use super::waits;
use crate::prelude::*;

pub const ABOUT_HIGHLIGHT: &str =
    "Show the person one step: ring an element and put a tip beside it. Replaces the last highlight. Then wait.";

/// The tools that name no element, and so are the same under `--guide`.
pub fn without_element() -> [Tool; 3] {
    let about_cancel = "Remove the highlight and end every wait on the page as closed, in other processes too.";
    [
        waits::monitor_action_tool(),
        Tool::on_page("clear_highlight", &GUIDE, "Remove the ring and the tip.", clear_highlight).access(Access::Free),
        Tool::on_page("cancel_guide", &GUIDE, about_cancel, cancel_guide).access(Access::Free),
    ]
}

/// Briefly, since taking a guide down must work on a page that is held up.
async fn let_earlier_calls_pass(cx: &Cx, page: &Arc<Page>) {
    if let Some(turn) = turn(cx, page) {
        let _ = tokio::time::timeout(Duration::from_secs(3), turn.reached()).await;
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Highlight {
    pub uid: String,
    /// Plain text, in the person's language
    pub tip: String,
    /// Adds a button with this label, which also ends the wait
    pub next_label: Option<String>,
}

pub async fn highlight(cx: Cx, page: Arc<Page>, args: Highlight) -> Result {
    let text = wording("tip", Some(&args.tip), MAX_TIP)?
        .ok_or_else(|| Failure::new("The tip is empty.").next("Say in it what the person should do."))?;
    let tip = Tip::new(text, wording("nextLabel", args.next_label.as_deref(), MAX_LABEL)?);
    let guide = Guide::of(&page);
    let (element, obstacle) = guide.highlight(&args.uid, tip).await?;
    waits::remember(&cx, &guide);
    let (role, name) = (&element.role, element.name());
    cx.say(match (role.is_empty(), name.is_empty()) {
        (true, true) => phrase!("Highlighted {}.", &element.uid),
        (true, false) => phrase!("Highlighted {}.", name.clip(100).quoted()),
        (false, _) => phrase!("Highlighted {role} {}.", name.clip(100).quoted()),
    });
    match obstacle {
        Some(Obstacle::Disabled) => {
            cx.say("It is disabled, so the person cannot use it yet. Guide them to what enables it.")
        }
        Some(Obstacle::Covered) => {
            cx.say("Another element covers it, so the person cannot click it yet. Guide them past that first.")
        }
        None => {}
    }
    Ok(())
}

async fn clear_highlight(cx: Cx, page: Arc<Page>, _: NoArguments) -> Result {
    let_earlier_calls_pass(&cx, &page).await;
    cx.say(if Guide::of(&page).clear().await { "Cleared the highlight." } else { "Nothing was highlighted." });
    Ok(())
}

async fn cancel_guide(cx: Cx, page: Arc<Page>, _: NoArguments) -> Result {
    let_earlier_calls_pass(&cx, &page).await;
    Guide::of(&page).cancel().await?;
    cx.say("Cancelled the guide.");
    Ok(())
}
