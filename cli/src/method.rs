//! The ranking methods that `--method` names.

mod labels;
mod sbert;
mod vectors;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::ValueEnum;
use shortlist_compare::{BagOfWords, Classroom, Corpus, Ensemble, Family, Grades, Learner, Member, Pupil};
use shortlist_encoder::Reader;
use shortlist_rank::{Method, Model};

pub use self::labels::LabelColumn;
use self::{sbert::Sbert, vectors::VectorOptions};
use crate::{output, terminal::plain};

/// A way to rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Name {
    /// Shortlist's own ranker
    Default,
    /// Cosine of the headline's sentence vector
    Sbert,
    /// Cosine of weighted word counts
    #[value(alias = "tf-idf")]
    Tfidf,
    /// Cosine of the mean word2vec vector
    Word2vec,
    /// Cosine of the mean GloVe vector
    Glove,
    /// Cosine of the mean fastText vector
    Fasttext,
    /// The five above together, or those at hand
    Golf,
    /// A deep network that learns from labels
    DeepRanknet,
    /// Boosted trees that learn from labels
    Lambdamart,
}

impl Name {
    /// As it is typed.
    pub fn text(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// The learner that it is, if any.
    pub fn learner(self) -> Option<Learner> {
        match self {
            Self::DeepRanknet => Some(Learner::DeepRankNet),
            Self::Lambdamart => Some(Learner::LambdaMart),
            _ => None,
        }
    }

    fn family(self) -> Option<Family> {
        Family::ALL.into_iter().find(|family| family.name() == self.text())
    }

    /// The word vectors that it uses if they are at hand.
    fn families(self) -> Vec<Family> {
        if self == Self::Golf || self.learner().is_some() {
            Family::ALL.into()
        } else {
            Vec::from_iter(self.family())
        }
    }
}

/// The options that choose a method.
#[derive(clap::Args)]
#[group(id = "method_options")]
pub struct Options {
    /// How to rank
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        value_name = "NAME",
        default_value = "default",
        help_heading = "Method"
    )]
    pub method: Name,
    #[command(flatten)]
    vectors: VectorOptions,
}

impl Options {
    /// The files of word vectors that are named.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.vectors.files()
    }

    /// Finds or downloads the word vectors that the chosen method uses.
    pub fn locate(&self) -> anyhow::Result<Methods> {
        self.locate_for(&self.method.families())
    }

    /// Finds or downloads all the word vectors that can be had, for a comparison of every method.
    pub fn locate_all(&self) -> anyhow::Result<Methods> {
        self.locate_for(&Family::ALL)
    }

    fn locate_for(&self, families: &[Family]) -> anyhow::Result<Methods> {
        Ok(Methods { name: self.method, files: self.vectors.locate(families, self.method.family())? })
    }
}

/// The chosen method, and the word vectors at hand.
pub struct Methods {
    /// The chosen method.
    pub name: Name,
    files: Vec<(Family, PathBuf)>,
}

impl Methods {
    /// The chosen method, made for these headlines and for any role whose keywords are among `phrases`.
    pub fn make(
        &self,
        reader: &Reader,
        headlines: &[&str],
        phrases: &[&str],
    ) -> anyhow::Result<Box<dyn Method>> {
        let corpus = || Arc::new(Corpus::new(headlines, phrases));
        Ok(match (self.name, self.name.learner()) {
            (_, Some(learner)) => Box::new(Pupil(self.classroom(reader, headlines, phrases, None)?, learner)),
            (Name::Default, _) => Box::new(Model::shipped()),
            (Name::Sbert, _) => Box::new(Sbert::new(reader.encoder(), headlines, phrases)?),
            (Name::Tfidf, _) => checked("tfidf", shortlist_compare::tfidf(corpus()), phrases).1,
            (Name::Golf, _) => Box::new(self.ensemble(reader, headlines, phrases)?),
            _ => {
                let file = self.files.iter().find(|(family, _)| Some(*family) == self.name.family());
                word_vectors(file.expect("locating fails without it"), corpus(), phrases)?.1
            }
        })
    }

    /// All the methods at hand, ready to teach the learners.
    pub fn classroom(
        &self,
        reader: &Reader,
        headlines: &[&str],
        phrases: &[&str],
        grades: Option<Grades>,
    ) -> anyhow::Result<Classroom> {
        Ok(Classroom {
            ensemble: self.ensemble(reader, headlines, phrases)?,
            model: Model::shipped(),
            grades,
        })
    }

    /// The methods that are left out, since their word vectors are not at hand.
    pub fn missing(&self) -> Vec<&'static str> {
        let is_missing = |family: &Family| self.files.iter().all(|(at_hand, _)| at_hand != family);
        Family::ALL.into_iter().filter(is_missing).map(Family::name).collect()
    }

    fn ensemble(&self, reader: &Reader, headlines: &[&str], phrases: &[&str]) -> anyhow::Result<Ensemble> {
        let corpus = Arc::new(Corpus::new(headlines, phrases));
        let mut members = vec![checked("tfidf", shortlist_compare::tfidf(corpus.clone()), phrases)];
        for file in &self.files {
            members.push(word_vectors(file, corpus.clone(), phrases)?);
        }
        members.push(("sbert", Box::new(Sbert::new(reader.encoder(), headlines, phrases)?)));
        let ensemble = Ensemble::new(headlines, members);
        output::tell(&format!("Methods at hand: {}.", ensemble.names().join(", ")));
        if !self.missing().is_empty() {
            let missing = self.missing().join(", ");
            output::tell(&format!(
                "Left out, with no word vectors: {missing}. See --vectors and --download-vectors."
            ));
        }
        Ok(ensemble)
    }
}

fn word_vectors(
    (family, path): &(Family, PathBuf),
    corpus: Arc<Corpus>,
    phrases: &[&str],
) -> anyhow::Result<Member> {
    Ok(checked(family.name(), shortlist_compare::word_vectors(corpus, path)?, phrases))
}

/// A word-based method, once the user is told of any phrase that means nothing to it.
fn checked(name: &'static str, method: BagOfWords, phrases: &[&str]) -> Member {
    for phrase in phrases.iter().filter(|phrase| !method.knows(phrase)) {
        output::tell(&format!(
            "{name} knows no word of \"{}\", so everyone scores 0 against it.",
            plain(phrase)
        ));
    }
    (name, Box::new(method))
}
