//! Holds compiled runs to the interpreter: on seeded chains of ops, and on kernels that meet each
//! check.

use crate::{
    check::Linked,
    ir::{
        tests::{operand_types, random_op},
        *,
    },
    limits::Deadline,
    mlir::Context,
    problem::{Problem, Program},
    refute::{
        audit::audit,
        guess::{Flavor, Guesser},
        run::{Mode, Options, Stage, Stop},
    },
};
use itertools::{Itertools, iproduct};
use rand::{
    Rng, SeedableRng,
    rngs::SmallRng,
    seq::{IndexedRandom, IteratorRandom},
};

const KERNELS: &str = include_str!("../../../../test/refute/Inputs/compiled.mlir");
const CELLS: i64 = 120;
const INTEGERS: [Scalar; 5] =
    [Scalar::BOOL, Scalar::Int(8), Scalar::Int(32), Scalar::Int(33), Scalar::Index];

/// A loop that applies random ops to cells of its arguments and to each other's results, and
/// stores each result to an argument of its own.
struct Chain {
    function: Function,
    body: Block,
    scalars: Vec<Value>,
    chance: SmallRng,
}

impl Chain {
    fn of(seed: u64) -> Function {
        let origin = Origin { op: "chain".into(), location: Location(0) };
        let (name, argument_names, body, takes_whole, promises, ranked) = Default::default();
        let types = vec![Type::INDEX];
        let function = Function {
            name,
            origin,
            argument_names,
            body,
            types,
            takes_whole,
            promises,
            ranked,
            target_reading: Reading::Exact,
            atomics: Atomics::Absent,
        };
        let body = Block { parameters: vec![Value(0)], ..Block::default() };
        let chance = SmallRng::seed_from_u64(seed);
        let mut chain = Chain { function, body, scalars: Vec::new(), chance };
        (0..6).for_each(|_| chain.add_op(seed.is_multiple_of(2)));
        let Chain { mut function, body, .. } = chain;
        let [lower, upper, step] = [0, CELLS, 1].map(Expr::constant);
        let counted =
            For { lower, upper, step, initial: Vec::new(), body, parallel: false, counts: None };
        let statement = statement(&function, Kind::For(counted.into()), None);
        function.body.statements.push(statement);
        function
    }

    fn add_op(&mut self, on_floats: bool) {
        let (op, flags, types, ty) =
            if on_floats { self.float_op() } else { random_op(&mut self.chance, &INTEGERS) };
        let operands = types.into_iter().map(|ty| self.operand(ty)).collect();
        let value = self.define(Kind::Scalar { op, flags, operands }, ty);
        let store =
            Kind::Store { buffer: self.argument(ty), subscripts: vec![Value(0).into()], value };
        self.body.statements.push(statement(&self.function, store, None));
    }

    fn float_op(&mut self) -> tests::Signature {
        use {FloatFormat::*, Op::*};
        let ty = Scalar::Float(*[F32, F32, F64, F64, F16, BF16].choose(&mut self.chance).unwrap());
        let ty = self.scalars.last().map_or(ty, |&last| self.type_of(last));
        let ty = if ty.is_float() { ty } else { Scalar::Float(F32) };
        let [less, equal, greater, unordered] = self.chance.random();
        let compare = CmpF(FloatPredicate { less, equal, greater, unordered });
        let integer = *INTEGERS.choose(&mut self.chance).unwrap();
        let others = [F16, BF16, F32, F64].map(Scalar::Float).into_iter();
        let other = others.filter(|it| it.width() != ty.width()).choose(&mut self.chance).unwrap();
        let resize = if other.width() < ty.width() { TruncF(Rounding::NearestEven) } else { ExtF };
        let mut pick = |ops: &[Op]| *ops.choose(&mut self.chance).unwrap();
        let kinds = [
            (pick(&[AddF, SubF, MulF]), ty, ty),
            (pick(&[AddF, SubF, MulF]), ty, ty),
            (pick(&[DivF, Fma, Sqrt, NegF, AbsF, Select, CopySign, RemF]), ty, ty),
            (pick(&[MinimumF, MaximumF, MinNumF, MaxNumF]), ty, ty),
            (pick(&[Math(MathFunction::Exp), Math(MathFunction::Tanh)]), ty, ty),
            (compare, ty, Scalar::BOOL),
            (resize, ty, other),
            (pick(&[SToF, UToF]), integer, ty),
            (pick(&[FToS, Bitcast]), ty, Scalar::Int(ty.width())),
        ];
        let (op, from, to) = *kinds.choose(&mut self.chance).unwrap();
        let all = Flags::NNAN | Flags::NINF | Flags::LICENSES;
        let takes_flags = !matches!(op, Select | Bitcast | SToF | UToF | FToS);
        let flags = all.iter().filter(|_| takes_flags && self.chance.random_ratio(1, 10)).collect();
        (op, flags, operand_types(op, from), to)
    }

