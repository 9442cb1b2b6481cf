//! XML as a stream of finished elements, so that memory follows what is drawn and not the size of the document.

use quick_xml::{
    XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::Reader;
use crate::{Error, Result, error::invalid};

const DEEPEST: usize = 200;

pub(super) struct Element<'t> {
    tag: BytesStart<'t>,
    text: String,
    line: usize,
}

impl Element<'_> {
    /// Without its namespace.
    pub fn name(&self) -> &str {
        str::from_utf8(self.tag.local_name().into_inner()).unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        Some(self.tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.trim().into())
    }

    /// Its own text, without its children's.
    pub fn text(&self) -> &str {
        self.text.trim()
    }
}

impl Reader<'_> {
    pub(super) fn read_xml(&mut self, text: &str) -> Result<()> {
        let mut xml = quick_xml::Reader::from_str(text);
        let root = loop {
            match xml.read_event().map_err(malformed)? {
                Event::Start(tag) | Event::Empty(tag) => break Element { tag, text: String::new(), line: 1 },
                Event::Eof => return Err(malformed("it has no element")),
                _ => {}
            }
        };
        match root.name() {
            "gpx" => self.read_gpx(text),
            "kml" | "Document" | "Folder" | "Placemark" => self.read_kml(text),
            other => Err(invalid!("this is XML that starts with <{other}>, and neither GPX nor KML")),
        }
    }

    /// Gives `visit` each element as it closes, so after its children, with its ancestors from the root down.
    pub(super) fn walk(
        &mut self,
        text: &str,
        mut visit: impl FnMut(&mut Self, &[Element], &Element) -> Result<()>,
    ) -> Result<()> {
        let mut xml = quick_xml::Reader::from_str(text);
        xml.config_mut().expand_empty_elements = true;
        let mut open: Vec<Element> = Vec::new();
        let (mut line, mut counted) = (1, 0);
        loop {
            let reached = xml.buffer_position() as usize;
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..reached]).count();
            (self.line, counted) = (line, reached);
            let piece = match xml.read_event().map_err(malformed)? {
                Event::Start(_) if open.len() == DEEPEST => {
                    return Err(invalid!("elements are nested over the limit of {DEEPEST} deep"));
                }
                Event::Start(tag) => {
                    open.push(Element { tag, text: String::new(), line });
                    continue;
                }
                Event::End(_) => {
                    let element = open.pop().ok_or_else(|| malformed("an element is closed twice"))?;
                    self.line = element.line;
                    visit(self, &open, &element)?;
                    continue;
                }
                Event::Text(piece) => piece.decode().map_err(malformed)?,
                Event::CData(piece) => piece.decode().map_err(malformed)?,
                // Descriptions often have HTML's entities, which stay as they are written.
                Event::GeneralRef(name) => {
                    let written = format!("&{};", name.decode().map_err(malformed)?);
                    unescape(&written).map_or_else(|_| written.clone(), String::from).into()
                }
                Event::Eof => {
                    let unclosed = open.last().map(|element| format!("it is cut short inside <{}>", element.name()));
                    return unclosed.map_or(Ok(()), |cause| Err(malformed(cause)));
                }
                _ => continue,
            };
            if let Some(element) = open.last_mut() {
                element.text.push_str(&piece);
            }
        }
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    invalid!("this is not valid XML: {cause}")
}
