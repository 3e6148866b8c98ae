//! Turns a nest into Cranelift's IR.
//!
//! Sizes, strides and most integers from outside are constants here, and each integer has a range.
//! So most checks are settled once, and only the rest are made as the code runs. A value has only
//! the planes that may be other than zero.

mod control;
mod exprs;
mod floats;
mod halves;
mod integers;
mod jam;
mod memory;
mod scalars;

use super::{
    host::{self, SCRATCH, Service},
    nest::{Nest, ONLY_BITS, SMALL, ScalarSetting, Setting},
};
use crate::{
    ir::{Bits, Block, Flags, FloatFormat, Function, Interval, Kind, Op, Scalar, Statement, Value},
    limits::with_stack,
    refute::run::{BITS, FLAW, PLANES, POISON, Planes, RADIUS},
};
use cranelift_codegen::{
    ir::{self as clif, AbiParam, InstBuilder, MemFlags, condcodes::IntCC, types::*},
    isa::CallConv,
};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext, Variable};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a kernel depends on besides its nest and its setting.
#[derive(Clone, Copy)]
pub struct Surroundings<'t> {
    pub function: &'t Function,
    /// In the source, which values are assumed to be realistic sizes.
    pub sizes: Option<&'t [bool]>,
    pub reassoc: bool,
    pub convention: CallConv,
}

/// What the code of a kernel refers to by number, and what it needs.
#[derive(Default)]
pub struct Tables<'a> {
    pub exits: Vec<Exit<'a>>,
    /// Each op with its flags, the types of its operands and that of its result.
    pub operations: Vec<(Op, Flags, Vec<Scalar>, Scalar)>,
    /// Each access that may race, with its buffer and whether it stores.
    pub accesses: Vec<(usize, &'a Statement, bool)>,
    /// Those that each root must have.
    pub planes: Vec<Planes>,
    /// How many data it may give back.
    pub outputs: usize,
    /// How many statements it runs at least, unless it stops.
    pub least_work: u64,
}

/// A failed check. The code gives back the iteration of each loop round it, and then the operands.
pub struct Exit<'a> {
    pub statement: &'a Statement,
    pub check: Check,
    pub depth: usize,
    pub operands: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    /// One that the interpreter makes too.
    Defined,
    /// That a number is not too large for the code, or for the assumption of realistic sizes, and
    /// that there are steps left.
    Representable,
}

/// A value of Cranelift's.
type Register = clif::Value;

/// A scalar, plane by plane. An integer is extended by its sign to 64 bits.
#[derive(Clone, Copy)]
struct Datum {
    planes: [Option<Register>; PLANES],
    ty: Scalar,
    /// The signed values of an integer that has no flaw.
    range: Interval,
}

/// A scalar that is set in more than one place.
#[derive(Clone, Copy)]
struct Slot {
    planes: [Variable; PLANES],
    ty: Scalar,
}

/// What roots, carried values and loops were found to need. If a translation adds to it, what it
/// made before is wrong, and it starts again.
#[derive(Clone, Default, PartialEq)]
struct Needs {
    roots: Vec<Planes>,
    carried: FxHashMap<Value, Planes>,
    /// The induction variables of loops that must not be jammed.
    in_order: FxHashSet<Value>,
}

struct Translator<'a, 't> {
    builder: FunctionBuilder<'t>,
    nest: &'t Nest<'a>,
    setting: &'t Setting,
    around: Surroundings<'t>,
    needs: &'t mut Needs,
    tables: Tables<'a>,
    words: Register,
    host: Register,
    values: FxHashMap<Value, Datum>,
    /// The first cell of each buffer in each plane.
    pointers: Vec<[Register; PLANES]>,
    /// The roots whose only cell in use is kept out of memory for now.
    promoted: FxHashMap<usize, Slot>,
    jam: Option<jam::Jam<'a>>,
    /// A value that is a register plus a constant, so that the lanes of a jam share their addresses.
    shifted: Option<(Value, Register, i64)>,
    statement: &'a Statement,
    iteration: Vec<Register>,
    /// The statements that ran and were not yet charged for.
    uncharged: Variable,
    /// Those that are to be added to them, for the code since the last time that was done.
    work: u64,
}

