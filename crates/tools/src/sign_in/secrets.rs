//! The file of `--secrets`, and the `${secret:NAME}` that stands for one of its values.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde_json::Value;
use tabscope_reply::{MASK, Masker, SECRET_OPENING as OPENING, Untrusted, clip, is_secret_name as is_name, quoted};
use url::Url;

use crate::failure::{Failure, Result};
use crate::options::browser::SECRETS;
use crate::unambiguous::Unambiguous;
use crate::{Options, documents};

const EXAMPLE: &str = r#"{"https://app.example": {"PASSWORD": "…"}}"#;
const MAX_VALUE_BYTES: usize = 8 << 10;
/// A shorter value is masked only under a credential's name, and a URL is shown in many places.
const MIN_BYTES_IN_URL: usize = 5;

/// A part of the text that a caller wants typed.
#[derive(Debug, PartialEq)]
pub enum Piece {
    Plain(String),
    /// With its name.
    Secret(String),
}

impl Piece {
    /// `$${secret:` stands for the characters `${secret:`.
    pub fn split(mut text: &str) -> Vec<Self> {
        let (mut pieces, mut plain) = (Vec::new(), String::new());
        while let Some((before, after)) = text.split_once(OPENING) {
            let named = after.split_once('}').filter(|(name, _)| is_name(name.trim()));
            match (before.strip_suffix('$'), named) {
                (None, Some((name, rest))) => {
                    plain.push_str(before);
                    pieces.extend([Self::Plain(std::mem::take(&mut plain)), Self::Secret(name.trim().into())]);
                    text = rest;
                }
                (unescaped, _) => {
                    plain.extend([unescaped.unwrap_or(before), OPENING]);
                    text = after;
                }
            }
        }
        pieces.push(Self::Plain(plain + text));
        pieces.retain(|piece| *piece != Self::Plain(String::new()));
        pieces
    }

    pub fn secret_name(&self) -> Option<&str> {
        if let Self::Secret(name) = self { Some(name) } else { None }
    }
}

pub fn placeholder(name: &str) -> String {
    format!("{OPENING}{name}}}")
}

/// The form in which `text` is typed as it stands.
pub fn escaped(text: &str) -> String {
    text.replace(OPENING, &format!("${OPENING}"))
}

/// As a part of a URL.
fn encoded(value: &str) -> String {
    url::form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>().replace('+', "%20")
}

struct Secret {
    origin: String,
    name: String,
    value: String,
}

#[derive(Default)]
pub struct SecretsFile(Vec<Secret>);

impl SecretsFile {
    /// Empty without the flag. No error quotes a value.
    pub fn read(options: &Options) -> Result<Self, String> {
        let Some(path) = options.text(&SECRETS).map(Path::new) else { return Ok(Self::default()) };
        let read = || {
            let Unambiguous(content) = documents::read_json("secrets file", path)?;
            Self::check(content).with_context(|| format!("Cannot use the secrets file {}", path.display()))
        };
        read().map_err(|error| format!("{error:#}."))
    }

    fn check(content: Value) -> anyhow::Result<Self> {
        let Value::Object(sites) = content else { bail!("it must be an object like {EXAMPLE}") };
        let mut all: Vec<Secret> = Vec::new();
        for (place, (address, values)) in (1..).zip(sites) {
            let is_origin = |url: &Url| url.scheme().starts_with("http") && url.has_host() && !address.contains('*');
            let Some(url) = Url::parse(address.trim()).ok().filter(is_origin) else {
                bail!("key {place} is no origin; write it like {EXAMPLE}, with no wildcard");
            };
            let origin = url.origin().ascii_serialization();
            ensure!(url.path() == "/", "key {place} has a path, and a secret is for a whole origin; write {origin}");
            let Value::Object(values) = values else { bail!("{origin} must hold an object like {EXAMPLE}") };
            for (name, value) in values {
                ensure!(is_name(&name), "a name under {origin} has more than letters, digits, _, - and .");
                // A number would lose its leading zeros.
                let Value::String(value) = value else { bail!("{name} of {origin} must be text in double quotes") };
                ensure!((1..=MAX_VALUE_BYTES).contains(&value.len()), "{name} of {origin} is empty or over 8 kB");
                ensure!(all.iter().all(|it| (&it.origin, &it.name) != (&origin, &name)), "{origin} has {name} twice");
                all.push(Secret { origin: origin.clone(), name, value });
            }
        }
        Ok(Self(all))
    }

    pub fn teach(&self, masker: &Masker) {
        // A style or a script may show what was typed in capitals.
        let forms = self
            .0
            .iter()
            .flat_map(|it| [it.value.clone(), it.value.to_uppercase(), it.value.to_lowercase(), encoded(&it.value)]);
        forms.for_each(|form| masker.learn_secret(&form));
    }

