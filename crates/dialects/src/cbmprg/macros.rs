//! A macro call, whose arguments are text.

use rasterline_asm::syntax::{ByteSet, Directive, Parser};
use rasterline_asm::{Assembler, Fallible, Macro, Signature};
use rasterline_isa::{Cpu, Mnemonic};
use rasterline_source::{Name, Span};
use std::rc::Rc;

use super::expression::PARAMETER_MARKS;
use super::keywords;

/// The rest of the statement, split at the commas outside quotes and brackets.
pub(super) fn arguments(parser: &mut Parser<'_>) -> Vec<Span> {
    let mut arguments = Vec::<Span>::new();
    let mut has_more: bool = !parser.at_statement_end();
    while has_more {
        parser.skip_spaces();
        let start: usize = parser.position();
        let mut depth: usize = 0;
        while !parser.at_statement_end() && (parser.peek() != b',' || depth > 0) {
            let byte: u8 = parser.peek();
            parser.advance(1);
            match byte {
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth = depth.saturating_sub(1),
                b'"' | b'\'' => {
                    parser.take_while(|inner| inner != byte && inner != b'\n');
                    parser.eat(byte);
                }
                _ => {}
            }
        }
        arguments.push(parser.span_from(start));
        has_more = parser.eat(b',');
    }
    arguments
}

pub(super) struct CallMacro {
    pub(super) name: Name,
    pub(super) span: Span,
    pub(super) arguments: Vec<Span>,
}

fn other_words() -> Vec<&'static str> {
    let mnemonics = Mnemonic::ALL.iter().copied().filter(|&mnemonic| Cpu::Nmos6502.has(mnemonic));
    mnemonics.map(Mnemonic::name).chain(keywords::all()).collect()
}

impl Directive for CallMacro {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let definition: Rc<Macro> = assembler.find_macro(self.name, Signature::default(), self.span, other_words)?;
        assembler.enter_text_macro(&definition, const { &ByteSet::of(PARAMETER_MARKS) }, &self.arguments)
    }
}
