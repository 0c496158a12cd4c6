//! The guide of one page.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_cdp::Event;
use tabscope_cdp::page::{FrameDetached, FrameNavigated, NavigatedWithinDocument};
use tabscope_cdp::runtime::{BindingCalled, ExecutionContextCreated};
use tabscope_chrome::{OnDrop, Subscription};
use tabscope_injected::guide as js;
use tabscope_model::Reveal;
use tabscope_page::world::World;
use tabscope_page::{Element, Page, element, navigation};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::step::{Ending, Step, Tip, Watched};
use crate::{Error, Result, world};

/// How long a reply waits for the page to take the overlay down. One that shows a dialog does so later.
const REMOVAL: Duration = Duration::from_millis(500);

/// How long a look at the page may take. A frame that is stuck must not hide the others.
pub(crate) const LOOK_TIMEOUT: Duration = Duration::from_secs(2);

/// Why the person cannot use a highlighted element yet.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Obstacle {
    Disabled,
    Covered,
}

#[derive(Clone)]
pub struct Guide {
    pub(crate) page: Arc<Page>,
    pub(crate) shared: Arc<Shared>,
}

pub(crate) struct Shared {
    pub world: World,
    /// Stays after it has ended, until a wait has told how.
    pub step: Mutex<Option<Arc<Step>>>,
    pub cancelled_at: AtomicU64,
    pub changed: watch::Sender<()>,
    subscription: OnceLock<Subscription>,
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            world: world::new_world(),
            step: Mutex::default(),
            cancelled_at: AtomicU64::default(),
            changed: watch::Sender::default(),
            subscription: OnceLock::new(),
        }
    }
}

impl Guide {
    pub fn of(page: &Arc<Page>) -> Self {
        let shared = page.slot::<Shared>();
        shared.subscription.get_or_init(|| {
            let (weak_page, weak_shared) = (Arc::downgrade(page), Arc::downgrade(&shared));
            page.listen(move |_, event| {
                if let (Some(page), Some(shared)) = (weak_page.upgrade(), weak_shared.upgrade()) {
                    Self { page, shared }.on_event(event);
                }
            })
        });
        Self { page: page.clone(), shared }
    }

    pub fn page(&self) -> &Arc<Page> {
        &self.page
    }

    /// Rings the element that a uid, or a role and name, stands for, in place of any earlier highlight.
    pub async fn highlight(&self, wanted: &str, tip: Tip) -> Result<(Element, Option<Obstacle>)> {
        let element = element::to_act_on(&self.page, wanted).await?;
        navigation::bring_to_front(&self.page).await?;
        let context = self.shared.world.enter(&self.page, &element.frame).await?;
        let node = element.backend_node_id().await?;
        if context.call_on_node(js::is_visible(), node).await?.value != true {
            return Err(Error::Hidden(element.uid.clone()));
        }
        let step = self.replace_step(tip).await?;
        let undo = OnDrop(|| drop(self.withdraw(&step)));
        step.show(&self.page, &self.shared.world, &element, wanted).await?;
        undo.cancel();
        // The person may have used the element already, and the page be gone.
        let obstacle = timeout(LOOK_TIMEOUT, context.call_on_node(js::obstacle_to(), node)).await;
        Ok((element, obstacle.ok().and_then(|found| Obstacle::deserialize(&found.ok()?.value).ok())))
    }

    /// Whether a highlight is on the page, around an element that is still there.
    pub fn is_shown(&self) -> bool {
        self.step().filter(|step| step.tip.is_some()).is_some_and(|step| {
            let progress = step.progress.lock();
            let is_there = |it: &Watched| it.missing_since.is_none() && it.part.is_current(&self.page);
            progress.ending.is_none() && progress.watched.first().is_some_and(is_there)
        })
    }

    /// Whether there was a highlight to remove.
    pub async fn clear(&self) -> bool {
        let Some(step) = self.step() else { return false };
        let was_shown = step.tip.is_some() && step.progress.lock().ending.is_none();
        self.withdraw(&step).await;
        was_shown
    }

    /// Ends the highlight and every wait on the page as closed, in other processes too.
    pub async fn cancel(&self) -> Result<()> {
        let at = world::now();
        self.cancel_before(at);
        // A page that is held up, as by a dialog, passes it on when it is free.
        timeout(REMOVAL * 4, world::announce_cancel(&self.page, at)?).await.ok().transpose()?;
        Ok(())
    }

    pub(crate) fn step(&self) -> Option<Arc<Step>> {
        self.shared.step.lock().clone()
    }

    pub(crate) async fn replace_step(&self, tip: Tip) -> Result<Arc<Step>> {
        drop(self.step().map(|earlier| self.withdraw(&earlier)));
        let top = self.shared.world.enter(&self.page, &self.page.main_frame()?).await?;
        // What is left is another process's.
        if top.call(js::has_overlay()).await?.value == true {
            world::announce_cancel(&self.page, world::now())?.await?;
        }
        let step = Step::new(Some(tip));
        let overtaken = self.shared.step.lock().replace(step.clone());
        drop(overtaken.map(|other| self.withdraw(&other)));
        Ok(step)
    }

    pub(crate) fn withdraw(&self, step: &Arc<Step>) -> impl Future<Output = ()> + use<> {
        self.take_down(step, Ending::Withdrawn)
    }

    /// Takes effect at once; the future only tells when the page has followed.
    pub(crate) fn take_down(&self, step: &Arc<Step>, ending: Ending) -> impl Future<Output = ()> + use<> {
        self.shared.step.lock().take_if(|current| Arc::ptr_eq(current, step));
        let removed = step.end(ending);
        self.shared.changed.send_replace(());
        async move { drop(timeout(REMOVAL, removed).await) }
    }

    fn cancel_before(&self, time: u64) {
        self.shared.cancelled_at.fetch_max(time, Ordering::Relaxed);
        if let Some(step) = self.step().filter(|step| step.began < time) {
            step.progress.lock().ending = Some(Ending::Closed);
            drop(step.end(Ending::Closed));
        }
        self.shared.changed.send_replace(());
    }

    fn on_event(&self, event: Event) -> Option<()> {
        match event.method {
            BindingCalled::METHOD => {
                let called = event.parse::<BindingCalled>().filter(|called| called.name == self.shared.world.name())?;
                self.step()?.hear(serde_json::from_str(&called.payload).ok()?);
            }
            ExecutionContextCreated::METHOD => self.cancel_before(world::announced_cancel(event)?),
            FrameNavigated::METHOD | NavigatedWithinDocument::METHOD => {
                self.step().iter().for_each(|step| step.visit(self.page.url().reveal().into_owned()));
            }
            FrameDetached::METHOD => {}
            _ => return None,
        }
        self.shared.changed.send_replace(());
        Some(())
    }
}
