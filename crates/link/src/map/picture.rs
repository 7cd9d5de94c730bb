//! The map as an SVG picture: memory as 16 rows of 4 KB, zero page as a grid, and a key.

use std::collections::HashMap;
use std::fmt::Write;

use super::{MAIN_MEMORY, MapEntry, MemoryMap, Stretch, Usage};
use crate::region::{Region, bytes};

const WIDTH: f64 = 1100.0;
const LEFT: f64 = 60.0;
const LINE_HEIGHT: f64 = 18.0;
/// Of the 12-pixel monospaced font.
const CHARACTER_WIDTH: f64 = 7.3;
const MOST_KEY_LINES: usize = 200;

const FREE: &str = "#ffffff";
const NOT_AVAILABLE: &str = "#d9d9d9";
const RESERVED: &str = "#a6a6a6";
const COLOURS: [&str; 10] =
    ["#7fb2e5", "#f5b066", "#8fd18f", "#f08f8f", "#c3a5e0", "#e8d96b", "#77d3d3", "#f0a8d0", "#c9a68f", "#b5cf6b"];

/// Addresses drawn in rows, from left to right.
#[derive(Clone, Copy)]
struct Grid {
    area: Region,
    bytes_per_row: u32,
    top: f64,
    row_height: f64,
}

impl Grid {
    const WIDTH: f64 = 1024.0;

    fn bottom(self) -> f64 {
        self.top + f64::from(self.area.size() / self.bytes_per_row) * self.row_height
    }

    /// The left, top and width of each row's part of `region`. The smallest part is still visible.
    fn boxes(self, region: Region) -> impl Iterator<Item = (f64, f64, f64)> {
        let scale: f64 = Grid::WIDTH / f64::from(self.bytes_per_row);
        (0..self.area.size() / self.bytes_per_row).filter_map(move |row| {
            let part = Region::sized(row * self.bytes_per_row, self.bytes_per_row).intersection(region)?;
            let left: f64 = LEFT + f64::from(part.start % self.bytes_per_row) * scale;
            Some((left, self.top + f64::from(row) * self.row_height, (f64::from(part.size()) * scale).max(1.0)))
        })
    }
}

struct Picture<'a> {
    svg: String,
    /// By name, so that a segment has one colour where it loads and where it runs.
    colours: HashMap<&'a str, &'static str>,
}

