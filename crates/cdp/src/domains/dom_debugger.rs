use compact_str::CompactString;

use super::runtime::RemoteObject;
use crate::schema::domain;

domain! {
    "DOMDebugger"
    commands {
        GetEventListeners = "getEventListeners" { object_id: String, depth: i64 } -> Listeners;
    }
    received {
        Listener { kind as "type": CompactString, backend_node_id: Option<i64>, original_handler: Option<RemoteObject> }
        Listeners { listeners: Vec<Listener> }
    }
}
