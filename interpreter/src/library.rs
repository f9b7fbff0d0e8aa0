//! Running the files of the library image.

use crate::image::{self, File};
use m2k_builtins::BundledPackages;
use m2k_compiler::Unit;
use m2k_runtime::{Dictionary, Error, Result, Source, Vm};
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

static EMBEDDED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.image"));

struct Library(Vec<File<'static>>);

/// Loads Core's files, from `folder` if one is given, and makes the bundled packages available.
pub fn load(vm: &mut Vm, folder: Option<&Path>) -> Result<()> {
    let image = match folder {
        Some(folder) => image::build(folder).map_err(|error| Error::new(error.to_string()))?.leak(),
        None => EMBEDDED,
    };
    vm.set_state(Library(postcard::from_bytes(image)?));
    vm.set_state(BundledPackages(|vm, name| {
        let wanted = format!("packages/{name}.m2");
        vm.state::<Library>().0.iter().find(|file| file.name == wanted).map(|file| run(vm, file, false))
    }));
    vm.state::<Library>().0.iter().filter(|file| file.at_start).try_for_each(|file| run(vm, file, folder.is_some()))
}

/// The name and text of each.
pub fn bundled_packages(vm: &Vm) -> Vec<(String, String)> {
    let package =
        |file: &File| Some((file.name.strip_prefix("packages/")?.strip_suffix(".m2")?.into(), file.text.into()));
    vm.state::<Library>().0.iter().filter_map(package).collect()
}

/// With `exposed`, errors point into the file, as someone who works on the library wants.
fn run(vm: &mut Vm, file: &File<'static>, exposed: bool) -> Result<()> {
    let source = Rc::new(Source { name: file.name.into(), text: RefCell::new(file.text.into()), library: !exposed });
    let loaded_files = vm.type_named("loadedFiles");
    loaded_files.insert(loaded_files.len().into(), file.name.into());
    let locals = Dictionary::local();
    for unit in postcard::from_bytes::<Vec<Unit>>(file.statements)? {
        let line = unit.main.span.start.line;
        vm.run(unit, &locals, &source).map_err(|error| match *error.0 {
            m2k_runtime::Unwind::Failure(failure) => {
                Error::new(format!("{}:{line}: {}", file.name, vm.message(&failure.reason)))
            }
            _ => error,
        })?;
    }
    Ok(())
}
