//! When a tensor is no longer needed. A run that forgets it then can update its copy in place, as
//! a tiled loop does once for each tile.

use crate::ir::{Block, Function, Statement, Value};
use rustc_hash::FxHashMap;

/// The tensors and vectors of a function, each at the last use in the block that defines it.
#[derive(Default)]
pub struct Lifetimes {
    statements: FxHashMap<*const Statement, Vec<Value>>,
    blocks: FxHashMap<*const Block, Vec<Value>>,
}

impl Lifetimes {
    pub fn of(function: &Function) -> Lifetimes {
        let mut lifetimes = Lifetimes::default();
        lifetimes.add(function, &function.body);
        function.body.walk(&mut |statement| {
            statement.kind.blocks().for_each(|block| lifetimes.add(function, block));
        });
        lifetimes
    }

    pub fn ending_at(&self, statement: &Statement) -> &[Value] {
        self.statements.get(&std::ptr::from_ref(statement)).map_or(&[], Vec::as_slice)
    }

    pub fn ending_with(&self, block: &Block) -> &[Value] {
        self.blocks.get(&std::ptr::from_ref(block)).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, function: &Function, block: &Block) {
        let results = block.statements.iter().flat_map(|statement| &statement.results);
        let own = block.parameters.iter().chain(results);
        let tensors = own.filter(|value| function.type_of(**value).is_value_buffer());
        let mut last = FxHashMap::from_iter(tensors.map(|value| (*value, None)));
        if last.is_empty() {
            return;
        }
        for statement in &block.statements {
            let mut note = |value| _ = last.entry(value).and_modify(|it| *it = Some(statement));
            statement.visit_uses(&mut note);
        }
        for (value, statement) in last {
            match statement.filter(|_| !block.yields.contains(&value)) {
                Some(statement) => self.statements.entry(statement).or_default().push(value),
                None => self.blocks.entry(block).or_default().push(value),
            }
        }
    }
}
