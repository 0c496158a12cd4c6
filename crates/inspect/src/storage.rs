//! The cookies and web storage of the page's own site.

use serde::Serialize;
use serde_json::Value;
use tabscope_cdp::network::{self, DeleteCookies, GetAllCookies, SetCookie};
use tabscope_injected as js;
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_page::{Page, world};
use url::Url;

use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Cookie {
    name: String,
    value: String,
    pub domain: String,
    pub path: String,
    /// Seconds since 1970; negative for a session cookie.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    pub same_site: Option<String>,
    pub partition_key: Option<Value>,
}

impl From<network::Cookie> for Cookie {
    fn from(cookie: network::Cookie) -> Self {
        let network::Cookie { name, value, domain, path, expires, http_only, secure, same_site, partition_key } =
            cookie;
        Self { name, value, domain, path, expires, http_only, secure, same_site, partition_key }
    }
}

impl Cookie {
    pub fn name(&self) -> Untrusted {
        (&self.name).into()
    }

    pub fn value(&self) -> Untrusted {
        Untrusted::with_role(
            &self.value,
            Role::Cookie { name: self.name.as_str().into(), is_http_only: self.http_only },
        )
    }

    /// The command that would set this cookie again, less its value and URL.
    fn setter(self) -> SetCookie {
        SetCookie {
            name: self.name,
            // Naming the domain would widen a cookie that is for one host.
            domain: Some(self.domain).filter(|domain| domain.starts_with('.')),
            path: self.path,
            secure: self.secure,
            http_only: self.http_only,
            same_site: self.same_site,
            expires: Some(self.expires).filter(|expires| *expires >= 0.0),
            partition_key: self.partition_key,
            ..SetCookie::default()
        }
    }
}

pub struct StoredEntry {
    pub name: Untrusted,
    /// The value, or its start.
    pub start: Untrusted,
    /// Of the whole value, in UTF-16 code units.
    pub length: usize,
    pub is_whole: bool,
}

#[derive(Clone, Copy, Serialize)]
pub enum WebStorage {
    #[serde(rename = "localStorage")]
    Local,
    #[serde(rename = "sessionStorage")]
    Session,
}

fn site(page: &Page) -> Result<Url> {
    let url = Url::parse(&page.url().reveal()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or(Error::NoSite)
}

/// Those that the page's host gets, on any path.
pub async fn cookies(page: &Page) -> Result<Vec<Cookie>> {
    let host = site(page)?.host_str().unwrap_or_default().to_owned();
    // `Storage.getCookies` would give those of the default context, whichever one the page is in.
    let all = page.session()?.call(GetAllCookies {}).await?.cookies;
    let mut cookies: Vec<_> = all.into_iter().map(Cookie::from).collect();
    cookies.retain(|it| it.domain == host || it.domain.starts_with('.') && format!(".{host}").ends_with(&it.domain));
    cookies.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
    Ok(cookies)
}

/// A cookie that exists keeps its attributes.
pub async fn set_cookie(page: &Page, name: &str, value: &str) -> Result<()> {
    let existing = self::cookies(page).await?.into_iter().find(|cookie| cookie.name == name);
    let fresh =
        || SetCookie { name: name.into(), path: "/".into(), secure: name.starts_with("__"), ..SetCookie::default() };
    let cookie =
        SetCookie { value: value.into(), url: site(page)?.into(), ..existing.map_or_else(fresh, Cookie::setter) };
    // The browser drops some cookies without a refusal, so the outcome is read back instead.
    let _ = page.session()?.call(cookie).await;
    if self::cookies(page).await?.iter().any(|cookie| cookie.name == name && cookie.value == value) {
        return Ok(());
    }
    Err(Error::CookieRefused)
}

/// Those of this name, or all. Gives how many there were.
pub async fn delete_cookies(page: &Page, name: Option<&str>) -> Result<usize> {
    let mut cookies = self::cookies(page).await?;
    cookies.retain(|cookie| name.is_none_or(|name| name == cookie.name));
    for cookie in &cookies {
        let Cookie { name, domain, path, partition_key, .. } = cookie.clone();
        page.session()?.call(DeleteCookies { name, domain, path, partition_key }).await?;
    }
    Ok(cookies.len())
}

pub async fn stored(page: &Page, storage: WebStorage) -> Result<Vec<StoredEntry>> {
    let all: Vec<(String, String, usize)> = world::call(page, &page.main_frame()?, js::list_stored(storage)).await?;
    let entry = |(name, start, length): (String, String, usize)| StoredEntry {
        is_whole: start.encode_utf16().count() == length,
        start: Untrusted::with_role(start, Role::Field(name.as_str().into())),
        name: name.into(),
        length,
    };
    Ok(all.into_iter().map(entry).collect())
}

pub async fn store(page: &Page, storage: WebStorage, key: &str, value: &str) -> Result<()> {
    Ok(world::call(page, &page.main_frame()?, js::store(storage, key, value)).await?)
}

/// This key, or all. Gives how many there were.
pub async fn delete_stored(page: &Page, storage: WebStorage, key: Option<&str>) -> Result<usize> {
    Ok(world::call(page, &page.main_frame()?, js::delete_stored(storage, key)).await?)
}
