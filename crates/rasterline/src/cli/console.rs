//! Standard output and standard error. A reader that has closed its pipe is not an error.
//!
//! Text is made printable on its way out, even into a pipe, since a log is read in a terminal too. A Windows console
//! also needs that, because it takes only UTF-8.

use std::io::{self, IsTerminal, Write};

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use rasterline_source::{Diagnostic, SourceMap};

use super::messages::{self, FirstLine, MessageFormat};
use crate::Error;
use crate::files::note_printing;
use crate::report::printable;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Console {
    format: MessageFormat,
    /// Takes the place of the first line of each message for a person.
    first_line: Option<FirstLine>,
    /// Whether standard output carries a protocol, so that what a source prints must go elsewhere.
    is_aside: bool,
}

/// Whether to colour what goes to `stream`.
pub(crate) fn wants_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// On Windows, `AutoStream` turns on the console's escape mode, or else sets the colours itself.
fn write_styled(stream: impl RawStream + AsLockedWrite, text: &str) -> io::Result<()> {
    if text.is_empty() { Ok(()) } else { write(AutoStream::always(stream), text.as_bytes()) }
}

fn write(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes).and_then(|()| stream.flush())
}

impl Console {
    pub(super) fn new(format: MessageFormat) -> Console {
        Console { format, first_line: None, is_aside: false }
    }

    pub(super) fn aside(self) -> Console {
        Console { is_aside: true, ..self }
    }

    pub(super) fn starting_with(self, first_line: Option<FirstLine>) -> Console {
        Console { first_line, ..self }
    }

    /// Whether it prints for a person, and not in a form that `--message-format` has asked for.
    pub(super) fn is_for_people(self) -> bool {
        self.format == MessageFormat::Human
    }

    /// Writes to standard output, adding no line end.
    pub(crate) fn print(self, text: impl AsRef<[u8]>) {
        note_printing(write(io::stdout(), printable(text).as_bytes()));
    }

    /// Writes what a source printed. A pipe or a file gets the very bytes, since build scripts read them.
    pub(crate) fn print_bytes(self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        if self.is_aside {
            self.complain_styled(&printable(bytes));
        } else if io::stdout().is_terminal() {
            self.print(bytes);
        } else {
            note_printing(write(io::stdout(), bytes));
        }
    }

    /// Writes text with our own colour codes to standard output. The user's words in it must be printable already.
    pub(crate) fn print_styled(self, text: &str) {
        note_printing(write_styled(io::stdout(), text));
    }

    /// The same, to standard error.
    pub(crate) fn complain_styled(self, text: &str) {
        let _ = write_styled(io::stderr(), text);
    }

    /// Writes a line for a person to standard error. Editors that asked for another format do not get it.
    pub(crate) fn status(self, line: impl std::fmt::Display) {
        if self.is_for_people() {
            let _ = write(io::stderr(), printable(format!("{line}\n")).as_bytes());
        }
    }

    pub(crate) fn diagnostics(self, diagnostics: &[Diagnostic], sources: &SourceMap) {
        if diagnostics.is_empty() {
            return;
        }
        let colour: bool = wants_colour(&io::stderr());
        self.complain_styled(&match self.first_line.filter(|_| self.is_for_people()) {
            Some(first_line) => messages::render_below(first_line, diagnostics, sources, colour),
            None => messages::render(diagnostics, sources, self.format, colour),
        });
    }

    pub(crate) fn error(self, error: &Error) {
        let (diagnostics, sources): (Vec<Diagnostic>, SourceMap) = error.to_diagnostics();
        self.diagnostics(&diagnostics, &sources);
    }
}
