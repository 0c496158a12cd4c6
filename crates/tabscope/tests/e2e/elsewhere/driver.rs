//! `--webdriverUrl` with the real ChromeDriver.

use std::fs::{self, File};
use std::process::Child;

use super::*;

struct Driver {
    child: Child,
    home: Home,
    url: String,
}

impl Driver {
    fn start() -> Self {
        let home = Home::new();
        let log = home.path().join("log");
        let child = home
            .command(program(&["chromedriver"]))
            .arg("--port=0")
            .stdout(File::create(&log).unwrap())
            .spawn()
            .unwrap();
        let port = || {
            Some(fs::read_to_string(&log).ok()?.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
        };
        eventually("the driver's port", || port().is_some());
        Self { child, home, url: format!("--webdriverUrl=http://127.0.0.1:{}", port().unwrap()) }
    }

    fn tab(&self, flags: &[&str]) -> Tab {
        Tab::new(&[&[self.url.as_str(), "--chromeArg=--no-sandbox"], flags].concat())
    }

    /// A driver removes a session's profile with it.
    fn has_session(&self) -> bool {
        fs::read_dir(self.home.temp()).unwrap().flatten().any(|entry| entry.path().join("DevToolsActivePort").exists())
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_dialog_is_left_for_the_caller_to_answer() {
    let driver = Driver::start();
    let tab = driver.tab(&[]);
    tab.show("<button onclick=log(confirm('Sure?'))>Go</button>");
    assert_has!(tab.click("button \"Go\""), "Sure?");
    tab.ok("handle_dialog", json!({"action": "accept"}));
    assert_eq!(tab.js("logged"), json!([true]));
}

#[test]
fn an_upload_is_sent_to_the_browsers_machine() {
    let driver = Driver::start();
    let tab = driver.tab(&[]);
    tab.show("<input type=file aria-label=Scan id=field>");
    let file = tab.temp().join("résumé 1.txt");
    fs::write(&file, "content").unwrap();
    tab.ok("upload_file", json!({"uid": "css=#field", "filePaths": [file]}));
    fs::remove_file(file).unwrap();
    assert_eq!(tab.js("[field.files[0].name, await field.files[0].text()]"), json!(["résumé 1.txt", "content"]));
}

#[test]
fn url_patterns_hold_in_a_drivers_browser() {
    let driver = Driver::start();
    let tab = driver.tab(&["--blockedUrlPattern=*://*:*/private"]);
    tab.show("<p>Open");
    assert_eq!((tab.js("await fetch('/private').catch(() => 'cut')"), tab.site.hits("/private")), (json!("cut"), 0));
}

#[test]
fn the_browser_ends_with_the_server() {
    let driver = Driver::start();
    let tab = driver.tab(&[]);
    tab.show("<p>Open");
    assert!(driver.has_session());
    tab.close();
    eventually("the session to end", || !driver.has_session());
}

#[test]
fn the_drivers_blank_tab_makes_no_page_id_necessary() {
    let driver = Driver::start();
    let tab = driver.tab(&[]);
    tab.open(tab.site.page("/", "<p>Opened"));
    assert_has!(tab.ok("take_snapshot", json!({})), "Opened");
}

#[test]
fn a_download_finishes_in_an_isolated_context() {
    let driver = Driver::start();
    let tab = driver.tab(&[]);
    let url = tab.site.page("/", "<a download=notes.txt href='data:,hello'>Notes</a>");
    tab.ok("new_page", json!({"url": url, "isolatedContext": "own"}));
    let mut told = tab.click("link \"Notes\"");
    eventually("the download", || {
        told += &tab.snapshot();
        told.contains("Downloaded")
    });
}

#[test]
fn a_key_in_the_endpoints_path_is_not_quoted() {
    let driver = Driver::start();
    let error = Server::start(&[&format!("{}/hub/my-key", driver.url)]).err("list_pages", json!({}));
    assert_has!(error, "unknown command");
    assert_lacks!(error, "my-key");
}
