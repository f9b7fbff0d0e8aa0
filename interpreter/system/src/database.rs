//! Tables of strings in a file. The file is a log of changes, each written before it takes effect.

use crate::Attempt;
use crate::paths::FileName;
use m2k_runtime::{Error, Handle, Native, Result, Text, Value, Vm, bail};
use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::ops::Bound;
use std::path::PathBuf;

const HEADER: &[u8] = b"m2k database 1\n";
/// In place of a value's length: the key is removed.
const REMOVED: u64 = u64::MAX;

struct Database {
    name: Text,
    is_mutable: bool,
    contents: RefCell<Option<Contents>>,
}

struct Contents {
    path: PathBuf,
    file: File,
    entries: BTreeMap<Vec<u8>, Vec<u8>>,
    /// The key that `firstkey` or `nextkey` gave last.
    cursor: Option<Vec<u8>>,
}

pub fn register(vm: &mut Vm) {
    let class = vm.define_type("Database", "Thing");
    for (name, is_mutable) in [("openDatabase", false), ("openDatabaseOut", true)] {
        let class = class.clone();
        vm.function(name, move |name: Value| {
            let contents = Some(Contents::open(&name.to()?, is_mutable)?).into();
            Ok(Value::object(&class, Database { name: name.to()?, is_mutable, contents }))
        });
    }
    type Db = Handle<Database>;
    vm.install("toString", "Database", |database: Db| database.name.clone());
    vm.install("net", "Database", |database: Db| database.name.clone());
    vm.install("isOpen", "Database", |database: Db| database.contents.borrow().is_some());
    vm.install("isMutable", "Database", |database: Db| database.is_mutable);
    vm.install("keys", "Database", |database: Db| database.keys());
    vm.install("scanKeys", "Database Function", |vm: &mut Vm, database: Db, f: Value| {
        vm.call_named("scan", &[database.keys()?, f])
    });
    vm.install("remove", "Database String", |database: Db, key: Text| database.change(&key, None));
    vm.function("firstkey", |database: Db| database.contents().map(|mut contents| contents.advance(true)));
    vm.function("nextkey", |database: Db| database.contents().map(|mut contents| contents.advance(false)));
    vm.function("reorganize", |database: Db| {
        database.writable()?.compact().attempt("reorganizing a database").map(|()| 0)
    });
}

pub fn close(value: &Value) -> Result {
    let Some(database) = value.native::<Database>() else { bail!("expected a file or database") };
    database.contents.take().map(|_| Value::Int(0)).ok_or_else(|| Error::new("database closed"))
}

fn record(key: &[u8], value: Option<&[u8]>) -> Vec<u8> {
    let lengths = [key.len() as u64, value.map_or(REMOVED, |value| value.len() as u64)].map(u64::to_le_bytes);
    [lengths.as_flattened(), key, value.unwrap_or_default()].concat()
}

/// Takes one record off the front of `log`, unless only part of one is left.
fn take_record<'a>(log: &mut &'a [u8]) -> Option<(&'a [u8], Option<&'a [u8]>)> {
    let (key_length, rest) = log.split_first_chunk()?;
    let (value_length, rest) = rest.split_first_chunk()?;
    let (key, rest) = rest.split_at_checked(u64::from_le_bytes(*key_length).try_into().ok()?)?;
    let (value, rest) = match u64::from_le_bytes(*value_length) {
        REMOVED => (None, rest),
        length => rest.split_at_checked(length.try_into().ok()?).map(|(value, rest)| (Some(value), rest))?,
    };
    *log = rest;
    Some((key, value))
}

impl Contents {
    fn open(name: &FileName, is_mutable: bool) -> Result<Contents> {
        let opening = format!("opening the database {name}");
        let mut file =
            OpenOptions::new().read(true).append(is_mutable).create(is_mutable).open(name).attempt(&opening)?;
        if if is_mutable { file.try_lock() } else { file.try_lock_shared() }.is_err() {
            bail!("{opening} failed: it is open elsewhere");
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).attempt(&opening)?;
        if bytes.is_empty() && is_mutable {
            file.write_all(HEADER).attempt(&opening)?;
            bytes.extend(HEADER);
        }
        let Some(mut log) = bytes.strip_prefix(HEADER) else { bail!("{opening} failed: m2k did not write it") };
        let path = name.canonicalize().attempt(&opening)?;
        let mut contents = Contents { path, file, entries: BTreeMap::new(), cursor: None };
        while let Some((key, value)) = take_record(&mut log) {
            contents.apply(key, value);
        }
        // A change that was cut short never took effect, and must not precede new ones.
        if is_mutable {
            contents.file.set_len((bytes.len() - log.len()) as u64).attempt(&opening)?;
        }
        Ok(contents)
    }

    fn apply(&mut self, key: &[u8], value: Option<&[u8]>) -> Option<Vec<u8>> {
        match value {
            Some(value) => self.entries.insert(key.into(), value.into()),
            None => self.entries.remove(key),
        }
    }

    fn append(&mut self, record: &[u8]) -> std::io::Result<()> {
        let length = self.file.metadata()?.len();
        self.file.write_all(record).or_else(|error| self.file.set_len(length).and(Err(error)))
    }

    fn advance(&mut self, restart: bool) -> Option<Value> {
        let start = self.cursor.clone().filter(|_| !restart).map_or(Bound::Unbounded, Bound::Excluded);
        let key = self.entries.range((start, Bound::Unbounded)).next()?.0;
        self.cursor = Some(key.clone());
        Some(Value::string(key))
    }

    /// The old file stays whole until the new one replaces it.
    fn compact(&mut self) -> std::io::Result<()> {
        let path = self.path.with_added_extension(std::process::id().to_string());
        let mut file = OpenOptions::new().append(true).create_new(true).open(&path)?;
        file.set_permissions(self.file.metadata()?.permissions())?;
        file.lock()?;
        let records = self.entries.iter().flat_map(|(key, value)| record(key, Some(value)));
        file.write_all(&HEADER.iter().copied().chain(records).collect::<Vec<_>>())?;
        file.sync_all()?;
        fs::rename(path, &self.path).map(|()| self.file = file)
    }
}

impl Database {
    fn contents(&self) -> Result<RefMut<'_, Contents>> {
        RefMut::filter_map(self.contents.borrow_mut(), Option::as_mut).map_err(|_| Error::new("database closed"))
    }

    fn writable(&self) -> Result<RefMut<'_, Contents>> {
        if self.is_mutable { self.contents() } else { bail!("database not mutable") }
    }

    fn keys(&self) -> Result {
        Ok(self.contents()?.entries.keys().map(Value::string).collect())
    }

    /// Gives the old value.
    fn change(&self, key: &[u8], value: Option<&[u8]>) -> Result<Option<Value>> {
        let mut contents = self.writable()?;
        contents.append(&record(key, value)).attempt("writing to a database")?;
        Ok(contents.apply(key, value).map(Value::string))
    }
}

fn key_text(key: &Value) -> Result<Text> {
    key.to().map_err(|_| Error::new("expected a string as key to database"))
}

impl Native for Database {
    fn lookup(&self, key: &Value) -> Result<Option<Value>> {
        Ok(self.contents()?.entries.get(&*key_text(key)?).map(Value::string))
    }

    fn store(&self, key: &Value, value: &Value) -> Result<()> {
        self.change(&key_text(key)?, value.to::<Option<Text>>()?.as_deref()).map(drop)
    }
}
