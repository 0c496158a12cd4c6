//! Has a page report the renders of its components into a running trace, in production builds too.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tabscope_chrome::events::OWN_CONSOLE;
use tabscope_injected as js;
use tabscope_model::CallFrame;
use tabscope_page::Page;
use tokio::time::timeout;

use crate::remote::Remote;

/// A page that is busy for longer is traced without.
const TIMEOUT: Duration = Duration::from_secs(3);

/// Dropping it ends the counting.
pub struct RenderCounter {
    remote: Remote,
    /// The page's object.
    counter: String,
}

impl RenderCounter {
    /// `None` unless the main frame has an app of React or Vue by now.
    pub async fn start(page: &Arc<Page>) -> Option<Self> {
        if page.dialog().is_some() {
            return None;
        }
        let remote = Remote::new(page, &page.session().ok()?);
        let start = async {
            let counter =
                Self { counter: remote.create(js::explain::new_render_counter(OWN_CONSOLE)).await.ok()?, remote };
            let start = counter.remote.command(js::explain::start_counting(), &counter.counter);
            counter.remote.value::<bool>(start).await.ok()?.then_some(counter)
        };
        timeout(page.stretch(TIMEOUT), start).await.ok()?
    }

    /// The functions of the components, by the ids in the reports. Empty if the document has gone. This takes the
    /// debugger, so call it once the trace has stopped.
    pub async fn finish(self) -> Vec<(usize, CallFrame)> {
        let remote = &self.remote;
        let locate = async {
            let kept = remote.run(remote.command(js::explain::kept_by(), &self.counter)).await.ok()?;
            let kept = Some(remote.items(&kept).await).filter(|kept| !kept.is_empty())?;
            let _enabled = remote.debugger.enable().await;
            let frames =
                kept.iter().map(|(&id, function)| async move { Some((id, remote.function(function).await?.frame)) });
            Some(join_all(frames.collect::<Vec<_>>()).await.into_iter().flatten().collect())
        };
        timeout(remote.page.stretch(TIMEOUT), locate).await.ok().flatten().unwrap_or_default()
    }
}

impl Drop for RenderCounter {
    fn drop(&mut self) {
        self.remote.session.call(self.remote.command(js::explain::stop_probes(), &self.counter)).ignore();
    }
}
