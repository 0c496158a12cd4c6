//! Points between a frame and the frames around it, under any CSS transform.

use serde::Deserialize;
use serde_json::json;

use super::Element;
use crate::cdp::dom::GetBoxModel;
use crate::page::Frame;
use crate::{Page, Result};

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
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
pub(crate) struct Step {
    /// The `<iframe>`.
    pub owner: Element,
    to_process_root: Projection,
    from_process_root: Option<Projection>,
}

impl Step {
    pub(super) fn apply(&self, point: Point) -> Point {
        let point = self.to_process_root.apply(point);
        self.from_process_root.as_ref().map_or(point, |projection| projection.apply(point))
    }
}

impl Element {
    /// From the element's frame out to the main frame. Chrome gives boxes relative to the topmost frame of a process.
    pub(crate) async fn way_out(&self) -> Result<Vec<Step>> {
        let mut steps: Vec<Step> = Vec::new();
        let mut frame = self.frame.clone();
        while frame.parent.is_some() {
            let (parent, node) = self.page.frame_owner(&frame).await?;
            let owner = Element::resolve(&self.page, &parent, node, &self.uid, "", "").await?;
            let to_process_root = projection_of(&self.page, &frame, &owner).await?;
            if let Some(inner) = steps.last_mut().filter(|_| parent.session == frame.session) {
                inner.from_process_root = Some(to_process_root.inverse());
            }
            steps.push(Step { owner, to_process_root, from_process_root: None });
            frame = parent;
        }
        Ok(steps)
    }

    /// Scrolls it into view, and gives its box in the main frame's viewport as x, y, width and height.
    pub(crate) async fn bounds(&self) -> Result<[f64; 4]> {
        let corners: Option<Vec<Point>> = self.call("revealCorners", json!([])).await?;
        Ok(bounding_box(&self.in_main_frame(corners.ok_or_else(|| self.refusal("It is not visible."))?).await?))
    }

    /// Turns points in the viewport of the element's frame into points in that of the main frame.
    pub(super) async fn in_main_frame(&self, points: Vec<Point>) -> Result<Vec<Point>> {
        let steps = self.way_out().await?;
        Ok(points.into_iter().map(|point| steps.iter().fold(point, |it, step| step.apply(it))).collect())
    }

    /// Turns boxes in the viewport of the element's frame into boxes in that of the main frame.
    pub(crate) async fn to_main_frame(&self, boxes: impl Iterator<Item = &mut [f64; 4]>) -> Result<()> {
        let steps = self.way_out().await?;
        for found in boxes {
            let [x, y, width, height] = *found;
            let corners = [(x, y), (x + width, y), (x, y + height), (x + width, y + height)];
            *found = bounding_box(&corners.map(|(x, y)| steps.iter().fold(Point { x, y }, |it, step| step.apply(it))));
        }
        Ok(())
    }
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
    let size: Point = page.call_in(frame, "frameSize", json!([])).await?;
    let quad = model.await.ok().and_then(|boxes| boxes.model.content.try_into().ok());
    Ok(Projection::onto(quad.ok_or_else(|| owner.refusal("The frame that it is in is not displayed."))?, size))
}
