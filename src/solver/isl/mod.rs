//! Presburger relations on isl, under a budget.

mod context;
mod known;

pub use known::is_unsatisfiable;

use crate::{
    ir::{Atom, Cond, Expr},
    limits::Deadline,
};
use isl_rs::{Aff, Context, DimType, LibISLError, LocalSpace, Map, PwAff, Set, Space, Val};
use std::{cell::Cell, rc::Rc};

/// Makes relations that share their parameters and their budget.
#[derive(Clone)]
pub struct Isl(Rc<Budget>);

struct Budget {
    parameters: usize,
    deadline: Deadline,
    calls: Cell<usize>,
}

/// A coordinate of a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Dim {
    Parameter(usize),
    In(usize),
    Out(usize),
}

/// A set of pairs of integer tuples. A plain set is a relation with no inputs or no outputs.
pub struct Relation {
    map: Map,
    isl: Isl,
}

/// isl ran out of operations or time, or was given something that is not affine.
#[derive(Clone, Copy, Debug)]
pub struct GaveUp;

pub type Answer<T> = Result<T, GaveUp>;

type Raw<T> = Result<T, LibISLError>;

impl Isl {
    pub fn new(parameters: usize, deadline: Deadline) -> Isl {
        Isl(Rc::new(Budget { parameters, deadline, calls: Cell::new(0) }))
    }

    /// How many calls have been made: a measure of work that is the same on every machine.
    pub fn calls(&self) -> usize {
        self.0.calls.get()
    }

    /// The pairs that satisfy `cond`, which must be [quasi-affine](is_affine).
    pub fn relation(&self, inputs: usize, outputs: usize, cond: &Cond<Dim>) -> Answer<Relation> {
        let mut affine = true;
        cond.visit_exprs(&mut |expr| affine &= is_affine(expr));
        if !affine {
            return Err(GaveUp);
        }
        self.make(|| {
            let set = context::with(|context| {
                let space =
                    Space::set_alloc(context, self.0.parameters as u32, (inputs + outputs) as u32)?;
                Encoder { context, space, inputs }.cond(cond)
            })?;
            Map::from_range(set)?.move_dims(DimType::In, 0, DimType::Out, 0, inputs as u32)
        })
    }

    fn call<T>(&self, work: impl FnOnce() -> Raw<T>) -> Answer<T> {
        if self.0.deadline.passed() {
            return Err(GaveUp);
        }
        self.0.calls.set(self.calls() + 1);
        context::begin_call(self.0.deadline);
        work().map_err(|error| {
            tracing::debug!(%error, "isl gave up");
            GaveUp
        })
    }

    fn make(&self, work: impl FnOnce() -> Raw<Map>) -> Answer<Relation> {
        Ok(Relation { map: self.call(work)?, isl: self.clone() })
    }
}

/// Whether an expression has no product and divides by constants only.
pub fn is_affine<V: crate::ir::Leaf>(expr: &Expr<V>) -> bool {
    expr.terms().iter().all(|(atom, _)| match atom {
        Atom::Leaf(_) => true,
        Atom::Product(_) => false,
        Atom::Floor(quotient) => quotient.1.as_constant().is_some() && is_affine(&quotient.0),
        Atom::Min(options) => options.iter().all(is_affine),
        Atom::Select(choice) => {
            let mut affine = is_affine(&choice.1) && is_affine(&choice.2);
            choice.0.visit_exprs(&mut |expr| affine &= is_affine(expr));
            affine
        }
    })
}

impl Relation {
    pub fn inputs(&self) -> Answer<usize> {
        self.isl.call(|| Ok(self.map.dim(DimType::In)? as usize))
    }

    pub fn outputs(&self) -> Answer<usize> {
        self.isl.call(|| Ok(self.map.dim(DimType::Out)? as usize))
    }

    pub fn is_empty(&self) -> Answer<bool> {
        self.isl.call(|| self.map.is_empty())
    }

    pub fn is_subset(&self, other: &Relation) -> Answer<bool> {
        self.isl.call(|| self.map.is_subset(&other.map))
    }

    /// Whether it is one to one, as a map and in reverse.
    pub fn is_bijection(&self) -> Answer<bool> {
        self.isl.call(|| self.map.is_bijective())
    }

    /// Whether `next` never takes two outputs of one input to the same place.
    pub fn is_injective_under(&self, next: &Relation) -> Answer<bool> {
        let siblings = self.reverse()?.then(self)?.and(&next.then(&next.reverse()?)?)?;
        self.isl.call(|| siblings.map.is_identity())
    }

    /// The maps from each pair, as one tuple, to its input and to its output.
    pub fn projections(&self) -> Answer<[Relation; 2]> {
        let [input, output] = [Map::domain_map, Map::range_map]
            .map(|part| self.change(|map| part(map)?.flatten_domain()));
        Ok([input?, output?])
    }

    pub fn and(&self, other: &Relation) -> Answer<Relation> {
        self.combine(other, Map::intersect)
    }

    pub fn or(&self, other: &Relation) -> Answer<Relation> {
        self.combine(other, Map::union).map(Relation::tidy)
    }

