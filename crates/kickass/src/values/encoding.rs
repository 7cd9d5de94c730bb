//! Characters into bytes. A character that an encoding does not know keeps its low byte.

use rasterline_object::petscii;

/// The 256 characters from this one on stand for bytes that no encoding touches.
pub(crate) const RAW_BYTES: u32 = 0x800;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Ascii,
    Commodore { is_screen_code: bool, has_lower_case: bool },
}

/// Characters, and the PETSCII code of each.
type Table = (&'static str, &'static [u8]);

const IN_BOTH_SETS: Table = (
    "\n\r\x0C\x0E\x0F\x7F\u{A0}£←↑│┌┐└┘├┤┬┴┼▁▂▃▄▌▍▎▏▔▕",
    b"\x8D\x0D\x93\x0E\x8E\x14\xE0\x5C\x5F\x5E\xDD\xF0\xEE\xED\xFD\xEB\xF3\xF2\xF1\xDB\xE4\xEF\xF9\xE2\xE1\xF5\xF4\xE5\xE3\xE7",
);
const WITH_LOWER_CASE: Table = ("━▒✓\u{F139}\u{F13A}", b"\xC0\xFF\xFA\xDF\xE9");
const WITH_GRAPHICS: Table =
    ("π━╭╮╯╰╱╲╳▒○●◤◥♠♣♥♦", b"\xFF\xC3\xD5\xC9\xCB\xCA\xCE\xCD\xD6\xE6\xD7\xD1\xE9\xDF\xC1\xD8\xD3\xDA");

/// The control codes and graphics that Unicode lacks are private characters from U+F100 on. Here 0 is none.
const PRIVATE: &[u8] = b"\x05\x1C\x1E\x1F\x81\x90\x95\x96\x97\x98\x99\x9A\x9B\x9C\x9E\x9F\
    \x85\x89\x86\x8A\x87\x8B\x88\x8C\x08\x09\x12\x92\x11\x9D\x91\0\x13\x94\xC4\xC5\xC6\xD2\xC7\xD4\xC8\xD9\xCC\xCF\xD0\xFA\
    \xDC\xE8\xEA\xF6\xF7\xF8\xEC\xFB\xFC\xFE\xBF";

fn to_petscii(character: char, has_lower_case: bool) -> Option<u8> {
    let find = |(characters, codes): Table| characters.chars().position(|other| other == character).map(|at| codes[at]);
    match character {
        'a'..='z' if has_lower_case => Some(character as u8 - 0x20),
        'A'..='Z' if has_lower_case => Some(character as u8 + 0x80),
        ' '..='[' | ']' => Some(character as u8),
        '\u{F122}'..='\u{F12D}' if has_lower_case => None,
        '\u{F100}'..='\u{F138}' => Some(PRIVATE[character as usize - 0xF100]).filter(|&code| code != 0),
        _ => find(IN_BOTH_SETS).or_else(|| find(if has_lower_case { WITH_LOWER_CASE } else { WITH_GRAPHICS })),
    }
}

impl Encoding {
    pub(crate) const USUAL: Encoding = Encoding::Commodore { is_screen_code: true, has_lower_case: true };

    pub(crate) const ALL: [(&str, Encoding); 5] = [
        ("ascii", Encoding::Ascii),
        ("petscii_mixed", Encoding::Commodore { is_screen_code: false, has_lower_case: true }),
        ("petscii_upper", Encoding::Commodore { is_screen_code: false, has_lower_case: false }),
        ("screencode_mixed", Encoding::USUAL),
        ("screencode_upper", Encoding::Commodore { is_screen_code: true, has_lower_case: false }),
    ];

    pub(crate) fn encode(self, character: char) -> u8 {
        let Encoding::Commodore { is_screen_code, has_lower_case } = self else { return character as u8 };
        match to_petscii(character, has_lower_case) {
            Some(code) if is_screen_code => petscii::screen_code(code),
            code => code.unwrap_or(character as u8),
        }
    }
}
