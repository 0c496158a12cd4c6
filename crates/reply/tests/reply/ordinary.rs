use super::*;

/// Written for this test, after the replies of common APIs and the lines that common tools log.
const CORPUS: &str = include_str!("ordinary.txt");

#[test]
fn ordinary_lines_stay_as_they_are() {
    check(&CORPUS.lines().map(|line| (line, line)).collect::<Vec<_>>());
}

#[test]
fn ordinary_lines_stay_as_they_are_within_json() {
    let quoted: Vec<_> = CORPUS.lines().map(tabscope_reply::quoted).collect();
    check(&quoted.iter().map(|line| (line, line.as_str())).collect::<Vec<_>>());
}
