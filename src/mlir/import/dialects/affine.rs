//! The `affine` dialect. Its maps can overflow, so they become scalar ops with `nsw`.

use super::{arith, memref, prelude::*, scf, vector};
use api::{AffineNode, AffineOp};

pub const OPS: Table = &[
    ("apply", Rule::Typed(|this, op| apply(this, op, "map", &this.operands(op)))),
    ("min", Rule::Typed(|this, op| extremum(this, op, Op::MinS))),
    ("max", Rule::Typed(|this, op| extremum(this, op, Op::MaxS))),
    ("linearize_index", Rule::Typed(linearize_index)),
    ("delinearize_index", Rule::Typed(delinearize_index)),
    ("load", Rule::Memory(|this, op| access(this, op, 0, memref::load_element))),
    ("store", Rule::Memory(|this, op| access(this, op, 1, memref::store_element))),
    ("vector_load", Rule::Typed(|this, op| access(this, op, 0, vector::load_lanes))),
    ("vector_store", Rule::Typed(|this, op| access(this, op, 1, vector::store_lanes))),
    ("prefetch", Rule::Typed(prefetch)),
    ("for", Rule::Untyped(for_loop)),
    ("parallel", Rule::Typed(parallel)),
    ("if", Rule::Untyped(branch)),
    ("yield", Rule::Part),
];

/// The results of the map in the attribute `name`.
fn apply(this: &mut Importer, op: Operation, name: &'static str, inputs: &[Value]) -> Imported {
    let map = this.attribute(op, name)?.affine_map()?;
    let (dimensions, symbols) = inputs.split_at(map.dim_count());
    Some(map.results().map(|expr| evaluate(this, expr, dimensions, symbols)).collect())
}

fn evaluate(
    this: &mut Importer,
    expr: AffineExpr,
    dimensions: &[Value],
    symbols: &[Value],
) -> Value {
    match expr.node() {
        AffineNode::Constant(constant) => this.integer(constant, Scalar::Index),
        AffineNode::Dimension(position) => dimensions[position],
        AffineNode::Symbol(position) => symbols[position],
        AffineNode::Binary(op, left, right) => with_stack(|| {
            let [left, right] = [left, right].map(|side| evaluate(this, side, dimensions, symbols));
            arithmetic(this, op, left, right)
        }),
    }
}

fn arithmetic(this: &mut Importer, op: AffineOp, left: Value, right: Value) -> Value {
    let division = match op {
        AffineOp::Add => return this.binary(Op::Add, Flags::NSW, left, right),
        AffineOp::Mul => return this.binary(Op::Mul, Flags::NSW, left, right),
        AffineOp::Mod => Op::Mod,
        AffineOp::FloorDiv => Op::FloorDivS,
        AffineOp::CeilDiv => Op::CeilDivS,
    };
    this.require(this.expr(right).at_least(1), "the divisor is not positive");
    this.binary(division, Flags::empty(), left, right)
}

fn extremum(this: &mut Importer, op: Operation, choose: Op) -> Imported {
    let options = apply(this, op, "map", &this.operands(op))?.into_iter();
    Some(vec![options.reduce(|best, option| this.binary(choose, Flags::empty(), best, option))?])
}

fn linearize_index(this: &mut Importer, op: Operation) -> Imported {
    let [indices, dynamic] = this.segments(op)?;
    let basis = this.mixed(op, "static_basis", &dynamic)?;
    let mut position = *indices.first()?;
    let (outer, inner) = basis.split_at(basis.len() + 1 - indices.len());
    // No computation uses an outer bound, but the description lets a pass rely on it.
    if let [bound] = outer {
        this.note_ambiguity(Ambiguity::Defined(this.expr(position).below(bound.clone())));
    }
    this.account_for(op, &["disjoint"]);
    if op.properties()?.entry("disjoint").is_some_and(|flag| flag.is_unit()) {
        let mut bounds = vec![within(&this.exprs(&indices[1..]), inner)];
        bounds.extend(outer.iter().map(|bound| this.expr(indices[0]).below(bound.clone())));
        this.require(Cond::all(bounds), "the indices are not disjoint");
    }
    for (index, size) in indices[1..].iter().zip(this.indices(inner)) {
        let scaled = arithmetic(this, AffineOp::Mul, position, size);
        position = arithmetic(this, AffineOp::Add, scaled, *index);
    }
    // The description makes an overflow undefined. The steps are stated on the operands, which
    // unlike the ops above are poison only if the caller made them so.
    let mut exact = this.expr(indices[0]);
    for (index, size) in indices[1..].iter().zip(inner) {
        let scaled = exact * size.clone();
        exact = scaled.clone() + this.expr(*index);
        this.require(fits_index(&scaled), "the index overflows");
        this.require(fits_index(&exact), "the index overflows");
    }
    Some(vec![position])
}

