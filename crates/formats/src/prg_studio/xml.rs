//! The little that is needed of XML, in which projects and the editors' files are kept.

use std::str::FromStr;

use roxmltree::{Document, Node};

/// A file's fault, as words that can follow its name.
pub type Reading<T> = Result<T, String>;

/// The real files are a few levels deep, and searching a far deeper one for each of its elements would take ages.
const DEEPEST: usize = 64;

/// A document whose root element is `root`.
pub(super) fn parse<'a>(bytes: &'a [u8], root: &str) -> Reading<Document<'a>> {
    let text: &str = std::str::from_utf8(bytes).map_err(|_| "is not UTF-8 text")?;
    let document = Document::parse(text).map_err(|error| format!("is not well-formed XML: {error}"))?;
    if document.descendants().any(|node| node.ancestors().nth(DEEPEST).is_some()) {
        return Err(format!("has elements nested more than {DEEPEST} deep"));
    }
    match document.root_element().tag_name().name() {
        name if name == root => Ok(document),
        name => Err(format!("holds `<{name}>`, not `<{root}>`")),
    }
}

/// The elements called `name` anywhere under `node`.
pub(super) fn all<'a, 'input>(node: Node<'a, 'input>, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.descendants().filter(move |inner| inner.has_tag_name(name))
}

pub(super) fn text<'a>(node: Node<'a, '_>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

/// The text of the first element called `name` under `node`, unless it is missing or empty.
pub(super) fn field<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    all(node, name).next().map(text).filter(|text| !text.is_empty())
}

pub(super) fn flag(node: Node<'_, '_>, name: &'static str) -> Option<bool> {
    field(node, name).map(|text| text.eq_ignore_ascii_case("true"))
}

pub(super) fn number<T: FromStr>(node: Node<'_, '_>) -> Reading<T> {
    let fault = |_| format!("has `{}` for `<{}>`, which is no number in its range", text(node), node.tag_name().name());
    text(node).parse().map_err(fault)
}
