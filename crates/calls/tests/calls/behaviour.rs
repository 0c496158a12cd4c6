//! Code whose meaning a careless rewriter would change.

use crate::node::run;

/// A test for each program, which must log the same when it is rewritten.
macro_rules! unchanged {
    ($($name:ident: $code:expr,)+) => {$(
        #[test]
        fn $name() {
            let ran = run($code);
            assert!(!ran.before.is_empty());
            assert_eq!(ran.after, ran.before);
        }
    )+};
}

unchanged! {
    no_getter_runs: "const o = {get a() { log('get'); return {b() {}} }}; (x => x)(o); o.a.b(); [o].map(x => ({x}))",
    no_trap_runs: "const all = new Proxy({}, {get: (_, trap) => (...args) => (log(trap), Reflect[trap](...args))});
        const p = new Proxy({a: [1]}, all), q = Proxy.revocable({}, all).proxy, heir = Object.create(p);
        function f(x) { return x } f(p); f([q, {heir}]); p.a.at(0); f(new Proxy(f, all))",
    a_revoked_proxy_can_be_passed: "const {proxy, revoke} = Proxy.revocable([], {}); revoke(); log((x => 1)(proxy))",
    no_conversion_runs: "const o = {toString() { log('text') }, valueOf() { log('value') }, toJSON() { log('json') },
        get [Symbol.toStringTag]() { log('tag') }}; log((x => x)([o]).length)",
    what_the_app_adds_to_prototypes_does_not_run: "Object.defineProperty(Array.prototype, 0, {set() { log('set') }});
        Object.defineProperty(Object.prototype, 'value', {get() { log('value') }}); Array.prototype.toJSON = () => log('json');
        Array.prototype[Symbol.iterator] = WeakMap.prototype.get = Object.keys = () => log('replaced');
        function f(x) { for (let n = 0; n < 2; n++) x = {x, get y() {}}; return x } log(f([1]))",
    a_global_getter_runs_once: "Object.defineProperty(globalThis, 'g', {get: () => log('get', 'text')}); g.trim()",
    this_stays: "const o = {f() { return this === o }}; log(o.f(), (o.f)(), o?.f(), (0, o.f)(), o['f']``, (o?.f)())",
    an_optional_chain_ends_early: "const o = null; log(o?.a[log('key')].b(log('argument')).c, delete o?.a.b)",
    functions_keep_their_names: "const a = () => {}, b = class {}, o = {c: function () {}}; let d; d ??= () => {};
        const {e = () => {}} = {}, f = (function () {}); log(a.name, b.name, o.c.name, d.name, e.name, f.name)",
    a_function_prints_as_it_was_written: "log(String(a => a + 1), String(function f(b) { return b /* c */ }),
        String(class { m(d) { for (;;) d++ } }), String(Function.prototype.toString), String(Proxy))",
    errors_quote_the_same_code: "const o = {a: {}}, k = 'a'; for (const f of [() => o[k].b(k), () => { const {x} = o.c },
        () => [...o.a], () => { for (const y of o.a); }, () => new o.a(), () => String(k).z(), () => { let y; [y] = o }])
        try { f() } catch (error) { log(error.message) }",
    a_stack_has_the_same_functions_and_lines: "const o = {}; o.f = function () {\n return new Error().stack }
        function g() {\n\n return o.f() }\n log(g().split('\\n').slice(1, 4).join().replace(/:\\d+(\\)|,|$)/g, ''))",
    awaits_take_as_many_turns: "async function a() { await 1; log('a'); return Promise.resolve() }
        async function* g() { yield 1; return } async function b() { for await (const x of g()) log('b'); throw 1 }
        a().then(() => log('a ended')); b().catch(() => log('b ended'));
        (async () => { for (let n = 0; n < 12; n++) await log(n) })()",
    a_generator_gets_what_it_is_sent: "function* g() { try { log(yield, yield* [1]) } finally { log('end') } }
        const it = g(); it.next(); it.next(2); it.next(); g().return(); log(it.next().done)",
    lines_without_semicolons_stay_apart: "let a = 1, b = a++\n(log)(b)\nconst f = () => {}\n;[1].map(log)\na\n++b\nlog(a, b)",
    a_directive_stays_one: "function f() { 'use strict'\n return this } log(f())",
    a_function_and_a_variable_can_share_a_name: "function f(p) { var g; function g() {} function p() {} return typeof g + typeof arguments[0] } log(f(1))",
    a_nested_function_is_hoisted_as_before: "function f() { function g() { return 1 } { function g() { return 2 } } return g() } log(f())",
    an_undeclared_name_has_a_type: "log(typeof nothing, typeof (nothing))",
    eval_sees_local_variables: "function f(a) { eval('var b = a + 1'); return b } log(f(1))",
    with_is_asked_only_for_the_apps_names: "with (new Proxy({}, {has: (_, name) => !log(name)})) { (x => x)(Math) }",
    labels_still_lead_to_their_loops: "a: b: for (let i = 0; i < 3; i++) for (;;) { log(i); if (i) break a; continue b }",
    a_shorthand_proto_is_a_property: "const __proto__ = null; log(Object.keys({__proto__}).length)",
    a_hot_loop_gives_the_same_sum: "const f = n => n % 3 ? n : -n; let all = 0; for (let n = 0; n < 1e5; n++) all += f(n); log(all)",
    endless_recursion_is_a_range_error: "function f() { f() } try { f() } catch (error) { log(error.name) } log((x => x)(1))",
    a_class_is_built_in_order: "class A { constructor(a) { log(a, new.target.name) } } class B extends A { #p = log('field');
        static { log('static') } [log('key')]() {} constructor() { super(log('argument')); log(this.#p, #p in this) } } new B()",
}

#[test]
fn rewritten_code_runs_without_a_recorder() {
    let ran = run(
        "async function f({a}) { for (const b of a) log(await b); a.value = 1; return a.at(0) } f({a: [1]}).then(log)",
    );
    assert_eq!(ran.alone, ran.before);
}
