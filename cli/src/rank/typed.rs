//! `--star` and `--reject` in the order in which they were typed, on which the stopping test rests.

use clap::{ArgMatches, Args, Command, FromArgMatches};
use shortlist_domain::DecisionKind;

#[derive(Args)]
struct Flags {
    /// Someone you want, by the file's id (the row's number where it has none) or by key
    #[arg(long, value_name = "ID", help_heading = "Decisions")]
    star: Vec<String>,
    /// Someone you do not want
    #[arg(long, value_name = "ID", help_heading = "Decisions")]
    reject: Vec<String>,
}

/// Each decision with the id that it names.
pub struct Typed(pub Vec<(DecisionKind, String)>);

impl FromArgMatches for Typed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Flags { star, reject } = Flags::from_arg_matches(matches)?;
        let mut placed = Vec::new();
        for (flag, kind, ids) in
            [("star", DecisionKind::Star, star), ("reject", DecisionKind::Reject, reject)]
        {
            placed.extend(
                matches.indices_of(flag).into_iter().flatten().zip(ids).map(|(at, id)| (at, (kind, id))),
            );
        }
        placed.sort_by_key(|&(at, _)| at);
        Ok(Self(placed.into_iter().map(|(_, decision)| decision).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|typed| *self = typed)
    }
}

impl Args for Typed {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

#[cfg(test)]
mod tests {
    use DecisionKind::{Reject, Star};

    use super::*;

    #[test]
    fn a_star_typed_after_rejections_comes_after_them() {
        let words = ["rank", "--reject", "1", "--star=2", "--reject", "3"];
        let typed =
            Typed::from_arg_matches(&Typed::augment_args(Command::new("rank")).get_matches_from(words));
        assert_eq!(typed.unwrap().0, [(Reject, "1".into()), (Star, "2".into()), (Reject, "3".into())]);
    }
}
