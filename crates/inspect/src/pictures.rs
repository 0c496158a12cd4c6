//! Screenshots, and the page as it prints.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use tabscope_cdp::page::{CaptureScreenshot, Clip, GetLayoutMetrics, PrintToPdf};
use tabscope_chrome::{OnDrop, Stream, from_base64};
use tabscope_injected as js;
use tabscope_page::{Element, Frame, Page, geometry, navigation, world};
use tokio::time::timeout;

use crate::error::{Error, Result};

const FRAME_TIMEOUT: Duration = Duration::from_millis(500);

pub enum Area<'a> {
    Viewport,
    FullPage,
    Element(&'a Element),
}

/// A rectangle of the page in CSS pixels.
#[derive(Clone, Copy)]
pub struct Region {
    x: f64,
    y: f64,
    pub width: f64,
    pub height: f64,
    /// Image pixels to a CSS pixel, at full size.
    pub density: f64,
    /// The part of `density` that comes from a mobile page being zoomed to fit.
    zoom: f64,
    /// The person's own zoom, by which a clip is measured.
    browser_zoom: f64,
    scroll: (f64, f64),
    is_viewport: bool,
    fits_viewport: bool,
    page_scrolls: bool,
}

impl Region {
    /// Whether it is the viewport of a page that has more.
    pub fn leaves_page_out(&self) -> bool {
        self.is_viewport && self.page_scrolls
    }

    /// A box in the region as a box in the viewport.
    pub fn in_viewport(&self, [x, y, width, height]: [f64; 4]) -> [f64; 4] {
        [x + self.x - self.scroll.0, y + self.y - self.scroll.1, width, height]
    }

    /// A box in the viewport as a box in the region, if any of it lies there.
    pub fn locate(&self, [x, y, width, height]: [f64; 4]) -> Option<[f64; 4]> {
        let (x, y) = (x + self.scroll.0 - self.x, y + self.scroll.1 - self.y);
        (x < self.width && y < self.height && x + width > 0.0 && y + height > 0.0).then_some([x, y, width, height])
    }
}

/// What a picture of the full page does not show.
#[derive(Default, Deserialize)]
pub struct Lacking {
    /// How many images have not finished loading.
    pub images: usize,
    /// How many elements scroll on their own, and show only a part of their content.
    pub scrollers: usize,
    /// How many blocks may wait to be scrolled to, for which there was no time.
    pub blocks: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metrics {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    page_width: f64,
    page_height: f64,
    ratio: f64,
    zoom: f64,
}

/// Lays all of the page out, until the guard is dropped.
pub async fn unfold(page: &Page) -> Result<(impl Send + Sync + use<'_>, Lacking)> {
    let (guard, mut lacking) = unfold_with(page, js::unfold_page()).await?;
    lacking.scrollers += cut_frames(page).await;
    Ok((guard, lacking))
}

/// Has the text show that waits to be scrolled to, until the guard is dropped.
pub async fn unfold_text(page: &Page) -> Result<(impl Send + Sync + use<'_>, Lacking)> {
    unfold_with(page, js::unfold_text()).await
}

async fn unfold_with(page: &Page, call: js::Call) -> Result<(impl Send + Sync + use<'_>, Lacking)> {
    let frame = page.main_frame()?;
    let guard = OnDrop({
        let frame = frame.clone();
        move || world::tell(page, &frame, js::fold_page())
    });
    Ok((guard, world::call(page, &frame, call).await?))
}

/// How many child frames show only a part of their document.
async fn cut_frames(page: &Page) -> usize {
    let is_cut = async |frame: &Frame| {
        let view = timeout(FRAME_TIMEOUT, world::call::<Metrics>(page, frame, js::view_metrics())).await;
        matches!(view, Ok(Ok(view)) if view.height > 1.0 && view.page_height > view.height + 2.0)
    };
    join_all(page.frames().iter().skip(1).map(is_cut)).await.into_iter().filter(|is_cut| *is_cut).count()
}

/// The page as it prints.
pub async fn pdf(page: &Page) -> Result<Vec<u8>> {
    let session = page.session()?;
    let print = PrintToPdf { print_background: true, prefer_css_page_size: true, transfer_mode: "ReturnAsStream" };
    let handle = session.call(print).await?.stream.unwrap_or_default();
    let (mut stream, mut bytes) = (Stream::new(session, handle), Vec::new());
    while let Some(piece) = stream.next().await? {
        bytes.extend(piece);
    }
    Ok(bytes)
}

pub async fn region(page: &Page, area: Area<'_>) -> Result<Region> {
    let bounds = if let Area::Element(element) = area { Some(geometry::bounds(element).await?) } else { None };
    let layout = page.session()?.call(GetLayoutMetrics {});
    let mut view: Metrics = world::call(page, &page.main_frame()?, js::view_metrics()).await?;
    let layout = layout.await?;
    // A script counts from where the page starts, which is its right side in Arabic. A clip counts from the left.
    view.x += (layout.css_layout_viewport.page_x - view.x).trunc();
    view.y += (layout.css_layout_viewport.page_y - view.y).trunc();
    let viewport = [view.x, view.y, view.width, view.height];
    let [x, y, width, height] = match (&area, bounds) {
        (_, Some([x, y, width, height])) => [view.x + x, view.y + y, width, height],
        (Area::FullPage, _) => [0.0, 0.0, view.page_width, view.page_height],
        _ => viewport,
    };
    let fits_viewport =
        x >= view.x && y >= view.y && x + width <= view.x + view.width && y + height <= view.y + view.height;
    let is_viewport = matches!(area, Area::Viewport);
    let zoom = if is_viewport { view.zoom } else { 1.0 };
    Ok(Region {
        x,
        y,
        width,
        height,
        density: view.ratio * zoom,
        zoom,
        browser_zoom: layout.css_visual_viewport.zoom.unwrap_or(1.0),
        scroll: (view.x, view.y),
        is_viewport,
        fits_viewport: fits_viewport || is_viewport,
        page_scrolls: view.page_height > view.height + 2.0 || view.page_width > view.width + 2.0,
    })
}

/// The image's bytes. `scale` is at most 1; `quality` counts for JPEG and WebP.
pub async fn screenshot(page: &Page, region: Region, scale: f64, format: &str, quality: Option<u8>) -> Result<Vec<u8>> {
    let [x, y, width, height] = [region.x, region.y, region.width, region.height].map(|it| it * region.browser_zoom);
    let mut capture = page.session()?.call(CaptureScreenshot {
        format: format.into(),
        quality: if format == "png" { None } else { quality },
        // A clip makes Chrome lay the page out anew, which the plain viewport does not need.
        clip: (!region.is_viewport || scale < 1.0).then_some(Clip { x, y, width, height, scale: scale * region.zoom }),
        capture_beyond_viewport: !region.fits_viewport,
        optimize_for_speed: true,
    });
    // A tab in the background may never draw the frame. It is brought forward, late where a person would see that.
    let is_unseen = page.chrome().settings().source.switches().is_some_and(|it| it.headless);
    let image = loop {
        match timeout(Duration::from_millis(if is_unseen { 200 } else { 2000 }), &mut capture).await {
            Ok(image) => break image?,
            Err(_) => navigation::bring_to_front(page).await?,
        }
    };
    if image.data.is_empty() {
        return Err(Error::AreaTooLarge { format: format.into() });
    }
    Ok(from_base64(&image.data)?)
}
