//! Finding files on the `path` and running them.

use super::errors::clean_up;
use super::symbols::with_setting;
use super::top_level::transcribe;
use super::{Reader, write_error};
use m2k_cache::Entry;
use m2k_runtime::{Error, List, Result, Source, Table, Value, Vm, bail};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Runs the file of a package that comes with the program, if there is one of that name.
pub struct BundledPackages(pub fn(&mut Vm, &str) -> Option<Result<()>>);

/// In a bundle, the files that stand for those which the program names by their whole path.
#[derive(Default)]
pub struct Substitutes(pub HashMap<PathBuf, PathBuf>);

#[derive(Default)]
struct Loaded {
    /// The files that `needs` need not load again.
    finished: RefCell<HashSet<PathBuf>>,
    /// For each file that is running, innermost last, those that it has loaded.
    seen: RefCell<Vec<Vec<PathBuf>>>,
}

pub fn register(vm: &mut Vm) {
    vm.set_state(Loaded::default());
    vm.set_state(Substitutes::default());
    vm.define_variable("path", vec!["./"]);
    vm.define_variable("notify", false);
    vm.define_variable("fileExitHooks", Value::list([]));
    vm.define("currentFileName", "stdio");
    vm.define("currentFileDirectory", "./");
    vm.define("loadedFiles", vm.new_table(&vm.classes.mutable_hash_table));
    vm.define("fileDictionaries", vm.new_table(&vm.classes.mutable_hash_table));
    vm.closure_function("load", |vm: &mut Vm, name: String| load_file(vm, Path::new(&name)));
    vm.closure_function("needs", |vm: &mut Vm, name: String| {
        let file = find(vm, Path::new(&name))?;
        let loaded = vm.state::<Loaded>().finished.borrow().contains(&file.canonicalize()?);
        if loaded { Ok(()) } else { run_file(vm, &file, run_through_cache) }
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
    run_file(vm, &file, run_through_cache)
}

fn run_through_cache(vm: &mut Vm, mut reader: Reader) -> Result<()> {
    let mut entry = Entry::open(&reader.source.text.borrow());
    let loaded = vm.state::<Loaded>();
    loaded.seen.borrow_mut().push(Vec::new());
    let result = run_entry(vm, &mut reader, &mut entry);
    entry.save(loaded.seen.borrow_mut().pop().unwrap_or_default());
    result
}

/// An entry has the statements that have ever been run, since the text after them need not be valid.
fn run_entry(vm: &mut Vm, reader: &mut Reader, entry: &mut Entry) -> Result<()> {
    let mut known = 0;
    for statement in entry.statements() {
        known += 1;
        if reader.run_compiled(vm, statement)?.is_none() {
            return Ok(());
        }
    }
    if entry.is_whole() {
        return Ok(());
    }
    (0..known).try_for_each(|_| reader.read(&mut || None).map(drop))?;
    while let Some(statement) = reader.next_compiled()? {
        entry.push(&statement);
        if reader.run_compiled(vm, statement)?.is_none() {
            return Ok(());
        }
    }
    entry.mark_whole();
    Ok(())
}

fn find(vm: &Vm, name: &Path) -> Result<PathBuf> {
    let folders = std::iter::once(vm.setting("currentFileDirectory")?).chain(vm.setting::<Vec<String>>("path")?);
    let substitute = vm.state::<Substitutes>().0.get(name).cloned();
    match substitute.or_else(|| find_in(folders.map(PathBuf::from), name)) {
        Some(file) => Ok(file),
        None if name.is_absolute() => bail!("file doesn't exist: \"{}\"", name.display()),
        None => bail!("file not found on path: \"{}\"", name.display()),
    }
}

/// The file that `load` would take from the first of `folders` that has it.
pub fn find_in(folders: impl IntoIterator<Item = PathBuf>, name: &Path) -> Option<PathBuf> {
    let expand = |path: &Path| match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.strip_prefix(".").unwrap_or(path).to_owned(),
    };
    folders.into_iter().map(|folder| expand(&folder).join(expand(name))).find(|file| file.exists() && !file.is_dir())
}

fn run_file(vm: &mut Vm, file: &Path, run: impl FnOnce(&mut Vm, Reader) -> Result<()>) -> Result<()> {
    let name = file.display().to_string();
    // A pipe or a device may keep the reader waiting.
    let read = || std::fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let text = if file.is_file() { read() } else { vm.stoppably(read)? };
    let text = text.map_err(|error| Error::new(format!("cannot read \"{name}\": {error}")))?;
    let whole_path = std::path::absolute(file)?;
    let folder = whole_path.parent().unwrap_or(Path::new("")).join("");
    let [file_name, folder] = [&whole_path, &folder].map(|path| Value::from(path.display().to_string()));
    let reader = Reader::new(vm, Source::new(&name, text));
    vm.setting::<Table>("fileDictionaries")?.insert(file_name.clone(), reader.locals.clone().into());
    let read = |vm: &mut Vm| with_exit_hooks(vm, |vm| run(vm, reader));
    with_setting(vm, "currentFileName", file_name.clone(), |vm| {
        with_setting(vm, "currentFileDirectory", folder, read)
    })?;
    let loaded_files: Table = vm.setting("loadedFiles")?;
    loaded_files.insert(loaded_files.len().into(), file_name);
    let loaded = vm.state::<Loaded>();
    loaded.finished.borrow_mut().extend(whole_path.canonicalize());
    if let Some(siblings) = loaded.seen.borrow_mut().last_mut() {
        siblings.push(whole_path);
    }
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
