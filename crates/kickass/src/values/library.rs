//! The names that are built in: constants, functions and methods.

use std::f64::consts::{E, PI};

use super::{Value, java};
use crate::opcodes::{SHAPES, opcode_constant};

const COLOURS: [&str; 16] = [
    "BLACK", "WHITE", "RED", "CYAN", "PURPLE", "GREEN", "BLUE", "YELLOW", "ORANGE", "BROWN", "LIGHT_RED", "DARK_GRAY",
    "GRAY", "LIGHT_GREEN", "LIGHT_BLUE", "LIGHT_GRAY",
];

pub(crate) fn constant(name: &str) -> Option<Value> {
    Some(match name {
        "true" | "false" => Value::Truth(name == "true"),
        "null" => Value::Null,
        "PI" => Value::Number(PI),
        "E" => Value::Number(E),
        "BF_C64FILE" => Value::text("C64FILE"),
        "BF_BITMAP_SINGLECOLOR" => Value::text("C64FILE, Bitmap=$0000, ScreenRam=$2000"),
        "BF_KOALA" => Value::text("C64FILE, Bitmap=$0000, ScreenRam=$1f40, ColorRam=$2328, BackgroundColor = $2710"),
        "BF_FLI" => Value::text("C64FILE, ColorRam=$0000, ScreenRam=$0400, Bitmap=$2400"),
        "BF_DOODLE" => Value::text("C64FILE, ColorRam=$0000,Bitmap=$0400"),
        _ => {
            let american: String = name.replace("GREY", "GRAY");
            let colour = COLOURS.iter().position(|&colour| colour == american).map(|code| code as f64);
            let shape = || SHAPES.iter().find(|shape| shape.2 == name).map(|shape| shape.1.into());
            Value::Number(colour.or_else(shape).or_else(|| opcode_constant(name).map(f64::from))?)
        }
    })
}

type OfOne = fn(f64) -> f64;
type OfTwo = fn(f64, f64) -> f64;

/// Java takes most of these from fdlibm, as `libm` does. For the others it has more exact code, as the system has.
const OF_ONE: [(&str, OfOne); 23] = [
    ("abs", f64::abs),
    ("acos", libm::acos),
    ("asin", libm::asin),
    ("atan", libm::atan),
    ("cbrt", libm::cbrt),
    ("ceil", f64::ceil),
    ("cos", f64::cos),
    ("cosh", libm::cosh),
    ("exp", f64::exp),
    ("expm1", libm::expm1),
    ("floor", f64::floor),
    ("log", f64::ln),
    ("log10", f64::log10),
    ("log1p", libm::log1p),
    ("round", java::round),
    ("signum", |number| if number == 0.0 { number } else { number.signum() }),
    ("sin", f64::sin),
    ("sinh", libm::sinh),
    ("sqrt", f64::sqrt),
    ("tan", f64::tan),
    ("tanh", libm::tanh),
    ("toDegrees", |radians| radians * (180.0 / PI)),
    ("toRadians", |degrees| degrees * (PI / 180.0)),
];

const OF_TWO: [(&str, OfTwo); 6] = [
    ("atan2", libm::atan2),
    ("hypot", libm::hypot),
    ("IEEEremainder", libm::remainder),
    ("max", |one, other| if one.is_nan() || one > other { one } else { other }),
    ("min", |one, other| if one.is_nan() || one < other { one } else { other }),
    ("pow", |base, exponent| if exponent == 2.0 { base * base } else { base.powf(exponent) }),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltIn {
    /// A place in the table of the functions of one number, or of two.
    OfOne(u8),
    OfTwo(u8),
    Mod,
    Random,
    SetSeed,
    /// In this radix.
    Digits(u8),
    List,
    Hashtable,
    Vector,
    Matrix,
    RotationMatrix,
    ScaleMatrix,
    MoveMatrix,
    PerspectiveMatrix,
    CmdArgument,
    CommandSize,
    CreateFile,
    FileName,
    Path,
    LoadBinary,
    LoadPicture,
    LoadSid,
}

impl BuiltIn {
    /// With the numbers of arguments that it takes.
    pub(crate) fn named(name: &str) -> Option<(BuiltIn, &'static [u32])> {
        Some(match name {
            "mod" => (BuiltIn::Mod, &[2]),
            "random" => (BuiltIn::Random, &[0]),
            "setSeed" => (BuiltIn::SetSeed, &[1]),
            "toIntString" => (BuiltIn::Digits(10), &[1, 2]),
            "toHexString" => (BuiltIn::Digits(16), &[1, 2]),
            "toOctalString" => (BuiltIn::Digits(8), &[1, 2]),
            "toBinaryString" => (BuiltIn::Digits(2), &[1, 2]),
            "List" => (BuiltIn::List, &[0, 1]),
            "Hashtable" => (BuiltIn::Hashtable, &[0]),
            "Vector" => (BuiltIn::Vector, &[0, 3]),
            "Matrix" => (BuiltIn::Matrix, &[0]),
            "RotationMatrix" => (BuiltIn::RotationMatrix, &[3]),
            "ScaleMatrix" => (BuiltIn::ScaleMatrix, &[3]),
            "MoveMatrix" => (BuiltIn::MoveMatrix, &[3]),
            "PerspectiveMatrix" => (BuiltIn::PerspectiveMatrix, &[1]),
            "CmdArgument" => (BuiltIn::CmdArgument, &[2]),
            "asmCommandSize" => (BuiltIn::CommandSize, &[1]),
            "createFile" => (BuiltIn::CreateFile, &[1]),
            "getFilename" => (BuiltIn::FileName, &[0]),
            "getPath" => (BuiltIn::Path, &[0]),
            "LoadBinary" => (BuiltIn::LoadBinary, &[1, 2]),
            "LoadPicture" => (BuiltIn::LoadPicture, &[1, 2]),
            "LoadSid" => (BuiltIn::LoadSid, &[1]),
            _ => match OF_ONE.iter().position(|entry| entry.0 == name) {
                Some(place) => (BuiltIn::OfOne(place as u8), &[1]),
                None => (BuiltIn::OfTwo(OF_TWO.iter().position(|entry| entry.0 == name)? as u8), &[2]),
            },
        })
    }

    /// The result, if this is a function of these numbers and of nothing else.
    #[inline]
    pub(crate) fn of_numbers(self, first: f64, last: f64) -> Option<f64> {
        match self {
            BuiltIn::OfOne(place) => Some(OF_ONE[usize::from(place)].1(last)),
            BuiltIn::OfTwo(place) => Some(OF_TWO[usize::from(place)].1(first, last)),
            _ => None,
        }
    }
}

/// The methods that loops spend their time in are known by number, and the others by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Get,
    Set,
    Add,
    Other,
}

impl Method {
    pub(crate) fn named(name: &str) -> Method {
        match name {
            "get" => Method::Get,
            "set" => Method::Set,
            "add" => Method::Add,
            _ => Method::Other,
        }
    }
}
