//! Takes the values out of a statement, so that like statements are equal, and names the column of each, so that a
//! credential among them is masked.

use serde::Deserialize;
use tabscope_channel::QueryValue;

const MAX_VALUES: usize = 40;
/// The words that may stand between a column and its value.
#[rustfmt::skip]
const KEYWORDS: [&str; 14] =
    ["and", "between", "in", "is", "not", "like", "ilike", "any", "all", "distinct", "binary", "escape", "array", "as"];
/// The words after which a value is for no column that came before.
#[rustfmt::skip]
const CLAUSES: [&str; 12] =
    ["select", "where", "limit", "offset", "or", "having", "on", "set", "when", "then", "else", "call"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Parameter {
    Text(String),
    /// As it is printed.
    Other(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    QuotedName,
    Text,
    Number,
    Placeholder,
    Sign,
    /// White space, or a comment.
    Gap,
}

/// The kind and the length of the token with which `sql` begins.
fn token(sql: &str, is_mysql: bool) -> (Kind, usize) {
    let run =
        |from: usize, is_part: fn(char) -> bool| sql[from..].find(|it| !is_part(it)).map_or(sql.len(), |at| from + at);
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    let until = |from: usize, end: &str| sql[from..].find(end).map_or(sql.len(), |at| from + at + end.len());
    let mut letters = sql.chars();
    match (letters.next().unwrap_or_default(), letters.next().unwrap_or_default()) {
        (first, _) if first.is_whitespace() => (Kind::Gap, run(0, char::is_whitespace)),
        ('-', '-') => (Kind::Gap, until(2, "\n")),
        ('/', '*') => (Kind::Gap, until(2, "*/")),
        ('\'', _) => (Kind::Text, text_length(sql, is_mysql)),
        ('e' | 'E', '\'') => (Kind::Text, 1 + text_length(&sql[1..], true)),
        ('"', _) if is_mysql => (Kind::Text, text_length(sql, true)),
        ('"', _) => (Kind::QuotedName, until(1, "\"")),
        ('`', _) => (Kind::QuotedName, until(1, "`")),
        ('$', '$') => (Kind::Text, until(2, "$$")),
        (':', ':') => (Kind::Sign, run(2, is_name)),
        ('?', _) => (Kind::Placeholder, run(1, |it| it.is_ascii_digit())),
        ('$' | ':' | '@', next) if is_name(next) => (Kind::Placeholder, run(1, is_name)),
        ('0'..='9', _) => (Kind::Number, run(0, |it| it.is_alphanumeric() || it == '.')),
        (first, _) if is_name(first) => (Kind::Word, run(0, is_name)),
        (first, _) => (Kind::Sign, first.len_utf8()),
    }
}

/// A quote within it is doubled or, with `has_escapes`, has a backslash before it.
fn text_length(sql: &str, has_escapes: bool) -> usize {
    let (bytes, mut at) = (sql.as_bytes(), 1);
    while at < bytes.len() {
        match (bytes[at], bytes.get(at + 1)) {
            (b'\\', Some(next)) if has_escapes && next.is_ascii() => at += 2,
            (quote, Some(next)) if quote == bytes[0] && *next == quote => at += 2,
            (quote, _) if quote == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
    sql.len()
}

fn tokens(mut sql: &str, is_mysql: bool) -> Vec<(Kind, &str)> {
    let mut all = Vec::new();
    while !sql.is_empty() {
        let (kind, length) = token(sql, is_mysql);
        let (text, rest) = sql.split_at(length);
        all.push((kind, text));
        sql = rest;
    }
    all
}

/// Follows a statement, and knows which column a value at its present end would be for.
#[derive(Default)]
struct Columns<'a> {
    last: Option<&'a str>,
    table: Option<&'a str>,
    depth: usize,
    /// The names in the last parentheses before `VALUES`.
    listed: Vec<&'a str>,
    /// Within `VALUES`: the place in the row.
    index: Option<usize>,
}

impl<'a> Columns<'a> {
    fn pass(&mut self, kind: Kind, text: &'a str, is_called: bool) {
        let is_among = |words: &[&str]| kind == Kind::Word && words.iter().any(|word| word.eq_ignore_ascii_case(text));
        let is_table =
            self.last.is_some_and(|last| ["from", "into", "update"].iter().any(|it| it.eq_ignore_ascii_case(last)));
        match (kind, text) {
            (Kind::Sign, "(") => {
                self.depth += 1;
                match &mut self.index {
                    Some(index) if self.depth == 1 => *index = 0,
                    None if self.depth == 1 => self.listed.clear(),
                    _ => {}
                }
            }
            (Kind::Sign, ")") => self.depth = self.depth.saturating_sub(1),
            (Kind::Sign, ",") if self.depth == 1 => self.index = self.index.map(|index| index + 1),
            _ if is_among(&["values"]) && self.depth == 0 => self.index = Some(0),
            _ if is_among(&CLAUSES) => (self.last, self.index) = (None, self.index.filter(|_| self.depth > 0)),
            (Kind::Word | Kind::QuotedName, _) if (is_table || !is_called) && !is_among(&KEYWORDS) => {
                if is_table {
                    self.table = Some(name_of(text));
                }
                self.last = Some(name_of(text));
                self.listed.extend(self.last.filter(|_| self.index.is_none() && self.depth == 1));
            }
            _ => {}
        }
    }

    fn present(&self) -> Option<&'a str> {
        self.index.map_or(self.last, |index| self.listed.get(index).copied())
    }
}

/// The column after a value, as in `? = users.password`.
fn compared_with<'a>(rest: &[(Kind, &'a str)]) -> Option<&'a str> {
    let mut rest = rest.iter().filter(|(kind, _)| *kind != Kind::Gap).peekable();
    rest.next_if(|(_, sign)| *sign == "=")?;
    let name = rest.take_while(|(kind, text)| matches!(kind, Kind::Word | Kind::QuotedName) || *text == ".");
    let mut parts = name.take(3).collect::<Vec<_>>();
    parts.truncate(if parts.get(1).is_some_and(|(_, text)| *text == ".") { 3 } else { 1 });
    parts.last().map(|(_, text)| name_of(text))
}

