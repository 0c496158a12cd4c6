//! Breakpoints that log and never pause, placed by original file and line.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::Value;
use tabscope_model::{Untrusted, phrase};
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::cdp::Session;
use crate::cdp::debugger::{RemoveBreakpoint, ScriptParsed, SetBreakpointByUrl};
use crate::cdp::runtime::CompileScript;
use crate::logs::console::LOGPOINT_URL;
use crate::sources::{ActiveBreakpoints, DebuggerLease, SourceMap, from_document, is_word, to_document};
use crate::{Page, Result, Subscription};

const MAP_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Logpoint {
    /// A script's URL or an original file's path, or the end of either.
    pub file: String,
    /// From 1.
    pub line: u32,
    pub column: Option<u32>,
    pub expression: String,
    pub binding: Binding,
}

#[derive(Clone, PartialEq)]
pub enum Binding {
    /// No script that has loaded holds the file.
    Waiting,
    Refused(String),
    /// Where it really is in the file, and where in the generated script if a map led there.
    Bound {
        at: Untrusted,
        generated: Option<Untrusted>,
    },
}

#[derive(Default)]
struct Logpoints(Mutex<Active>);

#[derive(Default)]
struct Active {
    points: Vec<Logpoint>,
    breakpoints: Vec<String>,
    /// The scripts that have been looked at, by hash. A breakpoint on a hash outlasts a reload by itself.
    seen: HashSet<String>,
    debugger: Option<(ActiveBreakpoints, DebuggerLease, Subscription)>,
}

impl Page {
    /// Replaces all logpoints of the main frame's process, and gives them back with how each fared.
    pub async fn set_logpoints(self: &Arc<Self>, mut points: Vec<Logpoint>) -> Result<Vec<Logpoint>> {
        self.require_scripts_allowed("A logpoint")?;
        let (session, slot) = (self.session()?, self.slot::<Logpoints>());
        let mut active = slot.0.lock().await;
        active
            .breakpoints
            .drain(..)
            .for_each(|breakpoint_id| session.call(RemoveBreakpoint { breakpoint_id }).ignore());
        for point in points.iter_mut().filter(|point| point.binding == Binding::Waiting) {
            let expression = format!("console.log({}\n)", point.expression);
            let compiled = session.call(CompileScript { expression, ..CompileScript::default() }).await?;
            if let Some(error) = compiled.exception_details.and_then(|details| details.exception?.description) {
                point.binding = Binding::Refused(error);
            }
        }
        (active.points, active.seen) = (points, HashSet::new());
        if active.points.iter().all(|point| point.binding != Binding::Waiting) {
            active.debugger = None;
            return Ok(active.points.clone());
        }
        if active.debugger.is_none() {
            let page = Arc::downgrade(self);
            let on_new_script = self.listen(move |_, event| {
                let script = event.parse::<ScriptParsed>();
                let is_pages_own = script.is_some_and(|it| !it.url.is_empty() && !it.url.starts_with("tabscope:"));
                if let Some(page) = page.upgrade().filter(|_| is_pages_own) {
                    tokio::spawn(
                        async move { page.bind_new_scripts(&mut *page.slot::<Logpoints>().0.lock().await).await },
                    );
                }
            });
            let debugger = self.debug(&session).await;
            active.debugger = Some((self.activate_breakpoints(&session), debugger, on_new_script));
        }
        self.bind_new_scripts(&mut active).await;
        Ok(active.points.clone())
    }

    async fn bind_new_scripts(&self, active: &mut Active) {
        let Ok(session) = self.session() else { return };
        let mut scripts = self.parsed_scripts();
        scripts.retain(|(of, script)| *of == session && active.seen.insert(script.hash.clone()));
        let map_of = |(_, it): &(Session, Arc<ScriptParsed>)| {
            let (url, reference, session) = (it.url.clone(), it.source_map_url.clone(), &session);
            async move { timeout(MAP_TIMEOUT, self.sources().source_map(session, &url, &reference)).await.ok().flatten() }
        };
        for ((_, script), map) in scripts.iter().zip(join_all(scripts.iter().map(map_of)).await) {
            for point in &mut active.points {
                match self.bind(&session, script, map.as_deref(), point).await {
                    Some(Ok((breakpoint, binding))) => {
                        active.breakpoints.push(breakpoint);
                        point.binding = binding;
                    }
                    Some(Err(why)) if point.binding == Binding::Waiting => point.binding = Binding::Refused(why),
                    _ => {}
                }
            }
        }
    }

