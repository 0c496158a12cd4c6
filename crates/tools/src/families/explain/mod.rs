//! From an element to its component, and from a symptom to its cause.

mod element;
mod steps;
mod telling;
mod watches;

use tabscope_explain::Component;

use crate::prelude::*;

pub fn tools() -> Vec<Tool> {
    let explain = "Find why steps misbehave. Runs them as run_steps does, and tells the app's functions that ran, caught \
        exceptions with variables, state changes and renders, with file and line.";
    let inspect =
        "Show an element's components with file, line, props and state, its handlers, and why it is hidden or covered.";
    vec![
        Tool::on_page(steps::EXPLAIN_STEPS, &DEBUGGING, explain, steps::explain_steps)
            .access(Access::Steps)
            .deadline(600),
        Tool::on_page("inspect_element", &DEBUGGING, inspect, element::inspect_element).read_only(),
    ]
}

/// The nearest of the app's own components that rendered an element, if the page tells that soon.
pub async fn component_of(page: &Arc<Page>, uid: &str) -> Option<Component> {
    const TIMEOUT: Duration = Duration::from_secs(3);
    let find = async { tabscope_explain::nearest_component(&tabscope_page::element::to_read(page, uid).await?).await };
    tokio::time::timeout(page.stretch(TIMEOUT), find).await.ok()?.ok()?
}
