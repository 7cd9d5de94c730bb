//! Following statements as they run, for the listing of `-v` and for the label dump. A plain build has none of it.

use rasterline_asm::functions::real;
use rasterline_asm::syntax::{Directive, ExprId, Statement};
use rasterline_asm::{Assembler, Fallible, Lookup, Reference, ScopeId, SymbolId, Value};
use rasterline_isa::Mode;
use rasterline_source::{ExpansionId, Name};

use super::number;
use super::state::{settings, state};

pub(super) const VERBOSE: &[u8] = b"VERBOSE";

pub(super) fn is_verbose(assembler: &mut Assembler) -> bool {
    settings(assembler).verbose.unwrap_or_else(|| {
        let symbol: Option<SymbolId> =
            assembler.names().find(VERBOSE).and_then(|name| assembler.find_symbol(Reference::lexical(name)));
        symbol.and_then(|symbol| assembler.symbol_value(symbol).as_real()).is_some_and(|value| value != 0.0)
    })
}

/// Where a statement's bytes begin.
#[derive(Clone, Copy)]
pub(super) struct Start {
    section: usize,
    offset: usize,
    address: i64,
}

impl Start {
    pub(super) fn here(assembler: &mut Assembler) -> Start {
        let address: i64 = assembler.here().as_integer().unwrap_or(0);
        Start { section: assembler.current_section().index(), offset: assembler.offset() as usize, address }
    }

    fn bytes(self, assembler: &Assembler) -> &[u8] {
        assembler.sections()[self.section].bytes.get(self.offset..).unwrap_or_default()
    }

    /// The address, and the first three bytes.
    fn abridged(self, assembler: &Assembler) -> String {
        let bytes: &[u8] = self.bytes(assembler);
        let shown: String = bytes.iter().take(3).map(|byte| format!("{byte:02X} ")).collect();
        format!("     {:04X}   {shown}{}", self.address, if bytes.len() > 3 { "..." } else { "" })
    }
}

fn print(assembler: &mut Assembler, line: &str) {
    assembler.spend(line.len() / 8);
    assembler.print(line.bytes().chain([b'\n']));
}

/// Lists one item of a data statement.
pub(super) fn list_item(assembler: &mut Assembler, start: Start, is_string: bool) {
    let line: String = if is_string {
        start.abridged(assembler)
    } else {
        let bytes: Vec<String> = start.bytes(assembler).iter().map(|byte| format!("{byte:02X}")).collect();
        format!("     {:04X}   {}", start.address, bytes.join(" "))
    };
    print(assembler, &line);
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Label(Reference),
    /// It holds the mnemonic as it was spelled.
    Instruction([u8; 3]),
    Skip,
    Binary(ExprId),
    Call(Name),
    EndOfMacro,
    Loop(Name),
    Next,
    Brace,
}

impl Kind {
    /// The kind of the instruction that `text` starts with.
    pub(super) fn instruction(text: &[u8]) -> Option<Kind> {
        Some(Kind::Instruction(text.first_chunk()?.map(|byte| byte.to_ascii_uppercase())))
    }
}

/// A statement that also adds to the listing and the label dump.
pub(super) struct Traced {
    pub(super) statement: Statement,
    pub(super) kind: Kind,
}

impl Directive for Traced {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let start = Start::here(assembler);
        let scope: ScopeId = assembler.scope();
        let expansion: Option<ExpansionId> = assembler.site().expansion;
        assembler.execute(self.statement);
        let mut call: Option<Name> = None;
        match self.kind {
            _ if assembler.site().expansion == expansion => {}
            Kind::Call(name) => {
                state(assembler).pass.calls.push(name);
                call = Some(name);
            }
            _ => call = state(assembler).pass.calls.pop(),
        }
        if settings(assembler).label_dump.is_some() {
            self.follow_labels(assembler, start.address, scope);
        }
        if is_verbose(assembler)
            && let Some(line) = self.line(assembler, start, call)
        {
            print(assembler, &line);
        }
        Ok(())
    }
}

