//! From what a person did, to the actions that do it again.

use tabscope_interact::recording::{Entry, RecordedStep, UserInput};

use crate::action::{
    Action, ButtonName, Click, DialogChoice, Drag, ElementState, Field, Fill, HandleDialog, Hover, Modifier,
    NavigatePage, NavigationKind, PressKey, Scroll, TypeText, UploadFile, WaitFor,
};
use crate::families::steps::stable::Censor;

/// In pixels. A longer turn of the wheel could pass the text that it looks for.
const MAX_SEARCHING_SCROLL: i32 = 300;

pub struct ActionWriter {
    censor: Censor,
    /// The names that a replay needs in `--secrets`.
    pub secrets: Vec<String>,
    pub notes: Vec<String>,
}

impl ActionWriter {
    pub fn new(censor: Censor) -> Self {
        Self { censor, secrets: Vec::new(), notes: Vec::new() }
    }

    fn entry(&mut self, Entry { value, label, is_secret }: &Entry) -> String {
        if !is_secret {
            self.censor.typed.extend(self.censor.open(value));
        }
        self.censor.as_argument(value, label, *is_secret, &mut self.secrets)
    }

    /// `number` is that of the step.
    pub fn action_of(&mut self, number: usize, step: &RecordedStep) -> Action {
        let [element, other] = [&step.names, &step.other_names].map(|names| self.censor.best_name(names));
        let uid = element.clone().unwrap_or_default();
        let navigation = |kind, url| Action::NavigatePage(NavigatePage { kind, url, ..NavigatePage::default() });
        match &step.input {
            UserInput::Click { button, modifiers, count, point } => Action::Click(Click {
                uid,
                button: match button.as_str() {
                    "right" => Some(ButtonName::Right),
                    "middle" => Some(ButtonName::Middle),
                    _ => None,
                },
                modifiers: Modifier::ALL
                    .into_iter()
                    .filter(|it| modifiers.iter().any(|name| name == it.name()))
                    .collect(),
                count: Some(*count).filter(|count| *count > 1),
                x: point.map(|(x, _)| x.into()),
                y: point.map(|(_, y)| y.into()),
                ..Click::default()
            }),
            UserInput::Hover => Action::Hover(Hover { uid, ..Hover::default() }),
            &UserInput::DragBy { delta: (x, y) } => Action::Drag(Drag {
                from_uid: uid,
                delta_x: Some(x.into()),
                delta_y: Some(y.into()),
                ..Drag::default()
            }),
            UserInput::DragTo => Action::Drag(Drag { from_uid: uid, to_uid: other, ..Drag::default() }),
            UserInput::Fill(entry) => {
                Action::Fill(Fill { field: Field { uid, value: self.entry(entry) }, include_snapshot: false })
            }
            UserInput::Type(entry) => Action::TypeText(TypeText { text: self.entry(entry), submit_key: None }),
            UserInput::Key { key, repeat } => Action::PressKey(PressKey {
                key: self.censor.open(key).unwrap_or_default(),
                repeat: Some(*repeat).filter(|repeat| *repeat > 1),
                include_snapshot: false,
            }),
            UserInput::Scroll { delta: (x, y), until } => {
                let until_text = until.as_ref().and_then(|text| self.censor.open(text));
                let limit = if until_text.is_some() { MAX_SEARCHING_SCROLL } else { i32::MAX };
                let delta = |pixels: i32| (pixels != 0).then(|| pixels.clamp(-limit, limit).into());
                Action::Scroll(Scroll { uid: element, delta_x: delta(*x), delta_y: delta(*y), until_text })
            }
            UserInput::Upload { names } => {
                self.notes.push(format!("Step {number} has the names of its files, and needs their paths."));
                let file_paths =
                    names.iter().filter_map(|name| Some(self.censor.open(name)?.as_str().into())).collect();
                Action::UploadFile(UploadFile { uid, file_paths, include_snapshot: false })
            }
            UserInput::Open(url) => navigation(None, Some(self.censor.as_url(url, &mut self.secrets))),
            UserInput::Back => navigation(Some(NavigationKind::Back), None),
            UserInput::Forward => navigation(Some(NavigationKind::Forward), None),
            UserInput::Reload => navigation(Some(NavigationKind::Reload), None),
            UserInput::Answer { accepted, text } => Action::HandleDialog(HandleDialog {
                action: if *accepted { DialogChoice::Accept } else { DialogChoice::Dismiss },
                prompt_text: text.as_ref().map(|entry| self.entry(entry)),
            }),
            UserInput::Await(waited) => Action::WaitFor(WaitFor {
                uid: element,
                state: Some(ElementState::Enabled),
                timeout: Some((waited.as_secs() * 2 + 5) * 1000),
                ..WaitFor::default()
            }),
        }
    }
}
