//! Checks a caller's input against the JSON Schema that the page gave.

use boon::{Compiler, Draft, ErrorKind, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::Value;
use tabscope_model::Untrusted;

use super::{PageTool, json_value};

/// References can be chained so that checking takes exponential time.
const MAX_REFERENCES: usize = 40;
const MAX_FAULTS: usize = 8;
const LOCATION: &str = "page:///schema";

impl PageTool {
    /// What is wrong with `input`, or else why the schema cannot tell.
    pub async fn faults_in(&self, input: &Value) -> Result<Vec<Untrusted>, Untrusted> {
        let (schema, input) = (json_value(self.input_schema.as_ref()), input.clone());
        let found =
            tokio::task::spawn_blocking(move || faults(schema, &input)).await.map_err(|error| error.to_string())??;
        Ok(found.into_iter().map(Untrusted::from).collect())
    }
}

fn faults(mut schema: Value, input: &Value) -> Result<Vec<String>, String> {
    let Some(keywords) = schema.as_object_mut() else { return Ok(Vec::new()) };
    // Draft 7 has the lists of `items` that generators still write, and is read where no draft is named.
    let draft = if keywords.contains_key("$defs") { Draft::V2020_12 } else { Draft::V7 };
    let text = schema.to_string();
    if ["\"$ref\"", "\"$dynamicRef\"", "\"$recursiveRef\""].iter().map(|it| text.matches(it).count()).sum::<usize>()
        > MAX_REFERENCES
    {
        return Err(format!("it has more than {MAX_REFERENCES} references"));
    }
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.set_default_draft(draft);
    // The usual loader would read any file that the page names.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    let unusable = |error: boon::CompileError| format!("{error:#}").replace(LOCATION, "");
    compiler.add_resource(LOCATION, schema).map_err(unusable)?;
    let compiled = compiler.compile(LOCATION, &mut schemas).map_err(unusable)?;
    let mut found = Vec::new();
    if let Err(error) = schemas.validate(input, compiled) {
        collect(&error, &mut found);
    }
    Ok(found)
}

fn collect(error: &ValidationError, found: &mut Vec<String>) {
    if error.causes.is_empty() && found.len() < MAX_FAULTS {
        found.push(format!("input{}: {}", error.instance_location, describe(&error.kind)));
    }
    error.causes.iter().for_each(|cause| collect(cause, found));
}

/// Without the value, which may be a password.
fn describe(kind: &ErrorKind) -> String {
    match kind {
        ErrorKind::Pattern { want, .. } => format!("must match {want}"),
        ErrorKind::Format { want, .. } => format!("must be a valid {want}"),
        ErrorKind::Minimum { want, .. } => format!("must be at least {want}"),
        ErrorKind::Maximum { want, .. } => format!("must be at most {want}"),
        ErrorKind::ExclusiveMinimum { want, .. } => format!("must be more than {want}"),
        ErrorKind::ExclusiveMaximum { want, .. } => format!("must be less than {want}"),
        ErrorKind::MultipleOf { want, .. } => format!("must be a multiple of {want}"),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_fault_does_not_repeat_the_value() {
        let schema = json!({"properties": {"password": {"pattern": "^x", "format": "email"}, "pin": {"maximum": 9}}});
        let found = faults(schema, &json!({"password": "hunter2", "pin": 4321})).unwrap().join("; ");
        assert!(found.contains("input/password: must match ^x") && found.contains("must be at most 9"), "{found}");
        assert!(!found.contains("hunter2") && !found.contains("4321"), "{found}");
    }

    #[test]
    fn a_schema_reaches_no_file_and_cannot_loop() {
        let own_manifest = format!("file://{}/Cargo.toml", env!("CARGO_MANIFEST_DIR"));
        assert!(faults(json!({"$ref": own_manifest}), &json!({})).unwrap_err().contains("unsupported"));
        assert_ne!(faults(json!({"$ref": "#"}), &json!({})), Ok(Vec::new()));
        let many = json!({"allOf": vec![json!({"$ref": "#"}); MAX_REFERENCES + 1]});
        assert!(faults(many, &json!({})).unwrap_err().contains("references"));
    }
}
