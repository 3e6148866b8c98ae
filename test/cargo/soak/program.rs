//! Random programs, as trees that are valid whatever proptest draws.
//!
//! A tree names no value. It holds picks, which choose among whatever is in scope when it is
//! written out.

use proptest::{collection::vec, option, prelude::*, sample::select};

/// A choice among any number of options.
#[derive(Clone, Copy, Debug)]
pub struct Pick(pub usize);

pub type Program = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    /// With `update`, the value is combined with what the cell held.
    Store {
        access: Access,
        value: Value,
        update: Option<Pick>,
    },
    /// A value that later statements may use. The last of each type is returned.
    Let {
        is_float: bool,
        value: Value,
    },
    Loop(Box<Loop>),
    If {
        guard: Guard,
        then: Program,
        otherwise: Program,
    },
    /// A subview or a cast of an argument, which later statements may access.
    View {
        buffer: Pick,
        kind: Pick,
        offset: Pick,
    },
    /// A filled buffer that lives to the end of the block.
    Scratch {
        is_float: bool,
        on_heap: bool,
        size: i64,
        value: Value,
    },
    /// A call that updates a buffer.
    Call(Value),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub lower: Bound,
    pub upper: Bound,
    pub step: i64,
    /// Whether the carried value is a float, and what is combined with it in each iteration.
    pub carried: Option<(bool, Pick, Value)>,
    pub body: Program,
}

#[derive(Clone, Debug)]
pub enum Bound {
    Constant(i64),
    /// A size plus a constant.
    Size(Pick, i64),
    /// An outer induction variable plus a constant.
    Outer(Pick, i64),
    /// The tighter of a size and a constant.
    Clamped(Pick, i64),
}

#[derive(Clone, Debug)]
pub enum Guard {
    Affine { expr: Affine, is_equality: bool },
    Data(Comparison),
}

#[derive(Clone, Debug)]
pub struct Access {
    pub buffer: Pick,
    pub subscripts: [Affine; 2],
}

