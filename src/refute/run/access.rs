//! The statements that make, use and free buffers.

use super::{
    Access, Array, Background, Buffer, Conflict, Datum, Frame, Freshness, Held, Machine,
    MemoryObject, Place, Ran, Site, Stamps, Stop, points, sharing,
};
use crate::{
    ir::{self, Contents, Expr, Name, Storage},
    refute::input::{Point, slot_of},
};
use smallvec::SmallVec;

/// What a new entry in a table costs in steps, so that a limit on steps also limits memory.
const CELL_COST: usize = 8;
/// This many cells are packed, or copied in packed form, in one step.
const CELLS_PER_STEP: usize = 64;

const STALE_READ: &str = "a read of a tensor whose buffer was overwritten or freed";

impl<'a> Machine<'a, '_> {
    pub fn allocate(
        &mut self,
        frame: &mut Frame<'a>,
        sizes: &[Expr],
        storage: Storage,
        contents: &Contents,
    ) -> Ran<'a, Buffer<'a>> {
        self.charge(CELL_COST)?;
        let ty = frame.function.type_of(self.running().results[0]).buffer().expect("a buffer type");
        let array = match contents {
            Contents::CopyOf(original) => self.copy(frame.buffer(*original)?)?,
            _ => Array::new(ty.element, frame.shape(sizes)?, Background::of(contents)),
        };
        let buffer = self.local(array, storage);
        match storage {
            Storage::Stack => frame.stack.push(buffer.clone()),
            Storage::Heap => self.run.heap.allocate(&buffer, self.site()),
            Storage::Value => {
                self.run.heap.note_tensor(ty.element, buffer.shape());
                if let Contents::CopyOf(original) = contents {
                    sharing::update(frame.buffer(*original)?, &buffer);
                }
            }
        }
        Ok(buffer)
    }

    pub fn local(&mut self, array: Array, storage: Storage) -> Buffer<'a> {
        self.allocations += 1;
        let place = Place::Local(self.allocations, array.shape.clone());
        let (made_in_loop, born) = (!self.iteration.is_empty(), self.parallelism.now());
        MemoryObject { made_in_loop, born, ..MemoryObject::new(place, array, Some(storage)) }.into()
    }

    pub fn global(&mut self, name: &Name) -> Ran<'a, Buffer<'a>> {
        if let Some(buffer) = self.globals.get(name) {
            return Ok(buffer.clone());
        }
        let global = self.program.module.globals.get(name).ok_or(Stop::Inconclusive)?;
        let slot = slot_of(name, &self.stage.slots);
        let input = slot.map(|slot| (self.stage.slots[slot].ty.buffer(), &self.inputs[slot]));
        let buffer = match input {
            Some((Some(ty), Held::Buffer(buffer))) if *ty == global.ty => buffer.clone(),
            Some(_) => return Err(Stop::Inconclusive),
            None => {
                let mut array = Array::unknown(&global.ty).ok_or(Stop::Inconclusive)?;
                array.background = Background::initial(global);
                MemoryObject::new(Place::Global(name.clone()), array, None).into()
            }
        };
        buffer.root().borrow_mut().constant = global.constant;
        self.globals.insert(name.clone(), buffer.clone());
        Ok(buffer)
    }

    pub fn view(&mut self, frame: &Frame<'a>, view: &'a ir::View) -> Ran<'a, Buffer<'a>> {
        let mut leaves = SmallVec::<[_; 4]>::new();
        view.subscripts.iter().for_each(|expr| expr.visit(&mut |leaf| leaves.push(leaf)));
        leaves.retain(|leaf| !view.coordinates.contains(leaf));
        let capture = |leaf| match frame.leaf(leaf) {
            Some(value) => Ok((leaf, value)),
            None => Err(frame.failure(Some(leaf), "subscript")),
        };
        let captured = leaves.into_iter().map(capture).collect::<Result<_, _>>()?;
        frame.buffer(view.source)?.view(view, frame.shape(&view.sizes)?, captured)
    }

    pub fn free(&mut self, buffer: &Buffer<'a>, owed: bool) -> Ran<'a> {
        if !owed {
            self.run.heap.exempt(buffer);
        }
        let root = &mut *buffer.root().borrow_mut();
        let what = if !buffer.owns_root() {
            "freeing a view"
        } else if root.storage != Some(Storage::Heap) {
            "freeing a buffer that is not on the heap"
        } else if !root.live {
            "freeing a buffer twice"
        } else if root.freshness() != Freshness::Current {
            return Err(Stop::Inconclusive);
        } else if root.accesses.any_concurrent(&self.parallelism)
            || root.stamps.as_ref().is_some_and(|it| it.any_concurrent(&self.parallelism))
        {
            "a race between freeing a buffer and using it"
        } else {
            root.end();
            root.array.cells = Default::default();
            root.array.background = Background::Unknown;
            self.run.heap.free(&root.place, self.site());
            self.changes += 1;
            return Ok(());
        };
        Err(Stop::undefined(what).with(|fault| fault.place = Some(root.place.clone())))
    }

    pub fn load(&mut self, buffer: &Buffer<'a>, point: Point) -> Ran<'a, Datum> {
        let point = self.reach(buffer, point, None)?;
        let root = buffer.root().borrow();
        match root.freshness() {
            Freshness::Current => {}
            Freshness::Open => return Err(Stop::Inconclusive),
            Freshness::Undefined => return Err(Stop::undefined(STALE_READ)),
        }
        let datum = root.array.at(&point);
        if self.nests.is_some() {
            self.run.layers.note_read(&root);
        }
        let Some(trace) = &mut self.run.trace else { return Ok(datum) };
        let place = match root.array.background {
            // An unwritten cell of a copy of an input is that input's cell.
            Background::Input(slot, _) if !root.array.cells.contains_key(&point) => {
                trace.reads.insert((slot, point.clone()));
                Place::Input(slot)
            }
            _ => root.place.clone(),
        };
        Ok(self.traced(datum.clone(), root.array.element, &[&datum], || Some((place, point))))
    }

    pub fn store(&mut self, buffer: &Buffer<'a>, point: Point, datum: &Datum) -> Ran<'a> {
        let point = self.reach(buffer, point, Some(datum))?;
        if self.nests.is_some() {
            self.run.layers.note_written(buffer);
        }
        let root = &mut *buffer.root().borrow_mut();
        if root.constant || buffer.is_read_only() {
            let what = if root.constant { "a constant" } else { "a read-only buffer" };
            let stop = Stop::undefined(format!("a store to {what}"));
            return Err(stop.with(|fault| fault.place = Some(root.place.clone())));
        }
        if root.freshness() != Freshness::Current {
            return Err(Stop::Inconclusive);
        }
        root.note_store(!datum.is_unknown());
        let address = || Some((root.place.clone(), point.clone()));
        let stored = self.traced(datum.clone(), root.array.element, &[datum], address);
        self.changes += 1;
        match root.array.cells.insert(point, stored) {
            Some(_) => Ok(()),
            None => self.charge(CELL_COST),
        }
    }

    /// The contents of a live buffer, without counting as an access.
    pub fn snapshot(&mut self, buffer: &Buffer<'a>) -> Ran<'a, Array> {
        if let Buffer::Root(root) = buffer {
            let array = &root.borrow().array;
            self.charge(array.cells.len())?;
            return Ok(array.clone());
        }
        if let Some(layout) = self.nests.as_ref().and_then(|_| buffer.layout()) {
            self.pack(buffer)?;
            let array = &mut buffer.root().borrow_mut().array;
            let cells = array.pack().expect("it has a layout").gather(&layout);
            self.charge(cells.count() / CELLS_PER_STEP)?;
            let gathered = Array::new(array.element, layout.shape, Background::Packed(cells));
            return Ok(Array { lineage: array.lineage, ..gathered });
        }
        self.gather(buffer, |machine, point| {
            let (point, root) = (buffer.locate(point)?, buffer.root().borrow());
            if let (Some(trace), Background::Input(slot, _)) =
                (&mut machine.run.trace, &root.array.background)
            {
                trace.reads.insert((*slot, point.clone()));
            }
            Ok(root.array.at(&point))
        })
    }

    /// Packs the root of a buffer that has a layout.
    pub fn pack(&mut self, buffer: &Buffer<'a>) -> Ran<'a> {
        let array = &mut buffer.root().borrow_mut().array;
        let cells = array.packed_count().filter(|_| !array.is_packed()).unwrap_or(0);
        self.charge(cells / CELLS_PER_STEP)?;
        array.pack();
        Ok(())
    }

    fn copy(&mut self, buffer: &Buffer<'a>) -> Ran<'a, Array> {
        let root = buffer.root().borrow();
        // A tensor that is only overwritten is not read, so this does not say that it is undefined.
        if root.freshness() != Freshness::Current && self.expected.is_some() {
            return Ok(Array::new(root.array.element, buffer.shape(), Background::Unknown));
        } else if root.freshness() != Freshness::Current {
            return Err(Stop::Inconclusive);
        }
        let may_race = self.parallelism.is_active() && root.storage != Some(Storage::Value);
        let is_live = root.live;
        drop(root);
        let is_inside = buffer.depth() == 0 || self.nests.is_some() && buffer.layout().is_some();
        let may_fault = may_race || !is_live || !is_inside;
        if may_fault {
            self.gather(buffer, |machine, point| machine.load(buffer, point))
        } else {
            self.snapshot(buffer)
        }
    }

    fn gather(
        &mut self,
        buffer: &Buffer<'a>,
        mut read: impl FnMut(&mut Self, Point) -> Ran<'a, Datum>,
    ) -> Ran<'a, Array> {
        let element = buffer.root().borrow().array.element;
        let mut array = Array::new(element, buffer.shape(), Background::Poison);
        for point in points(buffer.shape()) {
            self.charge(CELL_COST)?;
            array.cells.insert(point.clone(), read(self, point)?);
        }
        Ok(array)
    }

    /// The cell of the root that an access touches, if it may.
    fn reach(
        &mut self,
        buffer: &Buffer<'a>,
        point: Point,
        stored: Option<&Datum>,
    ) -> Ran<'a, Point> {
        self.charge(buffer.depth())?;
        let point = buffer.locate(point)?;
        if !self.parallelism.is_active() {
            return Ok(point);
        }
        let root = &mut *buffer.root().borrow_mut();
        let conflict = match root.array.packed_count().filter(|_| self.nests.is_some()) {
            Some(count) => self.stamp(root, count, &point, stored),
            None => {
                let (time, before) = (self.parallelism.now(), root.accesses.len());
                let access = Access { time, site: self.site(), stored: stored.cloned() };
                let conflict = root.accesses.record(&self.parallelism, &point, access);
                self.charge(2 * CELL_COST * (root.accesses.len() - before))?;
                conflict
            }
        };
        match conflict {
            None => Ok(point),
            Some(Conflict::Open) => Err(Stop::Inconclusive),
            Some(Conflict::Race(other)) => {
                let stop = Stop::undefined("a race between iterations of a parallel loop");
                Err(stop.with(|fault| {
                    (fault.place, fault.race) = (Some(root.place.clone()), Some((point, other)));
                }))
            }
        }
    }

    /// Notes an access as compiled code does, in a root of `count` cells.
    fn stamp(
        &self,
        root: &mut MemoryObject<'a>,
        count: usize,
        point: &Point,
        stored: Option<&Datum>,
    ) -> Option<Conflict<'a>> {
        let (stamps, access) = (
            root.stamps.get_or_insert_with(|| Stamps::new(count)),
            (self.running(), stored.is_some()),
        );
        let rival = stamps.record(&self.parallelism, root.array.position(point), access)?;
        // Only the last value of the other iteration is known, so an equal one settles nothing.
        let old = root.array.at(point);
        let differs = |new: &Datum| old.is_exact() && new.is_exact() && old.bits != new.bits;
        Some(match rival.both_store && !stored.is_some_and(differs) {
            true => Conflict::Open,
            false => Conflict::Race(Site { statement: rival.statement, iteration: Point::new() }),
        })
    }
}
