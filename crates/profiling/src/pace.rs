//! How fast the machine runs a page's scripts just now.

use std::time::Duration;

use tabscope_injected as js;
use tabscope_page::Page;
use tabscope_page::world::World;
use tokio::time::timeout;

const TIMEOUT: Duration = Duration::from_secs(3);

/// The milliseconds that a fixed piece of work takes on the main thread. A trace shows when the thread had to wait
/// for a processor, but not when the processor itself was slower, as a shared or a hot one is.
pub async fn pace(page: &Page) -> Option<f64> {
    let timing = async {
        let context = World::new("tabscope-pace".into(), js::named(js::pace::SCRIPT, "pace"))
            .enter(page, &page.main_frame().ok()?)
            .await
            .ok()?;
        context.call(js::pace::time_fixed_work()).await.ok()?.value.as_f64()
    };
    timeout(page.stretch(TIMEOUT), timing).await.ok()?
}
