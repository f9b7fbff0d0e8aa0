//! Making instances of classes: `new`, and lists and tables from Rust.

use super::Vm;
use crate::{Body, FromValue, List, MutableList, Result, Table, Value, bail};
use m2k_syntax::Bracket;

impl Vm {
    /// A list of any class of lists, mutable if the class is.
    pub fn list_of_class(&self, class: &Table, items: Vec<Value>) -> Value {
        if class.is(&self.classes.list) {
            Value::list(items)
        } else if class.is(&self.classes.sequence) {
            Value::sequence(items)
        } else if class.descends_from(&self.classes.mutable_list) {
            Value::MutableList(MutableList::new(class.clone(), items))
        } else {
            Value::List(List::of_class(class.clone(), items))
        }
    }

    /// A list of the same class as `model`.
    pub fn list_like(&self, model: &Value, items: Vec<Value>) -> Value {
        self.list_of_class(self.class_of(model), items)
    }

    pub(super) fn bracketed(&self, bracket: Bracket, items: Vec<Value>) -> Value {
        match bracket {
            Bracket::Round => Value::sequence(items),
            Bracket::Curly => Value::list(items),
            Bracket::Square => self.list_of_class(&self.classes.array, items),
            Bracket::Angle => self.list_of_class(&self.classes.angle_bar_list, items),
        }
    }

    /// An empty table, mutable if its class is.
    pub fn new_table(&self, class: &Table) -> Table {
        Table::new(class, &self.classes.nothing, class.descends_from(&self.classes.mutable_hash_table))
    }

    pub fn table_from(&self, class: &Table, pairs: impl IntoIterator<Item = (Value, Value)>) -> Table {
        let table = self.new_table(class);
        pairs.into_iter().for_each(|(key, value)| table.insert(key, value));
        table
    }

    /// `new class of parent from source`, where either clause may be missing.
    pub fn construct(&mut self, class: &Value, parent: Option<&Value>, source: Option<&Value>) -> Result {
        let Value::Table(table) = class else { bail!("new: expected a hash table as prospective class") };
        let parent_table = match parent {
            None => None,
            Some(Value::Table(parent)) => Some(parent),
            Some(_) => bail!("new: expected a hash table as prospective parent"),
        };
        let key = &self.known.new_methods[2 * usize::from(parent.is_some()) + usize::from(source.is_some())];
        let method_for = |sources: &[Value]| {
            let sources = sources.iter().map(|source| self.class_of(source));
            let classes: smallvec::SmallVec<&Table, 4> =
                [table].into_iter().chain(parent_table).chain(sources).collect();
            self.lookup(key, &classes)
        };
        let whole = source.map(std::slice::from_ref).unwrap_or_default();
        let found = match source {
            Some(Value::Sequence(items)) if (2..4).contains(&items.len()) => {
                method_for(items).map(|method| (method, &**items))
            }
            _ => None,
        };
        let made = match (found.or_else(|| Some((method_for(whole)?, whole))), source) {
            (Some((method, sources)), _) => {
                let arguments: Vec<Value> = [class].into_iter().chain(parent).chain(sources).cloned().collect();
                self.call(&method, &arguments)?
            }
            (None, Some(source)) => source.clone(),
            (None, None) if table.descends_from(&self.classes.basic_list) => Value::list([]),
            (None, None) if table.descends_from(&self.classes.hash_table) => self.new_table(table).into(),
            (None, None) => bail!("'new' expected a type of list or hash table"),
        };
        self.reclassify(made, table, parent_table)
    }

    /// The same contents under another class, as `newClass` gives. No method is consulted.
    pub fn reclassify(&self, value: Value, class: &Table, parent: Option<&Table>) -> Result {
        let classes = &self.classes;
        let same_parent = parent.is_none_or(|parent| value.as_table().is_some_and(|table| table.parent().is(parent)));
        if self.class_of(&value).is(class) && same_parent {
            return Ok(value);
        }
        match &value {
            Value::Table(table) if class.descends_from(&classes.hash_table) => {
                let mutable = class.descends_from(&classes.mutable_hash_table);
                let copy = if mutable || table.is_mutable() { Table::working_copy } else { Table::copy_as };
                Ok(copy(table, class, parent.unwrap_or(table.parent()), mutable).into())
            }
            _ if class.descends_from(&classes.hash_table) => {
                bail!("expected a hash table (in absence of a 'new' method)")
            }
            _ if parent.is_some() => bail!("expected new class to be a specialization of the old one"),
            _ if class.descends_from(&classes.basic_list)
                && let Some(items) = List::from_value(&value) =>
            {
                Ok(self.list_of_class(class, items.to_vec()))
            }
            Value::Table(_) if class.descends_from(&classes.basic_list) => {
                bail!("expected a list (in absence of a 'new' method)")
            }
            // A method function keeps its identity, since its methods are filed under it.
            Value::Function(function)
                if class.descends_from(&classes.function) && !matches!(function.body, Body::Method(_)) =>
            {
                Ok(Value::function(class, function.body.clone()))
            }
            _ if value.is_function() && class.descends_from(&classes.function) => {
                Ok(Value::function(class, Body::Alias(value)))
            }
            _ if self.is_instance(&value, class) => Ok(value),
            _ => bail!("expected new class to be a specialization of the old one"),
        }
    }
}
