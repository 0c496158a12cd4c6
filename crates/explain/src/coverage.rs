//! Which of the app's functions ran, and which of their branches did not.

use tabscope_cdp::profiler::{FunctionCoverage, ScriptCoverage};
use tabscope_model::{CallFrame, Reveal};
use tabscope_scripts::{Position, Script, is_library};

use crate::remote::{Remote, SCRIPT_TIMEOUT};

/// More would take long to name, and are not shown.
const MAX_LOCATED: usize = 150;

#[derive(Default)]
pub struct Coverage {
    /// But for components and the nameless callbacks in them. Those with a name come first.
    pub ran: Vec<Ran>,
    /// The start of each branch that was reached and not taken. Its source line begins there.
    pub not_run: Vec<Position>,
    /// Whether any of the app's code ran at all.
    pub has_run: bool,
}

pub struct Ran {
    pub position: Position,
    pub count: u64,
    /// It has branches, and was compiled before they were counted.
    pub hides_branches: bool,
}

pub(crate) async fn read(remote: &Remote, mut scripts: Vec<ScriptCoverage>) -> Coverage {
    let urls = remote.script_urls();
    scripts.retain(|it| {
        urls.get(&it.script_id).is_some_and(|url| !is_library(url)) && it.functions.iter().any(|it| runs(it) > 0)
    });
    let frame_in = |it: &ScriptCoverage, name: &str, (line, column): (u32, u32)| CallFrame {
        script_id: it.script_id.clone(),
        ..CallFrame::of(name, &urls[&it.script_id], line.into(), column.into())
    };
    let ends: Vec<_> = scripts.iter().map(|it| frame_in(it, "", (u32::MAX, 0))).collect();
    let loaded = tabscope_scripts::scripts_of(&remote.page, &ends, SCRIPT_TIMEOUT).await;
    let (mut functions, mut branches) = (Vec::new(), Vec::new());
    for (covered, script) in
        scripts.iter().zip(&loaded).filter_map(|(covered, script)| Some((covered, script.as_ref()?)))
    {
        let is_own = |it: &&FunctionCoverage| runs(it) > 0 && script.is_own_at(it.ranges[0].start_offset);
        let own: Vec<_> = covered.functions.iter().filter(is_own).take(MAX_LOCATED).collect();
        for function in &own {
            let whole = &function.ranges[0];
            let holds_it = |it: &&&FunctionCoverage| {
                (it.ranges[0].start_offset..it.ranges[0].end_offset).contains(&whole.start_offset)
            };
            let is_in_render = own.iter().filter(holds_it).any(|it| is_part_of_render(&it.function_name));
            if function.function_name.is_empty() && (is_in_render || whole.start_offset == 0) {
                continue;
            }
            let start = script.code_at(whole.start_offset, |it| it != '(' && it != '=' && it != '{');
            let hides_branches =
                !function.is_block_coverage && script.has_branches(whole.start_offset, whole.end_offset);
            functions.push((frame_in(covered, &function.function_name, start), whole.count, hides_branches));
            branches
                .extend(untaken(script, function).map(|at| (frame_in(covered, &function.function_name, at), script)));
        }
    }
    let (frames, facts): (Vec<_>, Vec<_>) =
        functions.into_iter().take(MAX_LOCATED).map(|(frame, count, hides)| (frame, (count, hides))).unzip();
    let located = remote.locate(&frames).await.into_iter().zip(facts);
    let mut ran: Vec<_> = located
        .filter_map(|(at, (count, hides_branches))| Some(Ran { position: at?, count, hides_branches }))
        .collect();
    let has_run = !ran.is_empty();
    ran.retain(|it| is_readable(&it.position));
    ran.retain(|it| !is_part_of_render(&it.position.function.reveal()));
    ran.sort_by_key(|it| it.position.function.is_empty());
    branches.truncate(MAX_LOCATED);
    let frames: Vec<_> = branches.iter().map(|(frame, _)| frame.clone()).collect();
    let located = remote.locate(&frames).await.into_iter().zip(branches);
    let mut not_run: Vec<_> = located
        .filter_map(|(at, (frame, script))| Some(Position { source_line: script.source_from(&frame), ..at? }))
        .collect();
    not_run.retain(is_readable);
    not_run.dedup_by_key(|it| (it.path.clone(), it.line));
    not_run.sort_by_key(|it| is_part_of_render(&it.function.reveal()));
    Coverage { ran, not_run, has_run }
}

/// In a minified bundle without a map, the app's code cannot be told from that of its libraries.
fn is_readable(position: &Position) -> bool {
    position.mapped || position.column < 1000
}

fn runs(function: &FunctionCoverage) -> u64 {
    function.ranges.first().map_or(0, |whole| whole.count)
}

/// Where each block with some code in it begins that did not run.
fn untaken(script: &Script, function: &FunctionCoverage) -> impl Iterator<Item = (u32, u32)> {
    function.ranges.iter().filter(|range| range.count == 0).filter_map(|range| {
        let start = script.code_at(range.start_offset, |it| it.is_whitespace() || "{};:?&|".contains(it));
        (start < script.code_at(range.end_offset, |_| false)).then_some(start)
    })
}

/// A component, a hook, a compiled template or a bundler's wrapper. Renders are told by themselves.
fn is_part_of_render(name: &str) -> bool {
    let name = if name.contains('/') { name } else { name.rsplit('.').next().unwrap_or_default() };
    let is_hook = name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_hook
        || name.starts_with(char::is_uppercase) && !name.ends_with("_listener")
        || name.starts_with(['_', '$'])
        || name.contains('/')
        || name.starts_with("get ")
        || name == "the template"
}
