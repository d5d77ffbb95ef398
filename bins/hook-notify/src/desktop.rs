//! The desktop's notification service: D-Bus, or a toast on Windows.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use hookset::{Context, Result};

use crate::notice::Notice;

pub(crate) const PATIENCE: Duration = Duration::from_secs(3);

/// # Errors
/// If there is no desktop, or it does not answer in time.
pub(crate) fn show(notice: &Notice) -> Result<()> {
    #[cfg(all(unix, not(target_os = "macos")))]
    hookset::ensure!(has_bus(), "there is no desktop");
    // The library has no timeout. A thread that hangs ends with the process.
    let (sender, shown) = mpsc::channel();
    let notice = notice.clone();
    thread::Builder::new().spawn(move || sender.send(send(&notice)))?;
    shown
        .recv_timeout(PATIENCE)
        .ok()
        .context("the desktop does not answer")?
        .context("cannot reach the desktop")
}

#[cfg(all(unix, not(target_os = "macos")))]
fn has_bus() -> bool {
    use std::env::var_os;
    var_os("DBUS_SESSION_BUS_ADDRESS").is_some_and(|address| !address.is_empty())
        || var_os("XDG_RUNTIME_DIR").is_some_and(|folder| std::path::Path::new(&folder).join("bus").exists())
}

#[cfg(all(unix, not(target_os = "macos")))]
fn send(Notice { title, body }: &Notice) -> Result<()> {
    // The title is always plain. A server that reads no markup in the body would show the escapes.
    let escaped = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let is_markup =
        escaped != *body && notify_rust::get_capabilities()?.iter().any(|can| can == "body-markup");
    let body = if is_markup { &escaped } else { body };
    notify_rust::Notification::new().appname("Claude Code").summary(title).body(body).show()?;
    Ok(())
}

#[cfg(windows)]
fn send(Notice { title, body }: &Notice) -> Result<()> {
    notify_rust::Notification::new().summary(title).body(body).show()?;
    Ok(())
}

#[cfg(target_os = "macos")]
fn send(_: &Notice) -> Result<()> {
    hookset::bail!("macOS has no such service")
}
