//! The objects of a link, with their sections numbered in one sequence.

use rasterline_object::{Object, Offset, Row, Section, SectionId, SectionKind};
use rasterline_source::Site;

rasterline_source::id! {
    /// An object, in the order given to the linker.
    pub(crate) ObjectId
}

rasterline_source::id! {
    /// A section of any object: those of the first object, then those of the second, and so on.
    pub(crate) SectionKey
}

pub(crate) struct Inputs<'a> {
    objects: &'a [Object],
    /// For each object, the number of sections before its own.
    first_sections: Vec<usize>,
    sections: Vec<(ObjectId, &'a Section)>,
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(objects: &'a [Object]) -> Inputs<'a> {
        let mut inputs = Inputs { objects, first_sections: Vec::new(), sections: Vec::new() };
        for (id, object) in inputs.objects() {
            inputs.first_sections.push(inputs.sections.len());
            inputs.sections.extend(object.sections.iter().map(|section| (id, section)));
        }
        inputs
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = (ObjectId, &'a Object)> + use<'a> {
        self.objects.iter().enumerate().map(|(index, object)| (ObjectId::new(index), object))
    }

    pub(crate) fn object(&self, id: ObjectId) -> &'a Object {
        &self.objects[id.index()]
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = (SectionKey, &'a Section)> {
        self.sections.iter().enumerate().map(|(index, &(_, section))| (SectionKey::new(index), section))
    }

    pub(crate) fn section_count(&self) -> usize {
        self.sections.len()
    }

    pub(crate) fn section(&self, key: SectionKey) -> &'a Section {
        self.sections[key.index()].1
    }

    pub(crate) fn owner(&self, key: SectionKey) -> ObjectId {
        self.sections[key.index()].0
    }

    pub(crate) fn key(&self, object: ObjectId, section: SectionId) -> SectionKey {
        SectionKey::new(self.first_sections[object.index()] + section.index())
    }

    /// The statement that made the byte at `offset`, or else the one that began the section. This searches, so it is
    /// for messages only.
    pub(crate) fn site_of_byte(&self, key: SectionKey, offset: Offset) -> Option<Site> {
        let owner: ObjectId = self.owner(key);
        let mut rows = self.object(owner).rows.iter().filter(|row| self.key(owner, row.section) == key);
        let holder: Option<&Row> =
            rows.find(|row| offset.checked_sub(row.offset).is_some_and(|inside| inside < row.size));
        holder.map(|row| row.site).or(self.section(key).site)
    }

    /// A section as a message names it. Its object is named too when there are several.
    pub(crate) fn describe(&self, key: SectionKey) -> String {
        let name: &str = &self.section(key).name;
        let what: String = match name.strip_prefix("zp.").or_else(|| name.strip_prefix("var.")) {
            Some(variable) => format!("variable `{variable}`"),
            None if name.is_empty() => "code".to_owned(),
            None => format!("segment `{name}`"),
        };
        match self.objects {
            [_] => what,
            _ => format!("{what} of {}", self.object(self.owner(key)).name),
        }
    }
}

/// Whether the section puts bytes in the program's file.
pub(crate) fn has_bytes(section: &Section) -> bool {
    !section.bytes.is_empty() && section.kind != SectionKind::Reserved
}
