//! Reading maps, also damaged ones.

use serde_json::{Value, json};
use tabscope_source::{Position, SourceMap, map_reference};

use crate::support::*;

/// Where line 2, column 1 came from.
fn origin_in(json: &str) -> Option<String> {
    let map = SourceMap::parse(json.as_bytes(), None, |_| None)?;
    let (file, position) = map.original(Position::from_zero_based(1, 0))?;
    Some(format!("{}:{}", file.path, position.one_based().0))
}

fn origin(map: Value) -> Option<String> {
    origin_in(&map.to_string())
}

cases! { origin;
    a_position_is_led_to_its_line: json!({"sources": ["a.ts"], "mappings": "AAAA;AAIA"}) => Some("a.ts:5".into()),
    a_mapping_does_not_reach_the_next_line: json!({"sources": ["a.ts"], "mappings": "AAAA"}) => None,
    a_mapping_without_a_source_leads_nowhere: json!({"sources": ["a.ts"], "mappings": "AAAA;A"}) => None,
    a_root_comes_before_each_source: json!({"sourceRoot": "src/", "sources": ["a.ts"], "mappings": ";AAAA"}) => Some("src/a.ts:1".into()),
    metros_extra_field_is_passed_over:
        json!({"sources": ["a.ts"], "mappings": ";AAIA", "x_facebook_sources": [[{"names": [], "mappings": ""}]]}) => Some("a.ts:5".into()),
    a_bad_name_index_loses_only_the_name: json!({"sources": ["a.ts"], "names": [], "mappings": ";AAIAK"}) => Some("a.ts:5".into()),
    a_bad_source_index_loses_only_its_mapping: json!({"sources": ["a.ts"], "mappings": "AKAA;ALIA"}) => Some("a.ts:5".into()),
    a_damaged_segment_is_passed_over: json!({"sources": ["a.ts"], "mappings": "A!,AAAAAAA,ggggggggggggggggB;AAIA"}) => Some("a.ts:5".into()),
    a_negative_line_leads_nowhere: json!({"sources": ["a.ts"], "mappings": ";AAJA"}) => None,
    a_source_that_is_null_leads_nowhere: json!({"sources": [null], "mappings": ";AAIA"}) => None,
    fields_of_other_types_are_passed_over:
        json!({"version": "3", "names": 1, "sourcesContent": [7], "sourceRoot": null, "sources": ["a.ts"], "mappings": ";AAIA"}) => Some("a.ts:5".into()),
    mappings_may_be_out_of_order: json!({"sources": ["a.ts"], "mappings": ";IAAA,JAIA"}) => Some("a.ts:5".into()),
    a_section_begins_at_its_offset: json!({"sections": [
        {"offset": {"line": 0, "column": 0}, "map": {"sources": ["a.ts"], "mappings": "AAAA"}},
        {"offset": {"line": 1, "column": 0}, "map": {"sources": ["b.ts"], "mappings": "AAIA"}},
    ]}) => Some("b.ts:5".into()),
    a_damaged_section_is_passed_over:
        json!({"sections": [7, {"url": "b.map"}, {"offset": {"line": 1}, "map": {"sources": ["b.ts"], "mappings": "AAIA"}}]}) => Some("b.ts:5".into()),
}

cases! { origin_in;
    a_byte_order_mark_may_come_first: "\u{feff}{\"sources\":[\"a.ts\"],\"mappings\":\";AAIA\"}" => Some("a.ts:5".into()),
    a_guard_line_may_come_first: ")]}'\n{\"sources\":[\"a.ts\"],\"mappings\":\";AAIA\"}" => Some("a.ts:5".into()),
    half_a_surrogate_pair_is_read: r#"{"sources":["a.ts"],"sourcesContent":["\\ud800 \ud83d\n"],"mappings":";AAIA"}"# => Some("a.ts:5".into()),
}

cases! { |text: &str| SourceMap::parse(text.as_bytes(), None, |_| None).is_some();
    a_page_is_no_map: "<!doctype html>" => false,
    other_json_is_no_map: r#"{"error": "Not found"}"# => false,
}

#[test]
fn a_file_in_two_sections_is_one_file() {
    let section = |line| json!({"offset": {"line": line}, "map": {"sources": ["a.ts"], "mappings": "AAAA"}});
    assert_eq!(parse_map(&json!({"sections": [section(0), section(1)]})).files().len(), 1);
}

#[test]
fn each_section_has_its_own_names() {
    let section = |line, name| json!({"offset": {"line": line}, "map": {"sources": ["a.ts"], "names": [name], "mappings": "AAAAA"}});
    let map = parse_map(&json!({"sections": [section(0, "first"), section(1, "second")]}));
    assert_eq!(map.name_at(Position::from_zero_based(1, 0)), Some("second"));
}

cases! { map_reference;
    a_map_is_named_in_a_comment: "run();//# sourceMappingURL=app.map\r\n//# debugId=1" => Some("app.map"),
    code_may_follow_the_comment: "run()\n//# sourceMappingURL=app.map\n/* Licence */ more()" => Some("app.map"),
    a_comment_in_a_string_names_no_map: "eval(\"run()\\n//# sourceMappingURL=part.map\")" => None,
}
