//! What the tools of the guide have in common: their category, their turn, and the limits of their words.

use tabscope_chrome::Turn;

use crate::prelude::*;

pub static GUIDE: Category = Category::new(
    "Guide",
    "categoryGuide",
    false,
    "Offer the tools that point a person at an element and wait for them",
);

/// In characters.
pub const MAX_TIP: usize = 2000;

pub const MAX_LABEL: usize = 60;

/// For a tool outside the lane that must not overtake a highlight. A step of another call is in order already.
pub fn turn(cx: &Cx, page: &Arc<Page>) -> Option<Turn> {
    (!cx.holds(page)).then(|| page.lane().join())
}

/// Trimmed, and `None` if that leaves nothing.
pub fn wording(argument: &str, text: Option<&str>, limit: usize) -> Result<Option<String>> {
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
