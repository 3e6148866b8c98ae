//! Signatures that change as upstream's passes change them.
//!
//! This file finds what became of each argument and result. [`adapter`] then gives the two functions
//! one signature, and [`external`] does the same for their calls of declarations. Both write plain
//! core language, so the prover and the refuter know nothing of it.

mod adapter;
mod code;
mod convert;
mod external;

pub use adapter::adapt;
pub use external::{External, adapt_calls};

use super::attributes::Meaning;
use crate::{
    ir::{Atom, Expr, Extent, Function, Interval, Kind, KnownRanges, Place, Scalar, Value},
    mlir::{Container, StatedType, Symbol, SymbolKind},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// What became of each argument and each result of the source. Their order is kept.
pub struct Correspondence {
    pub arguments: Vec<Counterpart>,
    pub results: Vec<Counterpart>,
    /// The positions of the arguments that the source marks as not writable.
    read_only: Vec<usize>,
}

pub struct Counterpart {
    pub form: Form,
    pub old: StatedType,
    /// What stands in its place in the target.
    pub new: Vec<StatedType>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Same,
    /// A tensor became a memref of its shape.
    Bufferized,
    /// Integers became parts, or were packed. The low bits come first.
    Repacked,
    /// A vector or a complex number became several, which have its lanes in row-major order.
    Split,
    /// A memref became the row-major one that its layout maps into.
    Normalized,
    /// A result became an argument after all others, which receives its contents.
    Trailing,
    /// A result is gone, since it is always the argument at this position.
    Argument(usize),
    /// It is gone from a private function, whose callers answer for that.
    Dropped,
}

impl Correspondence {
    /// That of a signature with itself.
    pub fn unchanged(function: &Symbol) -> Option<Correspondence> {
        let same = |old: StatedType| Counterpart { form: Form::Same, new: vec![old.clone()], old };
        let [arguments, results] =
            function.signature()?.map(|types| types.into_iter().map(same).collect());
        Some(Correspondence { arguments, results, read_only: Vec::new() })
    }

    /// `None` for a change that no upstream pass makes.
    pub fn between(source: &Symbol, target: &Symbol) -> Option<Correspondence> {
        let ([old_arguments, old_results], [new_arguments, new_results]) =
            (source.signature()?, target.signature()?);
        let is_defined = source.kind == SymbolKind::Function;
        let functions = is_defined.then(|| source.function().ok().zip(target.function().ok()));
        let (mut lost_arguments, mut lost_results) = (vec![Lost::default()], vec![Lost::default()]);
        if let Some(functions) = functions {
            let (old, new) = functions?;
            lost_results.extend(passed_otherwise(old, &old_results));
            if source.is_private() && target.is_private() {
                lost_arguments
                    .extend([dropped(source.unused_arguments()), dropped_names(old, new)]);
                lost_results.push(dropped(0..old_results.len()));
            }
        }
        let argument = |old: &_, new: &_| form(old, new).or_else(|| in_place(old, new, is_defined));
        let result = |old: &_, new: &_| form(old, new).or_else(|| refined(old, new, is_defined));
        let guesses = lost_arguments.iter().cartesian_product(&lost_results);
        let (arguments, results) =
            guesses.into_iter().find_map(|(lost_arguments, lost_results)| {
                let (arguments, trailing) =
                    align(&old_arguments, &new_arguments, lost_arguments, argument)?;
                let (mut results, rest) = align(&old_results, &new_results, lost_results, result)?;
                let mut trailing = trailing.iter();
                for result in &mut results {
                    match result.form {
                        Form::Trailing => result
                            .new
                            .push(trailing.next().filter(|it| holds(it, &result.old))?.clone()),
                        Form::Argument(position) if arguments[position].form != Form::Same => {
                            return None;
                        }
                        _ => {}
                    }
                }
                (rest.is_empty() && trailing.next().is_none()).then_some((arguments, results))
            })?;
        let marks = source.annotations().iter().filter(|it| Meaning::of(it) == Meaning::ReadOnly);
        let read_only = marks.filter_map(|mark| match mark.place {
            Place::Argument(position) => Some(position),
            _ => None,
        });
        Some(Correspondence { arguments, results, read_only: read_only.collect() })
    }

    /// A line for each argument and result that changed.
    pub fn describe(&self) -> Vec<String> {
        let places = [("argument", &self.arguments), ("result", &self.results)];
        let all = places
            .into_iter()
            .flat_map(|(noun, all)| all.iter().enumerate().map(move |it| (noun, it)));
        let line = |(noun, (position, Counterpart { form, old, new })): (_, (_, &Counterpart))| {
            let new = new.iter().join(", ");
            let fate = match form {
                Form::Same => return None,
                Form::Bufferized | Form::Repacked | Form::Split | Form::Normalized => {
                    format!("became {new}")
                }
                Form::Trailing => format!("became a trailing argument of {new}"),
                Form::Argument(position) => format!("is gone, and was argument {position}"),
                Form::Dropped => "is gone".into(),
            };
            Some(format!("{noun} {position} of {old} {fate}"))
        };
        all.filter_map(line).collect()
    }

    /// Whether an argument is a memref that the adapter copies, and so takes to overlap no other.
    pub fn copies_memref(&self, position: usize) -> bool {
        let argument = self.arguments.get(position);
        argument.is_some_and(|it| it.form == Form::Repacked && it.old.core.is_memref())
    }

    /// Whether a difference between the adapted functions is one between the two themselves.
    ///
    /// Which arguments were dropped is a guess. And a buffer that the adapter makes cannot be freed
    /// or returned, which may be right for the argument that it stands for. A trailing argument is
    /// held to the sizes of its result only at the end, which a run need not reach.
    pub fn can_refute(&self, source_may_free: bool) -> bool {
        let is_made = |it: &Counterpart| {
            it.form == Form::Bufferized || it.form == Form::Repacked && it.old.core.is_memref()
        };
        let is_address = |it: &Counterpart| {
            it.form == Form::Same
                && it.old.core.scalar().is_none()
                && !it.old.core.is_value_buffer()
        };
        let is_unsized = |it: &Counterpart| {
            it.form == Form::Trailing
                && it.old.core.buffer().is_some_and(|ty| ty.shape.contains(&None))
        };
        let may_outlive = source_may_free || self.results.iter().any(is_address);
        self.arguments.iter().chain(&self.results).all(|it| it.form != Form::Dropped)
            && !self.results.iter().any(is_unsized)
            && !(may_outlive && self.arguments.iter().any(is_made))
    }
}

/// A guess at the positions that have no counterpart in their place, each with what became of it.
type Lost = FxHashMap<usize, Form>;

/// Gives each old type the new ones that it became, and the new types that are left over.
fn align<'a>(
    old: &[StatedType],
    mut rest: &'a [StatedType],
    lost: &Lost,
    form: impl Fn(&StatedType, &StatedType) -> Option<Form>,
) -> Option<(Vec<Counterpart>, &'a [StatedType])> {
    let mut counterparts = Vec::new();
    for (position, old) in old.iter().enumerate() {
        let (form, count) = match lost.get(&position) {
            Some(&form) => (form, 0),
            None => match form(old, rest.first()?) {
                Some(form) => (form, 1),
                None => (Form::Split, count_parts(old, rest)?),
            },
        };
        let new = rest.split_off(..count)?.to_vec();
        counterparts.push(Counterpart { form, old: old.clone(), new });
    }
    Some((counterparts, rest))
}

