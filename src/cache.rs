//! A bounded cache, and a hash that is stable enough to store.

use rustc_hash::FxHashMap;
use std::borrow::Borrow;
use std::hash::Hash;

/// Keeps two generations. When the young one is full it becomes the old one, and the old one is dropped, so
/// whatever is used at least once a generation stays, at a constant cost for each use.
pub struct Cache<K, V> {
    young: FxHashMap<K, (V, usize)>,
    old: FxHashMap<K, (V, usize)>,
    young_weight: usize,
    capacity: usize,
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn new(generation_capacity: usize) -> Self {
        Cache { young: FxHashMap::default(), old: FxHashMap::default(), young_weight: 0, capacity: generation_capacity }
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        if !self.old.is_empty()
            && let Some((key, entry)) = self.old.remove_entry(key)
        {
            self.young_weight += entry.1;
            self.young.entry(key).or_insert(entry);
        }
        self.young.get(key).map(|(value, _)| value)
    }

    /// Returns whether a generation was dropped to make room.
    pub fn insert(&mut self, key: K, value: V, weight: usize) -> bool {
        let is_full = self.young_weight + weight > self.capacity;
        if is_full {
            self.age();
        }
        self.young_weight += weight;
        self.young.insert(key, (value, weight));
        is_full
    }

    /// Drops what has not been used since the last call.
    pub fn age(&mut self) {
        self.old = std::mem::take(&mut self.young);
        self.young_weight = 0;
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.young.values().chain(self.old.values()).map(|(value, _)| value)
    }

    pub fn retain(&mut self, keep: impl Fn(&K, &V) -> bool) {
        for generation in [&mut self.young, &mut self.old] {
            generation.retain(|key, (value, _)| keep(key, value));
        }
        self.young_weight = self.young.values().map(|(_, weight)| weight).sum();
    }
}

/// 64-bit FNV-1a. Stored tuning holds these values, so the function must never change.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_while_the_rest_is_bounded() {
        let mut cache = Cache::new(8);
        cache.insert(0, "hot", 1);
        for key in 1..1000 {
            cache.insert(key, "cold", 1);
            assert_eq!(cache.get(&0), Some(&"hot"));
        }
        assert!(cache.values().count() <= 16);
    }

    #[test]
    fn the_fingerprint_matches_the_published_test_vector() {
        assert_eq!(fingerprint(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
