//! Settings for the whole process. They are made before any other thread starts.

/// Mesa looks for a Wayland socket even with no window, and complains when there is no folder to look in.
pub(super) fn quiet_drivers() {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none_or(|folder| folder.is_empty()) {
        // SAFETY: there is no other thread.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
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
