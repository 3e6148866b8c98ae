//! The search for a smaller program, whatever it is wanted for.

use super::numbers;
use crate::{
    error::Error,
    files::Source,
    mlir::{Context, Owned, Stage},
};
use rustc_hash::FxHashSet;
use std::{iter::successors, ops::ControlFlow};
use xxhash_rust::xxh3::xxh3_128;

/// Gives the smallest valid program that it finds which is still wanted, as `program` must be.
/// `is_wanted` may break off the search.
///
/// ```
/// use std::ops::ControlFlow::Continue;
///
/// let text = "func.func @f(%x: i8) -> i8 {
///               %square = arith.muli %x, %x : i8
///               %sum = arith.addi %square, %x : i8
///               return %sum : i8
///             }";
/// let small = hec::shrink(&hec::Source::new("in.mlir", text), |it| Continue(it.contains("addi")))?;
/// assert!(small.contains("addi") && !small.contains("muli"));
/// # Ok::<(), hec::Error>(())
/// ```
pub fn shrink(
    program: &Source,
    mut is_wanted: impl FnMut(&str) -> ControlFlow<(), bool>,
) -> Result<String, Error> {
    shrink_with(program, &mut |candidate| is_wanted(&candidate.text))
}

pub type Judge<'a> = &'a mut dyn FnMut(&Candidate) -> ControlFlow<(), bool>;

pub fn shrink_with(program: &Source, is_wanted: Judge) -> Result<String, Error> {
    let context = &Context::new(false);
    let best = Candidate::of(program.parse(context)?);
    let mut search = Search { context, best, is_wanted, tried: FxHashSet::default() };
    _ = search.run();
    Ok(search.best.text.clone())
}

pub struct Candidate {
    pub module: Owned,
    pub text: String,
    /// Each step makes it less, so the search ends.
    size: (usize, usize, u128),
}

impl Candidate {
    fn of(module: Owned) -> Candidate {
        let text = module.symbol().to_file();
        Candidate { size: (module.count_ops(), text.len(), numbers::sum(&text)), module, text }
    }
}

struct Search<'a> {
    context: &'a Context,
    best: Candidate,
    is_wanted: Judge<'a>,
    /// The digests of the candidates so far. Many cuts give the same.
    tried: FxHashSet<u128>,
}

impl Search<'_> {
    fn run(&mut self) -> ControlFlow<()> {
        loop {
            let size = self.best.size;
            self.renumber(|_| numbers::CLAMPS.into())?;
            let largest = self.best.module.count_ops().next_power_of_two() / 2;
            for weight in
                successors(Some(largest), |weight| Some(weight / 2)).take_while(|&it| it > 0)
            {
                for stage in [Stage::Truncate(weight), Stage::Erase(weight), Stage::Sweep] {
                    self.cut(stage)?;
                }
            }
            for stage in [Stage::Inline, Stage::Interface, Stage::Sweep] {
                self.cut(stage)?;
            }
            // Numbers have the most candidates, so they wait until no op will go.
            if self.best.size.0 == size.0 {
                self.renumber(numbers::changes)?;
            }
            if self.best.size == size {
                return ControlFlow::Continue(());
            }
        }
    }

    fn cut(&mut self, stage: Stage) -> ControlFlow<()> {
        self.each(|best| best.module.cuts(stage), |best, cut| best.module.with(cut))
    }

    fn renumber(&mut self, changes: fn(&str) -> Vec<numbers::Change>) -> ControlFlow<()> {
        let context = self.context;
        let apply = |best: &Candidate, change: &_| {
            context.parse("reduced.mlir", numbers::apply(&best.text, *change).as_bytes()).ok()
        };
        self.each(|best| changes(&best.text), apply)
    }

    /// Tries each change of a list. After a success it goes on at the same place in the new list,
    /// since those before it would mostly fail again.
    fn each<T>(
        &mut self,
        list: impl Fn(&Candidate) -> Vec<T>,
        apply: impl Fn(&Candidate, &T) -> Option<Owned>,
    ) -> ControlFlow<()> {
        let (mut changes, mut at) = (list(&self.best), 0);
        while let Some(change) = changes.get(at) {
            let candidate = apply(&self.best, change).map(Candidate::of);
            let is_new = |it: &Candidate| {
                it.size < self.best.size && self.tried.insert(xxh3_128(it.text.as_bytes()))
            };
            match candidate.filter(is_new) {
                Some(candidate) if (self.is_wanted)(&candidate)? => {
                    changes = list(&candidate);
                    self.best = candidate;
                }
                _ => at += 1,
            }
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{fs, path::Path};

    /// Some candidates are kept, so that later cuts meet what earlier ones have left.
    #[test]
    fn each_candidate_is_valid_whatever_the_dialect() {
        let (root, context) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("test"), Context::new(false));
        for file in [
            "gpu/barriers",
            "lowering/branches",
            "lowering/tiling",
            "lowering/deallocation",
            "reduce/Inputs/stencil",
        ] {
            let text = fs::read_to_string(root.join(file).with_extension("mlir")).unwrap();
            let mut count = 0;
            let small = shrink(&Source::new(file, &*text), |candidate| {
                assert_eq!(context.parse(file, candidate.as_bytes()).err(), None, "{candidate}");
                count += 1;
                ControlFlow::Continue(count % 16 == 0)
            });
            assert!(count > 16 && small.unwrap().len() < text.len(), "{file}");
        }
    }
}
