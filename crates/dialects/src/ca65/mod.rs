//! The language of ca65 2.19. `docs/dialects/ca65.md` is its manual.
//!
//! There is one pass, and each statement runs as soon as it has been parsed, so the parser may ask about symbols and
//! change the dialect's state. A line is parsed straight from its bytes unless it holds a `.define` or a token
//! function; then `expand` rewrites it first.

mod conditions;
mod data;
mod declaration;
mod directives;
mod expand;
mod expression;
mod format;
mod functions;
mod linkage;
mod macros;
mod records;
mod scan;
mod scopes;
mod segments;
mod settings;
mod skip;
mod statement;

use rasterline_asm::syntax::{Directive, Parser, PlainLines, Statement, Syntax};
use rasterline_asm::{Assembler, Bracket, Byproducts, FrontEnd, Lookup, Outcome, Redefinition, Rules, Schedule};
use rasterline_isa::Cpu;
use rasterline_object::{Accepts, Object};

pub use declaration::{DIALECT, installed_folders};
pub use settings::{Feature, Features, Processor, Target};

/// The front end, with what ca65's flags choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ca65 {
    pub target: Target,
    /// Overrides the target's.
    pub processor: Option<Processor>,
    pub features: Features,
    /// A symbol that is not defined is imported.
    pub imports_undefined: bool,
    /// The object keeps only its exports, unless the source says `.debuginfo`.
    pub hides_symbols: bool,
}

#[derive(Default)]
struct State {
    features: Features,
    /// The CPU is `none`.
    lacks_instructions: bool,
    imports_undefined: bool,
    hides_symbols: bool,
    saved_processors: Vec<Processor>,
    /// Set while a false branch that a macro opened goes on in its caller: how many more are open inside it.
    skipped_depth: Option<usize>,
    /// How far past the start of the statement `*` is.
    here_offset: u8,
    loops: Vec<macros::Loop>,
    segments: segments::Segments,
    scopes: scopes::Scopes,
    records: Vec<records::Record>,
    externals: Vec<linkage::External>,
}

#[inline]
fn state(assembler: &mut Assembler) -> &mut State {
    assembler.dialect_state()
}

struct Action<F>(F);

impl<F: Fn(&mut Assembler) -> Outcome> Directive for Action<F> {
    fn run(&self, assembler: &mut Assembler) -> Outcome {
        self.0(assembler)
    }
}

/// Ends a statement whose work needs its place in the run: it emits bytes, or opens a block or a file.
fn act(parser: &mut Parser<'_>, action: impl Fn(&mut Assembler) -> Outcome + 'static) -> Outcome<Statement> {
    whole(parser, Action(action))
}

/// Ends a statement that is one of the core's directives.
fn whole(parser: &mut Parser<'_>, directive: impl Directive + 'static) -> Outcome<Statement> {
    parser.end_statement()?;
    Ok(parser.directive(directive))
}

/// Ends a statement whose work is done.
fn done(parser: &mut Parser<'_>) -> Outcome<Statement> {
    parser.end_statement().map(|()| Statement::Nothing)
}

/// A macro package has a name that no file has, so that an installed cc65 makes no difference to it.
static LIBRARY: &[(&str, &[u8])] = &[
    ("macpack apple2", concat!(include_str!("library/apple2.mac"), include_str!("library/scrcode.mac")).as_bytes()),
    ("macpack atari", concat!(include_str!("library/atari.mac"), include_str!("library/scrcode.mac")).as_bytes()),
    ("macpack cbm", concat!(include_str!("library/cbm.mac"), include_str!("library/scrcode.mac")).as_bytes()),
    ("macpack cpu", include_bytes!("library/cpu.mac")),
    ("macpack generic", include_bytes!("library/generic.mac")),
    ("macpack longbranch", include_bytes!("library/longbranch.mac")),
];

impl FrontEnd for Ca65 {
    fn rules(&self) -> Rules {
        Rules {
            schedule: Schedule::Once,
            default_cpu: Cpu::Nmos6502,
            default_segment: "CODE",
            redefinition: Redefinition::Never,
            layout_may_look_ahead: false,
            blocks_may_interleave: true,
            locals_reach_outwards: false,
            locals_ignore_scopes: true,
            scope_separator: "::",
            arithmetic_is_unchecked: true,
            addresses_cancel: true,
            sections_may_exceed_memory: true,
            every_segment_may_hold_bytes: true,
            keeps_statements: false,
            short_text_is_character: false,
            immediate: Accepts::Unsigned,
            ..Rules::PLAIN
        }
    }

    fn syntax(&self) -> &'static Syntax {
        &expression::SYNTAX
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Outcome<Statement> {
        statement::statement(parser)
    }

    fn plain_lines(&self) -> Option<&'static PlainLines> {
        static PLAIN: PlainLines = PlainLines {
            byte_directive: ".byte",
            hexadecimal_prefixes: *b"$$",
            lookup: Lookup::Lexical,
            marks: &[],
            reserved_words: &["x", "y"],
        };
        Some(&PLAIN)
    }

    fn allows_plain_lines(&self, assembler: &mut Assembler) -> bool {
        let has_inline: bool = assembler.token_macros().has_inline();
        let State { features, lacks_instructions, skipped_depth, loops, records, .. }: &State = state(assembler);
        let changing: [Feature; 3] = [Feature::IgnoreCase, Feature::UbiquitousIdentifiers, Feature::BracketAsIndirect];
        let reads_otherwise: bool =
            has_inline || *lacks_instructions || changing.iter().any(|&feature| features.has(feature));
        !reads_otherwise && skipped_depth.is_none() && loops.is_empty() && records.is_empty()
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        skip::skip_block(parser, bracket)
    }

    fn built_in_file(&self, name: &str) -> Option<&'static [u8]> {
        LIBRARY.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Outcome {
        let (imports_undefined, hides_symbols): (bool, bool) = (self.imports_undefined, self.hides_symbols);
        *state(assembler) = State { imports_undefined, hides_symbols, ..State::default() };
        self.features.apply(assembler);
        let processor: Option<Processor> = self.processor.or(assembler.options().cpu.map(Processor::Chip));
        processor.unwrap_or(self.target.processor()).apply(assembler);
        self.target.apply(assembler)
    }

    fn end_pass(&self, assembler: &mut Assembler) -> Outcome {
        scopes::report_open(assembler);
        records::report_open(assembler);
        linkage::settle_externals(assembler);
        Ok(())
    }

    fn finish(&self, assembler: &mut Assembler, object: Option<&mut Object>) -> Byproducts {
        if let Some(object) = object {
            segments::offer_origins(assembler, object);
            if state(assembler).hides_symbols {
                object.symbols.retain(|symbol| symbol.exported);
            }
        }
        Byproducts::default()
    }
}
