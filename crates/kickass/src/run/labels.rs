//! Labels, the runs of scopes that hold them, and fields.

use rasterline_asm::{Fallible, limits};
use rasterline_source::{Diagnostic, Name, closest};

use super::Machine;
use super::outcome::{Instance, Label};
use crate::error;
use crate::program::{LabelDeclaration, LabelKind, LabelRef, Meaning, Op, ScopeId, Slot};
use crate::values::{self, InstanceId, Kind, LabelId, Number, Value, WAITING};

impl Machine<'_, '_> {
    /// A namespace runs only once, however often it is opened, and can be reached before that.
    pub(super) fn add_namespaces(&mut self) {
        for (index, scope) in self.program.scopes.iter().enumerate().filter(|(_, scope)| scope.is_namespace) {
            let parent: Option<InstanceId> = scope.parent.and_then(|parent| self.instance_of(parent).ok());
            let _ = self.begin_instance(ScopeId::new(index), parent, None);
        }
        self.instances.push(InstanceId::new(0));
    }

    /// Starts a run of a scope.
    fn begin_instance(
        &mut self,
        scope: ScopeId,
        parent: Option<InstanceId>,
        owner: Option<LabelId>,
    ) -> Fallible<InstanceId> {
        let instance: InstanceId = match owner.and_then(|owner| self.foreseen.remove(&owner)) {
            Some(instance) => instance,
            None => self.add_instance(scope, owner)?,
        };
        self.made.instances[instance.index()].parent = parent;
        if let Some(slot) = self.program.scope(scope).slot {
            self.store(slot, Value::Scope(instance), Some(false))?;
        }
        Ok(instance)
    }

    fn add_instance(&mut self, scope: ScopeId, owner: Option<LabelId>) -> Fallible<InstanceId> {
        let instance = InstanceId::new(self.made.instances.len());
        self.made.instances.push(Instance {
            scope,
            first_label: LabelId::new(self.made.labels.len()),
            parent: None,
            owner,
        });
        let label = |index: u32| Label {
            declaration: LabelRef { scope, index },
            instance,
            value: None,
            place: None,
            order: (0, 0),
            fields: Vec::new(),
            is_array: false,
        };
        self.made.labels.extend((0..self.program.scope(scope).labels.len() as u32).map(label));
        if self.made.labels.len() + self.made.instances.len() > limits::SYMBOLS {
            return Err(self.stop(format!("there are more than the limit of {} labels", limits::SYMBOLS)));
        }
        Ok(instance)
    }

    pub(super) fn enter(&mut self, scope: ScopeId) -> Fallible {
        let outer: Option<InstanceId> = self.instances.last().copied();
        let instance: Option<InstanceId> = match self.owner.take() {
            _ if self.program.scope(scope).is_namespace => Some(self.instance_of(scope)?),
            None if self.program.scope(scope).slot.is_none() => outer,
            None => Some(self.begin_instance(scope, outer, None)?),
            Some((owner, is_array)) => {
                let instance: InstanceId = self.begin_instance(scope, outer, Some(owner))?;
                let label: &mut Label = &mut self.made.labels[owner.index()];
                label.fields.push(instance);
                label.is_array = is_array;
                Some(instance)
            }
        };
        self.instances.extend(instance);
        Ok(())
    }

    /// The current run of a scope that has labels.
    pub(super) fn instance_of(&self, scope: ScopeId) -> Fallible<InstanceId> {
        match self.program.scope(scope).slot.map(|slot| self.slot(slot)) {
            Some(&Value::Scope(instance)) => Ok(instance),
            _ => fail!("the scope of this label has not run"),
        }
    }

    fn label_in(&self, instance: InstanceId, label: LabelRef) -> LabelId {
        LabelId::new(self.made.instances[instance.index()].first_label.index() + label.index as usize)
    }

    pub(super) fn label_id(&self, label: LabelRef) -> Fallible<LabelId> {
        Ok(self.label_in(self.instance_of(label.scope)?, label))
    }

    fn declaration_of(&self, id: LabelId) -> &LabelDeclaration {
        self.program.label(self.made.labels[id.index()].declaration)
    }

    /// A label stays one if it has fields, or if it is about to get another name, which the symbol file lists.
    pub(super) fn label_value(&self, id: LabelId) -> Value {
        let is_named: bool = matches!(
            self.program.code[self.next as usize],
            Op::Initialise { slot: Slot::Global(_), .. } | Op::Assign(Slot::Global(_))
        );
        match self.made.labels[id.index()].value {
            Some(number) if !is_named && !self.declaration_of(id).has_fields => Value::Number(number),
            _ => Value::Label(id),
        }
    }

    pub(super) fn label_number(&self, id: LabelId) -> Number {
        let waiting = || Number::Waiting { is_zero_page: self.declaration_of(id).is_zero_page };
        self.made.labels[id.index()].value.map_or_else(waiting, Number::Known)
    }

    pub(super) fn define(&mut self, label: LabelRef) -> Fallible {
        let value: Option<f64> = self.pop_number()?.known();
        let (id, site) = (self.label_id(label)?, self.site_of(self.statement.begin));
        let label: &mut Label = &mut self.made.labels[id.index()];
        label.order = (self.made.passes, self.statement.order);
        (label.value, label.place) = (value, Some((self.statement.segment, self.statement.position, site)));
        Ok(())
    }

