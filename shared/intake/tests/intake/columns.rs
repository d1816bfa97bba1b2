use std::collections::BTreeMap;

use shortlist_domain::Field;
use shortlist_intake::Refusal;

use crate::{check, headlines, read};

/// Makes three rows under `header`, in which each name is followed by `=` and what its column holds, and asserts
/// that the columns marked `=field` are chosen and no others. A kind in capitals is a decoy with such values.
#[track_caller]
fn check_choice(header: &str) {
    let columns: Vec<(&str, &str)> = header
        .split(',')
        .map(|column| column.trim().split_once('=').unwrap_or((column.trim(), "TEXT")))
        .collect();
    let mut file = columns.iter().map(|column| column.0).collect::<Vec<_>>().join(",");
    for row in 0..3 {
        let values = columns.iter().enumerate().map(|(at, (_, kind))| match kind.to_lowercase().as_str() {
            "headline" | "title" => ["Payroll Manager", "Data Analyst", "Staff Nurse"][(row + at) % 3].into(),
            "vacancy" => "Senior Recruiter".into(),
            "salutation" => ["Mr.", "Ms", "Dr"][row].into(),
            "degree" => ["1st", "2nd", "3rd+"][row].into(),
            "id" | "connections" => format!("{}", 100 * at + row),
            "link" => format!("https://linkedin.example.com/in/p{at}-{row}"),
            "email" => format!("p{at}-{row}@example.com"),
            "empty" => String::new(),
            _ => format!("{}{at}", ["Alder", "Birch", "Cedar"][row]),
        });
        file += &format!("\n{}", values.collect::<Vec<_>>().join(","));
    }
    let expected: BTreeMap<Field, String> =
        (columns.iter().filter(|(_, kind)| kind.starts_with(char::is_lowercase)))
            .map(|(name, kind)| (kind.parse().unwrap(), name.to_string()))
            .collect();
    assert_eq!(read(&file).unwrap().receipt.columns, expected, "{header}");
}

#[test]
fn sourcing_tools_are_read() {
    for header in [
        "First Name=first_name, Last Name=last_name, Headline=headline, Location=location, Current Title=title, \
         Current Company, Email Address=email, Phone Number, Profile URL=link, Active Project, Notes",
        "fullName=name, title=headline, companyName, companyUrl=LINK, companyLocation, location=location, summary, \
         titleDescription=TITLE, connectionDegree=DEGREE, profileUrl=LINK, linkedInProfileUrl=link, \
         sharedConnectionsCount=CONNECTIONS, pastExperienceCompanyTitle=TITLE",
        "ZoomInfo Contact ID=id, Last Name=last_name, First Name=first_name, Salutation=SALUTATION, Job Title=headline, \
         Job Title Hierarchy Level=ID, Management Level, Email Address=email, Email Domain, Person City=city, \
         Person State=state, Country=country, LinkedIn Contact Profile URL=link, ZoomInfo Company ID=ID, Company City",
        "Contact name=name, Work email=email, Work email 2=EMAIL, Job title=headline, Seniority, LinkedIn URL=link, \
         Company linkedin URL=LINK, Company country, Country=country, City=city",
        "Email address=email, Domain name, Organization, Confidence score=ID, Type, Position=headline, Twitter handle",
        "Name=name, Previous Title=TITLE, Current Title=headline, LinkedIn=link, Personal Email 1=email, Geo=location",
        "full_name=name, organization_title_1=title, headline=headline, location_name=location, \
         connections_count=connections, mutual_count=CONNECTIONS, profile_url=link",
    ] {
        check_choice(header);
    }
}

#[test]
fn a_vacancy_is_not_a_headline() {
    check_choice(
        "Candidate ID=id, Job Name=VACANCY, Job ID=ID, Title=headline, Application Date, Recruiter, Office",
    );
    check_choice("Name=name, Job title=VACANCY, Headline=headline, Stage, Job location, Disqualified");
    check_choice("Candidate Name=name, Current Role & Company=headline, Current Position Company=TITLE");
    check_choice("Candidate Name=name, Posting Title=TITLE, Current Position=headline, Posting Location");
    let file = "Name,Job,Stage\nAl,Senior Recruiter,New\nBo,Senior Recruiter,New\nCy,Senior Recruiter,Offer";
    assert!(matches!(read(file), Err(Refusal::OnlyVacancy { .. })));
}

#[test]
fn address_books_are_read() {
    check_choice(
        "Title=SALUTATION, First Name=first_name, Last Name=last_name, Job Title=headline, Business City, \
         Home City=city, Home Country/Region=country, Manager's Name, E-mail Address=email, E-mail 2 Address=EMAIL",
    );
    check_choice(
        "Record ID=id, Contact owner, Job Title=headline, State/Region=state, Country/Region=country",
    );
    check_choice(
        "Organization Name, Organization Title=headline, E-mail 1 - Value=email, First Name=first_name",
    );
}

