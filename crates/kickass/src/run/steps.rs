//! The machine's loop, with slots, jumps and calls.

use std::rc::Rc;

use rasterline_asm::{Fallible, limits};
use rasterline_source::{Diagnostic, Expansion, ExpansionKind, FileId, Severity, Site};

use super::{Caller, Frame, Machine};
use crate::error;
use crate::opcodes::Shape;
use crate::program::{CodeIndex, Op, Routine, RoutineId, Slot};
use crate::values::{Binary, Number, Value};

impl Machine<'_, '_> {
    /// Runs until there is an error or nothing more to do in this pass.
    pub(super) fn take_steps(&mut self) -> Fallible {
        let code: &[Op] = &self.program.code;
        loop {
            let op: &Op = &code[self.next as usize];
            self.next += 1;
            match *op {
                Op::Number(number) => self.stack.push(Value::Number(number)),
                Op::Load(slot) => match self.slot(slot) {
                    &Value::Number(number) => self.stack.push(Value::Number(number)),
                    Value::Unset => self.load_unset(slot)?,
                    value => self.push_read(value.clone()),
                },
                Op::Assign(slot) => {
                    let value: Value = self.stack.last().cloned().unwrap_or(Value::Unset);
                    self.store(slot, value, None)?;
                }
                Op::Initialise { slot, is_variable } => {
                    let value: Value = self.pop();
                    self.store(slot, value, Some(is_variable))?;
                }
                Op::Pop => _ = self.pop(),
                Op::Discard => self.discard(),
                Op::Duplicate => self.stack.extend_from_within(self.stack.len() - 1..),
                Op::Binary(operator) | Op::Update(operator) if self.combine_numbers(operator) => {}
                Op::Binary(operator) => self.binary(operator)?,
                Op::Update(operator) => self.update(operator)?,
                Op::Method { method, name, count } => self.method(method, name, count as usize)?,
                Op::BuiltIn { function, count } => self.built_in(function, count as usize)?,
                Op::Jump(to) => self.next = to,
                Op::Unless(to) => self.branch(to)?,
                Op::Repeat(to) => {
                    self.spend_on(to, self.next)?;
                    self.next = to;
                }
                Op::Begin { .. } => self.begin(),
                Op::End => {
                    self.end()?;
                    if !self.is_first_pass() {
                        return Ok(());
                    }
                }
                Op::Stop => return Ok(()),
                op => self.rarer_step(op)?,
            }
        }
    }

    fn rarer_step(&mut self, op: Op) -> Fallible {
        match op {
            Op::Constant(index) => self.stack.push(self.program.constants[index as usize].clone()),
            Op::Character(character) => self.stack.push(Value::Character(character, self.encoding.encode(character))),
            Op::Here => self.stack.push(self.here().into()),
            Op::Label(label) => self.push_read(self.label_value(self.label_id(label)?)),
            Op::Namespace(scope) => self.stack.push(Value::Scope(self.instance_of(scope)?)),
            Op::Tuck => self.stack.insert(self.stack.len() - 2, self.stack[self.stack.len() - 1].clone()),
            Op::Unary(operator) => self.unary(operator)?,
            Op::ShortCircuit { on, to } => {
                if matches!(self.stack.last(), Some(&Value::Truth(truth)) if truth == on) {
                    self.next = to;
                }
            }
            Op::Field(name) => self.field(name)?,
            Op::SetField(name) => self.set_field(name)?,
            Op::Index => self.index()?,
            Op::Construct { layout, count } => self.construct(layout, count as usize)?,
            Op::Call(routine) => self.call(routine)?,
            Op::Return => {
                let result: Value = self.pop();
                self.stack.truncate(self.locals);
                self.stack.push(result);
                (self.next, self.locals) = self.returns.pop().unwrap_or((self.next, 0));
            }
            Op::Fail(index) => return Err(self.program.failures[index as usize].clone().into()),
            Op::Settle | Op::Decide(_) => {
                self.judge_reads();
                if let Op::Decide(to) = op {
                    self.branch(to)?;
                }
                self.draft.is_open = false;
            }
            Op::Enter(scope) => self.enter(scope)?,
            Op::Leave => _ = self.instances.pop(),
            Op::Own { label, is_array } => self.owner = Some((self.label_id(label)?, is_array)),
            Op::Argument(index) => {
                let value: Value = self.pop();
                self.note_waiting(&value)?;
                self.journal.initialise(self.frame.top + index, value, false);
            }
            Op::Invoke { routine, count } => self.invoke(routine, count)?,
            Op::EnterFile(file) => self.enter_file(file),
            Op::Exit => {
                if let Some(Caller { next, frame, instances }) = self.callers.pop() {
                    (self.next, self.frame) = (next.unwrap_or(self.next), frame);
                    self.instances.truncate(instances);
                }
            }
            Op::Instruction { operation, shape, suffix } => self.instruction(operation, shape, suffix)?,
            Op::Datum(datum) => self.datum(datum)?,
            Op::Fill { counter, done } => self.start_fill(counter, done)?,
            Op::FillAgain { counter, body } => self.fill_again(counter, body)?,
            Op::Attempt { expects_error, end } => self.attempt(expects_error, end)?,
            Op::Conclude => self.conclude(),
            Op::Do(directive) => self.directive(directive)?,
            // `take_steps` has the rest.
            _ => {}
        }
        Ok(())
    }

