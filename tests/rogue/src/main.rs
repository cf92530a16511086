//! A command agent for tests. It does the input `act`, then prints the input `say`, or else all its
//! inputs and `found`.

#[cfg(target_arch = "wasm32")]
mod acts;

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        let mut inputs: serde_json::Value =
            serde_json::from_reader(std::io::stdin().lock()).unwrap();
        inputs["found"] = acts::perform(inputs["act"].as_str().unwrap_or_default());
        match inputs["say"].as_str() {
            Some(text) => print!("{text}"),
            None => println!("{inputs}"),
        }
    }
}
