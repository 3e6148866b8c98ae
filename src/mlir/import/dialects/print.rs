//! `vector.print`, as one event for each number and each mark. The runner's functions are the same
//! events, so it does not matter how far a print is lowered.

use super::prelude::*;

pub fn print(this: &mut Importer, op: Operation) -> Imported {
    let mark = this.attribute(op, "punctuation").map_or(Some("newline".into()), keyword)?;
    if let Some(text) = this.attribute(op, "stringLiteral") {
        this.emit(Printed::Text(&text.string()?).event(None), &[]);
        return Some(Vec::new());
    }
    if let Some(shown) = op.operands().next() {
        if !shown.ty().is_vector() && shown.ty().scalar().is_none() || this.lacks_type(shown, false)
        {
            return Some(this.opaque(op, Effects::Prints));
        }
        let is_unsigned = shown.ty().is_unsigned();
        let (value, mut sizes) = (this.value(shown), Vec::new());
        if shown.ty().is_vector() {
            sizes = this.sizes(value);
            sizes.resize(sizes.len().max(1), 1.into());
        }
        rows(this, value, is_unsigned, &sizes, &[])?;
    }
    if mark != "no_punctuation" {
        this.emit(Printed::Mark(&mark).event(None), &[]);
    }
    Some(Vec::new())
}

/// Prints the part of a vector that begins with these subscripts.
fn rows(
    this: &mut Importer,
    value: Value,
    is_unsigned: bool,
    sizes: &[Expr],
    at: &[Expr],
) -> Option<()> {
    let Some(size) = sizes.get(at.len()) else {
        let rank = this.sizes(value).len();
        let lane = this.load(value, &at[..rank]);
        number(this, lane, is_unsigned);
        return Some(());
    };
    this.emit(Printed::Mark("open").event(None), &[]);
    this.for_each(std::slice::from_ref(size), |this, row| {
        rows(this, value, is_unsigned, sizes, &[at, row].concat())?;
        let has_next = row[0].clone().below(size.clone() - 1);
        this.when(has_next, |this| this.emit(Printed::Mark("comma").event(None), &[]))
    })?;
    this.emit(Printed::Mark("close").event(None), &[]);
    Some(())
}

fn number(this: &mut Importer, value: Value, is_unsigned: bool) {
    let ty = this.scalar_type(value);
    let is_signed = !is_unsigned && ty != Scalar::Index;
    let extend = if is_signed && ty != Scalar::BOOL { Op::ExtS } else { Op::ExtU };
    let ty = if ty.is_narrow() { Scalar::Int(64) } else { ty };
    let printed = Printed::Number { ty, is_signed };
    let value = printed.operand().map(|ty| this.resize(value, extend, ty));
    this.emit(printed.event(value), &[]);
}
