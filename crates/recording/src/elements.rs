//! What a document's recorder knows of one element.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tabscope_calls::{Drawing, ElementWrite};
use tabscope_cdp::runtime::{CallFunctionOn, ReleaseObjectGroup};
use tabscope_chrome::{OnDrop, script};
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Element, Result};

use crate::recorders::{BINDING, renew};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Writes {
    /// The name of the recorder.
    pub realm: String,
    /// The last first.
    pub writes: Vec<ElementWrite>,
    /// What the element shows.
    pub texts: Vec<Untrusted>,
    pub is_canvas: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Drawn {
    pub realm: String,
    /// Red, green, blue and opacity, if they can be read.
    pub colour: Option<[u8; 4]>,
    /// The last first.
    pub hits: Vec<Drawing>,
    /// Some drawings that may cover the point were not kept.
    pub is_partial: bool,
    pub is_inside: bool,
}

/// `None` if its document has no recorder.
pub async fn writes_of(element: &Element) -> Result<Option<Writes>> {
    call(element, js::calls::writes_of_node(BINDING), || ()).await
}

/// The point is in CSS pixels from the canvas's corner. `None` also if the element is no canvas.
pub async fn drawn_at(canvas: &Element, x: f64, y: f64) -> Result<Option<Drawn>> {
    // An animation has long had its share of the record, and draws its next frame by itself.
    call(canvas, js::calls::drawings_of_canvas(BINDING, x, y), || renew(&canvas.page)).await
}

async fn call<T: DeserializeOwned>(
    element: &Element,
    call: js::Call<js::OnObject>,
    just_before: impl FnOnce(),
) -> Result<T> {
    const GROUP: &str = "tabscope-calls";
    let session = &element.frame.session;
    let _release = OnDrop(|| session.call(ReleaseObjectGroup { object_group: GROUP.into() }).ignore());
    let command = CallFunctionOn {
        await_promise: true,
        return_by_value: true,
        silent: true,
        ..call.on(&element.in_page_world(GROUP).await?)
    };
    just_before();
    Ok(script::parse(script::call(session, command).await?)?)
}
