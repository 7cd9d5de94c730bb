//! What a source tells the linker: imports, exports, assertions, banks and constructor tables.

use rasterline_asm::directives::Assert;
use rasterline_asm::functions::{Body, Function};
use rasterline_asm::syntax::{ExprId, ExprList, Parser, Statement};
use rasterline_asm::{Assembler, Base, Binding, Fallible, Operation, ScopeId, SymbolId, Value};
use rasterline_object::{AddressSize, BankImport, BinaryOperator, Field, SectionId, SectionKind, TableEntry};
use rasterline_source::{Diagnostic, Name, Severity, Site, Span};

use super::names;
use super::state::{Claim, External, state};
use super::steps::{act, constant_in, done};
use super::symbols::{self, Path};
use crate::parsing::ended;

/// Names with commas between them, each with its address size if it has one.
fn each_name(
    parser: &mut Parser<'_>,
    mut handle: impl FnMut(&mut Parser<'_>, Path, Option<AddressSize>) -> Fallible,
) -> Fallible<Statement> {
    loop {
        let name: Path = names::plain_name(parser)?;
        let size: Option<AddressSize> = names::address_size(parser)?;
        handle(parser, name, size)?;
        if !parser.eat(b',') {
            return done(parser);
        }
    }
}

pub(super) fn declare(parser: &mut Parser<'_>, claim: Claim, default: AddressSize) -> Fallible<Statement> {
    each_name(parser, |parser, name, size| {
        let assembler: &mut Assembler = parser.assembler();
        let symbol: SymbolId = assembler.declare_external(name.reference, size.unwrap_or(default), name.span);
        let site: Site = assembler.site_of(name.span);
        state(assembler).externals.push(External { claim, symbol, name, site });
        if claim == Claim::ForcedImport {
            // The linker looks for what an expression needs, so give it one that always holds.
            let value: Value = assembler.read_symbol(name.reference, name.span);
            let condition: Value = assembler.binary(BinaryOperator::Or, value, Value::integer(1))?;
            assembler.assert(condition, Severity::Error, String::new(), name.span);
        }
        Ok(())
    })
}

/// A name may be given its value here too.
pub(super) fn export(parser: &mut Parser<'_>) -> Fallible<Statement> {
    each_name(parser, |parser, name, _| {
        parser.assembler().export(name.reference, name.span);
        let binding: Binding = if parser.eat(b':') { Binding::Label } else { Binding::Constant };
        if parser.eat(b'=') {
            let expression: ExprId = parser.expression()?;
            let value: Value = parser.assembler().evaluate(expression);
            symbols::define(parser.assembler(), name, value, binding)?;
        }
        Ok(())
    })
}

/// Settles the imports and globals at the end of the source, when it is known which of them it defines.
pub(super) fn settle_externals(assembler: &mut Assembler) {
    let scope: ScopeId = assembler.scope();
    for External { claim, symbol, name, site } in std::mem::take(&mut state(assembler).externals) {
        if !assembler.has_definition(symbol) {
            continue;
        }
        if claim == Claim::Global {
            assembler.return_to_scope(name.scope);
            assembler.export(name.reference, name.span);
        } else {
            let message: String =
                format!("`{}` is both imported and defined", assembler.names().text(name.reference.name));
            let error = Diagnostic::error(message).maybe_at(assembler.symbol_site(symbol));
            assembler.report(error.also(site, "imported here").help("`.global` serves for both"));
        }
    }
    assembler.return_to_scope(scope);
    let imports_undefined: bool = state(assembler).imports_undefined;
    assembler.import_undefined(imports_undefined);
}

pub(super) fn assert(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let condition: ExprId = parser.expression()?;
    parser.expect(b',')?;
    let severity: Severity = if parser.eat_word("error") || parser.eat_word("lderror") {
        Severity::Error
    } else if parser.eat_word("warning") || parser.eat_word("warn") || parser.eat_word("ldwarning") {
        Severity::Warning
    } else {
        return Err(parser.expected("`error`, `warning`, `lderror` or `ldwarning`"));
    };
    let message: ExprList = if parser.eat(b',') { parser.expression_list()? } else { ExprList::default() };
    ended(parser, Assert { condition, severity, message })
}

/// `name, priority`; for `.condes`, which has no `table` of its own, `name, table, priority`.
pub(super) fn table_entry(parser: &mut Parser<'_>, table: Option<u8>) -> Fallible<Statement> {
    const USUAL_PRIORITY: i64 = 7;
    let name: Path = names::plain_name(parser)?;
    let table: u8 = match table {
        Some(table) => table,
        None => {
            parser.expect(b',')?;
            let named: Option<usize> = TableEntry::NAMED_TABLES.iter().position(|word| parser.eat_word(word));
            named.map_or_else(
                || constant_in(parser, 0..=TableEntry::LAST_TABLE.into(), "a table"),
                |index| Ok(index as i64),
            )? as u8
        }
    };
    let priority: i64 = if parser.eat(b',') { constant_in(parser, 1..=32, "a priority")? } else { USUAL_PRIORITY };
    let routine: String = parser.names().text(name.reference.name).into_owned();
    let section: String = TableEntry { table, priority: priority as u8, routine: &routine }.section_name();
    act(parser, move |assembler| {
        let outer: SectionId = assembler.current_section();
        let relocation: Option<(SectionId, Value)> = assembler.save_relocation();
        assembler.export(name.reference, name.span);
        assembler.begin_section(assembler.new_section(&section, SectionKind::Bytes));
        let address: Value = assembler.read_symbol(name.reference, name.span);
        assembler.emit_value(address, Field::ADDRESS, name.span);
        assembler.switch_section(outer);
        assembler.restore_relocation(relocation);
        Ok(())
    })
}

pub(super) static BANK: Function = Function { name: ".bank", arity: (1, 1), body: Body::Lenient(bank) };

fn bank(assembler: &mut Assembler, arguments: &[Value]) -> Fallible<Value> {
    let import: String = match arguments[0] {
        ref value if value.looks_ahead() => return assembler.defer(Operation::Call(&BANK), arguments.to_vec()),
        Value::Unknown => return Ok(Value::Unknown),
        Value::Relative(Base::Section(id, _), _) => {
            BankImport::OfSegment(&assembler.sections()[id.index()].name).import_name()
        }
        Value::Relative(Base::Import(id, _), _) => BankImport::OfSymbol(assembler.name_of_import(id)).import_name(),
        _ => return Err(Diagnostic::error("`.bank` needs a label in a segment, or an import").into()),
    };
    let name: Name = assembler.names_mut().intern(import.as_bytes());
    let span: Span = assembler.site().span;
    Ok(assembler.import(name, AddressSize::Absolute, span))
}
