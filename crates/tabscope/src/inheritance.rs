//! Keeps what this process was handed from the processes that it starts. A daemon or a browser that held our caller's
//! pipe would keep that caller waiting after we have ended.

/// Standard input and output need nothing here: a child gets only those that it is given.
#[cfg(unix)]
pub fn stop() {
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
}

/// A child inherits every handle that may be inherited, whatever it is given as its own input and output.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot mark a handle as not inheritable")]
pub fn stop() {
    use std::io::{stderr, stdin, stdout};
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    for handle in [stdin().as_raw_handle(), stdout().as_raw_handle(), stderr().as_raw_handle()] {
        // SAFETY: it takes no pointer, and fails for a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}
