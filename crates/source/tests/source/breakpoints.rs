//! From a caller's line to stretches of scripts.

use tabscope_source::{FileLine, LineError, Position, Script, ScriptAt, candidates};

use crate::locations::{ORIGINAL, SCRIPT};
use crate::support::*;

/// For each script that holds the file: its index, and the lines from 1 in which to look.
fn lines(scripts: &[(&str, &Script)], wanted: &str) -> Result<Vec<(usize, Vec<u32>)>, LineError> {
    let scripts: Vec<_> = scripts.iter().map(|&(url, script)| ScriptAt { url, script }).collect();
    let wanted = FileLine::parse(wanted).unwrap();
    let starts =
        |ranges: Vec<tabscope_source::CodeRange>| ranges.iter().map(|it| it.range.start.one_based().0).collect();
    Ok(candidates(&scripts, &wanted)?.iter().map(|it| (it.index, starts(it.ranges(wanted.position)))).collect())
}

fn bare(text: &str) -> Script {
    Script::new(Position::START, text, None)
}

cases! { |text| lines(&[(URL, &bare(text))], "app.js:1").unwrap().remove(0).1;
    a_statement_stands_for_its_line: "a();\nb();" => [1],
    a_line_that_opens_a_block_stands_for_it_too: "if (a) { // why\n  b();\n  c();\n}\nd();" => [1, 2, 3],
    an_empty_block_adds_no_line: "if (a) {\n}\nd();" => [1],
    a_brace_in_a_comment_opens_no_block: "// if (a) {\nb();" => [1],
}

#[test]
fn an_original_line_is_found_where_it_was_moved() {
    let script = mapped("b()\na()", &map_by_lines("b()\na()", "src/x.ts", "a()\nb()", &[2, 1]));
    assert_eq!(lines(&[(URL, &script)], "x.ts:1"), Ok(vec![(0, vec![2])]));
}

#[test]
fn only_the_newest_version_of_a_file_counts() {
    let version = |text| mapped(text, &map_by_lines(text, "src/x.ts", text, &[1]));
    assert_eq!(lines(&[(URL, &version("a()")), (URL, &version("b()"))], "x.ts:1"), Ok(vec![(1, vec![1])]));
}

#[test]
fn a_line_of_a_document_is_in_one_of_its_scripts() {
    let [first, second] = [1, 5].map(|line| Script::new(Position::from_zero_based(line, 8), "\na()\n", None));
    let url = "http://shop.test/index.html";
    assert_eq!(lines(&[(url, &first), (url, &second)], "index.html:7"), Ok(vec![(1, vec![7])]));
}

#[test]
fn a_file_that_no_script_holds_has_no_candidates() {
    assert_eq!(lines(&[(URL, &bare("a()"))], "pp.js:1"), Ok(vec![]));
}

#[test]
fn a_name_that_fits_two_files_is_refused() {
    let (script, urls) = (bare("a()"), ["http://shop.test/a/x.js", "http://shop.test/b/x.js"]);
    let error = LineError::Ambiguous(urls[0].into(), urls[1].into());
    assert_eq!(lines(&urls.map(|url| (url, &script)), "x.js:1"), Err(error));
}

#[test]
fn a_module_that_webpack_evaluates_needs_a_map() {
    assert_eq!(lines(&[("webpack://shop/./x.js", &bare("a()"))], "x.js:1"), Err(LineError::Compiled));
}

#[test]
fn a_script_that_stands_for_a_servers_is_refused() {
    let script = mapped("a()", &map_by_lines("a()", "app/page.tsx", "a()", &[1]));
    let error = LineError::OnServer("app/page.tsx".into());
    assert_eq!(lines(&[("about://React/Server/chunk.js", &script)], "page.tsx:1"), Err(error));
}

fn wrongly_mapped(path: &str) -> Script {
    mapped(SCRIPT, &map_by_lines(SCRIPT, path, ORIGINAL, &[5, 6, 7, 8]))
}

#[test]
fn a_line_of_a_wrong_map_is_refused() {
    let error = LineError::WrongMap { path: "note.ts".into(), url: URL.into() };
    assert_eq!(lines(&[(URL, &wrongly_mapped("note.ts"))], "note.ts:6"), Err(error));
}

#[test]
fn a_script_with_a_wrong_map_has_its_own_lines() {
    assert_eq!(lines(&[(URL, &wrongly_mapped("note.ts"))], "app.js:2"), Ok(vec![(0, vec![2])]));
}

#[test]
fn a_name_of_both_a_script_and_its_wrongly_mapped_file_means_the_file() {
    let error = LineError::WrongMap { path: "app.js".into(), url: URL.into() };
    assert_eq!(lines(&[(URL, &wrongly_mapped("app.js"))], "app.js:6"), Err(error));
}

#[test]
fn the_url_of_such_a_script_means_the_script() {
    assert_eq!(lines(&[(URL, &wrongly_mapped("app.js"))], &format!("{URL}:2")), Ok(vec![(0, vec![2])]));
}

const ROUTE: &str = "export async function loader() {
  return rows.map(() =>
    query());
}
function query() {
  return 1;
}
async function save() {
  'use server';
}
export default function Page() {
  // Nothing yet.
  return 1;
}";

fn error(line: u32) -> LineError {
    let code = "function Page() {\n  return 1;\n}";
    let script = mapped(code, &map_by_lines(code, "route.jsx", ROUTE, &[11, 13, 14]));
    let wanted = FileLine::parse(&format!("route.jsx:{line}")).unwrap();
    candidates(&[ScriptAt { url: URL, script: &script }], &wanted).unwrap()[0].error(&wanted)
}

cases! { error;
    a_loader_runs_on_the_server: 1 => LineError::OnServer("route.jsx".into()),
    a_callback_in_a_loader_runs_on_the_server: 3 => LineError::OnServer("route.jsx".into()),
    a_server_function_runs_on_the_server: 9 => LineError::OnServer("route.jsx".into()),
    another_function_may_have_been_left_out: 6 => LineError::LeftOut { path: "route.jsx".into(), line: 6 },
    a_comment_has_no_code: 12 => LineError::NoCode { path: "route.jsx".into(), line: 12 },
    a_line_past_the_end_is_told_so: 99 => LineError::TooShort { path: "route.jsx".into(), lines: 14 },
}
