//! Moves between vectors and memrefs or tensors.

use super::{is_set, outer_mask};
use crate::mlir::import::dialects::prelude::*;

/// `None` if a vector of `sizes` has more axes than the memref that `start` subscripts.
fn fits(sizes: &[Expr], start: &[Expr]) -> Option<()> {
    sizes.iter().rev().skip(start.len()).all(|size| *size == 1.into()).then_some(())
}

pub fn load_lanes(this: &mut Importer, op: Operation, memref: Value, start: &[Expr]) -> Imported {
    let sizes = this.result_sizes(op, &[])?;
    fits(&sizes, start)?;
    this.tabulate(op, &sizes, |this, lane| Some(this.load(memref, &shifted(start, lane))))
}

pub fn store_lanes(this: &mut Importer, op: Operation, memref: Value, start: &[Expr]) -> Imported {
    fits(&this.sizes(this.operand(op, 0)), start)?;
    this.copy(this.operand(op, 0), memref, |lane| shifted(start, lane)).map(|()| Vec::new())
}

pub fn masked_load(this: &mut Importer, op: Operation) -> Imported {
    let [memref, ref start @ .., mask, passthru] = this.operands(op)[..] else { return None };
    let (start, sizes) = (this.exprs(start), this.sizes(mask));
    fits(&sizes, &start)?;
    this.tabulate(op, &sizes, |this, lane| {
        let set = is_set(this, Some(mask), lane);
        this.load_or(set, memref, &shifted(&start, lane), |this| Some(this.load(passthru, lane)))
    })
}

pub fn masked_store(this: &mut Importer, op: Operation) -> Imported {
    let [memref, ref start @ .., mask, vector] = this.operands(op)[..] else { return None };
    let (start, sizes) = (this.exprs(start), this.sizes(mask));
    fits(&sizes, &start)?;
    this.for_each(&sizes, |this, lane| {
        let set = is_set(this, Some(mask), lane);
        this.when(set, |this| this.move_cell(vector, lane, memref, &shifted(&start, lane)))
    })?;
    Some(Vec::new())
}

pub fn expand_load(this: &mut Importer, op: Operation) -> Imported {
    let [memref, ref start @ .., mask, passthru] = this.operands(op)[..] else { return None };
    let result = this.writable(passthru);
    for_each_packed(this, mask, start, |this, lane, cell| {
        this.move_cell(memref, cell, result, lane)
    })?;
    Some(vec![result])
}

pub fn compress_store(this: &mut Importer, op: Operation) -> Imported {
    let [memref, ref start @ .., mask, vector] = this.operands(op)[..] else { return None };
    for_each_packed(this, mask, start, |this, lane, cell| {
        this.move_cell(vector, lane, memref, cell)
    })?;
    Some(Vec::new())
}

/// Visits each set lane of a mask of one axis, with the next cell from `start` on.
pub fn for_each_packed(
    this: &mut Importer,
    mask: Value,
    start: &[Value],
    visit: impl Fn(&mut Importer, &[Expr], &[Expr]),
) -> Option<()> {
    let (start, lanes) = (this.exprs(start), this.sizes(mask).into_iter().exactly_one().ok()?);
    start.first()?;
    let zero = this.integer(0, Scalar::Index);
    let mut step = |this: &mut Importer, lane: &[Expr], count: Value| {
        let set = is_set(this, Some(mask), lane);
        let mut arm = |this: &mut Importer, set| {
            if set {
                visit(this, lane, &shifted(&start, &[count.into()]));
            }
            Some(this.indices(&[Expr::leaf(count) + i128::from(set)]))
        };
        this.branch(set, &mut arm)?.pop()
    };
    this.fold(&[Range::up_to(lanes)], zero, &mut step).map(drop)
}

/// The cell of one lane of a gather or a scatter.
///
/// The op's description subscripts the last axis, but upstream's vectorizer and lowerings let an
/// offset run on into later rows. They agree wherever the description is defined.
fn scattered(
    this: &mut Importer,
    base: Value,
    start: &[Expr],
    offset: Value,
    set: Cond,
) -> Vec<Expr> {
    let offset = this.resize(offset, Op::ExtS, Scalar::Index);
    let sizes = this.sizes(base);
    if let ([_, .., column], [.., width]) = (start, &sizes[..]) {
        let in_row = (column.clone() + offset).within(width.clone());
        this.note_ambiguity(Ambiguity::Defined(set.implies(in_row)));
    }
    delinearize(linearize(start, &sizes) + offset, &sizes)
}

pub fn gather(this: &mut Importer, op: Operation) -> Imported {
    let [base, ref start @ .., offsets, mask, passthru] = this.operands(op)[..] else {
        return None;
    };
    let (start, sizes) = (this.exprs(start), this.sizes(mask));
    start.first()?;
    this.tabulate(op, &sizes, |this, lane| {
        let masks = [Some(mask), outer_mask(this, op)];
        let set = Cond::all(masks.map(|mask| is_set(this, mask, lane)));
        let offset = this.load(offsets, lane);
        let cell = scattered(this, base, &start, offset, set.clone());
        this.load_or(set, base, &cell, |this| Some(this.load(passthru, lane)))
    })
}

