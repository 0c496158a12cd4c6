//! The steps that ran, with a lasting name in place of each uid and a secret's name in place of each password.

use tabscope_interact::locator::Locator;
use tabscope_page::snapshot::plain_uid;
use tabscope_reply::{Data, data};

use super::run::FinishedStep;
use crate::action::{Action, HandleDialog, NavigatePage, NewPage, TypeText};
use crate::families::steps::stable::{Censor, note_names};
use crate::prelude::*;
use crate::sign_in::secrets::Piece;

/// Also gives the names of the secrets that they need.
pub fn steps(finished: &[FinishedStep], censor: &Censor) -> Result<(Vec<Data>, Vec<String>)> {
    let (mut steps, mut rewriter) = (Vec::new(), Rewriter { censor, secrets: Vec::new() });
    if let Some(first) = finished.first().filter(|it| it.action.destination().is_none() && it.urls[0] != "about:blank")
    {
        let url = Some(censor.as_url(&first.urls[0], &mut rewriter.secrets));
        steps.push(Action::NavigatePage(NavigatePage { url, ..NavigatePage::default() }).to_step());
    }
    for (number, step) in (1..).zip(finished) {
        if let Some((text, field)) = step.keyed_secret() {
            let text = censor.as_argument(&text.into(), &field.label, true, &mut rewriter.secrets);
            steps.push(Action::TypeText(TypeText { text, submit_key: None }).to_step());
            continue;
        }
        let action = rewriter.rewrite(step).ok_or_else(|| {
            Failure::new(format!("An element of step {number} has no lasting name."))
                .next("Give it by role and name, or by a selector.")
        })?;
        let mut arguments = step.arguments.clone();
        arguments.extend(action.arguments());
        if !matches!(action, Action::SelectPage(_) | Action::ClosePage(_)) {
            arguments.shift_remove("pageId");
        }
        steps.push(data!({"tool": action.tool(), "arguments": arguments}));
    }
    Ok((steps, rewriter.secrets))
}

struct Rewriter<'a> {
    censor: &'a Censor,
    secrets: Vec<String>,
}

impl Rewriter<'_> {
    /// `None` if an element has no lasting name.
    fn rewrite(&mut self, step: &FinishedStep) -> Option<Action> {
        let mut action = step.action.clone();
        for field in action.fields_mut() {
            self.conceal(&mut field.value, step.lookup(&field.uid).map(|(locator, _)| locator));
        }
        match &mut action {
            Action::NavigatePage(NavigatePage { url: Some(url), .. }) | Action::NewPage(NewPage { url, .. }) => {
                *url = self.censor.as_url(&url.as_str().into(), &mut self.secrets);
            }
            Action::HandleDialog(HandleDialog { prompt_text: Some(text), .. }) => self.conceal(text, None),
            Action::TypeText(TypeText { text, .. }) => self.conceal(text, step.typed_field()),
            _ => {}
        }
        for wanted in action.elements_mut() {
            if plain_uid(wanted).is_some() {
                *wanted = self.censor.best_name(step.lookup(wanted)?.1)?;
            }
        }
        Some(action)
    }

    fn conceal(&mut self, text: &mut String, field: Option<&Locator>) {
        let pieces = Piece::split(text);
        match &pieces[..] {
            [Piece::Plain(plain)] => {
                let (label, is_password) = field.map(|it| (it.label.clone(), it.is_password)).unwrap_or_default();
                *text = self.censor.as_argument(&plain.into(), &label, is_password, &mut self.secrets);
            }
            _ => note_names(&pieces, &mut self.secrets),
        }
    }
}
