//! The built-in functions.

use std::path::Path;
use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_formats::picture::{Picture, Rgb};
use rasterline_formats::sid::Tune;

use super::{Effect, Machine};
use crate::error;
use crate::opcodes::{SHAPES, size_of_instruction};
use crate::values::java::Random;
use crate::values::{BinaryFile, BuiltIn, Collection, Image, Kind, Loaded, Value, WAITING, geometry};

impl Machine<'_, '_> {
    #[inline]
    pub(super) fn built_in(&mut self, function: BuiltIn, count: usize) -> Fallible {
        let first: usize = self.stack.len() - count;
        let quick: Option<f64> = match self.stack[first..] {
            [Value::Number(only)] => function.of_numbers(only, only),
            [Value::Number(one), Value::Number(other)] => function.of_numbers(one, other),
            _ => None,
        };
        let result: Value = match quick {
            Some(number) => Value::Number(number),
            None => {
                let arguments: Vec<Value> = self.pop_many(count);
                self.apply(function, &arguments)?
            }
        };
        self.stack.truncate(first);
        self.stack.push(result);
        Ok(())
    }

    pub(super) fn construct(&mut self, layout: u32, count: usize) -> Fallible {
        let layout = Rc::clone(&self.program.layouts[layout as usize]);
        let mut items: Vec<Value> = self.pop_many(count);
        items.iter().for_each(|item| self.note_stored(item));
        items.resize(layout.fields.len(), Value::Null);
        self.spend(8 + items.len())?;
        self.stack.push(Collection::of(Kind::Struct(layout), items));
        Ok(())
    }

    fn apply(&mut self, function: BuiltIn, arguments: &[Value]) -> Fallible<Value> {
        match (function, arguments) {
            (BuiltIn::CmdArgument, [shape, value]) => {
                let Some(code) = self.number(shape)?.known() else { return Ok(WAITING) };
                let Some(shape) = SHAPES.iter().find(|shape| i64::from(shape.1) == code as i64) else {
                    fail!("{code} is not one of the constants that begin with `AT_`")
                };
                Ok(Value::Argument(shape.0, Rc::new(self.number(value)?)))
            }
            (
                BuiltIn::CreateFile | BuiltIn::LoadBinary | BuiltIn::LoadPicture | BuiltIn::LoadSid,
                [name, more @ ..],
            ) => {
                let Some(name) = self.text(name)? else { return Ok(WAITING) };
                Ok(self.load(function, name, more.first())?.map_or(WAITING, |loaded| Value::Loaded(Rc::new(loaded))))
            }
            _ => match self.numbers(arguments)? {
                Some(numbers) => self.calculate(function, &numbers),
                None => Ok(WAITING),
            },
        }
    }

    fn calculate(&mut self, function: BuiltIn, numbers: &[f64]) -> Fallible<Value> {
        let at = |index: usize| numbers.get(index).copied().unwrap_or(0.0);
        let (first, vector): (f64, geometry::Vector) = (at(0), std::array::from_fn(at));
        let mut matrix = |matrix: geometry::Matrix| {
            self.steps += 16;
            geometry::matrix_value(matrix)
        };
        Ok(match function {
            BuiltIn::Matrix => matrix(geometry::IDENTITY),
            BuiltIn::RotationMatrix => matrix(geometry::rotation(vector)),
            BuiltIn::ScaleMatrix => matrix(geometry::scale(vector)),
            BuiltIn::MoveMatrix => matrix(geometry::translation(vector)),
            BuiltIn::PerspectiveMatrix => matrix(geometry::perspective(first)),
            BuiltIn::Vector => Value::Vector(Rc::new(vector)),
            BuiltIn::Mod if at(1) as i64 == 0 => fail!("`mod` cannot divide by zero"),
            BuiltIn::Mod => Value::Number((first as i64).wrapping_rem(at(1) as i64) as f64),
            BuiltIn::Random => Value::Number(self.random.fraction()),
            BuiltIn::SetSeed => {
                self.random = Random::seeded(first as i64);
                Value::Null
            }
            BuiltIn::Digits(radix) => {
                self.check_length(at(1) as usize)?;
                self.new_text(digits(first as i64, radix, at(1) as usize))?
            }
            BuiltIn::List if first <= -1.0 => fail!("a list cannot have {first} items"),
            BuiltIn::List => {
                self.check_length(first as usize)?;
                self.spend(8 + first as usize)?;
                Collection::of(Kind::List, vec![Value::Null; first as usize])
            }
            BuiltIn::Hashtable => self.spend(16).map(|()| Collection::of(Kind::Table(Box::default()), Vec::new()))?,
            BuiltIn::CommandSize => {
                Value::Number(u8::try_from(first as i64).ok().and_then(size_of_instruction).map_or(-1.0, f64::from))
            }
            BuiltIn::FileName => Value::text(self.source_path().file_name().unwrap_or_default().to_string_lossy()),
            BuiltIn::Path => Value::text(self.source_path().parent().unwrap_or(Path::new("")).to_string_lossy()),
            _ => function.of_numbers(first, at(numbers.len().saturating_sub(1))).map_or(Value::Null, Value::Number),
        })
    }