    pub fn minus(&self, other: &Relation) -> Answer<Relation> {
        self.combine(other, Map::subtract).map(Relation::tidy)
    }

    /// The pairs that satisfy `cond` too.
    pub fn such_that(&self, cond: &Cond<Dim>) -> Answer<Relation> {
        self.and(&self.isl.relation(self.inputs()?, self.outputs()?, cond)?)
    }

    /// This relation, then `next`.
    pub fn then(&self, next: &Relation) -> Answer<Relation> {
        self.combine(next, Map::apply_range).map(Relation::tidy)
    }

    pub fn reverse(&self) -> Answer<Relation> {
        self.change(Map::reverse)
    }

    /// The same pairs in fewer pieces. isl fails at this on some maps, which then stay as they are.
    pub fn tidy(self) -> Relation {
        self.change(Map::coalesce).unwrap_or(self)
    }

    /// The inputs, as a relation without outputs.
    pub fn domain(&self) -> Answer<Relation> {
        self.change(|map| Map::from_domain(map.domain()?))
    }

    /// The pairs whose input is an input of `other`.
    pub fn with_inputs_of(&self, other: &Relation) -> Answer<Relation> {
        self.combine(other, |a, b| a.intersect_domain(b.domain()?))
    }

    /// The pairs whose output is an input of `other`.
    pub fn with_outputs_in(&self, other: &Relation) -> Answer<Relation> {
        self.combine(other, |a, b| a.intersect_range(b.domain()?))
    }

    /// The parameters for which there is a pair, as a relation without inputs or outputs.
    pub fn parameters(&self) -> Answer<Relation> {
        self.change(|map| Map::from_domain(map.params()?.from_params()?)).map(Relation::tidy)
    }

    /// The pairs at parameters for which `other` has a pair.
    pub fn with_parameters_of(&self, other: &Relation) -> Answer<Relation> {
        self.combine(other, |a, b| a.intersect_params(b.params()?))
    }

    /// Drops the last coordinates, or adds free ones, until the tuples have these lengths.
    pub fn resize(&self, inputs: usize, outputs: usize) -> Answer<Relation> {
        self.change(|mut map| {
            for (side, wanted) in [(DimType::In, inputs as u32), (DimType::Out, outputs as u32)] {
                let present = map.dim(side)? as u32;
                if wanted > present {
                    map = map.add_dims(side, wanted - present)?;
                } else if wanted < present {
                    map = map.project_out(side, wanted, present - wanted)?;
                }
            }
            Ok(map)
        })
    }

    /// For each input, only the lexicographically greatest output.
    pub fn last(&self) -> Answer<Relation> {
        self.change(Map::lexmax).map(Relation::tidy)
    }

    /// The smallest superset that equalities describe.
    pub fn affine_hull(&self) -> Answer<Relation> {
        self.change(|map| Map::from_basic_map(map.affine_hull()?))
    }

    /// The smallest superset that inequalities describe.
    pub fn convex_hull(&self) -> Answer<Relation> {
        self.change(|map| Map::from_basic_map(map.remove_divs()?.polyhedral_hull()?))
    }

    /// The superset that keeps those inequalities of `earlier` that all pairs meet.
    pub fn widened_from(&self, earlier: &Relation) -> Answer<Relation> {
        self.combine(earlier, |map, earlier| {
            Map::from_basic_map(map.unshifted_simple_hull_from_map_list(earlier.to_list()?)?)
        })
    }

    /// The parameters of some pair, the ones that fit in 64 bits.
    pub fn sample(&self) -> Answer<Option<Vec<Option<i64>>>> {
        self.isl.call(|| {
            let point = self.map.copy()?.wrap()?.sample_point()?;
            if point.is_void()? {
                return Ok(None);
            }
            let value = |at| integer(&point.get_coordinate_val(DimType::Param, at as i32)?);
            (0..self.isl.0.parameters).map(value).collect::<Raw<_>>().map(Some)
        })
    }

    /// Expressions without divisions that are zero at every pair.
    pub fn equalities(&self) -> Answer<Vec<Expr<Dim>>> {
        let (inputs, outputs) = (self.inputs()?, self.outputs()?);
        let parameters =
            (0..self.isl.0.parameters).map(|at| (DimType::Param, at, Dim::Parameter(at)));
        let dims = parameters
            .chain((0..inputs).map(|at| (DimType::In, at, Dim::In(at))))
            .chain((0..outputs).map(|at| (DimType::Out, at, Dim::Out(at))));
        self.isl.call(|| {
            let constraints =
                self.map.copy()?.affine_hull()?.remove_divs()?.get_constraint_list()?;
            let mut zeros = Vec::new();
            for at in 0..constraints.size()? {
                let constraint = constraints.get_at(at)?;
                let mut sum = integer(&constraint.get_constant_val()?)?.map(Expr::constant);
                for (kind, at, dim) in dims.clone() {
                    let weight = integer(&constraint.get_coefficient_val(kind, at as i32)?)?;
                    let term = weight.map(|weight| Expr::leaf(dim) * i128::from(weight));
                    sum = sum.zip(term).map(|(sum, term)| sum + term);
                }
                if constraint.is_equality()? {
                    zeros.extend(sum);
                }
            }
            Ok(zeros)
        })
    }

