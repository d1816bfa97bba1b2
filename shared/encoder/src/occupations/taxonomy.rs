//! The publishers' files: O*NET's text database and ESCO's CSV.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use shortlist_domain::words::tidy;

/// Why the taxonomies cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TaxonomyError {
    /// A file is missing or is not a table.
    #[error("cannot read {}: {cause}", .path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: csv::Error,
    },
    /// A table is not as its publisher gives it.
    #[error("{} has no column called {column:?}", .path.display())]
    Column {
        /// The file.
        path: PathBuf,
        /// What it lacks.
        column: &'static str,
    },
    /// The files are cut short.
    #[error("the files list only {0} occupations; the index needs the whole of O*NET and ESCO")]
    TooFew(usize),
}

/// Fewer occupations than this cannot fill the dimensions of the index.
const LEAST_OCCUPATIONS: usize = 1000;

pub(super) struct Occupation {
    pub name: String,
    pub description: String,
    pub from_onet: bool,
}

/// The occupations of O*NET and ESCO, and the titles that they list.
#[derive(Default)]
pub struct Taxonomy {
    pub(super) occupations: Vec<Occupation>,
    /// Each title in lower case, and the numbers of the occupations that list it.
    pub(super) titles: BTreeMap<String, BTreeSet<u16>>,
    /// Each acronym, and a title that it stands for.
    pub(super) acronyms: Vec<(String, String)>,
    /// O*NET's related occupations: from, to, and the place among those related, from 1.
    pub(super) related: Vec<(u16, u16, f32)>,
}

impl Taxonomy {
    /// Reads the folder of O*NET's text files and the folder of ESCO's English CSV files.
    pub fn read(onet: &Path, esco: &Path) -> Result<Self, TaxonomyError> {
        const CODE: &str = "O*NET-SOC Code";
        let mut taxonomy = Self::default();
        let mut numbers = BTreeMap::new();
        for [code, name, description] in table(onet, "Occupation_Data.txt", [CODE, "Title", "Description"])? {
            numbers.insert(code, taxonomy.add(name, description, true));
        }
        let alternate = table(onet, "Alternate_Titles.txt", [CODE, "Alternate Title"])?;
        let reported = table(onet, "Sample_of_Reported_Titles.txt", [CODE, "Reported Job Title"])?;
        for [code, title] in alternate.iter().chain(&reported) {
            numbers.get(code).into_iter().for_each(|&number| taxonomy.list(title, number));
        }
        for [from, to, place] in
            table(onet, "Related_Occupations.txt", [CODE, "Related O*NET-SOC Code", "Index"])?
        {
            if let (Some(&from), Some(&to), Ok(place)) = (numbers.get(&from), numbers.get(&to), place.parse())
            {
                taxonomy.related.push((from, to, place));
            }
        }
        let columns = ["conceptUri", "preferredLabel", "altLabels", "hiddenLabels", "description"];
        let mut seen = BTreeSet::new();
        for [uri, name, others, hidden, description] in table(esco, "occupations_en.csv", columns)? {
            if seen.insert(uri) {
                let number = taxonomy.add(name, description, false);
                others.lines().chain(hidden.lines()).for_each(|title| taxonomy.list(title, number));
            }
        }
        match taxonomy.occupations.len() {
            count if count < LEAST_OCCUPATIONS => Err(TaxonomyError::TooFew(count)),
            _ => Ok(taxonomy),
        }
    }

    /// How many texts an index of it needs embedded.
    pub fn texts(&self) -> usize {
        self.titles.len() + self.occupations.len()
    }

    fn add(&mut self, name: String, description: String, from_onet: bool) -> u16 {
        let number = self.occupations.len() as u16;
        self.list(&name, number);
        self.occupations.push(Occupation { name: tidy(&name), description, from_onet });
        number
    }

    /// O*NET writes "Chief Executive Officer (CEO)" and "HR Analyst (Human Resources Analyst)": two titles each.
    fn list(&mut self, title: &str, number: u16) {
        let title = tidy(title);
        let mut forms: Vec<_> =
            title.split(['(', ')']).map(str::trim).filter(|form| !form.is_empty()).collect();
        if !title.ends_with(')') || forms.len() != 2 {
            forms = vec![&title];
        }
        let is_acronym = |form: &&str| form.len() <= 6 && form.bytes().all(|byte| byte.is_ascii_uppercase());
        if let (Some(short), Some(long)) =
            (forms.iter().copied().find(is_acronym), forms.iter().find(|form| !is_acronym(form)))
        {
            self.acronyms.push((short.to_lowercase(), long.to_lowercase()));
        }
        // To the model an acronym is only its letters, and would draw every other one that looks like it.
        for form in forms.into_iter().filter(|form| !is_acronym(form)) {
            self.titles.entry(form.to_lowercase()).or_default().insert(number);
        }
    }
}

/// The named columns of each row.
fn table<const N: usize>(
    folder: &Path,
    file: &str,
    columns: [&'static str; N],
) -> Result<Vec<[String; N]>, TaxonomyError> {
    let path = folder.join(file);
    let unreadable = |cause| TaxonomyError::File { path: path.clone(), cause };
    let is_csv = file.ends_with(".csv");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(if is_csv { b',' } else { b'\t' })
        .quoting(is_csv)
        .from_path(&path)
        .map_err(unreadable)?;
    let header = reader.headers().map_err(unreadable)?;
    let mut places = [0; N];
    for (place, column) in places.iter_mut().zip(columns) {
        let found = header.iter().position(|name| name == column);
        *place = found.ok_or_else(|| TaxonomyError::Column { path: path.clone(), column })?;
    }
    reader
        .records()
        .map(|row| row.map(|row| places.map(|place| row[place].to_owned())).map_err(unreadable))
        .collect()
}
