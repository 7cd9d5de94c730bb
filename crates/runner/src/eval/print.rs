//! `print`, and the lines that a test has printed.

use rasterline_rig::counted;
use rasterline_source::Span;

use super::{Interpreter, OrFailure};
use crate::syntax::{Expression, ExpressionKind};
use crate::value::Value;

const MAX_LINES: usize = 1000;

/// The first lines, and how many more there were.
#[derive(Clone, Debug, Default)]
pub(crate) struct Printed {
    lines: Vec<String>,
    left_out: u64,
}

impl Printed {
    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.lines.clear();
        self.left_out = 0;
    }

    fn push(&mut self, line: impl FnOnce() -> String) {
        if self.lines.len() < MAX_LINES { self.lines.push(line()) } else { self.left_out += 1 }
    }

    /// Adds `later`, with `prefix` before each of its lines.
    pub(crate) fn append(&mut self, prefix: &str, later: &Printed) {
        later.lines.iter().for_each(|line| self.push(|| format!("{prefix}{line}")));
        self.left_out += later.left_out;
    }

    pub(crate) fn into_lines(mut self) -> Vec<String> {
        self.lines.extend((self.left_out > 0).then(|| format!("… and {}", counted(self.left_out, "more line"))));
        self.lines
    }
}

/// A control character would be a command to the terminal.
fn shown(character: char) -> String {
    if character.is_control() { character.escape_default().to_string() } else { character.to_string() }
}

impl<'file> Interpreter<'file> {
    pub(super) fn print(&mut self, items: &'file [Expression], span: Span) -> OrFailure<()> {
        let words: Vec<String> = items.iter().map(|item| self.word_for(item)).collect::<OrFailure<Vec<String>>>()?;
        self.spend(words.iter().map(String::len).sum(), span)?;
        self.printed.push(|| words.join(" "));
        Ok(())
    }

    fn word_for(&mut self, item: &'file Expression) -> OrFailure<String> {
        match &item.kind {
            ExpressionKind::Constant(Value::List(text)) => {
                let characters = text.items().iter().filter_map(|code| char::from_u32(code.integer().ok()? as u32));
                Ok(characters.map(shown).collect())
            }
            // Looking at a value must not be what fails the test.
            ExpressionKind::Register(_) | ExpressionKind::Byte(..) => {
                self.masked(item, 0)?;
                Ok(self.value(item).map_or_else(|_| "unset".to_owned(), |value| value.describe()))
            }
            _ => Ok(self.value(item)?.describe()),
        }
    }
}
