//! The `arith` dialect.

use super::prelude::*;
use IntPredicate::*;

pub const OPS: Table = &[
    ("constant", Rule::Memory(constant)),
    ("addi", Rule::Scalar(Op::Add)),
    ("subi", Rule::Scalar(Op::Sub)),
    ("muli", Rule::Scalar(Op::Mul)),
    ("divsi", Rule::Scalar(Op::DivS)),
    ("divui", Rule::Scalar(Op::DivU)),
    ("remsi", Rule::Scalar(Op::RemS)),
    ("remui", Rule::Scalar(Op::RemU)),
    ("ceildivsi", Rule::Scalar(Op::CeilDivS)),
    ("ceildivui", Rule::Scalar(Op::CeilDivU)),
    ("floordivsi", Rule::Scalar(Op::FloorDivS)),
    ("andi", Rule::Scalar(Op::And)),
    ("ori", Rule::Scalar(Op::Or)),
    ("xori", Rule::Scalar(Op::Xor)),
    ("shli", Rule::Scalar(Op::Shl)),
    ("shrsi", Rule::Scalar(Op::ShrS)),
    ("shrui", Rule::Scalar(Op::ShrU)),
    ("minsi", Rule::Scalar(Op::MinS)),
    ("minui", Rule::Scalar(Op::MinU)),
    ("maxsi", Rule::Scalar(Op::MaxS)),
    ("maxui", Rule::Scalar(Op::MaxU)),
    ("addui_extended", Rule::Lanes(add_extended)),
    ("mulsi_extended", Rule::Lanes(|this, _, lanes| Some(mul_extended(this, Op::ExtS, lanes)))),
    ("mului_extended", Rule::Lanes(|this, _, lanes| Some(mul_extended(this, Op::ExtU, lanes)))),
    ("cmpi", Rule::Lanes(cmpi)),
    ("select", Rule::Untyped(select)),
    ("extsi", Rule::Scalar(Op::ExtS)),
    ("extui", Rule::Scalar(Op::ExtU)),
    ("trunci", Rule::Scalar(Op::Trunc)),
    ("index_cast", SIGNED_CAST),
    ("index_castui", UNSIGNED_CAST),
    ("bitcast", BITCAST),
    ("addf", Rule::Scalar(Op::AddF)),
    ("subf", Rule::Scalar(Op::SubF)),
    ("mulf", Rule::Scalar(Op::MulF)),
    ("divf", Rule::Scalar(Op::DivF)),
    ("remf", Rule::Scalar(Op::RemF)),
    ("negf", Rule::Scalar(Op::NegF)),
    ("minimumf", Rule::Scalar(Op::MinimumF)),
    ("maximumf", Rule::Scalar(Op::MaximumF)),
    ("minnumf", Rule::Scalar(Op::MinNumF)),
    ("maxnumf", Rule::Scalar(Op::MaxNumF)),
    ("cmpf", Rule::Lanes(cmpf)),
    ("extf", Rule::Scalar(Op::ExtF)),
    ("truncf", Rule::Lanes(truncf)),
    ("sitofp", Rule::Scalar(Op::SToF)),
    ("uitofp", Rule::Scalar(Op::UToF)),
    ("fptosi", Rule::Scalar(Op::FToS)),
    ("fptoui", Rule::Scalar(Op::FToU)),
];

pub const SIGNED_CAST: Rule = Rule::Lanes(|this, op, lanes| cast(this, op, lanes, Op::ExtS));
pub const UNSIGNED_CAST: Rule = Rule::Lanes(|this, op, lanes| cast(this, op, lanes, Op::ExtU));
pub const BITCAST: Rule = Rule::Lanes(|this, op, lanes| cast(this, op, lanes, Op::Bitcast));

/// The predicates of `arith.cmpi` by number.
pub const PREDICATES: [IntPredicate; 10] = [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge];

/// The scalar op that an op of this name is.
pub fn named(name: &str) -> Option<Op> {
    let (_, Rule::Scalar(op)) = OPS.iter().find(|(known, _)| *known == name)? else { return None };
    Some(*op)
}

