//! Any text is parsed and compiled, or refused with an error.

#![no_main]

use m2k_syntax::Parser;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = m2k_syntax::tokens(text);
    compile_all(Parser::new(text), "");
    compile_all(Parser::new(""), text);
});

/// `typed` arrives a line at a time, as at a terminal.
fn compile_all(mut parser: Parser, typed: &str) {
    let mut lines = typed.split_inclusive('\n').map(str::to_owned);
    while let Some(statement) = parser.next_statement(&mut || lines.next()).transpose() {
        if let Ok(unit) = statement.and_then(|statement| m2k_compiler::compile(&statement.expr)) {
            let bytes = postcard::to_vec(&unit).unwrap();
            let decoded: m2k_compiler::Unit = postcard::from_bytes(&bytes).unwrap();
            assert_eq!(postcard::to_vec(&decoded).unwrap(), bytes);
        }
    }
}
