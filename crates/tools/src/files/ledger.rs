//! A list on disk of the files that tabscope has written, by which a later process knows them from anyone else's.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::FileKind;

/// Beyond this, the older half is forgotten.
const MAX_BYTES: u64 = 2 << 20;

fn place() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("tabscope").join("written-files.jsonl"))
}

/// A file that has been changed or moved since has another line.
fn line_of(path: &Path, kind: FileKind, metadata: &Metadata) -> Option<String> {
    let changed = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().to_string();
    Some(serde_json::json!([path.to_string_lossy(), kind.name(), metadata.len(), changed]).to_string())
}

pub fn has(path: &Path, kind: FileKind, metadata: &Metadata) -> bool {
    let all = place().and_then(|place| std::fs::read(place).ok()).unwrap_or_default();
    line_of(path, kind, metadata).is_some_and(|line| all.split(|it| *it == b'\n').any(|it| it == line.as_bytes()))
}

/// A failure costs only a later refusal, so it does not fail the write.
pub fn add(path: &Path, kind: FileKind, metadata: &Metadata) {
    let added = place().zip(line_of(path, kind, metadata)).map(|(place, line)| append(&place, &line));
    if let Some(Err(error)) = added {
        tracing::debug!(%error, "cannot note a written file");
    }
}

fn append(place: &Path, line: &str) -> io::Result<()> {
    place.parent().map(std::fs::create_dir_all).transpose()?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // One write at the end is whole, however many processes make one.
    let mut file = options.create(true).append(true).open(place)?;
    file.write_all(format!("{line}\n").as_bytes())?;
    if file.metadata()?.len() > MAX_BYTES { halve(File::options().read(true).write(true).open(place)?) } else { Ok(()) }
}

fn halve(mut file: File) -> io::Result<()> {
    let mut all = Vec::new();
    file.try_lock()?;
    file.read_to_end(&mut all)?;
    let newer =
        all[all.len().saturating_sub(MAX_BYTES as usize / 2)..].splitn(2, |it| *it == b'\n').last().unwrap_or_default();
    file.rewind()?;
    file.write_all(newer)?;
    file.set_len(newer.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_list_keeps_its_newest_lines_whole() -> io::Result<()> {
        let place = tempfile::tempdir()?;
        let (place, line) = (place.path().join("list"), |number: usize| format!("{number:01000}"));
        (0..3000).try_for_each(|number| append(&place, &line(number)))?;
        let kept = std::fs::read_to_string(&place)?;
        assert!(kept.len() as u64 <= MAX_BYTES && kept.lines().all(|it| it.len() == 1000));
        assert!(kept.contains(&line(2000)) && kept.contains(&line(2999)) && !kept.contains(&line(0)));
        Ok(())
    }
}
