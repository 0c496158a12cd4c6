//! Breakpoints that log and never pause, placed by original file and line.

use std::collections::HashSet;
use std::sync::Arc;

use tabscope_cdp::debugger::ScriptParsed;
use tabscope_cdp::runtime::CompileScript;
use tabscope_chrome::Subscription;
use tabscope_chrome::events::LOGPOINT_URL;
use tabscope_debugger::{BreakSite, Breakpoint, Debugger, Lease};
use tabscope_model::{Untrusted, is_our_script, phrase};
use tabscope_page::{Page, Result};
use tabscope_source::{FileLine, LineError};
use tokio::sync::Mutex;

use crate::debuggers;
use crate::scripts::Sources;

#[derive(Clone)]
pub struct Logpoint {
    pub line: FileLine,
    pub expression: String,
    pub binding: Binding,
}

#[derive(Clone, PartialEq)]
pub enum Binding {
    /// No script that has loaded holds the file.
    Waiting,
    Refused(Refusal),
    /// Where it really is in the file, and where in the generated script if a map led there.
    Bound {
        at: Untrusted,
        generated: Option<Untrusted>,
    },
}

#[derive(Clone, PartialEq)]
pub enum Refusal {
    Line(LineError),
    /// Another logpoint is at the same place.
    Taken,
    /// What the browser says of the expression or of the breakpoint.
    Browser(Untrusted),
}

#[derive(Default)]
struct Logpoints(Mutex<Active>);

#[derive(Default)]
struct Active {
    points: Vec<Logpoint>,
    breakpoints: Vec<Breakpoint>,
    /// The scripts that have been looked at, by hash. A breakpoint on a hash outlasts a reload by itself.
    seen: HashSet<String>,
    debugger: Option<(Lease, Subscription)>,
}

/// Replaces all logpoints of the main frame's process, and gives them back with how each fared.
pub async fn set(page: &Arc<Page>, mut points: Vec<Logpoint>) -> Result<Vec<Logpoint>> {
    page.chrome().policy().check_scripts("A logpoint")?;
    let (session, slot) = (page.session()?, page.slot::<Logpoints>());
    let mut active = slot.0.lock().await;
    active.breakpoints.clear();
    for point in &mut points {
        let expression = format!("console.log({}\n)", point.expression);
        let compiled = session.call(CompileScript { expression, ..CompileScript::default() }).await?;
        if let Some(error) = compiled.exception_details.and_then(|details| details.exception?.description) {
            point.binding = Binding::Refused(Refusal::Browser(error.into()));
        }
    }
    (active.points, active.seen) = (points, HashSet::new());
    if active.points.iter().all(|point| point.binding != Binding::Waiting) {
        active.debugger = None;
        return Ok(active.points.clone());
    }
    if active.debugger.is_none() {
        let weak = Arc::downgrade(page);
        let on_new_script = page.listen(move |_, event| {
            let script = event.parse::<ScriptParsed>();
            let is_pages_own = script.is_some_and(|it| !it.url.is_empty() && !is_our_script(&it.url));
            if is_pages_own && let Some(page) = weak.upgrade() {
                tokio::spawn(
                    async move { bind_new_scripts(&page, &mut *page.slot::<Logpoints>().0.lock().await).await },
                );
            }
        });
        active.debugger = Some((debuggers::of(page, &session).activate_breakpoints().await, on_new_script));
    }
    bind_new_scripts(page, &mut active).await;
    Ok(active.points.clone())
}

async fn bind_new_scripts(page: &Page, active: &mut Active) {
    let Ok(session) = page.session() else { return };
    let debugger = debuggers::of(page, &session);
    let mut scripts = debugger.scripts();
    scripts.retain(|script| active.seen.insert(script.hash.clone()));
    for point in active.points.iter_mut().filter(|point| !matches!(point.binding, Binding::Refused(_))) {
        let mut refusal = None;
        match Sources::of(page).break_sites(&debugger, &scripts, &point.line).await {
            Ok(sites) => {
                for site in sites {
                    match bind(page, &debugger, &site, point).await {
                        Ok(breakpoint) => active.breakpoints.push(breakpoint),
                        Err(why) => refusal = Some(why),
                    }
                }
            }
            Err(why) => refusal = Some(Refusal::Line(why)),
        }
        if point.binding == Binding::Waiting
            && let Some(why) = refusal
        {
            point.binding = Binding::Refused(why);
        }
    }
}

async fn bind(page: &Page, debugger: &Debugger, site: &BreakSite, point: &mut Logpoint) -> Result<Breakpoint, Refusal> {
    let set = debugger.set_breakpoint(site, condition(site, point)).await;
    let breakpoint = set.map_err(|error| Refusal::Browser(error.to_string().into()))?.ok_or(Refusal::Taken)?;
    let (location, (line, column)) = (Sources::of(page).location_of(site), site.position.one_based());
    let in_script = phrase!("{}:{line}:{column}", &site.loaded.parsed.url);
    point.binding = if location.is_mapped {
        Binding::Bound { at: location.place(), generated: Some(in_script) }
    } else {
        Binding::Bound { at: in_script, generated: None }
    };
    // A script that loads later may have another file of that name.
    point.line.file = site.file.clone();
    Ok(breakpoint)
}

fn condition(site: &BreakSite, point: &Logpoint) -> String {
    let loggers = ["console.log", "console.error"];
    let condition = site.loaded.script.logging_condition(site.position, &point.line, &point.expression, loggers);
    format!("{condition}\n//# sourceURL={LOGPOINT_URL}")
}
