//! The only way out for a page's data: masking, escaping, clipping and paging. Knows nothing of tools or Chrome.
//!
//! Every string that passes through is masked, whoever wrote it. [`Untrusted`] keeps a page's text from being cut,
//! quoted, searched or printed before that.

mod data;
mod mask;
mod masker;
mod paging;
mod reply;
mod search;
mod text;

pub use data::Data;
pub use mask::{
    MASK, SECRET_OPENING, Secrets, Suspicion, holds_mask, is_credential, is_credential_name, is_secret_name,
    may_be_credential_header,
};
pub use masker::{Masker, quoted};
pub use paging::{Pagination, Paging};
pub use reply::{Part, Reply, Section, Written};
pub use search::Search;
pub use tabscope_model::{Style, Untrusted, clip, phrase};
pub use text::{DataFormat, Text};

/// For a file that the manual names as unmasked. It takes a file, so that the text can go nowhere else.
pub fn save_unmasked(text: &Untrusted, file: &mut std::fs::File) -> std::io::Result<()> {
    std::io::Write::write_all(file, tabscope_model::Reveal::reveal(text).as_bytes())
}
