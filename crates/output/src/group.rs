//! Decides which lines are one message.

use std::collections::VecDeque;

use crate::entry::{Level, Lifecycle, RequestLine};
use crate::traceback::{self, Fit, Language, Place, is_indented};
use crate::{access, level, lifecycle};

/// The most lines between two parts of a traceback, such as those of an exception's message.
const DOUBTFUL_LINES: usize = 40;
/// A long message keeps this much of its start and of its end, since languages differ in where the cause stands.
const KEPT_BYTES: usize = 64 * 1024;

pub struct Line {
    number: u64,
    pub time: f64,
    pub text: String,
    /// Where the text after a runner's label starts.
    start: usize,
    pub level: Option<Level>,
    pub request: Option<RequestLine>,
    pub lifecycle: Option<Lifecycle>,
}

impl Line {
    pub fn new(number: u64, time: f64, mut text: String, start: usize) -> Self {
        text.truncate(text.trim_end().len());
        let start = start.min(text.len());
        let body = &text[start..];
        let is_json = body.starts_with("{\"");
        let level = level::stated(body);
        let request = (!is_json && !traceback::names_exception(body)).then(|| access::read(body)).flatten();
        let lifecycle = lifecycle::read(body);
        Self { number, time, text, start, level, request, lifecycle }
    }

    pub fn body(&self) -> &str {
        &self.text[self.start..]
    }

    /// Whether it bears a mark of a message's first line.
    fn is_new_message(&self) -> bool {
        let body = self.body();
        let is_marked = self.level.is_some() || level::starts_with_time(body) || body.starts_with("{\"");
        self.lifecycle.is_some() || !is_indented(body) && (is_marked || self.request.is_some())
    }
}

/// The lines of one message.
pub struct Message {
    pub head: Vec<Line>,
    pub tail: VecDeque<Line>,
    pub language: Option<Language>,
    head_bytes: usize,
    tail_bytes: usize,
}

impl Message {
    fn push(&mut self, line: Line) {
        let size = |line: &Line| line.text.len() + 16;
        if self.head_bytes < KEPT_BYTES {
            self.head_bytes += size(&line);
            return self.head.push(line);
        }
        self.tail_bytes += size(&line);
        self.tail.push_back(line);
        while self.tail_bytes > KEPT_BYTES
            && let Some(dropped) = self.tail.pop_front()
        {
            self.tail_bytes -= size(&dropped);
        }
    }

    fn last(&self) -> &str {
        self.tail.back().or(self.head.last()).map_or("", Line::body)
    }
}

/// A message that may go on.
pub struct Group {
    message: Message,
    /// Lines that belong to it only if more of its traceback follows.
    doubtful: Vec<Line>,
    /// Its first line is an error or a warning.
    is_alarming: bool,
    /// Its first line names an exception.
    names_exception: bool,
}

impl Group {
    /// A blank line starts none, and neither does a spinner.
    pub fn start(line: Line) -> Option<Self> {
        let body = line.body();
        if body.chars().all(|it| it.is_whitespace() || ('\u{2800}'..='\u{28ff}').contains(&it)) {
            return None;
        }
        let names_exception = traceback::names_exception(body) || traceback::is_report(body);
        let is_alarming = names_exception || line.level > Some(Level::Log);
        let language = Language::starting_with(body).or_else(|| Language::of_frame(body));
        let mut message = Message { head: Vec::new(), tail: VecDeque::new(), language, head_bytes: 0, tail_bytes: 0 };
        message.push(line);
        Some(Self { message, doubtful: Vec::new(), is_alarming, names_exception })
    }

    pub fn number(&self) -> u64 {
        self.message.head.first().map_or(0, |line| line.number)
    }

    pub fn is_labelled(&self) -> bool {
        self.message.head.first().is_some_and(|line| line.start > 0)
    }

    pub fn is_complete(&self) -> bool {
        self.message.head.first().is_some_and(|line| {
            line.lifecycle.is_some() || line.request.is_some() && !self.is_alarming || line.body().starts_with("{\"")
        })
    }

    /// Takes the line, or gives it back.
    pub fn offer(&mut self, line: Line) -> Option<Line> {
        let body = line.body();
        let place = Place {
            last: self.message.last(),
            is_adjacent: self.doubtful.is_empty(),
            follows_blanks: self.doubtful.iter().all(|line| line.body().is_empty()),
            is_new_message: line.is_new_message(),
        };
        let (fit, language) = match self.message.language {
            _ if body.is_empty() => (Fit::Perhaps, self.message.language),
            Some(language) => (language.fit(body, &place), Some(language)),
            None => self.fit_before_traceback(body, &place),
        };
        match fit {
            Fit::Yes => {
                self.message.language = language;
                self.doubtful.drain(..).chain([line]).for_each(|line| self.message.push(line));
            }
            Fit::Perhaps if self.doubtful.len() < DOUBTFUL_LINES => self.doubtful.push(line),
            _ => return Some(line),
        }
        None
    }

    fn fit_before_traceback(&self, line: &str, place: &Place) -> (Fit, Option<Language>) {
        let first = self.message.head.first().map_or("", Line::body);
        let has_exception =
            self.names_exception || self.doubtful.iter().any(|it| traceback::names_exception(it.body()));
        if traceback::is_excerpt_start(first) && self.doubtful.len() <= 1 {
            return match traceback::is_underline(line) {
                true => (Fit::Yes, Some(Language::Node)),
                false => (Fit::perhaps_if(place.is_adjacent), None),
            };
        }
        if traceback::is_heading(first) && place.is_adjacent && !traceback::is_heading(line) {
            return (
                Fit::yes_if(!place.is_new_message || traceback::starts_with_exception(line)),
                Some(Language::Node),
            );
        }
        if let Some(language) = Language::starting_with(line) {
            // A logger's line goes with the Python traceback after it.
            let is_logged =
                language == Language::Python && self.is_alarming && !traceback::starts_with_exception(first);
            return (Fit::yes_if(is_logged && place.is_adjacent), Some(language));
        }
        if let Some(language) = Language::of_frame(line) {
            return (Fit::yes_if(place.is_adjacent || has_exception), Some(language));
        }
        let is_in_brackets = first.ends_with(['{', '[']) && (self.message.head.len() == 1 || is_indented(place.last));
        let fit = if place.is_adjacent && is_in_brackets && line.starts_with([' ', '\t', '}', ']']) {
            Fit::Yes
        } else if !self.is_alarming {
            Fit::No
        } else if traceback::names_exception(line) && !is_indented(line) {
            let is_logged = !has_exception || level::starts_with_time(first) && self.message.head.len() == 1;
            let is_first = is_logged && place.follows_blanks && traceback::starts_with_exception(line);
            Fit::perhaps_if(is_first || line.starts_with("Caused by: "))
        } else if place.is_new_message {
            Fit::No
        } else if place.is_adjacent && (is_indented(line) || traceback::is_detail(line)) {
            Fit::Yes
        } else {
            Fit::perhaps_if(has_exception)
        };
        (fit, None)
    }

    /// Also gives the doubtful lines, which are not the message's.
    pub fn finish(self) -> (Message, Vec<Line>) {
        (self.message, self.doubtful)
    }
}