/// The changes that any argument or result may have.
fn form(old: &StatedType, new: &StatedType) -> Option<Form> {
    let element = |ty: &StatedType, kind| Some(ty.to_string().strip_prefix(kind)?.to_owned());
    let is_unranked =
        element(old, "tensor<*").is_some_and(|it| Some(it) == element(new, "memref<*"));
    if old.to_string() == new.to_string() {
        Some(Form::Same)
    } else if is_unranked || old.container == Some(Container::Tensor) && holds(new, old) {
        Some(Form::Bufferized)
    } else {
        let is_value = !old.core.is_memref() && new.core.is_value_buffer();
        (is_value && has_parts(old, new)).then_some(Form::Repacked)
    }
}

/// The changes to a memref that a function is given.
fn in_place(old: &StatedType, new: &StatedType, is_defined: bool) -> Option<Form> {
    let (from, to) = (old.core.buffer()?, new.core.buffer()?);
    if !is_defined || from.by_value || to.by_value || from.space != to.space || to.layout.is_some()
    {
        None
    } else if from.layout.is_some() {
        (from.element == to.element && maps_into(old, &to.shape)?).then_some(Form::Normalized)
    } else {
        let is_packed = to.shape.len() == 1
            && ratio(to.element, from.element).is_some_and(|ratio| {
                cells(old)
                    .is_some_and(|count| cells(new) == Some(count / ratio) && count % ratio == 0)
            });
        (is_packed || has_parts(old, new)).then_some(Form::Repacked)
    }
}

/// Bufferization may state sizes of a result that the tensor left open.
fn refined(old: &StatedType, new: &StatedType, is_defined: bool) -> Option<Form> {
    let (from, to) = (old.core.buffer()?, new.core.buffer()?);
    let mut sizes = from.shape.iter().zip(&to.shape);
    let is_refined = from.shape.len() == to.shape.len()
        && sizes.all(|(old, new)| old.is_none() || old == new)
        && from.element == to.element;
    (is_defined && is_refined && old.container == Some(Container::Tensor) && !to.by_value)
        .then_some(Form::Bufferized)
}

