//! What the command lines of ca65 and ld65 have in common.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use super::console::Console;
use crate::{Result, files};

/// The arguments as they were given, since these tools have long flags with one dash, and exit with 1 on wrong usage.
#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true)]
pub(super) struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Arguments {
    /// Runs `command` on the flags. `@FILE` stands for the lines of that file, and `spellings` are flags that clap
    /// cannot read, each with one that it can.
    pub(super) fn run<F: clap::Parser>(
        self,
        spellings: &[(&str, &str)],
        command: impl FnOnce(F) -> Result<()>,
    ) -> Result<ExitCode> {
        let mut arguments = Vec::<OsString>::new();
        for argument in self.arguments {
            let Some(path) = argument.to_str().and_then(|text| text.strip_prefix('@')) else {
                arguments.push(argument);
                continue;
            };
            let text = String::from_utf8_lossy(&files::read(Path::new(path))?).into_owned();
            arguments.extend(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(OsString::from));
        }
        let respelled = arguments.into_iter().map(|argument| {
            spellings.iter().find(|(written, _)| argument == *written).map_or(argument, |(_, known)| known.into())
        });
        match F::try_parse_from(respelled) {
            Ok(flags) => command(flags).map(|()| ExitCode::SUCCESS),
            Err(error) => {
                let _ = error.print();
                Ok(ExitCode::from(u8::from(error.use_stderr())))
            }
        }
    }
}

pub(super) fn print_version(tool: &str, console: Console) {
    console.status(format!("{tool} V2.19 - rasterline {}", env!("CARGO_PKG_VERSION")));
}

/// A number as C writes it, or in hexadecimal after `$`.
pub(super) fn number(text: &str) -> std::result::Result<i64, String> {
    let (sign, magnitude): (i64, &str) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let hexadecimal: Option<&str> = ["$", "0x", "0X"].into_iter().find_map(|prefix| magnitude.strip_prefix(prefix));
    let radix: u32 = if hexadecimal.is_some() {
        16
    } else if magnitude.starts_with('0') {
        8
    } else {
        10
    };
    let value = u32::from_str_radix(hexadecimal.unwrap_or(magnitude), radix);
    value.map(|value| sign * i64::from(value)).map_err(|_| format!("`{text}` is not a number"))
}

/// `NAME=VALUE`, or `NAME` for 0.
pub(super) fn definition(text: &str) -> std::result::Result<(String, i64), String> {
    let (name, value): (&str, &str) = text.split_once('=').unwrap_or((text, "0"));
    let is_name: bool = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_name { Ok((name.to_owned(), number(value)?)) } else { Err(format!("`{name}` is not a symbol's name")) }
}
