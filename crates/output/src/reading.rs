//! Makes the entry for a message.

use crate::entry::{Entry, Frame, Level, Lifecycle};
use crate::group::{Line, Message};
use crate::json;
use crate::traceback::{self, Language, Traceback};

const SUMMARY_BYTES: usize = 1000;
const TEXT_BYTES: usize = 32 * 1024;
const FRAMES: usize = 100;

pub fn read(message: Message) -> Option<Entry> {
    let first = message.head.first()?;
    let lines: Vec<_> = message.head.iter().chain(&message.tail).map(Line::body).collect();
    let mut entry = Entry {
        time: first.time,
        level: level(first),
        summary: first.text.clone(),
        text: text(&message),
        frames: Vec::new(),
        request: first.request.clone().filter(|_| message.language.is_none()),
        lifecycle: first.lifecycle,
    };
    if let Some(record) = json::read(first.body()) {
        entry.level = record.level.unwrap_or(Level::Log);
        entry.summary = record.message.unwrap_or(entry.summary);
        entry.request = record.request;
        if let Some(traceback) = record.stack.as_deref().and_then(read_stack) {
            entry.level = record.level.unwrap_or(Level::Error);
            entry.request = None;
            add(&mut entry, traceback);
        }
    } else if let Some(language) = message.language {
        entry.level = traceback::level(&lines);
        add(&mut entry, language.read(&lines));
    }
    if entry.level > Level::Log && entry.frames.iter().all(|frame| frame.is_library) {
        entry.frames.splice(..0, traceback::position_in(&lines));
        entry.frames.truncate(FRAMES);
    }
    if entry.request.is_some() {
        entry.level = Level::Log;
    }
    entry.summary = one_line(&entry.summary);
    Some(entry)
}

fn level(line: &Line) -> Level {
    match line.lifecycle {
        Some(Lifecycle::Crashed) => Level::Error,
        Some(Lifecycle::Restarting) => Level::Log,
        None if traceback::states_exception(line.body()) => line.level.unwrap_or(Level::Error),
        None => line.level.unwrap_or(Level::Log),
    }
}

fn read_stack(stack: &str) -> Option<Traceback> {
    let lines: Vec<_> = stack.lines().collect();
    Some(lines.iter().find_map(|line| Language::of_frame(line))?.read(&lines))
}

fn add(entry: &mut Entry, traceback: Traceback) {
    if let Some(summary) = traceback.summary {
        entry.summary = summary;
    }
    entry.frames = bounded(traceback.frames);
}

/// Keeps the innermost frames, but never loses the first one of the app.
fn bounded(mut frames: Vec<Frame>) -> Vec<Frame> {
    if let Some(own) = frames.iter().position(|frame| !frame.is_library).filter(|own| *own >= FRAMES) {
        frames.swap(FRAMES - 1, own);
    }
    frames.truncate(FRAMES);
    frames
}

fn one_line(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    let kept = &line[..line.floor_char_boundary(SUMMARY_BYTES)];
    let mut summary: String = kept.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
    summary.extend((kept.len() < line.len()).then_some('…'));
    summary
}

fn text(message: &Message) -> String {
    let text = message.head.iter().chain(&message.tail).map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
    if text.len() <= TEXT_BYTES {
        return text;
    }
    // The cuts are at the ends of lines where there are any, since half a secret is no longer known as one.
    let start = &text[..text.floor_char_boundary(TEXT_BYTES / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - TEXT_BYTES / 2)..];
    let start = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    let end = end.split_once('\n').map_or(end, |(_, lines)| lines);
    format!("{start}\n…\n{end}")
}
