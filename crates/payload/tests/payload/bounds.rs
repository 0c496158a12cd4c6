//! Bodies that are broken, or made to do harm.

use super::*;

const FORMATS: [Format; 5] = [ServerComponents, ActionArguments, TurboStream, SvelteKit, Devalue];

/// A body of each kind in which each of `count` lists holds the next `width` times.
fn chains(count: usize, width: usize) -> [(Format, String); 3] {
    let list = |item: String| format!("[{}]", vec![item; width].join(","));
    let rows: String = (0..count).map(|at| format!("{at:x}:{}\n", list(format!("\"${:x}\"", at + 1)))).collect();
    let flat = format!("[{}\"end\"]", (0..count).map(|at| list((at + 1).to_string()) + ",").collect::<String>());
    [(ServerComponents, format!("{rows}{count:x}:\"end\"\n")), (TurboStream, flat.clone()), (Devalue, flat)]
}

#[test]
fn references_that_multiply_are_cut_off() {
    for (format, body) in chains(60, 10) {
        let text = decoded(format, body);
        assert_has(&text, "[too much to decode]");
        assert!(text.len() < 300_000, "{format:?} gave {} bytes", text.len());
    }
}

#[test]
fn a_long_chain_is_cut_off() {
    for (format, body) in chains(50_000, 1) {
        assert_has(&decoded(format, body), "[too deep]");
    }
}

#[test]
fn a_long_text_that_is_used_again_and_again_is_whole_or_left_out() {
    let (long, uses) = ("ab".repeat(50_000), vec!["1"; 10_000].join(","));
    let text = decoded(Devalue, format!("[[{uses}],\"{long}\"]"));
    assert!(text.len() < 3 << 20);
    assert!(!text.replace(&long, "").contains("ab"));
}

#[test]
fn circles_end() {
    assert_eq!(decoded(ServerComponents, "0:{\"a\":\"$1\"}\n1:\"$0\"\n"), r#"{"a":[circular]}"#);
    assert_eq!(decoded(ServerComponents, "0:\"$0:a\"\n"), r#"[undecoded "$0:a"]"#);
    assert_eq!(decoded(TurboStream, "[[\"P\",0]]\nP0:[[\"Z\",0]]\n"), "[circular]");
}

#[test]
fn other_text_is_not_decoded() {
    for format in FORMATS {
        for body in ["", "<!doctype html><a href=\"http://a\">", "Error: not found\n", "{\"type\":\"data\""] {
            assert_eq!(format.decode(body.as_bytes()), None, "{format:?} of {body}");
        }
    }
}

#[test]
fn plain_json_is_no_flat_list() {
    for body in [r#"{"id":1}"#, r#"[{"id":7,"name":"Ada"}]"#] {
        assert_eq!([TurboStream, Devalue, SvelteKit].map(|format| format.decode(body.as_bytes())), [None, None, None]);
    }
}

#[test]
fn a_damaged_sample_gives_a_bounded_text_or_none() {
    let samples = [
        (ServerComponents, "next-prod-form.rsc"),
        (ActionArguments, "next-form.multipart"),
        (TurboStream, "react-router-account.data"),
        (SvelteKit, "sveltekit.json"),
        (Devalue, "devalue.json"),
    ];
    for (format, body) in samples.map(|(format, name)| (format, sample(name))) {
        for at in 0..body.len() {
            let mut changed = body.clone();
            changed[at] = b"0$1\"f:\xc3-,"[at % 9];
            for damaged in [&body[..at], &changed] {
                assert!(format.decode(damaged).is_none_or(|text| text.len() < 500_000));
            }
        }
    }
}
