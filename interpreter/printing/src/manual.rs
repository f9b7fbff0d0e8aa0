//! The manual: pages in Markdown, which `help` shows as hypertext.
//!
//! A page opens with `# name, name: headline`. Its blocks of code are examples, and must run.

use m2k_runtime::{Result, Value, Vm};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

static PAGES: &[&str] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

pub fn register(vm: &mut Vm) {
    vm.private_function("manualTopics", || PAGES.iter().flat_map(|page| names(page)).collect::<Value>());
    vm.private_function("manualHeadline", |name: String| manual_page(&name).map(|page| heading(page).1));
    vm.private_function("manualText", |name: String| manual_page(&name));
    vm.private_function("manualHypertext", |vm: &mut Vm, name: String| {
        let body = manual_page(&name).and_then(|page| page.split_once('\n'));
        body.map(|(_, body)| contents(vm, &mut Parser::new(body))).transpose()
    });
}

/// The Markdown of the page that covers `name`.
pub fn manual_page(name: &str) -> Option<&'static str> {
    PAGES.iter().copied().find(|page| names(page).any(|known| known == name))
}

fn heading(page: &str) -> (&str, &str) {
    let line = page.lines().next().unwrap_or_default().trim_start_matches("# ");
    line.split_once(": ").unwrap_or((line, ""))
}

fn names(page: &str) -> impl Iterator<Item = &str> {
    heading(page).0.split(", ")
}

/// The hypertext up to the end of the element that is open.
fn contents(vm: &mut Vm, events: &mut Parser) -> Result<Vec<Value>> {
    let mut parts = Vec::new();
    while let Some(event) = events.next() {
        parts.push(match event {
            Event::End(_) => break,
            Event::Start(tag) => contents(vm, events).and_then(|inner| element(vm, &tag, inner))?,
            Event::Code(code) => vm.call_named("TT", &[(&*code).into()])?,
            Event::Text(text) | Event::InlineHtml(text) => (&*text).into(),
            _ => " ".into(),
        });
    }
    Ok(parts)
}

fn element(vm: &mut Vm, tag: &Tag, inner: Vec<Value>) -> Result {
    let constructor = match tag {
        Tag::Paragraph => "PARA",
        Tag::Heading { level: HeadingLevel::H2, .. } => "HEADER2",
        Tag::Heading { .. } => "HEADER3",
        Tag::CodeBlock(_) => "exampleBlock",
        Tag::List(None) => "UL",
        Tag::List(_) => "OL",
        Tag::Item => "LI",
        Tag::Emphasis => "EM",
        Tag::Strong => "STRONG",
        _ => "SPAN",
    };
    vm.call_named(constructor, &[Value::list(inner)])
}
