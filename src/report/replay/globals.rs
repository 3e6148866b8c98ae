//! The globals that are inputs. Each side gets its own, of the dialect in which it uses them.

use super::{
    body::Body,
    lowered::memref_at,
    side::Side,
    types::{Type, Typed},
    values::Cells,
};
use crate::mlir::StatedType;

enum Global {
    MemRef(Type),
    /// Its type as it is stated, and the memref of its cells.
    Lowered(StatedType, Type),
}

impl Side<'_> {
    /// Each with its slot.
    pub fn globals(&self) -> impl Iterator<Item = (usize, &str)> {
        let slots = self.script.slots.iter().enumerate();
        slots.filter_map(|(at, slot)| Some((at, slot.global.as_deref()?)))
    }

    /// The definition is new, since the side's own may be external or constant.
    pub fn define_global(&self, slot: usize) -> Option<String> {
        Some(match self.look_up(slot)? {
            (name, Global::MemRef(ty)) => {
                format!("memref.global \"private\" {name} : {ty} = uninitialized\n")
            }
            (name, Global::Lowered(ty, _)) => format!("llvm.mlir.global private {name}() : {ty}\n"),
        })
    }

    pub fn global(&self, body: &mut Body, slot: usize) -> Option<Typed> {
        match self.look_up(slot)? {
            (name, Global::MemRef(ty)) => {
                Some(Typed(body.define(format!("memref.get_global {name} : {ty}")), ty))
            }
            (name, Global::Lowered(_, ty)) => {
                let address = body.define(format!("llvm.mlir.addressof {name} : !llvm.ptr"));
                memref_at(body, &address, ty)
            }
        }
    }

    /// Stores what the counterexample has it hold on entry.
    pub fn give_global(&self, body: &mut Body, slot: usize) -> Option<()> {
        let ty = Type::holding(self.script.slots[slot].ty.buffer()?);
        let given = body.given(ty, &self.script.input.given[slot])?;
        self.set_global(body, slot, &mut |body, at| body.read(&given, at))
    }

    pub fn set_global(&self, body: &mut Body, slot: usize, cells: Cells) -> Option<()> {
        let memref = self.global(body, slot)?;
        body.overwrite(&memref, cells);
        Some(())
    }

    fn look_up(&self, slot: usize) -> Option<(String, Global)> {
        let slot = &self.script.slots[slot];
        let (name, cells) = (slot.global.as_ref()?, Type::holding(slot.ty.buffer()?));
        // A side may not use a global whose contents are compared.
        let symbol =
            [self.table].into_iter().chain(self.tables).find_map(|it| it.symbols.get(name))?;
        let ty = symbol.global_type()?;
        let global = if symbol.is_lowered() {
            Global::Lowered(ty, cells)
        } else {
            Global::MemRef(Type::of(&ty)?)
        };
        Some((self.symbol(name), global))
    }
}
