//! From power-on to the first instruction of the user's program.

use std::sync::Arc;

use rasterline_formats::{crt, flat};
use rasterline_object::{Block, Image};
use rasterline_sim::{
    Address, C64, Cartridge, CartridgeMode, Cycle, KERNAL_RAM, Machine, Model, NEVER, Registers, Stop,
};

use super::Firmware;
use crate::{Error, Result};

const BASIC_START: Address = 0x0801;
const SCREEN: Address = 0x0400;
const COLOUR_RAM: Address = 0xD800;
const CARTRIDGE_HEADER: Address = 0x8000;
const RESET_VECTOR: Address = 0xFFFC;

const START_OF_BASIC: Address = 0x2B;
const START_OF_VARIABLES: Address = 0x2D;
const END_OF_BASIC: Address = 0x37;
const JIFFY: Address = 0xA2;
const END_OF_LOAD: Address = 0xAE;
const LAST_DEVICE: Address = 0xBA;
const KEYS_WAITING: Address = 0xC6;
const KEY_BUFFER: Address = 0x0277;
const IS_PAL: Address = 0x02A6;

/// The stack pointer of a program that `SYS` has started.
const STACK_AT_START: u8 = 0xF6;
/// Where BASIC goes on after `SYS`, and where it prints its prompt.
const AFTER_SYS: Address = 0xE147;
const READY: Address = 0xA474;

/// Commodore's ROMs take about 2.2 million cycles to reach the prompt.
const BOOT_LIMIT_IN_FRAMES: u64 = 500;
/// `READY.` in screen codes.
const PROMPT: [u8; 6] = [0x12, 0x05, 0x01, 0x04, 0x19, 0x2E];

/// A C64 that has started up and is idle at the top of a frame, with interrupts on. It draws no pictures until
/// [`C64::draw_frames_from`] asks for them.
pub(crate) fn boot_c64(model: Model, firmware: &Firmware) -> Result<C64> {
    let mut c64: C64 = powered_on(model, firmware);
    match firmware.built_in_start {
        Some(start) => boot_built_in(&mut c64, start),
        None => boot_users_roms(&mut c64)?,
    }
    c64.poke(LAST_DEVICE, 8);
    Ok(c64)
}

/// A C64 that has just been switched on with `cartridge` in its slot.
pub(crate) fn boot_cartridge(model: Model, firmware: &Firmware, cartridge: &Arc<Cartridge>) -> Result<C64> {
    let mut c64: C64 = powered_on(model, firmware);
    c64.set_cartridge(Some(Arc::clone(cartridge)));
    let start: Address = if firmware.built_in_start.is_none() || cartridge.mode == CartridgeMode::Ultimax {
        word_at(&c64, RESET_VECTOR)
    } else {
        c64.load(IS_PAL, &[u8::from(model == Model::Pal)]);
        let message: &str = "the cartridge has no CBM80 signature at $8004, so only BASIC could start it";
        autostart(&c64).ok_or_else(|| Error::input_with_help(message, "give the real ROMs with `--roms DIR`"))?
    };
    c64.set_registers(Registers { pc: start, ..Registers::default() });
    Ok(c64)
}

fn powered_on(model: Model, firmware: &Firmware) -> C64 {
    let mut c64: C64 = C64::new(model, firmware.roms.clone());
    c64.draw_frames_from(NEVER);
    c64.load(0, &power_on_pattern());
    c64
}

fn word_at(c64: &C64, address: Address) -> Address {
    Address::from_le_bytes([c64.peek(address), c64.peek(address + 1)])
}

/// Where a KERNAL would jump at reset, if there is a cartridge's header in ROM or RAM.
fn autostart(c64: &C64) -> Option<Address> {
    let is_signed: bool = (CARTRIDGE_HEADER + 4..).zip(crt::AUTOSTART).all(|(address, byte)| c64.peek(address) == byte);
    is_signed.then(|| word_at(c64, CARTRIDGE_HEADER))
}

/// RAM chips wake in stripes, and some programs depend on that. These are the stripes that VICE has by default.
fn power_on_pattern() -> Vec<u8> {
    let [first, second]: [Vec<u8>; 2] =
        [[0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0, 0], [0xFF, 0xFF, 0, 0, 0, 0, 0xFF, 0xFF]].map(|stripe| stripe.repeat(0x800));
    [first, second].concat().repeat(2)
}

/// Clears memory from outside, which would take the 6510 a frame more.
fn boot_built_in(c64: &mut C64, start: Address) {
    c64.load(0, &[0; 0x100]);
    c64.load(*KERNAL_RAM[1].start(), &[0; 0x200]);
    c64.load(SCREEN, &[b' '; 1000]);
    for cell in COLOUR_RAM..COLOUR_RAM + 1000 {
        c64.poke(cell, 14);
    }
    c64.load(BASIC_START - 1, &[0; 3]);
    c64.load(START_OF_BASIC, &BASIC_START.to_le_bytes());
    c64.load(END_OF_BASIC, &[0x00, 0xA0]);
    c64.load(IS_PAL, &[u8::from(c64.model() == Model::Pal)]);
    c64.set_registers(Registers { pc: start, sp: STACK_AT_START, ..Registers::default() });
    run_frame(c64);
}

