//! Keeps an eye on the command while it runs, and tells of its end.

use std::thread::sleep;
use std::time::{Duration, Instant};

use tabscope_channel::{News, now};
use tabscope_subprocess::Exit;

use crate::hub::Hub;
use crate::{ports, terminal};

/// The output is flushed at each tick after which it has been silent, and the ports are looked at in every tenth.
const TICK: Duration = Duration::from_millis(50);
const LAST_WORDS_TIMEOUT: Duration = Duration::from_millis(300);

/// Looks at the output and the ports for as long as a client is there to be told.
pub(crate) fn watch(hub: &Hub) {
    for tick in 0_u64.. {
        hub.wait_for_client();
        sleep(TICK);
        terminal::flush_if_silent(hub, TICK);
        if tick % 10 == 0 {
            ports::look(hub);
        }
    }
}

/// Tells the clients the last that the command did.
pub(crate) fn finish(hub: &Hub, exit: Exit) {
    if !hub.has_clients() {
        return;
    }
    let news = News::Exited { time: now(), how: exit.to_string(), is_failure: !matches!(exit, Exit::Code(0)) };
    hub.wait_for_end_of_nodes(LAST_WORDS_TIMEOUT);
    terminal::flush(hub);
    hub.tell(&news);
    ports::look(hub);
    let deadline = Instant::now() + LAST_WORDS_TIMEOUT;
    while Instant::now() < deadline && !hub.has_sent_all() {
        sleep(Duration::from_millis(1));
    }
}
