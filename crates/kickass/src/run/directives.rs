//! Sends each directive to its work, and does that of the small ones.

use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, closest};

use super::journal::Event;
use super::{Effect, Machine};
use crate::memory::WideAddress;
use crate::opcodes::Shape;
use crate::program::Directive;
use crate::values::{Encoding, Value};

impl Machine<'_, '_> {
    pub(super) fn directive(&mut self, directive: Directive) -> Fallible {
        match directive {
            Directive::Define(label) => self.define(label)?,
            Directive::Operand(shape) => {
                let argument: Value = match self.pop() {
                    argument @ Value::Argument(..) if shape == Shape::Direct => argument,
                    value => Value::Argument(shape, Rc::new(self.number(&value)?)),
                };
                self.stack.push(argument);
            }
            Directive::BitBranch(operation) => self.bit_branch(operation)?,
            Directive::Lock => self.spend(self.stack.last().map_or(0, Value::lock))?,
            Directive::Text => self.add_text()?,
            Directive::Split => self.split(),
            Directive::Import { skipped, is_text, count } => self.import(skipped.into(), is_text, count.into())?,
            Directive::Upstart => self.upstart()?,
            Directive::Align => self.align()?,
            Directive::Origin { is_virtual } => self.origin(is_virtual)?,
            Directive::Block => self.next_block()?,
            Directive::Relocate => self.relocate()?,
            Directive::EndRelocation => self.end_relocation(),
            Directive::Encoding => self.choose_encoding()?,
            Directive::DefineSegment(name, list) => self.define_segment(name, list)?,
            Directive::SegmentOut(list) => self.segment_out(list)?,
            Directive::File(list) => self.request_file(list)?,
            Directive::Disk { first, files } => self.request_disk(first, files)?,
            Directive::SwitchSegment(name) => self.switch_segment(name)?,
            Directive::Print => {
                if let Some(text) = self.pop_text()? {
                    self.spend(text.len() / 4)?;
                    self.add_effect(Effect::Print(text.to_string()))?;
                }
            }
            Directive::PrintNow => {
                let is_label: bool = matches!(self.stack.last(), Some(Value::Label(_)));
                let text: Option<Rc<String>> = self.pop_text()?;
                let unknown: &str = if is_label { "<<Invalid Number>>" } else { "<<Invalid String>>" };
                let line: &str = text.as_deref().map_or(unknown, String::as_str);
                self.spend(16 + line.len() / 4)?;
                self.world.print(line);
            }
            Directive::Error => self.raise()?,
            Directive::ErrorIf => match self.stack.remove(self.stack.len() - 2) {
                Value::Truth(true) => self.raise()?,
                Value::Truth(false) => _ = self.pop(),
                Value::Waiting { .. } => (_, self.draft.waits) = (self.pop(), true),
                other => return Err(other.instead_of("a boolean")),
            },
            Directive::Assert => self.compare()?,
            Directive::Capture => self.capture()?,
            Directive::Break => self.breakpoint()?,
            Directive::Watch => self.watch()?,
        }
        Ok(())
    }

    pub(super) fn add_effect(&mut self, effect: Effect) -> Fallible {
        self.made.effects.push((self.statement.order, effect));
        self.spend(32)
    }

    /// An error whose message waits is raised when that is known.
    fn raise(&mut self) -> Fallible {
        match self.pop_text()? {
            Some(message) if message.is_empty() => fail!("the source raises an error here"),
            Some(message) => fail!("{message}"),
            None => Ok(()),
        }
    }

    fn choose_encoding(&mut self) -> Fallible {
        let name: Rc<String> = self.pop_text()?.ok_or_else(|| self.needed_now("an encoding"))?;
        let Some(&(_, encoding)) = Encoding::ALL.iter().find(|known| known.0 == *name) else {
            let likely: Option<&str> = closest(&name, Encoding::ALL.map(|known| known.0));
            return Err(Diagnostic::error(format!("there is no encoding `{name}`")).suggest(likely).into());
        };
        self.encoding = encoding;
        self.journal.events.push(Event::Encoding(encoding));
        self.spend(16)
    }

    fn pop_argument(&mut self) -> Fallible<String> {
        match self.pop() {
            Value::Null => Ok(String::new()),
            value => Ok(self.text(&value)?.unwrap_or_default().to_string()),
        }
    }

    fn breakpoint(&mut self) -> Fallible {
        let argument: String = self.pop_argument()?;
        let here: Value = self.here().into();
        let address = self.number(&here)?.known().unwrap_or_default() as WideAddress;
        self.add_effect(Effect::Break { segment: self.statement.segment, address, argument })
    }

    fn watch(&mut self) -> Fallible {
        let argument: String = self.pop_argument()?;
        let last: Option<WideAddress> = match self.pop() {
            Value::Null => None,
            value => self.number(&value)?.known().map(|address| address as WideAddress),
        };
        let first = self.pop_number()?.known().unwrap_or_default() as WideAddress;
        self.add_effect(Effect::Watch { segment: self.statement.segment, first, last, argument })
    }
}
