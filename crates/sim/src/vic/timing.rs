//! The chips' timing: what happens in which cycle of a line, and where the beam then is.

/// A cycle within a raster line, counted from 1 as Christian Bauer's article does.
pub(crate) type LineCycle = u8;

/// The bus is requested this many cycles before the VIC-II takes it.
pub(super) const BUS_WARNING: u8 = 3;
pub(super) const FIRST_REFRESH: LineCycle = 11;
pub(super) const BAD_LINE_REQUEST: LineCycle = 12;
pub(super) const LOAD_VIDEO_COUNTER: LineCycle = 14;
pub(super) const FIRST_MATRIX_FETCH: LineCycle = 15;
pub(super) const SPRITE_CRUNCH: LineCycle = 15;
pub(super) const FIRST_GRAPHICS_FETCH: LineCycle = 16;
pub(super) const ADVANCE_SPRITE_ROW: LineCycle = 16;
pub(super) const LAST_MATRIX_FETCH: LineCycle = 54;
pub(super) const LAST_GRAPHICS_FETCH: LineCycle = 55;
pub(super) const TOGGLE_SPRITE_EXPANSION: LineCycle = 56;
pub(super) const ADVANCE_ROW_COUNTER: LineCycle = 58;
/// The cycle that puts out X coordinates 0 to 7.
const LEFT_ORIGIN: LineCycle = 15;
/// The cycle that puts out a picture's first eight columns.
pub(super) const FIRST_VISIBLE: LineCycle = 14;
/// Each sprite is fetched in two cycles.
pub(super) const SPRITE_SLOTS: u8 = 16;
pub(super) const LONGEST_LINE: usize = 65;

/// Which C64 it is. The VIC-II sets the television standard, and the other chips are those that were sold with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Model {
    /// The 6569.
    #[default]
    Pal = timing(0, 63, 58, 58),
    /// The 6567R8.
    Ntsc = timing(1, 65, 59, 59),
    /// The 6567R56A, whose lines are a cycle shorter and whose frames are a line shorter.
    OldNtsc = timing(2, 64, 59, 58),
    /// The C64C's 8565.
    NewPal = timing(3, 63, 58, 58),
    /// The C64C's 8562.
    NewNtsc = timing(4, 65, 59, 59),
}

/// A model's value holds the figures that every span asks for, a byte each, which spares it a look-up in a table.
const fn timing(index: u8, line: LineCycle, first_sprite_fetch: LineCycle, sprite_display_check: LineCycle) -> u32 {
    u32::from_le_bytes([index, line, first_sprite_fetch, sprite_display_check])
}

impl Model {
    pub const ALL: [Self; 5] = [Self::Pal, Self::Ntsc, Self::OldNtsc, Self::NewPal, Self::NewNtsc];

    /// Its place in [`Model::ALL`].
    pub const fn index(self) -> usize {
        self as u8 as usize
    }

    pub const fn is_pal(self) -> bool {
        matches!(self, Self::Pal | Self::NewPal)
    }

    /// Whether it has the later chips: an 8565 or 8562, two 8521s and an 8580.
    pub const fn is_c64c(self) -> bool {
        matches!(self, Self::NewPal | Self::NewNtsc)
    }

    pub const fn cycles_per_line(self) -> u8 {
        (self as u32 >> 8) as u8
    }

    pub const fn lines(self) -> u16 {
        [312, 263, 262, 312, 263][self.index()]
    }

    pub const fn cycles_per_frame(self) -> u64 {
        self.cycles_per_line() as u64 * self.lines() as u64
    }

    pub const fn cycles_per_second(self) -> u32 {
        if self.is_pal() { 985_248 } else { 1_022_727 }
    }

    /// The raster line in a picture's top row.
    pub const fn first_visible_line(self) -> u16 {
        if self.is_pal() { 16 } else { 28 }
    }

    /// A picture's height. An NTSC picture runs on into the next frame's first twelve or thirteen lines.
    pub const fn visible_lines(self) -> u16 {
        if self.is_pal() { 272 } else { 247 }
    }

    /// The line and the cycle in it, counted from 0, at a time since power-on.
    pub const fn beam(self, now: u64) -> (u16, u8) {
        // Division by a constant is much quicker.
        let (lines, cycle): (u64, u64) = match self {
            Self::Pal | Self::NewPal => (now / 63 % 312, now % 63),
            Self::Ntsc | Self::NewNtsc => ((now / 65 + self.power_on_line() as u64) % 263, now % 65),
            Self::OldNtsc => ((now / 64 + self.power_on_line() as u64) % 262, now % 64),
        };
        (lines as u16, cycle as u8)
    }

    /// How many times the beam has returned to line 0 by a time since power-on.
    pub const fn frames_at(self, now: u64) -> u64 {
        (now + self.power_on_line() as u64 * self.cycles_per_line() as u64) / self.cycles_per_frame()
    }

    /// A line between two pictures, so that a run of N frames ends with N pictures.
    pub(super) const fn power_on_line(self) -> u16 {
        match self {
            Self::Pal | Self::NewPal => 0,
            Self::Ntsc | Self::NewNtsc => 13,
            Self::OldNtsc => 14,
        }
    }

