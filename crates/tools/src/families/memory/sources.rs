//! Gives a snapshot's functions and variables their original names and positions.

use tabscope_heap::{PathStep, Source};
use tabscope_page::CallFrame;
use tabscope_source::{Position, Reach};

use crate::prelude::*;

const SCRIPT_TIMEOUT: Duration = Duration::from_secs(3);

fn frame_of(source: &Source) -> CallFrame {
    CallFrame::of(&source.function, &source.url, i64::from(source.line) - 1, i64::from(source.column) - 1)
}

/// Gives the captured variables on a path their original names, from their use in the closure that holds them or in
/// the function that made the object. Call it before `locate`.
pub async fn name_variables(page: &Arc<Page>, path: &mut [PathStep], made_in: &[Source]) {
    for index in 0..path.len() {
        if path[index].edge_type != "context" {
            continue;
        }
        let holder = path[index + 1..].iter().find_map(|step| step.source.as_ref());
        let frames: Vec<_> = holder.into_iter().chain(made_in.first()).map(frame_of).collect();
        let scripts = tabscope_scripts::scripts_of(page, &frames, SCRIPT_TIMEOUT).await;
        let mut variables = (frames.iter().zip(scripts))
            .flat_map(|(frame, script)| script.map(|it| it.variables_near(Position::of_frame(frame), Reach::Function)))
            .flatten();
        if let Some(variable) = variables.find(|variable| path[index].edge_name == *variable.generated) {
            path[index].edge_name = variable.name.into();
        }
    }
}

/// Rewrites each source as the page's source maps have it, and tells of each whether it is in a library.
pub async fn locate(page: Option<&Arc<Page>>, mut sources: Vec<&mut Source>) -> Vec<bool> {
    let Some(page) = page else {
        sources.iter_mut().for_each(|source| source.url = source.url.clip(200));
        return vec![false; sources.len()];
    };
    let frames = sources.iter().map(|source| frame_of(source));
    let positions = tabscope_scripts::locate(page, &frames.collect::<Vec<_>>()).await;
    let located = sources.into_iter().zip(positions).map(|(source, at)| {
        *source = Source { line: at.line(), column: at.column(), function: at.function, url: at.path };
        at.is_library
    });
    located.collect()
}
