//! The normal form: a function as steps on roots, which share no cell.
//!
//! Pure ops float as terms, so their order, place and repetition no longer show. Calls are inlined
//! and views resolved. Carried values, results and the history of events live in roots, so that
//! memory is the only state. Every step is total, and all undefined behavior is a `Require`.

mod asserts;
mod build;
mod forward;
mod print;
mod prune;
mod substitute;

pub use asserts::{ASSERTED, as_events, has_assert};
pub use build::{Forms, Input, build};
pub use forward::forward;
pub use print::{Printer, print};
pub use prune::prune;
pub use substitute::Substitution;

use super::arena::{Arena, Guard, Index, Root};
use crate::{
    ir::{Cond, Expr, Name, Origin, Term},
    limits::with_stack,
};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::hash::{Hash, Hasher};

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub origin: Origin,
}

/// A variable that a step defines is visible after it, in that block and below.
#[derive(Clone, Debug, Hash)]
pub enum Action {
    /// A local root starts anew, full of poison. Only the rest of this block uses it.
    Alloc(Root),
    Load {
        var: Term,
        place: Place,
    },
    Store {
        place: Place,
        value: Term,
    },
    /// Replaces all cells.
    Fill {
        root: Root,
        contents: Term,
    },
    /// Defines `var` as an unknown function of the operands and of the contents of the roots.
    Opaque {
        var: Term,
        function: Name,
        nature: Nature,
        operands: Vec<Term>,
        roots: Vec<Root>,
    },
    /// The last event may have ended the program. A run that ends here is defined, so nothing after
    /// this step can excuse what came before.
    MayStop,
    Require {
        guard: Guard,
        failure: &'static str,
    },
    /// Ends the program unless the guard holds. Only the events so far show, and not which assert it was.
    Assert(Guard),
    For(Box<Loop>),
    If {
        guard: Guard,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// Runs `before`, and while the guard holds, `after` and `before` again. The guard and `after`
    /// see the variables of `before`.
    While {
        before: Vec<Step>,
        guard: Guard,
        after: Vec<Step>,
    },
}

/// What an opaque step stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nature {
    Function,
    /// Each run of it may give another value. The source may choose as the target did, so each of
    /// its runs can stand for one of the target's, and for no second one.
    Choice,
    /// What a store does to a buffer that may overlap its own. It is a function too.
    Overlap,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub root: Root,
    pub subscripts: Vec<Index>,
}

#[derive(Clone, Debug, Hash)]
pub struct Loop {
    pub var: Term,
    pub lower: Index,
    pub upper: Index,
    /// Positive.
    pub step: Index,
    pub body: Vec<Step>,
    /// For a parallel loop, the roots of its reductions.
    pub parallel: Option<Vec<Root>>,
}

impl Loop {
    /// A sequential loop with a new variable, from which `body` makes its steps.
    pub fn new(
        arena: &mut Arena,
        [lower, upper, step]: [Index; 3],
        body: impl FnOnce(&mut Arena, Index) -> Vec<Step>,
    ) -> Loop {
        let var = arena.induction_variable([&lower, &upper, &step]);
        Loop { var, lower, upper, step, body: body(arena, Expr::leaf(var)), parallel: None }
    }

    /// The trip count, or a number below one if the loop is empty.
    pub fn trips(&self) -> Index {
        (self.upper.clone() - self.lower.clone()).ceil_div(self.step.clone())
    }

    /// The trip count.
    pub fn count(&self) -> Index {
        self.trips().maximum(Expr::constant(0))
    }

    pub fn is_empty(&self) -> Guard {
        self.lower.clone().at_least(self.upper.clone())
    }

    pub fn bounds(&self) -> [Index; 3] {
        [self.lower.clone(), self.upper.clone(), self.step.clone()]
    }

    /// That the loop has an iteration at `value`.
    pub fn reaches(&self, value: &Index) -> Guard {
        let distance = value.clone() - self.lower.clone();
        let aligned = distance.clone().modulo(self.step.clone()).equals(0);
        Cond::all([distance.at_least(0), value.clone().below(self.upper.clone()), aligned])
    }

    /// What holds in the body.
    pub fn domain(&self) -> Guard {
        self.reaches(&Expr::leaf(self.var))
    }

    /// A copy of the body for the iteration at `value`.
    pub fn body_at(&self, arena: &mut Arena, value: Index) -> Vec<Step> {
        Substitution::of(self.var, value).steps(arena, &self.body)
    }

    /// The same body over other bounds.
    pub fn over(&self, arena: &mut Arena, bounds: [Index; 3]) -> Loop {
        Loop::new(arena, bounds, |arena, var| self.body_at(arena, var))
    }
}

impl Action {
    /// An opaque step that gives the same whenever it is given the same.
    pub fn function(var: Term, name: &str, operands: Vec<Term>, roots: Vec<Root>) -> Action {
        Action::Opaque { var, function: name.into(), nature: Nature::Function, operands, roots }
    }
}

impl From<Loop> for Action {
    fn from(counted: Loop) -> Action {
        Action::For(Box::new(counted))
    }
}

/// Where a step came from is no part of what it does.
impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.action.hash(state)
    }
}

impl Step {
    /// Another step that came from the same op.
    pub fn doing(&self, action: Action) -> Step {
        Step { action, origin: self.origin.clone() }
    }

