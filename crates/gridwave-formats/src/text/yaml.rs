//! YAML, as a tree of texts that know their lines. The reader of a format decides what each text means.

use std::collections::BTreeMap;
use std::rc::Rc;

use yaml_rust2::parser::{Event, Parser};

use super::Lines;
use crate::Result;
use crate::error::{bail, error, escaped, quoted};

/// This is far more than any real description, and small enough to parse at once.
const MAX_BYTES: usize = 1 << 20;

const MAX_DEPTH: usize = 32;

#[derive(Debug)]
pub(crate) struct Node {
    pub line: usize,
    pub value: Value,
    /// How many levels lie below this node, counting those that aliases bring.
    height: usize,
}

/// An alias shares its anchor's node, so a small file can't grow into a huge tree.
#[derive(Debug)]
pub(crate) enum Value {
    Text(String),
    List(Vec<Rc<Node>>),
    /// Each key has its line, and its value.
    Table(BTreeMap<String, (usize, Rc<Node>)>),
}

impl Node {
    /// Parses the first document.
    pub fn parse(lines: &Lines) -> Result<Rc<Node>> {
        if lines.rest().len() > MAX_BYTES {
            bail!(Format, "this is too long to be a map's YAML file");
        }
        // The parser and the tree take up to this much for a list of single letters.
        crate::memory::check_room(256 * lines.rest().len())?;
        let mut builder = Builder {
            parser: Parser::new_from_str(lines.rest()),
            lines_above: lines.peek().map_or(0, |line| line.number - 1),
            anchors: BTreeMap::new(),
        };
        builder
            .next(0)?
            .ok_or_else(|| error!(Format, "the YAML file holds no keys"))
    }

    /// The value of a table's key, unless it is missing or null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Table(table) = &self.value else {
            return None;
        };
        let is_null = |node: &Node| matches!(node.text(), Ok("" | "~" | "null" | "Null" | "NULL"));
        Some(table.get(key)?.1.as_ref()).filter(|node| !is_null(node))
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => {
                bail!(Format, line: self.line, "line {line}: a list or table stands where one value belongs")
            }
        }
    }
}

struct Builder<'a> {
    parser: Parser<std::str::Chars<'a>>,
    lines_above: usize,
    anchors: BTreeMap<usize, Rc<Node>>,
}

impl Builder<'_> {
    /// The next node, or nothing at the end of a list, a table or the file.
    fn next(&mut self, depth: usize) -> Result<Option<Rc<Node>>> {
        let (event, mark) = self.parser.next_token().map_err(|cause| {
            let (line, cause) = (cause.marker().line(), escaped(cause.info()));
            error!(Format, "this is not valid YAML ({cause}); mend the line")
                .in_line(self.lines_above + line)
        })?;
        let line = self.lines_above + mark.line();
        let too_deep = || error!(Format, "the YAML is nested too deeply").in_line(line);
        let (value, anchor) = match event {
            _ if depth > MAX_DEPTH => return Err(too_deep()),
            Event::StreamStart | Event::DocumentStart => return self.next(depth),
            Event::Alias(anchor) => {
                let node = self
                    .anchors
                    .get(&anchor)
                    .filter(|node| depth + node.height <= MAX_DEPTH);
                return node.cloned().map(Some).ok_or_else(too_deep);
            }
            Event::Scalar(text, _, anchor, _) => (Value::Text(text), anchor),
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.next(depth + 1).transpose());
                (Value::List(items.collect::<Result<_>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => (self.table(depth + 1)?, anchor),
            _ => return Ok(None),
        };
        let height = match &value {
            Value::Text(_) => None,
            Value::List(items) => items.iter().map(|item| item.height + 1).max(),
            Value::Table(table) => table.values().map(|item| item.1.height + 1).max(),
        };
        let node = Rc::new(Node {
            line,
            value,
            height: height.unwrap_or(0),
        });
        self.anchors.insert(anchor, node.clone());
        Ok(Some(node))
    }

    fn table(&mut self, depth: usize) -> Result<Value> {
        let mut table = BTreeMap::new();
        while let Some(key) = self.next(depth)?
            && let Some(value) = self.next(depth)?
        {
            let name = key.text()?;
            if table.insert(name.to_owned(), (key.line, value)).is_some() {
                bail!(Format, line: key.line, "line {line}: the key {} is given twice; keep one", quoted(name));
            }
        }
        Ok(Value::Table(table))
    }
}
