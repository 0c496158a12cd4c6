//! One source map, and the files that it leads to.

mod decode;
mod names;
mod shifting;

use std::ops::Range;

use decode::Mapping;
pub use shifting::with_shifted_map;
use tabscope_model::Untrusted;
use url::Url;

use crate::{Language, Location, Owner, Position, Text, is_asset, project_path};

pub struct SourceMap {
    files: Vec<SourceFile>,
    names: Vec<String>,
    /// In the order of the generated code.
    mappings: Vec<Mapping>,
}

pub struct SourceFile {
    /// Its index in [`SourceMap::files`].
    pub id: usize,
    /// In the project.
    pub path: String,
    /// As the map gives it, resolved.
    pub address: String,
    pub owner: Owner,
    /// `None` if the map does not hold it.
    pub text: Option<Text>,
}

impl SourceMap {
    /// `base` is what relative sources are relative to. `within_project` may shorten a path on disk.
    pub fn parse(json: &[u8], base: Option<&Url>, within_project: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let decoded = decode::decode(json)?;
        let file = |(id, source): (usize, decode::Source)| {
            let path = project_path(&source.name, base, &within_project);
            let address = Url::options().base_url(base).parse(&source.name).map_or(source.name.clone(), String::from);
            let places = [path.as_str(), &source.name, base.map_or("", Url::path)];
            let owner = Owner::of_source(&places, source.is_ignored);
            let text = source.content.map(|content| Text::new(content, Language::of(&path)));
            SourceFile { id, path, address, owner, text }
        };
        let files = decoded.sources.into_iter().enumerate().map(file).collect();
        Some(Self { files, names: decoded.names, mappings: decoded.mappings })
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// `None` for a stretch that a build tool has added.
    fn file_of(&self, mapping: &Mapping) -> Option<&SourceFile> {
        self.files.get(mapping.file as usize)
    }

    pub(crate) fn mappings_into(&self, file: &SourceFile) -> impl Iterator<Item = &Mapping> {
        self.mappings.iter().filter(|mapping| mapping.file as usize == file.id)
    }

    /// Those that begin within a generated range, and lead to a file of the app's.
    pub(crate) fn own_mappings_in(&self, range: Range<Position>) -> impl Iterator<Item = (&SourceFile, &Mapping)> {
        let rest = &self.mappings[self.mappings.partition_point(|it| it.generated < range.start)..];
        let within = rest.iter().take_while(move |it| it.generated < range.end);
        within.filter_map(|it| Some((self.file_of(it).filter(|file| !file.owner.is_library())?, it)))
    }

    /// Each run of mappings that are all the app's or all not: whether they are, and where its first and last begin.
    /// A line without mappings ends a run. Style sheets and pictures that a bundler has made into code are not the app's.
    pub(crate) fn stretches_by_owner(&self) -> Vec<(bool, Position, Position)> {
        let are_own: Vec<_> = self.files.iter().map(|file| !file.owner.is_library() && !is_asset(&file.path)).collect();
        let mut stretches: Vec<(bool, Position, Position)> = Vec::new();
        for mapping in &self.mappings {
            let Some(&is_own) = are_own.get(mapping.file as usize) else { continue };
            match stretches.last_mut() {
                Some((was_own, _, last))
                    if *was_own == is_own && (!is_own || mapping.generated.line <= last.line.saturating_add(1)) =>
                {
                    *last = mapping.generated
                }
                _ => stretches.push((is_own, mapping.generated, mapping.generated)),
            }
        }
        stretches
    }

    /// The first that begins at a generated position or after it.
    fn mapping_from(&self, generated: Position) -> Option<&Mapping> {
        self.mappings.get(self.mappings.partition_point(|it| it.generated < generated))
    }

    /// A mapping from an earlier line says nothing about a position.
    fn mapping_at(&self, generated: Position) -> Option<&Mapping> {
        let before = &self.mappings[..self.mappings.partition_point(|it| it.generated <= generated)];
        before.last().filter(|mapping| mapping.generated.line == generated.line)
    }

    /// The file and the position in it that a generated position came from.
    pub fn original(&self, generated: Position) -> Option<(&SourceFile, Position)> {
        let mapping = self.mapping_at(generated)?;
        Some((self.file_of(mapping)?, mapping.original))
    }

    /// Where the first code came from that has a file.
    pub fn first_original(&self) -> Option<(&SourceFile, Position)> {
        self.mappings.iter().find_map(|mapping| Some((self.file_of(mapping)?, mapping.original)))
    }

    /// How many UTF-16 units of the generated text each file became, by its id. `measure` is given the offsets of each
    /// stretch, and says how much of it counts.
    pub fn sizes(&self, line_lengths: &[u32], measure: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let next_start = |next: &mut f64, &length: &u32| Some(std::mem::replace(next, *next + f64::from(length) + 1.0));
        let starts: Vec<_> = line_lengths.iter().scan(0.0, next_start).collect();
        let mut sizes = vec![0.0; self.files.len()];
        for (index, mapping) in self.mappings.iter().enumerate() {
            let Position { line, column } = mapping.generated;
            let Some((size, &length)) = sizes.get_mut(mapping.file as usize).zip(line_lengths.get(line as usize))
            else {
                continue;
            };
            let next = self.mappings.get(index + 1).filter(|next| next.generated.line == line);
            let offset = |column: u32| starts[line as usize] + f64::from(column.min(length));
            *size += measure(offset(column), offset(next.map_or(length, |next| next.generated.column)));
        }
        sizes
    }
}

impl SourceFile {
    pub fn location(&self, position: Position) -> Location {
        Location {
            path: Untrusted::from(&self.path),
            position: Some(position),
            source_line: self.text.as_ref().and_then(|text| text.excerpt_at(position)),
            is_library: self.owner.is_library(),
            is_mapped: true,
            ..Location::default()
        }
    }

    /// Where a function, a class or a variable is declared.
    pub fn declaration_of(&self, name: &str) -> Option<Location> {
        let text = self.text.as_ref().filter(|text| text.as_str().contains(name))?;
        Some(self.location(text.position_at(text.syntax()?.declaration_of(text.as_str(), name)?)))
    }

    /// The location of the offset that `find` gives for its text.
    pub fn search(&self, find: impl FnOnce(&str) -> Option<usize>) -> Option<Location> {
        let text = self.text.as_ref()?;
        Some(self.location(text.position_at(find(text.as_str())?)))
    }
}

/// The address in a script's last comment that names a map. One with a quote after it is in a string.
pub fn map_reference(script: &str) -> Option<&str> {
    const MARK: &str = "//# sourceMappingURL=";
    let addresses = script.rmatch_indices(MARK).filter_map(|(at, _)| script[at + MARK.len()..].lines().next());
    addresses.map(str::trim).find(|address| !address.contains(['"', '\'', '`', ' ']))
}
