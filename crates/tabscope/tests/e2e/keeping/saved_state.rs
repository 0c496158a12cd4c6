//! Saving and loading a sign-in.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::playwright;
use crate::core::Tab;
use crate::support::*;

const SESSION: &str = "s3ss10n-9f8e7d6c5b4a";
const APP: &str = "<script>
const done = request => new Promise(resolve => (request.onsuccess = () => resolve(request.result)));
async function signIn() {
  await fetch('/login');
  localStorage.theme = 'dark';
  const request = indexedDB.open('auth', 3);
  request.onupgradeneeded = () => {
    const user = {id: 1, since: new Date(5), key: new Uint8Array([1, 2]), roles: new Map([['a', new Set([1n])]]), none: undefined};
    const loop = {list: [NaN], since: new Date(0)};
    loop.list.push(loop);
    request.result.createObjectStore('users', {keyPath: 'id'}).createIndex('bySince', 'since', {unique: true}).objectStore.put(user);
    request.result.createObjectStore('other').put(loop, new Date(7));
  };
  window.open_database = await done(request);
}
async function state() {
  const [known] = await indexedDB.databases();
  if (!known) return 'signed out';
  const stores = (await done(indexedDB.open('auth'))).transaction(['users', 'other']);
  const user = await done(stores.objectStore('users').index('bySince').get(new Date(5)));
  const loop = await done(stores.objectStore('other').get(new Date(7)));
  const values = [known.version, user.key[1], user.roles.get('a').has(1n), 'none' in user, loop.list[1] === loop, loop.list[0]];
  return [await (await fetch('/me')).text(), localStorage.theme, ...values].join();
}
</script>";
const SIGNED_IN: &str = "ada,dark,3,2,true,true,true,NaN";

fn site() -> Site {
    let site = Site::start();
    site.page("/app", APP);
    site.route("/login", |_| Response::empty(204).header("Set-Cookie", &format!("sid={SESSION}; HttpOnly")));
    site.route("/me", |request| {
        Response::text(if request.header("cookie") == Some(&format!("sid={SESSION}")) { "ada" } else { "nobody" })
    });
    site
}

/// A tab that has signed in and saved, and its file.
fn saved() -> (Tab, PathBuf, String) {
    let tab = Tab { server: Server::start(&[]), site: site() };
    tab.ok("navigate_page", json!({"url": tab.site.url("/app")}));
    tab.js("signIn()");
    let path = tab.temp().join("state.json");
    let reply = tab.ok("manage_storage", json!({"action": "save", "filePath": path}));
    (tab, path, reply)
}

fn state_in(server: &Server, arguments: Value) -> Value {
    let page = server.ok("new_page", arguments);
    let id = page.lines().find(|line| line.contains("[selected]")).unwrap().split(':').next().unwrap().parse().unwrap();
    server.eval(id, "() => state()")
}

fn started_from(path: &Path) -> Server {
    Server::start(&["--storageState", path.to_str().unwrap()])
}

#[test]
fn a_saved_state_is_its_owners_and_no_reply_has_it() {
    let (tab, path, reply) = saved();
    assert_has!(reply, "Cookies: 1. Local storage entries: 1. IndexedDB databases: 1");
    #[cfg(unix)]
    assert_eq!(mode_of(&path), 0o600);
    tab.ok("navigate_page", json!({"url": format!("file://{}", path.display())}));
    assert_lacks!(reply + &tab.snapshot(), SESSION);
}

#[test]
fn a_blank_page_loads_it_without_a_request_or_a_new_tab() {
    let (tab, path, _) = saved();
    let (fresh, requests) = (Server::start(&["--allowUnrestrictedPaths"]), tab.site.requests().len());
    assert_has!(fresh.ok("manage_storage", json!({"action": "load", "filePath": path})), "Cookies: 1.");
    assert_eq!(tab.site.requests().len(), requests);
    assert_lacks!(fresh.ok("list_pages", json!({})), "2:");
    assert_eq!(state_in(&fresh, json!({"url": tab.site.url("/app")})), SIGNED_IN);
}

#[test]
fn loading_replaces_a_database_that_the_app_holds_open() {
    let (tab, path, _) = saved();
    tab.js("done(open_database.transaction('users', 'readwrite').objectStore('users').clear())");
    tab.ok("manage_storage", json!({"action": "load", "filePath": path}));
    assert_eq!(tab.js("state()"), SIGNED_IN);
}

