//! Finds the name that is being typed, or asked about.

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '\'' || c == '$'
}

/// The name under the cursor, which counts characters; or, just inside a bracket, the name in front of that.
pub fn name_at(text: &str, cursor: usize) -> &str {
    let rest = text.char_indices().nth(cursor).map_or("", |(offset, _)| &text[offset..]);
    let end = text.len() - rest.trim_start_matches(is_name_character).len();
    trailing_name(text[..end].trim_end_matches(['(', ' ']))
}

/// The unfinished identifier at the end of `text`.
pub fn trailing_name(text: &str) -> &str {
    let stem = text.trim_end_matches(is_name_character);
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
