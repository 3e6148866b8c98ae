//! Resolves each buffer to a root, and turns accesses into steps with their obligations.

use super::{Binding, Builder, Built, Site, chosen::Chosen};
use crate::{
    ir::{
        Atom, BufferType, Contents, Expr, Extent, Name, Node, Scalar, Storage, Term, Value, View,
        linearize,
    },
    prove::{
        arena::{Guard, HANDLE, Index, Role, Root, Variance, shorten_quotients},
        normal::{Action, Loop, Place},
    },
    reason::Feature,
};
use std::{fmt, rc::Rc};

#[derive(Clone, PartialEq)]
pub struct Buffer {
    pub base: Base,
    pub sizes: Vec<Index>,
    pub element: Scalar,
    pub by_value: bool,
}

#[derive(Clone, PartialEq)]
pub enum Base {
    /// A tensor is one version of its root.
    Root {
        root: Root,
        version: usize,
    },
    View {
        source: Rc<Buffer>,
        coordinates: Vec<Term>,
        subscripts: Vec<Index>,
        extent: Extent,
    },
    Chosen(Chosen),
    /// A memref that may be any exposed buffer. Each access to it is an event.
    Handle(Term),
}

pub struct Allocation {
    pub kind: Allocated,
    pub block: usize,
    /// The loop in whose body a tensor may be updated in place.
    pub level: usize,
    /// Where it has been freed by now.
    pub freed: Guard,
    /// When it was made, and when it was first freed on any path.
    pub life: (usize, Option<usize>),
    /// It stands for the memory under a tensor, which may be any.
    pub is_copy: bool,
    pub clone_of: Option<Rc<Buffer>>,
}

pub enum Allocated {
    Tensor,
    Memref(Site, Placement),
    /// A constant global, with its contents.
    Constant(Name, Term),
}

/// Where an allocation lies. Code that is given its address can tell.
#[derive(Clone, Copy)]
pub struct Placement {
    pub storage: Storage,
    pub alignment: Option<i64>,
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.storage)?;
        self.alignment.map_or(Ok(()), |bytes| write!(f, " aligned to {bytes}"))
    }
}

enum Located<'b> {
    Place(Place),
    /// The same cell of either buffer.
    Either(&'b Chosen, Vec<Index>),
    /// The handle and the subscripts.
    Unknown(Vec<Term>),
}

impl Buffer {
    pub fn new(base: Base, sizes: Vec<Index>, ty: &BufferType) -> Rc<Buffer> {
        Rc::new(Buffer { base, sizes, element: ty.element, by_value: ty.by_value })
    }

    pub fn with_base(&self, base: Base) -> Rc<Buffer> {
        Rc::new(Buffer { base, sizes: self.sizes.clone(), ..*self })
    }

    /// Whether distinct cells are known to lie at distinct cells of the root, because in each view
    /// every coordinate alone moves one subscript by a constant stride.
    pub fn is_one_to_one(&self) -> bool {
        let Base::View { source, coordinates, subscripts, .. } = &self.base else { return true };
        let moves = |coordinate: Term, subscript: &Index| {
            subscript.terms().iter().any(|(atom, stride)| {
                let rest = subscript.clone() - Expr::leaf(coordinate) * *stride;
                *atom == Atom::Leaf(coordinate) && !rest.any(|leaf| coordinates.contains(&leaf))
            })
        };
        coordinates.iter().all(|&coordinate| subscripts.iter().any(|at| moves(coordinate, at)))
            && source.is_one_to_one()
    }

    /// The buffer under all views.
    pub fn bottom(&self) -> &Buffer {
        let mut buffer = self;
        while let Base::View { source, .. } = &buffer.base {
            buffer = source;
        }
        buffer
    }

