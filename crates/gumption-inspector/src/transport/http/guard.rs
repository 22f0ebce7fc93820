//! Who may talk to the server.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use axum::http::{HeaderMap, StatusCode, Uri, header};

use crate::token::AccessToken;

pub(super) type Rejection = (StatusCode, &'static str);

pub(super) struct AccessCheck {
    pub token: AccessToken,
    /// The server was told to listen beyond this computer.
    pub is_exposed: bool,
}

impl AccessCheck {
    /// Keeps out other sites that the user has open, whether they call this address or point their own name at it.
    pub fn check_site(&self, headers: &HeaderMap) -> Result<(), Rejection> {
        let mut hosts = headers.get_all(header::HOST).iter();
        let host = hosts.next().filter(|_| hosts.next().is_none()).and_then(|host| host.to_str().ok());
        let Some(host) = host.filter(|host| self.is_own(host)) else {
            return Err((StatusCode::FORBIDDEN, "the Host header is foreign: open the address that the game printed"));
        };
        let own = format!("http://{host}");
        if headers.get_all(header::ORIGIN).iter().any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()))
        {
            return Err((StatusCode::FORBIDDEN, "the Origin header is foreign"));
        }
        Ok(())
    }

    /// Any port will do, so that a tunnel may forward another.
    fn is_own(&self, host: &str) -> bool {
        let name = match host.rsplit_once(':') {
            Some((name, port)) if port.parse::<u16>().is_ok() => name,
            _ => host,
        };
        let address = match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
            Some(inner) => inner.parse::<Ipv6Addr>().map(IpAddr::from),
            None => name.parse::<Ipv4Addr>().map(IpAddr::from),
        };
        address.map_or(name.eq_ignore_ascii_case("localhost"), |address| address.is_loopback() || self.is_exposed)
    }

    pub fn check_token(&self, uri: &Uri) -> Result<(), Rejection> {
        let given = uri.query().unwrap_or("").split('&').find_map(|pair| pair.strip_prefix("token=")).unwrap_or("");
        if self.token.admits(given) {
            return Ok(());
        }
        Err((StatusCode::UNAUTHORIZED, "the token is missing or wrong: open the address that the game printed"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exposed_server_answers_to_other_addresses_and_none_to_names() {
        for (host, at_home, exposed) in [
            ("localhost:7777", true, true),
            ("127.0.0.1", true, true),
            ("[::1]:80", true, true),
            ("192.0.2.7:7777", false, true),
            ("localhost.example:7777", false, false),
            ("127.0.0.1.example", false, false),
            ("localhost:1@example", false, false),
            ("", false, false),
        ] {
            let allows = |is_exposed| AccessCheck { token: AccessToken::new(None).unwrap(), is_exposed }.is_own(host);
            assert_eq!((allows(false), allows(true)), (at_home, exposed), "{host}");
        }
    }
}
