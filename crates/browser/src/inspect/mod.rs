//! Looking into, and changing, how a page works: its styles, logpoints, mocked requests and storage.

mod cascade;
mod layout;
mod logpoints;
mod mocks;
mod regions;
mod sight;
mod storage;
mod styles;

pub use cascade::{Declaration, Status};
pub use layout::{FaultKind, LayoutFault, LayoutFaults, Resizer};
pub use logpoints::{Binding, Logpoint};
pub(crate) use mocks::bypass_service_workers;
pub use mocks::{Mock, MockAnswer, MockFilter, MockRequest, MockResponse, Mocks};
pub use regions::{Contents, Restless};
pub use sight::{Hindrance, HindranceKind};
pub use storage::{Cookie, Storage, StoredEntry, WebStorage};
pub use styles::{Rule, Styles};
