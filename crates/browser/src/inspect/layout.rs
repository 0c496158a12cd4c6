//! Faults of the layout, down to their rules, and trying a page at other widths.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tabscope_model::Untrusted;
use tabscope_outline::NodeId;
use tokio::time::timeout;

use super::sight::{Found, Hindrance};
use super::styles::StyleReader;
use crate::input::Element;
use crate::page::{Extension, Frame};
use crate::{Error, Page, Result};

pub(super) const SCENE: Extension = Extension { name: "scene", scripts: &[tabscope_injected::SCENE] };

pub(super) const MAX_FRAMES: usize = 10;
pub(super) const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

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

impl Page {
    /// Up to `limit` for each frame. Without a `scope`, the whole page counts.
    pub async fn layout_faults(self: &Arc<Self>, scope: Option<&Element>, limit: usize) -> Result<LayoutFaults> {
        let mut all = LayoutFaults::default();
        let top = match scope {
            Some(scope) => scope,
            None => &self.document().await?,
        };
        if !top.add_faults(&mut all, limit).await? && scope.is_some() {
            return Err(top.refusal("It is not rendered, so it has no layout."));
        }
        let mut checked = 0;
        for frame in self.readable_frames() {
            let check = async {
                let document = self.element_from(&frame, "() => document").await?;
                if !document.is_shown_within(top).await? {
                    return Ok::<_, Error>(true);
                }
                checked += 1;
                Ok(checked <= MAX_FRAMES && document.add_faults(&mut all, limit).await.map(|_| true)?)
            };
            if frame.id != top.frame.id && !matches!(timeout(self.stretch(FRAME_TIMEOUT), check).await, Ok(Ok(true))) {
                all.unchecked_frames += usize::from(self.frame(&frame.id).is_some());
            }
        }
        Ok(all)
    }

    pub async fn resizer(&self) -> Result<Resizer<'_>> {
        let remember = async |frame: &Frame| {
            self.extend_world(frame, &SCENE).await?;
            self.call_in::<()>(frame, "rememberScroll", json!([])).await
        };
        let frames = self.readable_frames();
        join_all(frames.iter().map(|frame| timeout(self.stretch(FRAME_TIMEOUT), remember(frame)))).await;
        let (main, source) = (self.main_frame()?, "() => document.documentElement?.clientWidth ?? 0");
        let (size, layout_width) = tokio::try_join!(self.size(), self.call_isolated(&main, source, json!([])))?;
        Ok(Resizer { page: self, own_size: size, layout_width, width: size.0 })
    }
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

    pub async fn set_width(&mut self, width: u32) -> Result<()> {
        self.width = width;
        self.page.note_setting();
        self.page.override_size(Some((width, self.own_size.1)).filter(|size| *size != self.own_size))?.await?;
        Ok(())
    }
}

impl Drop for Resizer<'_> {
    fn drop(&mut self) {
        if self.width != self.own_size.0 {
            self.page.override_size(None).into_iter().for_each(crate::cdp::Pending::ignore);
        }
        self.page.frames().iter().for_each(|frame| self.page.tell(frame, "putScrollBack", &[]));
    }
}

impl Element {
    /// Gives whether it is rendered.
    async fn add_faults(&self, all: &mut LayoutFaults, limit: usize) -> Result<bool> {
        self.page().extend_world(&self.frame, &SCENE).await?;
        let Answer { is_shown, count, faults } = self.call("findLayoutFaults", json!([limit])).await?;
        all.left_out += count.saturating_sub(faults.len());
        if faults.is_empty() {
            return Ok(is_shown);
        }
        let mut reader = StyleReader::open(self.page(), &self.frame.session).await?;
        for Reported { kind, node, causes, scroller, details } in faults {
            let pane = self.explain(scroller.into_iter().collect(), &mut reader).await?.pop();
            // Its author has asked for the scrolling.
            if pane.as_ref().is_some_and(|pane| !pane.declarations.is_empty()) {
                continue;
            }
            let (uid, causes) = (self.page().uid_of(&self.frame, node), self.explain(causes, &mut reader).await?);
            all.faults.push(LayoutFault { kind, uid, details, pane: pane.and_then(|pane| pane.culprit), causes });
        }
        Ok(true)
    }

    /// For a document: whether its frame is seen, and lies within `top`.
    async fn is_shown_within(&self, top: &Self) -> Result<bool> {
        for step in self.way_out().await? {
            if !step.owner.call::<bool>("isPerceived", json!([])).await? {
                return Ok(false);
            } else if step.owner.frame.id == top.frame.id {
                return step.owner.call_with("liesWithin", top).await;
            }
        }
        Ok(false)
    }
}
