//! The file system, by name: what is there, and making, linking and removing it.

use crate::Attempt;
use crate::paths::{FileName, current_directory, text};
use m2k_runtime::{Arguments, Result, Value, Vm};
use rustix::fs::{Access, AtFlags, CWD, Timespec, Timestamps};
use std::cell::{Cell, OnceCell};
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

#[derive(Default)]
struct TemporaryFiles {
    folder: OnceCell<PathBuf>,
    count: Cell<usize>,
}

pub fn register(vm: &mut Vm) {
    vm.set_state(TemporaryFiles::default());
    vm.function("temporaryFileName", temporary_name);

    for (name, access) in [
        ("fileExists", Access::EXISTS),
        ("fileReadable", Access::READ_OK),
        ("fileWritable", Access::WRITE_OK),
        ("fileExecutable", Access::EXEC_OK),
    ] {
        vm.function(name, move |name: FileName| rustix::fs::access(&*name, access).is_ok());
    }
    vm.function("isDirectory", |name: FileName| name.symlink_metadata().is_ok_and(|file| file.is_dir()));
    vm.function("isRegularFile", |name: FileName| name.symlink_metadata().is_ok_and(|file| file.is_file()));
    vm.function("readlink", |name: FileName| name.read_link().ok().map(|target| text(&target, false)));
    vm.function("readDirectory", entries);
    vm.install("fileLength", "String", |name: FileName| metadata(&name).map(|file| file.len()));
    vm.install("fileMode", "String", |name: FileName| metadata(&name).map(|file| file.mode() & 0o7777));
    vm.install("fileMode", "ZZ String", |mode: u32, name: FileName| {
        fs::set_permissions(&name, fs::Permissions::from_mode(mode)).attempt(format_args!("setting the mode of {name}"))
    });
    vm.compiled_methods("fileTime");
    vm.install("fileTime", "String", |name: FileName| metadata(&name).map(|file| file.mtime()));
    vm.install("fileTime", "ZZ String", |seconds: i64, name: FileName| {
        let time = Timespec { tv_sec: seconds, tv_nsec: 0 };
        let times = Timestamps { last_access: time, last_modification: time };
        rustix::fs::utimensat(CWD, &*name, &times, AtFlags::empty()).attempt(format_args!("setting the time of {name}"))
    });

    for (name, what, action) in [
        ("mkdir", "making the directory", (|path| fs::create_dir(path)) as fn(&Path) -> _),
        ("removeDirectory", "removing the directory", |path| fs::remove_dir(path)),
        ("removeFile", "removing the file", |path| fs::remove_file(path)),
    ] {
        vm.function(name, move |name: FileName| action(&name).attempt(format_args!("{what} {name}")));
    }
    vm.install("makeDirectory", "String", |vm: &mut Vm, given: Value| {
        let name: FileName = given.to()?;
        fs::create_dir_all(&name).attempt(format_args!("making the directory {name}"))?;
        vm.call_named("minimizeFilename", &[given])
    });
    let between = |verb: &'static str, action: fn(&Path, &Path) -> std::io::Result<()>| {
        move |old: FileName, new: FileName| action(&old, &new).attempt(format_args!("{verb} {old} to {new}"))
    };
    vm.function("linkFile", between("linking", |old, new| fs::hard_link(old, new)));
    vm.function("symlinkFile", between("linking", |old, new| symlink(old, new)));
    vm.private_function("renameFile", between("moving", |old, new| fs::rename(old, new)));
    vm.private_function("duplicateFile", between("copying", copy));
    vm.function("changeDirectory", |vm: &mut Vm, Arguments(arguments): Arguments| {
        let name: FileName =
            if arguments.is_empty() { vm.setting("homeDirectory")? } else { Value::pack(&arguments).to()? };
        std::env::set_current_dir(&name).attempt(format_args!("changing to the directory {name}"))?;
        current_directory().map(|here| text(&here, true))
    });
}

fn metadata(name: &FileName) -> Result<fs::Metadata> {
    name.metadata().attempt(format_args!("looking at {name}"))
}

fn entries(name: FileName) -> Result {
    let names = name.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.attempt(format_args!("reading the directory {name}"))?;
    names.sort();
    Ok([".".into(), "..".into()].into_iter().chain(names).map(|name| text(name.as_ref(), false)).collect())
}

/// Keeps the mode and the time of the last change.
fn copy(source: &Path, target: &Path) -> std::io::Result<()> {
    let original = source.metadata()?;
    // The copy would start by emptying its own source.
    if target.metadata().is_ok_and(|other| (other.dev(), other.ino()) == (original.dev(), original.ino())) {
        return Err(std::io::Error::other("they are the same file"));
    }
    fs::copy(source, target)?;
    fs::File::open(target)?.set_modified(original.modified()?)
}

fn temporary_name(vm: &mut Vm) -> Result {
    let files = vm.state::<TemporaryFiles>();
    let folder = match files.folder.get() {
        Some(folder) => folder,
        None => private_folder().map(|folder| files.folder.get_or_init(|| folder))?,
    };
    Ok(text(&folder.join(files.count.replace(files.count.get() + 1).to_string()), false))
}

fn private_folder() -> Result<PathBuf> {
    let (prefix, private) = (format!("M2-{}-", std::process::id()), fs::Permissions::from_mode(0o700));
    let folder = tempfile::Builder::new().prefix(&prefix).permissions(private).tempdir();
    folder.map(tempfile::TempDir::keep).attempt("making a temporary directory")
}

pub fn remove_temporary_files(vm: &Vm) {
    // The user may have removed them.
    let _ = vm.state::<TemporaryFiles>().folder.get().map(fs::remove_dir_all);
}