pub fn translate<'a>(
    nest: &Nest<'a>,
    setting: &Setting,
    around: Surroundings,
) -> (clif::Function, Tables<'a>) {
    let roots = setting.roots.iter().map(|root| root.planes).collect();
    let (mut needs, mut context) =
        (Needs { roots, ..Needs::default() }, FunctionBuilderContext::new());
    loop {
        let (mut function, known) = (clif::Function::new(), needs.clone());
        function.signature = signature(2, around.convention);
        let builder = FunctionBuilder::new(&mut function, &mut context);
        let tables = Translator::new(builder, nest, setting, around, &mut needs).finish();
        if needs == known {
            return (function, Tables { planes: needs.roots, ..tables });
        }
    }
}

/// From so many words to one.
fn signature(words: usize, convention: CallConv) -> clif::Signature {
    let word = AbiParam::new(I64);
    clif::Signature { params: vec![word; words], returns: vec![word], call_conv: convention }
}

/// The type of a register for one plane of a scalar. A narrow float is only its bits.
fn register_type(plane: usize, ty: Scalar) -> Type {
    match (plane, ty) {
        (BITS, Scalar::Float(FloatFormat::F32)) => F32,
        (BITS, Scalar::Float(FloatFormat::F64)) | (RADIUS, _) => F64,
        _ => I64,
    }
}

fn union(left: Planes, right: Planes) -> Planes {
    std::array::from_fn(|plane| left[plane] || right[plane])
}

impl Datum {
    fn exact(bits: Register, ty: Scalar) -> Datum {
        Datum { planes: [Some(bits), None, None, None], ty, range: Interval::of(ty) }
    }

    fn bits(self) -> Register {
        self.planes[BITS].expect("each datum has bits")
    }

    fn has(self) -> Planes {
        self.planes.map(|plane| plane.is_some())
    }
}