fn delinearize_index(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    let basis = this.mixed(op, "static_basis", &operands[1..])?;
    let positive = Cond::all(basis.iter().map(|size| size.clone().at_least(1)));
    this.require(positive, "the basis is not positive");
    if basis.len() > 1 {
        let fits = product(&basis).below(1 << 63);
        this.require(fits, "the product of the basis overflows");
    }
    let (outer, inner) = basis.split_at_checked(basis.len() + 1 - op.results().len())?;
    let (mut rest, mut results) = (operands[0], Vec::new());
    for size in this.indices(inner).into_iter().rev() {
        results.push(this.binary(Op::Mod, Flags::empty(), rest, size));
        rest = this.binary(Op::FloorDivS, Flags::empty(), rest, size);
    }
    // The canonicalizer takes an outer bound of one as a promise that the first result is zero. The
    // description lets it draw such conclusions from any.
    if outer == [1.into()] {
        this.require(this.expr(rest).below(1), "the index is past the outer bound");
    }
    if let [bound] = outer {
        this.note_ambiguity(Ambiguity::Defined(this.expr(rest).within(bound.clone())));
    }
    results.push(rest);
    results.reverse();
    Some(results)
}

/// Accesses the memref that is operand `position`, where the map of the operands after it says.
fn access(this: &mut Importer, op: Operation, position: usize, how: Access) -> Imported {
    let operands = this.operands(op);
    let subscripts = apply(this, op, "map", &operands[position + 1..])?;
    how(this, op, operands[position], &this.exprs(&subscripts))
}

fn prefetch(this: &mut Importer, op: Operation) -> Imported {
    this.account_for(op, &["map"]);
    Some(Vec::new())
}

/// The range from the greatest of `lower` to the least of `upper`.
fn range(this: &Importer, lower: &[Value], upper: &[Value], step: i64) -> Option<Range> {
    let lower = this.exprs(lower).into_iter().reduce(Expr::maximum)?;
    let upper = this.exprs(upper).into_iter().reduce(Expr::minimum)?;
    Some(Range { lower, step: Expr::constant(step), ..Range::up_to(upper) })
}

fn for_loop(this: &mut Importer, op: Operation) -> Imported {
    let [lower, upper, initial] = this.segments(op)?;
    let lower = apply(this, op, "lowerBoundMap", &lower)?;
    let upper = apply(this, op, "upperBoundMap", &upper)?;
    let range = range(this, &lower, &upper, this.attribute(op, "step")?.integer()?)?;
    this.nest(&[range], &initial, &mut |this, variable, carried| {
        this.inline(op.region(0), &[variable, carried].concat())
    })
}

fn parallel(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    let (lower, upper) =
        operands.split_at(this.attribute(op, "lowerBoundsMap")?.affine_map()?.input_count());
    let mut lower = apply(this, op, "lowerBoundsMap", lower)?.into_iter();
    let mut upper = apply(this, op, "upperBoundsMap", upper)?.into_iter();
    let list = |name| this.attribute(op, name)?.integers();
    let axes = izip!(list("lowerBoundsGroups")?, list("upperBoundsGroups")?, list("steps")?);
    let ranges = axes.map(|(lowers, uppers, step)| {
        let lower = Vec::from_iter(lower.by_ref().take(lowers as usize));
        let upper = Vec::from_iter(upper.by_ref().take(uppers as usize));
        Some(Range { order: Order::Parallel, ..range(this, &lower, &upper, step)? })
    });
    let ranges = ranges.collect::<Option<Vec<_>>>()?;
    let (mut combiners, mut initial) = (Vec::new(), Vec::new());
    for (kind, result) in izip!(this.attribute(op, "reductions")?.elements()?, op.results()) {
        let (combiner, ty) = (arith::named(case(kind, &REDUCTIONS)?)?, result.ty().scalar()?);
        combiners.push(combiner);
        initial.push(identity(this, combiner, ty));
    }
    this.nest(&ranges, &initial, &mut |this, variables, carried| {
        let parts = izip!(&combiners, carried, this.inline(op.region(0), variables)?);
        Some(parts.map(|(op, sum, part)| this.binary(*op, Flags::empty(), *sum, part)).collect())
    })
}

/// The cases of `AtomicRMWKind` by number, each as the op of `arith`. `assign` is no reduction.
pub const REDUCTIONS: [&str; 16] = [
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxsi", "maxui", "minimumf",
    "minnumf", "minsi", "minui", "mulf", "muli", "ori", "xori",
];

/// The result of an empty reduction. MLIR starts a float sum from 0.0, not from -0.0.
pub fn identity(this: &mut Importer, combiner: Op, ty: Scalar) -> Value {
    let identity = combiner.identity(ty).filter(|_| combiner != Op::AddF);
    this.constant(identity.unwrap_or(Bits::from(0)), ty)
}

fn branch(this: &mut Importer, op: Operation) -> Imported {
    let (set, operands) = (this.attribute(op, "condition")?.integer_set()?, this.operands(op));
    let (dimensions, symbols) = operands.split_at(set.dim_count());
    let cond = Cond::all(set.constraints().map(|(expr, is_equality)| {
        let value = evaluate(this, expr, dimensions, symbols);
        if is_equality { this.expr(value).equals(0) } else { this.expr(value).at_least(0) }
    }));
    let is_branch = cond.as_constant().is_none();
    let results = scf::then_else(this, op, cond)?;
    let last = this.statements.last_mut().map(|last| &mut last.kind);
    if let Some(Kind::If { cuts_iterations, .. }) = last {
        *cuts_iterations |= is_branch;
    }
    Some(results)
}
