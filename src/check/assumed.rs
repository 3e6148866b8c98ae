//! Which of the assumptions in `docs/trust.md` a proof rests on.

use crate::{
    ir::{Flags, Kind, Storage},
    problem::Problem,
};

/// Those that speak of something in the two programs, by their names in a record.
pub fn of(problem: &Problem) -> Vec<&'static str> {
    let function = problem.source.function;
    let mut buffers = function.body.parameters.iter().any(|&x| function.type_of(x).is_memref());
    let (mut sizes, mut allocates, mut calls, mut is_free) = Default::default();
    for program in [problem.source, problem.target] {
        program.walk(&mut |_, statement| match &statement.kind {
            Kind::Global(_) => buffers = true,
            Kind::Alloc { storage: Storage::Heap | Storage::Stack, .. } => allocates = true,
            Kind::Call { callee, .. } => calls |= !program.module.functions.contains_key(callee),
            Kind::Scalar { flags, .. } => is_free |= flags.intersects(Flags::LICENSES),
            Kind::For(counted) => {
                sizes = true;
                is_free |= counted.parallel && !counted.initial.is_empty();
            }
            Kind::While(_) | Kind::If { .. } | Kind::View(_) | Kind::Dim { .. } => sizes = true,
            Kind::Load { .. } | Kind::Store { .. } | Kind::Alloc { .. } => sizes = true,
            _ => {}
        });
    }
    let all = [
        ("distinct-buffers", buffers),
        ("realistic-sizes", sizes || allocates),
        ("allocation-succeeds", allocates),
        ("external-calls", calls),
        ("freedom-per-use", is_free || problem.assumptions.reassoc),
    ];
    all.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)).collect()
}
