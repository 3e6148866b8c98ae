//! Takes the steps of a pass again, on a copy of the IR.

use crate::{
    ir::Location,
    mlir::{
        Snapshot, Symbol,
        api::{Operation, printed, text},
    },
};
use mlir_sys::{MlirOperation, MlirStringCallback, MlirStringRef};
use std::ffi::c_void;

/// Something that can be done to copies of one op any number of times.
#[derive(Clone, Copy)]
pub struct Rerun<'a> {
    pub work: Work<'a>,
    pub start: Operation<'a>,
    /// The symbols beside `start` that it uses.
    pub siblings: &'a [&'a Symbol<'a>],
    /// Does the work on a copy, and keeps the hook from validating the passes that it runs.
    pub unvalidated: &'a dyn Fn(Operation, &mut dyn FnMut()),
}

#[derive(Clone, Copy)]
pub enum Work<'a> {
    /// An `mlir::Pass`.
    Pass(*const c_void),
    /// The fold of each op that this later state no longer has as it is.
    Folds(Operation<'a>),
}

/// The start of a step, which lasts until a moment that is no deeper.
#[derive(PartialEq)]
pub struct Moment {
    pub depth: u32,
    pub step: Step,
    /// That of a pattern.
    pub name: String,
    /// The name of the op that the step is about.
    pub op: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Whatever the enclosing step does by itself.
    Other,
    /// An attempt to apply one.
    Pattern,
    Fold,
    Transform,
    Conversion,
    /// One round of the greedy driver.
    Greedy,
}

impl Rerun<'_> {
    /// Each with the place of its op. The first is before the work, and the last after it.
    pub fn moments(self) -> Vec<(Moment, Location)> {
        let mut moments = Vec::new();
        self.run(&mut |raw, root| {
            moments.push((raw.read(), raw.op().unwrap_or(root).location().into()));
        });
        moments
    }

    /// The op at two of the `moments`. `None` if this run took other steps to get there.
    pub fn states(self, moments: &[(Moment, Location)], at: [usize; 2]) -> Option<[Snapshot; 2]> {
        let (mut now, mut states) = (0, Vec::new());
        self.run(&mut |raw, root| {
            if at.contains(&now) && raw.read() == moments[now].0 {
                if now == at[0] {
                    unsafe { hecNameValues(root.raw()) };
                }
                states.push(Snapshot::of(root));
            }
            now += 1;
        });
        states.try_into().ok()
    }

    fn run(self, listen: &mut dyn FnMut(&RawMoment, Operation)) {
        type Tell<'a> = &'a mut dyn FnMut(&RawMoment);
        unsafe extern "C" fn tell(moment: &RawMoment, data: *mut c_void) {
            unsafe { (*data.cast::<Tell>())(moment) }
        }
        let copy = Snapshot::among(self.start, self.siblings);
        let mut listen: Tell = &mut |moment| listen(moment, copy.op());
        let listener = Listener { tell, data: (&raw mut listen).cast() };
        (self.unvalidated)(copy.op(), &mut || match self.work {
            Work::Pass(pass) => unsafe { hecRerunPass(pass, copy.op().raw(), listener) },
            Work::Folds(later) => unsafe { hecRefold(later.raw(), copy.op().raw(), listener) },
        })
    }
}

/// The text of a state, in which a value has the name that it had in the first of the two.
pub fn print(state: Operation) -> String {
    let ops = if state.is("builtin.module") { state.children().collect() } else { vec![state] };
    let print =
        |op: Operation| printed(|write, data| unsafe { hecPrintNamed(op.raw(), write, data) });
    ops.into_iter().map(|op| print(op) + "\n").collect()
}

#[repr(C)]
struct RawMoment {
    depth: u32,
    step: u8,
    name: MlirStringRef,
    op: MlirOperation,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Listener {
    tell: unsafe extern "C" fn(&RawMoment, *mut c_void),
    data: *mut c_void,
}

impl RawMoment {
    fn read(&self) -> Moment {
        use Step::*;
        Moment {
            depth: self.depth,
            step: [Other, Pattern, Fold, Transform, Conversion, Greedy][usize::from(self.step)],
            name: unsafe { text(self.name) }.into(),
            op: self.op().map(|op| op.name().into()).unwrap_or_default(),
        }
    }

    fn op(&self) -> Option<Operation<'_>> {
        (!self.op.ptr.is_null()).then(|| unsafe { Operation::from_raw(self.op) })
    }
}

// From passes/Steps.cpp.
unsafe extern "C" {
    fn hecRerunPass(pass: *const c_void, root: MlirOperation, listener: Listener);
    fn hecRefold(later: MlirOperation, root: MlirOperation, listener: Listener);
    fn hecNameValues(root: MlirOperation);
    fn hecPrintNamed(op: MlirOperation, write: MlirStringCallback, data: *mut c_void);
}
