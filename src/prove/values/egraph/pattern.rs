//! The patterns of static rules. Unlike egg's own, one pattern serves every type.

use super::{
    language::{EGraph, ENode, Head},
    show::OPS,
};
use crate::ir::{Bits, Flags, Op, Scalar};
use egg::{Id, RecExpr, SymbolLang};
use num_bigint::BigInt;
use smallvec::SmallVec;

#[derive(Debug)]
pub enum Pattern {
    /// A capital letter matches only constants.
    Variable(char),
    Literal(Literal),
    Op(Op, Vec<Pattern>),
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    Int(i128),
    /// The least and the greatest signed integer.
    Min,
    Max,
    Float(f64),
}

/// A pattern in which everything has a type.
pub enum Typed {
    Variable(char),
    Const(Bits, Scalar),
    Op(Op, Vec<Typed>, Scalar),
}

/// The class that each variable stands for.
#[derive(Clone, Default)]
pub struct Bindings(SmallVec<[(char, Id); 6]>);

/// What a pattern's types are found from.
pub struct Typing<'a> {
    pub variable: &'a dyn Fn(char) -> Scalar,
    /// For an operand whose type follows from nothing, as in `(trunci (extsi x))`.
    pub free: Option<Scalar>,
}

impl Bindings {
    pub fn get(&self, variable: char) -> Option<Id> {
        self.0.iter().find(|(name, _)| *name == variable).map(|(_, class)| *class)
    }
}

impl Pattern {
    /// Reads an s-expression. Rules are part of the program, so a mistake in one is a panic.
    pub fn parse(text: &str) -> Pattern {
        let expr: RecExpr<SymbolLang> = text.parse().unwrap_or_else(|_| panic!("bad rule {text}"));
        Pattern::convert(&expr, expr.root())
    }

    pub fn head(&self) -> Head {
        let Pattern::Op(op, _) = self else { panic!("the left side of a rule is an op") };
        Head::Op(*op, Flags::empty())
    }

    /// This pattern and all inside it.
    pub fn parts(&self) -> Vec<&Pattern> {
        let inner = if let Pattern::Op(_, operands) = self { &operands[..] } else { &[] };
        inner.iter().flat_map(Pattern::parts).chain([self]).collect()
    }

    /// The ways in which a node matches.
    pub fn search(&self, egraph: &EGraph, node: &ENode) -> Vec<Bindings> {
        self.match_node(egraph, node, Bindings::default())
    }

    /// The pattern as a value of type `ty`, if that is well typed.
    pub fn typed(&self, ty: Scalar, typing: &Typing) -> Option<Typed> {
        let (op, operands) = match self {
            Pattern::Variable(name) => {
                return ((typing.variable)(*name) == ty).then_some(Typed::Variable(*name));
            }
            Pattern::Literal(literal) => return Some(Typed::Const(literal.bits(ty)?, ty)),
            Pattern::Op(op, operands) => (*op, operands),
        };
        let inner = match keeps_type(op) {
            true => ty,
            false => operands.iter().find_map(|operand| operand.own_type(typing)).or(typing.free)?,
        };
        let typed = operands.iter().enumerate().map(|(position, operand)| {
            let is_condition = op == Op::Select && position == 0;
            operand.typed(if is_condition { Scalar::BOOL } else { inner }, typing)
        });
        let operands = typed.collect::<Option<_>>()?;
        accepts(op, inner, ty).then_some(Typed::Op(op, operands, ty))
    }

    /// The type, where it does not depend on the context.
    fn own_type(&self, typing: &Typing) -> Option<Scalar> {
        match self {
            Pattern::Variable(name) => Some((typing.variable)(*name)),
            Pattern::Literal(Literal::Bool(_)) | Pattern::Op(Op::CmpI(_) | Op::CmpF(_), _) => {
                Some(Scalar::BOOL)
            }
            Pattern::Op(Op::Bitcast, operands) => {
                let from = operands[0].own_type(typing)?;
                from.is_float().then_some(Scalar::Int(from.width()))
            }
            Pattern::Op(op, operands) if keeps_type(*op) => {
                let values = &operands[usize::from(*op == Op::Select)..];
                values.iter().find_map(|operand| operand.own_type(typing))
            }
            Pattern::Literal(_) | Pattern::Op(..) => None,
        }
    }

    fn match_node(&self, egraph: &EGraph, node: &ENode, bindings: Bindings) -> Vec<Bindings> {
        let Pattern::Op(_, operands) = self else { unreachable!("a node matches an op") };
        operands.iter().zip(&node.children).fold(vec![bindings], |ways, (operand, &class)| {
            ways.into_iter().flat_map(|way| operand.match_class(egraph, class, way)).collect()
        })
    }

    fn match_class(&self, egraph: &EGraph, class: Id, mut bindings: Bindings) -> Vec<Bindings> {
        let known = &egraph[class].data;
        let matches = match self {
            Pattern::Variable(name) => match bindings.get(*name) {
                Some(bound) => bound == class,
                None => {
                    bindings.0.push((*name, class));
                    name.is_lowercase() || known.constant.is_some()
                }
            },
            Pattern::Literal(literal) => {
                known.constant.is_some() && literal.bits(known.ty) == known.constant
            }
            Pattern::Op(..) => {
                let head = self.head();
                let nodes = egraph[class].iter().filter(|node| node.head == head);
                let ways = nodes.flat_map(|node| self.match_node(egraph, node, bindings.clone()));
                return ways.take(MAX_WAYS).collect();
            }
        };
        if matches { vec![bindings] } else { Vec::new() }
    }

