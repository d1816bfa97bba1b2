//! The words that tools and languages use in headers. Lists are separated by commas, and compared folded.

use shortlist_domain::Field;

/// Names that say the field and nothing else.
pub(crate) const SURE: u8 = 80;
/// The usual names.
pub(crate) const USUAL: u8 = 60;
/// Names that often mean something else.
pub(crate) const VAGUE: u8 = 40;
/// Names to fall back on.
pub(crate) const LAST_RESORT: u8 = 20;

#[rustfmt::skip]
pub(crate) const NAMES: &[(Field, u8, &str)] = &[
    (Field::Headline, SURE, "headline, professional headline, tagline, header line, titre du profil, \
        titre de profil, accroche, titular, profilslogan, kopregel, başlık, nagłówek, заголовок, ヘッドライン, \
        职业头衔, 헤드라인"),
    (Field::Headline, LAST_RESORT, "summary, bio, biography, about, about me, description, text, intro, \
        snippet, profile"),
    (Field::Title, SURE, "poste actuel, cargo actual, puesto actual, cargo atual, aktuelle position, \
        huidige functie, posizione attuale, ruolo attuale, mevcut pozisyon, obecne stanowisko, \
        текущая должность, 当前职位, 現職"),
    (Field::Title, USUAL, "title, job title, position, position title, position name, role title, \
        designation, occupation, profession, employment title, work title, experience title, poste, \
        intitulé du poste, intitulé de poste, titre du poste, fonction, métier, cargo, puesto, \
        puesto de trabajo, ocupación, profesión, profissão, função, berufsbezeichnung, \
        stellenbezeichnung, jobtitel, beruf, tätigkeit, funktion, functie, functietitel, beroep, ruolo, \
        qualifica, posizione, mansione, professione, unvan, iş unvanı, pozisyon, meslek, görev, \
        stanowisko, zawód, pozice, pracovní pozice, befattning, yrke, stilling, stillingsbetegnelse, \
        tehtävänimike, beosztás, munkakör, funcție, jabatan, pekerjaan, chức danh, должность, профессия, \
        посада, θέση, επάγγελμα, 职位, 職位, 职务, 職稱, 头衔, 岗位, 役職, 職種, 肩書き, 직책, 직함, 직무, المسمى الوظيفي, \
        الوظيفة, תפקיד, पद, ตำแหน่ง"),
    (Field::Title, VAGUE, "job, role, job role, function, job function, titre, titel, título, titolo, \
        tytuł, emploi, rol, rolle"),
    (Field::Id, SURE, "id"),
    (Field::Id, USUAL, "identifier, identifiant, kennung, ref, reference, record id, row id, uid, uuid, \
        编号, 番号"),
    (Field::Id, VAGUE, "no, nr, number, num, row, index, s no, sr no, n°, nº, номер, 序号"),
    (Field::Name, SURE, "full name, display name, nom complet, nombre completo, nome completo, \
        vollständiger name, ad soyad, adı soyadı, imię i nazwisko, фио, 姓名, 氏名, 성명"),
    (Field::Name, USUAL, "name, nom, nombre, nome, naam, namn, navn, nimi, isim, nama, jméno, név, 名前, \
        이름, όνομα, الاسم, שם"),
    (Field::Name, VAGUE, "candidate, applicant, person, contact, candidat, candidato, kandidat, bewerber, \
        кандидат"),
    (Field::FirstName, USUAL, "first name, given name, forename, first, prénom, vorname, voornaam, \
        förnamn, fornavn, etunimi, primeiro nome, ad, adı, imię, имя, ім'я, 名"),
    (Field::LastName, USUAL, "last name, family name, surname, last, nom de famille, nachname, \
        familienname, achternaam, efternamn, etternavn, efternavn, sukunimi, apellido, apellidos, \
        sobrenome, apelido, cognome, soyad, soyadı, nazwisko, příjmení, фамилия, прізвище, 姓"),
    (Field::Link, SURE, "linkedin, linkedin url, linkedin link, linkedin profile, linkedin profile url, \
        li url"),
    (Field::Link, USUAL, "profile url, profile link, public url, lien du profil, url del perfil, \
        profil url"),
    (Field::Link, VAGUE, "url, link, links, lien, enlace, ссылка, 链接, sales navigator url, xing, github, \
        github url"),
    (Field::Email, USUAL, "email, emails, email address, email addresses, mail, email id, courriel, \
        adresse e-mail, e-mail-adresse, correo, correo electrónico, e-posta, e-post, sähköposti, почта, \
        электронная почта, 邮箱, 电子邮件, メール, メールアドレス, 이메일"),
    (Field::Location, USUAL, "location, location name, full location, geography, geo, geo region, \
        based in, city state, city country, localisation, lieu, ubicación, localización, localização, \
        localidade, standort, wohnort, locatie, woonplaats, località, luogo, konum, lokasyon, \
        lokalizacja, lokasi, plats, sted, местоположение, локация, місцезнаходження, τοποθεσία, 所在地, 地点, \
        地区, 居住地, 지역, 위치, الموقع, מיקום"),
    (Field::Location, VAGUE, "area, metro, metro area, place, local, where, residence"),
    (Field::City, USUAL, "city, town, locality, town city, ville, ciudad, localidad, cidade, stadt, ort, \
        stad, plaats, città, şehir, miasto, město, kota, город, місто, πόλη, 城市, 市区町村, 도시, المدينة, עיר"),
    (Field::State, USUAL, "state, province, state province, state region, region, bundesland, kanton, \
        estado, provincia, provincie, regione, województwo, регион, область, 省, 省份, 都道府県"),
    (Field::State, VAGUE, "county, state code"),
    (Field::Country, USUAL, "country, country name, country region, pays, país, land, paese, ülke, kraj, \
        země, negara, страна, країна, χώρα, 国家, 国, 국가, الدولة"),
    (Field::Country, VAGUE, "country code"),
    (Field::Connections, USUAL, "connection, connections, connection count, connections count, \
        number of connections, num connections, num of connections, no of connections, total connections, \
        network size, relations, nombre de relations, contactos, conexiones, conexões, kontakte, \
        anzahl kontakte, verbindungen, connecties, collegamenti, bağlantı, bağlantı sayısı, kontakty, \
        kontakter, контакты, 人脉, つながり"),
    (Field::Connections, VAGUE, "contacts, network"),
];

