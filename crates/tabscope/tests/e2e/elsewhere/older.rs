//! The main tools on the oldest Chromium that is supported, and on one in between.

use super::*;

/// Runs the test on each.
fn on_older(test: impl Fn(Tab)) {
    for version in [131, 143] {
        eprintln!("on Chromium {version}");
        test(tab_on(version, &[]));
    }
}

fn tab_on(version: u32, flags: &[&str]) -> Tab {
    Tab::new(&[&[format!("--executablePath={}", old_chromium(version).display()).as_str()], flags].concat())
}

#[test]
fn what_a_browser_lacks_is_told_once_with_the_version_that_has_it() {
    let tab = tab_on(131, &[]);
    assert_has!(tab.show("<p>One"), "this browser is Chrome 131", "closed shadow roots needs 140");
    assert_lacks!(tab.show("<p>Two"), "Chrome 131");
}

#[test]
fn input_reaches_the_page_with_its_effects() {
    on_older(|tab| {
        tab.show(
            "<input aria-label=Name id=field><button onclick='fetch(`/missing`); log(field.value); null.x'>Go</button>",
        );
        tab.fill("textbox \"Name\"", "Ann");
        assert_has!(tab.click("button \"Go\""), "TypeError", "/missing [404]");
        assert_eq!(tab.js("logged"), json!(["Ann"]));
    });
}

#[test]
fn a_frame_of_another_site_is_read_and_clicked() {
    on_older(|tab| {
        tab.site.page("/frame", "<button onclick=\"this.textContent = 'Done'\">Inner</button>");
        tab.show(&format!("<iframe src='{}'></iframe>", tab.site.cross_site_url("/frame")));
        assert_has!(tab.click("button \"Inner\""), "Done");
    });
}

#[test]
fn a_device_is_emulated() {
    on_older(|tab| {
        tab.show("<meta name=viewport content=width=device-width>");
        tab.ok("emulate", json!({"viewport": "390x844x2,mobile,touch", "colorScheme": "dark"}));
        assert_eq!(tab.js("[innerWidth, matchMedia('(prefers-color-scheme: dark)').matches]"), json!([390, true]));
    });
}

#[test]
fn the_network_goes_off_and_comes_back() {
    on_older(|tab| {
        let probe = "[navigator.onLine, await fetch('/any').then(() => true, () => false)]";
        tab.show("<p>Online");
        tab.ok("emulate", json!({"networkConditions": "Offline"}));
        assert_eq!(tab.js(probe), json!([false, false]));
        tab.ok("emulate", json!({}));
        assert_eq!(tab.js(probe), json!([true, true]));
    });
}

#[test]
fn a_download_has_its_path() {
    on_older(|tab| {
        let file = |_: &Request| Response::text("total").header("Content-Disposition", "attachment; filename=sums.csv");
        let mut told = tab.ok("navigate_page", json!({"url": tab.site.route("/export", file)}));
        eventually("the download", || {
            told += &tab.ok("take_snapshot", json!({}));
            told.contains("Downloaded")
        });
        let path = told.split_once("sums.csv\" to ").or(told.split_once("sums.csv to ")).unwrap().1.lines().next();
        assert_eq!(std::fs::read_to_string(path.unwrap()).unwrap(), "total");
    });
}

#[test]
fn a_page_works_on_after_a_navigation_that_timed_out() {
    on_older(|tab| {
        tab.show("<script>log(1)</script>");
        let url = tab.site.route("/slow", |_| Response::held());
        assert_has!(tab.err("navigate_page", json!({"url": url, "timeout": 300})), "timed out");
        assert_eq!(tab.js("logged"), json!([1]));
    });
}

#[test]
fn a_page_is_resized_and_pictured() {
    on_older(|tab| {
        tab.show("<p>Sized");
        tab.ok("resize_page", json!({"width": 600, "height": 400}));
        let picture = image::load_from_memory(&tab.call("take_screenshot", json!({})).images[0].bytes).unwrap();
        assert_eq!((picture.width(), picture.height()), (600, 400));
    });
}

#[test]
fn a_swallowed_error_is_explained() {
    on_older(|tab| {
        tab.show("<button onclick=pay()>Pay</button><script>function pay() { try { null.sum } catch {} }</script>");
        let steps = json!([{"tool": "click", "arguments": {"uid": "button \"Pay\""}}]);
        assert_has!(tab.ok("explain_steps", json!({"steps": steps})), "pay (", "reading 'sum'");
    });
}

#[test]
fn a_trace_has_its_metrics() {
    on_older(|tab| {
        tab.show(
            "<style>.on b { color: red } :has(> .on) { margin: 1px }</style><h1>Traced</h1><p id=line><b>Text</b></p>
            <script>line.offsetTop; line.className = 'on'; line.offsetTop</script>",
        );
        assert_has!(tab.ok("performance_start_trace", json!({"reload": true, "autoStop": true})), "LCP");
    });
}

#[test]
fn url_patterns_are_refused_where_sockets_would_pass_them_by() {
    let error = tab_on(143, &["--blockedUrlPattern=*://*/private"]).err("list_pages", json!({}));
    assert_has!(error, "URL patterns need Chrome 149 or later", "143");
}
