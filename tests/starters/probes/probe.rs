use std::time::Instant;

pub fn play(_: serde_json::Value) -> u8 {
    let start = Instant::now();
    while start.elapsed().as_millis() < 20 {}
    println!("drew {} é", fastrand::f64());
    explode()
}

#[inline(never)]
fn explode() -> u8 {
    panic!("on purpose")
}