#[test]
fn other_languages_are_read() {
    check_choice(
        "Prénom=first_name, Nom=last_name, Intitulé du poste=headline, Société, Ville=city, Pays=country",
    );
    check_choice(
        "Titel=SALUTATION, Vorname=first_name, Name=last_name, Berufsbezeichnung=headline, Ort=city",
    );
    check_choice(
        "Nombre=first_name, Apellidos=last_name, Cargo=headline, Ubicación=location, Contactos=connections",
    );
    check_choice("氏名=name, 役職=headline, 所在地=location, メールアドレス=email");
    check_choice("ФИО=name, Должность=headline, Город=city");
}

#[test]
fn contents_decide_where_names_do_not() {
    check_choice("Jina, Kazi=headline, Barua=email, Wasifu=link");
    check_choice("Position=ID, Title=headline, Profile=link, Connections=DEGREE");
    check_choice("Position=EMPTY, Role=headline");
    assert!(read("Nambari,Kazi\n1,Chef").unwrap().receipt.notes[0].contains("reads like job titles"));
    assert!(read("Name,Team,Werkgever\nAl,HR,Senior Living\nBo,HR Operations,Zed").is_err());
}

#[test]
fn a_blank_headline_falls_back_on_the_title() {
    let intake = read("Headline,Current Title\nHelping teams grow,Lead\n--,Clerk\n").unwrap();
    assert_eq!(headlines(&intake), ["Helping teams grow", "Clerk"]);
    assert_eq!(intake.sheet.rows.iter().map(|row| row.title_only).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn two_likely_headlines_are_refused_unless_they_agree_or_one_is_chosen() {
    let file = "Title,Position\nClerk,Chef\nNurse,Pilot\n";
    assert_eq!(read(file).unwrap_err().headline_choices(), ["Title", "Position"]);
    let choose =
        |name: &str| shortlist_intake::read(file.as_bytes(), &[(Field::Headline, name.into())].into());
    assert_eq!(headlines(&choose(" POSITION").unwrap()), ["Chef", "Pilot"]);
    assert!(choose("Role").unwrap_err().to_string().contains("the file has Title, Position"));
    check("Title,Position\nClerk,clerk\n,Pilot\n", &["Clerk", "Pilot"]);
    assert_eq!(read("Title,Title\nClerk,Chef\n").unwrap_err().headline_choices(), ["Title", "Title (2)"]);
}

#[test]
fn a_list_of_one_column_is_read_with_or_without_a_header() {
    let list = "Director, People; Culture\n\"Nurse, ICU\"\nHR | Coach | Speaker\nSommelier\nData Analyst\n";
    let expected =
        ["Director, People; Culture", "Nurse, ICU", "HR | Coach | Speaker", "Sommelier", "Data Analyst"];
    check(format!("Job Title\n{list}"), &expected);
    check(list, &expected);
}

#[test]
fn a_file_without_a_header_is_refused_without_quoting_anyone() {
    for file in [
        "Zelda Quux,Sommelier,Oslo\nYann Quux,Data Analyst,Rome\nXia Quux,Staff Nurse,Bern\n",
        "1,Zelda Quux,Contact,zelda@example.com\n2,Yann Quux,Chef,yann@example.com\n",
        "Zelda Quux\nYann Quux\n",
    ] {
        let refusal = read(file).unwrap_err();
        assert!(matches!(refusal, Refusal::NoHeader { .. }), "{refusal}");
        assert!(!format!("{refusal} {refusal:?}").contains("Quux"));
    }
    let choices = [(Field::Headline, "column 2".into())].into();
    let intake = shortlist_intake::read(b"Zelda,Sommelier\nYann,Chef\n", &choices).unwrap();
    assert_eq!(headlines(&intake), ["Sommelier", "Chef"]);
}

#[test]
fn contact_columns_are_marked_by_name_or_by_contents() {
    let intake =
        read("Headline,Mobile,Other,Since,Company\nChef,,+1 202-555-0100,2026-01-02,Acme\n").unwrap();
    let marks: Vec<_> = intake.sheet.columns.iter().map(|column| column.contact).collect();
    assert_eq!(marks, [false, true, true, false, false]);
}

#[test]
fn a_phone_number_is_not_an_id() {
    let column = read("Title,Contact No\nChef,2025550100\n").unwrap().sheet.columns.remove(1);
    assert_eq!((column.field, column.contact), (None, true));
}
