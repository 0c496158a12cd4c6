use std::collections::HashSet;
use std::path::Path;

use super::*;

fn sources(folder: &Path) -> String {
    let read = |path: std::path::PathBuf| match path.extension() {
        Some(extension) if extension == "rs" => std::fs::read_to_string(path).unwrap(),
        _ if path.is_dir() && !path.ends_with("tests") => sources(&path),
        _ => String::new(),
    };
    std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn every_command_and_event_in_the_source_is_in_the_browsers_protocol() {
    let chrome = Chrome::start(&[]);
    let script = "fetch(process.argv[1] + '/json/protocol').then(it => it.text()).then(console.log)";
    let output = std::process::Command::new("node").args(["-e", script, &chrome.url()]).output().unwrap();
    let protocol: Value = serde_json::from_slice(&output.stdout).unwrap();
    let (mut domains, mut known) = (HashSet::new(), HashSet::new());
    for domain in protocol["domains"].as_array().unwrap() {
        let members = ["commands", "events"].iter().filter_map(|kind| domain[kind].as_array()).flatten();
        let name = domain["domain"].as_str().unwrap();
        known.extend(members.map(|member| format!("{name}.{}", member["name"].as_str().unwrap())));
        domains.insert(name);
    }
    let (text, mention) = (sources(&repository().join("crates")), regex::Regex::new(r#""((\w+)\.[a-z]\w+)""#).unwrap());
    let used: HashSet<_> =
        mention.captures_iter(&text).filter(|it| domains.contains(&it[2])).map(|it| it[1].to_owned()).collect();
    assert!(used.len() > 80);
    assert_eq!(used.difference(&known).collect::<Vec<_>>(), [""; 0]);
}
