//! The code that starts an ordinary program from a cartridge.

use rasterline_object::{Address, Block, Image};

use super::{AUTOSTART, BLANK, CartridgeError, LOW_ROM, ROM_SIZE};
use crate::flat::start_address;

const SIZE: usize = 65;
const LOWEST_TARGET: Address = 0x0400;
const INPUT_OUTPUT: u32 = 0xD000;

/// A cartridge that sets the KERNAL up, copies the program to RAM and calls it.
pub(super) fn wrap(image: &Image) -> Result<Image, CartridgeError> {
    let (program, start): (Block, Address) = image.flatten().zip(start_address(image)).ok_or(CartridgeError::Empty)?;
    let size: usize = SIZE + program.bytes.len();
    let pages: usize = program.bytes.len().div_ceil(0x100);
    // The cartridge cannot be switched off, so it would hide any of the program that lay under it.
    let rom_end = u32::from(LOW_ROM) + size.next_multiple_of(ROM_SIZE) as u32;
    if size > 2 * ROM_SIZE {
        return Err(CartridgeError::TooLarge(size - 2 * ROM_SIZE));
    } else if program.address < LOWEST_TARGET {
        return Err(CartridgeError::CannotCopy(program.address.into()));
    } else if u32::from(program.address) < rom_end && program.end() > LOW_ROM.into() {
        return Err(CartridgeError::CannotCopy(program.address.max(LOW_ROM).into()));
    } else if u32::from(program.address) + pages as u32 * 0x100 > INPUT_OUTPUT {
        return Err(CartridgeError::CannotCopy(INPUT_OUTPUT.max(program.address.into())));
    }
    let bytes: Vec<u8> = [&code(program.address, pages as u8, start)[..], &program.bytes].concat();
    Ok(Image { blocks: vec![Block::new(LOW_ROM, bytes)], gap_fill: BLANK, ..Image::default() })
}

#[rustfmt::skip]
fn code(target: Address, pages: u8, start: Address) -> [u8; SIZE] {
    let [source_low, source_high] = (LOW_ROM + SIZE as Address).to_le_bytes();
    let [target_low, target_high] = target.to_le_bytes();
    let [start_low, start_high] = start.to_le_bytes();
    let [c, b, m, eight, zero] = AUTOSTART;
    [
        0x09, 0x80, 0xBC, 0xFE,             //          .word reset, $febc  ; RESTORE just returns
        c, b, m, eight, zero,
        0x8E, 0x16, 0xD0,                   // reset    stx $d016
        0x20, 0x84, 0xFF,                   //          jsr IOINIT
        0x20, 0x87, 0xFF,                   //          jsr RAMTAS
        0x20, 0x8A, 0xFF,                   //          jsr RESTOR
        0x20, 0x81, 0xFF,                   //          jsr CINT
        0xA9, source_low, 0x85, 0xFB,       //          lda #<source : sta $fb
        0xA9, source_high, 0x85, 0xFC,      //          lda #>source : sta $fc
        0xA9, target_low, 0x85, 0xFD,       //          lda #<target : sta $fd
        0xA9, target_high, 0x85, 0xFE,      //          lda #>target : sta $fe
        0xA2, pages, 0xA0, 0x00,            //          ldx #pages : ldy #0
        0xB1, 0xFB, 0x91, 0xFD,             // copy     lda ($fb),y : sta ($fd),y
        0xC8, 0xD0, 0xF9,                   //          iny : bne copy
        0xE6, 0xFC, 0xE6, 0xFE,             //          inc $fc : inc $fe
        0xCA, 0xD0, 0xF2,                   //          dex : bne copy
        0x58,                               //          cli
        0x20, start_low, start_high,        //          jsr start
        0xB8, 0x50, 0xFE,                   //          clv : bvc *
    ]
}