    /// The cycle that fetches sprite 0's pointer. Each sprite takes two cycles, running on into the next line.
    pub(super) const fn first_sprite_fetch(self) -> LineCycle {
        (self as u32 >> 16) as LineCycle
    }

    /// The cycle in which a sprite's counter is loaded, and the chip decides whether the sprite shows.
    pub(super) const fn sprite_display_check(self) -> LineCycle {
        (self as u32 >> 24) as LineCycle
    }

    /// The first of the two cycles in which a sprite's DMA can start.
    pub(super) const fn sprite_start(self) -> LineCycle {
        self.first_sprite_fetch() - BUS_WARNING
    }

    /// How many cycles ago sprite 0's pointer was fetched: sprite `n` owns slots `2n` and `2n + 1`.
    pub(super) const fn sprite_slot(self, cycle: LineCycle) -> u8 {
        let first: LineCycle = self.first_sprite_fetch();
        if cycle >= first { cycle - first } else { cycle + self.cycles_per_line() - first }
    }

    /// The sprite X coordinate of the first of the eight pixels that a cycle puts out.
    pub(super) const fn beam_x(self, cycle: LineCycle) -> u16 {
        let wrap: u16 = self.x_coordinates();
        match (self.cycles_per_line(), cycle) {
            (_, ..LEFT_ORIGIN) => wrap - (LEFT_ORIGIN - cycle) as u16 * 8,
            // The counter has only 512 values for 520 pixels, so it shows eight of them twice.
            (65, 64..) => (cycle - LEFT_ORIGIN - 1) as u16 * 8,
            _ => (cycle - LEFT_ORIGIN) as u16 * 8,
        }
    }

    /// The cycles that put out coordinate `x`.
    pub(super) const fn cycles_at_x(self, x: u16) -> Cycles {
        let cycle: LineCycle = (x / 8) as u8 + LEFT_ORIGIN;
        let (first, last): (LineCycle, LineCycle) = match (self.cycles_per_line(), cycle) {
            (63, 78..) => return Cycles::NONE,
            (63, 64..) => (cycle - 63, cycle - 63),
            (65, 63) => (63, 64),
            (65, 64) => (65, 65),
            (_, 65..) => (cycle - 64, cycle - 64),
            _ => (cycle, cycle),
        };
        Cycles::between(first, last)
    }

    /// The place in the line of coordinate `x`, which is right everywhere but in the sprites' fetches.
    pub(super) const fn pixel_at_x(self, x: u16) -> usize {
        let pixel: usize = x as usize + LEFT_ORIGIN as usize * 8;
        let wrap: u16 = self.x_coordinates();
        if x < wrap && pixel >= wrap as usize { pixel - wrap as usize } else { pixel }
    }

    /// How many X coordinates the beam passes. A PAL sprite at 504 or more never shows.
    pub(super) const fn x_coordinates(self) -> u16 {
        if self.cycles_per_line() == 63 { 504 } else { 512 }
    }
}

/// A set of the cycles of one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cycles(u128);

impl Cycles {
    pub(super) const NONE: Self = Self(0);

    pub(super) const fn between(first: LineCycle, last: LineCycle) -> Self {
        Self((2 << last) - (1 << first))
    }

    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) const fn contains(self, cycle: LineCycle) -> bool {
        self.0 >> cycle & 1 != 0
    }

    /// The first member after `cycle`, or a number past the end of any line.
    pub(super) const fn first_after(self, cycle: LineCycle) -> LineCycle {
        cycle + 1 + (self.0 >> (cycle + 1)).trailing_zeros() as u8
    }

    /// How many members follow each other from `cycle` on.
    pub(super) const fn run_from(self, cycle: LineCycle) -> u8 {
        (self.0 >> cycle).trailing_ones() as u8
    }

    /// How many members follow each other up to `cycle`.
    pub(super) const fn run_up_to(self, cycle: LineCycle) -> u8 {
        (self.0 << (127 - cycle)).leading_ones() as u8
    }

    /// The cycles in which the bus is requested for these sprites.
    #[inline(always)]
    pub(super) fn of_sprites(model: Model, sprites: u8) -> Self {
        static TABLES: [[Cycles; 256]; Model::ALL.len()] = [
            sprite_requests(Model::Pal),
            sprite_requests(Model::Ntsc),
            sprite_requests(Model::OldNtsc),
            sprite_requests(Model::NewPal),
            sprite_requests(Model::NewNtsc),
        ];
        TABLES[model.index()][usize::from(sprites)]
    }
}

const fn sprite_requests(model: Model) -> [Cycles; 256] {
    let mut table: [Cycles; 256] = [Cycles::NONE; 256];
    let mut sprites: usize = 1;
    while sprites < 256 {
        let first: LineCycle = model.sprite_start() + 2 * sprites.trailing_zeros() as u8;
        let unwrapped: u128 = Cycles::between(first, first + BUS_WARNING + 1).0;
        let line: u128 = Cycles::between(1, model.cycles_per_line()).0;
        let lowest = Cycles((unwrapped | unwrapped >> model.cycles_per_line()) & line);
        table[sprites] = table[sprites & (sprites - 1)].union(lowest);
        sprites += 1;
    }
    table
}
