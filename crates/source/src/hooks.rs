//! The names of a React component's states, which React knows only by their order.

use crate::{Function, Text};

/// React's hooks that hold no state that can be set.
#[rustfmt::skip]
const STATELESS: [&str; 14] = [
    "useCallback", "useContext", "useDebugValue", "useDeferredValue", "useEffect", "useEffectEvent", "useId",
    "useImperativeHandle", "useInsertionEffect", "useLayoutEffect", "useMemo", "useMemoCache", "useRef",
    "useSyncExternalStore",
];
/// How many custom hooks are read for one component.
const MAX_CUSTOM_HOOKS: usize = 50;

/// By React's rule for their names.
pub fn is_hook(name: &str) -> bool {
    name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// Such as `cart.total`, for the path `total` within the state `cart`. Either may be empty.
pub fn path_in_state(state: &str, path: &str) -> String {
    let dot = if state.is_empty() || path.is_empty() || path.starts_with('[') { "" } else { "." };
    format!("{state}{dot}{path}")
}

#[derive(Clone, Default)]
pub struct StateName {
    /// Empty where it cannot be told.
    pub name: String,
    /// The component declares the state itself. A hook's name for its state, such as `value`, tells little of it.
    pub is_own: bool,
}

enum Slot {
    State(StateName),
    /// A hook whose source is not at hand, and which may hold any number of states.
    Opaque(String),
}

/// A name for each of the `count` states of a component. A custom hook is looked for in
/// the component's file, and then in `others`. The states of one that is not found go by the name of that hook.
pub(crate) fn state_names(text: &Text, component: &Function, count: usize, others: &[&Text]) -> Vec<StateName> {
    let (mut slots, mut budget) = (Vec::new(), MAX_CUSTOM_HOOKS);
    gather(text, component, true, others, &mut budget, &mut slots);
    let state = |slot: &Slot| if let Slot::State(name) = slot { Some(name.clone()) } else { None };
    let known = slots.iter().filter_map(state).count();
    if known == count {
        return slots.iter().filter_map(state).collect();
    }
    if known > count || known == slots.len() {
        return vec![StateName::default(); count];
    }
    // Between two opaque hooks, a state could be at any place.
    let mut names: Vec<_> = slots.iter().map_while(state).collect();
    let last: Vec<_> = slots.iter().rev().map_while(state).collect();
    let between = match &slots[names.len()..slots.len() - last.len()] {
        [Slot::Opaque(hook)] => hook.clone(),
        _ => String::new(),
    };
    names.resize(count - last.len(), StateName { name: between, is_own: false });
    names.extend(last.into_iter().rev());
    names
}

fn gather(
    text: &Text,
    function: &Function,
    is_component: bool,
    others: &[&Text],
    budget: &mut usize,
    slots: &mut Vec<Slot>,
) {
    let Some(syntax) = text.syntax() else { return };
    for call in syntax.calls_of(function) {
        let hook = text.slice(&call.callee);
        if !is_hook(hook) || STATELESS.contains(&hook) {
            continue;
        }
        if matches!(hook, "useState" | "useReducer") {
            let name = call.target.as_ref().map_or("", |span| text.slice(span));
            slots.push(Slot::State(StateName { name: name.into(), is_own: is_component && !name.is_empty() }));
            continue;
        }
        let definition = if *budget > 0 { definition_of(hook, text, others) } else { None };
        let Some((file, custom)) = definition else {
            slots.push(Slot::Opaque(hook.into()));
            continue;
        };
        *budget -= 1;
        gather(file, custom, false, others, budget, slots);
    }
}

/// `None` if several other files have a function of that name.
fn definition_of<'a>(name: &str, own: &'a Text, others: &[&'a Text]) -> Option<(&'a Text, &'a Function)> {
    let find = |file: &'a Text| Some((file, file.syntax()?.functions_named(name).next()?));
    if let Some(found) = find(own) {
        return Some(found);
    }
    let mut found = others.iter().filter(|file| file.as_str().contains(name)).filter_map(|file| find(file));
    let first = found.next()?;
    if found.all(|(file, _)| file.as_str() == first.0.as_str()) { Some(first) } else { None }
}
