//! Each typed command and event, field by field against the browser's own description of its protocol.

use std::collections::{HashMap, HashSet};

use tabscope_cdp::schema::{Field, Member, Shape};

use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Direction {
    Sent,
    Received,
}

#[derive(Default)]
struct Comparison {
    /// Commands and events by method, and types by their domain and id.
    definitions: HashMap<String, Value>,
    /// Pairs of our type and theirs. A type may hold itself.
    compared: HashSet<(&'static str, String, Direction)>,
    problems: Vec<String>,
}

impl Comparison {
    fn with_browser() -> Self {
        let chrome = Chrome::start(&[]);
        let script = "fetch(process.argv[1] + '/json/protocol').then(it => it.text()).then(console.log)";
        let output = std::process::Command::new("node").args(["-e", script, &chrome.url()]).output().unwrap();
        let protocol: Value = serde_json::from_slice(&output.stdout).unwrap();
        let mut comparison = Self::default();
        for domain in items(&protocol["domains"]) {
            for (kind, key) in [("commands", "name"), ("events", "name"), ("types", "id")] {
                for definition in items(&domain[kind]) {
                    let name = format!("{kind} {}.{}", text(&domain["domain"]), text(&definition[key]));
                    comparison.definitions.insert(name, definition.clone());
                }
            }
        }
        comparison
    }

    fn member(&mut self, Member { method, params, response }: &Member) {
        let kind = if response.is_some() { "commands" } else { "events" };
        let Some(theirs) = self.definitions.get(&format!("{kind} {method}")).cloned() else {
            return self.problems.push(format!("{method} is not among the {kind}"));
        };
        let domain = method.split('.').next().unwrap();
        let direction = if response.is_some() { Direction::Sent } else { Direction::Received };
        self.fields(method, domain, &fields_of(params), &theirs["parameters"], direction);
        if let Some(response) = response {
            self.fields(method, domain, &fields_of(response), &theirs["returns"], Direction::Received);
        }
    }

    fn fields(&mut self, owner: &str, domain: &str, ours: &[Field], theirs: &Value, direction: Direction) {
        for field in ours {
            let path = format!("{owner}.{}", field.name);
            let Some(definition) = items(theirs).find(|it| it["name"] == field.name) else {
                self.problems.push(format!("{path} does not exist"));
                continue;
            };
            if direction == Direction::Received && definition["optional"] == true && !field.is_optional {
                self.problems.push(format!("{path} may be missing"));
            }
            self.value(&path, domain, &field.shape, definition, direction);
        }
        for required in items(theirs).filter(|it| direction == Direction::Sent && it["optional"] != true) {
            if !ours.iter().any(|field| required["name"] == field.name && !field.is_optional) {
                self.problems.push(format!("{owner}.{} must be sent", text(&required["name"])));
            }
        }
    }

    fn value(&mut self, path: &str, domain: &str, ours: &Shape, theirs: &Value, direction: Direction) {
        if let Some(reference) = theirs["$ref"].as_str() {
            let (domain, id) = reference.split_once('.').unwrap_or((domain, reference));
            let name = format!("{domain}.{id}");
            let definition = self.definitions[&format!("types {name}")].clone();
            if !matches!(ours, Shape::Object(own, _) if !self.compared.insert((own, name, direction))) {
                self.value(path, domain, ours, &definition, direction);
            }
            return;
        }
        match (ours, text(&theirs["type"]), direction) {
            (Shape::Array(item), "array", _) => self.value(path, domain, item, &theirs["items"], direction),
            (Shape::Object(_, fields), "object", _) => {
                self.fields(path, domain, &fields(), &theirs["properties"], direction)
            }
            (Shape::Any, ..)
            | (Shape::Map, "object", _)
            | (Shape::Boolean, "boolean", _)
            | (Shape::String, "string" | "binary", _)
            | (Shape::Integer, "integer", _)
            | (Shape::Number, "number", _)
            | (Shape::Integer, "number", Direction::Sent)
            | (Shape::Number, "integer", Direction::Received) => {}
            (_, kind, _) => self.problems.push(format!("{path} is of type {kind}")),
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn fields_of(shape: &Shape) -> Vec<Field> {
    let Shape::Object(_, fields) = shape else { panic!("parameters and responses are objects") };
    fields()
}

#[test]
fn every_typed_command_and_event_fits_the_browsers_protocol() {
    let (mut comparison, members) = (Comparison::with_browser(), tabscope_cdp::members());
    assert!(members.len() > 150);
    members.iter().for_each(|member| comparison.member(member));
    assert!(comparison.problems.is_empty(), "{}", comparison.problems.join("\n"));
}

#[test]
fn each_kind_of_misfit_is_found() {
    fn field(name: &str, shape: Shape) -> Field {
        Field { name: name.into(), shape, is_optional: false }
    }
    let params = Shape::Object("Navigate", || vec![field("frameId", Shape::Integer), field("address", Shape::String)]);
    let response = Some(Shape::Object("Started", || vec![field("errorText", Shape::String)]));
    let mut comparison = Comparison::with_browser();
    comparison.member(&Member { method: "Page.navigate", params, response });
    let expected =
        ["frameId is of type string", "address does not exist", "url must be sent", "errorText may be missing"];
    assert_eq!(comparison.problems, expected.map(|problem| format!("Page.navigate.{problem}")));
}
