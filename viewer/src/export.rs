//! The viewer as one file that needs no server. It holds only what the replay makes public.

use crate::assets::{DENIALS, VIEWER, document, media_type};
use crate::{Film, Reels, Wanted, pack};
use agon_runtime::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rayon::prelude::*;
use serde_json::{Map, json};
use sha2::{Digest, Sha256};

pub fn export(film: &Film) -> Result<String> {
    // Base64 has no character that could end an element, whatever the names and messages say.
    let heading = BASE64_STANDARD.encode(pack(&[film.heading()?.to_string()], true)?);
    let seats = (0..film.replay.header.entrants.len()).map(Some);
    let reels = Vec::from_iter([None].into_iter().chain(seats));
    let reels: String =
        reels.into_par_iter().map(|seat| reel(film, seat)).collect::<Result<_>>()?;
    let data = format!("<script type=\"text/plain\" id=\"heading\">{heading}</script>\n{reels}");

    // No text can hold the hash of itself, so none can pass for a script of ours.
    let nonce = BASE64_STANDARD.encode(Sha256::digest(&data));
    let (mut imports, mut head) = (
        Map::new(),
        format!(
            "<meta http-equiv=\"Content-Security-Policy\" content=\"{DENIALS}; img-src data:; \
         script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'\">\n"
        ),
    );
    for (name, text) in VIEWER {
        // A module in a data URL has no folder, so it imports by the names of the map.
        let content = BASE64_STANDARD.encode(text.replace("from \"./", "from \"agon/"));
        let url = format!("data:{};base64,{content}", media_type(name).replace(' ', ""));
        match name.rsplit('.').next() {
            Some("js") => drop(imports.insert(format!("agon/{name}"), url.into())),
            Some("css") => head += &format!("<style nonce=\"{nonce}\">{text}</style>\n"),
            _ => head += &format!("<link rel=\"icon\" href=\"{url}\">\n"),
        }
    }
    head += &format!(
        "<script type=\"importmap\" nonce=\"{nonce}\">{}</script>\n\
         <script type=\"module\" nonce=\"{nonce}\">import \"agon/offline.js\";</script>",
        json!({ "imports": imports })
    );
    Ok(document(&head, &data))
}

/// Every page of the frames, or of one seat's observations.
fn reel(film: &Film, seat: Option<usize>) -> Result<String> {
    let (mut elements, mut from, mut reels) = (String::new(), 0, Reels::of(film));
    while from <= film.replay.summary.rounds {
        let lines = reels.page(Wanted { seat, from, count: None })?;
        let seat = seat.map_or(String::new(), |seat| seat.to_string());
        let page = BASE64_STANDARD.encode(pack(&lines, true)?);
        elements += &format!(
            "<script type=\"text/plain\" data-seat=\"{seat}\" data-from=\"{from}\">{page}</script>\n"
        );
        from += lines.len() as u32;
    }
    Ok(elements)
}