/// The `id` of a row of `sessions` is a `session_id`.
fn names_for(column: &str, table: Option<&str>) -> Vec<String> {
    let is_vague = ["id", "key", "value", "hash"].iter().any(|it| it.eq_ignore_ascii_case(column));
    let whole = table.filter(|_| is_vague).map(|table| format!("{}_{column}", table.trim_end_matches(['s', 'S'])));
    [column.into()].into_iter().chain(whole).collect()
}

fn name_of(text: &str) -> &str {
    text.trim_matches(['"', '`'])
}

/// Gives the statement on one line with `?` for each literal, and its values.
pub(crate) fn normalise(sql: &str, parameters: &[(String, Parameter)], is_mysql: bool) -> (String, Vec<QueryValue>) {
    let tokens = tokens(sql.trim(), is_mysql);
    let is_name = |kind: Kind| matches!(kind, Kind::Word | Kind::QuotedName);
    let mut all_names: Vec<_> = tokens.iter().filter(|it| is_name(it.0)).map(|it| name_of(it.1).to_owned()).collect();
    all_names.sort_unstable();
    all_names.dedup();
    let (mut text, mut values, mut columns, mut unnumbered) = (String::new(), Vec::new(), Columns::default(), 0..);
    for (at, &(kind, token)) in tokens.iter().enumerate() {
        columns.pass(kind, token, kind == Kind::Word && tokens.get(at + 1) == Some(&(Kind::Sign, "(")));
        let value = match kind {
            Kind::Text => {
                Some((token.trim_start_matches(['e', 'E']).trim_matches(['\'', '"', '$']).replace("''", "'"), true))
            }
            Kind::Number => Some((token.into(), false)),
            Kind::Placeholder => parameter_for(token, parameters, &mut unnumbered).map(|it| match it {
                Parameter::Text(text) => (text.clone(), true),
                Parameter::Other(text) => (text.clone(), false),
            }),
            _ => None,
        };
        if let Some((value, is_text)) = value.filter(|_| values.len() < MAX_VALUES) {
            let own_name = token
                .strip_prefix([':', '@', '$'])
                .filter(|it| kind == Kind::Placeholder && it.starts_with(char::is_alphabetic));
            let column = compared_with(&tokens[at + 1..]).or(columns.present());
            let names = column
                .map(|column| names_for(column, columns.table).into_iter().chain(own_name.map(String::from)).collect());
            let mut names: Vec<_> = names.unwrap_or_else(|| all_names.clone());
            // A table of settings has the name in one column, and its value in the next.
            if column.is_some_and(|it| it.eq_ignore_ascii_case("value")) {
                names.extend(values.last().map(|before: &QueryValue| before.text.clone()));
            }
            values.push(QueryValue { names, text: value, is_text });
        }
        match kind {
            Kind::Gap if text.ends_with(' ') || text.is_empty() => {}
            Kind::Gap => text.push(' '),
            Kind::Text | Kind::Number => text.push('?'),
            _ => text.push_str(token),
        }
    }
    (text.trim_end().into(), values)
}