#[test]
fn an_origin_that_was_left_is_saved_too() {
    let (tab, path, _) = saved();
    tab.ok("navigate_page", json!({"url": tab.site.cross_site_url("/app")}));
    assert_has!(tab.ok("manage_storage", json!({"action": "save", "filePath": path})), "Replaced the storage state");
    assert_eq!(state_in(&started_from(&path), json!({"url": tab.site.url("/app")})), SIGNED_IN);
}

#[test]
fn every_new_context_starts_from_the_flag() {
    let (tab, path, _) = saved();
    let (server, url) = (started_from(&path), tab.site.url("/app"));
    assert_eq!(state_in(&server, json!({"url": url})), SIGNED_IN);
    assert_eq!(state_in(&server, json!({"url": url, "isolatedContext": "second"})), SIGNED_IN);
}

#[test]
fn the_flag_leaves_a_persons_own_tabs_alone() {
    let ((tab, path, _), chrome) = (saved(), Chrome::start(&[]));
    let server = Server::bare(&["--browserUrl", &chrome.url(), "--storageState", path.to_str().unwrap()]);
    assert_eq!(state_in(&server, json!({"url": tab.site.url("/app")})), SIGNED_IN);
    assert_eq!(chrome.cdp().call("Storage.getCookies", json!({}))["cookies"], json!([]));
}

#[test]
fn the_sign_ins_of_sites_that_were_not_used_are_not_saved() {
    let (site, chrome) = (site(), Chrome::start(&[]));
    chrome.cdp().call(
        "Storage.setCookies",
        json!({"cookies": [{"name": "bank", "value": "1", "url": "https://bank.example"}]}),
    );
    let server = Server::bare(&["--browserUrl", &chrome.url()]);
    let (page, path) = (server.open(site.url("/app")), server.temp().join("state.json"));
    server.eval(page, "() => signIn()");
    server.ok("manage_storage", json!({"pageId": page, "action": "save", "filePath": path}));
    assert_lacks!(std::fs::read_to_string(path).unwrap(), "bank");
}

#[test]
fn playwright_starts_from_our_file() {
    let (tab, path, _) = saved();
    let body = format!(
        "const page = await (await browser.newContext({{storageState: {}}})).newPage();
        await page.goto('{}');
        return page.evaluate('state()');",
        json!(path),
        tab.site.url("/app")
    );
    assert_eq!(playwright::script(tab.temp(), &body), SIGNED_IN);
}

/// A script for Playwright that leaves `state.json`.
fn signing_in(site: &Site) -> String {
    format!(
        "const page = await browser.newPage();
        await page.goto('{}');
        await page.evaluate('signIn()');
        await page.context().storageState({{path: 'state.json', indexedDB: true}});",
        site.url("/app")
    )
}

#[test]
fn we_start_from_playwrights_file() {
    let (site, home) = (site(), Home::new());
    playwright::script(home.work(), &signing_in(&site));
    assert_eq!(state_in(&started_from(&home.work().join("state.json")), json!({"url": site.url("/app")})), SIGNED_IN);
}

#[test]
fn what_cannot_be_saved_is_named() {
    let (tab, path, _) = saved();
    tab.js("done(open_database.transaction('other', 'readwrite').objectStore('other').put(new Blob(), 1))");
    assert_has!(
        tab.ok("manage_storage", json!({"action": "save", "filePath": path})),
        "were left out, as they hold: Blob"
    );
}

#[test]
fn a_cookie_that_has_expired_is_named() {
    let tab = Tab::with("");
    let state =
        json!({"cookies": [{"name": "sid", "value": SESSION, "domain": "127.0.0.1", "path": "/", "expires": 5}]});
    let path = tab.temp().join("state.json");
    std::fs::write(&path, state.to_string()).unwrap();
    let reply = tab.ok("manage_storage", json!({"action": "load", "filePath": path}));
    assert_has!(reply, "Cookies: 0.", "Cookies that have expired (1): sid.");
}

