//! Hands one nest to its machine code, and takes the run up again where that ends.
#![allow(unsafe_code)]

use super::{
    WORK_PER_STEP,
    host::{Host, SCRATCH},
    jit::Jit,
    nest::{BufferSetting, Kernel, Nest, RootSetting, ScalarSetting, Setting, Usage},
    translate::{Check, Exit, Surroundings, translate},
};
use crate::{
    ir::{Kind, Scalar, Statement, Value, is_one_to_one},
    refute::run::{
        BITS, Buffer, Frame, Freshness, Held, Layout, Machine, PLANES, Packed, Ran, Site, Stamps,
        Stop, Tuple, Words, decode, encode, width,
    },
};
use itertools::{Itertools, izip};
use std::{hash::Hash, rc::Rc};
use xxhash_rust::xxh3::Xxh3Default;

/// What a launch costs in steps, and what it costs to compile a kernel and each of its
/// instructions.
const LAUNCH_COST: usize = 20;
const KERNEL_COST: usize = 1000;
const INSTRUCTION_COST: usize = 20;
/// The results of a launch are remembered if its work is this many times the cells of its operands.
const REMEMBERED_WORK: u64 = 32;

/// What a nest is run on.
struct Operands<'a> {
    /// A buffer for each distinct root, and how the nest uses that root.
    roots: Vec<(Buffer<'a>, Usage)>,
    /// The root of each buffer.
    buffers: Vec<(usize, Layout)>,
    scalars: Vec<Words>,
}

