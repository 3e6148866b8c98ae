//! Loads and stores.
//!
//! Each cell of a [`Layout`](crate::refute::run::Layout) lies in its root. So an access cannot
//! leave the planes if each subscript is valid for its axis, which its range or a check shows.

use super::*;
use crate::{
    ir::{Expr, delinearize, linearize},
    refute::run::{compiled::nest::BufferSetting, width},
};

/// A short call of the host counts as this many statements.
pub const HOST_WORK: u64 = 32;

/// A buffer, and the subscripts of a cell in it.
pub type Cell<'a> = (Value, &'a [Expr]);

impl<'a, 't> Translator<'a, 't> {
    /// The position of a buffer among the operands, and its setting.
    pub(super) fn buffer(&self, buffer: Value) -> (usize, &'t BufferSetting) {
        let position = self.nest.buffers.get_index_of(&buffer).expect("the nest lists each buffer");
        (position, &self.setting.buffers[position])
    }

    pub(super) fn load(&mut self, buffer: Value, subscripts: &[Expr]) -> Datum {
        let root = self.buffer(buffer).1.root;
        if let Some(&slot) = self.promoted.get(&root) {
            return self.get(slot, self.needs.roots[root]);
        }
        self.check_access((buffer, subscripts), false);
        self.read_cell((buffer, subscripts))
    }

    pub(super) fn store(&mut self, buffer: Value, subscripts: &[Expr], datum: Datum) {
        let root = self.buffer(buffer).1.root;
        self.needs.roots[root] = union(self.needs.roots[root], datum.has());
        if let Some(&slot) = self.promoted.get(&root) {
            return self.set(slot, datum);
        }
        self.check_access((buffer, subscripts), true);
        self.write_cell((buffer, subscripts), datum);
    }

    /// Translates the present loop with its accumulators in registers.
    pub(super) fn promoting(&mut self, translate: impl FnOnce(&mut Self) -> u64) -> u64 {
        let cells = self.accumulators(self.statement);
        self.promote(&cells);
        let least_work = translate(self);
        self.demote(&cells);
        least_work
    }

    pub(super) fn promote(&mut self, cells: &[(usize, Cell)]) {
        for &(root, cell) in cells {
            let datum = self.read_cell(cell);
            let slot = self.slot(datum.ty);
            self.set(slot, datum);
            self.promoted.insert(root, slot);
        }
    }

    pub(super) fn demote(&mut self, cells: &[(usize, Cell)]) {
        for &(root, cell) in cells {
            let slot = self.promoted.remove(&root).expect("it was promoted");
            let datum = self.get(slot, self.needs.roots[root]);
            self.write_cell(cell, datum);
        }
    }

