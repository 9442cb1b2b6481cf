//! Settings for the whole process. They are made before any other thread starts.

use std::{env, path::Path};

/// Tells the graphics drivers what they can do without, unless the user has.
pub(super) fn brief_drivers() {
    let set_default = |name, value| {
        if env::var_os(name).is_none_or(|value| value.is_empty()) {
            // SAFETY: there is no other thread.
            unsafe { env::set_var(name, value) };
        }
    };
    // Mesa looks for a Wayland socket even with no window, and complains when there is no folder to look in.
    set_default("XDG_RUNTIME_DIR", "/nonexistent");
    // These two can only work through /dev/dri, and loading them takes a tenth of the time for a picture.
    if cfg!(target_os = "linux") && !Path::new("/dev/dri").exists() {
        set_default("VK_LOADER_DRIVERS_DISABLE", "intel_*,radeon_*");
    }
}

/// Keeps freed memory for reuse, in a command that draws and then ends.
///
/// Each fresh page costs a fault, and those are a quarter of the time for one picture. It is done in `malloc`, and not
/// by a Rust allocator, because a software driver's textures come from there too. Huge pages would save more on most
/// machines, but double the time in a virtual one that returns free memory to its host.
pub(super) fn reuse_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these calls only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_MMAP_MAX, 0);
    }
}
