//! `tabscope serve --http`.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn clients_of_a_remote_browser_keep_their_pages_and_files_apart() {
    let site = Site::start();
    let chrome = Chrome::start(&[&site.page("/owner", "<title>Owner</title>")]);
    let server = Http::start(Home::new(), &["--wsEndpoint", &chrome.ws_endpoint(), "--maxPagesPerClient=2"]);
    let (ada, bob) = (server.join(), server.join());
    let opened = ada.ok("new_page", json!({"url": site.page("/ada", "<h1>Ada's page</h1>")}));
    let id: u64 =
        opened.lines().find(|line| line.contains("[selected]")).unwrap().split(':').next().unwrap().parse().unwrap();
    let upload = site.page("/bob", "<input type=file aria-label=File>");
    assert_lacks!(bob.ok("new_page", json!({"url": upload})), "/ada", "/owner");
    let by_id = json!({"name": "take_snapshot", "arguments": {"pageId": id}});
    assert_lacks!(bob.post(json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": by_id})), "Ada's page");

    let saved = ada.ok("take_snapshot", json!({"filePath": "notes.txt"}));
    let file = saved.lines().find_map(|line| line.strip_prefix("Saved snapshot to ")).unwrap().trim_end_matches('.');
    assert_has!(fs::read_to_string(file).unwrap(), "Ada's page");
    bob.err("take_snapshot", json!({"filePath": file}));
    assert_has!(bob.err("navigate_page", json!({"url": format!("file://{file}")})), "file");
    assert_has!(fs::read_to_string(file).unwrap(), "Ada's page");

    // What the browser records reaches the client's folder through the protocol.
    let folder = std::path::Path::new(file).parent().unwrap();
    ada.ok("take_screenshot", json!({"filePath": "page.png"}));
    ada.ok("take_heapsnapshot", json!({"filePath": "page.heapsnapshot"}));
    ada.ok("performance_start_trace", json!({"reload": false, "autoStop": false}));
    ada.ok("screencast_start", json!({"filePath": "page.mp4"}));
    ada.ok("navigate_page", json!({"type": "reload"}));
    ada.ok("screencast_stop", json!({}));
    ada.ok("performance_stop_trace", json!({"filePath": "trace.json"}));
    for name in ["page.png", "page.heapsnapshot", "page.mp4", "trace.json"] {
        assert!(folder.join(name).metadata().unwrap().len() > 500, "{name}");
    }

    let more = |n| json!({"url": site.page(&format!("/ada{n}"), "")});
    let refused = (0..2).map(|n| ada.post(json!({"jsonrpc": "2.0", "id": 5, "method": "tools/call", "params": {"name": "new_page", "arguments": more(n)}})));
    assert_has!(refused.collect::<Vec<_>>()[1], r#""isError":true"#, "2 pages");

    ada.leave();
    let cdp = chrome.cdp();
    eventually("Ada's pages to close", || !json!(cdp.pages()).to_string().contains("/ada"));
    eventually("Ada's files to go", || !fs::exists(file).unwrap());
    assert_has!(json!(cdp.pages()).to_string(), "/bob", "/owner");
    assert_has!(bob.ok("list_pages", json!({})), "/bob");

    let home = server.home.clone();
    drop(server);
    eventually("Bob's pages to go with the server", || !json!(cdp.pages()).to_string().contains("/bob"));
    assert_eq!(home.temp().read_dir().unwrap().count(), 0, "files were left behind");
}

/// `TABSCOPE_HTTP_SECONDS=60` makes a longer run of it.
#[test]
fn sixteen_official_clients_work_at_once_and_nothing_crosses() {
    let site = Site::start();
    site.route("/work", |_| Response::text("done"));
    let app = site.page(
        "/",
        "<h1></h1><button onclick='clicks++; console.log(me); fetch(`/work?${me}`)'>Work</button>
         <script>me = location.search.slice(1); clicks = 0; document.querySelector('h1').append(me);
         document.cookie = `${me}=1`; localStorage[me] = 1</script>",
    );
    let server = Http::launching(&[]);
    let seconds = std::env::var("TABSCOPE_HTTP_SECONDS").unwrap_or_else(|_| "3".to_owned());
    let mut clients = server.home.command(python_with_mcp());
    clients.arg(repository().join("crates/tabscope/tests/python/http_clients.py"));
    clients.args([&format!("http://{}/mcp", server.address), &server.token, &app, "16", &seconds]);
    let report = Run::from(clients.output().unwrap()).ok();
    println!("{report}");
    assert_has!(report, "16 clients made");
    for request in site.requests().iter().filter(|request| request.path == "/work") {
        assert_eq!(request.header("Cookie"), Some(format!("{}=1", request.query).as_str()));
    }
}

#[test]
fn a_client_cannot_open_the_browsers_own_pages_which_list_every_tab() {
    let server = Http::launching(&[]);
    let client = server.join();
    for url in ["chrome://inspect/#pages", "about:process-internals", "view-source:chrome://discards"] {
        assert_has!(client.err("navigate_page", json!({"url": url})), "only web pages");
    }
    client.ok("navigate_page", json!({"url": "about:blank"}));
}