    fn change(&self, work: impl FnOnce(Map) -> Raw<Map>) -> Answer<Relation> {
        self.isl.make(|| work(self.map.copy()?))
    }

    fn combine(
        &self,
        other: &Relation,
        work: impl FnOnce(Map, Map) -> Raw<Map>,
    ) -> Answer<Relation> {
        self.isl.make(|| work(self.map.copy()?, other.map.copy()?))
    }
}

impl Clone for Relation {
    fn clone(&self) -> Relation {
        context::with(Context::reset_error);
        let map = self.map.copy().expect("a copy only counts a reference");
        Relation { map, isl: self.isl.clone() }
    }
}

impl std::fmt::Debug for Relation {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.isl.call(|| self.map.to_str()).unwrap_or("?"))
    }
}

fn integer(value: &Val) -> Raw<Option<i64>> {
    let fits = value.get_d()?.abs() < (1i64 << 62) as f64;
    fits.then(|| value.get_num_si()).transpose()
}

/// Writes conditions as sets of tuples that hold the inputs, then the outputs.
struct Encoder<'a> {
    context: &'a Context,
    space: Space,
    inputs: usize,
}

impl Encoder<'_> {
    fn cond(&self, cond: &Cond<Dim>) -> Raw<Set> {
        match cond {
            Cond::NonNegative(expr) => {
                // `floor(x / d) + e >= 0` is `x + d * e >= 0`, which needs no new variable.
                let quotient = expr.terms().iter().find_map(|(atom, weight)| match atom {
                    Atom::Floor(quotient) if weight.abs() == 1 => Some((atom, quotient, *weight)),
                    _ => None,
                });
                if let Some((atom, quotient, sign)) = quotient {
                    let (dividend, divisor) = (quotient.0.clone(), quotient.1.offset());
                    let rest = expr.clone() - Expr::from(atom.clone()) * sign;
                    let slack = if sign > 0 { 0 } else { divisor - 1 };
                    return self.cond(&(dividend * sign + rest * divisor + slack).at_least(0));
                }
                // A minimum is at least zero when each option is, which needs no case split.
                let minimum = expr.terms().iter().find_map(|(atom, weight)| match atom {
                    Atom::Min(options) if *weight > 0 => Some((atom, options, *weight)),
                    _ => None,
                });
                let Some((atom, options, weight)) = minimum else {
                    return self.expr(expr)?.nonneg_set();
                };
                let rest = expr.clone() - Expr::from(atom.clone()) * weight;
                self.cond(&Cond::all(
                    options.iter().map(|o| (o.clone() * weight + rest.clone()).at_least(0)),
                ))
            }
            Cond::Zero(expr) => self.expr(expr)?.zero_set(),
            Cond::All(parts) => (parts.iter())
                .try_fold(Set::universe(self.space.copy()?)?, |all, p| {
                    all.intersect(self.cond(p)?)
                }),
            Cond::Any(parts) => (parts.iter())
                .try_fold(Set::empty(self.space.copy()?)?, |any, p| any.union(self.cond(p)?)),
        }
    }

    fn expr(&self, expr: &Expr<Dim>) -> Raw<PwAff> {
        let local = LocalSpace::from_space(self.space.copy()?)?;
        let mut linear = Aff::val_on_domain(local, self.value(expr.offset())?)?;
        let mut parts = Vec::new();
        for (atom, weight) in expr.terms() {
            let weight = self.value(*weight)?;
            let part = match atom {
                Atom::Leaf(dim) => {
                    let (kind, at) = match *dim {
                        Dim::Parameter(at) => (DimType::Param, at),
                        Dim::In(at) => (DimType::In, at),
                        Dim::Out(at) => (DimType::In, self.inputs + at),
                    };
                    linear = linear.set_coefficient_val(kind, at as i32, weight)?;
                    continue;
                }
                Atom::Floor(quotient) => {
                    let divisor = self.value(quotient.1.offset())?;
                    self.expr(&quotient.0)?.scale_down_val(divisor)?.floor()?
                }
                Atom::Min(options) => (options[1..].iter())
                    .try_fold(self.expr(&options[0])?, |least, o| least.min(self.expr(o)?))?,
                Atom::Select(choice) => {
                    let chosen = self.cond(&choice.0)?;
                    let then = self.expr(&choice.1)?.intersect_domain(chosen.copy()?)?;
                    then.union_add(self.expr(&choice.2)?.subtract_domain(chosen)?)?
                }
                Atom::Product(_) => unreachable!("`relation` takes only affine conditions"),
            };
            parts.push(part.scale_val(weight)?);
        }
        parts.into_iter().try_fold(PwAff::from_aff(linear)?, PwAff::add)
    }

    fn value(&self, value: i128) -> Raw<Val> {
        match i64::try_from(value) {
            Ok(value) => Val::int_from_si(self.context, value),
            Err(_) => Val::read_from_str(self.context, &value.to_string()),
        }
    }
}
