//! Buffers and views of them. Until it is [packed](Packed), a buffer costs only the cells that were
//! written.

use super::{Accesses, Datum, Fault, Layout, Lineage, Member, Packed, Ran, Remedy, Stamps, Stop};
use crate::{
    ir::{self, Contents, Elements, Extent, Name, SIZE_LIMIT, Scalar, Storage, Value},
    refute::input::{Filling, Point, contains},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

/// Dropping a chain of views recurses, so a longer one is not followed.
const VIEW_DEPTH_LIMIT: usize = 256;

/// What a memref, a tensor or a vector refers to.
#[derive(Clone)]
pub enum Buffer<'a> {
    Root(Rc<RefCell<MemoryObject<'a>>>),
    View(Rc<View<'a>>),
}

/// An allocation, an argument or a global.
pub struct MemoryObject<'a> {
    pub place: Place,
    pub array: Array,
    /// `None` for a global.
    pub storage: Option<Storage>,
    pub constant: bool,
    pub member: Option<Member>,
    pub live: bool,
    pub made_in_loop: bool,
    /// The axes that grow to hold any subscript, while the sizes of an input are being chosen.
    pub elastic: SmallVec<[usize; 4]>,
    /// When it was made, by the clock of the parallel loops.
    pub born: u64,
    pub accesses: Accesses<'a>,
    /// They take the place of `accesses` in a compiled run, if the buffer can be packed.
    pub stamps: Option<Stamps<'a>>,
}

pub struct View<'a> {
    pub source: Buffer<'a>,
    pub definition: &'a ir::View,
    pub shape: Point,
    pub layout: OnceCell<Option<Layout>>,
    /// The values that the subscripts use, as they were when the view was made.
    captured: SmallVec<[(Value, i128); 4]>,
    depth: usize,
}

/// A name for a root that means the same in both runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Input(usize),
    /// A global that is no input.
    Global(Name),
    /// The allocations of the two runs are paired by their order and sizes, as a guess.
    Local(usize, Point),
}

/// The contents of a buffer.
#[derive(Clone)]
pub struct Array {
    pub element: Scalar,
    pub shape: Point,
    pub background: Background,
    pub cells: FxHashMap<Point, Datum>,
    pub lineage: Option<Lineage>,
}

/// What the cells hold that were never written.
#[derive(Clone, PartialEq)]
pub enum Background {
    Poison,
    Fresh,
    Unknown,
    Dense(Elements),
    Input(usize, Arc<Filling>),
    Packed(Packed),
}

impl<'a> MemoryObject<'a> {
    pub fn new(place: Place, array: Array, storage: Option<Storage>) -> MemoryObject<'a> {
        MemoryObject {
            place,
            array,
            storage,
            constant: false,
            member: None,
            live: true,
            made_in_loop: false,
            elastic: SmallVec::new(),
            born: 0,
            accesses: Accesses::default(),
            stamps: None,
        }
    }
}

impl Background {
    /// That of a new buffer which is no copy.
    pub fn of(contents: &Contents) -> Background {
        match contents {
            Contents::Poison => Background::Poison,
            Contents::Fresh => Background::Fresh,
            Contents::Dense(all) => Background::Dense(all.clone()),
            Contents::CopyOf(_) => unreachable!("a copy has the cells of its original"),
        }
    }

    /// That of a global which is no input.
    pub fn initial(global: &ir::Global) -> Background {
        global.initial.clone().map_or(Background::Unknown, Background::Dense)
    }
}

impl<'a> From<MemoryObject<'a>> for Buffer<'a> {
    fn from(root: MemoryObject<'a>) -> Buffer<'a> {
        Buffer::Root(Rc::new(RefCell::new(root)))
    }
}

impl<'a> Buffer<'a> {
    pub fn view(
        &self,
        definition: &'a ir::View,
        shape: Point,
        captured: SmallVec<[(Value, i128); 4]>,
    ) -> Ran<'a, Buffer<'a>> {
        let depth = self.depth() + 1;
        if depth > VIEW_DEPTH_LIMIT {
            return Err(Stop::Inconclusive);
        }
        let (source, layout) = (self.clone(), OnceCell::new());
        Ok(Buffer::View(Rc::new(View { source, definition, shape, layout, captured, depth })))
    }

    /// How many views lie between this and its root.
    pub fn depth(&self) -> usize {
        match self {
            Buffer::Root(_) => 0,
            Buffer::View(view) => view.depth,
        }
    }

