//! Which loops can be compiled, and for what each was compiled so far.

use super::{host::Answers, independence::separates, jit::Code, translate::Tables};
use crate::{
    ir::{Effects, Function, Interval, Kind, Statement, Value},
    refute::{input::Point, run::Planes},
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use std::{cell::RefCell, rc::Rc};

/// A longer nest would take too long to compile. The loops inside it are tried instead.
const STATEMENT_LIMIT: usize = 4000;
/// A nest is compiled for at most this many settings in one run.
const KERNEL_LIMIT: usize = 32;
/// An integer from outside is compiled in until the nest has this many kernels: for a full tile,
/// and for the last one.
const CONSTANT_KERNELS: usize = 2;

pub const ONLY_BITS: Planes = [true, false, false, false];

/// A loop whose statements all work on scalars of at most 64 bits.
pub struct Nest<'a> {
    pub statement: &'a Statement,
    /// The buffers from outside, and how each is used.
    pub buffers: IndexMap<Value, Usage>,
    pub scalars: IndexSet<Value>,
    pub has_parallel_loop: bool,
    pub has_assert: bool,
    /// The scalars that changed from one launch to another.
    pub varying: FxHashSet<Value>,
    pub kernels: Vec<(Setting, Rc<Kernel<'a>>)>,
    attempts: usize,
    pub launches: u64,
    /// That of the last launch.
    pub work: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub loads: bool,
    pub stores: bool,
    /// Two iterations of a parallel loop in the nest may use a cell that one of them stores to.
    pub is_shared: bool,
}

/// All that a kernel takes for granted of its operands.
#[derive(Clone, Default, PartialEq)]
pub struct Setting {
    pub roots: Vec<RootSetting>,
    pub buffers: Vec<BufferSetting>,
    pub scalars: Vec<ScalarSetting>,
    /// It matters that a loop is parallel: for a race, or for the order of events.
    pub watches_parallel_loops: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct RootSetting {
    pub planes: Planes,
    /// Each access must be checked for a race.
    pub may_race: bool,
}

#[derive(Clone, PartialEq)]
pub struct BufferSetting {
    pub root: usize,
    pub shape: Point,
    pub strides: Point,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScalarSetting {
    Integer(i64),
    /// Any integer in [`SMALL`].
    Small,
    Variable(Planes),
}

/// The offset of a tile is in this range, and then no subscript that is made of it can overflow.
pub const SMALL: Interval = Interval { low: 0, high: u32::MAX as i128 };

impl ScalarSetting {
    /// That of an integer which changes from one launch to another.
    pub fn varying(integer: i64) -> ScalarSetting {
        match SMALL.contains(Interval::point(integer)) {
            true => ScalarSetting::Small,
            false => ScalarSetting::Variable(ONLY_BITS),
        }
    }
}

/// A nest as machine code.
pub struct Kernel<'a> {
    pub code: Code,
    pub tables: Tables<'a>,
    pub answers: RefCell<Answers>,
}

impl<'a> Nest<'a> {
    pub fn of(statement: &'a Statement, function: &Function) -> Option<Nest<'a>> {
        let is_narrow = |value: Value| function.type_of(value).element().map(|ty| ty.width() <= 64);
        let (mut fits, mut size, mut has_assert, mut parallel) = (true, 0, false, Vec::new());
        let mut buffers = IndexMap::<Value, Usage>::new();
        statement.walk(&mut |inner| {
            size += 1;
            match &inner.kind {
                Kind::Const(_) | Kind::Poison | Kind::Scalar { .. } | Kind::Affine(_) => {}
                Kind::If { .. } | Kind::While(_) | Kind::Require { .. } | Kind::Ambiguity(_) => {}
                Kind::Dim { buffer, .. } => _ = buffers.entry(*buffer).or_default(),
                Kind::Load { buffer, .. } => buffers.entry(*buffer).or_default().loads = true,
                Kind::Store { buffer, .. } => buffers.entry(*buffer).or_default().stores = true,
                Kind::For(counted) if !counted.parallel => {}
                Kind::For(counted) if counted.initial.is_empty() => parallel.push(inner),
                Kind::Opaque(opaque) if opaque.effects == Effects::Stops => has_assert = true,
                _ => fits = false,
            }
        });
        (fits && size <= STATEMENT_LIMIT).then_some(())?;
        let (mut defined, mut scalars) = (FxHashSet::default(), IndexSet::new());
        statement.visit_definitions(&mut |value| _ = defined.insert(value));
        statement.visit_uses(&mut |value| {
            if !defined.contains(&value) && !buffers.contains_key(&value) {
                scalars.insert(value);
            }
        });
        let mut values = defined.iter().chain(&scalars);
        values.clone().all(|&value| function.type_of(value).scalar().is_some()).then_some(())?;
        (values.all(|&it| is_narrow(it) == Some(true))).then_some(())?;
        for (&buffer, usage) in buffers.iter_mut().filter(|(_, usage)| usage.stores) {
            usage.is_shared = !parallel.iter().all(|counted| separates(counted, buffer));
        }
        let (varying, kernels, attempts, launches, work) = Default::default();
        Some(Nest {
            statement,
            buffers,
            scalars,
            has_parallel_loop: !parallel.is_empty(),
            has_assert,
            varying,
            kernels,
            attempts,
            launches,
            work,
        })
    }

    pub fn kernel(&self, setting: &Setting) -> Option<Rc<Kernel<'a>>> {
        self.kernels.iter().find(|(known, _)| known == setting).map(|(_, kernel)| kernel.clone())
    }

    pub fn give_up(&mut self) {
        self.attempts = KERNEL_LIMIT;
    }

    /// Changes a setting that has no kernel into one that is worth compiling, if there is any.
    pub fn generalize(&mut self, setting: &mut Setting) -> Option<()> {
        if let Some((last, _)) =
            self.kernels.last().filter(|_| self.kernels.len() >= CONSTANT_KERNELS)
        {
            for (value, old, new) in
                itertools::izip!(&self.scalars, &last.scalars, &mut setting.scalars)
            {
                if let ScalarSetting::Integer(integer) = *new
                    && old != new
                {
                    self.varying.insert(*value);
                    *new = ScalarSetting::varying(integer);
                }
            }
        }
        self.attempts += 1;
        (self.attempts <= KERNEL_LIMIT).then_some(())
    }
}
