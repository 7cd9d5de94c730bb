//! Assembles a run of plain lines straight from the text. Scanning one again costs less than keeping it, so the run
//! is a single statement, whatever its length.

use rasterline_isa::Mnemonic;
use rasterline_object::BinaryOperator;
use rasterline_source::Span;

use crate::emit::instruction::Forms;
use crate::run::interpreter::Text;
use crate::syntax::{Instruction, PlainLine, PlainLines, Shape, Syntax};
use crate::{Assembler, Fallible, Operand, Reference, Value};

impl Assembler {
    /// Runs the plain lines from the offset `start`, and gives the end of the last; `start` itself if there are none.
    /// That depends on the text alone.
    pub(crate) fn run_plain_lines(&mut self, plain: &PlainLines, text: &Text, start: usize) -> usize {
        let bytes: &[u8] = &text.bytes;
        let syntax: &Syntax = self.syntax;
        let span = |start: usize, end: usize| Span { start: text.base + start as u32, end: text.base + end as u32 };
        let mut at: usize = start;
        let mut end: usize = start;
        let mut count: usize = 0;
        let mut data: Vec<u8> = std::mem::take(&mut self.flow.plain_bytes);
        loop {
            let (_, size_before): (usize, usize) = self.output.extent();
            let mnemonic: Option<Mnemonic> = if let Some(line) = plain.scan(syntax, bytes, at) {
                let Some(forms) = Forms::universal(line.mnemonic, line.shape) else { break };
                (self.flow.span, end) = (span(at, line.end), line.end);
                let operand: Span = span(line.symbol_start - usize::from(line.part.is_some()), line.operand_end);
                if let Err(error) = self.assemble_plain_line(&line, forms, operand) {
                    self.report(*error);
                }
                Some(line.mnemonic)
            } else if let Some(list_end) = plain.scan_bytes(syntax, bytes, at, &mut data) {
                (self.flow.span, end) = (span(at, list_end), list_end);
                self.output.row_is_open = false;
                self.emit_bytes(&data);
                None
            } else {
                break;
            };
            if let Some(after_each) = plain.after_each {
                after_each(self, mnemonic, self.output.extent().1 - size_before);
            }
            count += 1;
            at = syntax.skip_to_statement(bytes, end);
        }
        self.flow.plain_bytes = data;
        self.spend(count + (at - start) / 32);
        end
    }

    #[inline(always)]
    fn assemble_plain_line(&mut self, line: &PlainLine<'_>, forms: Forms, span: Span) -> Fallible {
        if line.shape == Shape::None {
            self.emit_opcode(self.cpu.decode(forms.any));
            return Ok(());
        }
        let early_reads: u32 = self.early_reads();
        let mut value = Value::integer(line.number.into());
        if !line.symbol.is_empty() {
            let reference = Reference { name: self.names.intern(line.symbol), lookup: line.lookup };
            let start: u32 = span.start + u32::from(line.part.is_some());
            value = self.read_symbol(reference, Span { start, end: start + line.symbol.len() as u32 });
            if line.number != 0 {
                let sum: Fallible<Value> = self.binary(BinaryOperator::Add, value, Value::integer(line.number.into()));
                value = self.value_or_report(sum, span);
            }
        }
        if let Some(part) = line.part {
            let byte: Fallible<Value> = self.unary(part, value);
            value = self.value_or_report(byte, span);
        }
        if value.as_object::<Operand>().is_some() {
            let written = Instruction { mnemonic: line.mnemonic, shape: line.shape, size: None, operand: None };
            return self.assemble_with_argument(written, &value, span);
        }
        self.encode(forms, value, span, early_reads).map(drop)
    }
}
