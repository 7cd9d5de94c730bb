//! One line of each kind of label file.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_while1};
use nom::character::complete::{alpha1, char, digit1, hex_digit1, multispace0, one_of, space0, space1};
use nom::combinator::{all_consuming, eof, map_opt, opt, peek, rest, value};
use nom::multi::separated_list0;
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

/// The commands of VICE's monitor that name no label, with their short forms.
const OTHER_VICE_COMMANDS: &str = "a attach autostart autoload bank bload bl block_read br break bk bsave bs backtrace bt \
    block_write bw bverify bv cartfreeze cd clear_labels cl command compare c condition cond cpu cpuhistory chis dir ls \
    disass d delete del delete_label dl device dev detach disable dis dump dummy enable en exit x export exp fill f goto g \
    help hunt h i ii ignore io jpdb keybuf list load l loadbasic ldb load_labels ll load_resources resload log logname \
    maincpu_trace mem m memchar mc memmapsave mmsave memmapshow mmsh memmapzap mmzap memsprite ms mkdir move t next n \
    playback pb print p profile prof pwd quit q radix rad record rec registers r reset resourceget resget resourceset \
    resset return ret rmdir save s save_labels sl save_resources ressave screen sc screenshot scrsh show_labels shl \
    sidefx sfx step z stop stopwatch sw tapectrl tapeoffs trace tr until un undump updb verify v watch w warp";

pub(super) type Parsed<'a, T> = IResult<&'a str, T, ()>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    Symbol {
        name: &'a str,
        value: i64,
    },
    /// KickAssembler's `.label name=$1000 {` is both a symbol and a scope.
    OpenScope {
        name: &'a str,
        value: Option<i64>,
    },
    CloseScope,
    /// Well formed, but it names no integer: a string, a breakpoint, a heading.
    Other,
}

/// Hexadecimal digits. Tools print a negative number as its 32 or 64 bits.
pub(super) fn signed_hex(input: &str) -> Parsed<'_, i64> {
    map_opt(hex_digit1, |digits: &str| {
        let bits = u64::from_str_radix(digits, 16).ok()?;
        Some(u32::try_from(bits).map_or(bits.cast_signed(), |narrow| narrow.cast_signed().into()))
    })
    .parse(input)
}

fn unsigned(radix: u32) -> impl Fn(&str) -> Parsed<'_, i64> {
    move |input| {
        let digits = take_while1(|digit: char| digit.is_digit(radix));
        map_opt(digits, |digits: &str| i64::from_str_radix(digits, radix).ok()).parse(input)
    }
}

/// A number in the usual 6502 notation, with `hex` reading what follows `$`.
fn integer<'a>(hex: impl Parser<&'a str, Output = i64, Error = ()>) -> impl Parser<&'a str, Output = i64, Error = ()> {
    let magnitude = alt((
        preceded(alt((tag("$"), tag("0x"), tag("&"))), hex),
        preceded(char('%'), unsigned(2)),
        unsigned(10),
        value(1, tag("true")),
        value(0, tag("false")),
    ));
    (opt(one_of("-~")), magnitude).map(|(sign, magnitude)| match sign {
        Some('-') => magnitude.wrapping_neg(),
        Some(_) => !magnitude,
        None => magnitude,
    })
}

fn name(input: &str) -> Parsed<'_, &str> {
    take_while1(|letter: char| letter.is_ascii_alphanumeric() || !letter.is_ascii() || "_.@?".contains(letter))
        .parse(input)
}

fn word(input: &str) -> Parsed<'_, &str> {
    is_not(" \t").parse(input)
}

fn line_end(input: &str) -> Parsed<'_, ()> {
    value((), (space0, alt((eof, preceded(alt((tag(";"), tag("//"))), rest))))).parse(input)
}

/// `al C:0810 .start`, among other commands for VICE's monitor.
pub(super) fn vice(input: &str) -> Parsed<'_, Line<'_>> {
    let command = alt((tag_no_case("add_label"), tag_no_case("al")));
    let memory_space = opt(terminated(alt((tag_no_case("c"), digit1)), char(':')));
    let address = preceded(opt(char('$')), signed_hex);
    let label = (command, space1, memory_space, address, space1, opt(char('.')), word, line_end).map(
        |(_, _, space, value, _, _, name, ())| match space {
            // A numbered space is a disk drive's.
            Some(space) if !space.eq_ignore_ascii_case("c") => Line::Other,
            _ => Line::Symbol { name, value },
        },
    );
    let is_known = |command: &str| {
        command.starts_with(['>', '@', '~', '?'])
            || OTHER_VICE_COMMANDS.split(' ').any(|known| known.eq_ignore_ascii_case(command))
    };
    let other = map_opt(is_not(" \t\";"), |command: &str| is_known(command).then_some(Line::Other));
    alt((label, assignment(name, signed_hex), other)).parse(input)
}

