//! Output that a program sends to the host by itself.

use base64::prelude::{BASE64_STANDARD, Engine};
use m2k_builtins::flush_console;
use m2k_runtime::{Error, Result, Rich, Text, Value, Vm};

/// Gives whether the host showed it.
pub fn rich(vm: &mut Vm, format: String, content: Text, plain: String) -> Result<bool> {
    let text = || content.as_str().into_owned();
    let content = match format.as_str() {
        "HTML" => Rich::Html(text()),
        "Markdown" => Rich::Markdown(text()),
        "LaTeX" => Rich::Latex(text()),
        "SVG" => Rich::Svg(text()),
        "PNG" if content.starts_with(b"\x89PNG\r\n\x1a\n") => Rich::Png(BASE64_STANDARD.encode(&*content)),
        "PNG" => return Err(Error::new("expected the contents of a PNG file")),
        _ => return Err(Error::new(format!("unknown format {format}"))),
    };
    flush_console(vm)?;
    Ok(vm.host.display(content, &plain))
}

pub fn progress(vm: &mut Vm, line: String) {
    vm.host.progress(Some(&line));
}

/// Calls `body`. The line goes after an interrupt too, which the language cannot catch.
pub fn then_clear_progress(vm: &mut Vm, body: Value) -> Result {
    let result = vm.call(&body, &[]);
    vm.host.progress(None);
    result
}
