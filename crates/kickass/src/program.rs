//! A source once it is compiled: code for a stack machine, and what that code refers to.

use rasterline_source::{Diagnostic, FileId, Name, Span, id};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

use crate::opcodes::{Operation, Shape, Suffix};
use crate::values::{Binary, BuiltIn, Layout, Method, Unary, Value};

/// A place in [`Program::code`].
pub(crate) type CodeIndex = u32;

id! {
    /// A place in [`Program::scopes`].
    pub(crate) ScopeId
}

id! {
    /// A place in [`Program::routines`].
    pub(crate) RoutineId
}

pub(crate) const ROOT: ScopeId = ScopeId::new(0);

/// Where a variable is kept. All the blocks and loops of a routine share its slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Global(u32),
    /// Counted from the first of the running macro.
    Macro(u32),
    /// Counted from the first of the running function, which has its slots on the stack.
    Function(u32),
}

/// A label as the source declares it. Each run of its scope makes another label of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LabelRef {
    pub(crate) scope: ScopeId,
    /// A place in [`Scope::labels`].
    pub(crate) index: u32,
}

/// How a value becomes bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Datum {
    pub(crate) size: u8,
    /// It is first brought into the range of 32 bits, and not of 64.
    pub(crate) saturates: bool,
}

/// One step. Operands are taken from the stack, the last one on top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Number(f64),
    /// Pushes one of [`Program::constants`].
    Constant(u32),
    Character(char),
    Here,
    Load(Slot),
    /// Leaves the value on the stack.
    Assign(Slot),
    /// Gives a name its first value.
    Initialise {
        slot: Slot,
        is_variable: bool,
    },
    Label(LabelRef),
    Namespace(ScopeId),
    Pop,
    /// Pops the value of an `.eval` that is a statement of its own.
    Discard,
    Duplicate,
    /// Copies the top value to below the next.
    Tuck,
    Unary(Unary),
    Binary(Binary),
    /// The arithmetic of `+=` or `++`.
    Update(Binary),
    /// Jumps, and keeps the value, if that is `on`.
    ShortCircuit {
        on: bool,
        to: CodeIndex,
    },
    Field(Name),
    SetField(Name),
    Index,
    Method {
        method: Method,
        name: Name,
        count: u32,
    },
    BuiltIn {
        function: BuiltIn,
        count: u32,
    },
    /// Makes a struct of one of [`Program::layouts`].
    Construct {
        layout: u32,
        count: u32,
    },
    Call(RoutineId),
    Return,
    Jump(CodeIndex),
    /// Jumps if the condition is false.
    Unless(CodeIndex),
    /// Jumps back for another round of a loop.
    Repeat(CodeIndex),
    /// Raises one of [`Program::failures`], which an `.asserterror` is there to catch.
    Fail(u32),

    /// Starts a statement: the unit that runs again if it has to wait. After an error, the run goes on at `recovery`.
    Begin {
        recovery: CodeIndex,
    },
    End,
    /// Ends a statement that never runs again.
    Settle,
    /// Both [`Op::Settle`] and [`Op::Unless`].
    Decide(CodeIndex),
    /// Starts a run of a scope, with fresh labels.
    Enter(ScopeId),
    Leave,
    /// The labels of the scope that is entered next are this label's fields.
    Own {
        label: LabelRef,
        is_array: bool,
    },
    /// Gives the macro that is about to be called an argument.
    Argument(u32),
    /// Calls a macro or a pseudocommand with this many arguments.
    Invoke {
        routine: RoutineId,
        count: u32,
    },
    EnterFile(FileId),
    /// Ends a macro or an imported file.
    Exit,
    Instruction {
        operation: Operation,
        shape: Shape,
        suffix: Suffix,
    },
    Datum(Datum),
    /// Starts a `.fill`, whose `i` is in `counter`, and leaves the count on the stack. Jumps if that is 0.
    Fill {
        counter: Slot,
        done: CodeIndex,
    },
    FillAgain {
        counter: Slot,
        body: CodeIndex,
    },
    /// Starts an assertion about the code from here to the [`Op::Conclude`] at `end`.
    Attempt {
        expects_error: bool,
        end: CodeIndex,
    },
    Conclude,
    Do(Directive),
    Stop,
}

