//! The files of the sprite, character and screen editors.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};

use super::xml::{self, Reading};

const SPRITE_ROWS: usize = 21;

/// The eight rows of a character.
pub type Glyph = [u8; 8];

/// A screen's codes and colours, cell by cell.
pub struct Screen {
    pub characters: Vec<u8>,
    pub colours: Vec<u8>,
}

pub enum Graphics {
    /// Each sprite has 63 bytes.
    Sprites(Vec<Vec<u8>>),
    /// Only the characters that have been drawn are in the file.
    Characters {
        drawn: BTreeMap<usize, Glyph>,
        is_upper_case: bool,
    },
    Screens(Vec<Screen>),
}

/// Reads a `.spt` file.
pub fn read_sprites(bytes: &[u8]) -> Reading<Graphics> {
    let document: Document<'_> = xml::parse(bytes, "sprites")?;
    let pixels = |sprite: Node<'_, '_>| {
        let rows: Vec<u32> = xml::all(sprite, "data").map(xml::number).collect::<Reading<_>>()?;
        if rows.len() != SPRITE_ROWS || rows.iter().any(|&row| row >> 24 != 0) {
            return Err(format!("has a sprite that is not {SPRITE_ROWS} rows of 24 bits"));
        }
        Ok(rows.iter().flat_map(|row| row.to_be_bytes().into_iter().skip(1)).collect())
    };
    xml::all(document.root(), "sprite").map(pixels).collect::<Reading<_>>().map(Graphics::Sprites)
}

/// Reads a `.cst` file.
pub fn read_characters(bytes: &[u8]) -> Reading<Graphics> {
    let document: Document<'_> = xml::parse(bytes, "charset")?;
    let glyph = |character: Node<'_, '_>| {
        let code: usize = xml::number(xml::all(character, "charcode").next().ok_or("has a character without a code")?)?;
        let rows: Vec<u8> = xml::all(character, "data").map(xml::number).collect::<Reading<_>>()?;
        Ok((code, Glyph::try_from(rows).map_err(|_| format!("does not have 8 rows for character {code}"))?))
    };
    Ok(Graphics::Characters {
        drawn: xml::all(document.root(), "character").map(glyph).collect::<Reading<_>>()?,
        is_upper_case: xml::flag(document.root(), "Uppercase").unwrap_or(true),
    })
}

/// Reads a `.sdd` file.
pub fn read_screens(bytes: &[u8]) -> Reading<Graphics> {
    let document: Document<'_> = xml::parse(bytes, "ScreenDesignerData")?;
    // A cell is seven hexadecimal digits: two for the character, and the fourth for its colour.
    let cell = |text: &str| match u32::from_str_radix(text.trim(), 16) {
        Ok(cell) if text.trim().len() == 7 => Ok(((cell >> 20) as u8, (cell >> 12) as u8 & 0x0F)),
        _ => Err(format!("has `{text}` for a cell of a screen")),
    };
    let screen = |screen: Node<'_, '_>| {
        let cells = xml::all(screen, "RowData").flat_map(|row| xml::text(row).split(','));
        cells.map(cell).collect::<Reading<_>>().map(|(characters, colours)| Screen { characters, colours })
    };
    xml::all(document.root(), "Screen").map(screen).collect::<Reading<_>>().map(Graphics::Screens)
}
