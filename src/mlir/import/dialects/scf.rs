//! The `scf` dialect.

use super::{cf, prelude::*, rotate::Rotation, tensor};

pub const OPS: Table = &[
    ("for", Rule::Untyped(for_loop)),
    ("while", Rule::Untyped(while_loop)),
    ("parallel", Rule::Untyped(parallel)),
    ("forall", Rule::Typed(forall)),
    ("if", Rule::Untyped(|this, op| then_else(this, op, this.truth(this.operand(op, 0))))),
    ("index_switch", Rule::Untyped(index_switch)),
    ("execute_region", Rule::Untyped(execute_region)),
    ("yield", Rule::Part),
    ("condition", Rule::Part),
    ("reduce", Rule::Part),
    ("reduce.return", Rule::Part),
    ("forall.in_parallel", Rule::Part),
];

/// An op that runs its first region if `cond` holds, and else its second, which may be empty.
pub fn then_else(this: &mut Importer, op: Operation, cond: Cond) -> Imported {
    this.branch(cond, &mut |this, holds| match op.region(usize::from(!holds)) {
        region if region.entry().is_none() => Some(Vec::new()),
        region => this.inline(region, &[]),
    })
}

fn for_loop(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    let ty = this.type_of(operands[0]).scalar().filter(|ty| ty.width() <= 64)?;
    let is_unsigned = this.attribute(op, "unsignedCmp").is_some();
    let [lower, upper, step] = [0, 1, 2].map(|at| match this.expr(operands[at]) {
        bound if is_unsigned => bound.unsigned(ty.width()),
        bound => bound,
    });
    // An `index` cannot hold an unsigned value of 64 bits, so such a loop counts its trips.
    let may_be_large =
        |bound: &Expr| bound.as_constant().is_none_or(|bound| bound > i64::MAX.into());
    let counts_trips =
        is_unsigned && ty.width() == 64 && [&lower, &upper, &step].into_iter().any(may_be_large);
    let range = if counts_trips {
        require_positive(this, &step);
        Range::up_to((upper - lower.clone()).ceil_div(step.clone()).maximum(0.into()))
    } else {
        Range { lower: lower.clone(), upper, step: step.clone(), order: Order::Sequential }
    };
    // Such a memref is its initial value, of which more is known.
    let stays = Vec::from_iter((0..op.results().len()).map(|position| keeps_memref(op, position)));
    let resolve = |carried: &[Value]| {
        let pairs = izip!(&stays, &operands[3..], carried);
        Vec::from_iter(
            pairs.map(|(&stays, &initial, &carried)| if stays { initial } else { carried }),
        )
    };
    let results = this.nest(&[range], &operands[3..], &mut |this, counter, carried| {
        let counter = Expr::leaf(counter[0]);
        let variable = if counts_trips { lower.clone() + counter * step.clone() } else { counter };
        let variable = this.materialize(&variable, ty);
        this.inline(op.region(0), &[vec![variable], resolve(carried)].concat())
    })?;
    Some(resolve(&results))
}

/// Whether an `scf.for` hands a memref on unchanged, if only through inner loops that do.
fn keeps_memref(op: Operation, position: usize) -> bool {
    let passed = || {
        let body = op.region(0).entry()?;
        let mut value = body.terminator()?.operand(position);
        while let Some(inner) = value.definition().filter(|inner| inner.is("scf.for")) {
            let at = inner.results().position(|result| result == value)?;
            with_stack(|| keeps_memref(inner, at)).then_some(())?;
            value = inner.operand(3 + at);
        }
        Some(body.arguments().nth(1 + position)? == value)
    };
    op.result(position).ty().is_mem_ref() && passed() == Some(true)
}

