//! `--webdriverUrl` with a grid.

use super::mock_grid::Grid;
use super::*;

fn tab_on(grid: &Grid, flags: &[&str]) -> Tab {
    let tab = Tab::new(&[&[grid.flag().as_str()], flags].concat());
    tab.show("<button onclick=log(1)>Go</button>");
    tab
}

#[test]
fn a_browser_is_driven_through_the_grids_own_address() {
    let grid = Grid::with_slots(1);
    let tab = tab_on(&grid, &[]);
    tab.click("button \"Go\"");
    assert_eq!((tab.js("logged"), grid.site.hits("/session/1/se/cdp")), (json!([1]), 1));
}

#[test]
fn capabilities_and_browser_arguments_are_asked_for_together() {
    let grid = Grid::with_slots(1);
    let wanted = json!({"browserName": "MicrosoftEdge", "ms:edgeOptions": {"args": ["lang=de"], "binary": "/edge"}});
    tab_on(&grid, &[&format!("--webdriverCapabilities={wanted}"), "--chromeArg=--mute-audio"]);
    let asked = grid.asked_capabilities();
    assert_eq!((&asked["browserName"], &asked["ms:edgeOptions"]["binary"]), (&json!("MicrosoftEdge"), &json!("/edge")));
    assert_has!(asked["ms:edgeOptions"]["args"].to_string(), "--lang=de", "--mute-audio", "--headless");
}

#[test]
fn the_session_is_deleted_however_the_server_ends() {
    for ending in ["input", "TERM", "KILL"] {
        let grid = Grid::with_slots(1);
        let tab = tab_on(&grid, &[]);
        if ending == "input" {
            tab.close();
        } else {
            signal(tab.pid(), ending);
        }
        eventually(&format!("the session to go after {ending}"), || grid.session_count() == 0);
    }
}

#[test]
fn a_session_that_comes_after_its_client_has_left_is_deleted() {
    let grid = Grid::with_slots(1);
    let (first, second) = (tab_on(&grid, &[]), Server::start(&[&grid.flag()]));
    let _waiting = second.begin("list_pages", json!({}));
    eventually("the second request", || grid.site.hits("/session") == 2);
    second.close();
    first.close();
    eventually("the late session's deletion", || grid.site.hits("/session/2") == 1);
}

#[test]
fn each_client_over_http_has_its_own_browser_until_it_leaves() {
    let grid = Grid::with_slots(2);
    let server = Http::start(Home::new(), &[&grid.flag()]);
    let (first, second) = (server.join(), server.join());
    first.ok("list_pages", json!({}));
    second.ok("list_pages", json!({}));
    assert_eq!(grid.session_count(), 2);
    first.leave();
    eventually("the first session to go", || grid.session_count() == 1);
    assert_lacks!(second.ok("list_pages", json!({})), "new browser");
}

#[test]
fn a_call_on_a_full_grid_fails_and_keeps_its_place_in_the_queue() {
    let grid = Grid::with_slots(1);
    let (first, second) = (tab_on(&grid, &[]), Server::start(&[&grid.flag()]));
    assert_has!(second.err("list_pages", json!({})), "the grid may be full", "call again");
    first.close();
    second.ok("list_pages", json!({}));
    assert_eq!(grid.site.hits("/session"), 2);
}

#[test]
fn a_request_that_the_grid_gives_up_is_told_without_its_build_information() {
    let grid = Grid::with_slots(0);
    grid.give_up_on_requests();
    let error = Server::start(&[&grid.flag()]).err("list_pages", json!({}));
    assert_has!(error, "New session request timed out. The grid is full.");
}

#[test]
fn an_idle_session_is_kept_in_use() {
    let grid = Grid::with_slots(1);
    let tab = tab_on(&grid, &[]);
    eventually("a command to the session", || grid.site.hits("/session/1/timeouts") > 0);
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_session_that_has_timed_out_is_replaced() {
    let grid = Grid::with_slots(1);
    let tab = tab_on(&grid, &[]);
    drop(grid.forget(1));
    eventually("the news of a new browser", || {
        tab.call("list_pages", json!({})).text.contains("This is a new browser")
    });
    assert_eq!(grid.session_count(), 1);
}

#[cfg(unix)]
#[test]
fn a_machine_that_falls_silent_is_replaced() {
    let grid = Grid::with_slots(1);
    let tab = tab_on(&grid, &[]);
    let lost = grid.forget(1);
    signal(lost.pid(), "STOP");
    eventually("the news of a new browser", || {
        tab.call("list_pages", json!({})).text.contains("This is a new browser")
    });
    assert_eq!(grid.session_count(), 1);
}

#[test]
fn credentials_go_with_the_commands_and_the_socket() {
    let grid = Grid::with_slots(1);
    Server::start(&[&grid.flag().replace("//", "//ann:k%40y@")]).ok("list_pages", json!({}));
    let sent: Vec<_> = grid.site.requests().iter().map(|it| it.header("Authorization").map(str::to_owned)).collect();
    assert!(sent.len() > 2 && sent.iter().all(|it| it.as_deref() == Some("Basic YW5uOmtAeQ==")), "{sent:?}");
}

#[test]
fn an_endpoint_that_refuses_is_named_without_its_credentials() {
    let site = Site::start();
    site.route("/key-in-path/session", |_| Response::empty(401));
    let flag = format!("--webdriverUrl={}", site.url("/key-in-path/").replace("//", "//ann:hunter2@"));
    let error = Server::start(&[&flag]).err("list_pages", json!({}));
    assert_has!(error, site.url(""), "401", "credentials");
    assert_lacks!(error, "hunter2", "key-in-path");
}

#[test]
fn a_browser_that_cannot_be_driven_is_given_back() {
    let site = Site::start();
    site.route("/session", |_| Response::json(json!({"value": {"sessionId": "7", "capabilities": {}}})));
    let error = Server::start(&[&format!("--webdriverUrl={}", site.url(""))]).err("list_pages", json!({}));
    assert_has!(error, "neither se:cdp nor a debugger address");
    eventually("the session's deletion", || site.hits("/session/7") == 1);
}

#[test]
fn another_browser_at_the_debugger_address_is_left_alone() {
    let (site, stranger) = (Site::start(), Chrome::start(&[]));
    let granted = json!({"goog:chromeOptions": {"debuggerAddress": format!("localhost:{}", stranger.port())}});
    site.route("/session", move |_| Response::json(json!({"value": {"sessionId": "7", "capabilities": granted}})));
    site.route("/session/7/window", |_| Response::json(json!({"value": "A-WINDOW-ELSEWHERE"})));
    let error = Server::start(&[&format!("--webdriverUrl={}", site.url(""))]).err("list_pages", json!({}));
    assert_has!(error, "another browser answers");
}
