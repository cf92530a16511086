//! Finding a command's answer at the end of its stdout.

use bytesize::ByteSize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

const WANTED: &str =
    r#"one JSON object of outputs, such as {"orders": [...]}, starting on a line of its own"#;

/// Where the last JSON object starts. Matching brackets backwards takes one pass, whatever the log
/// before it holds, and finds an object that is printed over many lines too.
pub fn answer_start(stdout: &[u8], limit: usize) -> Result<usize, String> {
    let printed = stdout.trim_ascii_end();
    let unfound = || {
        let last_line = printed.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        match String::from_utf8_lossy(&last_line[..last_line.len().min(60)]) {
            line if line.is_empty() => format!("it printed nothing; stdout must end with {WANTED}"),
            line => format!("stdout must end with {WANTED}, but its last line starts `{line}`"),
        }
    };
    if printed.last() != Some(&b'}') {
        return Err(unfound());
    }
    let earliest = stdout.len().saturating_sub(limit);
    let (mut depth, mut in_string) = (0, false);
    for at in (earliest..printed.len()).rev() {
        match printed[at] {
            b'"' => {
                in_string ^=
                    printed[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
            }
            b'}' if !in_string => depth += 1,
            b'{' if !in_string && depth > 1 => depth -= 1,
            b'{' if !in_string => {
                let before = printed[..at].iter().rfind(|byte| !b" \t\r".contains(byte));
                return if matches!(before, None | Some(b'\n')) { Ok(at) } else { Err(unfound()) };
            }
            _ => {}
        }
    }
    Err(if earliest > 0 {
        format!("its answer is larger than {}", ByteSize(limit as u64))
    } else {
        unfound()
    })
}

/// Gives `each` an object's fields in order, repeated names too.
pub fn each_field<'a>(object: &'a [u8], each: impl FnMut(String, &'a str)) -> Result<(), String> {
    struct Fields<F>(F);
    impl<'de, F: FnMut(String, &'de str)> Visitor<'de> for Fields<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
            while let Some((name, value)) = fields.next_entry::<String, &RawValue>()? {
                self.0(name, value.get());
            }
            Ok(())
        }
    }
    let mut parser = serde_json::Deserializer::from_slice(object);
    parser
        .deserialize_map(Fields(each))
        .and_then(|()| parser.end())
        .map_err(|error| format!("it is not JSON: {error}"))
}
