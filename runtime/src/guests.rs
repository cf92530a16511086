//! Our own pinned guests, embedded so that every install meters alike.

use hex::FromHex;

const CHECKSUMS: &str = include_str!("../../guests/SHA256SUMS");

#[derive(Clone, Copy)]
pub struct Guest {
    file: &'static str,
    pub wasm: &'static [u8],
}

impl Guest {
    /// Looked up, since hashing megabytes would be much of a short match's time.
    pub fn hash(&self) -> [u8; 32] {
        let mut lines = CHECKSUMS.lines().filter_map(|line| line.split_once("  "));
        let hash = lines
            .find(|&(_, file)| file == self.file)
            .and_then(|(hash, _)| FromHex::from_hex(hash).ok());
        hash.expect("`make guests` lists every guest")
    }
}

macro_rules! guest {
    ($name:literal) => {
        Guest {
            file: concat!($name, ".wasm"),
            wasm: include_bytes!(concat!("../../guests/", $name, ".wasm")),
        }
    };
}

pub static JQ: Guest = guest!("jq");

/// An opponent that ships with Agon.
pub struct Builtin {
    pub name: &'static str,
    pub game: &'static str,
    pub(crate) manifest: &'static str,
    pub(crate) guest: Guest,
}

macro_rules! builtin {
    ($game:literal, $name:literal) => {
        Builtin {
            name: $name,
            game: $game,
            manifest: include_str!(concat!("../../manifests/", $game, "/", $name, ".yaml")),
            guest: guest!($name),
        }
    };
}

static BUILTINS: [Builtin; 8] = [
    builtin!("ants", "random"),
    builtin!("ants", "forager"),
    builtin!("ants", "raider"),
    builtin!("ants", "scent"),
    builtin!("land-wars", "turtle"),
    builtin!("land-wars", "expander"),
    builtin!("land-wars", "diplomat"),
    builtin!("land-wars", "llm"),
];

pub fn builtins() -> &'static [Builtin] {
    &BUILTINS
}

#[test]
fn the_listed_hashes_are_those_of_the_embedded_bytes() {
    use sha2::{Digest, Sha256};
    for guest in builtins().iter().map(|builtin| builtin.guest).chain([JQ]) {
        assert_eq!(guest.hash()[..], Sha256::digest(guest.wasm)[..], "{}", guest.file);
    }
}
