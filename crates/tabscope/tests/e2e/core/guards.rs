use serde_json::json;

use super::*;

/// Tries every way from the tab's site to `other`, which must see nothing.
fn nothing_reaches(tab: &Tab, other: &Site) {
    let (there, socket) = (other.url(""), other.url("/socket").replace("http", "ws"));
    let attempt = format!(
        "await Promise.allSettled([fetch('{there}/fetch'), new Promise(done => new WebSocket('{socket}').onclose = done)])"
    );
    for kind in ["dedicated", "shared", "service"] {
        let source = format!("(async () => {{ {attempt}; fetch('/done-{kind}') }})()");
        tab.site.route(&format!("/{kind}.js"), move |_| Response::script(source.clone()));
    }
    let bounced = other.url("/bounced");
    tab.site.route("/bounce", move |_| Response::redirect(&bounced));
    tab.site.page("/frame", format!("<script type=module>{attempt}; fetch('/done-frame')</script>"));
    tab.site.page("/popup", format!("<script type=module>{attempt}; await fetch('/done-popup'); close()</script>"));
    for (name, reference) in [("direct", other.url("/map")), ("bounced", "/bounce".into())] {
        tab.site.route(&format!("/{name}.js"), move |_| {
            Response::script(format!("console.log('mapped')\n//# sourceMappingURL={reference}"))
        });
    }
    tab.show(&format!(
        "<img src={there}/image><iframe src={there}/frame></iframe><iframe src={}></iframe><link rel=prefetch href={there}/prefetch>
        <script type=speculationrules>{{\"prefetch\": [{{\"urls\": [\"{there}/guessed\"]}}]}}</script>
        <script src=/direct.js></script><script src=/bounced.js></script>
        <script type=module>window.kept = [new Worker('/dedicated.js'), new SharedWorker('/shared.js'), open('/popup')];
        navigator.serviceWorker.register('/service.js'); navigator.sendBeacon('{there}/beacon');
        {attempt}; await fetch('/bounce').catch(() => {{}}); new WebSocket('/done-socket'); fetch('/done-page')</script>",
        tab.site.cross_site_url("/frame")
    ));
    for kind in ["page", "socket", "frame", "popup", "dedicated", "shared", "service"] {
        eventually(kind, || tab.site.hits(&format!("/done-{kind}")) > 0);
    }
    let on_page = |mut arguments: Value| {
        arguments["pageId"] = 1.into();
        arguments
    };
    tab.listed("list_console_messages", "mapped");
    assert_has!(tab.err("mock_network", on_page(json!({"upstream": there}))), "is not allowed");
    tab.ok("mock_network", on_page(json!({"route": "/up", "upstream": tab.site.url("/bounce")})));
    tab.ok("mock_network", on_page(json!({"route": format!("{there}/mocked"), "bodyText": "mocked"})));
    assert_eq!(
        tab.js(&format!("(await Promise.allSettled([fetch('/up'), fetch('{there}/mocked')])).map(it => it.status)")),
        json!(["rejected", "rejected"])
    );
    let transport = format!(
        "await (async () => new WebTransport('{}'))().catch(error => error.name)",
        there.replace("http", "https")
    );
    assert_eq!(tab.js(&transport), "SecurityError");
    // Throttling shares its rules with the guard, and must not replace them.
    tab.ok("emulate", on_page(json!({"networkConditions": "Fast 4G"})));
    tab.js(&format!("({attempt}, 0)"));
    let last_words = format!("new WebSocket('{socket}'); for (const end = Date.now() + 200; Date.now() < end; );");
    tab.js(&format!("(onpagehide = () => {{ {last_words} fetch('/done-leaving', {{keepalive: true}}) }}, 0)"));
    tab.ok("navigate_page", on_page(json!({"url": tab.site.page("/next", "<p>Next")})));
    eventually("the page to be left", || tab.site.hits("/done-leaving") > 0);
    for url in [there.clone(), format!("view-source:{there}"), tab.site.url("/bounce")] {
        assert_has!(tab.err("navigate_page", on_page(json!({"url": url}))), "UrlPattern");
    }
    assert_has!(tab.err("new_page", json!({"url": there})), "is not allowed");
    assert_eq!(other.requests().iter().map(|request| &request.path).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_blocked_pattern_holds_on_every_path() {
    let other = Site::start();
    nothing_reaches(
        &Tab::new(&["--categoryNetworkMocks", &format!("--blockedUrlPattern=*://127.0.0.1:{}/*", other.port())]),
        &other,
    );
}

#[test]
fn an_allowed_pattern_holds_on_every_path() {
    let site = Site::start();
    let server = Server::start(&["--categoryNetworkMocks", &format!("--allowedUrlPattern=http://*:{}/*", site.port())]);
    nothing_reaches(&Tab { server, site }, &Site::start());
}

#[test]
fn without_javascript_evaluation_no_path_runs_a_callers_code() {
    let tab = Tab::new(&["--javascriptEvaluation=false", "--categoryNetworkMocks"]);
    let (page, code) = (tab.site.page("/", "<button>Go</button><script src=/app.js></script>"), "fetch('/ran')");
    tab.ok("navigate_page", json!({"url": page}));
    let urls = [
        format!(" JavaScript:{code}"),
        format!("java\nscript:{code}"),
        "data:text/html,x".into(),
        "vbscript:x".into(),
        "view-source:data:text/html,x".into(),
    ];
    let mut calls: Vec<_> =
        urls.iter().flat_map(|url| ["navigate_page", "new_page"].map(|tool| (tool, json!({"url": url})))).collect();
    calls.extend([
        ("evaluate_script", json!({"function": code})),
        ("navigate_page", json!({"url": page, "initScript": code})),
        ("set_logpoints", json!({"logpoints": [format!("app.js:1 {code}")]})),
        ("mock_network", json!({"resourceType": "script", "bodyText": code})),
    ]);
    for (tool, arguments) in calls {
        assert_has!(tab.err(tool, arguments.clone()), "--javascriptEvaluation");
        assert_has!(
            tab.err("run_steps", json!({"steps": [{"tool": tool, "arguments": arguments}]})),
            "--javascriptEvaluation"
        );
    }
    tab.ok("mock_network", json!({"route": "/app.js", "bodyText": code}));
    assert_has!(tab.ok("navigate_page", json!({"type": "reload"})), "A mock could not answer: a mocked script");
    tab.click("button \"Go\"");
    assert_eq!(tab.site.hits("/ran"), 0);

    let slim = Server::start(&["--slim", "--javascriptEvaluation=false"]);
    assert_eq!(slim.tool_names(), ["navigate", "screenshot"]);
    assert_has!(slim.err("navigate", json!({"url": urls[0]})), "--javascriptEvaluation");
}

#[test]
fn local_files_stay_out_of_reach() {
    let home = Home::new();
    let map = json!({"version": 3, "sources": ["private.js"], "sourcesContent": ["fake-private"], "names": [], "mappings": "AAAA"}).to_string();
    let (outside, inside) = (home.write("outside.map", &map), home.temp().join("inside.map"));
    std::fs::write(&inside, map.replace("private", "shared")).unwrap();
    let html = |map: &std::path::Path, name: &str| {
        format!(
            "<script>console.log('{name}')\n//# sourceURL={name}.js\n//# sourceMappingURL=file://{}</script>",
            map.display()
        )
    };
    let both = html(&outside, "outside") + &html(&inside, "inside");
    let file = format!("file://{}", home.write("page.html", &both).display());

    let tab = Tab { server: Server::builder().home(&home).start(), site: Site::start() };
    tab.show(&both);
    assert_lacks!(tab.message_detail("outside") + &tab.message_detail("inside"), "fake-");
    tab.ok("navigate_page", json!({"url": file}));
    assert_lacks!(tab.message_detail("outside"), "fake-private");
    assert_has!(tab.message_detail("inside"), "fake-shared");

    let server = Server::builder().home(&home).flags(&["--fileNavigations=false"]).start();
    for url in [file.clone(), format!("view-source:{file}"), file.replace("file", "FILE")] {
        assert_has!(server.err("navigate_page", json!({"url": url})), "--fileNavigations=false");
        assert_has!(
            server.err("run_steps", json!({"steps": [{"tool": "new_page", "arguments": {"url": url}}]})),
            "--fileNavigations=false"
        );
    }
}

#[test]
fn what_was_open_before_the_guard_is_out_of_reach_too() {
    let (chrome, site, bank) = (Chrome::start(&[]), Site::start(), Site::start());
    let cdp = chrome.cdp();
    let account = bank.page("/", "<title>Account</title><p>Balance 12345");
    let frames = format!("<iframe src={account}></iframe><iframe src={}></iframe>", bank.cross_site_url("/"));
    let shop = site.page("/", format!("<body onload=\"document.title = 'Shop'\"><p>Cakes</p>{frames}"));
    for (url, title) in [(account, "Account"), (shop, "Shop")] {
        cdp.call("Target.createTarget", json!({"url": url}));
        eventually(title, || cdp.pages().iter().any(|page| page["title"] == title));
    }
    let pattern = format!("--blockedUrlPattern= *://*:{}/* ", bank.port());
    let server = Server::bare(&["--browserUrl", &chrome.url(), &pattern]);
    let listing = server.ok("list_pages", json!({}));
    assert_lacks!(listing, "Account", "3: ");
    let page = if listing.contains("1: Shop") { 1 } else { 2 };
    let snapshot = server.ok("take_snapshot", json!({"pageId": page}));
    assert_has!(snapshot, "Cakes");
    assert_lacks!(snapshot, "Balance");
    eventually("the frames to be blanked", || {
        server.ok("take_snapshot", json!({"pageId": page})).matches("about:blank").count() == 2
    });
    assert!(cdp.pages().iter().any(|page| page["title"] == "Account"));
}

#[test]
fn on_a_shared_server_nothing_is_pasted_and_popups_count_as_pages() {
    let (server, site) = (Http::launching(&["--maxPagesPerClient=2"]), Site::start());
    let client = server.join();
    client.ok("navigate_page", json!({"url": site.page("/", "<input autofocus>")}));
    for key in ["Control+V", "Control+Shift+v", "Shift+Insert"] {
        assert_has!(client.err("press_key", json!({"key": key})), "one clipboard");
    }
    let mut told =
        client.ok("evaluate_script", json!({"function": "() => { window.tabs = [open(), open(), open()] }"}));
    eventually("the excess to close", || {
        told += &client.ok("evaluate_script", json!({"pageId": 1, "function": "() => tabs.map(tab => tab.closed)"}));
        told.contains("[false,true,true]")
    });
    assert_has!(told, "a new tab was closed, as a client may have 2 pages");
}

#[test]
fn under_an_allow_list_a_pdf_shows_and_a_blocked_frame_says_why() {
    let site = Site::start();
    let tab = Tab { server: Server::start(&[&format!("--allowedUrlPattern={}", site.url("/*"))]), site };
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/")));
    eventually("the frame's reason", || tab.snapshot().contains("ruled out by the server's URL guards"));
    let pdf = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
        3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>";
    tab.site.route("/a.pdf", move |_| Response::bytes("application/pdf", pdf));
    tab.ok("navigate_page", json!({"url": tab.site.url("/a.pdf")}));
    eventually("the viewer", || tab.snapshot().contains("Page number"));
}

/// The flag that launches the headless shell.
fn shell_flag() -> String {
    format!("--executablePath={}", headless_shell().display())
}

#[test]
fn a_blocked_pattern_holds_on_the_headless_shell() {
    let (shell, other) = (shell_flag(), Site::start());
    let pattern = format!("--blockedUrlPattern=*://127.0.0.1:{}/*", other.port());
    nothing_reaches(&Tab::new(&["--categoryNetworkMocks", &shell, &pattern]), &other);
}

#[test]
fn an_allowed_pattern_holds_on_the_headless_shell() {
    let (shell, site) = (shell_flag(), Site::start());
    let pattern = format!("--allowedUrlPattern=http://*:{}/*", site.port());
    nothing_reaches(
        &Tab { server: Server::start(&["--categoryNetworkMocks", &shell, &pattern]), site },
        &Site::start(),
    );
}

/// A server on a profile that lasts, which rules out every `/secret/` path.
fn on_kept_profile(home: &Home, flags: &[&str]) -> Server {
    Server::builder()
        .bare()
        .home(home)
        .flags(&["--headless", &format!("--chromeArg={LOOPBACK_ONLY}"), "--blockedUrlPattern=*://*:*/secret/*"])
        .flags(&["--userDataDir", home.path().join("profile").to_str().unwrap()])
        .flags(flags)
        .start()
}

fn no_speculation_rule_is_followed(flags: &[&str]) {
    let tab = Tab { server: on_kept_profile(&Home::new(), flags), site: Site::start() };
    let rules = |source: &str| {
        let urls = |action: &str| {
            let path = format!("/secret/{source}-{action}");
            json!([{"urls": [tab.site.cross_site_url(&path), path]}])
        };
        let mut rules = json!({"prefetch": urls("prefetch"), "prerender": urls("prerender")});
        let in_new_tab = json!({"urls": [format!("/secret/{source}-tab")], "target_hint": "_blank"});
        rules["prerender"].as_array_mut().unwrap().push(in_new_tab);
        rules["prefetch"].as_array_mut().unwrap().push(json!({"urls": ["/next"]}));
        rules.to_string()
    };
    let (by_header, inline) = (rules("header"), rules("inline"));
    tab.site.route("/rules", move |_| Response::bytes("application/speculationrules+json", by_header.clone()));
    let html = format!("<script type=speculationrules>{inline}</script><a href=/next>Next</a>");
    let page = tab.site.route("/", move |_| Response::html(html.clone()).header("Speculation-Rules", "\"/rules\""));
    tab.site.page("/next", "<p>Arrived");
    tab.ok("navigate_page", json!({"url": page}));
    eventually("the rules", || tab.site.hits("/rules") == 1);
    // A link whose prefetch never starts must still open.
    tab.click("link \"Next\"");
    assert_has!(tab.snapshot(), "Arrived");
    let paths = tab.site.requests().into_iter().map(|request| request.path);
    assert_eq!(paths.filter(|path| path.starts_with("/secret")).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn speculation_rules_fetch_nothing_that_is_ruled_out() {
    no_speculation_rule_is_followed(&[]);
}

#[test]
fn speculation_rules_fetch_nothing_that_is_ruled_out_on_the_headless_shell() {
    no_speculation_rule_is_followed(&[&shell_flag()]);
}

#[test]
fn a_pattern_leaves_the_profiles_preload_setting_alone() {
    let (home, site) = (Home::new(), Site::start());
    let server = on_kept_profile(&home, &[]);
    server.open(site.page("/", ""));
    server.close();
    let preferences = std::fs::read_to_string(home.path().join("profile/Default/Preferences")).unwrap();
    assert!(!preferences.contains("network_prediction_options"));
}

#[test]
fn an_installed_service_worker_starts_under_a_pattern() {
    let (home, site) = (Home::new(), Site::start());
    site.route("/service.js", |_| Response::script("onfetch = event => event.respondWith(new Response('Served'))"));
    let first = on_kept_profile(&home, &[]);
    let page = first.open(site.page("/", "<script>navigator.serviceWorker.register('/service.js')</script>"));
    let state = "async () => (await navigator.serviceWorker.ready).active.state";
    eventually("the worker", || first.eval(page, state) == "activated");
    first.close();
    let second = on_kept_profile(&home, &[]);
    assert_has!(second.ok("take_snapshot", json!({"pageId": second.open(site.url("/"))})), "Served");
}

#[test]
fn a_tab_that_crashed_before_the_guard_can_be_reloaded() {
    let site = Site::start();
    let chrome = Chrome::start(&[&site.page("/", "<title>Mine</title><p>Back")]);
    let cdp = chrome.cdp();
    eventually("the tab", || cdp.pages().iter().any(|page| page["title"] == "Mine"));
    cdp.call("Target.setDiscoverTargets", json!({"discover": true}));
    cdp.send(&cdp.attach(&site.url("/")), "Page.crash", json!({}));
    eventually("the crash", || {
        cdp.pages();
        cdp.events().iter().any(|event| event["method"] == "Target.targetCrashed")
    });
    let server = Server::bare(&["--browserUrl", &chrome.url(), "--blockedUrlPattern=*://*:*/secret/*"]);
    server.ok("navigate_page", json!({"type": "reload"}));
    assert_has!(server.ok("take_snapshot", json!({})), "Back");
}