/// `target = value`, where `hex` reads what follows a `$`.
fn assignment<'a>(
    target: impl Parser<&'a str, Output = &'a str, Error = ()>,
    hex: impl Parser<&'a str, Output = i64, Error = ()>,
) -> impl Parser<&'a str, Output = Line<'a>, Error = ()> {
    let real = (opt(char('-')), digit1, one_of(".e"));
    // 64tass has integers of any size, and addressing modes as values: `$10,x`.
    let digits = (opt(one_of("-~")), alt((preceded(char('$'), hex_digit1), preceded(opt(char('%')), digit1))));
    let other_number = (digits, alt((value((), (char(','), alpha1)), line_end)));
    let other_type = alt((
        value((), real),
        value((), other_number),
        value((), one_of("\"'([{?#")),
        value((), (opt(char('~')), name, one_of("('\""))),
    ));
    let operator = (space0, alt((tag("="), tag(":="), tag(".var"))), space0);
    separated_pair(target, operator, alt((terminated(integer(hex), line_end).map(Some), value(None, other_type))))
        .map(|(name, value)| value.map_or(Line::Other, |value| Line::Symbol { name, value }))
}

/// `start = $810 ; unused`, perhaps after `!addr`. A name may have its width in bytes: `pointer+2 = $fb`.
pub(super) fn acme(input: &str) -> Parsed<'_, Line<'_>> {
    let target = terminated(name, opt((char('+'), one_of("123"))));
    preceded(opt((tag("!addr"), space1)), assignment(target, signed_hex)).parse(input)
}

/// `start = $0810`; `--dump-labels` puts `file:line:column: ` in front.
pub(super) fn tass(input: &str) -> Parsed<'_, Line<'_>> {
    let after_place = |input| {
        let position = |input| -> Parsed<'_, _> { (char(':'), digit1, char(':'), digit1, tag(": ")).parse(input) };
        let mut colons = str::match_indices(input, ':');
        colons.find_map(|(index, _)| position(&input[index..]).ok()).ok_or(nom::Err::Error(()))
    };
    alt((assignment(name, unsigned(16)), preceded(after_place, assignment(name, unsigned(16))))).parse(input)
}

/// `start 0810 (R )`, between two headings.
pub(super) fn dasm(input: &str) -> Parsed<'_, Line<'_>> {
    let symbol = (word, space1, signed_hex, alt((eof, peek(space1))), rest).map(|(name, _, value, _, flags)| {
        let is_integer: bool = !flags.split_whitespace().any(|flag: &str| flag == "str" || flag == "????");
        if is_integer { Line::Symbol { name, value } } else { Line::Other }
    });
    alt((value(Line::Other, tag("---")), symbol)).parse(input)
}

/// `.label start=$810`, `.namespace name {` and `}`.
pub(super) fn kick_assembler(input: &str) -> Parsed<'_, Line<'_>> {
    let brace = || (space0, char('{'));
    let keyword = alt((tag(".label"), tag(".const"), tag(".var")));
    let label = (keyword, space1, name, (space0, char('='), space0), integer(signed_hex), opt(brace())).map(
        |(_, _, name, _, value, brace)| match brace {
            Some(_) => Line::OpenScope { name, value: Some(value) },
            None => Line::Symbol { name, value },
        },
    );
    let namespace =
        delimited((tag(".namespace"), space1), name, brace()).map(|name| Line::OpenScope { name, value: None });
    terminated(alt((label, namespace, value(Line::CloseScope, char('}')))), line_end).parse(input)
}

/// `[{'start':6400L,'.main.loop':6402L}]`, all on one line.
pub(super) fn beebasm(input: &str) -> Parsed<'_, Vec<(&str, i64)>> {
    let quoted = delimited(char('\''), is_not("'"), char('\''));
    let entry = separated_pair(quoted, (char(':'), space0), terminated(integer(unsigned(16)), opt(char('L'))));
    all_consuming(delimited(tag("[{"), separated_list0((char(','), multispace0), entry), tag("}]"))).parse(input)
}
