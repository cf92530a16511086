//! A copy of a league that is made while it plays, and the way back.

use crate::store::{DATABASE, Database, Files, Shelf, Sql};
use crate::{CONFIG_FILE, League, Refusal, Result, STORE};
use std::fs;
use std::path::Path;

/// Another name than a league's own, so that neither is taken for the other.
const SNAPSHOT: &str = "backup.db";

impl League {
    /// `to` is a new folder. Returns how many matches it holds.
    pub fn backup(&self, to: &Path) -> Result<i64> {
        let settings =
            self.venue.files.iter().map(|file| file.as_path()).chain([Path::new(CONFIG_FILE)]);
        copy(&self.folder, to, SNAPSHOT, |draft| {
            settings.into_iter().try_for_each(|file| {
                write(&draft.join(file), &fs::read(self.folder.join(file))?)
            })?;
            // Before and after, since a round may end meanwhile, or the game and with it these files.
            copy_memories(&self.folder, draft)?;
            self.db.snapshot(&draft.join(STORE).join(DATABASE))?;
            copy_memories(&self.folder, draft)
        })
    }
}

/// Makes a league in the new folder `to`. Returns how many matches it holds.
pub fn restore(backup: &Path, to: &Path) -> Result<i64> {
    let snapshot = backup.join(STORE).join(SNAPSHOT);
    if !snapshot.is_file() {
        return Err(Refusal::NotFound.of(
            backup.display(),
            "there is no backup here",
            "name a folder that `agon league backup` made",
        ));
    }
    copy(backup, to, DATABASE, |draft| {
        copy_settings(backup, draft).and_then(|()| copy_memories(backup, draft))?;
        Ok(fs::copy(snapshot, draft.join(STORE).join(DATABASE)).map(drop)?)
    })
}

/// Makes a folder that appears only once `fill` has made it whole.
pub(crate) fn new_folder<T>(to: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    if to.read_dir().map_or(to.exists(), |mut within| within.next().is_some()) {
        return Err(Refusal::Conflict.of(
            to.display(),
            "it exists, and is never written over",
            "name a new folder",
        ));
    }
    let parent = std::path::absolute(to)?.with_file_name("");
    fs::create_dir_all(&parent)?;
    let private = Database::private_folder(&parent)?;
    let draft = private.path().join("whole");
    fs::create_dir(&draft)?;
    let filled = fill(&draft)?;
    fs::rename(draft, to)?;
    Ok(filled)
}

/// `begin` puts the settings and the database in a draft. Then every file that the database names is
/// checked and copied.
fn copy(
    from: &Path,
    to: &Path,
    database: &str,
    begin: impl FnOnce(&Path) -> Result<()>,
) -> Result<i64> {
    const NAMED: &str = "SELECT DISTINCT bundle FROM versions UNION ALL SELECT DISTINCT map FROM queue WHERE map IS NOT NULL
                         UNION ALL SELECT replay FROM matches
        UNION ALL SELECT pin ->> 'component' FROM season WHERE pin ->> 'component' IS NOT NULL";
    new_folder(to, |draft| {
        let (store, theirs, ours) = (draft.join(STORE), Files::of(from), Files::of(draft));
        fs::rename(Database::private_folder(draft)?.keep(), &store)?;
        begin(draft)?;
        let matches = League::open(draft)?.db.read(|db| {
            for hash in db.prepare(NAMED)?.query_map([], |row| row.get::<_, String>(0))? {
                let hash = hash?;
                write(&ours.path(&hash), &theirs.get(&hash)?)?;
            }
            db.value("SELECT matches FROM season", [])
        })?;
        fs::rename(store.join(DATABASE), store.join(database))?;
        #[cfg(unix)]
        rustix::fs::sync();
        Ok(matches)
    })
}

/// Those of a series' game that is under way, with its models' replies.
fn copy_memories(from: &Path, to: &Path) -> Result<()> {
    let folder = Path::new(STORE).join("private/game");
    for entry in from.join(&folder).read_dir().into_iter().flatten() {
        let file = folder.join(entry?.file_name());
        match fs::read(from.join(&file)) {
            Err(gone) if gone.kind() == std::io::ErrorKind::NotFound => {}
            bytes => write(&to.join(file), &bytes?)?,
        }
    }
    Ok(())
}

fn copy_settings(from: &Path, to: &Path) -> Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if !source.is_dir() {
            write(&target, &fs::read(source)?)?;
        } else if !source.join(SNAPSHOT).exists() {
            copy_settings(&source, &target)?;
        }
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, bytes)?)
}
