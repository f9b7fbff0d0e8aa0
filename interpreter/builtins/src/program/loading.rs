//! Finding files on the `path` and running them.

use super::errors::clean_up;
use super::symbols::with_setting;
use super::top_level::transcribe;
use super::{Reader, write_error};
use m2k_runtime::{Error, List, Result, Source, Table, Value, Vm, bail};
use std::path::{Path, PathBuf};

/// Runs the file of a package that comes with the program, if there is one of that name.
pub struct BundledPackages(pub fn(&mut Vm, &str) -> Option<Result<()>>);

/// The files that `needs` need not load again.
#[derive(Default)]
struct Loaded(std::cell::RefCell<rustc_hash::FxHashSet<PathBuf>>);

pub fn register(vm: &mut Vm) {
    vm.set_state(Loaded::default());
    vm.define_variable("path", vec!["./"]);
    vm.define_variable("notify", false);
    vm.define_variable("fileExitHooks", Value::list([]));
    vm.define("currentFileName", "stdio");
    vm.define("currentFileDirectory", "./");
    vm.define("loadedFiles", vm.new_table(&vm.classes.mutable_hash_table));
    vm.closure_function("load", |vm: &mut Vm, name: String| load_file(vm, Path::new(&name)));
    vm.closure_function("needs", |vm: &mut Vm, name: String| {
        let file = find(vm, Path::new(&name))?;
        let loaded = vm.state::<Loaded>().0.borrow().contains(&file.canonicalize()?);
        if loaded { Ok(()) } else { run_file(vm, &file, |vm, mut reader| reader.run_all(vm).map(drop)) }
    });
    vm.closure_function("input", |vm: &mut Vm, name: String| {
        let file = find(vm, Path::new(&name))?;
        run_file(vm, &file, |vm, reader| transcribe(vm, &reader.source, true))
    });
    vm.private_function("loadLines", |vm: &mut Vm, file: String, start: usize, end: usize| {
        run_file(vm, Path::new(&file), |vm, whole| {
            // Blank lines stand for the others, so that positions stay right.
            let rest: String = whole.source.text.borrow().split_inclusive('\n').take(end).skip(start).collect();
            Reader::new(vm, Source::new(&file, "\n".repeat(start) + &rest)).run_all(vm).map(drop)
        })
    });
    vm.private_function("findOnPath", |vm: &mut Vm, name: String| {
        find(vm, Path::new(&name)).ok().map(|file| file.display().to_string())
    });
    vm.private_function("loadBundledPackage", |vm: &mut Vm, name: String| {
        with_exit_hooks(vm, |vm| vm.state::<BundledPackages>().0(vm, &name).transpose().map(|found| found.is_some()))
    });
}

pub fn load_file(vm: &mut Vm, name: &Path) -> Result<()> {
    let file = find(vm, name)?;
    run_file(vm, &file, |vm, mut reader| reader.run_all(vm).map(drop))
}

/// Looks beside the file that is being loaded, then along the `path`.
fn find(vm: &Vm, name: &Path) -> Result<PathBuf> {
    let expand = |path: &Path| match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.strip_prefix(".").unwrap_or(path).to_owned(),
    };
    let folders = std::iter::once(vm.setting("currentFileDirectory")?).chain(vm.setting::<Vec<String>>("path")?);
    let mut candidates = folders.map(|folder| expand(Path::new(&folder)).join(expand(name)));
    match candidates.find(|file| file.exists() && !file.is_dir()) {
        Some(file) => Ok(file),
        None if name.is_absolute() => bail!("file doesn't exist: \"{}\"", name.display()),
        None => bail!("file not found on path: \"{}\"", name.display()),
    }
}

fn run_file(vm: &mut Vm, file: &Path, run: impl FnOnce(&mut Vm, Reader) -> Result<()>) -> Result<()> {
    let name = file.display().to_string();
    let text = std::fs::read_to_string(file).map_err(|error| Error::new(format!("cannot read \"{name}\": {error}")))?;
    let whole_path = std::path::absolute(file)?;
    let folder = whole_path.parent().unwrap_or(Path::new("")).join("");
    let [file_name, folder] = [&whole_path, &folder].map(|path| Value::from(path.display().to_string()));
    let read = |vm: &mut Vm| with_exit_hooks(vm, |vm| run(vm, Reader::new(vm, Source::new(&name, text))));
    with_setting(vm, "currentFileName", file_name.clone(), |vm| {
        with_setting(vm, "currentFileDirectory", folder, read)
    })?;
    let loaded_files: Table = vm.setting("loadedFiles")?;
    loaded_files.insert(loaded_files.len().into(), file_name);
    vm.state::<Loaded>().0.borrow_mut().extend(whole_path.canonicalize());
    if vm.global("notify") == Value::True {
        write_error(vm, &format!(" -- loaded {name}\n"))?;
    }
    Ok(())
}

/// Each file has `fileExitHooks` of its own, which are told whether it ended in an error.
fn with_exit_hooks<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    let (result, hooks) =
        with_setting(vm, "fileExitHooks", Value::list([]), |vm| (run(vm), vm.global("fileExitHooks")));
    let failed = result.is_err().into();
    clean_up(vm, result, |vm| hooks.to::<List>()?.iter().try_for_each(|hook| vm.apply(hook, &failed).map(drop)))
}
