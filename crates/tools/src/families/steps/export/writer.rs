//! The lines of a Playwright test, and the state that they share.

use tabscope_interact::locator::Locator;
use url::Url;

use super::code::{self, string};
use crate::families::steps::stable::Censor;
use crate::prelude::*;
use crate::sign_in::secrets::Piece;

pub struct Writer<'a> {
    pub cx: &'a Cx,
    pub censor: &'a Censor,
    /// The origin that relative addresses have.
    pub base: Option<String>,
    /// The variable of the step's page.
    pub page: String,
    /// The id of each page that has a variable, in the order of the variables.
    pub pages: Vec<u32>,
    pub lines: Vec<String>,
    pub storage_state: Option<String>,
    pub secrets: Vec<String>,
    pub variables: usize,
    pub assertions: usize,
}

impl Writer<'_> {
    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// A name that no other variable has.
    pub fn variable(&mut self, stem: &str) -> String {
        self.variables += 1;
        format!("{stem}{}", self.variables)
    }

    pub fn secret(&mut self, name: &str) -> String {
        self.secrets.extend((!self.secrets.iter().any(|it| it == name)).then(|| name.to_owned()));
        format!("secret({})", string(name))
    }

    /// The caller's own text, or a variable named after `label` if that holds a secret.
    pub fn text_or_secret(&mut self, text: &str, label: &str) -> String {
        match self.censor.open(&text.into()) {
            Some(text) => string(&text),
            None => self.secret(&self.censor.secret_name(&text.into(), &label.into())),
        }
    }

    pub fn locator(&self, locator: &Locator) -> Result<String> {
        let found = code::best(&self.page, locator, self.censor, |_| true).map(|(_, code)| code);
        found.ok_or_else(|| Failure::new("Only a secret tells an element from others.").next("Give it a test id."))
    }

    /// Without its origin, if that is the base.
    pub fn relative<'a>(&self, url: &'a str) -> &'a str {
        self.base.as_ref().and_then(|base| url.strip_prefix(base)).filter(|rest| rest.starts_with('/')).unwrap_or(url)
    }

    pub fn go_to(&mut self, url: &Untrusted) {
        let url = self.censor.as_url(url, &mut Vec::new());
        let pieces = Piece::split(self.relative(&url));
        let address = if pieces.iter().any(|piece| piece.secret_name().is_some()) {
            let code = |piece: &Piece| match piece {
                Piece::Plain(text) => string(text),
                Piece::Secret(name) => format!("encodeURIComponent({})", self.secret(name)),
            };
            pieces.iter().map(code).collect::<Vec<_>>().join(" + ")
        } else {
            string(self.relative(Url::parse(&url).as_ref().map_or(url.as_str(), Url::as_str)))
        };
        self.line(format!("await {}.goto({address});", self.page));
    }

    /// The variable for a page, and whether that is still to be declared.
    pub fn variable_of(&mut self, id: u32) -> (String, bool) {
        let known = self.pages.iter().position(|own| *own == id);
        self.pages.extend(known.is_none().then_some(id));
        match known.unwrap_or(self.pages.len() - 1) {
            0 => ("page".into(), known.is_none()),
            at => (format!("page{}", at + 1), known.is_none()),
        }
    }
}
