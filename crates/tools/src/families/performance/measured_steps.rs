//! Steps whose effect on one page is measured.

use crate::families::steps::{self, Step};
use crate::prelude::*;

/// Runs the steps, which must stay on `page`.
pub async fn run(cx: &Cx, page: &Arc<Page>, steps: &[Step]) -> Result {
    let mut stray = None;
    let outcome = steps::run(cx, steps, |number, _, step, _| {
        stray = stray.or(step.page().filter(|other| !Arc::ptr_eq(other, page)).map(|other| (number, other.id())));
    });
    let outcome = outcome.await;
    cx.set_page(page);
    let Some((step, other)) = stray else { return outcome };
    Err(Failure::new(format!("Step {step} ran on page {other}, but page {} is measured.", page.id()))
        .next("Give the pageId of the page to measure, and steps that stay on it."))
}
