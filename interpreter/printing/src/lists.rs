//! Showing lists and sequences.

use crate::atoms::{class_name, summary};
use crate::nets::{enclosed, row};
use crate::view::{Linear, each, external, install_text, joined, net, net_or_string, plain, tex, text};
use m2k_runtime::{List, Net, Result, Value, Vm, bail};

pub fn register(vm: &mut Vm) {
    for (class, open, close) in [("List", "{", "}"), ("Array", "[", "]"), ("AngleBarList", "<|", "|>")] {
        vm.install("net", class, move |vm: &mut Vm, items: List| bracketed(vm, open, &items, close));
    }
    vm.install("net", "Sequence", |vm: &mut Vm, items: List| match &items[..] {
        [only] => Ok(enclosed("1 : (", &[net(vm, only)?], "", ")")),
        _ => bracketed(vm, "(", &items, ")"),
    });
    vm.install("net", "BasicList", |vm: &mut Vm, list: Value| {
        let class = net(vm, &vm.class_of(&list).into())?;
        Ok(Net::join(&[class, bracketed(vm, "{", &list.to::<List>()?, "}")?]))
    });
    vm.install("net", "MutableList", |vm: &mut Vm, list: Value| {
        Ok(row(text!(class_name(vm, &list)?, "{", summary(list.length()?), "}")))
    });
    register_strings(vm);
    register_tex(vm);
}

fn register_strings(vm: &mut Vm) {
    install_text(vm, "toString", "BasicList", |vm, list| {
        let class = if vm.class_of(list).is(&vm.classes.list) { Vec::new() } else { class_name(vm, list)? };
        Ok(text!(class, "{", items(vm, list, ", ", plain)?, "}"))
    });
    install_text(vm, "toString", "Array", |vm, list| Ok(text!("[", items(vm, list, ", ", plain)?, "]")));
    install_text(vm, "toString", "AngleBarList", |vm, list| Ok(text!("<|", items(vm, list, ", ", plain)?, "|>")));
    install_text(vm, "toString", "Sequence", |vm, list| sequence(vm, list, "1 : (", plain));
    install_text(vm, "toString", "MutableList", |vm, list| {
        Ok(text!(class_name(vm, list)?, "{...", list.length()?.to_string(), "...}"))
    });
    install_text(vm, "toExternalString", "BasicList", |vm, list| {
        let items = text!("{", items(vm, list, ",", external)?, "}");
        Ok(if vm.class_of(list).is(&vm.classes.list) {
            items
        } else {
            text!("new ", class_name(vm, list)?, " from ", items)
        })
    });
    install_text(vm, "toExternalString", "Array", |vm, list| Ok(text!("[", items(vm, list, ",", external)?, "]")));
    install_text(vm, "toExternalString", "Sequence", |vm, list| sequence(vm, list, "1:(", external));
    install_text(vm, "toExternalString", "Option", |vm, option| items(vm, option, " => ", external));
    install_text(vm, "toExternalString", "MutableList", |_, _| {
        bail!("anonymous mutable list cannot be converted to external string")
    });
}

fn register_tex(vm: &mut Vm) {
    let forms = [
        ("VisibleList", r"\left\{", r",\:", r"\right\}"),
        ("Sequence", r"\left(", r",\,", r"\right)"),
        ("Array", r"\left[", r",\,", r"\right]"),
        ("AngleBarList", r"\left<", r",\,", r"\right>"),
    ];
    for (class, open, separator, close) in forms {
        vm.install("texMath", class, move |vm: &mut Vm, list: Value| {
            let items = list.to::<List>()?;
            Ok(Value::string(text!(
                open,
                if items.is_empty() { r"\," } else { "" },
                joined(vm, &items, separator, tex)?,
                close
            )))
        });
    }
    install_text(vm, "texMath", "BasicList", |vm, list| {
        Ok(text!(
            tex(vm, &vm.class_of(list).into())?,
            r"\left\{",
            joined(vm, &list.to::<List>()?, r",\,", tex)?,
            r"\right\}"
        ))
    });
}

/// Null shows as nothing among the items of a list.
fn bracketed(vm: &mut Vm, open: &str, items: &[Value], close: &str) -> Result<Net> {
    // Most items are one line of text, and a run of those needs only one net.
    let (mut nets, mut run) = (Vec::new(), text!(open));
    for (index, item) in items.iter().enumerate() {
        run.extend(if index > 0 { ", " } else { "" }.bytes());
        if item.is_null() {
            continue;
        }
        match net_or_string(vm, item)? {
            Value::String(text) if !text.iter().any(u8::is_ascii_control) => run.extend_from_slice(&text),
            tall => nets.extend([row(std::mem::take(&mut run)), tall.to()?]),
        }
    }
    nets.push(row(text!(run, close)));
    Ok(Net::join(&nets))
}

fn items(vm: &mut Vm, list: &Value, separator: &str, show: Linear) -> Result<Vec<u8>> {
    let shown = each(vm, &list.to::<List>()?, |vm, item| if item.is_null() { Ok(Vec::new()) } else { show(vm, item) })?;
    Ok(shown.join(separator.as_bytes()))
}

fn sequence(vm: &mut Vm, sequence: &Value, open_single: &str, show: Linear) -> Result<Vec<u8>> {
    match sequence.spread() {
        single @ [_] => Ok(text!(open_single, joined(vm, single, "", show)?, ")")),
        _ => Ok(text!("(", items(vm, sequence, ",", show)?, ")")),
    }
}
