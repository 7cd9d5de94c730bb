//! The raster-time chart: one frame, line by line, coloured by the routine that had the CPU.

use std::cmp::Reverse;
use std::fmt::{Result, Write};

use rasterline_rig::{ChartSpan, ChipWrite, RasterChart, counted, grouped};
use rasterline_sim::{Cycle, Interrupt};

use super::escaped;

const CYCLE_WIDTH: usize = 7;
const LINE_HEIGHT: usize = 2;
/// The room on the left for the numbers of the lines, and on the right for the labels of interrupts.
const AXIS_WIDTH: usize = 34;
const LABEL_WIDTH: usize = 190;
const LABEL_HEIGHT: usize = 12;
const LONGEST_LABEL: usize = 20;
const TOP: usize = 20;
const BOTTOM: usize = 8;
const LINES_BETWEEN_TICKS: usize = 25;
const CYCLES_BETWEEN_TICKS: usize = 10;
/// The first line of the 25 rows, and the first after them.
const DISPLAY_EDGES: [usize; 2] = [51, 251];

/// Told apart by most kinds of colour vision. Routines beyond these share the last.
const COLOURS: [&str; 11] = [
    "#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#ee8833", "#44aa99", "#8866dd", "#999933",
    "#777777",
];
const IDLE_COLOUR: &str = "#8882";

/// One routine's share of the frame, either at work or waiting.
struct Usage<'chart> {
    name: &'chart str,
    is_idle: bool,
    cycles: Cycle,
    /// Its stretches within single lines: the line, the first cycle and the length.
    pieces: Vec<(u16, u8, Cycle)>,
}

impl Usage<'_> {
    fn title(&self) -> String {
        escaped(self.name) + if self.is_idle && !self.name.starts_with('(') { " (waiting)" } else { "" }
    }

    fn colour(&self, rank: usize) -> &'static str {
        if self.is_idle { IDLE_COLOUR } else { COLOURS[rank.min(COLOURS.len() - 1)] }
    }
}

/// `0–50, 251–254`.
fn list_of_lines(lines: impl Iterator<Item = u16>) -> String {
    const SHOWN: usize = 4;
    let mut lines: Vec<u16> = lines.collect();
    lines.sort_unstable();
    let runs = lines.chunk_by(|line, next| next - line <= 1).map(|run| match (run[0], run[run.len() - 1]) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}–{last}"),
    });
    let mut shown: Vec<String> = runs.take(SHOWN + 1).collect();
    shown.iter_mut().skip(SHOWN).for_each(|rest| *rest = "…".to_owned());
    shown.join(", ")
}

