//! Slots with generations, so that a stale key finds nothing rather than the slot's next tenant.

const INDEX_BITS: u32 = 26;
/// Index and generation together stay below 2⁵³, the range of exact integers in JS.
const LAST_GENERATION: u64 = (1 << (53 - INDEX_BITS)) - 1;

pub struct Slab<T> {
    slots: Vec<(u64, Option<T>)>,
    vacant: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Slab { slots: Vec::new(), vacant: Vec::new() }
    }
}

fn index_of(key: u64) -> usize {
    (key & ((1 << INDEX_BITS) - 1)) as usize
}

impl<T> Slab<T> {
    pub fn occupied(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    pub fn insert(&mut self, value: T) -> u64 {
        let Some(index) = self.vacant.pop() else {
            let key = self.slots.len() as u64;
            self.slots.push((key, Some(value)));
            return key;
        };
        let slot = &mut self.slots[index as usize];
        *slot = (slot.0 + (1 << INDEX_BITS), Some(value));
        slot.0
    }

    pub fn get(&self, key: u64) -> Option<&T> {
        match self.slots.get(index_of(key)) {
            Some((held, Some(value))) if *held == key => Some(value),
            _ => None,
        }
    }

    pub fn get_mut(&mut self, key: u64) -> Option<&mut T> {
        match self.slots.get_mut(index_of(key)) {
            Some((held, Some(value))) if *held == key => Some(value),
            _ => None,
        }
    }

    pub fn remove(&mut self, key: u64) -> Option<T> {
        let value = self.slots.get_mut(index_of(key)).filter(|slot| slot.0 == key)?.1.take()?;
        // A slot that has run out of generations is retired.
        if key >> INDEX_BITS < LAST_GENERATION {
            self.vacant.push(index_of(key) as u32);
        }
        Some(value)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter_map(|slot| slot.1.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_key_never_reaches_the_next_tenant() {
        let mut slab = Slab::default();
        let first = slab.insert("first");
        slab.remove(first);
        let second = slab.insert("second");
        assert_eq!(index_of(first), index_of(second));
        assert_eq!((slab.get(first), slab.get(second)), (None, Some(&"second")));
        assert_eq!(slab.remove(first), None);
    }

    #[test]
    fn a_slot_on_its_last_generation_is_not_used_again() {
        let last = LAST_GENERATION << INDEX_BITS;
        let mut slab = Slab { slots: vec![(last, Some("old"))], vacant: Vec::new() };
        slab.remove(last);
        assert_eq!(index_of(slab.insert("new")), 1);
    }
}
