//! Bundles: the input as a zip, and as the files of one.

#![no_main]

use agon_fuzz::{repack, unzip, zip};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Files are parted by a zero, and the first line of each is its name.
    let text = String::from_utf8_lossy(bytes);
    let files = text.split('\0').filter_map(|file| file.split_once('\n'));
    let zipped = zip(files.map(|(name, content)| (name, content.as_bytes())));
    [bytes, &zipped].into_iter().filter_map(unzip).for_each(|package| repack(&package));
});
