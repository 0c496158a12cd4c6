//! The ways in which Playwright can find an element.

use serde::Deserialize;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::snapshot::{Line, Traits};
use tabscope_page::world;
use tabscope_page::{Element, Page, Result, geometry};

/// One call of Playwright's, such as `getByRole`.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub by: By,
    /// A name, a label, an id or a selector. Empty for a role alone.
    pub text: Untrusted,
    pub role: Option<Untrusted>,
    #[serde(default)]
    pub exact: bool,
    pub has_text: Option<Untrusted>,
    /// From 0.
    pub nth: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum By {
    Role,
    Label,
    Placeholder,
    TestId,
    Text,
    Css,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Locator {
    /// Each led to the element alone. The best comes first.
    pub chains: Vec<Vec<Query>>,
    /// The `<iframe>` of each frame around it, the outermost first.
    #[serde(skip)]
    pub frames: Vec<Locator>,
    /// Its text, or the start of that.
    pub text: Untrusted,
    pub is_text_whole: bool,
    /// What a field is for.
    pub label: Untrusted,
    pub is_password: bool,
    pub is_input: bool,
    pub is_shown: bool,
    pub is_select: bool,
    /// Those of `expanded`, `pressed` and `selected` that it has as ARIA attributes.
    pub aria_states: Vec<String>,
    /// Where it takes a press, if not in its middle.
    pub point: Option<(i32, i32)>,
    pub(crate) traits: Traits,
}

pub async fn of(element: &Element) -> Result<Locator> {
    by_call(element, js::locator_of()).await
}

pub(crate) async fn by_call(element: &Element, call: js::Call<js::OnObject>) -> Result<Locator> {
    let mut locator: Locator = element.call(call).await?;
    for step in geometry::way_out(element).await?.iter().rev() {
        locator.frames.push(step.owner.call(js::locator_of()).await?);
    }
    Ok(locator)
}

/// Whether Playwright finds one of the texts in the element's document.
pub async fn shows_text(element: &Element, texts: &[&str]) -> Result<bool> {
    world::call(&element.page, &element.frame, js::has_any_text(texts)).await
}

/// A query that matched a line of the main frame by `part` of its name, and matches nothing that shows now.
pub async fn absence_of(page: &Page, line: &Line, part: &str) -> Option<Query> {
    let frame = page.main_frame().ok().filter(|frame| frame.document == line.key.document)?;
    world::call(page, &frame, js::absence_of(line.role, part)).await.ok()?
}
