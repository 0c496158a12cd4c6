//! Objects in the page's own world: our scripts there, the places of functions, and the variables in scopes.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_cdp::Session;
use tabscope_cdp::runtime::{
    CallArgument, CallFunctionOn, Evaluate, GetProperties, Properties, ReleaseObjectGroup, RemoteObject,
};
use tabscope_chrome::script;
use tabscope_debugger::Debugger;
use tabscope_injected as js;
use tabscope_model::{CallFrame, Reveal};
use tabscope_page::{Page, Result};
use tabscope_scripts::{Sources, debuggers, paths};
use tabscope_source::{Location, Position, Script, Variable, is_library};

use crate::Value;

const MAX_VARIABLES: usize = 5;
const MAX_SCOPES: usize = 6;
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(2);

/// The objects that an answer of the page refers to, by their index.
pub(crate) type Kept = HashMap<usize, RemoteObject>;

/// As `Site` in `js/explain/types.d.ts`.
#[derive(Clone, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(default)]
pub(crate) struct Site {
    stack: Option<String>,
    pub function: Option<usize>,
    file: Option<String>,
    line: Option<u32>,
    tag: Option<String>,
    marks: Option<Vec<String>>,
}

/// A function of the page.
#[derive(Clone)]
pub(crate) struct Function {
    pub frame: CallFrame,
    pub source: String,
    scopes: Option<String>,
}

/// Holds the handles that it makes until it is dropped. The session's debugger must be on.
pub(crate) struct Remote {
    pub page: Arc<Page>,
    pub session: Session,
    pub debugger: Debugger,
    pub group: String,
    locations: Mutex<HashMap<CallFrame, Location>>,
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.session.call(ReleaseObjectGroup { object_group: std::mem::take(&mut self.group) }).ignore();
    }
}

impl Remote {
    pub fn new(page: &Arc<Page>, session: &Session) -> Self {
        static GROUPS: AtomicU64 = AtomicU64::new(0);
        let group = format!("tabscope-explain-{}", GROUPS.fetch_add(1, Ordering::Relaxed));
        Self {
            page: page.clone(),
            session: session.clone(),
            debugger: debuggers::of(page, session),
            group,
            locations: Mutex::default(),
        }
    }

    /// The command that makes the call on an object, or in the world of that object.
    pub fn command<This>(&self, call: js::Call<This>, object_id: &str) -> CallFunctionOn {
        let command = call.on(object_id);
        let function_declaration = js::named(&command.function_declaration, "explain");
        CallFunctionOn { function_declaration, object_group: Some(self.group.clone()), silent: true, ..command }
    }

    /// Makes the call in the main world of the session's own frame, and gives the id of the object that it returns.
    pub async fn create(&self, call: js::Call) -> Result<String> {
        let source = js::named(&call.expression(), "explain");
        let create = Evaluate { object_group: Some(self.group.clone()), silent: true, ..Evaluate::new(source) };
        Ok(script::returned(self.session.call(create).await?)?.object_id.unwrap_or_default())
    }

    pub async fn run(&self, call: CallFunctionOn) -> Result<RemoteObject> {
        Ok(script::call(&self.session, call).await?)
    }

    pub async fn value<T: serde::de::DeserializeOwned>(&self, call: CallFunctionOn) -> Result<T> {
        Ok(script::parse(self.run(CallFunctionOn { return_by_value: true, ..call }).await?)?)
    }

    pub async fn properties(&self, object_id: &str) -> Properties {
        self.session.call(GetProperties { object_id: object_id.into(), own_properties: true }).await.unwrap_or_default()
    }

    pub async fn fields(&self, object_id: &str) -> Vec<(String, RemoteObject)> {
        self.properties(object_id).await.result.into_iter().filter_map(|it| Some((it.name, it.value?))).collect()
    }

    /// The items of an array, by their index.
    pub async fn items(&self, array: &RemoteObject) -> Kept {
        let fields = self.fields(array.object_id.as_deref().unwrap_or_default()).await;
        fields.into_iter().filter_map(|(name, value)| Some((name.parse().ok()?, value))).collect()
    }