/// Two lanes with one cell and different values are undefined, which a parallel loop says as a race.
pub fn scatter(this: &mut Importer, op: Operation) -> Imported {
    let [base, ref start @ .., offsets, mask, vector] = this.operands(op)[..] else { return None };
    let (start, target) = (this.exprs(start), this.writable(base));
    start.first()?;
    let sizes = this.sizes(mask);
    let store = |this: &mut Importer, lane: &[Expr]| {
        let set = is_set(this, Some(mask), lane);
        this.when(set, |this| {
            let (offset, element) = (this.load(offsets, lane), this.load(vector, lane));
            let cell = scattered(this, target, &start, offset, true.into());
            this.store(target, &cell, element);
        })
    };
    this.for_each_in(&sizes, |_| Order::Parallel, store)?;
    Some(this.updated(&[target]))
}

pub fn transfer_read(this: &mut Importer, op: Operation) -> Imported {
    let [base, start, padding, mask] = this.segments(op)?;
    let transfer = Transfer::of(this, op, base[0], &start, &mask)?;
    (this.result_element(op)? == this.buffer_type(base[0]).element).then_some(())?;
    this.tabulate(op, &this.result_sizes(op, &[])?, |this, lane| {
        let (cell, is_active) = transfer.locate(this, lane);
        this.load_or(is_active, base[0], &cell, |_| Some(padding[0]))
    })
}

pub fn transfer_write(this: &mut Importer, op: Operation) -> Imported {
    let [vector, base, start, mask] = this.segments(op)?;
    let transfer = Transfer::of(this, op, base[0], &start, &mask)?;
    (this.buffer_type(vector[0]).element == this.buffer_type(base[0]).element).then_some(())?;
    let (target, sizes) = (this.writable(base[0]), this.sizes(vector[0]));
    this.for_each(&sizes, |this, lane| {
        let (cell, is_active) = transfer.locate(this, lane);
        this.when(is_active, |this| this.move_cell(vector[0], lane, target, &cell))
    })?;
    Some(this.updated(&[target]))
}

/// How the lanes of a transfer map to cells.
struct Transfer {
    start: Vec<Expr>,
    /// The axes of the vector that are not broadcast, in the order of the base's axes, which is
    /// that of the mask.
    axes: Vec<Axis>,
    /// Its own, and that of the `vector.mask` round it. A lane must be set in both.
    masks: Vec<Value>,
    /// That the axes which are not vectorized are in bounds. They must be unless the mask is empty,
    /// as it is in the rows that `convert-vector-to-scf` takes from past the end.
    inside: Cond,
}

const NOT_VECTORIZED: &str = "an axis that is not vectorized is out of bounds";

struct Axis {
    of_vector: usize,
    of_base: usize,
    /// The size of the base, unless the op promises to stay in bounds.
    bound: Option<Expr>,
}

impl Transfer {
    fn of(
        this: &mut Importer,
        op: Operation,
        base: Value,
        start: &[Value],
        mask: &[Value],
    ) -> Option<Transfer> {
        if this.buffer_type(base).by_value {
            this.speculate();
        }
        let masks = Vec::from_iter(mask.iter().copied().chain(outer_mask(this, op)));
        masks.iter().map(|mask| this.type_of(*mask)).all_equal().then_some(())?;
        let in_bounds = this.attribute(op, "in_bounds")?.integers()?;
        let map = this.attribute(op, "permutation_map")?.affine_map()?;
        let axis = |(of_vector, expr): (usize, AffineExpr)| {
            let of_base = expr.dimension()?;
            let bound = (in_bounds[of_vector] == 0).then(|| this.size(base, of_base));
            Some(Axis { of_vector, of_base, bound })
        };
        let mut axes = Vec::from_iter(map.results().enumerate().filter_map(axis));
        axes.sort_by_key(|axis| axis.of_base);
        let start = this.exprs(start);
        let fixed = start.iter().zip(this.sizes(base)).enumerate();
        let fixed = fixed.filter(|(of_base, _)| axes.iter().all(|axis| axis.of_base != *of_base));
        let inside = Cond::all(fixed.map(|(_, (at, size))| at.clone().within(size)));
        if masks.is_empty() {
            this.require(inside.clone(), NOT_VECTORIZED);
        }
        Some(Transfer { start, axes, masks, inside })
    }

    /// The cell of a lane, and whether it is accessed.
    fn locate(&self, this: &mut Importer, lane: &[Expr]) -> (Vec<Expr>, Cond) {
        let (mut cell, mut conds, mut mask_lane) = (self.start.clone(), Vec::new(), Vec::new());
        for Axis { of_vector, of_base, bound } in &self.axes {
            cell[*of_base] = cell[*of_base].clone() + lane[*of_vector].clone();
            // Upstream's folders and lowerings guard only the end, so a negative start is undefined.
            conds.extend(bound.clone().map(|bound| cell[*of_base].clone().below(bound)));
            mask_lane.push(lane[*of_vector].clone());
        }
        // A transfer of one cell has a mask of one lane.
        let rank = self.masks.first().map_or(0, |mask| this.buffer_type(*mask).shape.len());
        mask_lane.resize(rank, 0.into());
        let set = Cond::all(self.masks.iter().map(|mask| is_set(this, Some(*mask), &mask_lane)));
        // A lane that cannot be padded is accessed, which requires the same.
        if !self.masks.is_empty() && !conds.is_empty() {
            this.require(set.clone().implies(self.inside.clone()), NOT_VECTORIZED);
        }
        conds.push(set);
        (cell, Cond::all(conds))
    }
}
