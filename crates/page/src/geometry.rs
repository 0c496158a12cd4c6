//! Points between a frame and the frames around it, under any CSS transform.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tabscope_cdp::dom::GetBoxModel;
use tabscope_injected as js;

use crate::snapshot::Node;
use crate::{Element, Error, Frame, Page, Result, element, frames, world};

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn distance(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    /// The point at this share of the way.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share }
    }
}

/// A projective map of the plane.
struct Projection([[f64; 3]; 3]);

impl Projection {
    /// From a box of `size` at the origin onto the corners `quad`, clockwise from the top left.
    fn onto(quad: [f64; 8], size: Point) -> Self {
        let [x0, y0, x1, y1, x2, y2, x3, y3] = quad;
        let (sx, sy) = (x0 - x1 + x2 - x3, y0 - y1 + y2 - y3);
        let area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
        let g = (sx * (y3 - y2) - (x3 - x2) * sy) / area;
        let h = ((x1 - x2) * sy - sx * (y1 - y2)) / area;
        let rows = [[x1 - x0 + g * x1, x3 - x0 + h * x3, x0], [y1 - y0 + g * y1, y3 - y0 + h * y3, y0], [g, h, 1.0]];
        Self(rows.map(|[across, down, origin]| [across / size.x, down / size.y, origin]))
    }

    fn inverse(&self) -> Self {
        let [[a, b, c], [d, e, f], [g, h, i]] = self.0;
        Self([
            [e * i - f * h, c * h - b * i, b * f - c * e],
            [f * g - d * i, a * i - c * g, c * d - a * f],
            [d * h - e * g, b * g - a * h, a * e - b * d],
        ])
    }

    fn apply(&self, point: Point) -> Point {
        let [x, y, w] = self.0.map(|[across, down, origin]| across * point.x + down * point.y + origin);
        Point { x: x / w, y: y / w }
    }
}

/// The way from a frame out to its parent.
pub struct FrameExit {
    /// The `<iframe>`.
    pub owner: Element,
    to_process_root: Projection,
    from_process_root: Option<Projection>,
}

impl FrameExit {
    pub fn apply(&self, point: Point) -> Point {
        let point = self.to_process_root.apply(point);
        self.from_process_root.as_ref().map_or(point, |projection| projection.apply(point))
    }
}

/// From the element's frame out to the main frame. Chrome gives boxes relative to the topmost frame of a process.
pub async fn way_out(element: &Element) -> Result<Vec<FrameExit>> {
    let mut steps: Vec<FrameExit> = Vec::new();
    let mut frame = element.frame.clone();
    while frame.parent.is_some() {
        let (parent, node) = frames::owner_of(&element.page, &frame).await?;
        let owner = Element::resolve(&element.page, &parent, node, &element.uid, "", "").await?;
        let to_process_root = projection_of(&element.page, &frame, &owner).await?;
        if parent.session == frame.session
            && let Some(inner) = steps.last_mut()
        {
            inner.from_process_root = Some(to_process_root.inverse());
        }
        steps.push(FrameExit { owner, to_process_root, from_process_root: None });
        frame = parent;
    }
    Ok(steps)
}

/// Scrolls it into view, and gives its box in the main frame's viewport as x, y, width and height.
pub async fn bounds(element: &Element) -> Result<[f64; 4]> {
    let corners: Option<Vec<Point>> = element.call(js::reveal_corners()).await?;
    Ok(bounding_box(
        &in_main_frame(element, corners.ok_or_else(|| Error::NotVisible { uid: element.uid.clone() })?).await?,
    ))
}

/// Turns points in the viewport of the element's frame into points in that of the main frame.
pub async fn in_main_frame(element: &Element, points: Vec<Point>) -> Result<Vec<Point>> {
    let steps = way_out(element).await?;
    Ok(points.into_iter().map(|point| steps.iter().fold(point, |it, step| step.apply(it))).collect())
}

/// Turns boxes in the viewport of the element's frame into boxes in that of the main frame.
pub async fn to_main_frame(element: &Element, boxes: impl Iterator<Item = &mut [f64; 4]>) -> Result<()> {
    let steps = way_out(element).await?;
    for found in boxes {
        let [x, y, width, height] = *found;
        let corners = [(x, y), (x + width, y), (x, y + height), (x + width, y + height)];
        *found = bounding_box(&corners.map(|(x, y)| steps.iter().fold(Point { x, y }, |it, step| step.apply(it))));
    }
    Ok(())
}

fn bounding_box(corners: &[Point]) -> [f64; 4] {
    let span = |of: fn(&Point) -> f64| {
        corners.iter().map(of).fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
    };
    let ((left, right), (top, bottom)) = (span(|corner| corner.x), span(|corner| corner.y));
    [left, top, right - left, bottom - top]
}

async fn projection_of(page: &Page, frame: &Frame, owner: &Element) -> Result<Projection> {
    let model = owner.frame.session.call(GetBoxModel { object_id: owner.object_id().into() });
    let size: Point = world::call(page, frame, js::frame_size()).await?;
    let quad = model.await.ok().and_then(|boxes| boxes.model.content.try_into().ok());
    Ok(Projection::onto(quad.ok_or_else(|| Error::FrameNotDisplayed { uid: owner.uid.clone() })?, size))
}

/// Which nodes get their box.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Wanted {
    All,
    /// Not those that something covers.
    Uncovered,
    /// Nor those outside the viewport.
    InView,
}

/// For each node, its x, y, width and height in the main frame's viewport, in CSS pixels.
pub async fn boxes(page: &Arc<Page>, nodes: &[&Node], wanted: Wanted) -> Result<Vec<Option<[f64; 4]>>> {
    let mut all = vec![None; nodes.len()];
    for frame in page.frames() {
        let places: Vec<_> = (0..nodes.len())
            .filter(|at| nodes[*at].key.document == frame.document && nodes[*at].key.node != 0)
            .collect();
        if places.is_empty() {
            continue;
        }
        let ids: Vec<_> = places.iter().map(|at| nodes[*at].key.node).collect();
        let mut boxes: Vec<Option<[f64; 4]>> = world::call(page, &frame, js::boxes_at(&ids, wanted)).await?;
        if frame.parent.is_some() {
            to_main_frame(&element::document_of(page, &frame).await?, boxes.iter_mut().flatten()).await?;
        }
        places.into_iter().zip(boxes).for_each(|(at, found)| all[at] = found);
    }
    Ok(all)
}
