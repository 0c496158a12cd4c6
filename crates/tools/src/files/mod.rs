//! The only way from a caller's path to a file.

mod access;
mod destination;
mod kind;
mod ledger;
mod made;
mod path;
mod place;
mod scratch;

pub use access::{Files, ROOT, UNRESTRICTED};
pub use destination::{Destination, OVERWRITE, OwnFiles, Saved};
pub use kind::FileKind;
pub use made::MadeFile;
pub use path::{FilePath, PATH_FORMAT};
pub use scratch::Scratch;
