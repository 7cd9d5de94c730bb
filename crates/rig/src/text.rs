//! Characters as a C64 codes them. As in the classic dialect, lower case gives the unshifted letters.

pub fn petscii(character: char) -> Option<u8> {
    match character {
        'a'..='z' => Some(character as u8 - 0x20),
        'A'..='Z' => Some(character as u8 + 0x80),
        '\n' => Some(b'\r'),
        '£' => Some(0x5C),
        '↑' => Some(0x5E),
        '←' => Some(0x5F),
        _ => u8::try_from(character).ok().filter(u8::is_ascii),
    }
}

pub fn screen_code(character: char) -> Option<u8> {
    match petscii(character)? {
        code @ 0x20..=0x3F => Some(code),
        code @ 0x40..=0x5F => Some(code - 0x40),
        0x60 => Some(0x40),
        code @ 0xC1..=0xDA => Some(code - 0x80),
        _ => None,
    }
}
