//! Heap snapshots and leaks.

mod analysis;
mod leaks;

use crate::support::*;

/// Serves `script` as a bundle whose line 1 is line 101 of `src/app.js`, under `body`, and gives the page's URL.
fn bundled_page(site: &Site, body: &str, script: &'static str) -> String {
    let mappings = format!("AAoGA{}", ";AACA".repeat(script.lines().count()));
    let map = serde_json::json!({"version": 3, "sources": ["src/app.js"], "names": [], "mappings": mappings});
    site.route("/bundle.js.map", move |_| Response::json(map.clone()));
    site.route("/bundle.js", move |_| Response::script(format!("{script}\n//# sourceMappingURL=bundle.js.map")));
    site.page("/", format!("<title>App</title>{body}<script src=/bundle.js></script>"))
}
