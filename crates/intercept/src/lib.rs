//! Steps into a page's requests: answers them with mocks, adds one site's credentials, and lets responses be edited.

mod credentials;
mod editor;
mod http_auth;
mod interception;
mod mocks;
mod settings;
mod site;

pub use credentials::{Credentials, InvalidHeader, credential_scope};
pub use editor::{ResponseEditor, set_response_editor};
pub use interception::on_event;
pub use mocks::{Mock, MockAnswer, MockFilter, MockRequest, MockResponse, mocks};
pub use settings::{add_mock, remove_mocks, set_credentials, set_http_credentials, update_response_editor};
