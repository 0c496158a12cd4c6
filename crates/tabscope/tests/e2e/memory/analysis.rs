use serde_json::{Value, json};

use super::bundled_page;
use crate::support::*;

const APP: &str = "class Row { constructor() { this.cells = new Array(1000).fill(1); } }
window.rows = [];
window.account = { password: 'hunter' + Date.now(), ['uid=1_1 \"a,b\"\\n## Pages']: [] };
function grow() {
  const list = document.createElement('ul'), unused = new Array(50000).fill(7);
  (() => unused)();
  addEventListener('resize', function onResize() { return list; });
  for (let n = 0; n < 300; n++) rows.push(new Row());
  window.texts = [1, 2, 3].map(() => [...'one, \"two\", '.repeat(500)].join(''));
}";

/// The rows under the line `columns`, read strictly as CSV.
#[track_caller]
fn table(reply: &str, columns: &str) -> Vec<Vec<String>> {
    let field = regex::Regex::new(r#"\A(?:"((?:[^"]|"")*)"|([^",]*)),"#).unwrap();
    let lines = reply.lines().skip_while(|line| *line != columns).skip(1);
    let rows = lines.take_while(|line| !line.starts_with("Showing") && !line.starts_with("Shared")).map(|line| {
        let (mut rest, mut cells) = (format!("{line},"), Vec::new());
        while let Some(found) = field.captures(&rest) {
            cells.push(found.get(1).or(found.get(2)).unwrap().as_str().replace("\"\"", "\""));
            rest = rest[found[0].len()..].to_owned();
        }
        assert!(rest.is_empty() && cells.len() == columns.split(',').count(), "not CSV: {line}");
        cells
    });
    let rows: Vec<_> = rows.collect();
    assert!(!rows.is_empty(), "no table in {reply}");
    rows
}

#[track_caller]
fn row(reply: &str, columns: &str, cell: &str) -> Vec<String> {
    let found = table(reply, columns).into_iter().find(|row| row.iter().any(|it| it == cell));
    found.unwrap_or_else(|| panic!("no row with {cell} in {reply}"))
}

const CLASSES: &str = "id,className,count,selfSize,retainedSize";
const NODES: &str = "nodeId,nodeName,type,distance,selfSize,retainedSize";
const EDGES: &str = "name,type,nodeId,nodeName,selfSize,retainedSize";

#[test]
fn every_analysis_tool_tells_what_the_page_did() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    let page = server.open(bundled_page(&site, "", APP));
    let [before, after] = ["before", "after"].map(|name| server.temp().join(name).with_extension("heapsnapshot"));
    let saved = server.ok("take_heapsnapshot", json!({"filePath": server.temp().join("before")}));
    assert_has!(saved, "Heap snapshot saved to ", "before.heapsnapshot");
    server.eval(page, "() => grow()");
    server.ok("take_heapsnapshot", json!({"filePath": after}));
    assert!(!server.notifications("notifications/progress").is_empty());
    let ask = |tool: &str, mut arguments: Value| {
        arguments["filePath"] = json!(after);
        server.ok(tool, arguments)
    };

    let summary = ask("get_heapsnapshot_summary", json!({}));
    let realm = &table(&summary, "nodeId,nodeName,selfSize,retainedSize,attributedSize")[0][0];
    let of_page = json!({"filterName": "attributedToSpecificNativeContext", "objectId": realm});
    let rows = row(&ask("get_heapsnapshot_details", of_page), CLASSES, "Row");
    assert_eq!(rows[2], "300");
    assert!(rows[4].starts_with("1,2"), "300 rows of 4 kB: {rows:?}");
    let instances = ask("get_heapsnapshot_class_nodes", json!({"id": rows[0], "pageSize": 7, "pageIdx": 1}));
    assert_has!(instances, "Showing 8-14 of 300");
    assert!(table(&instances, NODES).iter().all(|row| row[1] == "Row"));
    let detached = ask("get_heapsnapshot_details", json!({"filterName": "objectsRetainedByDetachedDomNodes"}));
    assert_eq!(table(&detached, CLASSES)[0][1..3], ["Detached <ul>", "1"]);

    let list = json!({"nodeId": table(&ask("query_heapsnapshot_objects", json!({"isDetached": true})), NODES)[0][0]});
    assert_has!(ask("get_heapsnapshot_object_details", list.clone()), "name: Detached <ul>", "detachedness: detached");
    let context = row(&ask("get_heapsnapshot_retainers", list.clone()), EDGES, "list").remove(2);
    let chain = table(&ask("get_heapsnapshot_dominators", list.clone()), "nodeId,nodeName,selfSize,retainedSize");
    assert_eq!([&chain[1][0], &chain[2][1]], [&context, "onResize"]);
    let paths = ask("get_heapsnapshot_retaining_paths", list);
    let lines: Vec<_> = paths.lines().collect();
    assert_has!(lines[2], "<- @", "via context list");
    assert_has!(lines[3], "  <- @", "onResize via internal context", "at src/app.js:107:");
    assert!(paths.len() < 2000 && !paths.contains("blink::"), "{paths}");
    let large = ask("get_heapsnapshot_edges", json!({"nodeId": context, "retainedSize": "100KB"}));
    assert_eq!(table(&large, EDGES).iter().map(|row| &row[0]).collect::<Vec<_>>(), ["unused"]);
    let contexts = ask("analyze_heapsnapshot_contexts", json!({}));
    assert_has!(contexts, format!("#### Context @{context} in"), "- `unused` (Array @", "200 kB");
    assert_lacks!(contexts, "`list`");

    let strings = ask("get_heapsnapshot_duplicate_strings", json!({"maxNameLength": 10}));
    let copies = &table(&strings, "value,count,totalSelfSize,totalRetainedSize,truncated,nodeIds")[0];
    assert_eq!([&copies[0], &copies[1], &copies[4]], ["one, \"two\"...", "3", "true"]);

    let account = ask("query_heapsnapshot_objects", json!({"propertyName": "^uid=", "nodeType": "object"}));
    let fields = ask("get_heapsnapshot_edges", json!({"nodeId": table(&account, NODES)[0][0]}));
    assert_eq!(row(&fields, EDGES, "password")[3], "<redacted>");
    assert_lacks!(fields, "\nuid=", "\n## Pages");

    let mut both = json!({"baseFilePath": before, "currentFilePath": after});
    let changes = server.ok("compare_heapsnapshots", both.clone());
    assert_lacks!(changes, "no counterpart");
    let columns = "index,className,addedCount,removedCount,countDelta,addedSize,removedSize,sizeDelta";
    let added = row(&changes, columns, "Row");
    assert_eq!(added[2..5], ["300", "0", "300"]);
    both["classIndex"] = json!(added[0]);
    assert_has!(server.ok("compare_heapsnapshots", both), "Row: # new: 300, # deleted: 0", "\n  + @");

    assert_has!(ask("close_heapsnapshot", json!({})), "Closed heap snapshot");
    assert_has!(server.err("close_heapsnapshot", json!({"filePath": after})), "not loaded");
}

