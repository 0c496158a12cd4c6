use serde_json::json;

use super::*;

fn shop(bundler: &str, flags: &[&str]) -> Tab {
    let (tab, folder) = (Tab::new(flags), npm_set("bundles"));
    let out = tab.temp().join("dist");
    assert!(
        std::process::Command::new("node")
            .args(["build.mjs", bundler])
            .arg(&out)
            .current_dir(folder)
            .status()
            .unwrap()
            .success()
    );
    tab.site.serve_dir("/assets", &out);
    // Only a signed-in visitor gets the map.
    let map = std::fs::read(out.join("app.js.map")).unwrap();
    tab.site.route("/assets/app.js.map", move |request| match request.header("cookie") {
        Some(_) => Response::bytes("application/json", map.clone()),
        None => Response::empty(403),
    });
    tab.site.route("/api/cart", |_| Response::text(""));
    tab.show("<button id=broken>Broken</button><button id=sound>Sound</button><script>document.cookie = 'in=1'</script><script type=module src=/assets/app.js></script>");
    tab
}

fn leads_to_the_source(bundler: &str) {
    let tab = shop(bundler, &[]);
    assert_eq!(tab.site.hits("/assets/app.js.map"), 0);
    let mut told = tab.click("button \"Broken\"");
    eventually("the mapped error", || {
        told.contains("at src/cart.js:4:") || {
            told = tab.ok("list_console_messages", json!({}));
            false
        }
    });
    let caught = tab.message_detail("caught TypeError");
    assert_has!(
        caught,
        "at lineTotal (src/cart.js:4:",
        ")\n  > return item.quantity * item.price.amount;\n... 2 library frames\nat computeTotal (src/cart.js:8:20)"
    );
    assert_has!(tab.message_detail("Checkout failed"), "(src/main.js:11:", "Caused by: TypeError", "src/cart.js:4:");
    assert_has!(tab.request_detail("/api/cart"), "### Initiator", "(src/main.js:6:9)");

    let points = [
        "cart.js:9 'subtotal', subtotal, cart.rate",
        "src/cart.js:400 1",
        "src/cart.js:4 item.missing.deep",
        "nowhere.js:1 1",
        "cart.js:10 1 +",
    ];
    let reply = tab.ok("set_logpoints", json!({"logpoints": points}));
    assert_has!(
        reply,
        "2 logpoint(s) set",
        "- src/cart.js:9:",
        "bound via source map",
        "src/cart.js has only 14 lines",
        "nowhere.js:1 is not bound",
        "SyntaxError"
    );
    tab.ok("navigate_page", json!({"type": "reload"}));
    tab.click("button \"Sound\"");
    assert_has!(tab.listed("list_console_messages", "subtotal 42 1.5"), "Logpoint src/cart.js:4 threw TypeError");
    assert_has!(tab.ok("set_logpoints", json!({"logpoints": []})), "No logpoints are set");
    assert_lacks!(tab.click("button \"Sound\""), "threw");
    assert_eq!(tab.js("subtotals"), json!([42, 42]));
}

#[test]
fn a_vite_bundle_leads_to_the_source() {
    leads_to_the_source("vite");
}

#[test]
fn a_webpack_bundle_leads_to_the_source() {
    leads_to_the_source("webpack");
}

#[test]
fn maps_are_not_fetched_when_switched_off() {
    let tab = shop("vite", &["--no-source-maps"]);
    tab.click("button \"Broken\"");
    assert_has!(tab.message_detail("caught"), "assets/app.js:");
    assert_eq!(tab.site.hits("/assets/app.js.map"), 0);
}

#[test]
fn inline_and_indexed_maps_work_and_one_that_never_comes_holds_nothing() {
    let tab = Tab::new(&[]);
    let map = json!({"version": 3, "sources": ["src/a.ts"], "sourcesContent": ["\nshout()"], "names": [], "mappings": "AACA"});
    let indexed = json!({"version": 3, "sections": [{"offset": {"line": 1, "column": 0}, "map": map}]});
    tab.site.route("/indexed.map", move |_| Response::json(indexed.clone()));
    tab.site.route("/held.map", |_| Response::held());
    let inline: String = map.to_string().replace("a.ts", "b.ts").bytes().map(|byte| format!("%{byte:02X}")).collect();
    for (name, reference) in [
        ("indexed", "/indexed.map".into()),
        ("inline", format!("data:application/json,{inline}")),
        ("held", "/held.map".into()),
    ] {
        let blank = if name == "indexed" { "\n" } else { "" };
        tab.site.route(&format!("/{name}.js"), move |_| {
            Response::script(format!("{blank}console.log('{name}')\n//# sourceMappingURL={reference}"))
        });
    }
    tab.show("<script src=/indexed.js></script><script src=/inline.js></script><script src=/held.js></script>");
    assert_has!(
        tab.listed("list_console_messages", "src/a.ts"),
        "indexed (1 args) at src/a.ts:2:1",
        "inline (1 args) at src/b.ts:2:1",
        "held (1 args) at held.js:1:9"
    );
}
