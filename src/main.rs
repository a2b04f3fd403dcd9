//! The `kubemend` binary.

// Reading manifests is mostly small allocations, on every core at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kubemend::cli::main()
}
