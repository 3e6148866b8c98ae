//! Values, cells and iterations as a reader sees them.

use crate::{
    ir::{Bits, Block, FloatFormat, Kind, Scalar, Statement},
    problem::Program,
    refute::{
        counterexample::{Binding, Cell},
        input::{Given, Input, Slot},
        run::{Address, Place, Site},
    },
};
use itertools::Itertools;

/// A note lists this many cells of a buffer, or values of a pattern. The record has them all.
const LISTED: usize = 8;

/// A float in the fewest digits that give it back, a signed integer, or a truth value.
pub fn value(bits: Option<&Bits>, ty: Scalar) -> String {
    let Some(bits) = bits else { return "poison".into() };
    match ty {
        Scalar::BOOL => (bits.to_u64() == Some(1)).to_string(),
        Scalar::Float(format) if bits.is_nan(ty) => {
            let usual = *bits == Bits::from_f64(f64::NAN, format);
            if usual { "nan".into() } else { format!("nan({:#X})", bits.unsigned()) }
        }
        Scalar::Float(FloatFormat::F64) => format!("{:?}", bits.to_f64(FloatFormat::F64)),
        Scalar::Float(format) => format!("{:?}", bits.to_f64(format) as f32),
        _ => bits.signed(ty).to_string(),
    }
}

pub fn subscripts(point: &[i64]) -> String {
    format!("[{}]", point.iter().format(", "))
}

pub fn shape(sizes: &[i64]) -> String {
    sizes.iter().join("x")
}

pub fn place(place: &Place, slots: &[Slot]) -> String {
    match place {
        Place::Input(slot) => slots[*slot].name.clone(),
        Place::Global(name) => format!("@{name}"),
        Place::Local(..) => "a local buffer".into(),
    }
}

pub fn address((at, point): &Address, slots: &[Slot]) -> String {
    match at {
        Place::Local(..) => format!("cell {} of a local buffer", subscripts(point)),
        _ => place(at, slots) + &subscripts(point),
    }
}

/// Reads like `'affine.store' in iteration (2, 0)`.
pub fn site(site: &Site) -> String {
    let op = &site.statement.origin.op;
    match &site.iteration[..] {
        [] => format!("'{op}'"),
        [only] => format!("'{op}' in iteration {only}"),
        all => format!("'{op}' in iteration ({})", all.iter().format(", ")),
    }
}

/// Like [`site`], but it names the loops that say what they count, as in `'memref.store' in
/// (block x = 2, thread x = 0)`.
pub fn site_in(program: Program, at: &Site) -> String {
    let mut bodies = program.module.functions.values().map(|function| &function.body);
    let loops = bodies.find_map(|body| loops_round(body, at.statement)).unwrap_or_default();
    if loops.iter().all(Option::is_none) {
        return site(at);
    }
    // The loops of its callers come first.
    let names = std::iter::repeat_n(None, at.iteration.len().saturating_sub(loops.len()));
    let counts = names.chain(loops.into_iter().rev()).zip(&at.iteration).map(|(name, count)| {
        name.map_or(format!("iteration {count}"), |name| format!("{name} = {count}"))
    });
    format!("'{}' in ({})", at.statement.origin.op, counts.format(", "))
}

/// What each loop round a statement counts, from the inside out. `None` if it is not in the block.
fn loops_round(block: &Block, wanted: &Statement) -> Option<Vec<Option<&'static str>>> {
    block.statements.iter().find_map(|statement| {
        if std::ptr::eq(statement, wanted) {
            return Some(Vec::new());
        }
        let mut loops = statement.kind.blocks().find_map(|inner| loops_round(inner, wanted))?;
        match &statement.kind {
            Kind::For(counted) => loops.push(counted.counts),
            Kind::While(_) => loops.push(None),
            _ => {}
        }
        Some(loops)
    })
}

pub fn bindings(input: &Input, slots: &[Slot]) -> Vec<Binding> {
    let binding = |(position, slot): (usize, &Slot)| {
        let text = |bits: &Bits| value(Some(bits), slot.ty.element().expect("the slot has bits"));
        let mut binding = Binding { name: slot.name.clone(), ..Binding::default() };
        let alias = input.alias.filter(|alias| alias.slot == position);
        binding.same_as = alias.map(|alias| slots[alias.original].name.clone());
        match &input.given[position] {
            _ if alias.is_some() => {}
            Given::Opaque => binding.value = "any".into(),
            Given::Scalar(bits) => binding.value = text(bits),
            Given::Buffer(shape, filling) => {
                binding.shape = Some(shape.to_vec());
                let uniform = filling.pattern.iter().all_equal_value().ok();
                match uniform {
                    Some(bits) => binding.value = text(bits),
                    None => binding.pattern = filling.pattern.iter().map(text).collect(),
                }
                let cells = filling.cells.iter().filter(|(_, bits)| Some(*bits) != uniform);
                binding.cells =
                    cells.map(|(at, bits)| Cell { at: at.to_vec(), value: text(bits) }).collect();
            }
        }
        binding
    };
    slots.iter().enumerate().map(binding).collect()
}

/// Reads like `%a = <4x4 of 1.0, [0, 1] = 2.0>`.
pub fn binding(Binding { name, value, pattern, same_as, shape: sizes, cells }: &Binding) -> String {
    if let Some(original) = same_as {
        return format!("{name} = the same buffer as {original}");
    }
    let Some(sizes) = sizes else { return format!("{name} = {value}") };
    let background = match &pattern[..] {
        [] => value.clone(),
        _ => format!("the pattern ({})", abridged(pattern.iter().cloned(), LISTED)),
    };
    let listed = cells.iter().map(|cell| format!("{} = {}", subscripts(&cell.at), cell.value));
    let but = if cells.is_empty() { "" } else { " but " };
    let of = if sizes.is_empty() { "" } else { " of " };
    format!("{name} = <{}{of}{background}{but}{}>", shape(sizes), abridged(listed, LISTED))
}

pub fn abridged(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    items.take(most).chain((more > 0).then(|| format!("and {more} more"))).join(", ")
}