impl<'a> Machine<'a, '_> {
    /// Runs a loop as machine code. `None` leaves it to the interpreter, with nothing done.
    pub fn launch(
        &mut self,
        frame: &mut Frame<'a>,
        statement: &'a Statement,
    ) -> Option<Ran<'a, Tuple<'a>>> {
        let new = || Nest::of(statement, frame.function).map(Box::new);
        let mut nest = self.nests.as_mut()?.entry(statement).or_insert_with(new).take()?;
        let outcome = self.launch_nest(frame, &mut nest);
        self.nests.as_mut()?.insert(statement, Some(nest));
        outcome
    }

    fn launch_nest(
        &mut self,
        frame: &mut Frame<'a>,
        nest: &mut Nest<'a>,
    ) -> Option<Ran<'a, Tuple<'a>>> {
        let operands = Operands::of(nest, frame)?;
        nest.launches += 1;
        let prepared = operands.roots.iter().try_for_each(|(root, _)| self.pack(root));
        if let Err(stop) = prepared.and_then(|()| self.charge(LAUNCH_COST)) {
            return Some(Err(stop));
        }
        let mut setting = self.setting(frame, nest, &operands);
        let kernel = nest.kernel(&setting).or_else(|| self.compile(frame, nest, &mut setting))?;
        // The source must run to its end, so there is no use in starting if that is far off.
        if self.expected.is_none() && kernel.tables.least_work / WORK_PER_STEP > self.meter.left() {
            return Some(Err(Stop::Exhausted));
        }
        let (exit, outputs) = self.run_or_recall(nest, &kernel, &setting, &operands);
        for (root, usage) in &operands.roots {
            if usage.loads {
                self.run.layers.note_read(&root.root().borrow());
            }
            if usage.stores {
                self.run.layers.note_written(root);
                root.root().borrow_mut().note_store(false);
                self.changes += 1;
            }
        }
        Some(match exit.checked_sub(1) {
            None => Ok(held(frame, &nest.statement.results, &outputs)),
            Some(exit) => Err(self.resume(frame, &kernel.tables.exits[exit], &outputs)),
        })
    }

    fn setting(&self, frame: &Frame, nest: &Nest, operands: &Operands) -> Setting {
        let root = |(buffer, usage): &(Buffer, Usage)| {
            let is_private = self.parallelism.is_private(buffer.root().borrow().born);
            let may_race = !is_private || nest.has_parallel_loop && usage.stores && usage.is_shared;
            with_cells(buffer, |cells| {
                // A sweep reads all cells, which the launch of one tile cannot pay for each time.
                if nest.launches.is_power_of_two() || nest.work >= cells.count() as u64 {
                    cells.sweep();
                }
                RootSetting { planes: cells.planes(), may_race }
            })
        };
        let buffer = |(root, Layout { shape, strides, .. }): &(usize, Layout)| BufferSetting {
            root: *root,
            shape: shape.clone(),
            strides: strides.clone(),
        };
        let scalar = |(value, words): (&Value, &Words)| match frame
            .leaf(*value)
            .filter(|_| !frame.scalar_type(*value).is_float())
        {
            Some(integer) if nest.varying.contains(value) => ScalarSetting::varying(integer as i64),
            Some(integer) => ScalarSetting::Integer(integer as i64),
            None => ScalarSetting::Variable(std::array::from_fn(|p| p == BITS || words[p] != 0)),
        };
        let roots = operands.roots.iter().map(root).collect_vec();
        Setting {
            watches_parallel_loops: nest.has_assert || roots.iter().any(|root| root.may_race),
            roots,
            buffers: operands.buffers.iter().map(buffer).collect(),
            scalars: nest.scalars.iter().zip(&operands.scalars).map(scalar).collect(),
        }
    }

    fn compile(
        &mut self,
        frame: &Frame<'a>,
        nest: &mut Nest<'a>,
        setting: &mut Setting,
    ) -> Option<Rc<Kernel<'a>>> {
        nest.generalize(setting)?;
        let mut compiler = self.stage.compiler.borrow_mut();
        let jit = compiler.jit.get_or_insert_with(Jit::new).as_mut()?;
        let surroundings = Surroundings {
            function: frame.function,
            sizes: frame.sizes.as_deref(),
            reassoc: self.stage.problem.assumptions.reassoc,
            convention: jit.convention(),
        };
        let (function, tables) = translate(nest, setting, surroundings);
        self.charge(KERNEL_COST + INSTRUCTION_COST * function.dfg.num_insts()).ok()?;
        let Some(code) = jit.compile(function) else {
            nest.give_up();
            return None;
        };
        let kernel = Rc::new(Kernel { code, tables, answers: Default::default() });
        nest.kernels.push((setting.clone(), kernel.clone()));
        Some(kernel)
    }

    /// Gives the number of the exit, which is zero at the end of the nest, and the data there.
    fn run_or_recall(
        &mut self,
        nest: &mut Nest<'a>,
        kernel: &Kernel<'a>,
        setting: &Setting,
        operands: &Operands<'a>,
    ) -> (usize, Vec<Words>) {
        let key = operands.digest(kernel, setting);
        let written = operands.roots.iter().filter(|(_, usage)| usage.stores);
        let compiler = &self.stage.compiler;
        if let Some((buffers, outputs)) =
            key.and_then(|it| compiler.borrow().results.get(&it).cloned())
        {
            written.zip(buffers).for_each(|((root, _), new)| with_cells(root, |old| *old = new));
            return (0, outputs);
        }
        let (exit, outputs) = self.run_kernel(nest, kernel, setting, operands);
        if let Some(key) = key.filter(|_| exit == 0 && self.expected.is_none()) {
            let buffers = written.map(|(root, _)| with_cells(root, |cells| cells.clone()));
            compiler.borrow_mut().results.insert(key, (buffers.collect(), outputs.clone()));
        }
        (exit, outputs)
    }

    fn run_kernel(
        &mut self,
        nest: &mut Nest<'a>,
        kernel: &Kernel<'a>,
        setting: &Setting,
        operands: &Operands<'a>,
    ) -> (usize, Vec<Words>) {
        let mut words = operands.words(kernel);
        let first_output = words.len();
        words.resize(first_output + kernel.tables.outputs, [0; PLANES]);
        let stamps = operands.roots.iter().zip(&setting.roots).map(|((buffer, _), setting)| {
            let root = &mut *buffer.root().borrow_mut();
            let count = root.array.packed_count().filter(|_| setting.may_race)?;
            Some(root.stamps.take().unwrap_or_else(|| Stamps::new(count)))
        });
        let mut host = Host {
            words: words.as_mut_ptr().cast(),
            tables: &kernel.tables,
            meter: &self.meter,
            parallelism: &mut self.parallelism,
            stamps: stamps.collect(),
            places: operands.buffers.iter().map(|(root, layout)| (*root, layout.offset)).collect(),
            answers: &mut kernel.answers.borrow_mut(),
            recalls: 0,
            work: 0,
            panic: None,
        };
        // The kernel is that of this setting, and nothing else touches the planes while it runs.
        let exit = unsafe { kernel.code.run(&mut host) };
        if let Some(panic) = host.panic {
            std::panic::resume_unwind(panic);
        }
        nest.work = host.work;
        for ((buffer, _), stamps) in operands.roots.iter().zip(host.stamps) {
            if stamps.is_some() {
                buffer.root().borrow_mut().stamps = stamps;
            }
        }
        (exit as usize, words.split_off(first_output))
    }

    /// Has the interpreter make the check at which a kernel stopped, and say what is wrong.
    fn resume(&mut self, frame: &mut Frame<'a>, exit: &Exit<'a>, outputs: &[Words]) -> Stop<'a> {
        let (iteration, operands) = outputs.split_at(exit.depth);
        let (statement, depth) = (exit.statement, self.iteration.len());
        self.iteration.extend(iteration.iter().map(|words| words[BITS] as i64));
        let operands = held(frame, &exit.operands, operands);
        let checked = frame.define_all(&exit.operands, operands).and_then(|()| {
            match (exit.check, &statement.kind) {
                _ if self.meter.left() == 0 => Err(Stop::Exhausted),
                (Check::Representable, _) => Ok(()),
                (_, Kind::For(counted)) => frame.bounds(counted).map(drop),
                (_, Kind::While(open)) => frame.holds(&open.cond).map(drop),
                (_, Kind::If { cond, .. }) => frame.holds(cond).map(drop),
                _ => self.statements(frame, std::slice::from_ref(statement)),
            }
        });
        let site = Site { statement, iteration: self.iteration.clone() };
        self.iteration.truncate(depth);
        // The op would give poison and the nest go on, which a kernel cannot be made to do.
        let is_hoisted = self.expected.is_some()
            && statement.speculatable.is_some_and(|op| Some(op) != self.speculating);
        match checked {
            Err(Stop::Undefined(fault)) if fault.is_precondition && is_hoisted => {
                Stop::Inconclusive
            }
            Err(stop) => stop.with(|fault| _ = fault.site.get_or_insert(site)),
            Ok(()) => Stop::Inconclusive,
        }
    }
}

