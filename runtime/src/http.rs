//! The settings of every request that Agon makes.

use std::sync::Arc;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

/// It follows no redirect, so a key goes only where it was meant to.
pub fn client(url: &Uri) -> ureq::Agent {
    #[expect(deprecated, reason = "its successor adds minutes to a first build")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.unversioned_rustls_crypto_provider(crypto).build())
        .proxy(ureq::Proxy::try_from_env().filter(|_| !url.host().is_some_and(is_local)))
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(concat!("agon/", env!("CARGO_PKG_VERSION")));
    config.build().into()
}

/// Whether others on the network could read what is sent there.
pub fn is_exposed(url: &Uri) -> bool {
    url.scheme_str() == Some("http") && !url.host().is_some_and(is_local)
}

/// Whether it names this machine.
pub fn is_local(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}
