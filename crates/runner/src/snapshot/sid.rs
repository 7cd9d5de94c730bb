//! The section of a text snapshot that holds the writes to the SID. Stored snapshots depend on its every character.

use rasterline_rig::{Clock, SidWrite, table};

const WRITES_IN_A_ROW: usize = 12;

/// A row for each call, and for each frame of a run, that wrote. Frames have the numbers that traces give them.
pub(crate) fn sid(writes: &[SidWrite], clock: Clock) -> String {
    let frame_of = |write: &SidWrite| clock.moment(write.cycle).map_or(0, |moment| moment.frame);
    let belong_together = |one: &SidWrite, next: &SidWrite| {
        one.call == next.call && (one.call.is_some() || frame_of(one) == frame_of(next))
    };
    let mut rows = Vec::<Vec<String>>::new();
    for group in writes.chunk_by(belong_together) {
        let mut heading: String =
            group[0].call.map_or_else(|| format!("frame {}", frame_of(&group[0])), |call| format!("call {call}"));
        for row in group.chunks(WRITES_IN_A_ROW) {
            let pairs: Vec<String> =
                row.iter().map(|write| format!("d4{:02x}={:02x}", write.register, write.value)).collect();
            rows.push(vec![std::mem::take(&mut heading), pairs.join(" ")]);
        }
    }
    if rows.is_empty() { "sid\n  no writes\n".to_owned() } else { format!("sid\n{}", table(&rows, "  ")) }
}
