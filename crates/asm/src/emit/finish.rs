//! What the source tells the linker, and the object that the last pass becomes.

use std::rc::Rc;

use rasterline_object::{
    Accepts, AddressSize, Assertion, BinaryOperator, Expression, Fixup, Import, ImportId, Object, Section, SectionKind,
    SymbolKind,
};
use rasterline_source::{Diagnostic, FileId, Lint, Name, Severity, Site, Span};
use rustc_hash::FxHashMap;

use crate::passes::forward::Pending;
use crate::symbols::Symbol;
use crate::tokens::LOCAL_MARK;
use crate::{Assembler, Base, Binding, Byproducts, Fallible, Lookup, Operation, Reference, ScopeId, SymbolId, Value};

#[derive(Debug)]
struct OpenAssertion {
    condition: Value,
    severity: Severity,
    message: String,
    site: Site,
}

#[derive(Debug)]
pub(super) struct Export {
    reference: Reference,
    scope: ScopeId,
    site: Site,
}

#[derive(Debug, Default)]
pub(crate) struct Linkage {
    /// Collects what needs no working out. Its imports last through all passes, since values refer to them.
    pub(crate) object: Object,
    imports: FxHashMap<Name, ImportId>,
    pub(super) exports: Vec<Export>,
    assertions: Vec<OpenAssertion>,
    entry: Option<(Value, Site)>,
    pub(crate) keeps_only_exports: bool,
}

impl Linkage {
    pub(crate) fn import_named(&self, name: Name) -> Option<ImportId> {
        self.imports.get(&name).copied()
    }

    pub(crate) fn begin_pass(&mut self) {
        let object = Object { imports: std::mem::take(&mut self.object.imports), ..Object::default() };
        *self = Linkage { object, imports: std::mem::take(&mut self.imports), ..Linkage::default() };
    }
}

fn to_expression(value: &Value) -> Option<Expression> {
    Some(match value {
        Value::Integer(value, _) => Expression::Constant(*value),
        Value::Relative(Base::Section(id, _), offset) => Expression::Section(*id, (*offset).into()),
        Value::Relative(Base::Import(id, _), offset) => Expression::Import(*id, (*offset).into()),
        Value::Deferred(deferred) => {
            let operand = |index: usize| to_expression(&deferred.operands[index]).map(Box::new);
            match deferred.operation {
                Operation::Unary(operator) => Expression::Unary(operator, operand(0)?),
                Operation::Binary(_) if !deferred.earlier.is_empty() => {
                    let links = deferred.links().map(|(operator, right)| Some((operator, to_expression(right)?)));
                    Expression::Chain(operand(0)?, links.collect::<Option<_>>()?)
                }
                Operation::Binary(operator) => Expression::Binary(operator, operand(0)?, operand(1)?),
                Operation::Call(_) => return None,
            }
        }
        _ => return None,
    })
}

/// A branch's value as the difference that a relocation can hold, where the subtraction has been folded into it.
fn as_difference(value: Expression, next_address: i64) -> Expression {
    let target: Expression = match value {
        Expression::Section(id, offset) => Expression::Section(id, offset + next_address),
        Expression::Import(id, offset) => Expression::Import(id, offset + next_address),
        other => return other,
    };
    Expression::Binary(BinaryOperator::Subtract, Box::new(target), Box::new(Expression::Constant(next_address)))
}

impl Assembler {
    /// The value of a symbol that another object defines.
    pub fn import(&mut self, name: Name, address_size: AddressSize, span: Span) -> Value {
        let import = Import { name: self.names.text(name).into_owned(), address_size, site: Some(self.site_of(span)) };
        let imports: &mut Vec<Import> = &mut self.linkage.object.imports;
        let id: ImportId = *self.linkage.imports.entry(name).or_insert(ImportId::new(imports.len()));
        match imports.get_mut(id.index()) {
            Some(earlier) => *earlier = import,
            None => imports.push(import),
        }
        Value::Relative(Base::Import(id, address_size), 0)
    }

    /// Offers a symbol, which may be defined later, to other objects.
    pub fn export(&mut self, reference: Reference, span: Span) {
        self.record_reference(self.symbols.scope, reference, span);
        self.record(|recorder, assembler| recorder.export(reference, assembler.scope()));
        self.linkage.exports.push(Export { reference, scope: self.scope(), site: self.site_of(span) });
    }

    pub(crate) fn set_entry(&mut self, address: Value, span: Span) {
        self.linkage.entry = Some((address, self.site_of(span)));
    }

    /// Reports `message` if `condition`, written at `span`, is false: now, or as soon as that is known.
    pub fn assert(&mut self, condition: Value, severity: Severity, message: String, span: Span) {
        self.check(OpenAssertion { condition, severity, message, site: self.site_of(span) });
    }

    fn check(&mut self, assertion: OpenAssertion) {
        if !assertion.condition.is_settled() {
            return self.linkage.assertions.push(assertion);
        }
        match self.to_integer(&assertion.condition) {
            Ok(0) => {
                let lint: Option<Lint> = (assertion.severity == Severity::Warning).then_some(Lint::User);
                self.report(Diagnostic {
                    lint,
                    ..Diagnostic::new(assertion.severity, assertion.message).at(assertion.site)
                });
            }
            Ok(_) => {}
            Err(error) => self.report(error.at(assertion.site)),
        }
    }

    pub(crate) fn recheck_assertions(&mut self) {
        for assertion in std::mem::take(&mut self.linkage.assertions) {
            let condition: Value = self.resolve(&assertion.condition, Some(assertion.site));
            self.check(OpenAssertion { condition, ..assertion });
        }
        if let Some((address, site)) = self.linkage.entry.take() {
            self.linkage.entry = Some((self.resolve(&address, Some(site)), site));
        }
    }

