//! Which of the assumptions in `docs/trust.md` a proof rests on.

use crate::{
    ir::{Flags, Function, Kind, Storage},
    problem::Problem,
};

bitflags::bitflags! {
    /// Those that speak of something in the two programs.
    #[derive(Clone, Copy, Default)]
    pub struct Assumed: u8 {
        const BUFFERS = 1;
        const SIZES = 1 << 1;
        const ALLOCATION = 1 << 2;
        const EXTERNAL_CALLS = 1 << 3;
        const FREEDOM = 1 << 4;
    }
}

impl Assumed {
    pub fn in_problem(problem: &Problem) -> Assumed {
        let mut assumed = Assumed::empty();
        for program in [problem.source, problem.target] {
            program.walk(&mut |_, statement| match &statement.kind {
                Kind::Call { callee, .. } if program.module.functions.contains_key(callee) => {}
                kind => assumed |= Assumed::in_statement(kind),
            });
        }
        assumed
    }

    /// It takes a call for an external one.
    pub fn in_statement(kind: &Kind) -> Assumed {
        match kind {
            Kind::Global(_) => Assumed::BUFFERS,
            Kind::Alloc { storage: Storage::Heap | Storage::Stack, .. } => {
                Assumed::ALLOCATION | Assumed::SIZES
            }
            Kind::Call { .. } => Assumed::EXTERNAL_CALLS,
            Kind::Scalar { flags, .. } if flags.intersects(Flags::LICENSES) => Assumed::FREEDOM,
            Kind::For(counted) if counted.parallel && !counted.initial.is_empty() => {
                Assumed::SIZES | Assumed::FREEDOM
            }
            Kind::For(_) | Kind::While(_) | Kind::If { .. } | Kind::View(_) => Assumed::SIZES,
            Kind::Dim { .. } | Kind::Load { .. } | Kind::Store { .. } | Kind::Alloc { .. } => {
                Assumed::SIZES
            }
            _ => Assumed::empty(),
        }
    }

    /// Their names in the record of a function, with those that its arguments and a flag call for.
    pub fn names(mut self, function: &Function, reassoc: bool) -> Vec<&'static str> {
        if function.body.parameters.iter().any(|&x| function.type_of(x).is_memref()) {
            self |= Assumed::BUFFERS;
        }
        if reassoc {
            self |= Assumed::FREEDOM;
        }
        let all = [
            ("distinct-buffers", Assumed::BUFFERS),
            ("realistic-sizes", Assumed::SIZES),
            ("allocation-succeeds", Assumed::ALLOCATION),
            ("external-calls", Assumed::EXTERNAL_CALLS),
            ("freedom-per-use", Assumed::FREEDOM),
        ];
        all.into_iter().filter_map(|(name, one)| self.contains(one).then_some(name)).collect()
    }
}
