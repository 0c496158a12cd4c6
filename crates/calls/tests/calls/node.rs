use std::process::Command;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabscope_calls::Catalog;
use tabscope_source::RECORDER;
use tabscope_source::rewrite::Rewrite;

/// Runs each program in a realm of its own, where `log` notes its arguments without running any of their code.
const RUNNER: &str = r#"
const vm = require('vm');
const {recorder, programs} = JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'));
process.on('unhandledRejection', () => {});
// V8 quotes a function in an error as one such phrase for each of its statements.
const unquoted = line => line.replace(/(\(intermediate value\))+/g, '(…)');
async function run(code, isRecorded) {
  const [lines, chunks] = [[], []];
  const text = value => (Object(value) === value ? typeof value : Object.is(value, -0) ? '-0' : String(value));
  const realm = vm.createContext({log: (...all) => (lines.push(unquoted(all.map(text).join(' '))), all.at(-1)), send: it => chunks.push(it)});
  if (isRecorded) vm.runInContext(recorder, realm);
  try {
    vm.runInContext(code, realm, {filename: 'app.js'});
  } catch (error) {
    lines.push(`threw ${error?.message ?? text(error)}`);
  }
  await new Promise(setImmediate);
  if (isRecorded) vm.runInContext('Reflect[Symbol.for("send")].flush()', realm);
  return {lines, chunks};
}
(async () => {
  const results = [];
  for (const [plain, rewritten] of programs) {
    const [before, after] = [await run(plain, false), await run(rewritten, true)];
    results.push({before: before.lines, after: after.lines, chunks: after.chunks, alone: (await run(rewritten, false)).lines});
  }
  console.log(JSON.stringify(results));
})();
"#;

/// What a program logged as it was written, when rewritten, and when rewritten but without a recorder.
#[derive(Deserialize)]
pub struct Ran {
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub alone: Vec<String>,
    pub chunks: Vec<String>,
}

fn rewrite(code: &str) -> Rewrite {
    rewrite_as("app.js", code)
}

pub fn rewrite_as(url: &str, code: &str) -> Rewrite {
    let rewrite = Rewrite::of_script(url, code.into(), None, Arc::new(|_, _| None));
    rewrite.unwrap_or_else(|refusal| unreachable!("{refusal:?}: {code}"))
}

pub fn catalog_of(code: &str) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add(&Arc::new(rewrite(code)), 1, 1);
    catalog
}

pub fn run_all(programs: &[String]) -> Vec<Ran> {
    let recorder = format!("const {RECORDER} = {}", tabscope_injected::calls::install_recorder("send").expression());
    let programs: Vec<_> = programs.iter().map(|code| (code, rewrite(code).apply(code, 1))).collect();
    run_in_node(RUNNER, &json!({"recorder": recorder, "programs": programs}))
}

/// The script finds the path of its input in `process.argv[1]`, and prints JSON.
pub fn run_in_node<T: DeserializeOwned>(script: &str, input: &Value) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input.to_string()).unwrap();
    let output = Command::new("node").args(["-e", script]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn run(code: &str) -> Ran {
    run_all(&[code.into()]).remove(0)
}
