//! Faults of the layout, down to their rules, and trying a page at other widths.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde::{Deserialize, Serialize};
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_outline::NodeId;
use tabscope_page::world;
use tabscope_page::{Element, Page, action, element, emulation, frames, geometry, snapshot};
use tokio::time::timeout;

use crate::error::{Error, Result};
use crate::sight::{self, Found, Hindrance};
use crate::styles::StyleReader;

pub(crate) const MAX_FRAMES: usize = 10;
pub(crate) const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

/// Worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum FaultKind {
    /// It makes the page, or the app's main pane, scroll sideways.
    Overflow,
    Covered,
    Overlap,
    ClippedAcross,
    ClippedDown,
    BrokenImage,
}

pub struct LayoutFault {
    pub kind: FaultKind,
    pub uid: String,
    pub details: Details,
    /// The selector of the pane that scrolls sideways, unless that is the page.
    pub pane: Option<Untrusted>,
    pub causes: Vec<Hindrance>,
}

#[derive(Deserialize)]
pub struct Details {
    /// Such as `<a.more> "Notes"`.
    pub element: Untrusted,
    pub pixels: f64,
    /// How much of it is covered.
    pub percent: Option<f64>,
    /// What covers it.
    pub other: Option<Untrusted>,
    /// The address of an image.
    pub source: Untrusted,
    /// How many more elements have the same fault, and the first of those.
    pub alike: usize,
    pub others: Vec<Untrusted>,
}

#[derive(Default)]
pub struct LayoutFaults {
    pub faults: Vec<LayoutFault>,
    /// How many more there are.
    pub left_out: usize,
    pub unchecked_frames: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    is_shown: bool,
    count: usize,
    faults: Vec<Reported>,
}

#[derive(Deserialize)]
struct Reported {
    kind: FaultKind,
    node: NodeId,
    causes: Vec<Found>,
    scroller: Option<Found>,
    #[serde(flatten)]
    details: Details,
}

/// Up to `limit` for each frame. Without a `scope`, the whole page counts.
pub async fn faults(page: &Arc<Page>, scope: Option<&Element>, limit: usize) -> Result<LayoutFaults> {
    let mut all = LayoutFaults::default();
    let top = match scope {
        Some(scope) => scope,
        None => &element::main_document(page).await?,
    };
    if !add_faults(top, &mut all, limit).await? && scope.is_some() {
        return Err(Error::NotRendered { uid: top.uid.clone() });
    }
    let mut checked = 0;
    for frame in frames::readable(page) {
        let check = async {
            let document = element::document_of(page, &frame).await?;
            if !is_shown_within(&document, top).await? {
                return Ok::<_, Error>(true);
            }
            checked += 1;
            Ok(checked <= MAX_FRAMES && add_faults(&document, &mut all, limit).await.map(|_| true)?)
        };
        if frame.id != top.frame.id && !matches!(timeout(page.stretch(FRAME_TIMEOUT), check).await, Ok(Ok(true))) {
            all.unchecked_frames += usize::from(page.frame(&frame.id).is_some());
        }
    }
    Ok(all)
}

pub async fn resizer(page: &Page) -> tabscope_page::Result<Resizer<'_>> {
    let remember = |frame| world::call::<()>(page, frame, js::remember_scroll());
    let frames = frames::readable(page);
    join_all(frames.iter().map(|frame| timeout(page.stretch(FRAME_TIMEOUT), remember(frame)))).await;
    let main = page.main_frame()?;
    let (size, layout_width) = tokio::try_join!(emulation::size(page), world::call(page, &main, js::layout_width()))?;
    Ok(Resizer { page, own_size: size, layout_width, width: size.0 })
}

/// Gives a page other widths. When it is dropped, the page has its own size and its scroll positions again.
pub struct Resizer<'a> {
    page: &'a Page,
    own_size: (u32, u32),
    layout_width: u32,
    width: u32,
}

impl Resizer<'_> {
    pub fn own_width(&self) -> u32 {
        self.own_size.0
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// A phone lays out a page without a viewport tag at a width of its own choice.
    pub fn ignores_viewport(&self) -> bool {
        self.page.emulation().viewport.is_some_and(|it| it.is_mobile && self.layout_width > it.width + 1)
    }

    pub async fn set_width(&mut self, width: u32) -> tabscope_page::Result<()> {
        self.width = width;
        action::note_setting(self.page);
        emulation::override_size(self.page, Some((width, self.own_size.1)).filter(|size| *size != self.own_size))?
            .await?;
        Ok(())
    }
}

impl Drop for Resizer<'_> {
    fn drop(&mut self) {
        if self.width != self.own_size.0 {
            emulation::override_size(self.page, None).into_iter().for_each(tabscope_cdp::Pending::ignore);
        }
        self.page.frames().iter().for_each(|frame| world::tell(self.page, frame, js::put_scroll_back()));
    }
}

/// Gives whether it is rendered.
async fn add_faults(element: &Element, all: &mut LayoutFaults, limit: usize) -> Result<bool> {
    let Answer { is_shown, count, faults } = element.call(js::find_layout_faults(limit)).await?;
    all.left_out += count.saturating_sub(faults.len());
    if faults.is_empty() {
        return Ok(is_shown);
    }
    let mut reader = StyleReader::open(&element.page, &element.frame.session).await?;
    for Reported { kind, node, causes, scroller, details } in faults {
        let pane = sight::explain(element, scroller.into_iter().collect(), &mut reader).await?.pop();
        // Its author has asked for the scrolling.
        if pane.as_ref().is_some_and(|pane| !pane.declarations.is_empty()) {
            continue;
        }
        let (uid, causes) = (
            snapshot::uid_of(&element.page, &element.frame, node),
            sight::explain(element, causes, &mut reader).await?,
        );
        all.faults.push(LayoutFault { kind, uid, details, pane: pane.and_then(|pane| pane.culprit), causes });
    }
    Ok(true)
}

/// For a document: whether its frame is seen, and lies within `top`.
async fn is_shown_within(element: &Element, top: &Element) -> Result<bool> {
    for step in geometry::way_out(element).await? {
        if !step.owner.call::<bool>(js::is_perceived()).await? {
            return Ok(false);
        } else if step.owner.frame.id == top.frame.id {
            return Ok(step.owner.call(js::lies_within(top.handle())).await?);
        }
    }
    Ok(false)
}
