//! The font that stands in for the character ROM. Letters, digits and punctuation are the font8x8 crate's, from a
//! public-domain font by Marcel Sondaar and IBM. The PETSCII graphics are drawn here.

use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
use rasterline_sim::screen_character;

/// Eight rows from the top, with the leftmost pixel in the highest bit.
type Glyph = [u8; 8];

/// The upper-case and graphics set, then the lower-case set, each followed by its reverse.
pub fn character_rom() -> [u8; 0x1000] {
    let mut rom: [u8; 0x1000] = [0; 0x1000];
    for (index, rows) in rom.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let code = index as u8;
        let is_lower_case: bool = index >= 0x100;
        let reverse: u8 = if code >= 0x80 { 0xFF } else { 0 };
        *rows = glyph(screen_character(code, is_lower_case)).map(|row| row ^ reverse);
    }
    rom
}

/// The pixels of `columns` in the rows of `rows`, whose highest bit is the top.
fn cross(columns: u8, rows: u8) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|row| if rows << row >= 0x80 { columns } else { 0 }))
}

fn glyph(character: char) -> Glyph {
    let text: Option<Glyph> = match character {
        ' '..='~' => Some(BASIC_LEGACY[character as usize]),
        '£' => Some(LATIN_LEGACY[character as usize - 0xA0]),
        _ => None,
    };
    text.map_or_else(|| graphic(character).to_be_bytes(), |rows| rows.map(u8::reverse_bits))
}

fn graphic(character: char) -> u64 {
    let across = |rows: u8| cross(0xFF, rows);
    let down = |columns: u8| cross(columns, 0xFF);
    let [north, south, west, east]: [u64; 4] =
        [cross(0x18, 0xF8), cross(0x18, 0x1F), cross(0xF8, 0x18), cross(0x1F, 0x18)];
    let falling: u64 = 0xC0E0_7038_1C0E_0703;
    let rising: u64 = 0x0307_0E1C_3870_E0C0;
    let chequer: u64 = cross(0xCC, 0xCC) | cross(0x33, 0x33);
    match character {
        '─' => west | east,
        '│' => north | south,
        '┼' => north | south | west | east,
        '├' => north | south | east,
        '┤' => north | south | west,
        '┬' => south | west | east,
        '┴' => north | west | east,
        '┌' => south | east,
        '┐' => south | west,
        '└' => north | east,
        '┘' => north | west,
        '╭' => 0x0000_0003_0F0C_1818,
        '╮' => 0x0000_00C0_F030_1818,
        '╰' => 0x1818_0C0F_0300_0000,
        '╯' => 0x1818_30F0_C000_0000,
        '╲' => falling,
        '╱' => rising,
        '╳' => falling | rising,

        '🭶' => across(0x60),
        '🭷' => across(0x30),
        '🭸' => across(0x18),
        '🭹' => across(0x0C),
        '🭺' => across(0x06),
        '🭰' => down(0x60),
        '🭱' => down(0x30),
        '🭲' => down(0x18),
        '🭳' => down(0x0C),
        '🭴' => down(0x06),
        '🭼' => down(0xC0) | across(0x03),
        '🭽' => down(0xC0) | across(0xC0),
        '🭾' => down(0x03) | across(0xC0),
        '🭿' => down(0x03) | across(0x03),

        '▔' => across(0x80),
        '🮂' => across(0xC0),
        '🮃' => across(0xE0),
        '▁' => across(0x01),
        '▂' => across(0x03),
        '▃' => across(0x07),
        '▄' => across(0x0F),
        '▏' | '▎' => down(0xC0),
        '▍' => down(0xE0),
        '▌' => down(0xF0),
        '▕' | '🮇' => down(0x03),
        '🮈' => down(0x07),
        '▘' => cross(0xF0, 0xF0),
        '▝' => cross(0x0F, 0xF0),
        '▖' => cross(0xF0, 0x0F),
        '▗' => cross(0x0F, 0x0F),
        '▚' => cross(0xF0, 0xF0) | cross(0x0F, 0x0F),
        '◤' => 0xFFFE_FCF8_F0E0_C080,
        '◥' => 0xFF7F_3F1F_0F07_0301,

        '▒' => chequer,
        '🮕' => !chequer,
        '🮌' => chequer & down(0xF0),
        '🮏' => chequer & across(0x0F),
        '🮘' => 0xCC66_3399_CC66_3399,
        '🮙' => 0x3366_CC99_3366_CC99,

        '♠' => 0x1038_7CFE_FE54_3800,
        '♥' => 0x6CFE_FEFE_7C38_1000,
        '♣' => 0x3838_D6FE_D610_3800,
        '♦' => 0x1038_7CFE_7C38_1000,
        '●' => 0x0018_3C7E_7E3C_1800,
        '○' => 0x003C_6642_4266_3C00,
        'π' => 0x0000_FE6C_6C6C_6600,
        '↑' => 0x1038_7CFE_3838_3800,
        '←' => 0x1030_7EFE_7E30_1000,
        '✓' => 0x0006_060C_CC78_3000,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_two_spaces_of_each_set_are_blank() {
        let rom: [u8; 0x1000] = character_rom();
        let blanks: Vec<usize> = (0..0x200).filter(|index| rom[index * 8..][..8] == [0; 8]).collect();
        assert_eq!(blanks, [0x20, 0x60, 0x120, 0x160]);
    }
}
