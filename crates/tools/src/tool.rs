//! A tool is declared once. Its schema, argument checks, command and reference entry all come from here.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tabscope_page::Page;

use crate::failure::{Failure, Result};
use crate::files::OVERWRITE;
use crate::options::switches::{Category, PAGE_ID_ROUTING};
use crate::options::{Flag, Options};
use crate::schema;

pub const DEFAULT_DEADLINE: Duration = Duration::from_secs(30);

/// What a tool needs of its page, and so what it waits for and what interrupts it.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Takes its turn in the page's lane. Fails at once when a dialog opens, or the page crashes or closes.
    Read,
    /// As `Read`, but its own input may open a dialog or close the page: see `Cx::give_input`.
    Act,
    /// Takes its turn, and works on a page that is stuck, crashed or showing a dialog.
    Recover,
    /// Takes its turn, and nothing interrupts it but its deadline: its steps look after themselves.
    Steps,
    /// Waits outside the lane. Fails at once when a dialog opens, or the page crashes or closes.
    Watch,
    /// Outside the lane, and nothing interrupts it but its deadline.
    Free,
}

/// How a call finds its page.
#[derive(Clone, Copy, PartialEq)]
pub enum Routing {
    /// It needs no page, and starts no browser by itself.
    None,
    /// By `pageId`, which may be left out where only one page can be meant.
    ById,
    /// As `ById`, but a call that could mean several pages gets none.
    IfClear,
    /// By `pageId`, which is what the tool is about, so it is listed even without `--pageIdRouting`.
    Subject,
    /// By the argument of this name, if the tool has one; else the page last used.
    LastUsed(Option<&'static str>),
    /// The page last used. In a person's browser, a tab of its own: any other would be one that the person is using.
    OwnTab,
}

/// For a tool that takes nothing but its page.
#[derive(Deserialize, JsonSchema)]
pub struct NoArguments {}

type Handler<C> = Box<dyn Fn(C, Option<Arc<Page>>, Value) -> BoxFuture<'static, Result> + Send + Sync>;

/// Answers a call before its page is looked for, and says whether it did.
type EarlyAnswer<C> = fn(&C, &Map<String, Value>) -> bool;

/// `C` is the context that its handler is given.
pub struct Tool<C> {
    pub name: &'static str,
    pub description: &'static str,
    pub category: &'static Category,
    pub access: Access,
    pub routing: Routing,
    pub deadline: Duration,
    pub read_only: bool,
    pub writes_files: bool,
    /// How to do the job when an argument holds the mask.
    pub way_without_mask: Option<&'static str>,
    pub bare: bool,
    /// Switches that must be on, besides that of the category.
    pub needs: Vec<&'static Flag>,
    /// A switch that replaces the usual tools by the few that name it here.
    pub mode: Option<&'static Flag>,
    /// Arguments that are listed only when the switch of this name is on.
    gated: Vec<(&'static str, &'static str)>,
    positional: Option<&'static [&'static str]>,
    pub early: Option<EarlyAnswer<C>>,
    own_schema: fn() -> Value,
    path_arguments: OnceLock<Vec<String>>,
    schema: OnceLock<Map<String, Value>>,
    pub handler: Handler<C>,
}

/// A tool as clients see it.
#[derive(Clone)]
pub struct ToolInfo {
    pub name: &'static str,
    pub description: &'static str,
    pub category: &'static str,
    pub read_only: bool,
    /// The flag that switches it on, if it is off by default.
    pub enabled_by: Option<&'static str>,
    pub schema: Map<String, Value>,
    /// The arguments that a command line takes without their names.
    pub positional: Vec<String>,
}

