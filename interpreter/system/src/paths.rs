//! File names as text.

use crate::Attempt;
use m2k_runtime::{FromValue, Result, Text, Value, Vm};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

/// A path, with a leading `~/` replaced by the home folder. It is displayed in quotes.
pub struct FileName(PathBuf);

impl FromValue for FileName {
    const EXPECTED: &'static str = "a string";

    fn from_value(value: &Value) -> Option<FileName> {
        let text = Text::from_value(value)?;
        let in_home =
            text.strip_prefix(b"~/").and_then(|rest| Some(std::env::home_dir()?.join(OsStr::from_bytes(rest))));
        Some(FileName(in_home.unwrap_or_else(|| OsStr::from_bytes(&text).into())))
    }
}

impl std::ops::Deref for FileName {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for FileName {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl std::fmt::Display for FileName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "\"{}\"", self.0.display())
    }
}

pub fn register(vm: &mut Vm) {
    vm.define("homeDirectory", std::env::home_dir().map(|home| text(&home, true)));
    let program = std::env::current_exe().unwrap_or_default();
    vm.define_private("programPrefix", text(program.ancestors().nth(2).unwrap_or(Path::new("/")), true));
    vm.function("currentDirectory", || current_directory().map(|here| text(&here, true)));
    vm.function("realpath", |name: FileName| {
        let real = Path::new(".").join(&name).canonicalize();
        real.map_or_else(|_| text(&name, false), |real| text(&real, real.is_dir()))
    });
    vm.install("toAbsolutePath", "String", |name: FileName| Ok(text(&absolute(&name)?, is_folder_name(&name))));
    vm.install("baseFilename", "String", |name: Text| {
        name.rsplit(|byte| *byte == b'/')
            .find(|part| !part.is_empty())
            .map_or(Value::string(name.get(..1).unwrap_or_default()), Value::string)
    });
    vm.compiled_methods("relativizeFilename");
    vm.install("relativizeFilename", "String String", |folder: FileName, name: FileName| {
        relative(&folder, &name).map(|path| text(&path, is_folder_name(&name) || path.ends_with("..")))
    });
    vm.install("relativizeFilename", "String", |name: FileName| {
        relative(Path::new(""), &name).map(|path| text(&path, is_folder_name(&name) || path.ends_with("..")))
    });
    vm.function("minimizeFilename", |name: FileName| {
        let (from_here, from_root) = (relative(Path::new(""), &name)?, absolute(&name)?);
        Ok(match from_here.as_os_str().len() {
            0 => Value::from("./"),
            length if length < from_root.as_os_str().len() => {
                text(&from_here, is_folder_name(&name) || from_here.ends_with(".."))
            }
            _ => text(&from_root, is_folder_name(&name)),
        })
    });
}

/// The path as a string, with a final slash if it is a `folder`'s.
pub fn text(path: &Path, folder: bool) -> Value {
    Value::string(if folder { path.join("") } else { path.into() }.as_os_str().as_bytes())
}

fn is_folder_name(name: &Path) -> bool {
    name.as_os_str().as_bytes().last().is_none_or(|last| *last == b'/')
}

pub fn current_directory() -> Result<PathBuf> {
    std::env::current_dir().attempt("finding the current directory")
}

/// Resolves `..` in the text, without regard to symbolic links.
fn absolute(name: &Path) -> Result<PathBuf> {
    let mut path = if name.is_absolute() { PathBuf::new() } else { current_directory()? };
    for component in name.components() {
        match component {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            _ => path.push(component),
        }
    }
    Ok(path)
}

fn relative(folder: &Path, name: &Path) -> Result<PathBuf> {
    let (folder, name) = (absolute(folder)?, absolute(name)?);
    let shared = folder.components().zip(name.components()).take_while(|(a, b)| a == b).count();
    Ok(folder.components().skip(shared).map(|_| Component::ParentDir).chain(name.components().skip(shared)).collect())
}