fn boot_users_roms(c64: &mut C64) -> Result<()> {
    c64.set_registers(Registers { pc: word_at(c64, RESET_VECTOR), ..Registers::default() });
    let failed = |reason: String| Error::input_with_help(reason, "check that they are a C64's KERNAL and BASIC");
    for _ in 0..BOOT_LIMIT_IN_FRAMES {
        let is_ready: bool = c64.screen_codes().chunks(40).any(|row| row.starts_with(&PROMPT));
        // The frame after the prompt lets BASIC reach its wait for a key.
        if let Stop::Jam { address, .. } = run_frame(c64) {
            return Err(failed(format!("the ROMs jam the CPU at ${address:04x} while they start")));
        }
        if is_ready && !c64.registers().interrupt {
            return Ok(());
        }
    }
    Err(failed(format!("the ROMs show no READY prompt in {BOOT_LIMIT_IN_FRAMES} frames")))
}

fn run_frame(c64: &mut C64) -> Stop {
    // The raster register is a cycle late on line 0, and a test that looks at once should not see the last line.
    c64.run(end_of_frame(c64, 1) + 1)
}

/// The cycle at which `pictures` more will be complete.
pub(crate) fn end_of_frame(c64: &C64, pictures: u64) -> Cycle {
    let length: Cycle = c64.model().cycles_per_frame();
    (c64.cycle() / length).saturating_add(pictures).saturating_mul(length)
}

/// Loads `image` into a booted machine and starts it: at `start` if that is given, else where the image says. With
/// the user's ROMs, a BASIC program is started by `RUN`.
pub(crate) fn start_program(c64: &mut C64, firmware: &Firmware, image: &Image, start: Option<Address>) -> Result<()> {
    let (Some(entry), Some(last)) = (start.or_else(|| flat::start_address(image)), image.blocks.last()) else {
        return Err(Error::input("the program has no bytes to run"));
    };
    let has_basic: bool = firmware.built_in_start.is_none();
    let basic_program: Option<&Block> = image.blocks.iter().find(|block| starts_with_basic(block));
    let lacks_sys: bool = basic_program.is_some_and(|block| block.address == entry);
    let needs_run: bool =
        start.is_none() && basic_program.is_some() && (lacks_sys || flat::basic_sys(image) == Some(entry));
    if needs_run && lacks_sys && !has_basic {
        let message: &str = "this is a BASIC program with no plain `SYS` number, and the built-in ROMs have no BASIC";
        return Err(Error::input_with_help(message, "give `--roms DIR`, or the machine code's address with `--start`"));
    }

    let end: [u8; 2] = (last.end() as Address).to_le_bytes();
    c64.load(START_OF_VARIABLES, &end);
    c64.load(END_OF_LOAD, &end);
    if needs_run && has_basic {
        wait_for_keyboard_scan(c64);
        c64.load(KEY_BUFFER, b"RUN\r");
        c64.load(KEYS_WAITING, &[4]);
    } else {
        let return_address: Address = if has_basic { READY } else { AFTER_SYS };
        c64.load(0x0101 + Address::from(STACK_AT_START), &(return_address - 1).to_le_bytes());
        c64.set_registers(Registers { pc: entry, sp: STACK_AT_START, interrupt: false, ..Registers::default() });
    }
    for block in &image.blocks {
        c64.load(block.address, &block.bytes);
    }
    if let Some(pc) = autostart(c64).filter(|_| start.is_none() && entry == CARTRIDGE_HEADER) {
        c64.set_registers(Registers { pc, ..Registers::default() });
    }
    Ok(())
}

/// A key arrives in the system's interrupt, so a real program always starts at about the same time after one.
fn wait_for_keyboard_scan(c64: &mut C64) {
    let (jiffy, limit): (u8, Cycle) = (c64.peek(JIFFY), c64.cycle() + c64.model().cycles_per_frame());
    while (c64.peek(JIFFY) == jiffy || c64.registers().interrupt) && c64.cycle() < limit {
        c64.run(c64.cycle() + 1);
    }
}

/// Whether a C64's first line of BASIC is in `block`: a link to just past the line's closing zero, or a `SYS`.
fn starts_with_basic(block: &Block) -> bool {
    let program: Option<&[u8]> = BASIC_START.checked_sub(block.address).and_then(|skip| block.bytes.get(skip.into()..));
    let Some([low, high, _, _, text @ ..]) = program else { return false };
    let link: usize = Address::from_le_bytes([*low, *high]).into();
    let next_line = text.iter().position(|&byte| byte == 0).map(|length| usize::from(BASIC_START) + 5 + length);
    next_line == Some(link) || text.first() == Some(&0x9E)
}
