//! Showing a person what to do, and waiting until they have done it.

mod mode;
mod record;
mod waits;

use tabscope_chrome::Turn;
use tabscope_guide::{Guide, Obstacle, Tip};

use crate::prelude::*;

pub use mode::{GUIDE_MODE, spelled_for_mode};
pub use waits::DEFAULT_WAIT;

static GUIDE: Category = Category::new(
    "Guide",
    "categoryGuide",
    false,
    "Offer the tools that point a person at an element and wait for them",
);

pub static FLAGS: &[&Flag] = &[&GUIDE.switch, &GUIDE_MODE];

const ABOUT_HIGHLIGHT: &str =
    "Show the person one step: ring an element and put a tip beside it. Replaces the last highlight. Then wait.";
/// In characters.
pub const MAX_TIP: usize = 2000;
pub const MAX_LABEL: usize = 60;

pub fn tools() -> Vec<Tool> {
    let own = [
        Tool::on_page(HIGHLIGHT, &GUIDE, ABOUT_HIGHLIGHT, highlight),
        waits::wait_for_action_tool(waits::wait_for_action),
    ];
    own.into_iter()
        .chain(without_element())
        .chain([waits::pick_element_tool(), record::tool()])
        .chain(mode::tools())
        .collect()
}

pub fn is_guide_tool(name: &str) -> bool {
    super::REGISTRY.tools.iter().any(|tool| tool.name == name && tool.category.title == GUIDE.title)
}

/// The tools that name no element, and so are the same under `--guide`.
fn without_element() -> [Tool; 3] {
    let about_cancel = "Remove the highlight and end every wait on the page as closed, in other processes too.";
    [
        waits::monitor_action_tool(),
        Tool::on_page("clear_highlight", &GUIDE, "Remove the ring and the tip.", clear_highlight).access(Access::Free),
        Tool::on_page("cancel_guide", &GUIDE, about_cancel, cancel_guide).access(Access::Free),
    ]
}

/// For a tool outside the lane that must not overtake a highlight. A step of another call is in order already.
fn turn(cx: &Cx, page: &Arc<Page>) -> Option<Turn> {
    (!cx.holds(page)).then(|| page.lane().join())
}

/// Briefly, since taking a guide down must work on a page that is held up.
async fn let_earlier_calls_pass(cx: &Cx, page: &Arc<Page>) {
    if let Some(turn) = turn(cx, page) {
        let _ = tokio::time::timeout(Duration::from_secs(3), turn.reached()).await;
    }
}

/// Trimmed, and `None` if that leaves nothing.
fn wording(argument: &str, text: Option<&str>, limit: usize) -> Result<Option<String>> {
    let text = text.unwrap_or_default().trim();
    match text.chars().count() {
        0 => Ok(None),
        count if count <= limit => Ok(Some(text.to_owned())),
        count => {
            Err(Failure::new(format!("{argument} has {count} characters, and at most {limit} fit."))
                .next("Shorten it."))
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Highlight {
    uid: String,
    /// Plain text, in the person's language
    tip: String,
    /// Adds a button with this label, which also ends the wait
    next_label: Option<String>,
}

async fn highlight(cx: Cx, page: Arc<Page>, args: Highlight) -> Result {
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
