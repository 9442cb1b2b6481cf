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
/// Each fresh page costs a fault, and those are a third of the work for one picture. It is done in `malloc`, and not
/// by a Rust allocator, because a software driver's textures come from there too.
pub(super) fn reuse_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these calls only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_MMAP_MAX, 0);
    }
}

/// Fills about as much of the heap as a picture of this size will use with huge pages, for as long as they are cheap.
///
/// One of them saves 512 faults. But a virtual machine that returns free memory to its host has only some at hand,
/// and the rest cost more than small pages do.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn use_huge_pages(size: crate::scene::Size) {
    const HUGE_PAGE: usize = 2 << 20;
    const CHEAP: std::time::Duration = std::time::Duration::from_micros(900);
    let bytes = (16_000_000 + 24 * u64::from(size.width) * u64::from(size.height)).min(200_000_000) as usize;
    let block = std::hint::black_box(Vec::<u8>::with_capacity(bytes));
    let start = block.as_ptr().addr();
    // The next allocations take its place.
    drop(block);
    for page in (start.next_multiple_of(HUGE_PAGE)..start + bytes - HUGE_PAGE).step_by(HUGE_PAGE) {
        let began = std::time::Instant::now();
        // SAFETY: neither advice changes what a page holds, whoever has it by now.
        let advise = |advice| unsafe { libc::madvise(page as *mut _, HUGE_PAGE, advice) } == 0;
        if !(advise(libc::MADV_HUGEPAGE) && advise(libc::MADV_POPULATE_WRITE)) || began.elapsed() > CHEAP {
            break;
        }
    }
}
