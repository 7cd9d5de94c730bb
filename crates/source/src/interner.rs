//! Names as numbers.

use std::borrow::Cow;
use std::hash::Hasher;

use rustc_hash::FxHasher;

crate::id! {
    /// An interned byte string. Equal strings have equal names, numbered densely from 0.
    pub Name
}

/// Holds all names in one buffer, so that interning allocates nothing per name.
#[derive(Clone, Debug)]
pub struct Interner {
    bytes: Vec<u8>,
    /// Where each name starts in `bytes`, and where the last one ends.
    bounds: Vec<u32>,
    /// An open-addressed table of hashes and names; its length is a power of two.
    slots: Vec<Option<(u32, Name)>>,
}

impl Default for Interner {
    fn default() -> Interner {
        Interner { bytes: Vec::new(), bounds: vec![0], slots: vec![None; 1024] }
    }
}

/// The first and the last bytes of a text. With its length, they are all of one of up to 16 bytes.
#[inline(always)]
fn ends(text: &[u8]) -> (u64, u64) {
    if let (Some(first), Some(last)) = (text.first_chunk::<8>(), text.last_chunk::<8>()) {
        (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
    } else if let (Some(first), Some(last)) = (text.first_chunk::<4>(), text.last_chunk::<4>()) {
        (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
    } else {
        (text.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)), 0)
    }
}

#[inline(always)]
fn hash(text: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    if text.len() > 16 {
        hasher.write(text);
    } else {
        let (first, last): (u64, u64) = ends(text);
        let product = u128::from(first ^ 0x243F_6A88_85A3_08D3) * u128::from(last ^ 0x1319_8A2E_0370_7344);
        hasher.write_u64(((product >> 64) as u64 ^ product as u64).wrapping_add(text.len() as u64));
    }
    hasher.finish() as u32
}

/// Spares short names a call to the C library.
#[inline(always)]
fn is_same(one: &[u8], other: &[u8]) -> bool {
    one.len() == other.len() && if one.len() > 16 { one == other } else { ends(one) == ends(other) }
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> Name {
        let hash: u32 = hash(text);
        self.probe(text, hash).unwrap_or_else(|slot| self.insert(text, hash, slot))
    }

    /// The name of `text`, if it has been interned.
    pub fn find(&self, text: &[u8]) -> Option<Name> {
        self.probe(text, hash(text)).ok()
    }

    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.bytes[self.bounds[name.index()] as usize..self.bounds[name.index() + 1] as usize]
    }

    pub fn text(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    /// Finds the name, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, text: &[u8], hash: u32) -> Result<Name, usize> {
        let mask: usize = self.slots.len() - 1;
        let mut slot: usize = hash as usize & mask;
        loop {
            match self.slots[slot] {
                None => return Err(slot),
                Some((found, name)) if found == hash && is_same(self.bytes(name), text) => return Ok(name),
                Some(_) => slot = (slot + 1) & mask,
            }
        }
    }

    #[inline(never)]
    fn insert(&mut self, text: &[u8], hash: u32, slot: usize) -> Name {
        let name = Name::new(self.bounds.len() - 1);
        self.bytes.extend_from_slice(text);
        self.bounds.push(self.bytes.len() as u32);
        self.slots[slot] = Some((hash, name));
        if self.bounds.len() * 2 > self.slots.len() {
            self.grow();
        }
        name
    }

    fn grow(&mut self) {
        let mut slots: Vec<Option<(u32, Name)>> = vec![None; self.slots.len() * 4];
        let mask: usize = slots.len() - 1;
        for &(hash, name) in self.slots.iter().flatten() {
            let mut slot: usize = hash as usize & mask;
            while slots[slot].is_some() {
                slot = (slot + 1) & mask;
            }
            slots[slot] = Some((hash, name));
        }
        self.slots = slots;
    }
}

#[cfg(test)]
mod tests {
    use super::Interner;

    #[test]
    fn names_survive_growth() {
        let mut interner = Interner::default();
        let names: Vec<_> = (0..5000).map(|number| interner.intern(format!("n{number}").as_bytes())).collect();
        for (number, &name) in names.iter().enumerate() {
            assert_eq!(interner.find(format!("n{number}").as_bytes()), Some(name));
            assert_eq!(interner.text(name), format!("n{number}"));
        }
    }
}