    /// That of the file in which the running step is written.
    fn source_path(&self) -> &Path {
        self.world.path_of(self.world.sources.file_of(self.site().span))
    }

    /// A file is looked for beside the one that runs, and then beside the one that names it.
    pub(super) fn read(&mut self, name: &str) -> Fallible<Rc<Vec<u8>>> {
        let site = self.site();
        self.spend(8)?;
        self.world.load_binary(name, self.frame.file, site).or_else(|error| {
            self.steps += 2000;
            self.world.load_binary(name, self.world.sources.file_of(site.span), site).map_err(|_| error)
        })
    }

    pub(super) fn read_tune(&mut self, name: &str) -> Fallible<Tune> {
        let bytes: Rc<Vec<u8>> = self.read(name)?;
        self.spend(bytes.len() / 16)?;
        Tune::read(&bytes).map_err(|cause| error(format!("cannot load `{name}`: {cause}")))
    }

    /// `None` if the second argument waits.
    fn load(&mut self, function: BuiltIn, name: Rc<String>, second: Option<&Value>) -> Fallible<Option<Loaded>> {
        Ok(Some(match function {
            BuiltIn::LoadSid => Loaded::Tune(self.read_tune(&name)?),
            BuiltIn::LoadBinary => {
                let Some(template) = self.text(second.unwrap_or(&Value::text("")))? else { return Ok(None) };
                Loaded::Binary(BinaryFile::new(self.read(&name)?, &template)?)
            }
            BuiltIn::LoadPicture => {
                let colours: Option<Vec<Rgb>> = match second {
                    None => None,
                    Some(Value::Collection(list)) if matches!(list.kind, Kind::List) => {
                        match self.numbers(&list.items.borrow())? {
                            Some(numbers) => Some(numbers.into_iter().map(|number| number as i64 as Rgb).collect()),
                            None => return Ok(None),
                        }
                    }
                    Some(other) => return Err(other.instead_of("a list of colours")),
                };
                let picture = Picture::read(&self.read(&name)?)
                    .map_err(|cause| error(format!("cannot load `{name}`: {cause}")))?;
                self.spend(picture.pixels.len() / 4)?;
                Loaded::Image(Image::new(picture, colours))
            }
            _ => {
                self.add_effect(Effect::Write { file: Rc::clone(&name), line: None, site: self.site() })?;
                Loaded::Output(name)
            }
        }))
    }
}

/// Decimal digits are padded with spaces, and the others with zeros.
fn digits(number: i64, radix: u8, width: usize) -> String {
    let (digits, padding): (String, &str) = match radix {
        2 => (format!("{number:b}"), "0"),
        8 => (format!("{number:o}"), "0"),
        16 => (format!("{number:x}"), "0"),
        _ => (number.to_string(), " "),
    };
    padding.repeat(width.saturating_sub(digits.len())) + &digits
}
