//! The raster-time chart: one frame, line by line, coloured by the routine that had the CPU.

use std::cmp::Reverse;
use std::fmt::Write;

use rasterline_rig::{IDLE_NAME, RasterChart, counted};
use rasterline_sim::Cycle;

use super::escaped;

const CYCLE_WIDTH: usize = 7;
const LINE_HEIGHT: usize = 2;
const AXIS_WIDTH: usize = 34;
const MARGIN: usize = 8;
const LINES_BETWEEN_TICKS: usize = 25;

/// Told apart by most kinds of colour vision. Routines beyond these share the last.
const COLOURS: [&str; 11] = [
    "#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#ee8833", "#44aa99", "#332288", "#999933",
    "#777777",
];
const IDLE_COLOUR: &str = "#8884";

/// One routine's share of the frame.
struct Usage<'chart> {
    name: &'chart str,
    cycles: Cycle,
    /// Its stretches within single lines: the line, the first cycle and the length.
    pieces: Vec<(u16, u8, Cycle)>,
}

impl Usage<'_> {
    /// `0–50, 251–254`.
    fn lines(&self) -> String {
        const SHOWN: usize = 5;
        let mut lines: Vec<u16> = self.pieces.iter().map(|&(line, ..)| line).collect();
        lines.sort_unstable();
        let runs = lines.chunk_by(|line, next| next - line <= 1).map(|run| match (run[0], run[run.len() - 1]) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}–{last}"),
        });
        let mut shown: Vec<String> = runs.take(SHOWN + 1).collect();
        shown.iter_mut().skip(SHOWN).for_each(|rest| *rest = "…".to_owned());
        shown.join(", ")
    }
}

fn usages(chart: &RasterChart) -> Vec<Usage<'_>> {
    let mut usages = Vec::<Usage<'_>>::new();
    for (cycles, name) in &chart.spans {
        let index: usize = usages.iter().position(|usage| usage.name == name).unwrap_or_else(|| {
            usages.push(Usage { name, cycles: 0, pieces: Vec::new() });
            usages.len() - 1
        });
        usages[index].cycles += cycles.end - cycles.start;
        let mut start: Cycle = cycles.start;
        while start < cycles.end {
            let (line, cycle): (u16, u8) = chart.model.beam(start);
            let length = Cycle::from(chart.model.cycles_per_line() - cycle).min(cycles.end - start);
            usages[index].pieces.push((line, cycle, length));
            start += length;
        }
    }
    usages.sort_by_key(|usage| (usage.name == IDLE_NAME, Reverse(usage.cycles)));
    usages
}

/// An SVG picture and its legend.
pub(super) fn write_chart(page: &mut String, chart: &RasterChart) -> std::fmt::Result {
    let usages: Vec<Usage<'_>> = usages(chart);
    let colour_of =
        |rank: usize| if usages[rank].name == IDLE_NAME { IDLE_COLOUR } else { COLOURS[rank.min(COLOURS.len() - 1)] };
    let lines: usize = chart.model.lines().into();
    let width: usize = AXIS_WIDTH + usize::from(chart.model.cycles_per_line()) * CYCLE_WIDTH;
    let height: usize = lines * LINE_HEIGHT + 2 * MARGIN;
    write!(
        page,
        r#"<div class="chart"><svg role="img" aria-label="Raster time" viewBox="0 0 {width} {height}" width="{width}">"#
    )?;
    for line in (0..lines).step_by(LINES_BETWEEN_TICKS) {
        write!(page, r#"<text x="{}" y="{}">{line}</text>"#, AXIS_WIDTH - 6, MARGIN + line * LINE_HEIGHT + 4)?;
    }
    for (rank, usage) in usages.iter().enumerate() {
        write!(page, r#"<path fill="{}" d=""#, colour_of(rank))?;
        for &(line, cycle, length) in &usage.pieces {
            let x: usize = AXIS_WIDTH + usize::from(cycle) * CYCLE_WIDTH;
            let y: usize = MARGIN + usize::from(line) * LINE_HEIGHT;
            write!(page, "M{x} {y}h{}v{LINE_HEIGHT}H{x}z", length as usize * CYCLE_WIDTH)?;
        }
        write!(page, r#""><title>{}</title></path>"#, escaped(usage.name))?;
    }
    page.push_str("</svg><table><tr><th>routine<th>time<th>raster lines");
    for (rank, usage) in usages.iter().enumerate() {
        let colour: &str = colour_of(rank);
        let name: String = escaped(usage.name);
        let time: String = counted(usage.cycles, "cycle");
        write!(page, r#"<tr><td><i style="background:{colour}"></i>{name}<td>{time}<td>{}"#, usage.lines())?;
    }
    page.write_str("</table></div>\n")
}
