//! The one time that all the sources of a build see.

use std::ffi::OsStr;

use rasterline_asm::{Clock, Time};

use crate::Host;

/// By the convention for reproducible builds, it holds the time to use in place of the clock's.
const VARIABLE: &str = "SOURCE_DATE_EPOCH";
/// The end of the year 9999.
const LAST_SECOND: i64 = 253_402_300_799;

/// A malformed variable troubles only a source that asks for the time.
pub(crate) fn clock(host: &dyn Host) -> Clock {
    let wall_clock: fn() -> Time = host.wall_clock();
    match host.variable(VARIABLE).filter(|value| !value.is_empty()) {
        Some(value) => Clock::new(move || parse(&value)),
        None => Clock::new(move || Ok(wall_clock())),
    }
}

fn parse(value: &OsStr) -> Result<Time, String> {
    // On Windows, `set NAME=1 && make` leaves a blank after the number.
    match value.to_string_lossy().trim().parse::<i64>() {
        Ok(seconds) if (-LAST_SECOND..=LAST_SECOND).contains(&seconds) => Ok(Time { seconds, utc_offset: 0 }),
        Ok(seconds) => Err(format!("{VARIABLE} is {seconds}, which as seconds from 1970 is more than 8000 years")),
        Err(_) => {
            Err(format!("{VARIABLE} is `{}`, which is not a whole number of seconds since 1970", value.display()))
        }
    }
}