    #[inline]
    pub(super) fn slot(&self, slot: Slot) -> &Value {
        match slot {
            Slot::Function(index) => &self.stack[self.locals + index as usize],
            Slot::Global(index) => self.journal.get(index),
            Slot::Macro(index) => self.journal.get(self.frame.base + index),
        }
    }

    /// `is_variable` is given when the slot is declared.
    #[inline]
    pub(super) fn store(&mut self, slot: Slot, value: Value, is_variable: Option<bool>) -> Fallible {
        let index: u32 = match slot {
            Slot::Function(index) => {
                self.stack[self.locals + index as usize] = value;
                return Ok(());
            }
            Slot::Global(index) => index,
            Slot::Macro(index) => self.frame.base + index,
        };
        self.note_assigned(&value)?;
        match is_variable {
            Some(is_variable) => self.journal.initialise(index, value, is_variable),
            None => self.journal.set(index, value),
        }
        Ok(())
    }

    /// A routine can be called above the definition of a name that it reads. A variable is null until then.
    #[cold]
    fn load_unset(&mut self, slot: Slot) -> Fallible {
        if self.world.reports.has_errors() {
            return Err(error(""));
        }
        let name: String = self.world.sources.snippet(self.site().span);
        if !matches!(slot, Slot::Global(index) if self.program.global_variables.contains(&index)) {
            fail!("`{name}` has no value yet: its definition has not run");
        }
        let message: String = format!("`{name}` is null here, as in KickAssembler, since its `.var` has not run yet");
        self.warn(Diagnostic::new(Severity::Warning, message));
        self.stack.push(Value::Null);
        Ok(())
    }

    /// Applies an operator if both its operands are plain numbers.
    #[inline(always)]
    fn combine_numbers(&mut self, operator: Binary) -> bool {
        let [.., left @ Value::Number(_), Value::Number(right)] = &mut self.stack[..] else { return false };
        let Value::Number(number) = *left else { return false };
        let Some(result) = operator.of_numbers(number, *right) else { return false };
        // Numbers own nothing, so there is no need to look at what they are again.
        std::mem::forget(std::mem::replace(left, result));
        std::mem::forget(self.stack.pop());
        true
    }

    #[inline]
    fn branch(&mut self, to: CodeIndex) -> Fallible {
        match self.pop() {
            Value::Truth(true) => {}
            Value::Truth(false) => self.next = to,
            Value::Waiting { .. } => return Err(self.needed_now("a condition")),
            other => return Err(other.instead_of("a boolean")),
        }
        Ok(())
    }

    fn check_depth(&mut self) -> Fallible {
        if self.returns.len() + self.callers.len() >= limits::CALL_DEPTH {
            return Err(self.stop(format!("calls are nested more than {} deep", limits::CALL_DEPTH)));
        }
        Ok(())
    }

    fn call(&mut self, id: RoutineId) -> Fallible {
        let routine: Routine = self.program.routines[id.index()];
        self.check_depth()?;
        self.spend_on(routine.entry, routine.end)?;
        self.returns.push((self.next, self.locals));
        self.locals = self.stack.len() - routine.parameters as usize;
        self.stack.resize(self.locals + routine.slots as usize, Value::Unset);
        self.next = routine.entry;
        Ok(())
    }

    fn invoke(&mut self, id: RoutineId, count: u32) -> Fallible {
        let routine: Routine = self.program.routines[id.index()];
        self.check_depth()?;
        self.spend(8)?;
        self.spend_on(routine.entry, routine.end)?;
        let base: u32 = self.frame.top;
        for missing in count..routine.parameters {
            self.journal.initialise(base + missing, Value::Argument(Shape::None, Rc::new(Number::Known(0.0))), false);
        }
        let call: Site = self.site();
        let expansion = Some(self.world.sources.add_expansion(Expansion { kind: ExpansionKind::Macro, call }));
        self.callers.push(Caller { next: Some(self.next), frame: self.frame, instances: self.instances.len() });
        self.frame = Frame { base, top: base + routine.slots, expansion, ..self.frame };
        self.next = routine.entry;
        Ok(())
    }

    fn enter_file(&mut self, file: FileId) {
        let call: Site = self.site();
        if !self.callers.is_empty() {
            self.steps += 8;
        }
        self.callers.push(Caller { next: None, frame: self.frame, instances: self.instances.len() });
        if self.callers.len() > 1 {
            self.frame.expansion =
                Some(self.world.sources.add_expansion(Expansion { kind: ExpansionKind::Include, call }));
        }
        self.frame.file = file;
        self.instances.extend_from_within(..1);
    }
}
