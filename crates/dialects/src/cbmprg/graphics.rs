//! `incbin`, which turns the sprite, character and screen editors' own files into bytes.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rasterline_asm::directives::IncludeBinary;
use rasterline_asm::syntax::{Directive, ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Outcome, Value};
use rasterline_source::{Diagnostic, Lint, Span};
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::keywords;
use super::state::state;
use super::xml::{self, Reading};
use crate::Font;
use crate::parsing::optional;

const SPRITE_ROWS: usize = 21;
const CHARACTERS: usize = 256;
/// What VICE and its packages call a C64's character ROM.
const CHARACTER_ROM_NAMES: [&str; 3] = ["chargen", "chargen-901225-01.bin", "chargen.bin"];

type Glyph = [u8; 8];
type Reader = fn(&[u8]) -> Reading<Graphics>;

pub(super) struct Screen {
    characters: Vec<u8>,
    colours: Vec<u8>,
}

pub(super) enum Graphics {
    Sprites(Vec<Vec<u8>>),
    /// Only the characters that have been drawn are in the file.
    Characters {
        drawn: FxHashMap<usize, Glyph>,
        is_upper_case: bool,
    },
    Screens(Vec<Screen>),
}

fn sprites(bytes: &[u8]) -> Reading<Graphics> {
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

fn characters(bytes: &[u8]) -> Reading<Graphics> {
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

fn screens(bytes: &[u8]) -> Reading<Graphics> {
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

/// `incbin "file", first, last`, and then options.
struct IncludeGraphics {
    name: String,
    span: Span,
    read: Reader,
    first: Option<ExprId>,
    last: Option<ExprId>,
    options: Options,
}

#[derive(Default)]
struct Options {
    /// Each sprite takes 64 bytes, not 63.
    pads: bool,
    without_characters: bool,
    without_colours: bool,
    /// Each screen's colours and characters stay together.
    interleaves: bool,
}

pub(super) fn include_binary(parser: &mut Parser<'_>) -> Outcome<Statement> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let name: String = keywords::file_name(parser)?;
    let (span, literal): (Span, ExprId) = (parser.span_from(start), parser.literal(Value::text(name.as_str()), start)?);
    let (first, last): (Option<ExprId>, Option<ExprId>) = (optional(parser)?, optional(parser)?);
    let extension: String = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let (read, words): (Reader, &[&str]) = match extension.as_str() {
        "spt" => (sprites, &["true", "false"]),
        "cst" => (characters, &[]),
        "sdd" => (screens, &["char", "colour", "color", "both", "interleave"]),
        _ => {
            parser.end_statement()?;
            return Ok(parser.directive(IncludeBinary { name: literal, skip: first, length: last }));
        }
    };
    let mut options: Options = Options::default();
    while !words.is_empty() && parser.eat(b',') {
        match words.iter().copied().find(|word| parser.eat_word(word)) {
            Some("true") => options.pads = true,
            Some("char") => options.without_colours = true,
            Some("colour" | "color") => options.without_characters = true,
            Some("interleave") => options.interleaves = true,
            Some(_) => {}
            None => return Err(parser.expected(&format!("`{}`", words.join("` or `")))),
        }
    }
    parser.end_statement()?;
    Ok(parser.directive(IncludeGraphics { name, span, read, first, last, options }))
}

impl IncludeGraphics {
    fn load(&self, assembler: &mut Assembler) -> Outcome<Rc<Graphics>> {
        let bytes: Rc<Vec<u8>> = assembler.load_binary(self.name.as_bytes(), self.span)?;
        if let Some(graphics) = state(assembler).graphics.get(&self.span) {
            return Ok(Rc::clone(graphics));
        }
        assembler.spend(bytes.len() / 4);
        let unreadable = |fault: String| Diagnostic::error(format!("`{}` {fault}", self.name)).at(self.span);
        let graphics: Rc<Graphics> = Rc::new((self.read)(&bytes).map_err(unreadable)?);
        state(assembler).graphics.insert(self.span, Rc::clone(&graphics));
        Ok(graphics)
    }

    /// The numbers that the statement chooses, of `all`. `what` names one for an error.
    fn range(
        &self,
        assembler: &mut Assembler,
        all: RangeInclusive<usize>,
        what: &str,
    ) -> Option<RangeInclusive<usize>> {
        let greatest: i64 = *all.end() as i64;
        let mut bound = |operand: Option<ExprId>, least: usize, default: usize| match operand {
            Some(operand) => {
                assembler.known_in_range(operand, least as i64..=greatest, what).map(|bound| bound as usize)
            }
            None => Some(default),
        };
        let first: usize = bound(self.first, *all.start(), *all.start())?;
        Some(first..=bound(self.last, first, *all.end())?)
    }

    /// Those of `items` that the statement chooses, counting from 1.
    fn chosen<'a, T>(&self, assembler: &mut Assembler, items: &'a [T], what: &str) -> &'a [T] {
        self.range(assembler, 1..=items.len(), what).map_or(&[], |range| &items[range.start() - 1..*range.end()])
    }

    /// Commodore's font if the user has it, for the `missing` characters that the file leaves to it.
    fn font(&self, assembler: &mut Assembler, missing: usize) -> Font {
        let mut found =
            CHARACTER_ROM_NAMES.iter().filter_map(|name| assembler.load_binary(name.as_bytes(), self.span).ok());
        if let Some(rom) = found.find_map(|bytes| Font::try_from(bytes.as_slice()).ok()) {
            return rom;
        }
        let message: String = format!("`{}` leaves {missing} of these characters to Commodore's font", self.name);
        let warning: Diagnostic =
            Diagnostic::warning(Lint::StandInFont, message).labelled(self.span, "another font stands in");
        assembler.report(warning.help("for the same bytes, name a folder that has VICE's `chargen` ROM with `-I`"));
        state(assembler).stand_in_font.map_or([0; size_of::<Font>()], |font| font())
    }

    fn emit_characters(&self, assembler: &mut Assembler, drawn: &FxHashMap<usize, Glyph>, is_upper_case: bool) {
        let both_sets: bool = self.last.is_some() || drawn.keys().any(|&code| code >= CHARACTERS);
        let greatest: usize = if both_sets { 2 * CHARACTERS - 1 } else { CHARACTERS - 1 };
        let Some(codes) = self.range(assembler, 0..=greatest, "a character's number") else { return };
        let missing: usize = codes.clone().filter(|code| !drawn.contains_key(code)).count();
        let font: Font = if missing > 0 { self.font(assembler, missing) } else { [0; size_of::<Font>()] };
        let (glyphs, _): (&[Glyph], _) = font.as_chunks();
        for code in codes {
            let in_font: usize = if is_upper_case { code } else { code ^ CHARACTERS };
            assembler.emit_bytes(drawn.get(&code).unwrap_or(&glyphs[in_font]));
        }
    }
}

impl Directive for IncludeGraphics {
    fn run(&self, assembler: &mut Assembler) -> Outcome {
        match &*self.load(assembler)? {
            Graphics::Sprites(sprites) => {
                for sprite in self.chosen(assembler, sprites, "a sprite's number") {
                    assembler.emit_bytes(sprite);
                    assembler.emit_bytes(if self.options.pads { &[0] } else { &[] });
                }
            }
            Graphics::Characters { drawn, is_upper_case } => self.emit_characters(assembler, drawn, *is_upper_case),
            Graphics::Screens(screens) => {
                let screens: &[Screen] = self.chosen(assembler, screens, "a screen's number");
                assembler.spend(screens.len());
                for group in screens.chunks(if self.options.interleaves { 1 } else { screens.len().max(1) }) {
                    for screen in group.iter().filter(|_| !self.options.without_colours) {
                        assembler.emit_bytes(&screen.colours);
                    }
                    for screen in group.iter().filter(|_| !self.options.without_characters) {
                        assembler.emit_bytes(&screen.characters);
                    }
                }
            }
        }
        Ok(())
    }
}
