//! The question that the prover and the refuter are both asked, and what passes between them.

use crate::{
    ir::{
        Aliasing, Bits, BufferType, Effects, Function, Hazard, Kind, Library, Loan, Module, Name,
        Origin, Outside, Overlap, Statement, TooLong,
    },
    limits::{Deadline, with_stack},
};
use rustc_hash::FxHashSet;
use std::{cell::OnceCell, collections::BTreeSet};

/// The most statements that inlining may add by repeating a callee.
const MAX_REPEATED: usize = 250_000;

/// Does `target` refine `source`? The two have the same signature.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    pub source: Program<'a>,
    pub target: Program<'a>,
    pub assumptions: Assumptions,
    /// The inputs that may overlap. All others are distinct.
    pub overlaps: &'a [Overlap],
    /// The proof is to stand for calls, which may pass what no input is, such as poison.
    pub for_callers: bool,
    /// Code that is in neither program may look at the bits of a NaN.
    pub shows_nan_bits: bool,
}

impl<'a> Problem<'a> {
    /// A problem in which no inputs overlap.
    pub fn new(source: Program<'a>, target: Program<'a>) -> Problem<'a> {
        Problem {
            source,
            target,
            assumptions: Assumptions::default(),
            overlaps: &[],
            for_callers: false,
            shows_nan_bits: false,
        }
    }

    /// The inputs that may overlap by the rules of `docs/trust.md`, where that could matter.
    pub fn possible_overlaps(&self) -> Result<Vec<Overlap>, TooLong> {
        let Function { body, promises, .. } = self.source.function;
        let is_open = |value: &&_| {
            let ty = self.source.function.type_of(**value);
            let is_value = ty.scalar().is_some() || ty.is_value_buffer();
            !is_value && !promises.unaliased.contains(value) && !promises.noalias.contains(value)
        };
        let has_global = [self.source.module, self.target.module].iter().any(|module| {
            module.unnamed_global.is_some() || module.globals.values().any(|it| !it.constant)
        });
        if body.parameters.iter().filter(is_open).count() + usize::from(has_global) < 2 {
            return Ok(Vec::new());
        }
        Ok(Aliasing::overlaps(self.source.aliasing()?, self.target.aliasing()?))
    }

    /// The tensor arguments that the source and the target update in place.
    pub fn loans(&self) -> Result<(Vec<Loan>, Vec<Loan>), TooLong> {
        if !(self.source.shares() && self.target.shares()) {
            return Ok(Default::default());
        }
        Ok(Aliasing::loans(self.source.aliasing()?, self.target.aliasing()?))
    }

    /// `None` for a type without semantics.
    pub fn type_of(&self, buffer: &Outside) -> Option<&'a BufferType> {
        let function = self.source.function;
        match buffer {
            Outside::Argument(position) => {
                function.type_of(function.body.parameters[*position]).buffer()
            }
            Outside::Global(name) => {
                let modules = [self.source.module, self.target.module];
                modules.into_iter().find_map(|module| Some(&module.globals.get(name)?.ty))
            }
        }
    }
}

/// A function with the callees and globals that it sees.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub function: &'a Function,
    pub module: &'a Module,
    pub analyses: &'a Analyses,
}

/// What is found out about a program once, for all the attempts of a check.
#[derive(Debug, Default)]
pub struct Analyses {
    pub deadline: Option<Deadline>,
    /// Its side of [`Problem::loans`].
    pub loans: Vec<Loan>,
    aliasing: OnceCell<Result<Aliasing, TooLong>>,
}

impl<'a> Program<'a> {
    /// Visits each statement of the function and of all that it can call.
    pub fn walk(self, visit: &mut impl FnMut(&'a Function, &'a Statement)) {
        let (mut pending, mut seen) = (vec![self.function], BTreeSet::new());
        while let Some(function) = pending.pop() {
            function.body.walk(&mut |statement| {
                visit(function, statement);
                if let Kind::Call { callee, .. } = &statement.kind
                    && seen.insert(callee)
                {
                    pending.extend(self.module.functions.get(callee).map(|defined| &**defined));
                }
            });
        }
    }

