//! The elements of `watch`, some of which only the steps may create.

use tabscope_explain::Observer;
use tabscope_page::{Error, element};

use crate::prelude::*;

pub struct Watches<'a> {
    uids: &'a [String],
    /// The document that they were last looked for in.
    document: Option<u64>,
    /// The indexes of those that it did not have yet.
    missing: Vec<usize>,
    found: Vec<usize>,
}

impl<'a> Watches<'a> {
    pub fn new(uids: &'a [String]) -> Self {
        Self { uids, document: None, missing: Vec::new(), found: Vec::new() }
    }

    /// After a navigation, the watched elements are those of the new document. Only the first look can fail.
    pub async fn before_step(&mut self, page: &Arc<Page>, observer: &mut Observer) -> Result {
        let document = page.main_frame()?.document;
        if self.document == Some(document) || page.dialog().is_some() {
            return Ok(());
        }
        let is_first = self.document.replace(document).is_none();
        self.missing = (0..self.uids.len()).collect();
        for index in self.missing.clone() {
            self.look_for(page, observer, index, false).await.or_else(|it| if is_first { Err(it) } else { Ok(()) })?;
        }
        if !self.missing.is_empty() {
            // A page that cannot be asked now fails its step.
            let _ = observer.expect_elements().await;
        }
        Ok(())
    }

    pub async fn after_step(&mut self, page: &Arc<Page>, observer: &mut Observer) {
        const TIMEOUT: Duration = Duration::from_secs(3);
        if page.dialog().is_some() || page.main_frame().ok().map(|frame| frame.document) != self.document {
            return;
        }
        for index in self.missing.clone() {
            let _ = tokio::time::timeout(page.stretch(TIMEOUT), self.look_for(page, observer, index, true)).await;
        }
    }

    async fn look_for(&mut self, page: &Arc<Page>, observer: &mut Observer, index: usize, is_late: bool) -> Result {
        let element = match element::to_read(page, &self.uids[index]).await {
            Err(Error::NoSingleMatch { several: false, .. }) => return Ok(()),
            element => element?,
        };
        if element.frame.parent.is_some() {
            return Err(Failure::new("Only an element of the main frame can be watched."));
        }
        observer.watch(&element, index, is_late).await?;
        self.missing.retain(|other| *other != index);
        self.found.push(index);
        Ok(())
    }

    /// A line for each of those that are not among the `changed`.
    pub fn notes(&self, changed: &[usize]) -> Vec<Untrusted> {
        let still = self.uids.iter().enumerate().filter(|(index, _)| !changed.contains(index));
        let note = |(index, uid)| match Untrusted::from(uid).clip(100) {
            uid if self.found.contains(&index) => phrase!("No script wrote to {}.", uid),
            uid => phrase!("No single element matched {} before or after any step, so it was not watched.", uid),
        };
        still.map(note).collect()
    }
}
