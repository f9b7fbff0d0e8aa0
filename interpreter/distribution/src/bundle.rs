//! A bundle is this executable, followed by a tar archive, a manifest, their two lengths and a mark.
//!
//! The archive mirrors the files' absolute paths, so that they find each other as before. It is unpacked for each run,
//! since packages also read their data files by name.

use crate::dependencies::{Kind, Program};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

const MARK: &[u8; 16] = b"m2k bundle no. 1";
const TRAILER: u64 = 16 + MARK.len() as u64;

/// Its paths are inside the archive, and after unpacking they are real.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub script: PathBuf,
    pub path: Vec<PathBuf>,
    /// The files that the program loads by an absolute name, or by one that starts with `~`.
    pub substitutes: HashMap<PathBuf, PathBuf>,
}

pub struct Unpacked {
    pub manifest: Manifest,
    _folder: tempfile::TempDir,
}

/// Gives a warning for each thing that the program may ask for in vain.
pub fn write(program: &Program, output: &Path) -> Result<Vec<String>> {
    let (mut files, mut substitutes, mut warnings) = (BTreeSet::new(), HashMap::new(), Vec::new());
    for dependency in program.in_load_order() {
        let name = &dependency.name;
        match &dependency.kind {
            Kind::Source { file, package, .. } => {
                files.insert(file.clone());
                files.extend(if *package { auxiliary_files(file)? } else { Vec::new() });
                if name.starts_with(['/', '~']) {
                    substitutes.insert(name.into(), mirrored(file)?);
                }
            }
            Kind::Missing if !dependency.conditional => bail!("{name} was not found; m2k deps shows what needs it"),
            Kind::Missing => warnings.push(format!("{name} was not found, and is left out")),
            Kind::Computed => {
                warnings.push(format!("{name} computes a name; only what the last run loaded is included"))
            }
            Kind::BuiltIn => {}
        }
    }
    let overwritten = |file: &PathBuf| file.canonicalize().ok() == output.canonicalize().ok();
    ensure!(!files.iter().any(overwritten), "{} is one of the program's own files", output.display());
    let Kind::Source { file: script, .. } = &program.root.kind else { unreachable!("the root has been read") };
    let path = program.path.iter().map(|folder| mirrored(folder)).collect::<Result<_>>()?;
    let manifest = postcard::to_vec(&Manifest { script: mirrored(script)?, path, substitutes })?;
    let mut archive = tar::Builder::new(Vec::new());
    for file in &files {
        archive.append_path_with_name(file, mirrored(file)?)?;
    }
    write_executable(output, &archive.into_inner()?, &manifest)
        .with_context(|| format!("cannot write {}", output.display()))?;
    Ok(warnings)
}

fn write_executable(output: &Path, archive: &[u8], manifest: &[u8]) -> Result<()> {
    let mut bundle = tempfile::Builder::new()
        .permissions(PermissionsExt::from_mode(0o777))
        .tempfile_in(std::path::absolute(output)?.with_file_name(""))?;
    std::io::copy(&mut File::open(std::env::current_exe()?)?, &mut bundle)?;
    let lengths = [archive, manifest].map(|part| (part.len() as u64).to_le_bytes());
    bundle.write_all(&[archive, manifest, lengths.as_flattened(), MARK].concat())?;
    bundle.persist(output)?;
    Ok(())
}

/// What is in the folder that has the package's name.
fn auxiliary_files(package: &Path) -> Result<Vec<PathBuf>> {
    let folder = package.with_extension("");
    let entries = folder.is_dir().then(|| walkdir::WalkDir::new(&folder).follow_links(true)).into_iter().flatten();
    let paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.is_file()).collect())
}

/// The absolute path without its root, and with no `..`.
fn mirrored(path: &Path) -> Result<PathBuf> {
    let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let mut inside = PathBuf::new();
    for part in std::env::current_dir()?.join(expanded.as_deref().unwrap_or(path)).components() {
        match part {
            Component::Normal(name) => inside.push(name),
            Component::ParentDir => _ = inside.pop(),
            _ => {}
        }
    }
    Ok(inside)
}

/// The files of the running program, if it is a bundle.
pub fn unpack_own() -> Result<Option<Unpacked>> {
    // A program that may be run but not read cannot have been made by `write`.
    let Ok(mut own) = std::env::current_exe().and_then(File::open) else { return Ok(None) };
    let (end, mut trailer) = (own.metadata()?.len() - TRAILER, [[0; 8]; 4]);
    own.read_exact_at(trailer.as_flattened_mut(), end)?;
    if trailer[2..].as_flattened() != MARK {
        return Ok(None);
    }
    let [archive, manifest] = [trailer[0], trailer[1]].map(u64::from_le_bytes);
    let start = archive.checked_add(manifest).and_then(|both| end.checked_sub(both)).context("a damaged bundle")?;
    let mut encoded = vec![0; manifest as usize];
    own.read_exact_at(&mut encoded, start + archive)?;
    let mut manifest: Manifest = postcard::from_bytes(&encoded).context("a damaged bundle")?;

    let folder = tempfile::Builder::new().prefix("m2k-").tempdir().context("cannot unpack the bundle")?;
    own.seek(SeekFrom::Start(start))?;
    tar::Archive::new(own.take(archive)).unpack(folder.path()).context("cannot unpack the bundle")?;
    let paths = [&mut manifest.script].into_iter().chain(&mut manifest.path).chain(manifest.substitutes.values_mut());
    paths.for_each(|path| *path = folder.path().join(&path));
    Ok(Some(Unpacked { manifest, _folder: folder }))
}
