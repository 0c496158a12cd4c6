//! The frame of a Playwright test.

use std::fmt::Write;
use std::path::Path;

use tabscope_page::Emulation;
use url::Url;

use super::code::string;
use super::run::{FinishedStep, Run};
use super::writer::Writer;
use crate::action::{Action, NewPage};
use crate::families::steps::stable::Censor;
use crate::options::browser::STORAGE_STATE;
use crate::prelude::*;
use crate::sign_in::state_file;

const SECRET_FUNCTION: &str = "function secret(name = '') {
  const value = process.env[name];
  if (!value) throw new Error(`Set the environment variable ${name}.`);
  return value;
}
";

/// Playwright ignores a state's session storage. Only a document of its origin can set that.
const SESSION_STORAGE_LOADER: &str = "const { readFileSync } = await import('node:fs');
for (const { origin, sessionStorage: entries } of JSON.parse(readFileSync(String(storageState), 'utf8')).origins) {
  if (!entries) continue;
  await page.route(`${origin}/`, route => route.fulfill({ contentType: 'text/html', body: '' }), { times: 1 });
  await page.goto(`${origin}/`);
  await page.evaluate(all => { for (const { name, value } of all) sessionStorage.setItem(name, value); }, entries);
}
";

const ERROR_LISTENERS: &str = "const errors = new Set();
const answers = [];
context.on('request', request => answers.push(request.response().catch(() => {})));
context.on('weberror', event => errors.add(event.error().message));
context.on('response', response => {
  if (response.status() >= 400 && !response.url().endsWith('/favicon.ico')) errors.add(`${response.status()} ${response.url()}`);
});
context.on('requestfailed', request => {
  if (request.failure()?.errorText !== 'net::ERR_ABORTED') errors.add(`Failed: ${request.url()}`);
});
";

/// The last step's requests may fail after it has returned. One that stays open is waited for only so long.
const ERROR_CHECK: &str = "const nextFrame = () => Promise.all(context.pages().map(each => each.waitForFunction(() => new Promise(requestAnimationFrame))));
await nextFrame();
await Promise.race([Promise.all(answers), new Promise(giveUp => setTimeout(giveUp, 3000))]);
await nextFrame();
expect([...errors]).toEqual([]);";

pub struct Test {
    pub source: String,
    pub assertions: usize,
    pub notes: Vec<String>,
}

impl Writer<'_> {
    /// Gives whether the page had to be opened where the steps found it.
    fn turn_to(&mut self, step: &FinishedStep) -> bool {
        let is_new;
        (self.page, is_new) = self.variable_of(step.page.id());
        if is_new && self.page != "page" {
            let is_isolated = matches!(step.action, Action::NewPage(NewPage { isolated_context: Some(_), .. }));
            let opener = if is_isolated { "(await browser.newContext())" } else { "context" };
            self.line(format!("const {} = await {opener}.newPage();", self.page));
        }
        let url = if step.urls[0].is_empty() { &step.urls[1] } else { &step.urls[0] };
        let is_elsewhere = is_new && step.action.destination().is_none() && *url != "about:blank";
        if is_elsewhere {
            self.go_to(url);
        }
        is_elsewhere
    }

    /// The options that only a new context takes, and those that the page had before the steps.
    fn settings(&self, run: &Run) -> Vec<String> {
        let first = run.start.as_ref().map(|start| start.emulation.clone()).unwrap_or_default();
        let Emulation { user_agent, locale, timezone, viewport, .. } =
            run.steps.last().map(|step| step.emulation.clone()).unwrap_or_default();
        let text = |name: &str, value: Option<&String>| Some(format!("{name}: {}", string(value?)));
        let size = run.start.as_ref().and_then(|start| start.size);
        let settings = [
            self.base.as_ref().map(|base| format!("baseURL: process.env.BASE_URL ?? {}", string(base))),
            size.map(|(width, height)| format!("viewport: {{ width: {width}, height: {height} }}")),
            viewport.filter(|it| it.is_mobile).map(|_| "isMobile: true".into()),
            viewport.filter(|it| it.has_touch).map(|_| "hasTouch: true".into()),
            text("userAgent", user_agent.as_ref()),
            text("locale", locale.as_ref()),
            text("timezoneId", timezone.as_ref()),
            text("colorScheme", first.media.get("prefers-color-scheme")),
            text("storageState", self.storage_state.as_ref()),
        ];
        settings.into_iter().flatten().collect()
    }
}