fn parameter_for<'a>(
    placeholder: &str,
    parameters: &'a [(String, Parameter)],
    unnumbered: &mut impl Iterator<Item = usize>,
) -> Option<&'a Parameter> {
    let bare = &placeholder[1..];
    let named = parameters.iter().find(|(name, _)| !name.is_empty() && [bare, placeholder].contains(&name.as_str()));
    let by_place = || match bare.parse::<usize>() {
        Ok(number) => parameters.get(number.checked_sub(1)?),
        Err(_) => parameters.get(unnumbered.next()?),
    };
    named.or_else(by_place).map(|(_, value)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values_of(sql: &str, given: &[&str]) -> Vec<String> {
        let parameter = |it: &&str| {
            let (name, value) = it.split_once(':').unwrap_or(("", it));
            (name.to_owned(), Parameter::Text(value.into()))
        };
        let (_, values) = normalise(sql, &given.iter().map(parameter).collect::<Vec<_>>(), false);
        values.iter().map(|it| format!("{}={}", it.names.join("|"), it.text)).collect()
    }

    #[test]
    fn literals_comments_and_line_breaks_go() {
        let (sql, _) =
            normalise("SELECT *\n  FROM t2 -- why\n WHERE a = 'it''s' AND b = 4.5 /* x */ AND c = $1::int", &[], false);
        assert_eq!(sql, "SELECT * FROM t2 WHERE a = ? AND b = ? AND c = $1::int");
    }

    #[test]
    fn a_compared_value_has_its_column() {
        let sql = r#"select * from "users" where "users"."email" = $2 and lower(pin) in ($1, 'x')"#;
        assert_eq!(values_of(sql, &["1234", "a@b.c"]), ["email=a@b.c", "pin=1234", "pin=x"]);
    }

    #[test]
    fn an_inserted_value_has_its_column_in_every_row() {
        let sql = "INSERT INTO users (`name`, password) VALUES (?, crypt(?, salt('bf'))), (?, ?) ON CONFLICT DO UPDATE SET age = ?";
        let expected = ["name=a", "password=b", "password=bf", "name=c", "password=d", "age=e"];
        assert_eq!(values_of(sql, &["a", "b", "c", "d", "e"]), expected);
    }

    #[test]
    fn a_named_parameter_has_its_own_name_too() {
        assert_eq!(
            values_of("UPDATE t SET v = @token WHERE id = :id", &["id:7", "token:x"]),
            ["v|token=x", "id|t_id|id=7"]
        );
    }

    #[test]
    fn a_value_without_a_column_has_every_name() {
        assert_eq!(values_of("SELECT set_password(?)", &["x"]), ["SELECT|set_password=x"]);
        assert_eq!(values_of("INSERT INTO tokens VALUES (?)", &["x"]), ["INSERT|INTO|VALUES|tokens=x"]);
    }

    #[test]
    fn a_backslash_escapes_a_quote_only_where_the_database_says_so() {
        assert_eq!(normalise(r#"SET a = 'x\'secret', b = "secret""#, &[], true).0, "SET a = ?, b = ?");
        assert_eq!(normalise(r"ESCAPE '\' AND a = 'secret' OR E'x\'secret'", &[], false).0, "ESCAPE ? AND a = ? OR ?");
    }

    #[test]
    fn a_value_before_its_column_has_that_one() {
        assert_eq!(values_of("WHERE email = ? AND ? = u.password AND 1", &["a", "b"])[..2], ["email=a", "password=b"]);
    }

    #[test]
    fn an_id_has_the_name_of_its_table_too() {
        assert_eq!(values_of("SELECT * FROM sessions WHERE id = ?", &["x"]), ["id|session_id=x"]);
    }

    #[test]
    fn the_value_of_a_setting_has_its_key_for_a_name() {
        let values = values_of("INSERT INTO settings(key, value) VALUES (?, ?)", &["smtp_password", "x"]);
        assert_eq!(values[1], "value|setting_value|smtp_password=x");
    }

    #[test]
    fn a_statement_that_is_cut_anywhere_keeps_no_text() {
        let sql = "UPDATE é SET a = 'sécret', b = $$sécret$$ /* é */ -- é";
        for end in (0..sql.len()).filter(|end| sql.is_char_boundary(*end)) {
            assert!(!normalise(&sql[..end], &[], false).0.contains("séc"), "{end}");
        }
    }
}
