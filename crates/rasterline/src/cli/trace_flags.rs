//! The flags that ask `run` and `test` for a trace.

use std::io::{self, Write};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use clap::Args;
use rasterline_rig::{Programs, TraceOptions, TraceSink};
use rasterline_sim::Address;

use super::address::address_of;
use crate::{Error, Result, files};

#[derive(Clone, Debug, Args)]
pub(super) struct TraceFlags {
    /// Print each instruction, with its labels, the registers and the raster position
    #[arg(long)]
    trace: bool,
    /// Trace only these frames, counted from 0: 7, 7..10, 7..=9 or 7..
    #[arg(long, value_name = "A..B", value_parser = frames)]
    trace_frames: Option<Range<u64>>,
    /// Print each store to these addresses: score,0xd012,table..table+8
    #[arg(long, value_name = "ADDRESSES", value_delimiter = ',')]
    trace_writes: Vec<String>,
}

/// The two ends of `a..b` or `a..=b`, and whether the last is included. A single value is both ends.
fn ends(text: &str) -> (&str, &str, bool) {
    match text.split_once("..") {
        Some((first, last)) => (first.trim(), last.trim_start_matches('=').trim(), last.starts_with('=')),
        None => (text.trim(), text.trim(), true),
    }
}

fn frames(text: &str) -> std::result::Result<Range<u64>, String> {
    let (first, last, is_inclusive): (&str, &str, bool) = ends(text);
    let number = |end: &str, default: u64| match end {
        "" if text.contains("..") => Ok(default),
        _ => end.parse().map_err(|_| "expected a frame or a range of frames, as in 7, 7..10 or 7..=9".to_owned()),
    };
    let range: Range<u64> = number(first, 0)?..number(last, u64::MAX)?.saturating_add(is_inclusive.into());
    if range.is_empty() {
        Err("this range is empty; `A..B` leaves B out, and `A..=B` has it".to_owned())
    } else {
        Ok(range)
    }
}

/// A label or a number, with perhaps `+ N` after it.
fn sum(text: &str, programs: &Programs) -> Result<u32> {
    text.split('+').try_fold(0, |sum: u32, term| Ok(sum.saturating_add(address_of(term.trim(), programs)?.into())))
}

fn addresses(text: &str, programs: &Programs) -> Result<RangeInclusive<Address>> {
    let (first, last, is_inclusive): (&str, &str, bool) = ends(text);
    let (first, end): (u32, u32) = (sum(first, programs)?, sum(last, programs)?.saturating_add(is_inclusive.into()));
    if first >= end {
        return Err(Error::usage(format!("the range `{text}` is empty; `A..B` leaves B out, and `A..=B` has it")));
    }
    let last = Address::try_from(end - 1).map_err(|_| Error::usage(format!("`{text}` goes beyond $ffff")))?;
    Ok(first as Address..=last)
}

impl TraceFlags {
    /// Whether the trace is to have only some frames or some stores.
    pub(super) fn is_selective(&self) -> bool {
        self.trace_frames.is_some() || !self.trace_writes.is_empty()
    }

    /// What to trace in `programs`, if anything.
    pub(super) fn options(&self, programs: &Programs) -> Result<Option<TraceOptions>> {
        let writes = self.trace_writes.iter().map(|text| addresses(text, programs));
        let options = TraceOptions {
            has_instructions: self.trace || self.trace_writes.is_empty(),
            writes: writes.collect::<Result<Vec<RangeInclusive<Address>>>>()?,
            frames: self.trace_frames.clone(),
            ..TraceOptions::default()
        };
        Ok((self.trace || self.is_selective()).then_some(options))
    }
}

/// Standard output. The trace ends when a write fails, as it does in a pipe to `head`.
pub(super) fn standard_output() -> TraceSink {
    Arc::new(|text: &str| {
        let written: io::Result<()> = io::stdout().lock().write_all(crate::report::printable(text).as_bytes());
        let is_read: bool = written.is_ok();
        files::note_printing(written);
        is_read
    })
}
