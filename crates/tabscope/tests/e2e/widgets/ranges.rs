//! Sliders and spin buttons.

use super::*;

fn range(role: &str, step: u32) -> Tab {
    Tab::with(&format!(
        "<div id=range role={role} tabindex=0 aria-label=Level aria-valuemin=0 aria-valuemax=100 aria-valuenow=0 style=width:20px;height:20px></div>
        <script>range.onkeydown = ({{key}}) => range.ariaValueNow = Math.max(0, Math.min(100, +range.ariaValueNow +
            {step} * ({{ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10}}[key] ?? 0)))</script>"
    ))
}

#[test]
fn a_slider_is_set() {
    let tab = range("slider", 1);
    assert_has!(tab.fill("\"Level\"", "37"), "Successfully");
    assert_eq!(tab.js("range.ariaValueNow"), "37");
}

#[test]
fn a_spin_button_that_takes_only_arrows_is_set() {
    let tab = range("spinbutton", 1);
    tab.fill("\"Level\"", "12");
    assert_eq!(tab.js("range.ariaValueNow"), "12");
}

#[test]
fn a_value_between_steps_is_an_error_that_gives_the_nearest() {
    assert_has!(refused_fill(&range("slider", 5), "\"Level\"", "36"), "now holds \"35\"");
}

#[test]
fn a_value_out_of_range_is_refused_before_anything_moves() {
    let tab = range("slider", 1);
    assert_has!(refused_fill(&tab, "\"Level\"", "140"), "from 0 to 100");
    assert_eq!(tab.js("range.ariaValueNow"), "0");
}

#[test]
fn a_value_that_is_clamped_on_leaving_is_an_error_that_gives_it() {
    let tab = Tab::with(
        "<input role=spinbutton aria-label=Seats aria-valuemax=10 onblur='this.value = Math.min(10, this.value)'>",
    );
    assert_has!(refused_fill(&tab, "\"Seats\"", "50"), "now holds \"10\"");
}

#[test]
fn a_slider_with_many_steps_is_dragged_most_of_the_way() {
    let tab = Tab::with(
        "<div id=thumb role=slider tabindex=0 aria-label=Price aria-valuemax=100000 aria-valuenow=0 style=width:20px;height:20px></div><script>
        const move = by => thumb.style.marginLeft = `${(thumb.ariaValueNow = +thumb.ariaValueNow + by) / 200}px`;
        thumb.onkeydown = ({key}) => { log(key); move({ArrowUp: 1, ArrowDown: -1}[key] ?? 0) };
        let x; onpointerdown = it => x = it.x; onpointermove = it => { if (it.buttons) move(Math.round((it.x - x) * 200)), x = it.x }</script>",
    );
    tab.fill("\"Price\"", "50017");
    assert_eq!(tab.js("[thumb.ariaValueNow, logged.length < 500]"), json!(["50017", true]));
}
