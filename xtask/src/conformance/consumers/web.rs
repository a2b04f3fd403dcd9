//! Serves a folder on loopback, under a sub-path.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::Result;

const SUB_PATH: &str = "/team/schemas";

/// It lasts as long as the process.
pub struct Server {
    pub url: String,
    served: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start(folder: &Path) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let server = Self { url: format!("http://{}{SUB_PATH}", listener.local_addr()?), served: Arc::default() };
        let (folder, served) = (folder.to_owned(), server.served.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (folder, served) = (folder.clone(), served.clone());
                // A browser opens connections that it never uses.
                thread::spawn(move || answer(&stream, &folder, &served));
            }
        });
        Ok(server)
    }

    /// Whether somebody has been given this file of the site.
    pub fn has_served(&self, path: &str) -> bool {
        self.served.lock().is_ok_and(|served| served.iter().any(|served| served == path))
    }
}

fn answer(mut stream: &TcpStream, folder: &Path, served: &Mutex<Vec<String>>) -> io::Result<()> {
    let head: Vec<String> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)?.strip_prefix(SUB_PATH)?.strip_prefix('/'));
    let path = path.filter(|path| !path.contains("..") && !path.starts_with('/'));
    let path = path.map(|path| if path.is_empty() { "index.html" } else { path });
    let Some((path, body)) = path.and_then(|path| Some((path, fs::read(folder.join(path)).ok()?))) else {
        return stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    };
    served.lock().into_iter().for_each(|mut served| served.push(path.to_owned()));
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        _ => "application/octet-stream",
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
    )?;
    stream.write_all(&body)
}
