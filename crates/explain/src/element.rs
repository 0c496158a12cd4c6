//! The components that rendered an element, and the functions that handle its events.

use std::collections::BTreeSet;

use futures::future::join_all;
use serde::{Deserialize, Serialize};
use tabscope_cdp::dom_debugger::GetEventListeners;
use tabscope_cdp::runtime::RemoteObject;
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Element, Result};
use tabscope_source::{Location, Position, Reach, words};

use crate::components;
use crate::remote::{Function, Kept, Remote, Site};
use crate::value::{Shown, Value};

const MAX_HANDLERS: usize = 8;
/// How many functions are looked at for the one that a library's listener wraps.
const MAX_WRAPPED: usize = 20;
/// Those of a bundle have thousands of variables, and none is a handler that was passed to a library.
const TOP_LEVEL_SCOPES: [&str; 2] = ["Module", "Script"];
/// The events that reach an ancestor from an element, and that people cause.
const BUBBLING: [&str; 9] =
    ["click", "dblclick", "contextmenu", "mousedown", "pointerdown", "input", "change", "keydown", "submit"];

#[derive(Serialize)]
pub struct Inspection {
    pub framework: Option<String>,
    /// The app's own, from the inside out.
    pub components: Vec<Component>,
    pub handlers: Vec<Handler>,
    /// If no handler of the app's was found: the events for which a library listens to the element.
    #[serde(rename = "libraryEvents", skip_serializing_if = "Vec::is_empty")]
    pub library_events: Vec<Untrusted>,
    /// What this build or this framework does not give.
    pub lacks: Option<String>,
}

#[derive(Serialize)]
pub struct Component {
    pub name: Untrusted,
    /// Where it rendered the element, or the component within it.
    pub position: Location,
    pub props: Vec<Value>,
    pub state: Vec<Value>,
}

