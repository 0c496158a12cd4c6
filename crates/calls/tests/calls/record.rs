//! How much is kept.

use tabscope_calls::{Left, Record, Run, Shower};
use tabscope_model::ActionKind;

use crate::generated::NoSecrets;
use crate::node::{catalog_of, run};

/// How many bytes were sent, what was left out, and whether a value can be found.
fn recorded(code: &str, value: &str) -> (usize, Left, bool) {
    let (chunks, catalog, mut record) = (run(code).chunks, catalog_of(code), Record::default());
    let action = record.begin_action(ActionKind::Input, "click".into());
    chunks.iter().for_each(|chunk| record.add(chunk, action));
    let run = Run::new(&record, &catalog, 0);
    let shower = Shower::new(&run, &NoSecrets);
    (chunks.iter().map(String::len).sum(), run.left(action), !shower.origin(action, value).0.is_empty())
}

fn looping(turns: u32) -> String {
    format!("const f = n => (n === 7000 ? 0 / 0 : n); (() => {{ for (let n = 0; n < {turns}; n++) f(n) }})()")
}

#[test]
fn a_hot_loop_is_counted_and_not_stored() {
    let (bytes, Left { folded, counted }, _) = recorded(&looping(2_000_000), "0");
    assert!(bytes < 100_000, "{bytes}");
    assert!((3_998_000..4_000_000).contains(&(folded + counted)), "{folded} {counted}");
}

#[test]
fn a_late_call_that_is_unlike_the_others_is_kept() {
    assert!(recorded(&looping(9000), "NaN").2);
}

#[test]
fn a_value_is_kept_as_it_was() {
    assert!(recorded("const o = {k: ['be', 'fore'].join('')}; (x => { x.k = 1 })(o)", "before").2);
}

#[test]
fn a_long_text_is_kept_by_its_start() {
    assert!(recorded("log(('start ' + 'x'.repeat(1e7)).trim().length)", "start").0 < 5000);
}

#[test]
fn the_oldest_actions_make_room() {
    let mut record = Record::default();
    let values = format!("8,0,5,\"{}\",", "x".repeat(1000)).repeat(10_000);
    for _ in 0..8 {
        let action = record.begin_action(ActionKind::Input, "click".into());
        record.add(&format!("page [{},0,{values}3,0]", action * 8 + 7), action);
    }
    let lost: Vec<_> = record.actions().iter().map(|it| it.has_lost_notes).collect();
    assert_eq!(lost, [true, true, false, false, false, false, false, false]);
}
