//! Runs Playwright itself, on the browser that the tests use.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

fn node_in(folder: &Path) -> Command {
    let _ = symlink(npm_set("apps").join("node_modules"), folder.join("node_modules"));
    let mut node = Command::new("node");
    node.current_dir(folder);
    node
}

fn launch_options() -> Value {
    json!({"executablePath": Chrome::executable(), "args": [LOOPBACK_ONLY]})
}

/// The JSON that `body` returns. It has `browser`.
pub fn script(folder: &Path, body: &str) -> Value {
    script_with("@playwright/test", folder, body)
}

/// As [`script`], with a version 1.x of `tests/npm/playwright`.
pub fn script_in_version(minor: u32, folder: &Path, body: &str) -> Value {
    let module = npm_set("playwright").join(format!("node_modules/playwright-{minor}/index.mjs"));
    script_with(&format!("file://{}", module.display()), folder, body)
}

fn script_with(module: &str, folder: &Path, body: &str) -> Value {
    let source = format!(
        "import {{chromium}} from '{module}';
        const browser = await chromium.launch({});
        console.log(JSON.stringify(await (async () => {{ {body} }})() ?? null));
        await browser.close();",
        launch_options()
    );
    std::fs::write(folder.join("script.mjs"), source).unwrap();
    serde_json::from_str(&Run::from(node_in(folder).arg("script.mjs").output().unwrap()).ok()).unwrap()
}

/// Runs the folder's tests. Gives the titles of those that passed every time, and the errors of the others.
pub fn run_tests(folder: &Path, times: u32, env: &[(&str, &str)]) -> (Vec<String>, Vec<String>) {
    let config = json!({"use": {"launchOptions": launch_options()}, "workers": 1, "reporter": "json", "repeatEach": times, "timeout": 60_000});
    std::fs::write(folder.join("playwright.config.mjs"), format!("export default {config}")).unwrap();
    let output = node_in(folder)
        .args(["node_modules/@playwright/test/cli.js", "test"])
        .envs(env.iter().copied())
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["errors"], json!([]));
    let (mut passed, mut errors) = (Vec::new(), Vec::new());
    for file in report["suites"].as_array().unwrap() {
        let specs = file["specs"].as_array().unwrap();
        let failed =
            specs.iter().flat_map(|spec| spec["tests"].as_array().unwrap()).find(|test| test["status"] != "expected");
        match failed {
            Some(test) => errors.push(format!(
                "{}: {}",
                file["title"],
                test["results"][0]["errors"][0]["message"].as_str().unwrap()
            )),
            None => passed.push(specs[0]["title"].as_str().unwrap().to_owned()),
        }
    }
    (passed, errors)
}
