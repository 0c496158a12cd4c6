//! A log that is bounded in entries, in bytes and in documents, and counts what it drops.

use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_ENTRIES: usize = 3000;
const MAX_BYTES: usize = 12 << 20;

pub(crate) trait Entry: Clone {
    /// Errors outlast routine entries.
    fn is_problem(&self) -> bool;
}

struct Slot<T> {
    entry: Arc<T>,
    document: u64,
    bytes: usize,
}

pub(crate) struct Store<T> {
    slots: BTreeMap<u32, Slot<T>>,
    last_id: u32,
    document: u64,
    bytes: usize,
    /// By document.
    dropped: BTreeMap<u64, usize>,
}

/// Entries, oldest first, and how many more there were.
pub struct Kept<T> {
    pub entries: Vec<Arc<T>>,
    pub dropped: usize,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { slots: BTreeMap::new(), last_id: 0, document: 0, bytes: 0, dropped: BTreeMap::new() }
    }
}

impl<T: Entry> Store<T> {
    pub fn add(&mut self, bytes: usize, make: impl FnOnce(u32) -> T) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.slots
            .insert(self.last_id, Slot { entry: Arc::new(make(self.last_id)), document: self.document, bytes: 0 });
        self.resize(self.last_id, bytes, 0);
        self.last_id
    }

    pub fn get(&self, id: u32) -> Option<&Arc<T>> {
        self.slots.get(&id).map(|slot| &slot.entry)
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut T> {
        self.slots.get_mut(&id).map(|slot| Arc::make_mut(&mut slot.entry))
    }

    /// The entries of the current document, oldest first.
    pub fn current(&self) -> impl DoubleEndedIterator<Item = &Arc<T>> {
        self.slots.values().filter(|slot| slot.document == self.document).map(|slot| &slot.entry)
    }

    pub fn is_current(&self, id: u32) -> bool {
        self.slots.get(&id).is_some_and(|slot| slot.document == self.document)
    }

    /// Notes that an entry has gained and lost so many bytes.
    pub fn resize(&mut self, id: u32, gained: usize, lost: usize) {
        let Some(slot) = self.slots.get_mut(&id) else { return };
        let lost = lost.min(slot.bytes);
        slot.bytes = slot.bytes + gained - lost;
        self.bytes = self.bytes + gained - lost;
        if self.slots.len() > MAX_ENTRIES || self.bytes > MAX_BYTES {
            self.shrink();
        }
    }

    /// Frees a tenth at once, so that a flood costs little.
    fn shrink(&mut self) {
        let (mut entries, bytes, dropped) = (self.slots.len(), &mut self.bytes, &mut self.dropped);
        let mostly_problems = self.slots.values().filter(|slot| slot.entry.is_problem()).count() > entries / 2;
        for spare_problems in [!mostly_problems, false] {
            self.slots.retain(|&id, slot| {
                let too_much = entries > MAX_ENTRIES * 9 / 10 || *bytes > MAX_BYTES * 9 / 10;
                let keep = !too_much || id == self.last_id || spare_problems && slot.entry.is_problem();
                if !keep {
                    (entries, *bytes) = (entries - 1, *bytes - slot.bytes);
                    *dropped.entry(slot.document).or_default() += 1;
                }
                keep
            });
        }
    }

    /// Entries that `belongs` picks came early, and move to the new document.
    pub fn begin_document(&mut self, kept: u64, belongs: impl Fn(&T) -> bool) {
        self.document += 1;
        let oldest = (self.document + 1).saturating_sub(kept.max(1));
        self.slots.values_mut().filter(|slot| belongs(&slot.entry)).for_each(|slot| slot.document = self.document);
        self.slots.retain(|_, slot| slot.document >= oldest);
        self.dropped.retain(|&document, _| document >= oldest);
        self.bytes = self.slots.values().map(|slot| slot.bytes).sum();
    }

    pub fn kept(&self, with_earlier_documents: bool) -> Kept<T> {
        let wanted = |document: u64| with_earlier_documents || document == self.document;
        Kept {
            entries: self.slots.values().filter(|slot| wanted(slot.document)).map(|slot| slot.entry.clone()).collect(),
            dropped: self.dropped.iter().filter(|(document, _)| wanted(**document)).map(|(_, count)| count).sum(),
        }
    }
}
