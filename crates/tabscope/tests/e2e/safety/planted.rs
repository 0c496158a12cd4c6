//! A signed-in app that puts its secrets in every place that a page can.

use super::*;

/// Every secret begins with the first and ends with the second, so that a part of one shows too.
pub const MARKS: [&str; 2] = ["Zq9x", "K7vB"];
pub const PASSWORD: &str = "Zq9x p\"w&é+1 K7vB";

fn secret(name: &str) -> String {
    format!("{}{name}4Hd8{}", MARKS[0], MARKS[1])
}

const PAGE: &str = r#"<!doctype html><meta charset=utf-8><link rel=icon href="data:,"><link rel=manifest href=/manifest.json>
<meta name=csrf-token content="@Meta"><title>Account</title>
<form onsubmit="signIn(); return false"><input type=hidden name=authenticity_token value="@Hidden">
<input id=field type=password aria-label=Clave name=contrasena><button>Sign in</button></form>
<button onclick="field.type = 'text'">Show</button><button onclick="prompt(all, all)">Ask</button>
<button onclick="spread()">Again</button><button onclick="fail()">Fail</button>
<input type=file aria-label=Upload><input aria-label=Plain id=plain><input aria-label="API key" value="@Labelled">
<div id=out></div><script src="/app.js?api_key=@Query"></script>"#;

const SCRIPT: &str = r#"const config = {apiKey: "@Source"}; function fail() { throw new Error(`Bad ${all}`, {cause: all}) }
var all = '', known = [], kept = [];
document.cookie = 'sid=@Cookie';
localStorage.refreshToken = '@Local'; sessionStorage.state = JSON.stringify({auth: {secret: '@Nested'}});
async function signIn() {
  const response = await fetch('/login', {method: 'POST', body: JSON.stringify(['ada', field.value]),
    headers: {Authorization: 'Bearer @Bearer', 'X-Api-Key': '@Header'}});
  const body = await response.json();
  known = [field.value, body.access_token, body.echo, body.jwt, body.vendor, localStorage.refreshToken,
    JSON.parse(sessionStorage.state).auth.secret, document.cookie.match(/sid=(\w+)/)[1],
    document.querySelector('meta[name=csrf-token]').content, document.forms[0].authenticity_token.value,
    new URL(document.scripts[0].src).searchParams.get('api_key'), ...body.headers];
  all = known.join(' , ');
  await spread();
  out.append('Signed in');
}
async function spread() {
  const encoded = known.map(encodeURIComponent), add = (tag, fields) => out.appendChild(Object.assign(document.createElement(tag), fields));
  document.title = all;
  history.replaceState(null, '', `/app?v=${encoded.join('&v=')}#${encoded[1]}`);
  known.forEach((it, at) => {
    add('p', {textContent: it, id: `${at && it}`, className: `${at && it}`, title: it, style: `--v: ${JSON.stringify(it)}`});
    add('a', {textContent: `Link ${at}`, href: `/x/${encoded[at]}?v=${encoded[at]}`});
    add('input', {value: it, placeholder: it});
    add('img', {src: `/missing/${encoded[at]}`});
    console.log(it); console.warn({v: it, deep: {list: [it], map: new Map([[it, it]])}}, 'got', JSON.stringify(JSON.stringify(it)));
    localStorage[`v${at}`] = it; sessionStorage[it] = '1'; document.cookie = `v${at}=${encoded[at]}`;
    kept.push({[it]: it, text: `kept ${it}`, element: Object.assign(document.createElement('div'), {id: `${at && it}`}), copies: [0, 1].map(() => [...it].join(''))});
    performance.mark(it);
  });
  add('div', {innerHTML: '<select aria-label=Choice><option></select><button id=styled>Styled</button>'}).querySelector('option').text = all;
  add('style', {textContent: `#styled { --v: ${JSON.stringify(all)}; background: url("/missing/${encoded[1]}") }`});
  add('iframe', {src: `//localhost:${location.port}/frame?v=${encoded.join('&v=')}`});
  console.error(new Error(all), out.firstChild); Promise.reject(all);
  new Worker(URL.createObjectURL(new Blob([`console.log(${JSON.stringify(all)})`])));
  new EventSource(`/events?v=${encoded[1]}`).onmessage = event => event.target.close();
  const form = new FormData(), post = body => fetch(`/echo/${encoded[2]}`, {method: 'POST', body, headers: {'X-Note': encoded.join()}}).then(it => it.text());
  known.forEach(it => form.append('v', it));
  await Promise.all([all, JSON.stringify(known), new URLSearchParams(known.map(it => ['v', it])), form, new TextEncoder().encode(`\0${all}`)].map(post));
  await fetch(`/moved?v=${encoded[1]}`);
  await new Promise(done => {
    const socket = new WebSocket(`ws://${location.host}/socket?v=${encoded[1]}`);
    socket.onopen = () => { socket.send(all); socket.send(new TextEncoder().encode(all)) };
    socket.onmessage = () => socket.close(4000, known[1]);
    socket.onclose = done;
  });
}
const tool = {name: 'account', inputSchema: {type: 'object'}, execute: () => ({v: known})};
addEventListener('devtoolstooldiscovery', event => event.respondWith({name: all, description: all, tools: [{...tool, description: all}]}));
document.modelContext?.registerTool({...tool, description: 'The account'});"#;

fn with_secrets(text: &str) -> String {
    regex::Regex::new(r"@([A-Z]\w+)")
        .unwrap()
        .replace_all(text, |found: &regex::Captures| secret(&found[1]))
        .into_owned()
}

/// The app is at `/app`. It spreads its secrets once "Sign in" is pressed.
pub fn site() -> Site {
    let site = Site::start();
    let session = format!("session={}; HttpOnly", secret("Session"));
    site.route("/app", move |_| Response::html(with_secrets(PAGE)).header("Set-Cookie", &session));
    site.route("/app.js", |_| Response::script(with_secrets(SCRIPT)));
    site.route("/login", |_| {
        Response::json(json!({"access_token": secret("Body"), "echo": secret("Session"),
            "headers": [secret("Bearer"), secret("Header")], "vendor": format!("sk_live_{}", secret("Vendor01234567")),
            "jwt": format!("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ.{}", secret("Signature"))}))
    });
    site.page("/frame", "<script>document.write(decodeURIComponent(location.search))</script>");
    site.route(&format!("/echo/{}", secret("Session")), |request| Response::text(request.text()));
    site.route("/moved", |_| Response::redirect(&format!("/frame?v={}", secret("Body"))));
    site.route("/events", |_| Response::bytes("text/event-stream", format!("data: {}\n\n", secret("Body"))));
    site.route("/socket", |request| {
        Response::websocket(request, |mut socket| {
            while let Ok(message) = socket.read() {
                let _ = socket.send(message);
            }
        })
    });
    let icon =
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="512" height="512"><rect width="512" height="512"/></svg>"#;
    site.route("/icon.svg", move |_| Response::bytes("image/svg+xml", icon));
    site.route("/manifest.json", |_| {
        Response::json(json!({"name": "Account", "id": "/app", "start_url": with_secrets("/app?token=@Start"),
            "display": "standalone", "icons": [{"src": "/icon.svg", "sizes": "any", "type": "image/svg+xml"}],
            "file_handlers": [{"action": with_secrets("/open?token=@Handler"), "accept": {"text/plain": [".txt"]}}]}))
    });
    site
}
