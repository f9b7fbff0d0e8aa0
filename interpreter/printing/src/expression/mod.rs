//! Expressions: formulas that are kept as they are written, so as to be shown in one or two dimensions or in TeX.

mod arithmetic;
mod compact;
mod evaluation;
mod matrices;
mod plain;
mod planar;
mod precedence;
mod tex;

use crate::view::{self, each, expression, install_text};
use m2k_runtime::{List, Result, Table, Value, Vm, bail};

macro_rules! kinds {
    ($($kind:ident: $parent:ident, $class:ident;)*) => {
        /// The classes of expressions.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($kind,)*
        }

        const KINDS: &[(Kind, &str, &str, &str)] =
            &[$((Kind::$kind, stringify!($kind), stringify!($parent), stringify!($class)),)*];
    };
}

// Each with its parent and its class.
kinds! {
    Holder: Expression, WrapperType;
    Describe: Holder, WrapperType;
    Parenthesize: Holder, WrapperType;
    OneExpression: Holder, Type;
    ZeroExpression: Holder, Type;
    Sum: AssociativeExpression, WrapperType;
    Product: AssociativeExpression, WrapperType;
    DirectSum: AssociativeExpression, WrapperType;
    TensorProduct: AssociativeExpression, WrapperType;
    Equation: AssociativeExpression, HeaderType;
    Minus: Expression, WrapperType;
    Divide: Expression, HeaderType;
    Power: Expression, HeaderType;
    Subscript: Expression, HeaderType;
    Superscript: Expression, HeaderType;
    Adjacent: Expression, HeaderType;
    FunctionApplication: Expression, HeaderType;
    BinaryOperation: Expression, HeaderType;
    RowExpression: Expression, HeaderType;
    Table: Expression, HeaderType;
    MatrixExpression: Expression, HeaderType;
    VectorExpression: Expression, HeaderType;
    MapExpression: Expression, HeaderType;
    SparseVectorExpression: Expression, HeaderType;
    SparseMonomialVectorExpression: Expression, HeaderType;
}

/// In the order of `KINDS`, and so of their serial numbers.
struct Classes(Vec<Table>);

impl Kind {
    /// An expression of this class. Its parts may be any values, and are taken as they are.
    pub fn of(self, vm: &Vm, parts: impl Into<Vec<Value>>) -> Value {
        vm.list_of_class(&vm.state::<Classes>().0[self as usize], parts.into())
    }

    /// The nearest of these classes that `value` is an instance of.
    pub fn find(vm: &Vm, value: &Value) -> Option<Kind> {
        let Value::List(_) = value else { return None };
        let classes = vm.state::<Classes>();
        let position = |class: &Table| classes.0.binary_search_by_key(&class.serial(), Table::serial).ok();
        vm.class_of(value).ancestors().find_map(position).map(|index| KINDS[index].0)
    }

    fn is_holder(self) -> bool {
        self as usize <= Kind::ZeroExpression as usize
    }

    /// How many parts it has, if that is fixed.
    fn arity(self) -> Option<usize> {
        use Kind::*;
        match self {
            Holder | Describe | Parenthesize | OneExpression | ZeroExpression | Minus => Some(1),
            Divide | Power | Subscript | Superscript | Adjacent | FunctionApplication => Some(2),
            SparseVectorExpression | SparseMonomialVectorExpression => Some(2),
            BinaryOperation | MapExpression => Some(3),
            _ => None,
        }
    }
}

/// The class of an expression and its parts, which are as many as the class calls for.
fn dissect<'a>(vm: &Vm, value: &'a Value) -> Result<(Kind, &'a [Value])> {
    let (Some(kind), Some(parts)) = (Kind::find(vm, value), value.items()) else { bail!("expected an expression") };
    match kind.arity() {
        Some(arity) if arity != parts.len() => bail!("expected an expression of class {kind:?} to have length {arity}"),
        _ => Ok((kind, parts)),
    }
}

/// Like `dissect` for any value, looking through what merely holds another.
fn view_of<'a>(vm: &Vm, value: &'a Value) -> (Option<Kind>, &'a [Value]) {
    match dissect_quietly(vm, value) {
        Some((kind, [inner])) if kind.is_holder() && kind != Kind::Parenthesize => view_of(vm, inner),
        Some((kind, parts)) => (Some(kind), parts),
        None => (None, std::slice::from_ref(value)),
    }
}

fn dissect_quietly<'a>(vm: &Vm, value: &'a Value) -> Option<(Kind, &'a [Value])> {
    Kind::find(vm, value).and_then(|_| dissect(vm, value).ok())
}

/// The exponent of a free module of rank zero, which shows as `0` but is written `R^0`.
fn is_rank_zero(vm: &Vm, exponent: &Value) -> bool {
    *exponent == vm.global("moduleZero")
}