    pub fn is_require(&self) -> bool {
        matches!(self.action, Action::Require { .. })
    }

    /// The step and all inside it.
    pub fn walk(&self) -> impl Iterator<Item = &Step> {
        walk(std::slice::from_ref(self))
    }

    /// Whether a run may never get past this step.
    pub fn may_hang(&self) -> bool {
        self.walk().any(|step| {
            matches!(step.action, Action::While { .. } | Action::MayStop | Action::Assert(_))
        })
    }

    pub fn as_loop(&self) -> Option<&Loop> {
        match &self.action {
            Action::For(counted) => Some(counted),
            _ => None,
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Vec<Step>> {
        let blocks = match &self.action {
            Action::For(counted) => [Some(&counted.body), None],
            Action::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Action::While { before, after, .. } => [Some(before), Some(after)],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Step>> {
        let blocks = match &mut self.action {
            Action::For(counted) => [Some(&mut counted.body), None],
            Action::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Action::While { before, after, .. } => [Some(before), Some(after)],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    /// The variable that the step itself defines.
    pub fn defines(&self) -> Option<Term> {
        match &self.action {
            Action::Load { var, .. } | Action::Opaque { var, .. } => Some(*var),
            Action::For(counted) => Some(counted.var),
            _ => None,
        }
    }

    /// The root that the step itself changes.
    pub fn writes(&self) -> Option<Root> {
        match &self.action {
            Action::Store { place: Place { root, .. }, .. } | Action::Fill { root, .. } => {
                Some(*root)
            }
            _ => None,
        }
    }

    /// The roots that the step itself reads.
    pub fn reads(&self) -> &[Root] {
        match &self.action {
            Action::Load { place, .. } => std::slice::from_ref(&place.root),
            Action::Opaque { roots, .. } => roots,
            _ => &[],
        }
    }

    /// The subscripts of a load or a store.
    pub fn subscripts(&self) -> &[Index] {
        match &self.action {
            Action::Load { place, .. } | Action::Store { place, .. } => &place.subscripts,
            _ => &[],
        }
    }

    /// What holds in each of the step's [blocks](Self::blocks).
    pub fn guards(&self) -> Vec<Guard> {
        match &self.action {
            Action::For(counted) => vec![counted.domain()],
            Action::If { guard, .. } => vec![guard.clone(), !guard.clone()],
            Action::While { guard, .. } => vec![true.into(), guard.clone()],
            _ => Vec::new(),
        }
    }

    /// Calls `visit` on the step's own subscripts, bounds and comparisons.
    pub fn expressions(&self, visit: &mut impl FnMut(&Index)) {
        match &self.action {
            Action::For(counted) => {
                [&counted.lower, &counted.upper, &counted.step].into_iter().for_each(visit)
            }
            Action::Require { guard, .. }
            | Action::Assert(guard)
            | Action::If { guard, .. }
            | Action::While { guard, .. } => guard.visit_exprs(&mut |expr| visit(expr)),
            _ => self.subscripts().iter().for_each(visit),
        }
    }

    /// Calls `visit` on the terms that the step itself uses.
    pub fn uses(&self, visit: &mut impl FnMut(Term)) {
        self.expressions(&mut |expr| expr.visit(visit));
        match &self.action {
            Action::Store { value, .. } | Action::Fill { contents: value, .. } => visit(*value),
            Action::Opaque { operands, .. } => operands.iter().copied().for_each(visit),
            _ => {}
        }
    }
}

/// The steps and all inside them, each before its blocks.
pub fn walk(steps: &[Step]) -> impl Iterator<Item = &Step> {
    let mut pending = vec![steps.iter()];
    std::iter::from_fn(move || {
        loop {
            let Some(step) = pending.last_mut()?.next() else {
                pending.pop();
                continue;
            };
            let start = pending.len();
            pending.extend(step.blocks().map(|block| block.iter()));
            pending[start..].reverse();
            return Some(step);
        }
    })
}

/// Visits the steps and all inside them, inner ones first.
pub fn walk_mut(steps: &mut [Step], visit: &mut impl FnMut(&mut Step)) {
    for step in steps {
        step.blocks_mut().for_each(|block| with_stack(|| walk_mut(block, visit)));
        visit(step);
    }
}

/// The roots that the steps change and that outlive them, in the order of their first writes.
pub fn written(steps: &[Step]) -> Vec<Root> {
    let inner = allocated(steps);
    walk(steps).filter_map(Step::writes).filter(|root| !inner.contains(root)).unique().collect()
}

/// The roots that live only inside the steps.
pub fn allocated(steps: &[Step]) -> FxHashSet<Root> {
    let root = |step: &Step| if let Action::Alloc(root) = step.action { Some(root) } else { None };
    walk(steps).filter_map(root).collect()
}

/// Every term that the steps depend on, operands first.
pub fn terms_of(arena: &Arena, steps: &[Step]) -> Vec<Term> {
    let mut used = Vec::new();
    walk(steps).for_each(|step| step.uses(&mut |term| used.push(term)));
    arena.terms().reachable(used)
}

/// Drops the steps that `keep` rejects, inner ones first.
pub fn retain(steps: &mut Vec<Step>, keep: &mut impl FnMut(&Step) -> bool) {
    steps.retain_mut(|step| {
        step.blocks_mut().for_each(|block| with_stack(|| retain(block, keep)));
        keep(step)
    });
}
