//! Cranelift, and the memory that holds its code.
#![allow(unsafe_code)]

use super::host::Host;
use cranelift_codegen::{Context, ir::Function, isa::CallConv};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};
use rustc_hash::FxHashMap;
use std::{hash::Hash, mem::ManuallyDrop, rc::Rc};
use xxhash_rust::xxh3::Xxh3Default;

pub struct Jit {
    memory: Rc<Memory>,
    /// By the digest of the function, so that layers of one shape are compiled once.
    compiled: FxHashMap<u128, Code>,
}

/// A function that takes the words of its operands and the host, and gives the number of its exit.
#[derive(Clone)]
pub struct Code {
    pub digest: u128,
    entry: unsafe extern "C" fn(*mut u64, *mut Host) -> u64,
    _memory: Rc<Memory>,
}

struct Memory(std::cell::RefCell<ManuallyDrop<JITModule>>);

impl Jit {
    /// `None` on a machine whose words are not as compiled code takes them.
    pub fn new() -> Option<Jit> {
        let is_supported = cfg!(all(target_endian = "little", target_pointer_width = "64"));
        (is_supported && cranelift_native::builder().is_ok()).then_some(())?;
        let builder = JITBuilder::with_flags(&[("opt_level", "speed")], default_libcall_names());
        let memory = Memory(ManuallyDrop::new(JITModule::new(builder.ok()?)).into());
        Some(Jit { memory: memory.into(), compiled: FxHashMap::default() })
    }

    #[cfg(test)]
    pub fn has_code(&self) -> bool {
        !self.compiled.is_empty()
    }

    pub fn convention(&self) -> CallConv {
        self.memory.0.borrow().isa().default_call_conv()
    }

    /// `None` if Cranelift rejects the function, or the system gives no memory that can run.
    pub fn compile(&mut self, function: Function) -> Option<Code> {
        let mut hasher = Xxh3Default::new();
        function.stencil.hash(&mut hasher);
        let digest = hasher.digest128();
        if let Some(code) = self.compiled.get(&digest) {
            return Some(code.clone());
        }
        let mut module = self.memory.0.borrow_mut();
        let id = module.declare_anonymous_function(&function.signature).ok()?;
        let warn =
            |error: &ModuleError| tracing::warn!(?error, "a loop is left to the interpreter");
        module.define_function(id, &mut Context::for_function(function)).inspect_err(warn).ok()?;
        module.finalize_definitions().inspect_err(warn).ok()?;
        // The translator gives each function this signature.
        let entry = unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut u64, *mut Host) -> u64>(
                module.get_finalized_function(id),
            )
        };
        let code = Code { digest, entry, _memory: self.memory.clone() };
        self.compiled.insert(digest, code.clone());
        Some(code)
    }
}

impl Code {
    /// # Safety
    /// The words of the host must describe operands in the setting for which this was compiled.
    pub unsafe fn run(&self, host: &mut Host) -> u64 {
        unsafe { (self.entry)(host.words, host) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Each `Code` keeps this alive.
        unsafe { ManuallyDrop::take(self.0.get_mut()).free_memory() }
    }
}
