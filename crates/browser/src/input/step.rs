//! Moves a slider or a spin button to a value, with the keys that ARIA gives them.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::{Chord, Element};
use crate::Result;

const MAX_TIME: Duration = Duration::from_secs(15);
/// Each pair raises and lowers the value, or the other way round. The large step comes first.
const KEYS: [[&str; 2]; 3] = [["PageUp", "PageDown"], ["ArrowUp", "ArrowDown"], ["ArrowRight", "ArrowLeft"]];
/// A value this close to the one wanted differs only by the rounding of its steps.
const TOLERANCE: f64 = 1e-9;

#[derive(Deserialize)]
struct Range {
    now: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
}

impl Element {
    /// Leaves it as near to `wanted` as its steps allow. It must have the focus.
    pub(super) async fn step_to(&self, wanted: f64) -> Result<()> {
        let Range { mut now, min, max } = self.call("rangeOf", json!([])).await?;
        let deadline = Instant::now() + self.page.stretch(MAX_TIME);
        self.page.note_delivery(true);
        for (bound, key) in [(min, "Home"), (max, "End")] {
            if bound == Some(wanted) && now != bound {
                now = self.press_and_read(key, now).await?;
            }
        }
        for mut keys in KEYS {
            // How far a key moves it is learnt from its first press.
            let (mut step, mut is_first) = (0.0, true);
            while let Some(before) =
                now.or(min).filter(|now| (wanted - now).abs() > step / 2.0 + TOLERANCE && Instant::now() < deadline)
            {
                now = self.press_and_read(keys[usize::from(wanted < before)], now).await?;
                let moved = now.unwrap_or(before) - before;
                if moved * (wanted - before) <= 0.0 {
                    if !std::mem::take(&mut is_first) {
                        break;
                    }
                    keys.reverse();
                }
                step = moved.abs();
            }
        }
        Ok(())
    }

    async fn press_and_read(&self, key: &str, before: Option<f64>) -> Result<Option<f64>> {
        self.page.keyboard().press(&Chord::parse(key)?).await?;
        self.call("valueAfterKey", json!([before])).await
    }
}
