//! The lines at the top of a cell that speak to the kernel: `%mode`, `%%time`, and the comments `--%name=value`.

use m2k_interpreter::Failure;

#[derive(Default)]
pub struct Directives {
    /// Whether values are typeset from this cell on.
    pub typeset: Option<bool>,
    pub timed: bool,
    /// The cell with its directives blanked, so that positions in it are positions in the cell.
    pub code: String,
}

impl Directives {
    pub fn read(cell: &str) -> Result<Directives, Failure> {
        let mut directives = Directives::default();
        let mut lines = cell.split_inclusive('\n');
        for (number, line) in (1..).zip(&mut lines) {
            let text = line.trim();
            let outcome = if text.starts_with('%') {
                directives.read_magic(text)
            } else if let Some(comment) = text.strip_prefix("--") {
                directives.read_comment(comment)
            } else if text.is_empty() {
                Ok(())
            } else {
                directives.code.push_str(line);
                break;
            };
            outcome.map_err(|message| Failure { message, position: Some((number, 1)), ..Failure::default() })?;
            directives.code.push('\n');
        }
        directives.code.extend(lines);
        Ok(directives)
    }

    fn read_magic(&mut self, line: &str) -> Result<(), String> {
        let without_comment = line.split_once("--").map_or(line, |(text, _)| text);
        match without_comment.split_whitespace().collect::<Vec<_>>()[..] {
            ["%mode", ref mode @ ..] => self.set_mode(&mode.join(" "))?,
            ["%%time"] => self.timed = true,
            _ => return Err(format!("unknown directive {line}; expected %mode NAME or %%time")),
        }
        Ok(())
    }

    fn read_comment(&mut self, comment: &str) -> Result<(), String> {
        match comment.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            Some(("%mode", mode)) => self.set_mode(mode),
            // `%timeout` is among these: a cell runs until it ends or is interrupted.
            _ => Ok(()),
        }
    }

    fn set_mode(&mut self, mode: &str) -> Result<(), String> {
        self.typeset = Some(match mode.to_lowercase().as_str() {
            "webapp" | "texmacs" | "pretty" | "default" => true,
            "standard" | "original" => false,
            _ => {
                return Err(format!(
                    "unknown mode {mode:?}; expected webapp, texmacs, pretty, default, standard or original"
                ));
            }
        });
        Ok(())
    }
}
