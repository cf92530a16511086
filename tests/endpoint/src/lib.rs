//! A scripted OpenAI-compatible server on loopback.

use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

#[derive(Clone, Debug)]
pub struct Request {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
    pub at: Instant,
    /// How many requests for the same model came before it.
    pub earlier: usize,
}

pub enum Response {
    /// A status, further header lines, and a body.
    Http(u16, String, String),
    /// Keeps the connection open, and says nothing.
    Hang,
    Disconnect,
}

impl Response {
    pub fn status(status: u16, body: &str) -> Response {
        Response::Http(status, String::new(), body.to_owned())
    }

    pub fn completion(content: &str, finish_reason: &str) -> Response {
        let choice = json!({"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": finish_reason});
        let usage = json!({"prompt_tokens": 3000, "completion_tokens": 200, "total_tokens": 3200});
        let body = json!({"object": "chat.completion", "model": "served-1", "choices": [choice], "usage": usage});
        Response::status(200, &body.to_string())
    }

    pub fn says(content: &str) -> Response {
        Response::completion(content, "stop")
    }
}

impl Request {
    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    /// All the messages' text.
    pub fn prompt(&self) -> String {
        let messages = self.body["messages"].as_array().into_iter().flatten();
        messages.filter_map(|message| message["content"].as_str()).collect()
    }

    /// The number after these words in the built-in agent's prompt.
    pub fn number_after(&self, words: &str) -> Option<usize> {
        self.prompt().split_once(words)?.1.split([' ', '.']).next()?.parse().ok()
    }

    /// A legal sheet with no military part, for the seat that the built-in agent is asking for.
    pub fn sheet(&self) -> Value {
        let you = self.number_after("You are seat ");
        let assess = |target| json!({"target": target, "stance": -10, "trust": 20, "threat": 30, "cooperate": 40, "attack": 50, "certainty": 60});
        let assessments = Vec::from_iter((0..6).filter(|&seat| Some(seat) != you).map(assess));
        json!({"objective": {"kind": "survive"}, "assessments": assessments, "strategy": "Lie low."})
    }
}

/// Serves until the process ends.
pub struct Endpoint {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Endpoint {
    pub fn start(
        script: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> io::Result<Endpoint> {
        let (listener, script) = (TcpListener::bind("127.0.0.1:0")?, Arc::new(script));
        let endpoint = Endpoint {
            url: format!("http://{}/v1", listener.local_addr()?),
            requests: Arc::default(),
        };
        let requests = endpoint.requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (script, requests) = (script.clone(), requests.clone());
                std::thread::spawn(move || serve(&stream, &*script, &requests));
            }
        });
        Ok(endpoint)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().expect("no script runs under the lock").clone()
    }
}

fn serve(
    mut stream: &TcpStream,
    script: &dyn Fn(&Request) -> Response,
    requests: &Mutex<Vec<Request>>,
) -> io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let length = head
        .lines()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body: Value = serde_json::from_reader(reader.by_ref().take(length.unwrap_or(0)))?;
    let request = {
        let mut requests = requests.lock().expect("no script runs under the lock");
        let earlier =
            requests.iter().filter(|earlier| earlier.body["model"] == body["model"]).count();
        requests.push_mut(Request { head, body, at: Instant::now(), earlier }).clone()
    };
    match script(&request) {
        Response::Http(status, headers, body) => {
            let head = format!(
                "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n",
                body.len()
            );
            stream.write_all((head + &body).as_bytes())
        }
        Response::Hang => io::copy(&mut reader, &mut io::sink()).map(drop),
        Response::Disconnect => Ok(()),
    }
}