#[derive(Serialize)]
pub struct Handler {
    pub event: Untrusted,
    /// The ancestor that it is on.
    pub on: Option<Untrusted>,
    pub position: Location,
    /// The variables from outside that it uses.
    pub variables: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Found {
    framework: Option<String>,
    lacks: Option<String>,
    owners: Vec<Owner>,
    handlers: Vec<Listed>,
    nodes: Vec<Listening>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Owner {
    name: Untrusted,
    site: Site,
    is_library: Option<bool>,
    props: Vec<Value>,
    state: Vec<Shown>,
    /// How many states of React it has.
    #[serde(default)]
    states: usize,
}

#[derive(Deserialize)]
struct Listed {
    #[serde(rename = "type")]
    event: String,
    function: usize,
    on: Option<Untrusted>,
    #[serde(default)]
    variables: Vec<Value>,
}

#[derive(Deserialize)]
struct Listening {
    node: usize,
    on: Option<Untrusted>,
}

struct Candidate {
    event: String,
    on: Option<Untrusted>,
    function: RemoteObject,
    /// The variables that its framework passes to it.
    passed: Vec<Value>,
}

/// What the page's script finds for an element, with the objects that its answer refers to.
async fn survey(remote: &Remote, node: &str) -> Result<(Found, Kept)> {
    let kept = remote.items(&remote.run(remote.command(js::explain::inspect_element(), node)).await?).await;
    let answer = kept.get(&0).and_then(|json| json.value.as_str()).unwrap_or("{}");
    Ok((serde_json::from_str(answer).map_err(script::unexpected)?, kept))
}

/// The nearest of the app's own components that rendered the element.
pub async fn nearest_component(element: &Element) -> Result<Option<Component>> {
    let remote = Remote::new(&element.page, &element.frame.session);
    let (Found { owners, .. }, kept) = survey(&remote, &element.in_page_world(&remote.group).await?).await?;
    if owners.is_empty() {
        return Ok(None);
    }
    let _enabled = remote.debugger.enable().await;
    Ok(join_all(owners.into_iter().map(|owner| component(&remote, owner, &kept))).await.into_iter().flatten().next())
}

pub async fn inspect(element: &Element) -> Result<Inspection> {
    let remote = Remote::new(&element.page, &element.frame.session);
    let _enabled = remote.debugger.enable().await;
    let node = element.in_page_world(&remote.group).await?;
    let (Found { framework, lacks, owners, handlers, nodes }, kept) = survey(&remote, &node).await?;
    let components = join_all(owners.into_iter().map(|owner| component(&remote, owner, &kept)));
    let listed = |it: Listed| {
        Some(Candidate { event: it.event, on: it.on, function: kept.get(&it.function)?.clone(), passed: it.variables })
    };
    let mut candidates: Vec<_> = handlers.into_iter().filter_map(listed).collect();
    candidates.extend(
        join_all(nodes.iter().map(|node| listeners(&remote, node, &kept))).await.into_iter().flatten().flatten(),
    );
    candidates.retain(|it| it.on.is_none() || BUBBLING.contains(&&*it.event));
    let heard: BTreeSet<_> = candidates.iter().filter(|it| it.on.is_none()).map(|it| it.event.clone()).collect();
    let (components, handlers) = tokio::join!(components, own_handlers(&remote, &node, candidates));
    let shown = if handlers.is_empty() { MAX_HANDLERS } else { 0 };
    let library_events = heard.into_iter().take(shown).map(Untrusted::from).collect();
    Ok(Inspection {
        framework,
        components: components.into_iter().flatten().collect(),
        handlers,
        library_events,
        lacks,
    })
}

async fn component(remote: &Remote, owner: Owner, kept: &Kept) -> Option<Component> {
    if owner.is_library == Some(true) {
        return None;
    }
    let position = remote.location(&owner.site, kept).await?;
    let names = components::names(remote, &owner.name, &owner.site, owner.states, kept).await;
    let state = owner.state.into_iter().map(|value| value.named(&names.states)).collect();
    Some(Component { name: names.component.unwrap_or(owner.name), position, props: owner.props, state })
}

async fn listeners(remote: &Remote, node: &Listening, kept: &Kept) -> Option<Vec<Candidate>> {
    let object_id = kept.get(&node.node)?.object_id.clone()?;
    let listeners = remote.session.call(GetEventListeners { object_id, depth: 1 }).await.ok()?.listeners;
    let candidates = listeners.into_iter().filter_map(|listener| {
        Some(Candidate {
            event: listener.kind.into(),
            on: node.on.clone(),
            function: listener.original_handler?,
            passed: Vec::new(),
        })
    });
    Some(candidates.take(MAX_WRAPPED).collect())
}

async fn own_handlers(remote: &Remote, anchor: &str, candidates: Vec<Candidate>) -> Vec<Handler> {
    let found = join_all(candidates.iter().map(|it| own_function(remote, &it.function))).await;
    let mut all: Vec<_> = candidates.iter().zip(found).collect();
    for at in 0..all.len() {
        let is_answered =
            all.iter().any(|(other, found)| other.event == all[at].0.event && other.on.is_none() && found.is_some());
        if !is_answered && all[at].0.on.is_none() {
            all[at].1 = wrapped_function(remote, &all[at].0.function).await;
        }
    }
    let mut handlers: Vec<Handler> = Vec::new();
    for (Candidate { event, on, passed, .. }, (function, position)) in
        all.into_iter().filter_map(|(it, found)| Some((it, found?)))
    {
        let is_listed = handlers.iter().any(|it| it.event == **event && it.position.place() == position.place());
        if !is_listed && handlers.len() < MAX_HANDLERS {
            let variables =
                [passed.clone(), variables_of(remote, anchor, &function).await.unwrap_or_default()].concat();
            handlers.push(Handler { event: event.into(), on: on.clone(), position, variables });
        }
    }
    handlers
}

async fn own_function(remote: &Remote, object: &RemoteObject) -> Option<(Function, Location)> {
    let function = remote.function(object).await?;
    let position = remote.locate(std::slice::from_ref(&function.frame)).await.pop()??;
    Some((function, position))
}

/// The app's function that a library's listener has closed over and calls.
async fn wrapped_function(remote: &Remote, wrapper: &RemoteObject) -> Option<(Function, Location)> {
    let mut left = std::collections::VecDeque::from([wrapper.clone()]);
    for _ in 0..MAX_WRAPPED {
        let object = left.pop_front()?;
        if let Some(own) = own_function(remote, &object).await {
            return Some(own);
        }
        let Some(function) = remote.function(&object).await else { continue };
        let used = remote
            .captured(&function, &TOP_LEVEL_SCOPES)
            .await
            .into_iter()
            .filter(|(name, it)| it.kind == "function" && uses(&function, name));
        left.extend(used.map(|(_, value)| value).take(3));
    }
    None
}

fn uses(function: &Function, name: &str) -> bool {
    words(&function.source).any(|word| word == name)
}

async fn variables_of(remote: &Remote, anchor: &str, function: &Function) -> Option<Vec<Value>> {
    let script = remote.script_of(&function.frame).await?;
    let wanted = script.variables_near(Position::of_frame(&function.frame), Reach::Function);
    Some(remote.show(anchor, &remote.captured(function, &[]).await, &wanted).await)
}
