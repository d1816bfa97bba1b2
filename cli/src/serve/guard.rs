//! Keeps other sites' pages out. Any page that the user visits can send requests to 127.0.0.1.

use axum::{
    extract::Request,
    http::{HeaderMap, Method, StatusCode, uri::Authority},
    middleware::Next,
    response::Response,
};
use percent_encoding::percent_decode;
use shortlist_api::{Caller, Problem};

/// Names who is deciding, where several people share one server. It is percent-decoded.
const USER_HEADER: &str = "x-shortlist-user";
const LONGEST_NAME: usize = 100;

/// Lets in programs on this machine and the server's own page, as its admin.
pub async fn admit(mut request: Request, next: Next) -> Result<Response, Problem> {
    let is_front_page = request.method() == Method::GET && request.uri().path() == "/";
    if !is_own(request.headers(), is_front_page) {
        return Err(Problem::new(
            StatusCode::FORBIDDEN,
            "this server answers only its own page, at localhost",
        ));
    }
    let named =
        request.headers().get(USER_HEADER).map(|name| percent_decode(name.as_bytes()).decode_utf8_lossy());
    let name = named.map(|name| name.trim().chars().take(LONGEST_NAME).collect::<String>());
    let account = || ["USER", "USERNAME"].iter().find_map(|variable| std::env::var(variable).ok());
    let name = name.filter(|name| !name.is_empty()).or_else(account).unwrap_or_else(|| "local".into());
    request.extensions_mut().insert(Caller { name, admin: true });
    Ok(next.run(request).await)
}

fn is_own(headers: &HeaderMap, is_front_page: bool) -> bool {
    let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // A site that points its own name at 127.0.0.1 still sends that name.
    let Some(host) = header("host").and_then(|host| host.parse::<Authority>().ok()) else { return false };
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|name| host.host().eq_ignore_ascii_case(name))
        && header("origin").is_none_or(|origin| origin.strip_prefix("http://").is_some_and(|origin| host == *origin))
        // An image or a link sends no origin. A link may lead to the page, which holds no data.
        && (is_front_page || header("sec-fetch-site").is_none_or(|site| matches!(site, "same-origin" | "none")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(headers: &[(&'static str, &str)]) -> bool {
        is_own(
            &headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect(),
            false,
        )
    }

    #[test]
    fn programs_and_the_own_page_are_let_in() {
        assert!(admits(&[("host", "127.0.0.1:7878")]));
        let page =
            [("host", "localhost:9"), ("origin", "http://localhost:9"), ("sec-fetch-site", "same-origin")];
        assert!(admits(&page));
    }

    #[test]
    fn other_sites_are_not() {
        assert!(!admits(&[]));
        assert!(!admits(&[("host", "localhost.example.com:7878")]));
        for origin in ["https://example.com", "http://localhost:3000", "null"] {
            assert!(!admits(&[("host", "localhost:7878"), ("origin", origin)]), "{origin}");
        }
        for site in ["cross-site", "same-site"] {
            assert!(!admits(&[("host", "localhost:7878"), ("sec-fetch-site", site)]), "{site}");
        }
    }
}
