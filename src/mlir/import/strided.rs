//! Recovers subscripts from the flat offset and the strides of a `reinterpret_cast`.
//!
//! Where a stride is not constant, a flat address is not affine, and where the layout is unknown it
//! means nothing. But a lowering writes it as a sum of subscripts times the strides of one memref, the
//! *anchor*. If those subscripts are in bounds, the cast is a plain view of the anchor, and no step
//! of the sum overflows, since each is an address in it or the distance between two.
//!
//! Out of bounds the cast may well be defined. So this [reading](Reading) is only for a target.

use super::{
    Importer,
    builder::fits_index,
    layout::{Layout, row_major},
};
use crate::{
    ir::{Ambiguity, Cond, Expr, Extent, Type, Value, product},
    limits::with_stack,
    mlir::api::Operation,
};
use itertools::{Itertools, izip};
use std::{cmp::Reverse, slice::from_ref};

/// A sum of more steps is left as it is.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Exact,
    /// Means the same where it is defined, but may be undefined where the program is not.
    Cautious,
}

/// The memref whose layout the numbers of a cast are made from.
#[derive(Clone)]
pub struct Anchor {
    memref: Value,
    sizes: Vec<Expr>,
    offset: Expr,
    strides: Vec<Expr>,
    /// What stands for the parts of the layout that are not known.
    unknowns: Vec<Value>,
}

impl Importer {
    /// Notes that an `index` is this sum or product, unless that overflows.
    pub fn note_step(&mut self, value: Value, step: impl FnOnce(&Self) -> Expr) {
        if self.reading == Reading::Cautious && *self.type_of(value) == Type::INDEX {
            let step = step(self);
            self.known.steps.insert(value, step);
        }
    }

    /// The results of an `extract_strided_metadata` whose base only goes to casts. What is not known
    /// of them is arbitrary, so a proof holds whatever it is.
    pub fn describe_anchor(&mut self, op: Operation, layout: &Layout) -> Option<Vec<Value>> {
        let mut casts = op.result(0).users().map(|user| user.is("memref.reinterpret_cast"));
        (self.reading == Reading::Cautious && casts.next()? && casts.all(|it| it)).then_some(())?;
        let (memref, mut unknowns) = (self.operand(op, 0), Vec::new());
        let mut number = |known: &Option<Expr>| {
            known.clone().unwrap_or_else(|| {
                unknowns.push(self.arbitrary(Type::INDEX));
                unknowns[unknowns.len() - 1].into()
            })
        };
        let (offset, strides) =
            (number(&layout.offset), layout.strides.iter().map(number).collect_vec());
        let (base, sizes) = (self.arbitrary(self.result_type(op)), self.sizes(memref));
        let numbers = self.indices(&[from_ref(&offset), &sizes, &strides].concat());
        self.known.anchors.insert(base, Anchor { memref, sizes, offset, strides, unknowns });
        Some([vec![base], numbers].concat())
    }

    /// The result of a `reinterpret_cast` with this layout, as a view of its anchor.
    pub fn recover(&mut self, op: Operation, layout: &Layout, sizes: &[Expr]) -> Option<Value> {
        let anchor = self.anchor(op, layout, sizes)?;
        let mut steps = Vec::new();
        let offset = self.expand(layout.offset.as_ref()?, &mut steps)?;
        let first = anchor.subscripts(offset - anchor.offset.clone())?;
        let strides = layout.strides.iter().flatten();
        let moves = strides.map(|stride| anchor.subscripts(self.expand(stride, &mut steps)?));
        let moves = moves.collect::<Option<Vec<_>>>()?;
        let locate = |point: &[Expr]| {
            let along = |axis: usize| {
                izip!(point, &moves).map(move |(at, by)| at.clone() * by[axis].clone())
            };
            (0..first.len())
                .map(|axis| along(axis).fold(first[axis].clone(), |a, b| a + b))
                .collect_vec()
        };
        // Then the first cell and the last are the extremes on each axis.
        let is_monotone = |axis: usize| {
            let mut by = moves.iter().map(|by| &by[axis]).filter(|by| **by != 0.into());
            by.clone().count() <= 1 || by.all(|by| by.as_constant().is_some_and(|by| by > 0))
        };
        (0..first.len()).all(is_monotone).then_some(())?;
        let last = locate(&sizes.iter().map(|size| size.clone() - 1).collect_vec());
        let mut conds = vec![anchor.contains(&first), anchor.contains(&last)];
        for step in steps {
            conds.push(anchor.fits(step)?);
        }
        let has_cells = Cond::all(sizes.iter().map(|size| size.clone().at_least(1)));
        let is_inside = has_cells.implies(Cond::all(conds));
        self.note_ambiguity(Ambiguity::Undefined(is_inside.clone()));
        self.require(is_inside, "a view that leaves the memref whose strides it has");
        Some(self.define_view(anchor.memref, self.result_type(op), sizes, locate, Extent::Part))
    }

    /// `None` where a flat address does as well: under constant strides, and to join axes.
    fn anchor(&mut self, op: Operation, layout: &Layout, sizes: &[Expr]) -> Option<Anchor> {
        let own = layout.base.map(|base| self.sizes(base));
        let is_affine =
            own.iter().flat_map(|own| own.iter().skip(1)).all(|it| it.as_constant().is_some());
        self.has_flat_views |= own.is_none() || !is_affine;
        (self.reading == Reading::Cautious).then_some(())?;
        let mut anchor = match layout.base.zip(own) {
            None => self.known.anchors.get(&self.operand(op, 0))?.clone(),
            Some(_) if is_affine => return None,
            Some((memref, sizes)) => Anchor {
                memref,
                offset: 0.into(),
                strides: row_major(&sizes),
                sizes,
                unknowns: Vec::new(),
            },
        };
        let expand = |expr: &Expr| self.expand(expr, &mut Vec::new());
        let joins_axes = sizes.len() < anchor.sizes.len()
            && expand(&product(sizes))? == expand(&product(&anchor.sizes))?;
        anchor.offset = expand(&anchor.offset)?;
        anchor.strides = anchor.strides.iter().map(expand).collect::<Option<_>>()?;
        (!joins_axes || layout.base.is_none()).then_some(anchor)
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

impl Anchor {
    /// Subscripts whose products with the strides add up to exactly this distance.
    fn subscripts(&self, mut distance: Expr) -> Option<Vec<Expr>> {
        let magnitude = |stride: &Expr| {
            let terms =
                stride.terms().iter().map(|(atom, weight)| (atom.factors().len(), weight.abs()));
            terms.max().unwrap_or((0, stride.offset().abs()))
        };
        let order =
            |&axis: &usize| (self.sizes[axis] == 1.into(), Reverse(magnitude(&self.strides[axis])));
        let mut subscripts = vec![Expr::constant(0); self.sizes.len()];
        for axis in (0..self.sizes.len()).sorted_by_key(order) {
            let stride = &self.strides[axis];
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
        super::buffers::within(subscripts, &self.sizes)
    }

    /// A condition under which an `index` holds a step of the sum, if the anchor has a cell.
    fn fits(&self, step: Expr) -> Option<Cond> {
        let is_linear = step.terms().iter().all(|(atom, _)| atom.factors().len() == 1);
        if self.strides.contains(&step) {
            return Some(true.into());
        }
        if is_linear && self.is_known(&step) {
            return Some(fits_index(&step));
        }
        let cell = self
            .subscripts(step.clone() - self.offset.clone())
            .or_else(|| self.subscripts(step.clone()));
        cell.map(|cell| self.contains(&cell))
            .or_else(|| self.is_known(&step).then(|| fits_index(&step)))
    }
}
