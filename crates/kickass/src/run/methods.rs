//! Methods.

use std::cell::RefCell;
use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, Name, Severity};

use super::{Effect, Machine};
use crate::error;
use crate::opcodes::SHAPES;
use crate::values::{Collection, Keys, Kind, Layout, Loaded, Method, Value, WAITING, geometry, place, stale};

/// `None` if there is no such method for that many arguments.
type Found = Fallible<Option<Value>>;

impl Machine<'_, '_> {
    #[inline]
    pub(super) fn method(&mut self, method: Method, name: Name, count: usize) -> Fallible {
        let at: usize = self.stack.len() - count - 1;
        // Heavy scripts spend their time on lists of numbers.
        if let [Value::Collection(list), arguments @ ..] = &self.stack[at..]
            && matches!(list.kind, Kind::List)
            && !list.is_spoiled.get()
        {
            match (method, arguments) {
                (Method::Get, &[Value::Number(index)]) => {
                    let item: Value = { list.items.borrow() }
                        .get(index as usize)
                        .filter(|_| index > -1.0)
                        .cloned()
                        .unwrap_or(Value::Unset);
                    if !matches!(item, Value::Unset) {
                        self.stack.truncate(at);
                        self.push_read(item);
                        return Ok(());
                    }
                }
                (Method::Set, &[Value::Number(index), Value::Number(number)]) => {
                    let length: usize = list.items.borrow().len();
                    list.change()?[place(index, length)?] = Value::Number(number);
                    self.stack.truncate(at + 1);
                    return Ok(());
                }
                (Method::Add, &[Value::Number(number)]) => {
                    list.change()?.push(Value::Number(number));
                    let length: usize = list.items.borrow().len();
                    self.stack.pop();
                    return self.check_length(length);
                }
                _ => {}
            }
        }
        self.named_method(name, count)
    }

    fn named_method(&mut self, name: Name, count: usize) -> Fallible {
        let (arguments, object): (Vec<Value>, Value) = (self.pop_many(count), self.pop());
        let name: &str = &self.program.methods[&name];
        let found: Option<Value> = match (&object, name, &arguments[..]) {
            (Value::Stale, ..) => return Err(stale()),
            (Value::Waiting { .. }, ..) => Some(self.number(&object).map(|_| WAITING)?),
            (_, "string", []) => Some(self.text(&object)?.map_or(WAITING, Value::Text)),
            (_, "number", []) => Some(self.number(&object)?.into()),
            (_, "lock", []) => self.spend(object.lock()).map(|()| Some(object.clone()))?,
            (Value::Text(text), ..) => self.of_text(text, name, &arguments)?,
            (Value::Argument(shape, _), "getType", []) => Some(Value::Number(SHAPES[*shape as usize].1.into())),
            (Value::Argument(_, number), "getValue", []) => Some((**number).into()),
            (Value::Vector(vector), ..) => self.of_vector(**vector, name, &arguments)?,
            (Value::Collection(collection), ..) => self.of_collection(collection, name, arguments)?,
            (Value::Loaded(loaded), ..) => self.of_loaded(loaded, name, &arguments)?,
            _ => None,
        };
        let noun: &str = if count == 1 { "argument" } else { "arguments" };
        self.push_read(
            found.ok_or_else(|| error(format!("{} has no method `{name}` with {count} {noun}", object.kind())))?,
        );
        Ok(())
    }

    fn of_text(&mut self, text: &str, name: &str, arguments: &[Value]) -> Found {
        self.spend(text.len() / 256)?;
        let length = || text.chars().count();
        let not_a_number = || error(format!("`{text}` is not a number"));
        let Some(numbers) = self.numbers(arguments)? else { return Ok(Some(WAITING)) };
        Ok(Some(match (name, &numbers[..]) {
            ("size", []) => Value::count(length()),
            ("charAt", &[index]) => {
                let character: char = text.chars().nth(place(index, length())?).unwrap_or_default();
                Value::Character(character, self.encoding.encode(character))
            }
            ("substring", &[start, end]) => {
                let end: usize = place(end, length() + 1)?;
                self.new_text(text.chars().take(end).skip(place(start, end + 1)?).collect())?
            }
            ("toLowerCase", []) => self.new_text(text.to_lowercase())?,
            ("toUpperCase", []) => self.new_text(text.to_uppercase())?,
            ("asBoolean", []) => Value::Truth(text.eq_ignore_ascii_case("true")),
            ("asNumber", []) => Value::Number(text.trim().parse().map_err(|_| not_a_number())?),
            ("asNumber", &[radix @ 2.0..37.0]) => {
                Value::Number(i64::from_str_radix(text, radix as u32).map_err(|_| not_a_number())? as f64)
            }
            ("asNumber", [_]) => fail!("a radix lies between 2 and 36"),
            _ => return Ok(None),
        }))
    }

