//! Settings for the whole process. They are made before any other thread starts.

/// Mesa looks for a Wayland socket even with no window, and complains when there is no folder to look in.
pub(super) fn quiet_drivers() {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none_or(|folder| folder.is_empty()) {
        // SAFETY: there is no other thread.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}

/// Puts the first 512 MB of the heap on huge pages, for a command that draws and then ends.
///
/// A third of the time for one picture is otherwise spent on page faults. It is done in `malloc`, and not by a Rust
/// allocator, because a software driver's textures come from there too. Memory that is never touched costs nothing.
pub(super) fn use_huge_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these calls only tune the allocator, and advise the kernel about pages inside a block that we own.
    unsafe {
        const BYTES: usize = 512 << 20;
        const HUGE_PAGE: usize = 2 << 20;
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        let block = libc::malloc(BYTES);
        if !block.is_null() {
            libc::madvise(block.byte_add(block.align_offset(HUGE_PAGE)), BYTES - HUGE_PAGE, libc::MADV_HUGEPAGE);
            libc::free(block);
        }
        libc::mallopt(libc::M_MMAP_MAX, 65_536);
    }
}
