//! Custom properties as files hold them: without the defaults of their classes.

use crate::level::Property;
use serde::Deserialize;
use serde::de::{self, Deserializer};
use serde_json::Value as Json;
use std::collections::BTreeMap;

#[derive(PartialEq)]
pub enum TiledValue {
    Plain(Property),
    List(Vec<TiledValue>),
    /// The name of a class, which JSON leaves out for a member of another, and the members that were set.
    Class(String, Properties),
}

impl TiledValue {
    pub fn is_set(&self) -> bool {
        match self {
            Self::Plain(property) => property.is_set(),
            Self::List(items) => !items.is_empty(),
            Self::Class(..) => true,
        }
    }

    fn from_json(json: &Json, class: &str) -> Option<Self> {
        let item = |item: &Json| match item.get("type").and(item.get("value")) {
            Some(_) => Self::from_typed(item),
            None => Self::from_json(item, ""),
        };
        match json {
            Json::Array(items) => Some(Self::List(items.iter().filter_map(item).collect())),
            Json::Object(members) => Some(Self::Class(class.into(), Properties::from_keyed(members))),
            plain => Property::from_json(plain, &|_| None).map(Self::Plain),
        }
    }

    /// Reads a property, a member of a class or an item of a list. Maps and projects spell the class's key differently.
    fn from_typed(typed: &Json) -> Option<Self> {
        let class = typed.get("propertytype").or(typed.get("propertyType")).and_then(Json::as_str);
        Self::from_json(typed.get("value")?, class.unwrap_or_default())
    }
}

#[derive(Default, PartialEq)]
pub struct Properties(pub BTreeMap<String, TiledValue>);

impl Properties {
    fn from_keyed(keyed: &serde_json::Map<String, Json>) -> Self {
        Self(keyed.iter().filter_map(|(name, value)| Some((name.clone(), TiledValue::from_json(value, "")?))).collect())
    }
}

/// An array since Tiled 1.2, and before that an object keyed by name.
impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let listed = match Json::deserialize(deserializer)? {
            Json::Null => Vec::new(),
            Json::Object(keyed) => return Ok(Self::from_keyed(&keyed)),
            Json::Array(listed) => listed,
            _ => return Err(de::Error::custom("expected an array of properties")),
        };
        let mut properties = BTreeMap::new();
        for typed in &listed {
            let name = typed.get("name").and_then(Json::as_str).ok_or_else(|| de::Error::missing_field("name"))?;
            properties.extend(TiledValue::from_typed(typed).map(|value| (name.to_owned(), value)));
        }
        Ok(Self(properties))
    }
}
