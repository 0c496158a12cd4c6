//! `--webdriverUrl` with a real Selenium Grid.

use super::selenium::{Grid, USER};
use super::*;

const NEW_BROWSER: &str = "This is a new browser";

fn server_on(grid: &Grid) -> Server {
    Server::start(&grid.flags().each_ref().map(String::as_str))
}

fn tab_on(grid: &Grid) -> Tab {
    let tab = Tab::new(&grid.flags().each_ref().map(String::as_str));
    tab.show("<button onclick=log(1)>Go</button><input type=file id=field>");
    tab
}

fn serving(grid: &Grid) -> Http {
    let flags = grid.flags();
    Http::launching(&[&flags[0], &flags[1], "--headless"])
}

/// Four clients, each with a page that has its number as its title.
fn four_clients<'a>(server: &'a Http, site: &Site) -> [Client<'a>; 4] {
    [0, 1, 2, 3].map(|number| {
        let client = server.join();
        client.ok(
            "navigate_page",
            json!({"url": site.page(&format!("/{number}"), format!("<title>Client {number}</title>"))}),
        );
        client
    })
}

/// The text of a reply, whether or not it is an error.
fn pages_of(client: &Client) -> String {
    client.request("tools/call", json!({"name": "list_pages"}))["result"]["content"].to_string()
}

#[test]
fn a_browser_is_driven_through_the_grids_own_address() {
    let grid = Grid::standalone(1, &[]);
    let tab = tab_on(&grid);
    let file = tab.temp().join("scan.txt");
    std::fs::write(&file, "content").unwrap();
    tab.click("button \"Go\"");
    tab.ok("upload_file", json!({"uid": "css=#field", "filePaths": [file]}));
    std::fs::remove_file(file).unwrap();
    assert_eq!(tab.js("[logged, await field.files[0].text()]"), json!([[1], "content"]));
    assert!(grid.inner_address.requests().is_empty());
}

#[test]
fn a_wrong_password_is_met_with_an_example_that_can_be_read() {
    let grid = Grid::standalone(1, &[]);
    let flag = format!("--webdriverUrl=http://{USER}:hunter2@{}", grid.address());
    let error = Server::start(&[&flag]).err("list_pages", json!({}));
    assert_has!(error, "401", "USER:KEY@");
    assert_lacks!(error, "hunter2", "redacted");
}

#[test]
fn the_session_is_deleted_however_the_server_ends() {
    let grid = Grid::standalone(1, &[]);
    for ending in ["input", "TERM", "KILL"] {
        let tab = tab_on(&grid);
        assert_eq!(grid.sessions().len(), 1);
        if ending == "input" {
            tab.close();
        } else {
            signal(tab.pid(), ending);
        }
        eventually(&format!("the session to go after {ending}"), || grid.sessions().is_empty());
    }
}

#[test]
fn a_session_that_comes_after_its_client_has_left_is_deleted() {
    let grid = Grid::standalone(1, &[]);
    let (first, second) = (tab_on(&grid), server_on(&grid));
    let _waiting = second.begin("list_pages", json!({}));
    eventually("the second request", || grid.queue_length() == 1);
    second.close();
    first.close();
    eventually("the late session's deletion", || grid.sessions_given() == 2 && grid.sessions().is_empty());
}

#[test]
fn a_request_that_the_grid_gives_up_is_told_without_its_build_information() {
    let impatient = ["--session-request-timeout", "1", "--session-request-timeout-period", "1"];
    let grid = Grid::standalone(1, &[&impatient[..], &["--reject-unsupported-caps", "false"]].concat());
    let edge = format!("--webdriverCapabilities={}", json!({"browserName": "MicrosoftEdge"}));
    let error = Server::start(&[&grid.flags()[0], &edge]).err("list_pages", json!({}));
    assert_has!(error, "timed out. The grid is full, or no node offers the browser");
}

#[test]
fn an_idle_session_is_kept_in_use() {
    let grid = Grid::standalone(2, &["--session-timeout", "10"]);
    let tab = tab_on(&grid);
    let options = json!({"args": ["--headless", "--no-sandbox", LOOPBACK_ONLY]});
    let asked = json!({"capabilities": {"alwaysMatch": {"browserName": "chrome", "goog:chromeOptions": options}}});
    let unused = grid.send("POST", "/session", &asked.to_string()).unwrap()["sessionId"].take();
    assert_eq!(grid.sessions().len(), 2);
    eventually("a younger session to time out", || grid.sessions().iter().all(|session| session.id != unused));
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_session_that_the_grid_ends_is_replaced() {
    let grid = Grid::standalone(1, &[]);
    let tab = tab_on(&grid);
    grid.send("DELETE", &format!("/session/{}", grid.sessions()[0].id), "");
    eventually("the news of a new browser", || tab.call("list_pages", json!({})).text.contains(NEW_BROWSER));
    assert_eq!(grid.sessions().len(), 1);
}

#[test]
fn a_fifth_client_of_a_hub_with_four_slots_keeps_its_place_in_the_queue() {
    let (grid, site) = (Grid::hub_with_two_nodes(2), Site::start());
    let server = serving(&grid);
    let (clients, fifth) = (four_clients(&server, &site), server.join());
    assert_has!(fifth.err("list_pages", json!({})), "the grid may be full", "call again");
    assert_eq!((grid.sessions().len(), grid.queue_length()), (4, 1));
    clients[0].leave();
    assert_lacks!(fifth.ok("list_pages", json!({})), "Client");
    assert_eq!((grid.sessions_given(), grid.queue_length()), (5, 0));
}

#[test]
fn only_the_clients_of_a_lost_node_get_new_browsers() {
    let (grid, site) = (Grid::hub_with_two_nodes(4), Site::start());
    let server = serving(&grid);
    let (clients, sessions) = (four_clients(&server, &site), grid.sessions());
    let lost = sessions[0].node_port;
    assert_eq!(sessions.iter().filter(|session| session.node_port == lost).count(), 2);
    grid.freeze_node(lost);
    eventually("the hub to give the node up", || grid.sessions().iter().all(|session| session.node_port != lost));
    let is_replaced = |(number, client): &(usize, &Client)| {
        let mut pages = String::new();
        eventually("its own page, or a new browser", || {
            pages = pages_of(client);
            pages.contains(NEW_BROWSER) || pages.contains(&format!("Client {number}"))
        });
        pages.contains(NEW_BROWSER)
    };
    assert_eq!(clients.iter().enumerate().filter(is_replaced).count(), 2);
}
