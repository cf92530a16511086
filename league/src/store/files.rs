//! Bundles, replays and maps, each under its SHA-256. They never change, and none is deleted.

use super::Shelf;
use crate::{Error, Result, STORE};
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

/// A draft that is older than this was left by a process that was killed.
const STALE: std::time::Duration = std::time::Duration::from_secs(3600);

pub struct Files {
    root: PathBuf,
}

impl Files {
    pub fn of(league: &Path) -> Files {
        Files { root: league.join(STORE).join("files") }
    }

    pub fn path(&self, hash: &str) -> PathBuf {
        self.root.join(hash.get(..2).unwrap_or_default()).join(hash)
    }

    fn drafts(&self) -> io::Result<PathBuf> {
        let folder = self.root.with_file_name("drafts");
        fs::create_dir_all(&folder).map(|()| folder)
    }

    /// A file with no name, on the store's own disk.
    pub fn spool(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.drafts()?)
    }

    /// Returns the hash, once the file would outlast a power cut.
    pub fn put(&self, mut content: impl Read + Seek) -> Result<String> {
        let (mut hasher, mut draft) =
            (Sha256::new(), tempfile::NamedTempFile::new_in(self.drafts()?)?);
        content.rewind().and_then(|()| io::copy(&mut content, &mut hasher))?;
        content.rewind().and_then(|()| io::copy(&mut content, draft.as_file_mut()))?;
        draft.as_file().sync_data()?;
        let hash = hex::encode(hasher.finalize());
        let path = self.path(&hash);
        let folder = path.with_file_name("");
        if !folder.exists() {
            fs::create_dir_all(&folder)?;
            [&self.root, &self.root.with_file_name("")]
                .into_iter()
                .try_for_each(|parent| sync_folder(parent))?;
        }
        draft.persist(path).map_err(io::Error::from)?;
        sync_folder(&folder)?;
        Ok(hash)
    }

    pub fn sweep(&self) -> Result<()> {
        for draft in self.drafts()?.read_dir()?.flatten() {
            if draft
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|at| at.elapsed().is_ok_and(|age| age > STALE))
            {
                fs::remove_file(draft.path())?;
            }
        }
        Ok(())
    }
}

impl Shelf for Files {
    fn fetch(&self, hash: &str) -> Result<Vec<u8>> {
        let path = self.path(hash);
        fs::read(&path).map_err(|why| Error::host(format_args!("{}: {why}", path.display())))
    }
}

/// Windows cannot open a folder, and does not need to.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
