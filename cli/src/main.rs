fn main() -> std::process::ExitCode {
    agon::run(std::env::args_os())
}
