//! Over HTTP, a client fetches the files that it has made.

use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

/// The link in the reply to a call.
fn link_of(client: &Client, tool: &str, arguments: Value) -> Value {
    let reply = client.request("tools/call", json!({"name": tool, "arguments": arguments}));
    assert_eq!(reply["result"]["isError"], false, "{reply}");
    reply["result"]["content"][1].clone()
}

fn read(client: &Client, uri: &Value) -> Value {
    client.request("resources/read", json!({"uri": uri}))
}

fn save_result(client: &Client, path: impl serde::Serialize) -> Value {
    link_of(client, "evaluate_script", json!({"function": "() => 'é'", "filePath": path}))
}

#[test]
fn a_saved_picture_is_linked_and_fetched_whole() {
    let server = Http::launching(&[]);
    let client = server.join();
    let link = link_of(&client, "take_screenshot", json!({"filePath": "my shots/#1.png"}));
    assert_eq!([&link["type"], &link["name"], &link["mimeType"]], ["resource_link", "#1.png", "image/png"]);
    let bytes = BASE64_STANDARD.decode(read(&client, &link["uri"])["result"]["contents"][0]["blob"].as_str().unwrap());
    assert_eq!(link["size"], bytes.as_ref().unwrap().len());
    image::load_from_memory(&bytes.unwrap()).unwrap();
}

#[test]
fn text_is_fetched_as_text() {
    let server = Http::launching(&[]);
    let client = server.join();
    let link = save_result(&client, "result.json");
    assert_eq!(read(&client, &link["uri"])["result"]["contents"][0]["text"], "\"é\"");
}

#[test]
fn a_download_is_listed() {
    let (server, site) = (Http::launching(&[]), Site::start());
    let client = server.join();
    let file = |_: &Request| Response::text("total").header("Content-Disposition", "attachment; filename=sums.csv");
    client.ok("navigate_page", json!({"url": site.route("/export", file)}));
    eventually("the download", || client.request("resources/list", json!({})).to_string().contains("sums.csv"));
}

#[test]
fn another_clients_file_is_refused_also_in_a_shared_folder() {
    let home = Home::new();
    let (shared, browser) = (home.work().to_owned(), format!("--chromeArg={LOOPBACK_ONLY}"));
    let server = Http::start(home, &["--filesystemRoot", shared.to_str().unwrap(), &browser]);
    let (owner, other) = (server.join(), server.join());
    for link in [save_result(&owner, "own.json"), save_result(&owner, shared.join("shared.json"))] {
        assert!(read(&owner, &link["uri"])["error"].is_null());
        assert_has!(read(&other, &link["uri"])["error"].to_string(), "has made no such file");
    }
    assert_eq!(other.request("resources/list", json!({}))["result"]["resources"], json!([]));
}

#[test]
fn a_path_that_leads_out_of_the_clients_folder_is_refused() {
    let server = Http::launching(&[]);
    let client = server.join();
    let link = save_result(&client, "own.json");
    let outside = link["uri"].as_str().unwrap().replace("own.json", "../../home/stderr.txt");
    assert_has!(read(&client, &json!(outside))["error"].to_string(), "has made no such file");
}

#[test]
fn a_saved_sign_in_is_not_handed_out() {
    let server = Http::launching(&[]);
    let client = server.join();
    let site = Site::start();
    client.ok("navigate_page", json!({"url": site.page("/", "<script>document.cookie = 'id=1'</script>")}));
    let uri = save_result(&client, "own.json")["uri"].as_str().unwrap().replace("own.json", "state.json");
    assert_eq!(link_of(&client, "manage_storage", json!({"action": "save", "filePath": "state.json"})), Value::Null);
    assert_has!(read(&client, &json!(uri))["error"].to_string(), "saved sign-in");
}

#[test]
fn a_file_whose_name_begins_another_is_not_linked_with_it() {
    let server = Http::launching(&[]);
    let client = server.join();
    save_result(&client, "a.json");
    assert_eq!(save_result(&client, "a.json.old.json")["name"], "a.json.old.json");
}
