//! Lets a language model play: it asks once for each call, and hands in what comes back. It mends
//! nothing, so that a sheet is the model's own and a repair is on the record.

mod briefing;

use agon_agent::land_wars::Observation;
use agon_agent::llm::Reply;
use agon_agent::{Ports, Result, Value};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// What fits the `middle` class, whatever the characters.
const MEMORY_BYTES: usize = 4000;

fn step(inputs: Ports) -> Result<Ports> {
    let seen: Observation<serde_json::Value> = inputs.json("observation")?;
    let Some(reply) = &seen.reply else {
        return Ok(Ports::default().with("ask", Value::Json(briefing::ask(&seen))));
    };
    // With no orders the answer is unreadable, which earns the repair call.
    Ok(read(reply).unwrap_or_else(|why| {
        eprintln!("{why}");
        Ports::default()
    }))
}

/// The sheet, and apart from it the memory.
fn read(reply: &Reply) -> Result<Ports> {
    if reply.was_cut_short() {
        return Err("The reply was cut short at the token limit. Answer with the JSON object alone, and keep it brief.".to_owned());
    }
    let object = reply.last_object().ok_or("The reply held no JSON object.")?;
    let fields = serde_json::Deserializer::from_str(object).deserialize_map(Fields(Vec::new()));
    let fields =
        fields.map_err(|why| format!("The reply's last JSON object is malformed: {why}."))?;
    let (memory, sheet): (Vec<_>, Vec<_>) =
        fields.into_iter().partition(|(key, _)| key == "memory");
    let sheet = Vec::from_iter(
        sheet.iter().map(|(key, value)| format!("{}:{value}", serde_json::json!(key))),
    );
    let outputs = Ports::default().with("orders", Value::Json(format!("{{{}}}", sheet.join(","))));
    match memory.last().map(|(_, memory)| memory.get()).filter(|&memory| memory != "null") {
        Some(memory) if memory.len() <= MEMORY_BYTES => {
            Ok(outputs.with("memory", Value::Json(memory.to_owned())))
        }
        Some(memory) => {
            outputs.with_json("memory", &&memory[..memory.floor_char_boundary(MEMORY_BYTES / 2)])
        }
        None => Ok(outputs),
    }
}

/// An object's fields as written, so that a key given twice reaches the referee.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        mut self,
        mut fields: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        while let Some(field) = fields.next_entry()? {
            self.0.push(field);
        }
        Ok(self.0)
    }
}

agon_agent::agent!(step);
