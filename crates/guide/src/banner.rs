//! The tip that tells a person that their steps are being recorded.

use std::time::Duration;

use tabscope_chrome::OnDrop;
use tabscope_page::navigation;
use tokio::time::sleep;

use crate::step::{Ending, Job, Purpose};
use crate::{Guide, Outcome, Result, Tip};

const COUNT_INTERVAL: Duration = Duration::from_millis(150);

impl Guide {
    /// Stays across navigations, with the number of steps that `count` gives, until it is dropped. Ends as
    /// [`Outcome::Next`] when the person presses Done, and else as [`Outcome::Closed`].
    pub async fn show_recording(&self, text: String, count: impl Fn() -> usize) -> Result<Outcome> {
        navigation::bring_to_front(&self.page).await?;
        let step = self.replace_step(Tip { text, next_label: Some("Done".into()), purpose: Purpose::Record }).await?;
        let _however_it_ends = OnDrop(|| drop(self.withdraw(&step)));
        let ending = self.when(|| {
            let is_broken = self.page.has_ended() || self.page.has_crashed();
            step.progress.lock().ending.or(is_broken.then_some(Ending::Closed))
        });
        let counting = async {
            loop {
                let parts = step.progress.lock().parts.clone();
                futures::future::join_all(parts.iter().map(|part| part.tell("count", count().into()))).await;
                sleep(COUNT_INTERVAL).await;
            }
        };
        let ending = tokio::select! {
            ending = ending => ending,
            never = self.arm_frames(&step, Job::Banner) => match never {},
            never = counting => never,
        };
        self.withdraw(&step).await;
        Ok(if ending == Ending::Next { Outcome::Next } else { Outcome::Closed })
    }
}
