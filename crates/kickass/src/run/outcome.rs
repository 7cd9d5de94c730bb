//! What running a program makes.

use std::ops::Range;
use std::rc::Rc;

use rasterline_formats::d64::sequential::Disk;
use rasterline_object::{InstructionSets, RowKind, ZeroPageSet};
use rasterline_source::{Site, id};

use crate::memory::{BlockId, Memory, Position, WideAddress};
use crate::program::{LabelRef, ScopeId};
use crate::segments::{Recipe, SegmentId, Segments};
use crate::values::{InstanceId, LabelId, Value};

id! {
    pub(crate) AssertionId
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) passes: u16,
    pub(crate) memory: Memory,
    pub(crate) segments: Segments,
    pub(crate) labels: Vec<Label>,
    pub(crate) instances: Vec<Instance>,
    /// The last value of each variable and constant that is outside any routine.
    pub(crate) globals: Vec<Value>,
    /// Kept only if something will show them.
    pub(crate) rows: Vec<Row>,
    /// In the order in which they were finished.
    pub(crate) copies: Vec<Copy>,
    /// Each with the order of its statement.
    pub(crate) effects: Vec<(u32, Effect)>,
    pub(crate) assertions: Vec<Assertion>,
    pub(crate) instruction_sets: InstructionSets,
    pub(crate) zero_page_in_use: ZeroPageSet,
}

#[derive(Debug)]
pub(crate) struct Label {
    pub(crate) declaration: LabelRef,
    pub(crate) instance: InstanceId,
    pub(crate) value: Option<f64>,
    /// Where it was defined, if it has been.
    pub(crate) place: Option<(SegmentId, Position, Site)>,
    /// The pass in which it got its value, and the order of the statement that gave it.
    pub(crate) order: (u16, u32),
    /// The runs of the scope that it stands before: one, or one for each round of a loop.
    pub(crate) fields: Vec<InstanceId>,
    pub(crate) is_array: bool,
}

/// One run of a scope.
#[derive(Debug)]
pub(crate) struct Instance {
    pub(crate) scope: ScopeId,
    /// Its labels follow one another, as they are declared.
    pub(crate) first_label: LabelId,
    /// The run in which this one began.
    pub(crate) parent: Option<InstanceId>,
    pub(crate) owner: Option<LabelId>,
}

/// The bytes of one statement.
#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) position: Position,
    /// Without one, it fills its chunk.
    pub(crate) size: Option<u32>,
    pub(crate) kind: RowKind,
    pub(crate) site: Site,
}

/// A part of a block that `.segmentout` has put into another.
#[derive(Debug)]
pub(crate) struct Copy {
    pub(crate) block: BlockId,
    pub(crate) addresses: Range<WideAddress>,
    pub(crate) to: Position,
}

/// What a statement does besides making bytes. It counts only once the statement has finished.
#[derive(Debug)]
pub(crate) enum Effect {
    Print(String),
    /// Starts a file of text, or adds a line to it.
    Write {
        file: Rc<String>,
        line: Option<String>,
        site: Site,
    },
    Comparison {
        name: String,
        found: String,
        expected: String,
        is_met: bool,
        site: Site,
    },
    Assertion(AssertionId),
    Break {
        segment: SegmentId,
        address: WideAddress,
        argument: String,
    },
    Watch {
        segment: SegmentId,
        first: WideAddress,
        last: Option<WideAddress>,
        argument: String,
    },
    File(Box<FileRequest>),
    Disk(Box<DiskRequest>),
}

/// An assertion about code, or about an error.
#[derive(Debug)]
pub(crate) struct Assertion {
    pub(crate) name: String,
    pub(crate) error: Option<String>,
    pub(crate) code: Vec<SegmentId>,
    pub(crate) site: Site,
}

#[derive(Debug)]
pub(crate) struct FileRequest {
    pub(crate) name: String,
    pub(crate) is_binary: bool,
    pub(crate) has_file_per_block: bool,
    pub(crate) recipe: Recipe,
    pub(crate) site: Site,
}

#[derive(Debug)]
pub(crate) struct DiskRequest {
    pub(crate) name: String,
    /// Its files have no bytes yet.
    pub(crate) disk: Disk,
    /// For each file, its contents and whether they follow a load address.
    pub(crate) contents: Vec<(Recipe, bool)>,
    pub(crate) shows_files: bool,
    pub(crate) site: Site,
}
