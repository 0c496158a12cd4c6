//! The SQL of a request, through each driver and the usual ORMs.

use super::*;

fn on(database: &Database, routes: &str) -> Served {
    Served::node_with(
        routes,
        Setup { variables: &[("DATABASE_URL", database.url())], has_packages: true, ..Setup::default() },
    )
}

fn with_packages(routes: &str) -> Served {
    Served::node_with(routes, Setup { has_packages: true, ..Setup::default() })
}

/// The route `a` runs a statement six times on line 3.
#[track_caller]
fn assert_six_queries_at_line_3(served: &Served) {
    served.fetch("/a");
    let reply = served.fetch("/a");
    assert_has!(effect_with(&reply, "/a [200]"), "Server: 6 queries in ", "6 of them", " at routes.js:3");
}

fn six_times(setup: &str, query: &str) -> String {
    format!("{setup}\nexports.a = async () => {{ for (let n = 0; n < 6; n++) {{\n await {query}\n }} }}")
}

#[test]
fn pg_and_its_orms_give_the_line_that_sent_a_query() {
    let database = Database::postgres();
    let pool = "new (require('pg').Pool)({connectionString: process.env.DATABASE_URL})";
    for (setup, query) in [
        (format!("const pool = {pool};"), "pool.query('SELECT $1::int', [n])"),
        (
            "const knex = require('knex')({client: 'pg', connection: process.env.DATABASE_URL});".into(),
            "knex('pg_class').where({relpages: n})",
        ),
        (
            format!(
                "const {{Kysely, PostgresDialect}} = require('kysely'), db = new Kysely({{dialect: new PostgresDialect({{pool: {pool}}})}});"
            ),
            "db.selectFrom('pg_class').select('relname').where('relpages', '=', n).execute()",
        ),
        (
            "const db = new (require('sequelize').Sequelize)(process.env.DATABASE_URL, {logging: false});".into(),
            "db.query(`SELECT ${n}`)",
        ),
    ] {
        assert_six_queries_at_line_3(&on(&database, &six_times(&setup, query)));
    }
}

#[test]
fn mysql2_gives_the_line_that_sent_a_query() {
    let database = Database::mariadb();
    let pool = "const pool = require('mysql2/promise').createPool(process.env.DATABASE_URL);";
    for query in ["pool.query('SELECT ?', [n])", "pool.execute('SELECT ?', [n])"] {
        assert_six_queries_at_line_3(&on(&database, &six_times(pool, query)));
    }
}

#[test]
fn drizzle_on_a_synchronous_driver_gives_the_line_that_awaits_it() {
    let setup = "const {sql} = require('drizzle-orm'), db = require('drizzle-orm/better-sqlite3').drizzle(':memory:');";
    assert_six_queries_at_line_3(&with_packages(&six_times(
        setup,
        "db.select({n: sql`${n}`}).from(sql`sqlite_master`)",
    )));
}

#[test]
fn node_sqlite_is_followed_on_node_24() {
    let setup = "const select = new (require('node:sqlite').DatabaseSync)(':memory:').prepare('SELECT ?');";
    let words = vec![node_24().display().to_string(), "server.js".into()];
    assert_six_queries_at_line_3(&Served::node_with(
        &six_times(setup, "select.get(n)"),
        Setup { words, ..Setup::default() },
    ));
}

#[test]
fn requests_that_share_one_connection_keep_their_own_queries_and_callbacks() {
    let database = Database::postgres();
    let served = on(
        &database,
        "const pool = new (require('pg').Pool)({connectionString: process.env.DATABASE_URL, max: 1});
exports.a = ({who}) => new Promise(done => pool.connect((_, client, release) =>
  client.query(`SELECT pg_sleep(0.02) AS ${who}`, () => (release(), console.log('served', who), done()))))",
    );
    let reply = served.fetch("/a?who=ann /a?who=bob /a?who=cid");
    for (who, other) in [("ann", "bob"), ("bob", "cid"), ("cid", "ann")] {
        let told = effect_with(&reply, &format!("who={who}"));
        assert_has!(told, "Server: 1 query", format!("served {who}"));
        assert_lacks!(served.details(&told), other);
    }
}

#[test]
fn a_failed_query_that_is_swallowed_is_told_once() {
    let database = Database::postgres();
    let served = on(
        &database,
        "const pool = new (require('pg').Pool)({connectionString: process.env.DATABASE_URL});
exports.a = async () => { try {\n await pool.query('SELECT * FROM nowhere')\n } catch {} }",
    );
    let reply = served.fetch("/a");
    assert_has!(reply, "relation \"nowhere\" does not exist at routes.js:3");
    assert_eq!(reply.matches("does not exist").count(), 1, "{reply}");
}

#[test]
fn the_details_have_counts_rows_and_the_first_values() {
    let setup = "const db = require('better-sqlite3')(':memory:');";
    let served = with_packages(&six_times(setup, "db.prepare(`SELECT 1 WHERE ? < 9 AND 'x' = 'x'`).all(n)"));
    let details = served.details(&served.fetch("/a"));
    assert_has!(
        details,
        "Queries: 6 in ",
        "- 6 times, ",
        ", 6 rows: SELECT ? WHERE ? < ? AND ? = ? with (1, 0, 9, \"x\", \"x\"), (1, 1, 9,"
    );
}
