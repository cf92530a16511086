//! Watching a match. The engine rebuilds every frame here, and the scripts in `web/` only draw them.

mod ants;
pub mod assets;
mod export;
mod film;
pub mod lab;
pub mod land_wars;
mod reel;
mod shapes;

pub use export::export;
pub use film::{Film, Wanted, pack};
pub use reel::Reels;
