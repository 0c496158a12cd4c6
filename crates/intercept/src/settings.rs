//! Changes a page's mocks and credentials, and puts the change in force.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tabscope_cdp::page::GetFrameTree;
use tabscope_page::{Page, Result, witness};

use crate::credentials::{self, Credentials};
use crate::editor::{ResponseEditor, set_response_editor};
use crate::mocks::{self, Mock, MockFilter};
use crate::site::Site;
use crate::{http_auth, interception};

/// A service worker that is stopped may not answer until it runs again.
const WORKER_TIMEOUT: Duration = Duration::from_secs(1);

/// Replaces the mock with the same filter. Of those that match a request, the latest answers.
pub async fn add_mock(page: &Arc<Page>, mock: Mock) -> Result<()> {
    mocks::update(page, |all| {
        all.retain(|other| other.filter.parts() != mock.filter.parts());
        all.push(Arc::new(mock));
    });
    set_mocking(page, true).await
}

/// Gives how many `filter` selected.
pub async fn remove_mocks(page: &Arc<Page>, filter: &MockFilter) -> Result<usize> {
    let removed = mocks::update(page, |all| all.extract_if(.., |mock| filter.selects(&mock.filter)).count());
    if removed > 0 && !mocks::has_any(page) {
        set_mocking(page, false).await?;
    }
    Ok(removed)
}

async fn set_mocking(page: &Page, is_on: bool) -> Result<()> {
    page.frame_sessions().iter().for_each(|session| mocks::bypass_service_workers(session, is_on));
    interception::update(page).await
}

/// Replaces the credentials, and pins them to the page's site or, if it has none, to the next that it opens.
pub async fn set_credentials(page: &Page, headers: Credentials) -> Result<()> {
    if headers.0.is_empty() && !credentials::may_be_sent(page) {
        return Ok(());
    }
    let frame = page.session()?.call(GetFrameTree {}).await?.frame_tree.frame;
    credentials::set(page, headers, Site::of(&frame.url, &frame.domain_and_registry));
    let workers: Vec<_> = credentials::neighbours(page).filter(|other| other.is_worker()).collect();
    let updated = join_all(workers.iter().map(|worker| interception::update(worker)));
    let _ = tokio::time::timeout(WORKER_TIMEOUT, updated).await;
    interception::update(page).await
}

/// For the page's origin or, if it has none, for the next that it opens.
pub async fn set_http_credentials(page: &Page, user_and_password: Option<(String, String)>) -> Result<()> {
    match &user_and_password {
        Some((_, password)) => witness::tell_password(page, password),
        None if !http_auth::is_set(page) => return Ok(()),
        None => {}
    }
    http_auth::set(page, user_and_password);
    interception::update(page).await
}

/// As [`set_response_editor`], for the present sessions too.
pub async fn update_response_editor(page: &Page, editor: Option<ResponseEditor>) -> Result<()> {
    set_response_editor(page, editor);
    interception::update(page).await
}