    /// `None` if the script does not hold the point.
    async fn bind(
        &self,
        session: &Session,
        script: &ScriptParsed,
        map: Option<&SourceMap>,
        point: &Logpoint,
    ) -> Option<Result<(String, Binding), String>> {
        if matches!(point.binding, Binding::Refused(_)) {
            return None;
        }
        let wanted = (point.line.saturating_sub(1), point.column.unwrap_or(1).saturating_sub(1));
        let mut paths = map.map(SourceMap::paths).unwrap_or_default();
        paths.retain(|path| ends_with_path(path, &point.file) || ends_with_path(&point.file, path));
        paths.dedup();
        let (place, renames) = match (map, &paths[..]) {
            (Some(map), [path]) => {
                let Some((line, places)) = map.generated(path, wanted.0, wanted.1) else {
                    return Some(Err(format!("{path} has no code at or after that line")));
                };
                let text = self.sources().script_text(session, script).await;
                (to_document(script, *places.first()?), renames(&point.expression, map, path, line, &text))
            }
            (_, [_, _, ..]) => {
                return Some(Err(format!("it could be any of {}; give more of the path", paths[..2].join(", "))));
            }
            _ => {
                let is_named =
                    script.url == point.file || ends_with_path(script.url.split(['?', '#']).next()?, &point.file);
                // A document may hold several scripts.
                let is_inside = (script.start_line..=script.end_line).contains(&wanted.0);
                if is_named && !is_inside && (script.start_line, script.start_column) == (0, 0) {
                    return Some(Err(format!("{} has only {} lines", script.url, script.end_line + 1)));
                }
                (is_named && is_inside).then(|| (wanted.max((script.start_line, script.start_column)), Vec::new()))?
            }
        };
        let (originals, generated): (Vec<_>, Vec<_>) = renames.into_iter().unzip();
        let label = Value::from(format!("Logpoint {}:{} threw", point.file, point.line));
        let condition = format!(
            "(() => {{ try {{ (({}) => console.log({}\n))({}) }} catch (error) {{ console.error({label}, String(error)) }} return false }})()\n//# sourceURL={LOGPOINT_URL}",
            originals.join(", "),
            point.expression,
            generated.join(", "),
        );
        let breakpoint = SetBreakpointByUrl {
            script_hash: script.hash.clone(),
            line_number: place.0,
            column_number: place.1,
            condition,
        };
        let set = match session.call(breakpoint).await {
            Ok(set) => set,
            Err(error) if error.says("already exists") => {
                return Some(Err("another logpoint is at the same place; join their expressions".into()));
            }
            Err(error) => return Some(Err(error.to_string())),
        };
        let placed = set
            .locations
            .first()
            .and_then(|it| Some((it.line_number.try_into().ok()?, it.column_number?.try_into().ok()?)));
        let (line, column): (u32, u32) = placed.unwrap_or(place);
        let in_script = phrase!("{}:{}:{}", &script.url, line + 1, column + 1);
        let (line, column) = from_document(script, (line, column));
        let binding = match map.and_then(|map| map.original(line, column)).filter(|_| !paths.is_empty()) {
            Some(original) => Binding::Bound { at: original.place(), generated: Some(in_script) },
            None => Binding::Bound { at: in_script, generated: None },
        };
        Some(Ok((set.breakpoint_id, binding)))
    }
}

fn ends_with_path(path: &str, end: &str) -> bool {
    let end = end.trim_start_matches("./").trim_start_matches('/');
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The variables of `expression` that the minifier renamed, each with its name in the generated code.
fn renames(expression: &str, map: &SourceMap, path: &str, line: u32, generated: &str) -> Vec<(String, String)> {
    let variables: HashSet<_> = expression
        .split(|it: char| !is_word(it) && it != '.')
        .filter_map(|chain| chain.trim_start_matches("...").split('.').next())
        .collect();
    let lines: Vec<_> = generated.lines().collect();
    let name_at = |(line, column): (u32, u32)| {
        let text = lines.get(line as usize)?;
        let mut starts = text.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at, character.len_utf16()));
        let at = starts.nth(column as usize)?;
        let name =
            text[at..].split(|it| !is_word(it)).next().filter(|name| name.starts_with(|it: char| !it.is_numeric()))?;
        // A property of the same name is not the variable.
        let is_property = text[..at].ends_with('.') && !text[..at].ends_with("...");
        (!is_property && !["function", "let", "const", "var", "return", "new"].contains(&name)).then(|| name.to_owned())
    };
    let uses = map.names_near(path, line);
    let rename = |variable: &str| {
        let names: Vec<_> =
            uses.iter().filter(|(name, _)| name == variable).take(4).filter_map(|(_, place)| name_at(*place)).collect();
        // A key of an object literal keeps the name that the variable lost.
        Some((variable.to_owned(), names.into_iter().find(|name| name != variable)?))
    };
    variables.into_iter().filter_map(rename).collect()
}
