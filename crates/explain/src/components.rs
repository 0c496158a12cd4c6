//! What a component and its states are called in the source.

use tabscope_model::{Reveal, Untrusted};
use tabscope_source::{Position, Script, StateName, is_hook, is_library};

use crate::remote::{Kept, Remote, Site};

/// What the page's script calls a component whose function has no name.
const ANONYMOUS: &str = "Anonymous";
/// A minifier leaves no more of a name.
const MAX_MINIFIED_NAME: usize = 3;
const MAX_HOOK_SCRIPTS: usize = 40;

#[derive(Default)]
pub(crate) struct Names {
    /// `None` where the running code has the name that it was written with.
    pub component: Option<Untrusted>,
    /// In React's order.
    pub states: Vec<StateName>,
}

/// For the component that the page calls `running`, and that has so many states.
pub(crate) async fn names(remote: &Remote, running: &Untrusted, site: &Site, states: usize, kept: &Kept) -> Names {
    let find = async {
        let frame = remote.function(kept.get(&site.function?)?).await?.frame;
        Some((remote.script_of(&frame).await?, Position::of_frame(&frame)))
    };
    let Some((script, position)) = find.await else { return Names::default() };
    let running = running.reveal();
    let is_lost = running == ANONYMOUS || running.len() <= MAX_MINIFIED_NAME || script.has_made_up(&running, position);
    // Vue's function is `setup` or `render`, which does not name the component.
    let written = script.written_name(position).filter(|name| is_lost && name.starts_with(char::is_uppercase));
    Names { component: written.map(Untrusted::from), states: state_names(remote, &script, position, states).await }
}

pub(crate) async fn state_names(remote: &Remote, script: &Script, position: Position, count: usize) -> Vec<StateName> {
    let names = script.state_names(position, count, &[]);
    if names.iter().all(|state| !state.name.is_empty() && !is_hook(&state.name)) {
        return names;
    }
    // Reading every module of a large app would take seconds, and a hook's file is mostly named after it.
    let may_have_hooks = |url: &str| !is_library(url) && (url.contains("/use") || url.to_lowercase().contains("hook"));
    let scripts = remote.debugger.scripts();
    let likely = scripts.iter().rev().filter(|it| may_have_hooks(&it.url)).take(MAX_HOOK_SCRIPTS);
    let frames: Vec<_> = likely.map(|it| Position::END.frame("", &it.url, &it.script_id)).collect();
    let others = remote.scripts_of(&frames).await;
    script.state_names(position, count, &others.iter().flatten().map(|it| &**it).collect::<Vec<_>>())
}
