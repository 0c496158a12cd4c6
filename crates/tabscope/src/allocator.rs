//! Gives freed memory back to the system.

/// After a large snapshot, glibc would keep what it took for as long as the server runs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "there is no safe wrapper")]
pub fn release_free_memory() {
    // SAFETY: it takes no pointer, and locks each arena itself.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn release_free_memory() {}
