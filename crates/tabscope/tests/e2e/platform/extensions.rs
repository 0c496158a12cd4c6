use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::word_after;
use crate::support::*;

fn write_extension(folder: &Path, name: &str, more: Value, worker: &str) -> PathBuf {
    let folder = folder.join(name);
    let mut manifest = json!({"manifest_version": 3, "name": name, "version": "1.2", "action": {},
        "background": {"service_worker": "worker.js"}});
    manifest.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("manifest.json"), manifest.to_string()).unwrap();
    fs::write(folder.join("worker.js"), worker).unwrap();
    fs::write(folder.join("view.html"), format!("<title>{name}</title><button>Inside {name}</button>")).unwrap();
    folder
}

fn in_worker(server: &Server, worker: &str, function: &str) -> String {
    server.ok("evaluate_script", json!({"serviceWorkerId": worker, "function": function}))
}

#[test]
fn an_extension_is_installed_driven_reloaded_and_removed() {
    let (site, server) = (Site::start(), Server::start(&["--categoryExtensions"]));
    let worker = |word: &str| {
        format!(
            "self.word = '{word}'; console.log('worker says', word);
            chrome.action.onClicked.addListener(tab => chrome.scripting.executeScript(
                {{target: {{tabId: tab.id}}, func: word => {{ document.title = word }}, args: [word]}}));"
        )
    };
    // Not activeTab, whose grant now and then reaches the page after the script does.
    let permissions = json!({"permissions": ["scripting"], "host_permissions": ["http://127.0.0.1/*"]});
    let folder = write_extension(server.temp(), "Marker", permissions, &worker("first"));
    assert_has!(server.ok("list_extensions", json!({})), "No unpacked extension");

    let text = server.ok("install_extension", json!({"path": folder}));
    let (id, first) = (word_after(&text, "Id: "), word_after(&text, "worker is "));
    assert_has!(server.ok("list_extensions", json!({})), format!("id={id} \"Marker\" v1.2 Enabled"));
    assert_has!(server.ok("list_pages", json!({})), format!("{first}: chrome-extension://{id}/worker.js"));
    assert_has!(in_worker(&server, &first, "() => [chrome.runtime.id, word]"), format!("[\"{id}\",\"first\"]"));
    assert_has!(server.ok("list_console_messages", json!({"serviceWorkerId": first})), "worker says first");

    // Two tabs at one address: the action goes to the selected one, which is not in front.
    let url = site.page("/", "<title>plain</title>");
    let (wanted, other) = (server.open(&url), server.open(&url));
    server.ok("select_page", json!({"pageId": wanted}));
    server.ok("trigger_extension_action", json!({"id": id}));
    eventually("the action's script", || server.eval(wanted, "() => document.title") == "first");
    assert_eq!(server.eval(other, "() => document.title"), "plain");

    fs::write(folder.join("worker.js"), worker("second")).unwrap();
    let second = word_after(&server.ok("reload_extension", json!({"id": id})), "worker is ");
    assert_has!(in_worker(&server, &second, "() => word"), "\"second\"");
    assert_has!(server.err("evaluate_script", json!({"serviceWorkerId": first, "function": "() => 1"})), "list_pages");

    assert_has!(server.err("uninstall_extension", json!({"id": "other"})), "No unpacked extension has", id);
    server.ok("uninstall_extension", json!({"id": id}));
    assert_lacks!(server.ok("list_extensions", json!({})), id);
    assert_lacks!(server.ok("list_pages", json!({})), id);
}

#[test]
fn popups_and_side_panels_are_pages_and_a_broken_extension_says_why() {
    let (site, server) = (Site::start(), Server::start(&["--categoryExtensions"]));
    server.open(site.page("/", "<h1>Host</h1>"));
    let panel = json!({"permissions": ["sidePanel"], "side_panel": {"default_path": "view.html"}});
    let open_panel = "chrome.action.onClicked.addListener(tab => chrome.sidePanel.open({windowId: tab.windowId}))";
    for (name, more, worker) in
        [("Panel", panel, open_panel), ("Popup", json!({"action": {"default_popup": "view.html"}}), "")]
    {
        let folder = write_extension(server.temp(), name, more, worker);
        let id = word_after(&server.ok("install_extension", json!({"path": folder})), "Id: ");
        let view: u64 =
            word_after(&server.ok("trigger_extension_action", json!({"id": id})), "opened page ").parse().unwrap();
        assert_has!(server.ok("take_snapshot", json!({"pageId": view})), format!("button \"Inside {name}\""));
    }

    assert_has!(server.err("install_extension", json!({"path": server.temp()})), "Manifest file is missing");
    let throwing = write_extension(server.temp(), "Throwing", json!({}), "throw new Error('no settings')");
    assert_has!(server.err("install_extension", json!({"path": throwing})), "did not start", "no settings");
}

#[test]
fn guards_hold_for_extensions() {
    let (allowed, forbidden) = (Site::start(), Site::start());
    let pattern = format!("--blockedUrlPattern=http://127.0.0.1:{}/*", forbidden.port());
    let server = Server::start(&["--categoryExtensions", &pattern]);
    let outside = write_extension(server.home().path(), "Outside", json!({}), "");
    assert_has!(server.err("install_extension", json!({"path": outside})), "Access denied");
    let folder = write_extension(server.temp(), "Fetcher", json!({"host_permissions": ["<all_urls>"]}), "");
    let worker = word_after(&server.ok("install_extension", json!({"path": folder})), "worker is ");
    let urls = json!([allowed.page("/", "yes"), forbidden.page("/", "no")]);
    let fetch = format!("() => Promise.all({urls}.map(url => fetch(url).then(it => it.ok, () => 'blocked')))");
    assert_has!(in_worker(&server, &worker, &fetch), r#"[true,"blocked"]"#);
    assert_eq!(forbidden.hits("/"), 0);

    let id = word_after(&server.ok("list_extensions", json!({})), "id=");
    write_extension(server.temp(), "Fetcher", json!({"optional_permissions": ["downloads"]}), "");
    assert_has!(server.err("reload_extension", json!({"id": id})), "not loaded", "with: downloads.");
    let saver = write_extension(server.temp(), "Saver", json!({"permissions": ["storage", "proxy"]}), "");
    assert_has!(server.err("install_extension", json!({"path": saver})), "with: proxy.", "--blockedUrlPattern");
    // Chrome takes comments, which must not hide a permission.
    let manifest = saver.join("manifest.json");
    fs::write(&manifest, format!("// Saves\n{}", fs::read_to_string(&manifest).unwrap())).unwrap();
    assert_has!(server.err("install_extension", json!({"path": saver})), "without comments");
    assert_lacks!(server.ok("list_extensions", json!({})), "Saver");

    let home = server.home().clone();
    drop(server);
    for guard in ["--javascriptEvaluation=false", "--fileNavigations=false"] {
        let server = Server::builder().home(&home).flags(&["--categoryExtensions", guard]).start();
        assert_has!(server.err("install_extension", json!({"path": folder})), guard);
        assert_lacks!(server.ok("list_extensions", json!({})), "Fetcher");
    }
}
