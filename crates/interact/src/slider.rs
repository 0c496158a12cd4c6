//! Moves a slider or a spin button to a value, with the keys that ARIA gives them.

use std::time::Duration;

use serde::Deserialize;
use tabscope_injected as js;
use tabscope_page::{Element, action};
use tokio::time::Instant;

use crate::drag::{self, Route};
use crate::error::{Refusal, Result, refusal};
use crate::keys::Chord;
use crate::pointer::Offset;
use crate::transcript::{self, Gesture};
use crate::{entry, keyboard};

const MAX_TIME: Duration = Duration::from_secs(15);
/// A slider that would need more is dragged most of the way.
const MAX_PRESSES: f64 = 200.0;
const TRIAL_PIXELS: f64 = 30.0;
/// Each pair raises and lowers the value, or the other way round. The large step comes first.
const KEYS: [[&str; 2]; 3] = [["PageUp", "PageDown"], ["ArrowUp", "ArrowDown"], ["ArrowRight", "ArrowLeft"]];
/// A value this close to the one wanted differs only by the rounding of its steps.
const TOLERANCE: f64 = 1e-9;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    now: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    is_slider: bool,
    is_vertical: bool,
}

/// Leaves it as near to `wanted` as its steps allow. It must have the focus.
pub(crate) async fn step_to(field: &Element, wanted: f64) -> Result<()> {
    let Range { mut now, min, max, mut is_slider, is_vertical } = field.call(js::range_of()).await?;
    let deadline = Instant::now() + field.page.stretch(MAX_TIME);
    action::note_delivery(&field.page, true);
    for (bound, key) in [(min, "Home"), (max, "End")] {
        if bound == Some(wanted) && now != bound {
            now = press_and_read(field, key, now).await?;
        }
    }
    for mut keys in KEYS {
        // How far a key moves it is learnt from its first press.
        let (mut step, mut is_first) = (0.0, true);
        while let Some(before) =
            now.or(min).filter(|now| (wanted - now).abs() > step / 2.0 + TOLERANCE && Instant::now() < deadline)
        {
            now = press_and_read(field, keys[usize::from(wanted < before)], now).await?;
            let moved = now.unwrap_or(before) - before;
            if moved * (wanted - before) <= 0.0 {
                if !std::mem::take(&mut is_first) {
                    break;
                }
                keys.reverse();
            }
            step = moved.abs();
            if step > 0.0 && (wanted - before).abs() / step > MAX_PRESSES && std::mem::take(&mut is_slider) {
                now = drag_towards(field, wanted, now, is_vertical).await?;
            }
        }
    }
    if Instant::now() < deadline {
        return Ok(());
    }
    Err(refusal(field, Refusal::StepsTooSlowly { after: MAX_TIME, value: now.unwrap_or(0.0) }))
}

/// A short drag shows how much a pixel is worth, and a long one follows.
async fn drag_towards(field: &Element, wanted: f64, mut now: Option<f64>, is_vertical: bool) -> Result<Option<f64>> {
    let mut pixels = TRIAL_PIXELS.copysign(wanted - now.unwrap_or(0.0));
    for _ in 0..3 {
        let (across, down) = if is_vertical { (0.0, -pixels) } else { (pixels, 0.0) };
        transcript::note_on(field, |slider| Gesture::DragBy(slider, across, down)).await?;
        drag::perform(field, Offset::default(), Route::By(across, down)).await?;
        let before = now;
        now = field.call(js::value_after_key(before)).await?;
        let Some((before, now)) = before.zip(now).filter(|(before, now)| before != now) else { break };
        pixels *= (wanted - now) / (now - before);
        if pixels.abs() < 2.0 {
            break;
        }
    }
    entry::enter(field).await?;
    Ok(now)
}

async fn press_and_read(field: &Element, key: &str, before: Option<f64>) -> Result<Option<f64>> {
    keyboard::press(&field.page, &Chord::parse(key)?).await?;
    Ok(field.call(js::value_after_key(before)).await?)
}