    /// The position of a cell in the [bottom](Self::bottom), in row-major order.
    pub fn position(&self, mut cell: Vec<Index>) -> Index {
        let mut buffer = self;
        while let Base::View { source, coordinates, subscripts, .. } = &buffer.base {
            (buffer, cell) = (source, substitute(subscripts, coordinates, &cell));
        }
        linearize(&cell, &buffer.sizes)
    }

    /// The root, if this is the whole of it.
    pub fn root(&self) -> Option<Root> {
        match self.base {
            Base::Root { root, .. } => Some(root),
            _ => None,
        }
    }
}

impl Builder<'_> {
    pub(super) fn alloc(
        &mut self,
        result: Value,
        sizes: &[Expr],
        placement: Placement,
        contents: &Contents,
    ) -> Built<Rc<Buffer>> {
        let ty = self.frame.function.type_of(result).buffer().expect("import checks types");
        let sizes = self.sizes(sizes);
        let site = self.site(result);
        let once =
            (placement.storage == Storage::Heap && self.scope.block == 0).then(|| sizes.clone());
        let buffer = match contents {
            Contents::CopyOf(original) if ty.by_value && self.buffer(*original).by_value => {
                return Ok(self.updatable(&self.buffer(*original), site));
            }
            _ if ty.by_value => self.tensor(sizes, ty.element),
            _ => self.memref(site.clone(), sizes, ty, placement),
        };
        if placement.storage == Storage::Heap {
            let escapes = self.analysis.escaping.contains_key(&site);
            self.heap.allocate(buffer.root(), ty, once, escapes, self.origin);
        }
        match (contents, buffer.root()) {
            (Contents::Fresh, Some(root)) if self.analysis.arbitrary.contains(&site) => {
                let contents = self.arena.arbitrary_contents();
                self.emit(Action::Fill { root, contents });
            }
            (Contents::Fresh, Some(root)) if !ty.element.is_float() => {
                self.fresh.push((root, site))
            }
            (Contents::Poison | Contents::Fresh, _) => {}
            (Contents::Dense(elements), Some(root)) => {
                let shape = ty.shape.iter().map(|size| size.unwrap_or(0).into()).collect();
                let contents = self.arena.table(shape, elements.clone(), ty.element);
                self.emit(Action::Fill { root, contents });
                // No update takes it over, so that a constant in a loop looks as it does once hoisted.
                self.allocations.entry(root).and_modify(|allocation| allocation.level = 0);
            }
            (Contents::Dense(_), None) => {
                return Err(self.stuck(Feature::EscapingConstant));
            }
            (Contents::CopyOf(original), _) => {
                let original = self.buffer(*original);
                self.for_each_cell(&buffer.sizes, Vec::new(), &mut |this, cell| {
                    let value = this.read(&original, cell.clone());
                    this.write(&buffer, cell, value)
                });
            }
        }
        Ok(buffer)
    }

    /// A new tensor, full of poison.
    pub(super) fn tensor(&mut self, sizes: Vec<Index>, element: Scalar) -> Rc<Buffer> {
        let root = self.local(element, sizes.len(), Allocated::Tensor);
        self.arena.set_sizes(self.side, root, &sizes);
        let version = self.fresh_number();
        self.versions.insert(root, version);
        Rc::new(Buffer { base: Base::Root { root, version }, sizes, element, by_value: true })
    }

    /// A tensor with the contents of `original` that may be stored to.
    ///
    /// It takes over the original's root if it can. A later use of the original is then caught by
    /// its version, and a use in the next iteration is ruled out by the level.
    pub(super) fn updatable(&mut self, original: &Buffer, site: Site) -> Rc<Buffer> {
        if let Base::Root { root, version } = original.base
            && self.allocations.get(&root).is_some_and(|known| known.level == self.scope.level)
            && !self.analysis.copies.contains(&site)
        {
            if self.versions.get(&root).is_none_or(|present| *present == version) {
                self.overwritten_by.entry(version).or_default().push(site);
                let version = self.fresh_number();
                self.versions.insert(root, version);
                return original.with_base(Base::Root { root, version });
            }
            // Many layers may start from one tensor, and would each cost a build to find that out.
            self.analysis.copies.extend((self.scope.block == 0).then_some(site));
        }
        self.duplicate(original)
    }

    /// A new tensor with the same contents.
    pub(super) fn duplicate(&mut self, original: &Buffer) -> Rc<Buffer> {
        let copy = self.tensor(original.sizes.clone(), original.element);
        self.copy(original, copy.root().expect("a new tensor is a root"));
        copy
    }

    /// The present version of the tensor root under `tensor`.
    pub(super) fn latest(&self, tensor: &Buffer, root: Root) -> Rc<Buffer> {
        tensor
            .with_base(Base::Root { root, version: self.versions.get(&root).copied().unwrap_or(0) })
    }

    pub(super) fn check_version(&mut self, buffer: &Buffer) {
        if let Base::Root { root, version } = buffer.bottom().base
            && self.versions.get(&root).is_some_and(|present| *present != version)
        {
            let sites = self.overwritten_by.get(&version);
            let sites = sites.expect("only an update in place ends a version");
            self.analysis.copies.extend(sites.iter().cloned());
        }
    }

    pub(super) fn global(&mut self, name: &Name) -> Built<Rc<Buffer>> {
        let global = self.program.module.globals.get(name);
        let global = global.ok_or_else(|| self.stuck(Feature::OpaqueGlobal))?;
        let (element, rank) = (global.ty.element, global.ty.shape.len());
        let shape: Vec<i128> =
            global.ty.shape.iter().map(|size| size.unwrap_or(0).into()).collect();
        let shared = self.arena.root(Role::Global(name.clone()), element, rank);
        let root = if global.constant {
            let contents = match &global.initial {
                Some(elements) => self.arena.table(shape.clone(), elements.clone(), element),
                None => self.arena.initial_contents(shared),
            };
            let root = self.local(element, rank, Allocated::Constant(name.clone(), contents));
            self.emit(Action::Fill { root, contents });
            root
        } else {
            self.analysis.exposed.insert(shared);
            shared
        };
        let sizes = Vec::from_iter(shape.into_iter().map(Expr::constant));
        self.arena.set_input_sizes(root, &sizes);
        Ok(Buffer::new(Base::Root { root, version: 0 }, sizes, &global.ty))
    }

    pub(super) fn view(&mut self, view: &View) -> Rc<Buffer> {
        let source = self.buffer(view.source);
        if view.extent == Extent::Whole && !source.by_value {
            return source;
        }
        let sizes = self.sizes(&view.sizes);
        let coordinate = |_| self.arena.var(Scalar::Index, Variance::Iteration, false);
        let coordinates: Vec<_> = view.coordinates.iter().map(coordinate).collect();
        self.define(&view.coordinates, coordinates.iter().copied().map(Binding::Scalar));
        let subscripts = self.indices(&view.subscripts);
        let identity =
            subscripts.iter().map(Expr::as_leaf).eq(coordinates.iter().copied().map(Some));
        if identity && source.by_value && sizes == source.sizes {
            return source;
        }
        let (element, by_value) = (source.element, source.by_value);
        let base = Base::View { source, coordinates, subscripts, extent: view.extent };
        Rc::new(Buffer { base, sizes, element, by_value })
    }

    pub(super) fn read(&mut self, buffer: &Buffer, subscripts: Vec<Index>) -> Term {
        match self.locate(buffer, subscripts) {
            Located::Place(place) => self.load(place.root, place.subscripts),
            Located::Either(chosen, at) => {
                let cell = self.arena.local(buffer.element, 0);
                self.emit(Action::Alloc(cell));
                self.either(chosen, &mut |this, arm| {
                    let value = this.read(arm, at.clone());
                    this.store(cell, Vec::new(), value);
                });
                self.load(cell, Vec::new())
            }
            Located::Unknown(operands) => {
                let event = self.event("load".into(), operands, Vec::new(), true);
                self.arena.apply("loaded", &[event], buffer.element, true)
            }
        }
    }

    pub(super) fn write(&mut self, buffer: &Buffer, subscripts: Vec<Index>, value: Term) {
        match self.locate(buffer, subscripts) {
            Located::Place(Place { root, subscripts }) => {
                if let Some(Allocation { kind: Allocated::Constant(..), .. }) =
                    self.allocations.get(&root)
                {
                    self.require(false.into(), "a store to a constant global");
                }
                self.store_through_partners(root, &subscripts, value);
                self.store(root, subscripts, value);
            }
            Located::Either(chosen, at) => {
                self.either(chosen, &mut |this, arm| this.write(arm, at.clone(), value))
            }
            Located::Unknown(mut operands) => {
                operands.push(value);
                self.event("store".into(), operands, Vec::new(), true);
            }
        }
    }

    pub(super) fn copy(&mut self, from: &Buffer, to: Root) {
        self.arena.set_sizes(self.side, to, &from.sizes);
        self.for_each_cell(&from.sizes, Vec::new(), &mut |this, cell| {
            let value = this.read(from, cell.clone());
            this.store(to, cell, value);
        })
    }

    /// Requires that a view lies inside its root.
    pub(super) fn require_whole(&mut self, view: &Buffer) {
        self.for_each_cell(&view.sizes, Vec::new(), &mut |this, cell| _ = this.locate(view, cell))
    }

    pub(super) fn load(&mut self, root: Root, subscripts: Vec<Index>) -> Term {
        if let Some(value) = self.known_cell(root, &subscripts) {
            return value;
        }
        let var = self.arena.var(self.arena.info(root).element, Variance::Data, true);
        self.emit(Action::Load { var, place: Place { root, subscripts } });
        var
    }

    pub(super) fn store(&mut self, root: Root, subscripts: Vec<Index>, value: Term) {
        self.note_cell(root, &subscripts, value);
        self.emit(Action::Store { place: Place { root, subscripts }, value });
    }

    fn sizes(&mut self, sizes: &[Expr]) -> Vec<Index> {
        let sizes = self.indices(sizes);
        sizes.iter().for_each(|size| self.require(size.clone().at_least(0), "a negative size"));
        sizes
    }

    pub(super) fn memref(
        &mut self,
        site: Site,
        sizes: Vec<Index>,
        ty: &BufferType,
        placement: Placement,
    ) -> Rc<Buffer> {
        let storage = placement.storage;
        // Memory of another space than the default may be that of a whole group of threads.
        if self.analysis.may_synchronize && ty.space.is_some() {
            self.analysis.escaping.insert(site.clone(), true);
        }
        let escapes = self.analysis.escaping.get(&site).copied();
        self.frame.exposes_stack |= storage == Storage::Stack && escapes == Some(true);
        let root = match escapes {
            None => self.local(ty.element, sizes.len(), Allocated::Memref(site, placement)),
            // Only a row-major allocation that happens once can be named by its position.
            Some(exposed)
                if self.scope.block != 0
                    || exposed && (self.analysis.opaque_memory || ty.layout.is_some()) =>
            {
                let operands = self.arena.indices(&sizes);
                let depth = (storage == Storage::Stack && self.analysis.stack_events)
                    .then_some(self.callers.len());
                let name = format!("alloc {placement} {depth:?} {} {:?}", ty.element, ty.layout);
                let handle = self.event(name.into(), operands, Vec::new(), true);
                return Buffer::new(Base::Handle(handle), sizes, ty);
            }
            Some(exposed) => {
                let root =
                    self.arena.root(Role::Escaped(self.escaped.len()), ty.element, sizes.len());
                self.escaped.push((root, exposed));
                self.record(root, Allocated::Memref(site, placement));
                let contents = self.arena.add(Node::Poison, HANDLE);
                self.emit(Action::Fill { root, contents });
                root
            }
        };
        self.arena.set_sizes(self.side, root, &sizes);
        if storage == Storage::Stack {
            self.frame.stack_roots.push(root);
        }
        Buffer::new(Base::Root { root, version: 0 }, sizes, ty)
    }

    fn local(&mut self, element: Scalar, rank: usize, kind: Allocated) -> Root {
        let root = self.arena.local(element, rank);
        self.record(root, kind);
        self.emit(Action::Alloc(root));
        root
    }

    fn record(&mut self, root: Root, kind: Allocated) {
        let (block, level) = (self.scope.block, self.scope.level);
        self.allocations.insert(
            root,
            Allocation {
                kind,
                block,
                level,
                freed: false.into(),
                life: (self.counter, None),
                is_copy: false,
                clone_of: None,
            },
        );
    }

    fn locate<'b>(&mut self, mut buffer: &'b Buffer, mut cell: Vec<Index>) -> Located<'b> {
        loop {
            cell = cell.into_iter().map(|subscript| self.shorten(subscript)).collect();
            for (subscript, size) in cell.iter().zip(&buffer.sizes) {
                self.require(subscript.clone().within(size.clone()), "an access out of bounds");
            }
            match &buffer.base {
                Base::View { source, coordinates, subscripts, .. } => {
                    (buffer, cell) = (source, substitute(subscripts, coordinates, &cell));
                }
                Base::Chosen(chosen) => return Located::Either(chosen, cell),
                &Base::Root { root, .. }
                    if !(self.analysis.opaque_memory && self.is_exposed(buffer)) =>
                {
                    self.check_version(buffer);
                    self.require_live(root, "an access to a freed buffer");
                    return Located::Place(Place { root, subscripts: cell });
                }
                _ => {
                    // Another handle may read the same cell as an integer.
                    self.analysis.shows_bits = true;
                    let mut operands = vec![self.handle(buffer, true)];
                    operands.extend(self.arena.indices(&cell));
                    return Located::Unknown(operands);
                }
            }
        }
    }

    /// A subscript without the quotients that are settled here, as those of a flat address often are.
    fn shorten(&self, subscript: Index) -> Index {
        shorten_quotients(subscript, &|quotient| {
            let Atom::Floor(parts) = quotient else { return None };
            let shorter = self.arena.shorten(quotient).map(|it| self.shorten(it));
            shorter.or_else(|| {
                let (high, low) = parts.0.split(&parts.1);
                let is_rest = self.arena.settle(&low.within(parts.1.clone()));
                self.scope.required.state(&is_rest).then_some(high)
            })
        })
    }

    fn is_exposed(&self, buffer: &Buffer) -> bool {
        buffer.root().is_some_and(|root| self.analysis.exposed.contains(&root))
    }

    pub(super) fn for_each_cell(
        &mut self,
        sizes: &[Index],
        mut cell: Vec<Index>,
        body: &mut dyn FnMut(&mut Self, Vec<Index>),
    ) {
        let Some(size) = sizes.get(cell.len()) else { return body(self, cell) };
        let mut axis = Loop::new(self.arena, [0.into(), size.clone(), 1.into()], |_, _| Vec::new());
        cell.push(Expr::leaf(axis.var));
        (axis.body, ()) = self.nested(|this| {
            this.scope.required.add(&axis.domain());
            this.for_each_cell(sizes, cell, body)
        });
        self.emit(Action::For(Box::new(axis)));
    }
}

/// The subscripts of a view at one of its cells.
fn substitute(subscripts: &[Index], coordinates: &[Term], cell: &[Index]) -> Vec<Index> {
    let mut replace = |leaf| match coordinates.iter().position(|it| *it == leaf) {
        Some(axis) => cell[axis].clone(),
        None => Expr::leaf(leaf),
    };
    subscripts.iter().map(|subscript| subscript.map(&mut replace)).collect()
}
