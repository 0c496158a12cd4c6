//! Developer tools that a page's libraries offer in answer to the `devtoolstooldiscovery` event.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;
use tabscope_cdp::Session;
use tabscope_cdp::runtime::{CallArgument, CallFunctionOn, Evaluate, ReleaseObjectGroup, RemoteObject};
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Page, action, element, evaluation};

use super::{PageTool, number_repeated_names};
use crate::{Error, Result};

/// The answers to one discovery. They are held by a handle, so the page gains no global.
pub struct Offer {
    pub tools: Vec<PageTool>,
    /// The groups that were promised and did not come in time.
    pub late: usize,
    page: Arc<Page>,
    session: Session,
    object_group: String,
    object_id: Option<String>,
}

impl Offer {
    pub async fn of(page: &Arc<Page>) -> Result<Self> {
        static LAST: AtomicU64 = AtomicU64::new(0);
        let object_group = format!("tabscope-tools-{}", LAST.fetch_add(1, Ordering::Relaxed));
        let mut offer = Self {
            tools: Vec::new(),
            late: 0,
            page: page.clone(),
            session: page.session()?,
            object_group,
            object_id: None,
        };
        let expression = js::discover_tools().expression();
        let object_group = Some(offer.object_group.clone());
        let discover = Evaluate { await_promise: true, object_group, ..Evaluate::new(expression) };
        offer.object_id = script::returned(offer.session.call(discover).await?)?.object_id;
        let described = offer.call(js::describe_tools(), true).await?;
        (offer.tools, offer.late) =
            serde_json::from_value(described.value).map_err(|error| Error::ToolsMisdescribed(error.to_string()))?;
        number_repeated_names(&mut offer.tools);
        Ok(offer)
    }

    /// The result as JSON text, or `None` for `undefined`. Elements go both ways as `{"uid": …}`.
    pub async fn execute(&self, index: usize, input: &Value) -> Result<Option<Untrusted>> {
        let mut uids = Vec::new();
        input.as_object().into_iter().flat_map(|input| input.values()).for_each(|it| collect_uids(it, &mut uids));
        let mut elements = Vec::new();
        for &uid in &uids {
            let element = element::to_act_on(&self.page, uid).await?;
            if element.frame.parent.is_some() {
                return Err(Error::ElementInInnerFrame { uid: uid.into() });
            }
            elements.push(CallArgument::object(element.in_page_world(&self.object_group).await?));
        }
        action::note_input(&self.page);
        let result = self.call(js::execute_tool(index, &input.to_string(), &uids, elements), false).await?;
        Ok(evaluation::to_json(&self.page, &self.session, result).await?)
    }

    async fn call(&self, call: js::Call<js::OnObject>, return_by_value: bool) -> Result<RemoteObject> {
        let offer = self.object_id.as_deref().unwrap_or_default();
        let call = CallFunctionOn { await_promise: true, return_by_value, ..call.on(offer) };
        match self.session.call(call).await {
            Err(error) if error.says("navigated") || error.says("context was destroyed") => {
                Err(Error::NavigatedDuringTool)
            }
            answer => Ok(script::returned(answer?)?),
        }
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        self.session.call(ReleaseObjectGroup { object_group: self.object_group.clone() }).ignore();
    }
}

/// A `uid` such as `user-7` is the tool's own data.
fn collect_uids<'a>(value: &'a Value, uids: &mut Vec<&'a str>) {
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    let names_element =
        |uid: &&str| uid.ends_with('"') || uid.split_once('_').is_some_and(|(a, b)| is_number(a) && is_number(b));
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_uids(item, uids)),
        // A result's elements also have a `node`, and may be passed on as they came.
        Value::Object(fields) if fields.keys().all(|key| key == "uid" || key == "node") && value["uid"].is_string() => {
            uids.extend(value["uid"].as_str().filter(names_element));
        }
        Value::Object(fields) => fields.values().for_each(|field| collect_uids(field, uids)),
        _ => {}
    }
}
