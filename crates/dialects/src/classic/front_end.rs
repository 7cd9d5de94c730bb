//! The classic dialect as the core sees it.

use rasterline_asm::syntax::{Parser, PlainLines, Statement, Syntax};
use rasterline_asm::{Assembler, Bracket, Fallible, FrontEnd, Lookup, ReadingMode, Rules};
use rasterline_libraries::Library;

use super::{directives, expression, statement};

pub(super) struct Classic;

impl FrontEnd for Classic {
    fn rules(&self) -> Rules {
        Rules::PLAIN
    }

    fn syntax(&self) -> &'static Syntax {
        &expression::SYNTAX
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Fallible<Statement> {
        statement::statement(parser)
    }

    fn plain_lines(&self) -> Option<&'static PlainLines> {
        Some(
            const {
                &PlainLines {
                    byte_directive: ".byte",
                    hexadecimal_prefixes: *b"$$",
                    lookup: Lookup::Lexical,
                    marks: &[],
                    reserved_words: &["pi"],
                    after_each: None,
                }
            },
        )
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        directives::skip_block(parser, bracket)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Fallible {
        assembler.set_reading_mode(ReadingMode::default());
        Ok(())
    }

    fn built_in_file(&self, name: &str) -> Option<&'static [u8]> {
        if name.eq_ignore_ascii_case("c64.inc") {
            return Some(include_bytes!("c64.inc"));
        }
        Library::named(name).map(|library| library.source.as_bytes())
    }
}
