//! The files that a state has loaded, and places in them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::site::Site;
use crate::bind::tables::constants::READ_ONLY;
use gumption_core::base::diagnostic::{Diagnostic, Place, SourceFile};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::source::{self, Source};
use gumption_core::base::value::Text;

/// An error is cut to this many bytes, since each is kept.
const LONGEST_MESSAGE: usize = 2000;

pub(crate) type SiteInFile = (Arc<File>, Arc<Site>);

#[derive(Default)]
pub(crate) struct Files {
    /// By the name that Luau puts in messages: the path, with a number if another text was loaded under it before.
    loaded: RefCell<BTreeMap<String, Arc<File>>>,
    /// Every path that the source was asked for, found or not.
    pub asked: RefCell<BTreeSet<String>>,
    /// What was found at those paths, for recordings and reloads.
    pub inputs: RefCell<BTreeMap<String, Arc<[u8]>>>,
    /// The paths that the game has loaded, in order, each with its text if the game gave that.
    pub loads: RefCell<Vec<(String, Option<String>)>>,
    /// By number. `None` has been freed.
    pub sites: RefCell<Vec<Option<SiteInFile>>>,
    /// Compile with the names of locals and without inlining, for a debugger.
    pub debuggable: Cell<bool>,
}

pub(crate) struct File {
    source: Arc<SourceFile>,
    line_starts: Vec<u32>,
}

impl File {
    pub fn place(&self, span: &Range<u32>) -> Place {
        let line = self.line_starts.partition_point(|start| *start <= span.start);
        Place::spanning(self.source.clone(), line as u32, span.clone())
    }

    pub fn text(&self, span: &Range<u32>) -> &str {
        self.source.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }
}

impl Files {
    pub fn place(&self, name: &str, line: u32) -> Option<Place> {
        Some(Place::on_line(self.loaded.borrow().get(name)?.source.clone(), line))
    }

    /// Turns the text of a Lua error, which begins with `file:line:` if it has a place, into an error.
    pub fn explain(&self, text: &str) -> Error {
        let text = &text[..text.floor_char_boundary(LONGEST_MESSAGE)];
        let located = text.match_indices(':').find_map(|(colon, _)| {
            let (line, message) = text[colon + 1..].split_once(": ")?;
            Some((self.place(&text[..colon], line.parse().ok()?)?, message))
        });
        let (place, message) = located.map_or((None, text), |(place, message)| (Some(place), message));
        let advice = match message {
            "attempt to modify a readonly table" => &READ_ONLY[message.len()..],
            _ => "",
        };
        Error::script(vec![Diagnostic::error(format!("{message}{advice}"), place)])
    }

    /// Reads a file of the project, and notes it for whoever watches for edits.
    pub fn read(&self, source: &dyn Source, path: &str) -> Result<Option<Vec<u8>>> {
        self.asked.borrow_mut().insert(path.into());
        let found = source::read_if_present(source, path)?;
        self.inputs.borrow_mut().extend(found.as_deref().map(|bytes| (path.into(), bytes.into())));
        Ok(found)
    }

    pub fn site(&self, number: usize) -> Option<SiteInFile> {
        self.sites.borrow().get(number)?.clone()
    }

    /// Drops these sites, and their file if no others are in it.
    pub fn free(&self, sites: Range<usize>) {
        let file = self.sites.borrow_mut()[sites].iter_mut().fold(None, |_, site| site.take());
        if let Some((file, _)) = file.filter(|(file, _)| Arc::strong_count(file) == 2) {
            self.loaded.borrow_mut().retain(|_, other| !Arc::ptr_eq(other, &file));
        }
    }

    /// Gives the name under which Luau is to know it.
    pub fn add(&self, path: &str, text: &str) -> (String, Arc<File>) {
        let mut loaded = self.loaded.borrow_mut();
        let (mut name, mut copy) = (path.to_owned(), 1);
        while loaded.get(&name).is_some_and(|file| &*file.source.text != text) {
            copy += 1;
            name = format!("{path} ({copy})");
        }
        let file = loaded.entry(name.clone()).or_insert_with(|| {
            let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
            Arc::new(File { source: Arc::new(SourceFile { path: Text::from(path), text: text.into() }), line_starts })
        });
        (name, file.clone())
    }
}
