//! The reference's tables of flags.

use clap::{Arg, Command};

/// A table for each command, with the words of its `--help`.
pub(super) fn markdown() -> String {
    let mut cli = kubemend::cli::command().disable_help_subcommand(true);
    cli.build();
    cli.get_subcommands().fold("\n## Commands\n".to_owned(), |text, command| text + &table(command))
}

fn table(command: &Command) -> String {
    let (name, about) = (command.get_name(), command.get_about().map(ToString::to_string).unwrap_or_default());
    let shown = command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
    let rows: String = shown.map(row).collect();
    format!("\n### kubemend {name}\n\n{about}\n\n| argument | meaning |\n| --- | --- |\n{rows}")
}

fn row(arg: &Arg) -> String {
    let short = arg.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
    let mut meaning = arg.get_help().map(ToString::to_string).unwrap_or_default();
    if arg.get_action().takes_values() {
        let values: Vec<String> = arg.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
        meaning.extend((!values.is_empty()).then(|| format!(" [one of: {}]", values.join(", "))));
        meaning.extend(arg.get_default_values().iter().map(|value| format!(" [default: `{}`]", value.display())));
    }
    meaning.extend(arg.get_env().map(|name| format!(" [variable: `{}`]", name.display())));
    let [usage, meaning] = [format!("{short}{arg}"), meaning].map(|cell| cell.replace('|', "\\|"));
    format!("| `{usage}` | {meaning} |\n")
}
