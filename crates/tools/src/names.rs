//! The tools that errors and shared sections point to. Each is declared in its family.

pub const CLOSE_PAGE: &str = "close_page";
pub const HANDLE_DIALOG: &str = "handle_dialog";
pub const LIST_PAGES: &str = "list_pages";
pub const NAVIGATE_PAGE: &str = "navigate_page";
pub const NEW_PAGE: &str = "new_page";
pub const SELECT_PAGE: &str = "select_page";
pub const TAKE_SNAPSHOT: &str = "take_snapshot";
pub const TAKE_SCREENSHOT: &str = "take_screenshot";
pub const HIGHLIGHT: &str = "highlight";
/// The snapshot of guide mode.
pub const GUIDE_SNAPSHOT: &str = "snapshot";