    fn convert(expr: &RecExpr<SymbolLang>, at: Id) -> Pattern {
        let (name, children) = (expr[at].op.as_str(), &expr[at].children);
        let mut operands: Vec<_> = children.iter().map(|&at| Pattern::convert(expr, at)).collect();
        if name == "not" {
            operands.push(Pattern::Literal(Literal::Int(-1)));
            return Pattern::Op(Op::Xor, operands);
        }
        if !operands.is_empty() {
            let op = OPS.iter().find(|op| op.mnemonic() == name);
            return Pattern::Op(*op.unwrap_or_else(|| panic!("no op is called {name}")), operands);
        }
        let literal = (name.parse().map(Literal::Bool).ok())
            .or(name.parse().map(Literal::Int).ok())
            .or(name.parse().map(Literal::Float).ok());
        match (name, literal) {
            ("min", _) => Pattern::Literal(Literal::Min),
            ("max", _) => Pattern::Literal(Literal::Max),
            (_, Some(literal)) => Pattern::Literal(literal),
            _ => Pattern::Variable(name.parse().expect("a variable is one letter")),
        }
    }
}

/// The most matches of one pattern in one class, which keeps a search short in a crowded graph.
const MAX_WAYS: usize = 64;

impl Literal {
    fn bits(self, ty: Scalar) -> Option<Bits> {
        let half = || Some(BigInt::from(1) << ty.width().checked_sub(1)?);
        match (self, ty) {
            (Literal::Float(value), Scalar::Float(format)) => Some(Bits::from_f64(value, format)),
            (Literal::Float(_), _) | (_, Scalar::Float(_)) => None,
            (Literal::Bool(truth), _) => (ty == Scalar::BOOL).then(|| u64::from(truth).into()),
            (Literal::Int(value), _) => Some(Bits::wrap(value, ty)),
            (Literal::Min, _) => Some(Bits::wrap_big(&half()?, ty)),
            (Literal::Max, _) => Some(Bits::wrap_big(&(half()? - 1), ty)),
        }
    }
}

impl Typed {
    pub fn add(&self, egraph: &mut EGraph, bindings: &Bindings) -> Id {
        let node = match self {
            Typed::Variable(name) => return bindings.get(*name).expect("the left side binds it"),
            Typed::Const(bits, ty) => ENode::leaf(Head::Const(bits.clone()), *ty),
            Typed::Op(op, operands, ty) => ENode {
                head: Head::Op(*op, Flags::empty()),
                ty: *ty,
                children: operands.iter().map(|operand| operand.add(egraph, bindings)).collect(),
            },
        };
        egraph.add(node)
    }

    /// The value, if it is a constant, and the type.
    pub fn fold(&self, egraph: &EGraph, bindings: &Bindings) -> (Option<Bits>, Scalar) {
        match self {
            Typed::Variable(name) => {
                let known = &egraph[bindings.get(*name).expect("the left side binds it")].data;
                (known.constant.clone(), known.ty)
            }
            Typed::Const(bits, ty) => (Some(bits.clone()), *ty),
            Typed::Op(op, operands, ty) => {
                let (values, types): (Vec<_>, Vec<_>) =
                    operands.iter().map(|operand| operand.fold(egraph, bindings)).unzip();
                (egraph.analysis.fold(*op, Flags::empty(), &values, &types, *ty), *ty)
            }
        }
    }
}

fn keeps_type(op: Op) -> bool {
    use Op::*;
    !matches!(op, CmpI(_) | CmpF(_) | ExtS | ExtU | Trunc | Bitcast | ExtF | TruncF(_))
        && !matches!(op, SToF | UToF | FToS | FToU)
}

/// Whether an op takes operands of type `from` to a result of type `to`.
pub fn accepts(op: Op, from: Scalar, to: Scalar) -> bool {
    let floats = (from.is_float(), to.is_float());
    match op {
        _ if from.width() == 0 || to.width() == 0 || keeps_type(op) && from != to => false,
        Op::Select => true,
        Op::CmpI(_) => !from.is_float() && to == Scalar::BOOL,
        Op::CmpF(_) => from.is_float() && to == Scalar::BOOL,
        Op::ExtS | Op::ExtU => floats == (false, false) && from.width() < to.width(),
        Op::Trunc => floats == (false, false) && from.width() > to.width(),
        Op::Bitcast => from != to && from.width() == to.width(),
        Op::ExtF => floats == (true, true) && from.width() < to.width(),
        Op::TruncF(_) => floats == (true, true) && from.width() > to.width(),
        Op::SToF | Op::UToF => floats == (false, true),
        Op::FToS | Op::FToU => floats == (true, false),
        _ => to.is_float() == (op.makes_nan() || matches!(op, Op::NegF | Op::AbsF | Op::CopySign)),
    }
}
