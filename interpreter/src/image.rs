//! The library in compiled form. The build script makes one to embed, and `--library` makes one at start-up.

use m2k_compiler::Unit;
use m2k_syntax::{Parser, SyntaxError};
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub struct File<'a> {
    /// Its path inside the library.
    pub name: &'a str,
    pub text: &'a str,
    /// An encoded `Vec<Unit>`, decoded when the file is run.
    pub statements: &'a [u8],
    /// It is part of Core, rather than a package that is loaded on request.
    pub at_start: bool,
}

/// Encodes a `Vec<File>`: those that `load-order` lists, then those in `packages/` and in its folders.
pub fn build(folder: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).map_err(|error| format!("{name}: {error}"));
    let order = read("load-order")?;
    let mut names: Vec<String> = order.lines().filter(|line| line.ends_with(".m2")).map(String::from).collect();
    let core_count = names.len();
    list_files(folder, "packages", &mut names)?;
    names[core_count..].sort();
    let mut compiled = Vec::new();
    for name in &names {
        let text = read(name)?;
        let located =
            |error: SyntaxError| format!("{name}:{}:{}: {}", error.position.line, error.position.column, error.message);
        compiled.push((postcard::to_vec(&compile(&text).map_err(located)?).map_err(|error| error.to_string())?, text));
    }
    let files = names.iter().zip(&compiled).enumerate();
    let files =
        files.map(|(index, (name, (statements, text)))| File { name, text, statements, at_start: index < core_count });
    Ok(postcard::to_vec(&files.collect::<Vec<_>>()).map_err(|error| error.to_string())?)
}

fn list_files(root: &Path, folder: &str, names: &mut Vec<String>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(root.join(folder)).into_iter().flatten() {
        let name = format!("{folder}/{}", entry?.file_name().display());
        if name.ends_with(".m2") { names.push(name) } else { list_files(root, &name, names)? }
    }
    Ok(())
}

fn compile(text: &str) -> Result<Vec<Unit>, SyntaxError> {
    let mut parser = Parser::new(text);
    let statements = std::iter::from_fn(|| parser.next_statement(&mut || None).transpose());
    statements.map(|statement| m2k_compiler::compile_for_library(&statement?.expr)).collect()
}
