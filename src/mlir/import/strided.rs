//! Recovers subscripts from the flat offset and the strides of a `reinterpret_cast`.
//!
//! Where a stride is not constant, a flat address is not affine, and where the layout is unknown it
//! means nothing. But a lowering writes it as a sum of subscripts times the strides of one memref, the
//! *anchor*. If those subscripts are in bounds, the cast is a plain view of the anchor, and no step
//! of the sum overflows, since each is an address in it or the distance between two.
//!
//! Out of bounds the cast may well be defined. So only a target is [read](Reading) as undefined there.
//! In a source it is then a buffer of which nothing is known.

use super::{
    Importer,
    builder::fits_index,
    layout::{Layout, row_major},
};
use crate::{
    ir::{Ambiguity, Cond, Expr, Extent, Reading, Type, Value, product},
    limits::with_stack,
    mlir::api::Operation,
};
use itertools::{Itertools, izip};
use rustc_hash::FxHashSet;
use std::{cmp::Reverse, slice::from_ref};

/// A sum of more steps is left as it is.
const MAX_STEPS: usize = 64;

/// The memref whose layout the numbers of a cast are made from.
#[derive(Clone)]
pub struct Anchor {
    pub memref: Value,
    pub sizes: Vec<Expr>,
    pub offset: Expr,
    pub strides: Vec<Expr>,
    /// It is row-major, and all of its allocation.
    pub is_whole: bool,
}

/// An anchor, with the values that stand for the parts of layouts that are not known.
struct Axes<'a> {
    anchor: Anchor,
    unknowns: &'a FxHashSet<Value>,
}

/// The first cell of a view in its anchor, and how far a step on each of its axes moves.
struct Placement {
    first: Vec<Expr>,
    moves: Vec<Vec<Expr>>,
}

impl Placement {
    fn cell(&self, point: &[Expr]) -> Vec<Expr> {
        let along = |axis: usize| {
            izip!(point, &self.moves).map(move |(at, by)| at.clone() * by[axis].clone())
        };
        izip!(0.., &self.first)
            .map(|(axis, first)| along(axis).fold(first.clone(), |a, b| a + b))
            .collect()
    }
}

impl Importer {
    /// Notes that an `index` is this sum or product, unless that overflows.
    pub fn note_step(&mut self, value: Value, step: impl FnOnce(&Self) -> Expr) {
        let is_needed = self.reading == Reading::Cautious || self.has_anchors;
        if is_needed && self.type_of(value).is_like(&Type::INDEX) {
            let step = step(self);
            self.known.steps.insert(value, step);
        }
    }

    /// The offset and the strides of a memref. What is not known of them is a function of it.
    pub fn numbers(&mut self, memref: Value, layout: &Layout) -> (Expr, Vec<Expr>) {
        let mut number = |at: usize, known: &Option<Expr>| {
            known.clone().unwrap_or_else(|| self.unknown_number(memref, at).into())
        };
        (
            number(0, &layout.offset),
            izip!(1.., &layout.strides).map(|(at, it)| number(at, it)).collect(),
        )
    }

    /// Numbers are matched by their text, so each of an argument has one name, like a constant.
    fn unknown_number(&mut self, memref: Value, at: usize) -> Value {
        let is_argument =
            self.known.shared.contains_key(&memref) && !self.known.globals.contains(&memref);
        if let Some(known) = self.cache.numbers.get(&(memref, at)) {
            return *known;
        }
        let unknown = self.pure(&format!("layout {at}"), &[memref], Type::INDEX);
        if is_argument {
            self.prologue.extend(self.statements.pop());
            self.cache.numbers.insert((memref, at), unknown);
        }
        self.has_anchors = true;
        self.known.unknowns.insert(unknown);
        unknown
    }

    fn anchor(&mut self, memref: Value, layout: &Layout) -> Anchor {
        let (offset, strides) = self.numbers(memref, layout);
        Anchor { memref, sizes: self.sizes(memref), offset, strides, is_whole: false }
    }

