//! Making functions: methods, options, composition and memoization.

use m2k_runtime::{Arguments, Body, Dispatch, List, Method, MethodOptions, Options, Result, Table, Value, Vm, bail};

pub fn register(vm: &mut Vm) {
    vm.define("typicalValues", vm.new_table(&vm.classes.mutable_hash_table));
    vm.function("identity", |value: Value| value);
    vm.install("@@", "Function Function", |vm: &mut Vm, outer: Value, inner: Value| {
        vm.bound([outer, inner], |vm, bound, arguments| {
            let result = vm.call(&bound[1], arguments)?;
            vm.apply(&bound[0], &result)
        })
    });
    vm.install("_", "Function Thing", |vm: &mut Vm, function: Value, first: Value| {
        vm.bound([function, first], |vm, bound, rest| {
            let rest = Value::unpack(rest);
            vm.call(&bound[0], &[bound[1].spread(), rest].concat())
        })
    });
    vm.install("\\\\", "Function Thing", |vm: &mut Vm, function: Value, argument: Value| {
        vm.apply(&function, &argument)
    });
    vm.install("//", "Thing Function", |vm: &mut Vm, argument: Value, function: Value| vm.apply(&function, &argument));
    vm.function("uncurry", |vm: &mut Vm, function: Value, arguments: Value| {
        arguments.spread().iter().try_fold(function, |function, argument| vm.apply(&function, argument))
    });

    let things = Value::list(vec![Value::from(&vm.classes.thing); 4]);
    let defaults = [
        ("Binary", Value::False),
        ("Dispatch", things),
        ("Options", Value::Null),
        ("TypicalValue", (&vm.classes.thing).into()),
    ];
    let method = Body::WithOptions(Some(vm.option_table(&defaults)), vm.native(method));
    vm.define("method", Value::function(&vm.classes.function_closure, method));
    vm.function("lookup", |vm: &mut Vm, arguments: Arguments| {
        let Some((key, classes)) = arguments.0.split_first() else { bail!("expected a key and types") };
        let classes: Option<Vec<&Table>> = classes.iter().map(Value::as_table).collect();
        classes.map(|classes| vm.lookup(key, &classes)).ok_or_else(|| m2k_runtime::Error::new("expected a hash table"))
    });
    vm.function("installMethod", |vm: &mut Vm, arguments: Arguments| match &arguments.0[..] {
        [key, classes @ .., function] => vm.install_checked(key, classes, function),
        _ => bail!("expected 2 to 6 arguments"),
    });

    vm.install(">>", "OptionTable|List|Boolean Function", |vm: &mut Vm, defaults: Value, function: Value| {
        let defaults = match option_defaults(vm, &defaults)? {
            MethodOptions::Defaults(defaults) => Some(defaults),
            _ => None,
        };
        Ok(Value::function(&vm.classes.function_closure, Body::WithOptions(defaults, function)))
    });
    vm.function("override", |vm: &mut Vm, defaults: Option<Table>, arguments: Value| {
        let (options, rest) = vm.split_options(defaults.as_ref(), std::slice::from_ref(&arguments))?;
        Ok((options, Value::pack(&rest)))
    });
    vm.install("options", "Function", |function: Value| default_options(&function));
    vm.install("methodOptions", "Function", method_options);
    vm.install("memoize", "Function", |vm: &mut Vm, function: Value| memoize(vm, function, List::new(Vec::new())));
    vm.install("memoize", "Function List", memoize);
    vm.closure_function("memoizeValues", |function: Value| match function.function_body() {
        Some(Body::Bound(_, bound)) if let [_, table @ Value::Table(_), Value::Null] = &bound[..] => Ok(table.clone()),
        _ => bail!("expected a memoized function"),
    });
}

fn option_defaults(vm: &mut Vm, options: &Value) -> Result<MethodOptions> {
    Ok(match options {
        Value::Null => MethodOptions::None,
        Value::True => MethodOptions::Any,
        _ => MethodOptions::Defaults(vm.construct(&(&vm.classes.option_table).into(), None, Some(options))?.to()?),
    })
}

fn method(vm: &mut Vm, options: Options) -> Result {
    let is_type = |class: &Table| class.is(&vm.classes.type_);
    let dispatch = match options.get(vm, "Dispatch")? {
        Value::Table(class) => Dispatch::Whole { as_type: is_type(&class) },
        each => Dispatch::Each {
            as_types: each.to::<Vec<Table>>()?.iter().rfold(0, |bits, class| bits << 1 | u8::from(is_type(class))),
        },
    };
    let given = options.get(vm, "Options")?;
    let method = Method { dispatch, binary: options.get(vm, "Binary")?, options: option_defaults(vm, &given)? };
    let (function, typical) = (vm.method_function(method), options.get::<Table>(vm, "TypicalValue")?);
    if !typical.is(&vm.classes.thing) {
        vm.type_named("typicalValues").insert(function.clone(), typical.into());
    }
    Ok(function)
}

fn default_options(function: &Value) -> Value {
    match function.function_body() {
        Some(
            Body::WithOptions(Some(defaults), _)
            | Body::Method(Method { options: MethodOptions::Defaults(defaults), .. }),
        ) => defaults.into(),
        Some(Body::Alias(inner)) => default_options(inner),
        _ => Value::Null,
    }
}

fn method_options(vm: &mut Vm, function: Value) -> Option<Table> {
    let Some(Body::Method(method)) = function.function_body() else { return None };
    let class = |as_type: bool| Value::from(if as_type { &vm.classes.type_ } else { &vm.classes.thing });
    let dispatch = match method.dispatch {
        Dispatch::Whole { as_type } => class(as_type),
        Dispatch::Each { as_types } => (0..4).map(|index| class(as_types >> index & 1 == 1)).collect(),
    };
    let options = if matches!(method.options, MethodOptions::Any) { Value::True } else { default_options(&function) };
    let typical = vm.type_named("typicalValues").get(&function).unwrap_or(class(false));
    Some(vm.option_table(&[
        ("Binary", method.binary.into()),
        ("Dispatch", dispatch),
        ("Options", options),
        ("TypicalValue", typical),
    ]))
}

/// The null after the table tells `memoizeValues` such a function from other bound ones.
fn memoize(vm: &mut Vm, function: Value, known: List) -> Result {
    let table = vm.construct(&(&vm.classes.mutable_hash_table).into(), None, Some(&Value::list(&*known)))?;
    Ok(vm.bound([function, table, Value::Null], |vm, bound, arguments| {
        let (table, key): (Table, _) = (bound[1].to()?, Value::pack(arguments));
        table
            .get(&key)
            .map_or_else(|| vm.call(&bound[0], arguments).inspect(|value| table.insert(key.clone(), value.clone())), Ok)
    }))
}
