//! What frameworks write to the console, without their boilerplate.

use crate::{Message, Reveal, Untrusted, phrase};

const MAX_TREE_LINES: usize = 200;

/// The gist of a framework's message.
pub enum Digest {
    /// It only repeats an error or a build error that is told by itself.
    Echo,
    Brief(Untrusted, Option<Blame>),
}

/// Where to look in the sources, for a message whose stack does not lead there.
#[derive(Clone, Debug, PartialEq)]
pub enum Blame {
    Definition { component: String },
    Use { component: String, parent: String },
}

impl Message {
    pub fn digest(&self) -> Option<Digest> {
        let whole = matches!(self.kind.as_str(), "error" | "warn").then(|| self.text())?;
        let whole = whole.reveal();
        let text = whole.trim_start_matches("Uncaught ").trim_start_matches("Error: ");
        let first_line = text.lines().next()?;
        let is_build_error = first_line.starts_with("./") && !first_line.contains(' ');
        let echoes = [
            "[Vue warn]: Unhandled error during",
            "[vite] Failed to reload",
            "[webpack-dev-server] E",
            "Module parse failed",
            "Module build failed",
        ];
        if is_build_error || echoes.iter().any(|start| text.starts_with(start)) {
            Some(Digest::Echo)
        } else if text.starts_with("Hydration failed") || text.starts_with("A tree hydrated but") {
            hydration_mismatch(text)
        } else if text.starts_with("[Vue warn]") {
            vue_warning(text)
        } else {
            let ends =
                ["See https://react.dev/", "Learn more: https://react.dev/", "Consider adding an error boundary"];
            let end = ends.iter().find_map(|end| text.find(end))?;
            Some(Digest::Brief(squeezed(&text[..end]).into(), None))
        }
    }

    /// [`Self::text`], or the gist of that if it is a framework's.
    pub fn brief(&self) -> Untrusted {
        if let Some(Digest::Brief(text, _)) = self.digest() { text } else { self.text() }
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The name in a line such as `<Cart open={true}>`.
fn tag_of(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('<')?.split([' ', '>']).next()
}

/// React ends its message with a tree of elements, in which `+` marks the client's lines and `-` the server's.
fn hydration_mismatch(text: &str) -> Option<Digest> {
    let tree: Vec<_> = text.split_once("hydration-mismatch")?.1.lines().take(MAX_TREE_LINES).collect();
    let first = tree.iter().position(|line| line.starts_with(['+', '-']))?;
    let side = |mark: char| {
        let lines: Vec<_> = tree.iter().filter_map(|line| line.strip_prefix(mark)).map(str::trim).collect();
        Untrusted::from(lines.join(" ")).clip(100).quoted()
    };
    let indent = |line: &str| line.len() - line.trim_start_matches(['+', '-', ' ']).len();
    let mut depth = indent(tree[first]);
    let mut around = tree[..first].iter().rev().filter_map(|line| {
        if indent(line) >= depth {
            return None;
        }
        let tag = tag_of(line)?;
        depth = indent(line);
        Some(tag)
    });
    let element = around.next()?;
    let component = [element].into_iter().chain(around).find(|tag| tag.starts_with(char::is_uppercase));
    let within = component.filter(|it| *it != element).map(|name| format!(" of {name}")).unwrap_or_default();
    let brief =
        phrase!("Hydration mismatch in <{element}>{within}: the server gave {}, the client {}", side('-'), side('+'));
    Some(Digest::Brief(brief, component.map(|name| Blame::Definition { component: name.into() })))
}

/// Vue ends its message with the components, from the inside out.
fn vue_warning(text: &str) -> Option<Digest> {
    let (warning, trace) = text.split_at(text.find(" at <")?);
    let mut components = trace.split(" at ").filter_map(tag_of).map(String::from);
    let component = components.next()?;
    let brief = format!("{} In {component}", squeezed(warning));
    let is_about_props = ["Invalid prop", "Missing required prop", "Extraneous"].iter().any(|it| warning.contains(it));
    let blame = if is_about_props { components.next().map(|parent| Blame::Use { component, parent }) } else { None };
    Some(Digest::Brief(brief.into(), blame))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest_of(text: &str) -> (String, Option<Blame>) {
        match Message::new("error", text, []).digest() {
            Some(Digest::Brief(text, blame)) => (text.reveal().into_owned(), blame),
            _ => Default::default(),
        }
    }

    #[test]
    fn a_hydration_mismatch_is_its_difference_and_its_component() {
        let text = "Uncaught Error: Hydration failed because of this:\n- A branch\n\nhttps://react.dev/link/hydration-mismatch\n\n  \
            <Page>\n    <Clock>\n    <Greeting>\n      <p>\n+       dark\n-       light\n  ...";
        let brief = "Hydration mismatch in <p> of Greeting: the server gave light, the client dark";
        assert_eq!(digest_of(text), (brief.into(), Some(Blame::Definition { component: "Greeting".into() })));
    }

    #[test]
    fn a_wrong_prop_is_blamed_on_the_parent() {
        let (text, blame) = digest_of("[Vue warn]: Invalid prop: no number. \n  at <List limit=\"ten\" > \n  at <App>");
        assert_eq!(text, "[Vue warn]: Invalid prop: no number. In List");
        assert_eq!(blame, Some(Blame::Use { component: "List".into(), parent: "App".into() }));
    }

    #[test]
    fn a_link_to_the_manual_is_left_out() {
        assert_eq!(
            digest_of("Give a key.\n\nCheck `List`. See https://react.dev/link/x for more.").0,
            "Give a key. Check `List`."
        );
    }
}
