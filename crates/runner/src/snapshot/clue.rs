//! Where a snapshot first differs, as something in the machine whose last store can be named.

use rasterline_object::Address;
use rasterline_rig::{Place, Rig};

use super::Content;

const VIC: Address = 0xD000;
const SPRITE_ENABLE: Address = 0xD015;
const SPRITE_COLOURS: Address = 0xD027;
const SPRITE_POINTERS: Address = 0x3F8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Clue {
    Pixel(usize, usize),
    /// A byte of a `memory` section: the heading of its row, and its place in the row.
    Byte(String, Address),
    /// A sprite, and the first word of the field that differs.
    Sprite(Address, String),
}

/// A snapshot at which a replay is to stop, and follow up its differences.
#[derive(Clone, Debug)]
pub(crate) struct Inquiry {
    pub slug: String,
    pub clues: Vec<Clue>,
}

impl Clue {
    pub(crate) fn between(stored: &Content, actual: &Content) -> Option<Clue> {
        match (stored, actual) {
            (Content::Picture(stored), Content::Picture(actual)) => {
                stored.first_difference(actual).map(|(x, y)| Clue::Pixel(x, y))
            }
            (Content::Text(stored), Content::Text(actual)) => Clue::in_text(stored, actual),
            _ => None,
        }
    }

    fn in_text(stored: &str, actual: &str) -> Option<Clue> {
        let (index, (old, new)): (usize, (&str, &str)) =
            stored.lines().zip(actual.lines()).enumerate().find(|(_, (old, new))| old != new)?;
        let section: &str = actual.lines().take(index).filter(|line| !line.starts_with(' ')).last()?;
        let (_, old): (&str, &str) = old.trim().split_once(' ')?;
        let (heading, new): (&str, &str) = new.trim().split_once(' ')?;
        let differing = |separator: char| {
            let pairs = old.trim().split(separator).zip(new.trim().split(separator));
            (0..).zip(pairs).find(|(_, (old, new))| old != new)
        };
        match section {
            "memory" => differing(' ').map(|(offset, _)| Clue::Byte(heading.to_owned(), offset)),
            "sprites" => {
                let (_, (old, new)): (Address, (&str, &str)) = differing(',')?;
                let field: &str = if old == "off" { old } else { new.split_whitespace().next()? };
                Some(Clue::Sprite(heading.parse().ok()?, field.to_owned()))
            }
            _ => None,
        }
    }

    /// `rig` is as it was when the snapshot was taken.
    pub(crate) fn notes(&self, rig: &Rig) -> Vec<String> {
        let address: Option<Address> = match self {
            Clue::Pixel(x, y) => return rig.makers_of_pixel(*x, *y).into_iter().collect(),
            Clue::Byte(heading, offset) => address_of_row(heading, rig).map(|row| row.wrapping_add(*offset)),
            Clue::Sprite(number, field) => sprite_register(*number, field, rig),
        };
        let places = address.into_iter().map(Place::Memory);
        places.flat_map(|place| [rig.last_writer(place), rig.way_to_store(place)]).flatten().collect()
    }
}

/// From `$c000`, `table` or `table+16`.
fn address_of_row(heading: &str, rig: &Rig) -> Option<Address> {
    if let Some(digits) = heading.strip_prefix('$') {
        return Address::from_str_radix(digits, 16).ok();
    }
    let (label, offset): (&str, &str) = heading.split_once('+').unwrap_or((heading, "0"));
    Address::try_from(rig.programs().value_of_whole_name(label)?).ok()?.checked_add(offset.parse().ok()?)
}

/// The byte behind a sprite's field, as a snapshot or a test spells that.
pub(crate) fn sprite_register(number: Address, field: &str, rig: &Rig) -> Option<Address> {
    match field {
        "off" | "enabled" => Some(SPRITE_ENABLE),
        "x" => Some(VIC + 2 * number),
        "y" => Some(VIC + 2 * number + 1),
        "colour" => Some(SPRITE_COLOURS + number),
        "pointer" => Some(rig.as_c64()?.vic_state().matrix + SPRITE_POINTERS + number),
        _ => None,
    }
}
