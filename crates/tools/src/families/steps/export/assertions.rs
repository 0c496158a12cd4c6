//! What a test asserts: the steps' own waits, and those of their effects that another run will have too.

use tabscope_interact::locator::{By, Locator};
use tabscope_page::snapshot::Node;
use tabscope_page::{Fact, logs};
use url::Url;

use super::code::{self, literal, loosened, options, string, words};
use super::observe::{MIN_LETTERS, Seen, TextHolder};
use super::run::FinishedStep;
use super::writer::Writer;
use crate::action::{Action, ElementState, TypeText, WaitFor};
use crate::families::steps::stable::volatile_parts;
use crate::prelude::*;

/// For each step, besides its URL and its requests.
const MAX_EFFECTS: usize = 3;
const MAX_RESPONSES: usize = 2;

/// What an assertion is about, and its matcher.
type Assertion = (String, String);

impl Writer<'_> {
    pub fn assert(&mut self, subject: &str, matcher: &str) {
        self.line(format!("await expect({subject}).{matcher};"));
        self.assertions += 1;
    }

    pub fn write_assertions(&mut self, step: &FinishedStep) -> Result {
        if let Action::WaitFor(wait) = &step.action {
            return self.write_wait(step, wait);
        }
        let has_moved = step.urls[0] != step.urls[1] && step.action.is_input();
        if has_moved && let Some(url) = self.url_pattern(&step.urls[1], true) {
            self.assert(&self.page.clone(), &format!("toHaveURL({url})"));
        }
        let mut assertions: Vec<Assertion> = Vec::new();
        // That a field holds what was just typed tells nothing of the app.
        let is_entry = matches!(
            step.action,
            Action::Fill(_) | Action::FillForm(_) | Action::TypeText(TypeText { submit_key: None, .. })
        );
        for observation in &step.observations {
            let assertion = match &observation.seen {
                Seen::Shown(locator, node) => self.about_shown(locator, node),
                Seen::State(_, "value" | "expanded", _) if is_entry => None,
                Seen::State(locator, state, value) => self.about_state(locator, state, value.as_ref()),
                Seen::Gone(query) => code::calls(std::slice::from_ref(query), |text| self.censor.open_stable(text))
                    .map(|calls| (format!("{}{calls}", self.page), "toBeHidden()".into())),
            };
            assertions.extend(assertion.filter(|it| !assertions.contains(it)));
        }
        assertions.iter().take(MAX_EFFECTS).for_each(|(subject, matcher)| self.assert(subject, matcher));
        Ok(())
    }

    fn about_shown(&self, locator: &Locator, node: &Node) -> Option<Assertion> {
        let text = self.censor.open(&locator.text)?;
        // It tells of something under way, which may be over before a test looks.
        if text.ends_with('…') || text.ends_with("...") {
            return None;
        }
        let letters = text.chars().filter(|it| it.is_alphabetic()).count();
        if let Some((pattern, letters)) = loosened(&text, &self.censor.typed, words) {
            let root = code::root(&self.page, locator, self.censor)?;
            let subject = format!("{root}.getByText(/{pattern}/).filter({{ visible: true }}).first()");
            return (letters >= MIN_LETTERS).then(|| (subject, "toBeVisible()".into()));
        }
        let is_by_words = |by| matches!(by, By::Role | By::Label | By::Text);
        let is_fit = |query: &tabscope_interact::locator::Query| query.by != By::Text || letters >= MIN_LETTERS;
        let (last, subject) = code::best(&self.page, locator, self.censor, is_fit)?;
        let matcher = match () {
            () if last.nth.is_some() || subject.contains(":nth-of-type(") && letters < MIN_LETTERS => return None,
            () if is_by_words(last.by) && !last.text.is_empty() => "toBeVisible()".into(),
            () if text.is_empty() => (node.interactive && last.by != By::Css).then_some("toBeVisible()")?.into(),
            () if locator.is_text_whole => format!("toHaveText({})", string(&text)),
            () => format!("toContainText({})", string(&text)),
        };
        Some((subject, matcher))
    }

    fn about_state(&self, locator: &Locator, state: &str, value: Option<&Untrusted>) -> Option<Assertion> {
        let value = value.map_or(Some(String::new()), |value| self.censor.open_stable(value))?;
        let is_on = value == "true";
        let matcher = match state {
            "checked" if value != "mixed" => if is_on { "toBeChecked()" } else { "not.toBeChecked()" }.into(),
            "disabled" => if is_on { "toBeDisabled()" } else { "toBeEnabled()" }.into(),
            "value" if locator.is_input && !locator.is_password => format!("toHaveValue({})", string(&value)),
            "expanded" | "pressed" | "selected" if is_on && locator.aria_states.iter().any(|it| it == state) => {
                format!("toHaveAttribute('aria-{state}', 'true')")
            }
            _ => return None,
        };
        Some((self.locator(locator).ok()?, matcher))
    }

    /// A string or a regular expression. A number that is a whole segment of a path is taken for an id.
    fn url_pattern(&self, url: &Untrusted, may_be_string: bool) -> Option<String> {
        let masked = self.cx.masker().strict().show(url);
        let parsed = Url::parse(&masked).ok().filter(Url::has_host)?;
        let is_stable = |text: &str| !text.contains("redacted") && volatile_parts(text, &self.censor.typed).is_empty();
        let is_fixed = |segment: &str| is_stable(segment) && (segment.is_empty() || segment.parse::<u64>().is_err());
        let route =
            parsed.fragment().filter(|it| it.starts_with('/')).map(|it| it.split('?').next().unwrap_or_default());
        let pattern = |path: &str| {
            let segments = path.split('/').map(|it| if is_fixed(it) { literal(it) } else { "[^/]+".into() });
            segments.collect::<Vec<_>>().join("\\/")
        };
        let rest = &parsed[url::Position::AfterPath..];
        if may_be_string
            && parsed.path().split('/').chain(route.unwrap_or_default().split('/')).all(is_fixed)
            && is_stable(rest)
        {
            return Some(string(self.relative(parsed.as_str())));
        }
        let end = route.map_or_else(|| pattern(parsed.path()), |route| format!("#{}", pattern(route)));
        Some(format!("/{end}($|[?#])/"))
    }

    /// Begins a wait for each request with which the step sent something to the app. Gives the lines that end them.
    pub fn expect_responses(&mut self, step: &FinishedStep, facts: &[&Fact]) -> Vec<String> {
        let own = self.censor.open(&step.urls[0]).and_then(|url| Url::parse(&url).ok());
        let requests = facts
            .iter()
            .filter_map(|it| if let Fact::Request(id) = it { logs::request(&step.page, *id) } else { None });
        let sent =
            requests.filter(|it| it.is_fetch() && !matches!(&*it.method, "GET" | "OPTIONS") && !it.is_for_dev_server());
        let mut expected = Vec::new();
        for request in sent.filter(|it| own.as_ref().is_some_and(|own| it.goes_to_host_of(own))) {
            let found =
                self.url_pattern(&request.url(), false).zip(request.status().filter(|it| !(300..400).contains(it)));
            let found = found.map(|(pattern, status)| (string(&request.method), pattern, status));
            expected
                .extend(found.filter(|it| expected.iter().all(|own: &(_, _, _)| (&own.0, &own.1) != (&it.0, &it.1))));
        }
        let expect = |(method, pattern, status)| {
            let name = self.variable("response");
            let test = format!("r => r.request().method() === {method} && {pattern}.test(r.url())");
            self.line(format!("const {name} = {}.waitForResponse({test});", self.page));
            self.assertions += 1;
            format!("expect((await {name}).status()).toBe({status});")
        };
        expected.into_iter().take(MAX_RESPONSES).map(expect).collect()
    }

    fn write_wait(&mut self, step: &FinishedStep, wait: &WaitFor) -> Result {
        let timeout = options([wait.timeout.filter(|ms| *ms > 5000).map(|ms| format!("timeout: {ms}"))]);
        let with_timeout = |first: String| if timeout.is_empty() { first } else { format!("{first}, {timeout}") };
        let counts_hidden = wait.visible == Some(false);
        let shown = if counts_hidden { "" } else { ".filter({ visible: true })" };
        let root = step.text_holder.as_ref().and_then(|it| code::root(&self.page, &it.locator, self.censor));
        let root = root.unwrap_or(self.page.clone());
        let by_text =
            |writer: &mut Self, text: &str| format!("{root}.getByText({})", writer.text_or_secret(text.trim(), "text"));
        match &step.text_holder {
            Some(TextHolder { locator, node, is_in_text: false }) => {
                let value = node.value().and_then(|value| self.about_state(locator, "value", Some(&value)));
                let (subject, matcher) = value.map_or_else(
                    || Ok::<_, Failure>((self.locator(locator)?, format!("toBeVisible({timeout})"))),
                    Ok,
                )?;
                self.assert(&subject, &matcher);
            }
            _ => {
                let texts: Vec<_> = wait.text.iter().map(|text| by_text(self, text)).collect();
                let any = texts.into_iter().reduce(|all, other| format!("{all}.or({other})"));
                let matcher = format!("{}({timeout})", if counts_hidden { "toBeAttached" } else { "toBeVisible" });
                any.iter().for_each(|any| self.assert(&format!("{any}{shown}.first()"), &matcher));
            }
        }
        for text in &wait.text_gone {
            let subject = by_text(self, text) + shown;
            self.assert(&subject, &format!("toHaveCount({})", with_timeout("0".into())));
        }
        if let Some(part) = wait.url.as_deref().and_then(|part| self.censor.open(&part.into())) {
            let pattern = self.relative(&part).split('*').map(literal).collect::<Vec<_>>().join(".*");
            self.assert(&self.page.clone(), &format!("toHaveURL({})", with_timeout(format!("/{pattern}/"))));
        }
        let Some(wanted) = &wait.uid else { return Ok(()) };
        let subject = match step.lookup(wanted) {
            Some((locator, _)) => self.locator(locator)?,
            // It had gone before the wait began.
            None => match code::by_description(wanted, self.censor) {
                Some(calls) => format!("{}{calls}", self.page),
                None => return Ok(()),
            },
        };
        let matcher = match wait.state.or(wait.value.is_none().then_some(ElementState::Visible)) {
            Some(ElementState::Visible) => "toBeVisible",
            Some(ElementState::Hidden) => "toBeHidden",
            Some(ElementState::Enabled) => "toBeEnabled",
            Some(ElementState::Disabled) => "toBeDisabled",
            Some(ElementState::Checked) => "toBeChecked",
            Some(ElementState::Unchecked) => "not.toBeChecked",
            None => "",
        };
        if !matcher.is_empty() {
            self.assert(&subject, &format!("{matcher}({timeout})"));
        }
        if let Some((value, (field, _))) = wait.value.as_deref().zip(step.lookup(wanted)) {
            let value = if field.is_password {
                self.secret(&self.censor.secret_name(&value.into(), &field.label))
            } else {
                self.text_or_secret(value, "value")
            };
            let (subject, matcher) = match (field.is_input, field.is_select) {
                (true, _) => (subject, "toHaveValue"),
                (_, true) => (subject + ".locator('option:checked')", "toHaveText"),
                _ => (subject, "toHaveText"),
            };
            self.assert(&subject, &format!("{matcher}({})", with_timeout(value)));
        }
        Ok(())
    }
}
