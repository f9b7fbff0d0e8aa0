//! The classes that the runtime itself knows.

use crate::{Table, Value};

/// Built-in types have Macaulay2's hash codes, since the codes of their instances depend on them.
const FIRST_SERIAL: u64 = 1_000_000;
pub(crate) const CACHE_TABLE_SERIAL: u64 = FIRST_SERIAL + 12;
pub(crate) const LIST_SERIAL: u64 = FIRST_SERIAL + 41;

macro_rules! classes {
    ($($field:ident: $name:literal, $parent:ident, $class:ident, $serial:literal;)*) => {
        pub struct Classes {
            $(pub $field: Table,)*
        }

        impl Classes {
            pub(crate) fn new() -> Classes {
                let classes = Classes { $($field: Table::unclassified(FIRST_SERIAL + $serial, true),)* };
                $(classes.$field.classify(&classes.$class, &classes.$parent);)*
                classes
            }

            pub(crate) fn named(&self) -> Vec<(&'static str, Table)> {
                vec![$(($name, self.$field.clone()),)*]
            }
        }
    };
}

// The field, the name, the parent, the class, and the hash code's offset.
classes! {
    thing: "Thing", thing, type_, 8;
    hash_table: "HashTable", thing, type_, 9;
    mutable_hash_table: "MutableHashTable", hash_table, type_, 10;
    type_: "Type", mutable_hash_table, type_, 11;
    cache_table: "CacheTable", mutable_hash_table, type_, 12;
    basic_list: "BasicList", thing, type_, 13;
    mutable_list: "MutableList", basic_list, type_, 14;
    time: "Time", basic_list, type_, 15;
    option: "Option", basic_list, type_, 16;
    option_table: "OptionTable", hash_table, type_, 17;
    file: "File", thing, type_, 18;
    function: "Function", thing, type_, 19;
    function_closure: "FunctionClosure", function, type_, 20;
    compiled_function: "CompiledFunction", function, type_, 21;
    compiled_function_closure: "CompiledFunctionClosure", function, type_, 22;
    symbol: "Symbol", thing, type_, 23;
    keyword: "Keyword", symbol, type_, 24;
    function_body: "FunctionBody", thing, type_, 29;
    error: "Error", thing, type_, 31;
    net: "Net", thing, type_, 32;
    string: "String", net, type_, 34;
    boolean: "Boolean", thing, type_, 35;
    dictionary: "Dictionary", thing, type_, 36;
    local_dictionary: "LocalDictionary", dictionary, type_, 37;
    global_dictionary: "GlobalDictionary", dictionary, type_, 38;
    visible_list: "VisibleList", basic_list, type_, 40;
    list: "List", visible_list, type_, 41;
    sequence: "Sequence", visible_list, type_, 42;
    array: "Array", visible_list, type_, 43;
    ring: "Ring", type_, type_, 46;
    ring_element: "RingElement", basic_list, type_, 47;
    number: "Number", thing, type_, 48;
    inexact_number: "InexactNumber", number, type_, 49;
    zz: "ZZ", number, ring, 50;
    qq: "QQ", number, ring, 51;
    ring_family: "RingFamily", type_, type_, 52;
    inexact_field_family: "InexactFieldFamily", ring_family, type_, 53;
    rr: "RR", inexact_number, inexact_field_family, 54;
    cc: "CC", inexact_number, inexact_field_family, 55;
    nothing: "Nothing", thing, type_, 69;
    symbol_body: "SymbolBody", thing, type_, 75;
    angle_bar_list: "AngleBarList", visible_list, type_, 82;
    virtual_tally: "VirtualTally", hash_table, type_, 382;
    tally: "Tally", virtual_tally, type_, 384;
    set: "Set", tally, type_, 386;
    self_initializing_type: "SelfInitializingType", type_, type_, 400;
    iterator: "Iterator", function_closure, self_initializing_type, 401;
    method_function: "MethodFunction", compiled_function_closure, type_, 402;
    method_function_single: "MethodFunctionSingle", function_closure, type_, 403;
    method_function_binary: "MethodFunctionBinary", function_closure, type_, 404;
    method_function_with_options: "MethodFunctionWithOptions", function_closure, type_, 405;
}

impl Classes {
    #[inline]
    pub fn of<'a>(&'a self, value: &'a Value) -> &'a Table {
        match value {
            Value::Null => &self.nothing,
            Value::False | Value::True => &self.boolean,
            Value::Int(_) | Value::Big(_) => &self.zz,
            Value::Rational(_) => &self.qq,
            Value::Double(_) | Value::Real(_) => &self.rr,
            Value::Complex(_) => &self.cc,
            Value::String(_) => &self.string,
            Value::Net(_) => &self.net,
            Value::Symbol(symbol) if symbol.body().keyword => &self.keyword,
            Value::Symbol(_) => &self.symbol,
            Value::Sequence(_) => &self.sequence,
            Value::List(list) => list.special_class().unwrap_or(&self.list),
            Value::MutableList(list) => &list.class,
            Value::Table(table) => table.class(),
            Value::Closure(_) => &self.function_closure,
            Value::Function(function) => &function.class,
            Value::Object(object) => &object.class,
        }
    }
}
