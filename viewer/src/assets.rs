//! The scripts and styles, embedded. They share one flat folder, so an import is always `./NAME`.

/// Names and texts.
pub type Assets = &'static [(&'static str, &'static str)];

/// Embeds files from a folder beside the calling file.
#[macro_export]
macro_rules! embed {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}

pub const VIEWER: Assets = embed!("../web":
    "ants-board.js" "ants-camera.js" "ants-panels.js" "ants-policy.js" "ants.js" "base.css" "chart.js" "dom.js"
    "icon.svg" "lab.js" "land-wars-board.js" "land-wars-record.js" "land-wars-round.js" "land-wars.js"
    "local.js" "masthead.js" "offline.js" "panels.js" "player.js" "reel.js" "seats.js" "sketch.js" "tensors.js"
    "timeline.js" "transport.js" "viewer.css" "watch.js" "workbench.js"
);

/// What every page is denied. Trusted Types makes a browser refuse to parse any text as markup.
pub const DENIALS: &str = "default-src 'none'; base-uri 'none'; form-action 'none'; \
                           require-trusted-types-for 'script'; trusted-types 'none'";

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}

/// A page that is empty until its script fills it. Both parts are our own markup, never a user's text.
pub fn document(head: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{head}\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Agon</title>\n\
         <body>\n<noscript>This page needs JavaScript. Turn it on, and load the page again.</noscript>\n{body}\n"
    )
}
