//! A table of words that is looked up in any letter case, without a search. It is laid out by the compiler.

const SLOTS: usize = 512;

pub struct Keywords<T: 'static> {
    entries: &'static [(&'static str, T)],
    /// An open-addressed table of places in `entries`, counted from 1.
    slots: [u8; SLOTS],
}

#[inline]
const fn first_slot(mut word: &[u8]) -> usize {
    let mut hash: usize = 0;
    while let [byte, rest @ ..] = word {
        hash = hash.wrapping_mul(33).wrapping_add((*byte | 0x20) as usize);
        word = rest;
    }
    hash % SLOTS
}

impl<T> Keywords<T> {
    /// Of two entries with one word, the first counts.
    pub const fn new(entries: &'static [(&'static str, T)]) -> Keywords<T> {
        assert!(entries.len() < u8::MAX as usize, "there are too many keywords");
        let mut slots: [u8; SLOTS] = [0; SLOTS];
        let mut index: usize = 0;
        while index < entries.len() {
            let mut slot: usize = first_slot(entries[index].0.as_bytes());
            while slots[slot] != 0 {
                slot = (slot + 1) % SLOTS;
            }
            index += 1;
            slots[slot] = index as u8;
        }
        Keywords { entries, slots }
    }

    /// The word as the table spells it, and what it stands for.
    #[inline]
    pub fn entry(&self, word: &[u8]) -> Option<&'static (&'static str, T)> {
        let mut slot: usize = first_slot(word);
        loop {
            let entry: &(&str, T) = &self.entries[usize::from(self.slots[slot]).checked_sub(1)?];
            if entry.0.as_bytes().eq_ignore_ascii_case(word) {
                return Some(entry);
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    #[inline]
    pub fn get(&self, word: &[u8]) -> Option<&'static T> {
        self.entry(word).map(|(_, meaning)| meaning)
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> + Clone + use<T> {
        self.entries.iter().map(|&(word, _)| word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_share_a_slot_are_told_apart() {
        static TABLE: Keywords<u8> = Keywords::new(&[("a[", 1), ("a{", 2), ("a[", 3)]);
        assert_eq!([b"A[", b"a{", b"b["].map(|word| TABLE.get(word)), [Some(&1), Some(&2), None]);
        assert_eq!(TABLE.get(b""), None);
    }
}
