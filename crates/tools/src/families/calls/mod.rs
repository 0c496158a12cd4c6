//! `inspect_calls`: questions about what the app's code did.

mod asking;
mod wording;

pub use asking::lines_for_step;
use tabscope_source::FileLine;

use self::asking::{Asked, Question};
use crate::prelude::*;

pub fn tools() -> Vec<Tool> {
    let description = "Ask what the app's code did, on a page loaded with recordCalls. Alone, gives an action's calls \
        with arguments, conditions and results.";
    vec![Tool::on_page(INSPECT_CALLS, &DEBUGGING, description, inspect_calls).read_only()]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct InspectCalls {
    /// Default: the last
    action: Option<u32>,
    /// A name or a file
    function: Option<String>,
    /// FILE:LINE: its values, or why it did not run
    at: Option<String>,
    /// Where it arose
    value: Option<String>,
    /// Who wrote it, or drew x,y of it
    uid: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
    /// An action to compare with
    against: Option<u32>,
    page_idx: Option<usize>,
}

#[derive(Serialize)]
struct Answer {
    action: u32,
    calls: Vec<Untrusted>,
}

impl Section for Answer {
    fn render(&self, out: &mut Text) {
        self.calls.iter().for_each(|line| out.line(line));
    }
}

async fn inspect_calls(cx: Cx, page: Arc<Page>, args: InspectCalls) -> Result {
    let (action, page_index) = (args.action, args.page_idx.unwrap_or(0));
    let question = question_of(&page, args).await?;
    let (action, calls) = asking::ask(&cx, &page, Asked { action, question, page_index }).await?;
    cx.add(Answer { action, calls });
    Ok(())
}

async fn question_of(page: &Arc<Page>, args: InspectCalls) -> Result<Question> {
    let invalid = |why: &str| Failure::invalid_arguments(INSPECT_CALLS, why);
    let given = |text: Option<String>| text.filter(|it| !it.is_empty());
    let point = match (args.x, args.y) {
        (Some(x), Some(y)) if args.uid.is_some() => Some((x, y)),
        (None, None) => None,
        _ => return Err(invalid("x and y go together, with the uid of a canvas")),
    };
    Ok(match (given(args.function), given(args.at), given(args.value), given(args.uid), args.against) {
        (None, None, None, None, None) => Question::Tree,
        (Some(name), None, None, None, None) => Question::Function(name),
        (None, Some(line), None, None, None) => {
            Question::Line(FileLine::parse(&line).ok_or_else(|| invalid("at must be like src/cart.ts:42"))?)
        }
        (None, None, Some(text), None, None) => Question::Value(text),
        (None, None, None, Some(uid), None) => asking::about_element(page, &uid, point).await?,
        (None, None, None, None, Some(other)) => Question::Against(other),
        _ => return Err(invalid("give only one of function, at, value, uid and against")),
    })
}