    /// The results of an `extract_strided_metadata` whose base only goes to casts.
    pub fn describe_anchor(&mut self, op: Operation, layout: &Layout) -> Option<Vec<Value>> {
        op.result(0).users().all(|user| user.is("memref.reinterpret_cast")).then_some(())?;
        let anchor = self.anchor(self.operand(op, 0), layout);
        let base = self.pure("base", &[anchor.memref], self.result_type(op));
        let numbers =
            self.indices(&[from_ref(&anchor.offset), &anchor.sizes, &anchor.strides].concat());
        self.known.anchors.insert(base, anchor);
        self.has_anchors = true;
        Some([vec![base], numbers].concat())
    }

    /// The result of a `reinterpret_cast` with this layout, as a view of its anchor.
    pub fn recover(&mut self, op: Operation, layout: &Layout, sizes: &[Expr]) -> Option<Value> {
        let source = self.operand(op, 0);
        let anchor = match (layout.base, self.known.anchors.get(&source)) {
            (Some(base), _) => self.whole_anchor(base, sizes)?,
            (None, Some(anchor)) => anchor.clone(),
            // The cast counts from the base of its operand, so it may as well be given that base.
            (None, None) => {
                let own = self.layout(op.operand(0));
                self.anchor(source, &own)
            }
        };
        self.view_of(anchor, layout, sizes, self.result_type(op))
    }

    /// The memref of type `ty` that has this layout in the allocation of an anchor.
    pub fn view_of(
        &mut self,
        anchor: Anchor,
        layout: &Layout,
        sizes: &[Expr],
        ty: Type,
    ) -> Option<Value> {
        let (memref, is_whole) = (anchor.memref, anchor.is_whole);
        let found = self.locate(anchor, layout, sizes);
        if found.as_ref().is_none_or(|(_, is_inside)| is_inside.as_constant() != Some(true)) {
            self.allow_target(Reading::Marked);
        }
        let (placement, mut is_inside) = found?;
        if self.reading == Reading::Cautious {
            self.note_ambiguity(Ambiguity::Undefined(is_inside.clone()));
            self.require(is_inside, "a view that leaves the memref whose strides it has");
            is_inside = true.into();
        }
        // In a whole buffer a flat address is exact, and needs no branch.
        (!is_whole || is_inside.as_constant() == Some(true)).then_some(())?;
        let numbers = layout.strides.iter().chain([&layout.offset]).flatten().chain(sizes);
        let numbers = numbers.cloned().collect_vec();
        let mut arm = |this: &mut Self, is_inside| {
            Some(vec![if is_inside {
                this.define_view(
                    memref,
                    ty.clone(),
                    sizes,
                    |point| placement.cell(point),
                    Extent::Part,
                )
            } else {
                let operands = [vec![memref], this.indices(&numbers)].concat();
                this.pure("view of unknown cells", &operands, ty.clone())
            }])
        };
        let view = self.branch(is_inside, &mut arm)?.pop()?;
        self.known.bottoms.insert(view, self.bottom(memref));
        Some(view)
    }

    /// Where a view lies in its anchor, and the condition under which that is so.
    fn locate(
        &self,
        mut anchor: Anchor,
        layout: &Layout,
        sizes: &[Expr],
    ) -> Option<(Placement, Cond)> {
        let expand = |expr: &Expr| self.expand(expr, &mut Vec::new());
        anchor.offset = expand(&anchor.offset)?;
        anchor.strides = anchor.strides.iter().map(expand).collect::<Option<_>>()?;
        let anchor = Axes { anchor, unknowns: &self.known.unknowns };
        let mut steps = Vec::new();
        let offset = self.expand(layout.offset.as_ref()?, &mut steps)?;
        let first = anchor.subscripts(offset - anchor.anchor.offset.clone())?;
        let strides = layout.strides.iter().flatten();
        let moves = strides.map(|stride| anchor.subscripts(self.expand(stride, &mut steps)?));
        let moves = moves.collect::<Option<Vec<_>>>()?;
        // Then the first cell and the last are the extremes on each axis.
        let is_monotone = |axis: usize| {
            let mut by = moves.iter().map(|by| &by[axis]).filter(|by| **by != 0.into());
            by.clone().count() <= 1 || by.all(|by| by.as_constant().is_some_and(|by| by > 0))
        };
        (0..first.len()).all(is_monotone).then_some(())?;
        let placement = Placement { first, moves };
        let last = placement.cell(&sizes.iter().map(|size| size.clone() - 1).collect_vec());
        let mut conds = vec![anchor.contains(&placement.first), anchor.contains(&last)];
        for step in steps {
            conds.push(anchor.fits(step)?);
        }
        let has_cells = Cond::all(sizes.iter().map(|size| size.clone().at_least(1)));
        Some((placement, has_cells.implies(Cond::all(conds))))
    }

