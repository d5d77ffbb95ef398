//! Runs the client with a loopback port that leads to the mock's Unix socket. Its address takes the place of
//! `{MOCK}` in arguments and variables.

use std::io::{self, IsTerminal};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::process::{Command, ExitCode, Stdio};
use std::thread;

pub(crate) fn run(socket: &str, client: &str, args: &[&str]) -> io::Result<ExitCode> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    let socket = socket.to_owned();
    thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let socket = socket.clone();
            thread::spawn(move || join(&connection, &UnixStream::connect(socket)?));
        }
    });
    let stdin = if io::stdin().is_terminal() { Stdio::inherit() } else { Stdio::null() };
    let filled = |text: &str| text.replace("{MOCK}", &url);
    let variables = std::env::vars_os().filter_map(|(name, value)| Some((name, filled(value.to_str()?))));
    let status = Command::new(client)
        .args(args.iter().map(|arg| filled(arg)))
        .envs(variables)
        .stdin(stdin)
        .status()?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

fn join(mut client: &TcpStream, mut mock: &UnixStream) -> io::Result<()> {
    client.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(move || io::copy(&mut mock, &mut client).and_then(|_| client.shutdown(Shutdown::Write)));
        io::copy(&mut client, &mut mock).ok();
        mock.shutdown(Shutdown::Both)
    })
}
