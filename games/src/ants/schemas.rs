//! The JSON Schemas of an observation and of orders, which are written and read without serde.

use crate::Manual;
use serde_json::json;

pub fn manual() -> Manual {
    let number = json!({"type": "integer", "minimum": 0});
    let numbers = json!({"type": "array", "items": number});
    let tuple =
        |length| json!({"type": "array", "items": number, "minItems": length, "maxItems": length});
    let points = |length| json!({"type": "array", "items": tuple(length)});
    let runs = json!({"type": "object", "properties": {"rle": numbers}, "required": ["rle"]});
    Manual {
        text: None,
        observation_schema: json!({
            "title": "Ants observation",
            "type": "object",
            "properties": {
                "size": tuple(2), "mine": points(2), "ids": numbers, "foes": points(3),
                "food": points(2), "hills": points(3), "water": runs, "vis": runs,
            },
            "required": ["size", "mine", "ids", "foes", "food", "hills", "water", "vis"],
        }),
        orders_schema: json!({
            "title": "Ants orders, one for each entry of `mine`",
            "type": "array",
            "items": {"enum": ["N", "E", "S", "W", "-"]},
        }),
    }
}
