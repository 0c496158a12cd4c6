//! Room for the state of a feature, which its holder need not know.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

/// One value of each type, made on first use.
#[derive(Default)]
pub struct Slots(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Slots {
    pub fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let value = self.0.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        value.downcast().unwrap_or_default()
    }

    /// Slots may hold their owner; emptying them when it ends breaks the cycle.
    pub fn clear(&self) {
        let values = std::mem::take(&mut *self.0.lock());
        drop(values);
    }
}
