//! Text that a macro call makes, by putting its arguments into the macro's body. Each part remembers its origin, so
//! that a message can show what the user wrote.

use rasterline_source::{Diagnostic, ExpansionKind, FileId, Origin, Origins, Span};

use crate::syntax::ByteSet;
use crate::{Assembler, Fallible, Macro, limits};

/// What makes two generated texts one and the same.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct TextKey {
    origin: u32,
    text: Vec<u8>,
    /// Where its parts are spelled out. Only an index has to tell apart calls whose arguments are alike.
    sources: Vec<Span>,
}

impl Assembler {
    /// Runs a macro's body in a scope of its own, with each parameter replaced by the text of its argument.
    ///
    /// A parameter is one of `marks` and a number from 1, where an operand could start; so `x/2` still divides. One
    /// that has no argument stays as it is.
    pub fn enter_text_macro(&mut self, definition: &Macro, marks: &ByteSet, arguments: &[Span]) -> Fallible {
        let body: Span = definition.body;
        let written: &[u8] = self.sources.bytes(body);
        let mut replacements = Vec::<Origin>::with_capacity(2 * arguments.len());
        for mark in (0..written.len()).filter(|&offset| marks.contains(written[offset])) {
            let end: usize = mark + 1 + written[mark + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let place = Span { start: body.start + mark as u32, end: body.start + end as u32 };
            let number: Option<usize> =
                std::str::from_utf8(&written[mark + 1..end]).ok().and_then(|text| text.parse().ok());
            let before: &[u8] = match replacements.last() {
                Some(last) if last.place.end == place.start => self.sources.bytes(last.source),
                _ => &written[..mark],
            };
            let follows_operand: bool =
                before.last().is_some_and(|last| last.is_ascii_alphanumeric() || b"_$)]".contains(last));
            let argument: Option<&Span> = number.and_then(|number| arguments.get(number.checked_sub(1)?));
            replacements.extend(argument.filter(|_| !follows_operand).map(|&source| Origin { place, source }));
        }
        self.enter_macro_replacing(definition, &replacements)
    }

    /// Runs a macro's body in a scope of its own, with the text of each source in its place. The places lie in the
    /// body, in order.
    pub fn enter_macro_replacing(&mut self, definition: &Macro, replacements: &[Origin]) -> Fallible {
        let file: FileId = self.generate_replacing(definition.body, replacements)?;
        self.enter_file(ExpansionKind::Macro, file)?;
        self.give_frame_a_scope(definition, None);
        Ok(())
    }

    /// Adds such a copy of `body`, without running it.
    pub fn generate_replacing(&mut self, body: Span, replacements: &[Origin]) -> Fallible<FileId> {
        self.spend(body.len() / 16);
        let added: usize = replacements.iter().map(|replacement| replacement.source.len()).sum();
        if added > limits::SEQUENCE_LENGTH {
            let message: String = format!("the arguments add more than the limit of {} bytes", limits::SEQUENCE_LENGTH);
            return Err(self.stop(Diagnostic::error(message)));
        }
        let mut text = Vec::<u8>::with_capacity(body.len() + added + 1);
        let written: &[u8] = self.sources.bytes(body);
        let mut copied: usize = 0;
        for Origin { place, source } in replacements {
            text.extend_from_slice(&written[copied..(place.start - body.start) as usize]);
            text.extend_from_slice(self.sources.bytes(*source));
            copied = (place.end - body.start) as usize;
        }
        text.extend_from_slice(&written[copied..]);
        self.add_generated(body, text, |_| {
            let mut origins = Origins::with_capacity(2 * replacements.len() + 1);
            let mut length: usize = 0;
            let mut append = |origin: Origin| {
                origins.push(length..length + origin.source.len(), origin);
                length += origin.source.len();
            };
            let mut copied: u32 = body.start;
            for &replacement in replacements {
                append(Origin::at(Span { start: copied, end: replacement.place.start }));
                append(replacement);
                copied = replacement.place.end;
            }
            append(Origin::at(Span { start: copied, end: body.end }));
            origins
        })
    }

    /// Adds text that the source has computed at `origin`, so that it can be parsed. All its errors are shown there.
    pub fn generate(&mut self, origin: Span, text: Vec<u8>) -> Fallible<FileId> {
        self.add_generated(origin, text, |_| Origins::default())
    }

    /// The same text from the same place is added, and parsed, only once.
    pub(super) fn add_generated(
        &mut self,
        origin: Span,
        mut text: Vec<u8>,
        origins: impl Fn(&Assembler) -> Origins,
    ) -> Fallible<FileId> {
        if text.last() != Some(&b'\n') {
            text.push(b'\n');
        }
        self.spend(text.len() / 32);
        let sources: Vec<Span> = match self.options.index {
            true => origins(self).sources().map(|span| self.sources.source_of(span)).collect(),
            false => Vec::new(),
        };
        let key = TextKey { origin: origin.start, text, sources };
        if let Some(&file) = self.macros.generated.get(&key) {
            return Ok(file);
        }
        let origins: Origins = origins(self);
        // Its bookkeeping outweighs a short text.
        self.count_input(2 * key.text.len() + (origins.size() / 2).max(256))?;
        let file: FileId = self.sources.add_generated(origin, key.text.clone(), origins);
        self.macros.generated.insert(key, file);
        Ok(file)
    }
}
