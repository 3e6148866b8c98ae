//! The plugin's front door: the boundary with `mlir-opt` and passes/. No panic crosses it.
#![allow(unsafe_code)]

mod blame;
mod blobs;
mod history;
mod order;
mod session;

use crate::{
    check::{Gate, OnUnknown, Options, contain},
    logging::trace_from_env,
    mlir::{
        Message, Severity,
        api::{Operation, bytes, printed, text},
        emit,
    },
    printable::printable,
    report::{Pass, Run, read_known_failures},
};
use blame::Work;
use mlir_sys::{MlirOperation, MlirStringCallback, MlirStringRef};
use session::Session;
use std::{
    env,
    ffi::{OsStr, c_char, c_void},
    fs,
    os::unix::ffi::OsStrExt,
    path::PathBuf,
    process,
    time::Duration,
};

/// MLIR's `PassPluginLibraryInfo` and `DialectPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo<Callback> {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: Callback,
}

#[repr(C)]
struct Settings {
    report_dir: MlirStringRef,
    known_failures: MlirStringRef,
    lower: MlirStringRef,
    timeout: f64,
    unknown: u8,
    validate_all: bool,
    nonnegative: bool,
    reassoc: bool,
    distinct: bool,
    blame: bool,
    explain: bool,
    stats: bool,
}

/// A pass that is about to run on an op. C++ keeps another field after these.
#[repr(C)]
struct PassRun {
    op: MlirOperation,
    name: MlirStringRef,
    kind: u8,
    chosen: bool,
    verified: bool,
    pass: *const c_void,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PassKind {
    Ordinary,
    /// Runs a nested pipeline on each op inside its own, perhaps on several threads.
    Adaptor,
    /// `hec-validate{pipeline=...}`.
    Scope,
}

/// The one run of a pass, which the hook must not leave out.
#[derive(Clone, Copy)]
struct Running<'a> {
    raw: *const PassRun,
    op: Operation<'a>,
    kind: PassKind,
    /// Whether `--hec-passes` and `--hec-skip` let it be validated.
    chosen: bool,
    /// Whether the host verifies the IR before and after it.
    verified: bool,
    run: Run,
    position: usize,
}

impl Running<'_> {
    /// Runs the pass, and says whether it succeeded.
    fn run(&self) -> bool {
        unsafe { hecPassRun(self.raw) }
    }

    /// Has the host verify the IR afterward, and fail the pass if it is invalid.
    fn distrust(&self) {
        unsafe { hecPassDistrust(self.raw) }
    }

    /// The same pass, for another op.
    fn again(&self) -> Work<'_> {
        Work::Pass(unsafe { (*self.raw).pass })
    }

    fn describe(&self) -> Pass {
        Pass {
            name: unsafe { text((*self.raw).name) }.into(),
            with_options: Some(printed(|write, data| unsafe {
                hecPassPrint(self.raw, write, data)
            })),
            anchor: self.op.name().into(),
            run: self.run,
            position: self.position,
        }
    }
}

impl<Callback> PluginInfo<Callback> {
    fn new(register: Callback) -> Self {
        let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast();
        PluginInfo { api_version: 1, name: c"hec".as_ptr(), version, register }
    }
}

#[unsafe(no_mangle)]
extern "C" fn mlirGetPassPluginInfo() -> PluginInfo<extern "C" fn()> {
    PluginInfo::new(register)
}

/// The plugin loads itself once more through this, to reach the driver's registry.
#[unsafe(no_mangle)]
extern "C" fn mlirGetDialectPluginInfo() -> PluginInfo<unsafe extern "C" fn(*mut c_void)> {
    PluginInfo::new(hecExtendRegistry)
}

extern "C" fn register() {
    unsafe { hecRegister() };
    trace_from_env();
    // `hec opt` learns from this file that the plugin was loaded.
    if let Some(path) = env::var_os("HEC_HANDSHAKE") {
        fs::write(&path, "loaded").unwrap_or_else(|error| refuse(&format!("{path:?}: {error}")));
    }
}

#[unsafe(no_mangle)]
extern "C" fn hecSessionCreate(settings: &Settings) -> Box<Session> {
    Box::new(settings.session().unwrap_or_else(|problem| refuse(&problem)))
}

#[unsafe(no_mangle)]
extern "C" fn hecSessionDestroy(_session: Box<Session>) {}

/// Returns false to fail the pass.
#[unsafe(no_mangle)]
unsafe extern "C" fn hecSessionAroundPass(session: &Session, raw: *const PassRun) -> bool {
    let PassRun { op, kind, chosen, verified, .. } = *unsafe { &*raw };
    let kind = [PassKind::Ordinary, PassKind::Adaptor, PassKind::Scope][usize::from(kind)];
    let (op, run) = (unsafe { Operation::from_raw(op) }, session.state.order.run);
    let pass = Running { raw, op, kind, chosen, verified, run, position: 0 };
    contain(|| session.around(pass)).unwrap_or_else(|fault| {
        emit(Severity::Error, &Message { at: pass.op.location().into(), text: fault }, &[]);
        false
    })
}

impl Settings {
    fn session(&self) -> Result<Session, String> {
        let path = |text| Some(unsafe { bytes(text) }).filter(|bytes| !bytes.is_empty());
        let path = |text| path(text).map(|bytes| PathBuf::from(OsStr::from_bytes(bytes)));
        let timeout = Duration::try_from_secs_f64(self.timeout).ok().filter(|time| !time.is_zero());
        let options = Options {
            assume_nonnegative: self.nonnegative,
            assume_reassoc: self.reassoc,
            assume_distinct: self.distinct,
            timeout: timeout.ok_or("--hec-timeout must be a positive number of seconds")?,
            lower: Some(unsafe { text(self.lower) }.into_owned()).filter(|it| !it.is_empty()),
            explain: self.explain,
            report_dir: path(self.report_dir),
            ..Options::default()
        };
        let known = path(self.known_failures).map(|path| read_known_failures(&path)).transpose();
        let gate = Gate {
            known: known.map_err(|error| error.to_string())?.unwrap_or_default(),
            on_unknown: [OnUnknown::Warn, OnUnknown::Error, OnUnknown::Ignore]
                [usize::from(self.unknown)],
        };
        let Settings { blame, stats, validate_all, .. } = *self;
        Ok(Session { options, gate, blame, stats, validate_all, state: Default::default() })
    }
}

/// Ends the host over bad usage.
fn refuse(problem: &str) -> ! {
    eprintln!("error: hec: {}", printable(problem));
    process::exit(2)
}

// From passes/Plugin.cpp and passes/Hook.cpp.
unsafe extern "C" {
    fn hecRegister();
    fn hecExtendRegistry(registry: *mut c_void);
    fn hecPassRun(run: *const PassRun) -> bool;
    fn hecPassDistrust(run: *const PassRun);
    fn hecPassPrint(run: *const PassRun, write: MlirStringCallback, data: *mut c_void);
}
