//! Branches and loops.

use super::*;

/// The one element of a tensor of `i1`.
fn truth(this: &mut Importer, condition: Value) -> Option<Cond> {
    (this.type_of(condition).buffer()?.element == Scalar::BOOL).then_some(())?;
    let sizes = this.sizes(condition);
    this.require_same_sizes(&sizes, &vec![1.into(); sizes.len()]);
    Some(Cond::truth(this.load(condition, &vec![0.into(); sizes.len()])))
}

/// The tensors with the types of `models`, which may state more or fewer of their sizes.
fn retype<'a>(
    this: &mut Importer,
    tensors: &[Value],
    models: impl ExactSizeIterator<Item = api::Value<'a>>,
) -> Imported {
    (models.len() == tensors.len()).then_some(())?;
    let retyped = izip!(tensors, models).map(|(&tensor, model)| {
        let ty = this.import_type(model.ty());
        let (from, to) = (this.type_of(tensor).buffer()?, ty.buffer()?);
        (from.element == to.element && from.shape.len() == to.shape.len()).then_some(())?;
        Some(if from == to { tensor } else { this.cast(tensor, ty) })
    });
    retyped.collect()
}

fn enter(this: &mut Importer, region: Region, tensors: &[Value]) -> Imported {
    let arguments = retype(this, tensors, region.entry()?.arguments())?;
    this.inline(region, &arguments)
}

pub fn cond_if(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    let cond = truth(this, operands[0])?;
    this.branch(cond, &mut |this, holds| {
        let yields = enter(this, op.region(usize::from(!holds)), &operands[1..])?;
        retype(this, &yields, op.results())
    })
}

pub fn while_loop(this: &mut Importer, op: Operation) -> Imported {
    let (initial, mut cond) = (retype(this, &this.operands(op), op.results())?, None);
    let before = this.block(&initial, |this, carried| {
        let condition = enter(this, op.region(0), carried)?.pop()?;
        cond = truth(this, condition);
        Some(carried.to_vec())
    })?;
    this.repeat(initial, before, cond?, |this, carried| {
        let yields = enter(this, op.region(1), carried)?;
        retype(this, &yields, op.results())
    })
}
