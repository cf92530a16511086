use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    // That link stays good when an upgrade replaces the file under a running server.
    let own =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    agon::compile_through([own.into()]);
    Ok(agon::run(std::env::args_os()).into())
}
