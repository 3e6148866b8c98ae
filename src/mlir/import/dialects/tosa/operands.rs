//! Reads the operands and the attributes of a tosa op.

use super::*;

/// The sizes of an operand. TOSA has no empty tensors.
pub fn sizes_of(this: &mut Importer, op: Operation, position: usize) -> Vec<Expr> {
    let sizes = this.sizes(this.operand(op, position));
    let has_cells = sizes.iter().map(|size| size.clone().at_least(1));
    this.require(Cond::all(has_cells), "a tensor is empty");
    sizes
}

/// The element type of an operand.
pub fn element_of(this: &Importer, op: Operation, position: usize) -> Scalar {
    this.buffer_type(this.operand(op, position)).element
}

/// Succeeds if the op has only floats and signless integers of 2 to 64 bits, but for results of
/// `i1`. The dialect allows more, and nothing says what arithmetic means there.
pub fn on_numbers(this: &Importer, op: Operation) -> Option<()> {
    let is_number = |ty: Scalar| (2..=64).contains(&ty.width());
    let mut operands = (0..op.operands().len()).map(|position| element_of(this, op, position));
    let is_unsigned = op.operands().chain(op.results()).any(|value| value.ty().is_unsigned());
    (operands.all(is_number) && this.result_element(op)?.width() <= 64 && !is_unsigned)
        .then_some(())
}

/// The elements of an operand that a constant op defines. A splat has one.
fn stated(operand: api::Value) -> Option<Elements> {
    let maker = operand.definition()?;
    let name = match &*maker.name() {
        "tosa.const" | "tosa.const_shape" => "values",
        "arith.constant" => "value",
        _ => return None,
    };
    api::elements::read(maker.inherent(name)?)
}

/// An element of a short list, such as a shape or a zero point, as a constant if it is one.
pub fn entry(this: &mut Importer, op: Operation, position: usize, at: usize) -> Value {
    match stated(op.operand(position)).and_then(|elements| elements.get(at)) {
        Some(bits) => this.constant(bits, element_of(this, op, position)),
        None => this.load(this.operand(op, position), &[(at as i128).into()]),
    }
}

/// The numbers of an operand of type `!tosa.shape`, if there are so many.
pub fn shape(
    this: &mut Importer,
    op: Operation,
    position: usize,
    count: usize,
) -> Option<Vec<Expr>> {
    (this.buffer_type(this.operand(op, position)).shape == [Some(count as i64)]).then_some(())?;
    let numbers = Vec::from_iter((0..count).map(|at| entry(this, op, position, at)));
    Some(this.exprs(&numbers))
}

/// A zero point, which must be zero unless it is an `i8`.
pub fn zero_point(this: &mut Importer, op: Operation, position: usize) -> Value {
    let point = entry(this, op, position, 0);
    let is_allowed = match this.scalar_type(point) {
        Scalar::Int(8) => return point,
        ty if ty.is_float() && point == this.integer(0, ty) => return point,
        ty if ty.is_float() => number::holds(this, point, "=", 0.0),
        _ => this.expr(point).equals(0),
    };
    this.require(is_allowed, "a zero point is not zero");
    this.integer(0, this.scalar_type(point))
}

pub fn axis(this: &Importer, op: Operation) -> Option<usize> {
    let axis = usize::try_from(this.attribute(op, "axis")?.integer()?).ok()?;
    (axis < op.operand(0).ty().shape().len()).then_some(axis)
}

pub fn numbers(this: &Importer, op: Operation, name: &'static str) -> Option<Vec<i128>> {
    Some(this.attribute(op, name)?.integers()?.into_iter().map(i128::from).collect())
}

/// A Boolean attribute, which is false if it is absent.
pub fn is_set(this: &Importer, op: Operation, name: &'static str) -> bool {
    let bits = this.attribute(op, name).and_then(Attribute::bits);
    bits.is_some_and(|bits| bits == [Bits::from(1)])
}

/// What the op makes of `MaxS` or `MinS` for its element type and its `nan_mode`.
pub fn extremum_of(this: &Importer, op: Operation, signed: Op) -> Option<Op> {
    let mode = this.attribute(op, "nan_mode").map_or(Some("PROPAGATE".into()), keyword)?;
    Some(match (signed, mode.as_str()) {
        _ if !element_of(this, op, 0).is_float() => signed,
        (Op::MaxS, "PROPAGATE") => Op::MaximumF,
        (Op::MinS, "PROPAGATE") => Op::MinimumF,
        (Op::MaxS, "IGNORE") => Op::MaxNumF,
        (Op::MinS, "IGNORE") => Op::MinNumF,
        _ => return None,
    })
}
