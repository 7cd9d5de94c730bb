//! From a pixel of the picture to the stores that made it what it is.

use std::sync::Arc;

use rasterline_object::Address;
use rasterline_sim::{C64, Cycle, Model, Region};

use super::Rig;
use crate::trail::{Recorder, Stamp};
use crate::wording::table;

const VIC: Address = 0xD000;
const X_HIGH_BITS: Address = 0xD010;
const CONTROL_1: Address = 0xD011;
const ENABLE: Address = 0xD015;
const CONTROL_2: Address = 0xD016;
const EXPAND_Y: Address = 0xD017;
const MEMORY: Address = 0xD018;
const EXPAND_X: Address = 0xD01D;
const BORDER: Address = 0xD020;
const BACKGROUND: Address = 0xD021;
const SPRITE_COLOURS: Address = 0xD027;
const COLOUR_RAM: Address = 0xD800;
const BANK: Address = 0xDD00;
const SPRITE_POINTERS: Address = 0x3F8;

/// The picture's x at the first column of characters, and at a sprite's X of 0.
const FIRST_COLUMN: i32 = 32;
const SPRITE_ORIGIN: i32 = 8;
/// The raster line of the first row of characters, before scrolling.
const FIRST_ROW: i32 = 48;
/// The cycle of a line in which the beam is at the picture's left edge.
const LEFT_EDGE: Cycle = 12;

/// The beam at one pixel.
struct Spot<'rig> {
    machine: &'rig C64,
    recorder: &'rig Recorder,
    x: i32,
    line: i32,
    cycle: Cycle,
}

/// A byte that has a say in the pixel, and what it is to it.
type Ingredient = (String, Address, Region);

impl Spot<'_> {
    fn register(&self, address: Address) -> u8 {
        let now = || match address {
            BANK => 3 - (self.machine.vic_state().bank >> 14) as u8,
            _ => self.machine.vic_state().registers[usize::from(address - VIC)],
        };
        let last: Option<Cycle> = self.recorder.last_store(address, Region::Io).map(|store| store.stamp.cycle);
        let has_changed: bool = last.is_some_and(|last| last > self.cycle);
        self.recorder.setting_at(address, self.cycle).filter(|_| has_changed).map_or_else(now, |stamp| stamp.value)
    }

    fn bank(&self) -> Address {
        Address::from(!self.register(BANK) & 3) << 14
    }

    fn matrix(&self) -> Address {
        self.bank() | Address::from(self.register(MEMORY) >> 4) << 10
    }

    fn sprite(&self, number: Address) -> Vec<Ingredient> {
        let bit = |register: Address| i32::from(self.register(register) >> number & 1);
        let left: i32 = SPRITE_ORIGIN + i32::from(self.register(VIC + 2 * number)) + 0x100 * bit(X_HIGH_BITS);
        let top = i32::from(self.register(VIC + 2 * number + 1)) + 1;
        let covers: bool = (left..left + (24 << bit(EXPAND_X))).contains(&self.x)
            && (top..top + (21 << bit(EXPAND_Y))).contains(&self.line);
        if bit(ENABLE) == 0 || !covers {
            return Vec::new();
        }
        vec![
            (format!("sprite {number}'s X"), VIC + 2 * number, Region::Io),
            (format!("sprite {number}'s Y"), VIC + 2 * number + 1, Region::Io),
            (format!("sprite {number}'s colour"), SPRITE_COLOURS + number, Region::Io),
            (format!("sprite {number}'s pointer"), self.matrix() + SPRITE_POINTERS + number, Region::Ram),
        ]
    }

    /// The row and the column of characters, and the line within the row. `None` in the border.
    fn cell(&self) -> Option<(Address, Address, Address)> {
        let x: i32 = self.x - FIRST_COLUMN - i32::from(self.register(CONTROL_2) & 7);
        let y: i32 = self.line - FIRST_ROW - i32::from(self.register(CONTROL_1) & 7);
        ((0..320).contains(&x) && (0..200).contains(&y)).then_some((
            y as Address / 8,
            x as Address / 8,
            y as Address % 8,
        ))
    }

    fn ingredients(&self) -> Vec<Ingredient> {
        let mut bytes: Vec<(&str, Address, Region)> = vec![("border", BORDER, Region::Io)];
        if let Some((row, column, line)) = self.cell() {
            let cell: Address = 40 * row + column;
            bytes = vec![("screen", self.matrix() + cell, Region::Ram), ("colour", COLOUR_RAM + cell, Region::Io)];
            let graphics: Address = self.bank() | Address::from(self.register(MEMORY) & 0x0E) << 10;
            if self.register(CONTROL_1) & 0x20 != 0 {
                bytes.push(("bitmap", (graphics & 0xE000) + 8 * cell + line, Region::Ram));
            } else if let Some(code) = self.recorder.last_store(self.matrix() + cell, Region::Ram) {
                bytes.push(("character", graphics + 8 * Address::from(code.stamp.value) + line, Region::Ram));
            }
            bytes.extend([("background", BACKGROUND, Region::Io), ("memory", MEMORY, Region::Io)]);
        }
        bytes.extend([("control 1", CONTROL_1, Region::Io), ("control 2", CONTROL_2, Region::Io)]);
        let named = bytes.into_iter().map(|(name, address, region)| (name.to_owned(), address, region));
        (0..8).flat_map(|number| self.sprite(number)).chain(named).collect()
    }
}

