//! The other direction: the person points at an element.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::future::OptionFuture;
use futures::stream::FuturesUnordered;
use tabscope_cdp::accessibility::GetPartialAxTree;
use tabscope_cdp::dom::DescribeNode;
use tabscope_cdp::runtime::ReleaseObject;
use tabscope_chrome::{OnDrop, Turn};
use tabscope_injected::guide as js;
use tabscope_model::Untrusted;
use tabscope_page::{Error as PageError, navigation, snapshot};
use tokio::time::sleep;

use crate::step::{Job, Part, Purpose, Step};
use crate::{Guide, Outcome, Result, Tip};

impl Guide {
    /// While this runs the app gets no clicks. However it ends, the page is given back.
    pub async fn pick(&self, turn: Option<Turn>, text: String, limit: Duration) -> Result<Outcome> {
        if let Some(turn) = &turn {
            turn.reached().await;
        }
        if let Some(dialog) = self.page.dialog() {
            return Err(PageError::from(dialog).into());
        }
        navigation::bring_to_front(&self.page).await?;
        let step = self.replace_step(Tip { text, next_label: None, purpose: Purpose::Pick }).await?;
        drop(turn);
        let _if_cancelled = OnDrop(|| drop(self.withdraw(&step)));
        let choice = self.when(|| {
            let progress = step.progress.lock();
            let is_over = progress.ending.is_some() || self.page.has_ended();
            if self.page.has_crashed() { Some(Err(PageError::Crashed)) } else { is_over.then_some(Ok(None)) }
                .or_else(|| Some(Ok(Some(progress.picked.clone()?))))
        });
        let outcome = tokio::select! {
            choice = choice => match choice? {
                Some(part) => self.describe_picked(&step, &part).await?,
                None => Outcome::Closed,
            },
            never = self.arm_frames(&step, Job::Picker) => match never {},
            () = sleep(limit) => Outcome::Timeout,
        };
        self.withdraw(&step).await;
        Ok(outcome)
    }

    /// Puts a part in every document that the job needs, those that come later too.
    pub(crate) async fn arm_frames(&self, step: &Arc<Step>, job: Job) -> std::convert::Infallible {
        let (mut armed, mut arming) = (HashSet::new(), FuturesUnordered::new());
        loop {
            let frames = self.page.frames().into_iter().filter(|frame| job == Job::Picker || frame.parent.is_none());
            for frame in frames.rev().filter(|frame| armed.insert(frame.document)) {
                arming.push(step.add_part(&self.page, &self.shared.world, frame, job));
            }
            // A frame that fails is going away.
            tokio::select! {
                Some(_) = arming.next() => {}
                () = sleep(Duration::from_millis(100)) => {}
            }
        }
    }

    async fn describe_picked(&self, step: &Step, part: &Part) -> Result<Outcome> {
        let drawer = step.progress.lock().parts.iter().rfind(|part| part.draws).cloned();
        let note = OptionFuture::from(drawer.map(|it| it.context.call(js::note_of(it.id)))).await.transpose()?;
        let session = &part.context.session;
        let text = part.context.call(js::picked_text(part.id));
        let holds_value = part.context.call(js::picked_name_holds_value(part.id));
        let object_id = part.context.call(js::picked_element(part.id)).await?.object_id.unwrap_or_default();
        let described = session.call(DescribeNode::object(&object_id));
        let tree = session.call(GetPartialAxTree { object_id: Some(object_id.clone()), ..Default::default() });
        session.call(ReleaseObject { object_id }).ignore();

        let node = described.await?.node.backend_node_id;
        let (accessible, text) = (tree.await?.nodes.into_iter().next().unwrap_or_default(), text.await?.value);
        let [role, name] = [accessible.role(), accessible.name()].map(|it| Some(it.trim()).filter(|it| !it.is_empty()));
        let is_name_safe = holds_value.await?.value == false;
        Ok(Outcome::Picked {
            uid: snapshot::uid_for_node(&self.page, session, node).await?,
            role: role.filter(|role| *role != "none").unwrap_or("generic").into(),
            name: Untrusted::from(name.filter(|_| is_name_safe).or(text.as_str()).unwrap_or_default()).clip(300),
            note: note.as_ref().and_then(|it| it.value.as_str()).filter(|it| !it.is_empty()).map(Untrusted::from),
        })
    }
}
