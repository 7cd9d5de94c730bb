//! C64 cartridges without bank switching, in the CRT format: 8 KB, 16 KB and Ultimax.

mod loader;

use rasterline_object::{Address, Block, Image};
use thiserror::Error;

const SIGNATURE: &[u8; 16] = b"C64 CARTRIDGE   ";
const HEADER_SIZE: usize = 0x40;
const CHIP_HEADER_SIZE: usize = 0x10;
const NAME_LENGTH: usize = 32;
const ROM_SIZE: usize = 0x2000;
const LOW_ROM: Address = 0x8000;
const HIGH_ROM: Address = 0xA000;
const ULTIMAX_ROM: Address = 0xE000;
const RESET_VECTOR: Address = 0xFFFC;
/// What an erased EPROM holds.
const BLANK: u8 = 0xFF;

/// `CBM80` at `$8004`, which tells the KERNAL to start a cartridge.
pub const AUTOSTART: [u8; 5] = [0xC3, 0xC2, 0xCD, 0x38, 0x30];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Normal8K,
    Normal16K,
    Ultimax,
}

impl Mode {
    /// The levels of the EXROM and GAME lines.
    fn lines(self) -> [u8; 2] {
        match self {
            Mode::Normal8K => [0, 1],
            Mode::Normal16K => [0, 0],
            Mode::Ultimax => [1, 0],
        }
    }

