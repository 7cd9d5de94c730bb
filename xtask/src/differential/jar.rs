//! KickAssembler in one JVM for all programs, since starting one costs far more than assembling.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use miette::{Context, IntoDiagnostic};

/// The first answer also waits for Java to start, and to compile `Batch.java`.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Jar {
    path: PathBuf,
    /// Started when it is needed, and again after a program that does not end.
    jvm: Mutex<Option<Jvm>>,
}

struct Jvm {
    process: Child,
    requests: ChildStdin,
    answers: Receiver<String>,
}

impl Jar {
    pub(super) fn new(path: PathBuf) -> Jar {
        Jar { path, jvm: Mutex::default() }
    }

    /// Paths among the arguments must be absolute, because a JVM cannot change its working folder.
    pub(super) fn succeeds(&self, arguments: &[String]) -> miette::Result<bool> {
        let mut slot: MutexGuard<'_, Option<Jvm>> = self.jvm.lock().unwrap_or_else(PoisonError::into_inner);
        let mut jvm: Jvm = slot.take().map_or_else(|| Jvm::start(&self.path), Ok)?;
        writeln!(jvm.requests, "{}", arguments.join("\t")).into_diagnostic()?;
        match jvm.answers.recv_timeout(PATIENCE) {
            Ok(status) => {
                *slot = Some(jvm);
                Ok(status == "0")
            }
            Err(RecvTimeoutError::Timeout) => Ok(false),
            Err(RecvTimeoutError::Disconnected) => miette::bail!("Java could not run {}", self.path.display()),
        }
    }
}

impl Jvm {
    fn start(jar: &Path) -> miette::Result<Jvm> {
        let mut java = Command::new("java");
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(jar);
        java.arg(crate::workspace("xtask/src/differential/Batch.java")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process: Child = java.spawn().into_diagnostic().context("cannot run java")?;
        let (Some(requests), Some(output)) = (process.stdin.take(), process.stdout.take()) else {
            miette::bail!("cannot talk to java");
        };
        let (sender, answers) = mpsc::channel::<String>();
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Jvm { process, requests, answers })
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
