//! Tables for a spreadsheet.

use serde_json::Value;
use std::io;

/// Writes CSV. Null is an empty cell.
pub struct Sheet<W: io::Write>(csv::Writer<W>);

impl<W: io::Write> Sheet<W> {
    pub fn new(
        out: W,
        columns: impl IntoIterator<Item = impl Into<Value>>,
    ) -> io::Result<Sheet<W>> {
        let mut sheet = Sheet(csv::Writer::from_writer(out));
        sheet.add(&Vec::from_iter(columns.into_iter().map(Into::into))).map(|()| sheet)
    }

    pub fn add<'a>(&mut self, row: impl IntoIterator<Item = &'a Value>) -> io::Result<()> {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            // A spreadsheet would run it as a formula.
            Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{text}")
            }
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        self.0.write_record(row.into_iter().map(cell)).map_err(|error| match error.into_kind() {
            // It keeps its kind, since a closed pipe is no failure.
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
