//! The values whose contents can change: lists, hashtables, structs and matrices.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_source::Name;
use rustc_hash::FxHashMap;

use super::{Value, java};

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) name: String,
    pub(crate) fields: Vec<(Name, Rc<String>)>,
}

#[derive(Debug, Default)]
pub(crate) struct Keys {
    /// The place of each key's value among the items, which is also the order in which the keys came.
    pub(crate) places: FxHashMap<Rc<String>, usize>,
    /// The most that there have been at once, on which their order depends.
    most: usize,
}

#[derive(Debug)]
pub(crate) enum Kind {
    List,
    /// Four rows of four.
    Matrix,
    Struct(Rc<Layout>),
    Table(Box<RefCell<Keys>>),
}

#[derive(Debug)]
pub(crate) struct Collection {
    pub(crate) kind: Kind,
    pub(crate) items: RefCell<Vec<Value>>,
    pub(crate) is_locked: Cell<bool>,
    /// It was changed at a place that is not known yet, so nothing in it is.
    pub(crate) is_spoiled: Cell<bool>,
}

impl Kind {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Kind::List => "a list",
            Kind::Matrix => "a matrix",
            Kind::Struct(_) => "a struct",
            Kind::Table(_) => "a hashtable",
        }
    }
}

impl Keys {
    pub(crate) fn put(&mut self, key: Rc<String>, value: Value, items: &mut Vec<Value>) {
        let place: usize = *self.places.entry(key).or_insert(items.len());
        match items.get_mut(place) {
            Some(item) => *item = value,
            None => items.push(value),
        }
        self.most = self.most.max(self.places.len());
    }

    pub(crate) fn in_order(&self) -> Vec<Value> {
        let mut keys: Vec<(&Rc<String>, &usize)> = self.places.iter().collect();
        keys.sort_by_cached_key(|&(key, &place)| (java::bucket(key, self.most), place));
        keys.into_iter().map(|(key, _)| Value::Text(Rc::clone(key))).collect()
    }
}

impl Collection {
    pub(crate) fn of(kind: Kind, items: Vec<Value>) -> Value {
        Value::Collection(Rc::new(Collection {
            kind,
            items: items.into(),
            is_locked: false.into(),
            is_spoiled: false.into(),
        }))
    }

    pub(crate) fn locked_table(pairs: impl Iterator<Item = (String, String)>) -> Value {
        let (mut keys, mut items) = (Keys::default(), Vec::<Value>::new());
        pairs.for_each(|(key, text)| keys.put(Rc::new(key), Value::text(text), &mut items));
        let table: Value = Collection::of(Kind::Table(Box::new(keys.into())), items);
        table.lock();
        table
    }

    #[inline]
    pub(crate) fn change(&self) -> Fallible<RefMut<'_, Vec<Value>>> {
        if self.is_locked.get() {
            fail!("this is {} that is locked, so it cannot change", self.kind.name());
        }
        Ok(self.items.borrow_mut())
    }
}

impl Value {
    /// Locks a collection and all those in it, and counts the items that this took.
    pub(crate) fn lock(&self) -> usize {
        let mut unvisited: Vec<Value> = vec![self.clone()];
        let mut count: usize = 0;
        while let Some(value) = unvisited.pop() {
            count += 1;
            if let Value::Collection(collection) = value
                && !collection.is_locked.replace(true)
            {
                unvisited.extend_from_slice(&collection.items.borrow());
            }
        }
        count
    }
}

/// A list may hold a list, and so on for millions, which is too deep for the usual way.
impl Drop for Collection {
    fn drop(&mut self) {
        let items: &mut Vec<Value> = self.items.get_mut();
        while let Some(item) = items.pop() {
            if let Value::Collection(shared) = item
                && let Some(mut inner) = Rc::into_inner(shared)
            {
                items.append(inner.items.get_mut());
            }
        }
    }
}