    fn of_vector(&mut self, vector: geometry::Vector, name: &str, arguments: &[Value]) -> Found {
        Ok(Some(match (name, arguments) {
            ("getX", []) => Value::Number(vector[0]),
            ("getY", []) => Value::Number(vector[1]),
            ("getZ", []) => Value::Number(vector[2]),
            ("get", [index]) => self.place(index, 3)?.map_or(WAITING, |axis| Value::Number(vector[axis])),
            ("X", [Value::Vector(other)]) => Value::Vector(Rc::new(geometry::cross(vector, **other))),
            ("X", [Value::Waiting { .. }]) => WAITING,
            ("X", [other]) => return Err(other.instead_of("a vector")),
            _ => return Ok(None),
        }))
    }

    fn of_loaded(&mut self, loaded: &Loaded, name: &str, arguments: &[Value]) -> Found {
        if let (Loaded::Output(file), "writeln", [] | [_]) = (loaded, name, arguments) {
            if let Some(line) = self.text(arguments.first().unwrap_or(&Value::text("")))? {
                self.spend(line.len() / 4)?;
                self.add_effect(Effect::Write {
                    file: Rc::clone(file),
                    line: Some(line.to_string()),
                    site: self.site(),
                })?;
            }
            return Ok(Some(Value::Null));
        }
        match self.numbers(arguments)? {
            Some(numbers) => Ok(loaded.call(name, &numbers)?.map(Value::Number)),
            None => Ok(Some(WAITING)),
        }
    }

    /// `None` if the index waits.
    fn place(&mut self, index: &Value, length: usize) -> Fallible<Option<usize>> {
        self.number(index)?.known().map(|index| place(index, length)).transpose()
    }

    fn spoil(&mut self, collection: &Collection) {
        collection.is_spoiled.set(true);
        (self.draft.waits, self.has_stored_waiting) = (true, true);
    }

    fn of_collection(&mut self, collection: &Rc<Collection>, name: &str, arguments: Vec<Value>) -> Found {
        if collection.is_spoiled.get() {
            self.draft.waits = true;
            return Ok(Some(WAITING));
        }
        let length: usize = collection.items.borrow().len();
        let indices: &[Value] = &arguments[..arguments.len().saturating_sub(usize::from(name == "set"))];
        let at: Option<usize> = match (&collection.kind, name, indices) {
            (Kind::List, "get" | "set", [index]) => self.place(index, length)?,
            (Kind::Struct(layout), "get" | "set", [Value::Text(field)]) => {
                match layout.fields.iter().position(|known| known.1 == *field) {
                    None => fail!("`{}` has no field `{field}`", layout.name),
                    found => found,
                }
            }
            (Kind::Struct(_), "get" | "set", [index]) => self.place(index, length)?,
            (Kind::Matrix, "get" | "set", [row, column]) => {
                self.place(row, 4)?.zip(self.place(column, 4)?).map(|(row, column)| row * 4 + column)
            }
            (Kind::List, ..) => return self.of_list(collection, name, arguments),
            (Kind::Table(keys), ..) => return self.of_table(collection, keys, name, &arguments),
            (Kind::Struct(layout), ..) => return Ok(of_struct(layout, name).filter(|_| arguments.is_empty())),
            (Kind::Matrix, ..) => return Ok(None),
        };
        let Some(value) = arguments.get(indices.len()) else {
            return Ok(Some(at.map_or(WAITING, |at| collection.items.borrow()[at].clone())));
        };
        let is_matrix: bool = matches!(collection.kind, Kind::Matrix);
        let value: Option<Value> =
            if is_matrix { self.number(value)?.known().map(Value::Number) } else { Some(value.clone()) };
        match at.zip(value) {
            Some((at, value)) => {
                self.note_stored(&value);
                collection.change()?[at] = value.clone();
                if matches!(collection.kind, Kind::Struct(_)) {
                    self.journal.note_field(collection, at, value);
                }
            }
            None => self.spoil(collection),
        }
        Ok(Some(Value::Collection(Rc::clone(collection))))
    }