/// Headers that are read as no field, but that show a row to be a header.
pub(crate) const OTHER_NAMES: &str = "company, company name, employer, organization, organisation, \
    industry, department, school, education, degree, skills, keywords, tags, notes, note, comments, \
    comment, status, stage, source, owner, date, fit, rank, score, key, decision, verdict, reason, \
    revision, gender, age, seniority, salary, phone, phone number, mobile, telephone, address, website, \
    vacancy, requisition, query, category, entreprise, société, empresa, firma, firmenname, arbeitgeber, \
    team, division, unit, group, sector, abteilung, service, departamento, unternehmen, azienda, bedrijf, \
    şirket, компания, 公司, 会社名, téléphone, teléfono, telefon";

/// Words that say only that a column is about the candidate, or where it came from.
pub(crate) const FILLERS: &str = "the, s, person, contact, candidate, applicant, lead, prospect, member, \
    user, employee, profile, linkedin, li, public, primary, main, default, personal, private, home, work, \
    business, professional, mailing, direct, preferred, raw, value, 0, 1";

/// Words that make a title the one held now.
pub(crate) const CURRENT: &str = "current, present, latest, most, recent";

/// Words that make a column someone else's, or about another time, or about a field without holding it.
pub(crate) const NOT_THEIRS: &str = "company, companies, organization, organisation, org, account, \
    employer, hq, office, school, university, education, degree, certification, project, recruiter, \
    owner, manager, assistant, spouse, referrer, sourcer, interviewer, coordinator, by, previous, past, \
    former, prior, desired, target, applied, application, posting, requisition, req, opening, vacancy, \
    shared, mutual, common, status, type, date, at, time, years, months, duration, tenure, start, \
    started, end, level, score, confidence, verified, photo, image, img, picture, avatar, logo, resume, \
    cv, search, query, list, campaign, source, error, original, description, entreprise, société, \
    empresa, firma, unternehmen, azienda";

/// Words of a header that holds a way to reach someone.
pub(crate) const CONTACT: &str = "email, emails, mail, courriel, correo, phone, phones, telephone, tel, \
    mobile, cell, fax, pager, telefon, telefono, telefone, telefoon, handy, portable, celular, movil, \
    телефон, whatsapp, skype, telegram, wechat, linkedin, twitter, facebook, instagram, github, url, \
    urls, link, links, website, address, adresse, direccion, street, zip, zipcode, postal, postcode";

/// Words of a header that show a file to list applications, in which "Job" is the vacancy.
pub(crate) const APPLICATION: &str = "applied, application, requisition, posting, disqualified, vacancy";

/// What a "Title" column holds when it is a form of address.
pub(crate) const SALUTATIONS: &str = "mr, mrs, ms, miss, mx, dr, prof, sir, rev, herr, frau, m, mme, \
    mlle, monsieur, madame, sr, sra, srta, dott, ing, mag, dipl ing, prof dr, dhr, mevr, phd";

/// What a "State" column holds when it is a step in a process.
pub(crate) const STEPS: &str = "new, open, active, inactive, closed, archived, pending, contacted, \
    replied, rejected, hired, sourced, applied, in progress, done, activo, inactivo, nuevo, ativo";

/// Common words of job titles, by which a column with an unknown name is recognised.
pub(crate) const JOB_WORDS: &str = "accountant, administrator, advisor, agent, analyst, architect, \
    aspiring, assistant, associate, attorney, ceo, cfo, chef, chief, clerk, coach, consultant, \
    controller, coordinator, counsel, cto, designer, developer, director, driver, editor, engineer, \
    executive, founder, generalist, graduate, head, hr, intern, lawyer, lead, manager, mechanic, nurse, \
    officer, operator, planner, president, professional, professor, programmer, recruiter, \
    representative, researcher, scientist, seeking, senior, sourcer, specialist, student, supervisor, \
    teacher, technician, therapist, trainer, vp, writer, responsable, directeur, directrice, ingénieur, \
    chargé, chargée, développeur, gerente, analista, ingeniero, ingeniera, engenheiro, desarrollador, \
    técnico, técnica, leiter, leiterin, entwickler, ingenieur, berater, referent, responsabile, uzmanı, \
    müdürü, mühendisi, specjalista, kierownik, менеджер, инженер, специалист";
