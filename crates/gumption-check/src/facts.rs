//! What a file's text says: its functions, their variables, and each use of a name.

use std::ops::Range;
use std::sync::Arc;

use crate::finding::Allowance;
use gumption_core::base::diagnostic::{Place, SourceFile};
use gumption_core::base::value::Type;

/// The index of the function that stands for the file's top level.
pub(super) const TOP: usize = 0;

pub(super) struct FileFacts {
    pub source: Arc<SourceFile>,
    /// An enclosing function comes before those inside it.
    pub functions: Vec<FunctionFacts>,
    pub variables: Vec<LocalFacts>,
    pub mentions: Vec<Mention>,
    /// Each value that may be a function, and where it goes.
    pub flows: Vec<(Holder, Producer)>,
    /// Names that are neither local nor global, each with what to say of it.
    pub strays: Vec<(Word, String)>,
    /// The messages and shared keys that its tables name, whether or not a brain was made of them.
    pub heard: Vec<String>,
    pub shared: Vec<String>,
    pub allowances: Vec<Allowance>,
    pub has_scene: bool,
    pub has_tests: bool,
}

/// A name or a string's contents, and where it stands.
#[derive(Clone)]
pub(super) struct Word {
    pub text: String,
    pub line: u32,
    pub span: Range<u32>,
}

#[derive(Default)]
pub(super) struct FunctionFacts {
    /// The last part of its name, or the field or variable that it is assigned to.
    pub name: Option<String>,
    /// The line of its parameters.
    pub line: u32,
    /// The byte after its `end`.
    pub end: u32,
    pub parent: Option<usize>,
    pub parameters: Vec<usize>,
    /// It is written as an expression, as callbacks usually are.
    pub is_inline: bool,
    /// It is the body of a test, or inside one.
    pub is_in_test: bool,
}

#[derive(Default)]
pub(super) struct LocalFacts {
    pub name: String,
    pub owner: usize,
    /// The function that it was declared with.
    pub function: Option<usize>,
    /// It was declared with a table constructor.
    pub is_table: bool,
    pub is_reassigned: bool,
    /// It was declared as `other.key`.
    pub alias: Option<(usize, Word)>,
}

/// A name, the keys that follow it, and what is done with them.
pub(super) struct Mention {
    pub name: Word,
    /// `None` for a global.
    pub variable: Option<usize>,
    /// `None` for a key that is computed.
    pub keys: Vec<Option<Word>>,
    pub action: Action,
    pub function: usize,
    /// It is inside an `if`, or after `and` or `or`.
    pub is_conditional: bool,
}

pub(super) enum Action {
    Read,
    /// With the type of the value, if that is a literal.
    Write(Option<Type>),
    Call(Vec<Argument>),
    Method(Word, Vec<Argument>),
}

pub(super) enum Argument {
    Variable(usize),
    /// A string, or a choice among strings.
    Words(Vec<Word>),
    /// `nil`, or `...`, which may be empty.
    Nothing,
    Other,
}

/// Where a value is kept.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holder {
    Variable(usize),
    /// A field of this name, in any table.
    Field(String),
    /// What this function returns.
    Result(usize),
    /// The argument at this position, in a call of what the holder holds.
    Argument(Box<Holder>, usize),
}

/// Where a value comes from.
pub(super) enum Producer {
    Function(usize),
    Read(Holder),
    /// The result of calling what the holder holds.
    Call(Holder),
}

impl FileFacts {
    /// With only the top level, and nothing known of it.
    pub fn new(path: &str, text: &str) -> Self {
        Self {
            source: Arc::new(SourceFile { path: path.into(), text: text.into() }),
            functions: vec![FunctionFacts::default()],
            variables: Vec::new(),
            mentions: Vec::new(),
            flows: Vec::new(),
            strays: Vec::new(),
            heard: Vec::new(),
            shared: Vec::new(),
            allowances: Vec::new(),
            has_scene: false,
            has_tests: false,
        }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn place(&self, word: &Word) -> Place {
        Place::spanning(self.source.clone(), word.line, word.span.clone())
    }

    /// The function and each one around it.
    pub fn lineage(&self, function: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(function), |inner| self.functions[*inner].parent)
    }

    pub fn parameter_name(&self, function: usize, position: usize) -> Option<&str> {
        Some(&self.variables[*self.functions[function].parameters.get(position)?].name)
    }
}

impl Mention {
    pub fn key(&self, depth: usize) -> Option<&Word> {
        self.keys.get(depth)?.as_ref()
    }

    /// The name and arguments of a method that is called directly on the variable.
    pub fn method(&self) -> Option<(&Word, &[Argument])> {
        match &self.action {
            Action::Method(name, arguments) if self.keys.is_empty() => Some((name, arguments)),
            _ => None,
        }
    }
}

/// The strings that an argument can be, unless it is computed.
pub(super) fn words_at(arguments: &[Argument], position: usize) -> Option<&[Word]> {
    if let Argument::Words(words) = arguments.get(position)? { Some(words) } else { None }
}
