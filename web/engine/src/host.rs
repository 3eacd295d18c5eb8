//! All that the module and its host know of each other: one buffer, and a report of progress.

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Tells how much of a run is done, from 0 to 1.
    pub safe fn progress(share: f64);
}

/// Sets the buffer's length, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Puts the reply in the request's place, and gives its length.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = crate::reply(buffer).to_string().into_bytes();
        buffer.len()
    })
}
