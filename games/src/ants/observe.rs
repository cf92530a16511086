//! A seat's view through the fog, written straight to JSON. This is the hottest code in a match,
//! and several times faster than going through serde.

use super::engine::Engine;
use super::grid::{Bits, Cell};
use crate::Observation;

impl Engine {
    /// Overwrites `view` with what `seat` knows.
    pub fn observe(&mut self, seat: usize, view: &mut Observation) {
        self.look(seat);
        let colony = &mut self.colonies[seat];
        if colony.water_json.is_empty() {
            Json(&mut colony.water_json).runs(&colony.known_water);
        }
        let colony = &self.colonies[seat];
        let mut bytes = std::mem::take(&mut view.json).into_bytes();
        bytes.clear();
        let mut json = Json(&mut bytes);

        json.list(b"{\"size\":", |json| {
            json.number(self.size.rows as u32);
            json.number(self.size.cols as u32);
        });
        json.list(b",\"mine\":", |json| colony.ants.iter().for_each(|ant| json.cell(ant.at)));
        json.list(b",\"ids\":", |json| colony.ants.iter().for_each(|ant| json.number(ant.id)));
        json.list(b",\"foes\":", |json| {
            self.ants.each_within(&colony.sight, |at| {
                let owner = usize::from(self.occupant[at].owner);
                if owner != seat {
                    json.owned_cell(at, colony.labels[owner]);
                }
            });
        });
        json.list(b",\"food\":", |json| self.food.each_within(&colony.sight, |at| json.cell(at)));
        json.list(b",\"hills\":", |json| {
            let seen = self.hills.iter().filter(|hill| colony.sight.contains(hill.at));
            seen.for_each(|hill| json.owned_cell(hill.at, colony.labels[hill.owner]));
        });
        json.0.extend_from_slice(b",\"water\":");
        json.0.extend_from_slice(&colony.water_json);
        json.0.extend_from_slice(b",\"vis\":");
        json.runs(&colony.sight);
        json.0.push(b'}');

        view.json = String::from_utf8(bytes).expect("only ASCII was written");
        view.cells = self.size.area();
        view.ids.clear();
        view.ids.extend(colony.ants.iter().map(|ant| ant.id));
    }
}

/// Up to 8 bytes of text, put together in a register and stored at once.
#[derive(Clone, Copy)]
struct Text {
    bytes: u64,
    len: u32,
}

impl Text {
    const fn of(text: &[u8]) -> Text {
        let (mut bytes, mut index) = (0, text.len());
        while index > 0 {
            index -= 1;
            bytes = bytes << 8 | text[index] as u64;
        }
        Text { bytes, len: text.len() as u32 }
    }

    /// The digits of a number below 1,000.
    fn small(number: u32) -> Text {
        static PADDED: [[u8; 4]; 1000] = {
            let mut table = [[0; 4]; 1000];
            let mut n = 0;
            while n < 1000 {
                let digit = [n / 100, n / 10 % 10, n % 10];
                table[n] = [b'0' + digit[0] as u8, b'0' + digit[1] as u8, b'0' + digit[2] as u8, 0];
                n += 1;
            }
            table
        };
        let len = 1 + u32::from(number >= 10) + u32::from(number >= 100);
        let bytes = u32::from_le_bytes(PADDED[number as usize]) >> (8 * (3 - len));
        Text { bytes: bytes.into(), len }
    }

    fn then(self, next: Text) -> Text {
        Text { bytes: self.bytes | next.bytes << (8 * self.len), len: self.len + next.len }
    }
}

const COMMA: Text = Text::of(b",");

/// Every element is written with a comma after it; `list` takes the last one back.
struct Json<'a>(&'a mut Vec<u8>);

impl Json<'_> {
    fn list(&mut self, key: &[u8], elements: impl FnOnce(&mut Self)) {
        self.0.extend_from_slice(key);
        self.0.push(b'[');
        elements(self);
        self.0.pop_if(|last| *last == b',');
        self.0.push(b']');
    }

    fn runs(&mut self, cells: &Bits) {
        self.list(b"{\"rle\":", |json| {
            cells.each_run(|member, count| {
                json.number_after(Text::small(member.into()).then(COMMA), count)
            });
        });
        self.0.push(b'}');
    }

    #[inline]
    fn cell(&mut self, at: Cell) {
        self.number_after(Text::of(b"["), at.row.into());
        self.text(Text::small(at.col.into()).then(Text::of(b"],")));
    }

    fn owned_cell(&mut self, at: Cell, owner: u8) {
        self.number_after(Text::of(b"["), at.row.into());
        self.number(at.col.into());
        self.text(Text::small(owner.into()).then(Text::of(b"],")));
    }

    #[inline]
    fn number(&mut self, number: u32) {
        self.number_after(Text::of(b""), number);
    }

    #[inline]
    fn number_after(&mut self, prefix: Text, number: u32) {
        if number < 1000 {
            self.text(prefix.then(Text::small(number)).then(COMMA));
        } else {
            self.text(prefix);
            self.0.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            self.text(COMMA);
        }
    }

    /// Storing all eight bytes and cutting back beats a copy of variable length.
    #[inline]
    fn text(&mut self, text: Text) {
        let end = self.0.len() + text.len as usize;
        self.0.extend_from_slice(&text.bytes.to_le_bytes());
        self.0.truncate(end);
    }
}
