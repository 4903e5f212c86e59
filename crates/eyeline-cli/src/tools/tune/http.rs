//! Reading a request, if it comes from our own page, and writing an answer.
//!
//! tiny_http would do this, but it puts no limit on the size of a header, and allocates whatever
//! length a refused request claims to have.

use std::io::Read;

/// In bytes. Other programs on this machine leave cookies that are sent to every port.
const LARGEST_HEAD: usize = 64 << 10;
const LARGEST_BODY: usize = 256 << 10;

/// Sent with every answer. The page loads nothing from elsewhere, and nothing else can frame it,
/// load its files or learn its address.
const HEADERS: &str = "\
Connection: close\r
Cache-Control: no-store\r
Content-Security-Policy: default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data: blob:; frame-ancestors 'none'\r
Cross-Origin-Resource-Policy: same-origin\r
Referrer-Policy: same-origin\r
X-Content-Type-Options: nosniff\r
";

/// What a request must know to be let in.
pub struct Door {
    /// On 127.0.0.1.
    pub port: u16,
    /// A secret that is only in the page's address.
    pub token: String,
}

pub struct Request {
    pub method: String,
    /// Without its query.
    pub path: String,
    pub body: Vec<u8>,
}

/// An answer.
#[derive(Debug)]
pub struct Response {
    /// As in HTTP.
    pub status: u16,
    /// Its media type.
    pub kind: &'static str,
    /// Its text.
    pub body: String,
}

impl Response {
    pub(super) fn of(kind: &'static str, body: String) -> Self {
        Self { status: 200, kind, body }
    }

    pub(super) fn refusal(status: u16, why: impl ToString) -> Self {
        Self { status, kind: "text/plain", body: why.to_string() }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let Self { status, kind, body } = self;
        let (reason, length) = (if *status == 200 { "OK" } else { "Refused" }, body.len());
        let about = format!("Content-Type: {kind}; charset=utf-8\r\nContent-Length: {length}");
        format!("HTTP/1.1 {status} {reason}\r\n{about}\r\n{HEADERS}\r\n{body}").into()
    }
}

impl Door {
    /// The page's.
    #[must_use]
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Reads one request. The body of one that is refused is never read.
    pub(super) fn admit(&self, input: &mut dyn Read) -> Result<Request, Response> {
        let cut_short = || Response::refusal(400, "The request is cut short.");
        let (mut bytes, mut piece) = (Vec::new(), [0; 4096]);
        loop {
            let count = input.read(&mut piece).ok().filter(|it| *it > 0).ok_or_else(cut_short)?;
            bytes.extend(&piece[..count]);
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut head = httparse::Request::new(&mut headers);
            let parsed = head.parse(&bytes[..bytes.len().min(LARGEST_HEAD)]);
            let start = match parsed {
                Ok(httparse::Status::Complete(start)) => start,
                Ok(httparse::Status::Partial) if bytes.len() < LARGEST_HEAD => continue,
                Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                    return Err(Response::refusal(431, "The request's headers are too large."));
                }
                Err(error) => {
                    return Err(Response::refusal(400, format!("That is not HTTP: {error}.")));
                }
            };
            let (path, length) = (self.check(&head)?.to_owned(), body_length(&head)?);
            let mut body = vec![0; length];
            (&bytes[start..]).chain(input).read_exact(&mut body).map_err(|_| cut_short())?;
            return Ok(Request { method: head.method.unwrap_or("").into(), path, body });
        }
    }

    /// Gives the path of a request that is our page's own.
    fn check<'a>(&self, head: &httparse::Request<'_, 'a>) -> Result<&'a str, Response> {
        let is_here = |host: &[u8]| {
            host == format!("127.0.0.1:{}", self.port).as_bytes()
                || self.port == 80 && host == b"127.0.0.1"
        };
        let is_our_origin = |origin: &&[u8]| origin.strip_prefix(b"http://").is_some_and(is_here);
        let target = head.path.unwrap_or("");
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let token = query.split('&').find_map(|pair| pair.strip_prefix("token=")).unwrap_or("");
        // Every byte is compared, so the time that it takes tells nothing.
        let wrong = token.bytes().zip(self.token.bytes()).fold(0, |wrong, (a, b)| wrong | (a ^ b));
        let why = if !matches!(values(head, "host")[..], [host] if is_here(host)) {
            "The request is for another host."
        } else if !values(head, "origin").iter().all(is_our_origin) {
            "The request comes from another site."
        } else if wrong != 0 || token.len() != self.token.len() {
            "The token is missing or wrong."
        } else {
            return Ok(path);
        };
        Err(Response::refusal(
            403,
            format!("{why} Open the whole address that `eyeline tune` printed."),
        ))
    }
}

fn values<'a>(head: &httparse::Request<'_, 'a>, name: &str) -> Vec<&'a [u8]> {
    head.headers.iter().filter(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.value).collect()
}

fn body_length(head: &httparse::Request<'_, '_>) -> Result<usize, Response> {
    let length = match values(head, "content-length")[..] {
        _ if !values(head, "transfer-encoding").is_empty() => None,
        [] => Some(0),
        [digits] => str::from_utf8(digits).ok().and_then(|it| it.parse::<u64>().ok()),
        _ => None,
    };
    match length {
        Some(length) if length <= LARGEST_BODY as u64 => Ok(length as usize),
        Some(_) => Err(Response::refusal(413, format!("The limit is {} kB.", LARGEST_BODY >> 10))),
        None => Err(Response::refusal(411, "The request needs one Content-Length.")),
    }
}