    fn high_rom(self) -> Option<Address> {
        match self {
            Mode::Normal8K => None,
            Mode::Normal16K => Some(HIGH_ROM),
            Mode::Ultimax => Some(ULTIMAX_ROM),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    pub mode: Mode,
    /// At `$8000`.
    pub low: Box<[u8; ROM_SIZE]>,
    /// At `$A000`, or at `$E000` in Ultimax mode.
    pub high: Box<[u8; ROM_SIZE]>,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum CartridgeError {
    #[error("the program has no bytes to put in a cartridge")]
    Empty,
    #[error("the program has bytes at ${address:04x}, outside the cartridge's ROM ({rom})")]
    OutsideRom { address: u32, rom: &'static str },
    #[error("the program and its loader do not fit in a 16 KB cartridge, by {0} bytes")]
    TooLarge(usize),
    #[error("the program has no cartridge header, and a loader cannot copy it to ${0:04x}")]
    CannotCopy(u32),
    #[error("the cartridge image is cut short or corrupt: {0}")]
    Corrupt(&'static str),
    #[error("the cartridge has hardware type {0}, and only type 0 (no bank switching) is supported")]
    HardwareType(u16),
}

pub fn is_crt(file: &[u8]) -> bool {
    file.starts_with(SIGNATURE)
}

fn bytes_at(image: &Image, address: Address, size: usize) -> Option<&[u8]> {
    image
        .blocks
        .iter()
        .find_map(|block| block.bytes.get(usize::from(address.checked_sub(block.address)?)..)?.get(..size))
}

impl Cartridge {
    fn blank(mode: Mode, fill: u8) -> Cartridge {
        Cartridge { mode, low: Box::new([fill; ROM_SIZE]), high: Box::new([fill; ROM_SIZE]) }
    }

    /// A program that sets the reset vector is an Ultimax cartridge, and one with `CBM80` at `$8004` a normal one. Any
    /// other gets a loader, which copies it to RAM and starts it.
    pub fn from_image(image: &Image) -> Result<Cartridge, CartridgeError> {
        let end: u32 = image.blocks.last().ok_or(CartridgeError::Empty)?.end();
        let (mode, rom): (Mode, &str) = if bytes_at(image, RESET_VECTOR, 2).is_some() {
            (Mode::Ultimax, "$8000-$9fff and $e000-$ffff")
        } else if bytes_at(image, LOW_ROM + 4, AUTOSTART.len()) == Some(&AUTOSTART) {
            (if end <= HIGH_ROM.into() { Mode::Normal8K } else { Mode::Normal16K }, "$8000-$bfff")
        } else {
            return Cartridge::from_image(&loader::wrap(image)?);
        };
        let mut cartridge = Cartridge::blank(mode, image.gap_fill);
        for block in &image.blocks {
            cartridge
                .burn(block.address, &block.bytes)
                .map_err(|address| CartridgeError::OutsideRom { address, rom })?;
        }
        Ok(cartridge)
    }

    /// The error is the first address that is not ROM.
    fn burn(&mut self, start: Address, bytes: &[u8]) -> Result<(), u32> {
        for (address, &byte) in (u32::from(start)..).zip(bytes) {
            let chip: u32 = address & !0x1FFF;
            let offset: usize = address as usize % ROM_SIZE;
            match Address::try_from(chip).ok() {
                Some(LOW_ROM) => self.low[offset] = byte,
                Some(chip) if Some(chip) == self.mode.high_rom() => self.high[offset] = byte,
                _ => return Err(address),
            }
        }
        Ok(())
    }

    /// The ROMs at the addresses where the CPU sees them.
    pub fn blocks(&self) -> Vec<Block> {
        let low = Block::new(LOW_ROM, self.low.to_vec());
        match self.mode {
            Mode::Normal8K => vec![low],
            Mode::Normal16K => vec![Block::new(LOW_ROM, [*self.low, *self.high].concat())],
            Mode::Ultimax => {
                let is_used: bool = self.low.iter().any(|&byte| byte != self.low[0]);
                is_used.then_some(low).into_iter().chain([Block::new(ULTIMAX_ROM, self.high.to_vec())]).collect()
            }
        }
    }

    pub fn write(&self, name: &str) -> Vec<u8> {
        const VERSION_AND_HARDWARE: [u8; 4] = [1, 0, 0, 0];
        let size: [u8; 4] = (HEADER_SIZE as u32).to_be_bytes();
        let mut file: Vec<u8> = [&SIGNATURE[..], &size, &VERSION_AND_HARDWARE, &self.mode.lines(), &[0; 6]].concat();
        file.extend(name.bytes().filter(u8::is_ascii).map(|byte| byte.to_ascii_uppercase()).take(NAME_LENGTH));
        file.resize(HEADER_SIZE, 0);
        for Block { address, bytes, .. } in self.blocks() {
            let packet_size: [u8; 4] = ((CHIP_HEADER_SIZE + bytes.len()) as u32).to_be_bytes();
            let size: [u8; 2] = (bytes.len() as u16).to_be_bytes();
            file.extend([&b"CHIP"[..], &packet_size, &[0; 4], &address.to_be_bytes(), &size, &bytes].concat());
        }
        file
    }

    pub fn read(file: &[u8]) -> Result<Cartridge, CartridgeError> {
        let word = |bytes: &[u8], offset: usize| u16::from_be_bytes([bytes[offset], bytes[offset + 1]]);
        let long =
            |bytes: &[u8], offset: usize| usize::from(word(bytes, offset)) << 16 | usize::from(word(bytes, offset + 2));
        let header: &[u8] =
            file.get(..HEADER_SIZE).filter(|_| is_crt(file)).ok_or(CartridgeError::Corrupt("it has no header"))?;
        if word(header, 0x16) != 0 {
            return Err(CartridgeError::HardwareType(word(header, 0x16)));
        }
        let lines: [u8; 2] = [header[0x18].min(1), header[0x19].min(1)];
        let mode: Option<Mode> =
            [Mode::Normal8K, Mode::Normal16K, Mode::Ultimax].into_iter().find(|mode| mode.lines() == lines);
        let mode: Mode = mode.ok_or(CartridgeError::Corrupt("its EXROM and GAME lines switch it off"))?;
        let mut cartridge = Cartridge::blank(mode, BLANK);
        // Some tools wrote too small a header size.
        let packets: Option<&[u8]> = file.get(long(header, 0x10).max(HEADER_SIZE)..).filter(|rest| !rest.is_empty());
        let mut rest: &[u8] = packets.ok_or(CartridgeError::Corrupt("it holds no ROM"))?;
        while !rest.is_empty() {
            let cut = || CartridgeError::Corrupt("a CHIP packet is incomplete");
            let chip: &[u8] = rest.get(..CHIP_HEADER_SIZE).filter(|chip| chip.starts_with(b"CHIP")).ok_or_else(cut)?;
            let address: Address = word(chip, 12);
            let size: usize = word(chip, 14).into();
            let bytes: &[u8] = rest.get(CHIP_HEADER_SIZE..CHIP_HEADER_SIZE + size).ok_or_else(cut)?;
            // A 4 KB chip shows in both halves of its 8 KB.
            let mirror: Option<Address> = (size == ROM_SIZE / 2).then_some(address ^ 0x1000);
            if word(chip, 10) != 0
                || mirror.into_iter().chain([address]).any(|start| cartridge.burn(start, bytes).is_err())
            {
                return Err(CartridgeError::Corrupt("a chip lies outside the cartridge's ROM"));
            }
            rest = rest.get(long(chip, 4).max(CHIP_HEADER_SIZE + size)..).unwrap_or_default();
        }
        Ok(cartridge)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(blocks: &[(Address, &[u8])]) -> Image {
        let blocks = blocks.iter().map(|&(address, bytes)| Block::new(address, bytes.to_vec())).collect();
        Image { blocks, ..Image::default() }
    }

    #[test]
    fn the_program_decides_the_mode() {
        for (blocks, lines, chip) in [
            (&[(0x8004, &AUTOSTART[..])][..], [0, 1], [0x80, 0, 0x20, 0]),
            (&[(0x8004, &AUTOSTART), (0xBFFF, &[1])], [0, 0], [0x80, 0, 0x40, 0]),
            (&[(0xFFFC, &[0, 0xE0])], [1, 0], [0xE0, 0, 0x20, 0]),
            (&[(0x0801, &[1; 0x2000])], [0, 0], [0x80, 0, 0x40, 0]),
        ] {
            let cartridge = Cartridge::from_image(&image(blocks)).unwrap();
            let file = cartridge.write("name");
            assert_eq!(
                (&file[0x18..0x1A], &file[0x20..0x25], &file[0x4C..0x50]),
                (&lines[..], &b"NAME\0"[..], &chip[..])
            );
            assert_eq!(Cartridge::read(&file).unwrap().blocks().last(), cartridge.blocks().last());
            assert!((0..file.len()).step_by(7).all(|end| Cartridge::read(&file[..end]).is_err()));
        }
    }

    #[test]
    fn no_byte_is_left_out() {
        let error = |blocks: &[(Address, &[u8])]| Cartridge::from_image(&image(blocks)).unwrap_err();
        let outside = error(&[(0x8004, &AUTOSTART), (0xBFFF, &[1, 2])]);
        assert_eq!(outside, CartridgeError::OutsideRom { address: 0xC000, rom: "$8000-$bfff" });
        assert_eq!(error(&[(0x0801, &[0; 0x4000 - 64])]), CartridgeError::TooLarge(1));
        assert_eq!(error(&[(0x7FFF, &[0; 2])]), CartridgeError::CannotCopy(0x8000));
    }
}
