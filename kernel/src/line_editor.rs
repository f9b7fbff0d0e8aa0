//! Line editing, history and completion at a terminal.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs, mem};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::{FileHistory, History};
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use crate::completion::trailing_name;

const HISTORY_LENGTH: usize = 10_000;

pub struct LineEditor {
    history: FileHistory,
    history_file: Option<PathBuf>,
    /// The lines of a paste that the interpreter has not yet asked for.
    pasted: VecDeque<String>,
}

impl LineEditor {
    pub fn new() -> Self {
        let mut editor = Self { history: FileHistory::new(), history_file: history_file(), pasted: VecDeque::new() };
        if let Err(error) = editor.load_history() {
            editor.give_up_history_file(&error);
        }
        editor
    }

    fn load_history(&mut self) -> rustyline::Result<()> {
        self.history.set_max_len(HISTORY_LENGTH)?;
        match &self.history_file {
            Some(file) if file.exists() => self.history.load(file),
            Some(file) => Ok(file.parent().map_or(Ok(()), fs::create_dir_all)?),
            None => Ok(()),
        }
    }

    fn give_up_history_file(&mut self, error: &ReadlineError) {
        if let Some(file) = self.history_file.take() {
            eprintln!("m2k: warning: cannot keep the history in {}: {error}", file.display());
        }
    }

    /// One line with its newline; `None` at Ctrl-D, and at Ctrl-C, which also sets `interrupt`.
    pub fn read_line(
        &mut self,
        prompt: &str,
        completions: &dyn Fn(&str) -> Vec<String>,
        interrupt: &AtomicBool,
    ) -> rustyline::Result<Option<Vec<u8>>> {
        if self.pasted.is_empty() {
            match self.edit(prompt, completions) {
                Ok(text) => self.pasted.extend(text.split('\n').map(|line| format!("{line}\n"))),
                Err(ReadlineError::Eof) => {}
                Err(ReadlineError::Interrupted) => interrupt.store(true, Ordering::Relaxed),
                Err(error) => return Err(error),
            }
        }
        Ok(self.pasted.pop_front().map(String::into_bytes))
    }

    /// The editor lasts for one line, because `completions` is only lent for that long.
    fn edit(&mut self, prompt: &str, completions: &dyn Fn(&str) -> Vec<String>) -> rustyline::Result<String> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
        let mut editor = Editor::with_history(config, mem::take(&mut self.history))?;
        editor.set_helper(Some(Names(completions)));
        let text = editor.readline(prompt);
        self.history = mem::take(editor.history_mut());
        if let Some(Err(error)) = self.history_file.as_ref().map(|file| self.history.append(file)) {
            self.give_up_history_file(&error);
        }
        text
    }
}

fn history_file() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_STATE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("m2k/history"))
}

struct Names<'a>(&'a dyn Fn(&str) -> Vec<String>);

impl Completer for Names<'_> {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let name = trailing_name(&line[..cursor]);
        Ok((cursor - name.len(), if name.is_empty() { Vec::new() } else { self.0(name) }))
    }
}

impl Hinter for Names<'_> {
    type Hint = String;
}

impl Highlighter for Names<'_> {}
impl Validator for Names<'_> {}
impl Helper for Names<'_> {}
