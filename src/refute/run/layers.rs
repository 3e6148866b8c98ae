//! What each outermost loop of a compiled run has written, and from what. Such a run is too long
//! to trace, and in a model these loops are the ops of the layers.

use super::{Buffer, Held, MemoryObject, Packed};
use crate::{ir::Statement, refute::input::Point};
use indexmap::IndexSet;
use std::{cell::RefCell, rc::Rc};

/// No more layers are kept once they have this many cells.
const CELL_LIMIT: usize = 1 << 27;

/// Where the contents of a buffer come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lineage {
    Input(usize),
    /// A position in [`Layers::all`].
    Layer(usize),
}

/// One buffer after one loop.
pub struct Layer<'a> {
    pub statement: &'a Statement,
    pub shape: Point,
    pub cells: Packed,
    pub operands: Vec<Lineage>,
}

#[derive(Default)]
pub struct Layers<'a> {
    pub all: Vec<Layer<'a>>,
    cells: usize,
    /// By the loop that is running.
    read: IndexSet<Lineage>,
    written: Vec<Rc<RefCell<MemoryObject<'a>>>>,
}

impl<'a> Layers<'a> {
    pub fn note_read(&mut self, root: &MemoryObject) {
        self.read.extend(root.array.lineage);
    }

    pub fn note_written(&mut self, buffer: &Buffer<'a>) {
        if !buffer.root().borrow().made_in_loop {
            self.add(buffer);
        }
    }

    /// Forgets the accesses outside of loops.
    pub fn begin(&mut self) {
        self.read.clear();
        self.written.clear();
    }

    pub fn end(&mut self, statement: &'a Statement, results: &[Held<'a>]) {
        for result in results {
            if let Held::Buffer(buffer) = result
                && buffer.root().borrow().made_in_loop
            {
                self.add(buffer);
            }
        }
        for root in self.written.drain(..) {
            let array = &mut root.borrow_mut().array;
            let shape = array.shape.clone();
            array.lineage = None;
            let Some(cells) = (self.cells < CELL_LIMIT).then(|| array.pack()).flatten() else {
                continue;
            };
            // The run goes on without the planes that it no longer needs.
            cells.sweep();
            self.cells += cells.count();
            let operands = self.read.iter().copied().collect();
            self.all.push(Layer { statement, shape, cells: cells.clone(), operands });
            array.lineage = Some(Lineage::Layer(self.all.len() - 1));
        }
    }

    fn add(&mut self, buffer: &Buffer<'a>) {
        if !self.written.iter().any(|root| Rc::ptr_eq(root, buffer.root())) {
            self.written.push(buffer.root().clone());
        }
    }
}
