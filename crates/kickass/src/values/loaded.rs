//! Files as values: what `LoadBinary`, `LoadSid`, `LoadPicture` and `createFile` give.

use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_formats::picture::{Picture, Rgb};
use rasterline_formats::sid::Tune;

use super::{Value, place};
use crate::error;

#[derive(Debug)]
pub(crate) enum Loaded {
    Binary(BinaryFile),
    Tune(Tune),
    Image(Image),
    /// A file to write, by name.
    Output(Rc<String>),
}

#[derive(Debug)]
pub(crate) struct BinaryFile {
    bytes: Rc<Vec<u8>>,
    /// The size of a load address that does not count.
    skipped: usize,
    /// Names and their offsets, by offset.
    blocks: Vec<(String, i64)>,
}

#[derive(Debug)]
pub(crate) struct Image {
    picture: Picture,
    /// The colour of each bit pattern.
    colours: Vec<Rgb>,
}

impl BinaryFile {
    /// `template` is like `C64FILE, Bitmap=$0000, Colours=8000`.
    pub(crate) fn new(bytes: Rc<Vec<u8>>, template: &str) -> Fallible<BinaryFile> {
        let mut file = BinaryFile { bytes, skipped: 0, blocks: Vec::new() };
        for part in template.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let offset = |text: &str| {
                text.strip_prefix('$').map_or_else(|| text.parse::<i32>(), |hex| i32::from_str_radix(hex, 16)).ok()
            };
            match part.split_once('=').and_then(|(name, text)| Some((name.trim(), offset(text.trim())?))) {
                Some((name, offset)) => file.blocks.push((name.to_owned(), offset.into())),
                None if part.eq_ignore_ascii_case("C64FILE") => file.skipped = file.bytes.len().min(2),
                None => fail!("expected `C64FILE` or `Name=offset` in the template, found `{part}`"),
            }
        }
        file.blocks.sort_by_key(|&(_, offset)| offset);
        Ok(file)
    }

    fn call(&self, method: &str, arguments: &[f64]) -> Fallible<Option<f64>> {
        let bytes: &[u8] = &self.bytes[self.skipped..];
        let Some(name) = method.strip_prefix("get").or(method.strip_prefix("uget")) else { return Ok(None) };
        let find = |name: &str| self.blocks.iter().position(|block| block.0 == name);
        let start: i64 = match (find(name), name.strip_suffix("Size"), arguments) {
            (Some(block), _, [] | [_]) => self.blocks[block].1,
            (None, _, [_]) if name.is_empty() => 0,
            (None, Some(""), []) => return Ok(Some(bytes.len() as f64)),
            (None, Some(name), []) => {
                let end = |block: usize| self.blocks.get(block + 1).map_or(bytes.len() as i64, |next| next.1);
                return Ok(find(name).map(|block| (end(block) - self.blocks[block].1) as f64));
            }
            _ => return Ok(None),
        };
        let byte: u8 = bytes[place(start as f64 + arguments.first().map_or(0.0, |index| index.trunc()), bytes.len())?];
        Ok(Some(if method.starts_with('u') { byte.into() } else { byte.cast_signed().into() }))
    }
}

impl Image {
    /// A colour that is listed twice counts once. Without a list, black comes first, and then the others as they are met.
    pub(crate) fn new(mut picture: Picture, colours: Option<Vec<Rgb>>) -> Image {
        if picture.is_grey {
            let levels: [Rgb; 256] = std::array::from_fn(|level| as_java_shows(level as u8));
            picture.pixels.iter_mut().for_each(|pixel| *pixel = levels[usize::from(*pixel as u8)]);
        }
        let mut distinct: Vec<Rgb> = if colours.is_some() { Vec::new() } else { vec![0] };
        for colour in colours.as_ref().unwrap_or(&picture.pixels) {
            distinct.extend((distinct.len() < 4 && !distinct.contains(colour)).then_some(colour));
        }
        Image { colours: distinct, picture }
    }

    fn pixel(&self, x: i64, y: i64) -> Fallible<Rgb> {
        let Picture { width, height, .. } = self.picture;
        let found: Option<Rgb> =
            usize::try_from(x).ok().zip(usize::try_from(y).ok()).and_then(|(x, y)| self.picture.pixel(x, y));
        found.ok_or_else(|| error(format!("the pixel {x}, {y} lies outside the picture, which is {width} by {height}")))
    }

    /// The eight pixels of a column of bytes, with so many bits for each that counts.
    fn byte(&self, column: f64, y: f64, bits: usize) -> Fallible<u32> {
        (0..8).step_by(bits).try_fold(0, |byte: u32, offset: i64| {
            let colour: Rgb = self.pixel(i64::from(column as i32) * 8 + offset, y as i64)?;
            let pattern: usize = self.colours.iter().position(|&listed| listed == colour).unwrap_or(0);
            Ok(byte << bits | (pattern & ((1 << bits) - 1)) as u32)
        })
    }
}

/// Java takes a level of grey for linear light, and so brightens it on the way to sRGB.
fn as_java_shows(level: u8) -> Rgb {
    let light = f64::from(level) / 255.0;
    let shown: f64 = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (shown * 255.0).round() as Rgb * 0x01_0101
}

impl Loaded {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Loaded::Binary(_) => "a binary file",
            Loaded::Tune(_) => "a SID file",
            Loaded::Image(_) => "a picture",
            Loaded::Output(_) => "an output file",
        }
    }

    pub(crate) fn text(&self) -> String {
        match self {
            Loaded::Binary(_) => "Binary file".to_owned(),
            Loaded::Tune(tune) => format!("SID<\"{}\">", tune.name),
            Loaded::Image(_) => "Picture".to_owned(),
            Loaded::Output(name) => name.to_string(),
        }
    }

    pub(crate) fn field(&self, name: &str) -> Option<Value> {
        let number = |number: u16| Value::Number(number.into());
        Some(match (self, name) {
            (Loaded::Image(image), "width") => Value::count(image.picture.width),
            (Loaded::Image(image), "height") => Value::count(image.picture.height),
            (Loaded::Tune(tune), _) => match name {
                "header" => Value::text(&tune.kind),
                "version" => number(tune.version),
                "location" => number(tune.load_address),
                "init" => number(tune.init_address),
                "play" => number(tune.play_address),
                "songs" => number(tune.songs),
                "startSong" => number(tune.start_song),
                "name" => Value::text(&tune.name),
                "author" => Value::text(&tune.author),
                "copyright" => Value::text(&tune.released),
                "speed" => Value::Number(tune.speed.cast_signed().into()),
                "flags" => number(tune.flags),
                "startpage" => number(tune.free_page.into()),
                "pagelength" => number(tune.free_pages.into()),
                "size" => Value::count(tune.bytes.len()),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// `None` if it has no such method.
    pub(crate) fn call(&self, method: &str, arguments: &[f64]) -> Fallible<Option<f64>> {
        Ok(Some(match (self, method, arguments) {
            (Loaded::Binary(file), ..) => return file.call(method, arguments),
            (Loaded::Tune(tune), "getData", &[index]) => {
                tune.bytes[place(index, tune.bytes.len())?].cast_signed().into()
            }
            (Loaded::Image(image), "getPixel", &[x, y]) => image.pixel(x as i64, y as i64)?.into(),
            (Loaded::Image(image), "getSinglecolorByte", &[column, y]) => image.byte(column, y, 1)?.into(),
            (Loaded::Image(image), "getMulticolorByte", &[column, y]) => image.byte(column, y, 2)?.into(),
            _ => return Ok(None),
        }))
    }
}
