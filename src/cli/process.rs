//! What the graphics drivers are told before any of them loads.

use std::{env, path::Path};

/// Spares Mesa work that cannot matter, unless the user has said otherwise. No other thread may have started.
pub(super) fn brief_drivers() {
    let is_unset = |name| env::var_os(name).is_none_or(|value| value.is_empty());
    let set_default = |name, value| {
        if cfg!(target_os = "linux") && is_unset(name) {
            // SAFETY: there is no other thread.
            unsafe { env::set_var(name, value) };
        }
    };
    // This layer asks Wayland which card to prefer, and complains if there is no folder in which to look for it.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(is_unset) {
        set_default("NODEVICE_SELECT", "1");
    }
    // These two can only work through /dev/dri, and loading them takes a tenth of the time for a picture.
    if !Path::new("/dev/dri").exists() {
        set_default("VK_LOADER_DRIVERS_DISABLE", "intel_*,radeon_*");
    }
}
