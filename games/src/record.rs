//! One seat's orders as a replay stores them: a line of play, and then any free texts as a JSON
//! array. The digest covers only the play, so a text can be hidden, as null, in any game's replay.

pub fn join(play: &str, texts: &[Option<String>]) -> String {
    format!("{play}\n{}", serde_json::json!(texts))
}

pub fn play(record: &str) -> &str {
    record.split_once('\n').map_or(record, |(play, _)| play)
}

/// `None` for a record without texts.
pub fn texts(record: &str) -> Option<Vec<Option<String>>> {
    serde_json::from_str(record.split_once('\n')?.1).ok()
}

/// Whether `shown` is `original`, but for texts that are hidden.
pub fn agree(shown: &str, original: &str) -> bool {
    let [kept, all] = [shown, original].map(|record| texts(record).unwrap_or_default());
    play(shown) == play(original)
        && kept.len() == all.len()
        && kept.iter().zip(&all).all(|(kept, original)| kept.is_none() || kept == original)
}
