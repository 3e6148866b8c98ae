//! What compiled code asks of the interpreter while it runs.
#![allow(unsafe_code)]

use super::{WORK_PER_STEP, translate::Tables};
use crate::refute::{
    meter::Meter,
    run::{Application, Parallelism, Stamps, Words, decode, encode},
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
};

/// The words of a launch begin with this many data, through which the code and the host talk.
pub const SCRATCH: usize = 3;

/// At most this many results of ops are kept, and this many uses of them count as one step.
const ANSWER_LIMIT: usize = 1 << 12;
const RECALLS_PER_STEP: u64 = 8;

/// What some of [`Tables::operations`] gave. Patterns repeat, and so does an op that fusion has
/// moved into a sum.
pub type Answers = FxHashMap<(usize, [Words; SCRATCH]), Words>;

/// Each takes up to two numbers.
#[derive(Clone, Copy)]
#[repr(u64)]
pub enum Service {
    /// Counts so much work. Fails if the steps or the time have run out.
    Charge,
    /// Applies one of [`Tables::operations`] to the scratch data, and puts the result first there.
    Apply,
    /// Notes one of [`Tables::accesses`], to the cell at this distance from the buffer's first.
    /// Fails if it may be a race.
    Access,
    EnterParallel,
    NextIteration,
    LeaveParallel,
}

pub struct Host<'a, 'h> {
    /// The scratch data, four pointers for each buffer, the scalars, and room for the results.
    pub words: *mut u64,
    pub tables: &'h Tables<'a>,
    pub meter: &'h Meter,
    pub parallelism: &'h mut Parallelism,
    /// For each root that may have a race.
    pub stamps: Vec<Option<Stamps<'a>>>,
    /// The root of each buffer, and its offset there.
    pub places: Vec<(usize, i64)>,
    pub answers: &'h mut Answers,
    pub recalls: u64,
    pub work: u64,
    /// It cannot unwind through the code, which is told to stop instead.
    pub panic: Option<Box<dyn Any + Send>>,
}

/// Gives one if the service failed.
pub extern "C" fn serve(host: &mut Host, service: Service, first: u64, second: u64) -> u64 {
    let succeeded = catch_unwind(AssertUnwindSafe(|| host.serve(service, first, second)));
    u64::from(!succeeded.unwrap_or_else(|panic| {
        host.panic = Some(panic);
        false
    }))
}

impl Host<'_, '_> {
    fn serve(&mut self, service: Service, first: u64, second: u64) -> bool {
        match service {
            Service::Charge => {
                self.work += first;
                return self.meter.charge(first.div_ceil(WORK_PER_STEP));
            }
            Service::Apply => return self.apply(first as usize),
            Service::Access => return self.access(first as usize, second as i64),
            Service::EnterParallel => self.parallelism.enter(),
            Service::NextIteration => self.parallelism.next_iteration(),
            Service::LeaveParallel => self.parallelism.leave(),
        }
        true
    }

    fn apply(&mut self, operation: usize) -> bool {
        // The code waits, and the words hold at least so many.
        let scratch = unsafe { &mut *self.words.cast::<[Words; SCRATCH]>() };
        let (op, flags, types, result) = &self.tables.operations[operation];
        scratch[types.len()..].fill(Words::default());
        let question = (operation, *scratch);
        if let Some(answer) = self.answers.get(&question) {
            scratch[0] = *answer;
            self.recalls += 1;
            return !self.recalls.is_multiple_of(RECALLS_PER_STEP) || self.meter.charge(1);
        }
        let data = scratch.iter().zip(types).map(|(words, ty)| decode(*words, *ty));
        let data = SmallVec::<[_; SCRATCH]>::from_iter(data);
        let operands = SmallVec::<[_; SCRATCH]>::from_iter(&data);
        let Ok(datum) = Application::new(*op, *flags, types, *result, false).apply(&operands)
        else {
            return false;
        };
        if self.answers.len() == ANSWER_LIMIT {
            self.answers.clear();
        }
        scratch[0] = encode(&datum, *result);
        self.answers.insert(question, scratch[0]);
        self.meter.charge(1)
    }

    fn access(&mut self, access: usize, distance: i64) -> bool {
        let (buffer, statement, stores) = self.tables.accesses[access];
        let (root, offset) = self.places[buffer];
        let stamps = self.stamps[root].as_mut().expect("the root may have a race");
        stamps.record(self.parallelism, (offset + distance) as usize, (statement, stores)).is_none()
    }
}