    pub(crate) fn finish(&mut self, files: &[FileId]) -> (Option<Object>, Byproducts) {
        let mut object: Option<Object> = self.make_object(files);
        let byproducts: Byproducts = Rc::clone(&self.front_end).finish(self, object.as_mut());
        (object.filter(|_| !self.has_errors()), byproducts)
    }

    fn make_object(&mut self, files: &[FileId]) -> Option<Object> {
        self.flow.expansion = None;
        self.report_remaining_lints();
        let exported: Vec<SymbolId> = if self.progress.is_last { Vec::new() } else { self.find_exports() };
        if self.has_errors() {
            return None;
        }
        let mut object: Object = std::mem::take(&mut self.linkage.object);
        object.name =
            files.first().map(|&file| self.sources.file(file).path().display().to_string()).unwrap_or_default();
        object.source = files.first().map(|&file| self.sources.file(file).span(0..0).into());
        object.rows = std::mem::take(&mut self.output.rows);
        object.symbols = self.object_symbols(&exported);
        if let Err(error) = self.complete(&mut object) {
            self.report(*error);
        }
        (!self.has_errors()).then_some(object)
    }

    fn complete(&mut self, object: &mut Object) -> Fallible {
        let convert = |value: &Value, site: Site| {
            to_expression(value).ok_or_else(|| {
                Box::new(Diagnostic::error(format!("expected a number, found {}", value.kind())).at(site))
            })
        };
        object.sections = std::mem::take(&mut self.output.sections);
        for Pending { section, offset, field, value, site, .. } in std::mem::take(&mut self.output.pending) {
            let section: &mut Section = &mut object.sections[section.index()];
            let mut value: Expression = convert(&value, site)?;
            if let (Accepts::Branch | Accepts::WrappingBranch, Some(address)) = (field.accepts, section.address) {
                value = as_difference(value, i64::from(address) + i64::from(offset) + 1);
            }
            section.fixups.push(Fixup { offset, field, value, site: Some(site) });
        }
        for (section, _) in
            object.sections.iter_mut().zip(&self.output.has_content).filter(|(_, has_content)| !**has_content)
        {
            (section.bytes, section.room) = (Vec::new(), Vec::new());
            if section.kind == SectionKind::Bytes && section.size > 0 {
                section.kind = SectionKind::Reserved;
            }
        }
        self.output.masks.apply(object);
        for OpenAssertion { condition, severity, message, site } in std::mem::take(&mut self.linkage.assertions) {
            object.assertions.push(Assertion {
                condition: convert(&condition, site)?,
                severity,
                message,
                site: Some(site),
            });
        }
        object.entry = self.linkage.entry.as_ref().map(|(address, site)| convert(address, *site)).transpose()?;
        Ok(())
    }

    /// The exported symbols, sorted.
    fn find_exports(&mut self) -> Vec<SymbolId> {
        let mut exported = Vec::<SymbolId>::new();
        for Export { reference, scope, site } in std::mem::take(&mut self.linkage.exports) {
            match self.symbols.find(reference, scope).map(|id| (id, self.symbols.get(id))) {
                Some((id, symbol)) if symbol.defined_in == self.pass() && to_expression(&symbol.value).is_some() => {
                    exported.push(id)
                }
                Some((_, Symbol { value: Value::Unknown, .. })) if self.has_errors() => {}
                Some((_, symbol)) => {
                    self.report(Diagnostic::error(format!("{} cannot be exported", symbol.value.kind())).at(site))
                }
                None => self.report_undefined(reference, scope, site),
            }
        }
        exported.sort_unstable();
        exported.dedup();
        exported
    }

    fn object_symbols(&self, exported: &[SymbolId]) -> Vec<rasterline_object::Symbol> {
        let describe = |id: SymbolId, is_export: bool| {
            let symbol: &Symbol = self.symbols.get(id);
            Some(rasterline_object::Symbol {
                value: to_expression(&symbol.value)?,
                name: match is_export {
                    true => self.names.text(symbol.key.name).into_owned(),
                    false => self.symbols.full_name(symbol, &self.names),
                },
                kind: if symbol.binding == Binding::Label { SymbolKind::Label } else { SymbolKind::Constant },
                address_size: symbol.value.address_size(),
                exported: is_export,
                in_unnamed_scope: !is_export
                    && (self.symbols.is_in_unnamed_scope(symbol)
                        || self.names.bytes(symbol.key.name).contains(&LOCAL_MARK)),
                defined_at: self.output.labels.get(&id).copied(),
                site: symbol.site,
            })
        };
        let mut symbols: Vec<rasterline_object::Symbol> =
            exported.iter().filter_map(|&id| describe(id, true)).collect();
        if self.options.debug_information && !self.linkage.keeps_only_exports {
            let is_listed = |(index, symbol): &(usize, &Symbol)| {
                self.symbols.is_current(symbol)
                    && symbol.binding != Binding::Parameter
                    && !self.symbols.is_in_function(symbol)
                    && !matches!(symbol.lookup, Lookup::Backward(_) | Lookup::Forward(_))
                    && !matches!(symbol.value, Value::Relative(Base::Import(..), 0))
                    && (exported.binary_search(&SymbolId::new(*index)).is_err()
                        || (self.rules.exports_keep_their_scopes
                            && self.symbols.full_name(symbol, &self.names) != self.names.text(symbol.key.name)))
            };
            symbols.extend(
                self.symbols
                    .all
                    .iter()
                    .enumerate()
                    .filter(is_listed)
                    .filter_map(|(index, _)| describe(SymbolId::new(index), false)),
            );
        }
        symbols
    }
}
