//! The 16 KB of memory and the colour RAM that the VIC-II sees.

/// One bank as the VIC-II sees it. It holds for as long as the chip is catching up.
#[derive(Clone, Copy)]
pub(crate) struct VideoMemory<'a> {
    pub(crate) ram: &'a [u8; 0x10000],
    pub(crate) colours: &'a [u8; 0x400],
    /// The CPU's address of the bank's first byte.
    pub(crate) bank: u16,
    /// The character ROM, or the top of an Ultimax cartridge.
    pub(crate) rom: &'a [u8; 0x1000],
    /// Where in the bank `rom` hides the RAM, or [`Self::NO_ROM`].
    pub(crate) rom_window: u16,
    /// What the CPU has on the data bus while the VIC-II waits for it.
    pub(crate) cpu_data: u8,
}

impl VideoMemory<'_> {
    pub(crate) const NO_ROM: u16 = 0xffff;
    /// Where a cartridge in Ultimax mode has its ROM, in every bank.
    pub(crate) const CARTRIDGE_WINDOW: u16 = 0x3000;

    /// The character ROM is in every other bank.
    #[inline]
    pub(crate) fn font_window(bank: u16) -> u16 {
        if bank & 0x4000 == 0 { 0x1000 } else { Self::NO_ROM }
    }

    pub(super) fn in_bank(self, bank: u16) -> Self {
        let has_cartridge: bool = self.rom_window == Self::CARTRIDGE_WINDOW;
        Self { bank, rom_window: if has_cartridge { self.rom_window } else { Self::font_window(bank) }, ..self }
    }

    #[inline]
    pub(super) fn is_rom(&self, address: u16) -> bool {
        address & 0x3000 == self.rom_window
    }

    /// The 64 bytes that a sprite's pointer names.
    #[inline(always)]
    pub(super) fn sprite_block(&self, pointer: u8) -> &[u8; 64] {
        let address = u16::from(pointer) << 6;
        if self.is_rom(address) {
            &self.rom.as_chunks().0[usize::from(pointer & 63)]
        } else {
            &self.ram.as_chunks().0[usize::from((self.bank | address) >> 6)]
        }
    }

    #[inline]
    pub(crate) fn read(&self, address: u16) -> u8 {
        if self.is_rom(address) {
            self.rom[usize::from(address & 0xfff)]
        } else {
            self.ram[usize::from(self.bank | address)]
        }
    }
}
