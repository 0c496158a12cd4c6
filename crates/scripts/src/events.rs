//! Hands a page's events to the parts that follow them.

use std::sync::Arc;

use tabscope_page::{Page, PageEvent};

use crate::{debuggers, dev_server};

pub fn on_event(page: &Arc<Page>, event: PageEvent) {
    debuggers::on_event(page, event);
    match event {
        PageEvent::Protocol(_, event) => _ = dev_server::on_socket_frame(page, event),
        PageEvent::RequestFinished(request) => _ = dev_server::read_if_from_dev_server(page, request),
        _ => {}
    }
}
