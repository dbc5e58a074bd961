//! Looks things up in GDAL's XML, with no tree in memory and no recursion.

use xmlparser::{ElementEnd, Token, Tokenizer};

use crate::{Result, memory};

/// The source of an element, from its opening tag to its closing one.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a>(&'a str);

/// The elements that lie `level` deep in a text, up to the first mistake in it.
fn elements(text: &str, level: usize) -> impl Iterator<Item = Element<'_>> {
    let (mut depth, mut start) = (0, 0);
    let tokens = Tokenizer::from(text).map_while(|token| token.ok());
    tokens.filter_map(move |token| match token {
        Token::ElementStart { span, .. } => {
            start = if depth == level { span.start() } else { start };
            depth += 1;
            None
        }
        Token::ElementEnd {
            end: ElementEnd::Close(..) | ElementEnd::Empty,
            span,
        } => {
            depth = depth.checked_sub(1)?;
            (depth == level).then(|| Element(&text[start..span.end()]))
        }
        _ => None,
    })
}

impl<'a> Element<'a> {
    pub fn root(text: &'a str) -> Option<Element<'a>> {
        elements(text, 0).next()
    }

    pub fn name(self) -> &'a str {
        let name = self.0[1..]
            .split(|c: char| c.is_whitespace() || c == '/' || c == '>')
            .next();
        name.unwrap_or_default()
    }

    pub fn children(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        elements(self.0, 1).filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Element<'a>> {
        self.children(name).next()
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let mut attributes = Tokenizer::from(self.0)
            .skip(1)
            .map_while(|token| match token {
                Ok(Token::Attribute { local, value, .. }) => Some((local.as_str(), value.as_str())),
                _ => None,
            });
        attributes.find_map(|(key, value)| (key == name).then_some(value))
    }

    /// The first text inside the element, with its escapes as they are.
    pub fn raw_text(self) -> &'a str {
        let text = Tokenizer::from(self.0).find_map(|token| match token {
            Ok(Token::Text { text } | Token::Cdata { text, .. }) => Some(text.as_str().trim()),
            _ => None,
        });
        text.unwrap_or_default()
    }

    pub fn text(self) -> Result<String> {
        const ESCAPES: [(&str, &str); 5] = [
            ("&quot;", "\""),
            ("&apos;", "'"),
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&amp;", "&"),
        ];
        memory::check_room(3 * self.0.len())?;
        let unescape = |text: String, (escape, plain)| text.replace(escape, plain);
        Ok(ESCAPES
            .into_iter()
            .fold(self.raw_text().to_owned(), unescape))
    }
}