impl<'a> Operands<'a> {
    /// `None` unless each access that is in bounds is sure to be plain.
    fn of(nest: &Nest, frame: &Frame<'a>) -> Option<Operands<'a>> {
        let (mut roots, mut buffers) = (Vec::<(Buffer, Usage)>::new(), Vec::new());
        for (&value, usage) in &nest.buffers {
            let buffer = frame.buffer(value).ok()?;
            let root = buffer.root().borrow();
            let is_protected = usage.stores && (root.constant || buffer.is_read_only());
            (root.live && root.freshness() == Freshness::Current && !is_protected).then_some(())?;
            let known = roots.iter().position(|(it, _)| Rc::ptr_eq(it.root(), buffer.root()));
            let position = known.unwrap_or(roots.len());
            roots.extend(known.is_none().then(|| (buffer.clone(), *usage)));
            let (all, layout) = (&mut roots[position].1, buffer.layout()?);
            all.loads |= usage.loads;
            all.stores |= usage.stores;
            let axes = izip!(&layout.strides, &layout.shape).map(|(&by, &size)| (by, Some(size)));
            all.is_shared |= known.is_some() || !is_one_to_one(axes);
            buffers.push((position, layout));
        }
        for (written, _) in roots.iter().filter(|(_, usage)| usage.stores) {
            let mut others = roots.iter().filter(|(it, _)| !Rc::ptr_eq(it.root(), written.root()));
            let written = written.root().borrow();
            others.all(|(other, _)| !written.outdates(&other.root().borrow())).then_some(())?;
        }
        let scalar =
            |&value: &Value| Some(encode(frame.datum(value).ok()?, frame.scalar_type(value)));
        Some(Operands {
            roots,
            buffers,
            scalars: nest.scalars.iter().map(scalar).collect::<Option<_>>()?,
        })
    }

    /// Those of [`Host::words`] that come before the results.
    fn words(&self, kernel: &Kernel) -> Vec<Words> {
        let starts = izip!(&self.roots, &kernel.tables.planes).map(|((root, usage), planes)| {
            with_cells(root, |cells| {
                let start = |plane: usize| match usage.stores && planes[plane] {
                    true => cells.plane_mut(plane).as_mut_ptr().expose_provenance(),
                    false => cells.plane(plane).map_or(0, |it| it.as_ptr().expose_provenance()),
                };
                (std::array::from_fn::<_, PLANES, _>(start), cells.element())
            })
        });
        let starts: Vec<([usize; PLANES], Scalar)> = starts.collect();
        let pointers = self.buffers.iter().map(|(root, layout)| {
            let (starts, ty) = starts[*root];
            std::array::from_fn(|p| (starts[p] + layout.offset as usize * width(p, ty)) as u64)
        });
        [[0; PLANES]; SCRATCH].into_iter().chain(pointers).chain(self.scalars.clone()).collect()
    }

    /// A name for what a kernel gives on these operands, if that is worth remembering.
    fn digest(&self, kernel: &Kernel, setting: &Setting) -> Option<u128> {
        let cells = self.roots.iter().map(|(root, _)| with_cells(root, |cells| cells.count()));
        let is_long = kernel.tables.least_work / REMEMBERED_WORK > cells.sum::<usize>() as u64;
        (is_long && !setting.roots.iter().any(|root| root.may_race)).then_some(())?;
        let mut hasher = Xxh3Default::new();
        let places = self.buffers.iter().map(|(root, layout)| (root, layout.offset)).collect_vec();
        (kernel.code.digest, &kernel.tables.operations, places, &self.scalars).hash(&mut hasher);
        for (root, usage) in &self.roots {
            with_cells(root, |cells| (cells, usage.stores).hash(&mut hasher));
        }
        Some(hasher.digest128())
    }
}

fn with_cells<T>(buffer: &Buffer, work: impl FnOnce(&mut Packed) -> T) -> T {
    work(buffer.root().borrow_mut().array.pack().expect("a buffer with a layout can be packed"))
}

fn held<'a>(frame: &Frame, values: &[Value], words: &[Words]) -> Tuple<'a> {
    let datum = |(value, words): (&Value, &Words)| decode(*words, frame.scalar_type(*value));
    values.iter().zip(words).map(datum).map(Held::Scalar).collect()
}
