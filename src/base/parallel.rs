//! Works through a stream of jobs on all cores, and hands over the results in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// The main thread's, so that no input passes on one thread and fails on another.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// How many results per thread may wait for an earlier one. This is what keeps memory flat.
const LEAD: usize = 4;

struct Outlet<R, F> {
    next: usize,
    waiting: BTreeMap<usize, R>,
    deliver: F,
    is_closed: bool,
}

/// A single job starts no thread. `deliver` can stop the work.
pub(crate) fn map_in_order<J: Send, R: Send>(
    mut jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    deliver: impl FnMut(R) -> ControlFlow<()> + Send,
) {
    let first: Vec<J> = jobs.by_ref().take(2).collect();
    let threads = if first.len() < 2 { 1 } else { threads };
    let jobs = Mutex::new(first.into_iter().chain(jobs).enumerate());
    let outlet = Mutex::new(Outlet { next: 0, waiting: BTreeMap::new(), deliver, is_closed: false });
    let advanced = Condvar::new();
    let worker = || {
        loop {
            let Some((index, job)) = lock(&jobs).next() else { return };
            let result = panic::catch_unwind(AssertUnwindSafe(|| work(job)));
            let mut guard = lock(&outlet);
            let outlet = &mut *guard;
            let result = result.unwrap_or_else(|cause| {
                // The others must not wait for a result that will never come.
                outlet.is_closed = true;
                advanced.notify_all();
                panic::resume_unwind(cause)
            });
            outlet.waiting.insert(index, result);
            while let Some(result) = outlet.waiting.remove(&outlet.next).filter(|_| !outlet.is_closed) {
                outlet.is_closed = (outlet.deliver)(result).is_break();
                outlet.next += 1;
            }
            advanced.notify_all();
            let guard = advanced.wait_while(guard, |outlet| !outlet.is_closed && outlet.waiting.len() > LEAD * threads);
            if guard.unwrap_or_else(PoisonError::into_inner).is_closed {
                return;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // With fewer threads the work is only slower.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
        }
        worker();
    });
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
