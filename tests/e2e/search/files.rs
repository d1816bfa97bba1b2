//! The sourcers' exports. Everyone in them is made up.

pub const SAM_WEEK_ONE: &str = "\
id,Name,Headline,Company,Email,Profile,Gender
1,Quenby Zalewska,HR Generalist and beekeeping tutor,Fernhill,q.zalewska@example.org,linkedin.com/in/qz-people-ops,F
2,Bram Eastwick,Technical Recruiter hiring engineers at Fernhill,Fernhill,bram@example.org,linkedin.com/in/bram-e,M
3,Cleo Varga,Human Resources Manager,Northgate,cleo@example.org,linkedin.com/in/cleo-v,F
4,Dov Pellam,Office and HR Coordinator,Kettleby,dov@example.org,linkedin.com/in/dov-p,M
5,Edda Rookwood,Junior HR Generalist,Kettleby,edda@example.org,linkedin.com/in/edda-r,F
6,Faro Whitlock,Forklift Driver,Brackwater,faro@example.org,linkedin.com/in/faro-w,M
7,Lior Amsel,Payroll Specialist,Brackwater,,,M
8,Lior Amsel,Payroll Specialist,Brackwater,,,M
9,Hollis Greaves,Employee Relations Advisor,Fernhill,hollis@example.org,linkedin.com/in/hollis-g,F
";

/// From another tool: other headers, bare titles, and links spelled otherwise.
pub const TIA_WEEK_TWO: &str = "\
Full Name;Job Title;LinkedIn URL
Bram Eastwick;Recruiter;https://www.linkedin.com/in/bram-e/
Quenby Zalewska;HR Generalist;https://www.linkedin.com/in/qz-people-ops/
Ines Harrowgate;HR Business Partner;https://www.linkedin.com/in/ines-h/
Jun Ashgrove;People Operations Associate;https://www.linkedin.com/in/jun-a/
";

/// The erased candidate again, under another id and headline, and known only by her email.
pub const SAM_WEEK_THREE: &str = "\
id,Name,Headline,Email
1,Nell Yardley,HR Assistant,nell@example.org
2,Quenby Zalewska,Head of People,Q.Zalewska@example.org
";

pub const ULI_WEEK_ONE: &str = "\
Name,Headline,Email
Gwil Tremaine,Data Analyst,gwil@example.org
Quenby Zalewska,People analytics and beekeeping,q.zalewska@example.org
";

pub const ULI_WEEK_TWO: &str = "\
Name,Headline,Email
Gwil Tremaine,Senior Data Analyst,gwil@example.org
Kasia Underhill,Business Intelligence Developer,kasia@example.org
";

pub const LATE: &str = "\
Name,Headline,Email
Pax Lindenau,Statistician,pax@example.org
";

pub const OFFICE: &str = "\
Name,Headline,Email
Dov Pellam,Office and HR Coordinator,dov@example.org
Mabel Strayhorn,Office Manager,mabel@example.org
";

pub const MISTAKE: &str = "\
Name,Headline,Email
Mabel Strayhorn,Office Manager,mabel@example.org
Osric Thimbleby,Sommelier,osric@example.org
";
