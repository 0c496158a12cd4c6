//! The steps that ran, with a lasting name in place of each uid and a secret's name in place of each password.

use serde_json::{Value, json};
use tabscope_interact::locator::Locator;
use tabscope_interact::transcript::Gesture;
use tabscope_page::snapshot::plain_uid;
use tabscope_reply::Data;

use super::Performed;
use crate::families::steps::stable::{Censor, note_names};
use crate::prelude::*;
use crate::sign_in::secrets::Piece;

/// Also gives the names of the secrets that they need.
pub fn steps(performed: &[Performed], censor: &Censor) -> Result<(Vec<Data>, Vec<String>)> {
    let (mut steps, mut secrets) = (Vec::new(), Vec::new());
    if let Some(first) = performed.first().filter(|it| it.text("url").is_none() && it.urls[0] != "about:blank") {
        let url = censor.as_url(&first.urls[0], &mut secrets);
        steps.push(tabscope_reply::data!({"tool": NAVIGATE_PAGE, "arguments": {"url": url}}));
    }
    for (number, step) in (1..).zip(performed) {
        if let Some((text, field)) = step.keyed_secret() {
            let text = censor.as_argument(&text.into(), &field.label, true, &mut secrets);
            steps.push(tabscope_reply::data!({"tool": "type_text", "arguments": {"text": text}}));
            continue;
        }
        let mut arguments = Value::from(step.arguments.clone());
        if ![SELECT_PAGE, CLOSE_PAGE].contains(&step.tool.name) {
            arguments.as_object_mut().and_then(|arguments| arguments.shift_remove("pageId"));
        }
        let mut rewriter = Rewriter { step, censor, secrets: &mut secrets };
        let unnamed = || Failure::new(format!("An element of step {number} has no lasting name."));
        rewriter
            .rewrite(&mut arguments)
            .ok_or_else(|| unnamed().next("Give it by role and name, or by a selector."))?;
        steps.push(Data::of(&json!({"tool": step.tool.name, "arguments": arguments})));
    }
    Ok((steps, secrets))
}

struct Rewriter<'a> {
    step: &'a Performed,
    censor: &'a Censor,
    secrets: &'a mut Vec<String>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, arguments: &mut Value) -> Option<()> {
        let (step, Some(fields)) = (self.step, arguments.as_object_mut()) else { return Some(()) };
        let field = fields.get("uid").and_then(|uid| step.lookup(uid.as_str()?)).map(|(locator, _)| locator);
        for (name, value) in fields {
            match (name.as_str(), value) {
                ("elements", Value::Array(fields)) => fields.iter_mut().try_for_each(|field| self.rewrite(field))?,
                ("args", Value::Array(uids)) => uids.iter_mut().try_for_each(|uid| self.rename(uid))?,
                ("uid" | "from_uid" | "to_uid", uid) => self.rename(uid)?,
                ("value", Value::String(text)) if step.tool.name.starts_with("fill") => self.conceal(text, field),
                ("url", Value::String(url)) if [NAVIGATE_PAGE, NEW_PAGE].contains(&step.tool.name) => {
                    *url = self.censor.as_url(&url.as_str().into(), self.secrets);
                }
                ("promptText", Value::String(text)) => self.conceal(text, None),
                ("text", Value::String(text)) if step.tool.name == "type_text" => {
                    let fields = step
                        .gestures
                        .iter()
                        .filter_map(|it| if let Gesture::Typing(it) = it { Some(it) } else { None });
                    self.conceal(text, fields.max_by_key(|field| field.is_password));
                }
                _ => {}
            }
        }
        Some(())
    }

    fn rename(&self, uid: &mut Value) -> Option<()> {
        if let Some(wanted) = uid.as_str().filter(|wanted| plain_uid(wanted).is_some()) {
            *uid = self.censor.best_name(self.step.lookup(wanted)?.1)?.into();
        }
        Some(())
    }

    fn conceal(&mut self, text: &mut String, field: Option<&Locator>) {
        let pieces = Piece::split(text);
        match &pieces[..] {
            [Piece::Plain(plain)] => {
                let (label, is_password) = field.map(|it| (it.label.clone(), it.is_password)).unwrap_or_default();
                *text = self.censor.as_argument(&plain.into(), &label, is_password, self.secrets);
            }
            _ => note_names(&pieces, self.secrets),
        }
    }
}
