//! Requests that an object makes of an ld65 configuration. They travel as names that no source can write.

/// An import whose value is the `bank` of the memory area in which something runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BankImport<'a> {
    OfSegment(&'a str),
    /// Of another object's export.
    OfSymbol(&'a str),
}

impl<'a> BankImport<'a> {
    pub fn import_name(self) -> String {
        match self {
            BankImport::OfSegment(name) => format!(".bank(\"{name}\")"),
            BankImport::OfSymbol(name) => format!(".bank({name})"),
        }
    }

    pub fn of_import(name: &'a str) -> Option<BankImport<'a>> {
        let inner: &str = name.strip_prefix(".bank(")?.strip_suffix(')')?;
        let segment: Option<&str> = inner.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        Some(segment.map_or(BankImport::OfSymbol(inner), BankImport::OfSegment))
    }
}

/// A section that holds one routine's address, for a table of constructors or the like. Entries sort as tables do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableEntry<'a> {
    pub table: u8,
    pub priority: u8,
    pub routine: &'a str,
}

impl<'a> TableEntry<'a> {
    /// The first tables have names as well as numbers.
    pub const NAMED_TABLES: [&'static str; 3] = ["constructor", "destructor", "interruptor"];
    pub const LAST_TABLE: u8 = 6;

    pub fn section_name(self) -> String {
        format!(".condes.{}.{}.{}", self.table, self.priority, self.routine)
    }

    pub fn of_section(name: &'a str) -> Option<TableEntry<'a>> {
        let (table, rest): (&str, &str) = name.strip_prefix(".condes.")?.split_once('.')?;
        let (priority, routine): (&str, &str) = rest.split_once('.')?;
        Some(TableEntry { table: table.parse().ok()?, priority: priority.parse().ok()?, routine })
    }
}
