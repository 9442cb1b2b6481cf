//! The `daylit` program.

fn main() -> std::process::ExitCode {
    daylit::cli::run()
}
