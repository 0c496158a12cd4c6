//! The cookies, local storage and session storage of the page's own site, and a sign-in as a file.

use tabscope_inspect::storage::{Cookie, StoredEntry, WebStorage};
use tabscope_workspace::saved_state::{self, Tally};

use crate::action::{ManageStorage, StorageAction, StorageKind};
use crate::prelude::*;
use crate::sign_in::state_file;

const MAX_LISTED_VALUE: usize = 200;

pub fn tools() -> Vec<Tool> {
    let description = "Read or change the cookies, localStorage or sessionStorage of the page's site. save and load \
                       keep a sign-in in filePath.";
    let way = "Change the value where it is, by evaluate_script: \
               () => localStorage.setItem('name', localStorage.getItem('name').replace('old', 'new')).";
    let tool = Tool::on_page(MANAGE_STORAGE, &DEBUGGING, description, manage_storage);
    vec![tool.way_without_mask(way).positional(&["pageId", "action", "kind"]).writes_files()]
}

#[derive(Serialize)]
struct Listing {
    #[serde(skip)]
    heading: &'static str,
    storage: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    name: Untrusted,
    value: Untrusted,
    #[serde(skip_serializing_if = "String::is_empty")]
    attributes: String,
}

impl Section for Listing {
    const LIST: Option<&'static str> = Some("## Storage");

    fn render(&self, out: &mut Text) {
        out.line(format_args!("## {} ({})", self.heading, self.storage.len()));
        self.storage.iter().for_each(|it| out.line(phrase!("- {}={}{}", &it.name, &it.value, &it.attributes)));
    }

    fn rest_hint(&self) -> &'static str {
        "Pass name for one entry."
    }
}

fn attributes(cookie: &Cookie) -> String {
    let expires = if cookie.expires > 0.0 { jiff::Timestamp::from_second(cookie.expires as i64).ok() } else { None };
    let flags =
        [(cookie.http_only, "HttpOnly"), (cookie.secure, "Secure"), (cookie.partition_key.is_some(), "Partitioned")];
    let all = [format!("Domain={}", cookie.domain), format!("Path={}", cookie.path)]
        .into_iter()
        .chain(expires.map(|time| format!("Expires={time}")))
        .chain(cookie.same_site.as_ref().map(|mode| format!("SameSite={mode}")))
        .chain(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_string()));
    all.map(|attribute| format!("; {attribute}")).collect()
}

async fn manage_storage(cx: Cx, page: Arc<Page>, args: ManageStorage) -> Result {
    let is_narrowed = args.name.is_some() || args.value.is_some();
    let wrong = |why| Err(Failure::invalid_arguments(MANAGE_STORAGE, why));
    match (args.action, args.kind, args.file_path) {
        (StorageAction::Save, None, Some(path)) if !is_narrowed => save(&cx, &page, &path).await,
        (StorageAction::Load, None, Some(path)) if !is_narrowed => load(&cx, &page, &path).await,
        (StorageAction::Save | StorageAction::Load, ..) => {
            wrong("save and load need filePath, and take no kind, name or value")
        }
        (_, _, Some(_)) => wrong("only save and load take filePath"),
        (_, None, _) => wrong("kind is required"),
        (action, Some(kind), None) => manage_kind(&cx, &page, action, kind, args.name.as_deref(), args.value).await,
    }
}

async fn save(cx: &Cx, page: &Arc<Page>, path: &FilePath) -> Result {
    let destination = cx.destination(path, FileKind::StorageState)?;
    let (state, tally) = saved_state::save(page).await?;
    if tally.cookies == 0 && tally.origins.is_empty() {
        let failure = Failure::new("No site that has been opened keeps a cookie or any storage, so nothing was saved.");
        return Err(failure
            .next("Open the site and sign in first.")
            .details(tally.omissions.into_iter().map(crate::sentences::omission)));
    }
    let note = crate::sentences::needed_playwright(&state);
    let write = move |file: &mut std::fs::File| {
        state.write_to(file)?;
        let too_large = format!("the state is over {} MiB, and could not be loaded", state_file::MAX_MEBIBYTES);
        (file.metadata()?.len() <= state_file::MAX_MEBIBYTES << 20)
            .then_some(())
            .ok_or(std::io::Error::other(too_large))
    };
    let path = cx.save(&destination, write).await?;
    tell(cx, format!("Saved the state to {}", path.display()), tally);
    note.into_iter().for_each(|note| cx.say(note));
    cx.say("Whoever has the file can sign in with it, so keep it out of version control.");
    Ok(())
}

