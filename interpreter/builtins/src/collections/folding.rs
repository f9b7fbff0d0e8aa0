//! Combining many items into one: `fold`, `accumulate`, `sum` and `product`.

use super::collect;
use super::mapping::{each, zip};
use m2k_runtime::operators::{MINUS, PLUS, POWER, TIMES};
use m2k_runtime::{List, Operator, Result, Value, Vm, bail};

pub fn register(vm: &mut Vm) {
    vm.install("fold", "Function Thing Thing", |vm: &mut Vm, function: Value, start: Value, items: Value| {
        fold(vm, &function, Some(start), &items)
    });
    vm.install("fold", "Function Thing", |vm: &mut Vm, function: Value, items: Value| {
        fold(vm, &function, None, &items)
    });
    vm.install("fold", "VisibleList Thing Function", |vm: &mut Vm, items: List, start: Value, function: Value| {
        fold_right(vm, &function, &[&items, &[start][..]].concat(), |_| ())
    });
    vm.install("fold", "VisibleList Function", |vm: &mut Vm, items: List, function: Value| {
        fold_right(vm, &function, &items, |_| ())
    });
    vm.install(
        "accumulate",
        "Function Thing VisibleList",
        |vm: &mut Vm, function: Value, start: Value, list: Value| {
            accumulate(vm, &function, start, &list.to::<List>()?).map(|steps| vm.list_like(&list, steps))
        },
    );
    vm.install("accumulate", "Function VisibleList", |vm: &mut Vm, function: Value, list: Value| {
        let Some((start, rest)) = list.items().and_then(<[Value]>::split_first) else {
            bail!("expected a nonempty list")
        };
        accumulate(vm, &function, start.clone(), rest).map(|steps| vm.list_like(&list, steps))
    });
    vm.install(
        "accumulate",
        "VisibleList Thing Function",
        |vm: &mut Vm, list: Value, start: Value, function: Value| accumulate_right(vm, &function, &list, Some(start)),
    );
    vm.install("accumulate", "VisibleList Function", |vm: &mut Vm, list: Value, function: Value| {
        accumulate_right(vm, &function, &list, None)
    });

    vm.define_private("sumAll", vm.method_function(Default::default()));
    for (name, function, operator) in [("sum", "plus", PLUS), ("product", "times", TIMES)] {
        vm.function(function, move |vm: &mut Vm, arguments: &[Value]| combine(vm, operator, Value::unpack(arguments)));
        vm.install(name, "List", move |vm: &mut Vm, items: List| combine(vm, operator, &items));
        vm.install(name, "VisibleList|ZZ Function", move |vm: &mut Vm, items: Value, term: Value| {
            combine_terms(vm, operator, &items, &term)
        });
        vm.install(
            name,
            "VisibleList VisibleList Function",
            move |vm: &mut Vm, left: List, right: List, term: Value| {
                let terms = collect(vm, zip(&left, &right)?, |vm, pair| vm.call(&term, &pair))?;
                combine(vm, operator, &terms)
            },
        );
    }
    vm.function("minus", |vm: &mut Vm, operand: Value| vm.unary(MINUS, &operand));
    vm.function("difference", |vm: &mut Vm, left: Value, right: Value| vm.binary(MINUS, &left, &right));
    vm.function("power", |vm: &mut Vm, base: Value, exponent: Value| vm.binary(POWER, &base, &exponent));
}

fn fold(vm: &mut Vm, function: &Value, mut total: Option<Value>, items: &Value) -> Result {
    each(vm, items, |vm, item| {
        total = Some(total.take().map_or(Ok(item.clone()), |total| vm.call(function, &[total, item.clone()]))?);
        Ok(None)
    })?;
    total.ok_or_else(|| m2k_runtime::Error::new("expected a nonempty list"))
}

fn fold_right(vm: &mut Vm, function: &Value, items: &[Value], mut on_step: impl FnMut(&Value)) -> Result {
    let Some((last, rest)) = items.split_last() else { bail!("expected a nonempty list") };
    rest.iter().try_rfold(last.clone(), |total, item| vm.call(function, &[item.clone(), total]).inspect(&mut on_step))
}

fn accumulate(vm: &mut Vm, function: &Value, mut total: Value, items: &[Value]) -> Result<Vec<Value>> {
    collect(vm, items, |vm, item| {
        total = vm.call(function, &[std::mem::take(&mut total), item.clone()])?;
        Ok(total.clone())
    })
}

fn accumulate_right(vm: &mut Vm, function: &Value, list: &Value, start: Option<Value>) -> Result {
    let mut steps = Vec::new();
    fold_right(vm, function, &[&list.to::<List>()?, start.as_slice()].concat(), |step| steps.push(step.clone()))?;
    steps.reverse();
    Ok(vm.list_like(list, steps))
}

fn neutral(operator: Operator) -> Value {
    Value::Int((operator == TIMES).into())
}

fn combine(vm: &mut Vm, operator: Operator, terms: &[Value]) -> Result {
    let Some((first, rest)) = terms.split_first() else { return Ok(neutral(operator)) };
    // Adding polynomials in pairs would take quadratic time, so a type may offer to add them all at once.
    if operator == PLUS
        && rest.len() > 1
        && matches!(first, Value::Object(_))
        && let Some(method) = vm.lookup(&vm.global("sumAll"), &[vm.class_of(first), &vm.classes.list])
        && let Some(total) = vm.call(&method, &[first.clone(), Value::list(terms)])?.to::<Option<Value>>()?
    {
        return Ok(total);
    }
    rest.iter().try_fold(first.clone(), |total, term| vm.poll().and_then(|()| vm.binary(operator, &total, term)))
}

/// Objects are set aside for `combine`; anything else is taken in as it comes, so that a long sum takes no memory.
fn combine_terms(vm: &mut Vm, operator: Operator, items: &Value, term: &Value) -> Result {
    const BATCH: usize = 4096;
    let mut terms: Vec<Value> = Vec::new();
    each(vm, items, |vm, item| {
        let term = vm.apply(term, item)?;
        match &mut terms[..] {
            [total] if !matches!(total, Value::Object(_)) => total.set(vm.binary(operator, total, &term)?),
            _ => terms.push(term),
        }
        if terms.len() == BATCH {
            terms = vec![combine(vm, operator, &terms)?];
        }
        Ok(None)
    })?;
    combine(vm, operator, &terms)
}
