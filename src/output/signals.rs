//! Making Ctrl-C and SIGTERM wait for a moment's work.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, PoisonError};

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [libc::SIGINT, libc::SIGTERM];

static WAITING: AtomicI32 = AtomicI32::new(0);

/// Does the work, and only then lets a signal that came meanwhile do whatever it would have done.
pub(super) fn held_during<T>(work: impl FnOnce() -> T) -> T {
    // Handlers belong to the whole process.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let restorers = SIGNALS.map(divert);
    let result = work();
    restorers.into_iter().for_each(|restore| restore());
    if let signal @ 1.. = WAITING.swap(0, Ordering::SeqCst) {
        // SAFETY: raising a signal touches no memory.
        unsafe { libc::raise(signal) };
    }
    result
}

extern "C" fn remember(signal: c_int) {
    WAITING.store(signal, Ordering::SeqCst);
}

/// Gives what puts the earlier handler back.
#[cfg(unix)]
fn divert(signal: c_int) -> impl FnOnce() {
    // SAFETY: all zeros is a valid action, and the handler only stores to an atomic.
    let earlier = unsafe {
        let [mut action, mut earlier]: [libc::sigaction; 2] = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (remember as *const () as usize, libc::SA_RESTART);
        libc::sigaction(signal, &action, &mut earlier);
        earlier
    };
    // SAFETY: the action is the one that the system gave.
    move || _ = unsafe { libc::sigaction(signal, &earlier, std::ptr::null_mut()) }
}

#[cfg(not(unix))]
fn divert(signal: c_int) -> impl FnOnce() {
    // SAFETY: the handler only stores to an atomic.
    let earlier = unsafe { libc::signal(signal, remember as *const () as usize) };
    // SAFETY: the handler is the one that the system gave.
    move || _ = unsafe { libc::signal(signal, earlier) }
}
