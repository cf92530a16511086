//! Orders that a broken or hostile agent might give.

use agon_games::Dice;
use serde_json::{Value, json};

/// No game should take these, unless its schema says so.
pub fn blatant() -> Vec<Value> {
    let nested = (0..90).fold(json!(0), |inner, _| json!([inner]));
    vec![
        json!(null),
        json!("nonsense ☃\u{0}"),
        json!(-1e300),
        json!(u64::MAX),
        json!({"nonsense": [true]}),
        json!([null, {"": -1}, "nonsense"]),
        json!("é".repeat(50_000)),
        nested,
    ]
}

/// Legal orders with one part changed. They may still be legal.
pub fn twisted(orders: &str, dice: &mut Dice) -> String {
    let mut orders: Value = serde_json::from_str(orders).unwrap_or_default();
    twist(&mut orders, dice);
    orders.to_string()
}

fn twist(value: &mut Value, dice: &mut Dice) {
    match (value, dice.below(8)) {
        (Value::Array(items), 0) => items.extend(items.last().cloned()),
        (Value::Array(items), 1) => _ = items.pop(),
        (Value::Array(items), 3..) if !items.is_empty() => {
            let index = dice.below(items.len());
            twist(&mut items[index], dice)
        }
        (Value::Object(fields), 1..) if !fields.is_empty() => {
            let index = dice.below(fields.len());
            fields.values_mut().skip(index).take(1).for_each(|field| twist(field, dice))
        }
        (value, _) => {
            let extremes = json!([
                0,
                -1,
                255,
                65_536,
                i32::MAX,
                i32::MIN,
                u32::MAX,
                i64::MAX,
                0.5,
                "",
                "é",
                true,
                null,
                [],
                {}
            ]);
            *value = extremes[dice.below(extremes.as_array().map_or(1, Vec::len))].clone()
        }
    }
}
