//! The folder of packages that `m2k packages` manages. Each is `Name.m2`, and perhaps a folder `Name`.

use crate::needs::{binary, items, option, string};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use walkdir::WalkDir;

pub struct Package {
    pub name: String,
    pub version: String,
    pub headline: String,
    file: PathBuf,
}

pub struct Collection(pub PathBuf);

impl Package {
    /// The package that a file opens, if it has the file's name.
    pub fn at(file: &Path) -> Option<Package> {
        let name = file.file_name()?.to_str()?.strip_suffix(".m2")?;
        let text = crate::read(file).ok().filter(|text| text.contains("newPackage"))?;
        crate::statements(&text).map_while(Result::ok).find_map(|statement| {
            let (.., arguments) =
                binary(&statement).filter(|(_, function, _)| function.name() == Some("newPackage"))?;
            let arguments = items(arguments);
            let field = |key| option(arguments, key).and_then(string).unwrap_or_default();
            let (version, headline) = (field("Version"), field("Headline"));
            (string(arguments.first()?)? == name).then(|| Package {
                name: name.into(),
                version,
                headline,
                file: file.into(),
            })
        })
    }

    fn parts(&self) -> impl Iterator<Item = PathBuf> {
        [self.file.with_extension(""), self.file.clone()].into_iter().filter(|part| part.exists())
    }
}

impl Collection {
    pub fn list(&self) -> Vec<Package> {
        packages_below(&self.0, 1)
    }

    /// `source` is a package's file, a folder, an archive or a git URL. A package replaces the one of its name.
    pub fn add(&self, source: &str, git_ref: Option<&str>, built_in: &[String]) -> Result<Vec<Package>> {
        fs::create_dir_all(&self.0).with_context(|| format!("cannot make {}", self.0.display()))?;
        // On the collection's file system, so that the last step is only renaming.
        let scratch = tempfile::Builder::new().prefix(".adding").tempdir_in(&self.0)?;
        let [fetched, staged] = ["fetched", "staged"].map(|name| scratch.path().join(name));
        let mut packages = match Package::at(source.as_ref()) {
            Some(package) => vec![package],
            None => richest_folder(&fetch(source, git_ref, &fetched)?),
        };
        packages.retain(|package| !built_in.contains(&package.name));
        ensure!(!packages.is_empty(), "{source} holds no package that m2k lacks");
        fs::create_dir(&staged)?;
        for part in packages.iter().flat_map(Package::parts) {
            copy_into(&part, &staged).with_context(|| format!("cannot copy {}", part.display()))?;
        }
        for package in &packages {
            self.remove_files(&package.name)?;
            for name in package.parts_in(&staged) {
                fs::rename(staged.join(&name), self.0.join(&name))?;
            }
        }
        Ok(packages)
    }

    /// Removes nothing unless every name is that of a package here.
    pub fn remove(&self, names: &[String]) -> Result<()> {
        let present = self.list();
        if let Some(name) = names.iter().find(|name| !present.iter().any(|package| package.name == **name)) {
            bail!("{name} is not among the added packages; see m2k packages list");
        }
        names.iter().try_for_each(|name| self.remove_files(name))
    }

    fn remove_files(&self, name: &str) -> Result<()> {
        let (folder, file) = (self.0.join(name), self.0.join(format!("{name}.m2")));
        if file.exists() {
            fs::remove_file(file)?;
        }
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        Ok(())
    }
}

impl Package {
    fn parts_in(&self, folder: &Path) -> impl Iterator<Item = String> {
        [self.name.clone(), format!("{}.m2", self.name)].into_iter().filter(move |name| folder.join(name).exists())
    }
}

/// Gives the folder that holds what is in `source`: itself, or `destination`.
fn fetch(source: &str, git_ref: Option<&str>, destination: &Path) -> Result<PathBuf> {
    let (path, unreadable) = (Path::new(source), || format!("cannot unpack {source}"));
    if path.is_dir() && git_ref.is_none() {
        return Ok(path.into());
    } else if !path.is_file() {
        clone(source, git_ref, destination)?;
    } else if source.ends_with(".zip") {
        zip::ZipArchive::new(File::open(path)?)
            .and_then(|mut zip| zip.extract(destination))
            .with_context(unreadable)?;
    } else if source.ends_with(".tar.gz") || source.ends_with(".tgz") {
        tar::Archive::new(flate2::read::GzDecoder::new(File::open(path)?))
            .unpack(destination)
            .with_context(unreadable)?;
    } else if source.ends_with(".tar") {
        tar::Archive::new(File::open(path)?).unpack(destination).with_context(unreadable)?;
    } else {
        bail!("{source} is neither a package of that name, nor a .zip, .tar, .tar.gz or .tgz archive");
    }
    // A link could bring the user's own files into a package, and from there into a bundle.
    for entry in WalkDir::new(destination).into_iter().flatten().filter(|entry| entry.path_is_symlink()) {
        if !entry
            .path()
            .canonicalize()
            .is_ok_and(|target| destination.canonicalize().is_ok_and(|top| target.starts_with(top)))
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(destination.into())
}

fn clone(url: &str, git_ref: Option<&str>, destination: &Path) -> Result<()> {
    ensure!(url.contains(':') || Path::new(url).is_dir(), "{url} is neither a file, a folder nor a git URL");
    let mut git = Command::new("git");
    git.args(["-c", "advice.detachedHead=false", "clone", "--depth=1"])
        .args(git_ref.map(|name| format!("--branch={name}")));
    let status = git.args(["--", url]).arg(destination).status().context("cannot run git")?;
    ensure!(status.success(), "git could not fetch {url}");
    Ok(())
}

fn packages_below(folder: &Path, depth: usize) -> Vec<Package> {
    let files = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().flatten();
    files.filter_map(|file| Package::at(file.path())).collect()
}

/// The packages of the folder that has most; of equals, the highest. The others hold drafts, tests and examples.
fn richest_folder(top: &Path) -> Vec<Package> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for package in packages_below(top, usize::MAX) {
        folders.entry((package.file.components().count(), package.file.with_file_name(""))).or_default().push(package);
    }
    folders.into_values().rev().max_by_key(Vec::len).unwrap_or_default()
}

fn copy_into(part: &Path, folder: &Path) -> Result<()> {
    for entry in WalkDir::new(part).follow_links(true) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(part.with_file_name(""))?);
        if entry.file_type().is_dir() { fs::create_dir(copy)? } else { _ = fs::copy(entry.path(), copy)? }
    }
    Ok(())
}
