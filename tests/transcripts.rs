//! Replays every `tests/transcripts/**/*.out`: the text behind its `i1 : ` prompts is fed to `m2k`, which must print
//! the file again. Trailing blanks and the positions in front of error messages are not compared.
//! The examples on each page of the manual must run without an error.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};

const FLAGS: [&str; 7] = ["-q", "--silent", "--no-readline", "--no-debug", "--no-backtrace", "--print-width", "77"];

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let trials = |base: PathBuf, folder: &str, extension: &str, test: fn(&str) -> Result<(), Failed>| {
        files_in(&base.join(folder), extension).into_iter().map(move |file| {
            let name = file.strip_prefix(&base).unwrap_or(&file).with_extension("").display().to_string();
            Trial::test(name, move || test(&fs::read_to_string(file)?))
        })
    };
    let transcripts = trials(root.join("tests/transcripts"), "", "out", replay);
    let pages = trials(root.join("interpreter"), "manual", "md", run_examples);
    libtest_mimic::run(&Arguments::from_args(), transcripts.chain(pages).collect()).exit_code()
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a folder of tests").map(|entry| entry.expect("a file").path());
    let expand = |path: PathBuf| if path.is_dir() { files_in(&path, extension) } else { vec![path] };
    let mut files: Vec<_> =
        entries.flat_map(expand).filter(|file| file.extension() == Some(extension.as_ref())).collect();
    files.sort();
    files
}

/// What `m2k` prints on both streams, if it succeeds.
fn run(input: &str, flags: &[&str]) -> Result<String, Failed> {
    let scratch = tempfile::tempdir()?;
    let (input_file, output_file) = (scratch.path().join(".input"), scratch.path().join(".output"));
    fs::write(&input_file, input)?;
    let output = File::create(&output_file)?;
    let status = Command::new(env!("CARGO_BIN_EXE_m2k"))
        .args(FLAGS)
        .args(flags)
        .current_dir(scratch.path())
        .env("HOME", scratch.path())
        .stdin(File::open(input_file)?)
        .stdout(output.try_clone()?)
        .stderr(output)
        .status()?;
    let printed = String::from_utf8_lossy(&fs::read(output_file)?).into_owned();
    if status.success() { Ok(printed) } else { Err(format!("{printed}\nm2k ended with {status}").into()) }
}

fn replay(transcript: &str) -> Result<(), Failed> {
    let input = input_of(transcript);
    if input.is_empty() {
        return Err("the transcript has no input".into());
    }
    compare(&statements(transcript), &statements(&run(&input, &[])?))
}

fn run_examples(page: &str) -> Result<(), Failed> {
    let blocks = page.split("```").skip(1).step_by(2);
    run(&blocks.filter_map(|block| Some(block.split_once('\n')?.1)).collect::<String>(), &["--stop"]).map(drop)
}

/// The width of the prompt with which `line` starts, and the text behind it.
fn prompt(line: &str) -> Option<(usize, &str)> {
    let (label, text) = line.split_once(" :")?;
    label.strip_prefix('i')?.trim_start_matches('i').parse::<u32>().ok()?;
    Some((label.len() + " : ".len(), text.strip_prefix(' ').unwrap_or(text)))
}

/// A statement goes on for as long as lines are indented to the end of its prompt.
fn input_of(transcript: &str) -> String {
    let mut input = String::new();
    let mut lines = transcript.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((width, text)) = prompt(line) else { continue };
        let (mut statement, indent) = (format!("{text}\n"), " ".repeat(width));
        while let Some(next) = lines.next_if(|next| next.starts_with(&indent) && !next[width..].starts_with("-- used"))
        {
            statement += &format!("{}\n", &next[width..]);
        }
        if !statement.trim().is_empty() {
            input += &statement;
        }
    }
    input
}

/// Each statement with its output, as it is compared.
fn statements(transcript: &str) -> Vec<String> {
    let mut statements = vec![String::new()];
    for line in transcript.lines() {
        match prompt(line) {
            Some((_, "")) => continue,
            Some(_) => statements.push(String::new()),
            None => {}
        }
        let last = statements.len() - 1;
        statements[last] += &format!("{}\n", without_error_position(line).trim_end());
    }
    statements.iter().map(|statement| statement.trim_end().to_owned()).collect()
}

fn without_error_position(line: &str) -> &str {
    match line.find(": error: ") {
        Some(end) if !line[..end].contains(' ') => &line[end + ": ".len()..],
        _ => line,
    }
}

fn compare(expected: &[String], actual: &[String]) -> Result<(), Failed> {
    let differences: Vec<_> = (0..expected.len().max(actual.len()))
        .map(|index| [expected, actual].map(|side| side.get(index).map_or("(nothing)", String::as_str)))
        .filter(|[expected, actual]| expected != actual)
        .map(|[expected, actual]| format!("--- expected\n{expected}\n--- printed\n{actual}\n"))
        .take(10)
        .collect();
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}
