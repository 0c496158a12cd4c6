//! Hands a page's events to the parts that follow them.

use std::sync::Arc;

use tabscope_cdp::runtime::ExecutionContextsCleared;
use tabscope_page::{Page, PageEvent};

use crate::{async_stacks, debugger, dev_server};

pub fn on_event(page: &Arc<Page>, event: PageEvent) {
    match event {
        PageEvent::Protocol(session, event)
            if event.domain() == tabscope_cdp::debugger::DOMAIN || event.is::<ExecutionContextsCleared>() =>
        {
            debugger::on_event(page, session, event);
        }
        PageEvent::Protocol(_, event) => _ = dev_server::on_socket_frame(page, event),
        PageEvent::RequestFinished(request) => _ = dev_server::read_if_from_dev_server(page, request),
        _ => async_stacks::on_event(page, event),
    }
}