fn while_loop(this: &mut Importer, op: Operation) -> Imported {
    if let Some(rotation) = Rotation::of(op) {
        return rotation.import(this, op);
    }
    let initial = this.operands(op);
    let mut before = this.block(&initial, |this, carried| this.inline(op.region(0), carried))?;
    let cond = this.truth(before.yields.remove(0));
    this.repeat(initial, before, cond, |this, passed| this.inline(op.region(1), passed))
}

fn require_positive(this: &mut Importer, step: &Expr) {
    this.require(step.clone().at_least(1), "the step is not positive");
}

/// The ranges of one parallel op. Its inner steps must be positive even if an outer range is empty.
fn ranges(this: &mut Importer, lower: Vec<Expr>, upper: Vec<Expr>, steps: Vec<Expr>) -> Vec<Range> {
    steps.iter().skip(1).for_each(|step| require_positive(this, step));
    let range = |(lower, upper, step)| Range { lower, upper, step, order: Order::Parallel };
    izip!(lower, upper, steps).map(range).collect()
}

fn parallel(this: &mut Importer, op: Operation) -> Imported {
    let [lower, upper, steps, initial] = this.segments(op)?;
    let ranges = ranges(this, this.exprs(&lower), this.exprs(&upper), this.exprs(&steps));
    this.nest(&ranges, &initial, &mut |this, variables, carried| {
        let reduce = this.import_block(op.region(0).entry()?, variables)?;
        reduce.regions().all(is_one_op).then_some(())?;
        izip!(reduce.regions(), carried, this.operands(reduce))
            .map(|(combiner, sum, part)| this.inline(combiner, &[*sum, part])?.pop())
            .collect()
    })
}

/// Whether a reduction is one op on its two scalar arguments, as a parallel `For` requires.
pub fn is_one_op(combiner: Region) -> bool {
    let Some(block) = combiner.entry() else { return false };
    let Some((op, end)) = block.operations().collect_tuple() else { return false };
    matches!(super::rule(op), Some(Rule::Scalar(_)))
        && op.results().eq(end.operands())
        && op.operands().len() == 2
        && block.arguments().all(|x| x.ty().scalar().is_some() && op.operands().contains(&x))
}

/// Each iteration reads the shared tensors as they were before the loop, and writes to copies.
fn forall(this: &mut Importer, op: Operation) -> Imported {
    let [lower, upper, steps, shared] = this.segments(op)?;
    let lower = this.mixed(op, "staticLowerBound", &lower)?;
    let upper = this.mixed(op, "staticUpperBound", &upper)?;
    let ranges = ranges(this, lower, upper, this.mixed(op, "staticStep", &steps)?);
    let results = Vec::from_iter(shared.iter().map(|tensor| this.writable(*tensor)));
    let body = op.region(0).entry()?;
    this.nest(&ranges, &[], &mut |this, variables, _| {
        for update in this.import_block(body, &[variables, &shared].concat())?.children() {
            update.is("tensor.parallel_insert_slice").then_some(())?;
            let mut outputs = body.arguments().skip(variables.len());
            let result = results[outputs.position(|output| output == update.operand(1))?];
            this.reading(update, |this| tensor::write_slice(this, update, result))?;
        }
        Some(Vec::new())
    })?;
    Some(results)
}

fn index_switch(this: &mut Importer, op: Operation) -> Imported {
    let chosen = this.expr(this.operand(op, 0));
    let cases = this.attribute(op, "cases")?.integers()?.into_iter();
    let conds = Vec::from_iter(cases.map(|case| chosen.clone().equals(Expr::constant(case))));
    if conds.is_empty() {
        this.require_defined(this.operand(op, 0))?;
    }
    // The default is the first region.
    this.switch(&conds, &mut |this, arm| this.inline(op.region((arm + 1) % (conds.len() + 1)), &[]))
}

fn execute_region(this: &mut Importer, op: Operation) -> Imported {
    let results = Vec::from_iter(op.results().map(|result| this.import_type(result.ty())));
    let results = with_stack(|| cf::import_graph(this, op.region(0), &[], &results));
    this.blame(op);
    results
}
