//! Failed writes to standard output. Text is printed from places that cannot stop a command, so the first failure is
//! kept for its end.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::{Error, Result};

static FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

/// Takes the result of a write to standard output. A reader that has closed its pipe is not an error.
pub(crate) fn note_printing(result: io::Result<()>) {
    if let Some(error) = result.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        FAILURE.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
    }
}

/// Fails if any text has been lost since the last call.
pub(crate) fn check_printing() -> Result<()> {
    let failure: Option<io::Error> = FAILURE.lock().unwrap_or_else(PoisonError::into_inner).take();
    failure.map_or(Ok(()), |error| Err(Error::file("write to", Path::new("standard output"), error)))
}
