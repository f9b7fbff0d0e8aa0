//! Searching, splitting and replacing with regular expressions.

use super::pattern::{Groups, Pattern};
use m2k_runtime::{Options, Result, Text, Value, Vm, bail};
use std::ops::Range;
use std::rc::Rc;

const SPECIAL: &[u8] = br"\^$.|?*+()[]{}";

pub fn register(vm: &mut Vm) {
    vm.export("POSIX");
    let last_match = vm.define_variable("lastMatch", ());
    for name in ["regex", "separate"] {
        vm.method_with_options(name, &[("POSIX", Value::False)]);
    }
    vm.method_with_options("match", &[("POSIX", Value::False), ("Strategy", vm.global("any"))]);

    vm.install("regex", "String String", |vm: &mut Vm, options: Options, source: Text, text: Text| {
        regex(vm, options, source, 0, i64::MAX, text)
    });
    vm.install("regex", "String ZZ String", |vm: &mut Vm, options: Options, source: Text, start: i64, text: Text| {
        regex(vm, options, source, start, i64::MAX, text)
    });
    vm.install("regex", "String ZZ ZZ String", regex);
    vm.install("match", "String String", move |vm: &mut Vm, options: Options, source: Text, text: Text| {
        let found = regex(vm, options, source, 0, i64::MAX, text)?;
        last_match.set(found.clone());
        Ok(!found.is_null())
    });
    vm.install("match", "List String", |vm: &mut Vm, options: Options, sources: Value, text: Value| {
        let matches = vm.bound([text, options.0.clone().into()], |vm, bound, source| {
            vm.call_named("match", &[source, bound].concat())
        });
        vm.call(&options.get(vm, "Strategy")?, &[sources, matches])
    });
    vm.install("replace", "String String String", replace);
    vm.install("select", "String String", |vm: &mut Vm, options: Options, source: Text, text: Text| {
        select(vm, options, source, Text::new(b"$&"), text)
    });
    vm.install("select", "String String String", select);
    vm.install("separate", "String", |vm: &mut Vm, text: Text| split(vm, &Pattern::get(b"\r?\n", false)?, 0, &text));
    vm.install("separate", "String String", |vm: &mut Vm, options: Options, source: Text, text: Text| {
        separate(vm, options, source, 0, text)
    });
    vm.install("separate", "String ZZ String", separate);
    vm.define_synonym("separateRegexp", "separate");
    vm.closure_function("lines", |vm: &mut Vm, arguments: &[Value]| {
        let (source, text) = match arguments {
            [text] => (Text::new(b"\r?\n"), text.to::<Text>()?),
            _ => Value::pack(arguments).to()?,
        };
        let mut lines = split(vm, &Pattern::get(&source, false)?, 0, &text)?;
        lines.pop_if(|last| last.is_empty());
        Ok(lines)
    });
    vm.single_method("regexQuote");
    vm.install("regexQuote", "String", |text: Text| Text::from(quote(&text)));
}

fn quote(text: &[u8]) -> Vec<u8> {
    text.iter().flat_map(|byte| SPECIAL.contains(byte).then_some(b'\\').into_iter().chain([*byte])).collect()
}

fn pattern(vm: &Vm, options: &Options, source: &[u8]) -> Result<Rc<Pattern>> {
    Pattern::get(source, options.get::<Option<bool>>(vm, "POSIX")? == Some(true))
}

fn whole(groups: &Groups) -> Range<usize> {
    groups[0].clone().unwrap_or_default()
}

/// The match that starts nearest to `start`, within `range` positions after it, or before it if that is negative.
fn regex(vm: &mut Vm, options: Options, source: Text, start: i64, range: i64, text: Text) -> Result {
    let pattern = pattern(vm, &options, &source)?;
    let clamp = |index: i64| index.clamp(0, text.len() as i64) as usize;
    let (start, limit) = (clamp(start), clamp(start.saturating_add(range)));
    let found = if range >= 0 {
        pattern.find(vm, &text, start)?.filter(|groups| whole(groups).start <= limit)
    } else {
        let at = |position| {
            vm.poll()?;
            pattern.find(vm, &text, position).map(|found| found.filter(|groups| whole(groups).start == position))
        };
        (limit..=start).rev().find_map(|position| at(position).transpose()).transpose()?
    };
    let place = |group: Option<Range<usize>>| group.map_or((text.len(), 0), |group| (group.start, group.len()));
    Ok(found.map(|groups| groups.into_iter().map(place).collect::<Value>()).into())
}

