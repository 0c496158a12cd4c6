//! Console messages, uncaught errors, the browser's own log and DevTools issues, as one list.

use std::sync::Arc;

use crate::store::{Entry, Kept, Store};
use crate::{CallFrame, Reveal, Role, SessionId, Untrusted, clip};

const MAX_TEXT_BYTES: usize = 10_000;
const MAX_ARGUMENTS: usize = 30;
const MAX_AFFECTED: usize = 20;
const MAX_NAME_BYTES: usize = 60;

#[derive(Clone, Default)]
pub struct Message {
    pub id: u32,
    /// `log`, `error`, `warn`, `issue` and so on.
    pub kind: String,
    /// What comes before the arguments, or the whole text if there are none.
    prefix: String,
    pub arguments: Vec<Argument>,
    /// Where it was logged or thrown.
    pub stack: Vec<CallFrame>,
    /// Seconds since 1970, when it first came.
    pub wall_time: f64,
    /// How many times it came in a row.
    pub count: u32,
    /// The protocol's id of the request that it is about.
    pub request_id: Option<String>,
    pub issue: Option<Issue>,
    pub is_logpoint: bool,
    /// The length of [`Self::text`], unless the page can tell more of its objects. Paging reads this of every message.
    pub final_length: Option<usize>,
    pub session: SessionId,
}

#[derive(Clone, Default, PartialEq)]
pub struct Argument {
    text: String,
    pub is_string: bool,
    /// For an error, where it was made.
    pub stack: Vec<CallFrame>,
    /// Set when the page can tell more than the text does.
    pub object_id: Option<String>,
    /// For an error, the text and stack of its cause, of that one's cause, and so on. Known only once it is expanded.
    pub causes: Vec<(Untrusted, Vec<CallFrame>)>,
    /// For a DOM node. Known only once it is expanded.
    pub uid: Option<String>,
}

/// A DevTools issue, in plain words.
#[derive(Clone)]
pub struct Issue {
    pub advice: &'static str,
    pub affected: Vec<Affected>,
}

#[derive(Clone)]
pub struct Affected {
    pub backend_node_id: Option<i64>,
    /// The protocol's id of a request.
    pub request_id: Option<String>,
    /// The rest of what the browser said, as JSON.
    pub data: Untrusted,
}

impl Argument {
    pub fn set_text(&mut self, text: &str) {
        self.text = clip(text, MAX_TEXT_BYTES);
    }

    /// As the value of the word that `before` ends with, as in `console.log('token', token)`.
    fn after(&self, before: &str) -> Untrusted {
        let is_separator = |it: char| it.is_whitespace() || matches!(it, ':' | '=' | '>' | '-');
        let before = before.trim_end_matches(is_separator);
        let name = before.rsplit(char::is_whitespace).next().filter(|name| name.len() <= MAX_NAME_BYTES);
        let is_word = self.is_string && !self.text.contains(char::is_whitespace);
        match name {
            Some(name) if is_word => Untrusted::with_role(&self.text, Role::Field(name.into())),
            _ => (&self.text).into(),
        }
    }
}

