//! Images of single-sided, 80-track discs for Acorn's Disc Filing System. An image ends with its last file.

use thiserror::Error;

const SECTOR_SIZE: usize = 256;
const SECTORS: usize = 800;
/// The catalogue is two sectors of eight-byte slots: names in the first, addresses in the second. Slot 0 describes the
/// disc, and the newest file is in slot 1.
const CATALOGUE_SIZE: usize = 2 * SECTOR_SIZE;
const SLOT_SIZE: usize = 8;
const MOST_FILES: usize = 31;
const NAME_LENGTH: usize = 7;
const TITLE_LENGTH: usize = 12;
const CYCLE: usize = SECTOR_SIZE + 4;
/// Eight times the number of files.
const FILE_COUNT: usize = SECTOR_SIZE + 5;
const BOOT_OPTION: usize = SECTOR_SIZE + 6;
/// The boot option that types in the file `!Boot`.
const EXECUTE_BOOT_FILE: u8 = 3;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum DiscError {
    #[error("a disc's title has at most {TITLE_LENGTH} characters, which `{0}` does not")]
    TitleLength(String),
    #[error(
        "the name `{0}` cannot go on a disc, where it has at most {NAME_LENGTH} characters after a directory like `A.`"
    )]
    NameLength(String),
    #[error("the disc already has a file `{0}`")]
    DuplicateName(String),
    #[error("a disc holds {MOST_FILES} files, and `{0}` would be one more")]
    TooManyFiles(String),
    #[error("`{name}` needs {needed} sectors, and the disc has {free} left")]
    Full { name: String, needed: usize, free: usize },
    #[error("it is not a DFS disc image: its catalogue is cut short or damaged")]
    Catalogue,
    #[error("the disc image ends before its last file does")]
    Truncated,
}

/// What a new disc says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub title: String,
    /// The number that is shown beside the title.
    pub cycle: u8,
    /// As in `*OPT 4`: 0 to 3.
    pub boot_option: u8,
    /// The file that a new `!Boot` runs. It overrides `boot_option`.
    pub boot_file: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disc {
    bytes: Vec<u8>,
}

/// The nearest name to `text` that a disc takes, for when nobody has chosen one.
pub fn name_like(text: &str) -> String {
    let name: String = text.chars().filter(char::is_ascii_alphanumeric).take(NAME_LENGTH).collect();
    if name.is_empty() { "Program".to_owned() } else { name }
}

/// The name padded with spaces, and then its directory.
fn name_slot(written: &str) -> Result<[u8; SLOT_SIZE], DiscError> {
    let (directory, name): (u8, &[u8]) = match written.as_bytes() {
        [directory, b'.', name @ ..] if !name.is_empty() => (*directory, name),
        name => (b'$', name),
    };
    if name.len() > NAME_LENGTH {
        return Err(DiscError::NameLength(written.to_owned()));
    }
    let mut slot: [u8; SLOT_SIZE] = [b' '; SLOT_SIZE];
    slot[..name.len()].copy_from_slice(name);
    slot[NAME_LENGTH] = directory;
    Ok(slot)
}

impl Disc {
    pub fn new(label: &Label) -> Result<Disc, DiscError> {
        if label.title.len() > TITLE_LENGTH {
            return Err(DiscError::TitleLength(label.title.clone()));
        }
        let mut bytes: Vec<u8> = vec![0; CATALOGUE_SIZE];
        for (sector, part) in bytes.chunks_mut(SECTOR_SIZE).zip(label.title.as_bytes().chunks(SLOT_SIZE)) {
            sector[..part.len()].copy_from_slice(part);
        }
        let option: u8 = if label.boot_file.is_some() { EXECUTE_BOOT_FILE } else { label.boot_option & 3 };
        bytes[CYCLE] = label.cycle;
        bytes[BOOT_OPTION..][..2].copy_from_slice(&(u16::from(option) << 12 | SECTORS as u16).to_be_bytes());
        let mut disc = Disc { bytes };
        if let Some(name) = &label.boot_file {
            disc.add("!Boot", format!("*BASIC\r*RUN {name}\r").as_bytes(), 0, 0xFF_FFFF)?;
        }
        Ok(disc)
    }

    /// An existing disc to add to.
    pub fn read(bytes: Vec<u8>) -> Result<Disc, DiscError> {
        if bytes.len() < CATALOGUE_SIZE || !usize::from(bytes[FILE_COUNT]).is_multiple_of(SLOT_SIZE) {
            return Err(DiscError::Catalogue);
        }
        let mut disc = Disc { bytes };
        let end: usize = disc.slots(1).map(end_of_file).fold(CATALOGUE_SIZE, usize::max);
        if end > disc.bytes.len() {
            return Err(DiscError::Truncated);
        }
        disc.bytes.resize(end.next_multiple_of(SECTOR_SIZE), 0);
        Ok(disc)
    }

