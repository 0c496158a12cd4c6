//! Breakpoints that log and never pause, placed by original file and line.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;
use tabscope_cdp::Session;
use tabscope_cdp::debugger::{RemoveBreakpoint, ScriptParsed};
use tabscope_cdp::runtime::CompileScript;
use tabscope_chrome::Subscription;
use tabscope_chrome::events::LOGPOINT_URL;
use tabscope_model::{Untrusted, phrase};
use tabscope_page::{Page, Result};
use tokio::sync::Mutex;

use crate::debugger::{self, ActiveBreakpoints, DebuggerLease};
use crate::names::is_word;
use crate::places::{Place, Spot};
use crate::scripts::Sources;

/// How many lines away a use of a variable may be, to tell its name in the generated code.
const RENAME_REACH: u32 = 200;

#[derive(Clone)]
pub struct Logpoint {
    pub place: Place,
    pub expression: String,
    pub binding: Binding,
}

#[derive(Clone, PartialEq)]
pub enum Binding {
    /// No script that has loaded holds the file.
    Waiting,
    Refused(Untrusted),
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

/// Replaces all logpoints of the main frame's process, and gives them back with how each fared.
pub async fn set(page: &Arc<Page>, mut points: Vec<Logpoint>) -> Result<Vec<Logpoint>> {
    page.chrome().policy().check_scripts("A logpoint")?;
    let (session, slot) = (page.session()?, page.slot::<Logpoints>());
    let mut active = slot.0.lock().await;
    active.breakpoints.drain(..).for_each(|breakpoint_id| session.call(RemoveBreakpoint { breakpoint_id }).ignore());
    for point in points.iter_mut().filter(|point| point.binding == Binding::Waiting) {
        let expression = format!("console.log({}\n)", point.expression);
        let compiled = session.call(CompileScript { expression, ..CompileScript::default() }).await?;
        if let Some(error) = compiled.exception_details.and_then(|details| details.exception?.description) {
            point.binding = Binding::Refused(error.into());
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
            let is_pages_own = script.is_some_and(|it| !it.url.is_empty() && !it.url.starts_with("tabscope:"));
            if is_pages_own && let Some(page) = weak.upgrade() {
                tokio::spawn(
                    async move { bind_new_scripts(&page, &mut *page.slot::<Logpoints>().0.lock().await).await },
                );
            }
        });
        let debugger = debugger::enable(page, &session).await;
        active.debugger = Some((debugger::activate_breakpoints(page, &session), debugger, on_new_script));
    }
    bind_new_scripts(page, &mut active).await;
    Ok(active.points.clone())
}

async fn bind_new_scripts(page: &Page, active: &mut Active) {
    let Ok(session) = page.session() else { return };
    let mut scripts = debugger::scripts_in(page, &session);
    scripts.retain(|script| active.seen.insert(script.hash.clone()));
    for point in active.points.iter_mut().filter(|point| !matches!(point.binding, Binding::Refused(_))) {
        let mut refusal = None;
        match Sources::of(page).spots(&session, &scripts, &point.place).await {
            Ok(spots) => {
                for spot in spots {
                    match bind(&session, &spot, point).await {
                        Ok(breakpoint) => active.breakpoints.push(breakpoint),
                        Err(why) => refusal = Some(why),
                    }
                }
            }
            Err(why) => refusal = Some(why),
        }
        if let Some(why) = refusal.filter(|_| point.binding == Binding::Waiting) {
            point.binding = Binding::Refused(why);
        }
    }
}

/// Gives the id of the breakpoint.
async fn bind(session: &Session, spot: &Spot, point: &mut Logpoint) -> Result<String, Untrusted> {
    let words: HashSet<_> = point.expression.split(|it: char| !is_word(it)).collect();
    let mut renamed = spot.script.variables_near(&spot.frame, RENAME_REACH, None);
    renamed.retain(|it| it.name != it.generated && it.name != "this" && words.contains(&*it.name));
    // A name that the map gives may not be in scope, and the expression may mean a property by it.
    let argument = |generated: &str| format!("typeof {generated} === 'undefined' ? undefined : {generated}");
    let (names, values): (Vec<_>, Vec<_>) = renamed.iter().map(|it| (&*it.name, argument(&it.generated))).unzip();
    let label = Value::from(format!("Logpoint {}:{} threw", point.place.file, point.place.line));
    let condition = format!(
        "(() => {{ try {{ (({}) => console.log({}\n))({}) }} catch (error) {{ console.error({label}, String(error)) }} return false }})()\n//# sourceURL={LOGPOINT_URL}",
        names.join(", "),
        point.expression,
        values.join(", "),
    );
    let set = session.call(spot.breakpoint(condition)).await.map_err(|error| match error.says("already exists") {
        true => Untrusted::from("another logpoint is at the same place; join their expressions"),
        false => error.to_string().into(),
    })?;
    let in_script = phrase!("{}:{}:{}", &spot.frame.url, spot.frame.line as u64 + 1, spot.frame.column as u64 + 1);
    point.binding = match spot.position.mapped {
        true => Binding::Bound { at: spot.position.place(), generated: Some(in_script) },
        false => Binding::Bound { at: in_script, generated: None },
    };
    // A script that loads later may have another file of that name.
    point.place.file = spot.file.clone();
    Ok(set.breakpoint_id)
}
