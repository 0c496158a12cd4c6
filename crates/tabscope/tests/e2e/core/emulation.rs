use serde_json::json;

use super::*;

#[test]
fn every_setting_reaches_the_page_without_losing_a_form_and_resets_when_left_out() {
    let tab = Tab::with(
        "<meta name=viewport content=width=device-width><input aria-label=Name id=field><button onclick=log(1)>Go</button>",
    );
    tab.site.route("/echo", |request| Response::text(request.header("x-team").unwrap_or("none")));
    tab.fill("textbox \"Name\"", "half");
    let reply = tab.ok(
        "emulate",
        json!({"viewport": "390x844x2,mobile,touch", "userAgent": "Probe", "geolocation": "48.85,2.35", "colorScheme": "dark", "forcedColors": "active",
            "prefersContrast": "more", "prefersReducedMotion": "reduce", "extraHttpHeaders": {"X-Team": "web"}}),
    );
    assert_has!(reply, "Emulating viewport: 390x844x2,mobile,touch");
    let media = "['prefers-color-scheme: dark', 'forced-colors: active', 'prefers-contrast: more', 'prefers-reduced-motion: reduce'].filter(it => matchMedia(`(${it})`).matches).length";
    let probe = format!(
        "[field.value, innerWidth == 390, devicePixelRatio, navigator.maxTouchPoints > 0, navigator.userAgent == 'Probe', {media}, await (await fetch('/echo')).text()]"
    );
    assert_eq!(tab.js(&probe), json!(["half", true, 2, true, true, 4, "web"]));
    assert_eq!(tab.js("(await new Promise((found, failed) => navigator.geolocation.getCurrentPosition(found, failed))).coords.latitude"), 48.85);
    assert_has!(tab.click("button \"Go\""), "Emulating color scheme: dark");
    assert_eq!(png_size(&tab.call("take_screenshot", json!({})).images[0].bytes), (780, 1688));

    assert_has!(
        tab.ok("emulate", json!({"networkConditions": "Slow 4G", "cpuThrottlingRate": 2})),
        "timeout set to 50000 ms",
        "2x slowdown"
    );
    assert_eq!(tab.js(&probe), json!(["half", false, 1, false, false, 0, "web"]));
    assert_eq!(tab.js("performance.getEntriesByType('resource').at(-1).duration > 500"), true);
    tab.ok("emulate", json!({"networkConditions": "Offline"}));
    assert_eq!(tab.js("[navigator.onLine, await fetch('/echo').catch(() => 'failed')]"), json!([false, "failed"]));
    assert_eq!(tab.ok("emulate", json!({"extraHttpHeaders": ""})), "Emulation configured successfully");
    assert_eq!(tab.js("await (await fetch('/echo')).text()"), "none");
    assert_has!(tab.err("emulate", json!({"viewport": "wide"})), "390x844");
}

#[test]
fn a_page_takes_the_size_asked_for_even_below_that_of_a_window() {
    let tab = Tab::new(&["--viewport=700x500"]);
    tab.show("<p>Sized");
    assert_eq!(tab.js("[innerWidth, innerHeight]"), json!([700, 500]));
    for (width, height) in [(900, 600), (320, 200)] {
        tab.ok("resize_page", json!({"width": width, "height": height}));
        assert_eq!(tab.js("[innerWidth, innerHeight]"), json!([width, height]));
    }
}
