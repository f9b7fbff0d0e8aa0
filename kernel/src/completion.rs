//! Finds the name that is being typed.

/// The unfinished identifier at the end of `text`.
pub fn trailing_name(text: &str) -> &str {
    let stem = text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '\'' || c == '$');
    // In `2x` the name is `x`.
    text[stem.len()..].trim_start_matches(|c: char| !c.is_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::trailing_name;

    #[test]
    fn names_start_with_a_letter() {
        for (text, name) in [("f(gen", "gen"), ("2x1", "x1"), ("x_α'", "α'"), ("1 + ", ""), ("12", "")] {
            assert_eq!(trailing_name(text), name);
        }
    }
}
