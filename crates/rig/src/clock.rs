//! Cycles as people count them: in frames and raster lines.

use std::fmt;

use rasterline_sim::{Cycle, Model};

/// Counts from a program's start, whose frame is frame 0, however long the machine took to boot.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// `None` without a VIC-II.
    pub model: Option<Model>,
    pub start: Cycle,
}

/// Where the beam is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub frame: u64,
    pub line: u16,
    pub cycle: u8,
}

impl Clock {
    pub fn moment(self, now: Cycle) -> Option<Moment> {
        let model: Model = self.model?;
        let (line, cycle): (u16, u8) = model.beam(now);
        let frame_of = |cycle: Cycle| cycle / model.cycles_per_frame();
        Some(Moment { frame: frame_of(now).saturating_sub(frame_of(self.start)), line, cycle })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "in frame {} on line {}", self.frame, self.line)
    }
}