/// Whether a memref has a cell of its own for each cell of another buffer.
fn holds(memref: &StatedType, other: &StatedType) -> bool {
    let types = memref.core.buffer().zip(other.core.buffer());
    types.is_some_and(|(a, b)| !a.by_value && (a.element, &a.shape) == (b.element, &b.shape))
        && memref.is_one_to_one
}

/// Whether each integer became a row of narrower ones.
fn has_parts(old: &StatedType, new: &StatedType) -> bool {
    let ratio = old.core.element().zip(new.core.element()).and_then(|(a, b)| ratio(a, b));
    ratio.is_some_and(|ratio| [shape(old), &[Some(ratio)]].concat() == shape(new))
}

/// How many of the narrow integers make up a wide one.
fn ratio(wide: Scalar, narrow: Scalar) -> Option<i64> {
    let (Scalar::Int(wide), Scalar::Int(narrow)) = (wide, narrow) else { return None };
    (wide > narrow && wide % narrow == 0).then(|| (wide / narrow).into())
}

/// How many of the new types hold the lanes of a vector, or the parts of a complex number.
fn count_parts(vector: &StatedType, new: &[StatedType]) -> Option<usize> {
    (vector.core.is_value_buffer() && vector.container != Some(Container::Tensor)).then_some(())?;
    let mut left = cells(vector)?;
    for (count, part) in (1..).zip(new) {
        let is_part = matches!(part.container, None | Some(Container::Vector))
            && part.core.element()? == vector.core.element()?;
        left -= cells(part).filter(|&lanes| is_part && lanes <= left)?;
        if left == 0 {
            return Some(count);
        }
    }
    None
}

fn shape(ty: &StatedType) -> &[Option<i64>] {
    ty.core.buffer().map_or(&[], |buffer| &buffer.shape)
}

fn cells(ty: &StatedType) -> Option<i64> {
    shape(ty).iter().copied().product()
}

/// Whether the layout of a memref puts each of its cells inside a shape. Otherwise the adapted source
/// would be undefined where the source is not.
fn maps_into(memref: &StatedType, normalized: &[Option<i64>]) -> Option<bool> {
    let sizes = |shape: &[Option<i64>]| shape.iter().copied().collect::<Option<Vec<_>>>();
    let (own, outer) = (Coordinates(sizes(shape(memref))?), sizes(normalized)?);
    let layout = memref.layout.as_ref().filter(|layout| layout.len() == outer.len())?;
    let fits = |(at, size): (&Expr, i64)| Interval::new(0, size - 1).contains(at.range(&own));
    Some(layout.iter().zip(outer).all(fits))
}

/// The subscripts of a buffer of these sizes, numbered by their axes.
struct Coordinates(Vec<i64>);

impl KnownRanges<Value> for Coordinates {
    fn leaf(&self, axis: Value) -> Interval {
        Interval::new(0, (self.0[axis.0 as usize] - 1).max(0))
    }

    fn sum(&self, sum: &Expr, found: Interval) -> Interval {
        let remainder = sum.terms().iter().find_map(|(atom, _)| {
            let Atom::Floor(quotient) = atom else { return None };
            let (dividend, divisor) = (**quotient).clone();
            let range = Interval::new(0, divisor.as_constant()? - 1);
            (*sum == dividend.modulo(divisor)).then_some(range)
        });
        remainder.and_then(|range| range.meet(found)).unwrap_or(found)
    }
}

/// A pass drops all the results that are arguments, or turns all the buffers into arguments.
fn passed_otherwise(function: &Function, results: &[StatedType]) -> [Lost; 3] {
    let parameters = function.body.parameters.iter().enumerate();
    let memrefs = parameters.filter(|&(_, &value)| function.type_of(value).is_memref());
    let mut positions = FxHashMap::from_iter(memrefs.map(|(position, &value)| (value, position)));
    for statement in &function.body.statements {
        if let Kind::View(cast) = &statement.kind
            && cast.extent == Extent::Whole
            && let Some(&position) = positions.get(&cast.source)
        {
            positions.insert(statement.results[0], position);
        }
    }
    let argument = |(at, value)| Some((at, Form::Argument(*positions.get(value)?)));
    let arguments = Lost::from_iter(function.body.yields.iter().enumerate().filter_map(argument));
    let is_buffer = |ty: &StatedType| ty.container.is_some_and(|it| it != Container::Vector);
    let trailing =
        Lost::from_iter(results.iter().positions(is_buffer).map(|at| (at, Form::Trailing)));
    let both = trailing.clone().into_iter().chain(arguments.clone()).collect();
    [arguments, trailing, both]
}

fn dropped(positions: impl IntoIterator<Item = usize>) -> Lost {
    positions.into_iter().map(|position| (position, Form::Dropped)).collect()
}

fn dropped_names(old: &Function, new: &Function) -> Lost {
    dropped(old.argument_names.iter().positions(|name| !new.argument_names.contains(name)))
}
