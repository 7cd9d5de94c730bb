//! An address on the command line: a number, or a label by any name that a test could call it.

use rasterline_rig::Programs;
use rasterline_sim::Address;

use crate::{Error, Result};

pub(super) fn address_of(text: &str, programs: &Programs) -> Result<Address> {
    let refused = |problem: &str| Error::usage(format!("the address `{text}` {problem}"));
    let hexadecimal: Option<&str> = ["$", "&", "0x", "0X"].iter().find_map(|prefix| text.strip_prefix(prefix));
    let number: Option<i64> = hexadecimal.map_or_else(|| text.parse(), |digits| i64::from_str_radix(digits, 16)).ok();
    // A label in an unnamed scope has no longer name to ask for, so here it wins over a short name in another scope.
    if let Some(value) = number.or_else(|| programs.value_of_whole_name(text)) {
        return Address::try_from(value).map_err(|_| refused("is outside $0000 to $ffff"));
    }
    if !programs.knows(text) {
        return Err(refused("is neither a label of the program nor a number like 0xc000"));
    }
    programs.address_of(text).map_err(|problem| {
        let lines: Vec<String> = [problem.message].into_iter().chain(problem.notes).chain(problem.help).collect();
        Error::usage(lines.join("; "))
    })
}