/// A weighted sum of indices, perhaps divided.
#[derive(Clone, Debug)]
pub struct Affine {
    pub terms: Vec<(Pick, i64)>,
    pub offset: i64,
    pub division: Option<(&'static str, i64)>,
}

/// A scalar of whichever type its use needs.
#[derive(Clone, Debug)]
pub enum Value {
    Known(Pick),
    Constant(Pick),
    Load(Access),
    Index(Affine),
    Unary(Pick, Box<Value>),
    Binary(Pick, Box<[Value; 2]>),
    Select(Box<(Comparison, [Value; 2])>),
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub is_float: bool,
    pub predicate: Pick,
    pub operands: [Value; 2],
}

impl Pick {
    pub fn of<T>(self, options: &[T]) -> &T {
        &options[self.0 % options.len()]
    }
}

pub fn pick() -> impl Strategy<Value = Pick> + Clone {
    (0..5040usize).prop_map(Pick)
}

pub fn in_loops() -> impl Strategy<Value = Program> {
    let value = value().boxed();
    let view = (pick(), pick(), pick());
    let view = view.prop_map(|(buffer, kind, offset)| Statement::View { buffer, kind, offset });
    let scratch = (any::<[bool; 2]>(), 1..9i64, value.clone()).prop_map(
        |([is_float, on_heap], size, value)| Statement::Scratch { is_float, on_heap, size, value },
    );
    let nests = vec(prop_oneof![6 => repeat(&value, 2), 1 => statement(&value, 1)], 1..3);
    (vec(prop_oneof![view, scratch], 0..2), nests)
        .prop_map(|(setup, nests)| [setup, nests].concat())
}

fn statement(value: &BoxedStrategy<Value>, depth: u32) -> BoxedStrategy<Statement> {
    let store = (access(), value.clone(), option::weighted(0.4, pick()))
        .prop_map(|(access, value, update)| Statement::Store { access, value, update });
    let define = (any::<bool>(), value.clone())
        .prop_map(|(is_float, value)| Statement::Let { is_float, value });
    let plain = prop_oneof![16 => store, 3 => define, 1 => value.clone().prop_map(Statement::Call)];
    let Some(depth) = depth.checked_sub(1) else { return plain.boxed() };
    let guard = prop_oneof![
        3 => (affine(), prop::bool::weighted(0.2))
            .prop_map(|(expr, is_equality)| Guard::Affine { expr, is_equality }),
        1 => comparison(value.clone()).prop_map(Guard::Data),
    ];
    let inner = statement(value, depth);
    let branch = (guard, vec(inner.clone(), 1..2), vec(inner, 0..2))
        .prop_map(|(guard, then, otherwise)| Statement::If { guard, then, otherwise });
    prop_oneof![12 => plain, 6 => repeat(value, depth), 2 => branch].boxed()
}

fn repeat(value: &BoxedStrategy<Value>, depth: u32) -> BoxedStrategy<Statement> {
    let lower = prop_oneof![
        10 => Just(Bound::Constant(0)),
        3 => (1..4i64).prop_map(Bound::Constant),
        2 => (pick(), 0..2i64).prop_map(|(outer, offset)| Bound::Outer(outer, offset)),
        1 => (pick(), 0..2i64).prop_map(|(size, least)| Bound::Clamped(size, least)),
    ];
    let upper = prop_oneof![
        6 => (1..10i64).prop_map(Bound::Constant),
        6 => (pick(), -1..3i64).prop_map(|(size, offset)| Bound::Size(size, offset)),
        2 => (pick(), 0..3i64).prop_map(|(outer, offset)| Bound::Outer(outer, offset)),
        1 => (pick(), 2..6i64).prop_map(|(size, most)| Bound::Clamped(size, most)),
    ];
    let step = prop_oneof![4 => Just(1), 1 => 2..4i64];
    let carried = option::weighted(0.2, (any::<bool>(), pick(), value.clone()));
    (lower, upper, step, carried, vec(statement(value, depth), 1..3))
        .prop_map(|(lower, upper, step, carried, body)| {
            Statement::Loop(Box::new(Loop { lower, upper, step, carried, body }))
        })
        .boxed()
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        3 => pick().prop_map(Value::Known),
        2 => pick().prop_map(Value::Constant),
        6 => access().prop_map(Value::Load),
        1 => affine().prop_map(Value::Index),
    ];
    leaf.prop_recursive(2, 5, 2, |inner| {
        let pair = || [inner.clone(), inner.clone()];
        prop_oneof![
            3 => (pick(), inner.clone()).prop_map(|(op, operand)| Value::Unary(op, operand.into())),
            8 => (pick(), pair()).prop_map(|(op, operands)| Value::Binary(op, operands.into())),
            1 => (comparison(inner.clone()), pair()).prop_map(|parts| Value::Select(parts.into())),
        ]
    })
}

fn comparison(value: BoxedStrategy<Value>) -> impl Strategy<Value = Comparison> {
    (any::<bool>(), pick(), [value.clone(), value])
        .prop_map(|(is_float, predicate, operands)| Comparison { is_float, predicate, operands })
}

fn access() -> impl Strategy<Value = Access> {
    (pick(), [affine(), affine()]).prop_map(|(buffer, subscripts)| Access { buffer, subscripts })
}

fn affine() -> impl Strategy<Value = Affine> {
    let term = (pick(), select(&[1, 1, 1, 1, 1, 1, 2, -1][..]));
    let terms = prop_oneof![5 => vec(term.clone(), 1), 2 => vec(term, 0..3)];
    let offset = select(&[0, 0, 0, 0, 1, -1, 2, -3][..]);
    let division = option::weighted(0.08, (select(&["floordiv", "ceildiv", "mod"][..]), 2..5i64));
    (terms, offset, division).prop_map(|(terms, offset, division)| Affine {
        terms,
        offset,
        division,
    })
}
