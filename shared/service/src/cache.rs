//! What a warm process remembers.

use std::{any::Any, sync::Arc};

use quick_cache::{OptionsBuilder, Weighter, sync};

use crate::error::Result;

/// A value that never changes under its key. A slot holds one version at a time, so that a busy role does not
/// fill memory with its past.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Address {
    slot: String,
    version: String,
}

#[derive(Clone)]
struct Held {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<Address, Held> for ByBytes {
    fn weight(&self, _: &Address, held: &Held) -> u64 {
        held.bytes as u64 + 256
    }
}

/// Values of any type, within a budget of bytes. The values of one slot have one type.
pub(crate) struct Cache(sync::Cache<Address, Held, ByBytes>);

impl Cache {
    pub fn new(bytes: u64) -> Self {
        // One shard, or a large pool would not fit in its share of the budget.
        let options =
            OptionsBuilder::new().shards(1).estimated_items_capacity(1024).weight_capacity(bytes).build();
        let options = options.expect("every option is set");
        Self(sync::Cache::with_options(options, ByBytes, Default::default(), Default::default()))
    }

    pub fn peek<T: Any + Send + Sync>(&self, slot: &str, version: &str) -> Option<Arc<T>> {
        self.0.get(&Address { slot: slot.into(), version: version.into() })?.value.downcast().ok()
    }

    pub fn put<T: Any + Send + Sync>(&self, slot: &str, version: &str, value: Arc<T>, bytes: usize) {
        self.forget_others(slot, version);
        self.0.insert(Address { slot: slot.into(), version: version.into() }, Held { value, bytes });
    }

    /// The value, made by `load` along with its size unless it is here or someone else is making it.
    pub async fn get<T: Any + Send + Sync>(
        &self,
        slot: &str,
        version: &str,
        load: impl Future<Output = Result<(T, usize)>>,
    ) -> Result<Arc<T>> {
        let load = async {
            self.forget_others(slot, version);
            load.await.map(|(value, bytes)| Held { value: Arc::new(value), bytes })
        };
        let address = Address { slot: slot.into(), version: version.into() };
        let held = self.0.get_or_insert_async(&address, load).await?;
        Ok(held.value.downcast().unwrap_or_else(|_| unreachable!("a slot holds one type")))
    }

    fn forget_others(&self, slot: &str, version: &str) {
        if !version.is_empty() {
            self.0.retain(|address, _| address.slot != slot || address.version == version);
        }
    }
}