/// The work of a directive, once its arguments are on the stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Directive {
    /// Gives a label its value.
    Define(LabelRef),
    /// Makes a pseudocommand's argument of a value.
    Operand(Shape),
    /// `bbr` or `bbs`.
    BitBranch(Operation),
    Lock,
    Text,
    /// Sorts the statement's words into low bytes and high bytes.
    Split,
    Import {
        skipped: u8,
        is_text: bool,
        count: u8,
    },
    Upstart,
    Align,
    Origin {
        is_virtual: bool,
    },
    Block,
    Relocate,
    EndRelocation,
    Encoding,
    /// Each of these four has a place in [`Program::parameters`].
    DefineSegment(Name, u32),
    SegmentOut(u32),
    File(u32),
    /// The lists of its files follow its own.
    Disk {
        first: u32,
        files: u32,
    },
    SwitchSegment(Name),
    Print,
    PrintNow,
    Error,
    ErrorIf,
    Assert,
    /// Sends the bytes that follow to the running assertion.
    Capture,
    Break,
    Watch,
}

/// A function, macro or pseudocommand.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Routine {
    pub(crate) entry: CodeIndex,
    pub(crate) end: CodeIndex,
    pub(crate) parameters: u32,
    /// With the parameters, which come first.
    pub(crate) slots: u32,
    pub(crate) is_function: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub(crate) parent: Option<ScopeId>,
    /// That of a namespace. The root has none, and is one too.
    pub(crate) name: Option<Name>,
    pub(crate) is_namespace: bool,
    /// Whose slots its names have, if not global ones.
    pub(crate) routine: Option<RoutineId>,
    /// Holds its current run, if it has labels or is a namespace.
    pub(crate) slot: Option<Slot>,
    pub(crate) labels: Vec<LabelDeclaration>,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LabelKind {
    Address,
    /// It has its value from `.label`.
    Assigned,
    /// It is written with `!`.
    Multiple,
    /// The `lo` or `hi` of a `.lohifill`.
    Half,
    /// The `upstartEnd` of `BasicUpstart`, or with `has_blocks` of `BasicUpstart2`. Only the original's label files show it.
    UpstartEnd {
        has_blocks: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LabelDeclaration {
    pub(crate) name: Name,
    pub(crate) kind: LabelKind,
    pub(crate) span: Span,
    /// It is inside `.zp`.
    pub(crate) is_zero_page: bool,
    pub(crate) has_fields: bool,
    /// It stands before a loop.
    pub(crate) has_rounds: bool,
    /// The scope of its fields, if that is a plain block or a macro.
    pub(crate) block: Option<ScopeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Variable(Slot),
    Parameter(Slot),
    Constant(Slot),
    Label(LabelRef),
    Namespace(ScopeId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol {
    pub(crate) meaning: Meaning,
    pub(crate) span: Span,
    /// Code of its own routine that comes before this may not use it.
    pub(crate) usable_from: CodeIndex,
}

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(crate) code: Vec<Op>,
    /// What each step is blamed on. Those of the built-in macros have an empty span.
    pub(crate) spans: Vec<Span>,
    pub(crate) constants: Vec<Value>,
    pub(crate) routines: Vec<Routine>,
    pub(crate) scopes: Vec<Scope>,
    pub(crate) symbols: FxHashMap<(ScopeId, Name), Symbol>,
    pub(crate) layouts: Vec<Rc<Layout>>,
    /// The names in each list of parameters in square brackets.
    pub(crate) parameters: Vec<Vec<(Name, Span)>>,
    /// The spelling of each name that is called as a method.
    pub(crate) methods: FxHashMap<Name, String>,
    pub(crate) failures: Vec<Diagnostic>,
    pub(crate) global_slots: u32,
    /// The slots that `.var` has declared outside any routine.
    pub(crate) global_variables: FxHashSet<u32>,
}

impl Program {
    pub(crate) fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }

    pub(crate) fn label(&self, label: LabelRef) -> &LabelDeclaration {
        &self.scope(label.scope).labels[label.index as usize]
    }

    /// `scope` and those around it, innermost first.
    pub(crate) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.scope(inner).parent)
    }
}
