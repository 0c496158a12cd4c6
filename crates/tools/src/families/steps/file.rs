//! A file of steps.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde_json::{Map, Value};
use tabscope_reply::{Data, data, holds_mask};

use crate::files::Destination;
use crate::prelude::*;
use crate::step::{MAX_STEPS, Step};
use crate::unambiguous::Unambiguous;
use crate::{FailureKind, documents};

const VERSION: u64 = 1;
const KEYS: [&str; 5] = ["version", "steps", "failOnErrors", "title", "$schema"];
const EXAMPLE: &str = r#"{"tool": "click", "arguments": {"uid": "button \"Save\""}}"#;

/// The steps, and whether the file sets `failOnErrors`.
pub fn read(cx: &Cx, path: &FilePath) -> Result<(Vec<Step>, bool)> {
    let unusable = |failure: Failure| failure.of_kind(FailureKind::InvalidArguments);
    let (path, file) = cx.files().open(path).map_err(unusable)?;
    documents::parse_json(file, documents::MAX_MEBIBYTES).and_then(parse).map_err(|error| {
        unusable(
            Failure::new(format!("Cannot use the steps file {}: {error:#}.", path.display())).next("Mend the file."),
        )
    })
}

fn parse(Unambiguous(content): Unambiguous) -> anyhow::Result<(Vec<Step>, bool)> {
    let mut fields = match content {
        Value::Object(fields) => fields,
        list @ Value::Array(_) => Map::from_iter([("steps".to_owned(), list)]),
        _ => bail!("it must be like {{\"version\": {VERSION}, \"steps\": [{EXAMPLE}]}}"),
    };
    if let Some(version) = fields.get("version") {
        let number = version.as_f64().or_else(|| version.as_str()?.trim().parse().ok());
        let given = clip(&version.to_string(), 20);
        ensure!(number == Some(VERSION as f64), "its version is {given}, and this tabscope reads version {VERSION}");
    }
    check_keys(&fields, &KEYS)?;
    let is_strict = fields.get("failOnErrors").map_or(Some(false), Value::as_bool);
    let Some(Value::Array(steps)) = fields.shift_remove("steps") else { bail!("it needs \"steps\", a list") };
    ensure!((1..=MAX_STEPS).contains(&steps.len()), "it has {} steps, and may have 1 to {MAX_STEPS}", steps.len());
    let steps = (1..).zip(steps).map(|(number, step)| parse_step(step).with_context(|| format!("step {number}")));
    Ok((steps.collect::<anyhow::Result<_>>()?, is_strict.context("failOnErrors must be true or false")?))
}

fn parse_step(step: Value) -> anyhow::Result<Step> {
    let Value::Object(mut fields) = step else { bail!("it must be like {EXAMPLE}") };
    check_keys(&fields, &["tool", "arguments"])?;
    let Some(Value::String(tool)) = fields.shift_remove("tool") else { bail!("it needs \"tool\", a tool's name") };
    let arguments = match fields.shift_remove("arguments") {
        None | Some(Value::Null) => Ok(Map::new()),
        Some(Value::String(text)) => serde_json::from_str(&text),
        Some(other) => serde_json::from_value(other),
    };
    Ok(Step::new(tool, &arguments.ok().context("its \"arguments\" must be an object")?))
}

fn check_keys(fields: &Map<String, Value>, known: &[&str]) -> anyhow::Result<()> {
    let Some(key) = fields.keys().find(|key| !known.contains(&key.as_str())) else { return Ok(()) };
    let guess = crate::nearest(key, known.iter().copied()).map(|it| format!("did you mean \"{it}\""));
    bail!(
        "the key {} is unknown; {}",
        quoted(&clip(key, 60)),
        guess.unwrap_or(format!("it takes {}", known.join(", ")))
    )
}

/// One step to a line. A step with a secret that has no name would not run if it were masked, so it is refused.
pub async fn write(cx: &Cx, destination: &Destination, steps: &[Data], is_strict: bool) -> Result<PathBuf> {
    let masked = cx.masker().strict().show_data(&data!(steps));
    let lines: Vec<_> = masked.as_array().into_iter().flatten().map(|step| format!("    {step}")).collect();
    if let Some(at) = lines.iter().position(|line| holds_mask(line)) {
        let cause = format!("A step of {} would hold a secret where no name can stand for it.", masked[at]["tool"]);
        return Err(Failure::new(cause).next("Leave the secret out of that step, or type it with fill."));
    }
    let strict = if is_strict { "\n  \"failOnErrors\": true," } else { "" };
    let text = format!("{{\n  \"version\": {VERSION},{strict}\n  \"steps\": [\n{}\n  ]\n}}\n", lines.join(",\n"));
    cx.save(destination, move |file| file.write_all(text.as_bytes())).await
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_malformed_file_names_its_fault() {
        let faults = [
            (json!({"version": 2, "steps": []}), "its version is 2, and this tabscope reads version 1"),
            (json!({"step": []}), "the key \"step\" is unknown; did you mean \"steps\""),
            (json!({"steps": []}), "it has 0 steps, and may have 1 to 100"),
            (json!([{"tool": "click"}, {"arguments": {}}]), "step 2: it needs \"tool\", a tool's name"),
            (json!([{"tool": "click", "uid": "1_2"}]), "step 1: the key \"uid\" is unknown; it takes tool, arguments"),
            (json!([{"tool": "click", "arguments": [1]}]), "step 1: its \"arguments\" must be an object"),
        ];
        for (content, fault) in faults {
            assert_eq!(parse(Unambiguous(content)).err().map(|error| format!("{error:#}")).as_deref(), Some(fault));
        }
    }
}