impl<C: 'static> Tool<C> {
    /// A tool that works on one page, with [`Access::Read`] unless told otherwise. `pageId` is added to its arguments.
    pub fn on_page<A, F>(
        name: &'static str,
        category: &'static Category,
        description: &'static str,
        run: fn(C, Arc<Page>, A) -> F,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        F: Future<Output = Result> + Send + 'static,
    {
        let run = move |cx, page: Option<_>, args| Some(run(cx, page?, args));
        Self { routing: Routing::ById, access: Access::Read, ..Self::declare(name, category, description, run) }
    }

    /// A tool that needs no page.
    pub fn new<A, F>(
        name: &'static str,
        category: &'static Category,
        description: &'static str,
        run: fn(C, A) -> F,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        F: Future<Output = Result> + Send + 'static,
    {
        Self::declare(name, category, description, move |cx, _, args| Some(run(cx, args)))
    }

    fn declare<A, F>(
        name: &'static str,
        category: &'static Category,
        description: &'static str,
        run: impl Fn(C, Option<Arc<Page>>, A) -> Option<F> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        F: Future<Output = Result> + Send + 'static,
    {
        let handler = move |cx, page, args| {
            let args =
                serde_json::from_value(args).map_err(|error| Failure::invalid_arguments(name, &error.to_string()));
            match args.and_then(|args| run(cx, page, args).ok_or_else(|| Failure::new("No page found."))) {
                Ok(running) => running.boxed(),
                Err(failure) => std::future::ready(Err(failure)).boxed(),
            }
        };
        Self {
            name,
            description,
            category,
            access: Access::Free,
            routing: Routing::None,
            deadline: DEFAULT_DEADLINE,
            read_only: false,
            writes_files: false,
            way_without_mask: None,
            bare: false,
            needs: Vec::new(),
            mode: None,
            gated: Vec::new(),
            positional: None,
            early: None,
            own_schema: schema::generate::<A>,
            path_arguments: OnceLock::new(),
            schema: OnceLock::new(),
            handler: Box::new(handler),
        }
    }

    pub fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    pub fn routing(self, routing: Routing) -> Self {
        Self { routing, ..self }
    }

    /// In place of 30 s. It stretches under throttling, and beyond an argument named `timeout`.
    pub fn deadline(self, seconds: u64) -> Self {
        Self { deadline: Duration::from_secs(seconds), ..self }
    }

    /// No call of it changes a page, the browser or a file, so clients may skip asking for approval.
    pub fn read_only(self) -> Self {
        Self { read_only: true, writes_files: false, ..self }
    }

    /// Without this, a tool cannot write one. It adds the argument `overwrite`.
    pub fn writes_files(self) -> Self {
        Self { writes_files: true, read_only: false, ..self }
    }

    pub fn way_without_mask(self, way: &'static str) -> Self {
        Self { way_without_mask: Some(way), ..self }
    }

    /// A successful reply holds only what the handler says, for programs that parse the whole of it.
    pub fn bare(self) -> Self {
        Self { bare: true, ..self }
    }

    /// For a tool that may have an answer for a page that is gone.
    pub fn answered_early_by(self, answer: EarlyAnswer<C>) -> Self {
        Self { early: Some(answer), ..self }
    }

    pub fn needs(mut self, switch: &'static Flag) -> Self {
        self.needs.push(switch);
        self
    }

    pub fn only_in(self, mode: &'static Flag) -> Self {
        Self { mode: Some(mode), ..self }
    }

    pub fn lists_argument_with(mut self, argument: &'static str, switch: &'static str) -> Self {
        self.gated.push((argument, switch));
        self
    }

    /// In place of the page and then the required arguments.
    pub fn positional(self, names: &'static [&'static str]) -> Self {
        Self { positional: Some(names), ..self }
    }

    pub fn page_argument(&self) -> Option<&'static str> {
        match self.routing {
            Routing::None | Routing::OwnTab => None,
            Routing::LastUsed(name) => name,
            _ => Some("pageId"),
        }
    }

    /// With every argument that is taken, listed or not.
    pub fn schema(&self) -> &Map<String, Value> {
        self.schema.get_or_init(|| {
            let mut schema = schema::portable((self.own_schema)());
            if let Some(Value::Object(properties)) = schema.get_mut("properties") {
                if let Some(name) = self.page_argument() {
                    properties.shift_insert(0, name.into(), json!({"type": "number"}));
                }
                let overwrite = json!({"type": "boolean", "description": "Replace the file whatever it holds"});
                properties.extend(self.writes_files.then(|| (OVERWRITE.to_owned(), overwrite)));
            }
            schema
        })
    }

    pub fn path_arguments(&self) -> &[String] {
        self.path_arguments.get_or_init(|| schema::path_arguments(&(self.own_schema)()))
    }

    /// The switches that must be on for it to be offered.
    pub fn switches(&self) -> impl Iterator<Item = &'static Flag> {
        let own = self.mode.unwrap_or(&self.category.switch);
        let category = Some(&self.category.switch).filter(|it| self.mode.is_some() && Options::default().on(it));
        [own].into_iter().chain(category).chain(self.needs.clone())
    }

    /// As listed under `options`, or with every argument.
    pub fn info(&self, options: Option<&Options>) -> ToolInfo {
        let mut schema = self.schema().clone();
        let required = schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let usual = self.page_argument().filter(|it| *it == "pageId").into_iter().chain(required);
        let positional = self
            .positional
            .map_or_else(|| usual.map(String::from).collect(), |it| it.iter().map(|it| it.to_string()).collect());
        if let (Some(options), Some(Value::Object(properties))) = (options, schema.get_mut("properties")) {
            let is_off = |switch: &str| options.given().get(switch).is_none_or(|value| *value == false);
            let by_selection =
                matches!(self.routing, Routing::ById | Routing::IfClear) && !options.on(&PAGE_ID_ROUTING);
            let hidden = self.gated.iter().filter(|(_, switch)| is_off(switch)).map(|(argument, _)| *argument);
            // A model that saw `overwrite` would pass it out of habit. A refusal names it.
            let hidden = hidden.chain(by_selection.then_some("pageId")).chain([OVERWRITE]);
            hidden.for_each(|argument| drop(properties.shift_remove(argument)));
        }
        let enabled_by = self.switches().find(|switch| !Options::default().on(switch)).map(|switch| switch.name);
        let Self { name, description, read_only, .. } = *self;
        ToolInfo { name, description, category: self.category.title, read_only, enabled_by, schema, positional }
    }
}
