//! The types that 64tass has beyond the core's integers, reals, strings and lists.
//!
//! A string is always UTF-8 here. In a source of raw bytes, each byte is the character of that number.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rasterline_asm::syntax::ExprId;
use rasterline_asm::{Fallible, ScopeId, ScriptObject, Value};
use rasterline_source::{Diagnostic, FileId, Name, Span};
use rustc_hash::FxHashMap;

use super::encodings::Table;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Object {
    /// An integer that does not fit in 64 bits.
    Big(BigInt),
    Bool(bool),
    Bits(Bits),
    Bytes(Bytes),
    /// `?`
    Gap,
    /// This and the next hold a list.
    Tuple(Value),
    /// A key and its value.
    Pair(Value),
    Dict(Dict),
    /// A value with the marks of an addressing mode, which may be none.
    Address(Modes, Value),
    Code(Code),
    /// By its letter.
    Register(u8),
    /// `.name`
    Symbol(Name),
    Type(&'static str),
    Builtin(&'static str),
    /// `...`
    Fold,
    Namespace(ScopeId),
    Template(Rc<Template>),
    Function(Rc<Function>),
    Encoding(Shared<Table>),
    /// What `.lbl` defines.
    Jump(Shared<Entity>),
}

/// It is equal only to itself.
#[derive(Debug, Default)]
pub(super) struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    pub(super) fn new(value: T) -> Shared<T> {
        Shared(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Shared<T> {
        Shared(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Shared<T>) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Above its length a bit string goes on with zeros or, if its value is negative, with ones.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Bits {
    pub(super) value: BigInt,
    pub(super) length: usize,
}

/// As a number it is little-endian, and goes on with `$ff` if it is negative.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Bytes {
    pub(super) data: Vec<u8>,
    pub(super) is_negative: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Dict {
    /// A list of the entries in their order, each a pair or a key alone, and then the default if there is one.
    pub(super) contents: Value,
    /// The place of each entry, by the text of its key.
    pub(super) places: FxHashMap<String, usize>,
}

/// Marks such as `#`, `,x` and brackets, from the innermost. Each is the letter of its index, or one of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Modes([u8; 4]);

impl Modes {
    pub(super) const IMMEDIATE: u8 = b'#';
    pub(super) const SIGNED: u8 = b'+';
    pub(super) const INDIRECT: u8 = b'(';
    pub(super) const LONG_INDIRECT: u8 = b'[';

    pub(super) fn marks(&self) -> &[u8] {
        &self.0[..self.0.iter().take_while(|&&mark| mark != 0).count()]
    }

    pub(super) fn is_plain(self) -> bool {
        self.0[0] == 0
    }

    /// `#` goes inside any index, and every other mark outside.
    pub(super) fn with(mut self, mark: u8) -> Fallible<Modes> {
        let count: usize = self.marks().len();
        *self.0.get_mut(count).ok_or_else(|| Diagnostic::error("this addressing mode is too complex"))? = mark;
        if matches!(mark, Modes::IMMEDIATE | Modes::SIGNED) {
            self.0[..=count].rotate_right(1);
        }
        Ok(self)
    }
}

/// The address of a label, or of `*`, with what has been added to it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Code {
    pub(super) base: i64,
    pub(super) offset: i64,
    /// The length of the bit string that was the origin, if it was one. The address is then a bit string too.
    pub(super) width: Option<usize>,
    pub(super) modes: Modes,
    pub(super) owner: Owner,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Owner {
    Label(Shared<Entity>),
    /// The scope in which `*` was read.
    Star(ScopeId),
}

impl Code {
    pub(super) fn address(&self) -> i64 {
        self.base.wrapping_add(self.offset) & 0xFFFF
    }

    pub(super) fn entity(&self) -> Option<&Shared<Entity>> {
        if let Owner::Label(entity) = &self.owner { Some(entity) } else { None }
    }
}

/// What is remembered from pass to pass about a label, or about one run of a statement that has none.
#[derive(Debug, Default)]
pub(super) struct Entity {
    /// The scope that holds its label, and the label's name.
    pub(super) home: Option<(ScopeId, Name)>,
    /// The scope of its members, once it has any.
    pub(super) scope: Cell<Option<ScopeId>>,
    pub(super) extent: RefCell<Extent>,
    /// The last pass that read its extent, and the last that defined it.
    pub(super) asked_in: Cell<u16>,
    pub(super) placed_in: Cell<u16>,
    /// Its bytes are kept only once the source has asked for one.
    pub(super) wants_content: Cell<bool>,
    pub(super) is_procedure: Cell<bool>,
    pub(super) is_left_out: Cell<bool>,
    /// It labels a return that branches do not see: see `hide_returns`.
    pub(super) is_hidden: Cell<bool>,
    /// For a branch or for padding, the address after it.
    pub(super) note: Cell<Option<i64>>,
    pub(super) encoding: RefCell<Option<Shared<Table>>>,
    pub(super) bookmark: Cell<Option<rasterline_asm::Bookmark>>,
}

/// What a label's statement made.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Extent {
    pub(super) size: i64,
    /// The size of one element, negative if it is signed. 0 stands for 1.
    pub(super) element: i8,
    pub(super) first: Option<u8>,
    pub(super) content: Vec<Option<u8>>,
}

/// The scopes in which a name is looked for, from the innermost.
#[derive(Debug, PartialEq)]
pub(super) struct Path {
    pub(super) scope: ScopeId,
    pub(super) outer: Option<Rc<Path>>,
    pub(super) depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TemplateKind {
    Macro,
    Segment,
    Struct,
    Union,
}

/// Text that a call copies, with its arguments put in.
#[derive(Debug, PartialEq)]
pub(super) struct Template {
    pub(super) kind: TemplateKind,
    pub(super) body: Shared<Body>,
    /// A structure's own members and size.
    pub(super) entity: Shared<Entity>,
}

#[derive(Debug)]
pub(super) struct Body {
    /// With the line that ends it.
    pub(super) span: Span,
    pub(super) defaults: Vec<Option<Span>>,
    pub(super) holes: Vec<(Span, Hole)>,
    /// The line that ends it has a value.
    pub(super) has_result: bool,
    /// The one copy that all calls run, if it has no holes.
    pub(super) file: Cell<Option<FileId>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Hole {
    Argument(usize),
    /// `@1`: an argument without its quotes.
    Text(usize),
    /// `\@`
    All,
}

#[derive(Debug, PartialEq)]
pub(super) struct Function {
    pub(super) definition: Rc<Definition>,
    /// For each parameter, what converts its argument and what it is by default.
    pub(super) presets: Vec<[Option<Value>; 2]>,
    pub(super) path: Rc<Path>,
}

#[derive(Debug)]
pub(super) struct Definition {
    pub(super) parameters: Vec<(Name, Span)>,
    /// The last parameter takes a tuple of all further arguments.
    pub(super) takes_rest: bool,
    pub(super) code: FunctionCode,
}

#[derive(Debug)]
pub(super) enum FunctionCode {
    Expression(ExprId, Span),
    Statements(Shared<Body>),
}

/// A line that is parsed again gives new expressions, so functions are told apart by their text.
impl PartialEq for Definition {
    fn eq(&self, other: &Definition) -> bool {
        let text = |definition: &Definition| match &definition.code {
            FunctionCode::Expression(_, span) => *span,
            FunctionCode::Statements(body) => body.span,
        };
        text(self) == text(other)
    }
}

impl Object {
    /// The name of its type, and its kind for a message.
    fn names(&self) -> (&'static str, &'static str) {
        match self {
            Object::Big(_) => ("int", "an integer"),
            Object::Bool(_) => ("bool", "a boolean"),
            Object::Bits(_) => ("bits", "a bit string"),
            Object::Bytes(_) => ("bytes", "a byte string"),
            Object::Gap => ("gap", "a gap (`?`)"),
            Object::Tuple(_) => ("tuple", "a tuple"),
            Object::Pair(_) => ("colonlist", "a key with its value"),
            Object::Dict(_) => ("dict", "a dictionary"),
            Object::Address(..) => ("address", "an addressing mode"),
            Object::Code(_) => ("code", "a label"),
            Object::Register(_) => ("register", "a register"),
            Object::Symbol(_) => ("symbol", "a symbol's name"),
            Object::Type(_) => ("type", "a type"),
            Object::Builtin(_) => ("function", "a built-in function"),
            Object::Fold => ("fold", "`...`"),
            Object::Namespace(_) => ("namespace", "a namespace"),
            Object::Template(template) => match template.kind {
                TemplateKind::Macro => ("macro", "a macro"),
                TemplateKind::Segment => ("segment", "a macro"),
                TemplateKind::Struct => ("struct", "a structure"),
                TemplateKind::Union => ("union", "a union"),
            },
            Object::Function(_) => ("function", "a function"),
            Object::Encoding(_) => ("encoding", "an encoding"),
            Object::Jump(_) => ("lbl", "a label for `.goto`"),
        }
    }
}

impl ScriptObject for Object {
    fn kind(&self) -> &'static str {
        self.names().1
    }

    fn is_same(&self, other: &dyn ScriptObject) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn contents(&self) -> Option<&Value> {
        match self {
            Object::Tuple(list) | Object::Pair(list) | Object::Dict(Dict { contents: list, .. }) => Some(list),
            _ => None,
        }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Object::Code(code) => write!(formatter, "${:04x}", code.address()),
            Object::Bits(bits) if bits.length <= 64 => write!(formatter, "${:02x}", bits.value),
            _ => formatter.write_str(self.kind()),
        }
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Value {
        Value::object(object)
    }
}

#[inline]
pub(super) fn object(value: &Value) -> Option<&Object> {
    value.as_object()
}

pub(super) fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Integer(..) => "int",
        Value::Real(_) => "float",
        Value::Text(_) => "str",
        _ => object(value).map_or("list", |object| object.names().0),
    }
}

pub(super) fn is_unknown(value: &Value) -> bool {
    matches!(value, Value::Unknown)
}

thread_local! {
    /// Making an object takes two allocations, so the commonest are made once.
    static BOOLEANS: [Value; 2] = [false, true].map(|holds| Object::Bool(holds).into());
    static BYTES: [OnceCell<Value>; 256] = const { [const { OnceCell::new() }; _] };
}

#[inline]
pub(super) fn boolean(holds: bool) -> Value {
    BOOLEANS.with(|both| both[usize::from(holds)].clone())
}

/// A bit string of eight bits.
pub(super) fn byte_of_bits(byte: u8) -> Value {
    BYTES.with(|all| all[usize::from(byte)].get_or_init(|| bit_string(byte, 8)).clone())
}

pub(super) fn whole(value: BigInt) -> Value {
    value.to_i64().map_or_else(|| Object::Big(value).into(), Value::integer)
}

pub(super) fn bit_string(value: impl Into<BigInt>, length: usize) -> Value {
    Object::Bits(Bits { value: value.into(), length }).into()
}

pub(super) fn byte_string(data: Vec<u8>) -> Value {
    Object::Bytes(Bytes { data, is_negative: false }).into()
}

pub(super) fn string(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { str::from_utf8(text).ok() } else { None }
}

/// The items of a list or a tuple.
#[inline]
pub(super) fn items(value: &Value) -> Option<&[Value]> {
    match (value, object(value)) {
        (Value::List(list), _) | (_, Some(Object::Tuple(Value::List(list)))) => Some(list),
        _ => None,
    }
}

pub(super) fn error<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Diagnostic::error(message).into())
}

pub(super) fn expected<T>(what: &str, found: &Value) -> Fallible<T> {
    let error = Diagnostic::error(format!("expected {what}, found {}", found.kind()));
    Err(Box::new(match object(found) {
        Some(Object::Address(modes, _)) if modes.marks().last().is_some_and(u8::is_ascii_lowercase) => {
            error.help("a single letter right after a comma is an index; for a symbol, put a space before it")
        }
        Some(Object::Register(_)) => error.note("that is what this name means where no symbol has it"),
        _ => error,
    }))
}