    /// `None` where a flat address does as well: under constant strides, and to join axes.
    fn whole_anchor(&mut self, memref: Value, view: &[Expr]) -> Option<Anchor> {
        let sizes = self.sizes(memref);
        sizes.iter().skip(1).any(|size| size.as_constant().is_none()).then_some(())?;
        self.allow_target(Reading::Marked);
        let cells = |sizes| self.expand(&product(sizes), &mut Vec::new());
        let joins_axes = view.len() < sizes.len() && cells(view)? == cells(&sizes)?;
        (!joins_axes).then(|| Anchor {
            memref,
            offset: 0.into(),
            strides: row_major(&sizes),
            sizes,
            is_whole: true,
        })
    }

    /// An expression with each [step](Self::note_step) written out. Adds those to `steps`.
    fn expand(&self, expr: &Expr, steps: &mut Vec<Expr>) -> Option<Expr> {
        let mut is_short = true;
        let expanded = expr.map(&mut |leaf| {
            let Some(step) = self.known.steps.get(&leaf).filter(|_| is_short) else {
                return leaf.into();
            };
            let at = steps.len();
            steps.push(0.into());
            match (at < MAX_STEPS).then(|| with_stack(|| self.expand(step, steps))).flatten() {
                Some(step) => steps[at] = step,
                None => is_short = false,
            }
            steps[at].clone()
        });
        is_short.then_some(expanded)
    }
}

impl Axes<'_> {
    /// Subscripts whose products with the strides add up to exactly this distance.
    fn subscripts(&self, mut distance: Expr) -> Option<Vec<Expr>> {
        let magnitude = |stride: &Expr| {
            let terms =
                stride.terms().iter().map(|(atom, weight)| (atom.factors().len(), weight.abs()));
            terms.max().unwrap_or((0, stride.offset().abs()))
        };
        let order = |&axis: &usize| {
            (self.anchor.sizes[axis] == 1.into(), Reverse(magnitude(&self.anchor.strides[axis])))
        };
        let mut subscripts = vec![Expr::constant(0); self.anchor.sizes.len()];
        for axis in (0..self.anchor.sizes.len()).sorted_by_key(order) {
            let stride = &self.anchor.strides[axis];
            let whole =
                stride.as_constant().filter(|&it| it > 0).map_or(0, |it| distance.offset() / it);
            let terms =
                distance.terms().iter().map(|(atom, weight)| Expr::from(atom.clone()) * *weight);
            let quotients =
                terms.filter_map(|term| term.exact_div(stride)).filter(|it| self.is_known(it));
            let quotient = distance.exact_div(stride).filter(|it| self.is_known(it));
            subscripts[axis] =
                quotient.unwrap_or_else(|| quotients.fold(whole.into(), |a, b| a + b));
            distance = distance - subscripts[axis].clone() * stride.clone();
        }
        (distance == 0.into()).then_some(subscripts)
    }

    fn is_known(&self, expr: &Expr) -> bool {
        !expr.any(|leaf| self.unknowns.contains(&leaf))
    }

    fn contains(&self, subscripts: &[Expr]) -> Cond {
        super::buffers::within(subscripts, &self.anchor.sizes)
    }

    /// A condition under which an `index` holds a step of the sum, if the anchor has a cell.
    fn fits(&self, step: Expr) -> Option<Cond> {
        let is_linear = step.terms().iter().all(|(atom, _)| atom.factors().len() == 1);
        if self.anchor.strides.contains(&step) {
            return Some(true.into());
        }
        if is_linear && self.is_known(&step) {
            return Some(fits_index(&step));
        }
        let cell = self
            .subscripts(step.clone() - self.anchor.offset.clone())
            .or_else(|| self.subscripts(step.clone()));
        cell.map(|cell| self.contains(&cell))
            .or_else(|| self.is_known(&step).then(|| fits_index(&step)))
    }
}