fn usages(chart: &RasterChart) -> Vec<Usage<'_>> {
    let mut usages = Vec::<Usage<'_>>::new();
    for &ChartSpan { ref cycles, ref routine, is_idle } in &chart.spans {
        let known: Option<usize> = usages.iter().position(|usage| (usage.name, usage.is_idle) == (routine, is_idle));
        let index: usize = known.unwrap_or_else(|| {
            usages.push(Usage { name: routine, is_idle, cycles: 0, pieces: Vec::new() });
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
    usages.sort_by_key(|usage| (usage.is_idle, Reverse(usage.cycles)));
    usages
}

/// The top left corner of a cycle.
fn point((line, cycle): (u16, u8)) -> (usize, usize) {
    (AXIS_WIDTH + usize::from(cycle) * CYCLE_WIDTH, TOP + usize::from(line) * LINE_HEIGHT)
}

fn right_edge(chart: &RasterChart) -> usize {
    point((0, chart.model.cycles_per_line())).0
}

/// A heading, an SVG picture and its legend.
pub(super) fn write_chart(page: &mut String, chart: &RasterChart) -> Result {
    let usages: Vec<Usage<'_>> = usages(chart);
    let length: Cycle = chart.model.cycles_per_frame();
    let busy: Cycle = usages.iter().filter(|usage| !usage.is_idle).map(|usage| usage.cycles).sum();
    let share = |cycles: Cycle| format!("{:.1}%", 100.0 * cycles as f64 / length as f64);
    let choice: String =
        if chart.frames > 1 { format!(", the worst of {}", grouped(chart.frames)) } else { String::new() };
    write!(
        page,
        "<h4>Raster time in frame {}{choice}: busy for {} of {} cycles ({})</h4>",
        chart.frame,
        grouped(busy),
        grouped(length),
        share(busy)
    )?;
    let width: usize = right_edge(chart) + LABEL_WIDTH;
    let height: usize = point((chart.model.lines(), 0)).1 + BOTTOM;
    write!(
        page,
        r#"<div class="chart"><svg role="img" aria-label="Raster time" viewBox="0 0 {width} {height}" width="{width}">"#
    )?;
    for (rank, usage) in usages.iter().enumerate() {
        write!(page, r#"<path fill="{}" d=""#, usage.colour(rank))?;
        for &(line, cycle, length) in &usage.pieces {
            let (x, y): (usize, usize) = point((line, cycle));
            write!(page, "M{x} {y}h{}v{LINE_HEIGHT}H{x}z", length as usize * CYCLE_WIDTH)?;
        }
        write!(page, r#""><title>{}</title></path>"#, usage.title())?;
    }
    write_axes(page, chart)?;
    write_marks(page, chart)?;
    page.push_str("</svg><table><tr><th>routine<th>cycles<th>share<th>raster lines");
    for (rank, usage) in usages.iter().enumerate() {
        let lines: String = list_of_lines(usage.pieces.iter().map(|&(line, ..)| line));
        write!(page, r#"<tr><td><i style="background:{}"></i>{}"#, usage.colour(rank), usage.title())?;
        write!(page, "<td>{}<td>{}<td>{lines}", grouped(usage.cycles), share(usage.cycles))?;
    }
    let interrupts: Vec<Cycle> = chart.interrupts.iter().map(|&(cycle, _)| cycle).collect();
    let writes: Vec<Cycle> = chart.writes.iter().map(|write| write.cycle).collect();
    for (sign, noun, cycles) in [("▶", "interrupt", interrupts), ("●", "VIC-II write", writes)] {
        let lines: String = list_of_lines(cycles.iter().map(|&cycle| chart.model.beam(cycle).0));
        write!(page, r#"<tr><td colspan="3"><b>{sign}</b>{}<td>{lines}"#, counted(cycles.len() as u64, noun))?;
    }
    page.write_str("</table></div>\n")
}

fn write_axes(page: &mut String, chart: &RasterChart) -> Result {
    for line in (0..chart.model.lines()).step_by(LINES_BETWEEN_TICKS) {
        write!(page, r#"<text class="line" x="{}" y="{}">{line}</text>"#, AXIS_WIDTH - 6, point((line, 0)).1 + 4)?;
    }
    for cycle in (0..chart.model.cycles_per_line()).step_by(CYCLES_BETWEEN_TICKS) {
        let unit: &str = if cycle == 0 { "cycle " } else { "" };
        write!(page, r#"<text x="{}" y="{}">{unit}{cycle}</text>"#, point((0, cycle)).0, TOP - 6)?;
    }
    for line in DISPLAY_EDGES {
        let y: usize = TOP + line * LINE_HEIGHT;
        write!(page, r#"<path class="edge" d="M{AXIS_WIDTH} {y}H{}"><title>line {line}"#, right_edge(chart))?;
        page.push_str(", an edge of the display</title></path>");
    }
    Ok(())
}

fn write_marks(page: &mut String, chart: &RasterChart) -> Result {
    for &ChipWrite { cycle, address, value } in &chart.writes {
        let beam @ (line, cycle): (u16, u8) = chart.model.beam(cycle);
        let (x, y): (usize, usize) = point(beam);
        write!(page, r#"<circle cx="{}" cy="{}" r="2.2">"#, x + CYCLE_WIDTH / 2, y + LINE_HEIGHT / 2)?;
        write!(page, "<title>${address:04x} = ${value:02x} on line {line}, cycle {cycle}</title></circle>")?;
    }
    // Where interrupts come too close for a label each, the later ones have only their marks.
    let mut first_free: usize = 0;
    for &(start, kind) in &chart.interrupts {
        let beam @ (line, cycle): (u16, u8) = chart.model.beam(start);
        let (x, y): (usize, usize) = point(beam);
        let kind: &str = if kind == Interrupt::Irq { "IRQ" } else { "NMI" };
        let handler: &str = handler_after(chart, start);
        write!(page, r#"<path class="mark" d="M{} {}l7 4l-7 4z">"#, x - 5, y - 3)?;
        write!(page, "<title>{kind} on line {line}, cycle {cycle}: {}</title></path>", escaped(handler))?;
        if y >= first_free {
            let name: String = escaped(&handler.chars().take(LONGEST_LABEL).collect::<String>());
            write!(page, r#"<text x="{}" y="{}">{kind} {line} {name}</text>"#, right_edge(chart) + 6, y + 5)?;
            first_free = y + LABEL_HEIGHT;
        }
    }
    Ok(())
}

/// The routine that the interrupt at `start` ran. One that is only an address is the KERNAL's way to the handler.
fn handler_after(chart: &RasterChart, start: Cycle) -> &str {
    let first: usize = chart.spans.partition_point(|span| span.cycles.start <= start);
    let mut names = chart.spans[first..].iter().take(2).map(|span| span.routine.as_str());
    match (names.next(), names.next()) {
        (Some("$ff48" | "$fe43"), Some(handler)) | (Some(handler), _) => handler,
        (None, _) => "",
    }
}
