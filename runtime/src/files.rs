//! Reading with a limit, and writing whole or not at all.

use crate::{Problem, Result};
use bytesize::ByteSize;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// Reads a file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    read_from(path, File::open(path), limit)
}

/// Reads at most `limit` bytes from a source that messages call `path`.
pub fn read_from(
    path: &Path,
    source: io::Result<impl Read>,
    limit: u64,
) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(limit.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                Problem::new(path.display(), "there is no such file", "check the path")
            }
            _ => Problem::new(
                path.display(),
                format!("it cannot be read: {error}"),
                "name a whole file that you may read",
            ),
        })?;
    if bytes.len() as u64 > limit {
        let cause = format!("it is larger than the limit of {}", ByteSize(limit));
        return Err(Problem::new(
            path.display(),
            cause,
            "check that it is the right file, or make it smaller",
        ));
    }
    Ok(bytes)
}

pub fn read_text(path: &Path, limit: u64) -> Result<String, Problem> {
    decode(path, &read(path, limit)?)
}

/// UTF-8, or what a byte order mark says.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    if damaged {
        let line =
            text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Problem::new(
            path.display(),
            format!("line {line} is not UTF-8 text"),
            "check that it is the right file, and save it as UTF-8",
        ));
    }
    Ok(text.into_owned())
}

/// Writes a file that appears under its name only once it is whole.
pub fn write(path: &Path, mut content: impl Read) -> Result<(), Problem> {
    let mut publish = || {
        let (target, Some(folder)) = prepare(path)? else {
            return io::copy(&mut content, &mut File::create(path)?).map(drop);
        };
        // `make_in` gives the file the usual permissions, where a temporary one is private.
        let mut draft = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(folder, |path| File::create_new(path))?;
        io::copy(&mut content, draft.as_file_mut())?;
        draft.as_file().sync_data()?;
        draft.persist(target)?;
        Ok(())
    };
    publish().map_err(|error| unwritable(path, &error))
}

/// The file that `path` leads to, and its folder, which is made. A device or pipe, such as
/// `/dev/stdout`, has none: it is written to, never replaced.
fn prepare(path: &Path) -> io::Result<(PathBuf, Option<PathBuf>)> {
    if path.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    } else if path.exists() && !path.is_file() {
        return Ok((path.to_owned(), None));
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.with_file_name("");
    std::fs::create_dir_all(&folder)?;
    Ok((target, Some(folder)))
}

/// A file that is written bit by bit. A bad path shows before the work starts, and until `finish`
/// the content has no name, so even a killed process leaves nothing behind.
pub struct Draft {
    path: PathBuf,
    spool: BufWriter<File>,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Draft, Problem> {
        let spool = prepare(path)
            .and_then(|(_, folder)| folder.map_or_else(tempfile::tempfile, tempfile::tempfile_in));
        Ok(Draft {
            path: path.to_owned(),
            spool: BufWriter::new(spool.map_err(|error| unwritable(path, &error))?),
        })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.spool.write_all(bytes).map_err(|error| unwritable(&self.path, &error))
    }

    pub fn finish(mut self) -> Result<(), Problem> {
        self.spool.rewind().map_err(|error| unwritable(&self.path, &error))?;
        write(&self.path, self.spool.get_ref())
    }
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(
        path.display(),
        format!("it cannot be written: {error}"),
        "name a file in a folder that you may write to and that has room",
    )
}
