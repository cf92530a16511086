fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("wasm32") {
        // The host leaves the stack, which lies below this, out of its snapshot.
        println!("cargo::rustc-link-arg=--export=__global_base");
    }
}
