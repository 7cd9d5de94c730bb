//! End-to-end tests, a module per topic.

mod acme;
mod arithmetic;
mod asm_command;
mod beebasm;
mod ca65;
mod cbmprg;
mod diagnostics;
mod geo_sprites;
mod large_sources;
mod ld65;
mod libraries;
mod limits;
mod linking;
mod object_stacks;
mod output_formats;
mod projects;
mod recovery;
mod released;
mod run;
mod rust_library;
mod screens;
mod simulator;
mod structure;
mod support;
mod test_command;
mod test_language;
