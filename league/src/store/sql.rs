//! Shorthand for queries.

use crate::Result;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql};
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};

/// Statements are prepared once. A row is read as a tuple, or by a type's `TryFrom`.
pub trait Sql {
    /// Returns how many rows it changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize>;

    fn row<T>(&self, sql: &str, params: impl Params) -> Result<Option<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>;

    fn rows<T>(&self, sql: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>;

    /// The first column of a row that must be there.
    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T>;
}

impl Sql for Connection {
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(params)?)
    }

    fn row<T>(&self, sql: &str, params: impl Params) -> Result<Option<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        Ok(self.prepare_cached(sql)?.query_row(params, |row| row.try_into()).optional()?)
    }

    fn rows<T>(&self, sql: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        Ok(self
            .prepare_cached(sql)?
            .query_map(params, |row| row.try_into())?
            .collect::<Result<_, _>>()?)
    }

    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        Ok(self.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
    }
}

/// A column that holds JSON.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        serde_json::to_string(&self.0).expect("it is plain data").to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

/// A column that holds what serde writes as a string, such as a state.
pub struct Word<T>(pub T);

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let read: Result<T, serde::de::value::Error> =
            T::deserialize(value.as_str()?.into_deserializer());
        read.map(Word).map_err(FromSqlError::other)
    }
}

/// Part of a list, newest first.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// What to pass as `before` for the next page. Null on the last.
    pub next: Option<i64>,
}

impl<T> Page<T> {
    /// `ids` are up to `limit + 1`, which shows whether there are more.
    pub(crate) fn of(
        ids: Vec<(i64,)>,
        limit: usize,
        read: impl Fn(i64) -> Result<T>,
    ) -> Result<Page<T>> {
        let shown = &ids[..limit.min(ids.len())];
        let next = shown.last().filter(|_| ids.len() > limit).map(|last| last.0);
        Ok(Page { items: shown.iter().map(|id| read(id.0)).collect::<Result<_>>()?, next })
    }
}