impl Rig {
    /// A note on the store that was in force in a register of the VIC-II as the last whole frame's `line` ended. It
    /// needs a recorder.
    pub fn maker_of_setting(&self, register: Address, line: u16) -> Option<String> {
        let machine: &C64 = self.as_c64()?;
        let model: Model = machine.model();
        let frame: Cycle = (self.cycle() / model.cycles_per_frame()).saturating_sub(1) * model.cycles_per_frame();
        let end: Cycle = frame + (Cycle::from(line) + 1) * Cycle::from(model.cycles_per_line()) - 1;
        let cycle: Cycle = if self.is_last_frame_current(machine) { end } else { self.cycle() };
        let Stamp { cycle, value, writer, .. } = self.recorder()?.setting_at(register, cycle)?;
        Some(format!("${register:04x} was ${value:02x} on line {line}, from {}", self.describe_deed(writer, cycle)))
    }

    /// A note on the stores behind a pixel of the picture that the test has just looked at. It needs a recorder.
    pub fn makers_of_pixel(&self, x: usize, y: usize) -> Option<String> {
        let machine: &C64 = self.as_c64()?;
        let model: Model = machine.model();
        let line: u16 = (model.first_visible_line() + y as u16) % model.lines();
        let frame: Cycle = (self.cycle() / model.cycles_per_frame()).saturating_sub(1) * model.cycles_per_frame();
        let mut line_starts = (frame..).step_by(model.cycles_per_line().into());
        let drawn: Cycle = line_starts.find(|&start| model.beam(start).0 == line)? + LEFT_EDGE + x as Cycle / 8;
        // A picture that is no frame of the machine's was drawn from the registers as they stand.
        let is_frame: bool =
            self.still.as_ref().zip(machine.frame()).is_some_and(|(seen, last)| Arc::ptr_eq(seen, last));
        let cycle: Cycle = if is_frame { drawn } else { self.cycle() };
        let spot = Spot { machine, recorder: self.recorder()?, x: x as i32, line: line.into(), cycle };
        let row = |(name, address, region): Ingredient| {
            let setting: Option<Stamp> = spot.recorder.setting_at(address, cycle).filter(|_| region == Region::Io);
            let stamp: Stamp = setting.or_else(|| Some(spot.recorder.last_store(address, region)?.stamp))?;
            let lateness: &str = if stamp.cycle > cycle { ", after the beam" } else { "" };
            Some(vec![
                name,
                format!("${address:04x} = ${:02x}", stamp.value),
                self.code_name(self.locate(stamp.writer)),
                self.source_of(stamp.writer).unwrap_or_default(),
                format!("{}{lateness}", self.clock().moment(stamp.cycle)?),
            ])
        };
        let rows: Vec<Vec<String>> = spot.ingredients().into_iter().filter_map(row).collect();
        let cell: String =
            spot.cell().map(|(row, column, _)| format!(", row {row}, column {column}")).unwrap_or_default();
        let heading: String = format!("pixel({x}, {y}) is on raster line {line}{cell}");
        Some(if rows.is_empty() {
            heading
        } else {
            format!("{heading}, and these stores made it:\n{}", table(&rows, "  ").trim_end())
        })
    }
}
