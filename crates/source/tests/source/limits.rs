//! Nothing that a page can send may overflow the stack or end in a panic.

use std::sync::Arc;

use tabscope_source::{FileLine, Language, Position, Reach, Script, ScriptAt, SourceMap, Syntax, candidates};

use crate::support::*;

fn parses(text: String, language: Language) -> bool {
    Syntax::parse(text.into(), language).is_some()
}

#[test]
fn nesting_that_v8_would_run_is_parsed() {
    assert!(parses(format!("x = {}1{}", "[(".repeat(500), ")]".repeat(500)), Language::JavaScript));
}

#[test]
fn a_million_brackets_are_refused() {
    assert!(!parses("(".repeat(1_000_000), Language::JavaScript));
}

#[test]
fn a_long_chain_is_parsed() {
    assert!(parses(format!("a{}", "|a.b".repeat(100_000)), Language::JavaScript));
}

/// Each level hides from the estimate of the depth, behind a comment with a line break or a closing bracket.
fn survives_nesting_of(language: Language, start: &str, levels: &[&str]) {
    for level in levels {
        let text = format!("{start}{}", format!("{level}/*)\n*/").repeat(8000));
        assert!(!parses(text, language), "{level}");
    }
}

#[test]
fn nested_expressions_do_not_overflow() {
    #[rustfmt::skip]
    let levels = [
        "(", "[", "{a:", "f(", "a[", "`${", "!", "- ", "a=", "a=>", "a?b:", "a?", "a**", "new ", "typeof ", "await ",
        "[...", "(a=>", "<a>", "<a b={", "class extends ", "function(){return(", "class{a=", "import(", "#a in ",
    ];
    survives_nesting_of(Language::JavaScript, "async function*f(){x=", &levels);
}

#[test]
fn nested_statements_do_not_overflow() {
    let levels = ["{", "if(a)", "if(a);else ", "do ", "a:", "for(;;)", "try{", "function f(){", "switch(a){case 1:"];
    survives_nesting_of(Language::JavaScript, "{", &levels);
}

#[test]
fn nested_types_do_not_overflow() {
    let levels = ["A<", "[", "{a:", "()=>", "keyof ", "readonly ", "A extends B?C:", "new()=>", "`${"];
    survives_nesting_of(Language::TypeScript, "type T=", &levels);
}

#[test]
fn nested_namespaces_do_not_overflow() {
    survives_nesting_of(Language::TypeScript, "namespace ", &["a."]);
}

#[test]
fn a_deep_tree_that_parses_is_walked() {
    for (start, level, end) in [("", "a:", "1"), ("", "if(a);else ", "1"), ("namespace ", "a.", "a{}"), ("", "!", "a")]
    {
        let text = format!("{start}{}{end}", format!("{level}/*)\n*/").repeat(20_000));
        assert!(parses(text, Language::TypeScript), "{level}");
    }
}

#[test]
fn deeply_nested_sections_are_no_map() {
    let json = format!("{}{}", r#"{"sections":[{"map":"#.repeat(10_000), "}]}".repeat(10_000));
    assert!(SourceMap::parse(json.as_bytes(), None, |_| None).is_none());
}

#[test]
fn damaged_scripts_and_maps_answer_every_question() {
    let rounds = std::env::var("TABSCOPE_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let (mut random, mut located) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..rounds {
        let name = random.choice(["terser", "esbuild", "vue", "fast-refresh"]).unwrap();
        let [code, map] = ["txt", "map"].map(|extension| {
            let path = format!("{}/tests/built/out/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
            let mut text = std::fs::read_to_string(path).unwrap();
            for _ in 0..random.usize(..3) {
                let at = text.floor_char_boundary(random.usize(..text.len()));
                text.insert_str(at, random.choice(["🙂", "é", ";", ",", "g", "/////D", "}", "\\n", "\n"]).unwrap());
            }
            text
        });
        let map = SourceMap::parse(map.as_bytes(), None, |_| None).map(Arc::new);
        let script = Script::new(Position::from_zero_based(random.u32(..2), random.u32(..2)), &code, map);
        for _ in 0..10 {
            let mut number = |limit| if random.u8(..10) == 0 { u32::MAX } else { random.u32(..limit) };
            let position = Position::from_zero_based(number(12), number(60));
            located += usize::from(location(&script, "e", position).is_mapped);
            script.variables_near(position, Reach::Lines(3));
            script.state_names(position, 2, &[]);
            script.timer_delay(position);
            script.statement_at(position);
            script.opening_stop(position, &[position, Position::END]);
            script.reads_on_line(position);
            script.names_used_at(position);
            for file in ["app.js", "cart.ts", "Shop.jsx"] {
                let wanted = FileLine { file: file.into(), position };
                for candidate in candidates(&[ScriptAt { url: URL, script: &script }], &wanted).unwrap_or_default() {
                    candidate.ranges(position);
                    candidate.error(&wanted);
                }
            }
        }
    }
    assert!(located > rounds, "too few maps could be read: {located}");
}
