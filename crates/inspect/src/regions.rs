//! For a comparison of pictures: what moves by itself, and which elements lie in a region.
//!
//! Every box is an x, a y, a width and a height in the main frame's viewport.

use std::sync::Arc;

use futures::future::join_all;
use serde::Deserialize;
use tabscope_chrome::OnDrop;
use tabscope_injected as js;
use tabscope_model::{Untrusted, phrase};
use tabscope_outline::NodeId;
use tabscope_page::{Frame, Page, Result, element, frames, geometry, snapshot, world};
use tokio::time::timeout;

use crate::layout::{FRAME_TIMEOUT, MAX_FRAMES};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Restless {
    pub moving: Vec<Mover>,
    /// Canvases and images, of which only a second picture tells.
    pub may_move: Vec<Mover>,
    pub fields: Vec<Field>,
    /// Lines of text that stand still within the box of something that moves.
    pub texts: Vec<[f64; 4]>,
}

#[derive(Deserialize)]
pub struct Mover {
    pub element: Untrusted,
    pub bounds: [f64; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub bounds: [f64; 4],
    pub caret_height: f64,
}

/// The elements of a region.
#[derive(Default)]
pub struct Contents {
    /// Each like `uid=2_1 <button> "Save"`.
    pub named: Vec<Untrusted>,
    pub more: usize,
}

#[derive(Deserialize)]
struct Listed {
    named: Vec<(NodeId, Untrusted)>,
    more: usize,
}

/// `work` for the main frame, and for those of the first child frames that answer in time.
async fn in_each_frame<T, F>(page: &Page, work: impl Fn(Frame) -> F) -> Result<Vec<T>>
where
    F: Future<Output = Result<T>>,
{
    let (main, frames) = (page.main_frame()?, frames::readable(page));
    let children = frames.into_iter().skip(1).take(MAX_FRAMES).map(|it| timeout(FRAME_TIMEOUT, work(it)));
    let (main, children) = tokio::join!(work(main), join_all(children));
    Ok([main?].into_iter().chain(children.into_iter().flatten().flatten()).collect())
}

/// Lets animations end, for a second at most. Until the guard is dropped, it is noted what scripts move.
pub async fn await_stillness(page: &Page) -> Result<impl Send + Sync> {
    let guard = OnDrop(|| page.frames().iter().for_each(|frame| world::tell(page, frame, js::end_restyle_count())));
    in_each_frame(page, |frame| async move { world::call::<()>(page, &frame, js::await_stillness()).await }).await?;
    Ok(guard)
}

pub async fn restless(page: &Arc<Page>) -> Result<Restless> {
    let find = |frame: Frame| async move {
        let mut own: Restless = world::call(page, &frame, js::find_restless()).await?;
        let movers = own.moving.iter_mut().chain(&mut own.may_move).map(|it| &mut it.bounds);
        let boxes: Vec<_> =
            movers.chain(own.fields.iter_mut().map(|it| &mut it.bounds)).chain(&mut own.texts).collect();
        geometry::to_main_frame(&element::document_of(page, &frame).await?, boxes.into_iter()).await?;
        Ok(own)
    };
    let mut all = Restless::default();
    for own in in_each_frame(page, find).await? {
        all.moving.extend(own.moving);
        all.may_move.extend(own.may_move);
        all.fields.extend(own.fields);
        all.texts.extend(own.texts);
    }
    Ok(all)
}

/// For each box, the elements of the innermost frame that holds it.
pub async fn contents_of(page: &Arc<Page>, boxes: &[[f64; 4]]) -> Result<Vec<Contents>> {
    let list = |frame: Frame| async move {
        let (width, height): (f64, f64) = world::call(page, &frame, js::window_size()).await?;
        let mut place = [0.0, 0.0, width, height];
        geometry::to_main_frame(&element::document_of(page, &frame).await?, [&mut place].into_iter()).await?;
        let scale = width / place[2].max(1.0);
        let own = |[x, y, width, height]: &[f64; 4]| [x - place[0], y - place[1], *width, *height].map(|it| it * scale);
        let is_inside = |[x, y, across, down]: &[f64; 4]| {
            frame.parent.is_none() || x.min(*y) >= -1.0 && x + across <= width + 1.0 && y + down <= height + 1.0
        };
        let (places, inside): (Vec<_>, Vec<_>) =
            boxes.iter().map(own).enumerate().filter(|it| is_inside(&it.1)).unzip();
        let listed: Vec<Listed> = world::call(page, &frame, js::elements_in_regions(&inside)).await?;
        Ok((frame, places.into_iter().zip(listed)))
    };
    let mut all: Vec<_> = boxes.iter().map(|_| Contents::default()).collect();
    for (frame, listed) in in_each_frame(page, list).await? {
        for (at, Listed { named, more }) in listed.filter(|(_, it)| !it.named.is_empty()) {
            let name = |(node, element)| phrase!("uid={} {}", snapshot::uid_of(page, &frame, node), element);
            all[at] = Contents { named: named.into_iter().map(name).collect(), more };
        }
    }
    Ok(all)
}
