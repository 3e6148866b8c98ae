//! Compiles the C++ in `passes/`, and links the one shared MLIR that `mlir-opt` uses too.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={error}");
    }
}

fn build() -> Result<()> {
    println!("cargo::rerun-if-changed=passes");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_LINK_SHARED");
    if env::var("MLIR_SYS_LINK_SHARED").as_deref() != Ok("1") {
        return Err("set MLIR_SYS_LINK_SHARED=1, or the plugin would hold a second MLIR".into());
    }
    println!("cargo::rustc-env=HEC_LLVM_VERSION={}", llvm_config("--version")?);
    println!("cargo::rustc-env=HEC_LLVM_TOOLS={}", llvm_config("--bindir")?);
    link_mlir(Path::new(&llvm_config("--libdir")?))?;
    link_program_as_plugin()?;
    compile_passes()
}

/// Makes `hec-plugin` a shared library. It must not export its isl, since LLVM has another.
fn link_program_as_plugin() -> Result<()> {
    let exports = Path::new(&env::var("OUT_DIR")?).join("exports.map");
    fs::write(&exports, "{ global: mlirGet*PluginInfo; local: *; };")?;
    let exports = format!("-Wl,--version-script={}", exports.display());
    let entries = "-Wl,--undefined=mlirGetPassPluginInfo,--undefined=mlirGetDialectPluginInfo";
    for argument in ["-shared", entries, &exports] {
        println!("cargo::rustc-link-arg-bin=hec-plugin={argument}");
    }
    Ok(())
}

fn link_mlir(libraries: &Path) -> Result<()> {
    if !libraries.join("libMLIR.so").exists() {
        return Err(
            format!("{} has no libMLIR.so: install libmlir-22-dev", libraries.display()).into()
        );
    }
    // mlir-sys asks for libMLIR-C.so, which distributions leave out. A linker script of that name
    // stands in. The archives that it names hold only thin wrappers, which call into libMLIR.so.
    if !libraries.join("libMLIR-C.so").exists() {
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let archives = files(libraries, "libMLIRCAPI", ".a")?;
        let archives: String = archives.iter().map(|path| format!("{path:?} ")).collect();
        fs::write(out.join("libMLIR-C.so"), format!("GROUP({archives}-lMLIR)\n"))?;
        println!("cargo::rustc-link-search=native={}", out.display());
    }
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", libraries.display());
    // A missing symbol should fail the link, and not the loading of the plugin.
    println!("cargo::rustc-link-arg=-Wl,-z,defs");
    // LLVM closes its plugins on exit, while the solvers' threads may still run code of this one.
    println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    Ok(())
}

fn compile_passes() -> Result<()> {
    let sources = files(Path::new("passes"), "", ".cpp")?;
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").files(sources).flag("-fno-exceptions");
    build.flag(format!("-isystem{}", llvm_config("--includedir")?));
    // Both settings change the layout of LLVM's classes, so they must be the library's.
    if llvm_config("--assertion-mode")? == "OFF" {
        build.define("NDEBUG", None);
    }
    if llvm_config("--has-rtti")? == "NO" {
        build.flag("-fno-rtti");
    }
    Ok(build.try_compile("hec_passes")?)
}

fn files(folder: &Path, prefix: &str, suffix: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(prefix) && name.ends_with(suffix)) {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}

/// Asks the same `llvm-config` as mlir-sys does.
fn llvm_config(question: &str) -> Result<String> {
    let tools = env::var_os("MLIR_SYS_220_PREFIX").map(|prefix| Path::new(&prefix).join("bin"));
    let program = tools.unwrap_or_default().join("llvm-config");
    let answer = Command::new(&program).arg(question).output().map_err(|error| {
        format!("cannot run {}: {error}. Install llvm-22-dev", program.display())
    })?;
    Ok(String::from_utf8(answer.stdout)?.trim().to_owned())
}
