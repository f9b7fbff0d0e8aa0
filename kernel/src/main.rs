//! The program `m2k`: a Jupyter kernel, its installer, and Macaulay2's command line.

mod arguments;
mod completion;
mod install;
mod interpreter_thread;
mod jupyter;
mod line_editor;
mod progress;
mod terminal;
mod tools;

use std::process::ExitCode;

use arguments::Command;

#[global_allocator]
static ALLOCATOR: m2k_resources::Allocator = m2k_resources::Allocator;

/// Rust's own start-up allocates before `main`.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = m2k_resources::memory::prepare;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The release of Macaulay2 whose language m2k speaks.
const LANGUAGE_VERSION: &str = "1.26.06";

fn banner() -> String {
    format!("m2k {VERSION}, for the language of Macaulay2 {LANGUAGE_VERSION}")
}

fn run() -> anyhow::Result<i32> {
    let bundle = m2k_distribution::bundle::unpack_own()?;
    match arguments::parse(std::env::args_os().collect(), bundle.as_ref().map(|bundle| &bundle.manifest))? {
        Command::Print(text) => println!("{text}"),
        Command::Install(request) => println!("Installed the kernel in {}", install::install(&request)?.display()),
        Command::Kernel { connection_file, options } => jupyter::serve(&connection_file, options)?,
        Command::Tool(tool) => interpreter_thread::run(|| tools::run(&tool))??,
        Command::Terminal(run) => return terminal::run(&run),
    }
    Ok(0)
}

fn main() -> ExitCode {
    m2k_resources::share_with_gmp();
    // SAFETY: no other thread exists yet.
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    unsafe {
        m2k_resources::gmp_loops::choose()
    };
    match run() {
        // Like exit(3), this keeps the status modulo 256.
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            eprintln!("m2k: error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
