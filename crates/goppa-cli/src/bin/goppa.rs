//! The `goppa` command.

fn main() -> std::process::ExitCode {
    goppa_cli::goppa_main()
}
