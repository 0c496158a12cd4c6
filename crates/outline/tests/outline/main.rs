//! Mirrors that were recorded from real pages, beside what should be read from them.
//!
//! The browser tests run the same cases on live pages. To record them again, after a case or the mirror's format has
//! changed: `TABSCOPE_RECORD=1 scripts/test seeing::recorded`.
#![allow(clippy::unwrap_used, clippy::panic)]

use serde_json::Value;

/// Makes a test of each case.
macro_rules! cases {
    ($(fn $name:ident($page:ident: &mut Page) $body:block)*) => {$(
        #[test]
        fn $name() {
            let mut replay = crate::replay(module_path!(), stringify!($name));
            let $page = &mut Page::new(&mut replay);
            $body
        }
    )*};
}

mod cases;

/// Answers each step of a case with the updates that the browser gave.
fn replay(module: &str, case: &'static str) -> impl FnMut(cases::Step) -> Vec<Value> {
    let recording = std::fs::read_to_string(cases::recording_of(module)).unwrap_or_default();
    let lines = recording.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut steps = lines.filter(|line| line["case"] == case).collect::<Vec<_>>().into_iter();
    move |step| match steps.next() {
        Some(recorded) if recorded["input"] == step.input() => recorded["updates"].as_array().unwrap().clone(),
        _ => panic!("this step is not recorded; run: TABSCOPE_RECORD=1 scripts/test seeing::recorded"),
    }
}