async fn load(cx: &Cx, page: &Arc<Page>, path: &FilePath) -> Result {
    let (path, file) = cx.files().open(path)?;
    let state = tokio::task::block_in_place(|| state_file::parse(&path, Ok(file)))
        .map_err(|why| Failure::new(why).next("Give a file that save or Playwright wrote."))?;
    tell(cx, format!("Loaded the state from {}", path.display()), saved_state::load(page, &state).await?);
    cx.say("Reload or navigate, so that the app reads it.");
    Ok(())
}

fn tell(cx: &Cx, done: String, Tally { cookies, entries, session_entries, databases, origins, omissions }: Tally) {
    let of = (!origins.is_empty()).then(|| phrase!(", of {}", Untrusted::join(origins, ", ").clip(500)));
    let session =
        if session_entries > 0 { format!(" Session storage entries: {session_entries}.") } else { String::new() };
    let counts =
        format!("Cookies: {cookies}. Local storage entries: {entries}.{session} IndexedDB databases: {databases}");
    cx.say(phrase!("{done}. {counts}{}.", of.unwrap_or_default()));
    omissions.into_iter().take(10).for_each(|it| cx.say(crate::sentences::omission(it)));
}

async fn manage_kind(
    cx: &Cx,
    page: &Page,
    action: StorageAction,
    kind: StorageKind,
    name: Option<&str>,
    value: Option<String>,
) -> Result {
    let (heading, storage) = match kind {
        StorageKind::Cookies => ("Cookies", None),
        StorageKind::Local => ("Local storage", Some(WebStorage::Local)),
        StorageKind::Session => ("Session storage", Some(WebStorage::Session)),
    };
    let place = heading.to_lowercase();
    match (action, name, value) {
        (StorageAction::List, name, _) => cx.add(Listing { heading, storage: list(page, storage, name).await? }),
        (StorageAction::Set, Some(name), Some(value)) => {
            match storage {
                Some(storage) => tabscope_inspect::storage::store(page, storage, name, &value).await?,
                None => tabscope_inspect::storage::set_cookie(page, name, &value).await?,
            }
            cx.say(format_args!("Set {} in {place}.", quoted(name)));
        }
        (StorageAction::Delete, name @ Some(_), _) | (StorageAction::Clear, name @ None, _) => {
            let count = match storage {
                Some(storage) => tabscope_inspect::storage::delete_stored(page, storage, name).await?,
                None => tabscope_inspect::storage::delete_cookies(page, name).await?,
            };
            if count == 0
                && let Some(name) = name
            {
                return Err(
                    Failure::new(format!("There is no {} in {place}.", quoted(name))).next("List them for the names.")
                );
            }
            cx.say(format_args!("Deleted {count} from {place}."));
        }
        _ => {
            return Err(Failure::invalid_arguments(
                MANAGE_STORAGE,
                "set needs name and value, delete needs name, and clear takes none",
            ));
        }
    }
    Ok(())
}

async fn list(page: &Page, storage: Option<WebStorage>, name: Option<&str>) -> Result<Vec<Item>> {
    let limit = if name.is_some() { usize::MAX } else { MAX_LISTED_VALUE };
    let mut items: Vec<_> = match storage {
        None => {
            let item =
                |it: &Cookie| Item { name: it.name(), value: it.value().clip(limit), attributes: attributes(it) };
            tabscope_inspect::storage::cookies(page).await?.iter().map(item).collect()
        }
        Some(storage) => {
            let item = |StoredEntry { name, start, length, is_whole }| {
                let mark = format!("... <truncated, {length} characters in all>");
                let value = if is_whole || start.len() > limit {
                    start.clip_with(limit, mark)
                } else {
                    phrase!("{}{mark}", start)
                };
                Item { name, value, attributes: String::new() }
            };
            tabscope_inspect::storage::stored(page, storage).await?.into_iter().map(item).collect()
        }
    };
    items.retain(|item| name.is_none_or(|name| item.name == name));
    Ok(items)
}
