//! The input that tools give, with the ways to find its elements again, for writing it down as a test.

use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::snapshot::{self, Depth, plain_uid};
use tabscope_page::{Element, Page, PageEvent, Result, element};

use crate::focus;
use crate::locator::{self, Locator};
use crate::pointer::Click;

#[derive(Clone)]
pub enum Gesture {
    /// A tool has looked an element up. With what it was called, and the names that will find it in another run.
    Lookup(String, Locator, Vec<Untrusted>),
    Click {
        target: Locator,
        click: Click,
        is_tap: bool,
    },
    /// With its text selected.
    Focus(Locator),
    /// Keys are about to be typed into it.
    Typing(Locator),
    Insert(String),
    /// Such as `Control+a`.
    Press(String),
    /// A select, or an input with a picker of the browser's, got these values.
    Assign(Locator, Vec<String>),
    DragBy(Locator, f64, f64),
    /// A file input got the files.
    Files(Locator),
    /// The files were dropped on the element.
    Drop,
}

/// `None` unless the page is being transcribed.
#[derive(Default)]
struct Gestures(Mutex<Option<Vec<Gesture>>>);

/// Notes the gestures on one page until it is finished or dropped.
pub struct Transcript(Arc<Gestures>);

impl Transcript {
    pub fn finish(self) -> Vec<Gesture> {
        self.0.0.lock().take().unwrap_or_default()
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        self.0.0.lock().take();
    }
}

pub fn start(page: &Page) -> Transcript {
    let gestures = page.slot::<Gestures>();
    *gestures.0.lock() = Some(Vec::new());
    Transcript(gestures)
}

fn is_running(page: &Page) -> bool {
    page.slot::<Gestures>().0.lock().is_some()
}

pub(crate) fn note(page: &Page, gesture: impl FnOnce() -> Gesture) {
    if let Some(gestures) = &mut *page.slot::<Gestures>().0.lock() {
        gestures.push(gesture());
    }
}

pub async fn note_typing(page: &Arc<Page>) {
    if is_running(page)
        && let Some((frame, _)) = focus::with_frame(page).await
        && let Ok(field) = element::from_call(page, &frame, js::focused_element()).await
    {
        // Without its field, typed text is judged by itself.
        let _ = note_on(&field, Gesture::Typing).await;
    }
}

/// The lookup of an element that is there now, and is the only one to fit.
pub async fn look_up_now(page: &Arc<Page>, wanted: &str) -> Option<Gesture> {
    if plain_uid(wanted).is_none() {
        let root = snapshot::look(page, Depth::Quick).await.ok()?;
        if snapshot::matches(page, &root, wanted.trim()).await.ok()?.nodes.len() != 1 {
            return None;
        }
    }
    lookup(&element::to_read(page, wanted).await.ok()?, wanted).await.ok()
}

async fn lookup(element: &Element, wanted: &str) -> Result<Gesture> {
    let (locator, root) = (locator::of(element).await?, snapshot::look(&element.page, Depth::Quick).await?);
    let names = locator.traits.lasting_names(&root, element.frame.document, false).1;
    Ok(Gesture::Lookup(wanted.to_owned(), locator, names))
}

pub(crate) async fn note_on(element: &Element, gesture: impl FnOnce(Locator) -> Gesture) -> Result<()> {
    note_by(element, js::locator_of(), gesture).await
}

/// For the node that stands for it, which has just been aimed at.
pub(crate) async fn note_aimed(element: &Element, gesture: impl FnOnce(Locator) -> Gesture) -> Result<()> {
    note_by(element, js::locator_of_aim(), gesture).await
}

async fn note_by(
    element: &Element,
    call: js::Call<js::OnObject>,
    gesture: impl FnOnce(Locator) -> Gesture,
) -> Result<()> {
    if is_running(&element.page) {
        let locator = locator::by_call(element, call).await?;
        note(&element.page, || gesture(locator));
    }
    Ok(())
}

/// Notes each element that a tool looks up.
pub fn on_event(page: &Arc<Page>, event: PageEvent) {
    let PageEvent::ElementFound { wanted, uid, waits } = event else { return };
    if is_running(page) {
        let (page, wanted, uid) = (page.clone(), wanted.to_owned(), uid.to_owned());
        waits.add(async move {
            let lookup = lookup(&element::by_uid(&page, &uid).await?, &wanted).await?;
            note(&page, || lookup);
            Ok(())
        });
    }
}
