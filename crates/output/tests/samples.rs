//! Each `samples/NAME.txt` is a server's output, and `NAME.entries` outlines its entries.
//! `TABSCOPE_RECORD=1` writes the outlines.

use std::fs;
use std::path::{Path, PathBuf};

use tabscope_output::{Entry, Reader};

#[cfg(test)]
fn samples() -> Vec<(PathBuf, Vec<u8>)> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "txt"));
    let mut samples: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    samples.sort();
    assert!(!samples.is_empty());
    samples
}

fn read<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<Entry> {
    let mut reader = Reader::default();
    let mut entries: Vec<_> = chunks.into_iter().flat_map(|chunk| reader.read(chunk, 0.0)).collect();
    entries.extend(reader.flush());
    entries
}

fn split<'a>(mut bytes: &'a [u8], random: &mut fastrand::Rng) -> Vec<&'a [u8]> {
    let longest = random.usize(1..40);
    std::iter::from_fn(|| bytes.split_off(..random.usize(1..=longest).min(bytes.len().max(1)))).collect()
}

fn outline(entry: &Entry) -> String {
    let mut text = format!("{:?} ({}) {}\n", entry.level, entry.text.lines().count(), entry.summary);
    if let Some(frame) = entry.frames.iter().find(|frame| !frame.is_library) {
        let column = frame.column.map(|column| format!(":{column}")).unwrap_or_default();
        text += &format!("    at {}:{}{column} in {:?}\n", frame.file, frame.line, frame.function);
    }
    if !entry.frames.is_empty() {
        let owners: String = entry.frames.iter().map(|frame| if frame.is_library { '.' } else { 'A' }).collect();
        text += &format!("    frames {owners}\n");
    }
    text.extend(entry.request.iter().map(|it| format!("    request {} {} {:?}\n", it.method, it.path, it.status)));
    text.extend(entry.lifecycle.iter().map(|lifecycle| format!("    {lifecycle:?}\n")));
    text
}

#[test]
fn each_sample_gives_its_entries() {
    for (path, bytes) in samples() {
        let found: String = read([&bytes[..]]).iter().map(outline).collect();
        let path = path.with_extension("entries");
        if std::env::var_os("TABSCOPE_RECORD").is_some() {
            fs::write(&path, &found).unwrap();
        }
        assert_eq!(found, fs::read_to_string(&path).unwrap().replace('\r', ""), "{}", path.display());
    }
}

#[test]
fn any_split_into_chunks_gives_the_same_entries() {
    let mut random = fastrand::Rng::with_seed(1);
    for (path, bytes) in samples() {
        assert_eq!(read(split(&bytes, &mut random)), read([&bytes[..]]), "{}", path.display());
    }
}

#[test]
fn a_runner_s_label_changes_no_level_and_no_frame() {
    let facts = |bytes: &[u8]| -> Vec<_> {
        read([bytes]).into_iter().map(|entry| (entry.level, entry.frames, entry.request, entry.lifecycle)).collect()
    };
    let labels = ["[0] ", "web:dev: ", "api-1  | ", "10:02:03 web.1  | ", "apps/web dev: "];
    let samples = samples();
    for ((path, bytes), label) in samples.iter().flat_map(|sample| labels.map(|label| (sample, label))) {
        let labelled: String = String::from_utf8_lossy(bytes).lines().map(|line| format!("{label}{line}\n")).collect();
        assert_eq!(facts(labelled.as_bytes()), facts(bytes), "{} behind {label:?}", path.display());
    }
}

#[test]
fn shuffled_lines_and_random_bytes_are_read_alike_in_any_chunks() {
    let all: Vec<u8> = samples().into_iter().flat_map(|(_, bytes)| bytes).collect();
    let lines: Vec<_> = all.split_inclusive(|byte| *byte == b'\n').collect();
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = Vec::new();
        for _ in 0..12 {
            bytes.extend(lines[random.usize(..lines.len())..].iter().take(random.usize(1..5)).copied().flatten());
            bytes.extend((0..random.usize(..30usize).saturating_sub(20)).map(|_| random.u8(..)));
        }
        assert_eq!(read(split(&bytes, &mut random)), read([&bytes[..]]), "seed {seed}");
    }
}
