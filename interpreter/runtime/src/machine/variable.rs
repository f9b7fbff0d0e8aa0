//! Assigning to symbols, with the hooks that global variables have.

use super::Vm;
use crate::{Result, Symbol, Value, bail};
use m2k_syntax::Operator;

impl Vm {
    pub fn assign(&mut self, symbol: &Symbol, value: Value) -> Result<()> {
        if symbol.is_protected() {
            let built_in = if self.core.find(symbol.name()).as_ref() == Some(symbol) { "built-in " } else { "" };
            let scope = if symbol.body().local { "local" } else { "global" };
            let origin = symbol.body().origin.as_ref().filter(|(source, _)| !source.library).map(|(source, span)| {
                format!(", originally defined at {}:{}:{}:(3):", source.name, span.start.line, span.start.column)
            });
            bail!(
                "assignment to protected {built_in}{scope} variable '{}'{}",
                symbol.name(),
                origin.unwrap_or_default()
            );
        }
        if !symbol.body().local {
            self.run_assignment_hooks(symbol, &value)?;
        }
        symbol.set(value);
        Ok(())
    }

    fn run_assignment_hooks(&mut self, symbol: &Symbol, value: &Value) -> Result<()> {
        if symbol.is_watched()
            && let Some(hooks) = self.known.assignment_hooks.get(&symbol.clone().into())
        {
            for hook in hooks.items().unwrap_or(hooks.spread()) {
                self.call(hook, &[symbol.clone().into(), value.clone()])?;
            }
        }
        let old = symbol.get();
        if let Some(hook) = self.lookup(&self.known.release_hook, &[self.class_of(&old)]) {
            self.call(&hook, &[symbol.clone().into(), old])?;
        }
        if let Some(hook) = self.lookup(&self.known.assign_hook, &[self.class_of(value)]) {
            self.call(&hook, &[symbol.clone().into(), value.clone()])?;
        }
        Ok(())
    }

    /// `target <- value`.
    pub fn assign_indirectly(&mut self, target: &Value, value: &Value) -> Result {
        const ARROW: Operator = Operator::named("<-");
        if let Value::Symbol(symbol) = target {
            return self.assign(symbol, value.clone()).map(|()| value.clone());
        }
        match self.lookup(self.operator_key(ARROW), &[self.class_of(target)]) {
            Some(method) => self.call(&method, &[target.clone(), value.clone()]),
            None => bail!("'<-': no method for object on left"),
        }
    }

    pub(super) fn note_hooked_variable(&self, table: &crate::Table, key: &Value) {
        if let Value::Symbol(symbol) = key
            && table.is(&self.known.assignment_hooks)
        {
            symbol.watch();
        }
    }
}