    fn operand(&mut self, ty: Scalar) -> Value {
        let earlier =
            self.scalars.iter().copied().filter(|&it| self.type_of(it) == ty).collect_vec();
        let kind = match (self.chance.random_range(0..20), earlier.last()) {
            (..8, Some(&last)) => return last,
            (8, _) => Kind::Poison,
            (9..12, _) if !ty.is_float() => {
                Kind::Const(Bits::wrap(self.chance.random_range(-2..9), ty))
            }
            (12..14, _) if !ty.is_float() => Kind::Affine(Expr::from(Value(0)) - 20),
            (14, _) => {
                let (sizes, buffer) = (vec![Expr::constant(CELLS)], self.buffer(ty));
                let (storage, contents) = (Storage::Stack, Contents::Fresh);
                let fresh = Kind::Alloc { sizes, storage, contents, alignment: None };
                let fresh = statement(&self.function, fresh, Some(buffer));
                self.function.body.statements.push(fresh);
                Kind::Load { buffer, subscripts: vec![Value(0).into()] }
            }
            _ => Kind::Load { buffer: self.argument(ty), subscripts: vec![Value(0).into()] },
        };
        self.define(kind, ty)
    }

    fn define(&mut self, kind: Kind, ty: Scalar) -> Value {
        let value = self.fresh(Type::Scalar(ty));
        self.body.statements.push(statement(&self.function, kind, Some(value)));
        self.scalars.push(value);
        value
    }

    fn argument(&mut self, element: Scalar) -> Value {
        let buffer = self.buffer(element);
        self.function.body.parameters.push(buffer);
        self.function.argument_names.push("%a".into());
        buffer
    }

    fn buffer(&mut self, element: Scalar) -> Value {
        let shape = vec![Some(CELLS)];
        let ty = BufferType { element, shape, by_value: false, layout: None, space: None };
        self.fresh(Type::Buffer(ty.into()))
    }

    fn fresh(&mut self, ty: Type) -> Value {
        self.function.types.push(ty);
        Value(self.function.types.len() as u32 - 1)
    }

    fn type_of(&self, value: Value) -> Scalar {
        self.function.type_of(value).scalar().unwrap()
    }
}

fn statement(function: &Function, kind: Kind, result: Option<Value>) -> Statement {
    let (results, origin) = (result.into_iter().collect(), function.origin.clone());
    Statement { kind, results, origin, speculatable: None }
}

fn compiled() -> Options<'static> {
    Options { mode: Mode::Compiled, ..Options::plain(1_000_000) }
}

#[test]
fn each_op_gives_what_the_interpreter_gives() {
    let (module, mut known) = (Module::default(), [0, 0]);
    for seed in 0..600 {
        let program =
            Program { function: &Chain::of(seed), module: &module, analyses: &Default::default() };
        let stage = Stage::new(Problem::new(program, program), Deadline::default());
        let mut guesser = Guesser::new(&stage.problem, &stage.slots);
        for flavor in Flavor::ALL {
            let counts = audit(&stage, &guesser.sized(flavor, true, |_| 0));
            known = [0, 1].map(|side| known[side] + counts[side]);
        }
        assert!(stage.compiler.borrow().has_code(), "chain {seed} was not compiled");
    }
    assert!(known[1] * 100 > known[0] * 95, "compiled runs know too little: {known:?}");
}

/// Each kernel is the source and the target of each other, at sizes that fit its buffers and at
/// some that do not.
#[test]
fn each_check_ends_a_run_as_in_the_interpreter() {
    let context = Context::new(false);
    let module = context.parse("compiled.mlir", KERNELS.as_bytes()).expect("the file is valid");
    let table = module.table();
    let link = |symbol| Linked::new(symbol, &table).expect("the kernel has semantics");
    let (kernels, mut endings) = (table.functions().map(link).collect_vec(), Vec::new());
    for (source, target) in iproduct!(&kernels, &kernels) {
        let stage =
            Stage::new(Problem::new(source.program(), target.program()), Deadline::default());
        let mut guesser = Guesser::new(&stage.problem, &stage.slots);
        for (size, flavor) in iproduct!([-1, 0, 3, 24, 25], [Flavor::Signed, Flavor::Tiny]) {
            let input = guesser.sized(flavor, true, |_| size);
            audit(&stage, &input);
            endings.push(match stage.run(&input, None, compiled()).end {
                Err(Stop::Undefined(fault)) => fault.what.split(',').next().unwrap().to_owned(),
                _ => String::new(),
            });
        }
        let name = &source.program().function.name;
        assert!(stage.compiler.borrow().has_code(), "{name} was not compiled");
    }
    let expected = KERNELS.lines().filter_map(|line| line.strip_prefix("// Meets: "));
    let seen = endings.iter().map(String::as_str).filter(|it| !it.is_empty());
    assert_eq!(seen.unique().sorted().collect_vec(), expected.unique().sorted().collect_vec());
}

#[test]
fn a_loop_that_never_ends_is_stopped() {
    let text = "func.func @f(%n: i64, %a: memref<i64>) {
      scf.while : () -> () {
        memref.store %n, %a[] : memref<i64>
        %again = arith.cmpi eq, %n, %n : i64
        scf.condition(%again)
      } do {
        scf.yield
      }
      return
    }";
    let context = Context::new(false);
    let module = context.parse("endless.mlir", text.as_bytes()).expect("the text is valid");
    let table = module.table();
    let linked = Linked::new(&table.symbols["f"], &table).expect("it has semantics");
    let problem = Problem::new(linked.program(), linked.program());
    let soon = Deadline::after(std::time::Duration::from_millis(50));
    for (deadline, steps) in [(soon, u64::MAX / 2), (Deadline::default(), 50_000)] {
        let stage = Stage::new(problem, deadline);
        let input = Guesser::new(&problem, &stage.slots).random();
        let run = stage.run(&input, None, Options { steps, ..compiled() });
        assert!(matches!(run.end, Err(Stop::Exhausted)));
    }
}
