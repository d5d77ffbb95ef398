//! Reading a payload, which is mostly a few hundred bytes and now and then megabytes.

use std::io::{self, Read};

use anyhow::{Context, Result};

use crate::payload::PAYLOAD_LIMIT;
use crate::text;

const SMALL: usize = 128 << 10;

/// All of stdin, or a little more than the limit.
pub(crate) fn read() -> Result<String> {
    let (mut stdin, mut bytes) =
        (io::stdin().lock().take(PAYLOAD_LIMIT as u64 + 4), Vec::with_capacity(SMALL / 2));
    if stdin.by_ref().take(SMALL as u64).read_to_end(&mut bytes).context("cannot read stdin")? == SMALL {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        expect_megabytes();
        stdin.read_to_end(&mut bytes).context("cannot read stdin")?;
    }
    // It is copied only if it has a byte order mark or is not valid.
    Ok(match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => text,
        Ok(text) => text::decode(text.as_bytes()).into_owned(),
        Err(error) => text::decode(error.as_bytes()).into_owned(),
    })
}

/// Asks for a wider pipe, and for huge pages under the next megabytes of the heap. With small pages, each copy of
/// a megabyte takes 250 page faults, which cost more than reading it. The system may refuse either.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library cannot advise the kernel or the allocator")]
fn expect_megabytes() {
    use nix::libc;

    const HUGE_PAGE: usize = 2 << 20;
    const ROOM: usize = 16 << 20;

    // SAFETY: these take only numbers.
    unsafe {
        libc::fcntl(libc::STDIN_FILENO, libc::F_SETPIPE_SZ, 1 << 20);
        // Blocks of this size come from the heap, and stay there when they are freed.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 * ROOM as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * ROOM as i32);
    }
    let mut room = Vec::<u8>::with_capacity(ROOM);
    let start = room.as_ptr().align_offset(HUGE_PAGE);
    // SAFETY: the range lies within `room`, and this advice changes no byte.
    unsafe { libc::madvise(room.as_mut_ptr().add(start).cast(), ROOM - HUGE_PAGE, libc::MADV_HUGEPAGE) };
    // What lies before the first huge page stays taken, and untouched.
    room.shrink_to(start);
    std::mem::forget(room);
}
