//! Connections, transactions and migrations.

use crate::{Refusal, Result, STORE};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub const DATABASE: &str = "league.db";

/// A database's `user_version` is how many of these it has had. A released one never changes.
const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/001-ladder.sql"),
    include_str!("../../migrations/002-series.sql"),
    include_str!("../../migrations/003-alerts.sql"),
];
/// For another process's write to end.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Database {
    path: PathBuf,
    /// One for this process, so that its threads queue here and not in SQLite's sleeps.
    writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
}

impl Database {
    /// The store appears whole or not at all, and only its owner can read it: it holds bundles and seeds.
    pub fn create(folder: &Path, fill: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
        let draft = Database::private_folder(folder)?;
        let mut db = Connection::open(draft.path().join(DATABASE))?;
        migrate(&mut db, MIGRATIONS)?;
        fill(&db)?;
        db.close().map_err(|(_, error)| error)?;
        Ok(std::fs::rename(draft.path(), folder.join(STORE))?)
    }

    /// A temporary folder within `parent`.
    pub fn private_folder(parent: &Path) -> Result<tempfile::TempDir> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(builder.prefix(".draft-").tempdir_in(parent)?)
    }

    pub fn open(folder: &Path) -> Result<Database> {
        let path = folder.join(STORE).join(DATABASE);
        if !path.try_exists()? {
            let help = "`agon league init DIR --game GAME` makes one, and `agon league restore` brings back a backup";
            return Err(Refusal::NotFound.of(folder.display(), "there is no league here", help));
        }
        let mut writer = connect(&path)?;
        migrate(&mut writer, MIGRATIONS)?;
        // What is acknowledged must outlast a power cut too.
        writer.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608")?;
        Ok(Database { path, writer: writer.into(), readers: Mutex::default() })
    }

    /// All that `work` reads is of one moment.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let spare = lock(&self.readers).pop();
        let mut db = spare.map_or_else(|| connect(&self.path), Ok)?;
        let value = work(&*db.transaction()?);
        lock(&self.readers).push(db);
        value
    }

    /// All of it is on disk when this returns, or else none of it is.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut db = lock(&self.writer);
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let value = work(&transaction)?;
        transaction.commit()?;
        Ok(value)
    }

    /// A copy as of one moment, made while others write.
    pub fn snapshot(&self, to: &Path) -> Result<()> {
        Ok(connect(&self.path)?
            .execute("VACUUM INTO ?", [std::path::absolute(to)?.to_string_lossy()])
            .map(drop)?)
    }
}

/// A transaction that a panic left is rolled back, so the connection is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn connect(path: &Path) -> Result<Connection> {
    let db = Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    db.busy_timeout(PATIENCE)?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

fn migrate(db: &mut Connection, migrations: &[&str]) -> Result<()> {
    let version =
        |db: &Connection| db.pragma_query_value(None, "user_version", |row| row.get::<_, usize>(0));
    if version(db)? == migrations.len() {
        return Ok(());
    }
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let had = version(&transaction)?;
    let due = migrations.get(had..).ok_or_else(|| {
        let cause =
            format!("it is in format {had}, and this Agon reads up to {}", migrations.len());
        Refusal::Conflict.of(transaction.path().unwrap_or(DATABASE), cause, "upgrade Agon")
    })?;
    due.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "user_version", migrations.len())?;
    Ok(transaction.commit()?)
}

#[test]
fn migrations_run_once_and_whole_and_a_later_format_is_refused() {
    let db = &mut Connection::open_in_memory().unwrap();
    let steps =
        ["CREATE TABLE a (x); INSERT INTO a VALUES (1)", "UPDATE a SET x = x + 1", "nonsense"];
    migrate(db, &steps[..1]).unwrap();
    assert!(migrate(db, &steps).is_err());
    migrate(db, &steps[..2]).and_then(|()| migrate(db, &steps[..2])).unwrap();
    assert_eq!(db.query_one("SELECT x FROM a", [], |row| row.get::<_, i32>(0)), Ok(2));
    assert!(migrate(db, &steps[..1]).unwrap_err().to_string().contains("upgrade Agon"));
}
