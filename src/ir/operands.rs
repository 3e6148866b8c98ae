//! The values that a statement uses and defines.

use super::{Ambiguity, Contents, Expr, Kind, Statement, Value};

impl Statement {
    /// Visits the values that it uses itself, and not those that its blocks use or yield.
    pub fn visit_operands(&self, mut visit: &mut impl FnMut(Value)) {
        fn leaves<'a>(exprs: impl IntoIterator<Item = &'a Expr>, visit: &mut impl FnMut(Value)) {
            exprs.into_iter().for_each(|expr| expr.visit(visit));
        }
        match &self.kind {
            Kind::Const(_) | Kind::Poison | Kind::Global(_) => {}
            Kind::Scalar { operands, .. } => operands.iter().copied().for_each(visit),
            Kind::Affine(expr) => expr.visit(visit),
            Kind::Alloc { sizes, contents, .. } => {
                leaves(sizes, visit);
                if let Contents::CopyOf(original) = contents {
                    visit(*original);
                }
            }
            Kind::Free { buffer, .. } | Kind::Dim { buffer, .. } => visit(*buffer),
            Kind::Same(buffers) => buffers.iter().copied().for_each(visit),
            Kind::Share(share) => [share.original, share.copy].into_iter().for_each(visit),
            Kind::View(view) => {
                visit(view.source);
                leaves(view.sizes.iter().chain(&view.subscripts), &mut |leaf| {
                    if !view.coordinates.contains(&leaf) {
                        visit(leaf);
                    }
                });
            }
            Kind::Load { buffer, subscripts } => {
                visit(*buffer);
                leaves(subscripts, visit);
            }
            Kind::Store { buffer, subscripts, value } => {
                [*buffer, *value].into_iter().for_each(&mut visit);
                leaves(subscripts, visit);
            }
            Kind::For(counted) => {
                leaves([&counted.lower, &counted.upper, &counted.step], visit);
                counted.initial.iter().copied().for_each(visit);
            }
            Kind::While(open) => {
                open.cond.visit(visit);
                open.initial.iter().copied().for_each(visit);
            }
            Kind::If { cond, .. }
            | Kind::Require { cond, .. }
            | Kind::Ambiguity(
                Ambiguity::Defined(cond) | Ambiguity::Undefined(cond) | Ambiguity::Choice(cond),
            ) => cond.visit(visit),
            Kind::Call { arguments, .. } => arguments.iter().copied().for_each(visit),
            Kind::Opaque(opaque) => opaque.operands.iter().copied().for_each(visit),
        }
    }

    /// Visits this statement and each inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        visit(self);
        self.kind.blocks().for_each(|block| block.walk(visit));
    }

    /// Visits the values that it uses at any depth.
    pub fn visit_uses(&self, visit: &mut impl FnMut(Value)) {
        self.walk(&mut |inner| {
            inner.visit_operands(visit);
            inner.kind.blocks().flat_map(|block| &block.yields).for_each(|value| visit(*value));
        });
    }

    /// Visits its results, and the values that are defined inside it.
    pub fn visit_definitions(&self, visit: &mut impl FnMut(Value)) {
        self.walk(&mut |inner| {
            let parameters = inner.kind.blocks().flat_map(|block| &block.parameters);
            parameters.chain(&inner.results).for_each(|value| visit(*value));
        });
    }
}