    /// Keeps the global slots' values for the symbol file. A later pass brings back earlier ones, so it gives only
    /// those that had to wait.
    pub(super) fn keep_globals(&mut self) {
        self.made.globals.resize(self.program.global_slots as usize, WAITING);
        for (slot, kept) in (0..).zip(&mut self.made.globals).filter(|(_, kept)| matches!(kept, Value::Waiting { .. }))
        {
            *kept = self.journal.get(slot).clone();
        }
    }

    fn member(&self, instance: InstanceId, name: Name) -> Fallible<Value> {
        let scope: ScopeId = self.made.instances[instance.index()].scope;
        let spelling: &str = self.world.spelling(name);
        match self.program.symbols.get(&(scope, name)).map(|symbol| symbol.meaning) {
            Some(Meaning::Label(label)) => Ok(self.label_value(self.label_in(instance, label))),
            Some(Meaning::Namespace(inner)) => Ok(Value::Scope(self.instance_of(inner)?)),
            Some(_) => {
                let error = Diagnostic::error(format!("`{spelling}` cannot be reached from outside its scope"));
                Err(error.help("only a label can, so define it with `.label`").into())
            }
            None => {
                let labels = self.program.scope(scope).labels.iter().filter(|label| label.kind != LabelKind::Multiple);
                let likely: Option<&str> = closest(spelling, labels.map(|label| self.world.spelling(label.name)));
                Err(Diagnostic::error(format!("this scope has no label `{spelling}`")).suggest(likely).into())
            }
        }
    }

    /// A field of a label whose scope has not run yet. That of a plain block or a macro is the label itself, so a
    /// variable that holds it is known as soon as that is.
    fn field_to_come(&mut self, id: LabelId, name: Name) -> Fallible<Value> {
        let Some(scope) = self.declaration_of(id).block else { return Ok(WAITING) };
        let Some(Meaning::Label(label)) = self.program.symbols.get(&(scope, name)).map(|symbol| symbol.meaning) else {
            return Ok(WAITING);
        };
        let instance: InstanceId = match self.foreseen.get(&id) {
            Some(&instance) => instance,
            None => self.add_instance(scope, Some(id))?,
        };
        self.foreseen.insert(id, instance);
        Ok(Value::Label(self.label_in(instance, label)))
    }

    pub(super) fn field(&mut self, name: Name) -> Fallible {
        let object: Value = self.pop();
        let found: Option<Value> = match &object {
            &Value::Scope(instance) => Some(self.member(instance, name)?),
            &Value::Label(id) => match &self.made.labels[id.index()] {
                Label { fields, is_array: false, .. } if !fields.is_empty() => {
                    Some(self.member(fields[fields.len() - 1], name)?)
                }
                _ if self.is_first_pass() => Some(self.field_to_come(id, name)?),
                _ => None,
            },
            Value::Waiting { .. } => Some(WAITING),
            Value::Loaded(loaded) => loaded.field(self.world.spelling(name)),
            Value::Collection(record) if record.is_spoiled.get() => Some(WAITING),
            Value::Collection(record) => place_of(&record.kind, name).map(|place| record.items.borrow()[place].clone()),
            _ => None,
        };
        self.push_read(found.ok_or_else(|| self.no_field(&object, name))?);
        Ok(())
    }

    pub(super) fn set_field(&mut self, name: Name) -> Fallible {
        let (value, object): (Value, Value) = (self.pop(), self.pop());
        match &object {
            Value::Collection(record) => {
                let place: usize = place_of(&record.kind, name).ok_or_else(|| self.no_field(&object, name))?;
                self.note_stored(&value);
                record.change()?[place] = value.clone();
                self.journal.note_field(record, place, value.clone());
            }
            Value::Waiting { .. } => self.draft.waits = true,
            _ => return Err(object.instead_of("a struct")),
        }
        self.push_read(value);
        Ok(())
    }

    fn no_field(&self, object: &Value, name: Name) -> Box<Diagnostic> {
        let what: &str = match object {
            Value::Stale => return values::stale(),
            Value::Label(_) | Value::Number(_) => "this is not the label of a block, so it",
            _ => object.kind(),
        };
        error(format!("{what} has no field `{}`", self.world.spelling(name)))
    }

    /// `loop[2]`: the labels of one round.
    pub(super) fn index(&mut self) -> Fallible {
        let (index, object): (Option<f64>, Value) = (self.pop_number()?.known(), self.pop());
        let round: Value = match (&object, index) {
            (Value::Waiting { .. }, _) | (Value::Label(_), None) => WAITING,
            (Value::Label(id), Some(index)) => {
                let rounds: &[InstanceId] = &self.made.labels[id.index()].fields;
                match values::place(index, rounds.len()) {
                    Ok(place) => Value::Scope(rounds[place]),
                    Err(_) if self.is_first_pass() => WAITING,
                    Err(error) => return Err(error),
                }
            }
            (Value::Collection(_), _) => {
                return Err(Diagnostic::error("only the label of a loop takes `[…]`").help("use `.get(…)`").into());
            }
            _ => return Err(object.instead_of("the label of a loop")),
        };
        self.push_read(round);
        Ok(())
    }
}

fn place_of(kind: &Kind, name: Name) -> Option<usize> {
    let Kind::Struct(layout) = kind else { return None };
    layout.fields.iter().position(|field| field.0 == name)
}
