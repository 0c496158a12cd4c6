//! From a frame of a stack to where its code was written.

use tabscope_model::{CallFrame, Reveal, Untrusted};

use super::Script;
use crate::paths::is_evaluated_module;
use crate::{Location, Position, is_library, project_path, without_query};

/// `script` is the frame's, if it could be had. `origin` is that of the page, with a slash at its end.
pub fn locate(frame: &CallFrame, script: Option<&Script>, origin: &str) -> Location {
    let (url, position) = (frame.url.reveal(), Position::of_frame(frame));
    let address = without_query(&url);
    let is_extension = address.starts_with("chrome-extension:") && !origin.starts_with("null");
    let as_run = Location {
        path: path_of(address, origin),
        position: Some(position),
        function: frame.function.clone(),
        is_library: is_library(address) || is_extension,
        ..Location::default()
    };
    let Some(script) = script else { return as_run };
    let within = script.within(position);
    let as_served = Some(within.after(script.start));
    let as_run = Location { position: as_served, source_line: script.text.excerpt_at(within), ..as_run };
    let Some(map) = &script.map else {
        return Location { is_library: as_run.is_library || script.is_loader, ..as_run };
    };
    let mut original = map.original(within);
    // A compiled template is mapped only where its expressions are.
    if original.is_none() && !script.text.is_minified_at(within) {
        original = map.original(Position { column: u32::MAX, ..within });
    }
    match original {
        // What a map does not cover, the bundler has added.
        None => Location { is_library: true, ..as_run },
        Some((file, _)) if !script.trusts(file) => {
            Location { is_library: file.owner.is_library(), has_wrong_map: true, ..as_run }
        }
        Some((file, original)) => {
            let running = frame.function.reveal();
            Location { function: script.function_name(&running, position).into(), ..file.location(original) }
        }
    }
}

fn path_of(address: &str, origin: &str) -> Untrusted {
    let path = match address.strip_prefix(origin) {
        // The lines of a module that webpack evaluates without a map are not those of its file.
        _ if is_evaluated_module(address) => format!("{} (compiled)", project_path(address, None, |_| None)),
        _ if address.is_empty() => "<anonymous>".into(),
        Some(path) if !path.is_empty() => path.into(),
        _ => address.into(),
    };
    Untrusted::from(path).clip(200)
}
