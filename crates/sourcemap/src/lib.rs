//! Reads source maps, for live pages and for traces alike. Lines and columns count from 0.

mod names;
mod paths;

pub use names::{function_name, is_word, name_at};
pub use paths::{is_library, package_of, project_path, without_install_folder};
use sourcemap::DecodedMap;
pub use sourcemap::{SourceMap, Token};

/// A map in sections is flattened into one.
pub fn decode(json: &[u8]) -> Option<SourceMap> {
    const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
    match sourcemap::decode_slice(json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json)).ok()? {
        DecodedMap::Regular(map) => Some(map),
        DecodedMap::Index(index) => index.flatten().ok(),
        DecodedMap::Hermes(_) => None,
    }
}

/// The mapping that covers a generated position. One from an earlier line says nothing about it.
pub fn token_covering(map: &SourceMap, line: u32, column: u32) -> Option<Token<'_>> {
    map.lookup_token(line, column).filter(|token| token.get_dst_line() == line && token.has_source())
}

/// The mapping that begins at a generated position, as that of an identifier does.
pub fn token_starting_at(map: &SourceMap, line: u32, column: u32) -> Option<Token<'_>> {
    token_covering(map, line, column).filter(|token| token.get_dst_col() == column)
}
