//! Replays, and all that reads them. The input is a file, and also the body of a sound one.

#![no_main]

use agon_games::Observation;
use agon_runtime::replay::Playback;
use agon_runtime::{Replay, Result};
use agon_viewer::{Film, Wanted};
use flate2::{Compression, read::DeflateEncoder};
use sha2::{Digest, Sha256};
use std::io::Read;
use std::time::Duration;

fn seal(body: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::new();
    DeflateEncoder::new(body, Compression::none()).read_to_end(&mut deflated).unwrap();
    let file =
        [&b"agon-replay 1\n"[..], &(deflated.len() as u64).to_le_bytes(), &deflated].concat();
    [&file[..], &Sha256::digest(&file)].concat()
}

fn verify(replay: &Replay) -> Result<()> {
    let game = agon_games::find(&replay.header.game)?;
    let mut playback = Playback::new(replay, game)?;
    while let Some(slots) = playback.step()? {
        playback.referee.state(&slots).unwrap();
        playback.referee.glance(0, &mut Observation::default()).unwrap();
    }
    playback.finish()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |bytes: &[u8]| Replay::from_bytes(bytes, "fuzz.replay".as_ref());
    let Ok(mut replay) = read(bytes).or_else(|_| read(&seal(bytes))) else { return };
    assert_eq!(read(&replay.to_bytes()).unwrap(), replay);
    let Ok(game) = agon_games::find(&replay.header.game) else { return };
    let (is_sound, film) = (verify(&replay).is_ok(), Film { replay: &replay, game });
    let page = film.heading().and_then(|_| film.page(Wanted::default(), Duration::MAX));
    assert!(page.is_ok() || !is_sound);
    if is_sound {
        assert_eq!(agon_research::Game::read(&replay).is_ok(), replay.header.game == "land-wars");
        replay.hide_where(|_, _| true);
        verify(&replay).unwrap();
    }
});