fn each_match(vm: &Vm, pattern: &Pattern, text: &[u8], mut visit: impl FnMut(&Groups) -> Result<()>) -> Result<()> {
    let mut start = 0;
    while start <= text.len()
        && let Some(groups) = pattern.find(vm, text, start)?
    {
        vm.poll()?;
        visit(&groups)?;
        start = whole(&groups).end + usize::from(whole(&groups).is_empty());
    }
    Ok(())
}

fn replace(vm: &mut Vm, source: Text, template: Text, text: Text) -> Result<Text> {
    let (mut result, mut copied) = (Vec::with_capacity(text.len()), 0);
    each_match(vm, &*Pattern::get(&source, false)?, &text, |groups| {
        result.extend_from_slice(&text[copied..whole(groups).start]);
        expand(&template, groups, &text, &mut result);
        copied = whole(groups).end;
        Ok(())
    })?;
    result.extend_from_slice(&text[copied..]);
    Ok(result.into())
}

fn select(vm: &mut Vm, options: Options, source: Text, template: Text, text: Text) -> Result<Vec<Text>> {
    let (mut found, mut buffer) = (Vec::new(), Vec::new());
    each_match(vm, &*pattern(vm, &options, &source)?, &text, |groups| {
        if !whole(groups).is_empty() {
            buffer.clear();
            expand(&template, groups, &text, &mut buffer);
            found.push(Text::new(&buffer));
        }
        Ok(())
    })?;
    Ok(found)
}

fn separate(vm: &mut Vm, options: Options, source: Text, group: usize, text: Text) -> Result<Vec<Text>> {
    let mut source = source.to_vec();
    if let [character] = source[..]
        && SPECIAL.contains(&character)
    {
        let warning = format!(
            "warning: unescaped special character '{}' found (and escaped) in call to 'separate'\n",
            character as char
        );
        crate::write_error(vm, &warning)?;
        source = quote(&source);
    }
    split(vm, &pattern(vm, &options, &source)?, group, &text)
}

/// The pieces of `text` between the matches of one group of `pattern`.
fn split(vm: &Vm, pattern: &Rc<Pattern>, group: usize, text: &[u8]) -> Result<Vec<Text>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    each_match(vm, pattern, text, |groups| {
        let Some(gap) = groups.get(group) else { bail!("the pattern has no group {group}") };
        let is_cut =
            |gap: &Range<usize>| gap.start >= start && (!gap.is_empty() || gap.start > start && gap.start < text.len());
        if let Some(gap) = gap.clone().filter(is_cut) {
            pieces.push(Text::new(&text[start..gap.start]));
            start = gap.end;
        }
        Ok(())
    })?;
    pieces.push(Text::new(&text[start..]));
    Ok(pieces)
}

/// Fills in a Perl template: `$1` or `\1`, `$&`, `` $` ``, `$'`, and the changes of case `\U`, `\L`, `\E`, `\u`, `\l`.
fn expand(mut template: &[u8], groups: &Groups, text: &[u8], output: &mut Vec<u8>) {
    let group =
        |number: u8| groups.get(usize::from(number - b'0')).cloned().flatten().map_or(&[][..], |range| &text[range]);
    let (mut case, mut next_case) = (b'E', None);
    while !template.is_empty() {
        let (piece, length): (&[u8], _) = match *template {
            [b'$', b'&', ..] => (group(b'0'), 2),
            [b'$', b'`', ..] => (&text[..whole(groups).start], 2),
            [b'$', b'\'', ..] => (&text[whole(groups).end..], 2),
            [b'$', b'$', ..] => (b"$", 2),
            [b'$', b'{', number @ b'0'..=b'9', b'}', ..] => (group(number), 4),
            [b'$', number @ b'0'..=b'9', ..] | [b'\\', number @ b'1'..=b'9', ..] => (group(number), 2),
            [b'\\', letter @ (b'U' | b'L' | b'E'), ..] => {
                case = letter;
                (b"", 2)
            }
            [b'\\', letter @ (b'u' | b'l'), ..] => {
                next_case = Some(letter.to_ascii_uppercase());
                (b"", 2)
            }
            [b'\\', b'n', ..] => (b"\n", 2),
            [b'\\', b't', ..] => (b"\t", 2),
            [b'\\', b'r', ..] => (b"\r", 2),
            [b'\\', _, ..] => (&template[1..2], 2),
            _ => (&template[..1], 1),
        };
        output.extend(piece.iter().map(|byte| match next_case.take().unwrap_or(case) {
            b'U' => byte.to_ascii_uppercase(),
            b'L' => byte.to_ascii_lowercase(),
            _ => *byte,
        }));
        template = &template[length..];
    }
}