fn escape(text: &str) -> String {
    let printable: String = text.replace(char::is_control, "?");
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl<'a> Picture<'a> {
    fn text(&mut self, left: f64, baseline: f64, style: &str, text: &str) {
        let _ = writeln!(self.svg, r#"<text x="{left}" y="{baseline}"{style}>{}</text>"#, escape(text));
    }

    fn heading(&mut self, baseline: f64, text: &str) {
        self.text(LEFT, baseline, r#" font-size="14" font-weight="bold""#, text);
    }

    /// Room that the file does not fill is hatched.
    fn rectangle(&mut self, (left, top, width): (f64, f64, f64), height: f64, fill: &str, is_hatched: bool, tip: &str) {
        for fill in [fill].into_iter().chain(is_hatched.then_some("url(#room)")) {
            let place: String = format!(r#"x="{left}" y="{top}" width="{width}" height="{height}""#);
            let _ = writeln!(self.svg, r#"<rect {place} fill="{fill}"><title>{}</title></rect>"#, escape(tip));
        }
    }

    fn paint(&mut self, entry: &'a MapEntry) -> (&'static str, bool) {
        let next: &'static str = COLOURS[self.colours.len() % COLOURS.len()];
        match entry.usage {
            Usage::Reserved => (RESERVED, false),
            usage => (
                self.colours.entry(&entry.name).or_insert(next),
                matches!(usage, Usage::Variables | Usage::CopiedFrom(_)),
            ),
        }
    }

    fn grid(&mut self, grid: Grid, stretches: &[(Region, Stretch<'a>)]) {
        let height: f64 = grid.row_height - 3.0;
        let baseline: f64 = height / 2.0 + 4.0;
        let digits: usize = if grid.area == Region::ZERO_PAGE { 2 } else { 4 };
        for (row, place) in (0..).zip(grid.boxes(grid.area)) {
            self.text(
                LEFT - 8.0,
                place.1 + baseline,
                r#" text-anchor="end""#,
                &format!("${:0digits$x}", row * grid.bytes_per_row),
            );
            self.rectangle(place, height, NOT_AVAILABLE, false, "not used by the linker");
        }
        for &(region, stretch) in stretches.iter().filter(|(region, _)| region.intersection(grid.area).is_some()) {
            let (name, (fill, is_hatched)): (&str, (&str, bool)) = match stretch {
                Stretch::Held(entry) => (entry.name.trim_start_matches("zp."), self.paint(entry)),
                Stretch::Free => ("", (FREE, false)),
                Stretch::Landmark(name) => (name, (NOT_AVAILABLE, false)),
            };
            let tip: String =
                format!("{region} {}, {}", if name.is_empty() { "free" } else { name }, bytes(region.size()));
            for place in grid.boxes(region) {
                self.rectangle(place, height, fill, is_hatched, &tip);
                let room = ((place.2 - 4.0) / CHARACTER_WIDTH) as usize;
                match name.chars().count() {
                    0 => {}
                    length if length <= room => self.text(place.0 + 3.0, place.1 + baseline, "", name),
                    _ if room >= 4 => {
                        let start: String = name.chars().take(room - 1).collect();
                        self.text(place.0 + 3.0, place.1 + baseline, "", &(start + "…"));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Lists the stretches in two columns, and gives the height that it took.
    fn key(&mut self, top: f64, stretches: &[(Region, Stretch<'a>)]) -> f64 {
        let listed = stretches.iter().filter(|(_, stretch)| !matches!(stretch, Stretch::Landmark(_)));
        let listed: Vec<&(Region, Stretch<'a>)> = listed.collect();
        let rows: usize = listed.len().min(MOST_KEY_LINES).div_ceil(2);
        for (index, &&(region, stretch)) in listed.iter().take(MOST_KEY_LINES).enumerate() {
            let (name, (fill, is_hatched)): (String, (&str, bool)) = match stretch {
                Stretch::Held(entry) => (format!("{:.22} ({})", entry.name, entry.what()), self.paint(entry)),
                _ => ("free".to_owned(), (FREE, false)),
            };
            let left: f64 = LEFT + (index / rows) as f64 * Grid::WIDTH / 2.0;
            let line_top: f64 = top + (index % rows) as f64 * LINE_HEIGHT;
            self.rectangle((left, line_top, 12.0), 12.0, fill, is_hatched, &name);
            self.text(left + 20.0, line_top + 10.0, "", &format!("{region:<11} {:>6}  {name}", region.size()));
        }
        let height: f64 = rows as f64 * LINE_HEIGHT;
        if listed.len() > MOST_KEY_LINES {
            self.text(LEFT, top + height + 10.0, "", &format!("and {} more", listed.len() - MOST_KEY_LINES));
        }
        height + LINE_HEIGHT
    }
}

impl MemoryMap {
    /// A picture that stands alone. Pointing at a stretch shows its name and size.
    pub fn to_svg(&self) -> String {
        let stretches: Vec<(Region, Stretch<'_>)> = self.stretches();
        let mut picture = Picture { svg: String::new(), colours: HashMap::new() };
        let memory = Grid { area: Region::MEMORY, bytes_per_row: 0x1000, top: 40.0, row_height: 26.0 };
        let zero_page =
            Grid { area: Region::ZERO_PAGE, bytes_per_row: 0x10, top: memory.bottom() + 40.0, row_height: 20.0 };
        picture.heading(memory.top - 12.0, &format!("Memory: {}", self.summary(MAIN_MEMORY)));
        picture.grid(memory, &stretches);
        picture.heading(zero_page.top - 12.0, &format!("Zero page: {}", self.summary(Region::ZERO_PAGE)));
        picture.grid(zero_page, &stretches);
        let mut height: f64 = zero_page.bottom() + 20.0;
        height += picture.key(height, &stretches);
        for (name, size) in self.unplaced.iter().take(MOST_KEY_LINES) {
            picture.text(
                LEFT,
                height,
                r##" fill="#c00000" font-weight="bold""##,
                &format!("No room for {name}: {}", bytes(*size)),
            );
            height += LINE_HEIGHT;
        }
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">
<style>
text {{ font-family: monospace; white-space: pre; pointer-events: none }}
rect[x] {{ stroke: #777; stroke-width: 0.5 }}
</style>
<pattern id="room" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
<rect width="3" height="6" fill="#fff" opacity="0.55"/>
</pattern>
<rect width="100%" height="100%" fill="#fff"/>
<g font-size="12">
{}</g>
</svg>
"##,
            picture.svg
        )
    }
}
