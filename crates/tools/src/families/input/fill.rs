//! Setting fields.

use std::sync::atomic::{AtomicUsize, Ordering};

use futures::future::{OptionFuture, join_all};
use tabscope_interact::{Filled, Verdict};
use tabscope_page::{Outcome, element};
use tokio::time::timeout;

use super::conclusion::{READ_BACK_TIMEOUT, conclude};
use crate::acting::{interrupted, while_readable};
use crate::action::{Field, Fill, FillForm};
use crate::prelude::*;
use crate::sentences;
use crate::sign_in::secrets::{Piece, SecretsFile};

pub async fn fill(cx: Cx, page: Arc<Page>, args: Fill) -> Result {
    fill_fields(&cx, &page, &[args.field], "element", args.include_snapshot).await
}

pub async fn fill_form(cx: Cx, page: Arc<Page>, args: FillForm) -> Result {
    fill_fields(&cx, &page, &args.elements, "form", args.include_snapshot).await
}

async fn fill_fields(cx: &Cx, page: &Arc<Page>, fields: &[Field], what: &str, include_snapshot: bool) -> Result {
    let reached = AtomicUsize::new(0);
    let values: Vec<_> = fields.iter().map(|field| Piece::split(&field.value)).collect();
    let secrets = SecretsFile::for_typing(cx.options(), &cx.masker(), values.iter().flatten())?;
    let work = async {
        let mut filled: Vec<Filled> = Vec::new();
        for (Field { uid, .. }, pieces) in fields.iter().zip(&values) {
            if let Some(previous) = filled.last() {
                previous.leave().await;
            }
            reached.store(filled.len(), Ordering::Relaxed);
            let field = element::to_act_on(page, uid).await?;
            filled.push(if pieces.iter().any(|piece| piece.secret_name().is_some()) {
                let origin = tabscope_interact::focus::origin_of(&field).await?;
                tabscope_recording::note_secret_input(&field.page);
                tabscope_interact::fill::secret(&field, &secrets.expand(pieces, &origin)?, &origin).await?
            } else {
                tabscope_interact::fill::field(&field, &secrets.expand(pieces, "")?).await?
            });
        }
        Ok::<_, Failure>(filled)
    };
    let outcome = cx.give_input(page, work).await;
    let at = reached.into_inner();
    let with_progress = |failure: Failure| match fields {
        [_] => failure,
        _ => failure.after(format!(
            "Filled {at} of {} fields, and stopped at {}.",
            fields.len(),
            clip(&fields[at].uid, 100)
        )),
    };
    let filled = match outcome.map_err(with_progress)? {
        Outcome::Done(filled) => Some(filled),
        Outcome::Unverified(_) => None,
        Outcome::Interrupted(it) if it.was_delivered && at + 1 == fields.len() => None,
        Outcome::Interrupted(it) if it.was_delivered => {
            return Err(with_progress(interrupted(it, "the other fields were filled")));
        }
        Outcome::Interrupted(it) => return Err(with_progress(interrupted(it, "the field got its value"))),
    };
    let Some(verdicts) = OptionFuture::from(filled.as_deref().map(|it| read_back(page, it))).await.flatten() else {
        let done = format!("Entered the value into the {what}, but could not read it back, so it is unverified");
        return conclude(cx, page, done, include_snapshot).await;
    };
    let filled = filled.unwrap_or_default();
    let mut remarks: Vec<_> = filled.iter().flat_map(|field| &field.remarks).map(sentences::remark).collect();
    let mut done = format!("Successfully filled out the {what}");
    for (field, verdict) in filled.iter().zip(verdicts) {
        remarks.extend(sentences::verdict(field.uid(), &verdict));
        match verdict {
            Verdict::Kept | Verdict::Adjusted(_) => {}
            Verdict::Unchosen { .. } => done = format!("Typed the text into the {what}, but no option was chosen"),
            Verdict::Gone | Verdict::NotShown { .. } | Verdict::Surplus(_) | Verdict::Drawn(_) => {
                done = format!("Entered the value into the {what}, but it is unverified")
            }
            Verdict::Replaced(error) => {
                cx.read_changes(page).await;
                cx.with_answer(|answer| answer.tells_no_change = false);
                return Err(
                    Failure::from(error).next("See the effects for why, or give a value that the page accepts.")
                );
            }
        }
    }
    conclude(cx, page, done, include_snapshot).await?;
    remarks.into_iter().for_each(|remark| cx.say(remark));
    Ok(())
}

/// A later field, a timer or a response may have changed a value since it was entered. `None` if the page cannot say.
async fn read_back(page: &Page, filled: &[Filled]) -> Option<Vec<Verdict>> {
    let verdicts = timeout(page.stretch(READ_BACK_TIMEOUT), join_all(filled.iter().map(Filled::verdict)));
    while_readable(page, verdicts).await?.ok()
}