#[test]
fn a_cancelled_snapshot_leaves_the_old_file_and_does_not_spoil_the_next() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    server.open(site.page("/", "<script>class Row {}; rows = Array.from({length: 50000}, () => new Row())</script>"));
    let [kept, next] = ["kept", "next"].map(|name| server.temp().join(name).with_extension("heapsnapshot"));
    std::fs::write(&kept, "earlier").unwrap();
    let taking = server.begin("take_heapsnapshot", json!({"filePath": kept, "overwrite": true}));
    eventually("the snapshot is under way", || !taking.progress().is_empty());
    taking.cancel();

    server.ok("take_heapsnapshot", json!({"filePath": next}));
    assert_eq!(row(&server.ok("get_heapsnapshot_details", json!({"filePath": next})), CLASSES, "Row")[2], "50000");
    // On a loaded machine the cancellation may come too late, but the file is never half of a snapshot.
    if std::fs::read(&kept).unwrap() != b"earlier" {
        server.ok("get_heapsnapshot_summary", json!({"filePath": kept}));
    }
}

#[test]
fn a_credential_is_masked_wherever_it_turns_up() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    let app = "let access_token;
        field.oninput = () => {
          const copy = () => [...field.value].join('');
          field.setAttribute('value', field.value);
          window.state = {password: copy(), copies: [copy(), copy()]};
          access_token = [...field.value].reverse().join('');
        };";
    server.open(bundled_page(&site, "<input id=field type=password aria-label=Password>", app));
    server.ok("fill", json!({"uid": "textbox \"Password\"", "value": "swordfish"}));
    let file = server.temp().join("typed.heapsnapshot");
    assert_has!(server.err("take_heapsnapshot", json!({"filePath": file.with_extension("gz")})), "not compressed");
    server.ok("take_heapsnapshot", json!({"filePath": file}));
    let ask = |tool: &str, mut arguments: Value| {
        arguments["filePath"] = json!(file);
        let reply = server.ok(tool, arguments);
        assert!(!reply.contains("swordfish") && !reply.contains("hsifdrows"), "{reply}");
        reply
    };
    assert_has!(ask("query_heapsnapshot_objects", json!({"className": "^sword|^hsif"})), "Showing 0-0 of 0");
    let masked = table(&ask("query_heapsnapshot_objects", json!({"className": "^<redacted>$"})), NODES);
    assert!(masked.len() >= 2, "{masked:?}");
    for id in masked.iter().map(|row| &row[0]) {
        assert_has!(ask("get_heapsnapshot_object_details", json!({"nodeId": id})), "name: <redacted>");
        assert_has!(ask("get_heapsnapshot_dominators", json!({"nodeId": id})), "<redacted>");
    }
    assert_has!(ask("query_heapsnapshot_objects", json!({"className": "^<input"})), "<input", "<redacted>");
    let duplicates = json!({"pageSize": 1000, "maxNameLength": 12});
    assert_has!(ask("get_heapsnapshot_duplicate_strings", duplicates), "<redacted>");
}
