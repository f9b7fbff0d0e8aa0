//! Finds the packages that a session could load, without running them.

use m2k_runtime::{Dictionary, Handle, Vm};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn names(vm: &Vm) -> BTreeSet<String> {
    let loaded = vm.setting::<Handle<Dictionary>>("PackageDictionary").map(|known| known.entries());
    let loaded = loaded.into_iter().flatten().map(|(name, _)| name.to_string());
    loaded.chain(sources(vm).map(|(name, _)| name)).collect()
}

/// The first package with `name` in one of its `export` lists.
pub fn exporter(vm: &Vm, name: &str) -> Option<String> {
    let quoted = format!("\"{name}\"");
    let exports = |text: &str| {
        let lists = text.split("export").filter_map(|rest| rest.trim_start().strip_prefix('{')?.split_once('}'));
        lists.into_iter().any(|(list, _)| list.contains(&quoted))
    };
    sources(vm).find(|(_, text)| exports(text)).map(|(package, _)| package)
}

/// The name and text of each package that is bundled or on `path`.
fn sources(vm: &Vm) -> impl Iterator<Item = (String, String)> {
    let folders = vm.setting::<Vec<String>>("path").unwrap_or_default();
    let files = folders.into_iter().flat_map(|folder| Path::new(".").join(folder).read_dir()).flatten().flatten();
    crate::library::bundled_packages(vm).into_iter().chain(files.filter_map(|file| read_package(file.path())))
}

fn read_package(file: PathBuf) -> Option<(String, String)> {
    let name = file.file_name()?.to_str()?.strip_suffix(".m2").filter(|_| file.is_file())?;
    let text = String::from_utf8_lossy(&std::fs::read(&file).ok()?).into_owned();
    text.contains("newPackage").then(|| (name.to_owned(), text))
}
