//! Commodore's two codes for characters: PETSCII, which is printed and typed, and the screen codes in video memory.
//!
//! Lower case gives the unshifted letters, which a C64 shows as capitals after power-on.

/// The pound sign, which has the place of ASCII's backslash.
pub const POUND: u8 = 0x5C;

/// The code of a letter. Any other byte stays as it is.
pub fn from_ascii(byte: u8) -> u8 {
    match byte {
        b'a'..=b'z' => byte - 0x20,
        b'A'..=b'Z' => byte + 0x80,
        _ => byte,
    }
}

/// The code of an ASCII character, or of one that PETSCII has in place of one. A line end is the RETURN key.
pub fn from_character(character: char) -> Option<u8> {
    match character {
        '\n' => Some(b'\r'),
        '£' => Some(POUND),
        '↑' => Some(0x5E),
        '←' => Some(0x5F),
        _ => u8::try_from(character).ok().filter(u8::is_ascii).map(from_ascii),
    }
}

/// The screen code that shows a PETSCII code. A control code shows as it does between quotes, in reverse.
pub fn screen_code(petscii: u8) -> u8 {
    match petscii {
        0x00..=0x1F => petscii + 0x80,
        0x20..=0x3F => petscii,
        0x40..=0x5F | 0xA0..=0xBF => petscii - 0x40,
        0x60..=0x7F => petscii - 0x20,
        0x80..=0x9F => petscii + 0x40,
        0xC0..=0xFE => petscii - 0x80,
        0xFF => 0x5E,
    }
}

/// The screen code of a character from the space to `z`, or of one that PETSCII has in place of one.
pub fn screen_code_of_character(character: char) -> Option<u8> {
    from_character(character).filter(|code| matches!(code, 0x20..=0x60 | 0xC1..=0xDA)).map(screen_code)
}
