//! Makes and reads values of any type, cell by cell.

use super::{
    body::{Body, literal},
    types::{Holder, Lanes, Type, Typed},
};
use crate::{
    mlir::Strides,
    refute::{Filling, Given, PATTERN_BASE, Point, points},
};
use itertools::Itertools;

/// A buffer with more cells would take too long to fill.
const CELL_LIMIT: i64 = 1 << 30;

/// Gives the cell at some subscripts.
pub type Cells<'a> = &'a mut dyn FnMut(&mut Body, &[String]) -> String;

/// Where the dynamic sizes of a new value come from.
#[derive(Clone, Copy)]
pub enum Sizes<'a> {
    Given(&'a [i64]),
    Like(&'a Typed),
}

impl Body {
    /// An input of the counterexample.
    pub fn given(&mut self, ty: Type, given: &Given) -> Option<Typed> {
        match given {
            Given::Scalar(bits) => {
                let scalar = ty.scalar;
                self.tabulate(ty, Sizes::Given(&[]), &mut |body, _| body.constant(bits, scalar))
            }
            Given::Buffer(shape, filling) => {
                let cells = self.filled(ty.as_plain(), shape, filling)?;
                match &ty.holder {
                    Holder::MemRef(_) if ty.to_string() == cells.1.to_string() => Some(cells),
                    Holder::Tensor if ty.element == cells.1.element => {
                        Some(self.as_tensor(cells, ty))
                    }
                    _ => self
                        .tabulate(ty, Sizes::Given(shape), &mut |body, at| body.read(&cells, at)),
                }
            }
            Given::Opaque => None,
        }
    }

    fn filled(&mut self, plain: Type, shape: &[i64], filling: &Filling) -> Option<Typed> {
        let count = shape.iter().try_fold(1i64, |cells, &size| cells.checked_mul(size))?;
        (count < CELL_LIMIT).then_some(())?;
        let (pattern, scalar) = (&filling.pattern, plain.scalar);
        let memref = self.tabulate(plain, Sizes::Given(shape), &mut |body, point| {
            if let [only] = &pattern[..] {
                return body.constant(only, scalar);
            }
            let (base, length) =
                (body.index(PATTERN_BASE as i64), body.index(pattern.len() as i64));
            let number = body.linearize(point, &vec![base; point.len()]);
            let turn = body.compute("remui", &number, &length);
            let ty = format!("vector<{}x{scalar}>", pattern.len());
            let values = pattern.iter().map(|bits| literal(bits, scalar)).join(", ");
            let values = body.define(format!("arith.constant dense<[{values}]> : {ty}"));
            body.define(format!("vector.extract {values}[{turn}] : {scalar} from {ty}"))
        })?;
        for (point, bits) in &filling.cells {
            let (value, at) = (self.constant(bits, scalar), self.indices(point));
            self.store(&value, &memref, &at);
        }
        Some(memref)
    }

    /// A new value. Lanes are asked for one by one, in row-major order.
    pub fn tabulate(&mut self, ty: Type, sizes: Sizes, cells: Cells) -> Option<Typed> {
        let memref = match &ty.holder {
            Holder::Nothing => return Some(Typed(self.element(&ty, &[], cells), ty)),
            Holder::Tensor => self.allocate(ty.as_memref(), sizes),
            Holder::MemRef(None) => self.allocate(ty.clone(), sizes),
            Holder::MemRef(Some(strides)) => Typed(self.strided(&ty, strides, sizes)?, ty.clone()),
        };
        self.overwrite(&memref, cells);
        Some(if ty.holder == Holder::Tensor { self.as_tensor(memref, ty) } else { memref })
    }

    pub fn overwrite(&mut self, memref: &Typed, cells: Cells) {
        let sizes = self.holder_sizes(memref);
        self.for_each(&sizes, |body, at| {
            let element = body.element(&memref.1, at, cells);
            body.store(&element, memref, at)
        })
    }

    pub fn store(&mut self, element: &str, Typed(memref, ty): &Typed, at: &[String]) {
        self.line(format!("memref.store {element}, {memref}[{}] : {ty}", at.join(", ")))
    }

    pub fn read(&mut self, Typed(value, ty): &Typed, point: &[String]) -> String {
        let (at, lane) = point.split_at(ty.shape.len());
        let element = match ty.holder {
            Holder::Nothing => value.clone(),
            Holder::Tensor => {
                self.define(format!("tensor.extract {value}[{}] : {ty}", at.join(", ")))
            }
            Holder::MemRef(_) => {
                self.define(format!("memref.load {value}[{}] : {ty}", at.join(", ")))
            }
        };
        let (signless, scalar) = (ty.signless(), ty.scalar);
        let element = self.recast(&element, &ty.element, &signless);
        match &ty.lanes {
            Lanes::One => element,
            // Only the last axis of a vector can have a dynamic position.
            Lanes::Vector(sizes) => {
                let flat = format!("vector<{}x{scalar}>", sizes.iter().product::<i64>());
                let row =
                    self.define(format!("vector.shape_cast {element} : {signless} to {flat}"));
                let sizes = self.indices(sizes);
                let lane = self.linearize(lane, &sizes);
                self.define(format!("vector.extract {row}[{lane}] : {scalar} from {flat}"))
            }
            Lanes::Complex => {
                let [re, im] = ["re", "im"]
                    .map(|part| self.define(format!("complex.{part} {element} : {signless}")));
                let is_im = self.define(format!("arith.index_cast {} : index to i1", lane[0]));
                self.define(format!("arith.select {is_im}, {im}, {re} : {scalar}"))
            }
        }
    }

    /// One size for each subscript of a cell.
    pub fn sizes(&mut self, value: &Typed) -> Vec<String> {
        [self.holder_sizes(value), self.indices(value.1.lane_sizes())].concat()
    }

    pub fn holder_sizes(&mut self, value: &Typed) -> Vec<String> {
        (0..value.1.shape.len()).map(|axis| self.size(Sizes::Like(value), axis)).collect()
    }

    fn size(&mut self, sizes: Sizes, axis: usize) -> String {
        match sizes {
            Sizes::Given(sizes) => self.index(sizes[axis]),
            Sizes::Like(Typed(value, ty)) => match ty.shape[axis] {
                Some(size) => self.index(size),
                None => {
                    let dialect = if ty.holder == Holder::Tensor { "tensor" } else { "memref" };
                    let axis = self.index(axis as i64);
                    self.define(format!("{dialect}.dim {value}, {axis} : {ty}"))
                }
            },
        }
    }

    fn element(&mut self, ty: &Type, at: &[String], cells: Cells) -> String {
        let lane = |lane: Point| {
            let point = [at, &self.indices(&lane)].concat();
            cells(self, &point)
        };
        let (lanes, signless) =
            (points(ty.lane_sizes().into()).map(lane).join(", "), ty.signless());
        let element = match ty.lanes {
            Lanes::One => lanes,
            Lanes::Vector(_) => self.define(format!("vector.from_elements {lanes} : {signless}")),
            Lanes::Complex => self.define(format!("complex.create {lanes} : {signless}")),
        };
        self.recast(&element, &signless, &ty.element)
    }

    fn as_tensor(&mut self, Typed(memref, from): Typed, ty: Type) -> Typed {
        Typed(
            self.define(format!("bufferization.to_tensor {memref} restrict : {from} to {ty}")),
            ty,
        )
    }

    fn allocate(&mut self, ty: Type, sizes: Sizes) -> Typed {
        let dynamic = ty.shape.iter().positions(Option::is_none);
        let dynamic = dynamic.map(|axis| self.size(sizes, axis)).join(", ");
        Typed(self.define(format!("memref.alloc({dynamic}) : {ty}")), ty)
    }

    /// Each stride that the type leaves open goes past all the cells that the others reach.
    fn strided(&mut self, ty: &Type, strides: &Strides, sizes: Sizes) -> Option<String> {
        let shape: Vec<i64> = match sizes {
            Sizes::Given(sizes) => sizes[..ty.shape.len()].into(),
            Sizes::Like(_) => ty.shape.iter().copied().collect::<Option<_>>()?,
        };
        let (mut strides, offset) = strides.clone();
        let reach = |strides: &[Option<i64>]| {
            strides.iter().zip(&shape).try_fold(1i64, |reach, (stride, size)| {
                let along = stride.unwrap_or(0).checked_mul((size - 1).max(0))?;
                reach.checked_add(along).filter(|_| along >= 0)
            })
        };
        let mut spelled = vec![String::new(); shape.len()];
        for axis in (0..shape.len()).rev() {
            let past = reach(&strides)?;
            spelled[axis] = self.maybe_static(strides[axis], past);
            strides[axis].get_or_insert(past);
        }
        let cells = reach(&strides)?.checked_add(offset.unwrap_or(0))?;
        (0..CELL_LIMIT).contains(&cells).then_some(())?;
        let space = ty.space.iter().map(|space| format!(", {space}")).join("");
        let flat = format!("memref<{cells}x{}{space}>", ty.element);
        let memory = self.define(format!("memref.alloc() : {flat}"));
        let axes = ty.shape.iter().zip(&shape);
        let sizes = axes.map(|(&stated, &size)| self.maybe_static(stated, size)).join(", ");
        let (offset, strides) = (self.maybe_static(offset, 0), spelled.join(", "));
        let layout = format!("offset: [{offset}], sizes: [{sizes}], strides: [{strides}]");
        Some(self.define(format!("memref.reinterpret_cast {memory} to {layout} : {flat} to {ty}")))
    }

    fn maybe_static(&mut self, stated: Option<i64>, otherwise: i64) -> String {
        stated.map_or_else(|| self.index(otherwise), |stated| stated.to_string())
    }
}
