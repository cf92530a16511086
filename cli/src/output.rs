//! Standard output, as text or JSON.

use serde::Serialize;
use std::io::{self, BufWriter, Stdout, Write};

pub struct Output {
    pub json: bool,
    stdout: BufWriter<Stdout>,
    lines: usize,
}

impl Output {
    pub fn new(json: bool) -> Output {
        Output { json, stdout: BufWriter::with_capacity(1 << 16, io::stdout()), lines: 0 }
    }

    pub fn value(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.stdout, value)?;
        writeln!(self)
    }

    /// The value with `--json`, and otherwise what `text` writes.
    pub fn either(
        &mut self,
        value: &impl Serialize,
        text: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> anyhow::Result<crate::Status> {
        if self.json { self.value(value) } else { text(self) }?;
        Ok(crate::Status::Done)
    }

    /// One of a series of JSON lines. With `--json` they make one array, which `end_lines` closes.
    pub fn line(&mut self, json: &str) -> io::Result<()> {
        self.lines += 1;
        match (self.json, self.lines) {
            (false, _) => writeln!(self, "{json}"),
            (true, 1) => write!(self, "[{json}"),
            (true, _) => write!(self, ",\n{json}"),
        }
    }

    pub fn end_lines(&mut self) -> io::Result<()> {
        match (self.json, self.lines) {
            (false, _) => Ok(()),
            (true, 0) => writeln!(self, "[]"),
            (true, _) => writeln!(self, "]"),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}
