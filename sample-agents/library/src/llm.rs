//! A language model's reply.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Reply {
    pub content: String,
    pub finish_reason: Option<String>,
}

impl Reply {
    pub fn was_cut_short(&self) -> bool {
        self.finish_reason.as_deref() == Some("length")
    }

    /// The last JSON object, fenced or bare. It may be malformed: an earlier draft never stands in
    /// for a final answer that is broken.
    pub fn last_object(&self) -> Option<&str> {
        let mut text = self.content.as_str();
        loop {
            text = &text[..=text.rfind('}')?];
            let (before, braced) = text.split_at(opening_brace(text.as_bytes())?);
            // Braces in prose are stepped over.
            if braced[1..].trim_start().starts_with(['"', '\'']) {
                return Some(braced);
            }
            text = before;
        }
    }
}

/// The brace that the last byte closes.
fn opening_brace(text: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string) = (0, false);
    (0..text.len()).rfind(|&at| {
        match text[at] {
            b'"' => {
                in_string ^=
                    text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
            }
            b'}' if !in_string => depth += 1,
            b'{' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

#[test]
fn the_last_object_wins() {
    for (content, object) in [
        (r#"{"a": 1}"#, Some(r#"{"a": 1}"#)),
        (
            "Draft: {\"a\": 1\n```json\n{\"a\": {\"b\": \"}\\\"\"}}\n```\nThat's {my} \"plan",
            Some(r#"{"a": {"b": "}\""}}"#),
        ),
        (r#"{"a": 1} or rather {"a": {"b": 2},}"#, Some(r#"{"a": {"b": 2},}"#)),
        ("I attack {everyone}.", None),
        ("} é", None),
    ] {
        assert_eq!(
            Reply { content: content.to_owned(), finish_reason: None }.last_object(),
            object
        );
    }
}