    /// The file as it is now, if `pieces` name a secret, once each of those names is known to be in it.
    pub fn for_typing<'a>(
        options: &Options,
        masker: &Masker,
        pieces: impl IntoIterator<Item = &'a Piece>,
    ) -> Result<Self> {
        let mut names = pieces.into_iter().filter_map(Piece::secret_name).peekable();
        let file = if names.peek().is_some() { Self::read(options).map_err(Failure::new)? } else { Self::default() };
        file.teach(masker);
        let Some(name) = names.find(|name| file.0.iter().all(|secret| secret.name != *name)) else { return Ok(file) };
        let failure = Failure::new(format!("There is no secret {}, so nothing was typed.", quoted(name)));
        if options.text(&SECRETS).is_none() {
            let example = EXAMPLE.replace("PASSWORD", name);
            return Err(failure.next(format!("Start the server with --secrets and a file that holds {example}.")));
        }
        let known = file.0.iter().take(20).map(|secret| format!("{} for {}", secret.name, secret.origin));
        Err(failure.next("Add it to the file of --secrets, which has:").details(known))
    }

    pub fn value(&self, name: &str, origin: &str) -> Result<&str> {
        let named = || self.0.iter().filter(|secret| secret.name == name);
        named().find(|secret| secret.origin == origin).map(|secret| &*secret.value).ok_or_else(|| {
            let own = named().map(|secret| &*secret.origin).collect::<Vec<_>>().join(" and ");
            let actual =
                if origin == "null" { "no origin".into() } else { format!("the origin {}", clip(origin, 200)) };
            let cause =
                format!("The secret {name} is for {own}, and the field's frame has {actual}, so it was not typed.");
            Failure::new(cause).next("Check where the page has gone.")
        })
    }

    /// The whole text, with the secrets of `origin` in it.
    pub fn expand(&self, pieces: &[Piece], origin: &str) -> Result<String> {
        let texts = pieces.iter().map(|piece| match piece {
            Piece::Plain(text) => Ok(text.as_str()),
            Piece::Secret(name) => self.value(name, origin),
        });
        texts.collect()
    }

    /// `address` with the value of each secret that it names. Those must be for its own origin.
    pub fn expand_url(options: &Options, masker: &Masker, address: String) -> Result<String> {
        let pieces = Piece::split(&address);
        if pieces.iter().all(|piece| piece.secret_name().is_none()) {
            return Ok(address);
        }
        let file = Self::for_typing(options, masker, &pieces)?;
        let origin_of = |address: &str| Url::parse(address).ok().map(|url| url.origin().ascii_serialization());
        let plain = pieces.iter().filter_map(|piece| if let Piece::Plain(text) = piece { Some(&**text) } else { None });
        let origin = origin_of(&plain.collect::<String>());
        let refusal = |why: String| Failure::new(format!("{why}, so the URL was not opened."));
        let is_masked_after = |start: &str, value: &str| {
            value.len() >= MIN_BYTES_IN_URL || masker.show(&format!("{start}{}", encoded(value)).into()).ends_with(MASK)
        };
        let part = |start: &str, piece: &Piece| match piece {
            Piece::Plain(text) => Ok(text.clone()),
            Piece::Secret(name) => match file.value(name, origin.as_deref().unwrap_or_default()) {
                Ok(value) if is_masked_after(start, value) => Ok(encoded(value)),
                Ok(_) => Err(refusal(format!("The secret {name} is too short to be masked in a URL"))),
                Err(_) => Err(refusal(format!("The secret {name} is not for this URL's origin"))
                    .next("Begin the URL with the origin under which the file of --secrets has it.")),
            },
        };
        let whole =
            pieces.iter().try_fold(String::new(), |start, piece| part(&start, piece).map(|part| start + &part))?;
        (origin_of(&whole) == origin)
            .then_some(whole)
            .ok_or_else(|| refusal("A secret cannot be part of a host".into()))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.0.iter().any(|secret| secret.name == name)
    }

    /// The name under which the file has this value.
    pub fn name_of(&self, value: &Untrusted) -> Option<&str> {
        self.0
            .iter()
            .find(|secret| *value == *secret.value || *value == *encoded(&secret.value))
            .map(|secret| &*secret.name)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Piece::{Plain, Secret};
    use super::*;

    #[test]
    fn a_name_may_stand_within_other_text() {
        assert_eq!(Piece::split("a ${secret:KEY}!"), [Plain("a ".into()), Secret("KEY".into()), Plain("!".into())]);
    }

    #[test]
    fn escaped_text_is_typed_as_it_stands() {
        for text in ["${secret:KEY}", "$${secret:KEY}", "${secret:", "a ${secret:no name} b"] {
            assert_eq!(Piece::split(&escaped(text)), [Plain(text.into())]);
        }
    }

    #[test]
    fn no_error_quotes_the_file() {
        let files = [
            json!("hunter2"),
            json!({"hunter2": {}}),
            json!({"https://a.example": "hunter2"}),
            json!({"https://a.example/hunter2": {}}),
            json!({"https://a.example": {"KEY": ["hunter2"]}}),
        ];
        for content in files {
            let error = SecretsFile::check(content).err().map(|error| error.to_string());
            assert!(error.is_some_and(|error| !error.contains("hunter2")));
        }
    }
}
