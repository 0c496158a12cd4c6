//! A step as the lines of a Playwright test.

use tabscope_interact::locator::Locator;
use tabscope_interact::transcript::Gesture;
use tabscope_interact::{Button, Click};
use tabscope_page::Fact;

use super::code::{self, options, string};
use super::run::FinishedStep;
use super::writer::Writer;
use crate::action::{
    Action, ClickAt, DialogChoice, Drag, Emulate, EvaluateScript, HandleDialog, Hover, ManageStorage, NavigatePage,
    NavigationKind, Scroll, StorageAction, TypeText,
};
use crate::families::steps::runner::CheckedStep;
use crate::prelude::*;
use crate::sign_in::secrets::Piece;

/// Those that change nothing in a page, though they write files or change what tabscope does.
const PASSIVE: [&str; 8] = [
    TAKE_SNAPSHOT,
    TAKE_SCREENSHOT,
    "check_layout",
    LIST_NETWORK_REQUESTS,
    "get_network_request",
    "set_logpoints",
    "take_heapsnapshot",
    LIST_PAGES,
];

/// What of a step has no counterpart in a test.
pub fn refusal(CheckedStep { action, is_read_only, .. }: &CheckedStep) -> Option<String> {
    let argument = match action {
        Action::Emulate(Emulate { extra_http_headers: Some(_), .. }) => "extraHttpHeaders",
        Action::Emulate(Emulate { http_credentials: Some(_), .. }) => "httpCredentials",
        Action::EvaluateScript(script) if !script.args.is_empty() => "args",
        Action::EvaluateScript(EvaluateScript { source_path: Some(_), .. }) => "sourcePath",
        Action::EvaluateScript(EvaluateScript { format: Some(_), .. }) => "format",
        Action::EvaluateScript(EvaluateScript { service_worker_id: Some(_), .. }) => "serviceWorkerId",
        Action::NavigatePage(NavigatePage { init_script: Some(_), .. }) => "initScript",
        Action::ManageStorage(ManageStorage { action: StorageAction::List | StorageAction::Save, .. }) => return None,
        _ if has_code(action) || *is_read_only || PASSIVE.contains(&action.tool()) => return None,
        _ => return Some(action.tool().into()),
    };
    Some(format!("{} with {argument}", action.tool()))
}

pub fn has_code(action: &Action) -> bool {
    match action {
        Action::ManageStorage(storage) => storage.action == StorageAction::Load,
        Action::Other(_) => false,
        _ => true,
    }
}

fn dialog_answer(action: &Action) -> Option<&HandleDialog> {
    if let Action::HandleDialog(answer) = action { Some(answer) } else { None }
}

fn point(name: &str, x: Option<f64>, y: Option<f64>) -> Option<String> {
    x.zip(y).map(|(x, y)| format!("{name}: {{ x: {x}, y: {y} }}"))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        all => format!("[{}]", all.join(", ")),
    }
}

/// The code for a field's value. It is given out piece by piece where a widget took it so.
struct FieldValue {
    /// `None` unless it is a secret.
    secret: Option<String>,
    /// How many UTF-16 units of the secret have been typed.
    typed: usize,
}