impl Traced {
    /// `call` is the macro that the statement has entered or left.
    fn line(&self, assembler: &mut Assembler, start: Start, call: Option<Name>) -> Option<String> {
        Some(match self.kind {
            Kind::Label(reference) => format!(".{}", assembler.names().text(reference.name)),
            Kind::Instruction(spelling) => {
                format!(
                    "{:23}{}{}",
                    start.abridged(assembler),
                    spelling.escape_ascii(),
                    operand(assembler, start, spelling)?
                )
            }
            Kind::Skip => format!("     {:04X}", start.address),
            Kind::Binary(name) => {
                let name: Vec<u8> = assembler.known_text(name)?;
                format!("{:22} INCBIN \"{}\"", start.abridged(assembler), String::from_utf8_lossy(&name))
            }
            Kind::Call(_) => format!("Macro {}:", assembler.names().text(call?)),
            Kind::EndOfMacro => format!("End macro {}", assembler.names().text(call?)),
            Kind::Loop(_) | Kind::Next | Kind::Brace => return None,
        })
    }

    /// `before` is the scope in which the statement began.
    fn follow_labels(&self, assembler: &mut Assembler, address: i64, before: ScopeId) {
        let scope: ScopeId = assembler.scope();
        let parent: Option<ScopeId> = assembler.parent_scope(scope);
        if let Kind::Label(Reference { name, lookup }) = self.kind {
            let name: String = assembler.names().text(name).into_owned();
            let is_global: bool = match lookup {
                Lookup::Global => true,
                Lookup::Outer(_) => parent.is_none_or(|parent| parent == ScopeId::ROOT),
                _ => scope == ScopeId::ROOT,
            };
            let size: usize = state(assembler).pass.labels.add(&name, address, is_global);
            return assembler.spend(size / 2);
        }
        if scope == before {
            return;
        }
        let mut counter: Option<Name> = if let Kind::Loop(name) = self.kind { Some(name) } else { None };
        if parent != Some(before) {
            counter = state(assembler).pass.labels.leave().filter(|_| matches!(self.kind, Kind::Next));
        }
        if state(assembler).pass.labels.innermost() != scope {
            let round: Option<(Name, String)> = counter.map(|name| {
                let value: Value = assembler.read_symbol(Reference::lexical(name), assembler.site().span);
                (name, format!("{}_{}", assembler.names().text(name), number::shown(real(&value).unwrap_or(0.0))))
            });
            let size: usize = state(assembler).pass.labels.enter(scope, address, round);
            assembler.spend(size / 2);
        }
    }
}

fn operand(assembler: &Assembler, start: Start, spelling: [u8; 3]) -> Option<String> {
    let (&opcode, bytes): (&u8, &[u8]) = start.bytes(assembler).split_first()?;
    let number: String = bytes.iter().rev().map(|byte| format!("{byte:02X}")).collect();
    Some(match assembler.cpu().decode(opcode).mode {
        Mode::Implied => String::new(),
        Mode::Accumulator if matches!(&spelling, b"INA" | b"DEA") => String::new(),
        Mode::Accumulator => " A".to_owned(),
        Mode::Immediate => format!(" #&{number}"),
        Mode::Relative => format!(" &{:04X}", start.address + 2 + i64::from(*bytes.first()? as i8)),
        Mode::ZeroPageX | Mode::AbsoluteX => format!(" &{number},X"),
        Mode::ZeroPageY | Mode::AbsoluteY => format!(" &{number},Y"),
        Mode::Indirect | Mode::ZeroPageIndirect => format!(" (&{number})"),
        Mode::IndirectX | Mode::AbsoluteIndirectX => format!(" (&{number},X)"),
        Mode::IndirectY => format!(" (&{number}),Y"),
        Mode::ZeroPage | Mode::Absolute | Mode::ZeroPageRelative => format!(" &{number}"),
    })
}
