//! `rasterline link`

use std::path::PathBuf;
use std::process::ExitCode;

use rasterline_build::{Input, Plan};

use super::console::Console;
use super::finish::build_and_write;
use super::output_flags::OutputFlags;
use crate::Result;

#[derive(Debug, clap::Args)]
#[command(mut_arg("output", |output| output.required(true).help("The file to write")))]
pub(super) struct Link {
    /// ELF objects and archives of them; or one ELF executable, to convert it
    #[arg(value_name = "OBJECT", required = true)]
    objects: Vec<PathBuf>,
    #[command(flatten)]
    outputs: OutputFlags,
}

impl Link {
    pub(super) fn run(self, console: Console) -> Result<ExitCode> {
        let plan: Plan = self.outputs.fill_in(Plan::of(self.objects.into_iter().map(Input::Object)));
        build_and_write(&plan, console).map(|()| ExitCode::SUCCESS)
    }
}
