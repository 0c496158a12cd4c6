//! Random programs, which must log the same when they are rewritten, and whose record must answer every question.

use fastrand::Rng;
use tabscope_calls::{Record, Run, Secrecy, Shower};
use tabscope_model::{ActionKind, Untrusted};
use tabscope_source::FileLine;

use crate::node::{catalog_of, run_all};

const PROGRAMS_PER_SEED: usize = 60;
/// Whatever is read or converted is logged, so that a read more or less shows.
const PRELUDE: &str = "let fuel = 60, a = 1, b = 'x', c;
const spy = {get p() { return log('get', a) }, set p(v) { log('set', v) }, m(v) { return log('m', this === spy, v) },
  valueOf() { return log('valueOf', 2) }, list: [1, 2]};
const proxy = new Proxy(spy, {get: (t, k) => (log('trap', String(k)), t[k]), ownKeys: t => (log('keys'), Reflect.ownKeys(t))});
(async () => { for (let n = 0; n < 9; n++) await log('turn') })();
";

/// In a form, `E` is an expression, `T` a target, `S` a statement and `B` the body of a function.
#[rustfmt::skip]
const EXPRESSIONS: [&str; 38] = [
    "(E + E)", "(E - E - E)", "(E < E)", "(E === E)", "(E && E)", "(E || E || E)", "(E ?? E)", "(E ? E : E)", "!E", "-(E)",
    "typeof E", "(E, E)", "(T = E)", "(T += E)", "(T ||= E)", "(T++)", "log(E)", "spy.m(E)", "proxy.m(E)", "(E).m(E)", "(E).p",
    "(E)?.p.q", "(E)?.m?.(E)", "spy[E]", "[E, ...E]", "({a, k: E, ...E})", "`${E}-${E}`", "(x => E)(E)", "(() => ({k: E}))()",
    "(function (x = E) B)(E)", "spy.list.map(x => E)", "new (class { f = E; constructor() B })()", "(delete spy.z)",
    "([a, b = E] = [E])", "(async () => log(await E, await E))()", "[...(function* () { yield E; yield* [E] })()]",
    "(E in spy)", "log`a${E}`",
];
const LEAVES: [&str; 13] =
    ["a", "b", "c", "spy", "proxy", "spy.p", "proxy.p", "spy.list", "0", "1", "'p'", "null", "undefined"];
const TARGETS: [&str; 7] = ["a", "b", "c", "spy.p", "proxy.p", "spy[b]", "spy.value"];
#[rustfmt::skip]
const STATEMENTS: [&str; 19] = [
    "log(E);", "log(E)\n", "a = E\n", "void E;", "if (E) S", "if (E) S else S", "{ let a = E; S S }", "{ const {p: c, q = E} = E; S }",
    "while (fuel-- > 0 && E) S", "do S while (fuel-- > 0 && E);", "for (let n = 0; n < 2 && fuel-- > 0; n++) { if (E) continue; S }",
    "for (const c of E) { S if (E) break }", "for (b in E) S", "switch (E) { case 1: S break; case E: S default: S }",
    "try { S S } catch (error) { log(error?.message) }", "try { S } catch { S } finally { S }", "if (E) throw E;",
    "{ function f(a) B log(f(E)) }", "(async () => { try { for await (const c of [E]) S } finally { log(await E) } })();",
];
const BODIES: [&str; 4] = ["{ S }", "{ S return E }", "{ if (E) return; S }", "{ try { return E } finally { S } }"];

fn expand(form: &str, depth: u32, random: &mut Rng) -> String {
    let mut code = String::new();
    for letter in form.chars() {
        let forms: &[&str] = match letter {
            'E' if depth == 0 || random.u8(..4) == 0 => &LEAVES,
            'E' => &EXPRESSIONS,
            'T' => &TARGETS,
            'S' if depth == 0 => &STATEMENTS[..2],
            'S' => &STATEMENTS,
            'B' => &BODIES,
            _ => {
                code.push(letter);
                continue;
            }
        };
        code += &expand(forms[random.usize(..forms.len())], depth.saturating_sub(1), random);
    }
    code
}

fn programs(seed: u64) -> Vec<String> {
    let mut random = Rng::with_seed(seed);
    let form = "try { S } catch (error) { log(error?.message) }\n".repeat(4);
    // A line without a semicolon must not run on into a bracket.
    let program = |_| PRELUDE.to_owned() + &expand(&form, 4, &mut random).replace("\n (", "\n;(");
    (0..PROGRAMS_PER_SEED).map(program).collect()
}

fn assert_unchanged(seed: u64) {
    let programs = programs(seed);
    for (code, ran) in programs.iter().zip(run_all(&programs)) {
        assert_eq!(ran.after, ran.before, "seed {seed}:\n{code}");
        assert_eq!(ran.alone, ran.before, "seed {seed}, without a recorder:\n{code}");
    }
}

#[test]
fn random_programs_log_the_same() {
    (1..=4).for_each(assert_unchanged);
}

pub struct NoSecrets;

impl Secrecy for NoSecrets {
    fn holds_secret(&self, _: &Untrusted) -> bool {
        false
    }

    fn may_confirm(&self, _: &str, _: &Untrusted) -> bool {
        true
    }
}

/// The notes are taken in twice, as two actions, and the second time with some of their numbers changed.
#[test]
fn any_notes_give_answers() {
    let (programs, mut random) = (programs(9), Rng::with_seed(9));
    for (code, ran) in programs.iter().zip(run_all(&programs)).take(25) {
        let (catalog, mut record) = (catalog_of(code), Record::default());
        let first = record.begin_action(ActionKind::Input, "first".into());
        ran.chunks.iter().for_each(|chunk| record.add(chunk, first));
        assert!(!record.actions()[0].has_lost_notes, "{code}");
        let second = record.begin_action(ActionKind::Input, "second".into());
        for chunk in &ran.chunks {
            let slots = chunk.split(',').map(|it| {
                if it.parse::<u32>().is_ok() && random.u8(..) == 0 { random.u16(..999).to_string() } else { it.into() }
            });
            record.add(&format!("other{}", slots.collect::<Vec<_>>().join(",")), second);
        }
        let run = Run::new(&record, &catalog, 0);
        let shower = Shower::new(&run, &NoSecrets);
        assert!(!shower.tree(first).page(0, 3000, |_| 100).rows.is_empty());
        let lines = (1..12).filter_map(|line| shower.line(second, &FileLine::parse(&format!("app.js:{line}"))?).ok());
        let others = [
            shower.tree(second),
            shower.function_calls(second, "f"),
            shower.origin(second, "NaN").0,
            shower.comparison(second, first),
        ];
        lines.chain(others).for_each(|answer| drop(answer.page(1, 3000, |_| 100)));
    }
}
