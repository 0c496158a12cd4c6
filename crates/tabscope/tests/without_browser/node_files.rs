//! CPU profiles and heap snapshots that Node wrote.

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::support::*;

/// Of a script whose function `spin`, on `line`, works for `ms`.
fn profile_of_node(server: &Server, line: usize, ms: u32) -> PathBuf {
    let spin = format!("function spin() {{ for (const end = Date.now() + {ms}; Date.now() < end; ); }}\nspin()");
    profile_of_script(server, &format!("{ms}.cpuprofile"), &("\n".repeat(line - 1) + &spin))
}

fn profile_of_script(server: &Server, name: &str, script: &str) -> PathBuf {
    std::fs::write(server.temp().join("job.js"), script).unwrap();
    let mut node = Command::new("node");
    node.args(["--cpu-prof", &format!("--cpu-prof-name={name}"), "job.js"]).current_dir(server.temp());
    Run::from(node.output().unwrap()).ok();
    server.temp().join(name)
}

#[test]
fn two_cpuprofiles_are_compared_by_function_though_it_moved() {
    let server = Server::start(&[]);
    let files = json!({"baseFilePath": profile_of_node(&server, 1, 100), "filePath": profile_of_node(&server, 7, 900)});
    let compared = server.ok("performance_analyze_trace", files);
    assert_has!(compared, "Changed, in one run a side: spin (", "job.js:7:14): ", "no verdict");
    assert_lacks!(compared, "job.js:1:14", "runs: 10");
}

#[test]
fn functions_of_one_name_are_compared_each_by_itself() {
    let server = Server::start(&[]);
    let class = |ms| {
        format!(
            "new (class {{ render() {{ for (const end = Date.now() + {ms}; Date.now() < end; ); }} }})().render();\n"
        )
    };
    let [base, new] =
        [100, 900].map(|ms| profile_of_script(&server, &format!("{ms}.cpuprofile"), &(class(ms) + &class(200))));
    let compared = server.ok("performance_analyze_trace", json!({"baseFilePath": base, "filePath": new}));
    assert_has!(compared.lines().find(|line| line.starts_with("Changed")).unwrap(), "render (", "job.js:1:");
}

#[test]
fn a_cpuprofile_of_node_is_read() {
    let server = Server::start(&[]);
    let file = profile_of_node(&server, 1, 200);
    let summary = server.ok("performance_analyze_trace", json!({"filePath": file}));
    assert!(summary.len() < 3000, "{summary}");
    assert_has!(summary, "no page", " in spin (", "job.js:1:14)");
}

#[test]
fn the_modules_of_node_are_one_package() {
    let server = Server::start(&[]);
    let script = "for (const end = Date.now() + 200; Date.now() < end; ) require('util').inspect(process.versions)";
    let file = profile_of_script(&server, "util.cpuprofile", script);
    assert_has!(server.ok("performance_analyze_trace", json!({"filePath": file, "groupBy": "package"})), "- node: ");
}

#[test]
fn a_snapshot_from_node_is_read_without_a_browser_and_bad_input_is_explained() {
    let flags = ["--memoryDebugging", "--executablePath=/no/browser", "--experimentalStructuredContent"];
    let server = Server::bare(&flags);
    let file = server.temp().join("node.heapsnapshot");
    let script = "class Order { constructor() { this.lines = new Array(1000).fill(0.5); } }
        globalThis.orders = Array.from({ length: 50 }, () => new Order());
        require('v8').writeHeapSnapshot(process.argv[1]);";
    assert!(server.home().command("node").args(["-e", script]).arg(&file).status().unwrap().success());

    let details = server.call("get_heapsnapshot_details", json!({"filePath": file}));
    let classes = details.structured["heapSnapshotAggregates"].as_array().unwrap_or_else(|| panic!("{}", details.text));
    let orders = classes.iter().find(|class| class["className"] == "Order").unwrap();
    assert_eq!(orders["count"], 50);
    assert!((400_000..410_000).contains(&orders["retainedSize"].as_u64().unwrap()), "{orders}");
    let instances = server.call("get_heapsnapshot_class_nodes", json!({"filePath": file, "id": orders["id"]}));
    let order = json!({"filePath": file, "nodeId": instances.structured["heapSnapshotNodes"][0]["id"]});
    let paths = server.call("get_heapsnapshot_retaining_paths", order).structured;
    assert_eq!(paths["heapSnapshotRetainingPaths"]["paths"][0]["children"][0]["edgeName"], "orders");

    for (tool, mut arguments, cause) in [
        ("get_heapsnapshot_edges", json!({"nodeId": 999_999_999}), "no object @999999999"),
        ("get_heapsnapshot_class_nodes", json!({"id": 99_999}), "no class with id 99999"),
        ("query_heapsnapshot_objects", json!({"selfSize": "big"}), "not a size range"),
        ("query_heapsnapshot_objects", json!({"nodeType": "function"}), "closure"),
        ("get_heapsnapshot_details", json!({"filterName": "attributedToSpecificNativeContext"}), "objectId"),
    ] {
        arguments["filePath"] = json!(file);
        assert_has!(server.err(tool, arguments), cause);
    }
    let whole = std::fs::read(&file).unwrap();
    for (content, cause) in [(&whole[..whole.len() - 9], "cut short"), (br#"{"traceEvents": []}"#, "not a V8 heap")] {
        std::fs::write(&file, content).unwrap();
        assert_has!(server.err("get_heapsnapshot_summary", json!({"filePath": file})), "node.heapsnapshot", cause);
    }
    let outside = json!({"filePath": server.home().path().join("a.heapsnapshot")});
    assert_has!(server.err("get_heapsnapshot_summary", outside), "Access denied");
}
