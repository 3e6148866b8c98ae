//! Drops the statements that only describe a pointer or a struct which nothing needs.

use super::Importer;
use crate::{
    ir::{Block, Contents, Effects, Expr, Kind, Statement, Storage},
    limits::with_stack,
};

impl Importer {
    /// Gives whether each value is still used.
    pub fn sweep(&self, body: &mut Block) -> Vec<bool> {
        let mut used = vec![false; self.types.len()];
        // A call may be given one of these in place of its argument.
        self.known.ranked.values().for_each(|value| used[value.0 as usize] = true);
        self.sweep_block(body, &mut used);
        used
    }

    /// Goes backward, so that each use is seen before its definition.
    fn sweep_block(&self, block: &mut Block, used: &mut [bool]) {
        block.yields.iter().for_each(|value| used[value.0 as usize] = true);
        block.statements.reverse();
        block.statements.retain_mut(|statement| {
            if self.is_harmless(statement)
                && statement.results.iter().all(|it| !used[it.0 as usize])
            {
                return false;
            }
            statement.visit_operands(&mut |value| used[value.0 as usize] = true);
            for inner in Vec::from_iter(statement.kind.blocks_mut()).into_iter().rev() {
                with_stack(|| self.sweep_block(inner, used));
            }
            true
        });
        block.statements.reverse();
    }

    /// Whether it has no effect, and is never undefined.
    fn is_harmless(&self, statement: &Statement) -> bool {
        let are_fixed = |sizes: &[Expr]| sizes.iter().all(|size| size.as_constant() >= Some(0));
        match &statement.kind {
            Kind::Const(_) | Kind::Poison | Kind::Affine(_) | Kind::Dim { .. } => true,
            Kind::Scalar { op, operands, .. } => {
                !op.divides() || self.known.integers.get(&operands[1]) > Some(&0)
            }
            Kind::Opaque(opaque) => opaque.effects == Effects::None,
            Kind::View(_) if self.lowered.raised.contains(&statement.results[0]) => true,
            Kind::View(view) => {
                are_fixed(&view.sizes)
                    && view
                        .subscripts
                        .iter()
                        .all(|at| !at.any(|leaf| !view.coordinates.contains(&leaf)))
            }
            Kind::Alloc { sizes, storage: Storage::Value, contents: Contents::Poison, .. } => {
                are_fixed(sizes)
            }
            _ => false,
        }
    }
}