    fn of_list(&mut self, list: &Rc<Collection>, name: &str, arguments: Vec<Value>) -> Found {
        let length: usize = list.items.borrow().len();
        match (name, &arguments[..]) {
            ("size", []) => return Ok(Some(Value::count(length))),
            ("add", _) => self.append(list, arguments)?,
            ("addAll", [Value::Collection(other)]) if matches!(other.kind, Kind::List) => {
                let items: Vec<Value> = other.items.borrow().clone();
                if other.is_spoiled.get() { self.spoil(list) } else { self.append(list, items)? }
            }
            ("addAll", [Value::Waiting { .. }]) => self.spoil(list),
            ("addAll", [other]) => return Err(other.instead_of("a list")),
            ("remove", [index]) => match self.place(index, length)? {
                Some(at) => _ = self.spend((length - at) / 64).and_then(|()| list.change())?.remove(at),
                None => self.spoil(list),
            },
            ("reverse", []) => self.spend(length / 16).and_then(|()| list.change())?.reverse(),
            ("shuffle", []) => {
                self.spend(length / 4).and_then(|()| list.change()).map(|mut items| self.random.shuffle(&mut items))?
            }
            ("sort", []) => self.sort(list)?,
            _ => return Ok(None),
        }
        Ok(Some(Value::Collection(Rc::clone(list))))
    }

    fn append(&mut self, list: &Collection, items: Vec<Value>) -> Fallible {
        self.check_length(list.items.borrow().len() + items.len())?;
        self.spend(items.len())?;
        items.iter().for_each(|item| self.note_stored(item));
        list.change().map(|mut held| held.extend(items))
    }

    /// What is no number keeps its order, after the numbers. KickAssembler does not wait for a later label here.
    fn sort(&mut self, list: &Collection) -> Fallible {
        let mut items = list.change()?;
        self.spend(items.len())?;
        let mut keyed = Vec::<(f64, Value)>::new();
        let mut has_guessed: bool = false;
        for item in items.iter() {
            let key: Option<f64> = self.as_number(item).map_or(Some(f64::INFINITY), |number| number.known());
            has_guessed |= key.is_none();
            keyed.push((key.unwrap_or(0.0), item.clone()));
        }
        if has_guessed && !self.draft.waits {
            let message: &str = "a value that depends on a later label is sorted as 0, as in KickAssembler";
            self.warn(Diagnostic::new(Severity::Warning, message));
        }
        keyed.sort_by(|one, other| one.0.total_cmp(&other.0));
        *items = keyed.into_iter().map(|(_, item)| item).collect();
        Ok(())
    }

    fn of_table(&mut self, table: &Rc<Collection>, keys: &RefCell<Keys>, name: &str, arguments: &[Value]) -> Found {
        match (name, arguments) {
            ("keys", []) => {
                self.spend(keys.borrow().places.len() * 2)?;
                Ok(Some(Collection::of(Kind::List, keys.borrow().in_order())))
            }
            ("put", _) if arguments.len().is_multiple_of(2) => {
                for [key, value] in arguments.as_chunks().0 {
                    self.note_stored(value);
                    match self.text(key)? {
                        Some(key) => keys.borrow_mut().put(key, value.clone(), &mut *table.change()?),
                        None => self.spoil(table),
                    }
                }
                self.spend(arguments.len() * 2)?;
                self.check_length(table.items.borrow().len())?;
                Ok(Some(Value::Collection(Rc::clone(table))))
            }
            ("get" | "containsKey" | "remove", [key]) => {
                let Some(key) = self.text(key)? else { return Ok(Some(WAITING)) };
                self.spend(key.len() / 64)?;
                let at: Option<usize> = keys.borrow().places.get(&key).copied();
                Ok(Some(match (name, at) {
                    ("containsKey", _) => Value::Truth(at.is_some()),
                    (_, None) => Value::Null,
                    ("get", Some(at)) => table.items.borrow()[at].clone(),
                    (_, Some(at)) => {
                        let value: Value = std::mem::replace(&mut table.change()?[at], Value::Null);
                        keys.borrow_mut().places.remove(&key);
                        value
                    }
                }))
            }
            _ => Ok(None),
        }
    }
}

fn of_struct(layout: &Layout, name: &str) -> Option<Value> {
    Some(match name {
        "getStructName" => Value::text(&layout.name),
        "getNoOfFields" => Value::count(layout.fields.len()),
        "getFieldNames" => {
            Collection::of(Kind::List, layout.fields.iter().map(|field| Value::Text(Rc::clone(&field.1))).collect())
        }
        _ => return None,
    })
}