#[test]
fn a_malformed_file_names_its_fault_without_a_value() {
    let tab = Tab::with("");
    let path = tab.temp().join("state.json");
    std::fs::write(
        &path,
        json!({"cookies": [{"name": "sid", "value": "v", "domain": "a", "expires": SESSION}]}).to_string(),
    )
    .unwrap();
    let refusal = tab.err("manage_storage", json!({"action": "load", "filePath": path}));
    assert_has!(refusal, "cookies[0].expires must be");
    assert_lacks!(refusal, SESSION);
}

#[test]
fn an_item_that_is_not_unicode_is_named_and_the_rest_is_saved() {
    let (tab, path, _) = saved();
    tab.js("localStorage.setItem('packed', '\\ud800')");
    assert_has!(tab.ok("manage_storage", json!({"action": "save", "filePath": path})), "not Unicode, under packed");
}

/// Saves a record, and gives the reply and what each of these versions of Playwright and the newest make of it.
fn read_by_playwright(record: &str, versions: &[u32]) -> (String, Vec<Value>) {
    let tab = Tab { server: Server::start(&[]), site: site() };
    tab.ok("navigate_page", json!({"url": tab.site.url("/app")}));
    let create = format!("{{onupgradeneeded() {{ this.result.createObjectStore('all').put({record}, 1) }}}}");
    tab.js(&format!("void await done(Object.assign(indexedDB.open('one'), {create})), sessionStorage.tab = 1"));
    let path = tab.temp().join("state.json");
    let reply = tab.ok("manage_storage", json!({"action": "save", "filePath": path}));
    let read = "done(indexedDB.open('one')).then(it => done(it.transaction('all').objectStore('all').get(1)))
        .then(it => it && `${it.constructor.name} ${JSON.stringify([...(it.byteLength ? new Uint8Array(it) : it)])}`)
        .then(String)";
    let body = format!(
        "const page = await (await browser.newContext({{storageState: {}}})).newPage();
        await page.goto('{}');
        return page.evaluate({});",
        json!(path),
        tab.site.url("/app"),
        json!(read)
    );
    let older = versions.iter().map(|minor| playwright::script_in_version(*minor, tab.temp(), &body));
    (reply, older.chain([playwright::script(tab.temp(), &body)]).collect())
}

#[test]
fn every_playwright_reads_a_record_that_is_null() {
    let (reply, read) = read_by_playwright("null", &[51, 64]);
    assert_eq!(read, ["null"; 3]);
    assert_lacks!(reply, "Playwright");
}

#[test]
fn the_playwright_that_the_reply_names_reads_a_record() {
    for (record, minor, wanted) in [
        ("new Uint8Array([1, 2])", 52, "Uint8Array [1,2]"),
        ("new Uint8Array([1, 2]).buffer", 59, "ArrayBuffer [1,2]"),
        ("new Map([[1, {a: [null]}]])", 64, r#"Map [[1,{"a":[null]}]]"#),
    ] {
        let (reply, read) = read_by_playwright(record, &[minor]);
        assert_has!(reply, format!("only from version 1.{minor} on"));
        assert_eq!(read, [wanted; 2]);
    }
}

#[test]
fn we_start_from_the_file_of_a_playwright_with_the_older_spelling() {
    let (site, home) = (site(), Home::new());
    playwright::script_in_version(64, home.work(), &signing_in(&site));
    assert_eq!(state_in(&started_from(&home.work().join("state.json")), json!({"url": site.url("/app")})), SIGNED_IN);
}

#[test]
fn private_files_in_a_state_are_named() {
    let tab = Tab::with("");
    let files = json!([{"path": "notes.db", "type": "file", "base64": "AA=="}]);
    let state = json!({"cookies": [], "origins": [{"origin": tab.site.url(""), "localStorage": [], "opfs": files}]});
    let path = tab.temp().join("state.json");
    std::fs::write(&path, state.to_string()).unwrap();
    assert_has!(tab.ok("manage_storage", json!({"action": "load", "filePath": path})), "(opfs) were left out");
}

#[test]
fn private_files_that_are_not_saved_are_named() {
    let (tab, path, first) = saved();
    assert_lacks!(first, "opfs");
    tab.js("void await (await navigator.storage.getDirectory()).getFileHandle('notes.db', {create: true})");
    assert_has!(tab.ok("manage_storage", json!({"action": "save", "filePath": path})), "(opfs) were left out");
}
