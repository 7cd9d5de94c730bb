//! Reports for people and for CI services. Test names and source always stay text in them.

mod chart;
mod html;
mod junit;

use crate::host::Problem;
pub use html::html_report;
pub use junit::junit_report;

/// Draws diagnostics as the command does, without colour.
pub type Renderer<'renderer> = &'renderer dyn Fn(&Problem) -> String;

/// `text` as the content of an HTML element or of an attribute in double quotes.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '"' => safe.push_str("&quot;"),
            '\n' | '\t' => safe.push(character),
            _ if character.is_control() => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(character),
        }
    }
    safe
}