    /// The roots that a loop stores to, and of which it uses just one cell that needs no check.
    /// Nothing can tell when that is in memory: a kernel that stops ends the run, or makes the
    /// result of its op poison.
    pub(super) fn accumulators(&self, nest: &'a Statement) -> Vec<(usize, Cell<'a>)> {
        let (mut inner, mut accesses) = (FxHashSet::default(), indexmap::IndexMap::new());
        nest.visit_definitions(&mut |value| _ = inner.insert(value));
        nest.walk(&mut |statement| {
            if let Kind::Load { buffer, subscripts } | Kind::Store { buffer, subscripts, .. } =
                &statement.kind
            {
                let cell = (*buffer, &subscripts[..]);
                let (only, stores) =
                    accesses.entry(self.buffer(*buffer).1.root).or_insert((Some(cell), false));
                only.take_if(|only| *only != cell);
                *stores |= matches!(statement.kind, Kind::Store { .. });
            }
        });
        let is_plain = |(buffer, subscripts): Cell| {
            !subscripts.iter().any(|subscript| subscript.any(|leaf| inner.contains(&leaf)))
                && self.flaws(subscripts).is_empty()
                && self.doubtful_axes((buffer, subscripts)).is_empty()
        };
        let accumulator = |(root, (only, stores)): (usize, (Option<Cell<'a>>, bool))| {
            let is_free = !self.setting.roots[root].may_race && !self.promoted.contains_key(&root);
            Some((root, only.filter(|&cell| stores && is_free && is_plain(cell))?))
        };
        accesses.into_iter().filter_map(accumulator).collect()
    }

    /// Each subscript that its range does not show to be valid, with the size of its axis. Those
    /// that are the digits of one position, as in lowered code, are valid exactly if that is.
    fn doubtful_axes(&self, (buffer, subscripts): Cell) -> Vec<(Expr, i64)> {
        let shape = &self.buffer(buffer).1.shape;
        let sizes = Vec::from_iter(shape.iter().copied().map(Expr::constant));
        let position = linearize(subscripts, &sizes);
        let mut axes = match delinearize(position.clone(), &sizes) == subscripts
            && !shape.contains(&0)
        {
            true => vec![(position, shape.iter().product())],
            false => itertools::zip_eq(subscripts.iter().cloned(), shape.iter().copied()).collect(),
        };
        axes.retain(|(subscript, size)| {
            let range = self.range(subscript);
            range.low < 0 || range.high >= i128::from(*size)
        });
        axes
    }

    fn check_access(&mut self, cell: Cell, stores: bool) {
        self.require_leaves(cell.1);
        for (subscript, size) in self.doubtful_axes(cell) {
            let subscript = self.exact(&subscript);
            let outside = self.ins().icmp_imm(IntCC::UnsignedGreaterThanOrEqual, subscript, size);
            self.stop_if(outside, Check::Defined);
        }
        let (buffer, setting) = self.buffer(cell.0);
        if self.setting.roots[setting.root].may_race {
            self.work += HOST_WORK;
            let access = self.constant(self.tables.accesses.len() as i64);
            self.tables.accesses.push((buffer, self.statement, stores));
            let distance = self.wrapping(&self.distance(cell), None);
            let failed = self.ask(Service::Access, access, distance);
            self.stop_if(failed, Check::Defined);
        }
    }

    /// How many cells of the root lie between the buffer's first and this one.
    fn distance(&self, (buffer, subscripts): Cell) -> Expr {
        let axes = subscripts.iter().zip(&self.buffer(buffer).1.strides);
        let sum = axes
            .fold(Expr::constant(0), |sum, (at, stride)| sum + at.clone() * i128::from(*stride));
        sum.map(&mut |leaf| {
            self.values[&leaf].range.only_value().map_or(leaf.into(), Expr::constant)
        })
    }

    /// The address of a cell in each plane that its root has, and the bytes there.
    fn addresses(&mut self, cell: Cell) -> ([Option<(Register, usize)>; PLANES], Scalar) {
        let ((buffer, setting), distance) = (self.buffer(cell.0), self.distance(cell));
        let ty = self.around.function.type_of(cell.0).element().expect("a buffer");
        let addresses = std::array::from_fn(|plane| {
            let (first, bytes) = (self.pointers[buffer][plane], width(plane, ty));
            self.needs.roots[setting.root][plane]
                .then(|| (self.wrapping(&(distance.clone() * bytes as i128), Some(first)), bytes))
        });
        (addresses, ty)
    }

    fn read_cell(&mut self, cell: Cell) -> Datum {
        let ((addresses, ty), flags) = (self.addresses(cell), MemFlags::new().with_notrap());
        let planes = std::array::from_fn(|plane| {
            let ((address, bytes), register) = (addresses[plane]?, register_type(plane, ty));
            let word = match (register, bytes) {
                (I64, 1) => self.ins().uload8(I64, flags, address, 0),
                (I64, 2) => self.ins().uload16(I64, flags, address, 0),
                (I64, 4) => self.ins().uload32(flags, address, 0),
                _ => self.ins().load(register, flags, address, 0),
            };
            Some(if plane == BITS && register == I64 { self.bits_of_word(word, ty) } else { word })
        });
        Datum { planes, ty, range: Interval::of(ty) }
    }

    fn write_cell(&mut self, cell: Cell, datum: Datum) {
        let ((addresses, ty), flags) = (self.addresses(cell), MemFlags::new().with_notrap());
        for (plane, place) in addresses.into_iter().enumerate() {
            let Some((address, bytes)) = place else { continue };
            let word = self.plane(datum, plane);
            match (register_type(plane, ty), bytes) {
                (I64, 1) => self.ins().istore8(flags, word, address, 0),
                (I64, 2) => self.ins().istore16(flags, word, address, 0),
                (I64, 4) => self.ins().istore32(flags, word, address, 0),
                _ => self.ins().store(flags, word, address, 0),
            };
        }
    }
}
