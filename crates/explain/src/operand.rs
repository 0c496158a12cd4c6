//! What a line reads: variables, and paths from them such as `rows[i].hidden`.

use tabscope_source::{Position, Reach, Script, Variable};

const MAX_KEYS: usize = 8;
/// Of keys within keys.
const MAX_DEPTH: usize = 3;
/// Many turn out to be functions, which are not shown.
const MAX_OPERANDS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Operand {
    /// With the original names of its variables.
    pub label: String,
    /// The variable as the running code calls it, or `this`.
    pub root: String,
    pub keys: Vec<Key>,
    /// Otherwise a line nearby uses it, and it is shown only if it is the function's own.
    pub is_on_line: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Key {
    Name(String),
    /// The value of an operand, with a number added.
    Of(Box<Operand>, i32),
}

/// Those of the line at a position in order, and then the variables of so many lines around it.
pub(crate) fn operands_at(script: &Script, position: Position, reach: u32) -> Vec<Operand> {
    let reads = script.reads_on_line(position);
    let mut operands: Vec<Operand> = Vec::new();
    let on_line = reads.iter().filter_map(|(variable, code)| Some(path(variable, code, &reads, MAX_DEPTH)?.0));
    let near = script.variables_near(position, Reach::Lines(reach)).into_iter().filter(|it| it.distance > 0);
    let near = near.map(|it| Operand { label: it.name, root: it.generated, keys: Vec::new(), is_on_line: false });
    for operand in on_line.chain(near) {
        if operands.len() < MAX_OPERANDS && operands.iter().all(|other| other.label != operand.label) {
            operands.push(operand);
        }
    }
    operands
}

/// The path that `code` goes on with after a variable, and the code after that. `reads` are all those of the line.
fn path<'a>(
    root: &Variable,
    mut code: &'a str,
    reads: &[(Variable, &'a str)],
    depth: usize,
) -> Option<(Operand, &'a str)> {
    let mut operand =
        Operand { label: root.name.clone(), root: root.generated.clone(), keys: Vec::new(), is_on_line: true };
    while operand.keys.len() < MAX_KEYS
        && let Some((key, label, rest)) = key(code, reads, depth)
    {
        // Of a method, it is the receiver that tells something.
        if rest.trim_start().trim_start_matches("?.").starts_with('(') {
            break;
        }
        operand.keys.push(key);
        operand.label += &label;
        code = rest;
    }
    (operand.root != "this" || !operand.keys.is_empty()).then_some((operand, code))
}

/// The key that `code` begins with, how that is written, and the code after it.
fn key<'a>(code: &'a str, reads: &[(Variable, &'a str)], depth: usize) -> Option<(Key, String, &'a str)> {
    let code = code.trim_start();
    let optional = if code.starts_with("?.") { "?." } else { "" };
    let Some(inner) = code.trim_start_matches("?.").strip_prefix('[').map(str::trim_start) else {
        let (name, rest) = word(code.strip_prefix("?.").or(code.strip_prefix('.'))?)?;
        return Some((
            Key::Name(name.into()),
            format!("{}{name}", if optional.is_empty() { "." } else { optional }),
            rest,
        ));
    };
    let (key, label, rest) = match inner.chars().next()? {
        quote @ ('"' | '\'') => {
            let (name, rest) = inner[1..].split_once(quote).filter(|(name, _)| !name.contains('\\'))?;
            (Key::Name(name.into()), format!("\"{name}\""), rest)
        }
        '0'..='9' => {
            let (index, rest) = word(inner)?;
            (Key::Name(index.parse::<u32>().ok()?.to_string()), index.into(), rest)
        }
        _ => {
            let after = word(inner)?.1;
            let (root, _) = reads.iter().find(|(_, code)| code.len() == after.len())?;
            let (operand, rest) = path(root, after, reads, depth.checked_sub(1)?)?;
            let (added, rest) = addend(rest).unwrap_or((0, rest));
            let label = match added {
                0 => operand.label.clone(),
                _ => format!("{} {} {}", operand.label, if added < 0 { '-' } else { '+' }, added.abs()),
            };
            (Key::Of(Box::new(operand), added), label, rest)
        }
    };
    Some((key, format!("{optional}[{label}]"), rest.trim_start().strip_prefix(']')?))
}

/// Such as `- 1`.
fn addend(code: &str) -> Option<(i32, &str)> {
    let code = code.trim_start();
    let (number, rest) = word(code.strip_prefix(['+', '-'])?.trim_start())?;
    Some((number.parse::<i32>().ok()? * if code.starts_with('-') { -1 } else { 1 }, rest))
}

fn word(code: &str) -> Option<(&str, &str)> {
    let end = code.find(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '$')).unwrap_or(code.len());
    (end > 0).then(|| code.split_at(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(line: &str) -> Vec<String> {
        let script = Script::new(Position::START, line, None);
        operands_at(&script, Position::START, 0).into_iter().map(|it| it.label).collect()
    }

    #[test]
    fn a_path_goes_through_names_and_indexes() {
        assert_eq!(labels("a?.b['c'][0].d || rows[i].hidden"), ["a?.b[\"c\"][0].d", "rows[i].hidden", "i"]);
    }

    #[test]
    fn an_index_may_be_a_path_with_a_number_added() {
        assert_eq!(labels("this.rows[all.length - 1]"), ["this.rows[all.length - 1]", "all.length"]);
    }

    #[test]
    fn a_path_ends_before_a_call() {
        assert_eq!(labels("a.b.trim(); c[next()].d; this.go()"), ["a.b", "c", "next"]);
    }
}
