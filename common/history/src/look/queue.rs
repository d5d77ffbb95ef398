//! Work that gives rise to more work, on several threads once there is enough of it.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

/// A thread takes as long to start as a few folders take to compare.
const WORTH_THREADS: usize = 8;
const MOST_THREADS: usize = 4;

pub(super) fn drain<Job: Send>(mut jobs: Vec<Job>, work: impl Fn(Job) -> Vec<Job> + Sync) {
    while jobs.len() < WORTH_THREADS {
        let Some(job) = jobs.pop() else { return };
        jobs.extend(work(job));
    }
    // The jobs, how many are in hand, and how many threads wait.
    let (shared, news) = (Mutex::new((jobs, 0, 0)), Condvar::new());
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let worker = || {
        let mut state = lock();
        loop {
            if let Some(job) = state.0.pop() {
                state.1 += 1;
                drop(state);
                let more = work(job);
                state = lock();
                state.0.extend(more);
                state.1 -= 1;
                if state.2 > 0 {
                    news.notify_all();
                }
            } else if state.1 == 0 {
                return;
            } else {
                state.2 += 1;
                state = news.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.2 -= 1;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS) {
            _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
}
