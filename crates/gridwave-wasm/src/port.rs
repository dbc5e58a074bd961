//! The memory that JavaScript writes a call to, and reads the reply from.

use std::cell::RefCell;

use crate::error::Result;
use crate::reply::Reply;
use crate::value::Call;

/// A longer tape is freed after its call.
const WORDS_KEPT: usize = 1 << 12;

thread_local! {
    static INBOX: RefCell<Vec<f64>> = RefCell::default();
    /// The tape points into the reply, so both stay until the next call.
    static OUTBOX: RefCell<(Vec<f64>, Option<Reply>)> = RefCell::default();
}

/// Makes room for the next call's tape. The pointer is null if there is no memory for it.
pub fn reserve(words: usize) -> *mut f64 {
    OUTBOX.with_borrow_mut(|(_, reply)| *reply = None);
    INBOX.with_borrow_mut(|tape| {
        tape.clear();
        if tape.try_reserve_exact(words).is_err() {
            return std::ptr::null_mut();
        }
        tape.resize(words, 0.0);
        tape.as_mut_ptr()
    })
}

/// Has `run` answer the waiting call, and returns the tape of its reply or its error.
pub fn answer(run: impl FnOnce(&Call) -> Result<Reply>) -> *const f64 {
    let reply = INBOX.with_borrow_mut(|tape| {
        let reply = Call::read(tape).and_then(|call| run(&call));
        tape.clear();
        tape.shrink_to(WORDS_KEPT);
        reply.unwrap_or_else(Reply::from)
    });
    OUTBOX.with_borrow_mut(|(tape, held)| {
        tape.clear();
        tape.shrink_to(WORDS_KEPT);
        held.insert(reply).write(tape);
        tape.as_ptr()
    })
}