    /// Whether a statement that [`walk`](Self::walk) visits passes the test.
    pub fn any(self, mut test: impl FnMut(&'a Function, &'a Statement) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |function, statement| found = found || test(function, statement));
        found
    }

    /// Whether it may free a buffer that its caller can see.
    pub fn may_free(self) -> bool {
        let (mut own, mut found) = (BTreeSet::new(), false);
        self.walk(&mut |function, statement| match &statement.kind {
            Kind::Alloc { .. } => _ = own.insert((&function.name, statement.results[0])),
            Kind::View(view) if own.contains(&(&function.name, view.source)) => {
                own.insert((&function.name, statement.results[0]));
            }
            Kind::Free { buffer, .. } => found |= !own.contains(&(&function.name, *buffer)),
            Kind::Opaque(opaque) => found |= opaque.frees,
            Kind::Call { callee, library, .. } => found |= self.may_free_in(callee, *library),
            _ => {}
        });
        found
    }

    /// Whether a callee that looks external may free a buffer.
    pub fn may_free_in(self, callee: &Name, library: Option<Library>) -> bool {
        self.module.hidden.contains(callee) || library == Some(Library::Frees)
    }

    /// An op at which a copy may not do what the memory that it stands for would.
    pub fn hazard(
        self,
        wanted: Hazard,
        overlaps: &[Overlap],
    ) -> Result<Option<&'a Origin>, TooLong> {
        let loans = &self.analyses.loans;
        Ok(if self.shares() { self.aliasing()?.hazard(wanted, overlaps, loans) } else { None })
    }

    /// An op at which each run reads a tensor whose buffer it has overwritten.
    pub fn certain_stale_read(self) -> Option<&'a Origin> {
        let may_stop = |_, it: &Statement| match &it.kind {
            Kind::Call { callee, .. } => !self.module.functions.contains_key(callee),
            Kind::Opaque(opaque) => matches!(opaque.effects, Effects::Stops | Effects::Any),
            _ => false,
        };
        (self.shares() && !self.any(may_stop)).then(|| self.aliasing().ok())??.certain_stale_read()
    }

    /// Whether a copy in it stands for shared memory.
    pub fn shares(self) -> bool {
        self.any(|_, it| matches!(it.kind, Kind::Share(share) if share.sharing.joins()))
    }

    /// An op that promises two buffers to be distinct, although they may not be.
    pub fn broken_promise(self, overlaps: &[Overlap]) -> Result<Option<&'a Origin>, TooLong> {
        let mut groups = self.module.functions.values().flat_map(|f| &f.promises.apart);
        let promises = groups.any(|group| group.len() > 1);
        Ok(if promises { self.aliasing()?.broken_promise(overlaps) } else { None })
    }

    pub fn aliasing(self) -> Result<&'a Aliasing, TooLong> {
        let aliasing = self.analyses.aliasing.get_or_init(|| {
            self.check_length()?;
            Aliasing::of(self.function, self.module, self.analyses.deadline.unwrap_or_default())
        });
        aliasing.as_ref().map_err(|too_long| *too_long)
    }

    /// Fails if its calls cannot be inlined. Counting takes no memory, and far less time than that.
    pub fn check_length(self) -> Result<(), TooLong> {
        let mut room = MAX_REPEATED;
        self.walk(&mut |_, _| room += 1);
        self.inline_into(&mut room, &mut FxHashSet::default());
        if room > 0 { Ok(()) } else { Err(TooLong::ForTheLimit) }
    }

    fn inline_into(self, room: &mut usize, callers: &mut FxHashSet<&'a Name>) {
        if *room == 0 || !callers.insert(&self.function.name) {
            return;
        }
        self.function.body.walk(&mut |statement| {
            *room = room.saturating_sub(1);
            if let Kind::Call { callee, .. } = &statement.kind
                && let Some(function) = self.module.functions.get(callee)
            {
                with_stack(|| Program { function, ..self }.inline_into(room, callers));
            }
        });
        callers.remove(&self.function.name);
    }

    /// Whether it, or a function that it calls, takes an argument for a whole allocation.
    pub fn takes_whole(self) -> bool {
        self.any(|function, _| !function.takes_whole.is_empty())
    }

    /// Whether a chain of calls leads back to the function.
    pub fn is_recursive(self) -> bool {
        let name = &self.function.name;
        self.any(|_, it| matches!(&it.kind, Kind::Call { callee, .. } if callee == name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Source,
    Target,
}

/// What the user lets hec assume.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assumptions {
    /// Every integer argument wider than `i1` is at least zero.
    pub nonnegative: bool,
    /// Float addition and multiplication carry `reassoc`.
    pub reassoc: bool,
}

/// Part of an input at which a proof failed. It is a guess: only the interpreter can confirm it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hint {
    /// Scalar arguments, by position.
    pub arguments: Vec<(usize, Bits)>,
    /// Sizes of buffer arguments, by position and axis.
    pub sizes: Vec<(usize, usize, i64)>,
    /// Values to try in a buffer argument, by position. Without subscripts the cell is not known.
    pub cells: Vec<(usize, Option<Vec<i64>>, Bits)>,
}