    /// The files' slots in one sector of the catalogue.
    fn slots(&self, sector: usize) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bytes[sector * SECTOR_SIZE + SLOT_SIZE..][..self.bytes[FILE_COUNT].into()].chunks(SLOT_SIZE)
    }

    /// Of each address, the catalogue keeps 18 bits.
    pub fn add(
        &mut self,
        name: &str,
        bytes: &[u8],
        load_address: u32,
        execution_address: u32,
    ) -> Result<(), DiscError> {
        let slot: [u8; SLOT_SIZE] = name_slot(name)?;
        // The directory's top bit says that the file is locked.
        let same = |(old, new): (&u8, &u8)| (old & 0x7F).eq_ignore_ascii_case(&(new & 0x7F));
        if self.slots(0).any(|old| old.iter().zip(&slot).all(same)) {
            return Err(DiscError::DuplicateName(name.to_owned()));
        }
        if self.slots(0).len() == MOST_FILES {
            return Err(DiscError::TooManyFiles(name.to_owned()));
        }
        let start: usize = self.bytes.len() / SECTOR_SIZE;
        let needed: usize = bytes.len().div_ceil(SECTOR_SIZE);
        let free: usize = SECTORS.saturating_sub(start);
        if needed > free {
            return Err(DiscError::Full { name: name.to_owned(), needed, free });
        }
        let [load, execution, length, sector]: [[u8; 4]; 4] =
            [load_address, execution_address, bytes.len() as u32, start as u32].map(u32::to_le_bytes);
        let high_bits: u8 = (execution[2] & 3) << 6 | (length[2] & 3) << 4 | (load[2] & 3) << 2 | sector[1] & 3;
        let addresses: [u8; SLOT_SIZE] =
            [load[0], load[1], execution[0], execution[1], length[0], length[1], high_bits, sector[0]];
        let used: usize = self.bytes[FILE_COUNT].into();
        for (sector, new) in self.bytes.chunks_mut(SECTOR_SIZE).zip([slot, addresses]) {
            sector.copy_within(SLOT_SIZE..SLOT_SIZE + used, 2 * SLOT_SIZE);
            sector[SLOT_SIZE..2 * SLOT_SIZE].copy_from_slice(&new);
        }
        self.bytes[FILE_COUNT] += SLOT_SIZE as u8;
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize((start + needed) * SECTOR_SIZE, 0);
        Ok(())
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// The offset in the image after the file that has this slot of addresses.
fn end_of_file(slot: &[u8]) -> usize {
    let field = |index: usize| usize::from(slot[index]);
    ((field(6) & 3) << 8 | field(7)) * SECTOR_SIZE + ((field(6) >> 4 & 3) << 16 | field(5) << 8 | field(4))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blank() -> Disc {
        Disc::new(&Label::default()).unwrap()
    }

    #[test]
    fn the_catalogue_is_as_beebasm_writes_it() {
        let label = Label { title: "123456789012".into(), cycle: 17, boot_option: 1, boot_file: Some("foo".into()) };
        let mut disc = Disc::new(&label).unwrap();
        disc.add("A.foo", &[7; 257], 0x3_1900, 0xFF_8023).unwrap();
        let bytes = disc.into_bytes();
        assert_eq!(&bytes[..24], b"12345678foo    A!Boot  $");
        assert_eq!(&bytes[256..280], b"9012\x11\x10\x33\x20\x00\x19\x23\x80\x01\x01\xcc\x03\0\0\xff\xff\x10\0\xc0\x02");
        assert_eq!(&bytes[512..528], b"*BASIC\r*RUN foo\r");
        assert_eq!((bytes.len(), bytes[1024], bytes[1025]), (1280, 7, 0));
    }

    #[test]
    fn a_disc_that_is_read_back_takes_more_files() {
        let mut disc = blank();
        disc.add("one", &[1; 70_000], 0, 0).unwrap();
        let mut padded = disc.clone().into_bytes();
        padded.resize(SECTORS * SECTOR_SIZE, 0xE5);
        assert_eq!(Disc::read(padded[..70_511].to_vec()), Err(DiscError::Truncated));
        assert_eq!(Disc::read(padded[..511].to_vec()), Err(DiscError::Catalogue));
        assert_eq!(Disc::read(padded), Ok(disc));
    }

    #[test]
    fn limits_are_exact() {
        let mut disc = blank();
        assert_eq!(disc.add("12345678", &[], 0, 0), Err(DiscError::NameLength("12345678".into())));
        let full = DiscError::Full { name: "big".into(), needed: 799, free: 798 };
        assert_eq!(disc.add("big", &[0; 798 * 256 + 1], 0, 0), Err(full));
        disc.add("big", &[0; 798 * 256], 0, 0).unwrap();
        assert_eq!(disc.add("$.BIG", &[], 0, 0), Err(DiscError::DuplicateName("$.BIG".into())));
        (1..MOST_FILES).for_each(|number| disc.add(&number.to_string(), &[], 0, 0).unwrap());
        assert_eq!(disc.add("last", &[], 0, 0), Err(DiscError::TooManyFiles("last".into())));
    }
}