pub fn constant(this: &mut Importer, op: Operation) -> Imported {
    let value = this.attribute(op, "value")?;
    Some(vec![match this.result_type(op) {
        Type::Scalar(ty) => this.constant(value.bits()?.pop()?, ty),
        ty if ty.buffer()?.by_value => {
            let sizes = this.result_sizes(op, &[])?;
            this.allocate(ty, &sizes, Contents::Dense(api::elements::read(value)?))
        }
        _ => return None,
    }])
}

/// A constant of any type.
pub fn literal(this: &mut Importer, value: f64, ty: Scalar) -> Value {
    match ty {
        Scalar::Float(format) => this.constant(Bits::from_f64(value, format), ty),
        _ => this.integer(value as i128, ty),
    }
}

/// The comparison that is true for the listed outcomes: `<`, `=`, `>`, and `?` for unordered.
pub fn float_comparison(outcomes: &str) -> Op {
    let [less, equal, greater, unordered] = ['<', '=', '>', '?'].map(|o| outcomes.contains(o));
    Op::CmpF(FloatPredicate { less, equal, greater, unordered })
}

fn cast(this: &mut Importer, op: Operation, lanes: &[Value], extend: Op) -> Imported {
    Some(vec![this.resize(lanes[0], extend, this.result_element(op)?)])
}

fn cmpi(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    this.lane(op, Op::CmpI(case(this.attribute(op, "predicate")?, &PREDICATES)?), lanes)
}

fn cmpf(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    const OUTCOMES: [&str; 16] = [
        "", "=", ">", ">=", "<", "<=", "<>", "<=>", "=?", ">?", ">=?", "<?", "<=?", "<>?", "?",
        "<=>?",
    ];
    this.lane(op, float_comparison(case(this.attribute(op, "predicate")?, &OUTCOMES)?), lanes)
}

fn truncf(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    use Rounding::*;
    let rounding = match this.attribute(op, "roundingmode") {
        Some(mode) => case(mode, &[NearestEven, Down, Up, TowardZero, NearestAway])?,
        None => NearestEven,
    };
    this.lane(op, Op::TruncF(rounding), lanes)
}

fn select(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    let is_whole = this.type_of(operands[0]).scalar().is_some();
    // Where the shape is fixed, a choice for each element keeps a poison condition defined.
    let has_lanes = match this.result_type(op) {
        Type::Scalar(_) => true,
        Type::Buffer(ty) => ty.by_value && !ty.shape.contains(&None),
        Type::Opaque(_) => false,
    };
    if has_lanes || !is_whole {
        let results = match is_whole {
            true => this.lanewise(op, |this, lanes| this.lane(op, Op::Select, lanes))?,
            false => this.apply(Rule::Scalar(Op::Select), op)?,
        };
        if is_whole && op.result(0).ty().container() == Some(Container::Tensor) {
            operands[1..].iter().for_each(|arm| this.share(*arm, results[0], Sharing::InPlace));
        }
        return Some(results);
    }
    this.note_poison_ambiguity(&operands[..1], Ambiguity::Choice);
    let cond = this.truth(operands[0]);
    this.branch(cond, &mut |_, holds| Some(vec![operands[if holds { 1 } else { 2 }]]))
}

fn add_extended(this: &mut Importer, _: Operation, lanes: &[Value]) -> Imported {
    let sum = this.binary(Op::Add, Flags::empty(), lanes[0], lanes[1]);
    Some(vec![sum, this.compare(Ult, sum, lanes[0])])
}

fn mul_extended(this: &mut Importer, extend: Op, lanes: &[Value]) -> Vec<Value> {
    let ty = this.scalar_type(lanes[0]);
    let wide = Scalar::Int(2 * ty.width());
    let [left, right] = [0, 1].map(|at| this.resize(lanes[at], extend, wide));
    let product = this.binary(Op::Mul, Flags::empty(), left, right);
    let width = this.integer(ty.width(), wide);
    let high = this.binary(Op::ShrU, Flags::empty(), product, width);
    vec![this.binary(Op::Mul, Flags::empty(), lanes[0], lanes[1]), this.resize(high, extend, ty)]
}