impl Message {
    pub fn new(kind: &str, prefix: &str, arguments: impl IntoIterator<Item = Argument>) -> Self {
        let arguments = arguments.into_iter().take(MAX_ARGUMENTS).collect();
        Self { kind: kind.into(), prefix: clip(prefix, MAX_TEXT_BYTES), arguments, count: 1, ..Self::default() }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.kind.as_str(), "error" | "assert")
    }

    pub fn is_uncaught(&self) -> bool {
        self.is_error() && self.prefix.starts_with("Uncaught")
    }

    /// The line that a console shows, with `%s` and its kin filled in.
    pub fn text(&self) -> Untrusted {
        let mut rest = self.arguments.iter();
        let mut parts = Vec::from_iter((!self.prefix.is_empty()).then(|| Untrusted::from(&self.prefix)));
        let mut before = "";
        if self.prefix.is_empty() && self.arguments.len() > 1 && self.arguments[0].is_string {
            let mut pieces = rest.next().map_or("", |format| &format.text).split('%');
            before = pieces.next().unwrap_or_default();
            let (mut line, mut words) = (Vec::new(), before.to_owned());
            for piece in pieces {
                match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
                    Some(_) if piece.starts_with('c') => words += &piece[1..],
                    Some(argument) => {
                        let value = argument.after(&words);
                        line.extend([std::mem::replace(&mut words, piece[1..].to_owned()).into(), value]);
                    }
                    None => words.extend(["%", piece]),
                }
                before = piece.get(1..).unwrap_or_default();
            }
            parts.push(line.into_iter().chain([words.into()]).collect());
        }
        parts.extend(rest.map(|argument| argument.after(std::mem::replace(&mut before, &argument.text))));
        Untrusted::join(parts, " ")
    }

    /// One for each argument.
    pub fn argument_texts(&self) -> impl Iterator<Item = Untrusted> {
        let mut before = "";
        self.arguments.iter().map(move |argument| argument.after(std::mem::replace(&mut before, &argument.text)))
    }

    /// The stack that best names the cause: an error's own, else where the message came from.
    pub fn cause_stack(&self) -> &[CallFrame] {
        let thrown_here = |own: &&Vec<CallFrame>| self.stack.first().is_some_and(|top| own[0].is_near(top));
        let own = self.arguments.iter().map(|argument| &argument.stack).find(|stack| !stack.is_empty());
        // The protocol's stack also has the async parents.
        own.filter(|own| !thrown_here(own)).unwrap_or(&self.stack)
    }

    /// What was thrown is no argument.
    pub fn arguments_logged(&self) -> usize {
        if self.prefix.is_empty() { self.arguments.len() } else { 0 }
    }

    /// Whether the page could tell more of its arguments.
    pub fn has_objects(&self) -> bool {
        self.arguments.iter().any(|argument| argument.object_id.is_some())
    }

    fn repeats(&self, other: &Self) -> bool {
        // Objects that look alike in a preview may differ inside.
        let same = |(a, b): (&Argument, &Argument)| a.text == b.text && (a.object_id.is_none() || !a.stack.is_empty());
        (&self.kind, &self.prefix, self.arguments.len()) == (&other.kind, &other.prefix, other.arguments.len())
            && self.stack.first() == other.stack.first()
            && self.arguments.iter().zip(&other.arguments).all(same)
    }
}

impl Entry for Message {
    fn is_problem(&self) -> bool {
        self.is_error() || self.issue.is_some()
    }
}

#[derive(Default)]
pub struct ConsoleLog(Store<Message>);

impl ConsoleLog {
    pub fn get(&self, id: u32) -> Option<Arc<Message>> {
        self.0.get(id).cloned()
    }

    pub fn kept(&self, with_earlier_documents: bool) -> Kept<Message> {
        self.0.kept(with_earlier_documents)
    }

    /// Whether the message is of the page's present document, so that its node ids still mean something.
    pub fn is_current(&self, id: u32) -> bool {
        self.0.is_current(id)
    }

    /// Gives its msgid, which is that of an earlier message if it only repeats that.
    pub(crate) fn add(&mut self, message: Message) -> u32 {
        let earlier = match &message.issue {
            Some(_) => self.0.current().find(|other| other.issue.is_some() && other.prefix == message.prefix),
            None => self.0.current().next_back().filter(|last| last.repeats(&message)),
        };
        if let Some(earlier) = earlier.map(|earlier| earlier.id).and_then(|id| self.0.get_mut(id)) {
            earlier.count = earlier.count.saturating_add(1);
            if let (Some(all), Some(new)) = (&mut earlier.issue, message.issue) {
                all.affected.extend(new.affected);
                all.affected.truncate(MAX_AFFECTED);
            }
            return earlier.id;
        }
        let stacks = message.arguments.iter().flat_map(|argument| &argument.stack).chain(&message.stack);
        let bytes = message.prefix.len()
            + message.arguments.iter().map(|argument| argument.text.len() + 150).sum::<usize>()
            + stacks.map(CallFrame::size).sum::<usize>();
        let may_grow = message.arguments.iter().any(|it| it.object_id.is_some() && it.stack.is_empty());
        let final_length = (!may_grow).then(|| message.text().len());
        self.0.add(bytes, |id| Message { id, final_length, ..message })
    }

    pub(crate) fn begin_document(&mut self, kept: u64) {
        self.0.begin_document(kept, |_| false);
    }
}
