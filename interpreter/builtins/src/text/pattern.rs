//! Macaulay2's regular expressions, in Perl or POSIX syntax, on the regex crates.

use m2k_runtime::{Error, Result, Vm};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

const CACHED_PATTERNS: usize = 1000;
/// Backtracking can take the square of this many steps, and never polls.
const LONG_TEXT: usize = 5000;

/// The whole match, then each group; a group that took no part is `None`.
pub type Groups = Vec<Option<Range<usize>>>;

pub enum Pattern {
    /// Matches bytes, in linear time.
    Plain(regex::bytes::Regex, RefCell<regex::bytes::CaptureLocations>),
    /// For look-around, back-references and possessive repetition.
    Backtracking(fancy_regex::Regex),
}

thread_local! {
    /// For Perl and for POSIX syntax.
    static CACHES: RefCell<[FxHashMap<Vec<u8>, Rc<Pattern>>; 2]> = RefCell::default();
}

impl Pattern {
    pub fn get(source: &[u8], posix: bool) -> Result<Rc<Pattern>> {
        CACHES.with_borrow_mut(|caches| {
            let cache = &mut caches[usize::from(posix)];
            if let Some(pattern) = cache.get(source) {
                return Ok(pattern.clone());
            }
            if cache.len() == CACHED_PATTERNS {
                cache.clear();
            }
            let pattern = Rc::new(Pattern::compile(source, posix)?);
            cache.insert(source.to_vec(), pattern.clone());
            Ok(pattern)
        })
    }

    fn compile(source: &[u8], posix: bool) -> Result<Pattern> {
        let (plain, possessive) = translate(source, posix, true);
        if let Some(regex) = regex::bytes::Regex::new(&format!("(?mR-u){plain}")).ok().filter(|_| !possessive) {
            let locations = regex.capture_locations().into();
            return Ok(Pattern::Plain(regex, locations));
        }
        let fancy = fancy_regex::Regex::new(&format!("(?m){}", translate(source, posix, false).0));
        fancy.map(Pattern::Backtracking).map_err(|error| Error::new(format!("regex: invalid pattern: {error}")))
    }

    /// The first match that starts at `start` or later.
    pub fn find(&self, vm: &Vm, text: &[u8], start: usize) -> Result<Option<Groups>> {
        match self {
            Pattern::Plain(regex, _) if regex.captures_len() == 1 => {
                Ok(regex.find_at(text, start).map(|found| vec![Some(found.range())]))
            }
            Pattern::Plain(regex, locations) => {
                let locations = &mut *locations.borrow_mut();
                let found = regex.captures_read_at(locations, text, start);
                Ok(found.map(|_| {
                    (0..locations.len()).map(|group| locations.get(group).map(|(start, end)| start..end)).collect()
                }))
            }
            Pattern::Backtracking(regex) => {
                let text = str::from_utf8(text)?;
                let search = || {
                    let found = regex.captures_from_pos(text, text.ceil_char_boundary(start)).map_err(Box::new)?;
                    Ok(found.map(|groups| groups.iter().map(|group| Some(group?.range())).collect()))
                };
                let found: std::result::Result<_, Box<fancy_regex::Error>> =
                    if text.len() > start + LONG_TEXT { vm.stoppably(search)? } else { search() };
                Ok(found?)
            }
        }
    }
}

/// Rewrites what the crates read differently, and says whether there is a possessive repetition.
fn translate(source: &[u8], posix: bool, as_bytes: bool) -> (String, bool) {
    let (mut output, mut possessive) = (Vec::new(), false);
    let (mut rest, mut class_start, mut after_repetition) = (source, None, false);
    while let Some(&byte) = rest.split_off_first() {
        let first_in_class = class_start == Some(output.len());
        possessive |= after_repetition && byte == b'+' && !posix;
        after_repetition = class_start.is_none() && b"*+?}".contains(&byte);
        match (byte, class_start.is_some()) {
            (b'\\', true) if posix => output.extend(br"\\"),
            (b'\\', in_class) => match rest.split_off_first() {
                Some(b'`') if !in_class => output.extend(br"\A"),
                Some(b'\'') if !in_class => output.extend(br"\z"),
                Some(b'<' | b'>') if in_class => output.push(source[source.len() - rest.len() - 1]),
                Some(b'Q') => {
                    let length = memchr::memmem::find(rest, br"\E").unwrap_or(rest.len());
                    output.extend(regex::escape(&String::from_utf8_lossy(&rest[..length])).bytes());
                    rest = rest.get(length + 2..).unwrap_or_default();
                }
                escaped => output.extend(br"\".iter().chain(escaped)),
            },
            (b'[', false) => {
                output.push(byte);
                output.extend(rest.split_off(..usize::from(rest.starts_with(b"^"))).unwrap_or_default());
                class_start = Some(output.len());
            }
            (b'[', true)
                if rest.starts_with(b":")
                    && let Some(end) = memchr::memmem::find(rest, b":]") =>
            {
                output.extend([byte].iter().chain(rest.split_off(..end + 2).unwrap_or_default()));
            }
            (b']', true) if !first_in_class => {
                output.push(byte);
                class_start = None;
            }
            (b'[' | b']' | b'&' | b'~', true) => output.extend([b'\\', byte]),
            (b'{', false) if !starts_count(rest) => output.extend(br"\{"),
            (0x80.., _) if as_bytes => output.extend(format!("\\x{byte:02X}").bytes()),
            _ => output.push(byte),
        }
    }
    (String::from_utf8_lossy(&output).into_owned(), possessive)
}

/// Whether what follows a `{` is `n}`, `n,}` or `n,m}`.
fn starts_count(rest: &[u8]) -> bool {
    let length = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b',').count();
    rest.first().is_some_and(u8::is_ascii_digit) && rest.get(length) == Some(&b'}')
}
