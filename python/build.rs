fn main() {
    // macOS links an extension only when told that Python will supply the missing symbols.
    pyo3_build_config::add_extension_module_link_args();
}
