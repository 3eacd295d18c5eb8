//! What goes wrong, said so that a user can mend it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::input::Place;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. It displays as a whole message: where, what, and how to mend it.
#[derive(Clone, Debug)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug)]
struct Report {
    bad_input: bool,
    message: String,
    place: Option<Place>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Error {
    /// Whether the scenario or the options are at fault, as opposed to the system (a full disk, say).
    pub fn is_bad_input(&self) -> bool {
        self.0.bad_input
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self(Box::new(Report { bad_input: true, message: message.into(), place: None, notes: Vec::new(), help: None }))
    }

    pub(crate) fn system(message: impl Into<String>) -> Self {
        let mut error = Self::input(message);
        error.0.bad_input = false;
        error
    }

    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.0.place = Some(place.clone());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { message, place, notes, help, .. } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(message));
        match place {
            Some(Place::Span(source, span)) => {
                let marked = AnnotationKind::Primary.span(span.clone());
                group = group.element(Snippet::source(&source.text).path(&source.name).annotation(marked));
            }
            Some(place) => group = group.element(Level::NOTE.with_name("at").message(place.to_string())),
            None => {}
        }
        group = group.elements(notes.iter().map(|note| Level::NOTE.message(note)));
        group = group.elements(help.iter().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Error {}