/// The origin of the first page on the web.
fn base_of(run: &Run, censor: &Censor) -> Option<String> {
    let first = run.steps.iter().flat_map(|step| match step.action.destination() {
        Some(url) => [Untrusted::from(url), step.urls[1].clone()],
        None => step.urls.clone(),
    });
    let urls = first.filter_map(|url| Url::parse(&censor.as_url(&url, &mut Vec::new())).ok());
    urls.filter(|url| url.scheme().starts_with("http")).map(|url| url.origin().ascii_serialization()).next()
}

pub fn write(cx: &Cx, run: &Run, path: &Path, censor: &Censor, is_strict: bool) -> Result<Test> {
    let mut writer = Writer {
        cx,
        censor,
        base: base_of(run, censor),
        page: String::new(),
        pages: Vec::new(),
        lines: if is_strict { ERROR_LISTENERS.lines().chain([""]).map(String::from).collect() } else { Vec::new() },
        storage_state: cx.options().text(&STORAGE_STATE).map(String::from),
        secrets: Vec::new(),
        variables: 0,
        assertions: 0,
    };
    let mut begins_midway = false;
    for (at, step) in run.steps.iter().enumerate().filter(|(_, step)| super::actions::has_code(&step.action)) {
        let (assertions, later) = (writer.assertions, &run.steps[at + 1..]);
        begins_midway |= writer.turn_to(step);
        let number = at + 1;
        writer.write_step(step, later).map_err(|failure| failure.after(format!("Step {number}:")))?;
        // A paragraph is some actions and what they must bring about.
        if writer.assertions > assertions
            && later.first().is_some_and(|next| !matches!(next.action, Action::WaitFor(_)))
        {
            writer.line("");
        }
    }
    if is_strict {
        ERROR_CHECK.lines().for_each(|line| writer.line(line));
        writer.assertions += 1;
    }
    let state = writer.storage_state.as_deref().map(Path::new);
    let state = state.and_then(|path| state_file::parse(path, std::fs::File::open(path)).ok()).unwrap_or_default();
    if state.has_session_storage() {
        writer.lines.splice(..0, SESSION_STORAGE_LOADER.lines().chain([""]).map(String::from));
    }
    let may_have_state = run.start.as_ref().is_some_and(|start| start.may_have_state);
    let notes = [
        (!writer.secrets.is_empty()).then(|| format!("It reads these environment variables: {}.", writer.secrets.join(", "))),
        (writer.assertions == 0).then(|| "Nothing that the steps did was stable enough to assert. Add a wait_for step.".into()),
        begins_midway.then(|| "It begins by loading the URL that the page had, without what was done there before.".into()),
        (may_have_state && writer.storage_state.is_none()).then(|| {
            "It starts without this browser's cookies. If it needs a sign-in, begin with those steps or with manage_storage load.".into()
        }),
    ];
    let notes = notes.into_iter().flatten().chain(crate::sentences::needed_playwright(&state)).collect();
    let source = source_of(&writer, run, path);
    if tabscope_reply::holds_mask(&source) {
        return Err(Failure::new("A step holds the mask, which no page has.").next("Leave that text out of it."));
    }
    Ok(Test { source, assertions: writer.assertions, notes })
}

fn source_of(writer: &Writer, run: &Run, path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let title = name.split('.').next().unwrap_or_default().replace(['-', '_'], " ");
    let body = writer.lines.join("\n");
    let uses =
        |name: &str| writer.lines.iter().any(|line| line.starts_with(name) || line.contains(&format!("await {name}.")));
    let mut fixtures: Vec<_> =
        ["page"].into_iter().chain(["context", "browser"].into_iter().filter(|it| uses(it))).collect();
    fixtures.extend(body.starts_with(SESSION_STORAGE_LOADER).then_some("storageState"));
    let mut source = String::from("import { test, expect } from '@playwright/test';\n\ntest.use({\n");
    source.extend(writer.settings(run).iter().map(|setting| format!("  {setting},\n")));
    source += "});\n\n";
    if !writer.secrets.is_empty() {
        source.extend([SECRET_FUNCTION, "\n"]);
    }
    let _ = writeln!(source, "test({}, async ({{ {} }}) => {{", string(&title), fixtures.join(", "));
    // A script's own lines are left as they are, since one may lie within a template.
    let indented = writer.lines.iter().map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") });
    source.extend(indented.take(writer.lines.len() - usize::from(body.ends_with('\n'))));
    source + "});\n"
}