    /// `None` for a script without a URL, and for ours.
    pub fn url_of(&self, script_id: &str) -> Option<String> {
        Some(self.debugger.script(script_id)?.url.clone())
    }

    pub async fn scripts_of(&self, frames: &[CallFrame]) -> Vec<Option<Arc<Script>>> {
        tabscope_scripts::scripts_of(&self.page, frames, SCRIPT_TIMEOUT).await
    }

    pub async fn script_of(&self, frame: &CallFrame) -> Option<Arc<Script>> {
        self.scripts_of(std::slice::from_ref(frame)).await.pop()?
    }

    /// For each of the app's frames that set a timer, its delay in milliseconds if the source has that as a number.
    pub async fn timer_delays(&self, frames: &[CallFrame], locations: &[Option<Location>]) -> Vec<Option<u32>> {
        let mut delays = Vec::new();
        for (frame, location) in frames.iter().zip(locations) {
            let sets_timer = location.is_some() && frame.async_step.as_deref() == Some("setTimeout");
            let script = if sets_timer { self.script_of(frame).await } else { None };
            delays.push(script.and_then(|script| script.timer_delay(Position::of_frame(frame))));
        }
        delays
    }

    /// For a bound function, the one that it calls. `None` for one of the browser's.
    pub async fn function(&self, object: &RemoteObject) -> Option<Function> {
        let mut object = object.clone();
        for _ in 0..3 {
            if object.kind != "function" {
                return None;
            }
            let properties = self.properties(object.object_id.as_ref()?).await;
            let internal =
                |name: &str| properties.internal_properties.iter().find(|it| it.name == name)?.value.as_ref();
            if let Some(target) = internal("[[TargetFunction]]") {
                object = target.clone();
                continue;
            }
            let place = &internal("[[FunctionLocation]]")?.value;
            let name =
                properties.result.iter().find(|it| it.name == "name").and_then(|it| it.value.as_ref()?.value.as_str());
            let script_id = place["scriptId"].as_str()?.to_owned();
            let url = self.url_of(&script_id)?;
            let frame = CallFrame::of(
                name.unwrap_or_default(),
                url,
                place["lineNumber"].as_i64()?,
                place["columnNumber"].as_i64()?,
            );
            let scopes = internal("[[Scopes]]").and_then(|it| it.object_id.clone());
            return Some(Function { frame: CallFrame { script_id, ..frame }, source: object.description?, scopes });
        }
        None
    }

    /// The variables that a function has closed over, the innermost first, without the scopes of the `skipped` kinds.
    pub async fn captured(&self, function: &Function, skipped: &[&str]) -> Vec<(String, RemoteObject)> {
        let scopes = self.fields(function.scopes.as_deref().unwrap_or_default()).await;
        let is_near = |scope: &RemoteObject| {
            scope.description.as_deref().is_some_and(|it| it != "Global" && !skipped.contains(&it))
        };
        let near =
            scopes.iter().filter(|(_, scope)| is_near(scope)).filter_map(|(_, scope)| scope.object_id.as_deref());
        self.in_scopes(near).await
    }

    pub async fn in_scopes(&self, scopes: impl Iterator<Item = &str>) -> Vec<(String, RemoteObject)> {
        let scopes: Vec<_> = scopes.take(MAX_SCOPES).map(|scope| self.fields(scope)).collect();
        join_all(scopes).await.concat()
    }

    /// Shows those of the variables in scope that are wanted, in that order. `anchor` is any object of their world.
    pub async fn show(&self, anchor: &str, in_scope: &[(String, RemoteObject)], wanted: &[Variable]) -> Vec<Value> {
        let found =
            wanted.iter().filter_map(|it| Some((it, &in_scope.iter().find(|(name, _)| *name == it.generated)?.1)));
        let found: Vec<_> = found.take(MAX_VARIABLES * 3).collect();
        let targets = join_all(found.iter().map(|(_, value)| self.without_proxy(value))).await;
        let as_argument = |((variable, _), value): ((&Variable, _), RemoteObject)| {
            let argument = match value.kind.as_str() {
                "undefined" if variable.distance > 0 => return None,
                _ => argument_of(&value),
            };
            Some((variable.name.clone(), argument))
        };
        let (names, values): (Vec<_>, Vec<_>) = found.into_iter().zip(targets).filter_map(as_argument).unzip();
        if names.is_empty() {
            return Vec::new();
        }
        let shown = self.value::<Vec<Value>>(self.command(js::explain::show_variables(&names, values), anchor)).await;
        shown.into_iter().flatten().take(MAX_VARIABLES).collect()
    }

