//! A finished picture, and the palette that its pixels index.

/// The sixteen colours as red, green and blue, from Philip "Pepto" Timmermann's measurements of a PAL VIC-II.
pub const PALETTE: [[u8; 3]; 16] = [
    [0x00, 0x00, 0x00],
    [0xff, 0xff, 0xff],
    [0x68, 0x37, 0x2b],
    [0x70, 0xa4, 0xb2],
    [0x6f, 0x3d, 0x86],
    [0x58, 0x8d, 0x43],
    [0x35, 0x28, 0x79],
    [0xb8, 0xc7, 0x6f],
    [0x6f, 0x4f, 0x25],
    [0x43, 0x39, 0x00],
    [0x9a, 0x67, 0x59],
    [0x44, 0x44, 0x44],
    [0x6c, 0x6c, 0x6c],
    [0x9a, 0xd2, 0x84],
    [0x6c, 0x5e, 0xb5],
    [0x95, 0x95, 0x95],
];

/// The visible part of one frame, cropped as VICE crops its screenshots.
#[derive(Clone, PartialEq, Eq)]
pub struct FrameBuffer {
    pixels: Box<[u8]>,
}

impl FrameBuffer {
    /// The width in pixels on every model.
    pub const WIDTH: usize = 384;

    pub(crate) fn black(height: usize) -> Self {
        Self { pixels: vec![0; Self::WIDTH * height].into_boxed_slice() }
    }

    pub fn width(&self) -> usize {
        Self::WIDTH
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / Self::WIDTH
    }

    /// Indices into [`PALETTE`], row by row from the top left.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The palette index at a point, or `None` outside the picture.
    pub fn pixel(&self, x: usize, y: usize) -> Option<u8> {
        (x < Self::WIDTH && y < self.height()).then(|| self.pixels[y * Self::WIDTH + x])
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * Self::WIDTH..][..Self::WIDTH]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * Self::WIDTH..][..Self::WIDTH]
    }
}

impl std::fmt::Debug for FrameBuffer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Frame({}×{})", self.width(), self.height())
    }
}
