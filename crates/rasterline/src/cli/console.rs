//! Standard output and standard error. A reader that has closed its pipe is not an error.

use std::io::{self, IsTerminal, Write};

use rasterline_source::{Diagnostic, SourceMap};

use super::messages::{self, MessageFormat};
use crate::Error;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Console {
    format: MessageFormat,
}

/// Whether to colour what goes to `stream`.
pub(crate) fn wants_colour(stream: &impl IsTerminal) -> bool {
    let disabled: bool = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    !disabled && stream.is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

impl Console {
    pub(super) fn new(format: MessageFormat) -> Console {
        Console { format }
    }

    /// Writes to standard output, adding no line end.
    pub(crate) fn print(self, text: impl AsRef<[u8]>) {
        let mut output: io::StdoutLock<'_> = io::stdout().lock();
        crate::files::note_printing(output.write_all(text.as_ref()).and_then(|()| output.flush()));
    }

    /// Writes a line for a person to standard error. Editors that asked for another format do not get it.
    pub(crate) fn status(self, line: impl std::fmt::Display) {
        if self.format == MessageFormat::Human {
            let _ = writeln!(io::stderr(), "{line}");
        }
    }

    pub(crate) fn diagnostics(self, diagnostics: &[Diagnostic], sources: &SourceMap) {
        if !diagnostics.is_empty() {
            let text: String = messages::render(diagnostics, sources, self.format, wants_colour(&io::stderr()));
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }

    pub(crate) fn error(self, error: &Error) {
        let (diagnostics, sources): (Vec<Diagnostic>, SourceMap) = error.to_diagnostics();
        self.diagnostics(&diagnostics, &sources);
    }
}
