//! Reading a seat's orders.

use super::grid::SIDES;
use crate::Rejection;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// One ant's order, in the order of a policy head's channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    North,
    East,
    South,
    West,
    Stay,
}

impl Order {
    pub const ALL: [Order; 5] = [Order::North, Order::East, Order::South, Order::West, Order::Stay];
    const LETTERS: [u8; 5] = *b"NESW-";

    /// Either letter case. A table, since a branch on each order is mispredicted most of the time.
    pub fn from_letter(letter: u8) -> Option<Order> {
        static BY_LETTER: [Option<Order>; 256] = {
            let mut table = [None; 256];
            let mut index = 0;
            while index < Order::ALL.len() {
                let letter = Order::LETTERS[index];
                table[letter as usize] = Some(Order::ALL[index]);
                table[letter.to_ascii_lowercase() as usize] = Some(Order::ALL[index]);
                index += 1;
            }
            table
        };
        BY_LETTER[usize::from(letter)]
    }

    pub fn from_text(text: &str) -> Option<Order> {
        match text.as_bytes() {
            [letter] => Order::from_letter(*letter),
            _ => None,
        }
    }

    pub fn letter(self) -> char {
        char::from(Order::LETTERS[self as usize])
    }

    pub fn offset(self) -> (i32, i32) {
        [SIDES[0], SIDES[1], SIDES[2], SIDES[3], (0, 0)][self as usize]
    }
}

const CHOICES: &str = r#""N", "E", "S", "W" or "-""#;

/// Fills `orders` from a JSON array with one entry for each of `ants` ants.
pub fn read(json: &str, ants: usize, orders: &mut Vec<Order>) -> Result<(), Rejection> {
    orders.clear();
    if read_compact(json.as_bytes(), ants, orders) {
        return Ok(());
    }
    orders.clear();
    read_any(json, ants, orders).map_err(|fault| Rejection(vec![fault]))
}

fn read_any(json: &str, ants: usize, orders: &mut Vec<Order>) -> Result<(), String> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let entries = parser.deserialize_seq(Entries(orders));
    let given = entries.and_then(|given| parser.end().map(|()| given)).map_err(|_| {
        format!("orders are {json:.40}, but must be an array with {CHOICES} for each ant")
    })??;
    if given != ants {
        return Err(format!(
            "there are {given} orders for {ants} ants; give one for each entry of `mine`"
        ));
    }
    Ok(())
}

/// Nearly every answer is exactly `["N","E"]`, which can be read four bytes at a time.
fn read_compact(json: &[u8], ants: usize, orders: &mut Vec<Order>) -> bool {
    if json.len() != 4 * ants + 1 || json[0] != b'[' {
        return false;
    }
    let entries = json[1..].as_chunks().0.iter().enumerate();
    orders.extend(entries.map_while(|(index, &[open, letter, close, next])| {
        let end = if index + 1 == ants { b']' } else { b',' };
        Order::from_letter(letter).filter(|_| [open, close, next] == [b'"', b'"', end])
    }));
    orders.len() == ants
}

/// Yields the number of entries, or what is wrong with the first bad one.
struct Entries<'a>(&'a mut Vec<Order>);

impl<'de> Visitor<'de> for Entries<'_> {
    type Value = Result<usize, String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut fault = None;
        while let Some(entry) = entries.next_element::<&RawValue>()? {
            if fault.is_some() {
                continue;
            }
            let text = serde_json::from_str::<String>(entry.get()).ok();
            match text.as_deref().and_then(Order::from_text) {
                Some(order) => self.0.push(order),
                None => {
                    fault = Some(format!(
                        "orders[{}] is {:.40}, but must be {CHOICES}",
                        self.0.len(),
                        entry.get()
                    ))
                }
            }
        }
        Ok(fault.map_or(Ok(self.0.len()), Err))
    }
}