impl Writer<'_> {
    fn act(&mut self, subject: &str, call: impl std::fmt::Display) {
        self.line(format!("await {subject}.{call};"));
    }

    fn act_on_page(&mut self, call: impl std::fmt::Display) {
        self.line(format!("await {}.{call};", self.page));
    }

    fn looked_up(&self, step: &FinishedStep, wanted: Option<&str>) -> Result<Option<String>> {
        let found = wanted.and_then(|wanted| step.lookup(wanted));
        found.map(|(locator, _)| self.locator(locator)).transpose()
    }

    /// With what must be in place before it, and its assertions.
    pub fn write_step(&mut self, step: &FinishedStep, later: &[FinishedStep]) -> Result {
        let is_answer = dialog_answer(&step.action).is_some();
        if step.opened_dialog && !is_answer {
            self.answer_dialogs(later);
        }
        // The action that opens a dialog ends only once that is answered.
        let answers = later.iter().take_while(|it| step.opened_dialog && dialog_answer(&it.action).is_some());
        let facts: Vec<_> = [step].into_iter().chain(answers).flat_map(|it| &it.facts).collect();
        let is_input = step.action.is_input() && !is_answer;
        let outcomes = if is_input { self.expect_events(step, &facts) } else { Vec::new() };
        self.write_action(step)?;
        outcomes.into_iter().for_each(|line| self.line(line));
        self.write_assertions(step)
    }

    fn answer_dialogs(&mut self, later: &[FinishedStep]) {
        let mut answers = Vec::new();
        for answer in later.iter().map(|it| &it.action).filter(|it| has_code(it)).map_while(dialog_answer) {
            let text =
                answer.prompt_text.as_ref().map(|text| self.secret_in(text, None).unwrap_or_else(|| string(text)));
            answers.push(match answer.action {
                DialogChoice::Accept => format!("dialog.accept({})", text.unwrap_or("dialog.defaultValue()".into())),
                DialogChoice::Dismiss => "dialog.dismiss()".into(),
            });
        }
        let page = &self.page;
        let nested = answers
            .into_iter()
            .rev()
            .reduce(|inner, outer| format!("({page}.once('dialog', dialog => {inner}), {outer})"));
        nested.into_iter().for_each(|answer| self.line(format!("{}.once('dialog', dialog => {answer});", self.page)));
    }

    /// Begins the waits for a tab, a download and requests, and gives the lines that end them.
    fn expect_events(&mut self, step: &FinishedStep, facts: &[&Fact]) -> Vec<String> {
        let mut outcomes = self.expect_responses(step, facts);
        let tabs = step.page.browser().pages();
        let opened = facts.iter().find_map(|fact| match fact {
            Fact::TabOpened { target_id } => tabs.iter().find(|tab| tab.target_id() == target_id),
            _ => None,
        });
        if let Some(tab) = opened {
            let (promise, (name, _)) = (self.variable("popup"), self.variable_of(tab.id()));
            self.line(format!("const {promise} = {}.waitForEvent('popup');", self.page));
            outcomes.push(format!("const {name} = await {promise};"));
        }
        if facts.iter().any(|fact| matches!(fact, Fact::Download { .. })) {
            let promise = self.variable("download");
            self.line(format!("const {promise} = {}.waitForEvent('download');", self.page));
            outcomes.push(format!("expect(await (await {promise}).failure()).toBeNull();"));
            self.assertions += 1;
        }
        outcomes
    }

    fn write_action(&mut self, step: &FinishedStep) -> Result {
        if let Some(url) = step.action.destination() {
            self.go_to(&url.into());
        }
        match &step.action {
            Action::NavigatePage(navigation) => match navigation.kind {
                Some(NavigationKind::Back) => self.act_on_page("goBack()"),
                Some(NavigationKind::Forward) => self.act_on_page("goForward()"),
                Some(NavigationKind::Reload) => self.act_on_page("reload()"),
                Some(NavigationKind::Url) | None => {}
            },
            Action::ClosePage(_) => self.act_on_page("close()"),
            Action::Click(_) => self.write_gestures(&step.gestures, FieldValue { secret: None, typed: 0 })?,
            Action::PressKey(_) => {
                if let Some((text, field)) = step.keyed_secret() {
                    let secret = self.secret_in(&text, Some(field)).unwrap_or_default();
                    self.act_on_page(format!("keyboard.type({secret})"));
                } else if let Some(Gesture::Press(key)) = step.gestures.first() {
                    self.press(key, step.gestures.len());
                }
            }
            Action::ClickAt(ClickAt { x, y, dbl_click, .. }) => {
                self.act_on_page(format!("mouse.{}({x}, {y})", if *dbl_click { "dblclick" } else { "click" }));
            }
            Action::Hover(Hover { uid, x, y, .. }) => {
                if let Some(subject) = self.looked_up(step, Some(uid))? {
                    self.act(&subject, format!("hover({})", options([point("position", *x, *y)])));
                }
            }
            Action::Fill(_) | Action::FillForm(_) => self.write_fields(step)?,
            Action::TypeText(typing) => self.write_typing(step, typing),
            Action::Drag(drag) => self.write_drag(step, drag)?,
            Action::UploadFile(upload) => self.write_upload(step, &upload.file_paths)?,
            Action::Scroll(scroll) => self.write_scroll(step, scroll)?,
            Action::ResizePage(size) => self.set_size(size.width, size.height),
            Action::Emulate(emulate) => self.write_emulation(step, &emulate.permissions),
            Action::EvaluateScript(script) => self.write_script(script.function.as_deref().unwrap_or_default())?,
            Action::ManageStorage(ManageStorage { file_path: Some(path), .. }) => {
                self.storage_state = Some(self.cx.files().resolve(path)?.display().to_string());
            }
            // Their code is that of a page's variable, of the step that opened the dialog, or of an assertion.
            Action::NewPage(_) | Action::SelectPage(_) | Action::HandleDialog(_) | Action::WaitFor(_) => {}
            Action::ManageStorage(_) | Action::Other(_) => {}
        }
        Ok(())
    }

    fn write_script(&mut self, function: &str) -> Result {
        let secret = || Failure::new("Its script holds a secret.").next("Type the value with fill instead.");
        let source = self.censor.open(&function.into()).ok_or_else(secret)?;
        let end = if source.lines().last().is_some_and(|line| line.contains("//")) { "\n" } else { "" };
        self.act_on_page(format!("evaluate({}{end})", source.trim().trim_end_matches(';')));
        Ok(())
    }

    fn set_size(&mut self, width: u32, height: u32) {
        self.act_on_page(format!("setViewportSize({{ width: {width}, height: {height} }})"));
    }

    /// What only a new context takes is in `test.use`.
    fn write_emulation(&mut self, step: &FinishedStep, permissions: &[String]) {
        let emulation = &step.emulation;
        if let Some(viewport) = emulation.viewport {
            self.set_size(viewport.width, viewport.height);
        }
        let names = [
            ("colorScheme", "prefers-color-scheme"),
            ("reducedMotion", "prefers-reduced-motion"),
            ("forcedColors", "forced-colors"),
            ("contrast", "prefers-contrast"),
        ];
        let features = names.map(|(name, feature)| Some((name, emulation.media.get(feature)?)));
        let all = features.into_iter().chain([emulation.media_type.as_ref().map(|it| ("media", it))]);
        let media = options(all.map(|it| it.map(|(name, value)| format!("{name}: {}", string(value)))));
        if !media.is_empty() {
            self.act_on_page(format!("emulateMedia({media})"));
        }
        self.act("context", format!("setOffline({})", emulation.network.is_some_and(|it| it.name == "Offline")));
        let located = emulation.geolocation.map(|_| "geolocation");
        let permissions: Vec<_> = permissions.iter().map(String::as_str).chain(located).map(string).collect();
        if !permissions.is_empty() {
            self.act("context", format!("grantPermissions([{}])", permissions.join(", ")));
        }
        if let Some((latitude, longitude)) = emulation.geolocation {
            self.act("context", format!("setGeolocation({{ latitude: {latitude}, longitude: {longitude} }})"));
        }
    }

    /// `None` if it names no secret and is none.
    fn secret_in(&mut self, value: &str, field: Option<&Locator>) -> Option<String> {
        let pieces = Piece::split(value);
        if pieces.iter().any(|piece| piece.secret_name().is_some()) {
            let parts = pieces.iter().map(|piece| match piece {
                Piece::Plain(text) => self.text_or_secret(text, "text"),
                Piece::Secret(name) => self.secret(name),
            });
            let sum = parts.collect::<Vec<_>>().join(" + ");
            return Some(if pieces.len() > 1 { format!("({sum})") } else { sum });
        }
        let label = field.map(|it| it.label.clone()).unwrap_or_default();
        let is_secret =
            field.is_some_and(|it| it.is_password) || self.censor.open_entry(&value.into(), &label).is_none();
        (is_secret && !value.is_empty()).then(|| self.secret(&self.censor.secret_name(&value.into(), &label)))
    }

    fn write_fields(&mut self, step: &FinishedStep) -> Result {
        let each = step.gestures.chunk_by(|_, next| !matches!(next, Gesture::Lookup(..)));
        for (filled, gestures) in step.action.fields().iter().zip(each) {
            let field = gestures.iter().rev().find_map(|gesture| match gesture {
                Gesture::Focus(field) | Gesture::Lookup(_, field, _) => Some(field),
                _ => None,
            });
            let secret = self.secret_in(&filled.value, field);
            self.write_gestures(gestures, FieldValue { secret, typed: 0 })?;
        }
        Ok(())
    }

    fn write_typing(&mut self, step: &FinishedStep, TypeText { text, submit_key }: &TypeText) {
        let field = step.typed_field();
        let typed = self.secret_in(text, field).unwrap_or_else(|| string(&text.replace("$${secret:", "${secret:")));
        self.act_on_page(format!("keyboard.type({typed})"));
        let mut presses = step.gestures.iter().filter(|it| matches!(it, Gesture::Press(_)));
        if submit_key.as_ref().is_some_and(|key| !key.is_empty())
            && let Some(Gesture::Press(key)) = presses.next_back()
        {
            self.press(key, 1);
        }
    }

    fn press(&mut self, key: &str, times: usize) {
        // Playwright has one name for the key of shortcuts on every system.
        let key = string(&key.replace("Control+", "ControlOrMeta+"));
        let repeat = if times > 1 { format!("for (let i = 0; i < {times}; i++) ") } else { String::new() };
        self.line(format!("{repeat}await {}.keyboard.press({key});", self.page));
    }

    fn write_gestures(&mut self, mut gestures: &[Gesture], mut value: FieldValue) -> Result {
        let is_character = |gesture: &Gesture| matches!(gesture, Gesture::Press(key) if key.chars().count() == 1);
        let whole = |value: &FieldValue, text: &str| value.secret.clone().unwrap_or_else(|| string(text));
        while let [first, rest @ ..] = gestures {
            let mut taken = 1;
            match (first, rest.first()) {
                (Gesture::Focus(field), Some(Gesture::Insert(text))) if field.is_input => {
                    self.act(&self.locator(field)?, format!("fill({})", whole(&value, text)));
                    taken = 2;
                }
                (Gesture::Focus(field), _) => {
                    self.act(
                        &self.locator(field)?,
                        if field.is_input && field.is_shown { "selectText()" } else { "focus()" },
                    );
                }
                (Gesture::Insert(text), _) => self.act_on_page(format!("keyboard.insertText({})", whole(&value, text))),
                (Gesture::Press(key), _) if !is_character(first) => {
                    taken =
                        gestures.iter().take_while(|it| matches!(it, Gesture::Press(other) if other == key)).count();
                    // A field's mask has refused the whole value, which is now typed again.
                    value.typed = if key == "Backspace" { 0 } else { value.typed };
                    self.press(key, taken);
                }
                (Gesture::Press(_), _) => {
                    let keys = gestures.iter().take_while(|it| is_character(it));
                    let text: String =
                        keys.filter_map(|it| if let Gesture::Press(key) = it { Some(&**key) } else { None }).collect();
                    let (start, end) = (value.typed, value.typed + text.encode_utf16().count());
                    (taken, value.typed) = (text.chars().count(), end);
                    let is_all = start == 0 && !gestures[taken..].iter().any(is_character);
                    let part =
                        value.secret.as_ref().filter(|_| !is_all).map(|it| format!("{it}.slice({start}, {end})"));
                    self.act_on_page(format!("keyboard.type({})", part.unwrap_or_else(|| whole(&value, &text))));
                }
                (Gesture::Click { target, click, is_tap }, _) => self.write_click(target, click, *is_tap)?,
                (Gesture::Assign(field, values), _) => {
                    let verb = if field.is_select { "selectOption" } else { "fill" };
                    self.act(
                        &self.locator(field)?,
                        format!("{verb}({})", list(values.iter().map(|it| whole(&value, it)))),
                    );
                }
                (Gesture::DragBy(slider, across, down), _) => {
                    self.drag_along(&self.locator(slider)?, None, &[(across.round(), down.round())]);
                }
                (Gesture::Lookup(..) | Gesture::Typing(_) | Gesture::Files(_) | Gesture::Drop, _) => {}
            }
            gestures = &gestures[taken..];
        }
        Ok(())
    }

    fn write_click(&mut self, target: &Locator, click: &Click, is_tap: bool) -> Result {
        let given = point("position", click.offset.x, click.offset.y);
        let found = target.point.and_then(|(x, y)| point("position", Some(x.into()), Some(y.into())));
        let modifiers: Vec<_> = click.modifiers.names().map(string).collect();
        let settings = options([
            (click.button != Button::Left).then(|| format!("button: {}", string(click.button.name()))),
            (click.count > 2).then(|| format!("clickCount: {}", click.count)),
            (!modifiers.is_empty()).then(|| format!("modifiers: [{}]", modifiers.join(", "))),
            given.or(found),
            // A part of the same widget lies over it, which Playwright would take for an obstacle.
            target.point.map(|_| "force: true".into()),
        ]);
        let verb = if click.count == 2 {
            "dblclick"
        } else if is_tap {
            "tap"
        } else {
            "click"
        };
        self.act(&self.locator(target)?, format!("{verb}({settings})"));
        Ok(())
    }

    /// Each of `moves` is relative to where the drag begins: at `start`, or in the middle.
    fn drag_along(&mut self, subject: &str, start: Option<(f64, f64)>, moves: &[(f64, f64)]) {
        let bounds = self.variable("box");
        let position = start.and_then(|(x, y)| point("position", Some(x), Some(y)));
        self.act(subject, format!("hover({})", options([position])));
        self.line(format!("const {bounds} = await {subject}.boundingBox() ?? {{ x: 0, y: 0, width: 0, height: 0 }};"));
        self.act_on_page("mouse.down()");
        for (across, down) in moves {
            let along = |axis: &str, side: &str, start: Option<f64>, distance: f64| match start {
                Some(start) => format!("{bounds}.{axis} + {}", start + distance),
                None => format!("{bounds}.{axis} + {bounds}.{side} / 2 + {distance}"),
            };
            let (x, y) =
                (along("x", "width", start.map(|it| it.0), *across), along("y", "height", start.map(|it| it.1), *down));
            self.act_on_page(format!("mouse.move({x}, {y}, {{ steps: 10 }})").replace("+ -", "- "));
        }
        self.act_on_page("mouse.up()");
    }

    fn write_drag(&mut self, step: &FinishedStep, drag: &Drag) -> Result {
        let source = self.looked_up(step, Some(&drag.from_uid))?.unwrap_or_default();
        let end = point("targetPosition", drag.to_x, drag.to_y);
        let target = self.looked_up(step, drag.to_uid.as_deref())?.or(end.is_some().then(|| source.clone()));
        match (target, drag.path.as_deref().unwrap_or_default()) {
            (Some(target), _) => {
                let start = point("sourcePosition", drag.from_x, drag.from_y);
                self.act(&source, format!("dragTo({target}, {})", options([start, end, Some("steps: 10".into())])));
            }
            (None, [first, rest @ ..]) => {
                let moves: Vec<_> = rest.iter().map(|it| (it.x - first.x, it.y - first.y)).collect();
                self.drag_along(&source, Some((first.x, first.y)), &moves);
            }
            (None, []) => {
                let distance = (drag.delta_x.unwrap_or_default(), drag.delta_y.unwrap_or_default());
                self.drag_along(&source, drag.from_x.zip(drag.from_y), &[distance]);
            }
        }
        Ok(())
    }

    fn write_upload(&mut self, step: &FinishedStep, paths: &[FilePath]) -> Result {
        let paths = paths.iter().map(|path| Ok(string(&self.cx.files().resolve(path)?.display().to_string())));
        let paths = list(paths.collect::<Result<Vec<_>>>()?);
        match step.gestures.last() {
            Some(Gesture::Files(input)) => self.act(&self.locator(input)?, format!("setInputFiles({paths})")),
            Some(Gesture::Click { target, click, is_tap }) => {
                let chooser = self.variable("chooser");
                self.line(format!("const {chooser} = {}.waitForEvent('filechooser');", self.page));
                self.write_click(target, click, *is_tap)?;
                self.act(&format!("(await {chooser})"), format!("setFiles({paths})"));
            }
            _ => return Err(Failure::new("Its files were dropped.").next("Use a file input, or give a .json path.")),
        }
        Ok(())
    }

    fn write_scroll(&mut self, step: &FinishedStep, scroll: &Scroll) -> Result {
        let (subject, across, down) = (self.looked_up(step, scroll.uid.as_deref())?, scroll.delta_x, scroll.delta_y);
        let wanted = scroll.until_text.as_deref().filter(|text| !text.trim().is_empty());
        if let Some(subject) = &subject
            && across.or(down).is_none()
            && wanted.is_none()
        {
            self.act(subject, "scrollIntoViewIfNeeded()");
            return Ok(());
        }
        match subject {
            Some(subject) => self.act(&subject, "hover({ force: true })"),
            None => self.act_on_page("locator('html').hover({ force: true })"),
        }
        let down = down.unwrap_or(if across.is_some() { 0.0 } else { 400.0 });
        let wheel = format!("await {}.mouse.wheel({}, {down});", self.page, across.unwrap_or_default());
        let Some(wanted) = wanted else {
            self.line(wheel);
            return Ok(());
        };
        let text = self.text_or_secret(wanted, "text");
        self.line("await expect(async () => {");
        self.line(format!("  {wheel}"));
        self.line(format!(
            "  await expect({}.getByText({text}).first()).toBeInViewport({{ timeout: 100 }});",
            self.page
        ));
        self.line(format!("}}).toPass({});", code::options([Some("intervals: [0]".into())])));
        self.assertions += 1;
        Ok(())
    }
}
