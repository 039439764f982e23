//! Times the kernels and Lizard on x86-64, and prints the figures as one JSON object.

mod kernels;
mod peak;

use std::process::ExitCode;

use clap::Parser;
use goppa::Backend;

#[derive(Parser)]
struct Options {
    /// Measure only the shapes whose names contain this, such as N536
    #[arg(long, default_value = "")]
    only: String,
}

fn main() -> ExitCode {
    let Options { only } = Options::parse();
    if !Backend::Avx2.is_available() {
        eprintln!("error: the race needs a CPU with AVX2");
        return ExitCode::FAILURE;
    }
    let mut figures = goppa_kit::race::machine();
    for &shape in goppa_bench_lwe::SHAPES {
        if format!("N{}", shape.n).contains(&only) {
            kernels::measure(shape, &mut figures);
        }
    }
    println!("{}", serde_json::to_string_pretty(&figures).unwrap());
    ExitCode::SUCCESS
}
