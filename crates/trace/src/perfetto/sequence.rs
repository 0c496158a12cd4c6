//! What one writing thread's packets leave implicit: interned names, the default track and the running clock.

use std::collections::HashMap;

use super::messages::{Interned, Packet, TrackEvent};
use crate::event::Micros;

/// Clocks below this id are the system's and count nanoseconds; the others are defined by their sequence.
const FIRST_SEQUENCE_CLOCK: u32 = 64;

#[derive(Default)]
pub struct Sequence {
    pub track: u64,
    /// The processor time that the thread has had, once an event has told of any.
    pub cpu: Option<Micros>,
    pub annotation_names: HashMap<u64, String>,
    pub strings: HashMap<u64, String>,
    categories: HashMap<u64, String>,
    event_names: HashMap<u64, String>,
    default_clock: u32,
    clocks: HashMap<u32, Clock>,
}

struct Clock {
    incremental: bool,
    unit_ns: u64,
    now: u64,
    /// Added to the clock's nanoseconds to get the system clock's.
    offset_ns: u64,
}

impl Sequence {
    /// Takes in the packet's state and gives its time, unless that depends on a packet that was lost.
    pub fn advance(&mut self, packet: &Packet) -> Option<Micros> {
        if let Some(defaults) = &packet.defaults {
            self.default_clock = defaults.clock_id.unwrap_or(0);
            self.track = defaults.event.as_ref().map_or(0, |event| event.track);
        }
        if let Some(interned) = &packet.interned {
            intern(&mut self.categories, &interned.categories);
            intern(&mut self.event_names, &interned.event_names);
            intern(&mut self.annotation_names, &interned.annotation_names);
            intern(&mut self.strings, &interned.strings);
        }
        if let Some(snapshot) = &packet.clock_snapshot {
            let system = snapshot.clocks.iter().find(|clock| clock.id < FIRST_SEQUENCE_CLOCK)?.timestamp;
            for clock in snapshot.clocks.iter().filter(|clock| clock.id >= FIRST_SEQUENCE_CLOCK) {
                let unit_ns = clock.unit_ns.unwrap_or(1);
                let offset_ns = system.wrapping_sub(clock.timestamp.wrapping_mul(unit_ns));
                self.clocks.insert(
                    clock.id,
                    Clock { incremental: clock.incremental, unit_ns, now: clock.timestamp, offset_ns },
                );
            }
        }
        let timestamp = packet.timestamp?;
        let nanoseconds = match packet.clock_id.unwrap_or(self.default_clock) {
            ..FIRST_SEQUENCE_CLOCK => timestamp,
            id => {
                let clock = self.clocks.get_mut(&id)?;
                clock.now = if clock.incremental { clock.now.wrapping_add(timestamp) } else { timestamp };
                clock.now.wrapping_mul(clock.unit_ns).wrapping_add(clock.offset_ns)
            }
        };
        Some((nanoseconds / 1000) as f64)
    }

    pub fn event_name(&self, event: &TrackEvent) -> String {
        match (&event.name, event.name_id) {
            (Some(name), _) => String::from_utf8_lossy(name).into_owned(),
            (None, id) => id.and_then(|id| self.event_names.get(&id)).cloned().unwrap_or_default(),
        }
    }

    pub fn category(&self, event: &TrackEvent) -> String {
        let interned = event.category_ids.iter().filter_map(|id| self.categories.get(id)).map(Into::into);
        interned.chain(event.categories.iter().map(|name| String::from_utf8_lossy(name))).collect::<Vec<_>>().join(",")
    }
}

fn intern(table: &mut HashMap<u64, String>, entries: &[Interned]) {
    table.extend(entries.iter().map(|entry| (entry.id, String::from_utf8_lossy(&entry.text).into_owned())));
}
