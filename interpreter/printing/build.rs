//! Embeds the pages of the manual.

use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../manual");
    let mut pages = Vec::new();
    for chapter in std::fs::read_dir("../manual")? {
        for page in std::fs::read_dir(chapter?.path()).into_iter().flatten() {
            pages.push(std::fs::read_to_string(page?.path())?);
        }
    }
    pages.sort();
    let mut source = String::new();
    write!(source, "&{pages:?}")?;
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("pages.rs"), source)?)
}
