//! Numbers as text. Every number is a real to the source; those that are whole are kept as integers.

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::separated_list1;
use nom::{IResult, Parser as _};
use rasterline_asm::Value;

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// `real` as an integer if it is one of 32 bits.
pub(super) fn value(real: f64) -> Value {
    if real.fract() == 0.0 && real.abs() <= u32::MAX.into() { Value::integer(real as i64) } else { Value::Real(real) }
}

/// Single underscores may stand between digits.
fn digits(text: &[u8], radix: u32) -> Parsed<'_, &[u8]> {
    recognize(separated_list1(char('_'), take_while1(|byte: u8| char::from(byte).is_digit(radix)))).parse(text)
}

fn without_underscores(written: &[u8]) -> String {
    written.iter().filter(|&&byte| byte != b'_').map(|&byte| char::from(byte)).collect()
}

/// The unsigned decimal number at the start of `text`, and its length.
pub(super) fn decimal(text: &[u8]) -> Option<(f64, usize)> {
    let run = |text| digits(text, 10);
    let mantissa = alt((recognize((run, opt((char('.'), opt(run))))), recognize((char('.'), run))));
    let exponent = (one_of("eE"), opt(one_of("+-")), run);
    let (_, written): (&[u8], &[u8]) = recognize((mantissa, opt(exponent))).parse(text).ok()?;
    Some((without_underscores(written).parse().ok().filter(|real: &f64| real.is_finite())?, written.len()))
}

/// The value that `-D NAME=text` gives.
pub fn parse_definition(text: &str) -> Option<Value> {
    let (sign, magnitude): (f64, &str) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let prefix: Parsed<'_, u32> = alt((one_of("&$").map(|_| 16), tag_no_case("0x").map(|_| 16), char('%').map(|_| 2)))
        .parse(magnitude.as_bytes());
    let real: f64 = match prefix {
        Ok((rest, radix)) => {
            let (_, written): (&[u8], &[u8]) = digits(rest, radix).ok().filter(|(after, _)| after.is_empty())?;
            u32::from_str_radix(&without_underscores(written), radix).ok()?.into()
        }
        Err(_) => decimal(magnitude.as_bytes()).filter(|&(_, length)| length == magnitude.len())?.0,
    };
    Some(value(sign * real))
}

/// The number that `text` starts with, or 0.
pub(super) fn leading(text: &[u8]) -> f64 {
    let text: &[u8] = text.trim_ascii_start();
    let sign: f64 = if text.starts_with(b"-") { -1.0 } else { 1.0 };
    let text: &[u8] = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    let text: &[u8] = text.split(|&byte| byte == b'_').next().unwrap_or(text);
    sign * match text {
        [b'0', b'x' | b'X', rest @ ..] => rest
            .iter()
            .map_while(|&byte| char::from(byte).to_digit(16))
            .fold(0.0, |sum: f64, digit: u32| sum * 16.0 + f64::from(digit)),
        _ => decimal(text).map_or(0.0, |(real, _)| real),
    }
}

/// Writes a number as `PRINT` and `STR$` do: a whole one in full, and any other as C's `%g` does.
pub(super) fn shown(real: f64) -> String {
    const DIGITS: i32 = 6;
    if let Value::Integer(whole, _) = value(real) {
        return whole.to_string();
    }
    let trimmed = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text.to_owned(),
    };
    let scientific: String = format!("{real:.0$e}", DIGITS as usize - 1);
    let (mantissa, exponent): (&str, &str) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..DIGITS => trimmed(&format!("{real:.0$}", (DIGITS - 1 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_show_six_digits_unless_they_are_whole() {
        let reals = [4294967295.0, 4294967296.0, 123456.7, 999999.5, 0.0001, 0.00001234, -1.0 / 3.0, -0.0];
        let expected = ["4294967295", "4.29497e+09", "123457", "1e+06", "0.0001", "1.234e-05", "-0.333333", "0"];
        assert_eq!(reals.map(shown), expected);
    }

    #[test]
    fn definitions_take_every_notation_and_nothing_after_it() {
        for text in ["27", "&1_b", "$1B", "0X1b", "%1_1011", "2.7e1"] {
            assert_eq!(parse_definition(text), Some(Value::integer(27)), "{text}");
        }
        assert_eq!(parse_definition("-1_2.5"), Some(Value::Real(-12.5)));
        for text in ["", "1_", "1__0", "&", "&1g", "1 "] {
            assert_eq!(parse_definition(text), None, "{text}");
        }
    }
}
