//! Questions about the frames of a page.

use tabscope_cdp::dom::GetFrameOwner;

use crate::{Frame, Page, Result};

/// The main frame, and the child frames that the guards let us read.
pub fn readable(page: &Page) -> Vec<Frame> {
    let mut frames = page.frames();
    frames.retain(|frame| frame.parent.is_none() || page.chrome().policy().check_shown(&frame.url).is_ok());
    frames
}

/// The backend node of the `<iframe>` that holds `frame`, and the frame that it is in.
pub async fn owner_of(page: &Page, frame: &Frame) -> Result<(Frame, i64)> {
    let parent = frame.parent.as_deref().and_then(|id| page.frame(id)).ok_or(tabscope_cdp::Error::Detached)?;
    let owner = parent.session.call(GetFrameOwner { frame_id: frame.id.clone() }).await?;
    Ok((parent, owner.backend_node_id))
}

/// Whether a frame of the page still shows that document.
pub fn is_current(page: &Page, document: u64) -> bool {
    page.state.lock().frames.showing(document).is_some()
}

/// The number of the main frame's document, or 0 if there is none.
pub fn main_document(page: &Page) -> u64 {
    page.state.lock().frames.main_document()
}
