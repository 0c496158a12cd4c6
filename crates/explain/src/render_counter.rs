//! Has a page report the renders of its components into a running trace, in production builds too.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tabscope_chrome::events::OWN_CONSOLE;
use tabscope_debugger::Lease;
use tabscope_injected as js;
use tabscope_model::CallFrame;
use tabscope_page::Page;
use tabscope_source::Position;
use tokio::time::timeout;

use crate::components::state_names;
use crate::remote::Remote;

/// A page that is busy for longer is traced without.
const TIMEOUT: Duration = Duration::from_secs(3);

pub struct CountedComponent {
    /// By which the reports of its renders name it.
    pub id: usize,
    pub function: CallFrame,
    /// The names of its states of React, if one of them has changed.
    pub states: Vec<String>,
}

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

    /// Empty if the document has gone. This takes the debugger, so call it once the trace has stopped.
    pub async fn finish(self) -> Vec<CountedComponent> {
        let time_limit = self.remote.page.stretch(TIMEOUT);
        let Ok(Some((_enabled, mut components))) = timeout(time_limit, self.components()).await else {
            return Vec::new();
        };
        // Without the names of their states, the components are still worth having.
        let _ = timeout(time_limit, self.name_states(&mut components)).await;
        components
    }

    /// With the lease of the debugger that has located them.
    async fn components(&self) -> Option<(Lease, Vec<CountedComponent>)> {
        let remote = &self.remote;
        let kept = remote.run(remote.command(js::explain::kept_by(), &self.counter)).await.ok()?;
        let kept = Some(remote.items(&kept).await).filter(|kept| !kept.is_empty())?;
        let enabled = remote.debugger.enable().await;
        let locate = |(&id, function)| async move {
            Some(CountedComponent { id, function: remote.function(function).await?.frame, states: Vec::new() })
        };
        let components = join_all(kept.iter().map(locate).collect::<Vec<_>>()).await;
        Some((enabled, components.into_iter().flatten().collect()))
    }

    async fn name_states(&self, components: &mut [CountedComponent]) {
        let remote = &self.remote;
        let counts = remote.value::<Vec<(usize, usize)>>(remote.command(js::explain::state_counts_of(), &self.counter));
        for (id, count) in counts.await.unwrap_or_default() {
            if let Some(component) = components.iter_mut().find(|component| component.id == id)
                && let Some(script) = remote.script_of(&component.function).await
            {
                let states = state_names(remote, &script, Position::of_frame(&component.function), count).await;
                component.states = states.into_iter().map(|state| state.name).collect();
            }
        }
    }
}

impl Drop for RenderCounter {
    fn drop(&mut self) {
        self.remote.session.call(self.remote.command(js::explain::stop_probes(), &self.counter)).ignore();
    }
}
