//! Reading files by their content's name, from the league's folder or from afar.

use crate::{Error, League, Result};
use sha2::{Digest, Sha256};

/// Where files come from, by their SHA-256.
pub trait Shelf: Sync {
    /// Unchecked.
    fn fetch(&self, hash: &str) -> Result<Vec<u8>>;

    fn get(&self, hash: &str) -> Result<Vec<u8>> {
        let bytes = self.fetch(hash)?;
        if hex::encode(Sha256::digest(&bytes)) != hash {
            return Err(Error::host(format_args!(
                "the file {hash} is damaged; copy it from a backup"
            )));
        }
        Ok(bytes)
    }

    /// By its [id](agon_games::Rules::id).
    fn game(&self, id: &str) -> Result<&'static dyn agon_games::Game> {
        agon_runtime::games::by_id(id, || self.get(id))
    }

    fn text(&self, hash: &str) -> Result<String> {
        String::from_utf8(self.get(hash)?).map_err(Error::host)
    }
}

impl Shelf for League {
    fn fetch(&self, hash: &str) -> Result<Vec<u8>> {
        self.files.fetch(hash)
    }
}
