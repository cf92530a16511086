//! Element types, and which numbers fit them.

use crate::Result;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dtype {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F32,
    F64,
}

impl Dtype {
    pub const ALL: [Dtype; 10] = {
        use Dtype::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, F32, F64]
    };

    pub fn name(self) -> &'static str {
        ["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "f32", "f64"][self as usize]
    }

    /// Bytes for each element.
    pub fn size(self) -> usize {
        [1, 1, 1, 2, 2, 4, 4, 8, 4, 8][self as usize]
    }

    pub fn is_float(self) -> bool {
        self >= Dtype::F32
    }

    /// The narrowest type for the elements of both.
    pub fn join(self, other: Dtype) -> Dtype {
        use Dtype::*;
        match (self.min(other), self.max(other)) {
            (I8, U8) => I16,
            (I8 | I16, U16) => I32,
            (I8 | I16 | I32, U32) => I64,
            (_, wider) => wider,
        }
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Dtype {
    type Err = String;

    fn from_str(name: &str) -> Result<Self> {
        Dtype::ALL.into_iter().find(|dtype| dtype.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                format!(
                    "\"{name:.20}\" is no element type; use one of {}",
                    Dtype::ALL.map(Dtype::name).join(", ")
                )
            },
        )
    }
}

/// One element, or one JSON number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    pub fn as_f64(self) -> f64 {
        match self {
            Number::Int(int) => int as f64,
            Number::Float(float) => float,
        }
    }

    /// The type that a tensor made of this number gets. It loses nothing.
    pub fn dtype(self) -> Dtype {
        match self {
            Number::Int(int) if i8::try_from(int).is_ok() => Dtype::I8,
            Number::Int(int) if i32::try_from(int).is_ok() => Dtype::I32,
            Number::Int(_) => Dtype::I64,
            Number::Float(_) => Dtype::F64,
        }
    }

    /// Appends this number as one element.
    pub fn write(self, dtype: Dtype, data: &mut Vec<u8>) -> Result<()> {
        match self {
            Number::Int(int) => Wide::write(&[int], dtype, data),
            Number::Float(float) => Wide::write(&[float], dtype, data),
        }
    }
}

/// `i64` or `f64`: every element is computed as one of them, so each operation is written twice
/// and not ten times.
pub trait Wide: Copy + Default + PartialOrd + fmt::Display {
    /// Fills `values` from the start of `data`.
    fn read(dtype: Dtype, data: &[u8], values: &mut [Self]);

    /// Appends `values` to `data`, unless one does not fit.
    fn write(values: &[Self], dtype: Dtype, data: &mut Vec<u8>) -> Result<()>;
}

fn decode<const N: usize, W>(data: &[u8], values: &mut [W], widen: impl Fn([u8; N]) -> W) {
    values.iter_mut().zip(data.as_chunks().0).for_each(|(value, bytes)| *value = widen(*bytes));
}

/// Returns the first value that did not fit. The main loop has no branch, so that it vectorizes.
fn encode<const N: usize, W: Copy>(
    values: &[W],
    data: &mut Vec<u8>,
    narrow: impl Fn(W) -> ([u8; N], bool),
) -> Option<W> {
    let start = data.len();
    data.resize(start + values.len() * N, 0);
    let mut all_fit = true;
    for (bytes, &value) in data[start..].as_chunks_mut().0.iter_mut().zip(values) {
        let (narrowed, fits) = narrow(value);
        *bytes = narrowed;
        all_fit &= fits;
    }
    if all_fit { None } else { values.iter().copied().find(|&value| !narrow(value).1) }
}

macro_rules! wide {
    ($wide:ty, $($dtype:ident $int:ty),*) => {
        impl Wide for $wide {
            fn read(dtype: Dtype, data: &[u8], values: &mut [Self]) {
                match dtype {
                    Dtype::Bool => decode(data, values, |[byte]| u8::from(byte != 0) as $wide),
                    $(Dtype::$dtype => decode(data, values, |bytes| <$int>::from_le_bytes(bytes) as $wide),)*
                    Dtype::F32 => decode(data, values, |bytes| f32::from_le_bytes(bytes) as $wide),
                    Dtype::F64 => decode(data, values, |bytes| f64::from_le_bytes(bytes) as $wide),
                }
            }

            fn write(values: &[Self], dtype: Dtype, data: &mut Vec<u8>) -> Result<()> {
                let misfit = match dtype {
                    Dtype::Bool => encode(values, data, |x| ([x as u8], x == (x as u8 & 1) as $wide)),
                    // 2^63 saturates to a number that converts back to itself, hence the second test.
                    $(Dtype::$dtype => encode(values, data, |x| {
                        ((x as $int).to_le_bytes(), x as $int as $wide == x && (<$int>::BITS < 64 || x as i128 <= i64::MAX.into()))
                    }),)*
                    Dtype::F32 => encode(values, data, |x| {
                        ((x as f32).to_le_bytes(), (x as f32).is_finite() == (x as f64).is_finite())
                    }),
                    Dtype::F64 => encode(values, data, |x| ((x as f64).to_le_bytes(), true)),
                };
                misfit.map_or(Ok(()), |x| Err(format!("{:.24} does not fit {dtype}", x.to_string())))
            }
        }
    };
}

wide!(i64, I8 i8, U8 u8, I16 i16, U16 u16, I32 i32, U32 u32, I64 i64);
wide!(f64, I8 i8, U8 u8, I16 i16, U16 u16, I32 i32, U32 u32, I64 i64);
