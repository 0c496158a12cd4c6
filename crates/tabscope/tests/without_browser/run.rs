//! `tabscope run` beside the command alone.

use crate::support::*;

#[test]
fn output_input_and_the_exit_code_are_the_commands() {
    let script = "process.stderr.write('to stderr'); process.stdin.pipe(process.stdout); process.exitCode = 7";
    let run = Home::new().run_with_input(&["run", "--", "node", "-e", script], "typed");
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(7), "typed", "to stderr"));
}

#[test]
fn the_commands_own_flags_are_left_to_it() {
    let run = Home::new().run(&[
        "run",
        "--",
        "node",
        "-p",
        "process.argv.slice(1).join()",
        "--",
        "--help",
        "--no-x",
        "--output-format=json",
    ]);
    assert_eq!(run.ok().trim(), "--help,--no-x,--output-format=json");
}

#[test]
fn node_options_of_the_user_are_kept() {
    let home = Home::new();
    let mut command = home.command(BINARY);
    command.env("NODE_OPTIONS", "--title=mine").args(["run", "--", "node", "-p", "process.title"]);
    assert_eq!(Run::from(command.output().unwrap()).ok().trim(), "mine");
}

#[test]
fn a_home_folder_with_a_space_works() {
    let home = Home::new();
    let mut command = home.command(BINARY);
    command.env("TABSCOPE_RUNTIME_DIR", home.root().join("a b")).args(["run", "--", "node", "-p", "1 + 1"]);
    assert_eq!(Run::from(command.output().unwrap()).ok().trim(), "2");
}

#[test]
fn a_server_that_closes_ends_and_leaves_no_socket() {
    let home = Home::new();
    home.run(&["run", "--", "node", "-e", "const it = http.createServer().listen(0, '127.0.0.1', () => it.close())"])
        .ok();
    let left = std::fs::read_dir(home.path().join(".cache/tabscope/run")).unwrap();
    assert_eq!(left.flatten().map(|it| it.file_name()).collect::<Vec<_>>(), ["node_modules"]);
}

#[test]
fn a_command_that_is_not_found_exits_as_in_a_shell() {
    assert_has!(Home::new().run(&["run", "--", "no-such-command"]).fails(127), "no-such-command");
}

#[test]
fn without_a_private_folder_the_command_still_runs() {
    let home = Home::new();
    let mut command = home.command(BINARY);
    command.env("TABSCOPE_RUNTIME_DIR", home.write("a-file", "")).args(["run", "--", "node", "-p", "1 + 1"]);
    let run = Run::from(command.output().unwrap());
    assert_eq!((run.code, run.stdout.trim()), (Some(0), "2"));
    assert_has!(run.stderr, "cannot follow this server");
}

#[cfg(unix)]
#[test]
fn a_further_open_file_reaches_the_command() {
    let home = Home::new();
    let mut shell = home.command("sh");
    shell.args(["-c", "\"$0\" run -- sh -c 'echo third >&3' 3>&1", BINARY]);
    assert_eq!(Run::from(shell.output().unwrap()).ok(), "third\n");
}