impl<'a, 't> Translator<'a, 't> {
    fn new(
        mut builder: FunctionBuilder<'t>,
        nest: &'t Nest<'a>,
        setting: &'t Setting,
        around: Surroundings<'t>,
        needs: &'t mut Needs,
    ) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        let [words, host] = [0, 1].map(|at| builder.block_params(entry)[at]);
        let (uncharged, statement) = (builder.declare_var(I64), nest.statement);
        let (tables, values, pointers, promoted, jam, shifted, iteration, work) =
            Default::default();
        Translator {
            builder,
            nest,
            setting,
            around,
            needs,
            tables,
            words,
            host,
            values,
            pointers,
            promoted,
            jam,
            shifted,
            statement,
            iteration,
            uncharged,
            work,
        }
    }

    fn finish(mut self) -> Tables<'a> {
        let Nest { statement, buffers, scalars, .. } = self.nest;
        let zero = self.constant(0);
        self.builder.def_var(self.uncharged, zero);
        for buffer in 0..buffers.len() {
            let pointers =
                std::array::from_fn(|plane| self.read_word(SCRATCH + buffer, plane, I64));
            self.pointers.push(pointers);
        }
        for (position, &value) in scalars.iter().enumerate() {
            let ty = self.type_of(value);
            let datum = match self.setting.scalars[position] {
                ScalarSetting::Integer(integer) => self.integer(integer, ty),
                ScalarSetting::Small => {
                    let datum = self.read(SCRATCH + buffers.len() + position, ONLY_BITS, ty);
                    Datum { range: datum.range.meet(SMALL).expect("each type has a zero"), ..datum }
                }
                ScalarSetting::Variable(planes) => {
                    self.read(SCRATCH + buffers.len() + position, planes, ty)
                }
            };
            self.values.insert(value, datum);
        }
        self.tables.least_work = self.statement(statement);
        self.give_back(self.data(&statement.results));
        self.count_work(true);
        self.ins().return_(&[zero]);
        self.builder.finalize();
        self.tables
    }

    /// Translates a block whose parameters are defined. Gives its least work.
    fn block(&mut self, block: &'a Block) -> u64 {
        let outer = self.statement;
        let all = block.statements.iter().map(|statement| with_stack(|| self.statement(statement)));
        let least_work = all.fold(1, u64::saturating_add);
        (self.statement, self.work) = (outer, self.work + 1);
        least_work
    }

    fn statement(&mut self, statement: &'a Statement) -> u64 {
        (self.statement, self.work) = (statement, self.work + 1);
        let result = statement.results.first().map(|&result| self.type_of(result));
        let ty = || result.expect("the statement has a result");
        let datum = match &statement.kind {
            Kind::For(counted) => return self.promoting(|this| this.counted_loop(counted)),
            Kind::While(open) => return self.promoting(|this| this.open_loop(open)),
            Kind::If { cond, then, otherwise, .. } => return self.choice(cond, [then, otherwise]),
            Kind::Const(bits) => Some(match bits.to_i64(ty()).expect("at most 64 bits") {
                integer if !ty().is_float() => self.integer(integer, ty()),
                word => {
                    let word = self.constant(word);
                    Datum::exact(self.bits_of_word(word, ty()), ty())
                }
            }),
            Kind::Poison => {
                let mut datum = Datum::exact(self.zero(BITS, ty()), ty());
                datum.planes[FLAW] = Some(self.constant(POISON as i64));
                Some(datum)
            }
            Kind::Scalar { op, flags, operands } => Some(self.scalar(*op, *flags, operands, ty())),
            Kind::Affine(expr) => Some(self.affine(expr, ty())),
            Kind::Dim { buffer, axis } => {
                Some(self.integer(self.buffer(*buffer).1.shape[*axis], ty()))
            }
            Kind::Load { buffer, subscripts } => Some(self.load(*buffer, subscripts)),
            Kind::Store { buffer, subscripts, value } => {
                self.store(*buffer, subscripts, self.values[value]);
                None
            }
            _ => {
                self.require();
                None
            }
        };
        self.define(&statement.results, datum);
        1
    }

    fn define(&mut self, values: &[Value], data: impl IntoIterator<Item = Datum>) {
        for (&value, mut datum) in values.iter().zip(data) {
            if self.around.sizes.is_some_and(|sizes| sizes[value.0 as usize]) {
                datum.range = self.assume_size(datum.bits(), datum.range);
            }
            self.values.insert(value, datum);
        }
    }

    fn data(&self, values: &[Value]) -> Vec<Datum> {
        values.iter().map(|value| self.values[value]).collect()
    }

    fn type_of(&self, value: Value) -> Scalar {
        self.around.function.type_of(value).scalar().expect("a nest works on scalars")
    }

    fn ins(&mut self) -> FuncInstBuilder<'_, 't> {
        self.builder.ins()
    }

    fn constant(&mut self, word: i64) -> Register {
        self.ins().iconst(I64, word)
    }

    fn integer(&mut self, value: i64, ty: Scalar) -> Datum {
        Datum { range: Interval::point(value), ..Datum::exact(self.constant(value), ty) }
    }

    fn zero(&mut self, plane: usize, ty: Scalar) -> Register {
        match register_type(plane, ty) {
            F32 => self.ins().f32const(0.0),
            F64 => self.ins().f64const(0.0),
            _ => self.constant(0),
        }
    }

    /// One plane of a datum, also if it is left out.
    fn plane(&mut self, datum: Datum, plane: usize) -> Register {
        datum.planes[plane].unwrap_or_else(|| self.zero(plane, datum.ty))
    }

    /// Whether any of the registers is not zero, or `None` if there is none. They have one type.
    fn any(&mut self, registers: impl IntoIterator<Item = Register>) -> Option<Register> {
        registers.into_iter().reduce(|left, right| self.ins().bor(left, right))
    }

    /// The scalar that has the low bits of a word.
    fn bits_of_word(&mut self, word: Register, ty: Scalar) -> Register {
        match register_type(BITS, ty) {
            F32 => {
                let low = self.ins().ireduce(I32, word);
                self.ins().bitcast(F32, MemFlags::new(), low)
            }
            F64 => self.ins().bitcast(F64, MemFlags::new(), word),
            _ if ty.width() == 64 => word,
            _ => {
                let high = self.ins().ishl_imm(word, i64::from(64 - ty.width()));
                self.ins().sshr_imm(high, i64::from(64 - ty.width()))
            }
        }
    }

    fn read_word(&mut self, position: usize, plane: usize, ty: Type) -> Register {
        let (words, offset) = (self.words, 8 * (position * PLANES + plane) as i32);
        self.ins().load(ty, MemFlags::trusted(), words, offset)
    }

    /// The datum at a position among the words of the launch.
    fn read(&mut self, position: usize, planes: Planes, ty: Scalar) -> Datum {
        let planes = std::array::from_fn(|plane| match plane {
            BITS => {
                let word = self.read_word(position, BITS, I64);
                Some(self.bits_of_word(word, ty))
            }
            _ => planes[plane].then(|| self.read_word(position, plane, register_type(plane, ty))),
        });
        Datum { planes, ty, range: Interval::of(ty) }
    }

    fn write(&mut self, position: usize, datum: Datum) {
        for plane in 0..PLANES {
            let (mut register, words) = (self.plane(datum, plane), self.words);
            if register_type(plane, datum.ty) == F32 {
                let low = self.ins().bitcast(I32, MemFlags::new(), register);
                register = self.ins().uextend(I64, low);
            }
            let offset = 8 * (position * PLANES + plane) as i32;
            self.ins().store(MemFlags::trusted(), register, words, offset);
        }
    }

    fn give_back(&mut self, data: Vec<Datum>) {
        self.tables.outputs = self.tables.outputs.max(data.len());
        let first = SCRATCH + self.nest.buffers.len() + self.nest.scalars.len();
        data.into_iter().enumerate().for_each(|(at, datum)| self.write(first + at, datum));
    }

    fn slot(&mut self, ty: Scalar) -> Slot {
        let planes =
            std::array::from_fn(|plane| self.builder.declare_var(register_type(plane, ty)));
        Slot { planes, ty }
    }

    fn set(&mut self, slot: Slot, datum: Datum) {
        for plane in 0..PLANES {
            let register = self.plane(datum, plane);
            self.builder.def_var(slot.planes[plane], register);
        }
    }

    fn get(&mut self, Slot { planes: variables, ty }: Slot, planes: Planes) -> Datum {
        let planes = std::array::from_fn(|p| planes[p].then(|| self.builder.use_var(variables[p])));
        Datum { planes, ty, range: Interval::of(ty) }
    }

    /// Calls the host, and gives whether that failed.
    fn ask(&mut self, service: Service, first: Register, second: Register) -> Register {
        let signature = self.builder.import_signature(signature(4, self.around.convention));
        let callee = self.constant((host::serve as *const ()).expose_provenance() as i64);
        let arguments = [self.host, self.constant(service as i64), first, second];
        let call = self.ins().call_indirect(signature, callee, &arguments);
        self.builder.inst_results(call)[0]
    }

    /// Goes on in a block that has just one way in, which has been made.
    fn enter(&mut self, block: clif::Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    /// Makes code that runs out of line where `cond` is not zero.
    fn rarely(&mut self, cond: Register, build: impl FnOnce(&mut Self)) {
        self.branch_off(cond, |this, rest| {
            build(this);
            this.ins().jump(rest, &[]);
        });
    }

    /// Ends the kernel where `failed` is not zero.
    fn stop_if(&mut self, failed: Register, check: Check) {
        let (statement, mut operands) = (self.statement, IndexSet::new());
        match &statement.kind {
            _ if check == Check::Representable => {}
            Kind::While(open) => open.cond.visit(&mut |leaf| _ = operands.insert(leaf)),
            _ => statement.visit_operands(&mut |operand| _ = operands.insert(operand)),
        }
        operands.retain(|operand| !self.nest.buffers.contains_key(operand));
        let operands = Vec::from_iter(operands);
        let iteration = self.iteration.iter().filter(|_| check == Check::Defined);
        let iteration = Vec::from_iter(iteration.map(|&it| Datum::exact(it, Scalar::Index)));
        let (depth, outputs) = (iteration.len(), [iteration, self.data(&operands)].concat());
        self.tables.exits.push(Exit { statement, check, depth, operands });
        self.branch_off(failed, |this, _| {
            this.give_back(outputs);
            let number = this.constant(this.tables.exits.len() as i64);
            this.ins().return_(&[number]);
        });
    }

    fn branch_off(&mut self, cond: Register, build: impl FnOnce(&mut Self, clif::Block)) {
        let [aside, rest] = [(); 2].map(|()| self.builder.create_block());
        self.builder.set_cold_block(aside);
        self.ins().brif(cond, aside, &[], rest, &[]);
        self.enter(aside);
        build(self, rest);
        self.enter(rest);
    }

    /// Stops unless a number is a realistic size, and gives its range from there on.
    fn assume_size(&mut self, number: Register, range: Interval) -> Interval {
        if !Interval::SIZES.contains(range) {
            let Interval { low, high } = Interval::SIZES;
            let shifted = self.ins().iadd_imm(number, -low as i64);
            let outside =
                self.ins().icmp_imm(IntCC::UnsignedGreaterThan, shifted, (high - low) as i64);
            self.stop_if(outside, Check::Representable);
        }
        range.meet(Interval::SIZES).unwrap_or(range)
    }
}
