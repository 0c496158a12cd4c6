//! The network log has a script as the page got it from us, and a caller wants what the server sent.

use tabscope_model::Request;
use tabscope_page::Page;
use tabscope_page::logs::{self, Body, NoBody};

pub async fn response_as_served(page: &Page, request: &Request) -> Result<Body, NoBody> {
    let body = logs::response_body(page, request).await?;
    Ok(if request.is_fetch() { body } else { body.restored(tabscope_source::as_served) })
}
