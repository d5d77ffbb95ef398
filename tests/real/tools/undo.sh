# shellcheck shell=sh
# hook-undo's tests kill it at each system call, and clone files on an XFS image.
debian make strace xfsprogs