    /// Whether this is its root, under another type at most.
    pub fn is_whole(&self) -> bool {
        match self {
            Buffer::Root(_) => true,
            Buffer::View(view) => view.definition.extent == Extent::Whole && view.source.is_whole(),
        }
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self, Buffer::View(view) if view.definition.read_only || view.source.is_read_only())
    }

    /// Whether freeing this frees its root.
    pub fn owns_root(&self) -> bool {
        let Buffer::View(view) = self else { return true };
        match view.definition.extent {
            Extent::Whole => view.source.owns_root(),
            Extent::Base => true,
            Extent::Part => false,
        }
    }

    pub fn root(&self) -> &Rc<RefCell<MemoryObject<'a>>> {
        match self {
            Buffer::Root(root) => root,
            Buffer::View(view) => view.source.root(),
        }
    }

    pub fn shape(&self) -> Point {
        match self {
            Buffer::Root(root) => root.borrow().array.shape.clone(),
            Buffer::View(view) => view.shape.clone(),
        }
    }

    pub fn is(&self, other: &Buffer<'a>) -> bool {
        match (self, other) {
            (Buffer::Root(left), Buffer::Root(right)) => Rc::ptr_eq(left, right),
            (Buffer::View(left), Buffer::View(right)) => Rc::ptr_eq(left, right),
            _ => false,
        }
    }

    /// The cell of the root that lies at `point`, which must be in bounds at every level.
    pub fn locate(&self, mut point: Point) -> Ran<'a, Point> {
        let mut buffer = self;
        while let Buffer::View(view) = buffer {
            check_bounds(&point, &view.shape, None)?;
            point = view.map(&point).ok_or(Stop::Inconclusive)?;
            buffer = &view.source;
        }
        let root = &mut *buffer.root().borrow_mut();
        if !root.live {
            return Err(Stop::undefined("an access to a buffer that was freed"));
        }
        for &axis in &root.elastic {
            if i128::from(point[axis]) < SIZE_LIMIT - 1 {
                root.array.shape[axis] = root.array.shape[axis].max(point[axis] + 1);
            }
        }
        check_bounds(&point, &root.array.shape, Some(&root.place))?;
        Ok(point)
    }
}

impl View<'_> {
    pub fn captured(&self, leaf: Value) -> Option<i128> {
        self.captured.iter().find(|(value, _)| *value == leaf).map(|(_, number)| *number)
    }

    fn map(&self, point: &Point) -> Option<Point> {
        let mut leaf = |leaf| match self.definition.coordinates.iter().position(|&c| c == leaf) {
            Some(axis) => Some(point[axis].into()),
            None => self.captured(leaf),
        };
        self.definition.subscripts.iter().map(|e| e.evaluate(&mut leaf).map(saturate)).collect()
    }
}

impl Array {
    pub fn new(element: Scalar, shape: Point, background: Background) -> Array {
        Array { element, shape, background, cells: FxHashMap::default(), lineage: None }
    }

    /// One about which nothing is known, if its type gives its shape.
    pub fn unknown(ty: &ir::BufferType) -> Option<Array> {
        let shape = ty.shape.iter().copied().collect::<Option<_>>()?;
        Some(Array::new(ty.element, shape, Background::Unknown))
    }

    pub fn at(&self, point: &Point) -> Datum {
        self.cells.get(point).cloned().unwrap_or_else(|| match &self.background {
            Background::Poison => Datum::POISON,
            Background::Fresh => Datum::fresh(self.element),
            Background::Unknown => Datum::unknown(),
            Background::Input(_, filling) => Datum::exact(filling.at(point)),
            Background::Dense(all) => {
                all.get(self.position(point)).map_or_else(Datum::unknown, Datum::exact)
            }
            Background::Packed(packed) => packed.at(self.position(point)),
        })
    }

    /// That of a cell in row-major order. Only a buffer that is not laid out is so large that it wraps.
    pub fn position(&self, point: &[i64]) -> usize {
        let axes = point.iter().zip(&self.shape);
        axes.fold(0i64, |position, (at, size)| position.wrapping_mul(*size).wrapping_add(*at))
            as usize
    }

    pub fn contains(&self, point: &[i64]) -> bool {
        contains(&self.shape, point)
    }

    pub fn is_packed(&self) -> bool {
        matches!(self.background, Background::Packed(_))
    }
}

/// The cell at a position in row-major order.
pub fn point_at(position: usize, shape: &[i64]) -> Point {
    let (mut point, mut rest) = (Point::from(shape), position as i64);
    point.iter_mut().rev().for_each(|size| (rest, *size) = (rest / *size, rest % *size));
    point
}

/// Each cell of a shape, in row-major order.
pub fn points(shape: Point) -> impl Iterator<Item = Point> {
    let first = (!shape.contains(&0)).then(|| Point::from_elem(0, shape.len()));
    std::iter::successors(first, move |last| {
        let axis = (0..shape.len()).rfind(|&axis| last[axis] + 1 < shape[axis])?;
        let mut next = last.clone();
        next[axis] += 1;
        next[axis + 1..].fill(0);
        Some(next)
    })
}

/// A subscript that does not fit is out of bounds either way.
pub fn saturate(subscript: i128) -> i64 {
    subscript.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

pub fn out_of_bounds<'a>(point: &[i64], shape: &[i64], place: Option<Place>) -> Fault<'a> {
    let beyond = point.iter().zip(shape).filter(|(at, size)| at >= size);
    let remedies = beyond.map(|(at, &size)| Remedy { size, instead: at.saturating_mul(2).max(1) });
    let (point, shape) = (point.iter().format(", "), shape.iter().format("x"));
    let what = format!("an access out of bounds, at [{point}] in a buffer of size {shape}");
    Fault { what, place, remedies: remedies.collect(), is_precondition: true, ..Fault::default() }
}

fn check_bounds<'a>(point: &[i64], shape: &[i64], place: Option<&Place>) -> Ran<'a> {
    if contains(shape, point) {
        return Ok(());
    }
    Err(Stop::Undefined(out_of_bounds(point, shape, place.cloned()).into()))
}
