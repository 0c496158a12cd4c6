//! Reads the messages and the error pages of development servers.

use serde_json::Value;
use tabscope_source::{SourceMap, is_library, map_reference};

const MAX_MESSAGE_BYTES: usize = 4 << 20;
const SOURCE_EXTENSIONS: [&str; 10] = ["js", "jsx", "ts", "tsx", ".vue", ".svelte", "css", ".less", ".html", ".mdx"];
#[rustfmt::skip]
const KINDS: [&str; 17] = [
    "connected", "update", "full-reload", "error", "errors", "ok", "still-ok", "warnings", "built", "sync", "building",
    "invalid", "hash", "turbopack-message", "serverComponentChanges", "bundled-dev-update", "bundled-dev-state",
];

#[derive(Debug, PartialEq)]
pub enum News {
    Connected,
    /// webpack has named a build, and will tell how it ended.
    Hashed(String),
    Building,
    Updated(Vec<String>),
    Broken {
        message: String,
        place: Option<String>,
    },
    Built,
}

/// For the messages of Vite, Next.js, webpack, Rspack, Rsbuild and Parcel. Each is known by more than its kind, since an app's own
/// socket may use the same word.
pub fn news_of(payload: &str) -> Option<News> {
    let rest = payload.strip_prefix(r#"{"type":""#).or(payload.strip_prefix(r#"{"action":""#))?;
    let kind = rest.split('"').next().filter(|kind| KINDS.contains(kind) && payload.len() <= MAX_MESSAGE_BYTES)?;
    let message: Value = serde_json::from_str(payload).ok()?;
    let items = |key: &str| message[key].as_array().into_iter().flatten();
    let path = |text: &str| text.split(['?', ' ']).next().unwrap_or_default().trim_start_matches(['.', '/']).to_owned();
    Some(match kind {
        "update" if message["assets"].is_array() => News::Updated(items("assets").filter_map(file_of_parcel).collect()),
        "bundled-dev-update" => News::Updated(
            items("changedIds").filter_map(Value::as_str).filter(|it| !is_library(it)).map(path).collect(),
        ),
        "bundled-dev-state" if message["err"].is_null() => News::Built,
        "error" if message["diagnostics"].is_object() => {
            let error = &message["diagnostics"]["ansi"][0];
            broken(error["message"].as_str()?, error["frames"][0]["location"].as_str().map(String::from))
        }
        "errors" if message["data"]["html"].is_string() => {
            // Its first line names the file, with a position that is always the first.
            let (file, report) = message["data"]["text"][0].as_str()?.split_once('\n')?;
            broken(report, file.strip_prefix("File: ").map(|file| file.trim_end_matches(":1:1").into()))
        }
        "update" => {
            let mut files: Vec<_> = items("updates").filter_map(|it| it["acceptedPath"].as_str()).map(path).collect();
            files.dedup();
            News::Updated(files)
        }
        "full-reload" => {
            let file = message["triggeredBy"].as_str().or(message["path"].as_str()).filter(|it| *it != "*");
            News::Updated(file.and_then(|file| file.rsplit('/').next()).map(path).into_iter().collect())
        }
        "error" | "bundled-dev-state" => error_of_vite(&message["err"])?,
        "connected" => message.as_object().filter(|fields| fields.len() == 1).map(|_| News::Connected)?,
        "hash" => message["data"]
            .as_str()
            .filter(|it| it.len() >= 16 && it.bytes().all(|it| it.is_ascii_hexdigit()))
            .map(|hash| News::Hashed(hash.into()))?,
        "building" | "invalid" => News::Building,
        "errors" => {
            let error = items("data").next()?;
            broken(error["message"].as_str()?, Some(error["moduleName"].as_str()?.into()))
        }
        "warnings" => message["data"].as_array().map(|_| News::Built)?,
        "ok" | "still-ok" => message.as_object().filter(|fields| fields.len() == 1).map(|_| News::Built)?,
        "built" | "sync" => match message["hash"].as_str().and(message["errors"].as_array())?.first() {
            Some(error) => broken(error["message"].as_str()?, error["moduleName"].as_str().map(String::from)),
            None => News::Built,
        },
        "serverComponentChanges" => News::Updated(vec!["server components".into()]),
        _ => {
            let merged = items("data").filter_map(|it| it["instruction"]["merged"].as_array()).flatten();
            let modules = merged.filter_map(|it| it["entries"].as_object()).flat_map(|entries| entries.keys());
            let mut files: Vec<_> = modules.filter_map(|module| module.strip_prefix("[project]/")).map(path).collect();
            files.retain(|file| !is_library(file));
            files.dedup();
            News::Updated(files)
        }
    })
}

/// Parcel names an asset's file only in the map within its code.
fn file_of_parcel(asset: &Value) -> Option<String> {
    let from_map = || {
        let address = data_url::DataUrl::process(map_reference(asset["output"].as_str()?)?).ok()?;
        let map = SourceMap::parse(&address.decode_to_vec().ok()?.0, None, |_| None)?;
        Some(map.files().iter().find(|file| !file.owner.is_library())?.path.clone())
    };
    match asset["type"].as_str()? {
        "css" => Some("a style sheet".into()),
        _ => from_map(),
    }
}

fn error_of_vite(error: &Value) -> Option<News> {
    let at = &error["loc"];
    let file = at["file"].as_str().or(error["id"].as_str()).and_then(|file| file.split('?').next());
    let place = file.map(|file| at["line"].as_u64().map_or(file.into(), |line| format!("{file}:{line}")));
    Some(broken(error["stack"].as_str().and(error["message"].as_str())?, place))
}

/// For a server module that Vite cannot compile. Its own error page holds the error as JSON, and an app's handler mostly
/// answers with the stack. An error that the module throws when it runs names no file to compile.
pub fn error_in_answer(body: &str) -> Option<News> {
    if body.contains("ErrorOverlay")
        && let Some((_, rest)) = body.split_once("const error = ")
    {
        let error: Value = serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?;
        return if error["id"].is_string() { error_of_vite(&error) } else { None };
    }
    let (report, stack) = body.split_once("\n    at ")?;
    let is_markup = body.trim_start().starts_with('<');
    (!is_markup && stack.contains("loadAndTransform")).then(|| broken(report, None))
}

pub fn modules_in(hot_update: &str) -> Vec<String> {
    let ids = hot_update.lines().filter_map(|line| {
        // Rspack leaves out webpack's comment.
        let (id, rest) = line.strip_prefix("/***/ ").unwrap_or(line).strip_prefix('"')?.split_once('"')?;
        rest.starts_with([':', '(']).then_some(id)
    });
    let files = ids.filter_map(|id| id.rsplit('!').next()?.split_once("./")).map(|(_, file)| file);
    let mut files: Vec<_> = files.filter(|file| !is_library(file)).map(String::from).collect();
    files.dedup();
    files
}

/// The first sentence of a compiler's report, and the first place that it names.
fn broken(report: &str, fallback_place: Option<String>) -> News {
    let report = anstream::adapter::strip_str(report).to_string();
    let is_place = |word: &&str| {
        let file = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == ':');
        word[file.len()..].starts_with(':')
            && word.ends_with(char::is_numeric)
            && SOURCE_EXTENSIONS.iter().any(|extension| file.ends_with(extension))
            && !file.contains("://")
    };
    let words = report
        .split(|it: char| it.is_whitespace() || "()".contains(it))
        .map(|word| word.trim_start_matches(",-[").trim_end_matches([':', ']']));
    let place = words.into_iter().find(is_place).filter(|it| !is_library(it));
    let is_heading = |line: &str| {
        line.is_empty() || line.ends_with(':') || Some(line) == place || line.starts_with("./") && !line.contains(' ')
    };
    let line = report.lines().map(str::trim).find(|line| !is_heading(line)).unwrap_or_default();
    let message = ["╰─▶", "Error: ", "[PARSE_ERROR] ", "x ", "× "]
        .iter()
        .fold(line, |line, start| line.trim_start_matches(start).trim());
    // webpack's own parser ends its sentence with `(line:column)`.
    let line_in_file =
        message.strip_suffix(')').and_then(|it| it.rsplit_once('(')?.1.split_once(':')?.0.parse::<u32>().ok());
    // Rspack heads its excerpt with `╭─[line:column]`.
    let line_in_file = line_in_file.or_else(|| report.split_once("╭─[")?.1.split_once(':')?.0.parse().ok());
    let fallback_place = fallback_place.map(|file| line_in_file.map_or(file.clone(), |line| format!("{file}:{line}")));
    News::Broken { message: message.into(), place: place.map(String::from).or(fallback_place) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn news(message: Value) -> Option<News> {
        news_of(&message.to_string())
    }

    fn error(message: &str, place: &str) -> Option<News> {
        Some(News::Broken { message: message.into(), place: Some(place.into()) })
    }

    #[test]
    fn an_update_of_vite_names_its_files() {
        let update = json!({"type": "update", "updates": [{"acceptedPath": "/src/App.vue?vue&type=style"}]});
        assert_eq!(news(update), Some(News::Updated(vec!["src/App.vue".into()])));
    }

    #[test]
    fn an_update_of_turbopack_names_its_files() {
        let merged = json!([{"entries": {"[project]/app/Like.tsx [app-client] (ecmascript)": {}}}]);
        let update = json!({"type": "turbopack-message", "data": [{"instruction": {"merged": merged}}]});
        assert_eq!(news(update), Some(News::Updated(vec!["app/Like.tsx".into()])));
    }

    #[test]
    fn an_error_of_vite_is_its_sentence_and_its_place() {
        let message = "Transform failed with 1 error:\n\n[PARSE_ERROR] Expected a tag.\n   ╭─[ src/Footer.tsx:8:7 ]";
        let report = json!({"type": "error", "err": {"message": message, "stack": ""}});
        assert_eq!(news(report), error("Expected a tag.", "src/Footer.tsx:8:7"));
    }

    #[test]
    fn an_error_of_next_is_its_sentence_and_its_place() {
        let errors = json!([{"message": "./app/Like.tsx:14:3\n\u{1b}[31mError: Expected a tag\u{1b}[0m\n  12 | ..."}]);
        assert_eq!(
            news(json!({"type": "built", "hash": "1", "errors": errors})),
            error("Expected a tag", "./app/Like.tsx:14:3")
        );
    }

    #[test]
    fn an_update_of_webpack_names_its_files() {
        let script = "/***/ \"(app-pages-browser)/./app/Like.tsx\":\n/***/ \"./node_modules/a.js\":\n/***/ \"./src/lib.js\"(module) {";
        assert_eq!(modules_in(script), ["app/Like.tsx", "src/lib.js"]);
    }

    #[test]
    fn a_place_in_the_compiler_is_not_that_of_the_error() {
        let message =
            "./app/Like.tsx\nError:   x Expected a tag\n ,-[/app/[id]/Like.tsx:14:1]\n at /src/threadpool.c:123:5";
        let report = json!({"type": "built", "hash": "1", "errors": [{"message": message}]});
        assert_eq!(news(report), error("Expected a tag", "/app/[id]/Like.tsx:14:1"));
    }

    #[test]
    fn an_update_of_rspack_names_its_files() {
        let script =
            "self[\"rspackHotUpdate\"](\"main\", {\n\"./src/label.js\"(module) {\n\"use strict\";\n\"./a.js\";";
        assert_eq!(modules_in(script), ["src/label.js"]);
    }

    #[test]
    fn an_error_of_rspack_is_its_inner_sentence_and_its_line() {
        let message = "  × Module parse failed:\n  ╰─▶   × Unexpected token\n         ╭─[7:6]\n       7 │ const = 1;";
        let report = json!({"type": "errors", "data": [{"message": message, "moduleName": "./src/label.js"}]});
        assert_eq!(news(report), error("Unexpected token", "./src/label.js:7"));
    }

    #[test]
    fn an_error_on_an_apps_own_socket_is_no_news() {
        assert_eq!(news(json!({"type": "error", "err": {"message": "No such room"}})), None);
    }
}
