//! Pictures as palette indices, and as indexed PNG files.

use std::io::Cursor;
use std::sync::Arc;

use png::{BitDepth, ColorType, Decoder, DecodingError, Encoder, EncodingError, OutputInfo, Reader, Transformations};
use rasterline_rig::counted;
use rasterline_sim::{FrameBuffer, PALETTE};

/// Far larger than any screen, and small enough to decode without thought.
const LONGEST_SIDE: u32 = 2048;

/// A picture of a difference shows what is the same in these greys, by brightness, and the rest in the last colour.
const DIFFERENCE_PALETTE: [[u8; 3]; 5] = [[0x18; 3], [0x30; 3], [0x48; 3], [0x60; 3], [0xFF, 0x20, 0xC0]];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    /// Row by row.
    pixels: Arc<[u8]>,
    palette: &'static [[u8; 3]],
}

impl From<&FrameBuffer> for Picture {
    fn from(frame: &FrameBuffer) -> Picture {
        Picture { width: frame.width(), pixels: frame.pixels().into(), palette: &PALETTE }
    }
}

impl Picture {
    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    fn pixel(&self, x: usize, y: usize) -> Option<u8> {
        self.pixels.get(y * self.width + x).copied().filter(|_| x < self.width)
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::<u8>::new();
        let mut encoder = Encoder::<'_, &mut Vec<u8>>::new(&mut file, self.width as u32, self.height() as u32);
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(self.palette.as_flattened());
        encoder.set_filter(png::Filter::NoFilter);
        let written: Result<(), EncodingError> = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&self.pixels).and_then(|()| writer.finish()));
        written.expect("a picture of a valid size can be written to memory");
        file
    }

    /// Reads a PNG of any kind by its colours, since an optimiser may have reordered or dropped the palette. One with a
    /// palette of other colours is read by its indices.
    pub fn from_png(file: &[u8]) -> Result<Picture, String> {
        let (info, samples): (OutputInfo, Vec<u8>) = decode(file, Transformations::normalize_to_color8())?;
        let mut last: (&[u8], Option<u8>) = (&[], None);
        let by_colour = samples.chunks_exact(info.color_type.samples()).map(|pixel| {
            if last.0 != pixel {
                last = (pixel, index_of(pixel));
            }
            last.1
        });
        let pixels: Vec<u8> = by_colour.collect::<Option<Vec<u8>>>().map_or_else(|| indices(file), Ok)?;
        Ok(Picture { width: info.width as usize, pixels: pixels.into(), palette: &PALETTE })
    }

    /// Its colour, if it has only one.
    pub(crate) fn only_colour(&self) -> Option<u8> {
        self.pixels.first().copied().filter(|first| self.pixels.iter().all(|pixel| pixel == first))
    }

    /// Every point of a picture large enough for both.
    fn points(&self, other: &Picture) -> impl Iterator<Item = (usize, usize)> + use<> {
        let width: usize = self.width.max(other.width);
        let height: usize = self.height().max(other.height());
        (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    pub fn difference(&self, other: &Picture) -> Picture {
        let shade = |(x, y): (usize, usize)| match self.pixel(x, y).filter(|&index| other.pixel(x, y) == Some(index)) {
            Some(index) => PALETTE[usize::from(index)][1] / 0x40,
            None => DIFFERENCE_PALETTE.len() as u8 - 1,
        };
        Picture {
            width: self.width.max(other.width),
            pixels: self.points(other).map(shade).collect(),
            palette: &DIFFERENCE_PALETTE,
        }
    }

    /// `None` if the sizes differ too.
    pub(crate) fn first_difference(&self, new: &Picture) -> Option<(usize, usize)> {
        let is_comparable: bool = (self.width, self.height()) == (new.width, new.height());
        self.points(new).find(|&(x, y)| self.pixel(x, y) != new.pixel(x, y)).filter(|_| is_comparable)
    }

    pub fn describe_difference(&self, new: &Picture) -> String {
        if (self.width, self.height()) != (new.width, new.height()) {
            return format!("the picture was {}×{} and is {}×{}", self.width, self.height(), new.width, new.height());
        }
        let changed: Vec<(usize, usize)> =
            self.points(new).filter(|&(x, y)| self.pixel(x, y) != new.pixel(x, y)).collect();
        let (Some(&(x, y)), Some(&(_, bottom))) = (changed.first(), changed.last()) else {
            return "no pixel differs".to_owned();
        };
        let (left, right): (usize, usize) =
            changed.iter().fold((x, x), |(left, right), &(x, _)| (left.min(x), right.max(x)));
        format!(
            "{} changed, within x {left}..={right} and y {y}..={bottom}; pixel({x}, {y}) was {} and is {}",
            counted(changed.len() as u64, "pixel"),
            self.pixels[y * self.width + x],
            new.pixels[y * self.width + x]
        )
    }
}

fn decode(file: &[u8], transformations: Transformations) -> Result<(OutputInfo, Vec<u8>), String> {
    let damaged = |error: DecodingError| format!("it is not a whole PNG file ({error})");
    let mut decoder = Decoder::<Cursor<&[u8]>>::new(Cursor::new(file));
    decoder.set_transformations(transformations);
    let mut reader: Reader<Cursor<&[u8]>> = decoder.read_info().map_err(damaged)?;
    if reader.info().width.max(reader.info().height) > LONGEST_SIDE {
        return Err("it is far larger than a screen".to_owned());
    }
    let mut samples: Vec<u8> = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let info: OutputInfo = reader.next_frame(&mut samples).map_err(damaged)?;
    samples.truncate(info.buffer_size());
    Ok((info, samples))
}

/// The C64's colour that a pixel has, if it is opaque.
fn index_of(pixel: &[u8]) -> Option<u8> {
    let colour: [u8; 3] = match *pixel {
        [grey] | [grey, 0xFF] => [grey; 3],
        [red, green, blue] | [red, green, blue, 0xFF] => [red, green, blue],
        _ => return None,
    };
    PALETTE.iter().position(|&known| known == colour).map(|index| index as u8)
}

fn indices(file: &[u8]) -> Result<Vec<u8>, String> {
    let (OutputInfo { width, color_type, bit_depth, line_size, .. }, packed) = decode(file, Transformations::IDENTITY)?;
    if color_type != ColorType::Indexed {
        return Err("it has colours that a C64 lacks; has a paint program saved it?".to_owned());
    }
    let pixels: Vec<u8> =
        packed.chunks_exact(line_size).flat_map(|row| unpack(row, bit_depth, width as usize)).collect();
    if pixels.iter().any(|&index| usize::from(index) >= PALETTE.len()) {
        return Err("it has more than 16 colours".to_owned());
    }
    Ok(pixels)
}

fn unpack(row: &[u8], depth: BitDepth, width: usize) -> impl Iterator<Item = u8> {
    let bits: usize = (depth as usize).min(8);
    (0..width).map(move |x| row[x * bits / 8] << (x * bits % 8) >> (8 - bits))
}
