//! What a step does, with typed arguments. Tools take these, recordings make them, and exports and explanations read
//! them.

mod environment;
mod input;
mod pages;

pub use environment::{
    Emulate, EvaluateScript, MAX_SIDE, ManageStorage, ResizePage, ScriptFormat, StorageAction, StorageKind,
};
pub use input::{
    ButtonName, Click, ClickAt, Drag, Field, Fill, FillForm, Hover, Modifier, PressKey, Scroll, TypeText, UploadFile,
};
pub use pages::{
    ClosePage, DialogChoice, ElementState, HandleDialog, NavigatePage, NavigationKind, NewPage, SelectPage, WaitFor,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tabscope_reply::{Data, data};

use crate::names::*;

/// A call of any other tool, of which only its element matters here.
#[derive(Clone, Deserialize, Serialize)]
pub struct OtherCall {
    #[serde(skip)]
    pub tool: &'static str,
    pub uid: Option<String>,
}

/// Each variant holds the struct of its name, which is what the handler of its tool takes.
macro_rules! actions {
    ($($name:ident: $tool:ident,)*) => {
        #[expect(clippy::large_enum_variant, reason = "a call has at most a hundred")]
        #[derive(Clone, Serialize)]
        #[serde(untagged)]
        pub enum Action {
            $($name($name),)*
            Other(OtherCall),
        }

        impl Action {
            pub fn parse(tool: &'static str, arguments: &Map<String, Value>) -> serde_json::Result<Self> {
                Ok(match tool {
                    $($tool => Self::$name($name::deserialize(arguments)?),)*
                    _ => {
                        let uid = arguments.get("uid").and_then(Value::as_str).map(String::from);
                        Self::Other(OtherCall { tool, uid })
                    }
                })
            }

            pub fn tool(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $tool,)*
                    Self::Other(call) => call.tool,
                }
            }
        }
    };
}

actions! {
    NavigatePage: NAVIGATE_PAGE,
    NewPage: NEW_PAGE,
    SelectPage: SELECT_PAGE,
    ClosePage: CLOSE_PAGE,
    HandleDialog: HANDLE_DIALOG,
    WaitFor: WAIT_FOR,
    Click: CLICK,
    ClickAt: CLICK_AT,
    Hover: HOVER,
    Drag: DRAG,
    Scroll: SCROLL,
    Fill: FILL,
    FillForm: FILL_FORM,
    TypeText: TYPE_TEXT,
    PressKey: PRESS_KEY,
    UploadFile: UPLOAD_FILE,
    Emulate: EMULATE,
    ResizePage: RESIZE_PAGE,
    EvaluateScript: EVALUATE_SCRIPT,
    ManageStorage: MANAGE_STORAGE,
}

impl Action {
    /// As its tool takes them, without those that are left at their default.
    pub fn arguments(&self) -> Map<String, Value> {
        let Value::Object(mut arguments) = json!(self) else { return Map::new() };
        arguments.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty()));
        arguments.values_mut().for_each(drop_zero_fractions);
        arguments
    }

    /// As a file of steps has it.
    pub fn to_step(&self) -> Data {
        data!({"tool": self.tool(), "arguments": self.arguments()})
    }

    /// Whether it is what a person does with a pointer, keys or a dialog.
    pub fn is_input(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Click(_)
                | ClickAt(_)
                | Hover(_)
                | Drag(_)
                | Scroll(_)
                | Fill(_)
                | FillForm(_)
                | TypeText(_)
                | PressKey(_)
                | UploadFile(_)
                | HandleDialog(_)
        )
    }

    /// Whether the steps after it run on another page.
    pub fn switches_page(&self) -> bool {
        matches!(self, Self::NewPage(_) | Self::SelectPage(_))
    }

    /// The URL that it goes to.
    pub fn destination(&self) -> Option<&str> {
        match self {
            Self::NavigatePage(NavigatePage { url, kind: None | Some(NavigationKind::Url), .. }) => url.as_deref(),
            Self::NewPage(NewPage { url, .. }) => Some(url),
            _ => None,
        }
    }

    /// The fields that it fills.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Fill(fill) => std::slice::from_ref(&fill.field),
            Self::FillForm(form) => &form.elements,
            _ => &[],
        }
    }

    pub fn fields_mut(&mut self) -> &mut [Field] {
        match self {
            Self::Fill(fill) => std::slice::from_mut(&mut fill.field),
            Self::FillForm(form) => &mut form.elements,
            _ => &mut [],
        }
    }

    /// What it types, into fields or into whatever has the focus.
    pub fn typed_texts(&self) -> Vec<&str> {
        match self {
            Self::TypeText(typing) => vec![&typing.text],
            _ => self.fields().iter().map(|field| field.value.as_str()).collect(),
        }
    }

    /// Each uid, role and name, or selector by which it names an element.
    pub fn elements_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Click(Click { uid, .. })
            | Self::Hover(Hover { uid, .. })
            | Self::UploadFile(UploadFile { uid, .. }) => vec![uid],
            Self::Scroll(Scroll { uid, .. })
            | Self::WaitFor(WaitFor { uid, .. })
            | Self::Other(OtherCall { uid, .. }) => uid.iter_mut().collect(),
            Self::Drag(drag) => [&mut drag.from_uid].into_iter().chain(&mut drag.to_uid).collect(),
            Self::EvaluateScript(script) => script.args.iter_mut().collect(),
            _ => self.fields_mut().iter_mut().map(|field| &mut field.uid).collect(),
        }
    }
}

/// People write `10`, and not `10.0`.
fn drop_zero_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| *number == *number as i64 as f64) {
                *value = json!(number as i64);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(tool: &'static str, arguments: &Value) -> Action {
        Action::parse(tool, arguments.as_object().unwrap()).unwrap()
    }

    #[test]
    fn an_action_gives_back_the_arguments_that_it_was_made_from() {
        for (tool, arguments) in [
            (CLICK, json!({"uid": "1_2", "button": "right", "modifiers": ["Shift"], "x": 10, "y": 2.5})),
            (DRAG, json!({"from_uid": "1_2", "path": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]})),
            (FILL, json!({"uid": "1_2", "value": ""})),
            (WAIT_FOR, json!({"textGone": ["Saving"], "visible": false})),
            (NAVIGATE_PAGE, json!({"type": "reload", "ignoreCache": true})),
        ] {
            assert_eq!(Value::from(parse(tool, &arguments).arguments()), arguments);
        }
    }

    #[test]
    fn every_element_of_an_action_can_be_renamed() {
        for (tool, arguments, count) in [
            (DRAG, json!({"from_uid": "1_2", "to_uid": "1_3"}), 2),
            (FILL_FORM, json!({"elements": [{"uid": "1_2", "value": "a"}, {"uid": "1_3", "value": "b"}]}), 2),
            (EVALUATE_SCRIPT, json!({"function": "el => el", "args": ["1_2"]}), 1),
            (TAKE_SCREENSHOT, json!({"uid": "1_2"}), 1),
            (PRESS_KEY, json!({"key": "a"}), 0),
        ] {
            assert_eq!(parse(tool, &arguments).elements_mut().len(), count, "{tool}");
        }
    }

    #[test]
    fn a_wait_for_a_url_goes_nowhere() {
        assert_eq!(parse(WAIT_FOR, &json!({"url": "/done"})).destination(), None);
    }
}