    /// Reading a proxy would run the page's code. Svelte's keep their values in their handlers, which only read.
    async fn without_proxy(&self, value: &RemoteObject) -> RemoteObject {
        let (Some(id), Some("proxy")) = (&value.object_id, value.subtype.as_deref()) else {
            return value.clone();
        };
        let inner = self.properties(id).await.internal_properties;
        let part = |name: &str| inner.iter().find(|it| it.name == name).and_then(|it| it.value.clone());
        let traps = self.fields(&part("[[Handler]]").and_then(|it| it.object_id).unwrap_or_default()).await;
        let describes_itself = traps.iter().any(|(name, _)| name == "getOwnPropertyDescriptor");
        match part("[[Target]]") {
            Some(target) if !describes_itself => target,
            _ => value.clone(),
        }
    }

    /// A library's frame is not worth loading its map for.
    pub async fn locate(&self, frames: &[CallFrame]) -> Vec<Option<Location>> {
        let may_be_own = |frame: &&CallFrame| frame.has_url() && !is_library(&frame.url.reveal());
        let is_new = |frame: &&CallFrame| !self.locations.lock().contains_key(frame);
        let wanted: Vec<_> = frames.iter().filter(may_be_own).filter(is_new).cloned().collect();
        let found = tabscope_scripts::locate_within(&self.page, &wanted, SCRIPT_TIMEOUT).await;
        let mut known: HashMap<_, _> = wanted.into_iter().zip(found).collect();
        let mut locations = self.locations.lock();
        // Without its line, a location is one whose script came too late, and may do better next time.
        locations.extend(known.extract_if(|_, it| it.is_mapped || it.source_line.is_some()));
        frames
            .iter()
            .map(|frame| locations.get(frame).or(known.get(frame)).filter(|it| !it.is_library).cloned())
            .collect()
    }

    /// Where the site is, if that is in the app's own code.
    pub async fn location(&self, site: &Site, kept: &Kept) -> Option<Location> {
        // React makes the stack in its own function, which the JSX calls. Past its 10,000th element, it keeps none.
        if let Some(stack) = site.stack.as_ref().filter(|stack| !stack.contains("UnknownOwner")) {
            let caller = CallFrame::split_stack(stack).1.into_iter().nth(1)?;
            return self.locate(&[caller]).await.pop()?;
        }
        let file = site.file.as_ref().map(|file| paths::of_file(&self.page, file)).filter(|file| file.contains('/'));
        if let Some(file) = file {
            let written = match (&site.tag, &site.marks) {
                _ if is_library(&file) => return None,
                (Some(tag), Some(marks)) => Sources::of(&self.page).tag_of(tag, marks, &file).await,
                (Some(component), None) => Sources::of(&self.page).use_of(component, &file).await,
                (None, _) => None,
            };
            return Some(written.unwrap_or_else(|| in_file(&file, site.line)));
        }
        self.locate(&[self.function(kept.get(&site.function?)?).await?.frame]).await.pop()?
    }
}

pub(crate) fn argument_of(value: &RemoteObject) -> CallArgument {
    match &value.object_id {
        Some(id) => CallArgument::object(id.clone()),
        None if value.kind == "undefined" => CallArgument::default(),
        None => CallArgument {
            unserializable_value: value.unserializable_value.clone(),
            ..CallArgument::value(value.value.clone())
        },
    }
}

/// Without a line, it stands for the file as a whole.
fn in_file(path: &str, line: Option<u32>) -> Location {
    let position = line.and_then(|line| Position::from_one_based(line, 1));
    Location { path: path.into(), position, is_mapped: true, ..Location::default() }
}
