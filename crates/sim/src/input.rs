//! The keyboard and the joysticks.

use std::ops::BitOr;

/// A joystick socket. Most games read the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    One,
    Two,
}

/// The switches of a joystick that are closed. Join them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Joystick(u8);

impl Joystick {
    pub const NONE: Joystick = Joystick(0);
    pub const UP: Joystick = Joystick(0x01);
    pub const DOWN: Joystick = Joystick(0x02);
    pub const LEFT: Joystick = Joystick(0x04);
    pub const RIGHT: Joystick = Joystick(0x08);
    pub const FIRE: Joystick = Joystick(0x10);
}

impl BitOr for Joystick {
    type Output = Joystick;

    fn bitor(self, other: Joystick) -> Joystick {
        Joystick(self.0 | other.0)
    }
}

/// A key, by its place in the matrix: eight times its line of port A, plus its line of port B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

#[rustfmt::skip]
const KEY_NAMES: [&str; 64] = [
    "delete", "return", "right", "f7",   "f1",     "f3",        "f5", "down",
    "3",      "w",      "a",     "4",    "z",      "s",         "e",  "shift",
    "5",      "r",      "d",     "6",    "c",      "f",         "t",  "x",
    "7",      "y",      "g",     "8",    "b",      "h",         "u",  "v",
    "9",      "i",      "j",     "0",    "m",      "k",         "o",  "n",
    "+",      "p",      "l",     "-",    ".",      ":",         "@",  ",",
    "£",      "*",      ";",     "home", "rshift", "=",         "↑",  "/",
    "1",      "←",      "ctrl",  "2",    "space",  "commodore", "q",  "stop",
];

/// Each shifted character, then the character of its key.
const SHIFTED_CHARACTERS: [&str; 14] =
    ["!1", "\"2", "#3", "$4", "%5", "&6", "'7", "(8", ")9", "[:", "];", "<,", ">.", "?/"];

impl Key {
    pub const SHIFT: Key = Key(15);

    /// The key with this character or word on it, such as `a`, `f1` or `stop`, in any letter case.
    pub fn from_name(name: &str) -> Option<Key> {
        KEY_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|place| Key(place as u8))
    }

    /// The key that types `character`, and whether it takes the shift key. Letters of either case take none.
    pub fn for_char(character: char) -> Option<(Key, bool)> {
        if let Some(name) = SHIFTED_CHARACTERS.iter().find_map(|pair| pair.strip_prefix(character)) {
            return Key::from_name(name).map(|key| (key, true));
        }
        let key: Option<Key> = match character {
            ' ' => Key::from_name("space"),
            '\n' | '\r' => Key::from_name("return"),
            '^' => Key::from_name("↑"),
            '_' => Key::from_name("←"),
            _ => Key::from_name(character.encode_utf8(&mut [0; 4])),
        };
        key.map(|key| (key, false))
    }
}

/// All the switches on the first CIA's ports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Switches {
    /// For each line of port A, the lines of port B that a key joins it to.
    keys: [u8; 8],
    joysticks: [Joystick; 2],
}

impl Switches {
    pub(crate) fn set_key(&mut self, key: Key, is_down: bool) {
        let row: &mut u8 = &mut self.keys[usize::from(key.0 / 8)];
        let bit: u8 = 1 << (key.0 % 8);
        *row = if is_down { *row | bit } else { *row & !bit };
    }

    pub(crate) fn set_joystick(&mut self, port: Port, joystick: Joystick) {
        self.joysticks[port as usize] = joystick;
    }

    /// The levels on ports A and B when the chip gives them these. A low level spreads through every closed key, in
    /// both directions, so three keys can fake a fourth.
    pub(crate) fn levels(&self, port_a: u8, port_b: u8) -> [u8; 2] {
        let mut low: [u8; 2] =
            [!port_a | self.joysticks[Port::Two as usize].0, !port_b | self.joysticks[Port::One as usize].0];
        loop {
            let before: [u8; 2] = low;
            for (line, &joined) in self.keys.iter().enumerate() {
                if low[0] & 1 << line != 0 || low[1] & joined != 0 {
                    low = [low[0] | 1 << line, low[1] | joined];
                }
            }
            if low == before {
                return low.map(|lines| !lines);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(names: &[&str]) -> Switches {
        let mut switches = Switches::default();
        names.iter().for_each(|name| switches.set_key(Key::from_name(name).unwrap(), true));
        switches
    }

    #[test]
    fn a_key_joins_its_two_lines_in_both_directions() {
        let switches: Switches = holding(&["space"]);
        assert_eq!(switches.levels(0x7F, 0xFF), [0x7F, 0xEF]);
        assert_eq!(switches.levels(0xFF, 0xEF), [0x7F, 0xEF]);
        assert_eq!(switches.levels(0xFE, 0xFF), [0xFE, 0xFF]);
    }

    #[test]
    fn three_corners_of_a_square_fake_the_fourth() {
        // W and A share a line of port A, and A and D one of port B. R completes the square.
        assert_eq!(holding(&["w", "a", "d"]).levels(0xFB, 0xFF), [0xF9, 0xF9]);
    }

    #[test]
    fn the_second_joystick_is_on_port_a() {
        let mut switches = Switches::default();
        switches.set_joystick(Port::Two, Joystick::RIGHT | Joystick::FIRE);
        switches.set_joystick(Port::One, Joystick::UP);
        assert_eq!(switches.levels(0x7F, 0xFF), [0x67, 0xFE]);
    }

    #[test]
    fn characters_find_their_keys() {
        assert_eq!(Key::for_char('A'), Some((Key(10), false)));
        assert_eq!(Key::for_char('?'), Some((Key(55), true)));
        assert_eq!(Key::for_char('\n'), Some((Key(1), false)));
        assert_eq!(Key::for_char('{'), None);
    }
}