fn is_one(vm: &Vm, value: &Value) -> bool {
    matches!(view_of(vm, value), (None, [Value::Int(1)]))
}

/// What a `Holder` or a `Describe` holds, and any other value as it is.
pub fn unhold(vm: &Vm, value: &Value) -> Value {
    match dissect_quietly(vm, value) {
        Some((Kind::Holder | Kind::Describe, [inner])) => inner.clone(),
        _ => value.clone(),
    }
}

/// Makes `net`, `toString` and `texMath` of the types show what `expression` gives.
pub fn print_as_expression(vm: &Vm, types: &str) {
    vm.install("net", types, |vm: &mut Vm, value: Value| {
        expression(vm, &value).and_then(|formula| view::net_or_string(vm, &formula))
    });
    install_text(vm, "toString", types, |vm, value| {
        expression(vm, value).and_then(|formula| view::plain(vm, &formula))
    });
    install_text(vm, "texMath", types, |vm, value| expression(vm, value).and_then(|formula| view::tex(vm, &formula)));
}

pub fn register(vm: &mut Vm) {
    define_classes(vm);
    register_conversions(vm);
    let all = KINDS.iter().map(|(_, name, ..)| *name).collect::<Vec<_>>().join("|");
    vm.install("net", &all, |vm: &mut Vm, formula: Value| planar::show(vm, &formula));
    install_text(vm, "toString", &all, plain::show);
    install_text(vm, "texMath", &all, tex::show);
    precedence::register(vm, &all);
    arithmetic::register(vm);
    evaluation::register(vm, &all);
    vm.define_variable("compactMatrixForm", true);
    vm.define_variable("blockMatrixForm", false);
}

fn define_classes(vm: &mut Vm) {
    vm.define_type("HeaderType", "Type");
    vm.define_type("WrapperType", "Type");
    vm.install("SPACE", "HeaderType|WrapperType List|Sequence", |vm: &mut Vm, class: Value, parts: Value| {
        vm.construct(&class, None, Some(&parts))
    });
    vm.install("SPACE", "WrapperType Thing", |vm: &mut Vm, class: Value, part: Value| {
        vm.construct(&class, None, Some(&Value::list([part])))
    });
    vm.define_type("Expression", "BasicList");
    vm.define_type("AssociativeExpression", "Expression");
    let classes = KINDS.iter().map(|(_, name, parent, class)| vm.define_type_of_class(name, parent, class)).collect();
    vm.set_state(Classes(classes));
}

fn register_conversions(vm: &mut Vm) {
    vm.single_method("hold");
    for name in ["hold", "expression"] {
        vm.install(name, "Thing", |vm: &mut Vm, value: Value| Kind::Holder.of(vm, [value]));
        vm.install(name, "Expression", |formula: Value| formula);
    }
    vm.install("expression", "ZZ", |vm: &mut Vm, integer: rug::Integer| from_integer(vm, integer));
    vm.install("expression", "VisibleList", |vm: &mut Vm, list: Value| {
        let items = each(vm, &list.to::<List>()?, expression)?;
        Ok(Kind::Holder.of(vm, [vm.list_like(&list, items)]))
    });
    vm.install("expression", "Option", |vm: &mut Vm, sides: List| {
        let [key, value, ..] = &sides[..] else { bail!("expected an option with two sides") };
        let (key, value) = (bare_expression(vm, key)?, bare_expression(vm, value)?);
        Ok(Kind::BinaryOperation.of(vm, [vm.key("=>"), key, value]))
    });
    vm.install("expression", "Set", |vm: &mut Vm, set: Table| {
        let members = bare_expression(vm, &Value::list(set.keys()))?;
        Ok(Kind::Adjacent.of(vm, [vm.global("set"), members]))
    });
    vm.install("expression", "IndexedVariable", |vm: &mut Vm, parts: List| Kind::Subscript.of(vm, parts.to_vec()));
    print_as_expression(vm, "Option|Set|IndexedVariable");
    vm.install("describe", "Thing", |vm: &mut Vm, value: Value| {
        bare_expression(vm, &value).map(|formula| Kind::Describe.of(vm, [formula]))
    });
    vm.private_function("unhold", |vm: &mut Vm, value: Value| unhold(vm, &value));
}

fn bare_expression(vm: &mut Vm, value: &Value) -> Result {
    expression(vm, value).map(|formula| unhold(vm, &formula))
}

fn from_integer(vm: &Vm, integer: rug::Integer) -> Value {
    match integer.to_i8() {
        Some(0) => Kind::ZeroExpression.of(vm, [0.into()]),
        Some(1) => Kind::OneExpression.of(vm, [1.into()]),
        _ if integer < 0 => Kind::Minus.of(vm, [unhold(vm, &from_integer(vm, -integer))]),
        _ => Kind::Holder.of(vm, [integer.into()]),
    }
}
