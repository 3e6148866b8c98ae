//! Counts allocations and frees, to find a free that the target has lost.

use super::{Buffer, Place, Site};
use crate::{ir::Scalar, refute::input::Point};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Default)]
pub struct Heap<'a> {
    allocations: IndexMap<Place, Allocation<'a>>,
    /// A target may add a buffer for each of these.
    tensors: FxHashSet<(Scalar, Point)>,
}

#[derive(Clone)]
struct Allocation<'a> {
    kind: (Scalar, Point),
    site: Site<'a>,
    freed_at: Option<Site<'a>>,
}

/// An allocation that the target leaves, and where the source frees one like it.
#[derive(Clone)]
pub struct Leak<'a> {
    pub allocated_at: Site<'a>,
    pub freed_at: Site<'a>,
}

impl<'a> Heap<'a> {
    pub fn allocate(&mut self, buffer: &Buffer, site: Site<'a>) {
        let root = buffer.root().borrow();
        let kind = (root.array.element, buffer.shape());
        self.allocations.insert(root.place.clone(), Allocation { kind, site, freed_at: None });
    }

    pub fn note_tensor(&mut self, element: Scalar, shape: Point) {
        self.tensors.insert((element, shape));
    }

    pub fn free(&mut self, place: &Place, site: Site<'a>) {
        self.allocations.entry(place.clone()).and_modify(|made| made.freed_at = Some(site));
    }

    /// Forgets the allocation under `buffer`, for which nobody owes a free.
    pub fn exempt(&mut self, buffer: &Buffer) {
        self.allocations.swap_remove(&buffer.root().borrow().place);
    }

    /// The target may add buffers and leave those, so a leak is certain only where it makes as
    /// many allocations of a size as this run of the source, and frees fewer.
    pub fn leak(&self, target: &Heap<'a>) -> Option<Leak<'a>> {
        let [before, after] = [self, target].map(Heap::counts);
        let is_lost = |kind| {
            before
                .get(kind)
                .is_some_and(|&(made, freed)| made == after[kind].0 && freed > after[kind].1)
        };
        let mut kept = target.allocations.values().filter(|it| it.freed_at.is_none());
        let leaked = kept.find(|it| !self.tensors.contains(&it.kind) && is_lost(&it.kind))?;
        let mut alike = self.allocations.values().filter(|it| it.kind == leaked.kind);
        let freed_at = alike.find_map(|allocation| allocation.freed_at.clone())?;
        Some(Leak { allocated_at: leaked.site.clone(), freed_at })
    }

    /// How many of each kind were made, and how many freed.
    fn counts(&self) -> FxHashMap<&(Scalar, Point), (usize, usize)> {
        let mut counts = FxHashMap::<_, (usize, usize)>::default();
        for allocation in self.allocations.values() {
            let (made, freed) = counts.entry(&allocation.kind).or_default();
            *made += 1;
            *freed += usize::from(allocation.freed_at.is_some());
        }
        counts
    }
}
