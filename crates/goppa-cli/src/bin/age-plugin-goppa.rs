//! The plugin through which age encrypts and decrypts with Goppa's keys.

fn main() -> std::process::ExitCode {
    goppa_cli::plugin_main()
}
